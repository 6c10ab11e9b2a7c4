"""Right and wrong answers to lesson 07, as learners write them."""

import numpy as np
from answers.common import parts_swapped, tables
from answers.lesson02 import WRONG_Q, q_value
from variants import Edited

import rlcourse as rl


def by_sweeps(world, policy, gamma):
    old, V = np.ones(world.n_states), np.zeros(world.n_states)
    while np.abs(V - old).max() > 1e-9:
        old, V = V, rl.q_values(world, V, gamma)[range(world.n_states), policy]
    return V


def by_equations(
    system=lambda P, gamma: np.identity(len(P)) - gamma * P,
    chance=lambda old, p, done, **_: old + p * (not done),
    pay=lambda old, p, r, **_: old + p * r,
    column=lambda s, t: t,
    outcomes=slice(None),
):
    """A learner's exact evaluation, in parts."""

    def run(world, policy, gamma):
        P, R = np.zeros((world.n_states, world.n_states)), np.zeros(world.n_states)
        for s in range(world.n_states):
            for p, t, r, done in world.outcomes(s, policy[s])[outcomes]:
                P[s, column(s, t)] = chance(P[s, column(s, t)], p=p, done=done)
                R[s] = pay(R[s], p=p, r=r, g=gamma, done=done)
        return np.linalg.inv(system(P, gamma)) @ R

    return run


def improving(choose, rounds=None):
    """A learner's policy iteration. `choose(q, present)` gives a state's next action."""

    def run(world, policy, gamma):
        history = [list(policy)]
        while len(history) < 2 or history[-1] != history[-2]:
            if len(history) - 1 == rounds:
                break
            Q = rl.q_values(world, rl.evaluate(world, history[-1], gamma), gamma)
            history.append([choose(q, a) for q, a in zip(Q, history[-1], strict=True)])
        return history[-1]

    return run


def last_best(q, present):
    best = [a for a in range(len(q)) if q[a] >= max(q) - 1e-9]
    return present if present in best else best[-1]


def first_better(q, present):
    return next((a for a in range(len(q)) if q[a] - q[present] > 1e-9), present)


def any_other_as_good(q, present):
    others = [a for a in range(len(q)) if a != present and q[a] >= q[present]]
    return max(others, key=lambda a: q[a], default=present)


def best_from_zero(q):
    best, most = 0, 0
    for a, worth in enumerate(q):
        if worth > most:
            best, most = a, worth
    return best


def switch_from_zero(q, present):
    return best_from_zero(q) if q[best_from_zero(q)] > q[present] + 1e-9 else present


def beats_itself(world, policy, gamma):
    policy, switched = policy.copy(), True
    while switched:
        Q, switched = rl.q_values(world, rl.evaluate(world, policy, gamma), gamma), False
        for s in range(world.n_states):
            if Q[s].max() >= Q[s, policy[s]]:
                policy[s], switched = Q[s].argmax(), True
    return policy


def a_round(q=q_value, pick=np.argmax, start=np.array, fresh=np.copy, count=lambda m: m):
    """A learner's round of modified policy iteration, in parts."""

    def run(world, V, gamma, m):
        Q = [[q(world, V, s, a, gamma) for a in range(world.n_actions)] for s in range(len(V))]
        V = start(V)
        for _ in range(count(m)):
            new = fresh(V)
            for s in range(len(V)):
                new[s] = q(world, V, s, int(pick(Q[s])), gamma)
            V = new
        return V

    return run


def max_every_time(world, V, gamma, m):
    for _ in range(m):
        V = rl.q_values(world, V, gamma).max(axis=1)
    return V


def lump_or_trickle(lump):
    stay = [(1.0, 1, 1, False)]
    return [[[(1.0, 2, lump, False)], [(1.0, 1, 0, False)]], [stay, stay], [[(1, 2, 0, False)]] * 2]


# Action 0 leads to a slow leak, whose whole cost shows only late.
LEAK = [
    [[(1, 1, 0, False)], [(1, 2, -8.99, True)]],
    [[(1, 1, -1, False)]] * 2,
    [[(1, 2, 0, True)]] * 2,
]

