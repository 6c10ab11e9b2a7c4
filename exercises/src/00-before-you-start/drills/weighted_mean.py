"""A mean weighted by chances, one of which must be found."""

from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem, num

from ...shared import pencil

source = Source.of(__file__)


def weighted_mean(dice: Dice) -> Problem:
    p, q, rest = pencil.chances(dice, 3)
    first, second, loss = 10 * dice.whole(21, 60), 10 * dice.whole(1, 20), 10 * dice.whole(1, 9)
    gains = p * first + q * second
    mean = gains - rest * loss
    products = f"{num(p)} × {first} + {num(q)} × {second} − {num(rest)} × {loss}"
    return Problem(
        given={"chances": (p, q), "amounts": (first, second, -loss)},
        text=source.say("question", first=first, second=second, loss=loss, p=num(p), q=num(q)),
        answer={"M": mean},
        steps=[
            [source.say("rest"), f"1 − {num(p)} − {num(q)} = {num(rest)}"],
            [source.say("add"), f"M = {products} = {num(mean)}"],
        ],
        mistakes=[
            source.mistake("plain_mean", [Fraction(first + second - loss, 3)]),
            source.mistake("loss_added", [gains + rest * loss]),
            source.mistake("loss_left_out", [gains]),
        ],
    )
