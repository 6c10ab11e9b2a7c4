"""Restarted GMRES for x = r + gamma P x, one cycle at a time, so that a caller can give up."""

import math
from typing import Any, NamedTuple

import numpy as np

from rlcourse.fast import gmres
from rlcourse.fast.preconditioners import Preconditioner
from rlcourse.storage.lookahead import lookahead
from rlcourse.storage.outcomes import EPSILON


class Tolerance(NamedTuple):
    """When a linear solve may stop."""

    residual: float  # the largest that will do, unless rounding explains more
    inexact: bool = False  # whether GMRES's own estimate of the residual is to be trusted
    continuing: bool = False  # whether every row of P sums to 1, with no value known beforehand


def macqueen_shift(
    x: np.ndarray, residual: np.ndarray, gamma: float
) -> tuple[np.ndarray, np.ndarray]:
    """Add to x the constant that minimises its residual (MacQueen, 1966). Returns both, shifted.

    In a continuing world, adding c to every value takes (1 - gamma) c off every residual.
    """
    middle = (np.minimum.reduce(residual) + np.maximum.reduce(residual)) / 2
    return x + middle / (1 - gamma), residual - middle


class RestartedGMRES:
    """The state of one solve, which begins at x = 0. `spent` is its estimated cost so far."""

    x: np.ndarray
    residual: np.ndarray
    residual_norm: float  # the largest residual

    def __init__(self, P: Any, r: np.ndarray, gamma: float, tolerance: Tolerance) -> None:
        self.P, self.r, self.gamma, self.tolerance = P, r, gamma, tolerance
        self.solved, self.spent = False, 0.0
        self._store(np.zeros(len(r)), r)
        self.first_norm = self.residual_norm

    def answer(self) -> np.ndarray:
        """The current x, after one more backup."""
        return self.x + self.residual

    def run_cycle(self, preconditioner: Preconditioner, budget: float, basis: np.ndarray) -> None:
        """Run one cycle of GMRES, cut short if the total cost would pass `budget`."""
        steps = max(1, int(min((budget - self.spent) / preconditioner.cost, gmres.RESTART)))
        x, tolerance, norm = self.x, self.tolerance, self.residual_norm
        noise = EPSILON * np.abs(x).max()
        if not math.isfinite(norm):  # the values overflow, which the caller will see and say
            self.solved = True
        elif norm > 16 * noise:  # the residual is scaled to 1, so that no square overflows
            rtol = max(tolerance.residual, noise) / norm / (1 if tolerance.inexact else 3)
            change, steps, reached = gmres.cycle(
                preconditioner, self.residual / norm, rtol, steps, tolerance.continuing, basis
            )
            x = x + norm * change
            self.solved = tolerance.inexact and reached
        elif norm > tolerance.residual:  # the large values are right, and sweeps settle the rest
            for _ in range(2 * steps):
                x = self._backup(x)
        self.spent += steps * preconditioner.cost
        if self.solved:
            self.x, self.residual = x, 0 * self.residual
        else:
            self._store(x, self._backup(x) - x)
            self.solved = self._converged(self.x, self.residual)

    def accepts(self, x: np.ndarray) -> bool:
        """Whether x meets the tolerance. If so, it becomes the answer."""
        if self._converged(x, residual := self._backup(x) - x):
            self.x, self.residual, self.solved = x, residual, True
        return self.solved

    def cost_left(self) -> float:
        """The estimated cost of reaching the tolerance, at the rate of convergence so far."""
        if self.solved:
            return 0
        end = max(self.tolerance.residual, EPSILON * np.abs(self.x).max(), 1e-300)
        start, now = (
            math.log(max(residual_norm, end))
            for residual_norm in (self.first_norm, self.residual_norm)
        )
        return self.spent * (now - math.log(end)) / (max(start - now, 0) + 0.01)

    def _backup(self, x: np.ndarray) -> np.ndarray:
        return lookahead(self.r, self.P, x, self.gamma)

    def _store(self, x: np.ndarray, residual: np.ndarray) -> None:
        if self.tolerance.continuing:
            x, residual = macqueen_shift(x, residual, self.gamma)
        self.x, self.residual, self.residual_norm = (
            x,
            residual,
            float(np.abs(residual).max()) + 1e-300,
        )

    def _converged(self, x: np.ndarray, residual: np.ndarray) -> bool:
        """Whether each row's residual is small enough, or is what rounding alone would explain."""
        residual_norm, aim = np.abs(residual), self.tolerance.residual + 1e-300
        if residual_norm.max() <= aim:
            return True
        sizes = np.abs(x)
        if not residual_norm.max() <= 32 * EPSILON * (sizes.max() + np.abs(self.r).max()):
            return False
        rounding = lookahead(np.abs(self.r), self.P, sizes, 1) + np.median(sizes[::7])
        return bool((residual_norm <= np.maximum(8 * EPSILON * rounding, aim)).all())
