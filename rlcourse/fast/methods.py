"""The choice between the methods behind `solve`. docs/solver.md has the reasons.

These only propose values. `certify` says how good each proposal is.
"""

import math
from collections.abc import Callable, Generator, Iterator
from functools import partial

import numpy as np

from rlcourse.fast import shortlist
from rlcourse.fast.ordered import distances, make_blocks, sweep_blocks
from rlcourse.fast.policies import PolicyIteration
from rlcourse.fast.problem import Problem, Sweep
from rlcourse.fast.rounding import Certificate, certify
from rlcourse.fast.stages import back_up_stages, find_stages
from rlcourse.storage.matrix import Ragged, Shared, ragged

Report = Callable[[float], None]
Proposals = Generator[Certificate, None, Certificate]  # it returns the last that it yielded


def proposals(problem: Problem, aim: float, report: Report) -> Iterator[Certificate]:
    """Ever better values, aiming at a residual of `aim`. `report` hears each change on the way."""
    world = problem.world
    patience = 24 + 4 * math.isqrt(world.n_states)  # sweeps that may go by with little to show
    if not world.endless and (stages := find_stages(problem)):
        yield certify(problem, back_up_stages(problem, stages, _first_guess(problem)))
    if sweeps_first := not world.endless and _like_a_maze(problem):
        V = _low_start(problem)
        sweeps_first = world.small or _news_is_local(problem, found := certify(problem, V))
    if not sweeps_first:
        method = PolicyIteration(problem, aim, roughly=True)
        if shortlist.worth_listing(problem):
            found = yield from _by_shortlists(problem, method, patience)
        else:
            yield (found := certify(problem, _first_guess(problem)))
        found = yield from _while_falling(method, problem, found, patience)
        V = found.values

    # Sweeps and exact policy iteration now take turns, for each makes up for the other's weakness.
    sweep = problem.sweeper()
    if not world.small and isinstance(problem.operator, Ragged):
        distance = distances(problem, found.best - V, _reach(problem.gamma, found.residual, aim))
        blocks, depth = make_blocks(problem, distance), int(distance.max())
        sweep, patience = partial(sweep_blocks, blocks), 4 + depth // max(len(blocks), 1)
        if world.widest > 1:  # chance blurs the order
            patience += 12 + min(depth // 2, math.isqrt(world.n_states))
    method = PolicyIteration(problem, aim, roughly=False)
    while True:
        yield (found := certify(problem, _settle(sweep, V, aim, patience, report)))
        V = (yield from _while_falling(method, problem, found, patience)).values


def _reach(gamma: float, gain: float, aim: float) -> int:
    """The number of moves over which news of a gain fades to `aim`."""
    return int((math.log(max(gain, aim)) - math.log(aim)) / (1 - gamma))


def _like_a_maze(problem: Problem) -> bool:
    """Whether sweeps are the likeliest to win: each is cheap, and evaluating a policy is not."""
    world, P = problem.world, problem.operator
    outcomes = len(P.entries) if isinstance(P, Ragged) else world.widest * P.shape[0]
    if isinstance(P, Shared) or outcomes > 32 * world.n_states:
        return False
    if world.widest == 1 or world.n_states < 1000:
        return True
    # States in a line make a narrow band, and moves that all go one way need one sweep in place. A
    # random sample will tell: evenly spaced moves might all be alike, with a flat battery, say.
    rows = np.random.default_rng(0).integers(P.shape[0], size=200)
    sample = ragged(world.chances[rows])
    ahead = sample.columns - rows[sample.rows()] % world.n_states
    ahead = ahead[~world.absorbing[sample.columns]]
    return bool((ahead > 8).any() and (ahead < -8).any())


def _news_is_local(problem: Problem, found: Certificate) -> bool:
    """Whether a backup changes few values much. If it changes many, no order of sweeps helps."""
    much = found.residual * min(0.5, problem.gamma**30)  # the largest change fades as it travels
    return bool(np.mean(np.abs(found.best - found.values) > much) < 0.3)


def _while_falling(
    method: PolicyIteration, problem: Problem, found: Certificate, patience: int
) -> Proposals:
    """Its steps, for as long as the residual halves in the time that `patience` sweeps take."""
    steps, record, waited = method.steps(problem, found), math.inf, 0.0
    most_for_one = patience / 12 if method.roughly else patience  # the first steps often go astray
    while waited < patience:
        yield (found := next(steps))
        waited += min(1 + 2 * method.cost_in_backups(problem), most_for_one)
        if found.residual < record / 2:
            record, waited = found.residual, 0
    return found


def _by_shortlists(problem: Problem, method: PolicyIteration, patience: int) -> Proposals:
    """Solve with a few of the actions, back up with all of them, and choose a few again."""
    few = shortlist.first_list(problem)
    found = certify(few, _first_guess(few))
    for tries in range(1, 30):
        rounds = 0
        for rough in _while_falling(method, few, found, patience):
            rounds += 1
            if rough.residual <= max(method.aim, 8 * rough.rounding):
                break
        yield (whole := certify(problem, rough.values))
        if tries >= 3 and rounds <= 8:  # too little is left to do for a list to repay its making
            break
        few = shortlist.next_list(problem, whole, tries)
        found = certify(few, whole.values)
    return whole


def _first_guess(problem: Problem) -> np.ndarray:
    """The best rewards, which are the values with one move left. In absorbing states it is V*."""
    world = problem.world
    V = np.maximum.reduce(problem.rewards.reshape(-1, world.n_states))
    if world.can_end and world.absorbing.any():
        V = np.where(world.absorbing, _forever(problem), V)
    else:
        V[world.absorbing] /= 1 - problem.gamma
    return V


def _forever(problem: Problem) -> np.ndarray:
    """What each state would be worth if its moves led back to it, as an absorbing state's do."""
    n_states = problem.world.n_states
    worth = problem.rewards / (1 - problem.gamma * (problem.operator @ np.ones(n_states)))
    return np.maximum.reduce(worth.reshape(-1, n_states))


def _low_start(problem: Problem) -> np.ndarray:
    """A guess that is below V* nearly everywhere, and exact in absorbing states.

    Sweeps from below beat sweeps from above: a max picks up good news at once, but clings to a
    hopeful guess until that has faded from every neighbour. The least of `forever` is a true
    lower bound, but a few trapped states can make it far too low for the rest.
    """
    forever = _forever(problem)
    tenth = len(forever) // 10
    return np.where(problem.world.absorbing, forever, np.partition(forever, tenth)[tenth])


def _settle(sweep: Sweep, V: np.ndarray, aim: float, patience: int, report: Report) -> np.ndarray:
    """Sweep until the change is within `aim`, or patience has run out and it falls slowly."""
    before = math.inf
    while True:
        for _ in range(4):
            old, V = V, sweep(V)
        change, patience = float(np.maximum.reduce(np.abs(V - old))), patience - 4
        if change <= aim or (patience <= 0 and not change < before / 2):
            return V
        report(before := change)
