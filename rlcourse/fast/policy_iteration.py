"""Inexact policy iteration: the nearer a policy is to the best, the more exactly it is evaluated.

Each evaluation solves for the change to the values: x = gain + gamma P x, where gain = TV - V.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from rlcourse.fast.bellman_operator import BellmanOperator, first_true
from rlcourse.fast.certificate import UNIT, Certificate, certify
from rlcourse.fast.direct import FEW_STATES, sweep_cost
from rlcourse.fast.linear import LinearSolver, solve_on_unique_rows
from rlcourse.fast.restarted_gmres import Tolerance, macqueen_shift
from rlcourse.storage.lookahead import lookahead

MOST_SWEEPS = 32  # for one policy, and between two policies
DECAY = 0.1  # the share of the damping that is left after each policy
ROUND_COST = 300_000  # of the NumPy calls that go with any policy, however small


class PolicyIteration:
    """Sweeps evaluate the policies until they prove slow. Then `LinearSolver` takes over.

    `damping` is taken off gamma in the first evaluations, in case those policies never end.
    """

    def __init__(
        self, bellman: BellmanOperator, aim: float, inexact: bool, damping: float = 0
    ) -> None:
        world = bellman.world
        self.gamma, self.aim, self.inexact, self.damping = bellman.gamma, aim, inexact, damping
        # Sweeps get two chances, as the first policy is short-sighted and may be unlike the rest.
        self.sweep_tries = 2 if inexact and world.max_outcomes > 1 else 0
        self.continuing = world.continuing
        self.solver, self.first_span = LinearSolver(bellman.gamma), 0.0
        self.record = np.inf  # the least spread so far

    def steps(self, bellman: BellmanOperator, found: Certificate) -> Iterator[Certificate]:
        """Yield the certified values of one greedy policy after another."""
        self.record = np.inf
        while True:
            found = self._sweep_ahead(bellman, found)
            rows = bellman.world.rows(first_true(found.best == found.Q))
            gain = found.best - found.values
            self.gamma = self.solver.gamma = bellman.gamma - self.damping
            self.damping *= DECAY
            tolerance = self._tolerance(gain, found.size)
            evaluate = partial(self._evaluate, tolerance)
            change = solve_on_unique_rows(evaluate, bellman.P[rows], gain, self.gamma)
            yield (found := certify(bellman, found.values + change))

    def cost_in_backups(self, bellman: BellmanOperator) -> float:
        """How many backups could be made in the time of the last evaluation."""
        backup = sweep_cost(bellman.P) + len(bellman.rewards) + 10_000
        return (self.solver.last_cost + ROUND_COST) / backup

    def _sweep_ahead(self, bellman: BellmanOperator, found: Certificate) -> Certificate:
        """Sweep from `found`, for nearly as long as the last evaluation took, and certify that."""
        sweeps = min(int(0.7 * self.cost_in_backups(bellman)), MOST_SWEEPS)
        V = found.best
        for _ in range(sweeps - 1):
            V = np.maximum.reduce(bellman.q_values(V))
        return certify(bellman, V) if sweeps else found

    def _tolerance(self, gain: np.ndarray, size: float) -> Tolerance:
        """The tolerance for the next evaluation, which tightens as the Bellman residual falls."""
        span, finest = self._span(gain), max(self.aim, UNIT * size)
        self.first_span = self.first_span or span + self.aim
        self.record = min(span, 0.8 * self.record)  # it falls even if the policies go in circles
        enough = self.record * min(0.1, self.record / self.first_span)
        # Three or four more digits cost less than another round would.
        inexact = self.inexact and enough > 5000 * finest
        return Tolerance(enough if inexact else finest, inexact, self.continuing)

    def _evaluate(self, tolerance: Tolerance, P: Any, gain: np.ndarray) -> np.ndarray:
        x = np.zeros(len(gain))
        if self.sweep_tries and len(gain) > FEW_STATES:
            x, gain = self._sweep(P, gain, tolerance.residual)
            if (self.sweep_tries and tolerance.inexact) or np.abs(gain).max() <= tolerance.residual:
                return x + gain
        return x + self.solver.solve(P, gain, tolerance)

    def _sweep(self, P: Any, gain: np.ndarray, enough: float) -> tuple[np.ndarray, np.ndarray]:
        """Evaluate by sweeps, until they prove slow. Returns the change, and its residual."""
        x, spans = gain, []
        for _ in range(MOST_SWEEPS // 2):
            old = lookahead(gain, P, x, self.gamma)
            x = lookahead(gain, P, old, self.gamma)
            spans.append(span := self._span(left := x - old))
            if span <= (enough if len(spans) >= 3 else self.aim):
                break
            if len(spans) >= 3 and self._is_slow(span, rate=(span / spans[-3]) ** 0.25):
                self.sweep_tries -= 1
                break
        return macqueen_shift(old, left, self.gamma) if self.continuing else (old, left)

    def _is_slow(self, span: float, rate: float) -> bool:
        """Whether sweeps that each multiply the span by `rate` would take too long."""
        return rate > min(0.8, 0.93 * self.gamma) and span * min(rate, 1) ** 40 > self.aim

    def _span(self, change: np.ndarray) -> float:
        """The span seminorm in a continuing world, and otherwise the max norm."""
        low, high = float(np.minimum.reduce(change)), float(np.maximum.reduce(change))
        return high - low if self.continuing else max(high, -low)
