"""The ledger: all that a results folder knows, as a list of entries that only grows.

An entry is a frozen dataclass, stored as JSON under its class's name. It is a fact (a download, a
roster, a run of a notebook) or one of the instructor's decisions (decisions.py). Entries are added
in steps, and a later step can undo an earlier one. rows.py turns the entries into rows.
"""

import json
import secrets
import sqlite3
import sys
import threading
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, is_dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from rlcourse.commands.grade.assignment import Assignment
from rlcourse.commands.grade.copies.evidence import Match
from rlcourse.commands.grade.intake.recognise import Notebook
from rlcourse.commands.grade.marks import NotebookMarks
from rlcourse.commands.hand_out import write_whole

FORMAT = 2
T = TypeVar("T")


@dataclass(frozen=True)
class Marking:
    """One run of one notebook."""

    notebook: str
    rules: str
    """A digest of the checks and settings. A regrade runs the notebook again if it has changed."""
    marked: NotebookMarks
    score: float | None


@dataclass(frozen=True)
class Copies:
    """The result of searching an assignment for copies. It is stored, as the search is slow."""

    assignment: str
    matches: tuple[Match, ...]
    among: str = ""
    """A digest of the work that was searched."""


@dataclass(frozen=True)
class Exported:
    """Grades that were written into an upload file. Any other in the LMS was set there by hand."""

    assignment: str
    grades: dict[str, float]
    """Those that have changed since the last export, by the student's key in the LMS."""


@dataclass(frozen=True)
class Downloaded:
    """The instructor took this file from the desk, when the assignment's marks had this digest."""

    assignment: str
    file: str
    marks: str


@dataclass(frozen=True)
class Upgraded:
    """An earlier release wrote the entries before this one."""

    release: str


@dataclass(frozen=True)
class Undo:
    step: int


class Busy(Exception):
    """Another command is using the folder."""


@dataclass
class Record:
    """An entry as it is stored."""

    number: int
    kind: str
    json: str
    step: int | None
    """The number of the first entry of its step. It is None if release 0.2 wrote it."""
    time: str | None
    entry: Any = None

    def read(self, kind: type[T]) -> T:
        if self.entry is None:
            self.entry = _reviver(cast(type, kind))(json.loads(self.json))
        return cast(T, self.entry)


