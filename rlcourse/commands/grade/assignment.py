"""An assignment, as a value that the ledger stores."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from rlcourse import bank
from rlcourse.commands.grade.marks import Mark
from rlcourse.messages import LANGUAGES
from rlcourse.paths import ROOT


@dataclass(frozen=True)
class Question:
    id: str
    points: float
    written: bool = False
    """Whether a person marks it. The total stays open until they have."""


@dataclass(frozen=True)
class Assignment:
    name: str
    questions: tuple[Question, ...]
    handouts: dict[str, Any]
    """The notebook as it was handed out, in each language that it has."""
    master: str = ""
    """The text of the instructor's master notebook, if the assignment is their own."""

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    def earned(self, marks: Iterable[Mark]) -> float:
        passed = {mark.id for mark in marks if mark.status == "passed"}
        return sum(question.points for question in self.questions if question.id in passed)

    def handout(self, language: str) -> Any:
        return self.handouts.get(language) or next(iter(self.handouts.values()))


@cache
def course_assignments() -> dict[str, Assignment]:
    """The course's own exercise notebooks, by name."""
    found = {}
    for name, exercises in bank.assignments().items():
        paths = {code: ROOT / "exercises" / code / f"{name}.ipynb" for code in LANGUAGES}
        handouts = {code: json.loads(p.read_bytes()) for code, p in paths.items() if p.exists()}
        if handouts:
            questions = tuple(Question(exercise.id, exercise.points) for exercise in exercises)
            found[name] = Assignment(name, questions, handouts)
    return found
