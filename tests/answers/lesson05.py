"""Right and wrong answers to lesson 05, as learners write them."""

from collections import defaultdict

import numpy as np
from variants import Edited

import rlcourse as rl

STEPS = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def slipping(weigh=lambda slip, turn: [0, slip / 2, 1 - slip][turn + 1], floor=".SGX", **faults):
    """A learner's outcomes. `turn` is 1 for ahead, 0 for a side and -1 for back."""

    def slip_outcomes(layout, cell, action, slip):
        steps = [step[::-1] for step in STEPS] if faults.get("swap") else STEPS
        letter = {(r, c): x for r, row in enumerate(layout) for c, x in enumerate(row)}
        result = defaultdict(float)
        for step in steps:
            p = weigh(slip, int(np.dot(step, steps[action])))
            after = tuple(np.add(cell, step))
            if letter.get(after, "edge") not in floor:
                after = None if faults.get("drop") else cell
            if after and (p or faults.get("zeros")):
                result[after] = p if faults.get("overwrite") else result[after] + p
        return result

    return slip_outcomes


def by_indexing(sides, inside):
    """A learner's outcomes, which look each landing up in the layout."""

    def slip_outcomes(layout, cell, action, slip):
        result = defaultdict(float)
        for heading, p in [(action, 1 - slip), *((side, slip / 2) for side in sides(action))]:
            r, c = cell[0] + STEPS[heading][0], cell[1] + STEPS[heading][1]
            free = inside(r, len(layout)) and inside(c, len(layout[0])) and layout[r][c] != "#"
            result[(r, c) if free else cell] += p
        return result

    return slip_outcomes


def plan_and_play(layout, planned, played, gamma, pit):
    """The value of a plan, by sweeps that always take its action."""
    policy = rl.solve(rl.gridworld(layout, slip=planned, pit_reward=pit), gamma).policy
    world = rl.gridworld(layout, slip=played, pit_reward=pit)
    V, states = np.zeros(world.n_states), np.arange(world.n_states)
    while True:
        V, old = rl.q_values(world, V, gamma)[states, policy], V
        if abs(V - old).max() < 1e-6:
            return V


def losing(formula, at=lambda V, layout: V[rl.gridworld(layout).start], fixed_gamma=None, pit=-50):
    """A learner's loss. `formula` is given v(slip planned for, slip played on)."""

    def planning_loss(layout, believed, actual, gamma):
        def v(planned, played):
            return plan_and_play(layout, planned, played, fixed_gamma or gamma, pit)

        return at(formula(v, believed, actual), layout)

    return planning_loss


def shortfall(v, believed, actual):
    return v(actual, actual) - v(believed, actual)


SETTINGS = {"bridge": (0.9, -3), "detour": (0.99, 0), "dry_detour": "none", "jump": (0.95, -5)}

RIGHT = {
    "slip_outcomes": [slipping(), slipping(zeros=True)],
    "route_settings": [
        SETTINGS,
        SETTINGS | {"detour": [0.3, 0], "dry_detour": None},
        SETTINGS | {"bridge": ("০.৯", "-৩"), "dry_detour": "None"},
    ],
    "flip_slip": [0.277, 0.278, 0.27764, "০.২৭৮"],
    "planning_loss": [losing(shortfall)],
}

WRONG = {
    "slip_outcomes": {
        "not_one": slipping(lambda s, turn: [0, s / 2, 1][turn + 1]),
        "each_side": slipping(lambda s, turn: [0, s, 1 - 2 * s][turn + 1]),
        "fixed_slip": slipping(lambda s, turn: [0, 0.1, 0.8][turn + 1]),
        "backwards": slipping(lambda s, turn: 1 - s if turn > 0 else s / 3),
        "no_wall": slipping(floor=".SGX#"),
        "only_walls_block": slipping(floor="."),
        "swapped": slipping(swap=True),
        "next_numbers": by_indexing(
            lambda a: [(a + 1) % 4, (a - 1) % 4], lambda i, size: 0 <= i < size
        ),
        "negative": by_indexing(lambda a: [2, 3] if a < 2 else [0, 1], lambda i, size: i < size),
        "bumps_lost": slipping(drop=True),
        "overwritten": slipping(overwrite=True),
        "diagonal": Edited(("(0, -1), (0, 1)]", "(1, -1), (1, 1)]")),
        "not_cells": Edited(("land(heading)\n", "str(land(heading))\n")),
    },
    "route_settings": {
        "form": list(SETTINGS.values()),
        "out_of_range": SETTINGS | {"bridge": (-2, 0.9)},
        "bridge": SETTINGS | {"bridge": (0.9, -0.5)},
        "detour": SETTINGS | {"detour": "none"},
        "dry_detour": SETTINGS | {"dry_detour": (0.9, 1)},  # all tie
        "jump": SETTINGS | {"jump": (0.9, -1)},
    },
    "flip_slip": {
        "coarse": 0.272,
        "one_side": 0.139,
        "percent": 27.8,
        "too_low": 0.2,
        "too_high": 0.35,
    },
    "planning_loss": {
        "sign": losing(lambda v, b, a: v(b, a) - v(a, a)),
        "promise": losing(lambda v, b, a: v(b, b) - v(b, a)),
        "not_played": losing(lambda v, b, a: v(b, b) - v(a, a)),
        "one_world": losing(lambda v, b, a: v(b, b) - v(b, b)),
        "state_zero": losing(shortfall, at=lambda V, layout: V[0]),
        "every_state": losing(shortfall, at=lambda V, layout: V),
        "swapped": losing(lambda v, b, a: shortfall(v, a, b)),
        "always_dry": losing(lambda v, b, a: shortfall(v, 0, a)),
        "shallow_pit": losing(shortfall, pit=-10),
        "fixed_gamma": losing(shortfall, fixed_gamma=0.9),
    },
}

# Variants of the worked solutions that may pass: a piece of the changed line, and why.
HARMLESS = {
    "slip_outcomes": {
        "(3, 2) if action": "the sides are alike",
        "else (1, 0)": "the sides are alike",
        "action in (1, 0)": "the same two actions",
        "len(layout[1])": "the rows are equally long",
        "len(layout[-1])": "the rows are equally long",
    }
}
