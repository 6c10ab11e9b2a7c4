"""Preconditioners for GMRES on A x = b, where A = I - gamma P.

Each restates it as (L^-1 A U^-1) y = L^-1 b, whose matrix is nearer to the identity. `left_solve`
applies L^-1, `matvec` multiplies by the new matrix, and `right_solve` gives x = U^-1 y. `set_up` is
the cost of making one, and `cost` is that of each step of GMRES with it.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from rlcourse.fast.direct import sweep_cost
from rlcourse.storage.matrix import CSR, is_dense, scipy_may_be_used, to_csr
from rlcourse.storage.outcomes import starts

SMALLEST_PIVOT = 0.3


def choose_preconditioner(P: Any, gamma: float, modified: bool) -> "Preconditioner":
    """Symmetric Gauss-Seidel if P is sparse and SciPy may be used, or else a Neumann series."""
    if is_dense(P) or not scipy_may_be_used(P.shape[0]):
        return NeumannSeries(P, gamma)
    return SymmetricGaussSeidel(to_csr(P), gamma, modified)


def _arnoldi_cost(P: Any) -> float:
    """The cost of one step of GMRES, apart from its product."""
    return 30_000 + 9 * P.shape[0]


class NeumannSeries:
    """U^-1 is I + gamma P + (gamma P)^2 + ..., with enough terms to outweigh GMRES's own work."""

    def __init__(self, P: Any, gamma: float) -> None:
        self.P, self.gamma = P, gamma
        self.degree = 1 + int(2 * _arnoldi_cost(P) / sweep_cost(P))
        self.set_up = 0.0
        self.cost = self.degree * sweep_cost(P) + _arnoldi_cost(P)

    def left_solve(self, residual: np.ndarray) -> np.ndarray:
        return residual

    def matvec(self, y: np.ndarray) -> np.ndarray:
        power = y
        for _ in range(self.degree):
            power = self.P @ power
        return y - self.gamma**self.degree * power

    def right_solve(self, y: np.ndarray) -> np.ndarray:
        change = y
        for _ in range(self.degree - 1):
            change = y + self.gamma * (self.P @ change)
        return change


class SymmetricGaussSeidel:
    """A Gauss-Seidel sweep up the states, and one down them.

    It is exact where all transitions keep to one direction, as the ageing of an engine does.
    `matvec` needs only the two triangular solves, and no product with P (Eisenstat, 1981).

    The two sweeps miss the paths that turn back. If `modified`, it counts those as self-loops
    (Gustafsson, 1978), which is far better in a long game where nearby states are alike.
    """

    def __init__(self, P: CSR, gamma: float, modified: bool = False) -> None:
        row = P.rows()
        self.repeats = P.repeats(np.flatnonzero(P.indices == row), gamma)

        def triangle(marks: np.ndarray, step: int) -> CSR:
            """The marked entries, scaled; with a step of -1, the last row comes first."""
            at = np.flatnonzero(marks)[::step].copy()
            rows = row.take(at).astype(np.intp)
            data = (gamma * self.repeats).take(rows)
            data *= P.data.take(at)
            indptr = starts(np.bincount(rows, minlength=P.width)[::step])
            return CSR(indptr, data, P.indices.take(at), P.width)

        # A sweep can only go up, so for the way down the states are numbered from the other end.
        self.lower, upper = triangle(P.indices < row, 1), triangle(P.indices > row, -1)
        self.upper = replace(upper, indices=P.width - 1 - upper.indices)
        self.diagonal: Any = -1.0  # what is left of A, once both triangles are taken out
        if modified:
            upward, pivot = (self.upper @ np.ones(P.width))[::-1], 1.0
            for _ in range(3):
                pivot = np.maximum(1 - self.lower @ (upward / pivot), SMALLEST_PIVOT)
            self.repeats, self.diagonal = self.repeats / pivot, 1 / pivot - 2
            self.lower.data[:] /= np.repeat(pivot, self.lower.counts)
            self.upper.data[:] /= np.repeat(pivot, self.upper.counts[::-1])[::-1]
        self.set_up = 12 * sweep_cost(P)
        self.cost = len(P.data) + 5 * P.width + _arnoldi_cost(P)

    def left_solve(self, residual: np.ndarray) -> np.ndarray:
        return self.lower.sweep_in_place(residual * self.repeats)

    def matvec(self, y: np.ndarray) -> np.ndarray:
        change = self.right_solve(y)
        matvec = self.lower.sweep_in_place(y + self.diagonal * change)
        matvec += change
        return matvec

    def right_solve(self, y: np.ndarray) -> np.ndarray:
        return self.upper.sweep_in_place(y[::-1].copy())[::-1]


Preconditioner = NeumannSeries | SymmetricGaussSeidel
