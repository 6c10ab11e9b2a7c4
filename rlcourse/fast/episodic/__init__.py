"""Values with gamma = 1, where a sweep is no contraction and a small change proves nothing.

A large world first gets the quick way (`shortest_path`). The careful way has four steps.

    1. States that can reach each other for free are merged into one, which may also stop for 0.
    2. Policy iteration finds the best of the policies that end or stop (`policy_iteration`).
    3. Its values get a proof of their accuracy (`bound`).
    4. Failing that, the work is done again in exact fractions (`exact`), or is refused.
"""

from contextlib import suppress
from typing import Any

import numpy as np

from rlcourse.fast.episodic import reachability
from rlcourse.fast.episodic.bound import EpisodicBound
from rlcourse.fast.episodic.choices import STOP, Choices
from rlcourse.fast.episodic.exact import ExactSolveFailed, ExactSolver
from rlcourse.fast.episodic.policy_iteration import NOISE, DivergentLoop, advantage, iterate
from rlcourse.fast.episodic.shortest_path import Solution, solve_quickly
from rlcourse.messages import say
from rlcourse.storage.model import StoredModel
from rlcourse.storage.outcomes import EPSILON
from rlcourse.storage.policies import Policy, moves_of

FEW_STATES = 200  # so few that the careful way is quick, and it gives more digits


def solve_episodic(world: StoredModel, tol: float) -> Solution:
    """The best expected total reward, a policy that earns it, and a bound on the error of both.

    The policy ends the episode wherever an optimal policy can.
    """
    with np.errstate(all="ignore"):  # a guess may overflow, and then its proof fails
        quick = solve_quickly(world, tol) if world.n_states > FEW_STATES else None
    if quick and quick[2] <= tol:
        return quick
    allowed = np.flatnonzero(world.row_rewards > -np.inf)
    return _solve(world, allowed, tol, "world", hint=world.rows(quick[1]) if quick else None)


def evaluate_episodic(world: StoredModel, policy: Policy) -> np.ndarray:
    """A policy's expected total reward, to six digits: the best to be had with its moves alone."""
    return _solve(*moves_of(world, policy), None, "policy")[0]


def _solve(
    world: StoredModel, rows: np.ndarray, tol: float | None, subject: str, hint: Any = None
) -> Solution:
    """Only `rows` may be played, and `hint` has some to try first. Errors speak of `subject`."""
    choices = Choices.of(world, rows)
    reward = choices.table.reward
    free = np.abs(choices.mean(reward)) <= 4 * EPSILON * choices.mean(np.abs(reward))
    idle, group = reachability.end_components(choices, free)
    merged = choices.only(np.flatnonzero(~idle)).merged(group)
    merged = merged.with_stop_choices(np.unique(group[choices.state[idle]]))
    # To rest is to end the episode only in a lone state that can do nothing else.
    stuck = (np.bincount(group) == 1) & (np.bincount(merged.state) == 1)
    ends = (merged.origin != STOP) | stuck[merged.state]
    try:
        with np.errstate(all="ignore"):  # a guess may overflow, and then its check fails
            V, policy, bound = _best(merged, ends, tol, hint)
    except DivergentLoop as loop:
        state = world.names.state(int((loop.rows % world.n_states).min()))
        raise ValueError(say(f"episodic.{subject}_{loop.kind}", state=state)) from None
    except OverflowError:
        raise ValueError(say("solve.overflow", reward=world.largest_reward)) from None

    # One state of a group makes the group's move, and the others walk to it for free.
    chosen = merged.origin[policy][group]
    makes_it = (chosen != STOP) & (chosen % world.n_states == np.arange(world.n_states))
    if not makes_it.all():
        walk = reachability.attractor_policy(choices, idle, makes_it)
        walk = np.where(chosen == STOP, choices.best(np.where(idle, 0, -np.inf)), walk)
        chosen = np.where(makes_it, chosen, rows[walk])
    return V[group] + 0.0, chosen // world.n_states, bound


def _best(choices: Choices, ends: np.ndarray, tol: float | None, hint: Any) -> Solution:
    """Values, policy and bound, for choices in which no loop is free."""
    policy = reachability.attractor_policy(choices)
    if (policy < 0).any():
        raise _diagnose_trap(choices, policy < 0)
    if hint is not None:
        hinted = reachability.attractor_policy(choices, np.isin(choices.origin, hint))
        policy = np.where(hinted >= 0, hinted, policy)
    V, policy = iterate(choices, policy)
    tol = tol or 1e-6 * np.abs(V).max(initial=1)
    tied = advantage(choices, V) >= -NOISE * np.abs(V).max()
    proof = EpisodicBound(choices, V, _prefer_ending(choices, policy, tied, ends))
    threshold = 16 * proof.gain_error[proof.cancelling].max(initial=0)
    _refuse_if_undefined(choices, proof.cancelling, proof.group, V + threshold < 0)
    if (bound := proof.bound(tol)) <= tol:
        return V, proof.policy, bound

    with suppress(ExactSolveFailed):
        V, policy, tied = ExactSolver(choices).solve(policy)
        cancelling, group = reachability.end_components(choices, tied)
        _refuse_if_undefined(choices, cancelling, group, V < 0)
        if (bound := EPSILON * np.abs(V).max()) <= tol:
            return V, _prefer_ending(choices, policy, tied, ends), float(bound)
    key = "episodic.imprecise" if bound < np.inf else "episodic.unproved"
    raise ValueError(say(key, bound=bound, tol=tol))


def _prefer_ending(
    choices: Choices, policy: np.ndarray, tied: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """Where the policy may rest, but tied moves would surely end the episode, take those."""
    if ends[policy].all():
        return policy
    may_rest = reachability.distances(choices, choices.chosen(policy), ~ends[policy])[:-1] < np.inf
    leaving = reachability.almost_sure_policy(choices, tied & ends)
    return np.where(may_rest & (leaving >= 0), leaving, policy)


def _refuse_if_undefined(
    choices: Choices, cancelling: np.ndarray, group: np.ndarray, negative: np.ndarray
) -> None:
    """Raise DivergentLoop if a loop whose rewards cancel holds a state with a `negative` value.

    Going round from s to t collects V[s] - V[t], which beats V[s] whenever V[t] is negative.
    """
    if (harmful := group[choices.state[cancelling & negative[choices.state]]]).size:
        loop = np.flatnonzero(cancelling & (group[choices.state] == harmful[0]))
        raise DivergentLoop("cancelling", choices, loop)


def _diagnose_trap(choices: Choices, trapped: np.ndarray) -> DivergentLoop:
    """The error for `trapped` states, which can never end: it says what kind of loop holds them."""
    eased = choices.with_stop_choices(np.flatnonzero(trapped))
    V, policy = iterate(eased, reachability.attractor_policy(eased))
    proof = EpisodicBound(eased, V, policy)
    _refuse_if_undefined(eased, proof.cancelling, proof.group, trapped)
    staying = choices.best(np.where(trapped[choices.state], 0, -np.inf))
    return DivergentLoop("costly", choices, reachability.recurrent_class(choices, staying))
