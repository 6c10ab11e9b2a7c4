"""An attempt at x = r + gamma P x by GMRES, which can be stopped, judged and taken up again."""

import math
from typing import Any, NamedTuple

import numpy as np

from rlcourse.fast import krylov
from rlcourse.fast.strides import Stride
from rlcourse.storage.linear import lookahead
from rlcourse.storage.outcomes import EPSILON


class Goal(NamedTuple):
    residual: float  # the largest that will do, unless rounding explains more
    rough: bool = False  # whether GMRES's own estimate of the residual is to be trusted
    endless: bool = False  # whether every row of P sums to 1, with no value known beforehand


def levelled(x: np.ndarray, residual: np.ndarray, gamma: float) -> tuple[np.ndarray, np.ndarray]:
    """x and its residual, after adding the constant that helps most (MacQueen, 1966).

    In a world that never ends, adding c to every value takes (1 - gamma) c off every residual.
    """
    middle = (np.minimum.reduce(residual) + np.maximum.reduce(residual)) / 2
    return x + middle / (1 - gamma), residual - middle


class Attempt:
    """It begins from x = 0. `spent` is what it has cost so far."""

    x: np.ndarray
    residual: np.ndarray
    miss: float  # the largest residual

    def __init__(self, P: Any, r: np.ndarray, gamma: float, goal: Goal) -> None:
        self.P, self.r, self.gamma, self.goal = P, r, gamma, goal
        self.solved, self.spent = False, 0.0
        self._hold(np.zeros(len(r)), r)
        self.first_miss = self.miss

    def answer(self) -> np.ndarray:
        return self.x + self.residual

    def go_on(self, stride: Stride, budget: float) -> None:
        """One round of steps, which ends early if the attempt has cost `budget` in all."""
        steps = max(1, int(min((budget - self.spent) / stride.cost, krylov.MEMORY)))
        x, goal, blur = self.x, self.goal, EPSILON * np.abs(self.x).max()
        if not math.isfinite(self.miss):  # the values overflow, which the caller will see and say
            self.solved = True
        elif self.miss > 16 * blur:  # the residual is scaled to 1, so that no square overflows
            share = max(goal.residual, blur) / self.miss / (1 if goal.rough else 3)
            change, steps, reached = krylov.cancel(
                stride, self.residual / self.miss, share, steps, goal.endless
            )
            x = x + self.miss * change
            self.solved = goal.rough and reached
        elif self.miss > goal.residual:  # the large values are right, and sweeps settle the rest
            for _ in range(2 * steps):
                x = self._backup(x)
        self.spent += steps * stride.cost
        if self.solved:
            self.x, self.residual = x, 0 * self.residual
        else:
            self._hold(x, self._backup(x) - x)
            self.solved = self._meets_goal(self.x, self.residual)

    def accepts(self, x: np.ndarray) -> bool:
        """Whether x is a solution. If so, it becomes the answer."""
        if self._meets_goal(x, residual := self._backup(x) - x):
            self.x, self.residual, self.solved = x, residual, True
        return self.solved

    def cost_left(self) -> float:
        """What the digits that are still to be gained will cost, at the pace so far."""
        if self.solved:
            return 0
        end = max(self.goal.residual, EPSILON * np.abs(self.x).max(), 1e-300)
        start, now = (math.log(max(miss, end)) for miss in (self.first_miss, self.miss))
        return self.spent * (now - math.log(end)) / (max(start - now, 0) + 0.01)

    def _backup(self, x: np.ndarray) -> np.ndarray:
        return lookahead(self.r, self.P, x, self.gamma)

    def _hold(self, x: np.ndarray, residual: np.ndarray) -> None:
        if self.goal.endless:
            x, residual = levelled(x, residual, self.gamma)
        self.x, self.residual, self.miss = x, residual, float(np.abs(residual).max()) + 1e-300

    def _meets_goal(self, x: np.ndarray, residual: np.ndarray) -> bool:
        """Whether each row's residual is small enough, or is what rounding alone would explain."""
        miss, aim = np.abs(residual), self.goal.residual + 1e-300
        if miss.max() <= aim:
            return True
        sizes = np.abs(x)
        if not miss.max() <= 32 * EPSILON * (sizes.max() + np.abs(self.r).max()):
            return False
        rounding = lookahead(np.abs(self.r), self.P, sizes, 1) + np.median(sizes[::7])
        return bool((miss <= np.maximum(8 * EPSILON * rounding, aim)).all())
