"""Matrices of probabilities, each kept in the form that multiplies fastest.

A form is a NumPy array, or one of the three classes here. Every form has `matrix @ vector`,
`matrix[rows]` and `matrix.shape`. `to_csr` turns any of them into a `CSR`.
"""

import sys
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np

from rlcourse.storage import sparsetools
from rlcourse.storage.outcomes import spans, starts

SMALL_STATES = 2_500  # a small world needs NumPy alone; a larger one uses SciPy
TINY = 10_000  # with no more entries than this, skipping the zeros saves nothing


@dataclass(frozen=True)
class CSR:
    """Compressed sparse rows. Row i is the slice indptr[i] : indptr[i + 1] of data and indices.

    A row may be empty, and may name a column more than once. NumPy alone can do all but
    `sweep_in_place` and `to_scipy`, but SciPy's loops are quicker, so they are used where they may
    be.
    """

    indptr: np.ndarray
    data: np.ndarray
    indices: np.ndarray
    width: int

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.indptr) - 1, self.width

    @cached_property
    def counts(self) -> np.ndarray:
        return self.indptr[1:] - self.indptr[:-1]

    def rows(self) -> np.ndarray:
        """The row of each entry."""
        return np.arange(len(self.indptr) - 1, dtype=np.int32).repeat(self.counts)

    def __matmul__(self, x: np.ndarray) -> np.ndarray:
        if x.shape != (self.width,):
            raise ValueError(f"{self.shape} @ {x.shape}")
        product = np.zeros(len(self.indptr) - 1)
        if self._for_scipy():
            sparsetools.add_product(self._arrays(), x, product)
            return product
        terms, filled = self.data * x.take(self.indices), self.counts > 0
        product[filled] = np.add.reduceat(terms, self.indptr[:-1][filled])
        return product

    def __getitem__(self, rows: np.ndarray) -> "CSR":
        if rows.min(initial=0) < 0:
            raise IndexError(rows.min())
        indptr = starts(self.counts.take(rows))
        if indptr[-1] > max(3 * len(rows), 2 * TINY) and self._for_scipy():  # long rows
            return to_csr(self._scipy[rows])
        wanted = spans(self.indptr, rows)
        return CSR(indptr, self.data.take(wanted), self.indices.take(wanted), self.width)

    def only(self, kept: np.ndarray) -> "CSR":
        """The matrix with only the entries that `kept` marks."""
        indptr = starts(kept).take(self.indptr)
        return CSR(indptr, self.data[kept], self.indices[kept], self.width)

    def repeats(self, loops: np.ndarray, gamma: float) -> np.ndarray:
        """How many times each row counts if it is repeated until it leaves: a geometric series.

        `loops` lists the entries that are self-loops.
        """
        rows = self.rows().take(loops)
        return 1 / (1 - gamma * np.bincount(rows, self.data.take(loops), self.shape[0]))

    def sweep_in_place(self, x: np.ndarray) -> np.ndarray:
        """For i = 0, 1, 2, ... in turn: x[i] += self[i] @ x. Returns x."""
        if self.shape != 2 * x.shape:
            raise ValueError(f"{self.shape} @ {x.shape}")
        if len(self.data):
            sparsetools.add_product(self._arrays(), x, x)
        return x

    def dense(self) -> np.ndarray:
        height, width = self.shape
        full = len(self.data) == height * width and (self.counts == width).all()
        if full and (self.indices.reshape(self.shape) == np.arange(width, dtype=np.int32)).all():
            return self.data.reshape(self.shape)
        if len(self.data) > TINY and self._for_scipy():
            return self.to_scipy().toarray()
        cells = np.arange(0, height * width, width).repeat(self.counts)
        cells += self.indices
        return np.bincount(cells, self.data, height * width).reshape(height, width)

    def to_scipy(self) -> Any:
        """A SciPy CSR array, which shares this one's memory."""
        from scipy.sparse import csr_array

        return csr_array((self.data, self.indices, self.indptr), self.shape)

    @cached_property
    def _scipy(self) -> Any:
        return self.to_scipy()

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no SciPy array, since its reader may have no SciPy."""
        return {name: value for name, value in vars(self).items() if name != "_scipy"}

    def _arrays(self) -> sparsetools.Arrays:
        return self.indptr, self.indices, self.data

    def _for_scipy(self) -> bool:
        return scipy_may_be_used(self.width)


@dataclass(frozen=True)
class ELL:
    """ELLPACK: short rows, padded with zeros. Row i has data[k, i] in column indices[k, i]."""

    data: np.ndarray
    indices: np.ndarray
    width: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.data.shape[1], self.width

    def __matmul__(self, x: np.ndarray) -> np.ndarray:
        terms = x.take(self.indices)
        terms *= self.data
        return terms[0] if len(terms) == 1 else np.add.reduce(terms)

    def __getitem__(self, rows: np.ndarray) -> "ELL":
        return ELL(self.data.take(rows, axis=1), self.indices.take(rows, axis=1), self.width)


@dataclass(frozen=True)
class UniqueRows:
    """A matrix with few different rows, each stored once: row i is unique[inverse[i]]."""

    unique: Any
    inverse: np.ndarray

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.inverse), self.unique.shape[1]

    def __matmul__(self, x: np.ndarray) -> np.ndarray:
        return (self.unique @ x).take(self.inverse, mode="clip")  # "clip" skips a slow check

    def __getitem__(self, rows: np.ndarray) -> "UniqueRows":
        """The unique rows that are left come in the order of their first use."""
        inverse, number = self.inverse.take(rows), np.empty(self.unique.shape[0], np.intp)
        if len(rows) > 2 * self.shape[1] and len(rows) > 2 * len(number):  # few would be left out
            return UniqueRows(self.unique, inverse)
        number[inverse[::-1]] = np.arange(len(inverse))[::-1]  # the last to be written stays
        kept = inverse[number.take(inverse) == np.arange(len(inverse))]
        number[kept] = np.arange(len(kept))
        return UniqueRows(self.unique[kept], number.take(inverse))


def fastest(matrix: Any, small: bool) -> Any:
    """A `CSR`, or a `UniqueRows` of one, in its best form. If `small`, SciPy is not imported."""
    if isinstance(matrix, UniqueRows):
        few = len(matrix.unique.data) <= TINY
        return replace(matrix, unique=fastest(matrix.unique, small or few))
    size, (height, width) = len(matrix.data), matrix.shape
    if height * width <= TINY:
        return matrix.dense()
    if not small:
        import_module("scipy.sparse")
    scipy = not small or (size > TINY / 4 and scipy_is_loaded())
    short = size <= (1 if scipy else 8) * height  # with one entry a row, NumPy beats SciPy
    if small and short and matrix.counts.max() * height <= (1.1 if scipy else 4) * size:
        return to_ell(matrix)
    return matrix.dense() if height * width < (3 if scipy else 12) * size else matrix


def to_ell(matrix: CSR) -> ELL:
    counts = matrix.counts
    k = np.arange(counts.max())[:, None]
    place = matrix.indptr[:-1] + np.minimum(k, counts - 1)
    data = matrix.data[place] * (k < counts)
    return ELL(data, matrix.indices[place].astype(np.intp), matrix.width)


def to_csr(matrix: Any) -> CSR:
    """Any form, or a SciPy CSR array, as a `CSR`, which may share its memory."""
    if isinstance(matrix, CSR):
        return matrix
    if isinstance(matrix, UniqueRows):
        return to_csr(matrix.unique)[matrix.inverse]
    if is_scipy(matrix):
        return CSR(matrix.indptr, matrix.data, matrix.indices, matrix.shape[1])
    height, width = matrix.shape
    if isinstance(matrix, ELL):
        data, indices = matrix.data.T, matrix.indices.T.astype(np.int32)
    else:
        data, indices = matrix, np.tile(np.arange(width, dtype=np.int32), height)
    indptr = np.arange(height + 1) * data.shape[1]
    if not (filled := data != 0).all():
        places = np.flatnonzero(filled)
        indptr = places.searchsorted(indptr)
        data, indices = data.take(places, mode="clip"), indices.take(places, mode="clip")
    return CSR(indptr.astype(np.int32), data.ravel(), indices.ravel(), width)


def dense(matrix: Any) -> np.ndarray:
    """Any form as a NumPy array, which may be the matrix itself."""
    if isinstance(matrix, UniqueRows):
        return dense(matrix.unique)[matrix.inverse]
    return matrix if isinstance(matrix, np.ndarray) else to_csr(matrix).dense()


def add_to_columns(totals: np.ndarray, matrix: Any, sign: int) -> None:
    """Add the sum of each column to its total, or with a `sign` of -1 subtract it."""
    if isinstance(matrix, UniqueRows):
        rows = to_csr(matrix.unique)
        uses = np.bincount(matrix.inverse, minlength=rows.shape[0])
        matrix = replace(rows, data=rows.data * uses.repeat(rows.counts))
    rows = to_csr(matrix)
    entries = rows.data.view(float)  # `at` is 30 times as slow with an array out of a pickle
    (np.add if sign > 0 else np.subtract).at(totals, rows.indices, entries)


def is_dense(matrix: Any) -> bool:
    return isinstance(matrix.unique if isinstance(matrix, UniqueRows) else matrix, np.ndarray)


def is_scipy(matrix: object) -> bool:
    """Whether this is one of SciPy's sparse matrices, asked without importing SciPy."""
    return hasattr(matrix, "tocsr")


def scipy_is_loaded() -> bool:
    """A small world never imports SciPy, but it may as well use one that is already there."""
    return "scipy.sparse" in sys.modules


def scipy_may_be_used(n_states: int) -> bool:
    return n_states > SMALL_STATES or scipy_is_loaded()
