"""Direct methods for x = r + gamma P x, and what each is expected to cost.

Costs are rough times in nanoseconds. Only their ratios matter.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rlcourse.fast import graph
from rlcourse.storage.matrix import CSR, UniqueRows, dense, is_dense, scipy_may_be_used, to_csr

FEW_STATES = 100  # so few that nothing beats the plain way
HUB = 16  # a hub has more entries than this, in its row or its column
Inverse = Callable[[np.ndarray], np.ndarray]  # it takes r and gives x


class DirectMethod(NamedTuple):
    cost: float
    invert: Callable[[float], Inverse]  # it takes gamma
    reusable: bool = False  # whether the inverse costs far less to use than to make


def sweep_cost(P: Any) -> float:
    """The cost of one product with P, and of the little arithmetic that goes with it."""
    if isinstance(P, UniqueRows):
        return sweep_cost(P.unique) + 2 * P.shape[0]
    if isinstance(P, np.ndarray):
        return 3000 + P.size / 4
    entries = P.data.size * (1 if scipy_may_be_used(P.width) else 2)
    return 4000 + entries + 2 * P.shape[0]


def cheapest(P: Any, thorough: bool) -> DirectMethod:
    """The direct method that is expected to be quickest for P.

    Sparse LU takes a while even to price, so only a `thorough` search includes it.
    """
    size = P.shape[0]
    best = DirectMethod(20_000 + 8 * size**2 + size**3 / 50, partial(_dense_lu, P))
    if size <= FEW_STATES or is_dense(P):
        return best
    P = to_csr(P)
    if P.counts.max() <= 1:
        return DirectMethod(50_000 + 60 * size, lambda gamma: partial(_pointer_doubling, P, gamma))
    if not scipy_may_be_used(size):
        return best
    ahead = P.indices - P.rows()
    below, above = -int(ahead.min(initial=0)), int(ahead.max(initial=0))
    cost = 50_000 + 12 * len(P.data) + size * (below * above / 3 + 6 * (below + above) + 30)
    if cost < best.cost:
        best = DirectMethod(cost, lambda gamma: partial(_banded_lu, P, ahead, gamma))
    least = 300_000 + 400 * size + 80 * len(P.data)
    if thorough and 2 * least < best.cost and (cost := least + _fill_cost(P)) < best.cost:
        best = DirectMethod(cost, partial(_sparse_lu, P), reusable=True)
    return best


def _dense_lu(P: Any, gamma: float) -> Inverse:
    system = -gamma * dense(P)
    system.flat[:: len(system) + 1] += 1
    return partial(np.linalg.solve, system)


def _banded_lu(P: CSR, ahead: np.ndarray, gamma: float, r: np.ndarray) -> np.ndarray:
    """For moves to nearby states. `ahead` has each entry's column less its row."""
    from scipy.linalg import lapack

    below, above = -int(ahead.min(initial=0)), int(ahead.max(initial=0))
    triangle = below == 0 or above == 0  # it needs no pivoting, which would blur exact zeros
    diagonal = above if triangle else above + below  # room for the rows that pivoting moves
    height = diagonal + below + 1
    cells = P.indices * np.intp(height) + (diagonal - ahead)  # column by column, as LAPACK asks
    band = np.bincount(cells, -gamma * P.data, P.width * height).reshape(-1, height).T
    band[diagonal] += 1
    if triangle:
        return lapack.dtbtrs(band, r, uplo="L" if below else "U")[0]
    if below == above == 1:
        return lapack.dgtsv(band[3, :-1], band[2], band[1, 1:], r)[3]
    return lapack.dgbsv(below, above, band, r, overwrite_ab=True)[2]


def _pointer_doubling(P: CSR, gamma: float, r: np.ndarray) -> np.ndarray:
    """Solve where each state has one successor: add up the next 2 rewards, then 4, 8, ..."""
    x, after, weight = r.copy(), np.arange(len(r)), np.zeros(len(r))
    after[P.counts > 0], weight[P.counts > 0] = P.indices, gamma * P.data
    for _ in range(64):
        x += weight * x.take(after)
        weight *= weight.take(after)
        if weight.max() < 1e-40:
            break
        after = after.take(after)
    return x


def _fill_cost(P: CSR) -> float:
    """The estimated cost of the fill-in of a sparse LU factorisation."""
    # The states at one distance from some state fill a dense block. A hub is near to every state,
    # so where there are hubs, distances follow the arrows, among states that all reach each other.
    edges, states = P.to_scipy(), np.arange(P.width)
    if max(P.counts.max(), np.bincount(P.indices).max()) <= HUB:
        edges = edges + edges.T
    group = graph.components(to_csr(edges), states, small=False)
    largest = group == np.bincount(group).argmax()
    width = max(len(P.data) - P.width, 0)  # a tree, however wide, fills nothing
    for way in (edges, edges.T.tocsr()):
        distance = graph.distances(to_csr(way), states, states == largest.argmax(), small=False)
        width = min(width, int(np.bincount(distance[largest].astype(int)).max()))
    # Elsewhere, expect the fill of a flat map.
    outside = math.isqrt(P.width - int(largest.sum()))
    return 2 * width**3 + len(P.data) * (outside + 3 * min(width, math.isqrt(P.width)))


def _sparse_lu(P: CSR, gamma: float) -> Inverse:
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    system = eye_array(P.width, format="csr") - gamma * P.to_scipy()
    row, column = np.diff(system.indptr).max(), np.bincount(system.indices).max()  # the longest
    order = "COLAMD" if max(row, column) > HUB else "MMD_AT_PLUS_A"  # the second is slow with hubs
    # SuperLU copes with a full column but not with a full row, so it may be given the transpose.
    system, turned = (system.T, "T") if row > column else (system.tocsc(), "N")
    # The diagonal dominates, so there is no need to search for pivots.
    factors = splu(system, order, diag_pivot_thresh=0, relax=1, panel_size=1)
    return partial(factors.solve, trans=turned)
