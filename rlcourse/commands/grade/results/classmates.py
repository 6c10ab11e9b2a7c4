"""Notes that come from setting a submission beside the rest of the class."""

from collections import defaultdict
from typing import NamedTuple

from rlcourse.commands.grade.notes import Note
from rlcourse.commands.grade.results.ledger import Copies
from rlcourse.commands.grade.results.people import People, Person
from rlcourse.commands.grade.results.works import Dated


class Counted(NamedTuple):
    """The submission that counts for one person and assignment."""

    person: Person
    assignment: str
    key: str
    typed_id: str | None
    from_id: float
    """The marks that rest on that id."""


def typed_ids(counted: list[Counted], people: People) -> dict[tuple[Person, str], list[Note]]:
    """Where a student's numbers are drawn from an id that they type, it must be their own."""
    users = defaultdict(list)
    for one in counted:
        if one.typed_id is not None:
            users[one.assignment, one.typed_id].append(one)
    notes: dict[tuple[Person, str], list[Note]] = defaultdict(list)
    has_ids = any(person.ids or person.email for person in people.everyone)
    for (assignment, typed), group in users.items():
        owners = people.with_id(typed)
        own_work = {one.key for one in group if one.person in owners}  # a group shares one id
        for one in group:
            found = notes[one.person, assignment]
            if not typed:
                found.append(Note("wrong_id.missing"))
                continue
            if others := [other.person.student for other in group[:7] if other.key != one.key]:
                key = "ok.id_borrowed" if one.key in own_work else "wrong_id.repeated"
                found.append(Note(key, ", ".join(others), typed))
            if owners and one.key not in own_work:
                found.append(Note("wrong_id.another", owners[0].name, typed))
            elif has_ids and not owners:
                found.append(Note("wrong_id.unlisted", about=typed))
            if one.from_id and any(note.status == "wrong_id" for note in found):
                found.append(Note("wrong_id.marks", f"{one.from_id:g}"))
    return notes


def likenesses(
    counted: list[Counted], entries: list[tuple[int, Copies]]
) -> dict[tuple[Person, str], list[Dated]]:
    """A note for each match, dated from when it was first found."""
    senders = defaultdict(list)
    for one in counted:
        senders[one.key].append(one.person)
    since: dict[tuple[str, str], int] = {}
    for number, entry in entries:
        for match in entry.matches:
            since.setdefault((match.submission, match.other), number)
    notes: dict[tuple[Person, str], list[Dated]] = defaultdict(list)
    for assignment, entry in {entry.assignment: entry for _, entry in entries}.items():
        for match in entry.matches:
            names = ", ".join(person.student for person in senders[match.other])
            if names or not match.other:
                key = "similar.classmate" if match.other else "copied.course"
                note = Note(key, names, ", ".join(match.questions), match.code, match.beside)
                for person in senders[match.submission]:
                    notes[person, assignment].append(
                        Dated(since[match.submission, match.other], note)
                    )
    return notes
