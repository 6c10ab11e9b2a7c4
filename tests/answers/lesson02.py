"""Right and wrong answers to lesson 02, as learners write them."""

import numpy as np
from answers.common import LOOP_ENDINGS, parts_swapped

import rlcourse as rl


def q_value(world, V, state, action, gamma):
    p, after, r, done = map(np.array, zip(*world.outcomes(state, action), strict=True))
    return np.dot(p, r + gamma * np.where(done, 0, V[after]))


def all_q(world, V, state, gamma):
    return [q_value(world, V, state, a, gamma) for a in range(world.n_actions)]


def sweep(world, V, gamma):
    return [max(all_q(world, V, s, gamma)) for s in range(world.n_states)]


def settle(world, gamma, theta, sweep=sweep):
    history = [np.zeros(world.n_states)]
    while len(history) < 2 or np.linalg.norm(history[-1] - history[-2], np.inf) >= theta:
        history.append(np.array(sweep(world, history[-1].copy(), gamma)))
    return list(history[-1]), len(history) - 1


def adding(share):
    """A learner's Q-value that adds up `share` over the outcomes."""

    def q(world, V, s, a, gamma):
        total = 0
        for p, t, r, done in world.outcomes(s, a):
            total += share(p=p, r=r, g=gamma, v=V[t] * (not done), V=V, s=s, t=t, done=done)
        return total

    return q


def q_overwritten(world, V, s, a, gamma):
    for p, t, r, done in world.outcomes(s, a):
        total = p * (r + gamma * V[t] * (1 - done))
    return total


def q_returns_early(world, V, s, a, gamma):
    for p, t, r, done in world.outcomes(s, a):
        return p * (r + gamma * V[t] * (1 - done))
    return None


WRONG_Q = {
    "no_gamma": adding(lambda p, r, v, **_: p * r + p * v),
    "fixed_gamma": adding(lambda p, r, v, **_: p * r + p * v * 9 / 10),
    "gamma_on_reward": adding(lambda p, r, g, v, **_: g * p * r + g * p * v),
    "no_reward": adding(lambda p, g, v, **_: v * g * p),
    "unweighted_reward": adding(lambda p, r, g, v, **_: v * g * p + r),
    "unweighted_future": adding(lambda p, r, g, v, **_: v * g + r * p),
    "no_probability": adding(lambda r, g, v, **_: v * g + r),
    "overwritten_sum": q_overwritten,
    "first_outcome": q_returns_early,
    "own_value": adding(lambda p, r, g, V, s, done, **_: p * (r + g * V[s] * (1 - done))),
    "done_ignored": adding(lambda p, r, g, V, t, **_: p * r + p * g * V[t]),
    "goal_twice": adding(lambda p, r, g, v, done, **_: p * (2 * r if done else r + g * v)),
}


def sweeping(q=q_value, pick=np.max):
    """A learner's sweep, from a Q-value and a way to pick among actions."""

    def sweep(world, V, gamma):
        states, actions = range(world.n_states), range(world.n_actions)
        return pick(np.array([[q(world, V, s, a, gamma) for a in actions] for s in states]), axis=1)

    return sweep


def sweep_from_zero(world, V, gamma):
    new = np.zeros(world.n_states)
    for s in range(world.n_states):
        for q in all_q(world, V, s, gamma):
            if q > new[s]:
                new[s] = q
    return new


def sweep_in_place(world, V, gamma):
    new = V
    for s in range(len(V)):
        new[s] = max(all_q(world, V, s, gamma))
    return new


def sweep_integers(world, V, gamma):
    new = np.array([0] * len(V))
    new[:] = sweep(world, V, gamma)
    return new


def sweep_overwrites(world, V, gamma):
    V[:] = sweep(world, V, gamma)
    return V


WRONG_SWEEP = {
    **{key: sweeping(q) for key, q in WRONG_Q.items()},
    "max_from_zero": sweep_from_zero,
    "mean_for_max": sweeping(pick=np.average),
    "sum_for_max": sweeping(pick=np.sum),
    "min_for_max": sweeping(pick=np.min),
    "argmax_for_max": sweeping(pick=np.argmax),
    "last_action": sweeping(pick=lambda Q, axis: Q[:, -1]),
    "in_place": sweep_in_place,
    "integer_array": sweep_integers,
}


# With no reward nothing ever changes, which looks like a loop that never starts.
IN_A_LOOP = {key.replace("no_reward", "never_started"): f for key, f in WRONG_SWEEP.items()}


def stopping(update, reset=True):
    """A learner's loop, which folds each state's change into `delta` with `update`."""

    def run(world, gamma, theta):
        V, k, delta = np.zeros(world.n_states), 0, 0
        while True:
            new, k = np.array(sweep(world, V, gamma)), k + 1
            if reset:
                delta = -np.inf
            for s in range(world.n_states):
                delta = update(delta, new[s] - V[s])
            V = new
            if delta < theta:
                return V, k

    return run


def settle_old_values(world, gamma, theta):
    V, k = np.zeros(world.n_states), 1
    while max(abs(sweep(world, V, gamma) - V)) >= theta:
        V, k = np.array(sweep(world, V, gamma)), k + 1
    return V, k


def settle_miscounted(world, gamma, theta):
    V, k = settle(world, gamma, theta)
    return V, k - 1


def q_asks_terminal(world, V, s, a, gamma):
    future = np.where(world.terminal, 0, V)
    return sum(p * r + p * gamma * future[t] for p, t, r, _ in world.outcomes(s, a))


RIGHT = {
    "q_value": [q_value, lambda *case: round(float(q_value(*case)), 6)],
    "sweep": [sweep, lambda world, V, gamma: rl.q_values(world, V, gamma).max(axis=1)],
    "sweep_until_settled": [settle, lambda *case: settle(*case, lambda *c: np.round(sweep(*c), 6))],
    "wave_arrival": [7, 7.0, np.int64(7), "৭"],
}

WRONG = {
    "q_value": {
        **WRONG_Q,
        "terminal_for_done": q_asks_terminal,
        "unweighted_end": adding(lambda p, r, g, v, done, **_: r if done else p * r + p * g * v),
        "outcome_order": parts_swapped,
    },
    "sweep": {
        **WRONG_SWEEP,
        "input_changed": sweep_overwrites,
        "outcome_order": parts_swapped,
    },
    "sweep_until_settled": {
        **LOOP_ENDINGS,
        **{key: lambda *case, f=f: settle(*case, sweep=f) for key, f in IN_A_LOOP.items()},
        "no_abs": stopping(max),
        "last_state_change": stopping(lambda delta, d: abs(d)),
        "change_not_reset": stopping(lambda delta, d: max(delta, abs(d)), reset=False),
        "compared_with_itself": stopping(lambda delta, d: d - d),
        "summed_change": stopping(lambda delta, d: max(delta, 0) + abs(d)),
        "old_values": settle_old_values,
        "miscounted": settle_miscounted,
        "no_count": lambda *case: settle(*case)[0],
        "swapped": lambda *case: settle(*case)[::-1],
        "list_for_count": lambda *c: (settle(*c)[0], [4.0, 0.0]),
    },
    "wave_arrival": {
        "through_wall": 2 + 3,
        "first_change": 1,
        "off_by_one": 8,
        "too_soon": 3,
        "too_late": 12,
    },
}

# Variants of the worked solutions that may pass: a piece of the changed line, and why.
HARMLESS = {
    "sweep": {"new = np.ones(world.n_states)": "every entry is written over"},
    "sweep_until_settled": {
        "if change <= theta:": "rounding decides a change that equals the threshold"
    },
}
