"""A sweep on whole arrays, with no loop."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.bellman import q_values
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP
from rlcourse.solvers.value_iteration import value_iteration

from ..shared.backup_mistakes import (
    ARGMAX_FOR_MAX,
    LUCKIEST,
    MAX_FROM_ZERO,
    MEAN_FOR_MAX,
    MEAN_OF_OUTCOMES,
    MIN_FOR_MAX,
    NO_AXIS,
    SHARE_MISTAKES,
    SUM_FOR_MAX,
)
from ..shared.backups import Backup, Rules
from ..shared.cases import GAMMAS
from ..shared.working import backup_working

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    shapes = [(4, 2, 3), (4, 3, 2), (3, 2, 4), (6, 4, 3), (7, 5, 2), (40, 2, 2)]
    for size, gamma, high in zip(shapes, GAMMAS, (10, 0, 10, 10, 0, 10), strict=True):
        S, A, K = size
        yield {
            "probability": (1 + rng.multinomial(10 - K, np.ones(K) / K, (S, A))) / 10,
            "next_state": rng.integers(S, size=size),
            "reward": rng.integers(-9, high, size).astype(float),
            "done": rng.random(size) < 0.25,
            "V": rng.integers(1, 10, S) * rng.choice([-1.0, 1.0], S),
            "gamma": gamma,
        }


def rules_in(columns: Sequence[np.ndarray]) -> Rules:
    """The world that the four arrays describe."""
    table = np.rec.fromarrays(list(columns)).tolist()
    return Rules(table, [False] * len(table))


def array_sweep(
    *case: Any,
    over_outcomes: Callable[[np.ndarray], np.ndarray] = lambda shares: shares.sum(axis=2),
    over_actions: Callable[[np.ndarray], Any] = lambda Q: Q.max(axis=1),
    **parts: Any,
) -> Any:
    *columns, V, gamma = case
    backup, rules, (S, A, _) = Backup(**parts), rules_in(columns), columns[0].shape
    shares = [[backup.shares(rules, V, s, a, gamma) for a in range(A)] for s in range(S)]
    return over_actions(over_outcomes(np.array(shares)))


def working(state: int, *case: Any) -> str:
    *columns, V, gamma = case
    return backup_working(state, MDP.from_table(rules_in(columns).outcomes), V, gamma)


def _states_zeroed(*case: Any, **parts: Any) -> Any:
    _, next_state, _, done, V, _ = case
    V[next_state[done]] = 0
    return array_sweep(*case, **parts)


def _actions(choose: Callable[..., Any], axis: int | None = 1) -> Swap:
    return Swap(over_actions=partial(choose, axis=axis))


def _outcomes(add: Callable[..., Any], axis: int = 2, **parts: Any) -> Swap:
    return Swap(over_outcomes=partial(add, axis=axis), **parts)


EXERCISE = source.exercise(
    reference=array_sweep,
    cases=cases,
    working=working,
    may_not_call=[q_values, value_iteration],
    mistakes=[
        source.mistake("states_zeroed", _states_zeroed),
        *SHARE_MISTAKES,
        source.mistake("axes", _outcomes(np.sum, 1), _outcomes(np.sum, 0), _actions(np.max, 0)),
        source.mistake(
            "max_first",
            *(_outcomes(np.max, axis, over_actions=partial(np.sum, axis=1)) for axis in (1, 2)),
        ),
        MEAN_OF_OUTCOMES.made_by(_outcomes(np.mean)),
        LUCKIEST.made_by(_outcomes(np.max)),
        NO_AXIS.made_by(_actions(np.max, None)),
        source.mistake("no_max", Swap(over_actions=np.array)),
        MAX_FROM_ZERO.made_by(_actions(partial(np.max, initial=0))),
        MEAN_FOR_MAX.made_by(_actions(np.mean)),
        SUM_FOR_MAX.made_by(_actions(np.sum)),
        MIN_FOR_MAX.made_by(_actions(np.min)),
        ARGMAX_FOR_MAX.made_by(_actions(np.argmax)),
    ],
)
