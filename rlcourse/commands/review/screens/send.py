"""Send the marks back: what will change in the LMS, and the files that change it."""

from dataclasses import replace
from typing import Any

from rlcourse.commands.grade.intake.downloads import digest
from rlcourse.commands.grade.results.ledger import Downloaded
from rlcourse.commands.grade.results.upload import Upload, uploads
from rlcourse.commands.grade.results.views import made_from
from rlcourse.commands.review.typed import Refused
from rlcourse.commands.review.visit import Visit

TABLE = "term-excel.csv"


def show(visit: Visit) -> dict[str, Any]:
    found, notices = _uploads(visit)
    systems = {roster.system for roster in visit.term.rosters}
    return {
        "uploads": found,
        "notices": [notice.removeprefix(f"{visit.assignment}: ") for notice in notices],
        "system": next((one for one in ("moodle", "canvas") if one in systems), ""),
        "held": [row for row in visit.rows if row.score is None and (row.works or row.waiting)],
        "kept": [row for row in visit.rows if row.lms_score is not None],
        "table": TABLE,
    }


def is_sent(visit: Visit) -> bool:
    """Has each of the assignment's files been downloaded since its marks last changed?"""
    taken, marks = set(visit.folder.ledger.all(Downloaded)), _marks(visit)
    return all(Downloaded(visit.assignment, name, marks) in taken for name in _names(visit))


def upload_file(visit: Visit) -> bytes:
    """The file that the query names, just as the results folder now has it."""
    folder, name = visit.folder, visit.query.get("name", "")
    with folder.reading():
        if not visit.assignment:
            raise Refused(name)
    folder.write_tables()
    with folder.reading():
        if name not in (TABLE, *_names(visit)):
            raise Refused(name)
        path = folder.out / (name if name == TABLE else f"upload/{visit.assignment}/{name}")
        content = path.read_bytes()
        taken = Downloaded(visit.assignment, name, _marks(visit))
        if taken not in folder.ledger.all(Downloaded):
            folder.ledger.add(taken)
    return content


def _uploads(visit: Visit) -> tuple[list[Upload], list[str]]:
    _, found, notices = next(uploads(replace(visit.term, rows=visit.rows)))
    return found, notices


def _names(visit: Visit) -> list[str]:
    """The files for the LMS. With no LMS, the term's table takes their place."""
    found, _ = _uploads(visit)
    return [name for index, upload in enumerate(found) for name in upload.names(index)] or [TABLE]


def _marks(visit: Visit) -> str:
    return digest([made_from(row) for row in visit.rows])
