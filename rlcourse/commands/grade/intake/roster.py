"""Read a class list: Moodle's grading worksheet, Canvas's gradebook export, or names and ids."""

import csv
import re
import unicodedata
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from rlcourse.commands.grade.intake.table import Line, Lines, read_table

_HEADINGS = {
    "email": r".*(e ?mail|ই ?মেইল).*",
    "id": r"(.* )?(id|roll|reg|registration|matric\w*|username|login|netid|আইডি|রোল)( .*)?"
    r"|student ?(id|no|number)|identifier",
    "first": r"(first|given) ?names?|forename|first",
    "last": r"(last|family) ?name|surname|last",
    "name": r"(.* )?(name|নাম)( .*)?|students?|fullname|studentname|শিক্ষার্থী",
}
_OWN = r"student|full|শিক্ষার্থী|name|নাম|id|roll|রোল|reg|\w+$"
"""How a heading starts if it is about the student, and not about someone else."""
_NUMBER = re.compile(r"\d+([.,]\d+)?")
_PARTICIPANT = re.compile(r"\D{3,}\d+")
"""Participant 101, Teilnehmer/in101"""
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_TITLE_LINES = 20
"""A heading is looked for this far down."""


@dataclass(frozen=True)
class Member:
    """One person on a roster."""

    name: str
    email: str = ""
    ids: tuple[str, ...] = ()
    """What the institution calls them: a roll number, a login."""
    number: str = ""
    """The learning system's number, as in the names of its downloads."""
    cells: tuple[str, ...] = ()
    """Their line of the file, which goes back to the learning system with a mark in it."""
    group: str = ""
    """Their group, in Canvas's list of groups."""
    group_id: str = ""

    @property
    def described(self) -> str:
        return described(self.name, [*self.ids, self.email])


@dataclass(frozen=True)
class Roster:
    system: str
    """moodle, canvas, "canvas groups", classroom, or "" for a plain list."""
    members: tuple[Member, ...]
    header: tuple[str, ...] = ()
    points: tuple[str, ...] = ()
    """Canvas's line of points possible."""
    titles: tuple[str, ...] = ()
    """Moodle's headings as `folded` English, whatever the teacher's language."""
    given_with: tuple[int, ...] = ()
    """The downloads that were graded in the same command, by their numbers in the ledger."""
    file: str = field(default="", compare=False)

    @property
    def lms(self) -> str:
        """The learning system whose numbers its members have."""
        return self.system.removesuffix(" groups")

    def cell(self, member: Member, title: str) -> str:
        return member.cells[self.titles.index(title)].strip() if title in self.titles else ""


@lru_cache(maxsize=20_000)
def folded(text: str) -> str:
    """Text as it is compared: its words alone, in lower case, with the digits 0 to 9."""
    text = unicodedata.normalize("NFKC", text).casefold()
    if not text.isascii():
        text = "".join(str(unicodedata.digit(c, c)) for c in text)
    kept = (c if unicodedata.category(c)[0] in "LMN" else "" if c in "'’" else " " for c in text)
    return " ".join("".join(kept).split())


def described(name: str, ids: list[str]) -> str:
    known = ", ".join(filter(None, ids))
    return f"{name} ({known})".strip() if known else name


def read_roster(path: Path) -> Roster:
    try:
        lines = read_table(path)
        roster = _canvas(lines) or _canvas_groups(lines) or _classroom(lines) or _moodle(lines)
        return replace(_checked(roster or _plain(lines)), file=path.name)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"the roster {path}: {error}") from None


def _canvas(lines: Lines) -> Roster | None:
    for start, header in enumerate(lines[:_TITLE_LINES]):
        titles = list(map(folded, header))
        named = "student" in titles or {"lastname", "firstname"} <= set(titles)
        exported = len(header) == 3 or any(re.search(r"\(\d+\)|(?i:sis)", t) for t in header)
        if named and exported and {"id", "section"} <= set(titles):
            body = _without_repeats(lines[start + 1 :], header)
            break
    else:
        return None
    members = []
    for line in body:
        cell = {title: text.strip() for title, text in zip(titles, line, strict=True)}
        name = cell.get("student") or f"{cell.get('lastname')}, {cell.get('firstname')}"
        if cell["id"] and name != "Student, Test":  # Canvas's own, for trying a course out
            ids = _ids(cell.get("sis user id", ""), cell.get("sis login id", ""))
            members.append(Member(name, _email(line), ids, _id(cell["id"]), line))
    points = next((line for line in body if "points possible" in map(folded, line)), ())
    return Roster("canvas", tuple(members), tuple(map(str.strip, header)), points)


