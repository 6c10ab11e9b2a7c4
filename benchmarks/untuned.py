"""Models that were written with no sight of the solver. Tune on them as little as you can."""

import numpy as np
from scipy import sparse, stats
from textbook import allowed_rows, autoregression, matrix, poisson


def housing(points=60, houses=4, incomes=5):
    """A household picks its next savings and the size of its house, which is costly to change."""
    assets, rooms = np.linspace(0, 10, points), np.linspace(1.5, 4.5, houses)
    luck, moves = autoregression(incomes, 0.9, 0.15)
    house, point, income = np.indices((houses, points, incomes)).reshape(3, -1)
    cash = 1.03 * assets[point] + np.exp(luck[income]) + 0.97 * rooms[house]
    later, P, R = sparse.kron(sparse.eye_array(houses * points), moves, "csr"), [], []
    for new, saved in np.ndindex(houses, points):
        eaten = cash - assets[saved] - rooms[new] - 0.06 * rooms[house] * (new != house)
        joy = 0.8 * np.log(np.maximum(eaten, 1e-10)) + 0.2 * np.log(rooms[new])
        P.append(allowed_rows(later, (new * points + saved) * incomes + income, eaten > 0))
        R.append(np.where(eaten > 0, joy, -np.inf))
    return P, np.transpose(R)


def dividends(levels=900, premium=11, most_paid=50):
    """De Finetti's insurer pays out its surplus, or keeps it against claims. The last is ruin."""
    surplus, claims = np.arange(levels)[:, None], np.arange(81)
    chances, shape = stats.nbinom.pmf(claims, 2, 1 / 6), (levels + 1, levels + 1)
    after = np.minimum(surplus + premium - claims, levels - 1)
    period = matrix(shape, surplus, np.where(after < 0, levels, after), chances / chances.sum())
    period += matrix(shape, levels, levels, 1.0)
    state, P, R = np.arange(levels + 1), [], []
    for paid in range(most_paid + 1):
        allowed = (paid == 0) | ((paid <= state) & (state < levels))
        P.append(allowed_rows(period, state - paid, allowed))
        R.append(np.where(allowed, paid, -np.inf))
    return P, np.transpose(R)


def retirement(years=45, points=70):
    """Save each year of a life, and choose when to stop work for good. The last state is death."""
    assets, shape = np.linspace(0, 345, points), (years, 2, points)
    age, retired, point = np.indices(shape).reshape(3, -1)
    end, lives = len(age), (1 - 0.002 * np.exp(0.09 * age)) * (age < years - 1)
    P, R = [], []
    for stops, saved in np.ndindex(2, points):
        eaten = 1.03 * assets[point] + (8 if stops else 30) - assets[saved]
        now = np.flatnonzero((eaten > 0) & (retired <= stops))
        older = np.ravel_multi_index((age[now] + 1, stops, saved), shape, mode="clip")
        year = matrix((end + 1, end + 1), now, [older, 0 * now + end], [lives[now], 1 - lives[now]])
        P.append(year + matrix(year.shape, end, end, 1.0))
        R.append(np.append(np.full(end, -np.inf), 0))
        R[-1][now] = np.log(eaten[now]) - (1 - stops) * (0.4 + 0.015 * age[now])
    return P, np.transpose(R)


def bonus_malus(classes=22, damages=100):
    """A driver pays for this year's damage, or claims it and falls to a dearer class of premium."""
    edges = np.linspace(0, 5000, damages)
    sizes = np.diff(stats.lognorm.cdf(np.append(edges[:-1], np.inf), 1, scale=700))
    chances, size = np.append(0.85, 0.15 * sizes), classes * damages
    rank, damage = np.divmod(np.arange(size)[:, None], damages)
    premium, P = 300 * 1.08**rank, []
    for after in (np.maximum(rank - 1, 0), np.minimum(rank + 4, classes - 1)):
        columns = after * damages + np.arange(damages)
        P.append(matrix((size, size), np.arange(size)[:, None], columns, chances))
    return P, -premium - np.hstack([edges[damage], np.minimum(edges[damage], 150)])


