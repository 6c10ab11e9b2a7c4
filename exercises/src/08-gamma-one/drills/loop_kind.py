"""What a loop does to a world."""

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

from ...shared import pencil
from ...shared.pencil import END, Outcome, added, num

source = Source.of(__file__)


def loop_kind(dice: Dice) -> Problem | None:
    case = dice.pick("abcd")
    lap = {"b": dice.whole(1, 4), "d": 0}.get(case, -dice.whole(1, 4))
    rewards = [dice.whole(-15, 15), dice.whole(-15, 15)]
    rewards.append(lap - sum(rewards))
    if max(rewards) <= 0:
        return None
    rules: dict[str, dict[str, list[Outcome]]] = {
        state: {"a1": [(1, after, reward)]}
        for state, after, reward in zip("ABC", "BCA", rewards, strict=True)
    }
    way_out = case in "ad" or (case == "b" and dice.whole(0, 2) > 0)
    if way_out:
        rules["C"]["a2"] = [(1, END, dice.whole(-20, 20))]
    mistaken_for = {
        "a": {"can_leave": "c", "one_gain": "b"},
        "b": {"need_not_leave": "a"} if way_out else {"endless_is_bad": "c"},
        "c": {"cannot_leave": "a", "one_gain": "b"},
        "d": {"free_is_safe": "a", "one_gain": "b"},
    }[case]
    return Problem(
        given={"rules": rules},
        text=source.say("question"),
        table=pencil.rules_table(rules),
        draw=lambda: pencil.graph_of(rules),
        answer={"L": lap, source.say("case"): case},
        choices={source.say("case"): list("abcd")},
        steps=[
            [source.say("lap"), f"L = {added(rewards)} = {num(lap)}"],
            [source.say(f"because_{case}"), f"{source.say('case')} = {case}"],
        ],
        mistakes=[source.mistake(key, [lap, wrong]) for key, wrong in mistaken_for.items()],
    )
