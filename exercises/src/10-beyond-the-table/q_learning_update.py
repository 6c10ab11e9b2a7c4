"""One Q-learning update."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.compare import shape
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap

from ..shared.backup_mistakes import DONE_IGNORED, OWN_VALUE, without
from ..shared.cases import GAMMAS
from ..shared.targets import TARGET_MISTAKES, random_table, target, target_working
from ..shared.working import number, term

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for turn, gamma in enumerate(GAMMAS * 2):
        yield {
            "Q": random_table(rng, 3, 2 + 2 * (turn > 5)),
            "state": 1 - turn % 2,
            "action": int(rng.integers(2)),
            "reward": float(rng.integers(-9, 10)),
            "next_state": 2 if turn < 8 else turn % 2,
            "done": turn % 3 == 2,
            "alpha": (0.2, 0.1, 0.4, 0.25)[turn % 4],
            "gamma": gamma,
        }


def update(
    *case: Any,
    old: Callable[..., float] = lambda Q, state, action, after: Q[state, action],
    row: Callable[..., Any] = lambda Q, state, action, after: Q[after],
    blend: Callable[..., float] = lambda q, goal, alpha, r, g: q + alpha * (goal - q),
    if_done: Callable[..., float] | None = None,
    **parts: Any,
) -> float:
    Q, state, action, reward, after, done, alpha, gamma = case
    q, goal = (
        old(Q, state, action, after),
        target(row(Q, state, action, after), reward, done, gamma, **parts),
    )
    return float(if_done(q, reward) if done and if_done else blend(q, goal, alpha, reward, gamma))


def working(entry: int, *case: Any) -> str:
    Q, state, action, reward, after, done, alpha, gamma = case
    q, goal = Q[state, action], target(Q[after], reward, done, gamma)
    step = f"{number(q)} + {alpha:g} × ({number(goal)} - {term(q)}) = {number(update(*case))}"
    return f"{target_working(Q[after], reward, done, gamma)}\n{step}"


def _blend(blend: Callable[[float, float, float], float]) -> Swap:
    return Swap(blend=lambda q, goal, alpha, r, g: blend(q, goal, alpha))


def _whole_table(new: float, Q: np.ndarray, state: int, action: int, *_: Any) -> np.ndarray:
    table = Q.copy()
    table[state, action] = new
    return table


EXERCISE = source.exercise(
    reference=update,
    cases=cases,
    working=working,
    mistakes=[
        source.mistake("done_ignored", Swap(ends=lambda *_: False)),
        *without(TARGET_MISTAKES, DONE_IGNORED),
        source.mistake("done_skips_alpha", Swap(if_done=lambda q, reward: reward)),
        source.mistake(
            "done_skips_update",
            Swap(if_done=lambda q, reward: q),
            Swap(if_done=lambda q, reward: 0),
        ),
        OWN_VALUE.made_by(Swap(row=lambda Q, state, action, after: Q[state])),
        source.mistake("same_action", Swap(row=lambda Q, state, action, after: Q[after, [action]])),
        source.mistake(
            "not_the_row",
            Swap(row=lambda Q, *_: Q.ravel()),
            Swap(row=lambda Q, state, action, after: Q[:, action]),
            Swap(row=lambda Q, state, action, after: Q[:, after]),
        ),
        source.mistake(
            "wrong_entry",
            Swap(old=lambda Q, state, action, after: Q[action, state]),
            Swap(old=lambda Q, state, action, after: Q[after, action]),
            Swap(old=lambda Q, state, action, after: Q[state].max()),
        ),
        source.mistake("old_value", _blend(lambda q, goal, a: q)),
        source.mistake("no_alpha", _blend(lambda q, goal, a: goal)),
        source.mistake("piled_up", _blend(lambda q, goal, a: q + a * goal)),
        source.mistake("swapped", _blend(lambda q, goal, a: goal + a * (q - goal))),
        source.mistake("step_only", _blend(lambda q, goal, a: a * (goal - q))),
        source.mistake(
            "away_from_target",
            _blend(lambda q, goal, a: q - a * (goal - q)),
            _blend(lambda q, goal, a: q + a * (goal + q)),
        ),
        source.mistake(
            "two_forms_mixed",
            _blend(lambda q, goal, a: (1 - a) * q + a * (goal - q)),
            _blend(lambda q, goal, a: (1 - a) * q + goal),
        ),
        source.mistake(
            "brackets",
            _blend(lambda q, goal, a: a * goal),
            Swap(blend=lambda q, goal, a, r, g: a * r + goal - r),
            Swap(blend=lambda q, goal, a, r, g: (1 - a) * q + a * r + goal - r),
            Swap(blend=lambda q, goal, a, r, g: q + a * (goal - g * q)),
        ),
        source.mistake(
            "alpha_for_gamma",
            lambda *case, **parts: update(*case[:-2], case[-1], case[-2], **parts),
        ),
        source.mistake("fixed_alpha", *(Swap(alpha=alpha) for alpha in (0.1, 0.25, 0.5))),
        source.mistake(
            "table", Swap(then=_whole_table), shows=lambda answer, *_: np.ndim(answer) == 2
        ),
        source.mistake("no_max", shows=lambda answer, Q, *_: shape(answer) == Q.shape[1:]),
    ],
)
