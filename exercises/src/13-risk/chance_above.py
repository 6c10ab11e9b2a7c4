"""The chance that keeps the mean, between two points of a grid."""

from collections.abc import Iterator

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for gap, beyond in [(100, 20), (50, 35), (8, 1), (500, 450), (20, 0)]:
        yield {"level": gap * int(rng.integers(1, 9)) + beyond, "gap": gap}


def chance_above(level: int, gap: int) -> float:
    return level % gap / gap


def working(entry: int, level: int, gap: int) -> str:
    below, up = level - level % gap, chance_above(level, gap)
    return source.say("working", level=level, below=below, above=below + gap, up=up, down=1 - up)


EXERCISE = source.exercise(
    reference=chance_above,
    cases=cases,
    working=working,
    mistakes=[
        source.mistake(
            "below",
            lambda level, gap: 1 - level % gap / gap,
            lambda level, gap: -level % gap / gap,
        ),
        source.mistake("not_a_share", lambda level, gap: level % gap),
        source.mistake("from_zero", lambda level, gap: level / gap),
        source.mistake("from_the_first_point", lambda level, gap: (level - gap) / gap),
        source.mistake(
            "share_of_the_level",
            lambda level, gap: level % gap / level,
            lambda level, gap: level % gap / (level - level % gap + gap),
            lambda level, gap: level / (level - level % gap + gap),
        ),
        source.mistake(
            "gap_of_the_example",
            Swap(gap=100),
            lambda level, gap: level % gap / 100,
            lambda level, gap: level % 100 / gap,
        ),
        source.mistake("from_the_nearest", lambda level, gap: min(level % gap, -level % gap) / gap),
        source.mistake(
            "distance_to_above",
            lambda level, gap: gap - level % gap,
            lambda level, gap: -level % gap,
        ),
        source.mistake("on_a_point", lambda level, gap: level % gap / gap or 1),
    ],
)
