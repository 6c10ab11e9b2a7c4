"""A world's states by name, each with its value and action."""

from math import ceil

import numpy as np

from rlcourse import validate
from rlcourse.mdp import MDP
from rlcourse.messages import say
from rlcourse.plots.picture import Picture, sheet
from rlcourse.plots.svg import line, number, paragraph, text, text_width, wrapped

ROW, WIDTH = 22, 340  # pixels
PAGE = 50
"""The states on one page of a table."""
MOST_LETTERS, MOST_ACTIONS = 200, 12


def label(name: object) -> str:
    """A name as it is written in a picture. It is cut short after `MOST_LETTERS` letters."""
    words = str(name)
    return words if len(words) <= MOST_LETTERS else f"{words[:MOST_LETTERS]}…"


def state_name(world: MDP, state: int) -> str:
    return label(world.states[state]) if world.stored.names.given else f"s{state}"


def action_name(world: MDP, action: int) -> str:
    return label(world.actions[action]) if world.stored.names.given else f"a{action}"


def sample(world: MDP, most: int) -> list[int]:
    """At most this many states, evenly spread, with the start among them."""
    spread = np.linspace(0, world.n_states - 1, min(most, world.n_states)).round().astype(int)
    spread[np.abs(spread - world.start).argmin()] = world.start
    return spread.tolist()


def on_page(world: MDP, page: int) -> list[int]:
    """The states of one page. Pages are counted from 1."""
    page = validate.whole("page", page, 1, ceil(world.n_states / PAGE))
    return list(range(world.n_states)[(page - 1) * PAGE : page * PAGE])


def table(
    world: MDP, V: np.ndarray | None, chosen: np.ndarray | None, states: list[int]
) -> Picture:
    """A row for each of these states. With no policy, the last column lists the allowed actions."""
    listed = np.isfinite(world.rewards) if chosen is None else chosen
    columns = {"state": [state_name(world, s) for s in states]}
    if V is not None:
        columns["value"] = [number(V[s]) for s in states]
    columns["action"] = [
        say("plots.over") if world.terminal[s] else _actions(world, listed[s]) for s in states
    ]
    widths = _widths(columns)
    lefts = np.cumsum([18, *(width + 16 for width in widths.values())]).tolist()
    body, y = "", 0.0
    for state, cells in zip(
        [None, *states], [columns, *zip(*columns.values(), strict=True)], strict=True
    ):
        lines = [
            wrapped(cell, width, 14) for cell, width in zip(cells, widths.values(), strict=True)
        ]
        for heading, left, words in zip(columns, lefts, lines, strict=False):
            x, anchor = (left + widths[heading], "end") if heading == "value" else (left, "start")
            body += paragraph(x, y, words, ROW, 14, anchor, opacity=0.7 if state is None else None)
        if state == world.start:
            body += text(8, y + ROW / 2, "▸", 14)
        y += ROW * max(map(len, lines))
        body += line(f"M4 {y}H{lefts[-1] - 10:.0f}", opacity=0.4 if state is None else 0.12)
    notes = [say("plots.start")] if world.start in states else []
    if len(states) < world.n_states:
        pages = ceil(world.n_states / PAGE)
        notes.append(say("plots.some_states", shown=len(states), states=world.n_states))
        notes.append(say("plots.pages" if pages > 1 else "plots.one_page", pages=pages))
    note = wrapped(" ".join(notes), WIDTH - 10, 12)
    body += paragraph(4, y + 4, note, 16, 12, opacity=0.7)
    width = max(lefts[-1] - 6, *(text_width(words, 12) + 8 for words in note))
    return sheet(body, width, y + 10 + 16 * len(note), "")


def _widths(columns: dict[str, list[str]]) -> dict[str, float]:
    """Each column's width. If they do not fit, the names share the room and are wrapped."""
    widths = {
        heading: max(text_width(words, 14) for words in [heading, *cells])
        for heading, cells in columns.items()
    }
    room = WIDTH - 12 - 16 * len(widths) - widths.get("value", 0)
    state, action = widths["state"], widths["action"]
    widths["state"] = min(state, max(room / 2, room - action))
    widths["action"] = min(action, room - widths["state"])
    return widths


def _actions(world: MDP, marked: np.ndarray) -> str:
    actions = np.flatnonzero(marked).tolist()
    names = [action_name(world, action) for action in actions[:MOST_ACTIONS]]
    if len(actions) > MOST_ACTIONS:
        names[-2:] = ["…", action_name(world, actions[-1])]
    return ", ".join(names)
