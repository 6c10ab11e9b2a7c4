"""Where a student wrote each answer, so that work which does not run is still seen.

This reads the notebook's text. It never decides whether an answer is right.
"""

import re
from collections.abc import Sequence, Set
from textwrap import dedent

from rlcourse.commands.grade.intake.recognise import Cell
from rlcourse.commands.solution_regions import defines

_FENCED = re.compile(r"^```.*\n((?:(?!```).*\n)*)", re.MULTILINE)
_STUB = re.compile(r"#.*|def \w+\(.*\):|raise NotImplementedError(\(\))?|(\w+ = )?\.\.\.|pass|")


def has_work(text: str, handed_out: Set[str]) -> bool:
    """Whether `text` has a line that is not handed out, a comment or a stub."""
    lines = (line.strip() for line in text.splitlines())
    return any(line not in handed_out and not _STUB.fullmatch(line) for line in lines)


def find_answer_cell(name: str, cells: Sequence[Cell], handed_out: Set[str]) -> int | None:
    """Return the index of the last cell with work on this answer. A code cell is preferred."""

    def is_answer(cell: Cell) -> bool:
        lines = cell.source.splitlines()
        if cell.type != "code":  # a question may show the form of its answer
            lines = [line for line in lines if line.strip() not in handed_out or "def " in line]
        return cell.grade_id == name or defines(name, "\n".join(lines))

    found = [
        (cell.type == "code", defines(name, cell.source), number)
        for number, cell in enumerate(cells)
        if name in cell.source or cell.grade_id == name
        if is_answer(cell) and has_work(cell.source, handed_out)
    ]
    return max(found)[-1] if found else None


def as_code(cell: Cell) -> str:
    """Return the code in an answer cell that was turned to Markdown or raw."""
    blocks = _FENCED.findall(cell.source + "\n")[::2]  # a closing fence matches too
    return dedent("".join(blocks) if blocks and cell.type != "code" else cell.source)
