"""The Bellman operator, on which the methods behind `solve` work."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rlcourse.storage.lookahead import lookahead
from rlcourse.storage.matrix_form import rows_from
from rlcourse.storage.model import StoredModel
from rlcourse.storage.outcomes import spans, starts


class BellmanOperator(NamedTuple):
    """T V = max(rewards + gamma P V). It may have other rewards than the world, or fewer rows.

    The rows come one action after another, so that Q is indexed [action, state]. Or else they are
    ragged, as in `world.allowed`: state s has rows indptr[s] : indptr[s + 1], and Q is flat.
    """

    world: StoredModel
    gamma: float
    rewards: np.ndarray
    P: Any
    n_states: int
    reward_sizes: tuple[float, float]  # the largest reward, and the most that cancels within one
    indptr: np.ndarray | None = None
    report: Callable[[float], None] = lambda change: None  # told of progress in a long wait

    @staticmethod
    def of(world: StoredModel, gamma: float, ragged: bool = False) -> "BellmanOperator":
        """The world's operator. It is `ragged` only if many moves are forbidden."""
        rewards, P, indptr = world.row_rewards, world.P, None
        if ragged and (moves := world.allowed):
            rewards, P, indptr = moves.rewards, moves.P, moves.indptr
        sizes = world.largest_reward, world.cancelled_reward
        return BellmanOperator(world, gamma, rewards, P, world.n_states, sizes, indptr)

    def states(self) -> np.ndarray:
        """The state of each row."""
        states = np.arange(self.n_states, dtype=np.int32)
        if self.indptr is None:
            return np.tile(states, self.world.n_actions)
        return states.repeat(np.diff(self.indptr))

    def world_rows(self, rows: np.ndarray) -> np.ndarray:
        """The numbers that these rows have in the world."""
        return rows if self.indptr is None else self.world.allowed.rows[rows]

    def q_values(self, V: np.ndarray) -> np.ndarray:
        """Q for the values V. Gamma goes onto V, which is shorter than P @ V."""
        Q = lookahead(self.rewards, self.P, self.gamma * V, 1)
        return Q.reshape(-1, self.n_states) if self.indptr is None else Q

    def best(self, Q: np.ndarray) -> np.ndarray:
        """Each state's largest Q-value."""
        if self.indptr is None:
            return np.maximum.reduce(Q.reshape(-1, self.n_states))
        return np.maximum.reduceat(Q, self.indptr[:-1])

    def backup(self, V: np.ndarray) -> np.ndarray:
        return self.best(self.q_values(V))

    def greedy_rows(self, Q: np.ndarray, best: np.ndarray) -> np.ndarray:
        """The row of each state's first best move."""
        if self.indptr is None:
            return self.world.rows(first_true(best == Q))
        rows = np.flatnonzero(~(best.repeat(np.diff(self.indptr)) > Q))
        return rows[rows.searchsorted(self.indptr[:-1])]

    def only(self, states: np.ndarray) -> "BellmanOperator":
        """The operator that backs up these states alone."""
        if (indptr := self.indptr) is None:
            rows = rows_from(states, self.P)
        else:
            rows, indptr = spans(indptr, states), starts(indptr[states + 1] - indptr[states])
        rewards, P = self.rewards.take(rows), self.P[rows]
        return self._replace(rewards=rewards, P=P, n_states=len(states), indptr=indptr)


def first_true(marks: np.ndarray) -> np.ndarray:
    """marks.argmax(axis=0), which NumPy finds slowly when the columns are many."""
    if marks.size < 4000:
        return marks.argmax(axis=0)
    countdown = np.arange(len(marks), 0, -1, dtype=np.min_scalar_type(len(marks)))
    return len(marks) - (marks * countdown[:, None]).max(axis=0).astype(np.intp)
