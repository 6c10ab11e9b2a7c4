"""Find the marks that someone has changed in the LMS. They are kept, as marks set by hand."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from rlcourse.commands.grade.intake.roster import Member, Roster
from rlcourse.commands.grade.intake.worksheet import read_amount, read_time
from rlcourse.commands.grade.results.decisions import Column
from rlcourse.commands.grade.results.dropboxes import Dropbox
from rlcourse.commands.grade.results.ledger import Exported, Ledger
from rlcourse.commands.grade.results.names import as_key
from rlcourse.commands.grade.results.people import People, Person
from rlcourse.commands.grade.results.questions import OpenQuestion, option

_CANVAS_COLUMN = re.compile(r"(.*) \((\d+)\)")
Columns = dict[Roster, dict[str, str]]
"""For each of Canvas's exports, the heading of each assignment's column."""


@dataclass
class LmsMark:
    """A student's grade for one assignment, as one roster shows it."""

    key: str
    """The student's `lms_key`."""
    number: int
    """The roster's number in the ledger."""
    grade: float | None
    most: float | None
    time: datetime | None = None
    """When it was last changed."""
    previous: int = 0
    """The number of the roster before it, or 0."""
    is_outdated: bool = False
    """Whether its roster had been given before, or is older than one that had."""
    is_doubtful: bool = False
    """Whether it may be an outdated grade of ours, or may have been taken back."""


def lms_key(site: str, member: Member) -> str:
    return f"{site} {member.number}"


def canvas_columns(ledger: Ledger, names: list[str]) -> tuple[Columns, list[OpenQuestion]]:
    """The heading of each assignment's column. Only one with the assignment's name is certain."""
    columns: Columns = {}
    questions = []
    for course, rosters in _canvas_courses(ledger).items():
        titles = {match[2]: match for one in rosters for match in _titles(one)}.values()  # by id
        decided = (one for one in ledger.all(Column) if _is_about(one, course, rosters))
        headings = {one.assignment: one.heading for one in decided}
        for name in names:
            own = [title[0] for title in titles if as_key(title[1]) == as_key(name)]
            if len(own) == 1 and headings.get(name, name) == name:
                headings[name] = own[0]
        free = [title for title in titles if title[0] not in headings.values()]
        file = rosters[-1].file
        questions += [_which_column(n, free, course, file) for n in names if n not in headings]
        columns |= dict.fromkeys(rosters, headings)
    return columns, questions


def _is_about(decision: Column, course: int, rosters: list[Roster]) -> bool:
    """A column's id names its course, even once an earlier course's export has been undone."""
    if decision.heading == decision.assignment:
        return decision.course == course
    return any(column_in(roster, decision.heading) is not None for roster in rosters)


def _titles(roster: Roster) -> list[re.Match[str]]:
    return list(filter(None, map(_CANVAS_COLUMN.fullmatch, roster.header)))


def _canvas_courses(ledger: Ledger) -> dict[int, list[Roster]]:
    """Exports are of one course if they share a column, or most students. The first course is 0."""

    def are_alike(old: Roster, new: Roster) -> bool:
        ids = [{title[2] for title in _titles(one)} for one in (old, new)]
        both = {one.number for one in old.members} & {one.number for one in new.members}
        fewest = min(len(old.members), len(new.members))
        return bool(ids[0] & ids[1]) or len(both) > fewest / 2

    courses: dict[int, list[Roster]] = {}
    for number, roster in ledger.numbered(Roster):
        if roster.system == "canvas":
            same = (key for key, own in courses.items() if any(are_alike(o, roster) for o in own))
            courses.setdefault(next(same, number if courses else 0), []).append(roster)
    return courses


def _which_column(name: str, free: list[re.Match[str]], course: int, file: str) -> OpenQuestion:
    likely = [title[0] for title in free if _is_likely(title[1], name)]
    options = [
        option(heading, Column(name, heading, course))
        for heading in dict.fromkeys([*likely, *(title[0] for title in free)])
    ]
    options.append(option("None: Canvas will offer a new one", Column(name, name, course)))
    text = f"Which Canvas column takes the marks of {name}?"
    evidence = (f"These are in {file or 'the export'}. If it is not among them, export again.",)
    return OpenQuestion("column", text, tuple(options), len(likely) == 1, evidence, "", name)


