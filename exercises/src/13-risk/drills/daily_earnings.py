"""The long-run share of a state, and the average reward."""

from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem, num

source = Source.of(__file__)


def daily_earnings(dice: Dice) -> Problem:
    breaks, mended = Fraction(dice.whole(1, 8), 20), Fraction(dice.whole(3, 18), 20)
    earns, costs = 10 * dice.whole(10, 60), 10 * dice.whole(2, 30)
    works = mended / (breaks + mended)
    reward = works * earns - (1 - works) * costs
    chances = {"breaks": num(breaks), "mended": num(mended)}
    return Problem(
        given={"breaks": breaks, "mended": mended, "earns": earns, "costs": costs},
        text=source.say("question", earns=earns, costs=costs, **chances),
        answer={"W": works, "R": reward},
        steps=[
            [
                source.say("balance", **chances),
                f"W = {num(mended)} / ({num(breaks)} + {num(mended)}) = {num(works)}",
            ],
            [
                source.say("average"),
                f"R = {num(works)} × {earns} − {num(1 - works)} × {costs} = {num(reward)}",
            ],
        ],
        mistakes=[
            source.mistake("exchanged", [1 - works, None]),
            source.mistake("one_day", [1 - breaks, None]),
            source.mistake("cost_left_out", [works, works * earns]),
        ],
    )
