"""One round of fitted value iteration."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.compare import shape
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP
from rlcourse.solve import solve
from rlcourse.solvers.fitted import fitted_value_iteration

from ..shared.backup_mistakes import SWEEP_MISTAKES
from ..shared.backups import sweep
from ..shared.cases import worlds_and_gammas
from ..shared.working import backup_working, listed

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for world, gamma in worlds_and_gammas(rng):
        features = np.column_stack([np.ones(world.n_states), rng.permutation(world.n_states)])
        w = rng.integers(1, 5, 2) * rng.permutation([-1.0, 1.0])
        yield {"world": world, "features": features, "w": w, "gamma": gamma}


def least_squares(features: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(features, targets, rcond=None)[0]


def fitted_step(
    world: MDP,
    features: np.ndarray,
    w: np.ndarray,
    gamma: float,
    *,
    fit: Callable[..., np.ndarray] = least_squares,
    fitted: Callable[[MDP], Any] = lambda world: slice(None),
    aim: Callable[..., np.ndarray] = lambda targets, V: targets,
    **parts: Any,
) -> np.ndarray:
    V, states = features @ w, fitted(world)
    return fit(features[states], aim(sweep(world, V, gamma, **parts), V)[states])


def working(entry: int, world: MDP, features: np.ndarray, w: np.ndarray, gamma: float) -> str:
    V = features @ w
    first = backup_working(0, world, V, gamma)
    return f"V = [{listed(V)}]\n{first}\ntargets = [{listed(sweep(world, V, gamma))}]"


NOT_SOLVED = source.mistake(
    "not_solved",
    Swap(fit=lambda F, y: y @ F),
    Swap(fit=lambda F, y: y @ F / (F * F).sum(axis=0)),
    Swap(fit=lambda F, y: y @ F / (F * F).sum()),
    Swap(fit=lambda F, y: y @ F / len(y)),
)

EXERCISE = source.exercise(
    reference=fitted_step,
    cases=cases,
    working=working,
    may_not_call=[fitted_value_iteration],
    mistakes=[
        NOT_SOLVED,
        NOT_SOLVED.made_by(raises="must be square"),
        source.mistake(
            "fitted_to_optimal",
            lambda world, features, w, gamma: least_squares(
                features, solve(world, gamma, tol=1e-8).values
            ),
        ),
        source.mistake("no_backup", lambda world, features, w, gamma: w),
        source.mistake("terminals_left_out", Swap(fitted=lambda world: ~world.terminal)),
        source.mistake("change_fitted", Swap(aim=lambda targets, V: targets - V)),
        source.mistake(
            "values",
            Swap(fit=lambda F, y: y),
            Swap(then=lambda w, world, features, *_: features @ w),
            shows=lambda answer, world, *_: shape(answer) == (world.n_states,),
        ),
        source.mistake(
            "whole_result", shows=lambda answer, *_: len(answer) == 4 and len(answer[0]) == 2
        ),
        source.mistake(
            "no_max", shows=lambda answer, world, *_: shape(answer) == (2, world.n_actions)
        ),
        source.mistake("fit_swapped", raises=r"1-dimensional array given.*\n.*lstsq"),
        *SWEEP_MISTAKES,
    ],
)
