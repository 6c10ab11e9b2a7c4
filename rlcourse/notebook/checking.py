"""`check` and `hint`, for an exercise of the course or a question of the open handout."""

from collections import Counter
from textwrap import fill
from typing import Any

from rlcourse.checks import CheckFailed, NotAttempted, examine
from rlcourse.checks.explain import explain
from rlcourse.messages import say
from rlcourse.notebook import handout
from rlcourse.notebook.record import has_failed, remember

_hints_given: Counter[str] = Counter()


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
