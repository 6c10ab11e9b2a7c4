"""Find the rows of a matrix that are the same.

In many models a move matters only through where it leaves you: the stock after an order, or the
savings carried over. Then a few rows stand for a great many.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from rlcourse.storage.matrix import TINY, Ragged, Shared

SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # multiplying by this mixes a number's bits
PIECE = 100_000  # entries
ROW_COST = 3  # beside its entries, a row costs as much to multiply as this many more


def share_rows(matrix: Ragged) -> Ragged | Shared:
    """The matrix with each different row kept once, if that saves enough work."""
    size, (height, width) = len(matrix.entries), matrix.shape
    if size < max(min(64 * width, 12 * height), TINY):  # few, short rows leave little to save
        return matrix
    affordable = 0.6 * (size + ROW_COST * height) - height
    if np.count_nonzero(matrix.counts) > 0.8 * height:
        return _shared(matrix, affordable) or matrix
    # Many moves are forbidden. Their empty rows are set aside, and one is added for them all.
    filled = np.flatnonzero(matrix.counts > 0)
    packed = replace(matrix, first=np.append(matrix.first.take(filled), matrix.first[-1]))
    if (shared := _shared(packed, affordable)) is None:
        return matrix
    distinct, which = shared.distinct, np.full(height, shared.distinct.shape[0])
    which[filled] = shared.which
    return Shared(replace(distinct, first=np.append(distinct.first, distinct.first[-1])), which)


def _shared(matrix: Ragged, affordable: float) -> Shared | None:
    """Equal rows have equal products with a random vector, and other rows almost never do."""
    prints = matrix @ np.random.default_rng(0).random(matrix.width)
    prints += matrix.counts
    if (grouped := _group(prints.view(np.uint64), matrix.counts, affordable)) is None:
        return None
    kept, which = grouped
    distinct = matrix[kept]
    if (alone := _mistaken(matrix, Shared(distinct, which))).size:
        which[alone] = len(kept) + np.arange(len(alone))
        distinct = matrix[np.append(kept, alone)]
    return Shared(distinct, which)


def _group(
    keys: np.ndarray, counts: np.ndarray, affordable: float
) -> tuple[np.ndarray, np.ndarray] | None:
    """One row for each different key, and which of those stands for each row. None if too many.

    This is a hash table. Rows that lose their slot to another key try again, in a new table.
    """
    bits = len(keys).bit_length()
    keys *= SCRAMBLE
    slot = (keys >> np.uint64(64 - bits)).view(np.int64)
    table = np.full(1 << bits, -1, np.int32)
    table[slot] = np.arange(len(keys), dtype=np.int32)
    kept, number = np.sort(table.compress(table >= 0)), np.empty(len(table), np.intp)
    if (affordable := affordable - counts[kept].sum() - ROW_COST * len(kept)) < 0:
        return None
    number[slot.take(kept)] = np.arange(len(kept))
    which = number.take(slot, mode="clip")
    lost = np.flatnonzero(keys[kept].take(which, mode="clip") != keys)
    if not lost.size:
        return kept, which
    if (more := _group(keys[lost], counts[lost], affordable)) is None:
        return None
    which[lost] = len(kept) + more[1]
    return np.append(kept, lost[more[0]]), which


def _mistaken(matrix: Ragged, shared: Shared) -> np.ndarray:
    """The rows in which the two differ. It compares a piece at a time, to stay in the cache."""
    first, found = matrix.first, []
    cuts = first.searchsorted(np.arange(0, first[-1], PIECE, dtype=np.int32))
    for top, bottom in pairwise(sorted({*cuts, len(first) - 1})):
        which, piece = shared.which[top:bottom], slice(first[top], first[bottom])
        if not np.array_equal(shared.distinct.counts.take(which), matrix.counts[top:bottom]):
            found.append(np.arange(top, bottom))
            continue
        entries, columns = shared.distinct.contents(which, piece.stop - piece.start)
        differs = (entries != matrix.entries[piece]) | (columns != matrix.columns[piece])
        places = piece.start + np.flatnonzero(differs).astype(np.int32)
        found.append(first.searchsorted(places, side="right") - 1)
    return np.concatenate(found)
