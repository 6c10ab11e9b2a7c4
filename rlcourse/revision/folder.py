"""The journal on a computer: a hidden folder in the student's copy of the course.

Each entry is a file of its own, so notebooks that are open at once can't overwrite each other's.
"""

import json
from contextlib import suppress
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Any
from uuid import uuid4

from rlcourse.paths import HANDED_OUT, ROOT
from rlcourse.revision.journal import Entry

FOLDER = ".rlcourse-journal"


def course_folder(place: Path) -> Path | None:
    """The student's copy of the course that holds this folder, or else the folder itself.

    There is none among the course's own notebooks, which a student's history must never change.
    """
    place = place.resolve()
    if any(place.is_relative_to(ROOT / x) for x in ("notebooks", "exercises", "solutions")):
        return None
    return next((x for x in (place, *place.parents) if (x / HANDED_OUT).exists()), place)


class Journal:
    def __init__(self, course: Path) -> None:
        self.course, self.folder = course, course / FOLDER

    def add(self, entry: Entry) -> bool:
        """Keep an entry, unless the journal has that answer from as early. Says whether it did."""
        answer = json.dumps([entry.seed, entry.typed])
        path = self.folder / f"{_digest(entry.question)}-{_digest(answer)}.json"
        with suppress(FileNotFoundError, ValueError):
            if _read(path).time <= entry.time:
                return False
        self.folder.mkdir(exist_ok=True)
        part = self.folder / f"{uuid4().hex}.part"
        part.write_text(json.dumps(asdict(entry)), encoding="utf-8")
        part.replace(path)
        return True

    def read(self, question: str = "") -> tuple[list[Entry], list[Path]]:
        """The entries, of one question or of all, and the files that could not be read."""
        entries, damaged = [], []
        for path in self.folder.glob(f"{_digest(question) if question else '*'}-*.json"):
            try:
                entries.append(_read(path))
            except (OSError, ValueError):
                damaged.append(path)
        return sorted(entries, key=lambda entry: entry.time), damaged

    def solved(self) -> dict[str, int]:
        """For each lesson, how many exercises passed their check in a notebook as it was saved."""
        passed: dict[str, set[str]] = {}
        for path in self.course.glob("exercises/*/*.ipynb"):
            with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
                notebook = json.loads(path.read_bytes())
                checks = {cell["id"] for cell in notebook["cells"] if _is_passed_check(cell)}
                passed.setdefault(notebook["metadata"]["rlcourse"]["name"], set()).update(checks)
        return {lesson: len(checks) for lesson, checks in passed.items() if checks}

    def record(self) -> dict[str, Any]:
        """All that a `Schedule` needs, and the paths of any "damaged" entries."""
        entries, damaged = self.read()
        return {
            "entries": [asdict(entry) for entry in entries],
            "solved": self.solved(),
            "damaged": [str(path) for path in damaged],
        }


def _read(path: Path) -> Entry:
    return Entry.from_json(json.loads(path.read_bytes()))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:12]


def _is_passed_check(cell: dict[str, Any]) -> bool:
    texts = ["".join(output.get("text", "")) for output in cell.get("outputs", [])]
    return cell.get("id", "").startswith("check-") and any(text[:1] == "✓" for text in texts)
