"""Policy evaluation for gamma below 1."""

from typing import Any

import numpy as np

from rlcourse.fast.direct import FEW_STATES
from rlcourse.fast.linear import is_solution, solve_linear
from rlcourse.messages import say

LONGEST = 1e10  # over more moves than this, rounding reaches the sixth digit of a value


def solve_policy_equation(r: np.ndarray, P: Any, gamma: float) -> np.ndarray:
    """The V with V = r + gamma * (P @ V). Raises ValueError if floating point can't hold it."""
    if 1 / (1 - gamma) > LONGEST and abs(solve_linear(P, 1.0 * (r != 0), gamma)).max() > LONGEST:
        raise ValueError(say("solve.gamma_too_near_one", gamma=gamma))
    with np.errstate(all="ignore"):
        # Where each move pays the same for ever, as in a maze with no goal, this is the answer.
        V = r / (1 - gamma)
        if not (len(r) > FEW_STATES and is_solution(V, r + gamma * (P @ V) - V, P, r)):
            V = solve_linear(P, r, gamma)
    if not np.isfinite(V).all():
        raise ValueError(say("solve.overflow", reward=np.abs(r).max()))
    return V
