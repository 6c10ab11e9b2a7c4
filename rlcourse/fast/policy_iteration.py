"""Inexact policy iteration: the nearer a policy is to the best, the more exactly it is evaluated.

Each evaluation solves for the change to the values: x = gain + gamma P x, where gain = TV - V.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.fast.certificate import UNIT, Certificate, certify
from rlcourse.fast.direct import FEW_STATES, sweep_cost
from rlcourse.fast.linear import LinearSolver, solve_on_unique_rows
from rlcourse.storage.lookahead import lookahead

MOST_SWEEPS = 32  # for one policy, and between two policies
ROUND_COST = 130_000  # of the NumPy calls that go with any policy, however small


class PolicyIteration:
    """Sweeps evaluate the policies until they prove slow. Then `LinearSolver` takes over.

    `damping` is taken off gamma at first, in case the first policies never end. It soon fades.
    """

    def __init__(
        self, bellman: BellmanOperator, aim: float, inexact: bool, damping: float = 0
    ) -> None:
        self.aim, self.inexact, self.damping = aim, inexact, damping
        # Sweeps get two chances, as the first policy is short-sighted and may be unlike the rest.
        self.sweep_tries = 2 if inexact and bellman.world.max_outcomes > 1 else 0
        self.solver, self.first_span = LinearSolver(bellman.gamma, bellman.world.continuing), 0.0

    def steps(self, bellman: BellmanOperator, found: Certificate) -> Iterator[Certificate]:
        """Yield the certified values of one greedy policy after another."""
        record = np.inf  # the least span so far, which falls even if the policies go in circles
        while True:
            found = self._sweep_ahead(bellman, found)
            P, gain = bellman.P[bellman.greedy_rows(found.Q, found.best)], found.best - found.values
            self.solver.gamma, self.damping = bellman.gamma - self.damping, self.damping / 10
            span, finest = self._span(gain), max(self.aim, UNIT * found.size)
            self.first_span, record = self.first_span or span + self.aim, min(span, 0.8 * record)
            enough = record * min(0.1, record / self.first_span)
            # Three or four more digits cost less than another round would.
            rough = self.inexact and enough > 5000 * finest
            evaluate = partial(self._evaluate, aim=enough if rough else finest, rough=rough)
            change = solve_on_unique_rows(evaluate, P, gain, self.solver.gamma)
            yield (found := certify(bellman, found.values + change))

    def cost_in_backups(self, bellman: BellmanOperator) -> float:
        """How many backups could be made in the time of the last evaluation."""
        backup = sweep_cost(bellman.P) + len(bellman.rewards) + 10_000
        return (self.solver.last_cost + ROUND_COST) / backup

    def _sweep_ahead(self, bellman: BellmanOperator, found: Certificate) -> Certificate:
        """Sweep from `found`, for nearly as long as the last evaluation took, and certify that."""
        V, sweeps = found.best, min(int(0.7 * self.cost_in_backups(bellman)), MOST_SWEEPS)
        for _ in range(sweeps - 1):
            V = bellman.backup(V)
        return certify(bellman, V) if sweeps else found

    def _evaluate(self, P: Any, gain: np.ndarray, aim: float, rough: bool) -> np.ndarray:
        x = np.zeros(len(gain))
        if self.sweep_tries and len(gain) > FEW_STATES:
            x, gain = self._sweep(P, gain, aim)
            if (self.sweep_tries and rough) or np.abs(gain).max() <= aim:
                return x + gain
        return x + self.solver.solve(P, gain, aim, rough)

    def _sweep(self, P: Any, gain: np.ndarray, enough: float) -> tuple[np.ndarray, np.ndarray]:
        """Evaluate by sweeps, until they prove slow. Returns the change, and its residual."""
        x, spans, gamma = gain, [], self.solver.gamma
        for _ in range(MOST_SWEEPS // 2):
            old = lookahead(gain, P, x, gamma)
            x = lookahead(gain, P, old, gamma)
            spans.append(span := self._span(x - old))
            if span <= (enough if len(spans) >= 3 else self.aim):
                break
            rate = (span / spans[-3]) ** 0.25 if len(spans) >= 3 else 0  # for each sweep
            if rate > min(0.8, 0.93 * gamma) and span * min(rate, 1) ** 40 > self.aim:
                self.sweep_tries -= 1
                break
        return self.solver.shifted(old, x - old)

    def _span(self, change: np.ndarray) -> float:
        """The span seminorm in a continuing world, and otherwise the max norm."""
        low, high = float(np.minimum.reduce(change)), float(np.maximum.reduce(change))
        return high - low if self.solver.continuing else max(high, -low)
