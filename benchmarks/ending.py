"""The worlds for gamma 1 that `solve` was tuned on."""

import models
import numpy as np
from scipy import ndimage

import rlcourse as rl


def maze(size=200, slip=0.2):
    """A maze in which each move costs 1. Cells that are cut off from the goal are walled in."""
    cells = np.array([list(row) for row in models.maze_map(np.random.default_rng(0), size)])
    region = ndimage.label(cells != "#")[0]
    cells[region != region[0, -1]] = "#"
    return rl.gridworld(cells, slip=slip, goal_reward=-1)


def lake(size=100):
    """The best chance of crossing a slippery lake with holes."""
    cells = models.maze_map(np.random.default_rng(0), size, walls=0, pits=0.15)
    return rl.gridworld(cells, slip=0.4, step_reward=0, goal_reward=1, pit_reward=0)


def pig(goal=300):
    """Pig, played alone, in the fewest turns. A roll of 1 loses the turn's points."""

    def outcomes(state, action):
        banked, turn = state
        if action == "hold":
            return [(1, (banked + turn, 0), -1)]
        rolled = [(banked, turn + roll) for roll in range(2, 7)]
        onward = [(1 / 6, (goal, 0), -1) if sum(s) >= goal else (1 / 6, s, 0) for s in rolled]
        return [(1 / 6, (banked, 0), -1), *onward]

    return rl.MDP.from_rules((0, 0), lambda s: ["roll", "hold"] * (s[0] < goal), outcomes)


def coupons(kinds=16):
    """Draw a coupon for 1, or buy a missing one for 6, until you have every kind."""

    def actions(have):
        missing = [kind for kind in range(kinds) if not have >> kind & 1]
        return ["draw", *missing] if missing else []

    def outcomes(have, action):
        if action == "draw":
            return [(1 / kinds, have | 1 << kind, -1) for kind in range(kinds)]
        return [(1, have | 1 << action, -6)]

    return rl.MDP.from_rules(0, actions, outcomes)


def stopping_chain(length=20_000):
    """Wander along a line for a small fee, or stop and pay the price of the place."""
    price = 10 + 5 * np.sin(np.arange(length) / 40) + np.random.default_rng(0).random(length)

    def outcomes(place, action):
        if action == "stop":
            return [(1, place, -price[place], True)]
        return [(0.5, max(place - 1, 0), -0.002), (0.5, min(place + 1, length - 1), -0.002)]

    return rl.MDP.from_rules(0, lambda place: ["stop", "wander"], outcomes)


def random_exits(states=30_000):
    """Each move costs something, goes to random states, and now and then ends the episode."""
    rng = np.random.default_rng(0)
    state, action, _ = np.indices(shape := (states, 3, 4))
    chances, cost = rng.dirichlet(np.ones(4), shape[:2]), rng.random(shape)
    after, done = rng.integers(states, size=shape), rng.random(shape) < 0.002
    return rl.MDP.from_outcomes(states, 3, state, action, chances, after, -cost, done)


def airline(seats=100, days=300):
    """Set a price each day, for the most revenue by the day of the flight."""

    def outcomes(state, price):
        day, left = state
        sale = 0.9 * np.exp(-price / 4)
        return [(sale, (day + 1, left - 1), price), (1 - sale, (day + 1, left), 0)]

    return rl.MDP.from_rules(
        (0, seats), lambda s: range(1, 9 * (s[0] < days and s[1] > 0)), outcomes
    )


def tennis(points=150):
    """Play safe or bold, for the best chance of being first to a score. A rally may be replayed."""

    def outcomes(state, style):
        won, lost = state
        win, lose = (0.2, 0.2 + won / 2000) if style == "safe" else (0.48, 0.52)
        found = [(win, (won + 1, lost), int(won + 1 == points)), (lose, (won, lost + 1), 0)]
        return found + [(1 - win - lose, state, 0)] * (style == "safe")

    return rl.MDP.from_rules((0, 0), lambda s: ["safe", "bold"] * (max(s) < points), outcomes)


def sailing(side=60):
    """Cross a bay in the least time, while the wind shifts among eight directions."""
    steps = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]

    def actions(state):
        row, column, wind = state
        inside = [0 <= row + i < side and 0 <= column + j < side for i, j in steps]
        return [k for k in range(8) if inside[k] and k != wind] * (state[:2] != (side - 1,) * 2)

    def outcomes(state, heading):
        row, column, wind = state
        (i, j), time = steps[heading], 1 + abs((heading - wind) % 8 - 4)
        shifts = [(0.3, -1), (0.4, 0), (0.3, 1)]
        return [(p, (row + i, column + j, (wind + turn) % 8), -time) for p, turn in shifts]

    return rl.MDP.from_rules((0, 0, 0), actions, outcomes)


MODELS = {
    "slippery maze": maze,
    "pig": pig,
    "coupons": coupons,
    "dry maze": lambda: maze(200, slip=0),
    "lake": lake,
    "stopping chain": stopping_chain,
    "random exits": random_exits,
    "airline": airline,
    "tennis": tennis,
    "sailing": sailing,
    "gambler": lambda: rl.gambler(500),
}
