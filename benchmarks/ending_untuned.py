"""Ten worlds for gamma 1, model-written with no sight of the solver, which was not tuned on them.

Each function returns what `MDP.from_rules` takes: a start, actions and outcomes.
"""

from itertools import product
from math import cos, floor


def pairs_from_memory(pairs=160):
    """Turn up cards two at a time to clear all pairs in the fewest turns, at times forgetting."""

    def actions(state):
        left, known = state
        return ["two new"] * (left > 0) + ["new then known"] * (known > 0)

    def outcomes(state, action):
        left, known = state
        hidden = 2 * left - known
        ways = [(known / hidden, left - 1, known - 1, 1)]
        fresh = 1 - known / hidden
        if action == "new then known":
            ways.append((fresh, left, known + 1, 1))
        elif known < left:
            each = fresh / (hidden - 1)
            ways.append((each, left - 1, known, 1))
            ways.append((each * known, left - 1, known, 2))
            ways.append((each * (hidden - 2 - known), left, known + 2, 1))
        found = []
        for p, remain, seen, turns in ways:
            slip = 0.5 * seen / pairs
            found.append((p * (1 - slip), (remain, seen), -turns))
            found.append((p * slip, (remain, seen - 1), -turns))
        return [way for way in found if way[0] > 0]

    return (pairs, 0), actions, outcomes


