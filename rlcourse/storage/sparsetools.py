"""The compiled loop behind SciPy's sparse product, called directly.

SciPy gives it no public name, and `@` can't work in place, as a Gauss-Seidel sweep must. The loop
checks nothing, so only `matrix.CSR`, whose arrays are known to be sound, may call it.
"""

from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]  # indptr, indices and data, as in `CSR`


@cache
def _loops() -> Any:
    return import_module("scipy.sparse._sparsetools")


def add_product(matrix: Arrays, x: np.ndarray, total: np.ndarray) -> None:
    """For i = 0, 1, 2, ... in turn: total[i] += matrix[i] @ x. `total` may be x itself."""
    _loops().csr_matvec(len(total), len(x), *matrix, x, total)
