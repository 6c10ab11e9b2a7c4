"""A change to a copy of an array."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for length, place in [(3, 1), (3, 0), (5, 4), (6, 2)]:
        numbers = rng.permutation(9)[:length] + 1.0
        yield {"numbers": numbers, "place": place, "extra": int(rng.integers(10, 30))}


def changed_copy(numbers: np.ndarray, place: int, extra: float) -> np.ndarray:
    result = numbers.copy()
    result[place] += extra
    return result


EXERCISE = source.exercise(
    reference=changed_copy,
    cases=cases,
    mistakes=[
        source.mistake("unchanged", lambda numbers, place, extra: numbers),
        source.mistake("from_one", Swap(place=lambda place: place - 1)),
    ],
)
