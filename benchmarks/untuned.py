"""Models that `solve` was not tuned on, so they show what to expect. Keep it that way."""

import numpy as np
from scipy import sparse, stats
from textbook import allowed_rows, autoregression, matrix, poisson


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


def catalog_mailing(months=60, orders=25, tiers=10):
    """Send a customer nothing, a catalog or a coupon, given how lately, often and much they buy."""
    shape = (months, orders, tiers)
    state = np.arange(np.prod(shape))[:, None]
    since, bought, tier = np.indices(shape).reshape(3, -1, 1)
    spent = np.clip(tier + [-1, 0, 1], 0, tiers - 1)
    buys = np.ravel_multi_index((0, np.minimum(bought + 1, orders - 1), spent), shape)
    after = np.hstack([buys, state + orders * tiers * (since < months - 1)])
    keen = 0.06 * (1 + bought) ** 0.4 / (1 + since) ** 0.7 * (since < months - 1)
    P, R = [], []
    for lift, postage, margin in [(1.0, 0, 0.35), (1.8, 1.0, 0.35), (2.6, 1.0, 0.22)]:
        chances = np.hstack([lift * keen * [0.2, 0.6, 0.2], 1 - lift * keen])
        P.append(matrix((len(state),) * 2, state, after, chances))
        R.append(lift * keen * margin * (20 + 15 * tier) - postage)
    return P, np.hstack(R)


def job_routing(room=25, speeds=(0.1, 0.17, 0.28)):
    """Send each arriving job to one of several servers, each with its own speed and its queue."""
    count, arrive = len(speeds), 1 - sum(speeds)
    size, stride = room**count, room ** np.arange(count)[::-1]
    state = np.arange(size)[:, None]
    waiting = state // stride % room
    served = matrix((size, size), state, state - stride * (waiting > 0), speeds)
    P, R = [], []
    for server in range(count):
        full = waiting[:, [server]] == room - 1
        P.append(served + matrix((size, size), state, state + stride[server] * ~full, arrive))
        R.append(-waiting.sum(1, keepdims=True) - 200 * arrive * full)
    return P, np.hstack(R)


def reservoir(levels=150, most_released=24):
    """Release water for crops each month, or keep it for boating and for the dry season."""
    size, inflow = 12 * levels, np.arange(41)
    state = np.arange(size)
    month, water = np.divmod(state, levels)
    wet = 1 + 0.8 * np.cos(2 * np.pi * np.arange(12) / 12)
    rain = np.array([poisson(10 * mean, inflow[-1]) for mean in wet])
    after = (month[:, None] + 1) % 12 * levels + np.minimum(water[:, None] + inflow, levels - 1)
    fills, P, R = matrix((size, size), state[:, None], after, rain[month]), [], []
    for released in range(most_released + 1):
        allowed = released <= water
        P.append(allowed_rows(fills, state - released, allowed))
        worth = (2.5 - wet[month]) * np.sqrt(released) + 0.3 * np.log1p(abs(water - released))
        R.append(np.where(allowed, worth, -np.inf))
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


