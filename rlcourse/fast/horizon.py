"""Helpers of backward induction: its limits, its sweep, and its rounding error."""

import numpy as np

from rlcourse import validate
from rlcourse.fast.bellman_operator import BellmanOperator, Sweep
from rlcourse.fast.certificate import backup_rounding
from rlcourse.messages import say
from rlcourse.storage.lookahead import lookahead
from rlcourse.storage.model import StoredModel
from rlcourse.storage.outcomes import starts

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


def quick_sweep(world: StoredModel, gamma: float) -> Sweep:
    """A function that gives each state's largest Q-value. It skips forbidden moves, if many are."""
    allowed = world.rewards > -np.inf
    if world.n_actions < 32 or allowed.mean() > 0.75:
        return BellmanOperator.of(world, gamma).sweeper()
    states, actions = np.nonzero(allowed)
    rows, first = actions * world.n_states + states, starts(allowed.sum(axis=1))[:-1]
    rewards, P = world.row_rewards[rows], world.P[rows]
    return lambda V: np.maximum.reduceat(lookahead(rewards, P, gamma * V, 1), first)


def rounding_bound(world: StoredModel, tables: np.ndarray, gamma: float, tol: float) -> float:
    """A bound on the rounding error of `tables`. Raises ValueError if it is above `tol`."""
    size = float(max(tables.max(), -tables.min()))
    carried = float((gamma ** np.arange(len(tables) - 1)).sum())
    bound = (
        1.01 * carried * backup_rounding(BellmanOperator.of(world, gamma), size)
    )  # rows may sum to a hair over 1
    if bound > tol:
        raise ValueError(say("solve.tol_too_small", tol=tol, gamma=gamma, size=size, floor=bound))
    return bound
