"""An order in which one in-place sweep finds V*."""

from functools import cache
from typing import Any

import numpy as np

from rlcourse.bank.source import Source
from rlcourse.mdp import MDP
from rlcourse.solve import solve
from rlcourse.worlds.grid import gridworld

from ..shared.backups import Backup, rules_of

source = Source.of(__file__)

MAZE = ["S.#G", "#.#.", "...."]
OPEN_CELLS = [state for state, letter in enumerate("".join(MAZE)) if letter in "S."]
DEAD_END = 8  # the one open cell that is off the way from S to the goal


@cache
def solved_maze() -> tuple[MDP, np.ndarray]:
    maze = gridworld(MAZE)
    return maze, solve(maze, 0.9).values


def nearest_first() -> list[int]:
    return sorted(OPEN_CELLS, key=lambda state: -solved_maze()[1][state].round(3))


def is_an_order(answer: Any) -> bool:
    """Does it hold each open cell once? Walls and the goal may be there too."""
    return (
        isinstance(answer, list | tuple)
        and all(state in range(len("".join(MAZE))) for state in answer)
        and sorted(state for state in answer if state in OPEN_CELLS) == OPEN_CELLS
    )


def finishes_in_one_sweep(answer: Any) -> bool:
    if not is_an_order(answer):
        return False
    maze, best = solved_maze()
    start, order = np.where(maze.terminal, 0, -10), list(map(int, answer))
    return np.allclose(
        Backup(in_place=True).sweep(rules_of(maze), start, 0.9, order), best, atol=1e-4
    )


def follows_the_robot(order: Any) -> bool:
    way = [state for state in reversed(nearest_first()) if state != DEAD_END]
    return [state for state in order if state in way] == way


EXERCISE = source.exercise(
    reference=nearest_first,
    accepts=finishes_in_one_sweep,
    mistakes=[
        source.mistake("pairs", shows=lambda order: np.ndim(order) == 2),
        source.mistake("a_set", shows=lambda order: isinstance(order, set)),
        source.mistake("dead_end", shows=lambda order: is_an_order([*order, DEAD_END])),
        source.mistake("no_start", shows=lambda order: is_an_order([*order, 0])),
        source.mistake("not_each_once", shows=lambda order: not is_an_order(order)),
        source.mistake("backwards", shows=follows_the_robot),
        source.mistake("too_early", shows=is_an_order),
    ],
)
