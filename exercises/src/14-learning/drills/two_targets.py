"""The targets of Q-learning and of SARSA, for one move."""

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem, num

from ...shared import pencil
from ...shared.pencil import ACTIONS, listed, signed, term

source = Source.of(__file__)


def two_targets(dice: Dice) -> Problem:
    gamma, reward = dice.decimal(pencil.EASY_GAMMAS), dice.whole(-5, 9)
    row = dict(zip(ACTIONS, dice.shuffled(range(-20, 15)), strict=False))
    action = dice.pick([action for action in ACTIONS if action != pencil.best(row)])
    best, picked = max(row.values()), row[action]
    q_learning, sarsa = reward + gamma * best, reward + gamma * picked
    start = f"{num(reward)} + {num(gamma)} ×"
    return Problem(
        given={"row": row, "action": action, "reward": reward, "gamma": gamma},
        text=source.say("question", reward=signed(reward), action=action, gamma=num(gamma)),
        table=[["Q", *ACTIONS], ["B", *map(num, row.values())]],
        answer={"Q-learning": q_learning, "SARSA": sarsa},
        steps=[
            [
                source.say("q_learning"),
                f"Q-learning = {start} max({listed(row.values())}) = {num(q_learning)}",
            ],
            [source.say("sarsa"), f"SARSA = {start} {term(picked)} = {num(sarsa)}"],
        ],
        mistakes=[
            source.mistake("exchanged", [sarsa, q_learning]),
            source.mistake("both_max", [q_learning, q_learning]),
            pencil.NO_GAMMA.made_by([reward + best, reward + picked]),
        ],
    )
