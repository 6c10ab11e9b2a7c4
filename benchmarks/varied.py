"""More models from the textbooks, in the form of textbook.py. `solve` was tuned on these too."""

from functools import partial, reduce

import numpy as np
import textbook
from scipy import sparse, stats
from textbook import allowed_rows, autoregression, matrix, poisson


def airline(seats=150, days=200, prices=12):
    """Set each day's fare until the flight leaves. The last state is the end."""
    end = seats * days
    shape, state = (end + 1, end + 1), np.arange(end)[:, None]
    day, left = np.divmod(state, seats)
    sold = np.minimum(left, np.arange(7))
    after = np.where(day > 0, state - seats - sold, end)
    P, R = [], []
    for fare in np.linspace(50, 300, prices):
        demand = poisson(3 * np.exp(-fare / 120), 6)
        P.append(matrix(shape, state, after, demand) + matrix(shape, end, end, 1.0))
        R.append(np.append(fare * sold @ demand, 0))
    return P, np.transpose(R)


def perishable(most=14):
    """Stock of three ages, of which the oldest is sold first and spoils at night."""
    state = np.arange(most**3)[:, None]
    old, middle, new = np.indices((most,) * 3).reshape(3, -1, 1)
    asked, demand = np.arange(16), poisson(6, 15)
    next_old = np.maximum(middle - np.maximum(asked - old, 0), 0)
    next_middle = np.maximum(new - np.maximum(asked - old - middle, 0), 0)
    income = (5 * np.minimum(old + middle + new, asked) - 2 * np.maximum(old - asked, 0)) @ demand
    after, shape = (next_old * most + next_middle) * most, (most**3, most**3)
    P = [matrix(shape, state, after + order, demand) for order in range(most)]
    return P, income[:, None] - 2.0 * np.arange(most)


def bandit(most=160):
    """Pull an arm whose wins and losses so far are the state, or take a known 0.55."""
    state = np.arange(most * most)
    wins, losses = np.divmod(state, most)
    chance, learning = (wins + 1) / (wins + losses + 2), np.maximum(wins, losses) < most - 1
    after = state + learning * np.array([[most], [1]])
    pull = matrix((len(state),) * 2, state, after, np.array([chance, 1 - chance]))
    R = np.column_stack([chance, np.full(len(state), 0.55)])
    return [pull, sparse.eye_array(len(state), format="csr")], R


def machines(levels=9, count=4):
    """Machines that wear out side by side. One of them may be replaced each day."""
    wear, shape = np.arange(levels)[:, None], (levels, levels)
    wears = matrix(shape, wear, np.minimum(wear + [0, 1], levels - 1), [0.8, 0.2])
    replaced = matrix(shape, wear, 0, 1.0)
    P = [
        reduce(
            partial(sparse.kron, format="csr"),
            [replaced if i == chosen else wears for i in range(count)],
        )
        for chosen in range(count + 1)
    ]
    for chances in P:
        chances.eliminate_zeros()
    worn = np.array(np.unravel_index(np.arange(levels**count), (levels,) * count))
    running = (1 + np.arange(count)) @ worn**2 / 20
    return P, -running[:, None] - 6.0 * (np.arange(count + 1) < count)


def portfolio(points=2000):
    """Choose the share of wealth to spend, and the share of the rest to put at risk."""
    wealth, state = np.geomspace(0.1, 50, points), np.arange(points)[:, None]
    shocks, weights = np.polynomial.hermite_e.hermegauss(7)
    chance, shape = weights / weights.sum(), (points, points)
    P, R = [], []
    for spent in np.linspace(0.03, 0.6, 10):
        for risked in np.linspace(0, 1, 5):
            later = wealth[:, None] * (1 - spent) * (1.02 + risked * (0.05 + 0.18 * shocks)) + 0.3
            at = np.interp(later, wealth, np.arange(points))
            below = np.minimum(at.astype(int), points - 2)
            lower = matrix(shape, state, below, chance * (1 - at + below))
            P.append(lower + matrix(shape, state, below + 1, chance * (at - below)))
            R.append(-1 / (spent * wealth))
    return P, np.transpose(R)


