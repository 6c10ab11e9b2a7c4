"""The checks of an instructor's handout, made from the data in one of its cells.

That data holds no reference. A function comes with the results of its visible cases. A value
comes with nothing but its form, so its check cannot be used to search for it.
"""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from html import escape
from importlib import import_module
from typing import TYPE_CHECKING, Any

from rlcourse import bank
from rlcourse.checks.attempt import arguments
from rlcourse.checks.exercise import Case, Exercise, Mistake
from rlcourse.checks.packing import pack, unpack
from rlcourse.checks.plain_data import Other
from rlcourse.checks.reading import read_typed
from rlcourse.messages import Words, say

if TYPE_CHECKING:
    from rlcourse.checks.drill import Problem

STUDENT_ID = "student_id"


@dataclass(frozen=True)
class _Shown:
    """A drill's question as a notebook shows it. It is only words, and holds no answer."""

    html: str
    text: str

    def _repr_html_(self) -> str:
        return self.html

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/html": self.html, "text/plain": self.text}

    def __repr__(self) -> str:
        return self.text


class Handout:
    def __init__(self, name: str, questions: Sequence[dict[str, Any]]) -> None:
        self.name, self.questions = name, {question["id"]: question for question in questions}
        self.exercises = {
            question["id"]: self._exercise(question)
            for question in questions
            if question["kind"] not in ("text", "code")
        }
        self._parts: dict[str, dict[str, Sequence[str]]] = {}
        """For each drill that has been shown: its answer's labels, each with its choices if any."""

    def show(self, name: str, student_id: object) -> _Shown | None:
        """A drill's question, with this student's own numbers."""
        from rlcourse.bank import drills

        question, typed = self.questions[name], plain_id(student_id)
        if fingerprint(question["drill"]) != question["fingerprint"]:
            raise ValueError(say("homework.other_version"))
        if not typed:
            print(say("homework.no_id"))
            return None
        problem = drills.find(question["drill"]).problem(drill_seed(self.name, name, typed))
        self._parts[name] = {label: problem.choices.get(label, ()) for label in problem.answer}
        remarks = [*self.form_wanted(name).splitlines(), say("homework.whose", id=typed)]
        html = problem.html() + "".join(f"<p>{escape(line)}</p>" for line in remarks)
        return _Shown(html, "\n".join([question_text(problem), *remarks]))

    def form_wanted(self, name: str) -> str:
        """In words, the form that a value's answer must have."""
        if parts := self._parts.get(name):
            blanks = ", ".join(f"<{label}>" for label in parts)
            form = f"{name} = [{blanks}]" if len(parts) > 1 else f"{name} = {blanks}"
            labels = defaultdict(list)
            for label, words in parts.items():
                if words:
                    labels[", ".join(f'"{word}"' for word in words)].append(label)
            choices = [
                say("homework.choices", label=", ".join(labels[c]), choices=c) for c in labels
            ]
            return "\n".join([say("homework.how", form=form), *choices])
        if kind := self.questions[name].get("form"):
            return say("homework.how", form=say(f"homework.form.{kind}"))
        return say("homework.no_id")

    def _has_form(self, name: str, answer: Any) -> bool:
        if parts := self._parts.get(name):
            given = answer if isinstance(answer, list | tuple) else [answer]
            return len(given) == len(parts) and all(
                str(part).strip().casefold() in map(str.casefold, choices)
                if choices
                else form_of(read_typed(part)) == "number"
                for choices, part in zip(parts.values(), given, strict=True)
            )
        form = self.questions[name].get("form")
        return bool(form) and form in (form_of(answer), form_of(read_typed(answer)))

    def _exercise(self, question: dict[str, Any]) -> Exercise:
        name, points = question["id"], question["points"]
        if question["kind"] == "exercise":
            course = bank.find(name)
            if course.cases:
                return replace(course, points=points)
            question["hints"] = [hint.by_language for hint in course.hints]
        hints = [Words(**words) for words in question.get("hints", ())]
        if question["kind"] != "function":
            return Exercise(name, points, "", hints=hints, accepts=partial(self._has_form, name))
        cases, package = unpack(question["cases"]), import_module("rlcourse")
        return Exercise(
            name,
            points,
            _table(cases, question["results"]),
            cases,
            mistakes=[
                Mistake(f"own_{number}", Words(**words), _table(cases, results))
                for number, (words, results) in enumerate(question["mistakes"], 1)
            ],
            hints=hints,
            may_not_call=[getattr(package, public) for public in question["may_not_call"]],
            **question["options"],
        )


opened: list[Handout] = []
"""The handout of this notebook, if it is one."""


def handout(name: str, data: str) -> Handout:
    """Let `check`, `hint` and `progress` know a handout's questions. `assign` writes this call."""
    opened[:] = [Handout(name, json.loads(data))]
    return opened[0]


def find(exercise_id: str) -> Exercise:
    """The handout's question with this id, or else the course's."""
    if opened and isinstance(exercise_id, str) and exercise_id in opened[0].exercises:
        return opened[0].exercises[exercise_id]
    return bank.find(exercise_id)


def is_sealed(exercise: Exercise) -> bool:
    """Is this a graded value, whose check sees only its form?"""
    return bool(opened) and not exercise.cases and opened[0].exercises.get(exercise.id) is exercise


def form_of(value: Any) -> str:
    """The form of some plain data, as a key under `homework.form`, or ""."""
    match value:
        case bool():
            return "truth"
        case int() | float():
            return "number"
        case str():
            return "word"
        case list() | tuple() | set():
            return "list"
        case dict():
            return "dictionary"
    return "" if value is None or isinstance(value, Other) else "world"


def plain_id(typed: object) -> str:
    """A student's id, the same however it was typed: 'Ab-০7 ' is 'ab-07'. If there is none, ''."""
    if not isinstance(typed, str | int) or isinstance(typed, bool):
        return ""
    text = unicodedata.normalize("NFKC", str(typed)).casefold()
    kept = (letter for letter in text if unicodedata.category(letter)[0] not in "CZ")
    return "".join(str(unicodedata.decimal(letter, letter)) for letter in kept)


def drill_seed(homework: str, question: str, typed_id: str) -> str:
    return f"{homework}/{question}/{typed_id}"


def fingerprint(drill: str) -> str:
    """Changes if another version of the package would draw other questions from the same seeds."""
    from rlcourse.bank import drills

    answers = [list(drills.find(drill).problem(seed).answer.values()) for seed in range(5)]
    return sha256(json.dumps(answers, default=float).encode()).hexdigest()[:12]


def results_of(function: Callable[..., Any], cases: Sequence[Case]) -> list[Any]:
    """What a handout keeps of a function: its result on each case, or [] where it raises."""
    results: list[Any] = []
    for case in cases:
        try:
            result = function(*arguments(case))
        except Exception:  # a wrong function may fail in any way
            results.append([])
        else:
            results.append([pack(list(result) if isinstance(result, Iterator) else result)])
    return results


def _table(cases: Sequence[Case], results: Sequence[Any]) -> Callable[..., Any]:
    """A function that knows only these results."""
    given = [pack(list(case.values())) for case in cases]
    return lambda *case: unpack(results[given.index(pack(list(case)))][0])


def question_text(problem: "Problem") -> str:
    """A drill's question and its table, as plain text."""
    widths = [max(map(len, column)) for column in zip(*problem.table, strict=True)]
    rows = ("    " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in problem.table)
    return "\n".join([problem.text, *rows])
