"""Find the drills. Each is drills/NAME.toml in a lesson's folder, with the function NAME beside."""

from difflib import get_close_matches
from functools import cache
from pathlib import Path

from rlcourse import bank
from rlcourse.bank.source import Source
from rlcourse.checks.drill import Drill
from rlcourse.messages import say


def by_lesson() -> dict[str, list[Drill]]:
    """The drills of each lesson, under its number, such as "02"."""
    return {number: named(number) for number in _files_by_lesson()}


def all_drills() -> dict[str, Drill]:
    """Every drill by its id, in the order of the lessons."""
    return {drill.id: drill for drills in by_lesson().values() for drill in drills}


def find(name: str) -> Drill:
    known = list(bank.files("drills"))
    if name not in known:
        nearest = get_close_matches(str(name), known, n=1, cutoff=0)[0]
        raise ValueError(say("drill.unknown", name=name, nearest=nearest, known=", ".join(known)))
    return _read(bank.files("drills")[name])


def named(name: str) -> list[Drill]:
    """The drill with this id, the drills of a lesson ("02"), or those of several ("01-05")."""
    first, _, last = str(name).partition("-")
    ends, files = (first, last or first), _files_by_lesson()
    if set(ends) <= set(files):
        lessons = [number for number in files if min(ends) <= number <= max(ends)]
        return [_read(path) for number in lessons for path in bank.in_order(files[number])]
    return [find(name)]


def _files_by_lesson() -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for path in bank.files("drills").values():
        found.setdefault(bank.lesson_number(path), []).append(path)
    return found


@cache
def _read(path: Path) -> Drill:
    source = Source.of(path)
    known = {"order": int, "title": dict, "texts": dict, "mistakes": dict}
    source.require_keys(source.table, source.path.name, known)
    title = source.words(source.table.get("title"), "[title]")
    return Drill(source.name, title, getattr(bank.logic_beside(path), source.name))
