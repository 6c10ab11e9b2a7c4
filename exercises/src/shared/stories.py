"""What the exercises that ask for a model have in common. checks/model.py compares models."""

from collections.abc import Hashable

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import ENDLESS
from rlcourse.checks.plain_data import Other

source = Source.of(__file__)

Outcomes = list[tuple[float, Hashable, float]]

NO_LIMIT = source.mistake("no_limit", raises=f"{ENDLESS}|^ValueError: .*max_states")

NOT_A_WORLD = [
    source.mistake("solved", shows=lambda answer, *_: answer in (Other("Result"), Other("Plan"))),
    source.mistake("not_built", shows=lambda answer, *_: isinstance(answer, tuple | list | dict)),
]
