"""Where a slippery move may land."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.compare import same, shape
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP
from rlcourse.worlds.grid import HEADINGS, MOVES

from ..shared.cases import random_grid

source = Source.of(__file__)

Cell = tuple[int, int]


def cases(rng: Generator) -> Iterator[Case]:
    for (height, width), slip in [((2, 3), 0.2), ((2, 3), 0.4), ((3, 4), rng.integers(3, 9) / 10)]:
        world = random_grid(rng, height, width)
        for state, action in product(np.flatnonzero(~world.terminal).tolist(), range(4)):
            layout, cell = list(world.layout), world.cell(state)
            yield {"layout": layout, "cell": cell, "action": action, "slip": float(slip)}
    for action in (1, 3):  # a tall map, with a start to land on
        yield {
            "layout": ["..", "..", ".#", "G.", ".S"],
            "cell": (4, 0),
            "action": action,
            "slip": 0.3,
        }


def chances(
    layout: list[str],
    cell: Cell,
    action: int,
    slip: float,
    *,
    shares: Callable[[float], tuple[float, ...]] = lambda slip: (1 - slip, slip / 2, slip / 2),
    headings: Callable[[int], tuple[int, ...]] = lambda action: HEADINGS[action],
    moves: Sequence[Cell] = MOVES,
    inside: Callable[..., bool] = lambda index, size: 0 <= index < size,
    blocks: str = "#",
    keeps_bumps: bool = True,
    add: Callable[[float, float], float] = lambda so_far, p: so_far + p,
) -> dict[Cell, float]:
    """`shares` gives the chances of going ahead, to each side, and perhaps back."""
    result: dict[Cell, float] = {}
    for heading, p in zip((*headings(action), action ^ 1), shares(slip), strict=False):
        row, column = cell[0] + moves[heading][0], cell[1] + moves[heading][1]
        is_inside = inside(row, len(layout)) and inside(column, len(layout[0]))
        is_open = is_inside and layout[row][column] not in blocks
        if is_open or keeps_bumps:
            after = (row, column) if is_open else cell
            result[after] = add(result.get(after, 0), p)
    return result


def are_chances(answer: Any, *case: Any) -> bool:
    """A cell that is listed with probability 0 does no harm."""
    return same(chances(*case), {cell: p for cell, p in answer.items() if p != 0})


def _overwritten(answer: Any, layout: list[str], cell: Cell, action: int, slip: float) -> bool:
    """All is right but the chance of staying put, which is one of its parts."""
    right = chances(layout, cell, action, slip)
    parts = [p for p in (1 - slip, slip / 2) if p < right[cell]]
    return any(same(right | {cell: p}, answer) for p in parts)


def _diagonal(answer: Any, layout: list[str], cell: Cell, *_: Any) -> bool:
    return any(abs(row - cell[0]) == abs(column - cell[1]) == 1 for row, column in answer)


EXERCISE = source.exercise(
    reference=chances,
    cases=cases,
    accepts=are_chances,
    may_not_call=[MDP.outcomes],
    mistakes=[
        source.mistake(
            "each_side",
            Swap(shares=lambda s: (1 - 2 * s, s, s)),
            Swap(shares=lambda s: (1 - s, s, s)),
        ),
        source.mistake("fixed_slip", Swap(slip=0.2)),
        source.mistake(
            "slip_for_ahead", Swap(slip=lambda s: 1 - s), Swap(shares=lambda s: (s, s / 2, s / 2))
        ),
        source.mistake("no_slip", Swap(shares=lambda s: (1,)), Swap(shares=lambda s: (1 - s,))),
        source.mistake(
            "backwards",
            Swap(shares=lambda s: (1 - s, s / 3, s / 3, s / 3)),
            Swap(shares=lambda s: (1 - s, s / 2, s / 2, s / 2)),
            Swap(shares=lambda s: (1 - s + s / 4, s / 4, s / 4, s / 4)),
        ),
        source.mistake("no_wall", Swap(blocks="")),
        source.mistake(
            "only_walls_block",
            *(Swap(blocks=letters) for letters in ("#X", "#G", "#S", "#GX", "#GXS")),
        ),
        source.mistake(
            "swapped",
            Swap(moves=[(right, down) for down, right in MOVES]),
            Swap(then=lambda result, *_: {cell[::-1]: p for cell, p in result.items()}),
        ),
        source.mistake(
            "action_numbers",
            *(Swap(moves=[MOVES[a] for a in order]) for order in [(1, 0, 2, 3), (0, 1, 3, 2)]),
            *(Swap(action=order.__getitem__) for order in [(0, 3, 1, 2), (2, 1, 3, 0)]),
        ),
        source.mistake("next_numbers", Swap(headings=lambda a: (a, (a - 1) % 4, (a + 1) % 4))),
        source.mistake(
            "one_side",
            *(Swap(headings=lambda a, side=side: (a, *[HEADINGS[a][side]] * 2)) for side in (1, 2)),
            Swap(shares=lambda s: (1 - s, s / 2)),
        ),
        source.mistake(
            "wrong_sides",
            Swap(headings=lambda a: (a, 2, 3)),
            Swap(headings=lambda a: (a, a, a ^ 1)),
            Swap(headings=lambda a: (a, a ^ 2, a ^ 2)),
            Swap(headings=lambda a: (a, 0, 1)),
        ),
        source.mistake(
            "negative",
            Swap(inside=lambda index, size: index < size),
            shows=lambda answer, *_: any(min(cell) < 0 for cell, _p in answer.items()),
        ),
        source.mistake(
            "edge_too_near",
            Swap(inside=lambda index, size: 0 < index < size),
            Swap(inside=lambda index, size: 0 <= index < size - 1),
        ),
        source.mistake(
            "rows_for_columns",
            lambda layout, *rest, **parts: chances(
                [row[: len(layout)] for row in layout], *rest, **parts
            ),
        ),
        source.mistake("bumps_lost", Swap(keeps_bumps=False)),
        source.mistake(
            "overwritten",
            Swap(add=lambda so_far, p: p),
            Swap(add=lambda so_far, p: so_far or p),
            shows=_overwritten,
        ),
        source.mistake("diagonal", shows=_diagonal),
        source.mistake(
            "not_cells",
            shows=lambda answer, *_: any(shape(cell) != (2,) for cell, _p in answer.items()),
        ),
        source.mistake(
            "not_one",
            Swap(shares=lambda s: (1, s / 2, s / 2)),
            Swap(shares=lambda s: (1 - s / 2, s / 2, s / 2)),
            shows=lambda answer, *_: abs(sum(answer.values()) - 1) > 1e-6,
        ),
    ],
)
