"""The sweeps needed for any gamma, error and target."""

import math
from collections.abc import Iterator
from typing import Any

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import ENDLESS, Swap

from ..shared.cases import GAMMAS
from ..shared.counts import COUNT_MISTAKES, ONE_TOO_MANY, ROUNDED_DOWN, UPSIDE_DOWN, sweeps_needed
from ..shared.working import number

source = Source.of(__file__)

# Landing on the target is tested only with powers of 2 that a loop and a logarithm both get
# exactly. At other exact powers, such as 0.1**3, rounding would decide between two counts.
EDGES = [
    (0.5, 4, 1),
    (0.5, 1, 0.5),
    (0.9, 2, 5),
    (0.8, 3, 3),
    (0.0, 7, 1),
    (0, 1, 2),
    (0, 2, 2),
    (0.9, 0, 1),
]


def cases(rng: Generator) -> Iterator[tuple[float, float, float]]:
    """Counts with a small fraction and a large one in turn, and never a nearly whole one."""
    for i, gamma in enumerate((*GAMMAS, 0.99, 0.3)):
        error, target = 0, 10.0 ** -(1 + i // 2)
        while (
            not error
            or not 0.05 < (sweeps_needed(gamma, error, target, whole=float) - i / 2) % 1 < 0.45
        ):
            error = int(rng.integers(2, 200))
        yield gamma, error, target
    yield from EDGES


def working(entry: int, gamma: float, error: float, target: float) -> str:
    """The bound one sweep short of the count, and at the count."""
    count = int(sweeps_needed(gamma, error, target))
    return "\n".join(
        f"{gamma:g}**{k} × {error:g} = {number(gamma**k * error)} "
        f"{'≤' if k == count else '>'} {target:g}"
        for k in range(max(count - 1, 0), count + 1)
    )


def _is_within(answer: Any, gamma: float, error: float, target: float) -> bool:
    return error <= target


def _loop_reversed(gamma: float, error: float, target: float) -> int:
    if error < target:
        raise TimeoutError
    return 0


def _never(error: float, target: float) -> bool:
    return False


ALREADY_WITHIN = source.mistake(
    "already_within",
    Swap(within=_never),
    Swap(within=lambda error, target: error == 0),
    shows=lambda answer, *case: answer is not None and _is_within(answer, *case),
)
GAMMA_ZERO = source.mistake(
    "gamma_zero", Swap(at_zero=0), shows=lambda answer, gamma, *_: answer is not None and gamma == 0
)

EXERCISE = source.exercise(
    reference=sweeps_needed,
    cases=cases,
    working=working,
    mistakes=[
        ALREADY_WITHIN,
        GAMMA_ZERO,
        *COUNT_MISTAKES,
        UPSIDE_DOWN.made_by(
            Swap(
                ratio=lambda g, error, target: error / target, whole=lambda k: max(0, math.ceil(k))
            )
        ),
        ONE_TOO_MANY.made_by(
            Swap(whole=lambda k: math.floor(k) + 1),
            Swap(whole=lambda k: math.floor(k) + 1, within=lambda error, target: error < target),
            Swap(then=lambda k, *_: k + 1),
            shows=lambda answer, *case: answer == sweeps_needed(*case) + 1,
        ),
        ROUNDED_DOWN.made_by(
            Swap(then=lambda k, *_: k - 1),
            shows=lambda answer, *case: answer == sweeps_needed(*case) - 1,
        ),
        source.mistake(
            "bound_for_count", Swap(then=lambda k, gamma, error, target: gamma**k * error)
        ),
        source.mistake(
            "shrinks_twice",
            Swap(then=lambda k, *_: math.ceil((math.sqrt(1 + 8 * k) - 1) / 2)),
            Swap(then=lambda k, *_: k and math.ceil((math.sqrt(1 + 8 * k) + 1) / 2)),
            Swap(then=lambda k, *_: k and math.ceil(math.log2(k + 1))),
        ),
        source.mistake("never_shrinks", raises=ENDLESS),
        source.mistake(
            "test_reversed",
            _loop_reversed,
            shows=lambda answer, gamma, error, target: (
                answer == 0 and sweeps_needed(gamma, error, target) > 1
            ),
        ),
        GAMMA_ZERO.made_by(
            shows=lambda _, gamma, *rest: gamma == 0, raises="^(Value|ZeroDivision|Overflow)Error"
        ),
        ALREADY_WITHIN.made_by(shows=_is_within, raises="^(Value|ZeroDivision|Overflow)Error"),
    ],
)
