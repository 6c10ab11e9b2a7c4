"""Every exercise accepts right answers, names wrong ones, and has its hints.

The answers are in answers/, a file for each lesson: RIGHT maps an exercise to a list of answers,
and WRONG maps it to an answer for a mistake's key, or for two keys with a space between.
"""

import os
from contextlib import suppress
from importlib import import_module
from inspect import signature

import numpy as np
import pytest
from variants import Edited, worked

import rlcourse as rl
from rlcourse import bank
from rlcourse.bank.source import Source
from rlcourse.checks import CheckFailed, examine
from rlcourse.checks.attempt import Attempt, arguments, attempt
from rlcourse.checks.explain import explain
from rlcourse.checks.judge import judge
from rlcourse.checks.plain_data import to_json
from rlcourse.messages import LANGUAGES, speaking

DRAWS = int(os.environ.get("RLCOURSE_DRAWS", 8))
ANSWERS = {
    exercise.id: import_module(f"answers.lesson{name[:2]}")
    for name, exercises in bank.assignments().items()
    for exercise in exercises
}
each_exercise = pytest.mark.parametrize("name", ANSWERS)


def right_answers(name):
    """An exercise with no Python needs no entry in answers/: its worked answer serves."""
    path = bank.files()[name]
    if path.with_suffix(".py").exists() or name in ANSWERS[name].RIGHT:
        return ANSWERS[name].RIGHT[name]
    return [worked(path.parent.name)[0][name]]


@each_exercise
def test_right_answers_pass_on_every_draw(name):
    exercise = bank.find(name)
    assert right_answers(name)
    for answer in right_answers(name):
        assert examine(exercise, answer, seed=1).passed
        for seed in range(2, DRAWS if exercise.cases else 0):
            fresh = list(exercise.cases(np.random.default_rng(seed)))
            verdict = judge(exercise, fresh, attempt(exercise, answer, fresh))
            assert fresh
            assert verdict.passed, f"seed {seed}: {explain(verdict)}"


@each_exercise
def test_the_fixed_cases_tell_the_mistakes_apart(name):
    """Some version of each mistake fails, and is not taken for one that is listed before it."""
    exercise = bank.find(name)
    cases, named = exercise.fixed_cases, set()
    for mistake in exercise.mistakes:
        for wrong in exercise.wrong_functions(mistake):
            attempts = [played(wrong, case) for case in cases]
            assert mistake.raises or any(not made.problem for made in attempts), mistake
            if mistake.key not in named:
                named.update(judge(exercise, cases, attempts).named)
    assert {m.key for m in exercise.mistakes if m.wrong} <= named


def played(wrong, case):
    """The attempt that a learner who wrote this wrong function would make."""
    try:
        with np.errstate(all="ignore"):
            return Attempt(to_json(wrong(*arguments(case))))
    except TimeoutError:
        return Attempt(problem="endless")
    except (ArithmeticError, LookupError, ValueError) as error:
        return Attempt(problem="error", detail=f"{type(error).__name__}: {error}")


@pytest.mark.parametrize(
    ("name", "key"), [(name, key) for name in ANSWERS for key in ANSWERS[name].WRONG.get(name, {})]
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_mistake_fails_and_is_named(name, key):
    """The fixed cases alone must catch it, so that it never passes by luck."""
    exercise = bank.find(name)
    fixed = exercise.fixed_cases
    wrong = ANSWERS[name].WRONG[name][key]
    answer = wrong.answer(name) if isinstance(wrong, Edited) else wrong
    attempts = attempt(exercise, answer, fixed, seconds=1)
    verdict = judge(exercise, fixed, attempts)
    assert verdict.status == "wrong"
    assert set(key.split()) <= set(verdict.named)
    for language in LANGUAGES:
        with speaking(language):
            assert all(mistake.words.say() in explain(verdict) for mistake in verdict.mistakes)


@each_exercise
def test_every_mistake_has_an_example(name):
    """The two tests above try the examples of WRONG and of Python. The build tries the TOML's."""
    mistakes, written = bank.find(name).mistakes, Source.of(bank.files()[name]).tables("mistakes")
    shown = {key for keys in ANSWERS[name].WRONG.get(name, {}) for key in keys.split()}
    shown |= {mistake.key for mistake in mistakes if mistake.wrong}
    shown |= {key for key, table in written.items() if "example" in table}
    assert {mistake.key for mistake in mistakes} - shown == set()


@each_exercise
def test_junk_never_passes_and_never_crashes_the_check(name):
    junk = [np.nan, [np.nan] * 3, [], "", "no idea", {}, [[0.123]], 1e300, 10**5000, object()]
    exercise = bank.find(name)
    for value in junk:
        with pytest.raises(CheckFailed):
            rl.check(name, (lambda *_, value=value: value) if exercise.cases else value)


def also_calling(function, right):
    """A right answer, whose only fault is that it enters `function`."""
    needed = [None for p in signature(function).parameters.values() if p.default is p.empty]

    def answer(*case):
        with suppress(Exception):
            next(function(*needed))
        return right(*case)

    return answer


@pytest.mark.parametrize("name", [name for name in ANSWERS if bank.find(name).cases])
def test_the_banks_own_function_is_refused_as_borrowed(name):
    exercise = bank.find(name)
    assert examine(exercise, exercise.reference, seed=1).attempt.problem == "borrowed"
    for function in exercise.may_not_call:
        answer = also_calling(function, ANSWERS[name].RIGHT[name][0])
        assert examine(exercise, answer, seed=1).attempt.problem == "borrowed", function


@pytest.mark.parametrize("name", [name for name in ANSWERS if not bank.find(name).cases])
def test_the_banks_own_value_passes(name):
    """A value shows nothing of where it came from. The sandbox keeps it from a graded notebook."""
    exercise = bank.find(name)
    assert examine(exercise, exercise.reference()).passed


@each_exercise
@pytest.mark.parametrize("language", LANGUAGES)
def test_there_are_two_or_three_hints(name, language):
    with speaking(language):
        assert len({hint.say() for hint in bank.find(name).hints}) in (2, 3)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_failing_check_does_not_show_the_world_that_solves_late_switch(language):
    exercise = bank.find("late_switch")
    lump = exercise.reference()[0][0][0][2]
    for answer in ANSWERS["late_switch"].WRONG["late_switch"].values():
        with speaking(language):
            assert str(lump)[:5] not in explain(examine(exercise, answer, seed=1))
