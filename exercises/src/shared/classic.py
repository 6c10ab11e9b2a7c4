"""The classic grid, with and without a wall."""

from functools import cache
from itertools import islice, product
from typing import Any

import numpy as np

from rlcourse.solvers.value_iteration import value_iteration
from rlcourse.worlds.grid import CLASSIC, GridWorld, gridworld, letters

GAMMA = 0.9
WALL = (2, 2)
FLOOR = [
    (row, column) for row, column in product(range(4), repeat=2) if CLASSIC[row][column] == "."
]

Cell = tuple[int, int]


@cache
def classic(wall: Cell | None = None) -> tuple[GridWorld, np.ndarray]:
    """The classic grid with a wall added, and its V*, which sweeps reach exactly without slip."""
    cells = letters(CLASSIC)
    if wall:
        cells[wall] = "#"
    world = gridworld(cells)
    return world, next(islice(value_iteration(world, GAMMA), world.n_states, None)).values


def cells_in(answer: Any) -> set[Any]:
    return {(row, column) for row, column in answer}
