"""The chance that keeps the mean, between two points of a grid."""

from collections.abc import Iterator

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case

source = Source(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for gap, beyond in [(100, 20), (50, 35), (8, 1), (500, 450), (20, 0)]:
        yield {"level": gap * int(rng.integers(1, 9)) + beyond, "gap": gap}


def chance_above(level: int, gap: int) -> float:
    return level % gap / gap


EXERCISE = source.exercise(
    reference=chance_above,
    cases=cases,
    mistakes=[
        source.mistake(
            "below",
            lambda level, gap: 1 - level % gap / gap,
            lambda level, gap: -level % gap / gap,
        ),
        source.mistake("not_a_share", lambda level, gap: level % gap),
        source.mistake("from_zero", lambda level, gap: level / gap),
    ],
)
