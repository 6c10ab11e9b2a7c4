"""Tell from a notebook's content which assignment it answers, and in which language."""

import ast
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from rlcourse.commands.course import notebooks
from rlcourse.commands.grade.assignment import Assignment, course_assignments
from rlcourse.commands.grade.notes import Ungradable
from rlcourse.messages import LANGUAGES, entry
from rlcourse.notebook.handout import STUDENT_ID, plain_id

MAX_CODE = 1_000_000
MAX_CELLS = 2_000
_CHECKED = re.compile(r"""(?:check|progress)\(\s{0,99}\\?["']([\w-]{1,99})""")
_HANDOUT = re.compile(r"""handout\(\s{0,99}\\?["']([\w\u0980-\u09ff-]{1,99})""")
_DEFINED = re.compile(r"^(?:def +|(?=\w+ *[=:]))(\w+)", re.MULTILINE)
_TYPED_ID = re.compile(rf"""^{STUDENT_ID} *= *["']?([^"'#\n]{{0,99}})""", re.MULTILINE)
_LANGUAGE = re.compile(rf"""set_language\(["']({"|".join(LANGUAGES)})["']""")

Assignments = Mapping[str, Assignment]


class Cell(NamedTuple):
    type: str
    """code, markdown or raw."""
    source: str
    grade_id: str = ""


@dataclass(frozen=True)
class Notebook:
    """All that a score depends on."""

    assignment: str
    language: str
    cells: tuple[Cell, ...]
    files: tuple[tuple[str, str], ...] = ()
    """The student's own .py files: each one's path from the notebook's folder, and its text."""
    data: tuple[tuple[str, str], ...] = ()
    """The data files that its code may read: each one's path, and its bytes in base64."""

    @cached_property
    def code(self) -> tuple[str, ...]:
        """The code cells, in order."""
        return tuple(cell.source for cell in self.cells if cell.type == "code")

    @property
    def typed_id(self) -> str:
        """The id in its last line such as `student_id = "1805001"`, or "". Nothing is run."""
        typed = map(plain_id, _TYPED_ID.findall("\n".join(self.code)))
        return ["", *(text for text in typed if any(map(str.isalnum, text)) and text != "none")][-1]


def recognise(data: bytes, assignments: Assignments | None = None) -> Notebook:
    """The notebook in this file. By default it is taken to be one of the course's own."""
    if not data.strip():
        raise Ungradable("unreadable.empty")
    if data.startswith(b"%PDF"):
        raise Ungradable("unreadable.pdf")
    try:
        document = json.loads(data)
        cells = cells_of(document)
    except (ValueError, RecursionError) as error:
        raise Ungradable("unreadable.json", error) from None
    except (AttributeError, KeyError, TypeError):
        raise Ungradable("unreadable.no_cells") from None
    code, prose = _text(cells, "code"), _text(cells, "markdown")
    if len(code) > MAX_CODE or sum(cell.type == "code" for cell in cells) > MAX_CELLS:
        raise Ungradable("too_large.code", f"{MAX_CELLS:,} / {MAX_CODE:,}")
    assignment = _assignment(cells, assignments or course_assignments())
    return Notebook(assignment, _language(code, prose), cells)


def script_as_notebook(text: str, assignments: Assignments) -> Notebook | None:
    """A .py file that defines answers, with a cell for each statement. None if it has none."""
    assignment = _most(assignments, set(_DEFINED.findall(text)))
    if not assignment:
        return None
    try:
        statements = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        statements = []  # it stays one cell, and running that reports the error
    starts = sorted({0, *(statement.end_lineno or 0 for statement in statements[:-1][:MAX_CELLS])})
    lines = text.split("\n")
    sources = ("\n".join(lines[a:b]).strip("\n") for a, b in pairwise([*starts, len(lines)]))
    return Notebook(assignment, _language(text, text), tuple(Cell("code", s) for s in sources))


def assignment_hinted(name: str, data: bytes, assignments: Assignments) -> str:
    """The assignment that a file which can't be graded was probably meant for, or ""."""
    text = data[:MAX_CODE].decode("utf-8", errors="replace")
    if handout := _HANDOUT.search(text):  # which may hold some of a lesson's exercises
        return handout[1] if handout[1] in assignments else ""
    checked = set(_CHECKED.findall(text))
    return _most(assignments, checked) or next((a for a in assignments if a in name), "")


def cells_of(document: Any) -> tuple[Cell, ...]:
    return tuple(map(_cell, document["cells"]))


def _cell(cell: Any) -> Cell:
    source = re.sub("\r\n?", "\n", "".join(cell.get("source") or ""))
    role = (cell.get("metadata") or {}).get("nbgrader") or {}
    return Cell(str(cell.get("cell_type")), source, str(role.get("grade_id", "")))


def _text(cells: tuple[Cell, ...], kind: str) -> str:
    return "\n".join(cell.source for cell in cells if cell.type == kind)


def _language(code: str, prose: str) -> str:
    """The last that the code sets. Or else the first whose own letters are in the prose."""
    words, letters = entry("check.blank"), set(filter(str.isalpha, set(prose)))
    seen = [name for name in LANGUAGES if any(not c.isascii() for c in letters & set(words[name]))]
    return [LANGUAGES[0], *seen[:1], *_LANGUAGE.findall(code)][-1]


def _assignment(cells: tuple[Cell, ...], assignments: Assignments) -> str:
    code = _text(cells, "code")
    if handout := _HANDOUT.search(code):
        if handout[1] not in assignments:
            raise Ungradable("no_notebook.master", handout[1])
        return handout[1]
    checked, defined = set(_CHECKED.findall(code)), set(_DEFINED.findall(code))
    lines = set(_text(cells, "markdown").splitlines())
    for lesson, its_lines, its_checks in _lessons():  # a lesson defines some of the same names
        is_lesson = len(lines & its_lines) > len(its_lines) / 2
        if is_lesson and not _most(assignments, checked - its_checks):
            raise Ungradable("no_notebook.lesson", lesson)
    if found := _most(assignments, checked, defined):
        return found
    raise Ungradable("no_notebook.foreign")


def _most(assignments: Assignments, *clues: set[str]) -> str:
    """The assignment that is named, or whose exercises are, most often. The later wins a tie."""

    def count(name: str) -> int:
        names = {name, *(question.id for question in assignments[name].questions)}
        return sum(len(names & found) for found in clues)

    best = max(reversed(list(assignments)), key=count)
    return best if count(best) else ""


@cache
def _lessons() -> list[tuple[str, set[str], set[str]]]:
    """Each lesson's name, its lines of prose, and what it checks."""
    found = []
    for path in (path for language in LANGUAGES for path in notebooks("notebooks", language)):
        cells = cells_of(json.loads(path.read_bytes()))
        lines = set(_text(cells, "markdown").splitlines())
        found.append((path.stem, lines, set(_CHECKED.findall(_text(cells, "code")))))
    return found
