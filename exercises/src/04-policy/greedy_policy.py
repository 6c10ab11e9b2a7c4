"""The greedy policy for any values."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.bellman import best_actions, greedy, q_values
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP
from rlcourse.solve import solve

from ..shared.backup_mistakes import (
    ACTION_MISSED,
    BEST_NOT_RESET,
    MAX_FROM_ZERO,
    MIN_FOR_MAX,
    NO_GAMMA,
    NO_REWARD,
    Q_MISTAKES,
    RETURN_IN_LOOP,
    without,
)
from ..shared.backups import Backup, rules_of
from ..shared.cases import random_values, random_world, worlds_and_gammas
from ..shared.classic import GAMMA, classic
from ..shared.working import backup_working

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    # Many wrong Q-values still put the right action first, so it takes many states to see them.
    sizes = [(3, 2, 0.5), (4, 3, 0.6), (5, 2, 0.3), (12, 3, 0.2), (40, 4, 0.4), (40, 4, 0.8)]
    larger = [(random_world(rng, states, actions), gamma) for states, actions, gamma in sizes]
    for world, gamma in sorted([*worlds_and_gammas(rng), *larger], key=lambda w: w[0].n_states):
        V = random_values(rng, world)
        if world.n_states > 5:  # too large to work by hand anyway, and decimals make ties rare
            V = (V + rng.integers(1, 100, world.n_states) / 100).round(2)
        yield {"world": world, "V": V, "gamma": gamma}
    world, V = classic()
    yield {"world": world, "V": V, "gamma": GAMMA}


def greedy_policy(
    world: MDP,
    V: Any,
    gamma: float,
    *,
    pick: Callable[[list[float]], Any] = lambda qs: qs.index(max(qs)),
    **parts: Any,
) -> list[Any]:
    backup, rules, V = Backup(**parts), rules_of(world), V.tolist()
    return [pick(backup.all_q(rules, V, state, gamma)) for state in range(world.n_states)]


def is_greedy(answer: Any, world: MDP, V: np.ndarray, gamma: float) -> bool:
    return isinstance(answer, list | tuple) and all(
        action in np.flatnonzero(Q.max() - Q <= 1e-9).tolist()
        for action, Q in zip(answer, q_values(world, V, gamma), strict=True)
    )


def _last_of_the_best(qs: list[float]) -> int:
    return len(qs) - 1 - qs[::-1].index(max(qs))


def _above_zero(otherwise: Any) -> Swap:
    return Swap(pick=lambda qs: qs.index(max(qs)) if max(qs) > 0 else otherwise)


def _best_not_reset(world: MDP, V: Any, gamma: float, **parts: Any) -> list[int]:
    policy, best = [], -math.inf
    for qs in greedy_policy(world, V, gamma, pick=list, **parts):
        policy.append(qs.index(max(qs)) if max(qs) > best else 0)
        best = max(best, *qs)
    return policy


def _pointing(answer: Any, world: MDP, *_: Any) -> bool:
    return len(answer) == world.n_states and not all(a in range(world.n_actions) for a in answer)


EXERCISE = source.exercise(
    reference=greedy_policy,
    cases=cases,
    accepts=is_greedy,
    also_right=[Swap(pick=_last_of_the_best)],
    working=backup_working,
    may_not_call=[greedy, best_actions, solve],
    mistakes=[
        MAX_FROM_ZERO.made_by(_above_zero(0), _above_zero(None), _above_zero(-1)),
        MIN_FOR_MAX.made_by(Swap(pick=np.argmin)),
        source.mistake("values", Swap(pick=max), Swap(pick=lambda qs: int(max(qs)))),
        source.mistake(
            "last_action",
            Swap(pick=lambda qs: len(qs) - 1),
            Swap(pick=lambda qs: max(a for a, q in enumerate(qs) if q > qs[0] or a == 0)),
        ),
        source.mistake("by_size", Swap(pick=lambda qs: np.abs(qs).argmax())),
        BEST_NOT_RESET.made_by(_best_not_reset),
        ACTION_MISSED.made_by(Swap(tries=lambda actions: actions[:-1])),
        RETURN_IN_LOOP.made_by(
            Swap(then=lambda policy, *_: policy[:1]),
            Swap(then=lambda policy, *_: policy[:1] + [0] * (len(policy) - 1)),
        ),
        source.mistake(
            "terminals_left_out",
            shows=lambda answer, world, *_: (
                sum(a in range(world.n_actions) for a in answer)
                == (~world.terminal).sum()
                < world.n_states
            ),
        ),
        source.mistake("axis", lambda *case: q_values(*case).argmax(axis=0)),
        source.mistake("no_axis", shows=lambda answer, *_: isinstance(answer, int)),
        # Scaling every Q-value by gamma changes no choice, so those two mistakes look alike.
        source.mistake("no_discount", Swap(later=lambda v, g: v)),
        source.mistake(
            "no_reward",
            Swap(now=lambda r, g: 0),
            Swap(now=lambda r, g: 0, ends=lambda *_: False),
            Swap(
                now=lambda r, g: 0,
                ends=lambda *_: False,
                keep=lambda outcomes: [(1, *outcomes[0][1:])],
            ),
        ),
        *without(Q_MISTAKES, NO_GAMMA, NO_REWARD),
        source.mistake("not_actions", shows=_pointing),
    ],
)
