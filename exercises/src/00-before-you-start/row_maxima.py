"""The largest number of each row."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for rows, columns, lowest in [(2, 3, 1), (3, 2, -3), (3, 3, -20), (5, 4, -9)]:
        yield {"table": lowest + rng.permutation(rows * columns).reshape(rows, columns)}


def row_maxima(table: np.ndarray) -> np.ndarray:
    return table.max(axis=1)


EXERCISE = source.exercise(
    reference=row_maxima,
    cases=cases,
    mistakes=[
        source.mistake("columns", lambda table: table.max(axis=0)),
        source.mistake("whole_table", lambda table: table.max()),
        source.mistake("places", lambda table: table.argmax(axis=1)),
    ],
)
