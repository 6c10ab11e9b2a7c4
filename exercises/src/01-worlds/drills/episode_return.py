"""The return of an episode."""

from collections.abc import Sequence
from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared.pencil import Number, added, num, signed, term

source = Source.of(__file__)


def discounted(rewards: Sequence[Number], gamma: Fraction) -> list[Fraction]:
    return [gamma**delay * reward for delay, reward in enumerate(rewards)]


def episode_return(dice: Dice) -> Problem:
    gamma = dice.decimal("0.4 0.5 0.6 0.8 0.9")
    rewards = [dice.whole(-5, 9) for _ in range(3)] + [dice.pick([-20, -10, -5, 5, 10, 20, 50])]
    worths = discounted(rewards, gamma)
    G = sum(worths)
    products = [f"{num(gamma**delay)} × {term(rewards[delay])}" for delay in (1, 2, 3)]
    return Problem(
        given={"rewards": rewards, "gamma": gamma},
        text=source.say("question", gamma=num(gamma)),
        table=[[source.say("move"), "1", "2", "3", "4"], ["reward", *map(signed, rewards)]],
        answer={"G": G},
        steps=[
            [
                source.say("powers"),
                f"γ² = {num(gamma)} × {num(gamma)} = {num(gamma**2)}",
                f"γ³ = {num(gamma**2)} × {num(gamma)} = {num(gamma**3)}",
            ],
            [
                source.say("add_up"),
                f"G = {num(rewards[0])} + {' + '.join(products)}",
                f"G = {added(worths)} = {num(G)}",
            ],
        ],
        mistakes=[
            source.mistake("first_discounted", [gamma * G]),
            source.mistake("plain_sum", [sum(rewards)]),
            source.mistake("discounted_once", [rewards[0] + gamma * sum(rewards[1:])]),
            source.mistake("backwards", [sum(discounted(rewards[::-1], gamma))]),
        ],
    )
