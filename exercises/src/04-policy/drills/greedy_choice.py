"""The greedy policy."""

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared import pencil
from ...shared.pencil import ACTIONS, num, signed

source = Source.of(__file__)


def greedy_choice(dice: Dice) -> Problem | None:
    gamma, rules = dice.decimal("0.3 0.4 0.5 0.6"), pencil.sure_moves(dice, "ABC", ACTIONS)
    V = dict(zip(rules, dice.shuffled(range(21)), strict=False))
    policy, by_reward, undiscounted = (
        [pencil.best(pencil.q_values(rules, state, V, weight)) for state in rules]
        for weight in (gamma, 0, 1)
    )
    by_value = [pencil.best({a: V[moves[a][0][1]] for a in moves}) for moves in rules.values()]
    if not all([*policy, *by_reward, *undiscounted, *by_value]):  # a tie
        return None
    answer = {f"π({state})": action for state, action in zip(rules, policy, strict=True)}
    return Problem(
        given={"rules": rules, "V": V, "gamma": gamma},
        text=source.say("question", gamma=num(gamma)),
        table=[["state", "V", *ACTIONS]]
        + [
            [state, num(V[state]), *(f"{signed(r)} →\u00a0{t}" for ((_, t, r),) in moves.values())]
            for state, moves in rules.items()
        ],
        answer=answer,
        choices=dict.fromkeys(answer, ACTIONS),
        steps=[
            [
                source.say("compare", state=state),
                *pencil.q_lines(rules, state, V, gamma),
                f"π({state}) = {a}",
            ]
            for state, a in zip(rules, policy, strict=True)
        ],
        mistakes=[
            source.mistake("by_next_value", by_value),
            source.mistake("by_reward", by_reward),
            pencil.NO_GAMMA.made_by(undiscounted),
        ],
    )