def _is_likely(title: str, name: str) -> bool:
    """Does the title start with the assignment's name, or have its number as "HW 2" does?"""
    if re.match(rf"{re.escape(name)} \D", title):
        return True
    number = re.fullmatch(r"(?:hw|homework|assignment|exercises?)0*(\d+)", as_key(title))
    return bool(number) and re.findall(r"0*(\d+)", name) == [number and number[1]]


def column_in(roster: Roster, heading: str) -> int | None:
    """Where a Canvas column is in this export. It is known by its id, as its title may change."""
    wanted = _CANVAS_COLUMN.fullmatch(heading)
    found = (
        i for i, title in enumerate(roster.header) if wanted and title.endswith(f"({wanted[2]})")
    )
    return next(found, None)


def set_in_lms(
    ledger: Ledger, people: People, dropboxes: list[Dropbox], columns: Columns
) -> dict[tuple[Person, str], LmsMark]:
    """For each person and assignment, the LMS's grade if it is not one that we exported."""
    exports = defaultdict(list)
    for number, exported in ledger.numbered(Exported):
        for key, grade in exported.grades.items():
            exports[_cell(exported.assignment, key)].append((number, grade))
    histories = defaultdict(list)
    for member, name, mark in _grades(ledger, dropboxes, columns):
        mark.is_outdated = mark.number in people.outdated
        histories[people.of(member), name, mark.key].append(mark)
    upgraded = ledger.upgraded
    found: dict[tuple[Person, str], LmsMark] = {}
    for (person, name, key), history in histories.items():
        changed = _changed_by_hand(history, exports[_cell(name, key)], ledger, upgraded)
        if changed and changed.number >= found.get((person, name), changed).number:
            found[person, name] = changed
    return found


def _cell(assignment: str, key: str) -> tuple[str, str]:
    """Where a grade goes. A participant of Moodle's has one, whichever assignment's it takes."""
    return "" if key.startswith("moodle") else assignment, key


def _grades(
    ledger: Ledger, dropboxes: list[Dropbox], columns: Columns
) -> Iterator[tuple[Member, str, LmsMark]]:
    """Every grade in every worksheet and export, blank ones included, each roster's in turn."""
    for dropbox in dropboxes:
        for number, sheet in dropbox.worksheets if dropbox.graded else []:
            for member in sheet.members:
                grade = read_amount(sheet.cell(member, "grade"))
                most = read_amount(sheet.cell(member, "maximum grade"))
                changed = sheet.cell(member, "last modified grade")
                time = None if grade is None else read_time(changed)
                mark = LmsMark(lms_key(dropbox.site, member), number, grade, most, time)
                yield member, dropbox.graded, mark
    for number, roster in ledger.numbered(Roster):
        for name, heading in columns.get(roster, {}).items():
            if (column := column_in(roster, heading)) is not None:
                most = read_amount(roster.points[column]) if roster.points else None
                for member in roster.members:
                    grade = read_amount(member.cells[column])
                    yield member, name, LmsMark(lms_key("canvas", member), number, grade, most)


def _changed_by_hand(
    history: list[LmsMark], exports: list[tuple[int, float]], ledger: Ledger, upgraded: int
) -> LmsMark | None:
    """Follow one student's grade through the rosters. A blank or older grade changes nothing."""
    found: LmsMark | None = None
    last: LmsMark | None = None
    previous = 0
    for mark in history:
        mark.previous, previous = previous, mark.number
        if mark.number < upgraded or mark.grade is None:
            continue
        if last and last.time and mark.time and mark.time < last.time:
            continue
        if last and last.grade == mark.grade and (found or last.time == mark.time):
            continue
        ours = [export for export in exports if export[0] < mark.number]
        equal = [i for i, (_, grade) in enumerate(ours) if abs(grade - mark.grade) < 0.005]
        if found and not mark.time and (equal or mark.is_outdated):  # which list is the newer?
            found.is_doubtful |= mark.grade != found.grade
            last = mark
            continue
        if mark.is_outdated:
            continue
        if equal and equal[-1] + 1 < len(ours):
            outdated = ours[equal[-1] + 1][0]
            was_seen = bool(last and last.grade != mark.grade and outdated < last.number)
            mark.is_doubtful = was_seen or bool(mark.time and ledger.time_of(outdated) < mark.time)
        elif not equal and not last and history[0].number < upgraded:
            mark.is_doubtful = True  # what the earlier release exported is not known
        found = mark if not equal or mark.is_doubtful else None
        last = mark
    return found
