"""A policy as a map, where states are numbers or tuples. Each action has a colour."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from math import ceil
from numbers import Real
from string import ascii_uppercase
from typing import Any

import numpy as np

from rlcourse.mdp import MDP
from rlcourse.messages import say
from rlcourse.plots.charts import COLOURS
from rlcourse.plots.picture import Picture, note, sheet
from rlcourse.plots.svg import BLUE, GREY, ORANGE, paragraph, tag, text, text_width, wrapped
from rlcourse.plots.tables import label

MOST_MAPS, MOST_CELLS = 4, 150  # maps in one picture, and cells along one side
WIDTH = 325  # pixels, which a phone has room for
PALETTE = [colour for colour in COLOURS if colour != GREY]
Look = tuple[str, float, str]
"""How an action is drawn: its colour, its opacity, and what is written in its cells."""


def places(world: MDP, chosen: np.ndarray) -> dict[tuple[Any, ...], int]:
    """The number of each state in which the policy acts, by the state's name as a tuple.

    Empty unless the names are all numbers, or all tuples of one length.
    """
    acts = chosen.any(axis=1) & ~world.terminal
    names = {world.states[s]: s for s in np.flatnonzero(acts).tolist()}
    if not all(isinstance(name, tuple | Real) for name in names):
        return {}
    found = {name if isinstance(name, tuple) else (name,): s for name, s in names.items()}
    return found if len(set(map(len, found))) == 1 and () not in found else {}


def policy_maps(
    world: MDP,
    chosen: np.ndarray | None,
    map_of: Sequence[int] | None = None,
    fixed: Mapping[int, Any] | None = None,
) -> list[Picture]:
    """Maps whose rows and columns are the parts `map_of`, or else the two that vary most.

    The other parts choose the map. Those in `fixed` have just one value.
    """
    at = {} if chosen is None else places(world, chosen)
    if chosen is None or not at:
        raise ValueError(say("plots.no_map"))
    seen = [_in_order(part) for part in zip(*at, strict=True)]
    fixed = {} if fixed is None else fixed
    axes = _axes(seen, map_of, fixed)
    at = {place: s for place, s in at.items() if all(place[i] == x for i, x in fixed.items())}
    if not at:
        raise ValueError(say("plots.none_fixed", fixed=fixed))
    policy = chosen.argmax(axis=1)
    looks = _looks(world, sorted({int(policy[s]) for s in at.values()}))
    maps: dict[tuple[Any, ...], dict[tuple[Any, Any], Look]] = {}
    for place, s in at.items():
        rest = tuple(x for part, x in enumerate(place) if part not in axes)
        row = place[axes[0]] if len(axes) == 2 else ""
        maps.setdefault(rest, {})[row, place[axes[-1]]] = looks[policy[s]]
    rows = seen[axes[0]] if len(axes) == 2 else [""]
    shown = _in_order(maps)[:: ceil(len(maps) / MOST_MAPS)]
    pictures = [_map(maps[rest], rows, seen[axes[-1]], _heading(axes, rest)) for rest in shown]
    pictures.append(_key(world, looks))
    if len(seen) > 2:
        others = [part for part in range(len(seen)) if part not in axes]
        example = f"map_of={tuple(axes)}, fixed={dict(zip(others, shown[0], strict=True))}"
        pictures.append(note(say("plots.maps", shown=len(shown), maps=len(maps), example=example)))
    return pictures


def _in_order(values: Iterable[Any]) -> list[Any]:
    """Each value once: sorted if they can be, and else as they come."""
    distinct = list(dict.fromkeys(values))
    try:
        return sorted(distinct)
    except TypeError:
        return distinct


def _axes(seen: list[list[Any]], map_of: Any, fixed: Any) -> list[int]:
    """The parts of a state that are a map's rows and columns, or its columns alone."""
    parts = list(range(len(seen)))
    if not isinstance(fixed, Mapping) or not all(part in parts for part in fixed):
        raise ValueError(say("plots.bad_fixed", last=parts[-1]))
    free = [part for part in parts if part not in fixed]
    if map_of is None:
        map_of = sorted(sorted(free, key=lambda part: -len(seen[part]))[:2])
    axes = list(map_of) if np.iterable(map_of) else [map_of]
    if len(axes) not in (1, 2) or not all(part in free and axes.count(part) == 1 for part in axes):
        raise ValueError(say("plots.bad_map_of", last=parts[-1]))
    return [int(part) for part in axes]


def _heading(axes: list[int], rest: tuple[Any, ...]) -> str:
    """Such as "state = (row, column, 3)"."""
    if len(axes) + len(rest) == 1:
        return say("plots.action_by_state")
    words = {axes[0]: say("plots.row"), axes[-1]: say("plots.column")}
    others = map(label, rest)
    parts = (words.get(part) or next(others) for part in range(len(axes) + len(rest)))
    return f"state = ({', '.join(parts)})"


