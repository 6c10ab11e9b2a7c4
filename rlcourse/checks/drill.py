"""What a drill is: an exercise with a seed, to be worked with a pencil.

From the seed come the question, its answer, the worked steps, and the answers of known mistakes.
"""

from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from html import escape
from itertools import combinations
from math import ceil, floor
from random import Random
from typing import Any, TypeVar

from rlcourse.checks.compare import same
from rlcourse.checks.exercise import Exercise
from rlcourse.checks.mistake import Mistake
from rlcourse.messages import Words
from rlcourse.plots.picture import Picture

Part = Fraction | int | float | str
"""One part of an answer. An int is a count, which must be exact. Other numbers may be rounded."""
Item = TypeVar("Item")

MOST_DECIMALS = 4
MOST_DRAWS = 5000


class Dice:
    """Draws that are the same on every machine.

    They all come from `Random.random`, the one method that Python promises never to change.
    """

    def __init__(self, seed: str) -> None:
        self._random = Random(seed).random

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._random() * len(items))]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self._random())

    def whole(self, lowest: int, highest: int) -> int:
        """A whole number from `lowest` to `highest`, both included."""
        return self.pick(range(lowest, highest + 1))

    def decimal(self, choices: str) -> Fraction:
        """One of some decimals, such as "0.5 0.8 0.9", held exactly."""
        return Fraction(self.pick(choices.split()))


@dataclass(frozen=True)
class Problem:
    """One question of a drill, in the language in which it was made."""

    given: Mapping[str, Any]
    """The numbers that were drawn, from which a test can work the answer out again."""
    text: str
    answer: Mapping[str, Part]
    """Each part by its label, such as {"V(A)": 3, "V(B)": 4}."""
    steps: Sequence[Sequence[str]]
    """Each step is a sentence, and then its lines of working."""
    mistakes: Sequence[Mistake]
    """The wrong answer of each is a list of parts. None is a part that says nothing about it."""
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a part that is a word, the words to choose from."""
    table: Sequence[Sequence[str]] = ()
    """Rows of text. The first holds the headings."""
    draw: Callable[[], Picture] | None = None

    @property
    def wrong_answers(self) -> dict[Mistake, Sequence[Part | None]]:
        """The parts that each mistake would give."""
        return {mistake: mistake.wrong[0] for mistake in self.mistakes}

    def html(self, picture: str | None = None) -> str:
        """The question alone. `picture` is HTML to show in place of its picture as an image."""
        if picture is None and self.draw:
            drawn = self.draw()
            source = f"data:image/svg+xml;base64,{b64encode(drawn.svg.encode()).decode()}"
            picture = f'<img src="{source}" alt="{escape(drawn.title)}">'
        rows = "".join(
            f"<tr>{_each('td' if number else 'th', row)}</tr>"
            for number, row in enumerate(self.table)
        )
        table = f"<table>{rows}</table>" if rows else ""
        text = self.text.replace(" = ", "\u00a0=\u00a0")  # "γ = 0.9" stays on one line
        return _each("p", text.splitlines()) + table + (picture or "")

    def steps_html(self) -> list[str]:
        """An <li> for each worked step."""
        return [
            f"<li>{escape(sentence)}{_each('div', working, 'working')}</li>"
            for sentence, *working in self.steps
        ]

    def is_fair(self) -> bool:
        """Is the answer short enough to work by hand, and does each mistake show in the answer?"""
        parts, wrong = list(self.answer.values()), self.wrong_answers.values()
        numbers = [Fraction(part) for part in parts if not isinstance(part, str)]
        if any(number * 10**MOST_DECIMALS % 1 for number in numbers):
            return False
        # An answer that was only cut to one decimal must not be taken for a mistake.
        cut: list[Sequence[Part | None]] = [
            [part if isinstance(part, str) else Fraction(way(part * 10), 10) for part in parts]
            for way in (floor, ceil)
        ]
        return all(_differ(*two) for two in combinations(wrong, 2)) and all(
            _differ(answer, other) for answer in [parts, *cut] for other in wrong
        )


@dataclass(frozen=True)
class Drill:
    """A kind of pencil question."""

    id: str
    title: Words
    make: Callable[[Dice], Problem | None]
    """Draws a question. It returns None if the numbers drawn make a poor one."""

    def problem(self, seed: int | str) -> Problem:
        """The first fair question that this seed draws. It has the same numbers in any language."""
        dice = Dice(f"{self.id}/{seed}")
        for _ in range(MOST_DRAWS):
            if (problem := self.make(dice)) and problem.is_fair():
                return problem
        raise ValueError(f"The drill {self.id} drew no fair question in {MOST_DRAWS} tries.")

    def exercise(self, seed: int | str, points: float = 1) -> Exercise:
        """The question as the checker reads it. An answer with several parts is a list."""
        problem = self.problem(seed)
        mistakes = [
            mistake.made_by(shows=partial(_has_parts, parts))
            if None in parts
            else mistake.made_by(as_answer(parts))
            for mistake, parts in problem.wrong_answers.items()
        ]
        return Exercise(self.id, points, as_answer(problem.answer.values()), mistakes=mistakes)


def as_answer(parts: Iterable[Any]) -> Any:
    """The value that a student would write: one part by itself, or a list of several."""
    first, *others = map(plain, parts)
    return [first, *others] if others else first


def plain(part: Part) -> float | str:
    return float(part) if isinstance(part, Fraction) else part


def num(number: Fraction | float) -> str:
    """A number as it is written on paper, with a true minus sign and no needless zeros: −1.9."""
    digits = f"{float(number):.8f}".rstrip("0").rstrip(".")
    return digits.replace("-", "−")


def _has_parts(wanted: Sequence[Part | None], answer: Any) -> bool:
    parts = answer if isinstance(answer, list | tuple) else [answer]
    return len(parts) == len(wanted) and all(
        wrong is None or same(plain(wrong), part) for wrong, part in zip(wanted, parts, strict=True)
    )


def _differ(one: Sequence[Part | None], other: Sequence[Part | None]) -> bool:
    """Is there a part in which they differ, by more than rounding to two decimals could hide?"""
    return any(
        a != b if isinstance(a, str) or isinstance(b, str) else abs(float(a - b)) > 0.0251
        for a, b in zip(one, other, strict=True)
        if a is not None and b is not None
    )


def _each(tag: str, texts: Sequence[str], kind: str = "") -> str:
    opening = f'<{tag} class="{kind}">' if kind else f"<{tag}>"
    return "".join(f"{opening}{escape(text)}</{tag}>" for text in texts)
