"""From a state's number back to its parts."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap

from ..shared.backup_mistakes import RETURN_IN_LOOP
from ..shared.numbering import THREE_PARTS, numbering_cases

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for case in numbering_cases(rng):
        state = np.ravel_multi_index(case["parts"], case["sizes"])
        yield {"state": int(state), "sizes": case["sizes"]}


def state_parts(
    state: int,
    sizes: Any,
    *,
    turn: Callable[[Any], Any] = lambda sizes: sizes[::-1],
    split: Callable[[Any, int], tuple[Any, Any]] = divmod,
) -> tuple[Any, ...]:
    parts = []
    for size in turn(sizes):
        state, part = split(state, size)
        parts.append(part)
    return tuple(parts[::-1])


EXERCISE = source.exercise(
    reference=state_parts,
    cases=cases,
    mistakes=[
        source.mistake("backwards", Swap(then=lambda parts, *_: parts[::-1])),
        source.mistake(
            "first_size", Swap(turn=list), Swap(turn=list, then=lambda parts, *_: parts[::-1])
        ),
        source.mistake(
            "fractions",
            Swap(split=lambda state, size: (state / size, state % size)),
            shows=lambda answer, _, sizes: len(answer) == len(sizes) and any(np.mod(answer, 1)),
        ),
        source.mistake(
            "not_divided",
            Swap(split=lambda state, size: (state, state % size)),
            Swap(split=lambda state, size: (state - state % size, state % size)),
            Swap(split=lambda state, size: (state - size, state % size)),
        ),
        source.mistake(
            "quotient_for_remainder",
            Swap(split=lambda state, size: divmod(state, size)[::-1]),
            Swap(
                split=lambda state, size: divmod(state, size)[::-1],
                turn=list,
                then=lambda parts, *_: parts[::-1],
            ),
        ),
        source.mistake(
            "no_remainder",
            Swap(split=lambda state, size: (state // size, state)),
            Swap(split=lambda state, size: (state // size, state // size)),
        ),
        source.mistake(
            "divided_first", Swap(split=lambda state, size: (state // size, state // size % size))
        ),
        source.mistake("nothing", shows=lambda answer, *_: answer is None),
        RETURN_IN_LOOP.made_by(Swap(then=lambda parts, *_: parts[-1:])),
        THREE_PARTS,
    ],
)
