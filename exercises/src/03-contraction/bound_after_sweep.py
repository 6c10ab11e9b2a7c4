"""The a-posteriori bound."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.bounds import error_from_change
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap

from ..shared.loops import CHANGE_MISTAKES, gaps_between
from ..shared.working import listed, number

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    """The largest gap is a fall and a rise in turn, and is never in the last state."""
    for i, gamma in enumerate((0.8, 0.9, 0.6, 0.99, 0.3, 0.0)):
        old = rng.integers(-9, 10, 3 + i).astype(float)
        gaps = rng.integers(1, 4, len(old)) * rng.choice([-1, 1], len(old))
        gaps[rng.integers(len(old) - 1)] = rng.integers(4, 10) * (1 if i % 2 else -1)
        yield {"old": old, "new": old + gaps / 2, "gamma": gamma}


def bound(
    old: Any,
    new: Any,
    gamma: float,
    *,
    gaps: Callable[..., list[float]] = gaps_between,
    overall: Callable[[list[float]], Any] = max,
    scaled: Callable[..., Any] = lambda change, g: g / (1 - g) * change,
) -> Any:
    return scaled(overall(gaps(old, new)), gamma)


def working(entry: int, old: Any, new: Any, gamma: float) -> str:
    gaps = gaps_between(old, new)
    return (
        f"change = max({listed(gaps)}) = {number(max(gaps))}\n"
        f"{gamma:g} / (1 - {gamma:g}) × {number(max(gaps))} = {number(bound(old, new, gamma))}"
    )


def _factor(factor: Callable[[float], float]) -> Swap:
    return Swap(scaled=lambda change, g: factor(g) * change)


EXERCISE = source.exercise(
    reference=bound,
    cases=cases,
    working=working,
    may_not_call=[error_from_change],
    mistakes=[
        *CHANGE_MISTAKES,
        source.mistake("no_max", Swap(overall=np.array)),
        source.mistake(
            "size_for_change",
            Swap(gaps=lambda old, new: abs(new)),
            Swap(gaps=lambda old, new: abs(old)),
            Swap(gaps=lambda old, new: abs(old + new)),
        ),
        source.mistake("change_only", _factor(lambda g: 1)),
        source.mistake("next_only", _factor(lambda g: g)),
        source.mistake("old_table", _factor(lambda g: 1 / (1 - g))),
        source.mistake("doubled", _factor(lambda g: 2 * g / (1 - g))),
        source.mistake(
            "upside_down", _factor(lambda g: (1 - g) / g), _factor(lambda g: (1 - g) / (2 * g))
        ),
        source.mistake(
            "not_divided",
            _factor(lambda g: g * (1 - g)),
            _factor(lambda g: 1 - g),
            _factor(lambda g: g / (1 + g)),
        ),
        source.mistake("change_below", Swap(scaled=lambda change, g: g / (1 - g) / change)),
        source.mistake(
            "brackets",
            _factor(lambda g: 0),
            Swap(scaled=lambda change, g: change * g - g),
            Swap(scaled=lambda change, g: g - g * change),
        ),
    ],
)
