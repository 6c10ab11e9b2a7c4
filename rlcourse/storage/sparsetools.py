"""Three of the compiled loops behind SciPy's sparse arrays, called directly.

SciPy gives them no public name. Going through a `csr_array` costs about 0.1 ms each time, which is
more than the work itself in a world of a few thousand states, and `@` can't work in place. The
loops check nothing, so only `matrix.CSR`, whose arrays are known to be sound, may call them.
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


def copy_rows(matrix: Arrays, rows: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The entries and columns of these rows, which have `size` entries in all."""
    columns, entries = np.empty(size, np.int32), np.empty(size)
    _loops().csr_row_index(len(rows), rows.astype(np.int32), *matrix, columns, entries)
    return entries, columns


def drop_zeros(matrix: Arrays, width: int) -> None:
    """Close up the other entries, in place. The ends of the columns and entries are left unused."""
    _loops().csr_eliminate_zeros(len(matrix[0]) - 1, width, *matrix)
