"""How many sweeps the a-priori bound asks for, and the ways to miscount them."""

import math
from collections.abc import Callable

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import Swap

source = Source.of(__file__)


def sweeps_needed(
    gamma: float,
    error: float,
    target: float,
    *,
    within: Callable[[float, float], bool] = lambda error, target: error <= target,
    at_zero: int = 1,
    ratio: Callable[..., float] = lambda g, error, target: target / error,
    rate: Callable[[float], float] = math.log,
    whole: Callable[[float], float] = math.ceil,
) -> float:
    if within(error, target):
        return 0
    return whole(math.log(ratio(gamma, error, target)) / rate(gamma)) if gamma else at_zero


ROUNDED_DOWN = source.mistake(
    "rounded_down", Swap(whole=math.floor), Swap(whole=round), Swap(whole=math.trunc)
)
ONE_TOO_MANY = source.mistake("one_too_many", Swap(whole=lambda k: math.ceil(k) + 1))
UPSIDE_DOWN = source.mistake("upside_down", Swap(ratio=lambda g, error, target: error / target))
COUNT_MISTAKES = [
    ROUNDED_DOWN,
    ONE_TOO_MANY,
    source.mistake("not_whole", Swap(whole=float), shows=lambda count, *_: count % 1),
    UPSIDE_DOWN,
    source.mistake("first_error", Swap(ratio=lambda g, error, target: target)),
    source.mistake("no_target", Swap(ratio=lambda g, error, target: 1 / error)),
    source.mistake("multiplied", Swap(ratio=lambda g, error, target: target * error)),
    source.mistake("divided_again", Swap(ratio=lambda g, error, target: target * (1 - g) / error)),
    source.mistake("one_minus_gamma", Swap(rate=lambda g: math.log(1 - g))),
    source.mistake(
        "logarithm_rounded", Swap(rate=lambda g: round(math.log(g), 2)), Swap(rate=lambda g: g - 1)
    ),
    source.mistake(
        "two_bases", Swap(rate=math.log10), Swap(rate=lambda g: math.log(g) * math.log(10))
    ),
]
