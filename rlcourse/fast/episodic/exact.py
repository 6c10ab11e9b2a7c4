"""Policy iteration in exact fractions, for episodes that are too long for floating point."""

from collections import defaultdict
from fractions import Fraction

import numpy as np

from rlcourse.fast.episodic import reachability
from rlcourse.fast.episodic.choices import Choices
from rlcourse.fast.episodic.policy_iteration import refuse_if_gaining
from rlcourse.storage.outcomes import EPSILON

MOST_WORK = 1_500_000  # in multiplications of short fractions: a few seconds


class ExactSolveFailed(Exception):
    """Exact arithmetic would take too long, or can't settle the matter."""


class ExactSolver:
    """Each move is a row {next state: chance}. The entry for the end holds the expected reward."""

    def __init__(self, choices: Choices) -> None:
        self.choices, self.end, self.work = choices, choices.n_states, 0.0
        self.spend(6 * len(choices.choice))
        self.rows: list[dict[int, Fraction]] = []
        columns = (choices.table.probability, choices.target, choices.table.reward)
        outcomes = list(zip(*(column.tolist() for column in columns), strict=True))
        for begin, end in zip(choices.table.indptr, choices.table.indptr[1:], strict=False):
            row: dict[int, Fraction] = defaultdict(Fraction)
            whole = sum(Fraction(p) for p, _, _ in outcomes[begin:end])
            for p, after, reward in outcomes[begin:end]:
                chance = Fraction(p) / whole
                row[self.end] += chance * Fraction(reward)
                if after != self.end:
                    row[after] += chance
            self.rows.append(dict(row))

    def solve(self, policy: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """V* to the nearest float, an optimal policy, and which moves tie with that policy."""
        choices = self.choices
        while True:
            V = self.evaluate(policy)
            gains = np.array([self.mean(row, V) for row in self.rows]) - np.array(V)[choices.state]
            gain, sign = gains.astype(float), np.sign(gains).astype(int)
            values = np.array(V[:-1], float)
            if sign.max() <= 0:
                return values, policy, sign == 0
            better = choices.best(np.where(sign > 0, gain, -np.inf))
            # A tied move that may lead to a state that improves is an improvement too.
            following = reachability.attractor_policy(choices, sign == 0, better >= 0)
            policy = np.where(better >= 0, better, np.where(following >= 0, following, policy))
            if (loop := reachability.recurrent_class(choices, policy)).size:
                gain_error = choices.rounding(np.abs(choices.table.reward))
                noise = 8 * gain_error + 2 * EPSILON * np.abs(values).max()
                refuse_if_gaining(choices, policy, loop, gain - noise)
                raise ExactSolveFailed  # the loop gains no more than rounding would explain

    def evaluate(self, policy: np.ndarray) -> list[Fraction]:
        """A policy's values, by taking each state in turn out of the others' equations."""
        rows = [self.rows[choice].copy() for choice in policy]
        readers: list[set[int]] = [set() for _ in range(self.end + 1)]
        for state, row in enumerate(rows):
            for after in row:
                readers[after].add(state)
        is_hub = [len(readers[state]) > 2 * len(row) for state, row in enumerate(rows)]
        order = np.argsort(is_hub, kind="stable").tolist()
        for state in order:
            row, leaving = rows[state], 1 - rows[state].pop(state, Fraction(0))
            for after in row:
                row[after] = self.product(row[after], 1 / leaving)
                readers[after].discard(state)
            for reader in readers[state] - {state}:
                weight = rows[reader].pop(state)
                for after, chance in row.items():
                    rows[reader][after] = rows[reader].get(after, 0) + self.product(weight, chance)
                    readers[after].add(reader)
        V = [Fraction(1)] * (self.end + 1)  # the last 1 multiplies the reward
        for state in reversed(order):
            V[state] = self.mean(rows[state], V)
        return V

    def mean(self, row: dict[int, Fraction], V: list[Fraction]) -> Fraction:
        return sum((self.product(chance, V[after]) for after, chance in row.items()), Fraction(0))

    def product(self, a: Fraction, b: Fraction) -> Fraction:
        self.spend(1 + ((a.denominator.bit_length() + b.denominator.bit_length()) / 1500) ** 2)
        return a * b

    def spend(self, work: float) -> None:
        self.work += work
        if self.work > MOST_WORK:
            raise ExactSolveFailed
