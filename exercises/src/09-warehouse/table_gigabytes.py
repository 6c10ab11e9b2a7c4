"""The memory that a dense table and a sparse one take."""

from functools import partial
from typing import Any

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import Swap

source = Source.of(__file__)

PLACES = 50 * 40 * 25


def table_gigabytes(
    states: int = PLACES * 4, actions: int = 6, outcomes: int = 3, each: int = 12, unit: float = 1e9
) -> tuple[float, float]:
    """The dense table, then the sparse one."""
    return states * actions * states * 8 / unit, states * actions * outcomes * each / unit


def _has_right(index: int, answer: Any) -> bool:
    return len(answer) == 2 and abs(answer[index] - table_gigabytes()[index]) < 5e-4


EXERCISE = source.exercise(
    reference=table_gigabytes,
    mistakes=[
        source.mistake(
            "added", *(Swap(states=n) for n in (PLACES + 4, PLACES, PLACES * 2, PLACES * 3))
        ),
        source.mistake("no_battery", Swap(states=50 * 40 * 4)),
        source.mistake("no_actions", Swap(actions=1)),
        source.mistake("no_index", Swap(each=8), Swap(each=32)),
        source.mistake("one_outcome", Swap(outcomes=1)),
        source.mistake("bytes", Swap(unit=1)),
        source.mistake("entries_for_bytes", Swap(then=lambda pair: (pair[0] / 8, pair[1] / 12))),
        source.mistake("other_unit", Swap(unit=2**30), Swap(unit=1e6), Swap(unit=1e10)),
        source.mistake("swapped", Swap(then=lambda pair: pair[::-1])),
        source.mistake("sparse", shows=partial(_has_right, 0)),
        source.mistake("dense", shows=partial(_has_right, 1)),
    ],
)
