"""A small world with no names, as circles and arrows. Points are complex numbers, x + iy."""

from cmath import exp, pi
from collections import defaultdict
from collections.abc import Sequence
from math import comb
from typing import Any, NamedTuple

import numpy as np

from rlcourse.mdp import MDP
from rlcourse.plots.picture import Picture, sheet
from rlcourse.plots.svg import BLUE, GREY, INK, ORANGE, PINK, line, number, tag, text, text_width
from rlcourse.plots.tables import action_name, state_name
from rlcourse.worlds.chain import Chain

MOST_STATES, MOST_OUTCOMES = 16, 64
RADIUS = 25


class Edge(NamedTuple):
    """One outcome of one action."""

    state: int
    action: int
    probability: float
    next_state: int
    reward: float


def graph(
    world: MDP,
    V: np.ndarray | None,
    chosen: np.ndarray | None,
    highlight: Sequence[int],
    walked: set[tuple[int, int]],
    title: str,
    scale: float | None,
) -> Picture | None:
    """States in a row if every move is to a neighbour, else in a ring. Arrows carry rewards.

    A last state in which episodes end may stand under the row. None if labels would overlap.
    """
    S = world.n_states
    moves = moves_of(world)
    in_row = all(abs(s - t) <= 1 for s, _, _, t, _ in moves)
    end_below = not in_row and world.terminal[-1] and S <= 5
    end_below = end_below and all(abs(s - t) <= 1 or t == S - 1 for s, _, _, t, _ in moves)
    in_row = in_row or end_below
    # On a chain an arrow's direction already names its action.
    plain = world.n_actions == 1 or isinstance(world, Chain)
    labels = defaultdict(list)
    for s, a, p, t, reward in moves:
        star = "★" if chosen is not None and chosen[s, a] else ""
        action = action_name(world, a)
        words = ("" if plain else f"{star}{action}: ") + number(reward, "+")
        labels[s, t].append(words + (f" ({100 * p:.3g}%)" if p < 1 else ""))
    widest = max((text_width(words, 12) for edge in labels.values() for words in edge), default=0)
    gap = max(2 * RADIUS + 34, widest + 36)
    outward = [-1j if in_row else -exp(2j * pi * s / S) for s in range(S)]
    at = [complex(s * gap) if in_row else outward[s] * max(gap * 1.15, S * 24) for s in range(S)]
    if end_below:
        at[-1] = gap * complex((S - 2) / 2, 1.1)

    taken = {(s, t) for s, a, _, t, _ in moves if chosen is not None and chosen[s, a]}
    body, reach = "", [z + (RADIUS + 4) * corner for z in at for corner in (-1 - 1j, 1 + 1.7j)]
    boxes: list[tuple[complex, complex]] = []  # of the labels so far
    circles = [(z, RADIUS * (0.7 + 0.7j)) for z in at]
    for (s, t), edge in labels.items():
        colour = PINK if (s, t) in walked else INK if (s, t) in taken else GREY
        bend = -1 if end_below and t == S - 1 and at[s].real < at[t].real else 1
        arrow, spots, away = _arrow(at[s], at[t], outward[s], colour, bend)
        half = complex(max(text_width(words, 12) for words in edge) / 2 + 3, 7 * len(edge) + 3)
        aside = away * (abs(away.real) * half.real + abs(away.imag) * half.imag)
        middle = min((spot + aside for spot in spots), key=lambda z: _overlaps(z, half, boxes))
        if _overlaps(middle, half - (3 + 3j), [*boxes, *circles]):
            return None
        boxes.append((middle, half))
        body += arrow
        for i, words in enumerate(edge):
            body += text(middle.real, middle.imag + 14 * i - 7 * (len(edge) - 1), words, 12)
        reach += [middle - half, middle + half]
    for s, z in enumerate(at):
        value = None if V is None else float(V[s])
        fill = value_fill(V, s, scale)
        body += _state(
            state_name(world, s), z, value, fill, bool(world.terminal[s]), s in highlight
        )
    xs, ys = np.real(reach), np.imag(reach)
    body = tag("g", body, transform=f"translate({8 - xs.min():.0f},{8 - ys.min():.0f})")
    return sheet(body, float(np.ptp(xs)) + 16, float(np.ptp(ys)) + 8, title)


