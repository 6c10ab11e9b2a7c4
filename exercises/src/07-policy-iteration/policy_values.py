"""A policy's exact values, from its equations."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.bellman import evaluate, q_values, under_policy
from rlcourse.checks.compare import shape
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP
from rlcourse.solvers.policy_iteration import policy_iteration

from ..shared.backup_mistakes import (
    DONE_IGNORED,
    GAMMA_ON_REWARD,
    LAST_REWARD_LOST,
    NO_GAMMA,
    NO_REWARD,
    OWN_VALUE,
    UNWEIGHTED_REWARD,
)
from ..shared.cases import slow_world
from ..shared.equations import EQUATION_MISTAKES, ONE_FOR_IDENTITY, is_unfinished, solve_equations
from ..shared.optimal import SIZES, optimal_values, random_policy
from ..shared.working import listed, policy_rules

source = Source.of(__file__)


def leaky_world(rng: Generator, n_states: int, n_actions: int) -> MDP:
    """Any move may end the episode, so that even equations with no gamma have one solution.

    Two outcomes of a move may land in the same state.
    """

    def outcomes() -> list[tuple[float, int, float, bool]]:
        return [
            (share, int(rng.integers(n_states)), float(rng.integers(-9, 10)), done)
            for share, done in ((0.5, False), (0.2, True), (0.3, False))
        ]

    return MDP.from_table([[outcomes() for _ in range(n_actions)] for _ in range(n_states)])


def cases(rng: Generator) -> Iterator[Case]:
    for size, gamma in zip(SIZES, cycle([0.8, 0.7, 0.95, 0.6, 0.9])):
        world = leaky_world(rng, *size)
        yield {"world": world, "policy": random_policy(rng, world), "gamma": gamma}
    yield {"world": slow_world(rng), "policy": np.array([0]), "gamma": 0.98}
    yield {"world": slow_world(rng), "policy": np.array([0]), "gamma": 0.997}  # 1,000 sweeps fail


def working(entry: int, world: MDP, policy: Any, gamma: float) -> str:
    """The policy's own rules, and the r and P that they make."""
    r, P = under_policy(world, policy)
    rows = ", ".join(f"[{listed(row)}]" for row in P)
    return f"{policy_rules(entry, world, policy)}\nr = [{listed(r)}]\nP = [{rows}]"


def _one_for_identity(answer: Any, world: MDP, policy: np.ndarray, gamma: float) -> bool:
    """Does it solve (1 - gamma P) V = r? That may be singular, so no one solution is compared."""
    backed_up = q_values(world, answer, gamma)[np.arange(world.n_states), policy]
    return np.allclose(backed_up, sum(answer), atol=1e-4)


def _stopped_early(answer: Any, *case: Any) -> bool:
    right = solve_equations(*case)
    return shape(answer) == right.shape and (
        is_unfinished(answer, right) or np.allclose(answer, right, rtol=0.01, atol=0.02)
    )


EXERCISE = source.exercise(
    reference=solve_equations,
    cases=cases,
    working=working,
    may_not_call=[evaluate, policy_iteration, under_policy],
    mistakes=[
        *EQUATION_MISTAKES,
        ONE_FOR_IDENTITY.made_by(shows=_one_for_identity),
        NO_GAMMA.made_by(Swap(gamma=1)),
        GAMMA_ON_REWARD.made_by(Swap(then=lambda V, world, policy, gamma: gamma * V)),
        source.mistake(
            "gamma_misplaced",
            Swap(gamma=lambda g: g * g),
            Swap(gamma=1, then=lambda V, world, policy, gamma: V / gamma),
        ),
        OWN_VALUE.made_by(Swap(lands=lambda state, after: state)),
        DONE_IGNORED,
        LAST_REWARD_LOST.made_by(Swap(pay=lambda r, done, is_terminal: 0 if done else r)),
        UNWEIGHTED_REWARD.made_by(Swap(add_reward=lambda so_far, p, r: so_far + r)),
        source.mistake(
            "reward_overwritten",
            Swap(add_reward=lambda so_far, p, r: p * r),
            Swap(add_reward=lambda so_far, p, r: r),
        ),
        NO_REWARD.made_by(Swap(pay=lambda *_: 0)),
        source.mistake(
            "both_overwritten",
            Swap(add_reward=lambda so_far, p, r: p * r, add_chance=lambda so_far, p: p),
            Swap(add_reward=lambda so_far, p, r: r, add_chance=lambda so_far, p: p),
        ),
        source.mistake("no_solution", shows=lambda answer, *_: np.abs(answer).max() > 1e12),
        source.mistake("paid_where_it_lands", Swap(paid_in=lambda state, after: after)),
        source.mistake("optimal", lambda world, policy, gamma: optimal_values(world, gamma)),
        source.mistake("stopped_early", shows=_stopped_early),
    ],
)
