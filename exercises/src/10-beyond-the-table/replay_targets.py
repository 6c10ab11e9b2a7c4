"""The targets of a batch of stored moves."""

from collections.abc import Callable, Iterator
from statistics import fmean
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap

from ..shared.backup_mistakes import DONE_IGNORED, NO_FUTURE, RETURN_IN_LOOP, without
from ..shared.cases import GAMMAS
from ..shared.targets import TARGET_MISTAKES, random_table, target, target_working

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for size, gamma in enumerate(GAMMAS, 3):
        yield {
            "Q_frozen": random_table(rng, 4, 2),
            "rewards": rng.integers(-9, 10, size).astype(float),
            "next_states": rng.permutation(size) % 4,
            "dones": rng.permutation(size) % 3 == 0,
            "gamma": gamma,
        }


def targets(
    Q: np.ndarray,
    rewards: Any,
    after: Any,
    dones: Any,
    gamma: float,
    *,
    rows: Callable[..., Any] = lambda Q, after: Q[after],
    **parts: Any,
) -> list[float]:
    moves = zip(rows(Q, after), rewards, dones, strict=True)
    return [target(row, reward, done, gamma, **parts) for row, reward, done in moves]


def working(move: int, Q: np.ndarray, rewards: Any, after: Any, dones: Any, gamma: float) -> str:
    return f"[{move}]: {target_working(Q[after[move]], rewards[move], dones[move], gamma)}"


EXERCISE = source.exercise(
    reference=targets,
    cases=cases,
    working=working,
    mistakes=[
        source.mistake("done_ignored", Swap(ends=lambda *_: False)),
        source.mistake("no_future", Swap(later=lambda v, g: 0)),
        *without(TARGET_MISTAKES, DONE_IGNORED, NO_FUTURE),
        source.mistake(
            "batch_max",
            Swap(rows=lambda Q, after: [Q[after].ravel()] * len(after)),
            Swap(rows=lambda Q, after: [Q.ravel()] * len(after)),
        ),
        source.mistake("row_by_place", Swap(next_states=lambda after: np.arange(len(after)))),
        source.mistake("one_action", Swap(best=lambda row: row[0]), Swap(best=lambda row: row[-1])),
        source.mistake("axis", raises=r"^(Index|Value)Error: .*(\(2,\)|size 2)"),
        RETURN_IN_LOOP.made_by(
            Swap(then=lambda found, *_: found[:1]), Swap(then=lambda found, *_: found[0])
        ),
        source.mistake(
            "one_target",
            *(Swap(then=lambda found, *_, one=one: one(found)) for one in (sum, fmean)),
            Swap(then=lambda found, *_: found[-1]),
        ),
    ],
)
