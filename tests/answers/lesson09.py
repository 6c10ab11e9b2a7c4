"""Right and wrong answers to lesson 09, as learners write them."""

import numpy as np
from variants import Edited


def fold(parts, sizes):
    number = 0
    for part, size in zip(parts, sizes, strict=True):
        number = number * size + part
    return number


def peel(state, sizes):
    parts = []
    for size in sizes:
        parts.append(state % size)
        state //= size
    return parts


def peel_by_true_division(state, sizes):
    return [state / np.prod(sizes[i + 1 :]) % size for i, size in enumerate(sizes)]


def sweeping(share=lambda p, r, g, v, **_: p * r + p * g * v, pick=lambda x: x.sum(-1).max(-1)):
    def sweep(p, t, r, done, V, gamma):
        v = np.where(done, 0, V.take(t))
        return pick(share(p=p, r=r, g=gamma, v=v, V=V, t=t, done=done))

    return sweep


def by_action(p, t, r, done, V, gamma):
    best = np.full(len(V), -np.inf)
    for a in range(p.shape[1]):
        worth = r[:, a] + gamma * (1 - done[:, a]) * V[t[:, a]]
        best = np.maximum(best, np.einsum("sk,sk->s", p[:, a], worth))
    return best


def shrinking(wall=lambda walls, cells, k: 2 * walls > cells, order="G#", crop=False):
    def shrink(layout, k):
        blocks = {}
        for r, row in enumerate(layout[: len(layout) // k * k] if crop else layout):
            for c, letter in enumerate(row[: len(row) // k * k] if crop else row):
                blocks.setdefault(r // k, {}).setdefault(c // k, []).append(letter)

        def letter_of(cells):
            fits = {"G": "G" in cells, "#": wall(cells.count("#"), len(cells), k)}
            return next((letter for letter in order if fits[letter]), ".")

        return ["".join(map(letter_of, row.values())) for row in blocks.values()]

    return shrink


RIGHT = {
    "state_number": [fold, lambda parts, sizes: np.arange(np.prod(sizes)).reshape(sizes)[parts]],
    "state_parts": [lambda state, sizes: peel(state, sizes[::-1])[::-1]],
    "table_gigabytes": [(1920, 0.0432), [1920.0, 0.043]],
    "array_sweep": [sweeping(), by_action],
    "coarse_map": [shrinking()],
}

WRONG = {
    "state_number": {
        "reversed": lambda p, sizes: fold(p[::-1], sizes[::-1]),
        "own_size": lambda p, sizes: fold(p, (1, *sizes[:-1])),
        "one_size": lambda p, sizes: sum(p[i] * sizes[i + 1] for i in range(len(p) - 1)) + p[-1],
        "three_parts": lambda parts, sizes: (parts[0] * sizes[1] + parts[1]) * sizes[2] + parts[2],
    },
    "state_parts": {
        "backwards": lambda state, sizes: peel(state, reversed(sizes)),
        "first_size": peel,
        "fractions": peel_by_true_division,
        "nothing": lambda state, sizes: peel(state, sizes[::-1]).reverse(),
        "three_parts": lambda n, sizes: (
            n // sizes[2] // sizes[1],
            n // sizes[2] % sizes[1],
            n % sizes[2],
        ),
    },
    "table_gigabytes": {
        "added": (480, 0.0216),
        "no_actions": (320, 0.0072),
        "no_index": (1920, 0.0288),
        "bytes": (1920 * 10**9, 43_200_000),
        "swapped": (0.043, 1920),
        "sparse": (1920, 0.5),
        "dense": (0.0096, 0.0432),
    },
    "array_sweep": {
        "no_gamma": sweeping(lambda p, r, v, **_: p * r + p * v),
        "fixed_gamma": sweeping(lambda p, r, v, **_: p * r + p * v * 0.99),
        "gamma_on_reward": sweeping(lambda p, r, g, v, **_: g * (p * r + p * v)),
        "no_reward": sweeping(lambda p, g, v, **_: v * g * p),
        "unweighted_reward": sweeping(lambda p, r, g, v, **_: v * g * p + r),
        "unweighted_future": sweeping(lambda p, r, g, v, **_: v * g + r * p),
        "no_probability": sweeping(lambda r, g, v, **_: v * g + r),
        "own_value": sweeping(lambda p, r, g, V, done, **_: p * (r + g * V[:, None, None] * ~done)),
        "done_ignored": sweeping(lambda p, r, g, V, t, **_: p * (r + g * V[t])),
        "goal_twice": sweeping(lambda p, r, g, v, done, **_: p * (r + r * done + g * v)),
        "max_from_zero": sweeping(pick=lambda x: x.sum(2).max(1, initial=0)),
        "mean_for_max": sweeping(pick=lambda x: x.sum(2).mean(1)),
        "sum_for_max": sweeping(pick=lambda x: x.sum((1, 2))),
        "min_for_max": sweeping(pick=lambda x: x.sum(2).min(1)),
        "argmax_for_max": sweeping(pick=lambda x: x.sum(2).argmax(1)),
        "axes": sweeping(pick=lambda x: x.sum(1).max(-1)),
        "max_first": sweeping(pick=lambda x: x.max(1).sum(-1)),
        "mean_of_outcomes": sweeping(pick=lambda x: x.mean(-1).max(-1)),
    },
    "coarse_map": {
        "any_wall": shrinking(lambda walls, cells, k: walls > 0),
        "half": shrinking(lambda walls, cells, k: 2 * walls >= cells),
        "full_block": shrinking(lambda walls, cells, k: 2 * walls > k**2),
        "goal_lost": shrinking(order="#G"),
        "edges": shrinking(crop=True),
        "not_joined": lambda *case: [list(row) for row in shrinking()(*case)],
        "past_the_edge": Edited(
            ("row in layout[top : top + k]", "row in (layout[top + i] for i in range(k))")
        ),
    },
}

# Variants of the worked solutions that may pass: a piece of the changed line, and why.
HARMLESS = {
    "state_number": {"strict=False": "both tuples are equally long"},
    "coarse_map": {
        "len(block) // 2": "the same test of a whole number",
        "len(layout[1])": "the rows are equally long",
        "len(layout[-1])": "the rows are equally long",
    },
}
