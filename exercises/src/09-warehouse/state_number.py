"""From a state's parts to its number."""

import math
from collections.abc import Callable
from typing import Any

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import Swap

from ..shared.backup_mistakes import RETURN_IN_LOOP
from ..shared.numbering import THREE_PARTS, later_sizes, numbering_cases

source = Source.of(__file__)


def state_number(
    parts: Any,
    sizes: Any,
    *,
    weight: Callable[..., int] = later_sizes,
    total: Callable[[list[int]], int] = sum,
) -> int:
    return total([part * weight(sizes, i) for i, part in enumerate(parts)])


EXERCISE = source.exercise(
    reference=state_number,
    cases=numbering_cases,
    mistakes=[
        source.mistake("reversed", Swap(weight=lambda sizes, i: math.prod(sizes[:i]))),
        source.mistake(
            "own_size",
            Swap(weight=lambda sizes, i: math.prod(sizes[i:-1])),
            Swap(weight=lambda sizes, i: math.prod(sizes[i:])),
            Swap(weight=lambda sizes, i: sizes[i]),
            Swap(weight=lambda sizes, i: math.prod(sizes[: i + 1])),
            Swap(weight=lambda sizes, i: (*sizes[:-1], 1)[i]),
        ),
        source.mistake("one_size", Swap(weight=lambda sizes, i: (*sizes[1:], 1)[i])),
        source.mistake(
            "sizes_added",
            Swap(weight=lambda sizes, i: sum(sizes[i + 1 :]) or 1),
            Swap(weight=lambda sizes, i: sum(sizes[i + 1 :]) + 1),
            Swap(weight=lambda sizes, i: sum(sizes[i + 1 :])),
        ),
        source.mistake(
            "one_base",
            Swap(weight=lambda sizes, i: 10 ** (len(sizes) - 1 - i)),
            Swap(weight=lambda sizes, i: sizes[i] ** (len(sizes) - 1 - i)),
            Swap(weight=lambda sizes, i: sizes[i] ** i),
        ),
        source.mistake(
            "no_sizes", Swap(weight=lambda sizes, i: 1), lambda parts, sizes: math.prod(parts)
        ),
        source.mistake("size_too_small", Swap(sizes=lambda sizes: [size - 1 for size in sizes])),
        source.mistake("parts_for_sizes", lambda parts, sizes: state_number(sizes, parts)),
        source.mistake(
            "starts_from_one", Swap(then=lambda found, parts, sizes: found + math.prod(sizes))
        ),
        source.mistake(
            "sizes_back_to_front",
            Swap(sizes=lambda sizes: sizes[::-1]),
            Swap(parts=lambda parts: parts[::-1]),
        ),
        source.mistake(
            "part_missed",
            Swap(total=lambda terms: sum(terms[:-1])),
            Swap(total=lambda terms: sum(terms[1:])),
            Swap(total=lambda terms: terms[-1]),
            Swap(total=lambda terms: terms[0]),
            lambda parts, sizes: state_number(parts[:-1], sizes[:-1]),
            *(lambda parts, sizes, n=n: state_number(parts[:n], sizes[:n]) for n in (2, 3)),
        ),
        RETURN_IN_LOOP.made_by(lambda parts, sizes: parts[0]),
        THREE_PARTS,
    ],
)
