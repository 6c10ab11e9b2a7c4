"""Right and wrong answers to lesson 08, as learners write them."""

import numpy as np
from answers import lesson02
from answers.common import LOOP_ENDINGS, parts_swapped
from variants import Edited

import rlcourse as rl


def matrix(world, policy, keep=lambda outcomes: outcomes, honour_done=True):
    P = np.zeros((world.n_states, world.n_states))
    ending = np.zeros(world.n_states)
    for s, a in enumerate(policy):
        for p, t, _, done in keep(world.outcomes(s, a)):
            P[s, t] += 0 if done and honour_done else p
            ending[s] += p * done
    return P, ending


def may_end(world, policy, **options):
    P, ending = matrix(world, policy, **options)
    return np.linalg.matrix_power(np.eye(len(P)) + P, len(P)) @ ending > 0


def ends_by_powers(world, policy):
    return np.linalg.matrix_power(matrix(world, policy)[0], 2**30).max() < 1e-9


def ends_in_one_pass(world, policy):
    good = set()
    for s, a in enumerate(policy):
        if any(done or t in good for _, t, _, done in world.outcomes(s, a)):
            good.add(s)
    return len(good) == world.n_states


def reaches_terminal(world, policy):
    P = matrix(world, policy, honour_done=False)[0]
    return all(np.linalg.matrix_power(np.eye(len(P)) + P, len(P)) @ world.terminal > 0)


def moves(world, policy, pay=lambda r, done: 1, gamma=1, skip_terminals=True, theta=1e-6):
    P, N = matrix(world, policy)[0], np.zeros(world.n_states)
    each = [
        sum(p * pay(r, done) for p, _, r, done in world.outcomes(s, a))
        for s, a in enumerate(policy)
    ]
    each = np.where(world.terminal & skip_terminals, 0, each)
    while np.abs(each + gamma * P @ N - N).max() > theta:
        N = each + gamma * P @ N
    return each + gamma * P @ N


def moves_past_the_end(world, policy):
    P = matrix(world, policy, honour_done=False)[0] * ~world.terminal[:, None]
    return np.linalg.solve(np.eye(len(P)) - P, 1.0 - world.terminal)


def sweep(world, V, gamma):
    return rl.q_values(world, V, gamma).max(axis=1)


def any_gamma(loop, **options):
    def run(world, gamma, theta):
        return loop(world, gamma, theta if gamma == 1 else theta / 2 * (1 / gamma - 1), **options)

    return run


def gives_up(world, gamma, theta, sweep):
    """Many wrong sweeps never settle at gamma = 1; this spares the test the wait."""
    V = np.zeros(world.n_states)
    for k in range(1, 500):
        V, old = np.array(sweep(world, V.copy(), gamma)), V
        if np.abs(V - old).max() < theta:
            return V, k
    return V + np.inf, k


def nearest_end(world, V, allowed=None):
    allowed = rl.best_actions(world, V, 1) if allowed is None else allowed
    far = np.full(allowed.shape, np.inf)
    for _ in range(world.n_states):
        for s, a in np.argwhere(allowed):
            far[s, a] = 1 + min(0 if d else far[t].min() for _, t, _, d in world.outcomes(s, a))
    return far.argmin(axis=1)


LOOPS = lesson02.WRONG["sweep_until_settled"]

RIGHT = {
    "world_kinds": [["many", "falls", "rises", "unique"], ("Many", "falls ", "rises", "unique")],
    "always_ends": [ends_by_powers],
    "expected_moves": [lambda *case: moves(*case).round(3).tolist()],
    "settle_any_gamma": [any_gamma(lesson02.settle, sweep=sweep)],
    "ending_policy": [nearest_end],
}

WRONG = {
    "world_kinds": {
        "free_is_infinite": ["rises", "falls", "rises", "unique"],
        "free_is_harmless": ["unique", "falls", "rises", "unique"],
        "start_only": ["many", "unique", "rises", "unique"],
        "small_gain": ["many", "falls", "unique", "unique"],
        "pit_is_a_trap": ["many", "falls", "rises", "falls"],
        "unknown_word": ["many", "sinks", "rises", "unique"],
    },
    "always_ends": {
        "start_only": lambda *case: may_end(*case)[0],
        "some_state": lambda *case: matrix(*case)[1].any(),
        "any_cycle": lambda *case: not np.linalg.matrix_power(matrix(*case)[0], 200).any(),
        "one_outcome": lambda *case: all(may_end(*case, keep=lambda outcomes: [max(outcomes)])),
        "one_pass": ends_in_one_pass,
        "terminal_for_done": reaches_terminal,
        "gives_up": Edited(
            ("while True:", "for passes in range(1, 101):"),
            ("== before:", "== before or passes == 100:"),
        ),
        "loop_missed": Edited(
            ("len(marked) == world.n_states", "len(marked) >= world.n_states - 1")
        ),
        "route_missed": Edited(
            ("len(marked) == world.n_states", "len(marked) == world.n_states != 2")
        ),
        "follows_for_ever": Edited(("len(marked) == before", "len(marked) == world.n_states")),
    },
    "expected_moves": {
        "rewards": lambda *case: rl.evaluate(*case, 1),
        "last_move": lambda *case: moves(*case, lambda r, done: 1 - done),
        "terminals": lambda *case: moves(*case, skip_terminals=False),
        "discounted": lambda *case: moves(*case, gamma=0.99),
        "stopped_early": lambda *case: moves(*case, theta=0.001),
        "past_the_end": moves_past_the_end,
        "outcome_order": parts_swapped,
        "grows_without_limit": Edited(
            ("- P, ones)", "- P, ones) + 1000 * np.arange(world.n_states)")
        ),
        "not_exact": Edited(("- P, ones)", "- P, ones) * 1.03")),
    },
    "settle_any_gamma": {
        **{key: any_gamma(loop) for key, loop in LOOPS.items() if "miscounted" not in key},
        **{key: any_gamma(gives_up, sweep=f) for key, f in lesson02.IN_A_LOOP.items()},
        **LOOP_ENDINGS,
        "miscounted": any_gamma(lesson02.settle_miscounted),
        "plain_epsilon": lesson02.settle,
        "zero_threshold": lambda world, gamma, theta: lesson02.settle(
            world, gamma, theta / 2 * (1 / gamma - 1), sweep
        ),
    },
    "ending_policy": {
        "tied_loop": lambda world, V: [
            np.flatnonzero(row)[-1] for row in rl.best_actions(world, V, 1)
        ],
        "not_best": lambda world, V: nearest_end(world, V, np.isfinite(world.rewards)),
        "no_action": Edited(
            ("while len(chosen) < world.n_states:", "for _ in range(1):"),
            ("[chosen[state] for", "[chosen.get(state) for"),
        ),
        "never_finishes": Edited(("done or after in chosen", "after in chosen")),
    },
}

# Variants of the worked solutions that may pass: a piece of the changed line, and why.
HARMLESS = {
    "settle_any_gamma": {
        "if change <= threshold:": "rounding decides a change that equals the threshold"
    },
}
