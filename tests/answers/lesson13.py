"""Right and wrong answers to lesson 13, as learners write them."""

from itertools import accumulate, product


def by_every_path(savings, days, p, ruined=lambda path: 0 in path):
    return sum(
        p ** steps.count(1) * (1 - p) ** steps.count(-1)
        for steps in product((1, -1), repeat=days)
        if ruined(list(accumulate(steps, initial=savings)))
    )


RIGHT = {
    "ruin_within": [by_every_path],
    "chance_above": [lambda level, gap: level / gap - level // gap],
}

WRONG = {
    "ruin_within": {
        "last_day_lost": lambda *case: by_every_path(*case, lambda path: 0 in path[:-1]),
        "below_zero": lambda *case: by_every_path(*case, lambda path: min(path) < 0),
        "p_for_loss": lambda savings, days, p: by_every_path(savings, days, 1 - p),
        "straight_down": lambda savings, days, p: 0 if days < savings else (1 - p) ** savings,
        "survival": lambda *case: by_every_path(*case, lambda path: 0 not in path),
    },
    "chance_above": {
        "below": lambda level, gap: (gap * (level // gap + 1) - level) / gap,
        "not_a_share": lambda level, gap: level - gap * (level // gap),
        "from_zero": lambda level, gap: level / gap,
    },
}
