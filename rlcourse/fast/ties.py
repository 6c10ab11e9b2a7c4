"""Break ties between actions so that the policy heads for the end of the episode."""

import numpy as np

from rlcourse.fast import graph
from rlcourse.fast.bellman_operator import first_true
from rlcourse.fast.certificate import lowest_tie
from rlcourse.fast.discounted import Estimate
from rlcourse.storage.matrix import to_csr
from rlcourse.storage.matrix_form import rows_from
from rlcourse.storage.model import StoredModel

NOISE = 1e-9  # a smaller share of a probability or of a value may be rounding


def greedy_policy(world: StoredModel, found: Estimate, gamma: float, tol: float) -> np.ndarray:
    """Each state's first best action, unless that wanders and a tied one heads for the end."""
    V, Q, lowest = found.values, found.proof.Q, lowest_tie(found.proof.best, found.proof.values)
    policy = first_true(lowest <= Q)
    # The values can't tell apart actions this near, and taking either costs less than `tol`.
    tied = lowest - min(2 * found.bound, (tol - found.bound) * (1 - gamma)) <= Q
    if world.continuing or not _may_wander(world, V, policy, tied):
        return policy
    drift = _drift_to_end(world, tied)
    nearest = np.minimum.reduce(drift)
    keep = (drift.take(world.rows(policy)) < -NOISE) | (nearest == np.inf)
    return np.where(keep, policy, first_true(drift <= nearest + NOISE))


def _may_wander(world: StoredModel, V: np.ndarray, policy: np.ndarray, tied: np.ndarray) -> bool:
    """A quick test, which most worlds fail, of whether ties could keep the policy from ending.

    Nothing rises on every move of a loop: not the value, nor the state's number, nor minus that.
    """
    has_tie = (np.add.reduce(tied, dtype=np.int32) > 1) & ~world.terminal
    if not np.count_nonzero(has_tie):
        return False
    # A state that no move leaves may still tie between staying and ending.
    lone = (has_tie & world.absorbing & world.can_end).nonzero()[0]
    if lone.size and (world.P[rows_from(lone, world.P)] @ np.ones(len(V))).min() < 1 - NOISE:
        return True
    P = world.P[world.rows(policy)]
    goes_on = P @ (1.0 - world.absorbing) > 1 - NOISE
    if not np.count_nonzero(flat := goes_on & (NOISE * np.abs(V) >= P @ V - V)):
        return False
    step = (P @ (numbers := np.arange(float(len(V)))) - numbers)[goes_on]
    if step.min() > 0.5 or step.max() < -0.5:
        return False
    # Walled-in states are flat too, but no tied move leads out from among them.
    return bool((world.P[np.flatnonzero(tied & flat)] @ (1.0 * flat)).min() < 1 - NOISE)


def _drift_to_end(world: StoredModel, usable: np.ndarray) -> np.ndarray:
    """The mean change in distance from the end, for each [action, state], by usable moves alone.

    It is inf for other moves, and for one that has no chance of getting nearer.
    """
    n, P = world.n_states, world.P
    ends = usable & (P @ np.ones(n) < 1 - NOISE).reshape(-1, n)
    # A state that can only stay put and pay nothing is an end too, though no outcome says so.
    last = (ends | (usable & world.absorbing & (world.rewards.T == 0))).any(axis=0)
    source = np.where(usable, np.arange(n, dtype=np.int32), np.int32(last.argmax())).ravel()
    edges = to_csr(world.given_P)  # the unusable rows are given to an end, where they do no harm
    distance = 1 + np.minimum(graph.distances(edges, source, last, world.small), n)
    change = (P @ distance).reshape(-1, n) - distance
    nearer = usable & (ends | (change < -NOISE))
    unsure = np.flatnonzero(usable & ~nearer.any(axis=0) & (distance <= n))
    part = edges[unsure]
    row = unsure[part.rows()]
    nearer.flat[row[distance[part.indices] < distance[row % n]]] = True
    return np.where(nearer, change, np.inf)
