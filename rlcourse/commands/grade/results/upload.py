"""The way back: marks and feedback, as the LMS's importers take them."""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from rlcourse.commands.grade.intake.roster import Member, Roster, folded
from rlcourse.commands.grade.intake.senders import Sender
from rlcourse.commands.grade.intake.worksheet import comment_column, read_amount
from rlcourse.commands.grade.results.dropboxes import Dropbox
from rlcourse.commands.grade.results.feedback import (
    feedback_notebook,
    feedback_page,
    has_page,
    language_of,
)
from rlcourse.commands.grade.results.lms_marks import column_in, lms_key
from rlcourse.commands.grade.results.names import some
from rlcourse.commands.grade.results.pages import number
from rlcourse.commands.grade.results.people import Person
from rlcourse.commands.grade.results.rows import Row, Term
from rlcourse.commands.grade.results.tables import as_csv, as_text
from rlcourse.messages import say, speaking

_OUR_COMMENT = re.compile(r"\s*\[rlcourse:[^\]]*\]")

Lines = list[tuple[Member, Row | None]]
"""Each line of a roster, with the row that goes to it, if any does."""


class Change(NamedTuple):
    """A grade that an upload will change in the LMS. A blank one is ""."""

    student: str
    before: str
    after: str


@dataclass
class Upload:
    """The files for one roster and one assignment."""

    grades: list[list[str]]
    feedback: dict[str, Callable[[], str | bytes]] = field(default_factory=dict)
    """Each file's name, and what makes it. They are made only if the zip file is written."""
    notices: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    exported: dict[str, float] = field(default_factory=dict)
    """Each grade that we filled in, by `lms_key`."""

    def names(self, index: int) -> list[str]:
        """The names of its files. A second section's are grades-2.csv and feedback-2.zip."""
        tag = f"-{index + 1}" if index else ""
        contents = {f"grades{tag}.csv": self.grades, f"feedback{tag}.zip": self.feedback}
        return [name for name in contents if contents[name]]

    def files(self, index: int) -> dict[str, bytes]:
        return {
            name: as_csv(self.grades).encode(errors="replace")
            if name.endswith(".csv")
            else _zipped((path, make()) for path, make in self.feedback.items())
            for name in self.names(index)
        }

    def may_replace(self, before: str, row: Row) -> bool:
        """A grade that is no number was set in the LMS, so it is left there, with a notice."""
        if before.strip(" -") and read_amount(before) is None:
            self.notices.append(f"{row.student} keeps the LMS's grade, which is no number.")
            return False
        return True

    def fill(self, key: str, row: Row, before: str, grade: float) -> str:
        """Record a grade, and return it as it is written."""
        self.exported[key] = float(after := f"{grade:.2f}")
        if read_amount(before) != self.exported[key]:
            self.changes.append(Change(row.student, before.strip(), after))
        return after


def uploads(term: Term) -> Iterator[tuple[str, list[Upload], list[str]]]:
    """Each assignment, its uploads, and what the instructor should know of them."""
    for name, rows in term.by_assignment().items():
        unsent = {row.person: row for row in rows if not row.waiting and not row.excused}
        ready, found = dict(unsent), []
        for dropbox in (box for box in term.dropboxes if name in box.assignments):
            for worksheet in dropbox.current:
                lines: Lines = []
                for member in worksheet.members:
                    row = unsent.get(term.people.of(member))
                    is_own = row and _goes_to(row, dropbox)
                    lines.append((member, unsent.pop(row.person) if row and is_own else None))
                found.append(_moodle(worksheet, dropbox, lines, name))
        for roster in (one for one in term.rosters if one.system in ("canvas", "classroom")):
            lines = [(member, ready.get(term.people.of(member))) for member in roster.members]
            for member in roster.members:
                unsent.pop(term.people.of(member), None)
            if roster.system == "classroom":
                found.append(_classroom(lines))
            else:
                found.append(_canvas(roster, lines, term.columns[roster].get(name)))
        anonymous = [r for r in ready.values() if r.submission and r.submission.sender.is_anonymous]
        if anonymous:
            found = found or [Upload([])]
            _answer_canvas(found[0], anonymous)
            found[0].notices.append(
                "Its grading is anonymous. For the marks, post the grades in Canvas, which shows "
                "the names, and then download and grade it again."
            )

        notices = [notice for upload in found for notice in upload.notices]
        left = [
            row.student
            for row in unsent.values()
            if _is_ours(row) and not (row.submission and row.submission.sender.is_anonymous)
        ]
        if found and left:
            notices.append(f"These have a score, but are left out of the upload: {some(left)}.")
        if term.dropboxes and not found:
            advice = "give this assignment's worksheet as the class list"
            if any(box.question for box in term.dropboxes):
                advice = f"answer the question on a worksheet, or {advice}"
            notices.append(f"Nothing to upload to Moodle: {advice}.")
        yield name, found, [f"{name}: {notice}" for notice in notices]


