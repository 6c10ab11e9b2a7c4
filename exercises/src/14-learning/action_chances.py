"""The chances of an epsilon-greedy choice."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for actions, epsilon, lowest in [(2, 0.4, 1), (4, 0.2, -4), (3, 0.3, -12), (5, 0.1, -4)]:
        yield {"row": rng.permutation(9)[:actions] + float(lowest), "epsilon": epsilon}


def action_chances(row: np.ndarray, epsilon: float) -> np.ndarray:
    return epsilon / len(row) + (1 - epsilon) * (row == row.max())


def _best_gets_the_rest(row: np.ndarray, epsilon: float, sharing: int) -> np.ndarray:
    return np.where(row == row.max(), 1 - epsilon, epsilon / sharing)


EXERCISE = source.exercise(
    reference=action_chances,
    cases=cases,
    mistakes=[
        source.mistake("others_only", lambda row, e: _best_gets_the_rest(row, e, len(row) - 1)),
        source.mistake("share_lost", lambda row, e: _best_gets_the_rest(row, e, len(row))),
        source.mistake("reversed", Swap(epsilon=lambda epsilon: 1 - epsilon)),
    ],
)
