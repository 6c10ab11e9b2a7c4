"""The sweeps that a patient agent needs."""

import math
from functools import partial

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import Swap

from ..shared.counts import COUNT_MISTAKES, sweeps_needed

source = Source.of(__file__)

count = partial(sweeps_needed, 0.99, 100, 0.001)

EXERCISE = source.exercise(
    reference=count,
    mistakes=[
        *COUNT_MISTAKES,
        source.mistake("other_gamma", Swap(rate=lambda g: math.log(0.9))),
        source.mistake("too_few", shows=lambda k: 0 <= k < count()),
        source.mistake("too_many", shows=lambda k: k > count()),
    ],
)
