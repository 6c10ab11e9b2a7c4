"""A threshold that carries a promise."""

from collections.abc import Iterator

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap

from ..shared.thresholds import THRESHOLD_MISTAKES, stopping_threshold

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for gamma in (0.8, 0.9, 0.6, 0.99, 0.25, 1.0):
        yield {"gamma": gamma, "epsilon": int(rng.integers(1, 50)) / 100}
    yield {"gamma": 0.99, "epsilon": 1e-6}
    yield {"gamma": 0.9999, "epsilon": 0.1}


def _is_rounded(answer: float, *case: float) -> bool:
    return any(answer == round(stopping_threshold(*case), places) for places in range(2, 15))


EXERCISE = source.exercise(
    reference=stopping_threshold,
    cases=cases,
    mistakes=[
        source.mistake("zero_at_one", Swap(at_one=None)),
        *THRESHOLD_MISTAKES,
        source.mistake("cases_swapped", lambda gamma, epsilon: epsilon if gamma < 1 else 0.0),
        source.mistake(
            "nearly_one",
            shows=lambda answer, gamma, epsilon: answer == epsilon and 0.95 < gamma < 1,
        ),
        source.mistake("rounded", shows=_is_rounded),
    ],
)
