"""Read who handed a file in, and when, from the name that a learning system gave it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from rlcourse.commands.grade.intake.files import ARCHIVE, File
from rlcourse.commands.grade.intake.roster import folded

_MOODLE = re.compile(r"(.+?)(?:_(\d+))?_assignsubmission_[a-z]*_?(.*)")
_UPLOAD = r"_(?:(?P<file>[1-9]\d{0,30})_(?P<rest>.+)|(?:text|link)\.html$)"
_USER = rf"(?P<late>_LATE)?_(?P<user>[1-9]\d*){_UPLOAD}"
_CANVAS = (
    re.compile(rf"(?P<late>LATE_)?(?P<name>anon_[a-zA-Z0-9]{{5}})(?P<user>){_UPLOAD}"),
    re.compile(rf"(?P<name>\w*(?:team|group|grp|pair|squad|দল)_\d{{1,3}}){_USER}"),
    re.compile(rf"(?P<name>[^\sA-Z]+?){_USER}"),
)
_BLACKBOARD = re.compile(r"(.+_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$")
_RECEIPT = re.compile(r"[^:\n]+: *(.+) \((.+)\)")
_BRIGHTSPACE = re.compile(
    r"(\d+)-\d+ - (.+?) ?- ([^-]*\d{4}[^-]*|\d{4}-\d\d-\d\d[^-]*)(?: - (.+))?$"
)
_TEAMS = re.compile(r"Submitted files(\.zip)?$", re.IGNORECASE)
_VERSION = re.compile(r"Version (\d+)$")
_FILLER = re.compile(
    r"\b(hw|homework|assignment|exercises?|week|lab|(my )?(work|solutions?|answers?)|final|untitled"
    r"|notebooks?|copy( of)?|try|draft|attempt|version|old|new|late|class|section( [a-z])?"
    r"|students|submissions?|submitted|downloads|drop)( ?\d{1,2})?\b"
)


@dataclass(frozen=True)
class Sender:
    """Who handed something in, as far as the download says."""

    name: str
    system: str = ""
    """moodle, canvas, blackboard, brightspace or teams. "unnamed" if the files carry no name."""
    number: str = ""
    """The system's id. Moodle gives a student a new one for each assignment."""

    @property
    def label(self) -> str:
        if self.system == "blackboard":
            return self.number or self.name
        return f"{self.name}_{self.number}" if self.number else self.name

    @property
    def is_anonymous(self) -> bool:
        """Whether Canvas's anonymous grading hides who it is."""
        return self.system == "canvas" and not self.number

    @property
    def is_unnamed(self) -> bool:
        """Whether it is a name such as "work(1)" or "HW 2", which anyone's file may have."""
        is_filler = bool(folded(self.name)) and not without_filler(self.name)
        return self.system == "unnamed" or (is_filler and not self.system)


@dataclass(frozen=True)
class Sent:
    """A file, with all that its path tells."""

    file: File
    sender: Sender
    level: int
    """The part of the path that names the sender. The parts before it name the download."""
    own: tuple[str, ...]
    """The path as the student knows it."""
    attempt: str = ""
    """Sorts a student's attempts from first to last, where the download keeps them all."""
    time: datetime | None = None
    late: bool = False
    attachment: int = 0
    """Canvas's number for the file. A later upload has a larger one."""
    place: str = ""


def without_filler(name: str) -> str:
    """The `folded` name without words such as "HW 2", which say nothing of whose it is."""
    return " ".join(_FILLER.sub("", folded(name)).split())


def named_by_a_system(files: list[File]) -> tuple[list[Sent], list[File]]:
    """The files that a learning system has certainly named, and then the rest."""
    sent: list[Sent] = []
    for reader in (_moodle, _blackboard, _brightspace, _teams):
        found = list(reader(files))
        taken = {id(item.file) for item in found}
        sent, files = sent + found, [file for file in files if id(file) not in taken]
    downloads = {item.file.parts[: item.level] for item in sent}
    files = [f for f in files if f.parts[-1] != "index.html" or f.parts[:-1] not in downloads]
    return [item for item in sent if item.own], files


