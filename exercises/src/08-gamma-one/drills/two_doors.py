"""Trying until it works."""

from collections.abc import Callable
from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared.pencil import END, Number, Rules, num, term

source = Source.of(__file__)


def two_doors(dice: Dice) -> Problem:
    p, q = (dice.decimal("0.05 0.1 0.2 0.25 0.4 0.5 0.8") for _ in "AB")
    cost_a, cost_b, prize = dice.whole(1, 9), dice.whole(1, 9), 5 * dice.whole(2, 20)

    def values(pushes: Callable[[Fraction], Number]) -> list[Number]:
        at_b = prize - cost_b * pushes(q)
        return [at_b - cost_a * pushes(p), at_b]

    A, B = values(lambda chance: 1 / chance)
    rules: Rules = {
        "A": {"a1": [(p, "B", -cost_a), (1 - p, "A", -cost_a)]},
        "B": {"a1": [(q, END, prize - cost_b), (1 - q, "B", -cost_b)]},
    }
    return Problem(
        given={"rules": rules},
        text=source.say("question", cost_a=cost_a, cost_b=cost_b, p=num(p), q=num(q), prize=prize),
        answer={"V(A)": A, "V(B)": B},
        steps=[
            [
                source.say("pushes"),
                f"A: 1 / {num(p)} = {num(1 / p)}",
                f"B: 1 / {num(q)} = {num(1 / q)}",
            ],
            [source.say("last_first"), f"V(B) = {prize} − {cost_b} × {num(1 / q)} = {num(B)}"],
            [source.say("then_first"), f"V(A) = {term(B)} − {cost_a} × {num(1 / p)} = {num(A)}"],
        ],
        mistakes=[
            source.mistake("one_push", values(lambda chance: 1)),
            source.mistake("wrong_chance", values(lambda chance: 1 / (1 - chance))),
            source.mistake("last_push_free", values(lambda chance: 1 / chance - 1)),
            source.mistake("first_door_alone", [A - B, B]),
        ],
    )
