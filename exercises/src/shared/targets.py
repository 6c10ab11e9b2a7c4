"""The Q-learning target of one move, and the ways in which it goes wrong."""

from typing import Any

import numpy as np
from numpy.random import Generator

from .backup_mistakes import (
    BEST_MISTAKES,
    DISCOUNT_MISTAKES,
    DONE_IGNORED,
    DONE_REVERSED,
    LAST_REWARD_LOST,
    MAX_FROM_ZERO,
)
from .backups import Backup, Rules
from .working import listed, number


def random_table(rng: Generator, n_states: int, n_actions: int) -> np.ndarray:
    """Q-values of both signs. The last state's are all negative."""
    Q = rng.integers(1, 10, (n_states, n_actions)) * rng.choice([-1.0, 1.0], (n_states, n_actions))
    Q[-1] = -np.abs(Q[-1])
    return Q


def target(row: Any, reward: float, done: bool, gamma: float, **parts: Any) -> float:
    """A backup of one certain outcome, whose next state is worth the best of this row."""
    backup = Backup(**parts)
    ahead = max(backup.rival(0, 0), backup.best(list(row)))
    return backup.q(Rules([[[(1, 0, reward, done)]]], [False]), [ahead], 0, 0, gamma)


def target_working(row: Any, reward: float, done: bool, gamma: float) -> str:
    if done:
        return f"done = True, target = {number(reward)}"
    total = number(target(row, reward, done, gamma))
    return f"target = {number(reward)} + {gamma:g} × max({listed(row)}) = {total}"


TARGET_MISTAKES = [
    *DISCOUNT_MISTAKES,
    DONE_IGNORED,
    DONE_REVERSED,
    LAST_REWARD_LOST,
    MAX_FROM_ZERO,
    *BEST_MISTAKES,
]