def occupations(most=36, shocks=3):
    """Keane and Wolpin's worker picks a trade, an office or school, till an heir starts afresh."""
    shape = (most, most, 9, shocks, shocks)
    trade, office, school, one, two = np.indices(shape).reshape(5, -1)
    (luck, moves), size = autoregression(shocks, 0, 0.15), len(trade)
    drawn, state, P = np.kron(moves[0], moves[0]), np.arange(size)[:, None], []
    for a, b, c in np.eye(3, dtype=int):
        after = np.ravel_multi_index((trade + a, office + b, school + c, 0, 0), shape, mode="clip")
        after[trade + office + school >= most - 1] = 0
        P.append(matrix((size, size), state, after[:, None] + np.arange(shocks**2), drawn))
    blue = 2.3 + 0.038 * school + 0.033 * trade - 0.0005 * trade**2 + luck[one]
    white = 1.9 + 0.08 * school + 0.067 * office - 0.001 * office**2 + 0.022 * trade + luck[two]
    return P, np.stack([np.exp(blue), np.exp(white), 5.0 - 4 * (school >= 4)], axis=1)


def advertising(points=500, budgets=25):
    """Vidale and Wolfe's firm buys advertising to win a share of a market that soon forgets it."""
    share, spent = np.linspace(0, 1, points), np.linspace(0, 12, budgets)
    edges = np.concatenate([[-np.inf], (share[1:] + share[:-1]) / 2, [np.inf]])
    P = np.zeros((budgets, points, points))
    for action, budget in enumerate(spent):
        expected = 0.92 * share + 0.06 * np.sqrt(budget) * (1 - share)
        P[action] = np.diff(stats.norm.cdf(edges, expected[:, None], 0.03))
    return P, 20 * share[:, None] - spent


def dual_sourcing(most=9, lowest=-15, highest=40, demand=4):
    """Order from a cheap supplier who takes three weeks, and a dear one who delivers at once."""
    shape, asked = (highest - lowest + 1, most, most), np.arange(3 * demand + 1)
    level, soon, later = np.indices(shape).reshape(3, -1, 1)
    chances, size, P, R = poisson(demand, asked[-1]), len(level), [], []
    for slow, fast in np.ndindex(most, most):
        left = lowest + level + fast - asked
        after = np.ravel_multi_index((left + soon - lowest, later, slow), shape, mode="clip")
        P.append(matrix((size, size), np.arange(size)[:, None], after, chances))
        R.append(-np.maximum(left, -19 * left) @ chances - 10 * slow - 13 * fast)
    return P, np.transpose(R)


def server_farm(room=400, servers=40, arrive=24.0):
    """Keep servers on, which burns power, or switch them off and wait for them to warm up again."""
    shape, clock = (room + 1, servers + 1), arrive + servers + 2
    jobs, on = np.indices(shape).reshape(2, -1)
    size, P, R = len(jobs), [], []
    for change in (-1, 0, 1):
        kept, allowed = on - (change < 0), (on + change >= 0) & (on + change <= servers)
        rates = [np.full(size, arrive), np.minimum(jobs, kept), np.full(size, 2 * (change > 0))]
        chances = np.array([*rates, clock - sum(rates)]) / clock * allowed
        places = (jobs + [[1], [-1], [0], [0]], kept + [[0], [0], [1], [0]])
        after = np.ravel_multi_index(places, shape, mode="clip")
        P.append(matrix((size, size), np.arange(size), after, chances))
        R.append(np.where(allowed, -(jobs + 2 * kept + 5 * (change > 0)) / clock, -np.inf))
    return P, np.transpose(R)


def fresh_news(oldest=32, heard=(0.9, 0.6, 0.35), weights=(1, 2, 3)):
    """Poll one sensor at a time over links that lose messages, to keep the age of news low."""
    shape = (oldest,) * len(heard)
    ages, P = np.indices(shape).reshape(len(heard), -1), []
    size = ages.shape[1]
    for sensor, chance in enumerate(heard):
        lost, fresh = ages + 1, ages + 1
        fresh[sensor] = 0
        after = [np.ravel_multi_index(age, shape, mode="clip") for age in (fresh, lost)]
        P.append(matrix((size, size), np.arange(size), after, [[chance], [1 - chance]]))
    return P, np.tile(-np.dot(weights, ages + 1.0)[:, None], len(heard))


