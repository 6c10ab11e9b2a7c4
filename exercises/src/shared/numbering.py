"""States made of parts, to be turned into one number and back."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case

source = Source.of(__file__)


def numbering_cases(rng: Generator) -> Iterator[Case]:
    for count in (2, 3, 3, 4, 5, 1):
        sizes = rng.choice(np.arange(3, 12), count, replace=False)
        yield {"parts": tuple(rng.integers(1, sizes).tolist()), "sizes": tuple(sizes.tolist())}
    yield {"parts": (0, 0, 0), "sizes": (4, 5, 6)}
    yield {"parts": (2, 0, 2), "sizes": (3, 3, 3)}


def later_sizes(sizes: Any, i: int) -> int:
    """How much the number grows when part i grows by 1."""
    return math.prod(sizes[i + 1 :])


THREE_PARTS = source.mistake(
    "three_parts",
    raises=r"values to unpack \(expected [34]|index out of range\n.*\w\[[123]\]",
    shows=lambda _, first, sizes: len(sizes) != 3,
)
