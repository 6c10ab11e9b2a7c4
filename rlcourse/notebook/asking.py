"""`rl.ask`: how an instructor sets a question in a master notebook. See docs/homework.md."""

import keyword
import math
import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rlcourse import bank
from rlcourse.checks.attempt import attempt
from rlcourse.checks.exercise import Case, Exercise, Mistake
from rlcourse.checks.explain import explain
from rlcourse.checks.judge import judge
from rlcourse.checks.packing import pack
from rlcourse.checks.plain_data import from_json, to_plain_data
from rlcourse.checks.precision import decimals_for
from rlcourse.messages import Words
from rlcourse.notebook.handout import STUDENT_ID, form_of

TRIAL_DRAWS = 3
_TAKEN = (STUDENT_ID, "homework", "np", "rl")
Text = str | Mapping[str, str]
"""One text, or one for each language: {"en": "...", "bn": "..."}."""


@dataclass(frozen=True)
class Asked:
    """One question of a master."""

    kind: str
    """exercise, function, value, drill, text or code."""
    id: str
    points: float
    exercise: Exercise | None = None
    """How it is graded, unless it is marked by hand."""
    drill: str = ""
    visible: Sequence[Case] = ()
    secrets: Sequence[Any] = ()
    """The objects that no handed-out cell may define."""

    def __post_init__(self) -> None:
        name = self.id
        is_name = isinstance(name, str) and name.isascii() and name.isidentifier()
        if not is_name or keyword.iskeyword(name) or name in _TAKEN:
            raise ValueError(
                f"{name!r} cannot be a question's id. Use a Python name in Latin letters, such as "
                f"best_price, and not one of {', '.join(_TAKEN)}."
            )
        if type(self.points) not in (int, float) or not 0 < self.points < math.inf:
            raise ValueError(f"The points of {name} must be a number above 0, not {self.points!r}.")


class Ask:
    """Each method sets one question, and tries its answer at once."""

    def __init__(self) -> None:
        self.asked: list[Asked] = []

    def exercise(self, name: str, points: float | None = None) -> None:
        """One of the course's exercises. By default it has the course's points."""
        exercise = bank.find(name)
        points = exercise.points if points is None else points
        self._add(Asked("exercise", name, points, replace(exercise, points=points)))

    def function(
        self,
        answer: Callable[..., Any],
        points: float,
        *,
        cases: Any,
        hidden: Any = None,
        hints: Text | Sequence[Text] = (),
        mistakes: Any = (),
        decimals: int = 2,
        tolerance: float = 1e-6,
        may_not_call: Sequence[Callable[..., Any]] = (),
        may_change_input: bool = False,
    ) -> None:
        """A function of your own. Students check it on `cases`, and grading adds `hidden`.

        Each is a list of tuples of arguments, or a function that makes one from a NumPy generator.
        `mistakes` maps what to tell a student to a function that makes that mistake.
        """
        if not callable(answer):
            raise ValueError("Give rl.ask.function your function itself, with no quotes around it.")
        name, wrong = answer.__name__, _pairs(mistakes)
        if not hidden and not callable(cases):
            raise ValueError(
                f"{name} needs hidden cases too. Without them, a student could copy the expected "
                "results from the check, and get full marks."
            )

        def draw(rng: np.random.Generator) -> list[Any]:
            return [*_listed(cases, np.random.default_rng(0)), *_listed(hidden or cases, rng)]

        exercise = Exercise(
            name,
            points,
            answer,
            draw,
            mistakes=_mistakes(wrong),
            hints=_hints(hints),
            decimals=decimals,
            tolerance=tolerance,
            may_not_call=may_not_call,
            may_change_input=may_change_input,
        )
        visible = exercise.fixed_cases[: len(_listed(cases, np.random.default_rng(0)))]
        secrets = [answer, hidden, *(function for _, function in wrong)]
        asked = Asked("function", name, points, visible=visible, secrets=secrets)
        self._add(replace(asked, exercise=_tried_function(exercise, visible, wrong)))

    def value(
        self,
        name: str,
        answer: Any,
        points: float,
        *,
        hints: Text | Sequence[Text] = (),
        mistakes: Any = (),
        decimals: int = 2,
        tolerance: float = 1e-6,
        accepts: Callable[[Any], bool] | None = None,
    ) -> None:
        """A value of your own. `mistakes` maps what to tell a student to their wrong value."""
        wrong = _pairs(mistakes)
        asked = Asked("value", name, points, secrets=[answer, accepts])
        if not form_of(to_plain_data(answer)):
            raise ValueError(f"The answer to {name} must be a number, a word or a collection.")
        exercise = Exercise(
            name,
            points,
            answer,
            mistakes=_mistakes(wrong),
            hints=_hints(hints),
            decimals=decimals_for([to_plain_data(answer)], decimals, tolerance),
            tolerance=tolerance,
            accepts=accepts,
        )
        require_right(exercise, answer, [{}])
        _require_wrong(exercise, wrong, [{}])
        self._add(replace(asked, exercise=exercise))

    def drill(self, drill: str, points: float = 1, *, name: str = "") -> None:
        """A drill, with each student's own numbers. To set one twice, give each a `name`."""
        from rlcourse.bank import drills

        asked = Asked("drill", name or drill, points, drill=drill)
        example = drills.find(drill).exercise(0, points)
        self._add(replace(asked, exercise=replace(example, id=asked.id)))
        print(f"For example: {drills.find(drill).problem(0).text}")

    def written(self, name: str, points: float, *, code: bool = False) -> None:
        """A question that you mark by hand. Its answer is a Markdown cell, or else a code cell."""
        self._add(Asked("code" if code else "text", name, points))

    def _add(self, asked: Asked) -> None:
        self.asked.append(asked)
        print(f"{asked.id} is set. Points: {asked.points:g}.")


