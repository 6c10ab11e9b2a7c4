"""How many sweeps the a-priori bound asks for."""

from fractions import Fraction
from math import ceil, log10

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared.pencil import num, term

source = Source.of(__file__)


def sweeps_to_promise(dice: Dice) -> Problem | None:
    gamma, error = dice.decimal("0.3 0.4 0.5 0.6 0.7 0.75 0.8 0.85 0.9"), dice.whole(2, 300)
    accuracy = Fraction(dice.pick([1, 2, 5]), 10 ** dice.whole(1, 4))
    logs = [Fraction(f"{log10(x):.4f}") for x in (gamma, error, accuracy)]
    of_gamma, of_error, of_accuracy = logs
    quotient = (of_accuracy - of_error) / of_gamma
    if not Fraction(1, 5) < quotient % 1 < Fraction(4, 5):  # rounded logarithms must not matter
        return None
    k = ceil(quotient)
    return Problem(
        given={"gamma": gamma, "error": error, "accuracy": accuracy},
        text=source.say("question", error=error, gamma=num(gamma), accuracy=num(accuracy)),
        table=[["x", num(gamma), num(error), num(accuracy)], ["log₁₀ x", *map(num, logs)]],
        answer={"k": k},
        steps=[
            [source.say("shrinks"), f"{num(gamma)}ᵏ × {error} ≤ {num(accuracy)}"],
            [
                source.say("logarithms"),
                f"k × {term(of_gamma)} + {num(of_error)} ≤ {num(of_accuracy)}",
                f"k ≥ ({num(of_accuracy)} − {num(of_error)}) / {term(of_gamma)} "
                f"≈ {num(round(quotient, 2))}",
            ],
            [source.say("round_up"), f"k = {k}"],
        ],
        mistakes=[
            source.mistake("rounded_down", [k - 1]),
            source.mistake("not_rounded", [quotient]),
            source.mistake("first_error_forgotten", [ceil(of_accuracy / of_gamma)]),
            source.mistake("logs_added", [ceil(abs((of_accuracy + of_error) / of_gamma))]),
        ],
    )
