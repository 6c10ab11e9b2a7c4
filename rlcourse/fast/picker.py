"""Take one policy's rows after another out of a matrix."""

from typing import Any

import numpy as np

from rlcourse.storage.matrix import Ragged, Shared

MANY_ROWS = 2_000


class RowPicker:
    """If it may work `roughly`, it takes neighbouring rows that look equal for one row."""

    def __init__(self, matrix: Any, roughly: bool) -> None:
        self.matrix, self.prints = matrix, _prints(matrix) if roughly else None

    def pick(self, rows: np.ndarray) -> Any:
        """Something that multiplies as matrix[rows] does."""
        if self.prints is not None:
            prints = self.prints.take(rows)
            begins = np.flatnonzero(np.append(True, prints[1:] != prints[:-1]))
            if 3 * len(begins) < 2 * len(rows):
                which = np.repeat(np.arange(len(begins)), np.diff(begins, append=len(rows)))
                return Shared(self.matrix[rows[begins]], which)
        return self.matrix[rows]


def _prints(matrix: Any) -> np.ndarray | None:
    """A number for each row, if many rows are the same as the one before, as when an action resets.

    Rows with equal numbers are almost surely equal.
    """
    if not isinstance(matrix, Ragged) or matrix.shape[0] < MANY_ROWS:
        return None
    sample = np.arange(0, matrix.shape[0] - 1, matrix.shape[0] // 61)
    this, following = matrix.first[sample], matrix.first[sample + 1]
    alike = this < following  # an empty row is never picked
    for part in (matrix.columns, matrix.entries):
        alike &= part.take(this, mode="clip") == part.take(following, mode="clip")
    if alike.mean() < 0.2:  # few rows even begin as the next one does
        return None
    return matrix @ np.random.default_rng(0).random(matrix.width)
