"""Read folders, zip files and tar files as one list of files. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from rlcourse.commands.grade.intake.data_files import MAX_DATA
from rlcourse.commands.grade.intake.recognise import (
    MAX_CODE,
    Assignments,
    Notebook,
    assignment_hinted,
    recognise,
)
from rlcourse.commands.grade.notes import Note, Ungradable
from rlcourse.messages import LANGUAGES

MB = 1_000_000
MAX_FILE = 100 * MB
MAX_ORIGINAL = 20 * MB
MAX_DEPTH = 3
CLASS_LIMITS = (100_000, 10_000 * MB)
"""The most files, and bytes to read, in one path on the command line."""
STUDENT_LIMITS = (5_000, 500 * MB)
"""The same, for an archive found inside it, with any archives inside that."""
ARCHIVE = re.compile(r"\.(zip|tgz|tar(\.gz|\.bz2|\.xz)?)$", re.IGNORECASE)
_DATA = (".csv", ".tsv", ".json", ".txt", ".dat", ".map", ".npy", ".npz", ".toml", ".yaml", ".yml")
_READ = (".ipynb", ".py", "", *_DATA)
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".tgz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "site-packages")
_BAD_ARCHIVE = (BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error)
_DAMAGE = (*_BAD_ARCHIVE, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class File:
    """A notebook of exercises, or else why the file is not one."""

    parts: tuple[str, ...]
    notebook: Notebook | None = None
    note: Note = Note("no_notebook.other")
    assignment: str = ""
    text: str = ""
    """The content of a .py file, or the start of a .txt file."""
    saved: datetime | None = None
    original: bytes = b""
    """A notebook's whole file, compressed, unless it is larger than MAX_ORIGINAL."""
    data: bytes = b""
    """The content of a small data file, which a notebook beside it may read."""
    checksum: int = 0
    """The CRC-32 of a file that is no notebook. It shows when a PDF has been replaced."""


class _Unread(NamedTuple):
    parts: tuple[str, ...]
    size: int
    saved: datetime | None
    read: Callable[[], bytes]
    checksum: int | None = None
    """A zip file has each member's CRC-32, so that a PDF need not be unpacked."""


@dataclass
class _Allowance:
    limits: tuple[int, int]
    files: int = 0
    size: int = 0

    def spend(self, files: int, size: int) -> None:
        self.files, self.size = self.files + files, self.size + size
        if self.files > self.limits[0]:
            raise Ungradable("too_large.count", f"{self.limits[0]:,}")
        if self.size > self.limits[1]:
            raise Ungradable("too_large.unpacked", f"{self.limits[1] // MB:,}")


def files_in(given: Path, assignments: Assignments) -> list[File]:
    """Every file in a path from the command line. Their parts start with that path's name."""
    if not given.exists():
        raise ValueError(f"{given} does not exist")
    root, allowance = given.resolve(), _Allowance(CLASS_LIMITS)
    name = (_text(Path(os.path.abspath(given)).name),)  # noqa: PTH100 - a link keeps its own name
    try:
        if ARCHIVE.search(name[0]) and root.is_file():
            with root.open("rb") as stream:
                return _read_all(_members(stream, name, allowance), assignments, None, 0)
        found = list(_listed(root, name, allowance))  # refused, if at all, before any is read
    except Ungradable as refusal:
        raise ValueError(f"{given}: {refusal.note.text('en')}") from None
    return _read_all(found, assignments, None, 0)


def is_results(folder: Path) -> bool:
    """Has a run written its results here?"""
    return (folder / ".rlcourse" / "seed.json").exists()


def _listed(path: Path, parts: tuple[str, ...], allowance: _Allowance) -> Iterator[File | _Unread]:
    allowance.spend(1, 0)
    try:
        if path.is_symlink():
            yield File(parts, note=Note("unreadable.link"))
        elif path.is_file():
            about = path.stat()
            allowance.spend(0, _cost(parts[-1], about.st_size))
            yield _Unread(parts, about.st_size, _when(about.st_mtime), path.read_bytes)
        elif is_results(path):
            return
        elif inside := [p for p in sorted(path.iterdir()) if not _is_clutter(p.name)]:
            for child in inside:
                yield from _listed(child, (*parts, _text(child.name)), allowance)
        else:
            yield File((*parts, ""), note=Note("no_notebook.empty"))
    except (OSError, RecursionError) as error:
        yield _damaged(parts, error)


def _members(
    stream: IO[bytes], parts: tuple[str, ...], allowance: _Allowance
) -> Iterator[File | _Unread]:
    """What an archive holds. Each member must be read before the next is asked for."""
    listing = _zipped if parts[-1].lower().endswith(".zip") else _tarred
    try:
        for name, *about in listing(stream, parts[-1], allowance):
            *folders, last = name.replace("\\", "/").split("/")
            inside = (*(folder for folder in folders if folder not in ("", ".", "..")), last)
            if any(map(_is_clutter, inside)):
                continue
            path = (*parts, *inside)
            yield _Unread(path, *about) if last else File(path, note=Note("no_notebook.empty"))
    except _DAMAGE as error:
        yield _damaged(parts, error)


