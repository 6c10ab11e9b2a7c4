"""A model whose state must remember two seasons, in order."""

from collections.abc import Callable, Iterator

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP

from ..shared.stories import NO_LIMIT, NOT_A_WORLD, Outcomes

source = Source.of(__file__)

Past = tuple[int, int]
"""The older and the newer of the last two crops: 1 for paddy, 0 for lentils."""


def paddy_field(
    paddy: float,
    drop: float,
    lentils: float,
    *,
    start: Past = (0, 0),
    remember: Callable[[int, int, int], Past] = lambda older, newer, crop: (newer, crop),
    drops: Callable[[int, int], int] = lambda older, newer: older + newer,
) -> MDP:
    def outcomes(past: Past, crop: int) -> Outcomes:
        reward = paddy - drop * drops(*past) if crop else lentils
        return [(1, remember(*past, crop), reward)]

    return MDP.from_rules(start, lambda past: [1, 0], outcomes)


def cases(rng: Generator) -> Iterator[tuple[int, int, int]]:
    """Paddy every season is best in some, and a rotation in others."""
    yield from [(100, 30, 50), (100, 10, 20)]
    for low, high in ((5, 15), (20, 30), (35, 45), (55, 70)):
        yield int(rng.integers(100, 120)), int(rng.integers(low, high)), int(rng.integers(45, 65))


EXERCISE = source.exercise(
    reference=paddy_field,
    cases=cases,
    mistakes=[
        source.mistake("no_memory", Swap(drop=0)),
        source.mistake(
            "one_season",
            Swap(drops=lambda older, newer: newer),
            Swap(remember=lambda older, newer, crop: (older, crop)),
        ),
        source.mistake(
            "lentils_wipe", Swap(remember=lambda older, newer, crop: (newer, 1) if crop else (0, 0))
        ),
        source.mistake(
            "count_only",
            Swap(remember=lambda older, newer, crop: (newer, 1) if crop else (0, older)),
        ),
        source.mistake(  # the two mistakes in these words give the same best totals
            "rest_is_useless",
            Swap(remember=lambda older, newer, crop: (newer, 1) if crop else (older, newer)),
        ),
        source.mistake("counts_itself", Swap(drops=lambda older, newer: newer + 1)),
        source.mistake("one_drop", Swap(drops=max), Swap(drops=min)),
        source.mistake("drop_pays", Swap(drop=lambda drop: -drop)),
        source.mistake("starts_tired", Swap(start=(1, 1)), Swap(start=(0, 1)), Swap(start=(1, 0))),
        source.mistake("whole_history", raises=NO_LIMIT.raises),
        *NOT_A_WORLD,
    ],
)
