"""Policy iteration, and the modified form that lies between it and value iteration."""

import math
from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from rlcourse import validate
from rlcourse.bellman import best_actions, evaluate, greedy, q_values, under_policy
from rlcourse.bounds import distance
from rlcourse.fast.certificate import lowest_tie
from rlcourse.mdp import MDP
from rlcourse.messages import say
from rlcourse.solvers.value_iteration import Step, starting_point


def policy_iteration(world: MDP, gamma: float, values: ArrayLike | None = None) -> Iterator[Step]:
    """Yield the exact values of ever better policies. The first is greedy for `values`.

    Once no policy is better, `change` is exactly 0. An exact evaluation makes no backups, so it is
    counted as the backups that would take as many multiplications as plain elimination: S^3 / 3.
    """
    V, gamma = starting_point(world, gamma, values)
    if gamma == 1:
        raise ValueError(say("solvers.needs_discount"))
    S = world.n_states
    price = round(S**3 / 3 / (world.stored.n_outcomes / S))

    def steps(V: np.ndarray) -> Iterator[Step]:
        policy = greedy(world, V, gamma)
        new, backups = evaluate(world, policy, gamma), S + price
        while True:
            yield Step(new.copy(), distance(new, V), backups)
            V, best = new, best_actions(world, new, gamma)
            backups += S
            keep = best[np.arange(S), policy]  # a tie is no reason to switch
            if not keep.all():
                policy = np.where(keep, policy, best.argmax(axis=1))
                new, backups = evaluate(world, policy, gamma), backups + price
                if (new - V).sum() <= 0:  # a true improvement raises the values: this was rounding
                    new = V

    return steps(V)


def modified_policy_iteration(
    world: MDP, gamma: float, values: ArrayLike | None = None, *, sweeps: int = 5
) -> Iterator[Step]:
    """Yield the values after each round: choose the greedy policy, and sweep with its actions.

    The sweep that chooses is the first of the `sweeps`, so sweeps=1 is value iteration. The others
    look at one action of n_actions, and each of their backups counts as that share of one.
    """
    V, gamma = starting_point(world, gamma, values)
    sweeps = validate.whole("sweeps", sweeps, 1)
    per_round = world.n_states * (world.n_actions + sweeps - 1)  # Q-values worked out

    def steps(V: np.ndarray) -> Iterator[Step]:
        for rounds in count(1):
            Q = q_values(world, V, gamma)
            new = Q.max(axis=1)
            policy = (lowest_tie(new, V)[:, None] <= Q).argmax(axis=1)  # greedy for V
            r, P = under_policy(world, policy)
            for _ in range(sweeps - 1):
                new = r + gamma * (P @ new)
            backups = math.ceil(rounds * per_round / world.n_actions)
            yield Step(new.copy(), distance(new, V), backups)
            V = new

    return steps(V)
