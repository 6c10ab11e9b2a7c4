"""Right and wrong answers to lesson 13, as learners write them."""

from itertools import accumulate, product
from math import ceil

import rlcourse as rl

MENDED = rl.long_run(
    rl.MDP.from_table(
        {
            "sound": {"fish": [(0.8, "sound", 5), (0.2, "leaky", 5)]},
            "leaky": {"mend": [(1, "sound", -15)]},
            "sunk": {},
        }
    ),
    {"sound": "fish", "leaky": "mend"},
)


def by_every_path(savings, days, p, ruined=lambda path: 0 in path):
    return sum(
        p ** steps.count(1) * (1 - p) ** steps.count(-1)
        for steps in product((1, -1), repeat=days)
        if ruined(list(accumulate(steps, initial=savings)))
    )


RIGHT = {
    "ruin_within": [by_every_path],
    "safe_earnings": [MENDED.reward, 1.67],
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
    "safe_earnings": {"no_reward": MENDED, "shares": MENDED.share("sound")},
    "chance_above": {
        "below": lambda level, gap: (gap * (level // gap + 1) - level) / gap,
        "not_a_share": lambda level, gap: level - gap * (level // gap),
        "from_zero": lambda level, gap: level / gap,
        "from_the_first_point": lambda level, gap: level / gap - 1,
        "share_of_the_level": lambda level, gap: level / (gap * (level // gap + 1)),
        "gap_of_the_example": lambda level, gap: (level - level // gap * gap) / 100,
        "from_the_nearest": lambda level, gap: abs(level / gap - round(level / gap)),
        "distance_to_above": lambda level, gap: gap * (level // gap + 1) - level,
        "on_a_point": lambda level, gap: 1 - (gap * ceil(level / gap) - level) / gap,
    },
}
