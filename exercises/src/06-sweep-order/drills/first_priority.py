"""Which state prioritized sweeping takes first."""

from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Part, Problem

from ...shared import pencil
from ...shared.pencil import ACTIONS, Values, num, term

source = Source.of(__file__)


def first_priority(dice: Dice) -> Problem | None:
    gamma, rules = dice.decimal("0.5 0.6 0.8 0.9"), pencil.sure_moves(dice, "ABC", ACTIONS[:2])
    V = {state: dice.whole(0, 15) for state in rules}
    new = {state: pencil.backup(rules, state, V, gamma) for state in rules}

    def distances(backups: Values) -> list[Part | None]:
        return [*(abs(Fraction(backups[state] - V[state])) for state in rules), None]

    priority = {state: abs(new[state] - V[state]) for state in rules}
    if not (first := pencil.best(priority)):
        return None
    return Problem(
        given={"rules": rules, "V": V, "gamma": gamma},
        text=source.say("question", gamma=num(gamma), values=pencil.values_text(V)),
        table=pencil.rules_table(rules),
        answer={
            **{f"priority({s})": size for s, size in priority.items()},
            source.say("first"): first,
        },
        choices={source.say("first"): list(rules)},
        steps=[
            [
                source.say("would_move", state=s),
                *pencil.backup_lines(f"backup({s})", rules, s, V, gamma),
                f"priority({s}) = |{num(new[s])} − {term(V[s])}| = {num(priority[s])}",
            ]
            for s in rules
        ]
        + [[source.say("largest"), f"{source.say('first')} = {first}"]],
        mistakes=[
            source.mistake("sign_kept", [*(new[state] - V[state] for state in rules), None]),
            source.mistake("backup_as_priority", [*new.values(), None]),
            source.mistake("written_early", distances(pencil.swept(rules, V, gamma, "ABC"))),
            pencil.NO_GAMMA.made_by(distances({s: pencil.backup(rules, s, V, 1) for s in rules})),
        ],
    )
