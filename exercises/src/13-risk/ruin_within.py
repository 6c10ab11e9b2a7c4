"""The chance that a random walk reaches 0 in time."""

from collections.abc import Iterator

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap
from rlcourse.risk import chance

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for savings, days in [(1, 1), (1, 3), (2, 4), (0, 2), (3, 2), (1, 0), (2, 7), (2, 8)]:
        yield {"savings": savings, "days": days, "p": float(rng.choice([0.3, 0.4, 0.6, 0.7]))}


def ruin_within(savings: int, days: int, p: float) -> float:
    if savings == 0 or days <= 0:
        return float(savings == 0 and days >= 0)
    after_gain, after_loss = (ruin_within(savings + step, days - 1, p) for step in (1, -1))
    return p * after_gain + (1 - p) * after_loss


EXERCISE = source.exercise(
    reference=ruin_within,
    cases=cases,
    may_not_call=[chance],
    mistakes=[
        source.mistake("last_day_lost", Swap(days=lambda days: days - 1)),
        source.mistake("below_zero", Swap(savings=lambda savings: savings + 1)),
        source.mistake("p_for_loss", Swap(p=lambda p: 1 - p)),
        source.mistake(
            "straight_down", lambda savings, days, p: (1 - p) ** savings * (savings <= days)
        ),
        source.mistake("survival", Swap(then=lambda ruin, *_: 1 - ruin)),
    ],
)
