"""Matrices of probabilities, each kept in the form that multiplies fastest.

A form is a NumPy array, or one of the three classes here. Every form has `matrix @ vector`,
`matrix[rows]` and `matrix.shape`. `ragged` turns any of them into a `Ragged`.
"""

import sys
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np

from rlcourse.storage import kernels
from rlcourse.storage.outcomes import spans, starts

SMALL_STATES = 2_500  # a small world needs NumPy alone; a larger one uses SciPy
TINY = 10_000  # with no more entries than this, skipping the zeros saves nothing


@dataclass(frozen=True)
class Ragged:
    """A sparse matrix. Row i is the slice first[i] : first[i + 1] of two arrays.

    A row may be empty, and may name a column more than once. NumPy alone can do all but
    `sweep_in_place` and `csr`, but SciPy's loops are quicker, so they are used where they may be.
    """

    first: np.ndarray
    entries: np.ndarray
    columns: np.ndarray
    width: int

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.first) - 1, self.width

    @cached_property
    def counts(self) -> np.ndarray:
        return self.first[1:] - self.first[:-1]

    def rows(self) -> np.ndarray:
        """The row of each entry."""
        return np.repeat(np.arange(self.shape[0], dtype=np.int32), self.counts)

    def __matmul__(self, x: np.ndarray) -> np.ndarray:
        if x.shape != (self.width,):
            raise ValueError(f"{self.shape} @ {x.shape}")
        product = np.zeros(len(self.first) - 1)
        if self._for_scipy():
            kernels.add_product(self._arrays(), x, product)
            return product
        terms, filled = self.entries * x.take(self.columns), self.counts > 0
        product[filled] = np.add.reduceat(terms, self.first[:-1][filled])
        return product

    def __getitem__(self, rows: np.ndarray) -> "Ragged":
        if rows.min(initial=0) < 0:
            raise IndexError(rows.min())
        first = starts(self.counts.take(rows))
        return Ragged(first, *self.contents(rows, first[-1]), self.width)

    def contents(self, rows: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
        """The entries and columns of these rows, which must have `size` entries in all."""
        if self._for_scipy():
            return kernels.copy_rows(self._arrays(), rows, size)
        wanted = spans(self.first, rows)
        return self.entries.take(wanted), self.columns.take(wanted)

    def only(self, kept: np.ndarray) -> "Ragged":
        """The matrix with only the entries that `kept` marks. Any zeros among them may go too."""
        if not self._for_scipy():
            first = starts(kept).take(self.first)
            return Ragged(first, self.entries[kept], self.columns[kept], self.width)
        first, columns, entries = self.first.copy(), self.columns.copy(), self.entries * kept
        kernels.drop_zeros((first, columns, entries), self.width)
        return Ragged(first, entries[: first[-1]], columns[: first[-1]], self.width)

    def sweep_in_place(self, x: np.ndarray) -> np.ndarray:
        """For i = 0, 1, 2, ... in turn: x[i] += self[i] @ x. Returns x."""
        if self.shape != 2 * x.shape:
            raise ValueError(f"{self.shape} @ {x.shape}")
        if len(self.entries):
            kernels.add_product(self._arrays(), x, x)
        return x

    def dense(self) -> np.ndarray:
        height, width = self.shape
        full = (self.counts == width).all()
        if full and (self.columns.reshape(self.shape) == np.arange(width, dtype=np.int32)).all():
            return self.entries.reshape(self.shape)
        if len(self.entries) > TINY and self._for_scipy():
            return self.csr().toarray()
        cells = self.rows() * np.intp(width) + self.columns
        return np.bincount(cells, self.entries, height * width).reshape(height, width)

    def csr(self) -> Any:
        """A SciPy CSR array, which shares this one's memory."""
        from scipy.sparse import csr_array

        return csr_array((self.entries, self.columns, self.first), self.shape)

    def _arrays(self) -> kernels.Arrays:
        return self.first, self.columns, self.entries

    def _for_scipy(self) -> bool:
        return scipy_may_be_used(self.width)


@dataclass(frozen=True)
class Padded:
    """Short rows, filled out with zeros: row i has entries[k, i] in column columns[k, i]."""

    entries: np.ndarray
    columns: np.ndarray
    width: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.entries.shape[1], self.width

    def __matmul__(self, x: np.ndarray) -> np.ndarray:
        terms = x.take(self.columns)
        terms *= self.entries
        return terms[0] if len(terms) == 1 else np.add.reduce(terms)

    def __getitem__(self, rows: np.ndarray) -> "Padded":
        return Padded(self.entries.take(rows, axis=1), self.columns.take(rows, axis=1), self.width)


@dataclass(frozen=True)
class Shared:
    """A matrix with few different rows, each kept once: row i is distinct[which[i]]."""

    distinct: Any
    which: np.ndarray

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.which), self.distinct.shape[1]

    def __matmul__(self, x: np.ndarray) -> np.ndarray:
        return (self.distinct @ x).take(self.which, mode="clip")  # "clip" skips a slow check

    def __getitem__(self, rows: np.ndarray) -> "Shared":
        """The distinct rows that are left come in the order of their first use."""
        which, number = self.which.take(rows), np.empty(self.distinct.shape[0], np.intp)
        if len(rows) > 2 * self.shape[1] and len(rows) > 2 * len(number):  # few would be left out
            return Shared(self.distinct, which)
        number[which[::-1]] = np.arange(len(which))[::-1]  # the last to be written stays
        kept = which[number.take(which) == np.arange(len(which))]
        number[kept] = np.arange(len(kept))
        return Shared(self.distinct[kept], number.take(which))


