"""Two searches of a graph. Row i of the CSR matrix `edges` lists successors of node `source[i]`.

SciPy does them for a large world. A `small` one must manage with NumPy alone.
"""

from typing import Any

import numpy as np

from rlcourse.storage.matrix import CSR, scipy_is_loaded

FEW_NODES = 100  # so few that NumPy is quicker than SciPy


def distances(edges: CSR, source: np.ndarray, goals: np.ndarray, small: bool) -> np.ndarray:
    """The fewest edges from each node to one that is marked in `goals`; inf if there is no way."""
    distance, frontier = np.where(goals, 0, np.inf), np.flatnonzero(goals)
    if not (edges.indices.size and frontier.size):
        return distance
    into, steps = _predecessors(edges, source, small), 0
    if isinstance(into, np.ndarray):
        while frontier.size:
            distance[frontier], steps = steps, steps + 1
            frontier = np.flatnonzero(into[frontier].any(axis=0) & (distance == np.inf))
        return distance
    from scipy.sparse.csgraph import breadth_first_order

    # Search backwards from an extra node, number n, that all the goals lead to.
    n, (indptr, before) = len(goals), into
    before = np.concatenate([before, frontier], dtype=np.int32)
    indptr = np.concatenate([indptr, [len(before)]])
    order, parent = breadth_first_order(_scipy_graph(indptr, before), n)
    # The children of the first k nodes in that order are the next ones in it.
    children = np.cumsum(np.bincount(parent[order[1:]], minlength=n + 1)[order])
    ends = [0]
    while ends[-1] < len(order) - 1:
        ends.append(children.item(ends[-1]))
    distance[order[1:]] = np.repeat(np.arange(len(ends) - 1), np.diff(ends))
    return distance


def components(edges: CSR, source: np.ndarray, small: bool) -> np.ndarray:
    """A number for each node, which two nodes share if they are strongly connected."""
    links, size = _predecessors(edges, source, small), edges.width
    if not isinstance(links, np.ndarray):
        from scipy.sparse.csgraph import connected_components

        graph = _scipy_graph(*links).copy()
        graph.sum_duplicates()  # SciPy's search never returns if an edge is repeated
        return connected_components(graph, connection="strong")[1]
    # Kosaraju's method: search forwards, and then backwards from the nodes that finished last.
    group, unseen = np.arange(size), links.sum(axis=1) > 0
    finished = [node for root in range(size) for node in _depth_first(links, root, unseen)]
    into, unseen = links.T.copy(), links.sum(axis=1) > 0
    for root in reversed(finished):
        if unseen[root]:
            group[_depth_first(into, root, unseen)] = root
    return np.unique(group, return_inverse=True)[1]


def _depth_first(links: np.ndarray, root: int, unseen: np.ndarray) -> list[int]:
    """The unseen nodes that a root leads to, as the search finishes with them. They become seen."""
    path, finished = [root] if unseen[root] else [], []
    while path:
        unseen[path[-1]] = False
        fresh = links[path[-1]] & unseen
        if fresh[first := int(fresh.argmax())]:
            path.append(first)
        else:
            finished.append(path.pop())
    return finished


def _predecessors(edges: CSR, source: np.ndarray, small: bool) -> Any:
    """The graph reversed: as a table of booleans for NumPy, or as (indptr, indices) for SciPy."""
    if small and (edges.width <= FEW_NODES or not scipy_is_loaded()):
        into = np.zeros((edges.width, edges.width), bool)
        into[edges.indices, np.repeat(source, edges.counts)] = True
        return into
    from scipy.sparse import csr_array

    marks = np.ones(len(edges.indices), bool)
    turned = csr_array((marks, edges.indices, edges.indptr), edges.shape).tocsc()
    return turned.indptr, source.astype(np.int32, copy=False).take(turned.indices)


def _scipy_graph(indptr: np.ndarray, indices: np.ndarray) -> Any:
    from scipy.sparse import csr_array

    weights, size = np.broadcast_to(1.0, len(indices)), len(indptr) - 1
    return csr_array((weights, indices, indptr.astype(np.int32)), (size, size))
