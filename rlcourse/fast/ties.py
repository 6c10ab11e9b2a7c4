"""Break ties between actions so that the policy heads for the end of the episode."""

import numpy as np

from rlcourse.fast import graph
from rlcourse.fast.bellman_operator import first_true
from rlcourse.storage.matrix import to_csr
from rlcourse.storage.model import StoredModel

NOISE = 1e-9  # a smaller share of a probability or of a value may be rounding


def greedy_toward_end(
    world: StoredModel, V: np.ndarray, best: np.ndarray, tied: np.ndarray
) -> np.ndarray:
    """Each state's first `best` action, unless that wanders and a `tied` one heads for the end.

    `best` and `tied` mark actions, and are indexed [action, state].
    """
    policy = first_true(best)
    if world.continuing or not _may_wander(world, V, policy, tied):
        return policy
    drift, n = drift_to_end(world, np.flatnonzero(tied)), world.n_states
    nearest = np.minimum.reduce(drift)
    keep = (drift[policy, np.arange(n)] < -NOISE) | (nearest == np.inf)
    return np.where(keep, policy, first_true(drift <= nearest + NOISE))


def drift_to_end(world: StoredModel, rows: np.ndarray) -> np.ndarray:
    """The mean change in distance from the end, for each [action, state], using only these rows.

    It is inf for other rows, and for a move that has no chance of getting nearer.
    """
    n, P = world.n_states, to_csr(world.given_P[rows])
    state = rows % n
    ends = P @ np.ones(n) < 1 - NOISE
    # A state that can only stay put and pay nothing is an end too, though no outcome says so.
    last = np.zeros(n, bool)
    last[state[ends | (world.absorbing[state] & (world.row_rewards[rows] == 0))]] = True
    distance = 1 + np.minimum(graph.distances(P, state, last, world.small), n)
    change = P @ distance - distance[state]
    nearer = ends | (change < -NOISE)
    unsure = np.flatnonzero(~nearer)
    part = P[unsure]
    row = unsure[part.rows()]
    nearer[row[distance[part.indices] < distance[state[row]]]] = True
    drift = np.full(len(world.row_rewards), np.inf)
    drift[rows[nearer]] = change[nearer]
    return drift.reshape(-1, n)


def _may_wander(world: StoredModel, V: np.ndarray, policy: np.ndarray, tied: np.ndarray) -> bool:
    """A quick test, which most worlds fail, of whether ties could keep the policy from ending.

    Values can't rise on every move of a loop. So look for a state where they don't rise, and from
    which a tied move leads out of all such states.
    """
    live = ~world.absorbing
    choice = np.add.reduce(tied, dtype=np.int32) > 1
    if not (choice & ~world.terminal).any():
        return False
    P = world.P[world.rows(policy)]
    flat = (NOISE * np.abs(V) >= P @ V - V) & (P @ (1.0 * live) > 1 - NOISE)
    flat |= world.absorbing & choice & ~world.terminal
    if not flat.any():
        return False
    rows = np.flatnonzero(tied & flat)
    return bool((world.P[rows] @ (1.0 * (flat & live)) < 1 - NOISE).any())
