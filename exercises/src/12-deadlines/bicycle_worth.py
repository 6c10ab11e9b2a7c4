"""Optimal stopping, with one number for each day."""

from collections.abc import Callable, Iterator
from statistics import fmean

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import Swap
from rlcourse.solve import backward_induction, solve

source = Source.of(__file__)

Offers = list[int]


def bicycle_worth(
    offers: Offers,
    days: int,
    *,
    hold_out_for: Callable[[float, Offers], float] = lambda waiting, offers: waiting,
    refused: Callable[[float, float], float] = lambda waiting, least: waiting,
    better: Callable[[float, float], bool] = lambda offer, least: offer >= least,
    average: Callable[[list[float]], float] = fmean,
) -> float:
    waiting = 0.0
    for left in range(days):
        least = hold_out_for(waiting, offers) if left else 0
        waiting = average(
            [offer if better(offer, least) else refused(waiting, least) for offer in offers]
        )
    return waiting


def _best_of_all_days(offers: Offers, days: int) -> float:
    n = len(offers)
    ranked = enumerate(sorted(offers), start=1)
    return sum(offer * ((rank / n) ** days - ((rank - 1) / n) ** days) for rank, offer in ranked)


def cases(rng: Generator) -> Iterator[tuple[Offers, int]]:
    """In the second, an offer that is above the mean must be refused. One offer comes twice."""
    yield from [([10, 20, 60], 2), ([10, 10, 50, 90], 3), ([0, 40], 2)]
    for count, days in ((3, 1), (4, 4), (6, 7), (9, 30)):
        yield (10 * rng.integers(1, 50, count)).tolist(), days


EXERCISE = source.exercise(
    reference=bicycle_worth,
    cases=cases,
    may_not_call=[solve, backward_induction],
    mistakes=[
        source.mistake("mean_first", lambda offers, days: fmean(offers)),
        source.mistake(
            "miscounted", Swap(days=lambda days: days + 1), Swap(days=lambda days: days - 1)
        ),
        source.mistake(
            "fixed_threshold",
            Swap(hold_out_for=lambda waiting, offers: fmean(offers)),
            Swap(hold_out_for=lambda waiting, offers: max(offers)),
            Swap(days=lambda days: min(days, 2)),
        ),
        source.mistake("goes_back", _best_of_all_days),
        source.mistake("chooses_the_offer", Swap(average=max)),
        source.mistake("not_divided", Swap(average=sum)),
        source.mistake("always_three", Swap(average=lambda worths: sum(worths) / 3)),
        source.mistake("refusal_worth_nothing", Swap(refused=lambda waiting, least: 0)),
        source.mistake(
            "smaller_taken",
            Swap(better=lambda offer, least: offer <= least),
            Swap(better=lambda offer, least: not least or offer <= least),
        ),
        source.mistake("repeats_dropped", Swap(offers=lambda offers: list(set(offers)))),
        source.mistake(
            "discounted",
            Swap(
                hold_out_for=lambda waiting, offers: 0.9 * waiting,
                refused=lambda waiting, least: least,
            ),
        ),
        source.mistake(
            "days_added",
            lambda offers, days: days * fmean(offers),
            lambda offers, days: sum(bicycle_worth(offers, day + 1) for day in range(days)),
        ),
    ],
)
