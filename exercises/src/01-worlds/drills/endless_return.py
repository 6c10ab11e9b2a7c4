"""A return that never ends."""

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared.pencil import num, signed, term

source = Source.of(__file__)


def endless_return(dice: Dice) -> Problem:
    gamma = dice.decimal("0.5 0.6 0.75 0.8 0.9")
    first, second, later = dice.whole(-12, 12), dice.whole(-12, 12), dice.whole(-6, 12)
    stream = later / (1 - gamma)
    start, from_second = first + gamma * second, second + gamma * stream
    G = first + gamma * from_second
    return Problem(
        given={"rewards": [first, second, later], "gamma": gamma},
        text=source.say(
            "question",
            first=signed(first),
            second=signed(second),
            later=signed(later),
            gamma=num(gamma),
        ),
        answer={"G": G},
        steps=[
            [source.say("stream"), f"{num(later)} / (1 − {num(gamma)}) = {num(stream)}"],
            [
                source.say("walk_back"),
                f"{num(second)} + {num(gamma)} × {term(stream)} = {num(from_second)}",
                f"G = {num(first)} + {num(gamma)} × {term(from_second)} = {num(G)}",
            ],
        ],
        mistakes=[
            source.mistake("first_discounted", [gamma * G]),
            source.mistake("stream_now", [start + stream]),
            source.mistake("stream_mistimed", [start + gamma**3 * stream]),
            source.mistake("stream_once", [start + gamma**2 * later]),
        ],
    )
