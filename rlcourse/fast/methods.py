"""The choice between the methods behind `solve`. docs/solver.md has the reasons.

These only propose values. `certify` says how good each proposal is.
"""

import math
from collections.abc import Callable, Generator, Iterator
from functools import partial

import numpy as np

from rlcourse.fast import gauss_seidel, shortlist
from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.fast.certificate import Certificate, certify
from rlcourse.fast.direct import FEW_STATES
from rlcourse.fast.policy_iteration import PolicyIteration
from rlcourse.fast.stages import find_stages
from rlcourse.storage.matrix import CSR, UniqueRows


def proposals(bellman: BellmanOperator, aim: float) -> Iterator[Certificate]:
    """Yield ever better certified values, aiming at a Bellman residual of `aim`."""
    world, gamma = bellman.world, bellman.gamma
    if stages := find_stages(bellman):
        yield certify(bellman, gauss_seidel.sweep_blocks(stages, _first_guess(bellman)))
    if not world.continuing and suits_sweeps(bellman):
        V = _low_start(bellman)
        if not has_blocks(bellman):
            yield from by_sweeps(bellman, V, aim)
        gain = bellman.backup(V) - V
        # The largest gain fades as it travels. If many are as large, no order of sweeps helps.
        largest = float(np.abs(gain).max())
        if np.mean(np.abs(gain) > largest * min(0.5, gamma**30)) < 0.3:
            reach = (math.log(max(largest, aim)) - math.log(aim)) / (1 - gamma)
            yield from by_sweeps(bellman, V, aim, gauss_seidel.distances(bellman, gain, reach))
    yield from by_policy_iteration(bellman, _first_guess(bellman), aim)


def by_policy_iteration(
    bellman: BellmanOperator, V: np.ndarray, aim: float, damping: float = 0
) -> Iterator[Certificate]:
    """`proposals` by inexact policy iteration from V, and by sweeps if that proves slow."""
    method, patience = PolicyIteration(bellman, aim, True, damping), _patience(bellman)
    yield (found := certify(bellman, shortlist.by_shortlists(bellman, V, method)))
    found = yield from _iterate(method, bellman, found, patience)
    distance = None
    if has_blocks(bellman):
        distance = gauss_seidel.distances(bellman, found.best - found.values, math.inf)
    yield from by_sweeps(bellman, found.values, aim, distance)


def by_sweeps(
    bellman: BellmanOperator,
    V: np.ndarray,
    aim: float,
    distance: np.ndarray | None = None,
    over_relaxed: bool = False,
    damping: float = 0,
) -> Iterator[Certificate]:
    """`proposals` by sweeps from V, which take turns with policy iteration if slow.

    They never run out. With a `distance`, the sweeps are in place and in that order, and the
    first run of them may be `over_relaxed`.
    """
    world, sweep, patience = bellman.world, bellman.backup, _patience(bellman)
    first_sweep, order = sweep, np.arange(len(V))
    if distance is not None:
        leaving, depth = gauss_seidel.without_self_loops(bellman), int(distance.max())
        order, blocks = gauss_seidel.make_blocks(leaving, distance)
        omega = gauss_seidel.relaxation(leaving, distance)[order] if over_relaxed else None
        sweep = partial(gauss_seidel.sweep_blocks, blocks)
        first_sweep, patience = partial(sweep, omega=omega), 4 + depth // max(len(blocks), 1)
        if world.max_outcomes > 1:  # chance blurs the order
            patience += 12 + min(depth // 2, math.isqrt(world.n_states))
    method = PolicyIteration(bellman, aim, inexact=damping > 0, damping=damping)
    yield (found := _sweep_until_slow(first_sweep, order, bellman, V, aim, patience))
    while True:
        found = yield from _iterate(method, bellman, found, patience)
        yield (found := _sweep_until_slow(sweep, order, bellman, found.values, aim, patience))


def has_blocks(bellman: BellmanOperator) -> bool:
    """Whether the world is large and sparse enough for sweeps in place."""
    return not bellman.world.small and isinstance(bellman.P, CSR)


def suits_sweeps(bellman: BellmanOperator) -> bool:
    """Whether value iteration is likely to beat policy iteration, as it does in a maze."""
    world, P = bellman.world, bellman.P
    outcomes = len(P.data) if isinstance(P, CSR) else world.max_outcomes * P.shape[0]
    if isinstance(P, UniqueRows) or outcomes > 32 * world.n_states:
        return False
    if world.max_outcomes == 1 or world.n_states < 1000:
        return world.max_outcomes == 1 or world.n_states > FEW_STATES
    # States in a line make a narrow band, and moves that all go one way need one sweep in place.
    return world.shorter_reach() > 8


def _patience(bellman: BellmanOperator) -> int:
    """The sweeps that may go by with little to show."""
    return 24 + 4 * math.isqrt(bellman.world.n_states)


def _iterate(
    method: PolicyIteration, bellman: BellmanOperator, found: Certificate, patience: int
) -> Generator[Certificate, None, Certificate]:
    """Yield steps while the residual halves in the time of `patience` sweeps. Returns the last."""
    steps, record, waited = method.steps(bellman, found), math.inf, 0.0
    most_for_one = patience / 12 if method.inexact else patience  # the first steps often go astray
    while waited < patience:
        yield (found := next(steps))
        waited += min(1 + 2 * method.cost_in_backups(bellman), most_for_one)
        if found.residual < record / 2:
            record, waited = found.residual, 0
    return found


def _sweep_until_slow(
    sweep: Callable,
    order: np.ndarray,
    bellman: BellmanOperator,
    V: np.ndarray,
    aim: float,
    patience: int,
) -> Certificate:
    """Sweep V[order] until the change is within `aim`, grows, or is slow and `patience` is up."""
    before, least, V = math.inf, math.inf, V[order]
    while True:
        for _ in range(4):
            old, V = V, sweep(V)
        change, patience = float(np.maximum.reduce(np.abs(V - old))), patience - 4
        least = min(least, change)
        if not aim < change < 100 * least or (patience <= 0 and change > before / 2):
            V[order] = V.copy()  # back in the order of the states
            return certify(bellman, V)
        bellman.report(before := change)


def _first_guess(bellman: BellmanOperator) -> np.ndarray:
    """The best rewards, which are the values with one move left. In absorbing states it is V*."""
    world, V = bellman.world, bellman.best(bellman.rewards)
    if world.continuing:
        return V
    for_ever = _self_loop_values(bellman) if world.can_end else V / (1 - bellman.gamma)
    return np.where(world.absorbing, for_ever, V)


def _self_loop_values(bellman: BellmanOperator) -> np.ndarray:
    """What each state would be worth if its moves led back to it, as an absorbing state's do."""
    going_on = bellman.P @ np.ones(bellman.world.n_states)
    return bellman.best(bellman.rewards / (1 - bellman.gamma * going_on))


def _low_start(bellman: BellmanOperator) -> np.ndarray:
    """A first guess that is below V* nearly everywhere, and exact in absorbing states.

    Sweeps from below beat sweeps from above: a max takes a higher value from one neighbour at once,
    but keeps too high a guess until it has fallen in all of them. The least self-loop value is a
    true lower bound, but a few trapped states can make it far too low for the rest.
    """
    looping = _self_loop_values(bellman)
    tenth = len(looping) // 10
    return np.where(bellman.world.absorbing, looping, np.partition(looping, tenth)[tenth])
