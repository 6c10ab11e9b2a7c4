"""The Bellman operator, on which the methods behind `solve` work."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rlcourse.storage.lookahead import lookahead
from rlcourse.storage.matrix import ELL
from rlcourse.storage.model import StoredModel

Sweep = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class BellmanOperator:
    """T V = max(rewards + gamma P V). It may have other rewards than the world, or fewer actions.

    Here Q is indexed [action, state], which is the order of the stored rows.
    """

    world: StoredModel
    gamma: float
    rewards: np.ndarray
    P: Any
    largest_reward: float
    cancelled_reward: float

    @staticmethod
    def of(world: StoredModel, gamma: float) -> "BellmanOperator":
        sizes = world.largest_reward, world.cancelled_reward
        return BellmanOperator(world, gamma, world.row_rewards, world.P, *sizes)

    def q_values(self, V: np.ndarray) -> np.ndarray:
        """Q[action, state] for the values V. Gamma goes onto V, which is shorter than P @ V."""
        return lookahead(self.rewards, self.P, self.gamma * V, 1).reshape(-1, len(V))

    def sweeper(self) -> Sweep:
        """A function that makes one synchronous sweep."""
        rewards, P, shape = self.rewards, self.P, (-1, self.world.n_states)
        if not isinstance(P, ELL):
            return lambda V: np.maximum.reduce(self.q_values(V))
        P = replace(P, data=self.gamma * P.data)  # it is small, so gamma goes in once for all
        return lambda V: np.maximum.reduce(lookahead(rewards, P, V, 1).reshape(shape))

    def only(self, actions: np.ndarray) -> "BellmanOperator":
        """The operator whose action k, in state s, is this one's actions[k, s]."""
        rows = self.world.rows(actions).ravel()
        return replace(self, rewards=self.rewards.take(rows), P=self.P[rows])


def first_true(marks: np.ndarray) -> np.ndarray:
    """marks.argmax(axis=0), which NumPy finds slowly when the columns are many."""
    if marks.size < 4000:
        return marks.argmax(axis=0)
    countdown = np.arange(len(marks), 0, -1, dtype=np.min_scalar_type(len(marks)))
    return len(marks) - (marks * countdown[:, None]).max(axis=0).astype(np.intp)
