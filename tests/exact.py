"""Random small worlds, and their optimal values in exact rational arithmetic."""

from fractions import Fraction

import numpy as np


def random_table(seed, scale=1.0, endings=True):
    """A table that may have ties, forbidden actions, and absorbing or unreachable states."""
    rng = np.random.default_rng(seed)
    n_states, n_actions = rng.integers(1, 7), rng.integers(1, 4)
    offset, whole = rng.choice([-2, 0, 2]), rng.random() < 0.3

    def outcomes():
        chances = rng.dirichlet(np.ones(rng.integers(1, 4)))
        rewards = offset + rng.normal(size=len(chances))
        rewards = scale * (rewards.round() if whole else rewards)
        return [
            (p, rng.integers(n_states), r, endings and rng.random() < 0.1)
            for p, r in zip(chances, rewards, strict=True)
        ]

    table = [[outcomes() for _ in range(n_actions)] for _ in range(n_states)]
    for state, actions in enumerate(table):
        luck = rng.random()
        if luck < 0.1 and endings:
            actions[:] = [[(1, state, scale * rng.normal(), False)] for _ in actions]
        elif luck < 0.3:
            actions[-1] = actions[0]
        elif luck < 0.5 and n_actions > 1:
            actions[rng.integers(n_actions)] = [(1, state, -np.inf, False)]
    return table


def scaled(outcomes):
    """The outcomes in fractions, with their chances scaled to sum to exactly 1."""
    whole = sum(Fraction(p) for p, *_ in outcomes)
    return [(Fraction(p) / whole, after, Fraction(r), done) for p, after, r, done in outcomes]


def exact_q(table, V, state, action, gamma):
    if table[state][action][0][2] == -np.inf:
        return -np.inf
    return sum(
        p * (r + (0 if done else Fraction(gamma) * Fraction(V[after])))
        for p, after, r, done in scaled(table[state][action])
    )


def exact_values(table, policy, gamma):
    """Gauss-Jordan elimination on (I - gamma P) V = r."""
    n = len(table)
    rows = [[Fraction(int(i == j)) for j in range(n + 1)] for i in range(n)]
    for state, row in enumerate(rows):
        for p, after, r, done in scaled(table[state][policy[state]]):
            row[n] += p * r
            row[after] -= 0 if done else Fraction(gamma) * p
    for i in range(n):
        pivot = [x / rows[i][i] for x in rows[i]]
        rows = [[x - row[i] * y for x, y in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [row[n] for row in rows]


def exact_optimum(table, gamma):
    """Policy iteration, which ends because nothing is rounded."""
    V, actions = [0] * len(table), range(len(table[0]))
    while True:
        Q = [[exact_q(table, V, s, a, gamma) for a in actions] for s in range(len(table))]
        if [max(q) for q in Q] == V:
            return V
        V = exact_values(table, [q.index(max(q)) for q in Q], gamma)


def distance(values, exact):
    return max(abs(Fraction(v) - x) for v, x in zip(values, exact, strict=True))
