"""Right and wrong answers to lesson 04, as learners write them."""

import numpy as np
from answers.common import parts_swapped
from answers.lesson02 import WRONG_Q, q_value, sweeping
from variants import Edited

import rlcourse as rl


def scanning(best_so_far=-np.inf, better=lambda q, best: q > best, remember=True):
    """A learner's search through the actions, one at a time."""

    def greedy_policy(world, V, gamma):
        policy = np.zeros(world.n_states)
        for s in range(world.n_states):
            best = best_so_far
            for a in range(world.n_actions):
                q = q_value(world, V, s, a, gamma)
                if better(q, best):
                    policy[s] = a
                    best = q if remember else best
        return policy

    return greedy_policy


def next_value(world, V, s, a, gamma):
    return sum(p * V[t] for p, t, _, _ in world.outcomes(s, a))


def reward_discounted(world, V, s, a, gamma):
    return sum(p * (gamma * r + (0 if done else V[t])) for p, t, r, done in world.outcomes(s, a))


def follow(world, policy, start, limit, stop=True, look=True):
    states, done = [start], False
    while len(states) <= limit and not (done and stop):
        _, after, _, done = world.outcomes(states[-1], policy[states[-1] if look else start])[0]
        states.append(after)
    return states


def follow_recursively(world, policy, start, limit):
    if limit == 0 or world.terminal[start]:
        return (start,)
    after = world.outcomes(start, policy[start])[0][1]
    return (start, *follow_recursively(world, policy, after, limit - 1))


def follow_and_break_early(world, policy, start, limit):
    states = [start]
    for _ in range(limit):
        _, start, _, done = world.outcomes(start, policy[start])[0]
        if done:
            break
        states.append(start)
    return states


def follow_without_index(world, policy, start, limit):
    _, after, _, _ = world.outcomes(start, policy[start])
    return [start, after]


def follow_for_ever(world, policy, start, limit):
    return follow(world, policy, start, np.inf)


def stepping(rows=(-1, 1, 0, 0), columns=(0, 0, -1, 1), wall=(2, 2), low=0, high=3):
    def obstacle_step(cell, action):
        after = np.clip(np.add(cell, (rows[action], columns[action])), low, high)
        return cell if tuple(after) == wall else after

    return obstacle_step


def step_by_cases(cell, action):
    r, c = cell
    after = [(max(r - 1, 0), c), (min(r + 1, 3), c), (r, max(c - 1, 0)), (r, min(c + 1, 3))][action]
    return (r, c) if after == (2, 2) else after


def distances(wall):
    """Moves to the goal, by breadth-first search, which owes nothing to value iteration."""
    found, queue = {(0, 3): 0}, [(0, 3)]
    for r, c in queue:
        for cell in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]:
            if min(cell) >= 0 and max(cell) <= 3 and cell != wall and cell not in found:
                found[cell] = found[r, c] + 1
                queue.append(cell)
    return found


COSTLY = [
    wall
    for wall in distances(None)
    if wall != (0, 3) and any(d > distances(None)[cell] for cell, d in distances(wall).items())
]

RIGHT = {
    "greedy_policy": [
        scanning(better=lambda q, best: q >= best),
        lambda world, V, gamma: rl.q_values(world, V, gamma).argmax(axis=1),
    ],
    "follow_policy": [follow, follow_recursively],
    "obstacle_step": [stepping(), step_by_cases],
    "obstacle_effect": [{(2, 1), (3, 2)}, [[3, 2], [2, 1]], np.array([[2, 1], [3, 2]])],
    "costly_wall": [*COSTLY, [0, 2], {(1, 3)}, np.array([2, 3]), ("০", "১")],
}

WRONG = {
    "greedy_policy": {
        **{
            key: sweeping(q, pick=np.argmax)
            for key, q in WRONG_Q.items()
            if key not in ("no_gamma", "no_reward")
        },
        "gamma_on_reward": sweeping(reward_discounted, pick=np.argmax),
        "max_from_zero": scanning(best_so_far=0),
        "min_for_max": scanning(np.inf, better=lambda q, best: q < best),
        "values": sweeping(),
        "last_action": scanning(remember=False),
        "axis": sweeping(pick=lambda Q, axis: np.argmax(Q, 0)),
        "no_axis": sweeping(pick=lambda Q, axis: np.argmax(Q)),
        "no_discount": sweeping(WRONG_Q["no_gamma"], np.argmax),
        "no_reward": sweeping(next_value, pick=np.argmax),
        "outcome_order": parts_swapped,
        "terminals_left_out": Edited(("(Q, axis=1)", "(Q, axis=1)[~world.terminal]")),
        "not_actions": Edited(("np.argmax(Q, axis=1)", "np.argmax(Q, axis=1) + world.n_actions")),
    },
    "follow_policy": {
        "no_start": lambda *case: follow(*case)[1:],
        "no_last": follow_and_break_early,
        "past_the_end": lambda *case: follow(*case, stop=False),
        "unpacking": follow_without_index,
        "no_limit": follow_for_ever,
        "miscounted": lambda *case: follow(*case)[: case[-1]],
        "one_action": lambda *case: follow(*case, look=False),
    },
    "obstacle_step": {
        "no_wall": stepping(wall=[2, 2]),
        "no_edge": stepping(low=-9, high=9),
        "far_edge": stepping(high=4),
        "swapped": stepping((0, 0, -1, 1), (-1, 1, 0, 0)),
        "upside_down": stepping(rows=(1, -1, 0, 0)),
        "state": lambda *case: np.dot(step_by_cases(*case), (4, 1)),
    },
    "obstacle_effect": {
        "nothing": set(),
        "states": [14, 9],
        "wall_itself": {(2, 1), (2, 2), (3, 2)},
        "one_arrow": {(3, 2)},
        "swapped": {(2, 3), (1, 2)},
        "too_many": {(1, 2), (2, 1), (2, 3), (3, 2)},
        "goal": {(0, 3)},
    },
    "costly_wall": {
        "state": 2,
        "goal": (0, 3),
        "harmless": (1, 2),
        "several": {(0, 2), (1, 3)},
        "outside": (4, 1),
    },
}

# Variants of the worked solutions that may pass: a piece of the changed line, and why.
HARMLESS = {
    "follow_policy": {
        "_, state, _, done = world.outcomes(state, policy[state])[-1]": "there is one outcome"
    },
    "obstacle_step": {"(column, row) != (2, 2)": "the wall is on the diagonal"},
}
