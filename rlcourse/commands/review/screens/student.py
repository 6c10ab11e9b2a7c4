"""One student: their term, their files, and who they are."""

from typing import Any

from rlcourse.commands.grade.results.decisions import Counts, Merge, Owner, Rename
from rlcourse.commands.grade.results.feedback import feedback_page, has_page
from rlcourse.commands.grade.results.report import standing_of
from rlcourse.commands.grade.results.rows import Row
from rlcourse.commands.grade.results.works import Work
from rlcourse.commands.review.typed import Refused, read_name
from rlcourse.commands.review.visit import Action, Visit
from rlcourse.messages import say


def show(visit: Visit) -> dict[str, Any]:
    person = visit.term.people.find(visit.query.get("person", ""))
    rows = {row.assignment.name: row for row in visit.term.rows if row.person is person}
    others = [other for other in visit.term.people.everyone if other is not person]
    return {
        "standing": standing_of(person, rows) if person else None,
        "others": sorted(others, key=lambda other: other.student),
        "has_page": has_page,
    }


def feedback_of(visit: Visit) -> bytes:
    """The page that the student will get."""
    with visit.folder.reading():
        for row in _rows(visit):
            if row.assignment.name == visit.query.get("assignment", "") and has_page(row):
                return feedback_page(row).encode(errors="replace")
    raise Refused(say("desk.refused.student"))


def rename(visit: Visit) -> None:
    person = visit.person(visit.query["person"])
    name, student = read_name(visit.form["name"]), read_name(visit.form["student"])
    if any(one.student == student and one is not person for one in visit.term.people.everyone):
        raise Refused(say("desk.refused.taken", student=student))
    visit.decide([Rename(person.key, name, student)])


def merge(visit: Visit) -> None:
    into, person = visit.person(visit.query["person"]), visit.person(visit.form["person"])
    visit.decide([Merge(person.key, into.key)])


def count(visit: Visit) -> None:
    visit.decide([Counts(_work(visit).submission.key)])


def move(visit: Visit) -> None:
    owner = visit.person(visit.form["person"])
    visit.decide([Owner(key, (owner.key,)) for key in _work(visit).keys])


def withdraw(visit: Visit) -> None:
    visit.decide([Owner(key, ()) for key in _work(visit).keys])


def _rows(visit: Visit) -> list[Row]:
    person = visit.person(visit.query.get("person", ""))
    return [row for row in visit.term.rows if row.person is person]


def _work(visit: Visit) -> Work:
    for row in _rows(visit):
        for work in row.works:
            if visit.form["submission"] in work.keys:
                return work
    raise Refused(say("desk.refused.moved"))


ACTIONS: dict[str, Action] = {
    "rename": rename,
    "merge": merge,
    "count": count,
    "move": move,
    "withdraw": withdraw,
}
