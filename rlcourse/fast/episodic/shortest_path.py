"""The quick way at gamma 1: the methods for gamma below 1, and a proof that needs no contraction.

Let w >= 0 be weights that fall, on average, with every move that is nearly the best. If a move's
advantage Q - V is less than k times that fall, then no move gains on V + k w. So no policy earns
more than that, and one that never ends loses without limit. In the same way the greedy policy
ends, and earns at least V - k w. Where some loop is free there are no such weights.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from rlcourse.fast import methods
from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.fast.certificate import UNIT, Certificate, certify
from rlcourse.fast.episodic.choices import LEAK, Choices
from rlcourse.fast.episodic.reachability import closed_subset
from rlcourse.fast.gauss_seidel import Block, distances, sweep_blocks
from rlcourse.fast.stages import find_stages
from rlcourse.storage.model import StoredModel

PATIENCE = 20  # proposals, in which the residual must halve
LONGEST = 1e9  # moves. A policy that lasts longer may never end, and needs the careful way.
DAMPING = 0.003  # taken off gamma in the first evaluation, and less in each after it
SLOPE = 3  # a first guess at the moves that each step toward the end will take
Solution = tuple[np.ndarray, np.ndarray, float]  # values, a policy, and their bound


def solve_quickly(world: StoredModel, tol: float) -> Solution | None:
    """A solution, whose bound is inf if it is unproved; or None if there is not even a guess."""
    bellman = BellmanOperator.of(world, 1 - LEAK, ragged=True)
    over = world.terminal
    if not world.can_end:
        over = world.absorbing & (bellman.best(bellman.rewards) == 0)
    # Staying put for ever is worth 0 or less, so the methods need not consider it.
    waits, rewards = _self_loops(bellman, ~over), bellman.rewards.copy()
    free = bellman.states()[waits[rewards[waits] >= -LEAK * world.cancelled_reward]]
    rewards[waits] = -np.inf
    if over.all() or bellman.best(rewards).min() == -np.inf or world.largest_reward > 1e100:
        return None
    bellman = bellman._replace(rewards=rewards)
    stages = find_stages(bellman)
    if not stages and _has_free_loops(bellman):
        return None

    aim = tol / (50 * world.n_states**0.5)  # errors add up over the moves of an episode
    proposals = _proposals(bellman, stages, over, aim)
    for last_try in (False, True):
        found = _converged(proposals, aim, LONGEST * world.largest_reward)
        if found is None or found.values[over].any() or (found.values[free] < 0).any():
            return None
        V, policy = found.values + 0.0, bellman.greedy_rows(found.Q, found.best)
        guesses = _guess_weights(found, stages)
        if last_try:
            guesses = chain(guesses, _count_moves(bellman, found, over, tol))
        if (bound := _bound(bellman, found, policy, over, guesses, tol)) <= tol:
            break
        aim = found.rounding
        proposals = methods.by_policy_iteration(bellman, V, aim)
    return V, bellman.world_rows(policy) // world.n_states, bound


def _has_free_loops(bellman: BellmanOperator) -> bool:
    """Whether play may go round several states for ever, and pay nothing."""
    world = bellman.world
    free = np.flatnonzero(bellman.rewards == 0)
    free = bellman.world_rows(free[~world.absorbing[bellman.states()[free]]])
    if not free.size:
        return False
    # A loop has a highest state, whose move can't go up, and a lowest one.
    sample = Choices.of(world, np.random.default_rng(0).choice(free, 300))
    step, ends = sample.target - sample.source, sample.table.done
    if sample.any(step > 0).all() or sample.any((step < 0) | ends).all():
        return False
    choices = Choices.of(world, free)
    return bool(closed_subset(choices, ~choices.any(choices.table.done)).any())


def _self_loops(bellman: BellmanOperator, marked: np.ndarray) -> np.ndarray:
    """The rows of the marked states that surely stay put, and gain nothing."""
    labels, states = np.sqrt(np.arange(1, len(marked) + 1)), bellman.states()
    rows = np.flatnonzero(np.abs(bellman.P @ labels - labels.take(states)) < 1e-10)
    rows = rows[marked[states[rows]] & (bellman.rewards[rows] <= 0)]
    moves = Choices.of(bellman.world, bellman.world_rows(rows))
    return rows[~moves.any(moves.target != moves.source)]


def _proposals(
    bellman: BellmanOperator, stages: list[Block], over: np.ndarray, aim: float
) -> Iterator[Certificate]:
    """Backward induction if there are stages; sweeps in a maze; or else policy iteration."""
    world, V = bellman.world, np.zeros(len(over))
    sample = bellman.rewards[:: 1 + len(bellman.rewards) // 500]
    costs = -sample[(sample < 0) & (sample > -np.inf)]
    cost = np.median(costs) * ~over if costs.size else V
    if stages:
        V = sweep_blocks(stages, V)
        yield certify(bellman, V)
    elif methods.has_blocks(bellman) and methods.suits_sweeps(bellman):
        low = -(len(V) ** 0.5) * cost  # an exit that is worse than this is not headed for
        distance = distances(bellman, bellman.backup(low) - low, len(V))
        V = -SLOPE * cost * (1 + distance)
        nearer = np.where(bellman.rewards > -np.inf, bellman.P @ -(1.0 * distance), -np.inf)
        progress = (distance + bellman.best(nearer))[~over].mean()
        if distance.max() > 20 and progress > 0.5:  # the end is far, but in reach
            # A value that overshoots is slow to fall again, unless moves cost.
            over_relaxed = costs.size > 0 and world.max_outcomes > 1
            yield from methods.by_sweeps(bellman, V, aim, distance, over_relaxed, DAMPING)
    elif costs.size and methods.suits_sweeps(bellman):
        yield from methods.by_sweeps(bellman, -len(V) * cost, aim)
    # Where moves can go round, the first policies may take ages to end.
    damping = DAMPING if world.shorter_reach() else 0
    yield from methods.by_policy_iteration(bellman, V, aim, damping)


def _converged(proposals: Iterator[Certificate], aim: float, largest: float) -> Certificate | None:
    """The first proposal whose residual is near `aim`; None if they stall, or pass `largest`."""
    record, waited = np.inf, 0
    for found in proposals:
        waited += 1
        if found.residual < record / 2:
            record, waited = found.residual, 0
        if waited > PATIENCE or not found.size <= largest:
            break
        if found.residual <= max(4 * aim, 8 * found.rounding):
            return found
    return None


def _guess_weights(found: Certificate, stages: list[Block]) -> Iterator[np.ndarray]:
    """Weights that cost nothing to find."""
    if stages:  # the number of stages that are left
        left = np.zeros(len(found.values))
        for number, (states, _) in enumerate(stages, 1):
            left[states] = number
        yield left
    yield 2 * found.size - found.values  # they fall if every move costs something
    yield 2 * found.size + found.values  # or if every move pays
    order = 1.0 + np.arange(len(found.values))
    yield from (order[::-1], order)  # or if moves only go up the states, or down


def _count_moves(
    bellman: BellmanOperator, found: Certificate, over: np.ndarray, tol: float
) -> Iterator[np.ndarray]:
    """As weights: the most moves that an episode can take, if each is nearly the best."""
    error = found.residual + found.rounding
    near = (found.best - min(1e4 * error, tol)).take(bellman.states()) <= found.Q.ravel()
    moves = np.where(near, 1.0 * ~over.take(bellman.states()), -np.inf)
    counting = bellman._replace(rewards=moves, reward_sizes=(1, 0))
    counts = methods.by_policy_iteration(counting, 1.0 * ~over, 0.1)
    if longest := _converged(counts, 0.1, min(tol / 10 / error, LONGEST)):
        yield np.abs(longest.values)


def _bound(
    bellman: BellmanOperator,
    found: Certificate,
    policy: np.ndarray,
    over: np.ndarray,
    guesses: Iterable[np.ndarray],
    tol: float,
) -> float:
    """The largest k w, for the first weights that prove one within `tol`; inf if none do."""
    world, V, error = bellman.world, found.values, 2 * (found.rounding + LEAK * found.size)
    # A move that is further behind can't gain on V + k w, when k w is within `tol`.
    least, states = np.where(over, np.inf, V - 2 * (tol + error)), bellman.states()
    near = np.flatnonzero(least.take(states) <= found.Q.ravel())
    # The policy's own moves are listed again, with the advantage turned, for V - k w.
    rows = np.append(near, policy[~over])
    states = states[rows].astype(np.intp)
    advantage = found.Q.take(rows) - V.take(states)
    advantage[len(near) :] *= -1
    needed = advantage + 1e-9 * np.abs(advantage) + error
    for weights in guesses:
        w = weights * ~over
        doubt = 2 * ((world.max_outcomes + 4) * UNIT + world.sum_error) * w.max()
        fall = w.take(states) - (bellman.P @ w).take(rows) - doubt
        if fall[len(near) :].min() > 0:
            k = 1.01 * np.where(fall > 0, needed / fall, 0).max()
            if (needed < k * fall).all() and k * w.max() <= tol:
                return float(k * w.max())
    return np.inf
