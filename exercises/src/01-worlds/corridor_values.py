"""The values of any corridor, whose prize may be a fine."""

from collections.abc import Callable, Iterable, Iterator

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.bellman import evaluate
from rlcourse.checks.exercise import Case
from rlcourse.checks.general_mistakes import INTEGER_ARRAY
from rlcourse.checks.mistake import Swap
from rlcourse.solve import solve
from rlcourse.solvers.value_iteration import value_iteration

from ..shared.backup_mistakes import NO_GAMMA
from ..shared.cases import GAMMAS

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for length, gamma in zip((4, 5, 3, 6, 7, 9, 2, 4, 4), (*GAMMAS, 0.5, 1.0, 0.0), strict=True):
        yield {"length": length, "prize": int(rng.integers(3, 50)), "gamma": gamma}
    for length in (4, 2):
        yield {"length": length, "prize": -int(rng.integers(3, 50)), "gamma": 0.5}


def corridor_values(
    length: int,
    prize: float,
    gamma: float,
    *,
    taken: Callable[[float], float] = lambda prize: max(prize, 0),
    late: int = 0,
    worth: Callable[..., float] = lambda prize, g, delay: prize * g**delay,
    delays: Callable[[int], Iterable[int]] = lambda n: reversed(range(n)),
    end: Callable[[float], list[float]] = lambda prize: [0],
) -> list[float]:
    walk = [worth(taken(prize), gamma, delay + late) for delay in delays(length - 1)]
    return [float(value) for value in [*walk, *end(taken(prize))]]


def _cut_at_each_step(prize: float, gamma: float, delay: int) -> float:
    """Walking back in an array of whole numbers, which cuts each value before it is read."""
    return int(gamma * _cut_at_each_step(prize, gamma, delay - 1)) if delay else prize


EXERCISE = source.exercise(
    reference=corridor_values,
    cases=cases,
    may_not_call=[solve, value_iteration, evaluate],
    mistakes=[
        source.mistake(
            "pays_fine",
            Swap(taken=lambda prize: prize),
            shows=lambda answer, length, prize, gamma: answer[length - 2] == prize < 0,
        ),
        source.mistake("fine_as_prize", Swap(taken=abs)),
        source.mistake("no_terminal", Swap(end=lambda prize: [])),
        source.mistake(
            "terminal_prize",
            Swap(end=lambda prize: [prize], late=1),
            Swap(end=lambda prize: [prize]),
            shows=lambda answer, length, prize, gamma: (
                len(answer) == length and answer[-1] == prize
            ),
        ),
        source.mistake("backwards", Swap(then=lambda values, *_: values[::-1])),
        source.mistake("from_the_start", Swap(delays=range)),
        source.mistake("start_only", Swap(then=lambda values, *_: values[0])),
        source.mistake("discounted_too_often", Swap(late=1), Swap(late=2)),
        NO_GAMMA.made_by(Swap(worth=lambda prize, g, delay: prize)),
        source.mistake(
            "no_power",
            Swap(worth=lambda prize, g, delay: prize * g),
            Swap(worth=lambda prize, g, delay: prize * g if delay else prize),
            Swap(worth=lambda prize, g, delay: prize * g * delay),
        ),
        source.mistake(
            "filled_forwards",
            *(
                Swap(worth=lambda prize, g, delay, k=k: prize * g**delay * (delay < k))
                for k in (1, 2)
            ),
        ),
        source.mistake("prize_lost", Swap(taken=lambda prize: 0)),
        source.mistake("smaller_taken", Swap(taken=lambda prize: min(prize, 0))),
        source.mistake(
            "paid_every_move",
            Swap(worth=lambda prize, g, delay: sum(prize * g**k for k in range(delay + 1))),
        ),
        source.mistake(
            "discounted_too_little",
            Swap(late=-1),
            Swap(worth=lambda prize, g, delay: prize / g**delay),
        ),
        source.mistake("power_misplaced", Swap(worth=lambda prize, g, delay: (prize * g) ** delay)),
        source.mistake(
            "start_missed",
            Swap(then=lambda values, *_: [0.0, *values[1:]] if len(values) > 2 else values),
        ),
        source.mistake("length", Swap(length=lambda n: n + 1), Swap(length=lambda n: n - 1)),
        INTEGER_ARRAY.made_by(Swap(worth=_cut_at_each_step)),
    ],
)
