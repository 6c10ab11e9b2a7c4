"""Iterative refinement: where values are large, work on their small differences from a base."""

from dataclasses import replace
from typing import Any

import numpy as np

from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.fast.certificate import UNIT, lowest_tie, reward_rounding
from rlcourse.storage.matrix import CSR, UniqueRows
from rlcourse.storage.model import StoredModel, largest


def split(
    bellman: BellmanOperator, V: np.ndarray, Q: np.ndarray, error: float
) -> tuple[np.ndarray, BellmanOperator, float]:
    """A `base` near V, and the operator `rest` with T(base + x) = base + rest(x) for small x.

    Q is the backup of V, and is within `error` of the Q-values that matter. The rewards of `rest`
    are Q(s, a) - base(s), so its values are small, and so is their rounding. Returns base, rest,
    and the most error that the split adds to a backup.
    """
    world, gamma = bellman.world, bellman.gamma
    # A move that is far behind can't be the best.
    rows = np.flatnonzero(lowest_tie(np.maximum.reduce(Q), V) - 4 * error <= Q)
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
    small -= large * _excess(world, rows, contending)  # as if each row summed to exactly 1
    gain = (large - base[rows % len(V)]) - (1 - gamma) * large + gamma * small
    rewards = np.full(len(bellman.rewards), -np.inf)
    rewards[rows] = bellman.rewards[rows] + gain
    rest = bellman._replace(rewards=rewards, reward_sizes=(largest(rewards), 0))
    if is_array:  # skip the long rows of moves that are ruled out
        inverse = np.zeros(len(rewards), np.intp)
        inverse[rows] = np.arange(len(rows))
        rest = rest._replace(P=UniqueRows(contending if as_given else P[rows], inverse))

    size, terms = size + grain, world.max_outcomes
    rounding = UNIT * (8 * (1 - gamma) * size + (4 * terms + 8) * terms * grain)
    # The huge cost that stands for "forbidden" in many a model is no part of these moves.
    sizes = largest(bellman.rewards[rows]), world.cancelled_reward
    return base, rest, rounding + reward_rounding(bellman._replace(reward_sizes=sizes), size)


def _excess(world: StoredModel, rows: np.ndarray, P: Any) -> np.ndarray:
    """By how much the probabilities of these rows sum to more than 1. P is their part of P."""
    if world.can_end:  # P leaves out the outcomes that end the episode
        table = world.table
        P = CSR(table.indptr, table.probability, table.next_state, world.n_states)[rows]
    large, small = _product_in_two_parts(P, np.ones(world.n_states))
    return (large - 1) + small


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
