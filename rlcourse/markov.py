"""The Markov chain that a policy makes of a world: its fates, and its stationary distributions."""

from collections import defaultdict
from dataclasses import dataclass, replace
from heapq import heapify, heappop, heappush
from math import frexp, ldexp

import numpy as np

from rlcourse.fast import graph
from rlcourse.fast.linear import LinearSolver, solve_linear
from rlcourse.messages import say
from rlcourse.storage.matrix import CSR
from rlcourse.storage.model import StoredModel
from rlcourse.storage.outcomes import starts

FEW_STATES = 20  # so few that state reduction is the quickest way
# A linear solve loses a digit for each factor of 10 in the moves that the chain takes to mix.
QUICK_MIXING, SLOWEST_MIXING = 1e7, 1e10
MOST_WORK = 5_000_000  # multiplications in state reduction: a few seconds


@dataclass(frozen=True)
class MarkovChain:
    """Row s of `onward` holds the chances of moving on from s; of `ending`, those of ending."""

    onward: CSR
    ending: CSR
    small: bool

    @staticmethod
    def of(model: StoredModel, rows: np.ndarray) -> "MarkovChain":
        """The chain that makes the move rows[s] in state s."""
        table = model.table.select(rows)
        P = CSR(table.indptr, table.probability, table.next_state, model.n_states)
        return MarkovChain(P.only(~table.done), P.only(table.done), model.small)

    def ending_at(self, states: np.ndarray) -> "MarkovChain":
        """The same chain, but play ends on entering one of the marked states."""
        enters = states[self.onward.indices]
        parts = zip(_entries(self.ending), _entries(self.onward.only(enters)), strict=True)
        row, column, chance = map(np.concatenate, parts)
        ending = _matrix(row, column, chance, len(states))
        return replace(self, onward=self.onward.only(~enters), ending=ending)

    def chance_of_ending(self, start: int, states: np.ndarray) -> float:
        """The chance that play from `start` ends in one of the marked states."""
        ended, _, _ = self._fates(start, states)
        return min(float(ended[states].sum()), 1.0)

    def limit(self, start: int) -> tuple[np.ndarray, np.ndarray]:
        """The long-run share of time in each state: after play has ended, and while it goes on."""
        ended, entered, group = self._fates(start, np.arange(self.onward.width))
        weight = np.bincount(group, entered)
        playing, order = weight[group], np.argsort(group, kind="stable")
        first, place = starts(np.bincount(group)), np.empty(len(group), np.int32)
        for each in np.flatnonzero((weight > 0) & (np.diff(first) > 1)):
            members = order[first[each] : first[each + 1]]
            place[members] = np.arange(len(members))
            row, column, chance = _entries(self.onward[members])
            playing[members] *= stationary(row, place[column], chance, len(members))
        return ended, playing

    def _fates(self, start: int, kind: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The chance of ending in each state, and of entering a recurrent class at each state.

        Also each state's strongly connected component, of which the recurrent classes are some.
        Endings in states of one `kind` need not be told apart.
        """
        n = self.onward.width
        states = np.arange(n)
        source, target, chance = _entries(self.onward)
        group = graph.components(self.onward, states, self.small)
        leaky = np.zeros(n, bool)
        leaky[group[source[group[source] != group[target]]]] = True
        leaky[group[self.ending.counts > 0]] = True
        if not leaky[group[start]]:
            return np.zeros(n), 1.0 * (states == start), group
        backwards = _matrix(target, source, chance, n)
        reached = graph.distances(backwards, states, states == start, self.small) < np.inf
        transient = reached & leaky[group]

        # The ways out of the transient states: the endings, and the moves into a recurrent class.
        exits = self.onward.only(~transient[target])
        ends_at = self.ending.indices[transient[self.ending.rows()]]
        enters = exits.indices[transient[exits.rows()]]
        visits = 1.0 * transient
        if len(np.unique(kind[ends_at])) + len(np.unique(group[enters])) > 1:
            # Start again after each way out. Shares of time are then in proportion to visits.
            place, inside = np.cumsum(transient) - 1, transient[source] & transient[target]
            out = (exits @ np.ones(n) + self.ending @ np.ones(n))[transient]
            row = np.append(place[source[inside]], np.arange(len(out)))
            column = np.append(place[target[inside]], np.full(len(out), place[start]))
            visits[transient] = stationary(row, column, np.append(chance[inside], out), len(out))
        ended, entered = (
            np.bincount(P.indices, P.data * visits[P.rows()], n) for P in (self.ending, exits)
        )
        if not (total := ended.sum() + entered.sum()) > 1e-290:
            raise ValueError(say("solve.too_rare"))
        return ended / total, entered / total, group


def stationary(row: np.ndarray, column: np.ndarray, chance: np.ndarray, size: int) -> np.ndarray:
    """The stationary distribution of an irreducible chain, given the entries of its matrix."""
    moves = (row != column) & (chance > 0)  # staying put changes no balance between states
    entries = row[moves], column[moves], chance[moves]
    shares, mixing = (None, np.inf) if size <= FEW_STATES else _by_linear_solve(*entries, size)
    if not mixing < QUICK_MIXING and (exact := _by_state_reduction(*entries, size)) is not None:
        shares = exact
    if shares is None:
        raise ValueError(say("solve.too_rare"))
    return shares / shares.sum()


def _by_linear_solve(
    row: np.ndarray, column: np.ndarray, chance: np.ndarray, size: int
) -> tuple[np.ndarray | None, float]:
    """Count the visits to each state between two returns to a common one, as a policy's values.

    Returns weights, or None if they may not have six digits; and the longest mean time to return.
    """
    leaving = np.bincount(row, chance, size)
    jump, ones = chance / leaving[row], np.ones(size)
    with np.errstate(all="ignore"):
        backwards = _matrix(column, row, jump, size)
        common = LinearSolver(1 - 1e-8).solve(backwards, ones, 0.01).argmax()
        kept = column != common
        row, column, jump = row[kept], column[kept], jump[kept]
        times = LinearSolver(1 - 1e-12).solve(_matrix(row, column, jump, size), ones, 0.01)
        if not 0 < times.min() <= times.max() < SLOWEST_MIXING:
            return None, np.inf
        visits = solve_linear(_matrix(column, row, jump, size), 1.0 * (np.arange(size) == common))
    return np.maximum(visits, 0) * (leaving.min() / leaving), float(times.max())


def _by_state_reduction(
    row: np.ndarray, column: np.ndarray, chance: np.ndarray, size: int
) -> np.ndarray | None:
    """Weights by the method of Grassmann, Taksar and Heyman (1985); None if it takes too long.

    It takes out one state after another, and never subtracts, so rare moves cost no digits.
    """
    out: list[dict[int, float]] = [defaultdict(float) for _ in range(size)]
    into: list[set[int]] = [set() for _ in range(size)]
    for state, after, p in zip(row.tolist(), column.tolist(), chance.tolist(), strict=True):
        out[state][after] += p
        into[after].add(state)
    queue = [(len(into[state]) * len(out[state]), state) for state in range(size)]
    heapify(queue)  # the cheapest state first
    removed, work = [], 0
    while len(queue) > 1:
        listed, state = heappop(queue)
        if (cost := len(into[state]) * len(out[state])) > listed:
            heappush(queue, (cost, state))
            continue
        leaving = sum(out[state].values())
        if (work := work + cost) > MOST_WORK or leaving < 1e-290:
            return None
        inflow = {before: out[before].pop(state) / leaving for before in into[state]}
        for after, p in out[state].items():
            into[after].remove(state)
            for before, weight in inflow.items():
                if before != after:
                    out[before][after] += weight * p
                    into[after].add(before)
        removed.append((state, inflow))
    # Weights may differ by more than floating point spans, so each is a fraction and an exponent.
    weights = {queue[0][1]: (1.0, 0)}
    for state, inflow in reversed(removed):
        top = max(weights[before][1] for before in inflow)
        total = sum(ldexp(weights[s][0] * p, weights[s][1] - top) for s, p in inflow.items())
        fraction, exponent = frexp(total)
        weights[state] = fraction, top + exponent
    top = max(exponent for fraction, exponent in weights.values() if fraction)
    return np.array([ldexp(weights[state][0], weights[state][1] - top) for state in range(size)])


def _entries(P: CSR) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return P.rows(), P.indices, P.data


def _matrix(row: np.ndarray, column: np.ndarray, data: np.ndarray, size: int) -> CSR:
    order = np.argsort(row, kind="stable")
    indptr = starts(np.bincount(row, minlength=size))
    return CSR(indptr, data[order], column[order].astype(np.int32), size)
