"""Right and wrong answers to lesson 06, as learners write them."""

import numpy as np
from answers.common import parts_swapped
from answers.lesson02 import WRONG_SWEEP, all_q, sweep
from variants import Edited

import rlcourse as rl


def in_order(sweep):
    """A learner's in-place sweep, which takes one entry at a time from a whole sweep."""

    def run(world, V, order, gamma):
        for s in order:
            V[s] = sweep(world, V.copy(), gamma)[s]
        return V

    return run


def in_place_on_a_copy(world, V, order, gamma):
    values = list(V)
    for s in order:
        values[s] = rl.q_values(world, values, gamma)[s].max()
    return values


def never_falls(world, V, order, gamma):
    for s in order:
        for q in all_q(world, V, s, gamma):
            if q > V[s]:
                V[s] = q
    return V


def leads(world, s, t, outcomes=slice(None), ending=False):
    moves = [o for a in range(world.n_actions) for o in world.outcomes(s, a)[outcomes]]
    return any(o[1] == t and (ending or not o[3]) for o in moves)


def states_where(test):
    return lambda world, t: [s for s in range(world.n_states) if test(world, s, t)]


def from_matrix(world, state):
    return np.flatnonzero(world.transitions[:, state]) % world.n_states


def gaps(sweep):
    def run(world, V, gamma):
        return [abs(old - new) for old, new in zip(V, sweep(world, V.copy(), gamma), strict=True)]

    return run


SYNCHRONOUS_ONLY = ("in_place", "integer_array")

RIGHT = {
    "in_place_sweep": [in_order(sweep), in_place_on_a_copy],
    "one_sweep_order": [
        [7, 11, 10, 9, 8, 5, 1, 0],
        (3, 7, 11, 10, 9, 5, 1, 0, 8, 2, 4, 6),
        np.array([7, 11, 10, 9, 5, 8, 1, 0]),
    ],
    "predecessors_of": [states_where(leads), from_matrix],
    "backup_priorities": [gaps(sweep)],
    "cost_estimate": [801_600_000, 8.016e8, np.ceil(166.05) * 4_800_000],
}

WRONG = {
    "in_place_sweep": {
        **{key: in_order(f) for key, f in WRONG_SWEEP.items() if key not in SYNCHRONOUS_ONLY},
        "integer_array": lambda w, V, o, g: in_order(sweep)(w, V.astype(int), o, g),
        "synchronous": lambda w, V, o, g: sweep(w, V, g),
        "order_ignored": (lambda w, V, o, g: in_place_on_a_copy(w, V, range(len(o)), g)),
        "old_competes": never_falls,
        "outcome_order": parts_swapped,
    },
    "one_sweep_order": {
        "pairs": [(1, 3), (2, 3), (2, 2), (2, 1)],
        "dead_end": [7, 11, 10, 9, 5, 1, 0],
        "no_start": [7, 11, 10, 9, 8, 5, 1],
        "not_each_once": [7, 11, 10, 9, 8, 9, 5, 1, 0],
        "backwards": [0, 1, 5, 9, 10, 11, 7, 8],
        "too_early": [7, 1, 11, 0, 5, 10, 9, 8],
        "a_set": {0, 1, 5, 7, 8, 9, 10, 11},
    },
    "predecessors_of": {
        "successors": states_where(lambda w, s, t: leads(w, t, s)),
        "done_counted": states_where(lambda *c: leads(*c, ending=True)),
        "not_itself": states_where(lambda w, s, t: s != t and leads(w, s, t)),
        "one_outcome": states_where(lambda *c: leads(*c, slice(1))),
        "return_in_loop": lambda world, t: [0] if leads(world, 0, t) else [],
        "landing_not_tested": Edited(("after == state and not done", "not done")),
    },
    "backup_priorities": {
        **{key: gaps(f) for key, f in WRONG_SWEEP.items() if key != "in_place"},
        "applied": gaps(WRONG_SWEEP["in_place"]),
        "signed": lambda w, V, g: np.subtract(sweep(w, V, g), V),
        "no_axis": lambda w, V, g: abs(np.max(rl.q_values(w, V, g)) - V),
        "not_a_change": lambda *case: np.abs(sweep(*case)),
        "outcome_order": parts_swapped,
    },
    "cost_estimate": {
        "not_rounded_up": 166 * 4_800_000,
        "one_sweep": 4_800_000,
        "dense": 167 * 6 * 200_000**2,
        "too_few_terms": 167 * 200_000,
        "other_sweeps": 200_000 * 6 * 4 * 100,
    },
}