def pig(goal=100, rival=(0.62, 0.38)):
    """Roll or hold in the dice game Pig, against a rival who scores 0 or 21. The end is last."""
    laps = -(-goal // 21)  # the scoring turns that the rival needs
    end = laps * goal * goal
    shape, state = (end + 1, end + 1), np.arange(end)[:, None]
    theirs, mine, turn = np.indices((laps, goal, goal)).reshape(3, -1, 1)

    def passed(score):
        return np.minimum(((theirs + [0, 1]) * goal + score) * goal, end)

    wins, finish = mine + turn + np.arange(2, 7) >= goal, matrix(shape, end, end, 1.0)
    roll = matrix(shape, state, np.where(wins, end, state + np.arange(2, 7)), 1 / 6)
    roll += matrix(shape, state, passed(mine), np.array(rival) / 6)
    hold = matrix(shape, state, passed(np.minimum(mine + turn, goal - 1)), rival)
    R = np.column_stack([np.append(wins.sum(1) / 6, 0), np.zeros(end + 1)])
    return [roll + finish, hold + finish], R


def two_echelons(depot=60, shop=35, batch=20):
    """Clark and Scarf's chain: a depot buys in batches, and ships to a shop that meets demand."""
    size, asked, demand = depot * shop, np.arange(15), poisson(5, 14)
    state = np.arange(size)[:, None]
    stored, shelf = np.divmod(state, shop)
    sales = matrix((size, size), state, state - np.minimum(shelf, asked), demand)
    upkeep = (0.1 * stored + 0.3 * shelf + 9 * np.maximum(asked - shelf, 0)) @ demand
    stored, shelf, P, R = stored.ravel(), shelf.ravel(), [], []
    for bought in (0, batch):
        for sent in range(shop):
            left = stored - sent + bought
            allowed = (sent <= stored) & (shelf + sent < shop) & (left < depot)
            after = np.where(allowed, left * shop + shelf + sent, 0)
            P.append(allowed_rows(sales, after, allowed))
            cost = upkeep[after] + 15 * (bought > 0) + 4 * (sent > 0)
            R.append(np.where(allowed, -cost, -np.inf))
    return P, np.transpose(R)


def call_admission(lines=70):
    """Three classes of calls, of different widths and fees, share a link. Choose whom to admit."""
    width, fee = np.array([1, 2, 4]), np.array([1.0, 5.0, 6.0])
    arrive, leave = lines * np.array([0.5, 0.2, 0.05]), np.array([1.0, 0.8, 0.5])
    fits = np.tensordot(width, np.indices(lines // width + 1), 1) <= lines
    calls, number = np.argwhere(fits), np.cumsum(fits).reshape(fits.shape) - 1
    state, clock = np.arange(len(calls))[:, None], arrive.sum() + lines * leave.max()
    room, step = (calls @ width)[:, None] + width <= lines, np.eye(3, dtype=int)
    up = [number[tuple((calls + room[:, [k]] * step[k]).T)] for k in range(3)]
    down = [number[tuple(np.maximum(calls - step[k], 0).T)] for k in range(3)]
    after, P, R = np.column_stack(up + down + [state]), [], []
    for admitted in np.ndindex(2, 2, 2):
        events = np.hstack([arrive * admitted * room, calls * leave]) / clock
        chances = np.column_stack([events, np.maximum(1 - events.sum(1), 0)])
        P.append(matrix((len(calls),) * 2, state, after, chances))
        R.append(events[:, :3] @ fee)
    return P, np.transpose(R)


def fishery(points=1500, efforts=46):
    """Catch a share of the fish, which is dearer when they are few. The rest breed, with luck."""
    stock, state = np.linspace(0.002, 2, points), np.arange(points)[:, None]
    luck = np.linspace(-3, 3, 41)
    chances, P, R = stats.norm.pdf(luck) / stats.norm.pdf(luck).sum(), [], []
    for share in np.linspace(0, 0.9, efforts):
        spared = (1 - share) * stock[:, None]
        born = spared * np.exp(0.7 * (1 - spared) + 0.15 * luck)
        after = np.rint(np.interp(born, stock, np.arange(points)))
        P.append(matrix((points, points), state, after, chances))
        R.append(share * stock + 0.2 * np.log(1 - share))
    return P, np.transpose(R)


def sovereign_debt(points=120, incomes=21):
    """A country picks its next debt at given bond prices, or defaults and is shut out a while."""
    log_income, moves = autoregression(incomes, 0.945, 0.025)
    debts, size = np.linspace(0, 0.5, points), (points + 1) * incomes
    owed, luck = np.divmod(np.arange(size), incomes)  # owed == points means shut out
    income, debt = np.exp(log_income)[luck], np.append(debts, 0)[owed]
    ahead, P, R = sparse.kron(sparse.eye_array(points + 1), moves, "csr"), [], []
    ahead.eliminate_zeros()
    for point, borrowed in enumerate(debts):
        price = stats.norm.cdf((0.3 * income**4 - borrowed) / 0.06) / 1.017
        P.append(allowed_rows(ahead, point * incomes + luck, owed < points))
        R.append(np.where(owed < points, -1 / (income - debt + price * borrowed), -np.inf))
    P.append(0.28 * ahead[luck] + 0.72 * ahead[points * incomes + luck])
    return P, np.transpose(R + [-1 / np.minimum(income, 0.9)])


def menu_cost(prices=80, costs=21):
    """Inflation eats into a firm's real price, and it costs a fee to print a new one."""
    price = np.exp(np.linspace(0, 0.6, prices))
    log_cost, moves = autoregression(costs, 0.9, 0.03)
    point = np.arange(prices)[:, None]
    eroded = matrix((prices, prices), point, np.maximum(point - [0, 1], 0), [0.7, 0.3])
    ahead = sparse.kron(eroded, sparse.csr_array(moves), "csr")
    posted, cost = np.divmod(np.arange(prices * costs), costs)
    P = [ahead[chosen * costs + cost] for chosen in range(prices)]
    profit = (price - np.exp(log_cost[cost, None])) * price**-4
    return P, profit - 0.002 * (posted[:, None] != np.arange(prices))


def shuttle(room=70, seats=25):
    """A shuttle waits at one of two stops while crowds gather, or crosses with those who fit."""
    count, size = np.arange(room)[:, None], 2 * room**2
    left, right = (
        matrix((room, room), count, np.minimum(count + range(8), room - 1), poisson(mean, 7))
        for mean in (2.0, 1.2)
    )
    wait = sparse.kron(sparse.eye_array(2), sparse.kron(left, right, "csr"), "csr")
    stop, one, two = np.unravel_index(np.arange(size), (2, room, room))
    one_left = np.maximum(one - seats * (stop == 0), 0)
    two_left = np.maximum(two - seats * (stop == 1), 0)
    cross = wait[((1 - stop) * room + one_left) * room + two_left]
    return [wait, cross], -np.column_stack([one + two, one_left + two_left + 60.0])


def entry_and_exit(prices=400):
    """Dixit's plant is closed, mothballed or running, and pays to switch as the price moves."""
    log_price, moves = autoregression(prices, 0.9, 0.15)
    mode, price = np.divmod(np.arange(3 * prices), prices)
    switching = np.array([[0, 2.0, 2.0], [0.1, 0, 0.3], [0.2, 0.1, 0]])
    P = np.zeros((3, 3 * prices, 3 * prices))
    for chosen in range(3):
        P[chosen, :, chosen * prices : (chosen + 1) * prices] = moves[price]
    profit = np.column_stack([0 * price, 0 * price - 0.03, np.exp(log_price[price]) - 1])
    return P, profit - switching[mode]


MODELS = {
    "refinancing": (refinancing, 0.95),
    "catalog mailing": (catalog_mailing, 0.99),
    "job routing": (job_routing, 0.995),
    "reservoir": (reservoir, 0.995),
    "transplant": (transplant, 0.9999),
    "human capital": (human_capital, 0.96),
    "pig": (pig, 0.999),
    "two echelons": (two_echelons, 0.99),
    "call admission": (call_admission, 0.999),
    "fishery": (fishery, 0.95),
    "sovereign debt": (sovereign_debt, 0.953),
    "menu cost": (menu_cost, 0.997),
    "shuttle": (shuttle, 0.99),
    "entry and exit": (entry_and_exit, 0.95),
}