def mountain_car(places=180, speeds=120):
    """Rock a weak car out of a valley in the fewest steps, on a grid of places and speeds."""

    def between(share, points):
        exact = min(max(share, 0), 1) * points
        low = floor(exact)
        return [(1 - (exact - low), low), (exact - low, low + 1)]

    def outcomes(state, throttle):
        x, v = -1.2 + 1.7 * state[0] / places, -0.07 + 0.14 * state[1] / speeds
        v = min(max(v + 0.001 * throttle - 0.0025 * cos(3 * x), -0.07), 0.07)
        x += v
        if x < -1.2:
            v = 0
        corners = product(between((x + 1.2) / 1.7, places), between((v + 0.07) / 0.14, speeds))
        return [(p * q, (place, speed), -1) for (p, place), (q, speed) in corners if p * q > 0]

    start = (round(places * 0.4), speeds // 2)
    return start, lambda state: [-1, 0, 1] * (state[0] < places), outcomes


def electric_road_trip(legs=150, battery=80):
    """Choose speeds and charging stops in a changing wind, to end a long drive soonest."""
    paces = {"slow": (9, 2), "steady": (7, 3), "fast": (5.5, 5)}

    def actions(state):
        leg, charge, _ = state
        return [*paces] + ["charge"] * (leg % 7 == 0 and charge < battery) if leg < legs else []

    def outcomes(state, action):
        leg, charge, wind = state
        winds = [(0.1, max(wind - 1, -1)), (0.8, wind), (0.1, min(wind + 1, 1))]
        if action == "charge":
            topped = min(charge + (10 if charge < 0.7 * battery else 4), battery)
            ways = [(0.75, topped, 6), (0.25, charge, 6)]
        else:
            minutes, use = paces[action]
            lefts = [(0.7, charge - use - wind), (0.3, charge - use - wind - 1)]
            ways = [(p, n, minutes) if n >= 0 else (p, 15, minutes + 120) for p, n in lefts]
            leg += 1
        return [(p * q, (leg, n, after), -time) for p, n, time in ways for q, after in winds]

    return (0, battery, 0), actions, outcomes


def win_over_the_town(voters=180):
    """Canvass or argue as opinions spread, for the best chance to win over two thirds first."""
    needed = 2 * voters // 3
    efforts = {"canvass": (1.15, 1, 1), "argue": (1, 1.3, 1.15), "reassure": (0.9, 0.9, 0.8)}

    def outcomes(state, action):
        ours, theirs = state
        unsure = voters - ours - theirs
        recruit, unsettle, waver = efforts[action]
        events = [
            (recruit * (ours + 1) * unsure, (ours + 1, theirs)),
            (1.1 * (theirs + 1) * unsure, (ours, theirs + 1)),
            (unsettle * ours * theirs, (ours, theirs - 1)),
            (waver * ours * theirs, (ours - 1, theirs)),
        ]
        total = sum(rate for rate, _ in events)
        return [(rate / total, to, int(to[0] == needed)) for rate, to in events if rate]

    start = (voters // 4, voters // 3)
    return start, lambda state: efforts if max(state) < needed else [], outcomes


def seat_the_diners(ticks=180, small=12, large=6):
    """Seat or turn away couples and parties as tables come free, to take most before closing."""

    def actions(state):
        tick, twos, fours, waiting = state
        if tick == ticks:
            return []
        at_small = ["small table"] * (waiting == "couple" and twos < small)
        return ["no table", *at_small] + ["large table"] * (waiting != "nobody" and fours < large)

    def outcomes(state, action):
        tick, twos, fours, waiting = state
        bill = 0 if action == "no table" else {"couple": 45, "party": 110}[waiting]
        twos, fours = twos + (action == "small table"), fours + (action == "large table")
        busy = 1.4 - abs(2 * tick / ticks - 1)
        events = [
            (0.3 * busy, twos, fours, "couple"),
            (0.12 * busy, twos, fours, "party"),
            (0.02 * twos, twos - 1, fours, "nobody"),
            (0.015 * fours, twos, fours - 1, "nobody"),
        ]
        events.append((1 - sum(event[0] for event in events), twos, fours, "nobody"))
        return [(p, (tick + 1, *after), bill) for p, *after in events if p > 0]

    return (0, 0, 0, "nobody"), actions, outcomes


def shaky_peg_solitaire(rows=4, columns=4):
    """Jump pegs, though a jumped peg may stay put, for the best chance of leaving just one."""
    jumps = [
        tuple((row + k * down) * columns + column + k * right for k in range(3))
        for row, column in product(range(rows), range(columns))
        for down, right in [(0, 1), (1, 0), (0, -1), (-1, 0)]
        if 0 <= row + 2 * down < rows and 0 <= column + 2 * right < columns
    ]

    def actions(pegs):
        return [(a, b, c) for a, b, c in jumps if pegs >> a & pegs >> b & ~pegs >> c & 1]

    def outcomes(pegs, jump):
        source, over, target = jump
        moved = pegs - (1 << source) + (1 << target)
        taken = moved - (1 << over)
        return [(0.85, taken, int(taken.bit_count() == 1)), (0.15, moved, 0)]

    return 2 ** (rows * columns) - 1 - 2, actions, outcomes


def agree_on_channels(masts=9, channels=3):
    """Wake one clashing mast of a ring to retune at random, until no neighbours share a channel."""
    links = [(mast, (mast + 1) % masts) for mast in range(masts)] + [(0, 4), (2, 6), (3, 8)]

    def actions(tuned):
        return sorted({mast for a, b in links if tuned[a] == tuned[b] for mast in (a, b)})

    def outcomes(tuned, mast):
        cost = -sum(tuned[a] == tuned[b] for a, b in links)
        return [
            (1 / channels, (*tuned[:mast], channel, *tuned[mast + 1 :]), cost)
            for channel in range(channels)
        ]

    return (0,) * masts, actions, outcomes


def raid_a_temple(gems=(1, 2, 3, 5, 7, 9, 11, 14), hazards=4, raids=3):
    """Turn up gems and hazards, and leave before any hazard shows twice, for the most treasure."""

    def actions(state):
        return ["go on", "leave"] if state[0] < raids else []

    def outcomes(state, action):
        raid, found, seen = state
        next_raid = (raid + 1, 0, 0)
        if action == "leave":
            return [(1, next_raid, sum(gem for k, gem in enumerate(gems) if found >> k & 1))]
        cards = [(1, (raid, found | 1 << k, seen)) for k in range(len(gems)) if not found >> k & 1]
        for k in range(hazards):
            cards.append((2, next_raid) if seen >> k & 1 else (3, (raid, found, seen | 1 << k)))
        pack = sum(copies for copies, _ in cards)
        return [(copies / pack, after, 0) for copies, after in cards]

    return (0, 0, 0), actions, outcomes


def draw_down_a_dam(depth=900, rains=8):
    """Set the sluices to empty a reservoir for repairs, paying for delay, floods and spills."""

    def outcomes(state, gates):
        level, rain = state
        inflow = rain * (rain + 1) // 3
        weather = [(0.35, max(rain - 1, 0)), (0.45, rain), (0.2, min(rain + 1, rains - 1))]
        found = []
        for (p, extra), (q, after) in product([(0.5, 0), (0.3, 1), (0.2, 3)], weather):
            water = max(level + inflow + extra - 3 * gates, 0)
            flood = max(3 * gates + 2 * rain - 12, 0) ** 2 / 10
            cost = 1 + flood + 5 * max(water - depth, 0)
            found.append((p * q, (min(water, depth), after), -cost))
        return found

    return (depth * 3 // 4, 2), lambda state: range(7) if state[0] else [], outcomes


def orchard(fruit=12, raven=10):
    """Pick four trees bare by the roll of a die, for the best chance of beating the raven."""

    def pick(trees, tree):
        return tuple(sorted(max(n - (k == tree), 0) for k, n in enumerate(trees)))

    def actions(state):
        trees, steps, basket = state
        if not any(trees) or steps == raven:
            return []
        return [tree for tree in range(4) if trees[tree]] if basket else ["roll"]

    def outcomes(state, action):
        trees, steps, basket = state
        if basket:
            ways = [(1, (pick(trees, action), steps, basket - 1))]
        else:
            ways = [(1 / 6, (pick(trees, tree), steps, 0)) for tree in range(4)]
            ways += [(1 / 6, (trees, steps, 2)), (1 / 6, (trees, steps + 1, 0))]
        return [(p, after, int(not any(after[0]))) for p, after in ways]

    return ((fruit,) * 4, 0, 0), actions, outcomes


MODELS = {
    "pairs from memory": pairs_from_memory,
    "mountain car": mountain_car,
    "electric road trip": electric_road_trip,
    "win over the town": win_over_the_town,
    "seat the diners": seat_the_diners,
    "shaky peg solitaire": shaky_peg_solitaire,
    "agree on channels": agree_on_channels,
    "raid a temple": raid_a_temple,
    "draw down a dam": draw_down_a_dam,
    "orchard": orchard,
}
