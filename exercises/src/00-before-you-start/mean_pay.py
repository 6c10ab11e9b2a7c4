"""A mean weighted by chances."""

from collections.abc import Iterator

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap

source = Source.of(__file__)

Prizes = list[tuple[float, int]]


def cases(rng: Generator) -> Iterator[Case]:
    for chances in [(0.8, 0.2), (0.1, 0.6, 0.3), (0.4, 0.25, 0.05, 0.3)]:
        amounts = 10 * rng.permutation(range(1, 10))
        yield {"prizes": list(zip(chances, amounts.tolist(), strict=False))}


def mean_pay(prizes: Prizes) -> float:
    return sum(chance * taka for chance, taka in prizes)


EXERCISE = source.exercise(
    reference=mean_pay,
    cases=cases,
    mistakes=[
        source.mistake("plain_mean", lambda prizes: sum(taka for _, taka in prizes) / len(prizes)),
        source.mistake("divided", Swap(then=lambda mean, prizes: mean / len(prizes))),
        source.mistake("first_only", Swap(prizes=lambda prizes: prizes[:1])),
        source.mistake("last_only", Swap(prizes=lambda prizes: prizes[-1:])),
    ],
)
