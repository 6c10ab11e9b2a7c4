"""What this notebook's checks have found, and two views of it: `progress` and `last_case`."""

import re
import sys
from collections.abc import Callable, Mapping
from inspect import ismodule
from typing import Any, NamedTuple

from rlcourse import bank, error_advice
from rlcourse.checks import counting, examine
from rlcourse.checks.attempt import arguments
from rlcourse.checks.exercise import Exercise
from rlcourse.checks.judge import Verdict
from rlcourse.checks.packing import pack, unpack
from rlcourse.messages import say
from rlcourse.notebook import handout


class Check(NamedTuple):
    answer: Any
    verdict: Verdict
    helpers: dict[str, Any]
    """The functions and modules that the answer could use at the time."""
    cells_before: int
    """How many cells had been run."""


_checks: dict[str, Check] = {}
"""The latest check of each exercise, the very latest last."""
_failed: dict[str, Verdict] = {}
"""The latest check that each function failed, in the same order."""


def remember(answer: Any, verdict: Verdict) -> None:
    name, names = verdict.exercise.id, counting.globals_of(answer)
    helpers = {key: value for key, value in names.items() if _is_helper(value)}
    _checks.pop(name, None)
    _checks[name] = Check(answer, verdict, helpers, len(error_advice.cells_run))
    if verdict.case:
        _failed.pop(name, None)
        _failed[name] = verdict


def has_failed(exercise_id: str) -> bool:
    """Did this exercise fail its latest check?"""
    return exercise_id in _checks and not _checks[exercise_id].verdict.passed


def forget() -> None:
    """Start again, as a new kernel does."""
    _checks.clear()
    _failed.clear()
    error_advice.failed_code.clear()


def last_case() -> list[Any]:
    """The arguments on which a check last failed: `sweep(*rl.last_case())`.

    They are for the function that the line names. If it has failed no check, they are its first
    case. A cell that calls this is for trying things, so an error in it does not stop Run All.
    """
    error_advice.excuse_this_cell()
    groups = [*bank.assignments().values(), *(h.exercises.values() for h in handout.opened)]
    functions = {exercise.id: exercise for group in groups for exercise in group if exercise.cases}
    named = sys._getframe(1).f_code.co_names
    checked = [name for name in _checks if name in functions]
    likeliest = [*checked, *_failed]  # the latest last
    likeliest += [name for name in functions if name in named and name not in likeliest]
    if not likeliest:
        raise ValueError(say("progress.no_case"))
    name = [name for name in likeliest if name in named] or likeliest
    failure = _failed.get(name[-1])
    return arguments(failure.case if failure else functions[name[-1]].fixed_cases[0])


def progress(assignment: str, answers: Mapping[str, Any]) -> None:
    """Print what each exercise of a notebook would score. `answers` is usually `globals()`."""
    if handout.opened and handout.opened[0].name == assignment:
        return _handouts_progress(handout.opened[0], answers)
    exercises = bank.exercises_of(assignment)
    width, not_run = max(len(exercise.id) for exercise in exercises), _not_run(exercises, answers)
    score = 0.0
    for exercise, (status, remark) in zip(exercises, standing(exercises, answers), strict=True):
        key = "progress.not_run" if exercise.id in not_run else f"check.progress.{status}"
        print(f"{say(key, id=exercise.id.ljust(width), points=exercise.points)}  {remark}".strip())
        score += exercise.points * (status == "passed")
    total = sum(exercise.points for exercise in exercises if exercise.id not in not_run)
    if not not_run:
        print(say("check.progress.total", score=f"{score:g}", total=f"{total:g}"))
        return None
    if total:
        print(say("progress.of_those_run", score=f"{score:g}", total=f"{total:g}"))
    print(say("progress.run_all"))
    return None


