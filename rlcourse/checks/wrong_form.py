"""Mistakes in the form of an answer, which can be made in any exercise.

Each `shows` here is given the answer and the expected one.
"""

import math
import re
from collections.abc import Sequence
from typing import Any

from rlcourse.checks.compare import floats, has_nan, numbers_in, same, shape
from rlcourse.checks.mistake import Mistake
from rlcourse.checks.plain_data import Other, to_plain_data
from rlcourse.checks.trial import Trial
from rlcourse.messages import Words, message


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def _is_row(value: Any) -> bool:
    return isinstance(value, list | tuple)


def _has_extras(answer: Any, expected: Any) -> bool:
    if not isinstance(answer, tuple):
        return False
    starts_right = isinstance(expected, tuple) and same(expected, answer[: len(expected)])
    return starts_right or any(same(expected, part) for part in answer)


EMPTY = Mistake.from_message(
    "wrong_form.empty",
    shows=lambda answer, expected: answer in ([], (), {}, set()) and bool(expected),
)
FORMS = [
    Mistake.from_message("wrong_form.no_return", shows=lambda answer, expected: answer is None),
    Mistake.from_message(
        "wrong_form.not_called",
        shows=lambda answer, expected: (
            isinstance(answer, Other) and re.search("function|method", answer.kind)
        ),
    ),
    Mistake.from_message(
        "wrong_form.an_object",
        shows=lambda answer, expected: isinstance(answer, Other) and ">" not in answer.kind,
    ),
    Mistake.from_message("wrong_form.nan", shows=lambda answer, expected: has_nan(answer)),
    Mistake.from_message(
        "wrong_form.infinite", shows=lambda answer, expected: any(map(math.isinf, floats(answer)))
    ),
    Mistake.from_message(
        "wrong_form.text",
        shows=lambda answer, expected: isinstance(answer, str) and not isinstance(expected, str),
    ),
    Mistake.from_message("wrong_form.extras", shows=_has_extras),
    Mistake.from_message(
        "wrong_form.dictionary",
        shows=lambda answer, expected: isinstance(answer, dict) and _is_row(expected),
    ),
    Mistake.from_message(
        "wrong_form.not_a_dictionary",
        shows=lambda answer, expected: isinstance(expected, dict) and not isinstance(answer, dict),
    ),
    Mistake.from_message(
        "wrong_form.not_true_or_false",
        shows=lambda answer, expected: isinstance(expected, bool) and answer not in (True, False),
    ),
    Mistake.from_message(
        "wrong_form.commas",
        shows=lambda answer, expected: _is_number(expected) and isinstance(answer, tuple),
    ),
    Mistake.from_message(
        "wrong_form.one_number",
        shows=lambda answer, expected: (
            _is_number(expected) and isinstance(answer, list | set | dict)
        ),
    ),
    Mistake.from_message(
        "wrong_form.only_one",
        shows=lambda answer, expected: (
            _is_number(answer) and isinstance(expected, list | tuple | set)
        ),
    ),
    Mistake.from_message(
        "wrong_form.unordered",
        shows=lambda answer, expected: isinstance(answer, set) and _is_row(expected),
    ),
    EMPTY,
    Mistake.from_message(
        "wrong_form.extra_axis",
        shows=lambda answer, expected: (
            len(shape(answer)) > len(shape(expected)) == 1 and _is_number(expected[0])
        ),
    ),
    Mistake.from_message(
        "wrong_form.too_few",
        shows=lambda answer, expected: (
            _is_row(answer) and _is_row(expected) and len(answer) < len(expected)
        ),
    ),
    Mistake.from_message(
        "wrong_form.too_many",
        shows=lambda answer, expected: (
            _is_row(answer) and _is_row(expected) and len(answer) > len(expected)
        ),
    ),
]
UNCHANGED = Mistake.from_message("wrong_form.unchanged")
CONSTANT = Mistake.from_message("wrong_form.constant")


def form_mistakes(trial: Trial) -> list[Mistake]:
    """The first thing that is wrong with the form of this answer, if anything is."""
    for mistake in FORMS:
        if mistake.shows and mistake.shows(trial.answer, trial.expected):
            return [mistake]
    return []


def fails_only_when(trials: Sequence[Trial]) -> list[Mistake]:
    """An answer that is right but for one action, or one value of `done`, or gamma 0 or 1."""
    wrong = [trial for trial in trials if not trial.right]
    for name in ("action", "done", "gamma"):
        value = wrong[0].case.get(name)
        if not _is_number(value) or (name == "gamma" and value not in (0, 1)):
            continue
        alike = [trial for trial in trials if trial.case.get(name) == value]
        is_most = len(wrong) > max(len(alike) / 2, 0 if name == "gamma" else 3)
        if is_most and set(wrong) <= set(alike) and len(alike) < len(trials) - 2:
            filled = {
                code: text.format(name=name, value=value)
                for code, text in message("wrong_form.only_when").by_language.items()
            }
            return [Mistake("only_when", Words(**filled))]
    return []


def did_no_work(trials: Sequence[Trial]) -> Mistake | None:
    """The mistake of a function that always hands back an argument, or one fixed answer."""
    if len(trials) < 3 or any(trial.broke or trial.answer is None for trial in trials):
        return None
    for name in trials[0].case:
        if all(trial.gave(to_plain_data(trial.case[name])) for trial in trials):
            return UNCHANGED
    answers = [trial.answer for trial in trials]
    if all(answer in ([], set(), {}, ()) for answer in answers):
        return EMPTY
    if len(set(numbers_in(answers))) == 1:
        return CONSTANT
    is_fixed = numbers_in(answers[0]) and all(answer == answers[0] for answer in answers)
    return CONSTANT if is_fixed else None
