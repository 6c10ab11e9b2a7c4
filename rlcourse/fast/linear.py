"""Solve x = r + gamma P x, for the values of a policy.

A direct method always works, but on a large matrix it can fill every zero. So GMRES goes first, for
about as long as the direct method is expected to take. It gives way sooner if its rate of
convergence shows that it would lose.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from rlcourse.fast import gmres
from rlcourse.fast.direct import DirectMethod, Inverse, cheapest, sweep_cost
from rlcourse.fast.preconditioners import choose_preconditioner
from rlcourse.storage.lookahead import lookahead
from rlcourse.storage.matrix import UniqueRows, fastest, to_csr
from rlcourse.storage.outcomes import EPSILON

FEW_SWEEPS = 30  # an elimination that costs no more than this is done at once
RESTART = 30  # the most steps in one cycle of GMRES
TRIAL, SLOW = 12, 0.03  # it is slow if a first cycle of so many steps leaves this share undone


class LinearSolver:
    """Solves one policy's equation after another, and remembers which method won.

    In a `continuing` world every row of P sums to 1.
    """

    def __init__(self, gamma: float, continuing: bool = False) -> None:
        self.gamma, self.continuing = gamma, continuing
        self.gmres_won = self.modified = False
        self.rates = {False: 0.0, True: 0.0}  # of the last slow cycle, plain and modified
        self.lost_to = 0.0  # the cost of an elimination that GMRES has failed to beat
        self.last_cost = 0.0  # of the last solution
        self.kept: dict[int, Inverse] = {}  # the last sparse LU, under its size

    def solve(self, P: Any, r: np.ndarray, aim: float = 0, rough: bool = False) -> np.ndarray:
        """An x whose residual is within `aim`, or is as small as rounding allows.

        If `rough`, GMRES's own estimate of the residual is trusted.
        """
        if len(r) in self.kept:  # it is still the inverse, if only r has changed
            x = self.kept[len(r)](r)
            if is_solution(x, residual := lookahead(r, P, x, self.gamma) - x, P, r, aim):
                return x + residual
        # After a win for GMRES, elimination is not even priced until that slows down.
        direct = None if self.gmres_won else cheapest(P, thorough=self.lost_to > 0)
        if direct is None or direct.cost > max(FEW_SWEEPS * sweep_cost(P), 3 * self.lost_to):
            winner = self._race(P, r, aim, rough, direct)
            self.gmres_won = isinstance(winner, np.ndarray)
            if isinstance(winner, np.ndarray):
                return winner
            direct, self.lost_to = winner, winner.cost
        inverse, self.last_cost = direct.invert(self.gamma), direct.cost
        self.kept = {len(r): inverse} if direct.reusable else {}
        return lookahead(r, P, inverse(r), self.gamma)  # a backup makes a terminal state exactly 0

    def shifted(self, x: np.ndarray, residual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Both, once x has gained the constant that leaves the least residual (MacQueen, 1966).

        In a continuing world, adding c to every value takes (1 - gamma) c off every residual.
        """
        if not self.continuing:
            return x, residual
        middle = (np.minimum.reduce(residual) + np.maximum.reduce(residual)) / 2
        return x + middle / (1 - self.gamma), residual - middle

    def _race(
        self, P: Any, r: np.ndarray, aim: float, rough: bool, direct: DirectMethod | None
    ) -> np.ndarray | DirectMethod:
        """The solution by restarted GMRES, or else the direct method that would be quicker."""
        gamma, spent, priced = self.gamma, 0.0, self.lost_to > 0 and direct is not None
        preconditioner = choose_preconditioner(P, gamma, self.modified)
        x, residual = self.shifted(np.zeros(len(r)), r)
        first = size = np.abs(residual).max() + 1e-300
        while True:
            steps = RESTART if spent or self.rates[False] else TRIAL
            if direct:
                steps = int(np.clip((direct.cost - spent) / preconditioner.cost, 1, steps))
            noise, reached = EPSILON * np.abs(x).max(), False
            if 16 * noise < size < np.inf:  # the residual is scaled, so that no square overflows
                rtol = max(aim, noise) / size / (1 if rough else 3)
                change, steps, reached = gmres.cycle(
                    preconditioner, residual / size, rtol, steps, self.continuing
                )
                x = x + size * change
            elif size > aim:  # the large values are right, and sweeps settle the rest
                for _ in range(2 * steps):
                    x = lookahead(r, P, x, gamma)
            spent += steps * preconditioner.cost
            self.last_cost = preconditioner.set_up + min(spent, 8 * preconditioner.cost)
            if rough and reached:
                return x
            x, residual = self.shifted(x, lookahead(r, P, x, gamma) - x)
            size, before = np.abs(residual).max() + 1e-300, size
            # If the values overflow, the caller will see it and say so.
            if not aim < size < np.inf or is_solution(x, residual, P, r, aim):
                return x + residual
            if size > max(SLOW * before, 16 * noise):
                self.rates[self.modified] = (size / before) ** (1 / steps)
                if self.rates[not self.modified] < self.rates[self.modified]:
                    self.modified = not self.modified
                    preconditioner = choose_preconditioner(P, gamma, self.modified)
                if not self.rates[True]:  # the modified one has yet to have its try
                    continue
            digits_left = math.log(size / max(aim, EPSILON * np.abs(x).max(), 1e-300))
            left = spent * digits_left / (max(math.log(first / size), 0) + 0.01)
            if not priced and spent + left > 100 * preconditioner.cost:
                direct, priced = cheapest(P, thorough=True), True
            # The pace tends to slacken. But a slow start proves little until it has had a try.
            expected = min(1.5 * left, 16 * spent) if priced else 0
            if direct and direct.cost < max(spent, expected):
                return direct


def is_solution(x: np.ndarray, residual: np.ndarray, P: Any, r: np.ndarray, aim: float = 0) -> bool:
    """Whether each row's residual is within `aim`, or is what rounding alone would explain."""
    residual, sizes = np.abs(residual), np.abs(x)
    if not residual.max() <= max(aim, 32 * EPSILON * (sizes.max() + np.abs(r).max())):
        return False
    rounding = lookahead(np.abs(r), P, sizes, 1) + np.median(sizes[::7])
    return bool((residual <= np.maximum(8 * EPSILON * rounding, aim + 1e-300)).all())


def solve_linear(P: Any, r: np.ndarray, gamma: float = 1) -> np.ndarray:
    """The x with x = r + gamma P x, as exactly as rounding allows."""
    return solve_on_unique_rows(LinearSolver(gamma).solve, P, r, gamma)


def solve_on_unique_rows(solve: Any, P: Any, r: np.ndarray, gamma: float) -> np.ndarray:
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