def research_tasks(tasks=14):
    """Work on one task whose forerunner is done. Each may fail, and pays once it succeeds."""
    rng, done = np.random.default_rng(0), np.arange(2**tasks)
    works, prize = rng.uniform(0.1, 0.6, tasks), rng.uniform(10, 100, tasks)
    shape, P, R = (len(done), len(done)), [], []
    for task in range(tasks):
        needs = 0 if task < 5 else 1 << rng.integers(task)
        allowed = ((done & 1 << task) == 0) & ((done & needs) == needs)
        now = done[allowed]
        P.append(matrix(shape, now, [now | 1 << task, now], [[works[task]], [1 - works[task]]]))
        R.append(np.where(allowed, works[task] * prize[task] - 6, -np.inf))
    return [*P, matrix(shape, done, done, 1.0)], np.transpose([*R, 0.0 * done])


def clinic_booking(waiting=45, slots=12, overtime=4, arrive=(5, 6)):
    """Share each day's scans, and some overtime, between urgent and routine waiting lists."""
    length, come = np.arange(waiting)[:, None], np.arange(13)
    after, lists = np.minimum(length + come, waiting - 1), []
    for mean in arrive:
        lists.append(matrix((waiting, waiting), length, after, poisson(mean, come[-1])))
    day, (urgent, routine) = sparse.kron(*lists, "csr"), np.divmod(np.arange(waiting**2), waiting)
    P, R = [], []
    for extra in (0, overtime):
        for share in range(0, slots + extra + 1, 2):
            one, two = np.maximum(urgent - share, 0), np.maximum(routine - slots - extra + share, 0)
            P.append(day[one * waiting + two])
            R.append(-4 * one - two - 0.05 * two**2 - 6 * extra)
    return P, np.transpose(R)


def dairy_cow(lactations=12, months=12, yields=21):
    """Each month keep a cow, given her age and her milk, or replace her with a heifer."""
    milk, moves = autoregression(yields, 0.95, 0.05)
    ages, kinds = lactations * months, np.arange(yields)
    age, kind = np.divmod(np.arange(ages * yields)[:, None], yields)
    (lactation, month), state = np.divmod(age, months), age * yields + kind
    shape, lost = (len(state), len(state)), np.where(age < ages - 1, 0.008 + 0.002 * lactation, 1)
    heifer, older = stats.binom.pmf(kinds, yields - 1, 0.5), np.minimum(age + 1, ages - 1)
    keep = matrix(shape, state, older * yields + kinds, (1 - lost) * moves[kind[:, 0]])
    keep += matrix(shape, state, kinds, lost * heifer)
    curve = (month + 1) ** 0.3 * np.exp(-0.12 * month) * (month < 10)
    profit = 300 * curve * (1 + 0.1 * lactation - 0.015 * lactation**2) * np.exp(milk[kind]) - 110
    R = np.hstack([profit - 1300 * lost, profit - 600])
    return [keep, matrix(shape, state, kinds, heifer)], R


def winter_bird(reserves=120, hours=48):
    """A small bird hides, or feeds at some risk, to last each night. The last state is death."""
    hour, fat = np.divmod(np.arange(hours * reserves)[:, None], reserves)
    end, day, P = len(hour), hour < hours // 3, []
    shape, state = (end + 1, end + 1), np.arange(end)[:, None]
    for finds, meal, danger in [(0, 0, 0), (0.8, 7, 0.00002), (0.7, 12, 0.0001), (0.5, 24, 0.0004)]:
        left = np.minimum(fat + day * meal * np.array([0, 0, 1, 1]) - [1, 3, 1, 3], reserves - 1)
        after = np.where(left < 0, end, (hour + 1) % hours * reserves + left)
        caught = day * danger * (1 + 2 * fat / reserves)
        chances = (1 - caught) * np.kron([1 - finds, finds], [0.6, 0.4])
        dies = matrix(shape, np.arange(end + 1), end, np.append(caught, 1))
        P.append(matrix(shape, state, after, chances) + dies)
    return P, np.tile(np.append(np.ones(end), 0)[:, None], len(P))


