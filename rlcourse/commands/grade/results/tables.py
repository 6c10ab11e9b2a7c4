"""grades.csv has a line for each person and assignment. term.csv has one for each person."""

import csv
import io
from collections.abc import Iterable, Sequence

from rlcourse.commands.grade.results.pages import number
from rlcourse.commands.grade.results.rows import Term, total


def grades_table(term: Term) -> str:
    lines = [["student", "assignment", "score", "max_score", "status", "note"]]
    for row in term.rows:
        notes = [note.text("en") for note in row.notes]
        by_hand = (answer for answer in row.answers if answer.by_hand is not None or answer.extra)
        notes += [f"{answer.question.id}: scored by the instructor." for answer in by_hand]
        notes += [f"Late penalty: {number(row.penalty)}."] if row.penalty else []
        scores = number(row.score), number(row.assignment.points or None)
        name, note = as_text(row.student), as_text(" ".join(notes))
        lines.append([name, row.assignment.name, *scores, row.status, note])
    for question, arrival in term.unowned.items():
        note = as_text(f"Waiting for your answer to {question.id}: {question.text}")
        name = as_text(arrival.submission.sender.label)
        lines.append([name, arrival.assignment, "", "", "question", note])
    return as_csv(lines)


def term_table(term: Term) -> str:
    names = list(term.by_assignment())
    lines = [["student", "name", "email", *names, "total"]]
    for person, rows in term.by_person().items():
        scores = (number(rows[name].score) if name in rows else "" for name in names)
        who = map(as_text, (person.student, person.name, person.email))
        lines.append([*who, *scores, number(total(rows))])
    return as_csv(lines)


def as_csv(lines: Iterable[Sequence[str]]) -> str:
    csv.writer(text := io.StringIO()).writerows(lines)
    return text.getvalue()


def as_text(value: str) -> str:
    """Keep a spreadsheet from running the value as a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@", "'")) else value
