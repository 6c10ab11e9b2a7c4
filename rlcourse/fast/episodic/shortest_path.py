"""The quick way at gamma 1: the methods for gamma below 1, and a proof that needs no contraction.

Let w >= 0 be weights that fall, on average, with every move that is nearly the best. If a move's
advantage Q - V is less than k times that fall, then no move gains on V + k w. So no policy earns
more than that, and one that never ends loses without limit. In the same way the greedy policy
ends, and earns at least V - k w. Where some loop is free there are no such weights.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

import numpy as np

from rlcourse.fast import methods
from rlcourse.fast.bellman_operator import BellmanOperator, first_true
from rlcourse.fast.certificate import UNIT, Certificate
from rlcourse.fast.episodic.choices import LEAK, Choices
from rlcourse.fast.episodic.reachability import end_components
from rlcourse.fast.gauss_seidel import distances
from rlcourse.storage.matrix import CSR
from rlcourse.storage.model import StoredModel

MOST_ROUNDS = 200
DAMPING = 0.003  # taken off gamma in the first evaluation, and less in each after it
SLOPE = 2  # a first guess at the moves that each step toward the end will take


def solve_quickly(world: StoredModel, tol: float) -> tuple[np.ndarray, np.ndarray, float] | None:
    """Values, a policy and their bound, which is inf if unproved; or None if there is no guess."""
    if world.largest_reward > 1e100 or _has_free_loops(world):
        return None
    best_reward = np.maximum.reduce(world.rewards.T)
    over = world.terminal if world.can_end else world.absorbing & (best_reward == 0)
    # Staying put for ever is worth 0 or less, so the methods need not consider it.
    waits, rewards = _self_loops(world, ~over), world.row_rewards.copy()
    free = waits[rewards[waits] >= -LEAK * world.cancelled_reward] % world.n_states
    rewards[waits] = -np.inf
    if over.all() or np.maximum.reduce(rewards.reshape(-1, len(over))).min() == -np.inf:
        return None
    bellman = replace(BellmanOperator.of(world, 1 - LEAK), rewards=rewards)

    aim = tol / (50 * world.n_states**0.5)  # errors add up over the moves of an episode
    proposals = _proposals(bellman, over, aim)
    for last_try in (False, True):
        found = _converged(proposals, aim)
        if found is None or found.rounding > tol or found.values[over].any():
            return None
        V, policy = found.values + 0.0, first_true(found.best == found.Q)
        if (V[free] < 0).any():
            return None
        for weights in _weights(bellman, found, over, tol, thorough=last_try):
            if (bound := _bound(bellman, found, policy, over, weights, tol)) <= tol:
                return V, policy, bound
        aim = found.rounding
        proposals = methods.by_policy_iteration(bellman, V, aim, _ignore)
    return V, policy, np.inf


def _has_free_loops(world: StoredModel) -> bool:
    """Whether play may go round several states for ever, and pay nothing."""
    free = np.flatnonzero((world.rewards.T == 0) & ~world.absorbing)
    if not (free.size and methods.shorter_reach(world)):
        return False
    group = end_components(Choices.of(world, free), np.ones(len(free), bool))[1]
    return bool(group.max() + 1 < world.n_states)


def _self_loops(world: StoredModel, states: np.ndarray) -> np.ndarray:
    """The rows of the marked states that surely stay put, and gain nothing."""
    marks = 1.0 + np.arange(world.n_states)
    likely = np.abs((world.P @ marks).reshape(-1, len(marks)) - marks) < 1e-6
    rows = np.flatnonzero(likely & states)
    rows = rows[world.row_rewards[rows] <= 0]
    if not rows.size:
        return rows
    table = world.table.select(rows)
    leaves = table.done | (table.next_state != rows[table.rows()] % world.n_states)
    return rows[table.total(leaves) == 0]


def _proposals(bellman: BellmanOperator, over: np.ndarray, aim: float) -> Iterator[Certificate]:
    """Sweeps, if the world is like a maze in which moves cost; or else policy iteration."""
    world, V = bellman.world, np.zeros(len(over))
    sample = bellman.rewards[:: 1 + len(bellman.rewards) // 500]
    costs = -sample[(sample < 0) & (sample > -np.inf)]
    if costs.size and methods.suits_sweeps(bellman):
        low = -len(V) * np.median(costs) * ~over
        if world.small or not isinstance(bellman.P, CSR):
            return methods.by_sweeps(bellman, low, aim, _ignore)
        distance = 1.0 * distances(bellman, np.maximum.reduce(bellman.q_values(low)) - low, len(V))
        ahead = np.where(bellman.rewards > -np.inf, bellman.P @ distance, np.inf)
        drift = np.minimum.reduce(ahead.reshape(-1, len(V))) - distance
        if distance.max() > 20 and drift[~over].mean() < -0.5:  # the end is far, but in reach
            return methods.by_sweeps(bellman, low, aim, _ignore)
        V = -SLOPE * np.median(costs) * (1 + distance) * ~over
    # Where moves can go round, the first policies may take ages to end.
    damping = DAMPING if methods.shorter_reach(world) else 0
    return methods.by_policy_iteration(bellman, V, aim, _ignore, damping)


def _converged(proposals: Iterator[Certificate], aim: float) -> Certificate | None:
    """The first proposal whose residual is near `aim`, or is as small as rounding allows."""
    for found in islice(proposals, MOST_ROUNDS):
        if not found.residual > max(4 * aim, 8 * found.rounding):
            return found if np.isfinite(found.residual) else None
    return None


def _weights(
    bellman: BellmanOperator, found: Certificate, over: np.ndarray, tol: float, thorough: bool
) -> Iterator[np.ndarray]:
    """Guesses at weights, the cheapest first."""
    yield 2 * found.size - found.values  # they fall if every move costs something
    yield 2 * found.size + found.values  # or if every move pays
    yield (order := 1.0 + np.arange(len(over)))[::-1]  # or if moves only go up the states
    yield order
    if not thorough:
        return
    # Or count the most moves that an episode can take, with moves that are nearly the best.
    error = found.residual + found.rounding
    near = found.best - min(1e4 * error, tol) <= found.Q
    moves = np.where(near, 1.0 * ~over, -np.inf).ravel()
    counting = replace(bellman, rewards=moves, largest_reward=1, cancelled_reward=0)
    counts = methods.by_policy_iteration(counting, 1.0 * ~over, 0.1, _ignore)
    if longest := _converged(takewhile(lambda count: count.size * error < tol / 10, counts), 0.1):
        yield np.abs(longest.values)


def _bound(
    bellman: BellmanOperator,
    found: Certificate,
    policy: np.ndarray,
    over: np.ndarray,
    weights: np.ndarray,
    tol: float,
) -> float:
    """The largest k w, if these weights prove it; inf if they do not."""
    world, w, V = bellman.world, weights * ~over, found.values
    error, live = 2 * (found.rounding + LEAK * found.size), np.flatnonzero(~over)
    ahead = bellman.P @ w
    doubt = 2 * ((world.max_outcomes + 4) * UNIT + world.sum_error) * w.max()
    own_fall = w[live] - ahead[world.rows(policy)[live]] - doubt
    if not own_fall.min() > 0:
        return np.inf
    # A move that is further behind can't gain on V + k w, when k w is within `tol`.
    rows = np.flatnonzero(np.where(over, np.inf, V - 2 * (tol + error)) <= found.Q)
    states = rows % len(V)
    # The policy's own moves are listed again, with the advantage turned, for V - k w.
    fall = np.append(w[states] - ahead[rows] - doubt, own_fall)
    advantage = np.append(found.Q.take(rows) - V[states], (V - found.best)[live])
    needed = advantage + 1e-9 * np.abs(advantage) + error
    k = 1.01 * np.where(fall > 0, needed / fall, 0).max()
    return float(k * w.max()) if (needed < k * fall).all() else np.inf


def _ignore(_: float) -> None:
    """There is no progress bar at gamma 1."""
