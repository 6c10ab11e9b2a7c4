"""Solve a world to a promised accuracy."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np

from rlcourse import validate
from rlcourse.bellman import greedy, named_q_values
from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.fast.discounted import estimates
from rlcourse.fast.episodic import solve_episodic
from rlcourse.fast.horizon import require_room, within_tolerance
from rlcourse.fast.ties import greedy_policy
from rlcourse.mdp import MDP, require_world
from rlcourse.messages import say


def solve(world: MDP, gamma: float, tol: float = 1e-6, *, horizon: int | None = None) -> "Result":
    """The optimal values and a policy, with max |values - V*| <= bound <= tol.

    With a `horizon`, play stops after that many moves. Where the promise can't be kept, this
    raises ValueError and says why.
    """
    require_world(world)
    gamma, tol = validate.fraction("gamma", gamma), validate.number("tol", tol)
    if tol <= 0:
        raise ValueError(say("solve.bad_tol", tol=tol))
    if horizon is not None:
        return backward_induction(world, gamma, tol, require_room(world.stored, horizon))
    if gamma == 1:  # a sweep is no contraction: see lesson 08
        return Result(*solve_episodic(world.stored, tol), world, gamma)
    # Each estimate is better than the last, and knows its bound. Stop at the first that will do.
    found = next(each for each in estimates(world.stored, gamma, tol) if each.bound <= tol)
    return Result(
        found.values, greedy_policy(world.stored, found, gamma, tol), found.bound, world, gamma
    )


def backward_induction(world: MDP, gamma: float, tol: float, horizon: int) -> "Plan":
    """Sweeps from zero, each one kept: after k of them, V is the best return with k moves left."""
    tables = np.zeros((horizon + 1, world.n_states))
    # sweep(V) is q_values(world, V, gamma).max(axis=1)
    sweep = BellmanOperator.of(world.stored, gamma, ragged=True).backup
    for left in range(1, horizon + 1):
        tables[left] = sweep(tables[left - 1])
    return Plan.of(*within_tolerance(world.stored, tables, gamma, tol), world, gamma)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Values within `bound` of V* in every state, and a policy that is greedy for them."""

    values: np.ndarray
    policy: np.ndarray
    bound: float
    world: MDP
    gamma: float

    def value(self, state: Hashable) -> float:
        """The value of the state with this name."""
        return float(self.values[self.world.number_of(state)])

    def action(self, state: Hashable) -> Hashable:
        """The name of the best action in that state, or None if the state has no action."""
        number = self.world.number_of(state)
        over = number in self.world.stored.names.without_action
        return None if over else self.world.actions[self.policy[number]]

    def q(self, state: Hashable) -> dict[Hashable, float]:
        """The Q-value of each action that the state allows, under the action's name."""
        return named_q_values(self.world, self.values, state, self.gamma)

    def draw(self, **options: Any) -> Any:
        """A picture of the values and the policy. `rl.draw` lists the options, such as page=2."""
        return import_module("rlcourse.plots").draw(self.world, self.values, self.policy, **options)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.world!r}, gamma={self.gamma})"

    def _repr_mimebundle_(self, **_: object) -> Any:
        """A notebook shows a result as a picture."""
        return self.draw()._repr_mimebundle_()


@dataclass(frozen=True, eq=False, repr=False)
class Plan(Result):
    """A result with a deadline. `tables[left]` holds the values with `left` moves to go."""

    tables: np.ndarray
    _rests: dict[int, "Plan"] = field(default_factory=dict)  # what `at` has worked out so far

    @staticmethod
    def of(tables: np.ndarray, bound: float, world: MDP, gamma: float) -> "Plan":
        """The first move looks ahead to the values with one move fewer."""
        after_it = tables[max(len(tables) - 2, 0)]
        return Plan(tables[-1], greedy(world, after_it, gamma), bound, world, gamma, tables)

    def at(self, left: int) -> "Plan":
        """The rest of the plan, when `left` moves are to go."""
        left = validate.whole("left", left, 0, len(self.tables) - 1)
        if left not in self._rests:
            self._rests[left] = Plan.of(self.tables[: left + 1], self.bound, self.world, self.gamma)
        return self._rests[left]

    def value(self, state: Hashable, left: int | None = None) -> float:
        """The value of a state with `left` moves to go; by default, the whole horizon."""
        return super().value(state) if left is None else self.at(left).value(state)

    def action(self, state: Hashable, left: int | None = None) -> Hashable:
        """The best action with `left` moves to go, or None if there is none to make."""
        if left is not None:
            return self.at(left).action(state)
        return super().action(state) if len(self.tables) > 1 else None

    def q(self, state: Hashable, left: int | None = None) -> dict[Hashable, float]:
        """The Q-value of each allowed action with `left` moves to go, that move included."""
        tables = self.tables if left is None else self.at(left).tables
        found = named_q_values(self.world, tables[max(len(tables) - 2, 0)], state, self.gamma)
        return found if len(tables) > 1 else {}
