"""A model with two limits, a running cost, and a price that belongs in the state."""

from collections.abc import Callable, Iterable, Iterator

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP

from ..shared.stories import NO_LIMIT, NOT_A_WORLD, Outcomes

source = Source.of(__file__)

State = tuple[int, int]


def potato_store(
    sacks: int,
    cart: int,
    rent: float,
    *,
    first_price: int = 100,
    next_prices: Callable[[int], tuple[int, int]] = lambda price: (100, 160),
    paid: Callable[[int, int], float] = lambda price, next_price: price,
    most: Callable[[int, int], int] = min,
    loads: Callable[[int], Iterable[int]] = lambda most: range(most + 1),
    rented: Callable[[int, int], int] = lambda stock, sold: max(stock - sold, 0),
    kept: Callable[[int, int], int] = lambda stock, sold: stock - sold,
) -> MDP:
    def actions(state: State) -> Iterable[int]:
        return loads(most(state[0], cart)) if state[0] > 0 else []

    def outcomes(state: State, sold: int) -> Outcomes:
        stock, price = state
        bill = rent * rented(stock, sold)
        return [
            (0.5, (kept(stock, sold), after), paid(price, after) * sold - bill)
            for after in next_prices(price)
        ]

    return MDP.from_rules((sacks, first_price), actions, outcomes)


def cases(rng: Generator) -> Iterator[tuple[int, int, int]]:
    """Low rents make her wait, high ones make her sell, and between them she sells a part."""
    yield from [(2, 1, 10), (3, 2, 10), (4, 3, 20)]
    for low, high in ((1, 8), (12, 19), (21, 29), (32, 50)):
        yield int(rng.integers(4, 8)), int(rng.integers(2, 4)), int(rng.integers(low, high))


EXERCISE = source.exercise(
    reference=potato_store,
    cases=cases,
    mistakes=[
        source.mistake("no_rent", Swap(rent=0)),
        source.mistake("rent_pays", Swap(rent=lambda rent: -rent)),
        source.mistake(
            "rent_on_sold",
            Swap(rented=lambda stock, sold: stock),
            Swap(rented=lambda stock, sold: sold),
        ),
        source.mistake(
            "one_rent",
            Swap(rented=lambda stock, sold: 1),
            Swap(rented=lambda stock, sold: int(stock > sold)),
        ),
        source.mistake("no_cart", Swap(most=lambda stock, cart: stock)),
        source.mistake(
            "oversold",
            Swap(most=lambda stock, cart: cart),
            Swap(most=lambda stock, cart: cart, rented=lambda stock, sold: stock - sold),
        ),
        source.mistake("one_short", Swap(loads=range)),
        source.mistake("must_sell", Swap(loads=lambda most: range(1, most + 1))),
        source.mistake("full_loads_only", Swap(loads=lambda most: [0, most])),
        source.mistake("price_unseen", Swap(paid=lambda price, next_price: next_price)),
        source.mistake("price_stuck", Swap(next_prices=lambda price: (price, price))),
        source.mistake("starts_high", Swap(first_price=160)),
        source.mistake("stock_stuck", Swap(kept=lambda stock, sold: stock)),
        source.mistake(
            "mean_price",
            Swap(next_prices=lambda price: (130, 130)),
            Swap(next_prices=lambda price: (130, 130), first_price=130),
        ),
        source.mistake(
            "price_alternates",
            Swap(next_prices=lambda price: (260 - price, 260 - price)),
            Swap(next_prices=lambda price: (160, 160)),
        ),
        NO_LIMIT,
        *NOT_A_WORLD,
    ],
)
