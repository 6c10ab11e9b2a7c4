"""The choice between the methods behind `solve`. docs/solver.md has the reasons.

These only propose values. `certify` says how good each proposal is.
"""

import math
from collections.abc import Callable, Generator, Iterator
from functools import partial

import numpy as np

from rlcourse.fast import shortlist
from rlcourse.fast.bellman_operator import BellmanOperator, Sweep
from rlcourse.fast.certificate import Certificate, certify
from rlcourse.fast.gauss_seidel import distances, make_blocks, sweep_blocks
from rlcourse.fast.policy_iteration import PolicyIteration
from rlcourse.fast.stages import back_up_stages, find_stages
from rlcourse.storage.matrix import CSR, UniqueRows, to_csr
from rlcourse.storage.model import StoredModel

Report = Callable[[float], None]
Proposals = Generator[Certificate, None, Certificate]  # it returns the last that it yielded


def proposals(bellman: BellmanOperator, aim: float, report: Report) -> Iterator[Certificate]:
    """Yield ever better certified values, aiming at a Bellman residual of `aim`.

    `report` is called with the change of the sweeps in between.
    """
    world = bellman.world
    if not world.continuing and (stages := find_stages(bellman)):
        yield certify(bellman, back_up_stages(bellman, stages, _first_guess(bellman)))
    if not world.continuing and suits_sweeps(bellman):
        V = _low_start(bellman)
        if world.small or _residual_is_sparse(bellman, certify(bellman, V)):
            yield from by_sweeps(bellman, V, aim, report)
    yield from by_policy_iteration(bellman, _first_guess(bellman), aim, report)


def by_policy_iteration(
    bellman: BellmanOperator, V: np.ndarray, aim: float, report: Report, damping: float = 0
) -> Iterator[Certificate]:
    """`proposals` by inexact policy iteration from V, and by sweeps if that proves slow."""
    method, patience = PolicyIteration(bellman, aim, True, damping), _patience(bellman)
    if shortlist.worth_listing(bellman):
        found = yield from _by_shortlists(bellman, V, method, patience)
    else:
        yield (found := certify(bellman, V))
    found = yield from _iterate_while_converging(method, bellman, found, patience)
    yield from by_sweeps(bellman, found.values, aim, report)


