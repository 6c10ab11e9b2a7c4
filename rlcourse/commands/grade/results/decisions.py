"""What an instructor can decide. The latest decision on a subject holds.

A `submission` is a `Submission.key`, and a `person` is a `Person.key`. The ledger stores these
classes under their names, so never rename one, and give a new field a default.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from rlcourse.commands.grade.results.ledger import Ledger


@dataclass(frozen=True)
class Decision:
    SUBJECT: ClassVar[tuple[str, ...]] = ("submission",)
    """The fields that say what is decided. The other fields say how."""
    TEXT: ClassVar[str]
    """How it is listed, with a blank for each field."""

    @property
    def subject(self) -> Any:
        values = tuple(getattr(self, name) for name in self.SUBJECT)
        return values if len(values) > 1 else values[0]


D = TypeVar("D", bound=Decision)


def latest(ledger: Ledger, kind: type[D]) -> dict[Any, tuple[int, D]]:
    """For each subject, the decision of this kind that holds, with its number in the ledger."""
    return {decision.subject: (number, decision) for number, decision in ledger.numbered(kind)}


def in_force(ledger: Ledger, kind: type[D]) -> dict[Any, D]:
    """For each subject, the decision of this kind that holds."""
    return {decision.subject: decision for decision in ledger.all(kind)}


# Who is who


@dataclass(frozen=True)
class Owner(Decision):
    TEXT = "{submission} belongs to {people}"
    submission: str
    people: tuple[str, ...]
    """Several for a group. With nobody, the submission is withdrawn."""


@dataclass(frozen=True)
class NewPerson(Decision):
    TEXT = "{submission} belongs to a new student, {name}"
    submission: str
    name: str


@dataclass(frozen=True)
class Alias(Decision):
    SUBJECT = ("name",)
    TEXT = 'Files named "{name}" belong to {person}'
    name: str
    person: str


@dataclass(frozen=True)
class Merge(Decision):
    SUBJECT = ("person",)
    TEXT = "Two students are one: {into}"
    person: str
    into: str


@dataclass(frozen=True)
class Rename(Decision):
    SUBJECT = ("person",)
    TEXT = "{person} is renamed"
    person: str
    name: str = ""
    student: str = ""
    """What the tables call them. An empty field is left as it was."""


# What counts, and where it goes


@dataclass(frozen=True)
class Counts(Decision):
    """This submission counts, of all that its owner had handed in by then."""

    TEXT = "{submission} counts"
    submission: str


@dataclass(frozen=True)
class NotebookCounts(Decision):
    """This notebook counts, of several that were handed in together."""

    SUBJECT = ("among",)
    TEXT = "Of {submission}, {path} counts"
    submission: str
    among: tuple[str, ...]
    """Each one's `Version.notebook`. The decision holds wherever these come together again."""
    notebook: str
    path: str


@dataclass(frozen=True)
class Column(Decision):
    SUBJECT = ("assignment", "course")
    TEXT = 'The marks of {assignment} go to Canvas\'s column "{heading}"'
    assignment: str
    heading: str
    """The assignment's own name asks Canvas for a new column."""
    course: int = 0
    """If there are several in Canvas, a later one has the ledger's number of its first export."""


@dataclass(frozen=True)
class WorksheetFor(Decision):
    SUBJECT = ("worksheet",)
    TEXT = "A Moodle worksheet is for {assignment}"
    worksheet: int
    """Its number in the ledger."""
    assignment: str
    offered: tuple[str, ...] = ()
    """If it is for none, those that it is not for. Another that is handed in later may fill it."""


@dataclass(frozen=True)
class YesNo(Decision):
    """The answer to an open question that no other decision can express."""

    SUBJECT = ("question",)
    TEXT = "{text}"
    question: str
    yes: bool
    text: str = ""


# Marking


@dataclass(frozen=True)
class HandMark(Decision):
    SUBJECT = ("submission", "question", "kind")
    TEXT = "{submission} {question}: {kind} {value}"
    submission: str
    question: str
    kind: str
    """score, extra, comment, or penalty (which has no question)."""
    value: Any
    """None takes it away."""
    stale: bool = False
    """Whether an earlier release had carried it over from work that has been replaced."""


@dataclass(frozen=True)
class RubricItem(Decision):
    SUBJECT = ("id",)
    TEXT = "Rubric of {assignment} {question}: {points} for {comment}"
    id: str
    assignment: str
    question: str
    points: float
    """Negative for a deduction."""
    comment: str
    deleted: bool = False


@dataclass(frozen=True)
class Rubric(Decision):
    """The rubric items that apply to one answer."""

    SUBJECT = ("submission", "question")
    TEXT = "{submission} {question}: {items}"
    submission: str
    question: str
    items: tuple[str, ...]


@dataclass(frozen=True)
class Dismiss(Decision):
    SUBJECT = ("submission", "status")
    TEXT = "{submission}: the flag {status} has been looked at"
    submission: str
    status: str


# Lateness


@dataclass(frozen=True)
class Due(Decision):
    SUBJECT = ("assignment", "downloads")
    TEXT = "{assignment} is due at {time}"
    assignment: str
    """If it is empty, it is whatever the downloads were for."""
    time: str
    downloads: tuple[int, ...] = ()
    """The downloads that it is for, by their numbers in the ledger. With none, it is for all."""


@dataclass(frozen=True)
class LateRule(Decision):
    SUBJECT = ("assignment",)
    TEXT = "Late work for {assignment} loses {percent}% a day, and at most {most}%"
    assignment: str
    percent: float
    """Of the score that was earned, for each day begun."""
    most: float = 100

    def share(self, days: int) -> float:
        """The share of a score that is taken off, from 0 to 1."""
        return min(self.percent * days, self.most) / 100


@dataclass(frozen=True)
class Extension(Decision):
    SUBJECT = ("person", "assignment")
    TEXT = "{person} has an extension for {assignment} {until}"
    person: str
    assignment: str
    until: str
    """If it is empty, no time is late."""


@dataclass(frozen=True)
class Excuse(Decision):
    SUBJECT = ("person", "assignment")
    TEXT = "{person} is excused from {assignment}: {excused}"
    person: str
    assignment: str
    excused: bool = True


@dataclass(frozen=True)
class DaysLate(Decision):
    TEXT = "{submission} is late by {days} day(s)"
    submission: str
    days: int
