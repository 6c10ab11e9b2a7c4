"""Mistakes that can be made in any exercise. Each is the right answer, changed in one plain way."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rlcourse.checks.exercise import Exercise
from rlcourse.checks.mistake import Mistake, Swap

INPUT_CHANGED = Mistake.from_message("general_mistakes.input_changed")


def _each(change: Callable[..., Any]) -> Swap:
    """Apply `change(number, *case)` to every number of the result."""

    def then(result: Any, *case: Any) -> Any:
        if isinstance(result, list | tuple | np.ndarray):
            return [then(part, *case) for part in result]
        if isinstance(result, bool | np.bool_):
            raise TypeError
        return change(result, *case)

    return Swap(then=then)


def _times(factor: float) -> Swap:
    return _each(lambda number, *_: number * factor)


def _rounded(places: int) -> Swap:
    return _each(lambda number, *_: round(float(number), places))


def _if_near(swap: Swap) -> Swap:
    """The swap, but only where it moves no number by more than a twentieth."""

    def then(result: Any) -> Any:
        moved = swap.parts["then"](result)
        return moved if np.allclose(moved, result, rtol=0.05, atol=0) else result

    return Swap(then=then)


def _cut(places: int) -> Swap:
    return _each(lambda number, *_: math.trunc(number * 10**places) / 10**places)


FIXED_GAMMA = Mistake.from_message("general_mistakes.fixed_gamma", Swap(gamma=0.9))
INTEGER_ARRAY = Mistake.from_message("general_mistakes.integer_array", _cut(0))
SIGN = Mistake.from_message("general_mistakes.sign", _times(-1))
ROUNDED = Mistake.from_message(
    "general_mistakes.rounded", *map(_rounded, range(1, 6)), *map(_cut, range(1, 6))
)
_NEARLY = ROUNDED.made_by(*map(_if_near, ROUNDED.wrong))
_REVERSED = Mistake.from_message(
    "general_mistakes.reversed_entries", Swap(then=lambda result, *_: result[::-1])
)
_TRANSPOSED = Mistake.from_message(
    "general_mistakes.transposed", Swap(then=lambda result, *_: np.transpose(result))
)
_POWER_OF_TEN = Mistake.from_message(
    "general_mistakes.power_of_ten", *map(_times, (10, 100, 1000, 0.1))
)
_OF_A_FUNCTION = [
    Mistake.from_message("general_mistakes.one_too_large", _each(lambda number, *_: number + 1)),
    Mistake.from_message("general_mistakes.one_too_small", _each(lambda number, *_: number - 1)),
    Mistake.from_message("general_mistakes.doubled", _times(2)),
    Mistake.from_message("general_mistakes.halved", _times(0.5)),
    Mistake.from_message("general_mistakes.sign_dropped", _each(lambda number, *_: abs(number))),
    Mistake.from_message("general_mistakes.cut_at_zero", _each(lambda number, *_: max(number, 0))),
    Mistake.from_message(
        "general_mistakes.opposite",
        Swap(then=lambda result, *_: not result if isinstance(result, bool) else result),
    ),
    Mistake.from_message(
        "general_mistakes.sorted",
        Swap(then=lambda result, *_: sorted(result)),
        Swap(then=lambda result, *_: sorted(result)[::-1]),
    ),
    ROUNDED.made_by(_rounded(0)),
    _TRANSPOSED,
]
_OTHER_GAMMAS = FIXED_GAMMA.made_by(*(Swap(gamma=gamma) for gamma in (0.95, 0.99, 0.8, 0.5)))
_COMPLEMENT = Mistake.from_message(
    "general_mistakes.one_minus_gamma", Swap(gamma=lambda gamma: 1 - gamma)
)


def pairing_mistakes(exercise: Exercise) -> list[Mistake]:
    """Those that are also tried together with each of the exercise's own."""
    if exercise.cases is None:
        return []
    has_gamma = "gamma" in exercise.fixed_cases[0]
    return [*([FIXED_GAMMA] if has_gamma else []), SIGN, _REVERSED, INTEGER_ARRAY]


def lone_mistakes(exercise: Exercise) -> list[Mistake]:
    """Those that are only tried alone. One value is little evidence, so it gets few."""
    if exercise.cases is None:
        return [] if exercise.accepts else [SIGN, _NEARLY, _POWER_OF_TEN]
    mistakes = [ROUNDED, _POWER_OF_TEN, *_OF_A_FUNCTION]
    if "gamma" in exercise.fixed_cases[0]:
        at = list(exercise.fixed_cases[0]).index("gamma")
        mistakes += [
            _OTHER_GAMMAS,
            _COMPLEMENT,
            Mistake.from_message(
                "general_mistakes.times_gamma",
                _each(lambda number, *case: number * case[at]),
            ),
            Mistake.from_message(
                "general_mistakes.over_gamma",
                _each(lambda number, *case: number / case[at]),
            ),
        ]
    return mistakes
