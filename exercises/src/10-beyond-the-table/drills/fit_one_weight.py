"""One step of fitted value iteration."""

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared import pencil
from ...shared.pencil import Rules, num, signed, term

source = Source.of(__file__)


def fit_one_weight(dice: Dice) -> Problem:
    gamma, weight = dice.decimal(pencil.EASY_GAMMAS), dice.whole(1, 9)
    f, g = dice.shuffled(dice.pick([(1, 2), (1, 3), (2, 4), (3, 4)]))
    r, after = [dice.whole(-6, 9), dice.whole(-6, 9)], dice.pick(["BA", "BB", "AA"])
    rules: Rules = {"A": {"a1": [(1, after[0], r[0])]}, "B": {"a1": [(1, after[1], r[1])]}}
    V = {"A": weight * f, "B": weight * g}
    a, b = (pencil.backup(rules, state, V, gamma) for state in rules)
    fitted = (f * a + g * b) / (f * f + g * g)
    return Problem(
        given={"rules": rules, "features": [f, g], "weight": weight, "gamma": gamma},
        text=source.say("question", weight=weight, gamma=num(gamma)),
        table=[
            ["state", "feature", "reward", pencil.source.say("next")],
            ["A", num(f), signed(r[0]), after[0]],
            ["B", num(g), signed(r[1]), after[1]],
        ],
        answer={"target(A)": a, "target(B)": b, "w": fitted},
        steps=[
            [
                source.say("present"),
                f"V(A) = {weight} × {f} = {V['A']}",
                f"V(B) = {weight} × {g} = {V['B']}",
            ],
            [
                source.say("targets"),
                *(pencil.q_working(f"target({s})", rules[s]["a1"], V, gamma) for s in V),
            ],
            [
                source.say("least_squares"),
                f"w = ({f} × {term(a)} + {g} × {term(b)}) / ({f} × {f} + {g} × {g})",
                f"w = {num(f * a + g * b)} / {f * f + g * g} = {num(fitted)}",
            ],
        ],
        mistakes=[
            pencil.NO_GAMMA.made_by(
                [*(pencil.backup(rules, state, V, 1) for state in rules), None]
            ),
            source.mistake("own_value", [r[0] + gamma * V["A"], r[1] + gamma * V["B"], None]),
            source.mistake("mean_of_weights", [a, b, (a / f + b / g) / 2]),
            source.mistake("sum_over_sum", [a, b, (a + b) / (f + g)]),
        ],
    )
