"""A world on which the a-priori bound is met exactly."""

from itertools import islice
from typing import Any

import numpy as np

from rlcourse.bank.source import Source
from rlcourse.solve import solve
from rlcourse.solvers.value_iteration import value_iteration

from ..shared.tables import TABLE_MISTAKES, is_world, states_of, world_of

source = Source.of(__file__)


def on_the_bound(table: Any, gamma: float = 0.75) -> np.ndarray:
    """For k = 0 to 40, whether the error after k sweeps is 60 * gamma**k."""
    world = world_of(table)
    best = solve(world, gamma, tol=1e-8).values
    steps = islice(value_iteration(world, gamma), 40)
    errors = np.abs([best, *(best - step.values for step in steps)]).max(axis=1)
    return np.isclose(errors, 60 * gamma ** np.arange(41), rtol=1e-3, atol=0)


def _ends_too_soon(table: Any) -> bool:
    """Would it be right if no outcome ended the episode?"""
    endless = [
        [[(*one[:3], False) for one in move] for move in state] for state in states_of(table)
    ]
    return bool(on_the_bound(endless).all())


EXERCISE = source.exercise(
    reference=[[[(1.0, 0, 60 * (1 - 0.75), False)]]],
    accepts=lambda table: on_the_bound(table).all(),
    mistakes=[
        *TABLE_MISTAKES,
        source.mistake("not_a_table", shows=lambda table: not is_world(table)),
        source.mistake("episode_ends", shows=_ends_too_soon),
        source.mistake("other_gamma", shows=lambda table: on_the_bound(table, 0.9).all()),
        source.mistake("too_fast", shows=lambda table: on_the_bound(table)[0]),
        source.mistake("first_error", shows=lambda table: not on_the_bound(table)[0]),
    ],
)
