"""All that a results folder knows. Entries are only ever added; rows.py turns them into rows."""

import json
import secrets
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from rlcourse.commands.grade.assignment import Assignment
from rlcourse.commands.grade.copies.evidence import Match
from rlcourse.commands.grade.intake.downloads import Download
from rlcourse.commands.grade.intake.recognise import Notebook
from rlcourse.commands.grade.intake.roster import Roster
from rlcourse.commands.grade.marks import NotebookMarks
from rlcourse.commands.hand_out import write_whole

FORMAT = 1


@dataclass(frozen=True)
class Marking:
    """One run of one notebook."""

    notebook: str
    rules: str
    """A digest of the checks and settings. A regrade runs the notebook again if it has changed."""
    marked: NotebookMarks
    score: float | None


@dataclass(frozen=True)
class ByHand:
    """Something that the instructor set on a submission, or with a value of None, took away."""

    submission: str
    question: str
    kind: str
    """score, extra, comment, or penalty (which has no question)."""
    value: Any
    stale: bool = False
    """Whether it was set on earlier work, which version 0.1 did not keep."""


@dataclass(frozen=True)
class Due:
    assignment: str
    time: str


@dataclass(frozen=True)
class Copies:
    """What was alike when an assignment was last graded. It is kept, as finding it takes time."""

    assignment: str
    matches: tuple[Match, ...]


Entry = TypeVar("Entry", Assignment, Download, Marking, ByHand, Roster, Due, Copies)


class Ledger:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._entries: dict[type, list[tuple[int, Any]]] = {}

    def numbered(self, kind: type[Entry]) -> list[tuple[int, Entry]]:
        """The entries of one kind, oldest first. The numbers run on across all kinds."""
        if kind not in self._entries:
            query = "SELECT number, json FROM entries WHERE kind = ? ORDER BY number"
            found = self._database.execute(query, [kind.__name__])
            revive = _reviver(cast(type, kind))
            self._entries[kind] = [(n, revive(json.loads(text))) for n, text in found]
        return self._entries[kind]

    def all(self, kind: type[Entry]) -> list[Entry]:
        return [entry for _, entry in self.numbered(kind)]

    def assignments(self) -> dict[str, Assignment]:
        return {assignment.name: assignment for assignment in self.all(Assignment)}

    def add(self, entry: Entry) -> None:
        entries = self.numbered(type(entry))
        values = type(entry).__name__, json.dumps(asdict(entry))
        number = self._database.execute("INSERT INTO entries VALUES (NULL, ?, ?)", values).lastrowid
        entries.append((number or 0, entry))

    def keep(self, digest: str, notebook: Notebook) -> None:
        values = digest, json.dumps(asdict(notebook))
        self._database.execute("INSERT OR IGNORE INTO notebooks VALUES (?, ?)", values)

    def notebook(self, digest: str) -> Notebook:
        found = self._database.execute("SELECT json FROM notebooks WHERE digest = ?", [digest])
        return _reviver(Notebook)(json.loads(found.fetchone()[0]))

    def commit(self) -> None:
        """All that was added since the last commit is kept together, or else none of it."""
        self._database.commit()


@contextmanager
def opened(out: Path) -> Iterator[Ledger]:
    """The ledger of a results folder. One command at a time has it, and the next waits."""
    path = out / ".rlcourse" / "ledger.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, timeout=0.5)) as database:
        try:
            _lock(database, out)
            if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise ValueError(f"a newer rlcourse wrote {out}. Upgrade this one.")
            database.executescript(f"""
                CREATE TABLE IF NOT EXISTS entries (number INTEGER PRIMARY KEY, kind, json);
                CREATE TABLE IF NOT EXISTS notebooks (digest PRIMARY KEY, json);
                PRAGMA user_version = {FORMAT};
            """)
        except sqlite3.DatabaseError as error:
            raise ValueError(
                f"{path} cannot be read ({error}). Restore it from a backup."
            ) from None
        seed(out)
        yield Ledger(database)


def seed(out: Path) -> int:
    """The secret from which the folder's test cases are drawn."""
    path = out / ".rlcourse" / "seed.json"
    if not path.exists():
        write_whole(path, str(secrets.randbits(128)).encode())
    return int(path.read_bytes())


def _lock(database: sqlite3.Connection, out: Path) -> None:
    """SQLite holds this lock until the database is closed, or its process ends."""
    told = False
    while True:
        try:
            database.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            if not told:
                print(f"Waiting for another command that is using {out}.", file=sys.stderr)
            told = True
        else:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            return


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
