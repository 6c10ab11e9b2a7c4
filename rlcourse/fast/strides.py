"""Two ways to spread a residual r + gamma P x - x over the states, so that most of it cancels.

Each restates the equation for the change to x, so that its matrix is nearer to the identity. In
the books this is called preconditioning. `enter` gives the new right-hand side, `effect`
multiplies by the new matrix, and `leave` turns a solution of the new equation into the change.
`set_up` is what a stride costs to make, and `cost` is that of each step of GMRES with it.
"""

from typing import Any

import numpy as np

from rlcourse.fast.elimination import sweep_cost
from rlcourse.storage.matrix import Ragged, is_dense, ragged, scipy_may_be_used


def stride_for(P: Any, gamma: float) -> "Stride":
    """A sweep in place is better, but needs SciPy and a sparse matrix."""
    if is_dense(P) or not scipy_may_be_used(P.shape[0]):
        return Sweeps(P, gamma)
    return ThereAndBack(ragged(P), gamma)


def _mixing_cost(P: Any) -> float:
    """The cost of what `krylov` does with each effect."""
    return 30_000 + 9 * P.shape[0]


class Sweeps:
    """A few synchronous sweeps: enough that mixing their effects is the lesser part of the work."""

    def __init__(self, P: Any, gamma: float) -> None:
        self.P, self.gamma = P, gamma
        self.count = 1 + int(2 * _mixing_cost(P) / sweep_cost(P))
        self.set_up = 0.0
        self.cost = self.count * sweep_cost(P) + _mixing_cost(P)

    def enter(self, residual: np.ndarray) -> np.ndarray:
        return residual

    def effect(self, push: np.ndarray) -> np.ndarray:
        left = push
        for _ in range(self.count):
            left = self.P @ left
        return push - self.gamma**self.count * left

    def leave(self, push: np.ndarray) -> np.ndarray:
        change = push
        for _ in range(self.count - 1):
            change = push + self.gamma * (self.P @ change)
        return change


class ThereAndBack:
    """An in-place sweep up the states, and one down them: symmetric Gauss-Seidel.

    News travels the whole way along moves that keep to one direction, as the ageing of an engine
    does. The sweep up needs only the moves to lower states, and the sweep down only the others.
    Those two are all that `effect` needs (Eisenstat, 1981).
    """

    def __init__(self, P: Ragged, gamma: float) -> None:
        row = P.rows()
        self.repeats, onward = without_loops(P, row, P.columns == row, gamma)
        self.up, down = onward.only(P.columns < row), onward.only(P.columns > row)
        # A sweep can only go up, so for the way down the states are numbered from the other end.
        first, columns = down.first[-1] - down.first[::-1], P.width - 1 - down.columns[::-1]
        self.down = Ragged(first, down.entries[::-1].copy(), columns, P.width)
        self.set_up = 12 * sweep_cost(P)
        self.cost = len(P.entries) + 5 * P.width + _mixing_cost(P)

    def enter(self, residual: np.ndarray) -> np.ndarray:
        return self.up.sweep_in_place(residual * self.repeats)

    def effect(self, push: np.ndarray) -> np.ndarray:
        change = self.leave(push)
        effect = self.up.sweep_in_place(push - change)
        effect += change
        return effect

    def leave(self, push: np.ndarray) -> np.ndarray:
        return self.down.sweep_in_place(push[::-1].copy())[::-1]


Stride = Sweeps | ThereAndBack


def without_loops(
    P: Ragged, row: np.ndarray, stays: np.ndarray, gamma: float
) -> tuple[np.ndarray, Ragged]:
    """Repeat each move until it leaves its state: a geometric series, in closed form.

    `row` and `stays` say of each entry which row it is in, and whether it stays put. Returns how
    many times each row's reward now counts, and the new chances with gamma multiplied in.
    """
    loops = np.flatnonzero(stays)
    repeats = 1 / (1 - gamma * np.bincount(row.take(loops), P.entries.take(loops), P.shape[0]))
    entries = np.repeat(gamma * repeats, P.counts)
    entries *= P.entries
    entries[loops] = 0
    return repeats, Ragged(P.first, entries, P.columns, P.width)
