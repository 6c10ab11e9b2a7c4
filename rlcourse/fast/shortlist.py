"""Where there are many actions, most of the work is done on a few of them for each state.

A shortlist is only a guess. The backup that proves the bound looks at every action.
"""

import math

import numpy as np

from rlcourse.fast.bellman_operator import BellmanOperator, first_true
from rlcourse.fast.certificate import Certificate
from rlcourse.fast.direct import sweep_cost
from rlcourse.storage.matrix import UniqueRows

MANY_ACTIONS, MANY_MOVES = 120, 100_000
COSTLY = 30  # a backup of all the actions must cost this many sweeps of one policy


def worth_listing(bellman: BellmanOperator) -> bool:
    """Whether the actions are many, and look like amounts."""
    world, P = bellman.world, bellman.P
    if world.n_actions < MANY_ACTIONS or len(bellman.rewards) < MANY_MOVES:
        return False
    if isinstance(P, UniqueRows):  # the action chooses where to be next
        one_policy = 6000 + min(sweep_cost(P.unique), world.max_outcomes * world.n_states)
        return sweep_cost(P) > COSTLY * one_policy
    # Do neighbouring actions mostly pay nearly the same?
    sample = bellman.rewards.reshape(world.n_actions, -1)[:, :: 1 + world.n_states // 8].T
    sample = sample[sample > -np.inf]
    return bool(np.median(np.abs(np.diff(sample))) <= np.abs(sample - sample.mean()).mean() / 4)


def first_list(bellman: BellmanOperator) -> BellmanOperator:
    """The operator of evenly spaced actions, and the least and most that each state allows."""
    allowed = bellman.rewards.reshape(bellman.world.n_actions, -1) > -np.inf
    last, n_states = len(allowed) - 1, bellman.world.n_states
    spaced = np.linspace(0, last, _length(allowed, tries=1)).round().astype(int)[1:-1]
    ends = [first_true(allowed), last - first_true(allowed[::-1])]
    return bellman.only(np.vstack([*ends, np.repeat(spaced[:, None], n_states, axis=1)]))


def next_list(bellman: BellmanOperator, found: Certificate, tries: int) -> BellmanOperator:
    """The operator of each state's best action in `found`, and of that action's neighbours."""
    length = _length(found.Q, tries)
    lowest = np.clip(first_true(found.best == found.Q) - length // 2, 0, len(found.Q) - length)
    return bellman.only(lowest + np.arange(length)[:, None])


def _length(Q: np.ndarray, tries: int) -> int:
    """How many actions to list for each state. It grows with the number of `tries`."""
    n_actions, n_states = Q.shape
    length = max(4 * math.isqrt(n_actions) // 3, 25_000 // n_states) * min(tries, 4)
    return min(length, n_actions // 4)
