"""Each drill's answer, worked out again from its numbers by the package's solvers."""

from itertools import count, islice

import numpy as np

import rlcourse as rl
from rlcourse import bounds
from rlcourse.bank.shared.pencil import world_of

SOLVED = {}


def solves(function):
    SOLVED[function.__name__] = function
    return function


def table(world, V):
    return np.array([float(V.get(state, 0)) for state in world.states])


def by_name(world, values, names):
    return [values[world.number_of(name)] for name in names]


def q_row(world, V, gamma, state):
    return rl.q_values(world, table(world, V), float(gamma))[world.number_of(state)]


def value_of_chain(rewards, gamma, for_ever=False):
    last = len(rewards) - for_ever
    rules = {s: {0: [(1, min(s + 1, last), reward)]} for s, reward in enumerate(rewards)}
    return rl.solve(rl.MDP.from_table({last: {}} | rules), float(gamma), tol=1e-9).value(0)


@solves
def episode_return(rewards, gamma):
    return [value_of_chain(rewards, gamma)]


@solves
def endless_return(rewards, gamma):
    return [value_of_chain(rewards, gamma, for_ever=True)]


@solves
def plans_tie(plans):
    (gamma,) = [root for root in np.roots(np.subtract(*plans)[::-1]) if 0 < root < 1]
    return [gamma, value_of_chain(plans[0], gamma)]


@solves
def one_q_value(rows, gamma):
    outcomes = [(float(p), n, r, done) for n, (p, r, _, done) in enumerate(rows, 1)]
    world = rl.MDP.from_table({0: {0: outcomes}} | {n: {0: [(1, n, 1)]} for n in (1, 2, 3)})
    return q_row(world, {n: row[2] for n, row in enumerate(rows, 1)}, gamma, 0)


@solves
def two_sweeps(rules, gamma):
    world = world_of(rules)
    steps = islice(rl.value_iteration(world, float(gamma)), 2)
    return [value for step in steps for value in by_name(world, step.values, "AB")]


@solves
def sweeps_to_promise(gamma, error, accuracy):
    return [next(k for k in count() if bounds.error_after(k, error, gamma) <= accuracy)]


@solves
def error_from_sweep(old, new, gamma):
    change = bounds.distance(np.array(old, float), np.array(new, float))
    return [change, bounds.error_from_change(change, float(gamma))]


@solves
def greedy_choice(rules, V, gamma):
    world = world_of(rules)
    policy = rl.greedy(world, table(world, V), float(gamma))
    return [world.actions[action] for action in by_name(world, policy, "ABC")]


@solves
def route_value(layout, step, prize, gamma):
    world = rl.gridworld(layout, step_reward=step, goal_reward=prize)
    moves = -rl.solve(rl.gridworld(layout, goal_reward=-1), 0.99, tol=1e-9).values[world.start]
    value = rl.solve(world, float(gamma), tol=1e-9).values[world.start]
    return [round(np.log(1 - 0.01 * moves) / np.log(0.99)), value]


@solves
def slippery_move(layout, V, cell, action, slip, gamma):
    world = rl.gridworld(layout, slip=float(slip))
    values = {world.state(*place): value for place, value in V.items()}
    return [q_row(world, values, gamma, world.state(*cell))[action]]


@solves
def sweep_in_order(rules, V, order, gamma):
    world = world_of(rules)
    order = [world.number_of(state) for state in order]
    step = next(rl.in_place(world, float(gamma), table(world, V), order=order))
    return by_name(world, step.values, "ABC")


@solves
def first_priority(rules, V, gamma):
    priority = {s: abs(q_row(world_of(rules), V, gamma, s).max() - V[s]) for s in "ABC"}
    return [*priority.values(), max(priority, key=priority.get)]


@solves
def two_state_values(rules, gamma):
    world = world_of(rules)
    return by_name(world, rl.evaluate(world, [0, 0], float(gamma)), "AB")


@solves
def improve_once(rules, policy, gamma):
    world = world_of(rules)
    V = rl.evaluate(world, policy, float(gamma))
    improved = by_name(world, rl.greedy(world, V, float(gamma)), "AB")
    return [*by_name(world, V, "AB"), *(world.actions[action] for action in improved)]


@solves
def loop_kind(rules):
    """Sweep from a low guess and from a high one, and see where they go."""
    world = world_of(rules)

    def after(sweeps, guess):
        start = table(world, dict.fromkeys("ABC", guess))
        return next(islice(rl.value_iteration(world, 1, start), sweeps - 1, None)).values

    lap = after(3, 1000)[world.number_of("A")] - 1000
    drift = by_name(world, after(93, 0) - after(90, 0), "A")[0]
    if drift:
        return [lap, "b" if drift > 0 else "c"]
    return [lap, "a" if np.array_equal(after(210, 0), after(210, 30)) else "d"]


@solves
def two_doors(rules):
    result = rl.solve(world_of(rules), 1, tol=1e-8)
    return [result.value("A"), result.value("B")]


