"""The expected length of an episode."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.compare import shape
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import ENDLESS, Swap
from rlcourse.mdp import MDP
from rlcourse.solve import solve
from rlcourse.worlds.gambler import gambler

from ..shared.cases import downhill_world, random_grid
from ..shared.endings import hidden_policy, stiff_door
from ..shared.equations import EQUATION_MISTAKES, is_unfinished, solve_equations
from ..shared.working import policy_rules

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for size in (2, 3, 5):
        moves = [[state - 1, int(rng.integers(size))] for state in range(size)]
        yield hidden_policy(rng, moves)
    two_ways_back = [(0.5, 0, -1.0, False), (0.3, 0, -2.0, False), (0.2, 0, 0.0, True)]
    yield {"world": MDP.from_table([[two_ways_back]]), "policy": np.array([0])}
    for world in (downhill_world(rng, 4, 3), random_grid(rng, 2, 3), gambler(6, 0.4)):
        yield {"world": world, "policy": solve(world, 1).policy}
    yield stiff_door(0.01)


def expected_moves(
    world: MDP,
    policy: Any,
    *,
    gamma: float = 1,
    pay: Callable[..., float] = lambda r, done, is_terminal: not is_terminal,
    add_reward: Callable[..., float] = lambda so_far, p, move: move,
    **parts: Any,
) -> np.ndarray:
    """The policy's values, where each move pays 1."""
    return solve_equations(world, policy, gamma, pay=pay, add_reward=add_reward, **parts)


def _paying(pay: Callable[..., float]) -> Swap:
    return Swap(pay=pay, add_reward=lambda so_far, p, r: so_far + p * r)


def _swept_to(threshold: float, in_place: bool) -> Swap:
    """Sweep until the change, and not the error, is below the threshold."""

    def method(matrix: np.ndarray, paid: np.ndarray) -> np.ndarray:
        P, N = np.eye(len(paid)) - matrix, np.zeros(len(paid))
        if np.abs(np.linalg.eigvals(P)).max() > 0.999:
            raise TimeoutError
        while True:
            old = N.copy()
            for state in range(len(P)):
                N[state] = paid[state] + P[state] @ (N if in_place else old)
            if np.abs(N - old).max() < threshold:
                return N

    return Swap(method=method)


def _falls_short(answer: Any, *case: Any) -> bool:
    right = expected_moves(*case)
    is_near = shape(answer) == right.shape and np.allclose(answer, right, rtol=0.02, atol=0)
    return is_unfinished(answer, right) or (is_near and bool((answer <= right + 1e-9).all()))


def _is_noisy(answer: Any, *case: Any) -> bool:
    errors = (np.array(answer) + 1e-9) / (expected_moves(*case) + 1e-9) - 1
    return errors.shape == (case[0].n_states,) and np.abs(errors).max() < 0.08


PAST_THE_END = source.mistake(
    "past_the_end",
    Swap(ends=lambda done, terminal, state, after: terminal[after]),
    Swap(ends=lambda *_: False),
    raises=f"Singular matrix|{ENDLESS}",
)

EXERCISE = source.exercise(
    reference=expected_moves,
    cases=cases,
    working=policy_rules,
    mistakes=[
        source.mistake(
            "rewards",
            _paying(lambda r, done, is_terminal: r),
            _paying(lambda r, done, is_terminal: -r),
        ),
        source.mistake(
            "last_move",
            _paying(lambda r, done, is_terminal: not done),
            Swap(then=lambda N, *_: (N - 1).clip(0)),
        ),
        source.mistake("terminals", Swap(pay=lambda r, done, is_terminal: 1)),
        source.mistake("one_for_each_outcome", Swap(add_reward=lambda so_far, p, r: so_far + r)),
        source.mistake("discounted", *(Swap(gamma=gamma) for gamma in (0.9, 0.95, 0.99, 0.999))),
        PAST_THE_END,
        PAST_THE_END.made_by(
            shows=lambda answer, *case: (
                min(answer) == max(answer) > 10 * expected_moves(*case).max()
            )
        ),
        *EQUATION_MISTAKES,
        source.mistake("start_only", Swap(then=lambda N, world, policy: N[world.start])),
        source.mistake(
            "stopped_early",
            _swept_to(1e-3, in_place=False),
            _swept_to(1e-3, in_place=True),
            shows=_falls_short,
        ),
        source.mistake(
            "grows_without_limit",
            shows=lambda answer, *case: max(answer) > 20 * expected_moves(*case).max(),
        ),
        source.mistake("not_exact", shows=_is_noisy),
    ],
)
