"""The flat arrays in which a world keeps its rules, and what makes them valid."""

from typing import NamedTuple

import numpy as np

from rlcourse import validate
from rlcourse.messages import say
from rlcourse.storage.names import Names

SUM_SLACK = 1e-5  # probabilities kept as float32 may miss 1 by this much, and are scaled to fit
EPSILON = float(np.finfo(float).eps)


class Outcomes(NamedTuple):
    """Every outcome of a world, grouped into one row for each state and action.

    Row `action * n_states + state` is the slice `indptr[row] : indptr[row + 1]` of the rest.
    """

    indptr: np.ndarray
    probability: np.ndarray
    next_state: np.ndarray
    reward: np.ndarray
    done: np.ndarray

    @classmethod
    def from_blocks(cls, *blocks: np.ndarray | float) -> "Outcomes":
        """From probability, next_state, reward and done, each broadcast to (A, S, outcomes)."""
        columns = np.broadcast_arrays(*blocks)
        possible = np.flatnonzero(columns[0] != 0)
        counts = np.bincount(possible // columns[0].shape[2])
        return cls(starts(counts), *(column.ravel().take(possible) for column in columns))

    def counts(self) -> np.ndarray:
        """The number of outcomes in each row."""
        return self.indptr[1:] - self.indptr[:-1]

    def rows(self) -> np.ndarray:
        """The row of each outcome."""
        return np.arange(len(self.indptr) - 1).repeat(self.counts())

    def total(self, amounts: np.ndarray) -> np.ndarray:
        """Add up, row by row, one amount for each outcome."""
        return np.add.reduceat(amounts, self.indptr[:-1])

    def expected_rewards(self) -> tuple[np.ndarray, float]:
        """Each row's mean reward, and the most by which gains and losses cancel in any row."""
        indptr = self.indptr.astype(np.intp)
        expected = self.reward[indptr[:-1]]  # exact, in a row that pays the same throughout
        differs = self.reward[1:] != self.reward[:-1]
        differs[indptr[1:-1] - 1] = False
        if not (changes := differs.nonzero()[0]).size:
            return expected, 0.0
        marked = np.zeros(len(indptr), bool)
        marked[indptr.searchsorted(changes, side="right")] = True
        mixed = marked[1:].nonzero()[0]
        indptr, places = gathered(indptr, mixed)
        paid = self.probability[places] * self.reward[places]
        expected[mixed] = net = np.add.reduceat(paid, indptr[:-1])
        gross = np.add.reduceat(np.abs(paid), indptr[:-1])
        return expected, float((gross - np.abs(net)).max(initial=0))

    def select(self, rows: np.ndarray) -> "Outcomes":
        """Only these rows."""
        indptr, places = gathered(self.indptr, rows)
        return Outcomes(indptr, *[column.take(places) for column in self[1:]])

    def keep(self, wanted: np.ndarray) -> "Outcomes":
        """Only the wanted outcomes."""
        indptr = starts(wanted)[self.indptr]
        return Outcomes(indptr, *(column[wanted] for column in self[1:]))


class Tidy(Outcomes):
    """A table in standard form, as its maker has made sure, except that its sums are unchecked."""


def starts(counts: np.ndarray) -> np.ndarray:
    """Where each row begins, given the length of each, and where the last one ends."""
    indptr = np.zeros(counts.size + 1, np.int32)
    np.add.accumulate(counts.ravel(), dtype=np.int32, out=indptr[1:])
    return indptr


def spans(indptr: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The numbers from indptr[row] up to indptr[row + 1], for each of these rows in turn."""
    return gathered(indptr, rows)[1]


def gathered(indptr: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `indptr` of a table with only these rows, and the place that each entry comes from."""
    counts = indptr[1:].take(rows) - (places := indptr.take(rows))
    packed = starts(counts)
    places = np.subtract(places, packed[:-1], dtype=np.intp)  # how far each row has moved
    places = places.repeat(counts)
    places += np.arange(len(places))
    return packed, places


def checked(table: Outcomes, names: Names) -> Outcomes:
    """The table in standard form, or a ValueError that names the state and action at fault."""
    n_states = len(names.states)

    def refuse(bad: np.ndarray, key: str, found: np.ndarray, by_row: bool = False) -> None:
        if np.count_nonzero(bad):
            at = bad.argmax()
            action, state = divmod(int(at if by_row else table.rows()[at]), n_states)
            value = f"{found[at]:.8g}"
            raise ValueError(
                say(key, state=names.state(state), action=names.action(action), value=value)
            )

    if not isinstance(table, Tidy):
        least = np.minimum.reduce(table.probability, initial=1)
        if not least >= 0:
            refuse(~(table.probability >= 0), "model.bad_probability", table.probability)
        refuse(~validate.is_index(table.next_state, n_states), "model.bad_next", table.next_state)
        refuse(~(table.reward < np.inf), "model.bad_reward", table.reward)
        if table.done.dtype != bool:
            refuse(~validate.is_index(table.done, 2), "model.bad_done", table.done)
        if least == 0:
            table = table.keep(table.probability > 0)
        counts = table.counts()
        refuse(counts == 0, "model.bad_sum", counts, by_row=True)
        if np.count_nonzero(banned := table.reward == -np.inf):
            table = _forbid(table, banned, names)
        table = Outcomes(*map(np.asarray, table, (np.int32, float, np.int32, float, bool)))
    probability, counts, sums = table.probability, table.counts(), table.total(table.probability)
    miss = np.abs(sums - 1.0)
    if np.count_nonzero(rough := miss > counts * EPSILON):  # more than float64 rounding explains
        refuse(miss > SUM_SLACK, "model.bad_sum", sums, by_row=True)
        probability = probability / np.repeat(np.where(rough, sums, 1), counts)
    return Outcomes(table.indptr, probability, table.next_state, table.reward, table.done)


def _forbid(table: Outcomes, banned: np.ndarray, names: Names) -> Outcomes:
    """Give every action with a `banned` outcome the one outcome (1, state, -inf, True)."""
    n_states = len(names.states)
    forbidden = np.logical_or.reduceat(banned, table.indptr[:-1])
    stuck = np.logical_and.reduce(forbidden.reshape(-1, n_states))
    if np.count_nonzero(stuck):
        raise ValueError(say("model.no_action", state=names.state(int(stuck.argmax()))))
    wanted = (~forbidden).repeat(table.counts())
    wanted[table.indptr[:-1]] = True
    table, rows = table.keep(wanted), forbidden.nonzero()[0]
    first = table.indptr[rows].astype(np.intp)
    for column, value in zip(table[1:], (1, rows % n_states, -np.inf, True), strict=True):
        column[first] = value
    return table
