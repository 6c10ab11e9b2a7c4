"""Gather files into submissions: what one sender handed in, at one time, for one assignment."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from rlcourse.commands.grade.intake.data_files import data_for
from rlcourse.commands.grade.intake.files import ARCHIVE, File, files_in
from rlcourse.commands.grade.intake.folders import Folders
from rlcourse.commands.grade.intake.recognise import (
    MAX_CODE,
    Assignments,
    Notebook,
    script_as_notebook,
)
from rlcourse.commands.grade.intake.senders import Sender, Sent, as_canvas, named_by_a_system
from rlcourse.commands.grade.notes import Note

MAX_VERSIONS = 20
MAX_SCRIPTS = 100


@dataclass(frozen=True)
class Version:
    """One of the notebooks in a submission."""

    path: str
    """Empty if only the notebook's code is known, and not its file."""
    notebook: str
    """The digest of the whole notebook, under which the ledger keeps it."""
    code: str
    """The digest of its code cells alone."""
    language: str
    original: str = ""
    """The digest under which the ledger keeps the file itself, with its outputs, or ""."""
    typed_id: str = field(default="", compare=False)

    @property
    def is_script(self) -> bool:
        return self.path.lower().endswith(".py")


@dataclass(frozen=True)
class Submission:
    sender: Sender
    place: str
    """The folder or archive that held the class's work."""
    assignment: str
    """Empty if the files do not show it."""
    versions: tuple[Version, ...] = ()
    notes: tuple[Note, ...] = ()
    """What was wrong with the files."""
    others: tuple[str, ...] = ()
    """Files that were not read, such as a PDF. They matter if the notebook is blank."""
    order: str = ""
    """Sorts this sender's submissions from first to last, if the download tells."""
    late: bool = False
    time: str = field(default="", compare=False)
    """When it was handed in, if the learning system says."""
    saved: str = field(default="", compare=False)
    """The date on its files."""
    attachment: str = ""
    """The name that Canvas gave the file, which its feedback must have too."""
    typed_id: str = ""
    """The id that its notebooks carry, if they agree on one."""
    is_loose: bool = False
    """Whether it is only a file that is no notebook, lying outside any student's folder."""
    checksums: tuple[int, ...] = ()
    """Those of the files in `notes` and `others`. Earlier releases stored none."""

    @cached_property
    def key(self) -> str:
        """What a mark set by hand refers to. Never change how it is made."""
        notebooks = [version.notebook for version in self.versions]
        parts = [self.sender.label, self.place, self.assignment, self.order, notebooks]
        return digest([*parts, *self.checksums])

    @cached_property
    def content(self) -> str:
        """Like `key`, but the same wherever the download was saved."""
        notebooks = [version.notebook for version in self.versions]
        return digest(
            [self.sender.label, self.assignment, notebooks, [n.about for n in self.notes]]
        )

    @property
    def described(self) -> str:
        """Its files, with the sender's name if theirs do not have it."""
        paths = [version.path for version in self.versions] or [note.about for note in self.notes]
        files = ", ".join(paths[:3])
        return files if self.sender.label in files else f"{self.sender.label}/{files}".rstrip("/")


@dataclass(frozen=True)
class Reading:
    """Another way to read some of a download's files."""

    kind: str
    """canvas (Canvas named them), student (all are one student's) or section (a folder is one)."""
    instead_of: tuple[str, ...]
    """The keys of the download's submissions that have these files."""
    submissions: tuple[Submission, ...]


@dataclass(frozen=True)
class Download:
    """All that one place held when it was graded."""

    place: str
    submissions: tuple[Submission, ...]
    readings: tuple[Reading, ...] = ()

    @property
    def in_any_reading(self) -> list[Submission]:
        return [*self.submissions, *(one for other in self.readings for one in other.submissions)]


class Found(NamedTuple):
    downloads: list[Download]
    notebooks: dict[str, Notebook]
    """By `Version.notebook`."""
    originals: dict[str, bytes]
    """Compressed files, by `Version.original`."""


def digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:32]


def version_of(path: str, notebook: Notebook) -> Version:
    data = [notebook.data] if notebook.data else []  # stored digests were made without it
    whole = digest([notebook.assignment, notebook.language, notebook.cells, notebook.files, *data])
    return Version(path, whole, digest(notebook.code), notebook.language, "", notebook.typed_id)