@solves
def clock_number(shape, state):
    return [np.zeros(shape).size, np.ravel_multi_index(state, shape)]


@solves
def fit_one_weight(rules, features, weight, gamma):
    world = world_of(rules)
    x = table(world, dict(zip("AB", features, strict=True)))
    step = next(rl.fitted_value_iteration(world, float(gamma), x[:, None], weight * x))
    targets = rl.q_values(world, weight * x, float(gamma))[:, 0]
    return [*by_name(world, targets, "AB"), step.values[0] / x[0]]


@solves
def q_update(Q, move, alpha, gamma):
    """The target is the backup of a world in which the move seen is the only outcome."""
    state, action, reward, after, done = move
    rules = {state: {0: [(1, after, reward, done)]}, after: {0: [(1, after, 1)]}}
    (target,) = q_row(rl.MDP.from_table(rules), {after: max(Q[after].values())}, gamma, state)
    return [np.average([Q[state][action], target], weights=[float(1 - alpha), float(alpha)])]


@solves
def shop_day(stock, order, cost, price, fee, demand):
    outcomes = []
    for asked, p in demand.items():
        left, takings = stock + order, -cost * order
        for _ in range(asked):
            left, takings = (left - 1, takings + price) if left else (left, takings)
        outcomes.append((float(p), left, takings - fee * left))
    world = rl.MDP.from_rules("today", lambda s: ["open"] * (s == "today"), lambda *_: outcomes)
    return [q_row(world, {}, 1, "today")[0], sum(p for p, left, _ in outcomes if left == 0)]


@solves
def from_counts(counts, reward, V, gamma):
    seen = [state for state, times in counts.items() for _ in range(times)]
    rules = {"here": {"x": [(1 / len(seen), state, reward) for state in seen]}}
    world = rl.MDP.from_table(rules | {state: {"x": [(1, state, 1)]} for state in V})
    return [np.mean([state == "A" for state in seen]), q_row(world, V, gamma, "here")[0]]


@solves
def chase_step(runs, shots, V):
    def outcomes(state, shot):
        (needed, wickets), (score, chances) = state, shots[shot]
        ahead = [state, (max(needed - score, 0), wickets), (needed, wickets - 1)]
        return [
            (float(p), after, int(after[0] == 0)) for p, after in zip(chances, ahead, strict=True)
        ]

    world = rl.MDP.from_rules((runs, 2), lambda state: list(shots) * (0 not in state), outcomes)
    Q = dict(zip(world.actions, q_row(world, V, 1, (runs, 2)), strict=True))
    return [Q["push"], Q["attack"], max(Q.values())]


@solves
def sell_or_wait(offers):
    wait = [(float(p), price, 0) for price, p in offers.items()]
    rules = {price: {"sell": [(1, "sold", price)], "wait": wait} for price in offers}
    world = rl.MDP.from_table(rules | {"sold": {}})
    plans = [rl.solve(world, 1, horizon=days) for days in (1, 2, 3)]
    return [sum(float(p) * plan.value(price) for price, p in offers.items()) for plan in plans]


@solves
def weighted_mean(chances, amounts):
    weights = [*map(float, chances), float(1 - sum(chances))]
    return [np.average(amounts, weights=weights)]


@solves
def td_step(V, rewards, alpha, gamma):
    first, last = rewards
    world = world_of({"A": {"go": [(1, "B", first)]}, "B": {"go": [(1, "End", last)]}})
    whole_return = rl.solve(world, float(gamma)).value("A")
    [backed_up] = q_row(world, V, gamma, "A")
    return [float((1 - alpha) * V["A"] + alpha * target) for target in (whole_return, backed_up)]


@solves
def two_targets(row, action, reward, gamma):
    rules = {"A": {"go": [(1, "B", reward)]}, "B": {a: [(1, "End", q)] for a, q in row.items()}}
    world = world_of(rules)
    picked = rl.evaluate(world, lambda state: "go" if state == "A" else action, float(gamma))
    return [rl.solve(world, float(gamma)).value("A"), picked[world.number_of("A")]]


@solves
def two_move_risk(rows, start):
    ahead = ("A", "B", "ruin")
    table = {
        state: {"go": [(float(p), after, 0) for p, after in zip(row, ahead, strict=True)]}
        for state, row in rows.items()
    }
    world = rl.MDP.from_table(table | {"ruin": {}}, start=start)
    return [rl.chance(world, lambda state: "go", lambda state: state == "ruin", horizon=2)]


@solves
def daily_earnings(breaks, mended, earns, costs):
    works = [(1 - breaks, "works", earns), (breaks, "broken", earns)]
    broken = [(mended, "works", -costs), (1 - mended, "broken", -costs)]
    world = world_of({"works": {"go": works}, "broken": {"go": broken}})
    run = rl.long_run(world, lambda state: "go")
    return [run.share("works"), run.reward]
