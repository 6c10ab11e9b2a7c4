"""The slip at which the best first move changes."""

from collections.abc import Callable
from functools import cache
from typing import Any

from rlcourse.bank.source import Source
from rlcourse.worlds.grid import gridworld

from ..shared.bridge import BRIDGE, UP, best_on_bridge

source = Source.of(__file__)


@cache
def flip_slip() -> float:
    """Bisect for the slip at which the best first move turns from right to up."""
    low, high, start = 0.0, 0.5, gridworld(BRIDGE).start
    while high - low > 1e-5:
        middle = (low + high) / 2
        low, high = (low, middle) if best_on_bridge(middle, 0.9, -1)[start, UP] else (middle, high)
    return high


def _near(scale: float) -> Callable[[Any], bool]:
    return lambda answer: bool(abs(answer / scale - flip_slip()) < 0.011)


EXERCISE = source.exercise(
    reference=flip_slip,
    mistakes=[
        source.mistake("coarse", shows=_near(1)),
        source.mistake("one_side", lambda: flip_slip() / 2),
        source.mistake("percent", lambda: 100 * flip_slip(), shows=_near(100)),
        source.mistake("end_of_search", 0.0, 0.5, 1.0),
        source.mistake("too_low", shows=lambda slip: 0 <= slip < flip_slip()),
        source.mistake("too_high", shows=lambda slip: flip_slip() < slip <= 1),
    ],
)
