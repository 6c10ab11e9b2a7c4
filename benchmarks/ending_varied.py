"""More worlds for gamma 1 that `solve` was tuned on, with the two on which Storm wins.

Each function returns what `MDP.from_rules` takes: a start, actions and outcomes.
"""

from functools import cache
from itertools import combinations_with_replacement, product
from math import factorial, prod

import numpy as np

COMPASS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}


def snakes_and_ladders(squares=20_000):
    """Choose a die of 4, 6 or 10 sides at each turn, to finish in the fewest turns."""
    rng = np.random.default_rng(1)
    feet = rng.choice(np.arange(1, squares), squares // 8, replace=False)
    tops = np.clip(feet + rng.integers(-60, 50, len(feet)), 0, squares - 1)
    jump = dict(zip(feet.tolist(), tops.tolist(), strict=True))

    def outcomes(square, sides):
        landings = [min(square + roll, squares) for roll in range(1, sides + 1)]
        return [(1 / sides, jump.get(landing, landing), -1) for landing in landings]

    return 0, lambda square: [4, 6, 10] * (square < squares), outcomes


def duel(health=70, potions=4):
    """Strike, swing or drink a potion, for the best chance of beating a monster."""

    def actions(state):
        mine, its, left = state
        return (["strike", "swing"] + ["drink"] * (left > 0)) * (mine > 0 and its > 0)

    def outcomes(state, action):
        mine, its, left = state
        if action == "drink":
            mine, left = min(mine + 12, health), left - 1
        hits = {"strike": [(0.8, 3), (0.2, 0)], "swing": [(0.3, 8), (0.7, 0)], "drink": [(1, 0)]}
        found = []
        for (p, hit), (q, hurt) in product(hits[action], [(0.4, 0), (0.4, 4), (0.2, 9)]):
            won = hit >= its
            after = (mine, 0, left) if won else (max(mine - hurt, 0), its - hit, left)
            found.append((p * q, after, int(won)))
        return found

    return (health, health, potions), actions, outcomes


def clear_the_queues(room=150):
    """One server empties two queues while jobs keep coming. Each waiting job costs a little."""

    def outcomes(state, queue):
        a, b = state
        served = (max(a - 1, 0), b) if queue == 0 else (a, max(b - 1, 0))
        speed, cost = (0.6, 0.45)[queue], -(a + 1.5 * b) / room
        ways = [(0.15, (min(a + 1, room), b)), (0.15, (a, min(b + 1, room))), (speed, served)]
        return [(p, after, cost) for p, after in [*ways, (0.7 - speed, state)]]

    return (room, room), lambda state: [q for q in (0, 1) if state[q]], outcomes


def shut_the_box(tiles=13):
    """Shut tiles that add up to the roll of two dice, for the largest total shut."""
    adding_to = {total: [] for total in range(2, 13)}
    for chosen in range(1, 2**12):
        adding_to.get(sum(k + 1 for k in range(12) if chosen >> k & 1), []).append(chosen)

    def actions(state):
        still_open, roll = state
        fitting = [chosen for chosen in adding_to.get(roll, []) if chosen & still_open == chosen]
        return fitting if roll else [0]

    def outcomes(state, chosen):
        left = state[0] - chosen
        return [((6 - abs(roll - 7)) / 36, (left, roll), state[1]) for roll in range(2, 13)]

    return (2**tiles - 1, 0), actions, outcomes


def delivery_round(stops=11):
    """Visit every stop. The customer may be out, and must then be visited again."""
    rng = np.random.default_rng(2)
    places, at_home = rng.random((stops, 2)), rng.uniform(0.6, 0.95, stops).tolist()
    far = (0.3 + np.linalg.norm(places[:, None] - places, axis=2)).tolist()

    def outcomes(state, stop):
        served, here = state
        p, cost = at_home[stop], -far[here][stop]
        return [(p, (served | 1 << stop, stop), cost), (1 - p, (served, stop), cost)]

    return (0, 0), lambda state: [k for k in range(stops) if not state[0] >> k & 1], outcomes


def lossy_link(packets=300, window=12):
    """Send a file in bursts over a link whose quality drifts. A lost packet spoils the rest."""
    loss = np.linspace(0.01, 0.4, 20).tolist()

    def outcomes(state, burst):
        sent, link = state
        drifts = [(0.2, max(link - 1, 0)), (0.6, link), (0.2, min(link + 1, 19))]
        arrive = [
            (1 - loss[link]) ** k * (loss[link] if k < burst else 1) for k in range(burst + 1)
        ]
        return [
            (p * q, (min(sent + k, packets), after), -(1 + burst / 5))
            for k, p in enumerate(arrive)
            for q, after in drifts
        ]

    return (0, 0), lambda state: range(1, window + 1, 2) if state[0] < packets else [], outcomes


def roulette(goal=3000):
    """Stake 1, 5 or 25 on red, a dozen or a number, for the best chance of reaching the goal."""

    def actions(money):
        bets = product((1, 5, 25), (18, 12, 1))
        return [bet for bet in bets if bet[0] <= money < goal]

    def outcomes(money, bet):
        stake, pockets = bet
        rich = min(money + stake * (36 // pockets - 1), goal)
        return [(pockets / 37, rich, int(rich == goal)), (1 - pockets / 37, money - stake, 0)]

    return goal // 2, actions, outcomes


def catch_a_mouse(side=12):
    """A cat walks a room to catch a mouse that wanders at random."""
    steps = [(0, 1), (1, 0), (0, -1), (-1, 0)]

    def moved(row, column, step):
        return min(max(row + step[0], 0), side - 1), min(max(column + step[1], 0), side - 1)

    def outcomes(state, step):
        cat, mouse = moved(*state[:2], step), state[2:]
        if cat == mouse:
            return [(1, cat + cat, -1)]
        return [(0.2, cat + moved(*mouse, run), -1) for run in [*steps, (0, 0)]]

    return (0, 0, side - 1, side - 1), lambda state: steps * (state[:2] != state[2:]), outcomes


def all_alike(dice=9):
    """Keep the dice of one face and roll the others, until all are alike, in the fewest rolls."""
    rolls = {n: [] for n in range(dice + 1)}
    for n in rolls:
        for faces in combinations_with_replacement(range(4), n):
            counts = [faces.count(face) for face in range(4)]
            rolls[n].append((factorial(n) / prod(map(factorial, counts)) / 4**n, counts))

    def actions(counts):
        kept = [(face, n) for face in range(4) for n in range(1, counts[face] + 1)]
        return kept if max(counts) < dice else []

    def outcomes(_, kept):
        face, n = kept
        return [
            (p, tuple(count + n * (k == face) for k, count in enumerate(counts)), -1)
            for p, counts in rolls[dice - n]
        ]

    return (dice - 3, 1, 1, 1), actions, outcomes


def end_an_outbreak(people=220):
    """Choose how strictly to isolate, until nobody is ill. Illness and isolation both cost."""

    def outcomes(state, strictness):
        well, ill = state
        spread = 2.5 * (1 - strictness / 4) * well / people
        cost = -(1 + strictness**2 / ill) / (1 + spread) / 10
        caught = spread / (1 + spread)
        return [(1 - caught, (well, ill - 1), cost), (caught, (well - 1, ill + 1), cost)]

    return (people - 5, 5), lambda state: range(4) if state[1] else [], outcomes


def small_2048():
    """Play 2048 on a board of two rows and three columns, for the highest score."""
    rows, columns = [(0, 1, 2), (3, 4, 5)], [(0, 3), (1, 4), (2, 5)]
    lines = {"left": rows, "right": [row[::-1] for row in rows]}
    lines |= {"up": columns, "down": [column[::-1] for column in columns]}

    def slid(board, way):
        after, score = [0] * 6, 0
        for line in lines[way]:
            tiles = [board[cell] for cell in line if board[cell]]
            for cell in line:
                if tiles:
                    after[cell] = tiles.pop(0)
                if tiles and tiles[0] == after[cell]:
                    after[cell] += tiles.pop(0)
                    score += after[cell]
        return tuple(after), score

    def actions(board):
        return [way for way in lines if slid(board, way)[0] != board]

    def outcomes(board, way):
        after, score = slid(board, way)
        empty = [cell for cell in range(6) if not after[cell]]
        return [
            (p / len(empty), (*after[:cell], tile, *after[cell + 1 :]), score)
            for cell in empty
            for p, tile in [(0.9, 2), (0.1, 4)]
        ]

    return (2, 0, 0, 0, 2, 0), actions, outcomes


def bear_off(checkers=7):
    """Bear off the last checkers of a game of backgammon in the fewest turns."""
    rolls = list(combinations_with_replacement(range(1, 7), 2))

    @cache
    def played(points, dice):
        if not points or not dice:
            return {points}
        found = set()
        for k, point in enumerate(points):
            if point >= dice[0] or point == points[-1]:
                landed = (point - dice[0],) * (point > dice[0])
                found |= played(tuple(sorted(points[:k] + points[k + 1 :] + landed)), dice[1:])
        return found

    def choices(points, roll):
        orders = [roll * 2] if roll[0] == roll[1] else [roll, roll[::-1]]
        return sorted(set().union(*(played(points, dice) for dice in orders)))

    def actions(state):
        points, roll = state
        return range(len(choices(points, roll))) if roll else [0] * bool(points)

    def outcomes(state, choice):
        points, roll = state
        if roll:
            return [(1, (choices(points, roll)[choice], ()), 0)]
        return [((1 + (a != b)) / 36, (points, (a, b)), -1) for a, b in rolls]

    return ((6,) * checkers, ()), actions, outcomes


def find_a_parking_space(bays=400, in_view=5):
    """Circle a one-way street, seeing a few bays ahead, to park with least driving and walking."""
    door = bays // 2

    def actions(state):
        return [] if state == "parked" else ["drive"] + ["park"] * (state[1][0] == ".")

    def outcomes(state, action):
        bay, view = state
        if action == "park":
            return [(1, "parked", -4 * abs(bay - door))]
        free = 0.01 + 0.3 * abs((bay + in_view) % bays - door) / door
        ways = [(free, "."), (1 - free, "#")]
        return [(p, ((bay + 1) % bays, view[1:] + seen), -1) for p, seen in ways]

    return (0, "#" * in_view), actions, outcomes


def push_a_crate(side=15):
    """Push a crate over a greasy floor with open hatches, for the best chance of shipping it."""
    cells = list(product(range(side), repeat=2))
    floor = {(r, c) for r, c in cells if (r * 5 + c * 3) % 13 != 6}
    hatches = {(r, c) for r, c in floor if (r * 7 + c * 4) % 23 == 9}
    dock = (side - 2, side - 3)

    def step(state, way):
        (row, column), crate = state
        down, right = COMPASS[way]
        ahead, beyond = (row + down, column + right), (row + 2 * down, column + 2 * right)
        if ahead not in floor or (ahead == crate and beyond not in floor):
            return state
        if ahead == crate:
            crate = beyond
        if ahead in hatches or crate in hatches:
            return "fallen"
        return "shipped" if crate == dock else (ahead, crate)

    def outcomes(state, way):
        sideways = "EW" if way in "NS" else "NS"
        ways = [(0.8, way), (0.1, sideways[0]), (0.1, sideways[1])]
        landed = [(p, step(state, actual)) for p, actual in ways]
        return [(p, after, int(after == "shipped")) for p, after in landed]

    return ((0, 0), (2, 2)), lambda state: [] if isinstance(state, str) else COMPASS, outcomes


MODELS = {
    "snakes and ladders": snakes_and_ladders,
    "duel": duel,
    "clear the queues": clear_the_queues,
    "shut the box": shut_the_box,
    "delivery round": delivery_round,
    "lossy link": lossy_link,
    "roulette": roulette,
    "catch a mouse": catch_a_mouse,
    "all alike": all_alike,
    "end an outbreak": end_an_outbreak,
    "small 2048": small_2048,
    "bear off": bear_off,
    "find a parking space": find_a_parking_space,
    "push a crate": push_a_crate,
}