RIGHT = {
    "policy_values": [by_sweeps, by_equations()],
    "settled_policy": [improving(last_best), improving(first_better)],
    "modified_round": [a_round()],
    "late_switch": [lump_or_trickle(8.954), lump_or_trickle(8.999999), LEAK],
}

WRONG = {
    "policy_values": {
        "no_gamma": by_equations(lambda P, g: np.eye(len(P)) - P),
        "fixed_gamma": by_equations(lambda P, g: np.eye(len(P)) - 0.9 * P),
        "gamma_on_reward": by_equations(pay=lambda old, p, r, g, **_: old + g * p * r),
        "no_reward": by_equations(pay=lambda old, **_: old),
        "unweighted_reward": by_equations(pay=lambda old, r, **_: old + r),
        "unweighted_future": by_equations(chance=lambda old, p, done: old + (not done)),
        "unweighted_reward unweighted_future": by_equations(
            chance=lambda old, p, done: old + (not done), pay=lambda old, r, **_: old + r
        ),
        "reward_overwritten": by_equations(pay=lambda old, p, r, **_: p * r),
        "first_outcome": by_equations(outcomes=slice(1)),
        "own_value": by_equations(column=lambda s, t: s),
        "done_ignored": by_equations(chance=lambda old, p, done: old + p),
        "overwritten": by_equations(chance=lambda old, p, done: old if done else p),
        "transposed": by_equations(lambda P, g: np.eye(len(P)) - g * P.T),
        "plus_for_minus": by_equations(lambda P, g: np.eye(len(P)) + g * P),
        "one_for_identity": by_equations(lambda P, g: 1 - g * P),
        "optimal": lambda world, _, gamma: rl.solve(world, gamma).values,
        "outcome_order": parts_swapped,
        "no_solution": Edited(("np.eye(n) - gamma * P", "1e-14 * np.eye(n)")),
        "stopped_early": Edited(
            (
                "np.linalg.solve(np.eye(n) - gamma * P, r)",
                "sum(np.linalg.matrix_power(gamma * P, k) @ r for k in range(100))",
            )
        ),
    },
    "settled_policy": {
        "never_stops": beats_itself,
        "cycles": improving(any_other_as_good),
        "tie_switched": improving(
            lambda q, present: q.argmax() if q.max() > q[present] else present, rounds=120
        ),
        "unchanged": improving(last_best, rounds=0),
        "one_round": improving(last_best, rounds=1),
        "values": (lambda w, policy, g: rl.evaluate(w, improving(last_best)(w, policy, g), g)),
        "max_from_zero": improving(switch_from_zero),
        "margin_too_large": Edited(("1e-9", "1e-4")),
        "not_settled": lambda world, policy, gamma: (policy + 1) % world.n_actions,
    },
    "modified_round": {
        **{key: a_round(q) for key, q in WRONG_Q.items()},
        "in_place": a_round(fresh=np.asarray),
        "integer_array": a_round(fresh=lambda V: np.array([0] * len(V))),
        "min_for_max": a_round(pick=np.argmin),
        "max_from_zero": a_round(pick=best_from_zero),
        "chosen_again": max_every_time,
        "count": a_round(count=lambda m: m + 1),
        "stuck": a_round(count=lambda m: 1),
        "from_zeros": a_round(start=np.zeros_like),
        "outcome_order": parts_swapped,
    },
    "late_switch": {
        **tables((1.0, 0, 15, False)),
        "not_a_table": [[[(1, 0, 1, False)]] * 2],
        "actions_swapped": [LEAK[0][::-1], LEAK[1], LEAK[2]],
        "no_such_state": lump_or_trickle(8.99)[:2],
        "short0": [LEAK[0][:1], LEAK[1], LEAK[2]],
        "short1": [LEAK[0], LEAK[1][:1], LEAK[2][:1]],
        "short2": [LEAK[0], LEAK[1], []],
        "never": lump_or_trickle(9),
        "too_soon": lump_or_trickle(8.953),
    },
}

# Variants of the worked solutions that may pass: a piece of the changed line, and why.
HARMLESS = {
    "settled_policy": {
        ">= Q[states, policy] + 1e-09": "rounding decides a gain of exactly 1e-9",
    }
}
