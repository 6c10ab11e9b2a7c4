"""A world as a flat list of choices: its allowed pairs of a state and an action."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from rlcourse.fast.certificate import UNIT
from rlcourse.fast.linear import LinearSolver
from rlcourse.storage import matrix
from rlcourse.storage.model import StoredModel
from rlcourse.storage.outcomes import Outcomes

STOP = -1  # the origin of an added move, which stops and pays nothing
LEAK = 64 * UNIT  # a chance of ending, added to each move so that no linear system is singular


@dataclass(frozen=True)
class Choices:
    """Choice c is made in `state[c]` and has row c of `table`. A policy has one for each state.

    `origin[c]` is its row in the world that it came from.
    """

    n_states: int
    state: np.ndarray
    table: Outcomes
    origin: np.ndarray
    small: bool

    @staticmethod
    def of(world: StoredModel, rows: np.ndarray) -> "Choices":
        table = world.table.select(rows)
        return Choices(world.n_states, rows % world.n_states, table, rows, world.small)

    def only(self, wanted: np.ndarray) -> "Choices":
        """The moves with these numbers."""
        table = self.table.select(wanted)
        return replace(self, state=self.state[wanted], table=table, origin=self.origin[wanted])

    def merged(self, group: np.ndarray) -> "Choices":
        """The same moves, with each state s renamed group[s]."""
        table = self.table._replace(next_state=group[self.table.next_state].astype(np.int32))
        return replace(self, n_states=int(group.max()) + 1, state=group[self.state], table=table)

    def with_stop_choices(self, states: np.ndarray) -> "Choices":
        """One more move in each of these states, which stops and pays nothing."""
        ones = np.ones(len(states), np.int32)
        added = (self.table.indptr[-1] + ones.cumsum(dtype=np.int32), ones, 0 * ones, 0 * ones)
        table = Outcomes(*map(np.concatenate, zip(self.table, (*added, ones > 0), strict=True)))
        state, origin = np.append(self.state, states), np.append(self.origin, STOP * ones)
        return replace(self, state=state, table=table, origin=origin)

    @cached_property
    def choice(self) -> np.ndarray:
        """The move that each outcome belongs to."""
        return self.table.rows()

    @cached_property
    def source(self) -> np.ndarray:
        """The state that each outcome leads from."""
        return self.state[self.choice]

    @cached_property
    def target(self) -> np.ndarray:
        """The state that each outcome leads to. The end of the episode is number `n_states`."""
        return np.where(self.table.done, self.n_states, self.table.next_state).astype(np.int32)

    @cached_property
    def P(self) -> Any:
        return self._matrix(self.table, self.table.probability * ~self.table.done)

    @cached_property
    def solver(self) -> LinearSolver:
        return LinearSolver(gamma=1)

    def edges(self, usable: np.ndarray) -> tuple[matrix.CSR, np.ndarray]:
        """The graph of the usable choices, as `graph` takes it. Its last node is the end."""
        kept, table = np.flatnonzero(usable), self.table
        edges = matrix.CSR(table.indptr, table.probability, self.target, self.n_states + 1)
        return edges[kept], self.state[kept]

    def any(self, outcomes: np.ndarray) -> np.ndarray:
        """Which moves have one of the marked outcomes."""
        return np.bincount(self.choice[outcomes], minlength=len(self.state)) > 0

    def mean(self, amounts: np.ndarray) -> np.ndarray:
        """The expectation, for each move, of an amount for each outcome."""
        return self.table.total(self.table.probability * amounts)

    def rounding(self, amounts: np.ndarray) -> np.ndarray:
        """The most by which `mean(amounts)` can be wrong, if the amounts were rounded too."""
        return (np.diff(self.table.indptr) + 5) * UNIT * self.mean(np.abs(amounts))

    def value_change(self, V: np.ndarray) -> np.ndarray:
        """V[next state] - V[state], for each outcome.

        Subtracting before averaging keeps the digits of large values. It also makes it harmless
        that a choice's probabilities may not sum to exactly 1.
        """
        return np.append(V, 0)[self.target] - V[self.source]

    def best(self, scores: np.ndarray) -> np.ndarray:
        """Each state's first move with the highest score, or -1 if all its scores are -inf."""
        highest, choice = np.full(self.n_states, -np.finfo(float).max), np.full(self.n_states, -1)
        np.maximum.at(highest, self.state, scores)
        winners = np.flatnonzero(scores == highest[self.state])[::-1]
        choice[self.state[winners]] = winners
        return choice

    def chosen(self, policy: np.ndarray) -> np.ndarray:
        """Which moves a policy makes."""
        return policy[self.state] == np.arange(len(self.state))

    def total(
        self, policy: np.ndarray, amounts: np.ndarray, stops: Any = False, aim: float = 0
    ) -> np.ndarray:
        """Evaluate a policy that earns `amounts` in each state, until the end or one of `stops`.

        The result is approximate: its residual is about `aim`.
        """
        table = self.table.select(policy)
        state = table.rows()
        # A move is repeated until it leaves its state, so rare exits cost no digits.
        leaves = table.probability * (table.done | (table.next_state != state))
        leaving = np.where(stops, 1, table.total(leaves))
        onward = leaves * ~table.done * np.where(stops, 0, (1 - LEAK) / leaving)[state]
        amounts = amounts / leaving
        return self.solver.solve(self._matrix(table, onward), amounts, aim)

    def _matrix(self, table: Outcomes, entries: np.ndarray) -> Any:
        rows = matrix.CSR(table.indptr, entries, table.next_state, self.n_states)
        return matrix.fastest(rows, self.small)
