"""All that is known of release 0.1's results: convert its rows.json into entries of a ledger."""

import json
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from rlcourse.commands.grade.assignment import Assignment, Question, course_assignments
from rlcourse.commands.grade.intake.downloads import Download, Submission, digest, version_of
from rlcourse.commands.grade.intake.folders import Folders
from rlcourse.commands.grade.intake.recognise import Cell, Notebook
from rlcourse.commands.grade.intake.senders import Sender
from rlcourse.commands.grade.marks import CellError, Mark, NotebookMarks
from rlcourse.commands.grade.notes import Note
from rlcourse.commands.grade.results.gradebook import Gradebook, Shown
from rlcourse.commands.grade.results.ledger import Ledger, Marking, Upgraded
from rlcourse.commands.grade.results.upgrade import Student, keep_who_is_who
from rlcourse.messages import LANGUAGES, entry

_REMADE = ("same_name", "resubmitted")
"""The notes that are now worked out afresh at each run."""
_RETIRED = {
    "suspect.peek": "from_0_1.peek",
    "replaced.elsewhere": "from_0_1.elsewhere",
}
"""The notes that only that release made, and the keys of their words."""


def from_0_1(ledger: Ledger, book: Gradebook) -> None:
    """Marks set by hand stay in the gradebook, which hands them over as it does any others."""
    path = ledger.out / ".rlcourse" / "rows.json"
    if ledger.all(Download) or not path.exists():
        return
    saved = json.loads(path.read_bytes())
    points, words = _points(book), _mistakes(saved)
    assignments = {name: _assignment(name, points) for _, name, *_ in saved if name}
    for assignment in assignments.values():
        ledger.add(assignment)

    students: dict[str, Student] = {}
    downloads = defaultdict(list)
    for row in saved:
        name, (student, assignment, code, marked, folder, *more) = _name(row), row
        place, replaced = dict(*more).get("place"), dict(*more).get("replaced", {})
        notes = [note for note in map(_note, marked["notes"]) if note.status not in _REMADE]
        notes += [
            Note("ok.replaced", f"{score:g}")
            if where == place
            else _worded("replaced.elsewhere", f"{score:g}", where)
            for where, score in replaced.items()
            if score is not None
        ]
        submission = Submission(_sender(name, place), place or "", assignment)
        if code:
            cells = tuple(Cell("code", source) for source in code["cells"])
            notebook = Notebook(assignment, code["language"], cells)
            version = replace(version_of("", notebook), notebook=digest([student, assignment]))
            result = _marks(marked, notebook, notes, words)
            score = assignments[assignment].earned(result.marks) if result.marks else None
            ledger.keep(version.notebook, notebook)
            ledger.add(Marking(version.notebook, "", result, score))
            submission = replace(submission, versions=(version,))
        else:
            submission = replace(submission, notes=tuple(notes))
        students.setdefault(student, Student(student, submission.sender.name))
        students[student].counted.append(submission.key)
        downloads[assignment, submission.place].append(submission)
        book.record((folder, assignment), Shown(submission.key, {}))
    book.commit()
    for group in downloads.values():
        ledger.add(Download(group[0].place, tuple(group)))
    keep_who_is_who(ledger, list(students.values()))
    ledger.add(Upgraded("0.1"))
    ledger.commit()


def _points(book: Gradebook) -> dict[str, list[Question]]:
    """Each assignment's questions, as they stand in the gradebook."""
    query = """SELECT notebook.name, cell.name, max_score FROM grade_cells
        JOIN base_cell cell USING (id) JOIN notebook ON notebook.id = cell.notebook_id"""
    found = defaultdict(list)
    for assignment, cell, points in book.execute(f"{query} ORDER BY cell.rowid"):
        found[assignment].append(Question(cell.removeprefix("check-"), points))
    return found


def _assignment(name: str, points: dict[str, list[Question]]) -> Assignment:
    """The assignment with the points that it had then."""
    empty = Assignment(name, (), {"en": {"cells": [], "metadata": {}}})
    now = course_assignments().get(name, empty)
    order = {question.id: number for number, question in enumerate(now.questions)}
    questions = sorted(points[name] or now.questions, key=lambda q: order.get(q.id, len(order)))
    return replace(now, questions=tuple(questions))


def _name(row: list[Any]) -> str:
    """A namesake's own name was kept in a note."""
    notes = row[3]["notes"]
    return str(next((n["detail"] for n in notes if n["key"].startswith("same_name")), row[0]))


def _sender(name: str, place: str | None) -> Sender:
    """A row with an empty place was named by Moodle, or in lower case by Canvas."""
    numbered = re.fullmatch(r"(.+)_(\d+)", name)
    if place or not numbered:
        system = "canvas" if place == "" and name.startswith("anon_") else ""
        return Sender(Folders(Path(), course_assignments()).without_ours(name), system)
    is_canvas = numbered[1].islower() and " " not in name
    return Sender(numbered[1], "canvas" if is_canvas else "moodle", numbered[2])


def _note(saved: dict[str, str]) -> Note:
    """Version 0.1 named a file by its path in the instructor's folder. Only the name is kept."""
    key, detail, about = saved["key"], saved["detail"], saved["about"].rpartition("/")[2]
    if key == "several.worked":
        detail = ", ".join(part.rpartition("/")[2] for part in re.split(r"(?<=\)), ", detail))
    return _worded(key, detail, about)


def _worded(key: str, detail: str, about: str) -> Note:
    if key in _RETIRED:
        texts = entry(f"handed_in.{_RETIRED[key]}").items()
        return Note(key, detail, about, words={code: t.format(detail=detail) for code, t in texts})
    try:
        return Note(key, detail, about)
    except KeyError:
        return Note(key, detail, about, words=dict.fromkeys(LANGUAGES, f"{key} {detail}".strip()))


def _mistakes(saved: list[Any]) -> dict[str, str]:
    """Each mistake's words, as the second paragraph of a verdict had them. English comes first."""
    words: dict[str, str] = {}
    for _, _, code, marked, *_ in saved:
        for mark in marked["marks"]:
            if mark["mistake"] and (code["language"] == "en" or mark["mistake"] not in words):
                words[mark["mistake"]] = mark["text"].split("\n\n")[:2][-1]
    return words


def _marks(
    saved: Any, notebook: Notebook, notes: list[Note], words: dict[str, str]
) -> NotebookMarks:
    marks = [
        Mark(
            mark["id"],
            mark["status"],
            mark["text"],
            code="" if mark["cell"] is None else notebook.code[mark["cell"]],
            cell=mark["cell"],
            mistakes={mark["mistake"]: words[mark["mistake"]]} if mark["mistake"] else {},
        )
        for mark in saved["marks"]
    ]
    errors = [CellError(cell, error, notebook.code[cell]) for cell, error in saved["errors"]]
    return NotebookMarks(marks, notes, errors)