def _goes_to(row: Row, dropbox: Dropbox) -> bool:
    """Work goes back to the Moodle assignment that it came from, so a make-up has its own."""
    arrivals = row.counted.arrivals if row.counted else []
    sources = [one.dropbox for one in arrivals if one.submission.sender.system == "moodle"]
    return not sources or dropbox in sources


def _is_ours(row: Row) -> bool:
    """Does it have a score to send? One that was set in the LMS is left as it is there."""
    return row.score is not None and row.lms_score is None


def _has_feedback(row: Row) -> bool:
    return has_page(row) and all(note.status != "open" for note in row.flags)


def _moodle(worksheet: Roster, dropbox: Dropbox, lines: Lines, assignment: str) -> Upload:
    """The worksheet with our grades and comments filled in, and all else as it was."""
    upload = Upload([])
    _answer_moodle(upload, worksheet, dropbox, lines)
    if assignment != dropbox.graded:
        other = dropbox.graded or "no assignment so far"
        upload.notices.append(f"Its worksheet has one grade each, and takes the marks of {other}.")
        return upload
    upload.grades.append(list(worksheet.header))
    grades, comments = worksheet.titles.index("grade"), comment_column(worksheet)
    capped, unscaled = [], False
    for member, row in lines:
        cells = [
            as_text(text) if i != comments and re.match(r"\s*[=+@]|-\w*\(", text) else text
            for i, text in enumerate(member.cells)
        ]
        written = worksheet.cell(member, "maximum grade")
        most = read_amount(written)
        if row and most and _is_ours(row) and upload.may_replace(cells[grades], row):
            key, scaled = lms_key(dropbox.site, member), min(_scaled(row, most), most)
            grade = upload.fill(key, row, cells[grades], scaled)
            cells[grades] = grade.replace(".", "," if re.search(r",\d+$", written) else ".")
            capped += [row.student] if (row.score or 0) > row.assignment.points else []
        if row and comments is not None and row.submission and _has_feedback(row):
            theirs, ours = _OUR_COMMENT.sub("", cells[comments]), _what_to_mend(row)
            if row.lms_score is None:
                cells[comments] = f"{theirs.rstrip()} {ours}".lstrip() if ours else theirs
        if row and row.score is None and read_amount(cells[grades]) is not None:
            upload.notices.append(f"{row.student} has no score here now. Clear Moodle's by hand.")
        unscaled |= not most
        upload.grades.append(cells)
    if capped:
        upload.notices.append(f"Moodle takes no more than the maximum, so {some(capped)} got that.")
    if unscaled:
        upload.notices.append("The worksheet has no Maximum grade, so no grade was filled in.")
    return upload


def _what_to_mend(row: Row) -> str:
    """A line for Moodle's comment column. Its brackets let a later upload replace it."""
    short = [a.question.id for a in row.answers if (a.score or 0) < a.question.points]
    with speaking(language_of(row)):
        if row.score is None:
            return f"[rlcourse: {say('handed_in.ungraded')}]"
        return f"[rlcourse: {say('handed_in.to_mend', names=', '.join(short))}]" if short else ""


def _answer_moodle(upload: Upload, worksheet: Roster, dropbox: Dropbox, lines: Lines) -> None:
    """Put each page under the number that the download used: a participant's, or a group's.

    Which of the two Moodle expects for group work depends on its version, and the one read as the
    other sends a page to the wrong students.
    """
    groups: dict[Sender, list[tuple[Member, Row]]] = defaultdict(list)
    single, unsent = [], []
    for member, row in lines:
        if row and _has_feedback(row):
            arrivals = row.counted.arrivals if row.counted else []
            senders = [one.submission.sender for one in arrivals if one.dropbox is dropbox]
            if senders and dropbox.members(senders[-1]) and not dropbox.participant(senders[-1]):
                groups[senders[-1]].append((member, row))
            else:
                single.append((member, row, any(map(dropbox.participant, senders))))
    before_grade = worksheet.titles[: worksheet.titles.index("grade")]
    may_have_groups = any(
        cell.strip()
        for member in worksheet.members
        for title, cell in zip(before_grade, member.cells, strict=False)
        if title in ("group", "")  # the second may be that column in another language
    )
    for member, row, is_numbered in single:
        if is_numbered or not may_have_groups:
            upload.feedback[_moodle_path(member.name, member.number, row)] = partial(
                feedback_page, row
            )
        else:
            unsent.append(row.student)
    for sender, group in groups.items():
        rows = [row for _, row in group]
        is_whole = {m.number for m, _ in group} == {m.number for m in dropbox.members(sender)}
        if sender.number and is_whole and len({row.outcome.run for row in rows}) == 1:
            path = _moodle_path(sender.name, sender.number, rows[0])
            upload.feedback[path] = partial(feedback_page, _as_group(sender.name, rows))
        else:
            unsent += [row.student for row in rows]
    if unsent:
        upload.notices.append(
            f"Moodle's zip has no group number under which to answer {some(unsent)}: "
            "their pages are in feedback/."
        )