def _looks(world: MDP, used: list[int]) -> dict[int, Look]:
    """Actions that are amounts are shaded by their size. Others get a colour and a letter."""
    names: list[Any] = [world.actions[action] for action in used]
    if all(isinstance(name, Real) and not isinstance(name, bool) for name in names):
        largest = max(map(abs, names)) or 1
        return {
            action: (ORANGE if name < 0 else BLUE, 0.1 + 0.6 * abs(name) / largest, _short(name))
            for action, name in zip(used, names, strict=True)
        }
    initials = [str(name)[:1].upper() for name in names]
    if len(set(initials)) < len(names) or not set(initials) <= set(ascii_uppercase):
        initials = [ascii_uppercase[i % 26] for i in range(len(names))]
    return {
        action: (PALETTE[i % len(PALETTE)], 0.55 / (1 + i // len(PALETTE)), initials[i])
        for i, action in enumerate(used)
    }


def _map(
    cells: dict[tuple[Any, Any], Look], rows: list[Any], columns: list[Any], title: str
) -> Picture:
    rows, columns = (side[:: ceil(len(side) / MOST_CELLS)] for side in (rows, columns))
    overhang = min(text_width(_short(columns[0]), 11) / 2, 30)  # of a number past its column
    left = max(overhang, *(10 + text_width(_short(row), 11) for row in rows))
    size = min(30, max(WIDTH - left, 120) / len(columns))
    height = min(30, 420 / len(rows))
    body, top = _column_labels(columns, left, size)
    for i, row in enumerate(rows):
        x, y = left, top + i * height
        for look, run in groupby(cells.get((row, column)) for column in columns):
            count = len(list(run))
            if look:
                colour, opacity, letter = look
                box = {"x": x, "y": y, "width": count * size, "height": height}
                body += tag("rect", **box, fill=colour, fill_opacity=float(opacity))
                fits = text_width(letter, 11) + 4 <= size and height >= 14
                for k in range(count if fits else 0):
                    body += text(x + (k + 0.5) * size, y + height / 2, letter, 11)
            x += count * size
        if i % ceil(17 / height) == 0:
            body += text(left - 5, y + height / 2, _short(row), 11, text_anchor="end", opacity=0.7)
    width = len(columns) * size
    frame = {"x": left, "y": top, "width": width, "height": len(rows) * height}
    body += tag("rect", **frame, fill="none", stroke=GREY)
    return sheet(body, left + width + max(overhang, 14), top + 8 + len(rows) * height, title)


def _column_labels(columns: list[Any], left: float, size: float) -> tuple[str, float]:
    """The labels, and their height. Where they do not fit, numbers are thinned and words turned."""
    widest = max(text_width(_short(column), 11) for column in columns)
    is_upright = widest + 5 > size and not all(isinstance(column, Real) for column in columns)
    body = ""
    for j in range(0, len(columns), ceil((17 if is_upright else widest + 5) / size)):
        x, words = left + (j + 0.5) * size, _short(columns[j])
        if is_upright:
            body += text(-widest - 6, x, words, 11, text_anchor="start", transform="rotate(-90)")
        else:
            body += text(x, 10, words, 11)
    return tag("g", body, opacity=0.7), widest + 12 if is_upright else 20


def _key(world: MDP, looks: dict[int, Look]) -> Picture:
    """Each action's colour. Of many amounts, a dozen are enough to show the scale."""
    are_amounts = all(isinstance(world.actions[action], Real) for action in looks)
    listed = list(looks.items())[:: ceil(len(looks) / 12) if are_amounts else 1]
    body, x, y, width = "", 6.0, 0, 0.0
    for action, (colour, opacity, letter) in listed:
        lines = wrapped(_short(world.actions[action]), WIDTH - 40)
        wide = max(map(text_width, lines)) + 36
        if x > 6 and x + wide > WIDTH + 6:
            x, y = 6.0, y + 24
        body += tag(
            "rect", x=x, y=y + 3, width=18, height=18, fill=colour, fill_opacity=float(opacity)
        )
        body += "" if are_amounts else text(x + 9, y + 12, letter, 12)
        body += paragraph(x + 23, y, lines, 24)
        width = max(width, x + wide)
        x, y = x + wide if len(lines) == 1 else WIDTH, y + 24 * (len(lines) - 1)
    return sheet(body, width, y + 26, "")


def _short(name: object) -> str:
    return f"{name:.6g}" if isinstance(name, float) else label(name)
