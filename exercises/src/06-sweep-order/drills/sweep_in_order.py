"""One sweep in place."""

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared import pencil
from ...shared.pencil import ACTIONS, num

source = Source.of(__file__)


def sweep_in_order(dice: Dice) -> Problem:
    gamma, rules = dice.decimal("0.5 0.6 0.8"), pencil.sure_moves(dice, "ABC", ACTIONS[:2])
    old = {state: dice.whole(0, 10) for state in rules}
    order = dice.pick(["ACB", "BAC", "BCA", "CAB", "CBA"])
    before_each = [pencil.swept(rules, old, gamma, order[:done]) for done in range(3)]
    return Problem(
        given={"rules": rules, "V": old, "order": order, "gamma": gamma},
        text=source.say(
            "question", gamma=num(gamma), values=pencil.values_text(old), order=", ".join(order)
        ),
        table=pencil.rules_table(rules),
        answer={f"V({s})": value for s, value in pencil.swept(rules, old, gamma, order).items()},
        steps=[
            [
                source.say("turn", state=state, values=pencil.values_text(V)),
                *pencil.backup_lines(f"V({state})", rules, state, V, gamma),
            ]
            for state, V in zip(order, before_each, strict=True)
        ],
        mistakes=[
            source.mistake(
                "synchronous", [pencil.backup(rules, state, old, gamma) for state in rules]
            ),
            source.mistake("wrong_order", [*pencil.swept(rules, old, gamma, "ABC").values()]),
            pencil.NO_GAMMA.made_by([*pencil.swept(rules, old, 1, order).values()]),
        ],
    )
