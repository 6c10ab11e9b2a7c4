"""The return of any list of rewards."""

import math
from collections.abc import Callable, Iterator
from statistics import fmean
from typing import Any

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap

from ..shared.backup_mistakes import RETURN_IN_LOOP
from ..shared.cases import GAMMAS
from ..shared.working import number, term

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    """The edge cases come last, so that the first failure shows a fault in the sum itself."""
    sizes = [size for size in range(-9, 10) if size]
    for length, gamma in enumerate((*GAMMAS, 1.0, 0.0), start=3):
        yield {"rewards": rng.choice(sizes, length, replace=False).tolist(), "gamma": gamma}
    yield {"rewards": [-1, -1, 0, -1, int(rng.integers(5, 20))], "gamma": 0.9}
    yield {"rewards": [int(rng.integers(1, 10))], "gamma": 0.5}
    yield {"rewards": [], "gamma": 0.9}


def discounted_return(
    rewards: list[float],
    gamma: float,
    *,
    keep: slice = slice(None),
    delay: Callable[..., int] = lambda i, rewards: i,
    late: int = 0,
    worth: Callable[..., float] = lambda r, g, delay: g**delay * r,
    total: Callable[[list[float]], Any] = math.fsum,
) -> Any:
    return total([worth(r, gamma, delay(i, rewards) + late) for i, r in enumerate(rewards)][keep])


def working(entry: int, rewards: list[float], gamma: float) -> str:
    terms = " + ".join(f"{gamma:g}**{delay} × {term(r)}" for delay, r in enumerate(rewards))
    return f"G = {terms or 0} = {number(discounted_return(rewards, gamma))}"


EXERCISE = source.exercise(
    reference=discounted_return,
    cases=cases,
    working=working,
    mistakes=[
        source.mistake("no_gamma", Swap(worth=lambda r, g, delay: r)),
        source.mistake("first_discounted", Swap(late=1)),
        source.mistake(
            "discounted_too_little", Swap(late=-1), Swap(delay=lambda i, rewards: max(i - 1, 0))
        ),
        source.mistake(
            "no_power",
            Swap(worth=lambda r, g, delay: g * r),
            Swap(worth=lambda r, g, delay: g * r if delay else r),
        ),
        source.mistake("times_for_power", Swap(worth=lambda r, g, delay: g * delay * r)),
        source.mistake(
            "reward_in_the_power",
            Swap(worth=lambda r, g, delay: (g * r) ** delay),
            Swap(worth=lambda r, g, delay: g * r**delay),
            Swap(worth=lambda r, g, delay: g**r * r),
            Swap(worth=lambda r, g, delay: g ** (delay * r)),
            Swap(worth=lambda r, g, delay: delay**g * r),
        ),
        source.mistake(
            "gamma_squared",
            Swap(delay=lambda i, rewards: 2**i),
            Swap(delay=lambda i, rewards: 2**i // 2),
        ),
        source.mistake(
            "not_multiplied",
            Swap(worth=lambda r, g, delay: r / g**delay),
            Swap(worth=lambda r, g, delay: r + g**delay),
        ),
        source.mistake(
            "no_reward",
            Swap(worth=lambda r, g, delay: g**delay),
            Swap(worth=lambda r, g, delay: g**delay * delay),
            Swap(worth=lambda r, g, delay: g**r * delay),
        ),
        source.mistake("backwards", Swap(delay=lambda i, rewards: len(rewards) - 1 - i)),
        source.mistake(
            "one_delay",
            Swap(delay=lambda i, rewards: len(rewards)),
            Swap(delay=lambda i, rewards: len(rewards) - 1),
        ),
        source.mistake("by_index", Swap(delay=lambda i, rewards: rewards.index(rewards[i]))),
        source.mistake("last_only", Swap(keep=slice(-1, None))),
        source.mistake("reward_missed", Swap(keep=slice(1, None)), Swap(keep=slice(-1))),
        RETURN_IN_LOOP.made_by(
            Swap(total=lambda terms: terms[0] if terms else None), Swap(keep=slice(1))
        ),
        source.mistake("averaged", Swap(total=lambda terms: fmean(terms or [0]))),
        source.mistake("not_added", Swap(total=list)),
        source.mistake(
            "empty_list",
            shows=lambda _, rewards, gamma: not rewards,
            raises="^(Index|UnboundLocal|Type)Error",
        ),
    ],
)
