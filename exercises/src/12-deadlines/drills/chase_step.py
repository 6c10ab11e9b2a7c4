"""One ball of a chase."""

from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared import pencil
from ...shared.pencil import Number, listed, num

source = Source.of(__file__)


def chase_step(dice: Dice) -> Problem | None:
    runs, balls = dice.whole(7, 12), dice.whole(5, 8)
    two = sorted(dice.shuffled(range(7, 20))[:3])  # in twentieths, and rising as fewer are needed
    one = [chance - dice.whole(3, 5) for chance in two]
    push, attack = pencil.chances(dice, 3), pencil.chances(dice, 3)
    if not (one[0] < one[1] < one[2] and push[2] <= Fraction(1, 5) < attack[2] <= Fraction(1, 2)):
        return None
    V = {
        (needed, wickets): Fraction(column[row], 20)
        for row, needed in enumerate([runs, runs - 1, runs - 4])
        for wickets, column in [(1, one), (2, two)]
    }
    shots = {"push": (1, push), "attack": (4, attack)}

    def step(no_run: Number, out: Number) -> list[Fraction]:
        Q = [p * no_run + q * V[runs - n, 2] + r * out for n, (p, q, r) in shots.values()]
        return [*Q, max(Q)]

    *Q, best = step(V[runs, 2], V[runs, 1])
    steps = []
    for (shot, (score, chances)), q in zip(shots.items(), Q, strict=True):
        ahead = [V[runs, 2], V[runs - score, 2], V[runs, 1]]
        products = " + ".join(f"{num(p)} × {num(v)}" for p, v in zip(chances, ahead, strict=True))
        sentence = source.say("shot", shot=shot, runs=runs, fewer=runs - score)
        steps.append([sentence, f"Q({shot}) = {products} = {num(q)}"])
    return Problem(
        given={"runs": runs, "shots": shots, "V": V},
        text=source.say(
            "question",
            runs=runs,
            balls=balls,
            later=balls - 1,
            push=listed(push),
            attack=listed(attack),
        ),
        table=[[source.say("needed"), source.say("one_wicket"), source.say("two_wickets")]]
        + [[num(n), num(V[n, 1]), num(V[n, 2])] for n in (runs - 4, runs - 1, runs)],
        answer={"Q(push)": Q[0], "Q(attack)": Q[1], "V": best},
        steps=[*steps, [source.say("choose"), f"V = max({listed(Q)}) = {num(best)}"]],
        mistakes=[
            source.mistake("out_loses", step(V[runs, 2], 0)),
            source.mistake("wicket_kept", step(V[runs, 2], V[runs, 2])),
            source.mistake("no_run_dropped", step(0, V[runs, 1])),
            source.mistake("mean_of_actions", [*Q, (Q[0] + Q[1]) / 2]),
        ],
    )
