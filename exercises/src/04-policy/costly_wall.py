"""A wall that lowers some other cell's value."""

from functools import cache
from typing import Any

from rlcourse.bank.source import Source

from ..shared.classic import FLOOR, Cell, cells_in, classic

source = Source.of(__file__)


@cache
def costly_walls() -> list[Cell]:
    def is_costly(wall: Cell) -> bool:
        fall = (classic()[1] - classic(wall)[1]).reshape(4, 4)
        return any(fall[cell] > 1e-9 for cell in FLOOR if cell != wall)

    return list(filter(is_costly, FLOOR))


def _one_cell(answer: Any) -> Any:
    """A cell, whether it is given bare or as the only member of a set or list."""
    cell = next(iter(answer)) if len(answer) == 1 else answer
    return tuple(cell) if isinstance(cell, list | tuple) else None


EXERCISE = source.exercise(
    reference=lambda: costly_walls()[0],
    accepts=lambda answer: _one_cell(answer) in costly_walls(),
    mistakes=[
        source.mistake("state", shows=lambda answer: isinstance(answer, int)),
        source.mistake("goal", shows=lambda answer: _one_cell(answer) == (0, 3)),
        source.mistake("harmless", shows=lambda answer: _one_cell(answer) in FLOOR),
        source.mistake("several", shows=lambda answer: len(cells_in(answer)) > 1),
        source.mistake(
            "outside",
            shows=lambda answer: not 0 <= min(_one_cell(answer)) <= max(_one_cell(answer)) <= 3,
        ),
    ],
)