def require_right(exercise: Exercise, answer: Any, cases: Sequence[Case]) -> list[Any]:
    """Refuse an instructor's answer that would not get its own marks. Return its results."""
    attempts = attempt(exercise, answer, cases)
    for case, tried in zip(cases, attempts, strict=False):
        if tried.problem or (tried.value is None):
            cause = tried.detail if tried.problem == "error" else _CAUSES.get(tried.problem)
            on_case = f" on the case {tuple(case.values())}" if case else ""
            raise ValueError(f"Your answer to {exercise.id} fails{on_case}: {cause or _NOTHING}")
    if not (verdict := judge(exercise, cases, attempts)).passed:
        raise ValueError(f"Your answer fails its own check.\n{explain(verdict)}")
    return [from_json(tried.value) for tried in attempts]


_NOTHING = "it gives no result."
_CAUSES = {
    "endless": "it does not end.",
    "slow_recursion": "its recursion is too slow.",
    "borrowed": "it calls what students may not call.",
    "flooded": "it prints too much.",
}


def _tried_function(exercise: Exercise, visible: Sequence[Case], wrong: list[Any]) -> Exercise:
    """Try a function and its mistakes. Return its exercise, with the decimals that it needs."""
    if not visible:
        raise ValueError(f"{exercise.id} needs at least one case for students to check against.")
    cases = [case for seed in range(1, TRIAL_DRAWS + 1) for case in exercise.draw(seed)]
    try:
        shown = pack(visible)
        if all(pack(case) in shown for case in cases):
            raise ValueError(f"Every hidden case of {exercise.id} is among the visible ones.")
        pickle.dumps(cases)
    except (TypeError, pickle.PicklingError) as error:
        raise ValueError(f"A case of {exercise.id} cannot be handed out: {error}.") from None
    results = require_right(exercise, exercise.reference, cases)
    decimals = decimals_for(results, exercise.decimals, exercise.tolerance)
    exercise = replace(exercise, decimals=decimals)
    for words, function in wrong:
        if not callable(function):
            raise ValueError(f"The mistake {words!r} needs a function that makes it.")
        if attempt(exercise, function, cases)[-1].timed_out:
            raise ValueError(f"The mistake {words!r} never ends, which would hold up grading.")
    _require_wrong(exercise, wrong, visible)
    return exercise


def _require_wrong(exercise: Exercise, wrong: list[Any], cases: Sequence[Case]) -> None:
    for words, answer in wrong:
        if _passes(exercise, answer, cases):
            advice = " Add a visible case on which it goes wrong." if exercise.cases else ""
            raise ValueError(f"The mistake {words!r} passes the check of {exercise.id}.{advice}")


def _passes(exercise: Exercise, answer: Any, cases: Sequence[Case]) -> bool:
    return judge(exercise, cases, attempt(exercise, answer, cases)).passed


def _listed(cases: Any, rng: np.random.Generator) -> list[Any]:
    return list(cases(rng) if callable(cases) else cases)


def _pairs(mistakes: Any) -> list[tuple[Text, Any]]:
    """A dictionary, or a list of pairs, which can have its words in two languages."""
    return list(mistakes.items() if isinstance(mistakes, Mapping) else mistakes)


def _mistakes(pairs: list[tuple[Text, Any]]) -> list[Mistake]:
    return [Mistake(f"own_{n}", _words(text), wrong) for n, (text, wrong) in enumerate(pairs, 1)]


def _hints(hints: Text | Sequence[Text]) -> list[Words]:
    return [_words(hints)] if isinstance(hints, str | Mapping) else list(map(_words, hints))


def _words(text: Text | Words) -> Words:
    if isinstance(text, Words):
        return text
    return Words(**text) if isinstance(text, Mapping) else Words(en=text)


ask = Ask()
