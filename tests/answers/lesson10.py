"""Right and wrong answers to lesson 10, as learners write them."""

import numpy as np
from answers.common import parts_swapped
from answers.lesson02 import WRONG_SWEEP, sweep, sweeping
from variants import Edited


def fitting(sweep):
    def fitted_step(world, F, w, gamma):
        return np.linalg.solve(F.T @ F, F.T @ np.array(sweep(world, F @ w, gamma)))

    return fitted_step


def best_outcome(world, V, s, a, gamma):
    worths = [r if done else r + gamma * V[t] for _, t, r, done in world.outcomes(s, a)]
    return np.max(worths)


def targets(Q, r, after, done, g, pick=np.max):
    return r + g * (1 - np.asarray(done)) * pick(Q[after], axis=-1)


WRONG_TARGETS = {
    "no_gamma": lambda *move: targets(*move[:-1], 1),
    "fixed_gamma": lambda *move: targets(*move[:-1], 0.99),
    "gamma_on_reward": lambda Q, r, after, done, g: targets(Q, g * r, after, done, g),
    "no_reward": lambda Q, r, after, done, g: targets(Q, r, after, done, g) - r,
    "max_from_zero": lambda Q, *rest: targets(Q.clip(0), *rest),
    "mean_for_max": lambda *move: targets(*move, pick=np.mean),
    "sum_for_max": lambda *move: targets(*move, pick=np.sum),
    "min_for_max": lambda *move: targets(*move, pick=np.min),
    "argmax_for_max": lambda *move: targets(*move, pick=np.argmax),
}


def updating(target=targets, mix=lambda old, new, alpha: (1 - alpha) * old + alpha * new):
    return lambda Q, s, a, r, t, done, alpha, g: mix(Q[s, a], target(Q, r, t, done, g), alpha)


def whole_table(Q, s, a, *rest):
    new = Q.copy()
    new[s, a] = updating()(Q, s, a, *rest)
    return new


RIGHT = {
    "fitted_step": [fitting(sweep)],
    "divergence_gamma": [17 / 20, "০.৮৫"],
    "q_learning_update": [updating()],
    "replay_targets": [targets],
}

WRONG = {
    "fitted_step": {
        **{key: fitting(wrong) for key, wrong in WRONG_SWEEP.items()},
        "luckiest": fitting(sweeping(best_outcome)),
        "not_solved": lambda m, F, w, g: F.T @ sweep(m, F @ w, g),
        "no_backup": fitting(lambda world, V, gamma: V),
        "values": lambda m, F, w, g: F @ fitting(sweep)(m, F, w, g),
        "whole_result": lambda m, F, w, g: np.linalg.lstsq(F, sweep(m, F @ w, g)),
        "outcome_order": parts_swapped,
        "no_max": Edited((".max(axis=1)", "")),
        "fit_swapped": Edited(("(features, targets)", "(targets, features)")),
    },
    "divergence_gamma": {
        "old_features": 0.833,
        "upside_down": 1.18,
        "one_state": 0.25,
        "old_targets": 1.7,
    },
    "q_learning_update": {
        **{key: updating(wrong) for key, wrong in WRONG_TARGETS.items()},
        "own_value": lambda Q, s, a, r, t, *rest: updating()(Q, s, a, r, s, *rest),
        "same_action": lambda Q, s, a, *rest: updating()(Q[:, [a]], s, 0, *rest),
        "no_alpha": updating(mix=lambda old, new, alpha: new),
        "piled_up": updating(mix=lambda old, new, alpha: new * alpha + old),
        "swapped": updating(mix=lambda old, new, a: a * old + (1 - a) * new),
        "step_only": updating(mix=lambda old, new, a: a * new - a * old),
        "done_ignored": updating(lambda Q, r, t, done, g: r + g * max(Q[t])),
        "done_skips_alpha": lambda Q, s, a, r, t, done, *rest: (
            r if done else updating()(Q, s, a, r, t, done, *rest)
        ),
        "table": whole_table,
        "no_max": Edited((".max()", "")),
    },
    "replay_targets": {
        **WRONG_TARGETS,
        "batch_max": lambda *move: targets(*move, pick=lambda rows, axis: np.max(rows)),
        "done_ignored": lambda Q, r, t, d, g: [
            r[i] if d[i] is True else r[i] + g * max(Q[t[i]]) for i in range(len(r))
        ],
        "done_reversed": lambda Q, r, t, d, g: r + g * d * Q[t].max(1),
        "last_reward_lost": lambda Q, r, t, d, g: (r + g * Q[t].max(1)) * ~d,
        "axis": Edited((".max(axis=1)", ".max(axis=0)")),
    },
}
