"""Worlds to check on, drawn so that no common mistake can pass by luck.

On a plain grid, code with no gamma and no probabilities can give right values. These worlds are
slippery, have rewards of both signs, and never have as many actions as states.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from rlcourse.checks.exercise import Case
from rlcourse.mdp import MDP
from rlcourse.worlds.grid import GridWorld, gridworld

GAMMAS = (0.5, 0.8, 0.7, 0.95, 0.6, 0.9)


def random_world(rng: Generator, n_states: int, n_actions: int, high: int = 9) -> MDP:
    """Two outcomes for each action, with whole rewards up to `high`. Some end the episode."""

    def outcomes() -> list[tuple[float, int, float, bool]]:
        tenths = int(rng.integers(1, 5))
        successors = rng.choice(n_states, size=2, replace=False)
        return [
            (share / 10, int(successor), float(rng.integers(-9, high + 1)), rng.random() < 0.25)
            for share, successor in zip((10 - tenths, tenths), successors, strict=True)
        ]

    return MDP.from_table([[outcomes() for _ in range(n_actions)] for _ in range(n_states)])


def downhill_world(rng: Generator, n_states: int, n_actions: int, high: int = 9) -> MDP:
    """Every move leads to a lower state, and state 0 is terminal.

    Even wrong sweeps settle here. A loop that does not end must have a wrong stopping test.
    """

    def outcomes(state: int) -> list[tuple[float, int, float, bool]]:
        successors = (state - 1, int(rng.integers(state)))
        return [
            (share, successor, float(rng.integers(-9, high + 1)), successor == 0)
            for share, successor in zip((0.7, 0.3), successors, strict=True)
        ]

    table = [[outcomes(state) for _ in range(n_actions)] for state in range(1, n_states)]
    return MDP.from_table([[[(1.0, 0, 0.0, True)]] * n_actions, *table])


def random_grid(rng: Generator, height: int, width: int, slip: float = 0.2) -> GridWorld:
    """A goal, a pit and a wall in random places."""
    cells = rng.permutation(list("GX#".ljust(height * width, "."))).reshape(height, width)
    return gridworld(
        ["".join(row) for row in cells],
        slip=slip,
        step_reward=-int(rng.integers(1, 4)),
        goal_reward=int(rng.integers(5, 12)),
        pit_reward=-int(rng.integers(5, 12)),
    )


def random_values(rng: Generator, world: MDP) -> np.ndarray:
    """Whole numbers, never 0, so that a value read by mistake always shows."""
    return rng.integers(1, 10, world.n_states) * rng.choice([-1.0, 1.0], world.n_states)


def worlds_and_gammas(rng: Generator) -> Iterator[tuple[MDP, float]]:
    """Six small worlds, smallest first, each with its own gamma. One has only costs."""
    worlds = [
        random_world(rng, 3, 2),
        random_world(rng, 3, 2, high=-1),
        random_world(rng, 4, 3),
        random_grid(rng, 2, 3),
        random_world(rng, 6, 2),
        random_grid(rng, 3, 4, slip=0.4),
    ]
    return zip(worlds, GAMMAS, strict=True)


def slow_world(rng: Generator) -> MDP:
    """One state that never ends. With gamma near 1, no fixed number of sweeps is enough."""
    reward = float(rng.integers(4, 10))
    return MDP.from_table([[[(1.0, 0, reward, False)], [(1.0, 0, -reward, False)]]])


def values_to_back_up(rng: Generator, world: MDP) -> np.ndarray:
    """Whole numbers to work by hand, but long decimals in the largest world, to show rounding."""
    return random_values(rng, world) / (7 if world.n_states > 6 else 1)


def sweep_cases(rng: Generator) -> Iterator[Case]:
    for world, gamma in worlds_and_gammas(rng):
        yield {"world": world, "V": values_to_back_up(rng, world), "gamma": gamma}
