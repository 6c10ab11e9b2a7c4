"""Exact optimal values, and how clearly the best action wins."""

from functools import lru_cache

import numpy as np
from numpy.random import Generator

from rlcourse.bellman import q_values
from rlcourse.mdp import MDP
from rlcourse.solvers.policy_iteration import policy_iteration

SIZES = ((3, 2), (3, 2), (4, 3), (5, 2), (6, 4), (8, 3))


@lru_cache(maxsize=512)
def optimal_values(world: MDP, gamma: float) -> np.ndarray:
    return next(step.values for step in policy_iteration(world, gamma) if step.change == 0)


def margin(world: MDP, V: np.ndarray, gamma: float) -> float:
    """The least by which a state's best action beats its second best."""
    return np.diff(np.sort(q_values(world, V, gamma))[:, -2:]).min()


def random_policy(rng: Generator, world: MDP) -> np.ndarray:
    return rng.integers(world.n_actions, size=world.n_states)
