"""Policy iteration, in which each policy is evaluated only as exactly as it deserves.

What is solved for is the change to the values: x = gain + gamma P x, where the gain is TV - V.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from rlcourse.fast.attempt import Goal, levelled
from rlcourse.fast.elimination import FEW_STATES, sweep_cost
from rlcourse.fast.linear import LinearSolver, by_distinct_rows
from rlcourse.fast.picker import RowPicker
from rlcourse.fast.problem import Problem, first_true
from rlcourse.fast.rounding import UNIT, Certificate, certify
from rlcourse.storage.linear import lookahead

MOST_SWEEPS = 32  # for one policy, and between two policies
ROUND_COST = 300_000  # of the NumPy calls that go with any policy, however small


class PolicyIteration:
    """Sweeps evaluate the policies until they prove slow. Then `LinearSolver` takes over."""

    def __init__(self, problem: Problem, aim: float, roughly: bool) -> None:
        world = problem.world
        self.gamma, self.aim, self.roughly = problem.gamma, aim, roughly
        # Sweeps get two chances, as the first policy is short-sighted and may be unlike the rest.
        self.chances = 2 if roughly and world.widest > 1 else 0
        self.endless = world.endless
        self.solver, self.first_spread = LinearSolver(problem.gamma), 0.0
        self.record = np.inf  # the least spread so far

    def steps(self, problem: Problem, found: Certificate) -> Iterator[Certificate]:
        """The values of the greedy policy, again and again."""
        picker, self.record = RowPicker(problem.operator, self.roughly), np.inf
        while True:
            found = self._further_ahead(problem, found)
            rows = problem.world.rows(first_true(found.best == found.Q))
            gain = found.best - found.values
            goal = self._goal(gain, found.size)
            evaluate = partial(self._evaluate, goal)
            change = by_distinct_rows(evaluate, picker.pick(rows), gain, self.gamma)
            yield (found := certify(problem, found.values + change))

    def cost_in_backups(self, problem: Problem) -> float:
        """How many backups could be made in the time of the last evaluation."""
        backup = sweep_cost(problem.operator) + len(problem.rewards) + 10_000
        return (self.solver.last_cost + ROUND_COST) / backup

    def _further_ahead(self, problem: Problem, found: Certificate) -> Certificate:
        """Backups find a better policy too, so they get nearly as much time as an evaluation."""
        sweeps = min(int(0.7 * self.cost_in_backups(problem)), MOST_SWEEPS)
        V = found.best
        for _ in range(sweeps - 1):
            V = np.maximum.reduce(problem.q_values(V))
        return certify(problem, V) if sweeps else found

    def _goal(self, gain: np.ndarray, size: float) -> Goal:
        """The nearer a policy is to its final form, the more exactly it is worth evaluating."""
        spread, finest = self._spread(gain), max(self.aim, UNIT * size)
        self.first_spread = self.first_spread or spread + self.aim
        self.record = min(spread, 0.8 * self.record)  # it falls even if the policies go in circles
        enough = self.record * min(0.1, self.record / self.first_spread)
        # Three or four more digits cost less than another round would.
        rough = self.roughly and enough > 5000 * finest
        return Goal(enough if rough else finest, rough, self.endless)

    def _evaluate(self, goal: Goal, P: Any, gain: np.ndarray) -> np.ndarray:
        x = np.zeros(len(gain))
        if self.chances and len(gain) > FEW_STATES:
            x, gain = self._sweep(P, gain, goal.residual)
            if (self.chances and goal.rough) or np.abs(gain).max() <= goal.residual:
                return x + gain
        return x + self.solver.solve(P, gain, goal)

    def _sweep(self, P: Any, gain: np.ndarray, enough: float) -> tuple[np.ndarray, np.ndarray]:
        """The change that some sweeps make, and the gain that is left. Six show the pace."""
        x, spreads = gain, []
        for _ in range(MOST_SWEEPS // 2):
            old = lookahead(gain, P, x, self.gamma)
            x = lookahead(gain, P, old, self.gamma)
            spreads.append(spread := self._spread(left := x - old))
            if spread <= (enough if len(spreads) >= 3 else self.aim):
                break
            if len(spreads) >= 3 and self._is_slow(spread, pace=(spread / spreads[-3]) ** 0.25):
                self.chances -= 1
                break
        return levelled(old, left, self.gamma) if self.endless else (old, left)

    def _is_slow(self, spread: float, pace: float) -> bool:
        """Each sweep leaves `pace` of the spread. If that is near gamma, the states hardly mix."""
        return pace > min(0.8, 0.93 * self.gamma) and spread * min(pace, 1) ** 40 > self.aim

    def _spread(self, change: np.ndarray) -> float:
        """The part of a change that adding a constant can't remove."""
        low, high = float(np.minimum.reduce(change)), float(np.maximum.reduce(change))
        return high - low if self.endless else max(high, -low)