def downloads(
    paths: Sequence[Path], assignments: Assignments, passed_over: Sequence[Path] = ()
) -> Found:
    """Read what these paths hold, other than the files that are `passed_over`."""
    by_place: dict[str, list[Sent]] = defaultdict(list)
    others: list[tuple[str, list[Sent]]] = []
    for path, files, is_whole in _given(paths, assignments, passed_over):
        folders = Folders(path, assignments)
        named, rest = named_by_a_system(files)
        entries = _placed(path, folders.entries(rest))
        for sent in _placed(path, named) + entries:
            by_place[sent.place].append(sent)
        others.append(("canvas", _placed(path, as_canvas(rest))))
        if not named and (is_whole or all(sent.sender.is_unnamed for sent in entries)):
            others.append(("student", _placed(path, folders.as_one_student(entries))))
        others += [
            ("section", _placed(path, folders.as_a_section(one))) for one in _by_sender(entries)
        ]

    found, readings = Found([], {}, {}), defaultdict(list)
    entry_of = {id(s.file): one for one in _by_sender(chain(*by_place.values())) for s in one}
    for kind, reading in others:
        for place, instead_of, read in _overlaps(reading, entry_of):
            keys = tuple(one.key for one in _submissions(instead_of, assignments, found))
            readings[place].append(Reading(kind, keys, _submissions(read, assignments, found)))
    for place, here in sorted(by_place.items()):
        if submissions := _submissions(here, assignments, found):
            found.downloads.append(Download(place, submissions, tuple(readings[place])))
    return found


def _given(
    paths: Sequence[Path], assignments: Assignments, passed_over: Sequence[Path]
) -> Iterator[tuple[Path, list[File], bool]]:
    """Each folder or archive, its files, and whether it was given whole or as loose files."""
    loose: dict[Path, list[File]] = defaultdict(list)
    copies = {(path.name, zlib.crc32(path.read_bytes())) for path in passed_over}
    for resolved, path in {path.resolve(): path for path in paths}.items():
        inside = [p.resolve() for p in passed_over if p.resolve().is_relative_to(resolved)]
        skipped = {other.relative_to(resolved).parts for other in inside}
        files = [file for file in files_in(path, assignments) if file.parts[1:] not in skipped]
        files = [file for file in files if (file.parts[-1], file.checksum) not in copies]
        folder = resolved.parent
        if resolved.is_file() and not ARCHIVE.search(path.name):
            loose[folder] += [replace(file, parts=(folder.name, *file.parts)) for file in files]
        elif files:
            yield folder / files[0].parts[0], files, True
    yield from ((folder, files, False) for folder, files in loose.items())


def _placed(path: Path, files: Iterable[Sent]) -> list[Sent]:
    """Each file with its place, which is the folder or archive above its sender's name."""
    placed = []
    for sent in files:
        place = path.parent.joinpath(*sent.file.parts[: sent.level])
        if not sent.level and not sent.sender.system:  # it may be named for a folder above
            place = next((up for up in path.parents if up.name == sent.sender.name), path).parent
        placed.append(replace(sent, place=str(place)))
    return placed


def _by_sender(files: Iterable[Sent]) -> list[list[Sent]]:
    """The files that each sender handed in at one time and place."""
    groups = defaultdict(list)
    for sent in files:
        groups[sent.place, sent.sender, sent.attempt].append(sent)
    return list(groups.values())


def _overlaps(
    reading: list[Sent], entry_of: dict[int, list[Sent]]
) -> Iterator[tuple[str, list[Sent], list[Sent]]]:
    """For each place, the entries that a reading touches: as they are, and as it reads them.

    `entry_of` has, by the `id` of each file, all the files of its sender.
    """
    read = {id(sent.file): sent for sent in reading}
    touched: dict[str, dict[int, list[Sent]]] = defaultdict(dict)
    for entry in filter(None, map(entry_of.get, read)):
        touched[entry[0].place][id(entry)] = entry
    for place, entries in touched.items():
        files = list(chain(*entries.values()))
        yield place, files, [read.get(id(sent.file), sent) for sent in files]


def _submissions(
    files: list[Sent], assignments: Assignments, found: Found
) -> tuple[Submission, ...]:
    gathered = chain(*(_gather(theirs, assignments, found) for theirs in _by_sender(files)))
    return _dated(sorted(gathered, key=lambda one: (astuple(one.sender), one.order)))


