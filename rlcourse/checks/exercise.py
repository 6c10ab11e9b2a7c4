"""What an exercise is: data that the one checker reads.

Exercise(
    "forever",
    points=2,
    reference=lambda reward, gamma: reward / (1 - gamma),
    cases=[(1, 0.5), (3, 0.8)],
    hints=["After one move, the future looks just as it did before."],
    mistakes=[Mistake("late", "Move one counts in full.", lambda r, g: g * r / (1 - g))],
)
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rlcourse.checks.mistake import Mistake, Swap, as_function
from rlcourse.messages import Words, as_words

Case = dict[str, Any]
"""The arguments of one call, by name and in order."""


@dataclass(frozen=True, eq=False)
class Exercise:
    """One graded question. The learner answers with a function or a value named `id`."""

    id: str
    points: float
    reference: Any
    """A right answer: a function of a case, or a value, which is kept as a function of nothing."""
    cases: Any = None
    """The arguments to try, smallest first, each a tuple or a dictionary. Give a list, or a
    function that draws them from a NumPy generator. None where the answer is a value."""
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[Any] = ()
    """From a nudge to nearly the method. Each is `Words`, or a string that is kept as `Words`."""
    accepts: Callable[..., Any] | None = None
    """`accepts(answer, *case)`, where more than one answer is right."""
    also_right: Sequence[Swap] = ()
    """Other right ways, such as another way to break ties. A mistake is known in each."""
    working: Callable[..., str] | None = None
    """`working(entry, *case)` writes out the right sum, for the first wrong entry of an answer."""
    may_not_call: Sequence[Callable[..., Any]] = ()
    """The package's own answers to this very exercise, which the learner may not call."""
    tolerance: float = 1e-6
    decimals: int = 2
    """A right number may be rounded to this many decimal places, or more."""
    may_change_input: bool = False
    max_lines: int | None = None
    """The most lines of Python that one call may run, where loops are ruled out."""

    def __post_init__(self) -> None:
        if not (isinstance(self.id, str) and self.id.isidentifier()):
            raise ValueError(f"An exercise's id is its answer's Python name, so not {self.id!r}.")
        for mistake in self.mistakes:
            if not mistake.is_recognisable:
                raise ValueError(f"The mistake {mistake.key!r} needs a wrong answer that makes it.")
        hints = [self.hints] if isinstance(self.hints, Words | str) else self.hints
        object.__setattr__(self, "hints", tuple(map(as_words, hints)))
        object.__setattr__(self, "reference", as_function(self.reference))
        if self.cases is not None:
            given = self.cases if callable(self.cases) else list(self.cases)
            if not given:
                raise ValueError(f"{self.id} has no cases, so any function would pass.")
            draw = given if callable(given) else lambda rng: given
            object.__setattr__(self, "cases", lambda rng: list(map(self._named, draw(rng))))

    @cached_property
    def fixed_cases(self) -> list[Case]:
        """The cases that never change, to debug against."""
        return self._drawn(0) if self.cases else [{}]

    def draw(self, seed: int | None = None) -> list[Case]:
        """The fixed cases, then fresh ones that can't be memorised."""
        return [*self.fixed_cases, *(self._drawn(seed) if self.cases else ())]

    def wrong_functions(self, mistake: Mistake) -> list[Callable[..., Any]]:
        """Each of a mistake's wrong answers, as a function of a case."""
        return [self.swapped(swap) for swap in mistake.swaps]

    def swapped(self, *swaps: Swap) -> Callable[..., Any]:
        """The reference, with all these swaps made."""
        parts = {name: part for swap in swaps for name, part in swap.parts.items()}
        function = parts.pop("reference", self.reference)
        then = parts.pop("then", lambda result, *case: result)
        changes = [parts.pop(name, lambda given: given) for name in self.fixed_cases[0]]

        def wrong(*case: Any) -> Any:
            pairs = zip(changes, case, strict=True)
            given = [change(value) if callable(change) else change for change, value in pairs]
            return then(function(*given, **parts), *case)

        return wrong

    def _drawn(self, seed: int | None) -> list[Case]:
        return self.cases(np.random.default_rng(seed))

    def _named(self, case: Any) -> Case:
        """A tuple's arguments are named by the reference. Anything else is one argument."""
        if isinstance(case, Mapping):
            return dict(case)
        given = case if isinstance(case, tuple) else (case,)
        try:
            return dict(inspect.signature(self.reference).bind(*given).arguments)
        except TypeError as error:
            raise ValueError(f"The case {case!r} does not fit {self.id}: {error}.") from None
