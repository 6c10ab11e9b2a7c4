"""A policy's equations, V = r + gamma P V, and the ways in which building them goes wrong."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP

from .backup_mistakes import (
    DONE_REVERSED,
    FIRST_OUTCOME,
    OUTCOME_ORDER,
    OVERWRITTEN_SUM,
    STOPS_AT_DONE,
    UNWEIGHTED_FUTURE,
)
from .backups import Outcome, rules_of

source = Source.of(__file__)


def solve_equations(
    world: MDP,
    policy: Any,
    gamma: float,
    *,
    states: slice = slice(None),
    choose: Callable[..., int] = lambda policy, state: policy[state],
    keep: Callable[[list[Outcome]], list[Outcome]] = list,
    ends: Callable[..., bool] = lambda done, terminal, state, after: done,
    pay: Callable[..., float] = lambda r, done, is_terminal: r,
    add_reward: Callable[..., float] = lambda so_far, p, r: so_far + p * r,
    add_chance: Callable[..., float] = lambda so_far, p: so_far + p,
    paid_in: Callable[..., int] = lambda state, after: state,
    lands: Callable[..., int] = lambda state, after: after,
    matrix: Callable[[np.ndarray], np.ndarray] = lambda P: P,
    identity: Callable[[int], Any] = np.eye,
    method: Callable[..., np.ndarray] = np.linalg.solve,
) -> np.ndarray:
    rules, n = rules_of(world), world.n_states
    r, P = np.zeros(n), np.zeros((n, n))
    for state in range(n)[states]:
        for p, after, reward, done in keep(rules.outcomes[state][choose(policy, state)]):
            row = paid_in(state, after)
            r[row] = add_reward(r[row], p, pay(reward, done, rules.terminal[state]))
            if not ends(done, rules.terminal, state, after):
                column = lands(state, after)
                P[state, column] = add_chance(P[state, column], p)
    return method(identity(n) - gamma * matrix(P), r)


def is_unfinished(answer: Any, right: np.ndarray) -> bool:
    """Is every entry on its way from 0 to the right one, in a world where that takes long?"""
    arrived = np.array(answer) / right
    return np.abs(right).max() >= 50 and bool(((arrived > 0.15) & (arrived < 1)).all())


ONE_FOR_IDENTITY = source.mistake("one_for_identity", Swap(identity=lambda n: 1))
EQUATION_MISTAKES = [
    source.mistake("overwritten", Swap(add_chance=lambda so_far, p: p)),
    source.mistake("transposed", Swap(matrix=np.transpose)),
    source.mistake("plus_for_minus", Swap(matrix=np.negative)),
    ONE_FOR_IDENTITY,
    source.mistake("no_identity", Swap(identity=lambda n: 0, matrix=np.negative)),
    source.mistake(
        "not_solved",
        Swap(method=np.matmul),
        Swap(method=lambda A, r: r / A),
        Swap(method=lambda A, r: np.linalg.inv(A) * r),
    ),
    source.mistake(
        "one_move_only", Swap(method=lambda A, r: r), Swap(method=lambda A, r: 2 * r - A @ r)
    ),
    source.mistake(
        "row_missed",
        *(Swap(states=some) for some in (slice(1), slice(-1), slice(1, None), slice(-1, None))),
    ),
    source.mistake("one_row_shared", Swap(matrix=lambda P: np.tile(P.sum(axis=0), (len(P), 1)))),
    source.mistake(
        "policy_ignored",
        Swap(choose=lambda policy, state: 0),
        Swap(choose=lambda policy, state: policy[0]),
    ),
    UNWEIGHTED_FUTURE.made_by(
        Swap(add_chance=lambda so_far, p: so_far + 1), Swap(add_chance=lambda so_far, p: 1)
    ),
    DONE_REVERSED,
    OVERWRITTEN_SUM,
    FIRST_OUTCOME,
    STOPS_AT_DONE,
    OUTCOME_ORDER,
]
