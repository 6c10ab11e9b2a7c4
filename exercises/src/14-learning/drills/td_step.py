"""A Monte Carlo update and a temporal-difference update, from one episode."""

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem, num

from ...shared import pencil
from ...shared.pencil import Number, signed, term

source = Source.of(__file__)


def td_step(dice: Dice) -> Problem:
    gamma, alpha = dice.decimal(pencil.EASY_GAMMAS), dice.decimal("0.1 0.2 0.4")
    V = {"A": dice.whole(1, 9), "B": dice.whole(-3, 12)}
    first, last, old = dice.whole(-4, 4), dice.whole(-5, 15), V["A"]
    targets = [first + gamma * last, first + gamma * V["B"]]
    monte_carlo, td = (old + alpha * (target - old) for target in targets)

    def working(label: str, ahead: Number) -> list[str]:
        target = first + gamma * ahead
        new = old + alpha * (target - old)
        return [
            f"target = {num(first)} + {num(gamma)} × {term(ahead)} = {num(target)}",
            f"{label} = {old} + {num(alpha)} × ({num(target)} − {old}) = {num(new)}",
        ]

    return Problem(
        given={"V": V, "rewards": (first, last), "alpha": alpha, "gamma": gamma},
        text=source.say(
            "question",
            values=pencil.values_text(V),
            first=signed(first),
            last=signed(last),
            gamma=num(gamma),
            alpha=num(alpha),
        ),
        answer={"MC": monte_carlo, "TD": td},
        steps=[
            [source.say("monte_carlo"), *working("MC", last)],
            [source.say("td"), *working("TD", V["B"])],
        ],
        mistakes=[
            source.mistake("exchanged", [td, monte_carlo]),
            source.mistake("whole_way", targets),
            source.mistake("not_the_gap", [old + alpha * target for target in targets]),
            pencil.NO_GAMMA.made_by([old + alpha * (first + x - old) for x in (last, V["B"])]),
        ],
    )
