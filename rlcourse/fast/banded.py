"""Banded LU by LAPACK, for x = r + gamma P x where all moves go to nearby states."""

import numpy as np

from rlcourse.storage.matrix import CSR


class Banded:
    """A square matrix, seen as a band. `cost` is in nanoseconds, roughly."""

    def __init__(self, P: CSR) -> None:
        self.P, self.ahead = P, P.indices - P.rows()
        self.below = below = -int(self.ahead.min(initial=0))
        self.above = above = int(self.ahead.max(initial=0))
        work = below * above / 3 + 6 * (below + above) + 30
        self.cost = 50_000 + 12 * len(P.data) + P.width * work

    def solve(self, gamma: float, r: np.ndarray) -> np.ndarray:
        """The x with x = r + gamma P x. The band is laid out column by column, as LAPACK asks."""
        from scipy.linalg import lapack

        P, below, above = self.P, self.below, self.above
        triangle = below == 0 or above == 0
        diagonal = above if triangle else above + below  # room for the rows that pivoting moves
        height = diagonal + below + 1
        cells = P.indices * np.intp(height) + (diagonal - self.ahead)
        band = np.bincount(cells, -gamma * P.data, P.width * height).reshape(-1, height).T
        band[diagonal] += 1
        if triangle:
            return lapack.dtbtrs(band, r, uplo="L" if below else "U")[0]
        if below == above == 1:
            return lapack.dgtsv(band[3, :-1], band[2], band[1, 1:], r)[3]
        return lapack.dgbsv(below, above, band, r, overwrite_ab=True)[2]
