"""Solve x = r + gamma P x, for the values of a policy.

A direct method always works, but on a large matrix it can fill every zero. So GMRES goes first, for
about as long as the direct method is expected to take. It gives way sooner if its rate of
convergence shows that it would lose.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rlcourse.fast.direct import Inverse, cheapest, sweep_cost
from rlcourse.fast.gmres import workspace
from rlcourse.fast.preconditioners import choose_preconditioner
from rlcourse.fast.restarted_gmres import RestartedGMRES, Tolerance
from rlcourse.storage.lookahead import lookahead
from rlcourse.storage.matrix import UniqueRows, fastest, to_csr

FEW_SWEEPS = 30  # an elimination that costs no more than this is done at once


def solve_linear(P: Any, r: np.ndarray, gamma: float = 1) -> np.ndarray:
    """The x with x = r + gamma P x, as exactly as rounding allows."""
    return solve_on_unique_rows(
        partial(LinearSolver(gamma).solve, tolerance=Tolerance(0)), P, r, gamma
    )


def solve_on_unique_rows(
    solve: Callable[[Any, np.ndarray], np.ndarray], P: Any, r: np.ndarray, gamma: float
) -> np.ndarray:
    """solve(P, r). If P is a `UniqueRows`, it solves for P @ x, which has fewer unknowns."""
    if not isinstance(P, UniqueRows):
        return solve(P, r)
    unique, size = P.unique, P.unique.shape[0]
    if isinstance(unique, np.ndarray) and 8 * size > len(r):  # it would not repay the copying
        return solve(P, r)
    rows = to_csr(unique)
    rows = replace(rows, indices=P.inverse.astype(np.int32).take(rows.indices), width=size)
    onward = solve(fastest(rows, small=True), unique @ r)
    return r + (gamma * onward).take(P.inverse)


class LinearSolver:
    """Solves one policy's equation after another, and remembers which method won."""

    def __init__(self, gamma: float) -> None:
        self.gamma = gamma
        self.gmres_won, self.basis = False, workspace(0)
        self.lost_to = 0.0  # the cost of an elimination that GMRES has failed to beat
        self.last_cost = 0.0  # of the last solution
        self.kept: dict[int, Inverse] = {}  # the last inverse, under its size

    def solve(self, P: Any, r: np.ndarray, tolerance: Tolerance) -> np.ndarray:
        """The x with x = r + gamma P x, to this tolerance."""
        iterative = RestartedGMRES(P, r, self.gamma, tolerance)
        # The last inverse is still the inverse, if only r has changed.
        if len(r) in self.kept and iterative.accepts(self.kept[len(r)](r)):
            return iterative.answer()
        # After a win for GMRES, elimination is not even priced until that slows down.
        thorough = self.lost_to > 0 and not self.gmres_won
        direct = None if self.gmres_won else cheapest(P, thorough)
        if direct is None or direct.cost > max(FEW_SWEEPS * sweep_cost(P), 3 * self.lost_to):
            preconditioner = choose_preconditioner(P, self.gamma)
            if self.basis.shape[1] != len(r):
                self.basis = workspace(len(r))
            while not iterative.solved and (direct is None or iterative.spent < direct.cost):
                iterative.run_cycle(preconditioner, direct.cost if direct else np.inf, self.basis)
                spent, left = iterative.spent, iterative.cost_left()
                if not (thorough or spent + left < 100 * preconditioner.cost):
                    direct, thorough = cheapest(P, thorough=True), True
                # The pace tends to slacken. But a slow start proves little until it has had a try.
                if direct and thorough and direct.cost < min(1.5 * left, 16 * spent):
                    break
            self.gmres_won = iterative.solved
            if direct is None or iterative.solved:
                self.last_cost = preconditioner.set_up + min(
                    iterative.spent, 8 * preconditioner.cost
                )
                return iterative.answer()
            self.lost_to = direct.cost
        inverse, self.last_cost = direct.invert(self.gamma), direct.cost
        self.kept = {len(r): inverse} if direct.reusable else {}
        return lookahead(r, P, inverse(r), self.gamma)  # a backup makes a terminal state exactly 0
