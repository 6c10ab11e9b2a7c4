"""The bank finds the course's questions in exercises/src/, which has a folder for each lesson.

An exercise is NAME.toml there. If it needs logic, NAME.py beside it makes the `EXERCISE`.
"""

from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Exercise
from rlcourse.messages import fault, say
from rlcourse.paths import SOURCES

# Python then imports the sources as parts of this package, and so they can import from ..shared.
__path__.append(str(SOURCES))


@cache
def assignments() -> dict[str, list[Exercise]]:
    """Each exercise notebook's name, without .ipynb, and its exercises in order."""
    return {lesson: exercises_of(lesson) for lesson in _lessons()}


def exercises_of(assignment: str) -> list[Exercise]:
    if assignment not in _lessons():
        known = ", ".join(_lessons())
        raise ValueError(say("check.unknown_assignment", name=repr(assignment), known=known))
    paths = [path for path in files().values() if path.parent.name == assignment]
    return [_read(path) for path in in_order(paths)]


def find(exercise_id: str) -> Exercise:
    """One exercise. No other is read, so that a first check is quick."""
    if not isinstance(exercise_id, str):
        raise ValueError(say("check.id_not_text"))
    if exercise_id not in files():
        nearest = get_close_matches(exercise_id, files(), n=1, cutoff=0)[0]
        raise ValueError(say("check.unknown_exercise", id=exercise_id, nearest=nearest))
    return _read(files()[exercise_id])


@cache
def files(subfolder: str = "") -> dict[str, Path]:
    """The TOML file of each exercise by its id, or those in each lesson's `subfolder`."""
    found: dict[str, Path] = {}
    for lesson in sorted(SOURCES.glob("[0-9]*")):
        for path in sorted((lesson / subfolder).glob("[!.]*.toml")):
            if not (path.stem.isascii() and path.stem.isidentifier()):
                raise fault(path, "file_name")
            if found.setdefault(path.stem, path) != path:
                raise fault(path, "id_taken", other=found[path.stem])
    return found


def in_order(paths: list[Path]) -> list[Path]:
    """One lesson's files, sorted by the `order` that each states."""
    return sorted(paths, key=lambda path: Source.of(path).order)


def lesson_number(path: Path) -> str:
    """The number, such as "02", of the lesson in whose folder a question's file is."""
    return path.relative_to(SOURCES).parts[0].partition("-")[0]


def logic_beside(path: Path) -> ModuleType:
    """Import the Python file that has the same name as a TOML file."""
    parts = path.relative_to(SOURCES).with_suffix("").parts
    return import_module(".".join([__name__, *parts]))


def _lessons() -> list[str]:
    return sorted({path.parent.name for path in files().values()})


@cache
def _read(path: Path) -> Exercise:
    has_logic = path.with_suffix(".py").exists()
    return logic_beside(path).EXERCISE if has_logic else Source.of(path).exercise()
