"""Direct methods for x = r + gamma P x, and what each is expected to cost.

Costs are rough times in nanoseconds. Only their ratios matter.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rlcourse.fast.banded import Banded
from rlcourse.storage.matrix import CSR, UniqueRows, dense, is_dense, scipy_may_be_used, to_csr

FEW_STATES = 100  # so few that nothing beats the plain way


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
    best = DirectMethod(20_000 + 8 * size**2 + size**3 / 50, partial(_dense_inverse, P))
    if size <= FEW_STATES or is_dense(P):
        return best
    P = to_csr(P)
    if P.counts.max() <= 1:
        return DirectMethod(50_000 + 60 * size, lambda gamma: partial(_pointer_doubling, P, gamma))
    if not scipy_may_be_used(size):
        return best
    if (band := Banded(P)).cost < best.cost:
        best = DirectMethod(band.cost, lambda gamma: partial(band.solve, gamma))
    least = 300_000 + 400 * size + 80 * len(P.data)
    if thorough and 2 * least < best.cost and (cost := least + _fill_cost(P)) < best.cost:
        best = DirectMethod(cost, partial(_sparse_inverse, P), reusable=True)
    return best


def _dense_inverse(P: Any, gamma: float) -> Inverse:
    system = -gamma * dense(P)
    system.flat[:: len(system) + 1] += 1
    return partial(np.linalg.solve, system)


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
    from scipy.sparse.csgraph import connected_components, dijkstra

    graph = P.to_scipy().copy()
    graph.sum_duplicates()  # SciPy's search for components never returns if an edge is repeated
    # The states at one distance from some state fill a dense block. A hub is near to every state,
    # so where there are hubs, distances follow the arrows, among states that all reach each other.
    directed = _has_hubs(graph)
    group = connected_components(graph, directed, connection="strong")[1]
    largest = group == np.bincount(group).argmax()

    def widest(graph: Any) -> int:
        distance = dijkstra(graph, directed, largest.argmax(), unweighted=True)
        return int(np.bincount(distance[largest].astype(int)).max())

    forks = max(graph.nnz - P.width, 0)  # a tree, however wide, fills nothing
    if (width := min(widest(graph), forks)) ** 2 > 4 * P.width and directed:
        width = min(width, widest(graph.T))
    # Elsewhere, expect the fill of a flat map.
    outside = math.isqrt(P.width - int(largest.sum()))
    return 2 * width**3 + graph.nnz * (outside + 3 * min(width, math.isqrt(P.width)))


def _has_hubs(graph: Any) -> bool:
    """Whether some row or column has many entries."""
    return max(np.diff(graph.indptr).max(), np.bincount(graph.indices).max()) > 16


def _sparse_inverse(P: CSR, gamma: float) -> Inverse:
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    system = eye_array(P.width, format="csr") - gamma * P.to_scipy()
    order = "COLAMD" if _has_hubs(system) else "MMD_AT_PLUS_A"  # the second is slow with hubs
    # SuperLU copes with a full column but not with a full row, so it may be given the transpose.
    flip = np.diff(system.indptr).max() > np.bincount(system.indices).max()
    system, turned = (system.T, "T") if flip else (system.tocsc(), "N")
    # The diagonal dominates, so there is no need to search for pivots.
    factors = splu(system, order, diag_pivot_thresh=0, relax=1, panel_size=1)
    return partial(factors.solve, trans=turned)
