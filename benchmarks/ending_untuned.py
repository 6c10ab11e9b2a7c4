"""Ten worlds for gamma 1 that `solve` was not tuned on, so they show what to expect.

Each function returns what `MDP.from_rules` takes: a start, actions and outcomes.
"""

from itertools import combinations_with_replacement, product
from math import factorial, prod

import numpy as np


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
}
