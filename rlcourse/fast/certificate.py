"""How far a table of values can be from V*, floating-point rounding included.

The Bellman operator T is a gamma-contraction, so for any V, however it was found,

    max |V - V*|  <=  max |TV - V| / (1 - gamma).
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.storage.matrix import CSR, UniqueRows
from rlcourse.storage.model import largest
from rlcourse.storage.outcomes import EPSILON

UNIT = EPSILON / 2  # the most relative error that one arithmetic operation makes
UNDERFLOW = 1e-300
TIE = 1e-12  # Q-values that agree to this relative precision differ by rounding alone


class Certificate(NamedTuple):
    """Values, their backup, and what it proves."""

    values: np.ndarray
    Q: np.ndarray  # indexed [action, state]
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
    best = np.maximum.reduce(Q)
    residual = float(np.maximum.reduce(np.abs(best - V)))
    size = float(np.maximum.reduce(np.abs(V))) + residual
    rounding = backup_rounding(bellman, size)
    bound = (residual + rounding) / contraction_gap(bellman)
    return Certificate(V, Q, best, size, residual, rounding, bound)


def backup_rounding(bellman: BellmanOperator, size: float) -> float:
    """The most that rounding can add to one backup, when no value is larger than `size`."""
    # A sum of n products is wrong by at most n units. Only a best action's sum matters.
    return (bellman.world.max_outcomes + 4) * UNIT * size + _reward_rounding(bellman, size)


def contraction_gap(bellman: BellmanOperator) -> float:
    """1 - gamma, less a little, since rounded probabilities may sum to just over 1."""
    gamma = bellman.gamma
    return (1 - gamma) * (1 - 8 * UNIT) - gamma * 3 * bellman.world.max_outcomes * UNIT


def split_for_refinement(
    bellman: BellmanOperator, found: Certificate
) -> tuple[np.ndarray, BellmanOperator, float]:
    """Iterative refinement: write V* as `base`, near the values found, plus a small remainder.

    The remainder is the fixed point of `rest`, whose rewards are Q(s, a) - base(s). Its values are
    tiny, and so is their rounding. Returns base, rest, and the most error that the split adds.
    """
    world, gamma, V = bellman.world, bellman.gamma, found.values
    # Each Q is within the bound of Q*, so a move that is far behind can't be optimal.
    rows = np.flatnonzero(lowest_tie(found.best, V) - 4 * found.bound <= found.Q)
    # An array is quicker, but unless it is the given chances themselves, some may have been added.
    P, given = bellman.P, world.given_P
    is_array = isinstance(P, np.ndarray)
    as_given = is_array and isinstance(given, CSR) and np.may_share_memory(P, given.data)
    contending = P[rows] if as_given else given[rows]
    # With 26 bits each in the values and the probabilities, the large sum is exact.
    size = float(np.abs(V).max())
    grain = 2.0 ** max(np.frexp(size)[1] - 26, -900)
    base = np.round(V / grain) * grain
    large, small = _product_in_two_parts(contending, base)
    gain = (large - base[rows % len(V)]) - (1 - gamma) * large + gamma * small
    rewards = np.full(len(bellman.rewards), -np.inf)
    rewards[rows] = bellman.rewards[rows] + gain
    rest = replace(bellman, rewards=rewards, largest_reward=largest(rewards), cancelled_reward=0)
    if is_array:  # skip the long rows of moves that are ruled out
        inverse = np.zeros(len(rewards), np.intp)
        inverse[rows] = np.arange(len(rows))
        rest = replace(rest, P=UniqueRows(contending if as_given else P[rows], inverse))

    size += grain
    rounding = UNIT * (
        8 * (1 - gamma) * size + (world.max_outcomes + 8) * world.max_outcomes * grain
    )
    # The huge cost that stands for "forbidden" in many a model is no part of these moves.
    contenders = replace(bellman, largest_reward=largest(bellman.rewards[rows]))
    rounding += _reward_rounding(contenders, size)
    return base, rest, rounding / contraction_gap(bellman) + EPSILON * size


def _product_in_two_parts(P: Any, x: np.ndarray) -> np.ndarray:
    """P @ x from the first 26 bits of each probability, and from the bits that are left."""
    if isinstance(P, UniqueRows):
        return _product_in_two_parts(P.unique, x)[:, P.inverse]
    if isinstance(P, np.ndarray) and len(P) > 32:  # a few rows at a time stay in the cache
        return np.hstack([_product_in_two_parts(P[i : i + 32], x) for i in range(0, len(P), 32)])
    entries = P if isinstance(P, np.ndarray) else P.data
    part = entries + 2**26
    part -= 2**26
    matrix = part if isinstance(P, np.ndarray) else replace(P, data=part)
    large = matrix @ x
    np.subtract(entries, part, out=part)
    return np.array([large, matrix @ x])


def _reward_rounding(bellman: BellmanOperator, size: float) -> float:
    """The error in a best action's expected reward, when no value is larger than `size`."""
    reward = min(bellman.largest_reward, 2 * size) + bellman.cancelled_reward / 3
    return UNIT * (3 * bellman.world.reward_terms + 8) * reward + UNDERFLOW
