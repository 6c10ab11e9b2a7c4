"""The a-posteriori bound, from one sweep."""

from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared.pencil import listed, num, term

source = Source.of(__file__)


def error_from_sweep(dice: Dice) -> Problem:
    gamma = dice.decimal("0.6 0.75 0.8 0.9 0.95 0.98 0.99")
    old = [Fraction(dice.whole(-30, 99), 10) for _ in range(4)]
    most = dice.whole(4, 30)
    rises = [Fraction(dice.whole(-most, most), 10) for _ in old]
    new = [value + rise for value, rise in zip(old, rises, strict=True)]
    gaps = [abs(rise) for rise in rises]
    change = max(gaps)
    bound = change * gamma / (1 - gamma)
    mistakes = [
        source.mistake("gaps_added", [sum(gaps), None]),
        source.mistake("change_as_bound", [change, change]),
        source.mistake("bound_of_old", [change, change / (1 - gamma)]),
        source.mistake("upside_down", [change, change * (1 - gamma) / gamma]),
    ]
    if gamma < Fraction("0.98"):  # or else it could not be told from CHANGE_AS_BOUND
        mistakes.append(source.mistake("next_change_only", [change, gamma * change]))
    if 0 < max(rises) < change:
        mistakes.append(source.mistake("fall_missed", [max(rises), None]))
    return Problem(
        given={"old": old, "new": new, "gamma": gamma},
        text=source.say("question", gamma=num(gamma)),
        table=[
            ["state", *"ABCD"],
            [source.say("before"), *map(num, old)],
            [source.say("after"), *map(num, new)],
        ],
        answer={"change": change, "bound": bound},
        steps=[
            [
                source.say("gaps"),
                *(
                    f"|{num(b)} − {term(a)}| = {num(abs(b - a))}"
                    for a, b in zip(old, new, strict=True)
                ),
                f"change = max({listed(gaps)}) = {num(change)}",
            ],
            [
                source.say("still_to_come"),
                f"bound = {num(change)} × {num(gamma)} / {num(1 - gamma)} = {num(bound)}",
            ],
        ],
        mistakes=mistakes,
    )
