"""Sweep until the change is below a threshold."""

from collections.abc import Iterator
from itertools import cycle

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap
from rlcourse.solve import solve
from rlcourse.solvers.value_iteration import value_iteration

from ..shared.cases import downhill_world, slow_world, worlds_and_gammas
from ..shared.loops import LOOP_MISTAKES, loop_working, stops_clearly, sweep_until

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    downhill = [(downhill_world(rng, 3, 2), 0.5), (downhill_world(rng, 5, 3, high=-1), 0.8)]
    worlds = [*downhill, *worlds_and_gammas(rng), (slow_world(rng), 0.98)]
    for (world, gamma), theta in zip(worlds, cycle([0.1, 0.01])):
        if stops_clearly(world, gamma, theta):
            yield {"world": world, "gamma": gamma, "theta": theta}


EXERCISE = source.exercise(
    reference=sweep_until,
    cases=cases,
    working=lambda entry, *case: loop_working(*case),
    may_not_call=[value_iteration, solve],
    mistakes=[
        source.mistake("fixed_theta", *(Swap(theta=10.0**-k) for k in (2, 3, 4, 6, 8))),
        *LOOP_MISTAKES,
    ],
)
