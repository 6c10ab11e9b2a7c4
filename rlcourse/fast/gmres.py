"""One cycle of preconditioned GMRES (Saad and Schultz, 1986).

SciPy's own costs more for each step, and can't deflate the constant vector.
"""

import numpy as np

from rlcourse.fast.preconditioners import Preconditioner

MIN_STEPS = 3  # fewer can meet a loose tolerance and still mislead, and would save next to nothing


def cycle(
    preconditioner: Preconditioner,
    residual: np.ndarray,
    rtol: float,
    steps: int,
    continuing: bool,
) -> tuple[np.ndarray, int, bool]:
    """Solve (I - gamma P) x = residual to a relative residual of `rtol`, in at most `steps` steps.

    Returns x, the steps taken, and whether `rtol` was met. In a `continuing` world the constant
    vector is deflated: it converges slowest, and the caller removes it by a shift.
    """
    basis, skipped = np.empty((steps + 2, len(residual))), int(continuing)
    if continuing:
        _orthonormalize(basis, 0, preconditioner.left_solve(np.ones(len(residual))))
    rhs = np.zeros(steps + 1)
    rhs[0] = _orthonormalize(basis, skipped, preconditioner.left_solve(residual))[-1]
    # Arnoldi's iteration. `null_vector` is orthogonal to every column of `hessenberg`, and the
    # relative residual is 1 over its length.
    krylov_basis = basis[skipped:]
    hessenberg, null_vector = np.zeros((steps + 1, steps)), np.ones(steps + 1)
    for k in range(1, steps + 1):
        product = preconditioner.matvec(krylov_basis[k - 1])
        coefficients = _orthonormalize(basis, skipped + k, product)[skipped:]
        hessenberg[: k + 1, k - 1], relative_residual = coefficients, 0.0
        if not coefficients[k] > 1e-14:  # breakdown: the solution lies in the basis so far
            break
        null_vector[k] = -(coefficients[:k] @ null_vector[:k]) / coefficients[k]
        relative_residual = float(null_vector[: k + 1] @ null_vector[: k + 1]) ** -0.5
        if relative_residual <= (rtol if k >= MIN_STEPS else rtol / 100):
            break
    weights = np.linalg.lstsq(hessenberg[: k + 1, :k], rhs[: k + 1])[0]
    return preconditioner.right_solve(weights @ krylov_basis[:k]), k, relative_residual <= rtol


def _orthonormalize(basis: np.ndarray, k: int, vector: np.ndarray) -> np.ndarray:
    """Gram-Schmidt: make basis[k] the unit part of `vector` that is orthogonal to basis[:k].

    Returns the vector's coefficients in those k + 1 rows.
    """
    coefficients = np.zeros(k + 1)
    if k:
        coefficients[:k] = basis[:k] @ vector
        vector = np.subtract(vector, np.dot(coefficients[:k], basis[:k]), out=basis[k])
    coefficients[k] = np.einsum("i,i", vector, vector) ** 0.5  # `@` would wait for other threads
    np.multiply(vector, 1 / coefficients[k] if coefficients[k] > 0 else 0, out=basis[k])
    return coefficients
