"""Right and wrong answers to lesson 03, as learners write them."""

import math
from itertools import count

import numpy as np
from answers.common import tables
from variants import Edited

import rlcourse as rl


def by_loop(gamma, error, target):
    k = 0
    while error > target:
        error, k = error * gamma, k + 1
    return k


def by_power(gamma, error, target):
    return next(k for k in count() if gamma**k * error <= target)


def guarded(formula, whole=np.ceil):
    """A learner's count: the two special cases, then a formula made whole."""

    def needed(gamma, error, target):
        if error <= target or gamma == 0:
            return int(error > target)
        return whole(formula(gamma, error, target))

    return needed


def logs(gamma, error, target):
    return (math.log(target) - math.log(error)) / math.log(gamma)


def largest(old, new):
    return max(abs(a - b) for a, b in zip(old, new, strict=True))


def bound(old, new, gamma):
    return largest(old, new) / (1 - gamma) - largest(old, new)


def threshold(gamma, theta):
    return theta / 2 * (1 / gamma - 1) if gamma < 1 else theta


def two_rooms(gamma, error):
    """Costs, chance, a choice, and an ending that is never worth taking."""
    cost = (gamma - 1) * error
    actions = [[[0.3, 0, cost, False], [0.7, 1, cost, False]], [[1, 0, -2 * error, True]]]
    return [actions, actions]


def ends_late(gamma, error):
    """Ten paid moves and then the end: the right first error, but none after ten sweeps."""
    reward = error / sum(gamma**k for k in range(10))
    return [[[(1, min(s + 1, 9), reward, s == 9)]] for s in range(10)]


RIGHT = {
    "sweep_count": [1146, np.ceil(np.log(1e-5) / np.log(0.99)), "১১৪৬"],
    "sweeps_needed": [
        by_loop,
        by_power,
        guarded(logs, math.ceil),
        guarded(lambda g, e, t: np.log10(e / t) / np.log10(1 / g)),
        guarded(lambda g, e, t: math.log(t / e, g)),
        guarded(lambda g, e, t: np.log2(t / e) / np.log2(g)),
    ],
    "bound_after_sweep": [bound, lambda *case: round(bound(*case), 2)],
    "stopping_threshold": [threshold],
    "tight_world": [
        two_rooms(0.75, 60),
        {0: {0: [(1, 0, 15, False)]}},
        [[[(1, 1, 15, False)]], [[(1, 0, 15, False)]], [[(1, 2, 0, True)]]],
    ],
}

WRONG = {
    "sweep_count": {
        "rounded_down": 1145,
        "one_too_many": 1147,
        "not_whole": 1145.5,
        "upside_down": -1145,
        "first_error": 688,
        "divided_again": 1604,
        "too_few": 500,
        "logarithm_rounded": 1152,
        "too_many": 5000,
    },
    "sweeps_needed": {
        "rounded_down": guarded(logs, round),
        "one_too_many": guarded(logs, lambda k: int(k) + 1),
        "not_whole": guarded(logs, float),
        "upside_down": guarded(lambda g, e, t: math.log(e / t, g)),
        "already_within": lambda *case: math.ceil(logs(*case)),
        "gamma_zero": lambda *case: max(math.ceil(logs(*case)), 0),
        "fixed_gamma": lambda gamma, error, target: by_loop(0.99, error, target),
        "never_shrinks": Edited(
            ("if error <= target:\n        return 0", "while error > target:\n        pass")
        ),
        "test_reversed": Edited(
            (
                "if error <= target:\n        return 0",
                "while error < target:\n        error *= gamma\n    return 0",
            )
        ),
    },
    "bound_after_sweep": {
        "no_abs": lambda old, new, g: max(new - old) * g / (1 - g),
        "fixed_gamma": lambda old, new, g: bound(old, new, 0.9),
        "last_state_change": lambda old, new, g: bound(old[-1:], new[-1:], g),
        "summed_change": lambda *c: math.dist(*c[:2]) * c[2] / (1 - c[2]),
        "change_only": lambda old, new, g: largest(old, new),
        "next_only": lambda old, new, g: largest(g * old, g * new),
        "old_table": lambda old, new, g: largest(old, new) / (1 - g),
        "brackets": lambda old, new, g: g / 1 - g * largest(old, new),
        "no_max": lambda old, new, g: abs(new - old) * g / (1 - g),
        "doubled": lambda *case: 2 * bound(*case),
        "upside_down": lambda a, b, g: largest(a, b) * (1 / g - 1),
    },
    "stopping_threshold": {
        "zero_at_one": lambda gamma, theta: theta / 2 * (1 / gamma - 1),
        "plain_epsilon": lambda gamma, theta: theta,
        "no_half": lambda gamma, e: e * (1 - gamma) / gamma if gamma < 1 else e,
        "rounded": lambda *case: round(threshold(*case), 6),
        "brackets": lambda gamma, t: t * (1 - gamma) / 2 * gamma,
        "nearly_one": Edited(("gamma == 1", "gamma > 0.98")),
    },
    "tight_world": {
        **tables((1.0, 0, 15, False)),
        "not_a_table": [[[(1.0, 0, 15, False)]], [[(1.0, 0, 15, False)]] * 2],
        "episode_ends": [[[(1.0, 0, 15, True)]]],
        "other_gamma": [[[(1.0, 0, 6, False)]]],
        "not_the_table": rl.MDP.from_table(two_rooms(0.75, 60)),
        "probabilities": [[[(0.75, 0, 60, False)]]],
        "first_error": [[[(1, 0, 60, False)]]],
        "too_fast": ends_late(0.75, 60),
    },
}

# Variants of the worked solutions that may pass: a piece of the changed line, and why.
HARMLESS = {
    "sweeps_needed": {
        "return math.ceil(sweeps)": "the check asks nothing that rounding decides",
        "return math.ceil(sweeps * 1)": "the same",
    }
}
