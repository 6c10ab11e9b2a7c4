"""Lesson 13: Mita's chance of ruin month by month, with insurance and without it."""

from rlcourse.explorers import Explorer, Frame, Slider
from rlcourse.mdp import MDP
from rlcourse.messages import say
from rlcourse.plots import chart
from rlcourse.plots.svg import number
from rlcourse.risk import chance

GOOD, BAD, BREAKDOWN = 5, -1, 0.1
MOST_SAVED, RUINED = 30, -1
MONTHS = (0, 1, 2, 3, 4, 6, 9, 12, 18, 24)


def life(savings: int, repair: int) -> MDP:
    """Mita's months. The insurance costs what the repairs cost on average."""
    bills = {
        "insured": [(1.0, round(BREAKDOWN * repair))],
        "uninsured": [(1 - BREAKDOWN, 0), (BREAKDOWN, repair)],
    }

    def outcomes(saved: int, action: str) -> list[tuple[float, int, int]]:
        profits = [(p / 2, trade - bill) for trade in (GOOD, BAD) for p, bill in bills[action]]
        return [(p, _after(saved, profit), profit) for p, profit in profits]

    return MDP.from_rules(savings, lambda saved: list(bills), outcomes)


def _after(saved: int, profit: int) -> int:
    return RUINED if saved == RUINED else max(min(saved + profit, MOST_SAVED), RUINED)


def view(savings: int, repair: int) -> Frame:
    world = life(int(savings), int(repair))
    curves, table = {}, [[say("ruin.chance"), say("ruin.first_month"), say("ruin.two_years")]]
    for action in world.actions:
        policy = dict.fromkeys(world.states, action)
        risks = [chance(world, policy, lambda saved: saved == RUINED, n) for n in MONTHS]
        curves[say(f"ruin.{action}")] = (MONTHS, risks)
        table.append([say(f"ruin.{action}"), f"{risks[1]:.0%}", f"{risks[-1]:.0%}"])
    instalment = BREAKDOWN * repair
    mean = (GOOD + BAD) / 2 - instalment
    return Frame(
        chart(curves, x=say("ruin.months"), y=say("ruin.chance"), y_range=(0, 1.05)),
        say("ruin.caption", instalment=number(instalment), mean=number(mean)),
        table,
    )


def explorer() -> Explorer:
    return Explorer(
        view,
        Slider("savings", say("ruin.savings"), 0, MOST_SAVED, 1, 6),
        Slider("repair", say("ruin.repair"), 0, 30, 10, 10),
    )
