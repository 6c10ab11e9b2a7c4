"""The numbers that each prediction's replies quote, beyond those in its question, worked out again.

Each function is given the names that the lesson's own code has made, as attributes. So a change
to a lesson's world fails the test until the replies follow it.
"""

import numpy as np

import rlcourse as rl

UP, RIGHT = 0, 3
SHOP_DEMAND = 3  # the most trays that are asked for in a day


def moves_to_goal(world, gamma=0.9):
    """The length of the best route from the start, on this map with a dry floor."""
    dry = rl.gridworld(world.layout)
    return len(rl.episode(dry, rl.solve(dry, gamma).policy, rng=0))


def prize(world):
    return world.rewards[np.isfinite(world.rewards)].max()


def step_cost(world):
    return -world.rewards[world.start, UP]


def slip_chances(world):
    """The chance of going ahead, and that of sliding to one side."""
    chances = [p for p, *_ in world.outcomes(world.state(1, 1), UP)]
    return max(chances), min(chances)


def corridor_moves(world):
    return world.length - 1 - world.start


def which_prize(at):
    world = at.two_prizes
    delay = corridor_moves(world) - 1
    worths = [world.prize * gamma**delay for gamma in (0.8, 0.5)]
    straight_loss = delay * (1 - 0.8) * world.prize
    return [delay, *worths, world.left_prize, world.prize // world.left_prize, straight_loss]


def paid_to_walk(at):
    pay = at.value * (1 - 0.8)  # the last cell has walked back nearly for ever
    return [corridor_moves(at.corridor), at.corridor.prize, pay, at.step_back(0, 1, gamma=0.8)]


def first_sweep(at):
    positive = [cell for cell, value in at.V1.items() if value > 0]
    return [*(part for cell in positive for part in cell if part), max(at.V1.values())]


def how_many_sweeps(at):
    return [at.changes[1] / at.changes[0], at.world.shape[1], moves_to_goal(at.world)]


def how_many_ties(at):
    tied = at.tied.reshape(4, 4)
    assert tied[2, 0]
    return [2, 0, tied.any(axis=1).sum(), (~at.tied & ~at.world.terminal).sum()]


def blind_falls(at):
    aside = slip_chances(at.wet)[1]
    route = rl.episode(at.dry, at.blind.policy, rng=0)
    risky = sum(
        any(reward == -50 for _, _, reward, _ in at.wet.outcomes(move.state, move.action))
        for move in route
    )
    return [aside, 1 - aside, risky, (1 - aside) ** risky]


def wet_route(at):
    [(chance, fall)] = [
        (p, -r) for p, _, r, done in at.wet.outcomes(at.wet.state(2, 2), RIGHT) if done
    ]
    slid_to = max(at.wet.cell(s)[0] for _, s, *_ in at.wet.outcomes(at.wet.state(1, 2), RIGHT))
    return [chance, fall, chance * fall, slid_to]


def dry_race(at):
    """The most cells that have news after any sweep of the dry maze."""
    steps = rl.value_iteration(at.maze, 0.9, at.low)
    tables = [at.low] + [next(steps).values for _ in range(20)]
    news = (np.abs(np.diff(tables, axis=0)) > 1e-9).sum(axis=1)
    return [news.max()]


def one_repair(at):
    gamma = (at.miser[1] - at.r[1]) / at.miser[1]
    return [gamma, at.rickshaw.rewards[1, 0], -at.rickshaw.rewards[1, 1]]


def greedy_at_one(at):
    return [at.tens[at.free.start], at.free.n_actions, step_cost(at.classic)]


def nearly_one(at):
    safe_moves = rl.evaluate(at.clock, at.plans[1], 1)[at.bridge.start]
    return [at.bridge.shape[1] - 1, safe_moves]


def what_fits(at):
    most = max(len(at.small.outcomes(state, UP)) for state in range(at.small.n_states))
    number, place = np.dtype(float).itemsize, np.dtype(np.int32).itemsize
    outcomes, size = at.S * at.A * most, number + place
    return [most, size, outcomes / 1e6, outcomes * size / 1e9, at.S**2 * at.A * number / 1e9]


def wider_bands(at):
    """Two levels of the battery that are much alike: nearly every cell's value is within 5."""
    levels = at.exact.values.reshape(-1, 20)
    assert np.mean(np.abs(levels[:, 17] - levels[:, 18]) < 5) > 0.9
    return [17, 18]


def first_order(at):
    def reward(stock, order):
        return at.outcomes(stock, order)[0][2]  # on a day with no customers

    cooling = -reward(1, 0)
    a_tray = reward(0, 1) - reward(0, 2)
    return [cooling, -reward(0, 1) - a_tray]


def bonus(at):
    busiest = at.DEMAND[SHOP_DEMAND]
    return [10 * busiest, 10 * (1 - busiest), 1 / busiest]


def forgetful(at):
    risks = [at.true_outcomes((0, last), "wait")[0][0] for last in ("cut", "clear")]
    (_, _, charged_pay), (_, (left, _), _) = at.evening(0, "charge", 0.5)
    pay = at.evening(0, "wait", 0.5)[1][2]
    mean_risk = risks[1] / (1 - risks[0] + risks[1])
    return [*risks, pay, pay - charged_pay, left + 1, 3 * mean_risk]


def one_policy(at):
    assert at.first_policy((6, 2)) == "push" and at.plan.action((6, 2), left=1) == "attack"
    return [max(at.SCORES["attack"])]


def first_month(at):
    return [-profit for _, profit in at.PROFITS["risk it"] if profit < -1]


def rounded_loan(at):
    debts = []
    at.loan(lambda debt, gap: debts.append(debt) or at.nearest(debt, gap), gap=500)
    return [max(debts), max(debts) + 500 - 10000]


def bridge_slip(at):
    def route(slip):
        world = rl.gridworld(at.bridge, slip=slip, pit_reward=-30)
        return rl.episode(rl.gridworld(at.bridge), rl.solve(world, 0.95).policy, rng=0)

    flips = next(slip / 100 for slip in range(100) if route(slip / 100)[0].action == UP)
    world = rl.gridworld(at.bridge, slip=0.25, pit_reward=-30)
    falls = [world.outcomes(move.state, move.action) for move in route(0)]
    falls = [sum(p for p, _, reward, _ in outcomes if reward == -30) for outcomes in falls]
    risky = falls.count(0.25)
    assert 0.75**risky < 0.5
    return [flips, risky, 1 / 0.25, len(route(flips)) - len(route(0)), 30]


QUOTED = {
    "00/a-lottery": lambda at: [1 - 0.2],
    "01/straight-walk": lambda at: [len(at.rewards), at.rewards.index(100)],
    "01/which-prize": which_prize,
    "01/paid-to-walk": paid_to_walk,
    "02/first-sweep": first_sweep,
    "02/far-corner": lambda at: [-at.V1[3, 0], at.V2[3, 0] / at.V1[3, 0] - 1, 2],
    "02/how-many-sweeps": how_many_sweeps,
    "02/one-table": lambda at: [at.one_table[0, 2]],
    "03/error-at-the-stop": lambda at: [0.99 / (1 - 0.99), 1 - 0.01 / 0.1, (1 - 0.9) / (1 - 0.99)],
    "03/whole-sweeps": lambda at: [max(k for k in range(200) if 100 * 0.9**k > 0.01)],
    "04/uphill-walk": lambda at: [at.V[at.world.state(0, 2)]],
    "04/how-many-ties": how_many_ties,
    "04/arrows-settle": lambda at: [moves_to_goal(at.rooms)],
    "05/stay-put": lambda at: [*slip_chances(at.slippery), len(at.slippery.outcomes(0, UP))],
    "05/wet-route": wet_route,
    "05/blind-falls": blind_falls,
    "05/sweeps-with-slip": lambda at: [(1e-6 / 10) ** (1 / 150)],
    "06/double-the-side": lambda at: [moves_to_goal(at.room(20)) / moves_to_goal(at.room(10))],
    "06/who-wins-the-race": dry_race,
    "07/one-repair": one_repair,
    "07/where-policy-iteration-wins": lambda at: [
        300 / 10,
        (300 / 10) ** 3,
        at.work(rl.value_iteration(at.endless(10), 0.5), at.endless(10), 0.5) / 10,
    ],
    "08/classic-at-one": lambda at: [moves_to_goal(at.classic)],
    "08/stiffer-door": lambda at: [1 - 0.1, 1 - 0.1 / 10],
    "08/greedy-at-one": greedy_at_one,
    "08/nearly-one": nearly_one,
    "09/what-fits": what_fits,
    "09/two-robots": lambda at: [at.S ** (1 / 3), at.S ** (2 / 3)],
    "09/wider-bands": wider_bands,
    "10/after-100-rounds": lambda at: [at.features.shape[1]],
    "10/one-weight": lambda at: [at.ws[1] / at.ws[0]],
    "10/which-remedies": lambda at: [np.argmin(at.misses)],
    "11/first-order": first_order,
    "11/bonus": bonus,
    "11/forgetful": forgetful,
    "12/two-from-two": lambda at: [at.outcomes((2, 1), "push")[2][1][0]],
    "12/one-policy": one_policy,
    "12/many-balls": lambda at: [1 / at.OUT["push"], 20 * at.OUT["push"]],
    "13/first-month": first_month,
    "13/a-day": lambda at: [1 / (1 - at.best.gamma)],
    "13/rounded-loan": rounded_loan,
    "14/fifth-return": lambda at: [4 * 2 + 7],
    "14/one-update": lambda at: [-1 + at.GAMMA * 10],
    "playground/bridge-slip": bridge_slip,
}
