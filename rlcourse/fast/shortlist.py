"""Where the actions are many amounts, most of the work is done on a few of them for each state.

A shortlist is only a guess. The backup that proves the bound looks at every action.
"""

import numpy as np

from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.fast.certificate import certify
from rlcourse.fast.policy_iteration import PolicyIteration

MANY_ACTIONS, MANY_MOVES = 300, 300_000
MOST_LISTS = 30


def by_shortlists(bellman: BellmanOperator, V: np.ndarray, method: PolicyIteration) -> np.ndarray:
    """Better values than V, from each state's best action, its neighbours and a few further off."""
    world = bellman.world
    many = world.n_actions >= MANY_ACTIONS and len(bellman.rewards) >= MANY_MOVES
    if bellman.indptr is not None or not many:
        return V
    steps = np.union1d(np.arange(3), np.geomspace(3, world.n_actions, 12).astype(int))
    steps = np.union1d(-steps, steps)[:, None]
    best = bellman.greedy_rows(bellman.rewards.reshape(-1, len(V)), bellman.best(bellman.rewards))
    for _ in range(MOST_LISTS):
        rows = world.rows(np.clip(best // len(V) + steps, 0, world.n_actions - 1)).ravel()
        few = bellman._replace(rewards=bellman.rewards.take(rows), P=bellman.P[rows])
        found = certify(few, V)
        if found.residual <= max(method.aim, 8 * found.rounding):
            break
        found = next(method.steps(few, found))
        V, best = found.values, rows[few.greedy_rows(found.Q, found.best)]
    return V
