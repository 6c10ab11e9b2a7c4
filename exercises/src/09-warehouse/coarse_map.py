"""A map with one letter for each block of cells."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Any

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap

from ..shared.backup_mistakes import RETURN_IN_LOOP

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    yield {"layout": ["#..#", ".#G#"], "k": 2}
    yield {"layout": ["#..##", "..###", "G#.##"], "k": 2}
    yield {"layout": ["##..", "#G#.", "..##", "...#"], "k": 2}
    for height, width, k in [(4, 6, 2), (6, 9, 3), (5, 7, 2), (7, 8, 3), (9, 4, 3), (2, 3, 1)]:
        cells = rng.choice([".", "#"], (height, width))
        cells[rng.integers(height), rng.integers(width)] = "G"
        yield {"layout": ["".join(row) for row in cells], "k": k}


def _cut(layout: list[str], rows: slice, columns: slice) -> list[str]:
    return [row[columns] for row in layout[rows]]


def coarse_map(
    layout: list[str],
    k: int,
    *,
    starts: Callable[..., Iterable[int]] = lambda size, k: range(0, size, k),
    reach: Callable[[int], int] = lambda k: k,
    join: Callable[[list[str]], Any] = "".join,
    cut: Callable[..., list[str]] = _cut,
    is_wall: Callable[..., bool] = lambda block, k: block.count("#") > len(block) / 2,
    is_goal: Callable[..., bool] = lambda block, is_wall: "G" in block,
) -> list[str]:
    def letter(top: int, left: int) -> str:
        block = join(cut(layout, slice(top, top + reach(k)), slice(left, left + reach(k))))
        wall = is_wall(block, k)
        return "G" if is_goal(block, wall) else "#" if wall else "."

    lefts = list(starts(len(layout[0]), k))
    return ["".join(letter(top, left) for left in lefts) for top in starts(len(layout), k)]


def _walls(enough: Callable[[int, int, int], bool]) -> Swap:
    """A block is a wall if `enough(its walls, its cells, k)`."""
    return Swap(is_wall=lambda block, k: enough(block.count("#"), len(block), k))


def _has_small_blocks(answer: Any, layout: list[str], k: int) -> bool:
    return bool(len(layout) % k or len(layout[0]) % k)


EXERCISE = source.exercise(
    reference=coarse_map,
    cases=cases,
    mistakes=[
        source.mistake("any_wall", _walls(lambda walls, cells, k: walls > 0)),
        source.mistake(
            "all_walls",
            _walls(lambda walls, cells, k: walls == cells),
            _walls(lambda walls, cells, k: walls == k * k),
        ),
        source.mistake(
            "half",
            _walls(lambda walls, cells, k: walls >= cells / 2),
            _walls(lambda walls, cells, k: walls >= cells // 2),
            _walls(lambda walls, cells, k: walls >= k * k / 2),
        ),
        source.mistake("full_block", _walls(lambda walls, cells, k: walls > k * k / 2)),
        source.mistake(
            "other_count",
            _walls(lambda walls, cells, k: walls > k / 2),
            _walls(lambda walls, cells, k: walls > k),
            _walls(lambda walls, cells, k: walls > 2),
        ),
        source.mistake(
            "walls_for_floor",
            _walls(lambda walls, cells, k: walls <= cells / 2),
            _walls(lambda walls, cells, k: walls < cells / 2),
        ),
        source.mistake("no_walls", _walls(lambda *_: False)),
        source.mistake(
            "goal_lost", Swap(is_goal=lambda block, is_wall: "G" in block and not is_wall)
        ),
        source.mistake(
            "no_goal",
            Swap(is_goal=lambda *_: False),
            Swap(is_goal=lambda block, is_wall: block[0] == "G"),
        ),
        source.mistake(
            "edges",
            Swap(starts=lambda size, k: range(0, size - k + 1, k)),
            Swap(starts=lambda size, k: range(0, size - k, k)),
            Swap(starts=lambda size, k: range(0, size - 1, k)),
        ),
        source.mistake(
            "blocks_overlap",
            Swap(starts=lambda size, k: range(size)),
            Swap(starts=lambda size, k: range(math.ceil(size / k))),
            Swap(starts=lambda size, k: range(size // k)),
        ),
        source.mistake(
            "block_size",
            Swap(reach=lambda k: 1),
            Swap(reach=lambda k: k - 1),
            Swap(reach=lambda k: k + 1),
            Swap(k=2),
        ),
        source.mistake(
            "sliced_twice", Swap(cut=lambda layout, rows, columns: layout[rows][columns])
        ),
        source.mistake("rows_for_letters", Swap(join=list)),
        source.mistake(
            "one_row_of_block",
            *(
                Swap(cut=lambda layout, rows, columns, at=at: [layout[rows][at][columns]])
                for at in (0, -1)
            ),
        ),
        source.mistake(
            "transposed",
            Swap(then=lambda rows, *_: ["".join(column) for column in zip(*rows, strict=True)]),
            Swap(cut=lambda layout, rows, columns: [row[rows] for row in layout[columns]]),
        ),
        source.mistake("not_joined", Swap(then=lambda rows, *_: list(map(list, rows)))),
        source.mistake(
            "not_in_rows",
            Swap(then=lambda rows, *_: "".join(rows)),
            Swap(then=lambda rows, *_: "\n".join(rows)),
            Swap(then=lambda rows, *_: list("".join(rows))),
            Swap(then=lambda rows, *_: list(accumulate(rows))),
        ),
        RETURN_IN_LOOP.made_by(Swap(then=lambda rows, *_: rows[:1])),
        source.mistake(
            "past_the_edge",
            raises="^IndexError: .*(out of range|out of bounds)|cannot reshape",
            shows=_has_small_blocks,
        ),
    ],
)
