"""The return from each move of an episode."""

from collections.abc import Iterator

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap

from ..shared.cases import GAMMAS

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for length, gamma in zip((2, 3, 4, 1, 7), GAMMAS, strict=False):
        rewards = rng.permutation([-5, -2, -1, 1, 3, 4, 8, 10])[:length]
        yield {"rewards": rewards.tolist(), "gamma": gamma}


def returns_to_go(rewards: list[int], gamma: float) -> list[float]:
    return [
        sum(gamma**delay * reward for delay, reward in enumerate(rewards[move:]))
        for move in range(len(rewards))
    ]


def _from_the_start(returns: list[float], rewards: list[int], gamma: float) -> list[float]:
    return [gamma**move * worth for move, worth in enumerate(returns)]


EXERCISE = source.exercise(
    reference=returns_to_go,
    cases=cases,
    mistakes=[
        source.mistake("backwards", Swap(then=lambda returns, *_: returns[::-1])),
        source.mistake("no_gamma", Swap(gamma=1)),
        source.mistake("from_the_start", Swap(then=_from_the_start)),
        source.mistake(
            "the_past",
            lambda rewards, gamma: returns_to_go(rewards[::-1], gamma)[::-1],
            Swap(rewards=lambda rewards: rewards[::-1]),
        ),
    ],
)
