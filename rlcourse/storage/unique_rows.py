"""Find the rows of a matrix that are the same.

In many models a move matters only through where it leaves you: the stock after an order, or the
savings carried over. Then a few rows stand for a great many.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from rlcourse.storage.matrix import CSR, TINY, UniqueRows

HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # multiplying by this mixes a number's bits
PIECE = 100_000  # entries
ROW_COST = 3  # beside its entries, a row costs as much to multiply as this many more


def deduplicate_rows(matrix: CSR) -> CSR | UniqueRows:
    """The matrix with each different row kept once, if that saves enough work."""
    size, (height, width) = len(matrix.data), matrix.shape
    if size < max(min(64 * width, 12 * height), TINY):  # few, short rows leave little to save
        return matrix
    affordable = 0.6 * (size + ROW_COST * height) - height
    if np.count_nonzero(matrix.counts) > 0.8 * height:
        return _find_unique(matrix, affordable) or matrix
    # Many moves are forbidden. Their empty rows are set aside, and one is added for them all.
    filled = np.flatnonzero(matrix.counts > 0)
    packed = replace(matrix, indptr=np.append(matrix.indptr.take(filled), matrix.indptr[-1]))
    if (grouped_rows := _find_unique(packed, affordable)) is None:
        return matrix
    unique, inverse = grouped_rows.unique, np.full(height, grouped_rows.unique.shape[0])
    inverse[filled] = grouped_rows.inverse
    return UniqueRows(replace(unique, indptr=np.append(unique.indptr, unique.indptr[-1])), inverse)


def _find_unique(matrix: CSR, affordable: float) -> UniqueRows | None:
    """Group rows by their product with a random vector. None if they cost over `affordable`."""
    fingerprints = matrix @ np.random.default_rng(0).random(matrix.width)
    fingerprints += matrix.counts
    if (grouped := _group(fingerprints.view(np.uint64), matrix.counts, affordable)) is None:
        return None
    kept, inverse = grouped
    unique = matrix[kept]
    if (alone := _collisions(matrix, UniqueRows(unique, inverse))).size:
        inverse[alone] = len(kept) + np.arange(len(alone))
        unique = matrix[np.append(kept, alone)]
    return UniqueRows(unique, inverse)


def _group(
    keys: np.ndarray, counts: np.ndarray, affordable: float
) -> tuple[np.ndarray, np.ndarray] | None:
    """One row for each different key, and which of those stands for each row. None if too many.

    This is a hash table. Rows that lose their slot to another key try again, in a new table.
    """
    bits = len(keys).bit_length()
    keys *= HASH_MULTIPLIER
    slot = (keys >> np.uint64(64 - bits)).view(np.int64)
    table = np.full(1 << bits, -1, np.int32)
    table[slot] = np.arange(len(keys), dtype=np.int32)
    kept, number = np.sort(table.compress(table >= 0)), np.empty(len(table), np.intp)
    if (affordable := affordable - counts[kept].sum() - ROW_COST * len(kept)) < 0:
        return None
    number[slot.take(kept)] = np.arange(len(kept))
    inverse = number.take(slot, mode="clip")
    lost = np.flatnonzero(keys[kept].take(inverse, mode="clip") != keys)
    if not lost.size:
        return kept, inverse
    if (more := _group(keys[lost], counts[lost], affordable)) is None:
        return None
    inverse[lost] = len(kept) + more[1]
    return np.append(kept, lost[more[0]]), inverse


def _collisions(matrix: CSR, grouped_rows: UniqueRows) -> np.ndarray:
    """The rows of `matrix` that differ in `grouped_rows`, compared in pieces that fit the cache."""
    indptr, found = matrix.indptr, []
    cuts = indptr.searchsorted(np.arange(0, indptr[-1], PIECE, dtype=np.int32))
    for top, bottom in pairwise(sorted({*cuts, len(indptr) - 1})):
        inverse, piece = grouped_rows.inverse[top:bottom], slice(indptr[top], indptr[bottom])
        if not np.array_equal(grouped_rows.unique.counts.take(inverse), matrix.counts[top:bottom]):
            found.append(np.arange(top, bottom))
            continue
        copy = grouped_rows.unique[inverse]
        differs = (copy.data != matrix.data[piece]) | (copy.indices != matrix.indices[piece])
        places = piece.start + np.flatnonzero(differs).astype(np.int32)
        found.append(indptr.searchsorted(places, side="right") - 1)
    return np.concatenate(found)
