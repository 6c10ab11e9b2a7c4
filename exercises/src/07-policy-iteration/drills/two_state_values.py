"""The exact values of a policy with two states."""

from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared import pencil
from ...shared.pencil import Rules, num, signed, term

source = Source.of(__file__)


def _solved(a: Fraction, b: Fraction, c: Fraction, d: Fraction, r: list[int]) -> list[Fraction]:
    """The solution of a x − b y = r[0] and −c x + d y = r[1]."""
    return [(d * r[0] + b * r[1]) / (a * d - b * c), (c * r[0] + a * r[1]) / (a * d - b * c)]


def two_state_values(dice: Dice) -> Problem | None:
    gamma = dice.decimal("0.5 0.6 0.75 0.8 0.9")
    P = [pencil.chances(dice, 2), pencil.chances(dice, 2)]
    r = [dice.whole(-20, 30), dice.whole(-20, 30)]
    a, b, c, d = 1 - gamma * P[0][0], gamma * P[0][1], gamma * P[1][0], 1 - gamma * P[1][1]
    A, B = _solved(a, b, c, d, r)
    if A * 10 % 1 or B * 10 % 1:  # the divisions must come out
        return None
    rows = list(zip("AB", r, P, strict=True))
    rules: Rules = {s: {"π": [(p, "A", reward), (q, "B", reward)]} for s, reward, (p, q) in rows}
    left, right = a * d - b * c, d * r[0] + b * r[1]
    return Problem(
        given={"rules": rules, "gamma": gamma},
        text=source.say("question", gamma=num(gamma)),
        table=[["state", "reward", "→ A", "→ B"]]
        + [[state, signed(reward), *map(num, row)] for state, reward, row in rows],
        answer={"V(A)": A, "V(B)": B},
        steps=[
            [source.say("equations")]
            + [
                f"V({s}) = {num(reward)} + {num(gamma)} × ({num(p)} × V(A) + {num(q)} × V(B))"
                for s, reward, (p, q) in rows
            ],
            [
                source.say("collect"),
                f"{num(a)} × V(A) − {num(b)} × V(B) = {num(r[0])}",
                f"−{num(c)} × V(A) + {num(d)} × V(B) = {num(r[1])}",
            ],
            [
                source.say("eliminate", first=num(d), second=num(b)),
                f"({num(d)} × {num(a)} − {num(b)} × {num(c)}) × V(A) = "
                f"{num(d)} × {term(r[0])} + {num(b)} × {term(r[1])}",
                f"V(A) = {num(right)} / {num(left)} = {num(A)}",
            ],
            [
                source.say("substitute"),
                f"V(B) = ({num(r[1])} + {num(c)} × {term(A)}) / {num(d)} = {num(B)}",
            ],
        ],
        mistakes=[
            source.mistake("one_move", r),
            source.mistake("transposed", _solved(a, c, b, d, r)),
            source.mistake("never_leaves", [reward / (1 - gamma) for reward in r]),
            source.mistake("sign_lost", _solved(a, -b, -c, d, r)),
        ],
    )
