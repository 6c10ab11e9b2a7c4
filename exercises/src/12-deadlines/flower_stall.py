"""A model with time in its state."""

from collections.abc import Callable, Iterator
from statistics import fmean

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP

from ..shared.stories import NO_LIMIT, NOT_A_WORLD, Outcomes

source = Source.of(__file__)

State = tuple[int, int]


def flower_stall(
    garlands: int,
    crowd: list[float],
    cheap: int,
    *,
    tick: Callable[[int, int], int] = lambda hour, hours: hour + 1,
    waits_for_a_sale: bool = False,
    buys_at_100: float = 0.5,
    comes: Callable[[float, bool], float] = lambda crowd, is_full_price: crowd,
    lost_unsold: int = 0,
    paid_unsold: bool = False,
    prices: slice = slice(None),
) -> MDP:
    def actions(state: State) -> list[int]:
        hour, stock = state
        return [100, cheap][prices] if hour < len(crowd) and stock > 0 else []

    def outcomes(state: State, price: int) -> Outcomes:
        hour, stock = state
        sale = comes(crowd[hour], price == 100) * (buys_at_100 if price == 100 else 1)
        later = tick(hour, len(crowd))
        return [
            (sale, (later, stock - 1), price),
            (
                1 - sale,
                (hour if waits_for_a_sale else later, stock - lost_unsold),
                price * paid_unsold,
            ),
        ]

    return MDP.from_rules((0, garlands), actions, outcomes)


def cases(rng: Generator) -> Iterator[tuple[int, list[float], int]]:
    """There are fewer garlands than hours, so she begins at 100 and ends at the lower price."""
    yield 1, [0.8, 0.5], 60
    for garlands, hours in ((2, 4), (1, 5), (3, 8)):
        crowd = (rng.permutation(8)[:hours] + 2) / 10
        yield garlands, crowd.tolist(), 5 * int(rng.integers(11, 15))


EXERCISE = source.exercise(
    reference=flower_stall,
    cases=cases,
    mistakes=[
        source.mistake(
            "no_clock",
            Swap(tick=lambda hour, hours: hour),
            Swap(tick=lambda hour, hours: hour, crowd=lambda crowd: [fmean(crowd)]),
        ),
        source.mistake(
            "never_closes",
            Swap(tick=lambda hour, hours: (hour + 1) % hours),
            Swap(tick=lambda hour, hours: min(hour + 1, hours - 1)),
        ),
        source.mistake("clock_waits", Swap(waits_for_a_sale=True)),
        source.mistake(
            "hour_lost", Swap(crowd=lambda crowd: crowd[:-1]), Swap(crowd=lambda crowd: crowd[1:])
        ),
        source.mistake("crowd_reversed", Swap(crowd=lambda crowd: crowd[::-1])),
        source.mistake(
            "same_crowd",
            Swap(crowd=lambda crowd: [crowd[0]] * len(crowd)),
            Swap(crowd=lambda crowd: [fmean(crowd)] * len(crowd)),
            Swap(crowd=lambda crowd: [1] * len(crowd)),
        ),
        source.mistake("endless_garlands", Swap(garlands=12)),
        source.mistake("always_buys", Swap(buys_at_100=1)),
        source.mistake("paid_unsold", Swap(paid_unsold=True)),
        source.mistake("one_price", Swap(prices=slice(1)), Swap(prices=slice(1, 2))),
        source.mistake("after_closing", raises=r"(?s)^IndexError: list index.*crowd\["),
        source.mistake(
            "customer_assumed",
            Swap(comes=lambda crowd, is_full_price: 1 if is_full_price else crowd),
            Swap(comes=lambda crowd, is_full_price: crowd if is_full_price else 1),
        ),
        source.mistake("nobody_comes", Swap(crowd=lambda crowd: [1 - chance for chance in crowd])),
        source.mistake("unsold_lost", Swap(lost_unsold=1)),
        NO_LIMIT,
        *NOT_A_WORLD,
    ],
)
