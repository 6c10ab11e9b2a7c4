"""Right and wrong answers to lesson 12, as learners write them."""

from itertools import product

import numpy as np
from answers.common import parts_swapped

import rlcourse as rl


def q(world, V, s, a, gamma):
    return sum(p * (r + gamma * V[t] * (not done)) for p, t, r, done in world.outcomes(s, a))


def row(world, V, s, gamma):
    return [q(world, V, s, a, gamma) for a in range(world.n_actions)]


def tables(world, horizon, gamma, best=max, source=lambda k: k - 1):
    V = np.zeros((horizon + 1, world.n_states))
    for k, s in product(range(1, horizon + 1), range(world.n_states)):
        V[k, s] = best(row(world, V[source(k)], s, gamma))
    return V


def tables_of_one_array(world, horizon, gamma):
    V = np.zeros(world.n_states)
    kept = [V]
    for _ in range(horizon):
        V[:] = rl.q_values(world, V, gamma).max(axis=1)
        kept.append(V)
    return kept


def tables_in_place(world, horizon, gamma):
    V = [0.0] * world.n_states
    kept = [V[:]]
    for _ in range(horizon):
        for s in range(world.n_states):
            V[s] = max(row(world, V, s, gamma))
        kept.append(V[:])
    return kept


def tables_by_column(world, horizon, gamma):
    kept = [np.zeros(world.n_states)]
    for _ in range(horizon):
        kept.append(rl.q_values(world, kept[-1], gamma).max(axis=0))
    return kept


def acting(table, pick=np.argmax):
    return lambda world, T, state, left, gamma: pick(row(world, table(T, left), state, gamma))


def bicycle(offers, days):
    if days == 0:
        return 0
    later = bicycle(offers, days - 1)
    return later + sum(offer - later for offer in offers if offer > later) / len(offers)


def bicycle_by(day):
    def worth(offers, days):
        value = 0
        for _ in range(days):
            value = day(np.array(offers, float), value)
        return value

    return worth


def bicycle_above_mean(offers, days):
    value = mean = np.mean(offers)
    for _ in range(days - 1):
        value = np.mean([offer if offer >= mean else value for offer in offers])
    return value


def bicycle_with_recall(offers, days):
    levels = sorted(set(offers))
    at_most = np.array([np.mean(np.array(offers) <= level) for level in levels]) ** days
    return np.diff(at_most, prepend=0) @ levels


def stall(
    comes=lambda crowd, left: crowd[len(crowd) - left],
    is_open=lambda left, stock: left > 0 and stock > 0,
    after=lambda left, stock, sold: (left - 1, stock - sold),
    keen=0.5,
    unsold=0,
    prices=("high", "low"),
):
    """It counts the hours left, and has three outcomes: a sale, a refusal and an empty hour."""

    def model(garlands, crowd, cheap):
        def outcomes(state, action):
            p = comes(crowd, state[0])
            price, buys = (100, keen) if action == "high" else (cheap, 1)
            return [
                (p * buys, after(*state, 1), price),
                (p * (1 - buys), after(*state, 0), price * unsold),
                (1 - p, after(*state, 0), price * unsold),
            ]

        def actions(state):
            return prices if is_open(*state) else []

        return rl.MDP.from_rules((len(crowd), garlands), actions, outcomes, max_states=1000)

    return model


def stall_open_too_long(garlands, crowd, cheap):
    """It stays open for an hour that `crowd` lacks."""

    def outcomes(state, price):
        sale = crowd[state[0]] * (1 if price == cheap else 0.5)
        return [
            (sale, (state[0] + 1, state[1] - 1), price),
            (1 - sale, (state[0] + 1, state[1]), 0),
        ]

    def actions(state):
        return [100, cheap] if state[0] <= len(crowd) and state[1] else []

    return rl.MDP.from_rules((0, garlands), actions, outcomes)


RIGHT = {
    "spare_wicket": [1 - 0.55**2, 0.698, 0.697, "০.৬৯৭৫"],
    "all_tables": [tables],
    "action_now": [
        acting(lambda T, left: T[left - 1]),
        lambda world, T, state, left, gamma: rl.greedy(world, T[left - 1], gamma)[state],
    ],
    "bicycle_worth": [bicycle],
    "flower_stall": [stall()],
}

WRONG = {
    "spare_wicket": {
        "out_ends": 0.61,
        "pushed": 0.6325,
        "one_ball": 0.45,
        "added": 0.9,
        "averaged": 0.665,
        "per_cent": 69.75,
    },
    "all_tables": {
        "no_zeros": lambda *case: tables(*case)[1:],
        "miscounted": lambda world, horizon, gamma: tables(world, horizon - 1, gamma),
        "reversed": lambda *case: tables(*case)[::-1],
        "last_only": lambda *case: tables(*case)[-1],
        "one_array": tables_of_one_array,
        "in_place": tables_in_place,
        "always_zeros": lambda *case: tables(*case, source=lambda k: 0),
        "fixed_gamma": lambda world, horizon, gamma: tables(world, horizon, 1),
        "not_the_largest": lambda *case: tables(*case, best=np.mean),
        "wrong_axis": tables_by_column,
        "outcome_order": parts_swapped,
    },
    "action_now": {
        "same_table": acting(lambda T, left: T[left]),
        "ignores_the_clock": acting(lambda T, left: T[-1]),
        "counts_forward": acting(lambda T, left: T[len(T) - 1 - left]),
        "reward_only": lambda world, T, state, left, gamma: world.rewards[state].argmax(),
        "no_gamma": lambda world, T, state, left, gamma: rl.greedy(world, T[left - 1], 1)[state],
        "max_for_argmax": acting(lambda T, left: T[left - 1], max),
        "whole_policy": lambda world, T, state, left, gamma: rl.greedy(world, T[left - 1], gamma),
        "outcome_order": parts_swapped,
    },
    "bicycle_worth": {
        "mean_first": bicycle_by(lambda offers, value: max(offers.mean(), value)),
        "miscounted": lambda offers, days: bicycle(offers, days + 1),
        "fixed_threshold": bicycle_above_mean,
        "goes_back": bicycle_with_recall,
        "chooses_the_offer": bicycle_by(lambda offers, value: max(*offers, value)),
        "not_divided": bicycle_by(lambda offers, value: np.maximum(offers, value).sum()),
        "always_three": bicycle_by(lambda offers, value: np.maximum(offers, value).sum() / 3),
    },
    "flower_stall": {
        "no_clock": stall(after=lambda left, stock, sold: (left, stock - sold)),
        "never_closes": stall(after=lambda left, stock, sold: (max(left - 1, 1), stock - sold)),
        "clock_waits": stall(after=lambda left, stock, sold: (left - sold, stock - sold)),
        "hour_lost": stall(is_open=lambda left, stock: left > 1 and stock > 0),
        "crowd_reversed": stall(lambda crowd, left: crowd[left - 1]),
        "same_crowd": stall(lambda crowd, left: crowd[0]),
        "endless_garlands": stall(is_open=lambda left, stock: left > 0),
        "always_buys": stall(keen=1),
        "paid_unsold": stall(unsold=1),
        "one_price": stall(prices=["low"]),
        "after_closing": stall_open_too_long,
        "no_limit": stall(lambda crowd, left: crowd[left % len(crowd)], lambda left, stock: stock),
        "solved": lambda *story: rl.solve(stall()(*story), 1, horizon=3),
        "not_built": lambda *story: [(0, story[0]), len, len],
    },
}

HARMLESS = {
    "bicycle_worth": {"waiting = -1": "on the last day, any offer is accepted"},
    "flower_stall": {"max_states": "the limit is never reached"},
}
