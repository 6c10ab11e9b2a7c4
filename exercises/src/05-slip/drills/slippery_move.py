"""One move on a slippery floor."""

from fractions import Fraction
from itertools import product

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem
from rlcourse.worlds.grid import HEADINGS, MOVES, gridworld

from ...shared import pencil
from ...shared.pencil import num, signed, term

source = Source.of(__file__)

WAYS = ["up", "down", "left", "right"]


def slippery_move(dice: Dice) -> Problem | None:
    goal, pit, wall, *floor = dice.shuffled(list(product(range(3), repeat=2)))
    cell, headings = floor[0], HEADINGS[dice.whole(0, 3)]
    aims = [(cell[0] + MOVES[way][0], cell[1] + MOVES[way][1]) for way in headings]
    pays = {goal: 10, pit: -10}
    ends = [aim in pays for aim in aims]
    bumps = [aim not in pays and aim not in floor for aim in aims]
    if sum(ends) != 1 or sum(bumps) != 1:
        return None
    gamma, slip = dice.decimal("0.5 0.8 0.9"), dice.decimal("0.1 0.2 0.3 0.4")
    V = {place: dice.whole(-3, 9) for place in sorted(floor)}
    chances = [1 - slip, slip / 2, slip / 2]
    rewards = [pays.get(aim, -1) for aim in aims]
    values = [0 if aim in pays else V.get(aim, V[cell]) for aim in aims]
    worths = [r + gamma * value for r, value in zip(rewards, values, strict=True)]
    rows = list(zip(headings, chances, rewards, values, worths, strict=True))
    Q = Fraction(sum(p * worth for _, p, _, _, worth in rows))
    bump, end = bumps.index(True), ends.index(True)
    letters = {goal: "G", pit: "X", wall: "#"}
    layout = ["".join(letters.get((row, x), ".") for x in range(3)) for row in range(3)]
    by_state = {3 * row + column: value for (row, column), value in V.items()}
    return Problem(
        given={
            "layout": layout,
            "V": V,
            "cell": cell,
            "action": headings[0],
            "slip": slip,
            "gamma": gamma,
        },
        text=source.say(
            "question",
            cell=cell,
            way=source.say(WAYS[headings[0]]),
            slip=num(slip),
            gamma=num(gamma),
        ),
        draw=lambda: pencil.grid_of(gridworld(layout), by_state, [3 * cell[0] + cell[1]]),
        answer={"Q": Q},
        steps=[
            [source.say("chances"), *(f"{source.say(WAYS[way])}: {num(p)}" for way, p, *_ in rows)],
            [source.say("worths")]
            + [
                f"{source.say(WAYS[way])}: "
                + (f"−1 + {num(gamma)} × {term(value)} = {num(worth)}" if r == -1 else signed(r))
                for way, _, r, value, worth in rows
            ],
            [
                source.say("weigh"),
                f"Q = {' + '.join(f'{num(p)} × {term(w)}' for _, p, _, _, w in rows)} = {num(Q)}",
            ],
        ],
        mistakes=[
            source.mistake("no_slip", [worths[0]]),
            source.mistake("not_halved", [Q + slip / 2 * (worths[1] + worths[2])]),
            source.mistake("bump_dropped", [Q - chances[bump] * worths[bump]]),
            source.mistake("bump_worthless", [Q - chances[bump] * gamma * V[cell]]),
            source.mistake("end_charged", [Q - chances[end]]),
            pencil.NO_GAMMA.made_by([sum(p * (r + value) for _, p, r, value, _ in rows)]),
            pencil.PLAIN_MEAN.made_by([sum(worths) / Fraction(3)]),
        ],
    )