def by_sweeps(
    bellman: BellmanOperator, V: np.ndarray, aim: float, report: Report
) -> Iterator[Certificate]:
    """`proposals` by sweeps from V, which take turns with exact policy iteration if slow."""
    world, sweep, patience = bellman.world, bellman.sweeper(), _patience(bellman)
    if not world.small and isinstance(bellman.P, CSR):
        gain = np.maximum.reduce(bellman.q_values(V)) - V
        distance = distances(bellman, gain, _effective_horizon(bellman.gamma, abs(gain).max(), aim))
        blocks, depth = make_blocks(bellman, distance), int(distance.max())
        sweep, patience = partial(sweep_blocks, blocks), 4 + depth // max(len(blocks), 1)
        if world.max_outcomes > 1:  # chance blurs the order
            patience += 12 + min(depth // 2, math.isqrt(world.n_states))
    method = PolicyIteration(bellman, aim, inexact=False)
    while True:
        yield (found := certify(bellman, _sweep_until_slow(sweep, V, aim, patience, report)))
        V = (yield from _iterate_while_converging(method, bellman, found, patience)).values


def _effective_horizon(gamma: float, gain: float, aim: float) -> int:
    """The number of moves over which discounting shrinks `gain` to `aim`."""
    return int((math.log(max(gain, aim)) - math.log(aim)) / (1 - gamma))


def _patience(bellman: BellmanOperator) -> int:
    """The sweeps that may go by with little to show."""
    return 24 + 4 * math.isqrt(bellman.world.n_states)


def suits_sweeps(bellman: BellmanOperator) -> bool:
    """Whether value iteration is likely to beat policy iteration, as it does in a maze."""
    world, P = bellman.world, bellman.P
    outcomes = len(P.data) if isinstance(P, CSR) else world.max_outcomes * P.shape[0]
    if isinstance(P, UniqueRows) or outcomes > 32 * world.n_states:
        return False
    # States in a line make a narrow band, and moves that all go one way need one sweep in place.
    return world.max_outcomes == 1 or world.n_states < 1000 or shorter_reach(world) > 8


def shorter_reach(world: StoredModel) -> int:
    """How far moves go up the states, or down them, whichever is less; judged from a sample."""
    # Evenly spaced moves might all be alike, with a flat battery, say.
    rows = np.random.default_rng(0).integers(len(world.row_rewards), size=200)
    sample = to_csr(world.given_P[rows])
    ahead = sample.indices - rows[sample.rows()] % world.n_states
    ahead = ahead[~world.absorbing[sample.indices]]
    return int(min(ahead.max(initial=0), -ahead.min(initial=0)))


def _residual_is_sparse(bellman: BellmanOperator, found: Certificate) -> bool:
    """Whether few states have a large Bellman residual. If many do, no order of sweeps helps."""
    much = found.residual * min(0.5, bellman.gamma**30)  # the largest change fades as it travels
    return bool(np.mean(np.abs(found.best - found.values) > much) < 0.3)


def _iterate_while_converging(
    method: PolicyIteration, bellman: BellmanOperator, found: Certificate, patience: int
) -> Proposals:
    """Yield the method's steps while the residual halves in the time of `patience` sweeps."""
    steps, record, waited = method.steps(bellman, found), math.inf, 0.0
    most_for_one = patience / 12 if method.inexact else patience  # the first steps often go astray
    while waited < patience:
        yield (found := next(steps))
        waited += min(1 + 2 * method.cost_in_backups(bellman), most_for_one)
        if found.residual < record / 2:
            record, waited = found.residual, 0
    return found


def _by_shortlists(
    bellman: BellmanOperator, V: np.ndarray, method: PolicyIteration, patience: int
) -> Proposals:
    """Solve with a few of the actions, back up with all of them, and choose a few again."""
    few = shortlist.first_list(bellman)
    found = certify(few, V)
    for tries in range(1, 30):
        rounds = 0
        for rough in _iterate_while_converging(method, few, found, patience):
            rounds += 1
            if rough.residual <= max(method.aim, 8 * rough.rounding):
                break
        yield (whole := certify(bellman, rough.values))
        if tries >= 3 and rounds <= 8:  # too little is left to do for a list to repay its making
            break
        few = shortlist.next_list(bellman, whole, tries)
        found = certify(few, whole.values)
    return whole


def _first_guess(bellman: BellmanOperator) -> np.ndarray:
    """The best rewards, which are the values with one move left. In absorbing states it is V*."""
    world = bellman.world
    V = np.maximum.reduce(bellman.rewards.reshape(-1, world.n_states))
    if world.can_end and world.absorbing.any():
        V = np.where(world.absorbing, _self_loop_values(bellman), V)
    else:
        V[world.absorbing] /= 1 - bellman.gamma
    return V


def _self_loop_values(bellman: BellmanOperator) -> np.ndarray:
    """What each state would be worth if its moves led back to it, as an absorbing state's do."""
    n_states = bellman.world.n_states
    worth = bellman.rewards / (1 - bellman.gamma * (bellman.P @ np.ones(n_states)))
    return np.maximum.reduce(worth.reshape(-1, n_states))


def _low_start(bellman: BellmanOperator) -> np.ndarray:
    """A first guess that is below V* nearly everywhere, and exact in absorbing states.

    Sweeps from below beat sweeps from above: a max takes a higher value from one neighbour at once,
    but keeps too high a guess until it has fallen in all of them. The least self-loop value is a
    true lower bound, but a few trapped states can make it far too low for the rest.
    """
    looping = _self_loop_values(bellman)
    tenth = len(looping) // 10
    return np.where(bellman.world.absorbing, looping, np.partition(looping, tenth)[tenth])


def _sweep_until_slow(
    sweep: Sweep, V: np.ndarray, aim: float, patience: int, report: Report
) -> np.ndarray:
    """Sweep until the change is within `aim`, or patience has run out and it falls slowly."""
    before = math.inf
    while True:
        for _ in range(4):
            old, V = V, sweep(V)
        change, patience = float(np.maximum.reduce(np.abs(V - old))), patience - 4
        if change <= aim or (patience <= 0 and not change < before / 2):
            return V
        report(before := change)