def moves_of(world: MDP, chosen: np.ndarray | None = None) -> list[Edge]:
    """The outcomes of the chosen actions, or of all. Those that look alike are added up."""
    chance: dict[tuple[int, int, int, float], float] = defaultdict(float)
    taken = np.isfinite(world.rewards) if chosen is None else chosen
    for s, a in np.argwhere(taken & ~world.terminal[:, None]).tolist():
        for p, t, reward, _ in world.outcomes(s, a):
            if reward > -np.inf:
                chance[s, a, t, reward] += p
    return [Edge(s, a, p, t, reward) for (s, a, t, reward), p in chance.items()]


def value_fill(V: np.ndarray | None, state: int, scale: float | None) -> dict[str, Any]:
    """A state's colour: blue for a gain and orange for a loss, deepest at `scale`."""
    share = 0.0
    if V is not None:
        scale = scale or np.abs(V[np.isfinite(V)]).max(initial=0) or 1
        share = float(np.clip(np.nan_to_num(V[state] / scale), -1, 1))
    return {"fill": ORANGE if share < 0 else BLUE, "fill_opacity": 0.78 * abs(share)}


def _overlaps(middle: complex, half: complex, boxes: list[tuple[complex, complex]]) -> int:
    """How many of the boxes this one touches. Each is its middle and half of its diagonal."""
    return sum(
        abs((middle - other).real) < (half + its).real
        and abs((middle - other).imag) < (half + its).imag
        for other, its in boxes
    )


def _arrow(
    a: complex, b: complex, outward: complex, colour: str, bend: int
) -> tuple[str, list[complex], complex]:
    """A curved arrow or a loop, spots on it for a label (its middle first), and on which side."""
    if a == b:
        away, leave, enter, bulge = outward, outward * exp(-0.5j), outward * exp(0.5j), 38.0
    else:
        along = (b - a) / abs(b - a)
        away, leave, enter = (
            along * -1j * bend,
            along * exp(-0.4j * bend),
            -along * exp(0.4j * bend),
        )
        bulge = (abs(b - a) - 2 * RADIUS) / 4
    start, tip = a + leave * RADIUS, b + enter * (RADIUS + 1)
    curve = [start, start + leave * bulge, tip + enter * bulge, tip + enter * 6]
    head = [tip, tip + enter * (10 + 4.5j), tip + enter * (10 - 4.5j)]
    p = [f"{z.real:.1f} {z.imag:.1f}" for z in curve + head]
    drawn = line(f"M{p[0]}C{' '.join(p[1:4])}", colour, 1.2 if colour == GREY else 3)
    drawn += tag("path", d=f"M{' '.join(p[4:])}z", fill=colour)
    shares = (0.5,) if a == b else (0.5, 0.35, 0.65, 0.22, 0.78)
    spots = [
        sum(comb(3, k) * x**k * (1 - x) ** (3 - k) * curve[k] for k in range(4)) for x in shares
    ]
    return drawn, spots, away


def _state(
    name: str, z: complex, value: float | None, fill: dict[str, Any], ends: bool, lit: bool
) -> str:
    """A circle with the state's name and value; a terminal state has two rings."""
    x, y = z.real, z.imag
    drawn = tag("circle", cx=x, cy=y, r=RADIUS, **fill, stroke=INK, stroke_width=4 if lit else 1.2)
    if ends:
        drawn += tag("circle", cx=x, cy=y, r=RADIUS - 4, fill="none", stroke=INK)
    if value is None:
        return drawn + text(x, y, name, 15)
    return drawn + text(x, y - 10, name, 10, opacity=0.75) + text(x, y + 5, number(value), 14)
