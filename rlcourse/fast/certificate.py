"""How far a table of values can be from V*, floating-point rounding included.

The Bellman operator T is a gamma-contraction, so for any V, however it was found,

    max |V - V*|  <=  max |TV - V| / (1 - gamma).

T is that of the world in which each move's probabilities are scaled to sum to exactly 1.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.storage.outcomes import EPSILON

UNIT = EPSILON / 2  # the most relative error that one arithmetic operation makes
UNDERFLOW = 1e-300
TIE = 1e-12  # Q-values that agree to this relative precision differ by rounding alone


class Certificate(NamedTuple):
    """Values, their backup, and what it proves."""

    values: np.ndarray
    Q: np.ndarray  # indexed as the operator says
    best: np.ndarray  # TV
    size: float  # no value is larger, before the backup or after
    residual: float  # max |TV - V|, as computed
    rounding: float  # the most by which that can be wrong
    bound: float


def lowest_tie(best: np.ndarray, V: ArrayLike) -> np.ndarray:
    """For each state, the least Q-value that only rounding separates from the best one."""
    return best - TIE * np.maximum(np.abs(best), np.abs(np.asarray(V, dtype=float)))


def certify(bellman: BellmanOperator, V: np.ndarray) -> Certificate:
    """Back up every state once, and bound the error of V."""
    Q = bellman.q_values(V)
    best = bellman.best(Q)
    residual = float(np.maximum.reduce(np.abs(best - V)))
    size = float(np.maximum.reduce(np.abs(V))) + residual
    rounding = backup_rounding(bellman, size)
    bound = (residual + rounding) / contraction_gap(bellman)
    return Certificate(V, Q, best, size, residual, rounding, bound)


def backup_rounding(bellman: BellmanOperator, size: float) -> float:
    """The most that rounding can add to one backup, when no value is larger than `size`."""
    # A sum of n products is wrong by at most n units. Only a best action's sum matters.
    relative = (bellman.world.max_outcomes + 4) * UNIT + bellman.world.sum_error
    return relative * size + reward_rounding(bellman, size)


def contraction_gap(bellman: BellmanOperator) -> float:
    """1 - gamma, less a little, since rounded probabilities may sum to just over 1."""
    gamma = bellman.gamma
    return (1 - gamma) * (1 - 8 * UNIT) - gamma * 3 * bellman.world.max_outcomes * UNIT


def reward_rounding(bellman: BellmanOperator, size: float) -> float:
    """The error in a best action's expected reward, when no value is larger than `size`."""
    largest, cancelled = bellman.reward_sizes
    reward = min(largest, 2 * size) + cancelled / 3
    return UNIT * (4 * bellman.world.reward_terms + 8) * reward + UNDERFLOW