def fastest(matrix: Any, small: bool) -> Any:
    """A `Ragged`, or a `Shared` of one, in its best form. If `small`, SciPy is not imported."""
    if isinstance(matrix, Shared):
        few = len(matrix.distinct.entries) <= TINY
        return replace(matrix, distinct=fastest(matrix.distinct, small or few))
    size, (height, width) = len(matrix.entries), matrix.shape
    if height * width <= TINY:
        return matrix.dense()
    if not small:
        import_module("scipy.sparse")
    scipy = not small or (size > TINY / 4 and scipy_is_loaded())
    short = size <= (1 if scipy else 8) * height  # with one entry a row, NumPy beats SciPy
    if small and short and matrix.counts.max() * height <= (1.1 if scipy else 4) * size:
        return padded(matrix)
    return matrix.dense() if height * width < (3 if scipy else 12) * size else matrix


def padded(matrix: Ragged) -> Padded:
    counts = matrix.counts
    k = np.arange(counts.max())[:, None]
    place = matrix.first[:-1] + np.minimum(k, counts - 1)
    entries = matrix.entries[place] * (k < counts)
    return Padded(entries, matrix.columns[place].astype(np.intp), matrix.width)


def ragged(matrix: Any) -> Ragged:
    """Any form, or a SciPy CSR array, as a `Ragged`, which may share its memory."""
    if isinstance(matrix, Ragged):
        return matrix
    if isinstance(matrix, Shared):
        return ragged(matrix.distinct)[matrix.which]
    if is_scipy(matrix):
        return Ragged(matrix.indptr, matrix.data, matrix.indices, matrix.shape[1])
    height, width = matrix.shape
    if isinstance(matrix, Padded):
        entries, columns = matrix.entries.T, matrix.columns.T.astype(np.int32)
    else:
        entries, columns = matrix, np.tile(np.arange(width, dtype=np.int32), height)
    first = np.arange(height + 1) * entries.shape[1]
    if not (filled := entries != 0).all():
        places = np.flatnonzero(filled)
        first = places.searchsorted(first)
        entries, columns = entries.take(places, mode="clip"), columns.take(places, mode="clip")
    return Ragged(first.astype(np.int32), entries.ravel(), columns.ravel(), width)


def dense(matrix: Any) -> np.ndarray:
    """Any form as a NumPy array, which may be the matrix itself."""
    if isinstance(matrix, Shared):
        return dense(matrix.distinct)[matrix.which]
    return matrix if isinstance(matrix, np.ndarray) else ragged(matrix).dense()


def is_dense(matrix: Any) -> bool:
    return isinstance(matrix.distinct if isinstance(matrix, Shared) else matrix, np.ndarray)


def is_scipy(matrix: object) -> bool:
    """Whether this is one of SciPy's sparse matrices, asked without importing SciPy."""
    return hasattr(matrix, "tocsr")


def scipy_is_loaded() -> bool:
    """A small world never imports SciPy, but it may as well use one that is already there."""
    return "scipy.sparse" in sys.modules


def scipy_may_be_used(n_states: int) -> bool:
    return n_states > SMALL_STATES or scipy_is_loaded()
