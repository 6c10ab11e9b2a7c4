"""One Q-value."""

from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared import pencil
from ...shared.pencil import added, num, signed, term

source = Source.of(__file__)


def one_q_value(dice: Dice) -> Problem:
    gamma, ending = dice.decimal(pencil.EASY_GAMMAS), dice.whole(0, 2)
    rows = [
        (p, dice.whole(-5, 10), dice.whole(-4, 12), number == ending)
        for number, p in enumerate(pencil.chances(dice, 3))
    ]
    outcomes = [(p, r, 0 if done else V) for p, r, V, done in rows]
    worths = [r + gamma * V for _, r, V in outcomes]
    shares = [p * (r + gamma * V) for p, r, V in outcomes]
    products = [f"{num(p)} × {term(r + gamma * V)}" for p, r, V in outcomes]
    return Problem(
        given={"rows": rows, "gamma": gamma},
        text=source.say("question", gamma=num(gamma)),
        table=[[pencil.source.say("chance"), "reward", "V", "done"]]
        + [[num(p), signed(r), num(V), str(done)] for p, r, V, done in rows],
        answer={"Q": sum(shares)},
        steps=[
            [source.say("each_outcome")]
            + [
                f"{num(r)} (done)"
                if done
                else f"{num(r)} + {num(gamma)} × {term(V)} = {num(r + gamma * V)}"
                for _, r, V, done in rows
            ],
            [
                source.say("weigh"),
                f"Q = {' + '.join(products)}",
                f"Q = {added(shares)} = {num(sum(shares))}",
            ],
        ],
        mistakes=[
            source.mistake("done_ignored", [sum(p * (r + gamma * V) for p, r, V, _ in rows)]),
            source.mistake("done_dropped", [sum(shares) - shares[ending]]),
            pencil.NO_GAMMA.made_by([sum(p * (r + V) for p, r, V in outcomes)]),
            pencil.REWARD_DISCOUNTED.made_by([sum(p * gamma * (r + V) for p, r, V in outcomes)]),
            source.mistake("chance_on_reward", [sum(p * r + gamma * V for p, r, V in outcomes)]),
            pencil.PLAIN_MEAN.made_by([sum(worths) / Fraction(3)]),
            source.mistake("best_outcome", [max(worths)]),
        ],
    )
