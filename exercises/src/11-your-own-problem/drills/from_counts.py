"""Probabilities from counts."""

from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared import pencil
from ...shared.pencil import ACTIONS, num, signed, term

source = Source.of(__file__)


def from_counts(dice: Dice) -> Problem | None:
    gamma, reward, action = dice.decimal("0.5 0.8 0.9"), dice.whole(-5, 9), dice.pick(ACTIONS[:2])
    V = {state: dice.whole(-5, 20) for state in "ABC"}
    counts = {}
    for name in ACTIONS[:2]:
        tries = dice.pick([20, 25, 50])
        low, high = sorted(dice.shuffled(range(1, tries))[:2])
        counts[name] = {"A": low, "B": high - low, "C": tries - high}
    row, tries = counts[action], sum(counts[action].values())
    if not (likeliest := pencil.best(row)):
        return None
    P = {state: Fraction(count, tries) for state, count in row.items()}
    ahead = sum(P[state] * V[state] for state in V)
    Q = reward + gamma * ahead
    products = " + ".join(f"{num(P[state])} × {term(V[state])}" for state in V)
    return Problem(
        given={"counts": row, "reward": reward, "V": V, "gamma": gamma},
        text=source.say(
            "question",
            action=action,
            reward=signed(reward),
            values=pencil.values_text(V),
            gamma=num(gamma),
        ),
        table=[["action", "→ A", "→ B", "→ C"]]
        + [[name, *map(num, seen.values())] for name, seen in counts.items()],
        answer={"P": P["A"], "Q": Q},
        steps=[
            [source.say("shares", action=action, tries=tries)]
            + [f"{s}: {'P = ' if s == 'A' else ''}{row[s]} / {tries} = {num(P[s])}" for s in V],
            [
                source.say("back_up"),
                f"{products} = {num(ahead)}",
                f"Q = {num(reward)} + {num(gamma)} × {term(ahead)} = {num(Q)}",
            ],
        ],
        mistakes=[
            source.mistake(
                "all_counts",
                [Fraction(row["A"], sum(sum(c.values()) for c in counts.values())), None],
            ),
            source.mistake(
                "by_column", [Fraction(row["A"], counts["a1"]["A"] + counts["a2"]["A"]), None]
            ),
            source.mistake("likeliest_only", [P["A"], reward + gamma * V[likeliest]]),
            pencil.PLAIN_MEAN.made_by([P["A"], reward + gamma * sum(V.values()) / 3]),
            pencil.NO_GAMMA.made_by([P["A"], reward + ahead]),
        ],
    )
