"""Write the results folder from the rows. Pages of rows that have not changed are left alone."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rlcourse.commands.grade.intake.downloads import digest
from rlcourse.commands.grade.results.feedback import feedback_page, has_page, page_path
from rlcourse.commands.grade.results.gradebook import Gradebook
from rlcourse.commands.grade.results.ledger import Exported, Ledger
from rlcourse.commands.grade.results.report import report_page, report_part
from rlcourse.commands.grade.results.rows import Row, Term
from rlcourse.commands.grade.results.tables import grades_table, term_table
from rlcourse.commands.grade.results.upload import Upload, uploads


def write_views(
    term: Term, out: Path, ledger: Ledger, book: Gradebook, graded: set[str]
) -> list[str]:
    """Return notices for the instructor. All pages of the `graded` assignments are rewritten."""
    rows = {(row.person.folder, row.assignment.name): row for row in term.rows}
    for place in book.shown.keys() - rows.keys():
        _remove_pages(out, *place)
        book.remove(place)
    digests = {place: made_from(row) for place, row in rows.items()}
    changed = {
        place
        for place, row in rows.items()
        if place not in book.shown
        or book.shown[place].pages != digests[place]
        or (has_page(row) and not (out / page_path(row)).exists())
    }
    refused: list[str] = []
    for place, row in rows.items():
        if place in changed or place[1] in graded:
            with _noting_refusal(refused):
                _write_page(row, out)
                book.write(row, digests[place])
    book.commit()

    notices, parts, assignments = [], {}, term.by_assignment()
    for name, found, said in uploads(term):
        notices += said
        _record_export(name, found, ledger)
        pages = [digests[row.person.folder, name] for row in assignments[name]]
        with _noting_refusal(refused):
            _write_uploads(found, out, name, pages)
        parts[name] = _report_part(assignments[name], out, digest(pages), name in graded)
    for gone in {path.name for path in out.glob(".rlcourse/uploads/*")} - assignments.keys():
        with _noting_refusal(refused):
            _write_uploads([], out, gone, [])
    files = {"report.html": report_page(term, notices, parts)}
    for name, table in ("grades", grades_table(term)), ("term", term_table(term)):
        files[f"{name}.csv"] = table
        files[f"{name}-excel.csv"] = f"\ufeff{table}"  # Excel needs the byte-order mark
    for name, content in files.items():
        with _noting_refusal(refused):
            _write(out / name, content)
    if refused:
        raise ValueError(
            f"{', '.join(refused[:10])} could not be written, and may be out of date. No mark is "
            f'lost. If Excel has it open, close it there. Then run: rlcourse grade --out "{out}"'
        )
    return notices


@contextmanager
def _noting_refusal(refused: list[str]) -> Iterator[None]:
    """Add to `refused` a file that cannot be written, as on Windows while Excel has it open."""
    try:
        yield
    except PermissionError as error:
        refused.append(str(error.filename))


def discard_tables(out: Path, assignments: set[str]) -> None:
    """Delete the tables and the report, and these assignments' uploads, as they are out of date."""
    tables = [f"{name}{kind}.csv" for name in ("grades", "term") for kind in ("", "-excel")]
    paths = [out / name for name in (*tables, "report.html")]
    paths += [path for name in assignments if name for path in _upload_files(out, name)]
    for path in paths:
        with suppress(OSError):  # Windows keeps a file that is open, and writing it will say so
            path.unlink()


def _upload_files(out: Path, name: str) -> list[Path]:
    ours = re.compile(r"grades(-\d+)?\.csv|feedback(-\d+)?\.zip")
    return [path for path in (out / "upload" / name).glob("*") if ours.fullmatch(path.name)]


def _record_export(name: str, found: list[Upload], ledger: Ledger) -> None:
    known = {
        k: g for e in ledger.all(Exported) if e.assignment == name for k, g in e.grades.items()
    }
    new = {k: g for upload in found for k, g in upload.exported.items() if known.get(k) != g}
    if new:
        ledger.add(Exported(name, new))
        ledger.commit()


def made_from(row: Row) -> str:
    """A digest of all that the row's page and its grade are made from."""
    key, person = row.submission and row.submission.key, row.person
    by_hand = [
        (a.question.points, a.by_hand, a.extra, a.comment, a.stale, repr(a.items))
        for a in row.answers
    ]
    notes = [(note.key, note.detail, note.about) for note in row.notes]
    scores = [row.score, row.penalty, row.days_late]
    who = [key, person.student, person.folder, person.name]
    return digest([*who, row.outcome.run, scores, by_hand, notes, row.status])


def _report_part(rows: list[Row], out: Path, source: str, afresh: bool) -> str:
    """An earlier week's part is kept, under a first line that says what it was made from."""
    path = out / ".rlcourse" / "report" / rows[0].assignment.name
    stamp, _, part = (path.read_bytes().decode() if path.exists() else "").partition("\n")
    if afresh or stamp != source:
        _write(path, f"{source}\n{(part := report_part(rows))}")
    return part


def _write_page(row: Row, out: Path) -> None:
    _remove_pages(out, row.person.folder, row.assignment.name)
    if has_page(row):
        _write(out / page_path(row), feedback_page(row))


def _write_uploads(found: list[Upload], out: Path, name: str, pages: list[str]) -> None:
    folder, stamp = out / "upload" / name, out / ".rlcourse" / "uploads" / name
    source = digest([pages, [(upload.grades, list(upload.feedback)) for upload in found]])
    is_there = all((folder / file).exists() for i, one in enumerate(found) for file in one.names(i))
    if is_there and stamp.exists() and stamp.read_text("utf-8") == source:
        return
    for old in _upload_files(out, name):
        old.unlink()
    for index, upload in enumerate(found):
        for file, content in upload.files(index).items():
            _write(folder / file, content)
    _write(stamp, source)


def _remove_pages(out: Path, folder: str, assignment: str) -> None:
    """Only what this command writes is removed. A folder stays if anything else is in it.

    Earlier releases wrote autograded/ and submitted/. A notebook there may name a classmate, which
    nbgrader would copy into feedback. The ledger cannot make it again, so it is put away.
    """
    name = assignment or "submission"
    notebook = Path("autograded", folder, name, f"{name}.ipynb")
    if (out / notebook).exists():
        (kept := out / ".rlcourse" / notebook).parent.mkdir(parents=True, exist_ok=True)
        (out / notebook).replace(kept)
    for kind, file in ("feedback", "html"), ("autograded", "ipynb"), ("submitted", "none"):
        path = out / kind / folder / name / f"{name}.{file}"
        path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()
            path.parent.parent.rmdir()


def _write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
