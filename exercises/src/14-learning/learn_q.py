"""A whole Q-learning agent, judged by where it ends up, so that any random draws will do.

The worlds are tiny and have no chance in them, and most moves explore. Every entry is then updated
several times as often as it needs to come within the tolerance of its true Q-value.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.bellman import q_values
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP
from rlcourse.solve import solve
from rlcourse.solvers.q_learning import q_learning
from rlcourse.solvers.value_iteration import value_iteration
from rlcourse.worlds.chain import chain
from rlcourse.worlds.grid import gridworld

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    near, far = int(rng.integers(1, 4)), int(rng.integers(11, 20))
    worlds = [
        (chain(4, far, left_prize=near), 0.5, 1000),
        (gridworld(["XS", "G."], goal_reward=far, pit_reward=-near), 0.8, 2000),
    ]
    for world, gamma, moves in worlds:
        yield {"world": world, "gamma": gamma, "alpha": 0.5, "epsilon": 0.8, "moves": moves}


def true_q(world: MDP, gamma: float, alpha: float, epsilon: float, moves: int) -> np.ndarray:
    return q_values(world, solve(world, gamma).values, gamma)


def _piled_up(answer: Any, *case: Any) -> bool:
    return bool(np.max(answer) > 3 * true_q(*case).max())


def _whole_numbers(answer: Any, *case: Any) -> bool:
    return bool(np.array(answer).dtype.kind == "i" and np.any(answer))


def _untried(answer: Any, *case: Any) -> bool:
    return bool(np.any((np.array(answer) == 0) & (true_q(*case) != 0)))


def _too_low(answer: Any, world: MDP, *settings: Any) -> bool:
    error = np.array(answer) - true_q(world, *settings)
    ends = true_q(world, *settings) == world.rewards
    return bool(error.max() < 0.1 and np.abs(error[ends]).max() < 0.1)


EXERCISE = source.exercise(
    reference=true_q,
    cases=cases,
    may_not_call=[solve, q_values, value_iteration, q_learning],
    mistakes=[
        source.mistake("no_gamma", Swap(gamma=1)),
        source.mistake("reward_only", Swap(gamma=0)),
        source.mistake("values", Swap(then=lambda Q, *_: Q.max(axis=1))),
        source.mistake("piled_up", shows=_piled_up),
        source.mistake("whole_numbers", shows=_whole_numbers),
        source.mistake("untried", shows=_untried),
        source.mistake("too_low", shows=_too_low),
    ],
)
