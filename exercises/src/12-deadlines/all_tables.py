"""Backward induction in any world."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP
from rlcourse.solve import backward_induction, solve
from rlcourse.solvers.value_iteration import value_iteration

from ..shared.backup_mistakes import (
    ARGMAX_FOR_MAX,
    MEAN_FOR_MAX,
    NO_FUTURE,
    NO_GAMMA,
    RETURN_IN_LOOP,
    STATE_MISTAKES,
    SUM_FOR_MAX,
    UNSEEN_FROM_ZEROS,
    without,
)
from ..shared.backups import sweep
from ..shared.cases import worlds_and_gammas
from ..shared.working import backup_working, listed

source = Source.of(__file__)


def all_tables(
    world: MDP, horizon: int, gamma: float, *, source: int = -1, **parts: Any
) -> list[np.ndarray]:
    tables = [np.zeros(world.n_states)]
    for _ in range(horizon):
        tables.append(sweep(world, tables[source], gamma, **parts))
    return tables


def working(k: int, world: MDP, horizon: int, gamma: float) -> str:
    """The first state's backup, from the table before the first wrong one."""
    V = all_tables(world, horizon, gamma)[max(k - 1, 0)]
    return f"V = tables[{max(k - 1, 0)}] = [{listed(V)}]\n{backup_working(0, world, V, gamma)}"


def cases(rng: Generator) -> Iterator[tuple[MDP, int, float]]:
    for (world, gamma), horizon in zip(worlds_and_gammas(rng), (2, 3, 1, 4, 5, 6), strict=True):
        yield world, horizon, 1 if horizon == 4 else gamma


IN_OWN_WORDS = (NO_GAMMA, NO_FUTURE, RETURN_IN_LOOP, MEAN_FOR_MAX, SUM_FOR_MAX, ARGMAX_FOR_MAX)

EXERCISE = source.exercise(
    reference=all_tables,
    cases=cases,
    working=working,
    may_not_call=[solve, backward_induction, value_iteration],
    mistakes=[
        source.mistake("no_zeros", Swap(then=lambda tables, *_: tables[1:])),
        source.mistake(
            "miscounted",
            Swap(horizon=lambda horizon: horizon - 1),
            Swap(horizon=lambda horizon: horizon + 1),
        ),
        source.mistake("reversed", Swap(then=lambda tables, *_: tables[::-1])),
        source.mistake("last_only", Swap(then=lambda tables, *_: tables[-1])),
        source.mistake(
            "one_array",
            Swap(then=lambda tables, *_: [tables[-1]] * len(tables)),
            Swap(then=lambda tables, *_: [tables[0], *[tables[-1]] * (len(tables) - 1)]),
        ),
        source.mistake("in_place", Swap(in_place=True)),
        source.mistake("always_zeros", Swap(source=0)),
        source.mistake("fixed_gamma", Swap(gamma=1), Swap(gamma=0.5), Swap(gamma=0.9)),
        source.mistake("not_the_largest", Swap(best=fmean), Swap(best=sum), Swap(best=np.argmax)),
        source.mistake("wrong_axis", raises=r"^ValueError: V has shape \(2,\)"),
        RETURN_IN_LOOP.made_by(Swap(horizon=1)),
        *without(STATE_MISTAKES, *IN_OWN_WORDS, *UNSEEN_FROM_ZEROS),
    ],
)