def _matches(
    files: list[File], *patterns: re.Pattern[str]
) -> Iterator[tuple[File, int, re.Match[str]]]:
    """The files in whose path a part fits a pattern, each with that part's level and match."""
    for file in files:
        for level, part in enumerate(file.parts):
            if match := next(filter(None, (p.match(part[:500]) for p in patterns)), None):
                yield file, level, match
                break


def _own(file: File, level: int, rest: str | None) -> tuple[str, ...]:
    return (*([rest] if rest else []), *file.parts[level + 1 :])


def _moodle(files: list[File]) -> Iterator[Sent]:
    for file, level, match in _matches(files, _MOODLE):
        name, number, rest = match.groups("")
        yield Sent(file, Sender(name, "moodle", number), level, _own(file, level, rest))


def _blackboard(files: list[File]) -> Iterator[Sent]:
    """Names start with ASSIGNMENT_USER, and both may hold a _. A receipt tells them apart.

    Where none does, the sender has the whole of that for a name, and no login.
    """
    found = list(_matches(files, _BLACKBOARD))
    receipts = {
        match[1]: receipt.groups()
        for file, _, match in found
        if not match[3] and (receipt := _RECEIPT.match(file.text))
    }
    titles = {start.removesuffix(user) for start, (_, user) in receipts.items()} - set(receipts)
    for file, level, match in found:
        logins = [match[1].removeprefix(title) for title in titles if match[1].startswith(title)]
        logins = logins or match[1].split("_")[1:]
        unreceipted = (logins[0], logins[0]) if len(logins) == 1 else (match[1], "")
        name, user = receipts.get(match[1], unreceipted)
        time = _time(match[2], "%Y-%m-%d-%H-%M-%S")
        own = _own(file, level, match[3])  # a receipt has none, and is passed over
        yield Sent(file, Sender(name, "blackboard", user), level, own, match[2], time)


def _brightspace(files: list[File]) -> Iterator[Sent]:
    for file, level, match in _matches(files, _BRIGHTSPACE):
        number, name, stamp, rest = match.groups()
        stamp = re.sub(r" (\d\d?)[:_]?(\d\d)(?=\s*([AP]M)?$)", r" \1:\2", stamp.strip())
        time = _time(stamp, "%b %d, %Y %I:%M %p", "%d %B %Y %I:%M %p", "%Y-%m-%d %H:%M")
        sender, attempt = Sender(name, "brightspace", number), time.isoformat() if time else ""
        yield Sent(file, sender, level, _own(file, level, rest), attempt, time)


def _teams(files: list[File]) -> Iterator[Sent]:
    """Submitted files/NAME/ASSIGNMENT/Version 1/FILE. Working files are drafts: passed over."""
    found = list(_matches(files, _TEAMS))
    for file, level, _ in found:
        inside = file.parts[level + 1 :] or ("",)
        version = next(filter(None, map(_VERSION.match, inside[1:-1])), None)
        own = inside[inside.index(version[0]) + 1 :] if version else inside[1:]
        attempt = version[1].zfill(6) if version else ""
        yield Sent(file, Sender(inside[0], "teams"), level + 1, own if any(own) else (), attempt)
    for file in files:
        if found and "Working files" in file.parts:
            yield Sent(file, Sender(""), 0, ())


def as_canvas(files: list[File]) -> Iterator[Sent]:
    """The files that Canvas may have named. A student's lab_2_101_mita.ipynb has that form too."""
    for file, level, match in _matches(files, *_CANVAS):
        if level or ARCHIVE.search(match[0]):
            rest = re.sub(r"-\d+(\.py)$", r"\1", match["rest"] or "text.html")  # a second upload
            sender, own = Sender(match["name"], "canvas", match["user"]), _own(file, level, rest)
            number = int(match["file"] or 0)
            yield Sent(file, sender, level, own, late=bool(match["late"]), attachment=number)


def _time(stamp: str, *forms: str) -> datetime | None:
    for form in forms:
        with suppress(ValueError):
            return datetime.strptime(stamp, form)
    return None
