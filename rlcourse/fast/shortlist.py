"""Where there are many actions, most of the work is done on a few of them for each state.

A shortlist is only a guess. The backup that proves the bound looks at every action.
"""

import math

import numpy as np

from rlcourse.fast.elimination import sweep_cost
from rlcourse.fast.problem import Problem, first_true
from rlcourse.fast.rounding import Certificate
from rlcourse.storage.matrix import Shared

MANY_ACTIONS, MANY_MOVES = 120, 100_000
COSTLY = 30  # a backup of all the actions must cost this many sweeps of one policy


def worth_listing(problem: Problem) -> bool:
    """Whether the actions are many, and look like amounts."""
    world, P = problem.world, problem.operator
    if world.n_actions < MANY_ACTIONS or len(problem.rewards) < MANY_MOVES:
        return False
    if isinstance(P, Shared):  # the action chooses where to be next
        one_policy = 6000 + min(sweep_cost(P.distinct), world.widest * world.n_states)
        return sweep_cost(P) > COSTLY * one_policy
    # Do neighbouring actions mostly pay nearly the same?
    sample = problem.rewards.reshape(world.n_actions, -1)[:, :: 1 + world.n_states // 8].T
    sample = sample[sample > -np.inf]
    return bool(np.median(np.abs(np.diff(sample))) <= np.abs(sample - sample.mean()).mean() / 4)


def first_list(problem: Problem) -> Problem:
    """Evenly spaced actions, and the least and the most that each state allows."""
    allowed = problem.rewards.reshape(problem.world.n_actions, -1) > -np.inf
    last, n_states = len(allowed) - 1, problem.world.n_states
    spaced = np.linspace(0, last, _length(allowed, tries=1)).round().astype(int)[1:-1]
    ends = [first_true(allowed), last - first_true(allowed[::-1])]
    return problem.only(np.vstack([*ends, np.repeat(spaced[:, None], n_states, axis=1)]))


def next_list(problem: Problem, found: Certificate, tries: int) -> Problem:
    """Each state's best action and its neighbours, which are nearly as good if they are amounts."""
    length = _length(found.Q, tries)
    lowest = np.clip(first_true(found.best == found.Q) - length // 2, 0, len(found.Q) - length)
    return problem.only(lowest + np.arange(length)[:, None])


def _length(Q: np.ndarray, tries: int) -> int:
    """With few states, a longer list costs next to nothing. Lists grow as more of them fail."""
    n_actions, n_states = Q.shape
    length = max(4 * math.isqrt(n_actions) // 3, 25_000 // n_states) * min(tries, 4)
    return min(length, n_actions // 4)
