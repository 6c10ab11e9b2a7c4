"""A small world as a column of boxes, one for each state, joined by arrows.

Every label has its own line inside a box, and the arrows run beside the boxes, so that nothing
overlaps whatever the names are. It is as narrow as a phone.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from rlcourse.mdp import MDP
from rlcourse.messages import say
from rlcourse.plots.charts import COLOURS
from rlcourse.plots.graphs import Edge, value_fill
from rlcourse.plots.picture import Picture, sheet
from rlcourse.plots.svg import INK, line, number, paragraph, tag, text, text_width, wrapped
from rlcourse.plots.tables import action_name, state_name

MOST_STATES, MOST_MOVES = 12, 48
WIDTH, LINE, LANE = 236, 19, 9  # pixels: a box, a line of text, and from one arrow to the next


def diagram(
    world: MDP,
    moves: Sequence[Edge],
    V: np.ndarray | None,
    highlight: Sequence[int],
    walked: set[tuple[int, int]],
    scale: float | None,
) -> Picture:
    """Each box holds a state's name and value, and under each action a line for each outcome."""
    targets = sorted({move.next_state for move in moves})
    colour = {state: COLOURS[lane % len(COLOURS)] for lane, state in enumerate(targets)}
    exits: dict[int, list[tuple[float, bool]]] = {state: [] for state in targets}
    tops, body, y = [], "", 6.0
    for state in range(world.n_states):
        tops.append(y)
        heading, y = _heading(world, state, V, scale, y)
        body += heading
        own = (move for move in moves if move.state == state)
        for action, outcomes in groupby(own, key=lambda move: move.action):
            name = wrapped(action_name(world, action), WIDTH - 24)
            body += paragraph(14, y, name, LINE, font_weight="bold")
            y += LINE * len(name)
            for move in outcomes:
                exits[move.next_state].append((y + LINE / 2, (state, move.next_state) in walked))
                lines = wrapped(_outcome(world, move), WIDTH - 28, 12)
                body += paragraph(22, y, lines, LINE, 12)
                y += LINE * len(lines)
        if world.terminal[state]:
            body += paragraph(14, y, [say("plots.over")], LINE, opacity=0.7)
            y += LINE
        box = {"x": 6, "y": tops[-1], "width": WIDTH, "height": y + 4 - tops[-1], "rx": 5}
        body += tag(
            "rect", **box, fill="none", stroke=INK, stroke_width=4 if state in highlight else 1
        )
        y += 16
    for lane, state in enumerate(targets):
        body += _arrow(WIDTH + 24 + LANE * lane, exits[state], tops[state] + 12, colour[state])
    key = wrapped(say("plots.outcome_key"), WIDTH + 60, 12)
    body += paragraph(6, y - 8, key, 16, 12, opacity=0.7)
    return sheet(body, WIDTH + max(LANE * len(targets) + 24, 70), y + 16 * len(key), "")


def _heading(
    world: MDP, state: int, V: np.ndarray | None, scale: float | None, top: float
) -> tuple[str, float]:
    """The top of a box, shaded by its value, and the height at which it ends."""
    value = "" if V is None else number(V[state])
    name = ("▸ " if state == world.start else "") + state_name(world, state)
    lines = wrapped(name, WIDTH - 24 - text_width(value, 14), 14)
    height = LINE * len(lines) + 6
    fill = value_fill(V, state, scale)
    drawn = tag("rect", x=6, y=top, width=WIDTH, height=height, rx=5, **fill)
    drawn += line(f"M6 {top + height}h{WIDTH}", opacity=0.3) + paragraph(
        12, top + 3, lines, LINE, 14
    )
    if value:
        drawn += text(WIDTH, top + 3 + LINE / 2, value, 14, text_anchor="end")
    return drawn, top + height + 3


def _outcome(world: MDP, move: Edge) -> str:
    chance = f"{100 * move.probability:.3g}%"
    return f"{chance}: {number(move.reward, '+')} → {state_name(world, move.next_state)}"


def _arrow(x: float, exits: list[tuple[float, bool]], tip: float, colour: str) -> str:
    """All the ways into one state share a lane. A dot marks where each joins it."""
    edge, heights = WIDTH + 6, [tip, *(y for y, _ in exits)]
    drawn = line(f"M{x} {min(heights)}V{max(heights)}M{x} {tip}H{edge + 8}", colour, 1.6)
    for y, is_walked in exits:
        drawn += line(f"M{edge} {y}H{x}", colour, 4 if is_walked else 1.6)
        drawn += tag("circle", cx=x, cy=y, r=2.6, fill=colour)
    return drawn + tag("path", d=f"M{edge + 1} {tip}l10 -4.5v9z", fill=colour)