def _moodle_path(name: str, number: str, row: Row) -> str:
    """Moodle reads the number after the first underscore, so the name may hold none."""
    name = re.sub(r"[_/\\:*?\"<>|.~\x00-\x1f]", " ", name)[:60].strip() or "Participant"
    return f"{name}_{number}_assignsubmission_file_/{row.assignment.name}.html"


def _as_group(name: str, rows: list[Row]) -> Row:
    """The row for a group's one page. It leaves out whatever holds for only some members."""
    told = [note for note in rows[0].told if all(note in row.told for row in rows)]
    page = replace(rows[0], person=Person(name), told=told)
    if len({(row.score, row.penalty) for row in rows}) > 1:
        page.penalty = page.lms_score = None
    return page


def _canvas(roster: Roster, lines: Lines, heading: str | None) -> Upload:
    """One column, for those who have a score. To Canvas, a blank would be a change."""
    upload = Upload([])
    answered = [(member, row) for member, row in lines if row and row.submission]
    _answer_canvas(
        upload, [r for m, r in answered if r.submission and r.submission.sender.number == m.number]
    )
    others = [
        r.student for m, r in answered if r.submission and r.submission.sender.number != m.number
    ]
    if others:
        upload.notices.append(
            f"Canvas has no file of their own from {some(others)}: see feedback/."
        )
    if heading is None:
        upload.notices.append("Its grades.csv waits until you have said which column is meant.")
        return upload
    column = column_in(roster, heading)
    if column is None and heading.endswith(")"):
        upload.notices.append(f'{roster.file} has no column "{heading}". Export it again.')
        return upload
    titles = list(map(folded, roster.header))
    wanted = ["lastname", "firstname", "student", "id", "sis user id", "sis login id", "section"]
    if "sis login id" not in titles:  # Canvas takes the one only with the other
        wanted.remove("sis user id")
    who = [titles.index(title) for title in wanted if title in titles]
    heading = heading if column is None else roster.header[column]
    most = read_amount(roster.points[column]) if column is not None and roster.points else None
    upload.grades.append([*(roster.header[i] for i in who), heading])
    upload.notices.append(f'Its marks go to the Canvas column "{heading}".')
    for member, row in lines:
        before = "" if column is None else member.cells[column]
        if row and _is_ours(row) and folded(before) != "ex" and upload.may_replace(before, row):
            scaled = _scaled(row, most or row.assignment.points)
            cells = (member.number if titles[i] == "id" else as_text(member.cells[i]) for i in who)
            upload.grades.append(
                [*cells, upload.fill(lms_key("canvas", member), row, before, scaled)]
            )
    return upload


def _answer_canvas(upload: Upload, rows: list[Row]) -> None:
    """Canvas takes a file back under the name that it gave it, so feedback has that file's type."""
    unsent = []
    for row in rows:
        if not (row.submission and _has_feedback(row)):
            continue
        sender, path = row.submission.sender, row.submission.attachment
        if not sender.is_anonymous:  # Canvas takes a name's first number, as in team_1, for the id
            path = sender.name.replace("_", "") + path.removeprefix(sender.name)
        if path.lower().endswith((".ipynb", ".zip")):
            is_zip = path.lower().endswith(".zip")
            upload.feedback[path] = partial(_page_in_zip if is_zip else feedback_notebook, row)
        else:
            unsent.append(row.student)
    if unsent:
        upload.notices.append(
            f"Canvas has no notebook to answer for {some(unsent)}: see feedback/."
        )


def _classroom(lines: Lines) -> Upload:
    """Google Classroom imports no marks, so this is a list to type from, in the export's order."""
    upload = Upload([["name", "email", "score", "max_score", "percent"]])
    upload.notices.append("Google Classroom imports no marks. Type them in from its grades.csv.")
    for member, row in lines:
        scores = ["", "", ""]
        if row and row.score is not None:
            scores = list(
                map(number, [row.score, row.assignment.points, round(_scaled(row, 100), 2)])
            )
        upload.grades.append([as_text(member.name), as_text(member.email), *scores])
    return upload


def _scaled(row: Row, most: float) -> float:
    return (row.score or 0) * most / (row.assignment.points or 1)


def _page_in_zip(row: Row) -> bytes:
    return _zipped([(f"{row.assignment.name}.html", feedback_page(row))])


def _zipped(files: Iterable[tuple[str, str | bytes]]) -> bytes:
    with ZipFile(stream := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files:
            archive.writestr(
                name, content.encode(errors="replace") if isinstance(content, str) else content
            )
    return stream.getvalue()
