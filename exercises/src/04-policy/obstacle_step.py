"""The rule of movement in a grid with a wall."""

from collections.abc import Callable, Sequence
from itertools import permutations, product
from typing import Any

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP
from rlcourse.worlds.grid import MOVES

from ..shared.classic import FLOOR, WALL, Cell

source = Source.of(__file__)

# Every move that can be made, so there is nothing to draw.
CASES = [(cell, action) for cell, action in product(FLOOR, range(4)) if cell != WALL]


def step(
    cell: Cell,
    action: int,
    *,
    moves: Sequence[Cell] = MOVES,
    lowest: int = 0,
    highest: int = 3,
    is_wall: Callable[..., bool] = lambda after, cell: after == WALL,
    blocked: Callable[..., Any] = lambda cell, after: cell,
) -> Any:
    after = (cell[0] + moves[action][0], cell[1] + moves[action][1])
    is_inside = lowest <= min(after) and max(after) <= highest
    return after if is_inside and not is_wall(after, cell) else blocked(cell, after)


def _numbered(*order: int) -> Swap:
    return Swap(moves=[MOVES[action] for action in order])


def _wrapped(cell: Cell, after: Cell) -> Cell:
    return cell if after == WALL else (after[0] % 4, after[1] % 4)


def _stopped_at_the_edge(answer: Any, cell: Cell, action: int) -> bool:
    """Is this one move refused, though it leads from an inner row or column to an outer one?"""
    moved = step(cell, action)[action // 2]
    return tuple(answer) == cell and moved in (0, 3)


def _leaves_the_grid(answer: Any, *_: Any) -> bool:
    return len(answer) == 2 and not 0 <= min(answer) <= max(answer) <= 3


EXERCISE = source.exercise(
    reference=step,
    cases=CASES,
    may_not_call=[MDP.outcomes],
    mistakes=[
        source.mistake(
            "no_wall",
            Swap(is_wall=lambda *_: False),
            shows=lambda answer, *_: tuple(answer) == WALL,
        ),
        source.mistake("far_edge", Swap(highest=4)),
        source.mistake("near_edge", Swap(lowest=-1)),
        source.mistake("no_edge", Swap(lowest=-1, highest=4), shows=_leaves_the_grid),
        source.mistake(
            "edge_too_near", Swap(lowest=1), Swap(highest=2), shows=_stopped_at_the_edge
        ),
        source.mistake("wraps_round", Swap(blocked=_wrapped)),
        source.mistake(
            "blocked_goes_elsewhere",
            Swap(blocked=lambda cell, after: (0, 0)),
            Swap(blocked=lambda cell, after: (3, 0)),
            Swap(blocked=lambda cell, after: (2 * cell[0] - after[0], 2 * cell[1] - after[1])),
        ),
        source.mistake(
            "wall_too_large",
            Swap(is_wall=lambda after, cell: 2 in after),
            Swap(is_wall=lambda after, cell: after[0] == 2),
        ),
        source.mistake(
            "wall_misplaced",
            *(
                Swap(is_wall=lambda after, cell, at=at: after == at)
                for at in [(1, 1), (3, 3), (1, 2), (2, 1)]
            ),
        ),
        source.mistake("goal_blocks", Swap(is_wall=lambda after, cell: after in (WALL, (0, 3)))),
        source.mistake("nothing_when_blocked", Swap(blocked=lambda cell, after: None)),
        source.mistake(
            "swapped",
            _numbered(2, 3, 0, 1),
            _numbered(3, 2, 0, 1),
            Swap(then=lambda cell, *_: cell[::-1]),
        ),
        source.mistake("upside_down", _numbered(1, 0, 2, 3)),
        source.mistake(
            "action_numbers", *(_numbered(*order) for order in list(permutations(range(4)))[1:])
        ),
        source.mistake("state", Swap(then=lambda cell, *_: 4 * cell[0] + cell[1])),
    ],
)
