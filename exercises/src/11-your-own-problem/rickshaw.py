"""A first model: two states, whose actions differ."""

from collections.abc import Callable, Iterator

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP

from ..shared.stories import NOT_A_WORLD, Outcomes

source = Source.of(__file__)


def rickshaw(
    fare: float,
    wear: float,
    repair: float,
    *,
    start: str = "good",
    when_worn: tuple[str, ...] = ("drive", "repair"),
    when_driven_worn: Callable[[float], float] = lambda fare: fare / 2,
    share_on_wearing: float = 1,
    share_on_repairing: float = 0,
    stays_worn: Callable[[float], float] = lambda wear: 1,
) -> MDP:
    def actions(shape: str) -> tuple[str, ...]:
        return ("drive",) if shape == "good" else when_worn

    def outcomes(shape: str, action: str) -> Outcomes:
        if action == "repair":
            return [(1, "good", share_on_repairing * fare - repair)]
        if shape == "good":
            return [(wear, "worn", share_on_wearing * fare), (1 - wear, "good", fare)]
        stays, earned = stays_worn(wear), when_driven_worn(fare)
        return [(stays, "worn", earned), (1 - stays, "good", earned)]

    return MDP.from_rules(start, actions, outcomes)


def cases(rng: Generator) -> Iterator[tuple[int, float, int]]:
    """A repair pays off in all but the last, where it never does. An odd fare shows `//`."""
    yield from [(100, 0.2, 40), (125, 0.2, 30)]
    for wear in (0.1, 0.3, 0.25):
        yield 100 * int(rng.integers(3, 9)), wear, 10 * int(rng.integers(2, 15))
    yield 200, 0.4, 100 * int(rng.integers(5, 9))


EXERCISE = source.exercise(
    reference=rickshaw,
    cases=cases,
    mistakes=[
        source.mistake("free_repair", Swap(repair=0)),
        source.mistake("repair_pays", Swap(repair=lambda repair: -repair)),
        source.mistake(
            "earns_at_mechanic", Swap(share_on_repairing=1), Swap(share_on_repairing=0.5)
        ),
        source.mistake("wear_swapped", Swap(wear=lambda wear: 1 - wear)),
        source.mistake("fixed_numbers", Swap(fare=100, wear=0.2, repair=40), Swap(wear=0.2)),
        source.mistake("paid_by_tomorrow", Swap(share_on_wearing=0.5), Swap(share_on_wearing=0)),
        source.mistake("worn_earns_all", Swap(when_driven_worn=lambda fare: fare)),
        source.mistake("half_rounded", Swap(when_driven_worn=lambda fare: fare // 2)),
        source.mistake(
            "mends_itself", Swap(stays_worn=lambda wear: wear), Swap(stays_worn=lambda wear: 0)
        ),
        source.mistake("never_mended", Swap(when_worn=("drive",))),
        source.mistake("must_repair", Swap(when_worn=("repair",))),
        source.mistake("ends_when_worn", Swap(when_worn=())),
        source.mistake("starts_worn", Swap(start="worn")),
        *NOT_A_WORLD,
    ],
)
