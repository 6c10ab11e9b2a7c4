"""nbgrader's gradebook, as a view of the rows that the instructor can write in.

A table of our own in it records what each row was last given. Whatever differs from that was set
by hand, and goes into the ledger. So a lost gradebook is made again with all its marks.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from rlcourse.commands.grade.assignment import Assignment, Question
from rlcourse.commands.grade.results.decisions import HandMark
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.rows import Row

Place = tuple[str, str]
"""A student's id, and an assignment's name."""

_WORK = """submitted_notebook work
    JOIN submitted_assignment handed ON handed.id = work.assignment_id
    JOIN assignment ON assignment.id = handed.assignment_id"""
_SET_BY_HAND = f"""
    SELECT student_id, assignment.name, cell.name, kind, value, stale FROM (
        SELECT notebook_id, cell_id, 'score' kind, manual_score value,
            needs_manual_grade stale FROM grade
        UNION ALL SELECT notebook_id, cell_id, 'extra', extra_credit, 0 FROM grade
        UNION ALL SELECT notebook_id, cell_id, 'comment', nullif(manual_comment, ''), 0 FROM comment
        UNION ALL SELECT id, NULL, 'penalty', late_submission_penalty, 0 FROM submitted_notebook
    ) found JOIN {_WORK} LEFT JOIN base_cell cell ON cell.id = found.cell_id
    WHERE value NOT NULL AND work.id = found.notebook_id"""


class Shown(NamedTuple):
    """What a row was last given."""

    submission: str
    by_hand: dict[str, list[Any]]
    """For each "KIND QUESTION", the value and whether it is stale."""
    pages: str = ""
    """A digest of what its pages were made from."""


class Gradebook:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.execute = database.execute
        self.commit = database.commit
        self.shown: dict[Place, Shown] = {
            (student, assignment): Shown(*json.loads(shown))
            for student, assignment, shown in self.execute("SELECT * FROM rlcourse_rows")
        }
        self._cells: dict[str, tuple[str, str, list[tuple[str, str]]]] = {}

    def hand_over(self, ledger: Ledger) -> None:
        """Add to the ledger all that has been set, changed or taken away by hand.

        No other program can save from now until `commit`, so no mark can slip in between.
        """
        self.execute("BEGIN IMMEDIATE")
        found: dict[Place, dict[str, list[Any]]] = defaultdict(dict)
        for student, assignment, cell, kind, value, stale in self.execute(_SET_BY_HAND).fetchall():
            question = (cell or "").removeprefix("check-")
            key, shown = f"{kind} {question}", self.shown.get((student, assignment))
            # nbgrader's "needs manual grade" is our sign of a stale mark, until the mark is changed
            is_new = shown and shown.pages and shown.by_hand.get(key, [None])[0] != value
            found[student, assignment][key] = [value, bool(stale and not is_new)]
        present = set(self.execute(f"SELECT student_id, assignment.name FROM {_WORK}"))
        edits: dict[tuple[str, str], tuple[Place, list[Any]]] = {}
        for place, shown in list(self.shown.items()):
            now = found[place]
            if place not in present:  # it was deleted there, and will be written again
                self.record(place, shown._replace(pages="") if shown.submission else shown)
            elif now != shown.by_hand:
                for key in sorted(now.keys() | shown.by_hand.keys()):
                    if now.get(key) != shown.by_hand.get(key):
                        edit = place, now.get(key, [None])
                        first = edits.setdefault((shown.submission, key), edit)
                        if first[1][0] != edit[1][0]:
                            raise ValueError(
                                f"{first[0][0]} and {place[0]} are a group, and share their marks "
                                f"for {place[1]}. In gradebook.db, give them one {key.strip()}."
                            )
                self.record(place, shown._replace(by_hand=now))
        for (submission, key), (_, value) in edits.items():
            kind, question = key.split(" ", 1)
            ledger.add(HandMark(submission, question, kind, *value))
        ledger.commit()

    def record(self, place: Place, shown: Shown) -> None:
        if self.shown.get(place) != shown:
            self.shown[place] = shown
            self.execute("REPLACE INTO rlcourse_rows VALUES (?, ?, ?)", [*place, json.dumps(shown)])

    def write(self, row: Row, pages: str) -> None:
        place, person = (row.person.folder, row.assignment.name), row.person
        if not row.submission or not row.answers:
            self.remove(place)
            self.record(place, Shown("", {}, pages))
            return
        assignment, notebook, cells = self._entered(row.assignment)
        self.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [person.folder])
        if person.listed:
            names = [person.name, person.email or None, person.folder]
            self.execute("UPDATE student SET last_name = ?, email = ? WHERE id = ?", names)
        handed = self._id("submitted_assignment", assignment_id=assignment, student_id=place[0])
        where = {"assignment_id": handed, "notebook_id": notebook}
        work = self._put("submitted_notebook", where, {"late_submission_penalty": row.penalty})
        by_hand: dict[str, list[Any]] = {"penalty ": [row.penalty, False]}
        for answer, (grade_cell, solution_cell) in zip(row.answers, cells, strict=True):
            scores = {
                "auto_score": answer.auto,
                "manual_score": answer.by_hand,
                "extra_credit": answer.extra,
                "needs_manual_grade": answer.stale or answer.score is None,
            }
            self._put("grade", {"notebook_id": work, "cell_id": grade_cell}, scores)
            comment = {"manual_comment": answer.comment}
            self._put("comment", {"notebook_id": work, "cell_id": solution_cell}, comment)
            name = answer.question.id
            by_hand[f"score {name}"] = [answer.by_hand, answer.stale]
            by_hand[f"extra {name}"] = [answer.extra, False]
            by_hand[f"comment {name}"] = [answer.comment, False]
        by_hand = {key: pair for key, pair in by_hand.items() if pair[0] is not None}
        self.record(place, Shown(row.submission.key, by_hand, pages))

    def remove(self, place: Place) -> None:
        """Take a row out. What was set by hand on it is in the ledger."""
        query = f"""SELECT work.id, handed.id, work.notebook_id FROM {_WORK}
            WHERE student_id = ? AND assignment.name = ?"""
        for work, handed, notebook in self.execute(query, place).fetchall():
            for table in "grade", "comment":
                cells = "SELECT id FROM base_cell WHERE notebook_id = ?"
                self.execute(
                    f"DELETE FROM {table} WHERE notebook_id = ? AND cell_id IN ({cells})",
                    [work, notebook],
                )
            self.execute("DELETE FROM submitted_notebook WHERE id = ?", [work])
            self.execute("DELETE FROM submitted_assignment WHERE id = ?", [handed])
            idle = "SELECT 1 FROM submitted_assignment WHERE student_id = ?1"
            self.execute(f"DELETE FROM student WHERE id = ?1 AND NOT EXISTS ({idle})", place[:1])
        self.execute("DELETE FROM rlcourse_rows WHERE student = ? AND assignment = ?", place)
        self.shown.pop(place, None)

    def _entered(self, assignment: Assignment) -> tuple[str, str, list[tuple[str, str]]]:
        """The ids of an assignment, its one notebook, and each question's two cells."""
        name = assignment.name
        if name in self._cells:
            return self._cells[name]
        owner = self._id("assignment", name=name, course_id="default_course")
        notebook = self._id("notebook", name=name, assignment_id=owner)
        cells = []
        for question in assignment.questions:
            place = {"notebook_id": notebook}
            grade = self._id("base_cell", name=grade_cell(question), type="GradeCell", **place)
            solution = self._id("base_cell", name=question.id, type="SolutionCell", **place)
            kind = "markdown" if question.written else "code"
            self.execute(
                "REPLACE INTO grade_cells VALUES (?, ?, ?)", [grade, question.points, kind]
            )
            self.execute("REPLACE INTO solution_cells VALUES (?)", [solution])
            cells.append((grade, solution))
        stored = self.execute(
            "SELECT id FROM base_cell WHERE notebook_id = ?", [notebook]
        ).fetchall()
        for gone in set(stored) - {(cell,) for pair in cells for cell in pair}:
            for table in "grade", "comment":
                self.execute(f"DELETE FROM {table} WHERE cell_id = ?", gone)
            for table in "grade_cells", "solution_cells", "base_cell":
                self.execute(f"DELETE FROM {table} WHERE id = ?", gone)
        self._cells[name] = owner, notebook, cells
        return self._cells[name]

    def _id(self, table: str, **where: str) -> str:
        """The id of the record with these values, which is added if there is none."""
        return self._put(table, where, {})

    def _put(self, table: str, where: dict[str, str], values: dict[str, Any]) -> str:
        condition = " AND ".join(f"{column} = :{column}" for column in where)
        found = self.execute(f"SELECT id FROM {table} WHERE {condition}", where).fetchone()
        record = {"id": found[0] if found else uuid4().hex, **where, **values}
        if not found:
            blanks = ", ".join(f":{column}" for column in record)
            self.execute(f"INSERT INTO {table} ({', '.join(record)}) VALUES ({blanks})", record)
        elif values:
            changes = ", ".join(f"{column} = :{column}" for column in values)
            self.execute(f"UPDATE {table} SET {changes} WHERE id = :id", record)
        return str(record["id"])


def grade_cell(question: Question) -> str:
    """A written answer is marked where it stands. Other marks are on the check below the answer."""
    return question.id if question.written else f"check-{question.id}"


@contextmanager
def gradebook(out: Path) -> Iterator[Gradebook]:
    path = out / "gradebook.db"
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            if not database.execute("SELECT 1 FROM sqlite_master").fetchall():
                database.executescript(Path(__file__).with_suffix(".sql").read_text("utf-8"))
            database.execute("""CREATE TABLE IF NOT EXISTS rlcourse_rows
                (student, assignment, shown, PRIMARY KEY (student, assignment))""")
            yield Gradebook(database)
    except sqlite3.DatabaseError as error:
        raise ValueError(f"the results in {out} cannot be written ({error})") from None
