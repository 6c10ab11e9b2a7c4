"""The terms that a promised accuracy costs."""

import math
from collections.abc import Callable

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import Swap

source = Source.of(__file__)

STATES, ACTIONS, OUTCOMES = 200_000, 6, 4


def cost(
    terms: int = STATES * ACTIONS * OUTCOMES,
    shrink: float = 50 / 0.01,
    whole: Callable[[float], float] = math.ceil,
) -> float:
    """`shrink` is how many times smaller the error must become."""
    return terms * whole(math.log(shrink) / math.log(1 / 0.95))


def _whole_sweeps(answer: float) -> bool:
    return answer > 0 and answer % (STATES * ACTIONS * OUTCOMES) == 0


EXERCISE = source.exercise(
    reference=cost,
    mistakes=[
        source.mistake(
            "not_rounded_up",
            Swap(whole=math.floor),
            Swap(whole=float),
            shows=lambda answer: math.isclose(answer, cost(whole=float), rel_tol=1e-4),
        ),
        source.mistake("one_sweep", Swap(whole=lambda sweeps: 1)),
        source.mistake(
            "dense",
            Swap(terms=STATES * ACTIONS * STATES),
            Swap(terms=STATES * ACTIONS * STATES * OUTCOMES),
        ),
        source.mistake(
            "too_few_terms",
            *(
                Swap(terms=n)
                for n in (
                    1,
                    STATES,
                    STATES * ACTIONS,
                    STATES * OUTCOMES,
                    STATES * (ACTIONS + OUTCOMES),
                )
            ),
        ),
        source.mistake("first_error", Swap(shrink=1 / 0.01)),
        source.mistake("divided_again", Swap(shrink=1000 / 0.01)),
        source.mistake("other_sweeps", shows=_whole_sweeps),
    ],
)
