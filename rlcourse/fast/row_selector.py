"""Select a policy's rows of the transition matrix."""

from typing import Any

import numpy as np

from rlcourse.storage.matrix import CSR, UniqueRows

MANY_ROWS = 2_000


class RowSelector:
    """Selects rows. If `inexact`, neighbouring rows with equal fingerprints are stored once."""

    def __init__(self, matrix: Any, inexact: bool) -> None:
        self.matrix, self.fingerprints = matrix, _fingerprints(matrix) if inexact else None

    def select(self, rows: np.ndarray) -> Any:
        """Something that multiplies as matrix[rows] does."""
        if self.fingerprints is not None:
            fingerprints = self.fingerprints.take(rows)
            begins = np.flatnonzero(np.append(True, fingerprints[1:] != fingerprints[:-1]))
            if 3 * len(begins) < 2 * len(rows):
                inverse = np.repeat(np.arange(len(begins)), np.diff(begins, append=len(rows)))
                return UniqueRows(self.matrix[rows[begins]], inverse)
        return self.matrix[rows]


def _fingerprints(matrix: Any) -> np.ndarray | None:
    """A hash of each row, or None unless many rows equal the one before them."""
    if not isinstance(matrix, CSR) or matrix.shape[0] < MANY_ROWS:
        return None
    sample = np.arange(0, matrix.shape[0] - 1, matrix.shape[0] // 61)
    this, following = matrix.indptr[sample], matrix.indptr[sample + 1]
    alike = this < following  # an empty row is never picked
    for part in (matrix.indices, matrix.data):
        alike &= part.take(this, mode="clip") == part.take(following, mode="clip")
    if alike.mean() < 0.2:  # few rows even begin as the next one does
        return None
    return matrix @ np.random.default_rng(0).random(matrix.width)
