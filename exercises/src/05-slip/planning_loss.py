"""What a plan loses when the floor is not as the robot believes."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from statistics import fmean
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.bellman import evaluate, q_values
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP
from rlcourse.solve import solve
from rlcourse.worlds.grid import gridworld

from ..shared.bridge import BRIDGE

source = Source.of(__file__)

CLIFFS = (["...", "SXG"], ["....", "SXXG"], ["G..S", ".XX."], [".....", ".....", "SXXXG"], BRIDGE)
PIT = -50


@lru_cache(maxsize=2048)
def solved(layout: tuple[str, ...], slip: float, pit: float, gamma: float) -> tuple[MDP, Any]:
    world = gridworld(layout, slip=slip, pit_reward=pit)
    return world, solve(world, gamma)


def cases(rng: Generator) -> Iterator[Case]:
    slips = [(0.0, rng.integers(20, 50) / 100), (0.3, 0.02), (0.02, rng.integers(20, 50) / 100)]
    for layout, (believed, true) in product(CLIFFS, slips):
        gamma = float(rng.choice([0.8, 0.85, 0.9, 0.95]))
        world, plan = solved(tuple(layout), believed, PIT, gamma)
        Q = np.sort(q_values(world, plan.values, gamma)[~world.terminal])
        if (Q[:, -1] - Q[:, -2]).min() > 1e-3:  # or the loss would hang on how a tie is broken
            yield {"layout": layout, "believed": believed, "actual": float(true), "gamma": gamma}
    for believed in (0.168, 0.17):  # the plan flips between these, but only if the pit is right
        yield {"layout": CLIFFS[0], "believed": believed, "actual": 0.3, "gamma": 0.9}


def loss(
    layout: list[str],
    believed: float,
    actual: float,
    gamma: float,
    *,
    slips: Callable[..., tuple[float, float]] = lambda believed, actual: (believed, actual),
    pits: tuple[float, float] = (PIT, PIT),
    gap: Callable[..., np.ndarray] = lambda best, got, promised: best - got,
    read: Callable[..., Any] = lambda losses, start: losses[start],
) -> Any:
    floors = zip(slips(believed, actual), pits, strict=True)
    (_, plan), (world, best) = (solved(tuple(layout), *floor, gamma) for floor in floors)
    got = evaluate(world, plan.policy, gamma)
    return read(gap(best.values, got, plan.values).round(5) + 0.0, world.start)


EXERCISE = source.exercise(
    reference=loss,
    cases=cases,
    mistakes=[
        source.mistake("sign", Swap(then=lambda loss, *_: -loss)),
        source.mistake(
            "promise",
            Swap(gap=lambda best, got, promised: promised - got),
            Swap(gap=lambda best, got, promised: abs(promised - got)),
        ),
        source.mistake(
            "not_played",
            Swap(gap=lambda best, got, promised: best - promised),
            Swap(gap=lambda best, got, promised: promised - best),
            Swap(gap=lambda best, got, promised: abs(promised - best)),
        ),
        source.mistake(
            "not_subtracted",
            Swap(gap=lambda best, got, promised: got),
            Swap(gap=lambda best, got, promised: best),
            Swap(gap=lambda best, got, promised: best + got),
        ),
        source.mistake("one_world", Swap(gap=lambda best, got, promised: 0 * best)),
        source.mistake(
            "shallow_pit", Swap(pits=(-10, -10)), Swap(pits=(-10, PIT)), Swap(pits=(PIT, -10))
        ),
        source.mistake("pit_pays", Swap(pits=(50, 50)), Swap(pits=(50, PIT)), Swap(pits=(PIT, 50))),
        source.mistake("state_zero", Swap(read=lambda losses, start: losses[0])),
        source.mistake("every_state", Swap(read=lambda losses, start: losses)),
        source.mistake(
            "over_all_states",
            *(
                Swap(read=lambda losses, start, over=over: over(losses))
                for over in (max, fmean, sum)
            ),
        ),
        source.mistake("swapped", Swap(slips=lambda believed, actual: (actual, believed))),
        source.mistake("always_dry", Swap(believed=0)),
        source.mistake("actual_dry", Swap(actual=0)),
    ],
)