class Ledger:
    """The ledger of the results folder `out`. Entries are read and added inside `locked`."""

    def __init__(self, out: Path) -> None:
        self.out, self.path = out, out / ".rlcourse" / "ledger.db"
        self.records: list[Record] = []
        self._by_kind: dict[str, list[Record]] = defaultdict(list)
        self._step: int | None = None
        self._threads = threading.Lock()

    @property
    def version(self) -> int:
        """The number of the last entry. Entries are numbered from 1."""
        return len(self.records)

    def numbered(self, kind: type[T]) -> list[tuple[int, T]]:
        """The entries of one kind that have not been undone, oldest first, with their numbers."""
        undone, records = self.undone(), self._by_kind[kind.__name__]
        return [(each.number, each.read(kind)) for each in records if each.step not in undone]

    def all(self, kind: type[T]) -> list[T]:
        return [entry for _, entry in self.numbered(kind)]

    def taken_back(self, kind: type[T]) -> list[tuple[int, T]]:
        """The entries of one kind that have been undone, with their numbers."""
        undone, records = self.undone(), self._by_kind[kind.__name__]
        return [(each.number, each.read(kind)) for each in records if each.step in undone]

    def undone(self) -> set[int]:
        """The steps that are undone. Undoing an undo brings its step back."""
        steps: set[int] = set()
        for record in reversed(self._by_kind[Undo.__name__]):
            if record.step not in steps:
                steps.add(record.read(Undo).step)
        return steps

    def assignments(self) -> dict[str, Assignment]:
        return {assignment.name: assignment for assignment in self.all(Assignment)}

    def time_of(self, number: int) -> datetime:
        """When an entry was added, in this computer's time zone."""
        time = self.records[number - 1].time
        return datetime.fromisoformat(time) if time else datetime.min

    @property
    def upgraded(self) -> int:
        """The number of the entry that ends an earlier release's part of the ledger, or 0."""
        return max((number for number, _ in self.numbered(Upgraded)), default=0)

    def add(self, entry: Any) -> int:
        """Add an entry to the present step, and return its number."""
        number = self.version + 1
        self._step = self._step or number
        time = datetime.now().isoformat(timespec="seconds")
        values = number, type(entry).__name__, json.dumps(asdict(entry)), self._step, time
        self._database.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", values)
        self._remember(Record(*values, entry))
        return number

    def commit(self) -> int:
        """Save the present step, whole or not at all. Return its number, or 0 if it is empty."""
        self._database.commit()
        step, self._step = self._step, None
        return step or 0

    def keep(self, digest: str, notebook: Notebook) -> None:
        values = digest, json.dumps(asdict(notebook))
        self._database.execute("INSERT OR IGNORE INTO notebooks VALUES (?, ?)", values)

    def notebook(self, digest: str) -> Notebook:
        found = self._database.execute("SELECT json FROM notebooks WHERE digest = ?", [digest])
        return _reviver(Notebook)(json.loads(found.fetchone()[0]))

    def keep_original(self, digest: str, compressed: bytes) -> None:
        self._database.execute(
            "INSERT OR IGNORE INTO originals VALUES (?, ?)", [digest, compressed]
        )

    def original(self, digest: str) -> bytes | None:
        """A notebook's file as it was handed in, with its outputs, if that was kept."""
        query = "SELECT compressed FROM originals WHERE digest = ?"
        found = self._database.execute(query, [digest]).fetchone()
        return zlib.decompress(found[0]) if found else None

    @contextmanager
    def locked(self, wait: bool = True) -> Iterator["Ledger"]:
        """Wait for any other user of the folder, and read what they added. Commit on leaving.

        With `wait=False`, raise Busy in place of waiting.
        """
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._threads, closing(sqlite3.connect(self.path, timeout=0.5)) as self._database:
            try:
                self._lock(wait)
                self._make_tables()
                self._read_new()
            except sqlite3.DatabaseError as error:
                raise ValueError(
                    f"{self.path} cannot be read ({error}). Restore the whole of {self.out} from "
                    "a backup."
                ) from None
            seed(self.out)
            try:
                yield self
                self.commit()
            finally:
                if self._step:
                    self._forget_from(self._step)

    def _lock(self, wait: bool) -> None:
        """SQLite holds this lock until the database is closed, or its process ends."""
        told = False
        while True:
            try:
                self._database.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                if not wait:
                    raise Busy from None
                if not told:
                    print(f"Waiting for another command that is using {self.out}.", file=sys.stderr)
                told = True
            else:
                self._database.execute("PRAGMA locking_mode = EXCLUSIVE")
                return

    def _make_tables(self) -> None:
        stored = self._database.execute("PRAGMA user_version").fetchone()[0]
        if stored > FORMAT:
            raise ValueError(f"a newer rlcourse wrote {self.out}. Upgrade this one.")
        if stored < FORMAT:
            self._database.executescript(f"""
                BEGIN;
                CREATE TABLE IF NOT EXISTS entries (number INTEGER PRIMARY KEY, kind, json);
                CREATE TABLE IF NOT EXISTS notebooks (digest PRIMARY KEY, json);
                CREATE TABLE originals (digest PRIMARY KEY, compressed);
                ALTER TABLE entries ADD step;
                ALTER TABLE entries ADD time;
                PRAGMA user_version = {FORMAT};
                COMMIT;
            """)

    def _read_new(self) -> None:
        query = "SELECT * FROM entries WHERE number >= ? ORDER BY number"
        found = [Record(*values) for values in self._database.execute(query, [self.version])]
        if self.records and not (found and found.pop(0).json == self.records[-1].json):
            self._forget_from(1)  # the file has been replaced since it was last read
            found = [Record(*values) for values in self._database.execute(query, [0])]
        for record in found:
            self._remember(record)

    def _remember(self, record: Record) -> None:
        self.records.append(record)
        self._by_kind[record.kind].append(record)

    def _forget_from(self, number: int) -> None:
        while self.version >= number:
            self._by_kind[self.records.pop().kind].pop()
        self._step = None


def seed(out: Path) -> int:
    """The secret from which the folder's test cases are drawn."""
    path = out / ".rlcourse" / "seed.json"
    if not path.exists():
        write_whole(path, str(secrets.randbits(128)).encode())
    return int(path.read_bytes())


@cache
def _reviver(kind: Any) -> Callable[[Any], Any]:
    """What turns JSON into a value of this type. A field that is missing takes its default."""
    build: Any = get_origin(kind) or kind
    if is_dataclass(kind):
        fields = {name: _reviver(hint) for name, hint in get_type_hints(kind).items()}
        return lambda data: build(**{n: fields[n](v) for n, v in data.items() if n in fields})
    if hasattr(kind, "_fields"):  # a NamedTuple
        return lambda data: build(*data)
    if build in (list, tuple):
        item = _reviver(get_args(kind)[0])
        return lambda data: build(map(item, data))
    return lambda data: data
