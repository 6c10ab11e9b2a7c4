"""The cells whose best actions a wall changes."""

from functools import cache

from rlcourse.bank.source import Source
from rlcourse.bellman import best_actions

from ..shared.classic import FLOOR, GAMMA, WALL, Cell, cells_in, classic

source = Source.of(__file__)


@cache
def turned_cells() -> set[Cell]:
    before, after = (best_actions(*classic(wall), GAMMA) for wall in (None, WALL))
    turned = (before != after).any(axis=1).reshape(4, 4)
    return {cell for cell in FLOOR if cell != WALL and turned[cell]}


EXERCISE = source.exercise(
    reference=turned_cells,
    mistakes=[
        source.mistake("nothing", shows=lambda answer: answer in (set(), [], (), {})),
        source.mistake(
            "one_arrow", shows=lambda answer: isinstance(answer, tuple) and answer in turned_cells()
        ),
        source.mistake(
            "states",
            shows=lambda answer: (
                not isinstance(answer, tuple) and all(isinstance(state, int) for state in answer)
            ),
        ),
        source.mistake("from_one", {(3, 2), (4, 3)}),
        source.mistake("wall_itself", shows=lambda answer: WALL in cells_in(answer)),
        source.mistake("one_arrow", shows=lambda answer: set() < cells_in(answer) < turned_cells()),
        source.mistake("swapped", {(1, 2), (2, 3)}),
        source.mistake("goal", shows=lambda answer: (0, 3) in cells_in(answer)),
        source.mistake(
            "too_many",
            shows=lambda answer: any(cell in FLOOR for cell in cells_in(answer) - turned_cells()),
        ),
    ],
)
