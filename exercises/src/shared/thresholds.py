"""The threshold that promises an accuracy of epsilon, and the ways in which it goes wrong."""

from collections.abc import Callable

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import Swap

source = Source.of(__file__)


def stopping_threshold(
    gamma: float,
    epsilon: float,
    *,
    share: Callable[[float], float] = lambda g: (1 - g) / (2 * g),
    formula: Callable[..., float] = lambda epsilon, share, g: epsilon * share,
    at_one: Callable[[float], float] | None = lambda epsilon: epsilon,
) -> float:
    if gamma == 1 and at_one:
        return at_one(epsilon)
    return formula(epsilon, share(gamma), gamma)


THRESHOLD_MISTAKES = [
    source.mistake("plain_epsilon", Swap(share=lambda g: 1)),
    source.mistake("no_half", Swap(share=lambda g: (1 - g) / g)),
    source.mistake("brackets", Swap(share=lambda g: (1 - g) / 2 * g)),
    source.mistake(
        "brackets_above",
        Swap(formula=lambda epsilon, share, g: epsilon - 0.5),
        Swap(formula=lambda epsilon, share, g: epsilon - g * g / 2),
        Swap(formula=lambda epsilon, share, g: (epsilon - g) / (2 * g)),
        Swap(share=lambda g: 0.5 * (2 - g * g)),
    ),
    source.mistake(
        "not_over_gamma", Swap(share=lambda g: (1 - g) / 2), Swap(share=lambda g: 1 - g)
    ),
    source.mistake(
        "no_one_minus_gamma", Swap(share=lambda g: 0.5), Swap(share=lambda g: 1 / (2 * g))
    ),
    source.mistake("two_above", Swap(share=lambda g: 2 * (1 - g) / g)),
    source.mistake(
        "upside_down", *(Swap(share=lambda g, k=k: k * g / (1 - g)) for k in (0.5, 1, 2))
    ),
    source.mistake(
        "other_at_one", Swap(at_one=lambda epsilon: epsilon / 2), Swap(at_one=lambda epsilon: 1)
    ),
]
