"""Ten worlds for gamma 1, model-written with no sight of the solver, which was not tuned on them.

Each function returns what `MDP.from_rules` takes: a start, actions and outcomes.
"""

from collections import Counter
from itertools import product
from math import comb


def mate_with_a_rook(size=5):
    """Mate a king that moves at random in the fewest moves; a draw sets the pieces up again."""
    board = list(product(range(size), repeat=2))
    near = {
        (x, y): [(i, j) for i, j in board if max(abs(x - i), abs(y - j)) == 1] for x, y in board
    }
    start = ((0, 0), (0, 1), (size - 2, size - 2))

    def lines(rook, blockers):
        for dx, dy in [(1, 0), (-1, 0), (0, 1), (0, -1)]:
            square = (rook[0] + dx, rook[1] + dy)
            while square in near and square not in blockers:
                yield square
                square = (square[0] + dx, square[1] + dy)

    def actions(state):
        if state == "mate":
            return []
        king, rook, foe = state
        steps = [(to, rook) for to in near[king] if to != rook and to not in near[foe]]
        return steps + [(king, to) for to in lines(rook, (king, foe))]

    def outcomes(state, action):
        king, rook = action
        attacked = {*near[king], *lines(rook, (king,))}
        flights = [to for to in near[state[2]] if to not in attacked]
        if not flights:
            return [(1, "mate" if state[2] in attacked else start, -1)]
        return [(1 / len(flights), start if to == rook else (*action, to), -1) for to in flights]

    return start, actions, outcomes


def pit_stops(laps=60, life=30):
    """Choose pace and tyre changes under passing showers, to lose the least time in a race."""
    tyres = {"soft": (0, 8, 2), "hard": (0.8, 9, 1), "wet": (4, 3, 1)}
    weather = {"dry": [(0.95, "dry"), (0.05, "rain")], "rain": [(0.15, "dry"), (0.85, "rain")]}

    def outcomes(state, action):
        lap, tyre, wear, sky, safety_car = state
        lost = 0.6 * (action == "nurse")
        if action in tyres:
            tyre, wear, lost = action, 0, 11 if safety_car else 22
        in_dry, in_rain, rate = tyres[tyre]
        lost += (in_dry if sky == "dry" else in_rain) + 6 * (wear / life) ** 2
        harm = 0.3 if action == "nurse" else 0.85
        wears = [(harm, min(wear + rate, life)), (1 - harm, wear)]
        out = 0.6 if safety_car else 0.03
        draws = product(wears, weather[sky], [(out, True), (1 - out, False)])
        return [
            (p * q * r, (lap + 1, tyre, worn, after, car), -lost)
            for (p, worn), (q, after), (r, car) in draws
        ]

    def actions(state):
        return ["push", "nurse", *tyres] if state[0] < laps else []

    return (0, "soft", 0, "dry", False), actions, outcomes


