"""Right and wrong answers to lesson 00, as learners write them."""

import numpy as np

RIGHT = {
    "row_maxima": [lambda table: [max(row) for row in table]],
    "changed_copy": [lambda old, place, extra: old + extra * np.eye(len(old))[place]],
    "mean_pay": [lambda prizes: np.prod(prizes, axis=1).sum()],
}

WRONG = {
    "row_maxima": {
        "columns": lambda table: np.max(table, 0),
        "whole_table": lambda table: np.max(table),
        "places": lambda table: np.argmax(table, 1),
    },
    "changed_copy": {
        "unchanged": lambda old, place, extra: old.copy(),
        "from_one": lambda old, place, extra: old + extra * (old == old[place - 1]),
    },
    "mean_pay": {
        "plain_mean": lambda prizes: np.mean([taka for _, taka in prizes]),
        "divided": lambda prizes: np.mean([chance * taka for chance, taka in prizes]),
        "first_only": lambda prizes: prizes[0][0] * prizes[0][1],
        "last_only": lambda prizes: prizes[-1][0] * prizes[-1][1],
    },
}
