"""The gamma at which two plans tie."""

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared.pencil import num, signed, term

source = Source.of(__file__)


def plans_tie(dice: Dice) -> Problem | None:
    gamma = dice.decimal("0.2 0.25 0.3 0.4 0.5 0.6 0.7 0.75 0.8 0.9")
    extra = dice.whole(1, 8) * (gamma**2).denominator  # so that γ² times it is a whole number
    if extra > 200:
        return None
    slow = (dice.whole(-9, 20), dice.whole(1, 30) + extra)
    quick = (slow[0] + int(gamma**2 * extra), slow[1] - extra)
    G = quick[0] + gamma**2 * quick[1]
    plans = dict(zip("AB", dice.shuffled([quick, slow]), strict=True))
    return Problem(
        given={"plans": [[now, 0, late] for now, late in plans.values()]},
        text=source.say("question"),
        table=[[source.say("move"), "1", "2", "3"]]
        + [
            [source.say("plan", name=name), signed(a), "0", signed(b)]
            for name, (a, b) in plans.items()
        ],
        answer={"γ": gamma, "G": G},
        steps=[
            [source.say("equate"), " = ".join(f"{num(a)} + γ² × {b}" for a, b in plans.values())],
            [
                source.say("root"),
                f"γ² × ({slow[1]} − {quick[1]}) = {num(quick[0])} − {term(slow[0])}",
                f"γ² = {quick[0] - slow[0]} / {extra} = {num(gamma**2)}",
                f"γ = {num(gamma)}",
            ],
            [
                source.say("put_back"),
                *(f"G = {num(a)} + {num(gamma**2)} × {b} = {num(G)}" for a, b in plans.values()),
            ],
        ],
        mistakes=[
            source.mistake("no_root", [gamma**2, None]),
            source.mistake("cube_root", [float(gamma) ** (2 / 3), None]),
            source.mistake("wrong_power_in_return", [gamma, quick[0] + gamma * quick[1]]),
        ],
    )
