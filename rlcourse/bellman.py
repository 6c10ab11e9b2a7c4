"""The Bellman expectation, and the two things made of it: a greedy policy and a policy's values."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlcourse import validate
from rlcourse.fast.certificate import lowest_tie
from rlcourse.fast.episodic import evaluate_episodic
from rlcourse.fast.evaluation import solve_policy_equation
from rlcourse.fast.horizon import require_room
from rlcourse.mdp import MDP, require_world
from rlcourse.storage.policies import Policy, moves_of


def q_values(world: MDP, V: ArrayLike, gamma: float) -> np.ndarray:
    """The value of each action in each state, if V tells what the next state is worth:

        Q[s, a] = R[s, a] + gamma * (the sum over s' of P[s, a, s'] * V[s'])

    R is the expected reward. P leaves out the outcomes that end the episode, so those count
    their reward alone.
    """
    require_world(world)
    V, gamma = validate.per_state("V", V, world.n_states), validate.fraction("gamma", gamma)
    R, P = world.rewards, world.P
    return R + gamma * (P @ V)


def backup(world: MDP, V: np.ndarray, state: int, gamma: float) -> float:
    """The largest Q-value of one state."""
    R, P = world.rewards[state], world.P[state]
    return float((R + gamma * (P @ V)).max())


def named_q_values(
    world: MDP, V: np.ndarray, state: Hashable, gamma: float
) -> dict[Hashable, float]:
    """{action's name: Q-value}, for the actions that the state with this name allows."""
    number = world.number_of(state)
    if number in world.stored.names.without_action:
        return {}
    Q = world.rewards[number] + gamma * (world.P[number] @ V)
    return {name: q for name, q in zip(world.actions, Q.tolist(), strict=True) if q > -np.inf}


def best_actions(world: MDP, V: ArrayLike, gamma: float) -> np.ndarray:
    """best[s, a] is True where no action has a larger Q-value, rounding aside."""
    Q = q_values(world, V, gamma)
    good_enough = lowest_tie(Q.max(axis=1), V)  # for each state, a hair below its largest
    return good_enough[:, None] <= Q


def greedy(world: MDP, V: ArrayLike, gamma: float) -> np.ndarray:
    """For each state, the first of its best actions."""
    return best_actions(world, V, gamma).argmax(axis=1)


def under_policy(world: MDP, policy: Policy) -> tuple[np.ndarray, Any]:
    """The world with no choices left: each state's expected reward r[s], and P[s, s']."""
    model, rows = moves_of(world.stored, policy)
    return model.row_rewards[rows], model.P[rows]


def evaluate(world: MDP, policy: Policy, gamma: float, *, horizon: int | None = None) -> np.ndarray:
    """The values of following a policy for ever: the V with V = r + gamma * (P @ V).

    A policy is an action for each state, or chances[state, action], or a rule that takes a state's
    name and gives an action's name. With a `horizon`, play stops after that many moves.
    """
    require_world(world)
    gamma = validate.fraction("gamma", gamma)
    if gamma == 1 and horizon is None:  # a policy that never ends needs more care: see lesson 08
        return evaluate_episodic(world.stored, policy)
    r, P = under_policy(world, policy)
    if horizon is None:
        return solve_policy_equation(r, P, gamma)
    V = np.zeros(world.n_states)
    for _ in range(require_room(world.stored, horizon)):
        V = r + gamma * (P @ V)
    return V
