"""Helpers of backward induction: its limits and its rounding error."""

import numpy as np

from rlcourse import validate
from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.fast.certificate import backup_rounding
from rlcourse.fast.refinement import split
from rlcourse.messages import say
from rlcourse.storage.model import StoredModel
from rlcourse.storage.outcomes import EPSILON

LONGEST_HORIZON = 1_000_000
MOST_VALUES = 200_000_000


def require_room(world: StoredModel, horizon: object) -> int:
    """The horizon as an int. Raises ValueError if a table for each move would not fit."""
    moves = validate.whole("horizon", horizon, 0, LONGEST_HORIZON)
    if (values := moves * world.n_states) > MOST_VALUES:
        raise ValueError(
            say("solve.horizon_too_long", horizon=moves, values=values, limit=MOST_VALUES)
        )
    if world.largest_reward > 1e300 / (moves + 1):
        raise ValueError(say("solve.overflow", reward=world.largest_reward))
    return moves


def within_tolerance(
    world: StoredModel, tables: np.ndarray, gamma: float, tol: float
) -> tuple[np.ndarray, float]:
    """The tables of backward induction, refined if need be, and a bound on their rounding error.

    Raises ValueError if no bound is within `tol`.
    """
    bellman, size = BellmanOperator.of(world, gamma), float(max(tables.max(), -tables.min()))
    carried = float((gamma ** np.arange(len(tables) - 1)).sum())
    bound = 1.01 * carried * backup_rounding(bellman, size)
    if bound > tol > EPSILON * size:
        bound = min(bound, _refine(bellman, tables, bound) + EPSILON * size)
    if bound > tol:
        raise ValueError(say("solve.tol_too_small", tol=tol, gamma=gamma, size=size, floor=bound))
    return tables, bound


def _refine(bellman: BellmanOperator, tables: np.ndarray, error: float) -> float:
    """Make the tables again, in place, carrying twice the digits. Returns their rounding error."""
    low, bound = np.zeros(tables.shape[1]), 0.0  # `low` holds the digits that a table can't
    for left in range(1, len(tables)):
        V = tables[left - 1]
        base, rest, rounding = split(bellman, V, bellman.q_values(V), error)
        before = (V - base) + low
        after = rest.backup(before)
        tables[left] = base + after
        low = after - (tables[left] - base)
        rounding += backup_rounding(rest, float(np.abs(before).max() + np.abs(after).max()))
        bound = max(bound, bellman.gamma * bound + 1.01 * rounding)
    return bound
