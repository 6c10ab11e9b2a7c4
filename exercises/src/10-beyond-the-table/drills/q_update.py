"""One update of Q-learning."""

from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared import pencil
from ...shared.pencil import ACTIONS, Number, listed, num, signed, term

source = Source.of(__file__)


def q_update(dice: Dice) -> Problem:
    gamma, alpha = dice.decimal(pencil.EASY_GAMMAS), dice.decimal("0.1 0.2 0.25 0.4")
    Q = {state: {action: dice.whole(-3, 12) for action in ACTIONS} for state in "AB"}
    (state, after), action = dice.shuffled("AB"), dice.pick(ACTIONS)
    reward, done = dice.whole(-5, 10), dice.whole(1, 4) == 1
    old, ahead = Q[state][action], max(Q[after].values())

    def towards(target: Number) -> list[Fraction]:
        return [old + alpha * (target - old)]

    target = reward if done else reward + gamma * ahead
    (new,) = towards(target)
    in_target = [
        source.mistake("same_action", towards(reward + gamma * Q[after][action])),
        source.mistake("own_row", towards(reward + gamma * max(Q[state].values()))),
        pencil.NO_GAMMA.made_by(towards(reward + ahead)),
    ]
    label = f"Q({state}, {action})"
    working = f"{num(reward)} + {num(gamma)} × max({listed(Q[after].values())}) = {num(target)}"
    return Problem(
        given={
            "Q": Q,
            "move": (state, action, reward, after, done),
            "alpha": alpha,
            "gamma": gamma,
        },
        text=source.say(
            "question",
            state=state,
            action=action,
            reward=signed(reward),
            after=after,
            gamma=num(gamma),
            alpha=num(alpha),
            ending=source.say("ends" if done else "goes_on"),
        ),
        table=[["Q", *ACTIONS], *([s, *map(num, row.values())] for s, row in Q.items())],
        answer={label: new},
        steps=[
            [source.say("last_target"), f"target = {num(reward)}"]
            if done
            else [source.say("target"), f"target = {working}"],
            [
                source.say("move_towards"),
                f"{label} = {num(old)} + {num(alpha)} × ({num(target)} − {term(old)}) = {num(new)}",
            ],
        ],
        mistakes=[
            source.mistake("whole_way", [target]),
            source.mistake("not_subtracted", [old + alpha * target]),
            source.mistake("weights_swapped", [alpha * old + (1 - alpha) * target]),
            *(
                [source.mistake("done_ignored", towards(reward + gamma * ahead))]
                if done
                else in_target
            ),
        ],
    )
