"""The map with a short way past the pits and a long way round."""

from functools import lru_cache
from itertools import islice

import numpy as np

from rlcourse.bellman import best_actions
from rlcourse.solve import solve
from rlcourse.solvers.value_iteration import value_iteration
from rlcourse.worlds.grid import gridworld

BRIDGE = ["......", ".####.", "S....G", "#XXXX#"]
UP, DOWN, LEFT, RIGHT = range(4)


@lru_cache(maxsize=256)
def best_on_bridge(slip: float, gamma: float, step_reward: float) -> np.ndarray:
    world = gridworld(BRIDGE, slip=slip, step_reward=step_reward)
    # With a small gamma the far goal counts for less than any tolerance, so sweep on a while.
    steps = value_iteration(world, gamma, solve(world, gamma).values)
    return best_actions(world, next(islice(steps, 50, None)).values, gamma)
