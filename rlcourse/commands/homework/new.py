"""`rlcourse new`: write a master notebook for an instructor to edit."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from rlcourse import bank
from rlcourse.bank import drills
from rlcourse.commands.homework.course_text import (
    SET_UP,
    Piece,
    exercise_text,
    in_each,
    lesson_of,
    project,
)
from rlcourse.commands.homework.master import as_question, require_name
from rlcourse.commands.homework.notebook_file import document_of, write
from rlcourse.commands.homework.samples import HOW_TO, SAMPLES, sample_cells
from rlcourse.messages import COMPLETE_LANGUAGES


def new(path: Path, ids: Sequence[str], language: str | None) -> list[str]:
    """Write the master, and return what its author should look at."""
    if path.exists():
        raise ValueError(f"{path} is there already. Choose another name, or move it away.")
    name, languages = require_name(path.stem), [language] if language else list(COMPLETE_LANGUAGES)
    ids = [one for given in ids or SAMPLES for one in _spelled_out(given)]
    set_up = SET_UP.format(language=languages[0])
    if len(languages) > 1:
        set_up += "  # " + in_each("homework.other_language", languages[1:], " ", code=languages[0])
    pieces = [Piece("markdown", HOW_TO.format(name=name))]
    if ids[0] != "project":  # which has an opening of its own
        pieces += [Piece("markdown", f"# {name}\n\n{in_each('homework.opening', languages)}")]
        pieces += [Piece("code", set_up)]
    for number, one in enumerate(ids):
        repeat = ids[:number].count(one)
        if repeat and one not in [*SAMPLES, *drills.all_drills()]:
            raise ValueError(f"{one} is given twice.")
        cells = _cells(one, languages, f"_{repeat + 1}" if repeat else "")
        pieces += [cell for cell in cells if one not in _exercises() or cell not in pieces]
    write(document_of(pieces, name=name, languages=languages), path)
    return [warning for one in ids if one in _exercises() for warning in _missing(one, ids)]


def question_ids() -> str:
    """All that `new` takes, as a list for a person to read."""
    lines = [f"{n}: {' '.join(e.id for e in found)}" for n, found in bank.assignments().items()]
    lines += [
        f"drills of {n}: {' '.join(d.id for d in ds)}" for n, ds in drills.by_lesson().items()
    ]
    return "\n".join([*lines, f"samples to rewrite: {' '.join(SAMPLES)}", "the project: project"])


def _exercises() -> list[str]:
    return [exercise.id for found in bank.assignments().values() for exercise in found]


def _spelled_out(given: str) -> list[str]:
    """An exercise notebook's name stands for all of its exercises."""
    if given in bank.assignments():
        return [exercise.id for exercise in bank.exercises_of(given)]
    known = [*_exercises(), *drills.all_drills(), *SAMPLES, "project"]
    if given not in known:
        nearest = get_close_matches(given, [*known, *bank.assignments()], n=1, cutoff=0)[0]
        raise ValueError(
            f"There is no question called {given!r}. Did you mean {nearest!r}? "
            f"There are:\n{question_ids()}"
        )
    return [given]


def _cells(one: str, languages: Sequence[str], suffix: str) -> list[Piece]:
    if one == "project":
        return [Piece("code", as_question(p)) if p.role else p for p in project(languages)]
    if one in SAMPLES:
        return sample_cells(one, languages, suffix)
    if drill := drills.all_drills().get(one):
        title = " · ".join(drill.title.by_language[code] for code in languages)
        text = f"## {title}\n\n{in_each('homework.pencil', languages)}"
        named = f', name="{one}{suffix}"' if suffix else ""
        return [Piece("markdown", text), Piece("code", f'rl.ask.drill("{one}", points=2{named})')]
    line = f'rl.ask.exercise("{one}", points={bank.find(one).points})'
    return [*exercise_text(one, languages), Piece("code", line)]


def _missing(one: str, ids: Sequence[str]) -> list[str]:
    """An exercise's text may lean on another that is not in this master."""
    text = " ".join(piece.source for piece in exercise_text(one, ["en"]))
    others = [e.id for e in bank.exercises_of(lesson_of(one)) if e.id not in ids]
    named = [other for other in others if re.search(f"`{other}\\b", text)]
    return [f"The text of {one} mentions {other}. Add that, or edit the text." for other in named]
