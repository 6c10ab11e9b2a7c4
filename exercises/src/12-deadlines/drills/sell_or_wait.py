"""When to stop."""

from collections.abc import Callable
from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared import pencil
from ...shared.pencil import Number, num

source = Source.of(__file__)


def sell_or_wait(dice: Dice) -> Problem:
    prices = sorted(dice.shuffled(range(10, 210, 10))[:3])
    offers = dict(zip(prices, pencil.chances(dice, 3), strict=True))
    last = Fraction(sum(p * price for price, p in offers.items()))

    def values(choose: Callable[[Number, Number], Number]) -> list[Fraction]:
        V = [last]
        for _ in range(2):
            V.append(Fraction(sum(p * choose(price, V[-1]) for price, p in offers.items())))
        return V

    V, labels = values(max), ["V₁", "V₂", "V₃"]
    products = " + ".join(f"{num(p)} × {price}" for price, p in offers.items())
    steps = [[source.say("last_day"), f"V₁ = {products} = {num(last)}"]]
    for label, waiting, value in zip(labels[1:], V, V[1:], strict=False):
        products = " + ".join(
            f"{num(p)} × {num(max(Fraction(x), waiting))}" for x, p in offers.items()
        )
        steps.append(
            [
                source.say("earlier_day", waiting=num(waiting)),
                f"{label} = {products} = {num(value)}",
            ]
        )
    mistakes = [
        source.mistake("chosen_blind", [last, last, last]),
        source.mistake("stale_table", [last, V[1], V[1]]),
        source.mistake(
            "best_or_nothing", [*values(lambda price, wait: price if price == prices[-1] else wait)]
        ),
    ]
    return Problem(
        given={"offers": offers},
        text=source.say("question"),
        table=[
            [source.say("offer"), *map(num, offers)],
            [pencil.source.say("chance"), *map(num, offers.values())],
        ],
        answer=dict(zip(labels, V, strict=True)),
        steps=steps,
        mistakes=pencil.those_that_show([*V], mistakes),
    )