def _zipped(stream: IO[bytes], _: str, allowance: _Allowance) -> Iterator[Any]:
    try:
        archive = ZipFile(stream, metadata_encoding="utf-8")
    except UnicodeDecodeError:  # the format's own code page garbles names, but merges none
        archive = ZipFile(stream)
    members = sorted(archive.filelist, key=lambda member: member.filename)
    allowance.spend(len(members), sum(_cost(m.filename, m.file_size) for m in members))
    for member in members:
        saved = None
        with suppress(ValueError):
            saved = datetime(*member.date_time)
        yield member.filename, member.file_size, saved, partial(_unzip, archive, member), member.CRC


def _unzip(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the rest ignore a size limit
        raise BadZipFile("only stored and deflated zip files are read")
    with archive.open(member) as stream:
        return stream.read(member.file_size)


def _tarred(stream: IO[bytes], name: str, allowance: _Allowance) -> Iterator[Any]:
    """A tar file has no index, so its bytes are counted as they are unpacked."""
    with _OPENERS.get(Path(name).suffix.lower(), nullcontext)(stream) as unpacked:
        counted: Any = _Counted(unpacked, allowance)
        with tarfile.open(fileobj=counted, mode="r|", errors="backslashreplace") as archive:
            for member in archive:
                allowance.spend(1, 0)
                if member.isfile() and not member.issparse() and (f := archive.extractfile(member)):
                    yield member.name, member.size, _when(member.mtime), f.read


class _Counted(NamedTuple):
    stream: IO[bytes]
    allowance: _Allowance

    def read(self, size: int) -> bytes:
        self.allowance.spend(0, size)
        return self.stream.read(size)


def _read_all(
    found: Iterable[File | _Unread],
    assignments: Assignments,
    allowance: _Allowance | None,
    depth: int,
) -> list[File]:
    """`allowance` is that of the student's archive around these files, if there is one."""
    files: list[File] = []
    for item in found:
        if isinstance(item, File):
            files.append(item)
            continue
        try:
            if ARCHIVE.search(item.parts[-1]):
                files += _opened(item, assignments, allowance or _Allowance(STUDENT_LIMITS), depth)
            else:
                files.append(replace(_read(item, assignments), saved=item.saved))
        except Ungradable as refusal:
            if depth:  # the student's whole archive is refused, and at once
                raise
            files.append(File(item.parts, note=refusal.note))
        except _DAMAGE as error:
            files.append(_damaged(item.parts, error))
    return files


def _opened(
    archive: _Unread, assignments: Assignments, allowance: _Allowance, depth: int
) -> list[File]:
    if archive.size > MAX_FILE:
        raise Ungradable("too_large.file", MAX_FILE // MB)
    if depth == MAX_DEPTH:
        raise Ungradable("too_large.depth", MAX_DEPTH)
    members = _members(io.BytesIO(archive.read()), archive.parts, allowance)
    inside = _read_all(members, assignments, allowance, depth + 1)
    return inside or [File(archive.parts, note=Note("no_notebook.empty"))]


def _read(item: _Unread, assignments: Assignments) -> File:
    name, data, checksum = item.parts[-1], b"", item.checksum
    suffix = Path(name).suffix.lower()
    try:
        if suffix not in _READ:
            if checksum is None and item.size <= MAX_FILE:
                checksum = zlib.crc32(item.read())
            raise Ungradable("no_notebook.other")
        if item.parts[1:][-3:-1] in [("solutions", language) for language in LANGUAGES]:
            raise Ungradable("no_notebook.solution")
        if item.size > MAX_FILE:
            raise Ungradable("too_large.file", MAX_FILE // MB)
        data = item.read()
        notebook = recognise(data, assignments)
        original = zlib.compress(data, 1) if len(data) <= MAX_ORIGINAL else b""
        return File(item.parts, notebook, assignment=notebook.assignment, original=original)
    except Ungradable as refusal:
        note = refusal.note
    except _DAMAGE as error:
        note = _damaged(item.parts, error).note
    if note.status != "no_notebook" and ".ipynb" not in name.lower():
        note = Note("no_notebook.other")
    kept = {".py": data if len(data) <= MAX_CODE else b"", ".txt": data[:300]}.get(suffix, b"")
    text = re.sub("\r\n?", "\n", kept.decode("utf-8-sig", "replace"))
    hinted = assignment_hinted(name, data, assignments)
    is_data = suffix in _DATA and len(data) <= MAX_DATA
    file = File(item.parts, None, note, hinted, text, data=data if is_data else b"")
    return replace(file, checksum=checksum or zlib.crc32(data))


def _damaged(parts: tuple[str, ...], error: Exception) -> File:
    """The error's own text may hold the file's whole path, which is not for a student to read."""
    cause = "password" if "password" in str(error) else type(error).__name__
    return File(parts, note=Note("unreadable.file", cause))


def _when(seconds: float) -> datetime | None:
    with suppress(OverflowError, OSError, ValueError):
        return datetime.fromtimestamp(seconds)
    return None


def _cost(name: str, size: int) -> int:
    is_read = ARCHIVE.search(name) or Path(name).suffix.lower() in _READ
    return size if is_read and size <= MAX_FILE else 0


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def _text(name: str) -> str:
    """A file's name, with any byte that is not UTF-8 written as an escape."""
    return os.fsencode(name).decode(errors="backslashreplace")
