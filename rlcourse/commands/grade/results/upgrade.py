"""Open a results folder of release 0.2. from_0_1.py brings older ones this far.

That release inferred who was who and what counted. Its conclusions are read from term.csv and the
gradebook, and are added to the ledger as decisions.
"""

import csv
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from rlcourse.commands.grade.intake.downloads import Download, Submission
from rlcourse.commands.grade.results.attempts import Markings
from rlcourse.commands.grade.results.decisions import Counts, HandMark, NewPerson, Owner, Rename
from rlcourse.commands.grade.results.dropboxes import dropboxes_in
from rlcourse.commands.grade.results.gradebook import Gradebook
from rlcourse.commands.grade.results.ledger import Ledger, Upgraded
from rlcourse.commands.grade.results.names import as_key, caseless, folder_name
from rlcourse.commands.grade.results.people import People, Person
from rlcourse.commands.grade.results.rows import term_of
from rlcourse.commands.grade.results.stamp import older_ledger


@dataclass(frozen=True)
class ByHand:
    """What release 0.2 stored in place of a `HandMark`."""

    submission: str
    question: str
    kind: str
    value: Any
    stale: bool = False


@dataclass(eq=False)
class Student:
    """A student as an earlier release reported them."""

    student: str
    name: str
    email: str = ""
    counted: list[str] = field(default_factory=list)
    """The keys of their submissions that counted."""


def from_0_2(ledger: Ledger, book: Gradebook) -> None:
    """Do nothing unless release 0.2 was the last to write this ledger."""
    if ledger.upgraded or not ledger.records or ledger.records[0].step:
        return
    stored = {one.key: one for download in ledger.all(Download) for one in download.submissions}
    if any(shown.submission and shown.submission not in stored for shown in book.shown.values()):
        raise older_ledger(ledger.out)
    table = ledger.out / "term.csv"
    if book.shown and not table.exists():
        raise ValueError(
            f"{table} says who is who, and is missing. Put it back, or let 0.2 write it."
        )
    markings = Markings(ledger)
    for submission in stored.values():
        if rivals := markings.outcome(submission).rivals:
            ledger.add(next(iter(rivals)))  # that release counted the best
    if book.shown:
        with table.open(encoding="utf-8-sig", newline="") as file:
            lines = [[cell.removeprefix("'") for cell in line[:3]] for line in csv.reader(file)]
        students = [Student(*line[:3]) for line in lines[1:] if len(line) == 3]  # type: ignore[arg-type]
        _add_counted(students, book)
        keep_who_is_who(ledger, students)
    for shown in book.shown.values():
        for place, (value, stale) in shown.by_hand.items():
            kind, question = place.split(" ", 1)
            ledger.add(HandMark(shown.submission, question, kind, value, stale))
    for old in [] if book.shown else ledger.all(ByHand):  # the gradebook has been lost
        ledger.add(HandMark(old.submission, old.question, old.kind, old.value, old.stale))
    ledger.add(Upgraded("0.2"))
    ledger.commit()


def _add_counted(students: list[Student], book: Gradebook) -> None:
    """The gradebook knows a student by their folder, which has a code if its name was taken."""
    by_folder = {folder_name(one.student, set()): one for one in students}
    by_folder |= {folder_name(one.student, {caseless(one.student)}): one for one in students}
    for (folder, _), shown in book.shown.items():
        if shown.submission and folder in by_folder:
            by_folder[folder].counted.append(shown.submission)


def keep_who_is_who(ledger: Ledger, students: list[Student]) -> None:
    """Add the decisions that give these students these names and these submissions."""
    people = _settled(ledger, students)
    submissions = {one.key: one for each in ledger.all(Download) for one in each.submissions}
    owners = _owners(submissions, students)
    keys = {one: person.key for one in students if (person := _listed(one, people))}
    for key, theirs in owners.items():
        if len(theirs) == 1 and theirs[0] not in keys:
            keys[theirs[0]] = f"file {key}"
            ledger.add(NewPerson(key, theirs[0].name))
        else:
            ledger.add(Owner(key, tuple(keys[one] for one in theirs if one in keys)))

    term = term_of(ledger)
    counting = {(row.person, key) for row in term.rows if row.counted for key in row.counted.keys}
    for student, key in keys.items():
        person = term.people.find(key)
        if person and person.student != student.student:
            ledger.add(Rename(key, student=student.student))
        for submission in student.counted:
            if (person, submission) not in counting:
                ledger.add(Counts(submission))


def _settled(ledger: Ledger, students: list[Student]) -> People:
    """The rosters' people. Two lines of one name are two people if they were two students."""
    namesakes = Counter(as_key(student.name) for student in students)
    while question := next((box.question for box in dropboxes_in(ledger) if box.question), None):
        ledger.add(question.options[0].decisions[0])  # its submissions are placed below
    while True:
        people = People(ledger, dropboxes_in(ledger))
        doubted = [person for person in people.everyone if person.questions]
        if not doubted:
            people.name_everyone()
            return people
        for person in doubted:
            is_one = namesakes[as_key(person.name)] <= len(people.with_name(person.name))
            question = person.questions[0]
            answers = [option.decisions[0] for option in question.options]
            fitting = (one for one in answers if getattr(one, "yes", None) == is_one)
            ledger.add(next(fitting) if question.kind == "same_person" else answers[0])


def _listed(student: Student, people: People) -> Person | None:
    """The person on a roster whom an earlier release called this."""
    number = student.student.rpartition("_")[2]
    for person in people.with_id(student.student) + people.with_name(student.name):
        numbers = (account.number for _, account in person.accounts)
        if person.student == student.student or number in numbers:
            return person
    with_address = people.with_id(student.email) if student.email else []
    return next(iter(with_address), None)


def _owners(
    submissions: dict[str, Submission], students: list[Student]
) -> dict[str, list[Student]]:
    """Whose each submission is. One that did not count goes with the same sender's that did.

    If that is not one student or group, it has no owner, and so it still does not count.
    """
    counted = defaultdict(list)
    for student in students:
        for key in student.counted:
            counted[key].append(student)
    by_sender = defaultdict(set)
    for key, theirs in counted.items():
        by_sender[submissions[key].sender].add(tuple(theirs))
    by_label = {student.student: student for student in students}
    owners = {}
    for key, submission in submissions.items():
        same = by_sender[submission.sender]
        if not same and submission.sender.label in by_label:
            same = {(by_label[submission.sender.label],)}
        owners[key] = counted[key] or (list(*same) if len(same) == 1 else [])
    return owners
