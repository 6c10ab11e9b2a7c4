"""Value iteration with a stopping rule for every gamma up to 1."""

from collections.abc import Iterator
from typing import Any

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.general_mistakes import FIXED_GAMMA
from rlcourse.checks.mistake import ENDLESS, Swap
from rlcourse.mdp import MDP
from rlcourse.solve import solve
from rlcourse.solvers.value_iteration import value_iteration
from rlcourse.worlds.gambler import gambler

from ..shared.cases import downhill_world, random_grid, random_world, slow_world
from ..shared.loops import LOOP_MISTAKES, loop_working, stops_clearly, sweep_until
from ..shared.thresholds import THRESHOLD_MISTAKES, stopping_threshold

source = Source.of(__file__)

THRESHOLD_PARTS = ("share", "formula", "at_one")


def cases(rng: Generator) -> Iterator[Case]:
    worlds = [
        (downhill_world(rng, 3, 2), 0.5, 0.1),
        (downhill_world(rng, 5, 3, high=-1), 0.8, 0.1),
        (random_world(rng, 3, 2), 0.6, 0.1),
        (slow_world(rng), 0.3, 0.001),
        (random_world(rng, 4, 3, high=-1), 0.7, 0.01),
        (random_grid(rng, 2, 3), 1.0, 0.01),
        (gambler(int(rng.choice([5, 7, 9])), int(rng.integers(3, 8)) / 10), 1.0, 0.003),
        (slow_world(rng), 0.96, 0.05),
    ]
    for world, gamma, epsilon in worlds:
        if stops_clearly(world, gamma, stopping_threshold(gamma, epsilon)):
            yield {"world": world, "gamma": gamma, "epsilon": epsilon}


def settle(world: MDP, gamma: float, epsilon: float, **parts: Any) -> tuple[list[float], Any]:
    rule = {name: parts.pop(name) for name in THRESHOLD_PARTS if name in parts}
    return sweep_until(world, gamma, stopping_threshold(gamma, epsilon, **rule), **parts)


def working(entry: int, world: MDP, gamma: float, epsilon: float) -> str:
    return loop_working(world, gamma, stopping_threshold(gamma, epsilon))


ZERO_THRESHOLD = source.mistake("zero_threshold", Swap(at_one=None), raises=ENDLESS)

EXERCISE = source.exercise(
    reference=settle,
    cases=cases,
    working=working,
    may_not_call=[value_iteration, solve],
    mistakes=[
        ZERO_THRESHOLD,
        # With <= for <, the loop runs until nothing changes at all.
        ZERO_THRESHOLD.made_by(
            Swap(at_one=lambda epsilon: 1e-300),
            shows=lambda answer, world, gamma, epsilon: (
                gamma == 1 and answer[1] > 2 * settle(world, gamma, epsilon)[1]
            ),
        ),
        *THRESHOLD_MISTAKES,
        *LOOP_MISTAKES,
        FIXED_GAMMA.made_by(Swap(later=lambda v, g: 0.9 * v)),
    ],
)