def cross_the_highway(lanes=9, width=13, period=60):
    """Hop between lanes of moving cars, at times slipping, for the best chance to get across."""
    hops = {"up": (1, 0), "down": (-1, 0), "left": (0, -1), "right": (0, 1), "wait": (0, 0)}

    def land(lane, column, tick):
        if lane > lanes:
            return "across", 1
        speed = (1 + lane % 2) * (1 if lane % 4 < 2 else -1)
        gap = (4, 5, 6)[lane % 3]
        if lane > 0 and (column - speed * tick // 2 + 2 * lane) % gap == 0:
            return "hit", 0
        return (lane, column, tick), 0

    def outcomes(state, action):
        lane, column, tick = state
        found = []
        for hop, (up, right) in hops.items():
            place = max(lane + up, 0), min(max(column + right, 0), width - 1)
            found.append((0.88 if hop == action else 0.03, *land(*place, (tick + 1) % period)))
        return found

    return (0, width // 2, 0), lambda state: [] if isinstance(state, str) else [*hops], outcomes


def bid_at_an_auction(lots=30, budget=140):
    """Spread a budget over sealed bids for lots of varying worth, to take home the most."""
    worths = [(0.5, 5), (0.35, 12), (0.15, 30)]

    def actions(state):
        left, money, _ = state
        return list(range(min(money, 20) + 1)) if left else []

    def outcomes(state, bid):
        left, money, worth = state
        win = bid**2 / (bid**2 + (0.6 * worth) ** 2)
        ways = [(win, money - bid, worth), (1 - win, money, 0)]
        return [
            (p * q, (left - 1, purse, shown), gain)
            for p, purse, gain in ways
            for q, shown in worths
            if p > 0
        ]

    return (lots, budget, 12), actions, outcomes


def cant_stop(heights=(5, 7, 5)):
    """Roll on or bank progress up three columns, to top them all in the fewest turns."""
    chances = (0.24, 0.32, 0.24)

    def actions(state):
        banked, runners = state
        if banked == heights:
            return []
        return ["roll"] * (runners != heights) + ["stop"] * (runners != banked)

    def outcomes(state, action):
        banked, runners = state
        if action == "stop":
            return [(1, (runners, runners), -1)]
        found = [
            (p, (banked, (*runners[:i], runners[i] + 1, *runners[i + 1 :])), 0)
            for i, p in enumerate(chances)
            if runners[i] < heights[i]
        ]
        return [*found, (1 - sum(way[0] for way in found), (banked, banked), -1)]

    return ((0, 0, 0), (0, 0, 0)), actions, outcomes


def save_for_a_house(goal=6000):
    """Choose a fund each quarter, for the best chance to save a deposit before going broke."""
    funds = {
        "cash": [(1, 0)],
        "bonds": [(0.6, 0.02), (0.4, -0.015)],
        "shares": [(0.55, 0.09), (0.4, -0.06), (0.05, -0.25)],
        "start-ups": [(0.3, 0.45), (0.7, -0.16)],
    }
    budgets = [(0.7, 45), (0.24, -40), (0.06, -350)]

    def outcomes(savings, fund):
        found = []
        for (p, growth), (q, spare) in product(funds[fund], budgets):
            after = min(max(round(savings * (1 + growth)) + spare, 0), goal)
            found.append((p * q, after, int(after == goal)))
        return found

    return goal // 6, lambda savings: [*funds] if 0 < savings < goal else [], outcomes


def restore_the_power(stations=12):
    """Send one crew along a storm-hit line whose repairs may fail, for the least time unlit."""
    homes = [1 + 5 * i % 7 for i in range(stations)]

    def actions(state):
        line, crew = state
        if "x" not in line:
            return []
        drives = ["west"] * (crew > 0) + ["east"] * (crew < stations - 1)
        return drives + ["repair"] * (line[crew] == "x")

    def mark(line, i, sign):
        return line[:i] + sign + line[i + 1 :]

    def outcomes(state, action):
        line, crew = state
        cost = -sum(n for n, sign in zip(homes, line, strict=True) if sign == "x")
        if action != "repair":
            to = crew + (1 if action == "east" else -1)
            return [(0.85, (line, to), cost), (0.15, state, cost)]
        fixed = mark(line, crew, "o")
        tripped = mark(fixed, (crew + 1) % stations, "x")
        return [(0.55, (fixed, crew), cost), (0.1, (tripped, crew), cost), (0.35, state, cost)]

    return ("x" * stations, stations // 2), actions, outcomes


def drive_a_rover(sites=16, battery=70, memory=6):
    """Drill, drive and send data home for the most science before a rover's battery is flat."""
    grounds = [(0.55, 1), (0.3, 3), (0.15, 8)]

    def actions(state):
        site, charge, stored, ground = state
        if charge == 0:
            return []
        drill = ["drill"] * (ground > 0 and stored + ground <= 4 * memory)
        return ["send", *drill] + ["drive"] * (site < sites)

    def outcomes(state, action):
        site, charge, stored, ground = state
        if action == "drive":
            ways = [(p, site + 1, stored, found, 0) for p, found in grounds]
        elif action == "drill":
            ways = [(0.7, site, stored + ground, 0, 0), (0.3, site, stored, ground, 0)]
        else:
            sent = min(stored, 10)
            ways = [(0.8, site, stored - sent, ground, sent), (0.2, site, stored, ground, 0)]
        return [
            (p * q, (at, max(charge - used, 0), held, rock), gain)
            for p, at, held, rock, gain in ways
            for q, used in [(0.7, 1), (0.3, 3)]
        ]

    return (0, battery, 0, 1), actions, outcomes


def read_the_tags(tags=220, largest=24):
    """Choose how many radio tags to poll and in how many slots, to read them all soonest."""

    def singles(polled, slots):
        draws = product(range(slots), repeat=polled)
        counts = Counter(sum(draw.count(slot) == 1 for slot in draw) for draw in draws)
        return [(count / slots**polled, read) for read, count in counts.items()]

    frames = {(n, slots): singles(n, slots) for n in (1, 2, 3, 4) for slots in (n, n + 2)}

    def actions(state):
        return [frame for frame in frames if frame[0] <= state[0]]

    def outcomes(state, frame):
        left, noise = state
        clear = 1 - 0.7 * noise / largest
        heard = Counter()
        for p, alone in frames[frame]:
            for n in range(alone + 1):
                heard[n] += p * comb(alone, n) * clear**n * (1 - clear) ** (alone - n)
        drifts = [(0.3, max(noise - 1, 0)), (0.4, noise), (0.3, min(noise + 1, largest))]
        return [
            (p * q, (left - n, after), -6 - frame[1])
            for n, p in heard.items()
            for q, after in drifts
            if p > 0
        ]

    return (tags, largest // 2), actions, outcomes


def quiz_final(questions=22, cap=36):
    """Pass or stake points on each question, for the best chance to finish ahead of a rival."""
    topics = {"strong": 0.75, "fair": 0.5, "weak": 0.3}

    def actions(state):
        if isinstance(state, str):
            return []
        return [stake for stake in (0, 1, 2, 3, 5, 8) if stake <= max(state[1], 2)]

    def outcomes(state, stake):
        left, ours, theirs, topic = state
        answers = [(topics[topic], ours + stake), (1 - topics[topic], ours - stake)]
        found = []
        for (p, score), (q, rival) in product(answers, [(0.6, theirs + 1), (0.4, theirs)]):
            score = min(max(score, 0), cap)
            if left == 1:
                found.append((p * q, "won" if score > rival else "lost", int(score > rival)))
            else:
                found += [(p * q / 3, (left - 1, score, rival, new), 0) for new in topics]
        return found

    return (questions, 0, 0, "fair"), actions, outcomes


MODELS = {
    "mate with a rook": mate_with_a_rook,
    "pit stops": pit_stops,
    "cross the highway": cross_the_highway,
    "bid at an auction": bid_at_an_auction,
    "can't stop": cant_stop,
    "save for a house": save_for_a_house,
    "restore the power": restore_the_power,
    "drive a rover": drive_a_rover,
    "read the tags": read_the_tags,
    "quiz final": quiz_final,
}
