"""The grader's open questions, and the flags that are worth a look."""

from typing import Any, NamedTuple

from rlcourse.commands.grade.notes import Note
from rlcourse.commands.grade.results.deciding import Conflict
from rlcourse.commands.grade.results.decisions import Dismiss, NewPerson, Owner
from rlcourse.commands.grade.results.questions import OpenQuestion
from rlcourse.commands.grade.results.rows import NEVER_CLEARED, Row
from rlcourse.commands.review.typed import read_name
from rlcourse.commands.review.visit import Action, Visit

MAX_SHOWN = 30
"""Of each list. The rest come up as these are dealt with."""


class Flag(NamedTuple):
    """All the notes of one status on one row."""

    row: Row
    status: str
    notes: list[Note]


def to_look_at(rows: list[Row]) -> list[Flag]:
    """The flags that the instructor can clear."""
    return [
        Flag(row, status, [note for note in row.flags if note.status == status])
        for row in rows
        if row.flags and row.submission
        for status in row.status.split("+")
        if status not in NEVER_CLEARED
    ]


def show(visit: Visit) -> dict[str, Any]:
    found = visit.term.questions
    return {
        "questions": sorted(found, key=lambda one: one.assignment != visit.assignment)[:MAX_SHOWN],
        "flags": to_look_at(visit.rows)[:MAX_SHOWN],
        "everyone": sorted(visit.term.people.everyone, key=lambda person: person.student),
    }


def choose(visit: Visit) -> None:
    visit.decide(_asked(visit).options[int(visit.form["option"])].decisions)


def give_to(visit: Visit) -> None:
    person = visit.person(visit.form["person"])
    visit.decide([Owner(_asked(visit).submission, (person.key,))])


def give_to_newcomer(visit: Visit) -> None:
    visit.decide([NewPerson(_asked(visit).submission, read_name(visit.form["name"]))])


def dismiss(visit: Visit) -> None:
    visit.decide([Dismiss(visit.form["submission"], visit.form["status"])])


def _asked(visit: Visit) -> OpenQuestion:
    for question in visit.term.questions:
        if question.id == visit.form["question"]:
            return question
    raise Conflict("the question has been answered")


ACTIONS: dict[str, Action] = {
    "choose": choose,
    "give_to": give_to,
    "give_to_newcomer": give_to_newcomer,
    "dismiss": dismiss,
}
