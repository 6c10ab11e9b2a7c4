"""Two sweeps from zero."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared import pencil
from ...shared.pencil import END, Number, Rules, num

source = Source.of(__file__)


def _swept_twice(
    rules: Rules,
    gamma: Number,
    keep: Callable[[Iterable[Fraction]], Number] = max,
    in_place: bool = False,
) -> list[Number]:
    """V₁(A), V₁(B), V₂(A) and V₂(B)."""
    V: dict[str, Number] = {}
    found: list[Number] = []
    for _ in range(2):
        read = V if in_place else dict(V)
        for state in rules:
            V[state] = keep(pencil.q_values(rules, state, read, gamma).values())
        found += V.values()
    return found


def two_sweeps(dice: Dice) -> Problem:
    gamma, (p, q) = dice.decimal(pencil.EASY_GAMMAS), pencil.chances(dice, 2)
    r = [dice.whole(-3, 9) for _ in range(5)]
    rules: Rules = {
        "A": {"a1": [(1, "A", r[0])], "a2": [(1, "B", r[1])]},
        "B": {"a1": [(1, "A", r[2])], "a2": [(p, "B", r[3]), (q, END, r[4])]},
    }
    a1, b1, a2, b2 = _swept_twice(rules, gamma)
    sweeps = [(1, "V₀", "V₁", {}), (2, "V₁", "V₂", {"A": a1, "B": b1})]
    return Problem(
        given={"rules": rules, "gamma": gamma},
        text=source.say("question", gamma=num(gamma)),
        table=pencil.rules_table(rules),
        draw=lambda: pencil.graph_of(rules),
        answer={"V₁(A)": a1, "V₁(B)": b1, "V₂(A)": a2, "V₂(B)": b2},
        steps=[
            [
                source.say("back_up", sweep=sweep, state=state, old=old),
                *pencil.backup_lines(f"{new}({state})", rules, state, V, gamma),
            ]
            for sweep, old, new, V in sweeps
            for state in rules
        ],
        mistakes=[
            source.mistake("in_place", _swept_twice(rules, gamma, in_place=True)),
            pencil.NO_GAMMA.made_by(_swept_twice(rules, 1)),
            source.mistake(
                "mean_of_actions", _swept_twice(rules, gamma, keep=lambda Q: sum(Q) / Fraction(2))
            ),
            source.mistake("added_to_old", [a1, b1, a1 + a2, b1 + b2]),
        ],
    )
