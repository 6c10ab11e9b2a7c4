"""One day in a shop."""

from collections.abc import Callable
from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared import pencil
from ...shared.pencil import Number, num, term

source = Source.of(__file__)


def shop_day(dice: Dice) -> Problem | None:
    stock, order = dice.whole(2, 4), dice.whole(1, 3)
    shelf, cost, fee = stock + order, 100 * dice.whole(2, 9), 10 * dice.whole(1, 5)
    price, fewest = cost + 100 * dice.whole(1, 4), shelf - dice.whole(1, 2)
    demand = dict(enumerate(pencil.chances(dice, 4), fewest))

    def mean(amount: Callable[[int], Number]) -> Fraction:
        return Fraction(sum(p * amount(asked) for asked, p in demand.items()))

    def left(asked: int) -> int:
        return max(shelf - asked, 0)

    def reward(asked: int) -> int:
        return price * min(asked, shelf) - cost * order - fee * left(asked)

    R, empty = mean(reward), [p for asked, p in demand.items() if asked >= shelf]
    products = [f"{num(p)} × {term(reward(asked))}" for asked, p in demand.items()]
    story = {"stock": stock, "order": order, "cost": cost, "price": price, "fee": fee}
    return Problem(
        given={**story, "demand": demand},
        text=source.say("question", **story),
        table=[
            [source.say("asked"), *map(num, demand)],
            [pencil.source.say("chance"), *map(num, demand.values())],
        ],
        answer={"R": R, "P": sum(empty)},
        steps=[
            [source.say("each_day", shelf=shelf)]
            + [
                f"{asked}: {price} × {min(asked, shelf)} − {cost} × {order} − {fee} × {left(asked)}"
                f" = {num(reward(asked))}"
                for asked in demand
            ],
            [source.say("weigh"), f"R = {' + '.join(products)} = {num(R)}"],
            [source.say("sold_out", shelf=shelf), f"P = {pencil.added(empty)} = {num(sum(empty))}"],
        ],
        mistakes=[
            source.mistake(
                "no_limit", [R + price * mean(lambda asked: max(asked - shelf, 0)), None]
            ),
            source.mistake("order_forgotten", [R + cost * order, None]),
            source.mistake("keeping_forgotten", [R + fee * mean(left), None]),
            source.mistake("stock_paid_again", [R - cost * stock, None]),
            pencil.PLAIN_MEAN.made_by([Fraction(sum(map(reward, demand)), 4), None]),
            source.mistake("one_way_to_empty", [R, demand[shelf]]),
        ],
    )
