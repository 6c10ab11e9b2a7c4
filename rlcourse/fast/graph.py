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
    into, steps = _predecessors(edges, source, frontier, small), 0
    if isinstance(into, np.ndarray):
        while frontier.size:
            distance[frontier], steps = steps, steps + 1
            frontier = np.flatnonzero(into[frontier].any(axis=0) & (distance == np.inf))
        return distance
    from scipy.sparse.csgraph import breadth_first_order

    order, parent = breadth_first_order(into, len(goals))
    # The children of the first k nodes in that order are the next ones in it.
    children = np.cumsum(np.bincount(parent[order[1:]], minlength=len(parent))[order])
    ends = [0]
    while ends[-1] < len(order) - 1:
        ends.append(children.item(ends[-1]))
    distance[order[1:]] = np.repeat(np.arange(len(ends) - 1), np.diff(ends))
    return distance


def components(edges: CSR, source: np.ndarray, small: bool) -> np.ndarray:
    """A number for each node, which two nodes share if they are strongly connected."""
    links = _predecessors(edges, source, source[:0], small)
    if not isinstance(links, np.ndarray):
        from scipy.sparse.csgraph import connected_components

        (links := links.copy()).sum_duplicates()  # SciPy's search never ends if an edge is repeated
        group = connected_components(links, connection="strong")[1][:-1]
        return np.unique(group, return_inverse=True)[1]
    # Kosaraju's method: search forwards, and then backwards from the nodes that finished last.
    group, unseen = np.arange(len(links)), links.sum(axis=1) > 0
    finished = [node for root in range(len(links)) for node in _depth_first(links, root, unseen)]
    into, unseen = links.T.copy(), links.sum(axis=1) > 0
    for root in reversed(finished):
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


def _predecessors(edges: CSR, source: np.ndarray, roots: np.ndarray, small: bool) -> Any:
    """The graph reversed: as booleans, or for SciPy with a last node that leads to `roots`."""
    size = edges.width
    if small and (size <= FEW_NODES or not scipy_is_loaded()):
        into = np.zeros((size, size), bool)
        into[edges.indices, np.repeat(source, edges.counts)] = True
        return into
    from scipy.sparse import csr_array

    marks = np.ones(len(edges.indices), bool)
    turned = csr_array((marks, edges.indices, edges.indptr), edges.shape).tocsc()
    before = np.concatenate([source.take(turned.indices), roots], dtype=np.int32)
    indptr = np.append(turned.indptr, len(before)).astype(np.int32)
    return csr_array((np.broadcast_to(1.0, len(before)), before, indptr), (size + 1, size + 1))
