"""One round of policy iteration."""

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Part, Problem

from ...shared import pencil
from ...shared.pencil import ACTIONS, Number, num

source = Source.of(__file__)


def improve_once(dice: Dice) -> Problem | None:
    gamma, rules = dice.decimal("0.5 0.6 0.75 0.8 0.9"), pencil.sure_moves(dice, "AB", ACTIONS[:2])
    home, away = dice.shuffled("AB")
    policy = {s: next(a for a in ACTIONS[:2] if rules[s][a][0][1] == home) for s in rules}
    r = {state: rules[state][action][0][2] for state, action in policy.items()}
    stay = r[home] / (1 - gamma)
    V = {state: r[state] + gamma * stay for state in rules}

    def greedy(weight: Number) -> list[str]:
        return [pencil.best(pencil.q_values(rules, state, V, weight)) for state in rules]

    improved = greedy(gamma)
    if not all(improved) or improved == list(policy.values()):  # a tie, or nothing to improve
        return None
    answer: list[Part] = [*V.values(), *improved]
    choosing = [
        source.mistake("by_reward", [*V.values(), *greedy(0)]),
        source.mistake("not_improved", [*V.values(), *policy.values()]),
    ]
    return Problem(
        given={"rules": rules, "policy": policy, "gamma": gamma},
        text=source.say("question", gamma=num(gamma), a=policy["A"], b=policy["B"]),
        table=pencil.rules_table(rules),
        draw=lambda: pencil.graph_of(rules),
        answer=dict(zip(["V(A)", "V(B)", "π(A)", "π(B)"], answer, strict=True)),
        choices=dict.fromkeys(["π(A)", "π(B)"], ACTIONS[:2]),
        steps=[
            [
                source.say("evaluate", home=home, away=away),
                f"V({home}) = {num(r[home])} / (1 − {num(gamma)}) = {num(stay)}",
                pencil.q_working(f"V({away})", rules[away][policy[away]], V, gamma),
            ],
            *(
                [
                    source.say("improve", state=s),
                    *pencil.q_lines(rules, s, V, gamma),
                    f"π({s}) = {action}",
                ]
                for s, action in zip(rules, improved, strict=True)
            ),
        ],
        mistakes=[
            source.mistake("one_move", [*r.values(), None, None]),
            pencil.NO_GAMMA.made_by([*(stay + r[s] * (s == away) for s in rules), None, None]),
            *pencil.those_that_show(answer, choosing),
        ],
    )