def monetary_policy(points=61, rates=21):
    """A central bank sets a rate, never below zero, to steady the output gap and inflation."""
    gaps, inflations = np.linspace(-6, 6, points), np.linspace(-3, 7, points)
    state = np.arange(points**2)[:, None]
    gap, inflation = gaps[state // points], inflations[state % points]
    shock, weight = np.array([-1.73, 0, 1.73]), np.array([1, 4, 1]) / 6
    prices = 0.6 + 0.7 * inflation + 0.15 * gap + 0.5 * np.tile(shock, 3)
    column = np.rint(np.interp(prices, inflations, np.arange(points)))
    P, R = [], []
    for rate in np.linspace(0, 10, rates):
        output = 0.8 * gap - 0.3 * (rate - inflation - 1) + 0.7 * np.repeat(shock, 3)
        row = np.rint(np.interp(output, gaps, np.arange(points)))
        P.append(matrix((points**2,) * 2, state, row * points + column, np.kron(weight, weight)))
        R.append(-((inflation - 2) ** 2) - 0.5 * gap**2 - 0.05 * (rate - 3) ** 2)
    return P, np.hstack(R)


def racetrack(side=45, width=12, speeds=5):
    """Sutton and Barto's car turns right, and starts again if it crashes. The end is last."""
    y, x = np.indices((side, side, speeds, speeds))[:2]
    track = (x < width) | (y >= side - width)
    (y, x, up, right), end = np.nonzero(track), track.sum()
    number, shape = np.cumsum(track).reshape(track.shape) - 1, (end + 1, end + 1)

    def drive(more_up, more_right):
        v, u = np.clip(up + more_up, 0, speeds - 1), np.clip(right + more_right, 0, speeds - 1)
        at = (np.minimum(y + v, side - 1), np.minimum(x + u, side - 1), v, u)
        safe, state = track[at] & (y + v < side), np.arange(end)
        after = np.where(x + u < side, number[at], end)
        moved = matrix(shape, np.append(state[safe], end), np.append(after[safe], end), 1.0)
        return moved + matrix(shape, state[~safe, None], number[0, :width, 0, 0], 1 / width)

    P = [0.9 * drive(a, b) + 0.1 * drive(0, 0) for a in (-1, 0, 1) for b in (-1, 0, 1)]
    return P, np.vstack([np.full((end, 9), -1.0), np.zeros(9)])


def lot_scheduling(levels=22, demand=(0.08, 0.12, 0.16)):
    """One machine makes several products to stock. It idles, works, or is set up for another."""
    count = len(demand)
    block, stride = levels**count, levels ** np.arange(count)[::-1]
    state, shape = np.arange(count * block)[:, None], (count * block,) * 2
    ready, stock, work = state // block, state // stride % levels, 1 - sum(demand)
    sold = matrix(shape, state, state - stride * (stock > 0), demand)
    cost = (0.02 * stock + 30 * np.array(demand) * (stock == 0)).sum(1, keepdims=True)
    P, R = [sold + matrix(shape, state, state, work)], [-cost]
    for product in range(count):
        made = stride[product] * (stock[:, [product]] < levels - 1)
        after = np.where(ready == product, state + made, product * block + state % block)
        P.append(sold + matrix(shape, state, after, work))
        R.append(-cost - 3 * (ready != product))
    return P, np.hstack(R)


def island_species(islands=9):
    """A species dies out on islands and spreads between them. Restock one island, or none."""
    rng, state = np.random.default_rng(0), np.arange(2**islands)
    place, dies = rng.uniform(0, 10, (islands, 2)), rng.uniform(0.15, 0.45, islands)
    reach = 0.3 * np.exp(-np.linalg.norm(place[:, None] - place, axis=2) / 3)
    present = state[:, None] >> np.arange(islands) & 1
    usual = np.where(present, 1 - dies, 1 - np.exp(-present @ reach))
    P = np.ones((islands + 1, len(state), len(state)))
    for chosen in range(islands + 1):
        lives = usual + 0.8 * (1 - usual) * (np.arange(islands) == chosen)
        for island in range(islands):
            P[chosen] *= np.where(present[:, island], lives[:, [island]], 1 - lives[:, [island]])
    return P, np.sqrt(present.sum(1, keepdims=True)) - 0.4 * (np.arange(islands + 1) < islands)


def cash_balance(levels=300, swing=10):
    """Miller and Orr's treasurer moves money between bonds and an account that drifts at random."""
    point, flow = np.arange(levels), np.arange(-swing, swing + 1)
    cash, chances = point - 2 * swing, stats.binom.pmf(flow + swing, 2 * swing, 0.5)
    after = np.clip(point[:, None] + flow, 0, levels - 1)
    drift = matrix((levels, levels), point[:, None], after, chances)
    holding = drift @ (0.002 * np.maximum(cash, 0) + 0.05 * np.maximum(-cash, 0))
    moved = np.abs(point[:, None] - point)
    P = [drift[np.full(levels, target)] for target in point]
    return P, -holding - 1.0 * (moved > 0) - 0.005 * moved


def battery(levels=13, prices=7, fastest=3):
    """Charge or drain a battery each hour, as the price of power follows the day and chance."""
    noise, moves = autoregression(prices, 0.8, 0.15)
    size = 24 * levels * prices
    hour, charge, luck = np.unravel_index(np.arange(size), (24, levels, prices))
    price, P, R = (40 - 15 * np.cos(2 * np.pi * (hour - 4) / 24)) * np.exp(noise[luck]), [], []
    for added in range(-fastest, fastest + 1):
        allowed = (charge + added >= 0) & (charge + added < levels)
        first = ((hour + 1) % 24 * levels + charge + added) * prices
        states = np.flatnonzero(allowed)[:, None]
        P.append(matrix((size, size), states, first[states] + range(prices), moves[luck[allowed]]))
        bought = added / 0.92 if added > 0 else added * 0.92
        R.append(np.where(allowed, -price * bought - 2 * abs(added), -np.inf))
    return P, np.transpose(R)


def pendulum(angles=120, speeds=101, torques=7):
    """Swing a pendulum up with a weak motor and hold it there, on a grid with interpolation."""
    state = np.arange(angles * speeds)[:, None]
    angle = 2 * np.pi * (state // speeds) / angles - np.pi
    speed, P, R = np.linspace(-8, 8, speeds)[state % speeds], [], []
    for torque in np.linspace(-2, 2, torques):
        faster = np.clip(speed + 0.05 * (15 * np.sin(angle) + 3 * torque), -8, 8)
        row, down = np.divmod((angle + 0.05 * faster + np.pi) / (2 * np.pi) * angles, 1)
        column, across = np.divmod((faster + 8) / 16 * (speeds - 1), 1)
        rows, columns = (row + [0, 0, 1, 1]) % angles, np.minimum(column + [0, 1, 0, 1], speeds - 1)
        chances = np.abs([1, 1, 0, 0] - down) * np.abs([1, 0, 1, 0] - across)
        P.append(matrix((len(state),) * 2, state, rows * speeds + columns, chances))
        R.append(-(angle**2) - 0.1 * speed**2 - 0.001 * torque**2)
    return P, np.hstack(R)


def mine(tons=500, prices=11, most_dug=30):
    """Dig ore at a moving price. It costs more to dig fast, and more as the mine runs out."""
    log_price, moves = autoregression(prices, 0.8, 0.15)
    ore, price = np.divmod(np.arange((tons + 1) * prices), prices)
    market = sparse.kron(sparse.eye_array(tons + 1), sparse.csr_array(moves), "csr")
    P, R = [], []
    for dug in range(most_dug + 1):
        P.append(allowed_rows(market, (ore - dug) * prices + price, dug <= ore))
        profit = np.exp(log_price[price]) * dug - 0.3 * dug - 6 * dug**2 / (20 + ore)
        R.append(np.where(dug <= ore, profit, -np.inf))
    return P, np.transpose(R)


def career_choice(levels=40):
    """Neal's worker stays put, draws a new job, or draws both a new career and a new job."""
    worth, state = np.linspace(0, 5, levels), np.arange(levels**2)
    drawn = stats.betabinom.pmf(np.arange(levels), levels - 1, 2, 2)
    drawn /= drawn.sum()
    career, job = np.divmod(state, levels)
    shape, mean = (levels**2, levels**2), worth @ drawn
    stay = sparse.eye_array(levels**2, format="csr")
    new_job = matrix(shape, state[:, None], career[:, None] * levels + np.arange(levels), drawn)
    new_life = matrix(shape, state[:, None], state, np.kron(drawn, drawn))
    R = [worth[career] + worth[job], worth[career] + mean, np.full(len(state), 2 * mean)]
    return [stay, new_job, new_life], np.transpose(R)


def change_detection(points=4000, readings=25, slips=0.01):
    """Shiryaev's watcher believes that a process may have slipped. Go on, or stop it to check."""
    belief, state = np.linspace(0, 1, points)[:, None], np.arange(points)[:, None]
    edges = np.concatenate([[-np.inf], np.linspace(-2.5, 3.2, readings - 1), [np.inf]])
    good, bad = np.diff(stats.norm.cdf(edges)), np.diff(stats.norm.cdf(edges, 0.7))
    prior = belief + (1 - belief) * slips
    seen = prior * bad + (1 - prior) * good
    at = prior * bad / seen * (points - 1)
    below, shape = np.minimum(at.astype(int), points - 2), (points, points)
    watch = matrix(shape, state, below, seen * (1 - at + below))
    watch += matrix(shape, state, below + 1, seen * (at - below))
    return [watch, matrix(shape, state, 0, 1.0)], np.hstack([-belief, -5 - 15 * (1 - belief)])


def staffing(most=70, hires=12, seasons=12):
    """Hire trainees, who are ready in a month, as staff quit and the work follows the seasons."""
    shape = (seasons, most + 1, hires + 1)
    state = np.arange(np.prod(shape))[:, None]
    month, staff, trainees = np.indices(shape).reshape(3, -1, 1)
    quits = np.arange(16)
    chances = stats.binom.pmf(quits, staff, 0.05)
    chances[:, -1:] = stats.binom.sf(quits[-2], staff, 0.05)
    kept = np.clip(staff - quits + trainees, 0, most)
    after = np.ravel_multi_index(((month + 1) % seasons, kept, 0), shape)
    work = most * (0.6 + 0.15 * np.sin(2 * np.pi * month / seasons)) + 0.3 * trainees
    cost = 3 * staff + 2 * trainees + 6 * np.maximum(work - staff, 0)
    P = [matrix((len(state),) * 2, state, after + hired, chances) for hired in range(hires + 1)]
    return P, -cost - 1.5 * np.arange(hires + 1)


def taxi(side=15, stands=5):
    """Dietterich's taxi, in the rain, fetches a rider and drops them off. Then another calls."""
    shape = (side, side, stands + 1, stands)  # a rider at the stand `stands` is in the taxi
    spots = np.random.default_rng(0).choice(side**2, stands + 1, replace=False)
    state = np.arange(np.prod(shape))
    (y, x, rider, goal), square = np.unravel_index(state, shape), (len(state),) * 2
    steps = [(y - 1, x), (y, x + 1), (y + 1, x), (y, x - 1)]
    to = np.array([np.ravel_multi_index((*at, rider, goal), shape, "clip") for at in steps])
    P = [matrix(square, state, to[[a, a - 1, a - 3]], [[0.8], [0.1], [0.1]]) for a in range(4)]
    boards = (rider < stands) & (spots[rider] == y * side + x)
    arrives = (rider == stands) & (spots[goal] == y * side + x)
    P.append(matrix(square, state, state + boards * (stands - rider) * stands, 1.0))
    calls = (state - rider * stands - goal)[:, None] + np.arange(stands**2)
    dropped = matrix(square, state[arrives, None], calls[arrives], 1 / stands**2)
    P.append(dropped + matrix(square, state, state, 1.0 - arrives))
    R = [np.full((len(state), 4), -1.0), np.where(boards, -1, -10), np.where(arrives, 20, -10)]
    return P, np.column_stack(R)


def lumpy_investment(points=120, shocks=15):
    """Cooper and Haltiwanger's plant lets its capital wear, or pays a fixed cost to adjust it."""
    capital = 300 * 0.965 ** np.arange(points)[::-1]  # a year's wear is two points of the grid
    luck, moves = autoregression(shocks, 0.85, 0.2)
    state = np.arange(points * shocks)
    held, shock = np.divmod(state, shocks)
    profit, P, R = np.exp(luck[shock]) * capital[held] ** 0.6, [], []
    for point in range(points):
        after = point * shocks + np.arange(shocks)
        P.append(matrix((len(state),) * 2, state[:, None], after, moves[shock]))
        bought = capital[point] - capital[np.maximum(held - 2, 0)]
        cost = np.where(bought > 0, bought, 0.95 * bought) + 0.025 * bought**2 / capital[held]
        R.append(profit - cost - 0.04 * capital[held] * (bought != 0))
    return P, np.transpose(R)


def trucker(cities=60, offers=20):
    """Powell's nomadic trucker takes the load on offer, or drives empty to another city."""
    rng, size = np.random.default_rng(0), cities**2
    place, pull = rng.uniform(0, 1000, (cities, 2)), rng.lognormal(0, 0.8, cities)
    miles = np.linalg.norm(place[:, None] - place, axis=2)
    lanes = np.argsort(miles + 1e9 * np.eye(cities))[:, :offers]
    loaded = (pull / (1 + pull))[:, None]
    chances = np.hstack([loaded * pull[lanes] / pull[lanes].sum(1, keepdims=True), 1 - loaded])
    lanes = np.column_stack([lanes, np.arange(cities)])  # a load for this city means no load
    state = np.arange(size)[:, None]
    here, wanted = np.divmod(state, cities)
    P = [matrix((size, size), state, to * cities + lanes[to], chances[to]) for to in range(cities)]
    return P, miles[here.ravel()] * (2.5 * (wanted == np.arange(cities)) - 1) - 100


def epidemic(people=150, measures=4):
    """Choose how far to close a town, as people fall ill and recover one at a time."""
    possible = np.add.outer(np.arange(people + 1), np.arange(people + 1)) <= people
    well, ill = np.nonzero(possible)
    number, state = np.cumsum(possible).reshape(possible.shape) - 1, np.arange(len(ill))
    caught = number[np.maximum(well - 1, 0), ill + (well > 0)]
    after = np.array([caught, number[well, np.maximum(ill - 1, 0)], state])
    burden, P, R = (ill + 5 * np.maximum(ill - 0.1 * people, 0)) / people, [], []
    for closed in np.linspace(0, 0.75, measures):
        falls, heals = 2.5 * (1 - closed) * well * ill / people**2 / 1.3, ill / people / 1.3
        P.append(matrix((len(state),) * 2, state, after, [falls, heals, 1 - falls - heals]))
        R.append(-burden - 0.4 * closed**2)
    return P, np.transpose(R)


def market_maker(limit=60, offsets=8, moods=11):
    """A dealer quotes a bid and an ask, earns the spread, and fears holding a large position."""
    lean, moves = autoregression(moods, 0.9, 0.15)
    size = (2 * limit + 1) * moods
    state = np.arange(size)
    held, mood = state // moods - limit, state % moods
    drift, P, R = sparse.kron(sparse.eye_array(2 * limit + 1), sparse.csr_array(moves)), [], []
    for bid in np.linspace(0.2, 2, offsets):
        for ask in np.linspace(0.2, 2, offsets):
            buys = 0.2 * np.exp(-1.5 * bid - lean[mood]) * (held < limit)
            sells = 0.2 * np.exp(-1.5 * ask + lean[mood]) * (held > -limit)
            after = np.clip(state + np.array([[moods], [-moods], [0]]), 0, size - 1)
            P.append(matrix((size, size), state, after, [buys, sells, 1 - buys - sells]) @ drift)
            R.append(bid * buys + ask * sells - 2e-5 * held**2)
    return P, np.transpose(R)


def refinancing(years=30, rates=35):
    """Keep a mortgage's rate, or pay a fee to take the market's. The last state is paid off."""
    gap, moves = autoregression(rates, 0.9, 0.007)
    rate, end = 0.06 + gap, years * rates**2
    shape, state = (end + 1, end + 1), np.arange(end)
    year, locked, market = np.unravel_index(state, (years, rates, rates))
    owed, P, R = 300 * (1 - year / years), [], []
    for paid, fee in [(locked, 0), (market, 2 + 0.01 * owed)]:
        first = ((year + 1) * rates + paid) * rates
        after = np.minimum(first[:, None] + np.arange(rates), end)
        P.append(matrix(shape, state[:, None], after, moves[market]) + matrix(shape, end, end, 1.0))
        R.append(np.append(-300 / years - rate[paid] * owed - fee, 0))
    return P, np.transpose(R)


def transplant(scores=100, grades=30):
    """A patient who grows sicker takes the liver on offer, or waits. The last state is the end."""
    health, end = np.arange(scores)[:, None], scores * (grades + 1)
    after = np.clip(health + np.arange(-2, 4), 0, scores - 1)
    course = matrix((scores, scores), health, after, [0.02, 0.08, 0.76, 0.09, 0.03, 0.02])
    sick, grade = np.divmod(np.arange(end), grades + 1)  # grade == grades means no offer
    offered = 0.005 + 0.08 * (sick[:, None] / scores) ** 2
    offers = np.hstack([np.tile(offered / grades, grades), 1 - offered])
    dies = 0.0002 * np.exp(5 * sick[:, None] / scores)
    lives = sparse.kron(course, np.ones((grades + 1, grades + 1)), "coo")
    chances = lives.data * offers[lives.row, grade[lives.col]] * (1 - dies[lives.row, 0])
    shape, state = (end + 1, end + 1), np.arange(end + 1)
    wait = matrix(shape, lives.row, lives.col, chances)
    wait += matrix(shape, state, end, np.append(dies, 1))
    accept = matrix(shape, np.flatnonzero(grade < grades), end, 1.0)
    days = 2500 * (1 - 0.3 * sick / scores - 0.7 * grade / grades)
    days[grade == grades] = -np.inf
    return [wait, accept], np.column_stack([state < end, np.append(days, -np.inf)])


def human_capital(years=45, points=400, choices=21):
    """Ben-Porath's worker splits each year between earning and study. The last state is the end."""
    skills, end = np.linspace(1, 8, points), years * points
    shape, state = (end + 1, end + 1), np.arange(end)[:, None]
    age, level = np.divmod(state, points)
    skill, P, R = skills[level], [], []
    for study in np.linspace(0, 1, choices):
        later = (0.98 * skill + 0.2 * (study * skill) ** 0.7) * np.array([0.95, 1, 1.05])
        point = np.rint(np.interp(later, skills, np.arange(points)))
        after = np.where(age < years - 1, (age + 1) * points + point, end)
        P.append(matrix(shape, state, after, [0.25, 0.5, 0.25]) + matrix(shape, end, end, 1.0))
        R.append(np.append((1 - study) * skill, 0))
    return P, np.transpose(R)


MODELS = {
    "airline fares": (airline, 0.999),
    "perishable stock": (perishable, 0.99),
    "bandit": (bandit, 0.98),
    "four machines": (machines, 0.99),
    "portfolio": (portfolio, 0.96),
    "dense random": (textbook.dense_random, 0.9999),
    "monetary policy": (monetary_policy, 0.99),
    "racetrack": (racetrack, 0.99),
    "lot scheduling": (lot_scheduling, 0.995),
    "island species": (island_species, 0.96),
    "cash balance": (cash_balance, 0.9998),
    "battery": (battery, 0.999),
    "pendulum": (pendulum, 0.99),
    "mine": (mine, 0.9),
    "career choice": (career_choice, 0.95),
    "change detection": (change_detection, 0.99),
    "staffing": (staffing, 0.99),
    "taxi": (taxi, 0.95),
    "lumpy investment": (lumpy_investment, 0.95),
    "trucker": (trucker, 0.9),
    "epidemic": (epidemic, 0.999),
    "market maker": (market_maker, 0.999),
    "refinancing": (refinancing, 0.95),
    "transplant": (transplant, 0.9999),
    "human capital": (human_capital, 0.96),
}