def _canvas_groups(lines: Lines) -> Roster | None:
    """The export of a group set. The gradebook's own export does not show groups."""
    titles = list(map(folded, lines[0]))
    if not {"name", "canvas user id", "group name"} <= set(titles):
        return None
    cells = (dict(zip(titles, line, strict=True)) for line in _without_repeats(lines, lines[0]))
    members = (
        Member(
            cell["name"],
            number=_id(cell["canvas user id"]),
            group=cell["group name"],
            group_id=cell.get("canvas group id", ""),
        )
        for cell in cells
    )
    return Roster("canvas groups", tuple(member for member in members if member.number))


def _classroom(lines: Lines) -> Roster | None:
    """Google Classroom's export of grades. Its lines of dates and points have no address."""
    for start, header in enumerate(lines[:_TITLE_LINES]):
        body = lines[start + 1 :]
        labels = {folded(text) for line in body[:2] if not _email(line) for text in line}
        if "email address" in map(folded, header) and labels & {"date", "points"}:
            return replace(_plain([header, *filter(_email, body)]), system="classroom")
    return None


def _moodle(lines: Lines) -> Roster | None:
    for start, header in enumerate(lines[:_TITLE_LINES]):
        titles, body = list(map(folded, header)), _without_repeats(lines[start + 1 :], header)
        if not {"identifier", "grade"} <= set(titles):
            titles = _moodle_titles(header, body)
        if titles:
            break
    else:
        return None
    members, grade = [], titles.index("grade")
    for line in body:
        cell = {title: text.strip() for title, text in zip(titles, line, strict=True)}
        if _PARTICIPANT.fullmatch(cell["identifier"]):
            ids = _ids(cell.get("id number", ""), cell.get("username", ""))
            email = cell.get("email address") or _email(line[:grade])
            number = re.sub(r"\D", "", cell["identifier"])
            members.append(Member(cell.get("full name", ""), email, ids, number, line))
        elif cell.get("full name") and sum(map(bool, cell.values())) > len(cell) / 2:
            raise ValueError(f'{cell["full name"]} has no Identifier such as "Participant 101"')
    return Roster("moodle", tuple(members), tuple(map(str.strip, header)), titles=tuple(titles))


def _moodle_titles(header: Line, body: Lines) -> list[str]:
    """English titles for a worksheet in another language, from what its columns hold.

    It starts with "Participant 101" in that language. The maximum is the same for everyone, and
    follows the grade. After it come whether the grade can be changed, and the time of handing in.
    The status is the first column after the name that has a phrase, and is filled in for everyone.
    """
    if len(header) < 6 or not body or _PARTICIPANT.fullmatch(header[0]) or not all(header):
        return []
    if not all(_PARTICIPANT.fullmatch(line[0].strip()) for line in body):
        return []
    columns = [{line[i].strip() for line in body} for i in range(len(header) - 2)]
    maxima = [
        i for i, seen in enumerate(columns) if len(seen) == 1 and _NUMBER.fullmatch(min(seen))
    ]
    if not maxima or len({re.sub(r"\d", "", line[0]) for line in body}) > 1:
        return []
    titles, most = ["identifier", *[""] * (len(header) - 1)], maxima[-1]
    titles[1] = "full name" if most > 3 else ""  # marking may be anonymous
    titles[most - 1 : most + 3] = "grade", "maximum grade", "", "last modified submission"
    for i in (i for i in range(1, most - 1) if not titles[i]):
        if all(map(_EMAIL.fullmatch, columns[i])):
            titles[i] = "email address"
        elif "status" not in titles and all(columns[i]) and " " in "".join(columns[i]):
            titles[i] = "status"
    return titles


def _plain(lines: Lines) -> Roster:
    for start, header in enumerate(lines[:_TITLE_LINES]):
        columns = _columns(header)
        if len(columns) > 1 or (columns and sum(map(bool, header)) >= max(map(_width, lines))):
            lines = _without_repeats(lines[start + 1 :], header)
            break
    else:
        lines = [_spaced(line) for line in lines] if len(lines[0]) == 1 else lines
        columns = {}
    columns = _guessed(lines, columns)
    members = []
    for line in lines:
        cell = {kind: " ".join(line[i].split()) for kind, i in columns.items()}
        name = cell.get("name") or f"{cell.get('first', '')} {cell.get('last', '')}".strip()
        member = Member(name, cell.get("email", ""), _ids(cell.get("id", "")))
        if folded("".join(cell.values())) and not _is_footer(line, member, len(columns)):
            members.append(member)
    return Roster("", tuple(members))