def _not_run(exercises: list[Exercise], names: Mapping[str, Any]) -> set[str]:
    """In Jupyter, the exercises whose cells this kernel has not run. They may well be solved."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not shell or names is not shell.user_ns:
        return set()
    unknown = {exercise.id for exercise in exercises} - names.keys() - _checks.keys()
    code = "\n".join(error_advice.code_run)
    return {name for name in unknown if not _defines(code, name) and f'check("{name}"' not in code}


def _handouts_progress(sheet: handout.Handout, answers: Mapping[str, Any]) -> None:
    """A handout's checks cannot know the marks, so this shows only what is answered."""
    results = dict(
        zip(sheet.exercises, standing([*sheet.exercises.values()], answers), strict=True)
    )
    width, not_run = max(map(len, sheet.questions)), _not_run([*sheet.exercises.values()], answers)
    for name in sheet.questions:
        status, remark = results.get(name, ("written", ""))
        if status in ("passed", "wrong") and handout.is_sealed(sheet.exercises[name]):
            status = "form" if status == "passed" else "no_form"
        key = "progress.not_run" if name in not_run else f"progress.in_a_handout.{status}"
        print(f"{say(key, id=name.ljust(width))}  {remark}".strip())
    print(say("progress.run_all") if not_run else say("progress.marked_later"))


def standing(exercises: list[Exercise], names: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Check every answer afresh. Each gets its status, and a remark if that needs one."""
    answers: dict[str, Any] = {}
    verdicts: list[Verdict] = []
    results = []
    for exercise in exercises:
        check = _checks.get(exercise.id)
        if check and _is_reused(check, {other.id for other in exercises}):
            results.append((check.verdict.status, ""))
            continue
        old = check.answer if check else None
        answer = counting.last_definition(exercise, old, names.get(exercise.id))
        answers[exercise.id], namespace = answer, counting.globals_of(answer)
        had = check.helpers if check else {}
        displaced = {name: had[name] for name in had if not _is_helper(namespace.get(name))}
        with counting.swapped(namespace, displaced):
            verdict = examine(exercise, answer)
            used = _passes_with(counting.wrong_helpers(verdict, verdicts), exercise, answers)
        verdicts.append(verdict)
        if used:
            results.append(("passed", say("progress.carried", helpers=", ".join(used))))
        elif not verdict.passed and check and answer is check.answer and _still_stands(check):
            results.append(("passed", say("progress.at_its_check")))
        elif verdict.status == "blank" and _cell_failed(exercise.id):
            results.append(("wrong", say("progress.cell_failed")))
        else:
            results.append((verdict.status, ""))
    return results


def _cell_failed(name: str) -> bool:
    """Did a cell that was to define this name end in an error? Its code may not even parse."""
    return any(_defines(code, name) for code in error_advice.failed_code.values())


def _defines(code: str, name: str) -> bool:
    return bool(re.search(rf"(?m)^\s*(def\s+{re.escape(name)}\b|{re.escape(name)}\s*=)", code))


def _passes_with(helpers: list[Exercise], exercise: Exercise, answers: dict[str, Any]) -> list[str]:
    """Try an answer again with these functions lent. If it passes, name those that it used."""
    used: set[str] = set()

    def lend(helper: Exercise) -> Callable[..., Any]:
        def ask(given: list[Any]) -> Any:
            used.add(helper.id)
            return unpack(counting.lent_result(helper, pack(given, given), given), given)

        return counting.stand_in(answers[helper.id], ask)

    answer = answers[exercise.id]
    with counting.swapped(
        counting.globals_of(answer), {helper.id: lend(helper) for helper in helpers}
    ):
        return sorted(used) if helpers and examine(exercise, answer).passed else []


def _is_reused(check: Check, exercise_ids: set[str]) -> bool:
    """Was this a value, whose name a cell has since used for other work?"""
    exercise, since = check.verdict.exercise, slice(check.cells_before, None)
    if exercise.cases or check.verdict.status == "blank":
        return False
    cells = zip(error_advice.cells_run[since], error_advice.code_run[since], strict=False)
    others = exercise_ids - {exercise.id}
    return any(counting.reuses(exercise.id, code, cell_id in others) for cell_id, code in cells)


def _still_stands(check: Check) -> bool:
    """Would a run from top to bottom pass this function where its check stands?

    It would if it did, and no cell that ran before that check has been run again since.
    """
    run = error_advice.cells_run
    before, since = set(run[: check.cells_before]), set(run[check.cells_before :])
    is_function = check.verdict.exercise.cases is not None
    return is_function and check.verdict.passed and bool(since) and before & since <= {None}


def _is_helper(value: object) -> bool:
    return callable(value) or ismodule(value)
