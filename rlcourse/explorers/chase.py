"""Lesson 12: when to attack in a cricket chase, as the balls run down."""

from functools import lru_cache

import numpy as np

from rlcourse.bellman import q_values
from rlcourse.explorers import Explorer, Frame, Player, Slider
from rlcourse.mdp import MDP
from rlcourse.messages import say
from rlcourse.plots.picture import Picture, sheet
from rlcourse.plots.svg import BLUE, INK, ORANGE, line, tag, text
from rlcourse.solve import backward_induction

BALLS, RUNS, WICKETS = 12, 24, 4
WIDE, HIGH, LEFT = 12, 28, 40  # pixels: a state's box, and the margin for the wickets
State = tuple[int, int]

SHOTS = ("push", "attack", "lost")


def chase(risk: float) -> MDP:
    """The lesson's chase has a risk of 0.25. More risk leaves fewer balls with no run."""
    scores = {"push": {0: 0.3, 1: 0.5, 2: 0.15}, "attack": {0: 0.55 - risk, 4: 0.25, 6: 0.2}}
    out = {"push": 0.05, "attack": risk}

    def actions(state: State) -> list[str]:
        return ["push", "attack"] if min(state) > 0 else []

    def outcomes(state: State, shot: str) -> list[tuple[float, State, float]]:
        runs, wickets = state
        results = [(out[shot], (runs, wickets - 1), 0.0)]
        for score, probability in scores[shot].items():
            results.append((probability, (max(runs - score, 0), wickets), float(score >= runs)))
        return results

    return MDP.from_rules((RUNS, WICKETS), actions, outcomes)


@lru_cache(maxsize=16)
def _solved(risk: float) -> tuple[MDP, np.ndarray]:
    world = chase(risk)
    return world, backward_induction(world, 1, 1e-6, BALLS).tables


def view(bowled: int, runs: int, wickets: int, risk: float) -> Frame:
    left, picked = BALLS - int(bowled), (int(runs), int(wickets))
    world, tables = _solved(round(risk, 6))
    Q = q_values(world, tables[left - 1], gamma=1)
    best = {
        state: str(world.actions[row.argmax()]) if row.max() > 0 else "lost"
        for state, row in zip(world.states, Q, strict=True)
        if isinstance(state, tuple) and min(state) > 0
    }
    table = [[say("chase.this_ball"), say("chase.chance")]]
    for shot, chance in zip(world.actions, Q[world.number_of(picked)], strict=True):
        table.append([say(f"chase.shots.{shot}"), f"{chance:.3f}" + " ←" * (shot == best[picked])])
    caption = say("chase.situation", runs=picked[0], left=left, wickets=picked[1])
    return Frame(_map(best, picked, left), caption, table)


def _map(best: dict[State, str], picked: State, left: int) -> Picture:
    def corner(runs: int, wickets: int) -> tuple[int, int]:
        return LEFT + WIDE * (runs - 1), 4 + HIGH * (WICKETS - wickets)

    floor = 4 + HIGH * WICKETS
    body = "".join(_box(*corner(*state), shot) for state, shot in best.items())
    body += line("M{} {}".format(*corner(*picked)) + f"h{WIDE}v{HIGH}h-{WIDE}z", INK, 2.5)
    for runs in (1, *range(4, RUNS + 1, 4)):
        body += text(corner(runs, 1)[0] + WIDE / 2, floor + 12, runs, 12)
    for wickets in range(1, WICKETS + 1):
        body += text(LEFT - 9, corner(1, wickets)[1] + HIGH / 2, wickets, 12)
    body += text(LEFT + WIDE * RUNS / 2, floor + 31, say("chase.needed"))
    body += text(-floor / 2, 12, say("chase.in_hand"), transform="rotate(-90)")
    for i, shot in enumerate(SHOTS):
        x = LEFT + 100 * i
        body += _box(x, floor + 46, shot) + text(
            x + 18, floor + 60, say(f"chase.shots.{shot}"), text_anchor="start"
        )
    return sheet(body, LEFT + WIDE * RUNS + 12, floor + 82, say("chase.title", left=left))


def _box(x: int, y: int, shot: str) -> str:
    """An attack has a dot as well as a colour, for those who can't tell the colours apart."""
    colour = {"push": BLUE, "attack": ORANGE, "lost": "none"}[shot]
    size = {"x": x, "y": y, "width": WIDE, "height": HIGH}
    box = tag("rect", fill=colour, fill_opacity=0.55, stroke=INK, stroke_opacity=0.2, **size)
    return box + (tag("circle", cx=x + WIDE / 2, cy=y + HIGH / 2, r=2) if shot == "attack" else "")


def explorer() -> Explorer:
    return Explorer(
        view,
        Player("bowled", say("chase.bowled"), BALLS - 1),
        Slider("runs", say("chase.needed"), 1, RUNS, 1, 14),
        Slider("wickets", say("chase.in_hand"), 1, WICKETS, 1, 2),
        Slider("risk", say("chase.risk"), 0.05, 0.5, 0.05, 0.25),
    )
