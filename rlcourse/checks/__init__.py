"""What a learner calls in an exercise notebook: `check`, `hint`, `last_case` and `progress`."""

from collections import Counter
from collections.abc import Sequence
from textwrap import fill
from typing import Any

from rlcourse.checks import handout
from rlcourse.checks.explain import explain
from rlcourse.checks.record import examine, has_failed, last_case, progress, remember
from rlcourse.messages import say

__all__ = ["CheckFailed", "NotAttempted", "check", "examine", "hint", "last_case", "progress"]

_hints_given: Counter[str] = Counter()


class CheckFailed(AssertionError):
    """The answer does not pass. The message is the diagnosis."""

    def __init__(self, message: str, mistakes: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.mistakes = list(mistakes)
        """The keys of the slips that the message names, such as ["no_gamma", "done_ignored"]."""

    def _render_traceback_(self) -> list[str]:
        """Have Jupyter show the diagnosis alone, with none of the checker's own frames."""
        lines = str(self).splitlines()  # left to itself, Jupyter breaks them in mid-word
        return [line if line.startswith(" ") else fill(line, 88) for line in lines]


class NotAttempted(CheckFailed):
    """There is no answer yet."""


def check(exercise_id: str, answer: Any) -> None:
    """Say that the answer is right, or raise `CheckFailed` with what is wrong."""
    verdict = examine(handout.find(exercise_id), answer)
    remember(answer, verdict)
    if verdict.status == "blank":
        raise NotAttempted(explain(verdict))
    is_sealed = handout.is_sealed(verdict.exercise)
    if verdict.passed:
        print(say("homework.right_form", id=exercise_id) if is_sealed else explain(verdict))
        return
    if is_sealed:
        raise CheckFailed(f"✗ {exercise_id}: {handout.opened[0].form_wanted(exercise_id)}")
    advice = [
        say("check.helper_first", helper=name)
        for name in verdict.attempt.called.split()
        if name != exercise_id and has_failed(name)
    ]
    advice.append(say("check.try_case" if verdict.case else "check.try_hint", id=exercise_id))
    raise CheckFailed("\n\n".join([explain(verdict), *advice]), verdict.named)


def hint(exercise_id: str) -> None:
    """Print a hint. Each call adds a stronger one, until there are no more."""
    hints = [words.say() for words in handout.find(exercise_id).hints]
    if not hints:
        print(say("homework.no_hint"))
    _hints_given[exercise_id] += 1
    for number, text in enumerate(hints[: _hints_given[exercise_id]], 1):
        print(fill(say("check.hint", number=number, total=len(hints), text=text), 88))
