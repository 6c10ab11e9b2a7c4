"""A world's rules in the forms that compute quickly. `MDP` is the public interface to them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rlcourse.storage import matrix
from rlcourse.storage.allowed import allowed_moves
from rlcourse.storage.frozen import read_only
from rlcourse.storage.matrix_form import MatrixForm
from rlcourse.storage.names import Names
from rlcourse.storage.outcomes import EPSILON, Outcomes, checked
from rlcourse.storage.unique_rows import deduplicate_rows

SMALL_ENTRIES = 30_000_000
MOST_REMEMBERED = 1_000


class StoredModel:
    """Everything here has a row for each move, and the row is `action * n_states + state`."""

    def __init__(
        self, n_states: int, rules: Outcomes | MatrixForm, names: Names | None = None
    ) -> None:
        n_rows = len(rules.rewards) if isinstance(rules, MatrixForm) else len(rules.indptr) - 1
        self.n_states, self.n_actions = n_states, n_rows // n_states
        self.names = names or Names(range(n_states), range(self.n_actions))
        entries = self.n_actions * n_states**2
        self.small = n_states <= matrix.SMALL_STATES and entries <= SMALL_ENTRIES
        if isinstance(rules, MatrixForm):  # its table is written out only if someone asks for it
            form, self.cancelled_reward = rules.checked(self.names), 0.0
        else:
            vars(self)["table"] = table = Outcomes(*map(read_only, checked(rules, self.names)))
            expected, self.cancelled_reward = table.expected_rewards()
            form = MatrixForm.of(table, n_states, expected)
        self.can_end = form.can_end

        self.row_rewards = read_only(form.rewards)
        self.rewards = form.rewards.reshape(self.n_actions, n_states).T
        self.given_P = deduplicate_rows(form.P)  # exactly as they were given
        self.P = matrix.fastest(self.given_P, self.small)

        # Facts from which `solve` picks its method and bounds its rounding.
        self.max_outcomes = int(form.P.counts.max())
        # Each expected reward is a sum of at most this many terms.
        self.reward_terms = 0 if isinstance(rules, MatrixForm) else self.max_outcomes
        # The exact sum of a move's probabilities is this near to 1.
        summing = self.max_outcomes * EPSILON / 2
        self.sum_error = min(form.sum_miss, 2 * summing) + summing
        self.largest_reward = largest(form.rewards)
        self.absorbing = read_only(form.absorbing())
        self.continuing = not (self.can_end or np.count_nonzero(self.absorbing))
        self._asked: dict[int, list[tuple[float, int, float, bool]]] = {}
        # Arrays have their rows already, but named actions can make a great many empty ones.
        self.allowed: Any = None
        if isinstance(rules, Outcomes) and n_rows > matrix.TINY and form.rewards.min() == -np.inf:
            self.allowed = allowed_moves(self.rewards, self.given_P, self.terminal, self.small)

    @cached_property
    def table(self) -> Outcomes:
        return Outcomes(*map(read_only, MatrixForm(self.given_P, self.row_rewards).table()))

    def outcomes(self, state: int, action: int) -> list[tuple[float, int, float, bool]]:
        """One move's outcomes, in Python's own numbers."""
        row = action * self.n_states + state
        if row in self._asked:  # a learner's sweeps ask for the same few moves again and again
            return self._asked[row].copy()
        begin, end = self.table.indptr[row : row + 2].tolist()
        found = list(zip(*[column[begin:end].tolist() for column in self.table[1:]], strict=True))
        if len(self._asked) < MOST_REMEMBERED and len(found) < 100:
            self._asked[row] = found.copy()
        return found

    def rows(self, actions: np.ndarray) -> np.ndarray:
        """The row of the move that is made in each state, given an action for each."""
        return actions * self.n_states + np.arange(self.n_states)

    def sample_of_moves(self) -> tuple[np.ndarray, np.ndarray]:
        """The states before and after some outcomes that lead on, to another state."""
        # Evenly spaced moves might all be alike, with a flat battery, say.
        rng = np.random.default_rng(0)
        rows = rng.choice(len(self.row_rewards) if self.allowed is None else self.allowed.rows, 200)
        sample = matrix.to_csr(self.given_P[rows])
        before, after = rows[sample.rows()] % self.n_states, sample.indices
        onward = np.flatnonzero((after != before) & ~self.absorbing[after])
        onward = onward[:: 1 + len(onward) // 1000]
        return before[onward], after[onward]

    def shorter_reach(self) -> int:
        """How far moves go up the states, or down them, whichever is less; judged from a sample."""
        before, after = self.sample_of_moves()
        return int(min((after - before).max(initial=0), (before - after).max(initial=0)))

    def predecessors(self) -> list[set[int]]:
        """For each state, the states that can lead to it without ending the episode."""
        found: list[set[int]] = [set() for _ in range(self.n_states)]
        moves = np.column_stack([self.table.rows() % self.n_states, self.table.next_state])
        for state, after in moves[~self.table.done].tolist():
            found[after].add(state)
        return found

    @property
    def n_outcomes(self) -> int:
        return len(self.table.probability)

    @cached_property
    def terminal(self) -> np.ndarray:
        """Which states are over: every allowed action stays put, pays nothing and ends."""
        if not self.can_end:
            return read_only(np.zeros(self.n_states, bool))
        table = self.table
        over = table.done & ((table.reward == 0) | (table.reward == -np.inf))
        over = np.logical_and.reduceat(over, table.indptr[:-1]).reshape(self.n_actions, -1)
        return read_only(self.absorbing & over.all(axis=0))

    @cached_property
    def transitions(self) -> Any:
        """The operator as an ordinary NumPy array, or for a large world a SciPy CSR array."""
        if self.small:
            return read_only(matrix.dense(self.given_P))
        tidy = matrix.to_csr(self.given_P).to_scipy().copy()
        tidy.sum_duplicates()
        tidy.eliminate_zeros()
        return read_only(tidy)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """NumPy's copies are writeable, so a copied or unpickled world is frozen again."""
        vars(self).update(state)
        for name in ("rewards", "row_rewards", "absorbing", "terminal", "transitions"):
            if name in state:
                read_only(state[name])
        for column in state.get("table", ()):
            read_only(column)


def largest(rewards: np.ndarray) -> float:
    """The size of the largest reward or cost of an allowed move."""
    if (least := rewards.min()) == -np.inf:
        least = np.where(rewards > -np.inf, rewards, 0).min()
    return float(max(rewards.max(), -least))


@dataclass(frozen=True)
class TransitionTensor:
    """Acts like the array P[state, action, next_state], which is too large to write out."""

    model: StoredModel

    def __matmul__(self, V: np.ndarray) -> np.ndarray:
        return (self.model.P @ V).reshape(self.model.n_actions, -1).T

    def __getitem__(self, state: int) -> Any:
        model = self.model
        first_row = range(model.n_states)[state]
        return model.P[np.arange(first_row, model.row_rewards.size, model.n_states)]
