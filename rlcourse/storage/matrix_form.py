"""A world as a matrix and a vector, with a row for each move: all that discounted solving needs."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rlcourse.storage import outcomes
from rlcourse.storage.matrix import CSR, TINY, to_csr
from rlcourse.storage.names import Names
from rlcourse.storage.outcomes import EPSILON, SUM_SLACK, Outcomes, starts


class MatrixForm(NamedTuple):
    """Row `action * n_states + state` of P and of rewards belongs to that state and action."""

    P: Any
    rewards: np.ndarray
    sum_miss: float = np.inf  # the most by which a computed row sum misses 1, if that is known
    can_end: bool = False  # whether an allowed move may end the episode, which P leaves out

    def checked(self, names: Names) -> "MatrixForm":
        """The same world in standard form, or a ValueError. A forbidden move gets an empty row."""
        P, allowed = self.P, self.rewards > -np.inf
        least = P.data.min(initial=1)
        inside = P.indices.view(np.uint32).max(initial=0) < P.width
        sound = inside and least >= 0 and self.rewards.max() < np.inf
        if sound and allowed.reshape(-1, P.width).any(axis=0).all():
            P = _emptied(P.only(P.data > 0) if least == 0 else P, allowed)
            sums = P @ np.ones(P.width)
            off = np.flatnonzero(allowed & (sums != 1))
            miss = np.abs(sums.take(off) - 1)
            if miss.max(initial=0) <= SUM_SLACK:
                if (rough := off[miss > P.counts.take(off) * EPSILON]).size:
                    scale = np.ones(len(sums))
                    scale[rough] = sums[rough]
                    P = replace(P, data=P.data / np.repeat(scale, P.counts))
                return MatrixForm(P, self.rewards, float(miss.max(initial=0)))
        table = outcomes.checked(self.table(), names)  # this finds the fault, and says where it is
        return MatrixForm.of(table, P.width, self.rewards)

    @staticmethod
    def of(table: Outcomes, n_states: int, rewards: np.ndarray) -> "MatrixForm":
        allowed = table.reward > -np.inf
        can_end = bool(np.count_nonzero(table.done & allowed))
        onward = table.probability * ~table.done if can_end else table.probability
        P = CSR(table.indptr, onward, table.next_state, n_states)
        whole = np.count_nonzero(allowed) == len(allowed)
        return MatrixForm(P if whole else P.only(allowed), rewards, can_end=can_end)

    def table(self) -> Outcomes:
        """Every outcome. A forbidden move with none gets one, which stays put and ends."""
        P = to_csr(self.P)
        empty = np.flatnonzero((P.counts == 0) & np.isneginf(self.rewards))
        counts, at = P.counts.copy(), P.indptr[empty]
        counts[empty] = 1
        probability, after = np.insert(P.data, at, 1), np.insert(P.indices, at, empty % P.width)
        reward = np.repeat(self.rewards, counts)
        return Outcomes(starts(counts), probability, after, reward, np.isneginf(reward))

    def absorbing(self) -> np.ndarray:
        """Which states no outcome of any action leaves."""
        P = self.P
        states, stays = np.arange(P.width, dtype=np.int32), np.ones(P.width, bool)
        if len(P.data) < TINY:
            own = (np.arange(P.shape[0]) % P.width).repeat(P.counts)
            stays[own[P.indices != own]] = False
            return stays
        # The first and last outcomes of a few actions rule out most states.
        for offset in range(0, P.shape[0], P.width):
            indptr = P.indptr[offset : offset + P.width + 1]
            ends = P.indices.take([indptr[:-1], indptr[1:] - 1], mode="clip")
            stays &= (ends == states).all(axis=0) | (indptr[:-1] == indptr[1:])
            if 32 * np.count_nonzero(stays) < P.width:
                break
        if stays.any():  # look at every outcome of the states that are left
            rows = rows_from(np.flatnonzero(stays), P)
            likely = P[rows]
            own = rows[likely.rows()] % P.width
            stays[own[likely.indices != own]] = False
        return stays


def rows_from(states: np.ndarray, P: Any) -> np.ndarray:
    """The rows of P that hold the moves from these states, one action after another."""
    n_rows, n_states = P.shape
    return (np.arange(0, n_rows, n_states)[:, None] + states).ravel()


def _emptied(P: CSR, allowed: np.ndarray) -> CSR:
    """The matrix with nothing in the rows that are not allowed."""
    if allowed.all() or (counts := P.counts * allowed).sum() == len(P.data):
        return P
    return replace(P[np.flatnonzero(allowed)], indptr=starts(counts))