def _gather(files: list[Sent], assignments: Assignments, found: Found) -> Iterator[Submission]:
    """One sender's submissions. Their notebooks and files are added to `found`."""
    work = list(_notebooks(files, assignments))
    handed_in = {notebook.assignment for _, notebook in work}
    read = {sent.file.parts for sent, _ in work}
    unread = [sent for sent in files if sent.file.parts not in read]
    faults = [sent for sent in unread if sent.file.note.status != "no_notebook"]
    faults += [sent for sent in unread if sent.file.note.key == "no_notebook.master"]
    if not work and not faults:  # only now does a lesson, a PDF or an empty folder matter
        faults = [sent for sent in unread if sent.own[-1]] or unread
    others = [sent for sent in unread if sent.file.note.key.endswith((".other", ".foreign"))]

    hinted = handed_in or {sent.file.assignment for sent in faults} - {""}
    guess = next(iter(hinted)) if len(hinted) == 1 else ""
    for name in sorted(handed_in | {sent.file.assignment or guess for sent in faults}):
        mine = {notebook: sent for sent, notebook in work if notebook.assignment == name}
        broken = [sent for sent in faults if (sent.file.assignment or guess) == name]
        notes = [replace(sent.file.note, about=_path(sent)) for sent in broken[:MAX_VERSIONS]]
        if len(mine) > MAX_VERSIONS:
            mine, notes = {}, [Note("too_large.versions", str(MAX_VERSIONS))]
        versions = []
        for notebook, sent in mine.items():
            version = version_of(_path(sent), notebook)
            if original := sent.file.original:
                version = replace(version, original=sha256(original).hexdigest()[:32])
                found.originals[version.original] = original
            versions.append(version)
            found.notebooks[version.notebook] = notebook
        typed = {notebook.typed_id for notebook in mine} - {""}
        used = [*mine.values(), *broken] or files
        first, saved = used[0], [sent.file.saved for sent in used if sent.file.saved]
        upload = max(sent.attachment for sent in used)
        yield Submission(
            first.sender,
            first.place,
            name,
            tuple(versions),
            tuple(notes),
            tuple(map(_path, others[:5])),
            order=first.attempt or (f"{upload:020}" if upload else ""),
            late=any(sent.late for sent in files),
            time=first.time.isoformat() if first.time else "",
            saved=max(saved).isoformat(timespec="seconds") if saved else "",
            attachment=first.file.parts[first.level] if first.attachment else "",
            typed_id=typed.pop() if len(typed) == 1 else "",
            is_loose=all(map(_is_loose, files)),
            checksums=tuple(sorted({sent.file.checksum for sent in broken + others} - {0})),
        )


def _notebooks(files: list[Sent], assignments: Assignments) -> Iterator[tuple[Sent, Notebook]]:
    """Each notebook with the student's .py and data files, and each .py file that holds answers."""
    scripts = [
        sent
        for sent in files
        if sent.own[-1].lower().endswith(".py")
        and sent.file.text
        and not {"rlcourse", "tests", "benchmarks"}.intersection(sent.own[:-1])  # the course's own
    ][:MAX_SCRIPTS]
    found = [(sent, sent.file.notebook) for sent in files if sent.file.notebook]
    named = {notebook.assignment: assignments[notebook.assignment] for _, notebook in found}
    for sent in scripts:
        if notebook := script_as_notebook(sent.file.text, named or assignments):
            found.append((sent, notebook))
    data_files = [sent for sent in files if sent.file.data]
    for sent, notebook in found:
        beside = [script for script in scripts if script is not sent]
        folder = sent.own[:-1]
        notebook = replace(notebook, files=_near(folder, beside))
        data = {
            "/".join(other.own[len(folder) :]): other.file.data
            for other in data_files
            if other.own[: len(folder)] == folder
        }
        yield sent, replace(notebook, data=data_for(notebook, data)) if data else notebook


def _near(folder: tuple[str, ...], scripts: list[Sent]) -> tuple[tuple[str, str], ...]:
    """Scripts by their path from this folder. One from elsewhere is put in the folder itself."""
    found: dict[str, str] = {}
    room = MAX_CODE
    for sent in sorted(scripts, key=lambda sent: sent.own[: len(folder)] != folder):
        inside = sent.own[len(folder) :] if sent.own[: len(folder)] == folder else sent.own[-1:]
        if len(sent.file.text) <= room and "/".join(inside) not in found:
            found["/".join(inside)] = sent.file.text
            room -= len(sent.file.text)
    return tuple(found.items())


def _path(sent: Sent) -> str:
    return "/".join(sent.own)


def _is_loose(sent: Sent) -> bool:
    is_at_top = len(sent.file.parts) <= sent.level + 1 and not sent.sender.system
    return is_at_top and sent.file.note.key == "no_notebook.other" and not sent.file.notebook


def _dated(submissions: list[Submission]) -> tuple[Submission, ...]:
    """If a whole class's files have one date, that is when they were downloaded or copied."""
    dates = [datetime.fromisoformat(one.saved) for one in submissions if one.saved]
    if len(dates) > 2 and max(dates) - min(dates) < timedelta(minutes=1):
        return tuple(replace(one, saved="") for one in submissions)
    return tuple(submissions)
