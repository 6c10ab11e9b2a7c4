"""The chance of ruin within two moves."""

from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem, num

source = Source.of(__file__)


def two_move_risk(dice: Dice) -> Problem:
    rows = {}
    for state in "AB":
        to_a, ruin = (Fraction(dice.whole(1, most), 20) for most in (10, 9))
        rows[state] = (to_a, 1 - to_a - ruin, ruin)
    start = dice.pick("AB")
    (to_a, to_b, at_once), from_a, from_b = rows[start], rows["A"][2], rows["B"][2]
    later = to_a * from_a + to_b * from_b
    products = f"{num(to_a)} × {num(from_a)} + {num(to_b)} × {num(from_b)} + {num(at_once)} × 1"
    return Problem(
        given={"rows": rows, "start": start},
        text=source.say("question", start=start),
        table=[["state", "→ A", "→ B", "→ ruin"]]
        + [[state, *map(num, row)] for state, row in rows.items()],
        answer={"C": at_once + later},
        steps=[
            [source.say("one_move"), f"A: {num(from_a)}", f"B: {num(from_b)}"],
            [source.say("two_moves"), f"C = {products} = {num(at_once + later)}"],
        ],
        mistakes=[
            source.mistake("second_only", [later]),
            source.mistake("doubled", [2 * at_once]),
            source.mistake("first_only", [at_once]),
        ],
    )
