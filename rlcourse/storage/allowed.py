"""A world's allowed moves alone. Where each state has actions of its own, those are few."""

from typing import Any, NamedTuple

import numpy as np

from rlcourse.storage import matrix
from rlcourse.storage.outcomes import starts


class AllowedMoves(NamedTuple):
    """State s has the moves indptr[s] : indptr[s + 1]. The rest have an entry for each move."""

    indptr: np.ndarray
    rows: np.ndarray  # each one's row among all the moves
    rewards: np.ndarray
    P: Any


def allowed_moves(
    rewards: np.ndarray, P: Any, over: np.ndarray, small: bool
) -> AllowedMoves | None:
    """The allowed moves, given rewards[state, action]; None unless many are forbidden.

    In a state that is `over` they are all alike, so only the first is kept.
    """
    allowed = rewards > -np.inf
    allowed[over] &= allowed[over].cumsum(axis=1) == 1
    if np.count_nonzero(allowed) > 0.6 * allowed.size or rewards.shape[1] < 12:
        return None
    states, actions = np.nonzero(allowed)
    rows = actions * len(rewards) + states
    indptr = starts(np.bincount(states))
    P = matrix.fastest(P[rows], small)
    return AllowedMoves(indptr, rows, rewards[allowed], P)
