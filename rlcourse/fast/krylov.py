"""Steps that learn from each other: the step taken is the best mix of all the steps tried.

This is GMRES (Saad and Schultz, 1986). SciPy's own costs more for each step, and can't leave a
constant to the caller.
"""

import numpy as np

from rlcourse.fast.strides import Stride

MEMORY = 30  # the most steps to mix at once
FEWEST = 3  # fewer can meet a loose goal and still mislead, and would save next to nothing


def cancel(
    stride: Stride, residual: np.ndarray, share: float, steps: int, endless: bool
) -> tuple[np.ndarray, int, bool]:
    """A change that leaves only `share` of the residual, the steps taken, and whether they did.

    In an `endless` world, the part of the residual that is the same in all states is left alone.
    That part is the slowest to cancel by steps, and the easiest by adding a constant.
    """
    basis, skipped = np.empty((steps + 2, len(residual))), int(endless)
    if endless:
        _extend(basis, 0, stride.enter(np.ones(len(residual))))
    wanted = np.zeros(steps + 1)
    wanted[0] = _extend(basis, skipped, stride.enter(residual))[-1]
    # Column k of `effects` is the effect of step k, as a mix of the steps. `missed` is at right
    # angles to all those columns, and the longer it grows, the less of the residual is left.
    tried, effects, missed = basis[skipped:], np.zeros((steps + 1, steps)), np.ones(steps + 1)
    for k in range(1, steps + 1):
        parts = _extend(basis, skipped + k, stride.effect(tried[k - 1]))[skipped:]
        effects[: k + 1, k - 1], left = parts, 0.0
        if not parts[k] > 1e-14:  # nothing new came of that step, so the best mix is exact
            break
        missed[k] = -(parts[:k] @ missed[:k]) / parts[k]
        left = float(missed[: k + 1] @ missed[: k + 1]) ** -0.5
        if left <= (share if k >= FEWEST else share / 100):
            break
    mix = np.linalg.lstsq(effects[: k + 1, :k], wanted[: k + 1])[0]
    return stride.leave(mix @ tried[:k]), k, left <= share


def _extend(basis: np.ndarray, k: int, vector: np.ndarray) -> np.ndarray:
    """Make row k, of length 1, from the part of the vector at right angles to the rows before it.

    Returns the vector as a mix of those k + 1 rows.
    """
    parts = np.zeros(k + 1)
    if k:
        parts[:k] = basis[:k] @ vector
        vector = np.subtract(vector, np.dot(parts[:k], basis[:k]), out=basis[k])
    parts[k] = np.einsum("i,i", vector, vector) ** 0.5  # `@` would wait for other threads
    np.multiply(vector, 1 / parts[k] if parts[k] > 0 else 0, out=basis[k])
    return parts
