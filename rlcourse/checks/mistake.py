"""A known way to be wrong. Exercises, drills, predictions and homework all describe one so."""

from collections.abc import Callable
from typing import Any

from rlcourse.messages import Words, as_words, message

ENDLESS = "^endless"
"""For `Mistake(raises=...)`: the learner's code never ended, or its numbers overflowed."""


class Swap:
    """The exercise's reference with a part replaced by a wrong one.

    `Swap(best=min)` calls the reference with that keyword. Where the name is one of the case's
    arguments, it replaces the argument: `Swap(gamma=0.9)`, or `Swap(limit=lambda n: n + 1)`.
    `Swap(then=f)` spoils the result, as `f(result, *case)`.

    Two swaps that replace different parts can be made together. That is how a check names two
    mistakes at once.
    """

    def __init__(self, **parts: Any) -> None:
        self.parts = parts


class Mistake:
    """A key that names the mistake, the words to tell a learner, and how to recognise it.

    - Each `wrong` is a wrong answer: a value, a function or a `Swap`. The mistake is named when
      the learner's outputs match it. It raises TimeoutError where it would never end.
    - `shows(answer, *case)` is true of a failing answer that has the mistake.
    - `raises` is a pattern to search for in the learner's error, "ValueError: ...", with the
      line that raised it below. With `raises`, `shows(None, *case)` says on which cases it counts.
    """

    def __init__(
        self,
        key: str,
        words: Words | str,
        *wrong: Any,
        shows: Callable[..., Any] | None = None,
        raises: str = "",
    ) -> None:
        if not isinstance(words, Words | str):
            raise ValueError(
                f"The mistake {key!r} needs a key, its words, and then a wrong answer, as in "
                'Mistake("late", "The first reward counts in full.", 9.0).'
            )
        self.key, self.words = key, as_words(words)
        self.wrong, self.shows, self.raises = wrong, shows, raises
        self.swaps = [
            one if isinstance(one, Swap) else Swap(reference=as_function(one)) for one in wrong
        ]

    @staticmethod
    def from_message(key: str, *wrong: Any, **signs: Any) -> "Mistake":
        """A mistake that is worded in messages/: "wrong_form.empty" gives the mistake "empty"."""
        return Mistake(key.rpartition(".")[2], message(key), *wrong, **signs)

    def made_by(self, *wrong: Any, **signs: Any) -> "Mistake":
        """The same mistake in the same words, as it is made in another question."""
        return Mistake(self.key, self.words, *wrong, **signs)

    @property
    def is_recognisable(self) -> bool:
        return bool(self.wrong or self.shows or self.raises)

    def __repr__(self) -> str:
        return f"Mistake({self.key!r})"


def as_function(answer: Any) -> Callable[..., Any]:
    """A function as it is, or a value as a function that always returns it."""
    return answer if callable(answer) else lambda *case: answer
