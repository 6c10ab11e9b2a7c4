"""The checker. It knows no lesson: it is given an `Exercise` and an answer."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

from rlcourse.checks import attempt, judge
from rlcourse.checks.exercise import Exercise


def examine(exercise: Exercise, answer: Any, seed: int | None = None) -> judge.Verdict:
    """Draw cases, run the answer on them, and judge what it gave."""
    cases = exercise.draw(seed)
    return judge.judge(exercise, cases, attempt.attempt(exercise, answer, cases))


class CheckFailed(AssertionError):
    """The answer does not pass. The message is the diagnosis."""

    def __init__(self, message: str, mistakes: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.mistakes = list(mistakes)
        """The keys of the mistakes that the message names, such as ["no_gamma"]."""

    def _render_traceback_(self) -> list[str]:
        """Have Jupyter show the diagnosis alone, with none of the checker's own frames."""
        lines = str(self).splitlines()  # left to itself, Jupyter breaks them in mid-word
        return [line if line.startswith(" ") else fill(line, 88) for line in lines]


class NotAttempted(CheckFailed):
    """There is no answer yet."""
