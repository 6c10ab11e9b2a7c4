"""The x with x = r + gamma P x: the values of a policy.

Elimination always works, but on a large matrix it can fill every zero. So GMRES, which only
multiplies by P, gets its turn first, for about as long as elimination is expected to take. It
gives way sooner if its pace shows that it would lose.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rlcourse.fast.attempt import Attempt, Goal
from rlcourse.fast.elimination import Inverse, cheapest, sweep_cost
from rlcourse.fast.strides import stride_for
from rlcourse.storage.linear import lookahead
from rlcourse.storage.matrix import Shared, fastest, ragged

FEW_SWEEPS = 30  # an elimination that costs no more than this is done at once


def solve_linear(P: Any, r: np.ndarray, gamma: float = 1) -> np.ndarray:
    """That x, as exactly as rounding allows."""
    return by_distinct_rows(partial(LinearSolver(gamma).solve, goal=Goal(0)), P, r, gamma)


def by_distinct_rows(
    solve: Callable[[Any, np.ndarray], np.ndarray], P: Any, r: np.ndarray, gamma: float
) -> np.ndarray:
    """solve(P, r), but where rows are shared it finds P @ x, which has fewer unknowns."""
    if not isinstance(P, Shared):
        return solve(P, r)
    distinct, size = P.distinct, P.distinct.shape[0]
    if isinstance(distinct, np.ndarray) and 8 * size > len(r):  # it would not repay the copying
        return solve(P, r)
    rows = ragged(distinct)
    rows = replace(rows, columns=P.which.astype(np.int32).take(rows.columns), width=size)
    onward = solve(fastest(rows, small=True), distinct @ r)
    return r + (gamma * onward).take(P.which)


class LinearSolver:
    """Solves one policy's equation after another, and remembers what worked."""

    def __init__(self, gamma: float) -> None:
        self.gamma = gamma
        self.gmres_won = False
        self.lost_to = 0.0  # the cost of an elimination that GMRES has failed to beat
        self.last_cost = 0.0  # of the last solution
        self.kept: dict[int, Inverse] = {}  # the last inverse, under its size

    def solve(self, P: Any, r: np.ndarray, goal: Goal) -> np.ndarray:
        attempt = Attempt(P, r, self.gamma, goal)
        # The last inverse is still the inverse, if only r has changed.
        if len(r) in self.kept and attempt.accepts(self.kept[len(r)](r)):
            return attempt.answer()
        # After a win for GMRES, elimination is not even priced until that slows down.
        thorough = self.lost_to > 0 and not self.gmres_won
        way = None if self.gmres_won else cheapest(P, thorough)
        if way is None or way.cost > max(FEW_SWEEPS * sweep_cost(P), 3 * self.lost_to):
            stride = stride_for(P, self.gamma)
            while not attempt.solved and (way is None or attempt.spent < way.cost):
                attempt.go_on(stride, way.cost if way else np.inf)
                spent, left = attempt.spent, attempt.cost_left()
                if not (thorough or spent + left < 100 * stride.cost):
                    way, thorough = cheapest(P, thorough=True), True
                # The pace tends to slacken. But a slow start proves little until it has had a try.
                if way and thorough and way.cost < min(1.5 * left, 16 * spent):
                    break
            self.gmres_won = attempt.solved
            if way is None or attempt.solved:
                self.last_cost = stride.set_up + min(attempt.spent, 8 * stride.cost)
                return attempt.answer()
            self.lost_to = way.cost
        inverse, self.last_cost = way.invert(self.gamma), way.cost
        self.kept = {len(r): inverse} if way.reusable else {}
        return lookahead(r, P, inverse(r), self.gamma)  # a backup makes a terminal state exactly 0