def darts(start=501, spread=20.0, throws=20_000):
    """Aim each dart, with a shaky hand, to count down to exactly zero and end on a double."""
    board = np.array([20, 1, 18, 4, 13, 6, 10, 15, 2, 17, 3, 19, 7, 16, 8, 11, 14, 9, 12, 5])
    aims = np.append(np.outer([103, 135, 166], np.exp(2j * np.pi * np.arange(20) / 20)), 0)
    errors = np.random.default_rng(0).normal(0, spread, (throws, 2)) @ [1, 1j]
    score, P = np.arange(start + 1)[:, None], []
    for aim in aims:
        ring = np.digitize(abs(aim + errors), [6.35, 15.9, 99, 107, 162, 170])
        number = board[np.rint(np.angle(aim + errors) * 10 / np.pi).astype(int) % 20]
        points = np.where(ring < 2, 25, number) * np.array([2, 1, 1, 3, 1, 2, 0])[ring]
        hits, counts = np.unique(2 * points + np.isin(ring, [0, 5]), return_counts=True)
        left, double = score - hits // 2, hits % 2 == 1
        after = np.where((left > 1) | ((left == 0) & double), left, score)
        P.append(matrix((start + 1, start + 1), score, after, counts / throws))
    return P, np.tile(-1.0 * (score > 1), len(aims))  # a score of 1 is never reached


def collision(heights=81, rates=13, seconds=40):
    """Kochenderfer's aircraft is told to climb, descend or neither. The last state is the end."""
    shape = (seconds + 1, heights, rates, 3)
    time, height, rate, told = np.indices(shape).reshape(4, -1, 1)
    end, P, R = len(time), [], []
    crash = (time == 0) & (abs(height - heights // 2) < 10)
    for advice, push in enumerate((0, 1, -1)):
        faster = rate + push + np.array([-1, 0, 1])
        places = (time - 1, height + rate - rates // 2, faster, advice)
        after = np.where(time > 0, np.ravel_multi_index(places, shape, mode="clip"), end)
        step = matrix((end + 1, end + 1), np.arange(end)[:, None], after, [0.2, 0.6, 0.2])
        P.append(step + matrix(step.shape, end, end, 1.0))
        nuisance = (advice > 0) * (0.1 + 1.0 * (told != advice) + 2.0 * (told == 3 - advice))
        R.append(np.append(-100 * crash - nuisance, 0))
    return P, np.transpose(R)


def sailing(side=60):
    """Vanderbei's boat crosses a lake to the far corner, never straight into the shifting wind."""
    shape, P, R = (side, side, 8), [], []
    x, y, wind = np.indices(shape).reshape(3, -1, 1)
    state, home = np.arange(len(x))[:, None], (x == side - 1) & (y == side - 1)
    headings = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
    for heading, (east, north) in enumerate(headings):
        angle = np.minimum((heading - wind) % 8, (wind - heading) % 8)
        u, v = x + east * ~home, y + north * ~home
        allowed = (angle > 0) & (np.minimum(u, v) >= 0) & (np.maximum(u, v) < side)
        after = np.ravel_multi_index((u, v, wind + [-1, 0, 1]), shape, mode="wrap")
        P.append(matrix((len(x), len(x)), state, after, allowed * [0.3, 0.4, 0.3]))
        R.append(np.where(allowed, (angle - 5) * np.hypot(east, north) * ~home, -np.inf))
    return P, np.hstack(R)


# The name of each model, its arrays, and its gamma.
MODELS = {
    "housing": (housing, 0.96),
    "dividends": (dividends, 0.995),
    "retirement": (retirement, 0.97),
    "bonus malus": (bonus_malus, 0.95),
    "occupations": (occupations, 0.95),
    "advertising": (advertising, 0.98),
    "dual sourcing": (dual_sourcing, 0.99),
    "server farm": (server_farm, 0.999),
    "fresh news": (fresh_news, 0.99),
    "research tasks": (research_tasks, 0.98),
    "clinic booking": (clinic_booking, 0.99),
    "dairy cow": (dairy_cow, 0.995),
    "winter bird": (winter_bird, 0.999),
    "darts": (darts, 0.999),
    "collision": (collision, 0.99),
    "sailing": (sailing, 0.99),
}
