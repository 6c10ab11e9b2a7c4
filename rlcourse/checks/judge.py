"""Decide from plain data whether an answer is right.

`check` and `rlcourse grade` both end here.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rlcourse.checks.attempt import Attempt
from rlcourse.checks.diagnose import diagnose
from rlcourse.checks.exercise import Case, Exercise
from rlcourse.checks.general_mistakes import INPUT_CHANGED
from rlcourse.checks.mistake import Mistake
from rlcourse.checks.trial import Trial

_OWN_CAUSE = ("not_function", "unwritten", "slow_recursion", "borrowed", "looped", "flooded")


@dataclass(frozen=True)
class Verdict:
    exercise: Exercise
    status: str
    """passed, blank (not attempted) or wrong."""
    case: Case = field(default_factory=dict)
    """The first case that fails, which is the smallest."""
    attempt: Attempt = Attempt()
    mistakes: tuple[Mistake, ...] = ()
    """The known mistakes that the answer makes."""

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def named(self) -> list[str]:
        """The keys of the mistakes, and of a problem that is its own cause, such as "borrowed"."""
        problems: list[str] = [self.attempt.problem] if self.attempt.problem in _OWN_CAUSE else []
        return [*(mistake.key for mistake in self.mistakes), *problems]


def judge(exercise: Exercise, cases: Sequence[Case], attempts: Sequence[Attempt]) -> Verdict:
    """An answer passes only if every case has an attempt, and every attempt is right."""
    trials = [Trial(exercise, *pair) for pair in zip(cases, attempts, strict=False)]
    for trial in trials:
        if trial.attempt.problem == "blank":
            return Verdict(exercise, "blank")
        if not trial.right:
            mistakes = diagnose(exercise, trials) + _spoiled(trials)
            return Verdict(exercise, "wrong", trial.case, trial.attempt, mistakes)
    if len(trials) < len(cases):
        return Verdict(exercise, "wrong", cases[len(trials)], Attempt(problem="endless"))
    for trial in trials:
        if mistakes := _spoiled([trial]):
            return Verdict(exercise, "wrong", trial.case, trial.attempt, mistakes)
    return Verdict(exercise, "passed")


def _spoiled(trials: Sequence[Trial]) -> tuple[Mistake, ...]:
    changed = any(t.attempt.changed and not t.exercise.may_change_input for t in trials)
    return (INPUT_CHANGED,) if changed else ()