def _columns(header: Line) -> dict[str, int]:
    """Which column holds what, by its heading. "Student name" goes before "Partner name"."""
    found: dict[str, list[int]] = {}
    titles = list(map(folded, header))
    for i, title in enumerate(titles):
        kind = next((kind for kind, words in _HEADINGS.items() if re.fullmatch(words, title)), "")
        is_other = re.search(r"\d|father|mother|guardian|course|পিতা|মাতা", title) or "@" in header[i]
        if kind and not is_other:
            found.setdefault(kind, []).append(i)
    columns = {}
    for kind, each in found.items():
        own = [i for i in each if re.match(_OWN, titles[i])]
        if kind == "name" and len(each) > 1 and not own:
            raise ValueError('two columns may be the name. Call the right one "name".')
        columns[kind] = (own or each)[0]
    return columns


def _guessed(lines: Lines, known: dict[str, int]) -> dict[str, int]:
    """Add the columns that have no known heading, by what most of their cells hold."""
    found: dict[str, list[int]] = {"email": [], "id": [], "name": []}
    for i in set(range(len(lines[0]) if lines else 0)) - set(known.values()):
        cells = [
            folded(line[i]) if "@" not in line[i] else "@" for line in lines if line[i].strip()
        ]
        kinds = ["email" if c == "@" else "id" if re.search(r"\d", c) else "name" for c in cells]
        kind = max(set(kinds), key=kinds.count, default="")
        if kind == "email" or (kind and len(set(cells)) > len(lines) / 2):
            found[kind].append(i)
    counts = [str(n) for n in range(1, len(lines) + 1)]
    if len(found["id"]) > 1:  # one may only count the lines
        found["id"] = [i for i in found["id"] if [folded(line[i]) for line in lines] != counts]
    if known.keys() & {"name", "first", "last"}:
        found["name"] = []
    if known:  # under a heading that does not say "id", short numbers are likelier to be marks
        found["id"] = [
            i for i in found["id"] if all(re.match(r"[\w-]{5}|$", line[i]) for line in lines)
        ]
    if "id" in known or (known and len(found["id"]) > 1):
        found["id"] = []
    if len(found["id"]) > 1 or len(found["name"]) > 2:
        raise ValueError('its columns are unclear. Give them headings, such as "name" and "id".')
    if len(found["name"]) == 2:
        found["first"], found["last"] = ([i] for i in sorted(found.pop("name")))
    return {kind: min(each) for kind, each in found.items() if each} | known


def _spaced(line: Line) -> Line:
    """A typed line, such as "1805001 Mita Roy", as an id, an email address and a name."""
    words = re.sub(r"^\s*(\d{1,3}[.)]|[-*•])\s+", "", line[0]).split()
    words = [word.strip("()<>") for word in words if folded(word)]
    email = _email(tuple(words))
    ids = [word for word in words if re.search(r"\d", word) and word != email]
    return " ".join(ids), email, " ".join(w for w in words if w not in (*ids, email))


def _is_footer(line: Line, member: Member, columns: int) -> bool:
    """Is this a title, a remark or a total, and no person?"""
    words = folded(next(filter(str.strip, line)))
    remark = _width(line) == 1 < columns and not member.email and len(words.split()) > 5
    return remark or bool(re.match(r"(grand |sub ?)?total\b|মোট( |$)", words))


def _checked(roster: Roster) -> Roster:
    """A person's line may be there twice. An id or an address may not serve two people."""
    seen: dict[str, Member] = {}
    members = []
    for member in roster.members:
        keys = [member.number] if member.number else [*member.ids] or [member.email]
        first = seen.setdefault(keys[0].casefold(), member) if keys[0] else member
        if folded(first.name) != folded(member.name):
            raise ValueError(f"{first.name} and {member.name} both have {keys[0]}")
        if first is member:
            members.append(member)
    if not members:
        raise ValueError("it lists nobody")
    return replace(roster, members=tuple(members))


def _without_repeats(body: Lines, header: Line) -> Lines:
    return [line for line in body if line != header]


def _width(line: Line) -> int:
    return sum(bool(text.strip()) for text in line)


def _email(line: Line) -> str:
    return next((text.strip() for text in line if _EMAIL.fullmatch(text.strip())), "")


def _ids(*texts: str) -> tuple[str, ...]:
    return tuple(filter(None, map(_id, texts)))


def _id(text: str) -> str:
    """An id, without what a spreadsheet does to one that it takes for a number."""
    text = text.strip().lstrip("'=").strip('"')
    if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", text):
        raise ValueError(f"a spreadsheet has rounded an id to {text}. Save that column as text.")
    if re.fullmatch(r"\d{1,3}([,\s]\d{2,3})*[,\s]\d{3}([.]0+)?", text):
        text = re.sub(r"[,\s]", "", text)
    return re.sub(r"(?<=\d)[.,]00?$", "", text)
