"""The course's own wording of a question, as cells for a master or a handout."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from rlcourse import bank
from rlcourse.messages import entry
from rlcourse.notebook.handout import STUDENT_ID
from rlcourse.paths import ROOT

SET_UP = 'import numpy as np\n\nimport rlcourse as rl\n\nrl.set_language("{language}")'
_LINK = re.compile(r"\[([^\]]*)\]\((?!https?:)[^)]*\)")  # to a file that a handout travels without
_ASSIGNED = re.compile(r"^(?:def (\w+)|([\w, ]+) = )", re.MULTILINE)


class Piece(NamedTuple):
    """A cell, before it has an id."""

    type: str
    source: str
    role: dict[str, Any] | None = None
    """Its nbgrader metadata."""
    attachments: dict[str, Any] | None = None


def pieces_of(document: Any) -> list[Piece]:
    return [
        Piece(
            cell["cell_type"],
            "".join(cell["source"]).replace("\r\n", "\n"),
            cell.get("metadata", {}).get("nbgrader"),
            cell.get("attachments"),
        )
        for cell in document["cells"]
    ]


def in_each(key: str, languages: Sequence[str], between: str = "\n\n", **blanks: object) -> str:
    """The message with this key, once in each of these languages."""
    return between.join(entry(key)[code].format(**blanks) for code in languages)


def asks_id(source: str) -> bool:
    """Is this a sheet's cell for the student's id? In a handout it would erase the one above."""
    return bool(re.fullmatch(rf'(#.*\n)*{STUDENT_ID} = ""\s*', source))


def lesson_of(exercise_id: str) -> str:
    return next(n for n, found in bank.assignments().items() if bank.find(exercise_id) in found)


def exercise_text(exercise_id: str, languages: Sequence[str]) -> list[Piece]:
    """An exercise's section of its notebook, after whatever it uses from higher up."""
    twins = [_cut_at_headings(_sheet_with(exercise_id, code)) for code in languages]
    cells = twins[0]
    end = next(n for n, cell in enumerate(cells) if _id(cell) == exercise_id)
    headings = [n for n, cell in enumerate(cells[:end]) if cell.source.startswith("## ")]
    start = headings[-1]
    section = [n for n in range(start, end) if not cells[n].role]
    words = set(re.findall(r"\w+", " ".join(cells[n].source for n in section)))
    set_up, *earlier = (n for n in range(start) if cells[n].type == "code" and not cells[n].role)
    needed = [*range(set_up + 1, headings[0])]  # what comes before any exercise is for them all
    needed += [n for n in earlier if n > headings[0] and words & _names_in(cells[n].source)]

    openings = [_shared_facts(twin[0].source) for twin in twins]
    pieces = [Piece("markdown", paragraph) for opening in openings for paragraph in opening]
    standard = SET_UP.format(language=languages[0]).splitlines()
    extra = [line.partition("  # ")[0] for line in cells[set_up].source.splitlines()]
    extra = [line for line in extra if line not in standard]
    pieces.append(Piece("code", "\n".join(extra)))
    pieces += _woven(twins, [*needed, *section])
    return [piece for piece in pieces if piece.source.strip()]


def stub_of(exercise_id: str, language: str) -> str:
    """The answer cell of one of the course's exercises, as it is handed out."""
    cells = _sheet_with(exercise_id, language)
    return next(cell.source for cell in cells if _id(cell) == exercise_id)


def project(languages: Sequence[str]) -> list[Piece]:
    """The project notebook, whose answer cells are marked by hand."""
    paths = [ROOT / "notebooks" / code / "project.ipynb" for code in languages]
    twins = [pieces_of(json.loads(path.read_bytes())) for path in paths]
    return _woven(twins, range(len(twins[0])))


def _sheet_with(exercise_id: str, language: str) -> list[Piece]:
    """The cells of the course's exercise notebook that has this exercise."""
    path = ROOT / "exercises" / language / f"{lesson_of(exercise_id)}.ipynb"
    return [cell for cell in pieces_of(json.loads(path.read_bytes())) if not asks_id(cell.source)]


def _cut_at_headings(cells: list[Piece]) -> list[Piece]:
    return [
        cell._replace(source=part)
        for cell in cells
        for part in (re.split(r"\n+(?=## )", cell.source) if cell.type != "code" else [cell.source])
    ]


def _woven(twins: list[list[Piece]], numbers: Sequence[int]) -> list[Piece]:
    """These cells, with the prose once in each language, and without a section's number."""
    pieces = []
    for number in numbers:
        first = twins[0][number]
        if first.type == "code" or first.role:
            pieces.append(first)
        else:
            texts = (re.sub(r"\A## \d+\. ", "## ", twin[number].source) for twin in twins)
            pieces += [Piece("markdown", _LINK.sub(r"\1", text)) for text in texts]
    return pieces


def _shared_facts(opening: str) -> list[str]:
    """What holds for all of a notebook's exercises. It follows the word on hints in its opening."""
    rest = opening.partition("rl.hint")[2]
    return [_LINK.sub(r"\1", paragraph) for paragraph in rest.split("\n\n")[1:]]


def _names_in(code: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(map("".join, _ASSIGNED.findall(code)))))


def _id(cell: Piece) -> str:
    return (cell.role or {}).get("grade_id", "")
