"""The average reward of mending every leak."""

from rlcourse.bank.source import Source
from rlcourse.checks.plain_data import Other

source = Source.of(__file__)

EXERCISE = source.exercise(
    mistakes=[source.mistake("no_reward", shows=lambda answer: answer == Other("LongRun"))]
)
