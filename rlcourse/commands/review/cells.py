"""What stands on the marking screen: a question's text, its model answer, and a student's cells."""

import json
import re
from typing import Any

from markupsafe import Markup

from rlcourse.commands.grade.assignment import Assignment, Question
from rlcourse.commands.grade.intake.recognise import cells_of
from rlcourse.commands.grade.marks import Mark
from rlcourse.commands.grade.results import markup
from rlcourse.commands.grade.results.feedback import is_prose
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.rows import Row
from rlcourse.commands.solution_regions import regions_in
from rlcourse.messages import language


def question_text(assignment: Assignment, question: Question) -> list[Markup]:
    """The handout's texts between the answer before this one and this one."""
    handout = assignment.handout(language())
    texts: list[Any] = []
    for cell, saved in zip(cells_of(handout), handout["cells"], strict=True):
        if cell.grade_id == question.id:
            return list(map(markup.cell, texts))
        if cell.grade_id or (cell.type == "code" and "import rlcourse" in cell.source):
            texts = []
        elif cell.type == "markdown":
            texts.append(saved)
    return []


def model_answer(assignment: Assignment, question: Question) -> list[Markup]:
    """The master's solution regions between the question before this one and this one."""
    asks = re.compile(rf"""ask\.written\(\s*["']{re.escape(question.id)}["']""")
    master = json.loads(assignment.master or '{"cells": []}')
    found: list[Markup] = []
    for cell, saved in zip(cells_of(master), master["cells"], strict=True):
        found += [markup.cell(saved | {"source": region}) for region in regions_in(cell.source)]
        if cell.grade_id == question.id or (cell.type == "code" and asks.search(cell.source)):
            return found
        if cell.grade_id or (cell.type == "code" and re.search(r"\bask\.\w+\(", cell.source)):
            found = []
    return []


def answer_cells(row: Row, mark: Mark, ledger: Ledger) -> list[Markup]:
    """An answer as the student saw it. A folder of an earlier release has kept only its text."""
    if mark.cells and (saved := _saved_cells(row, ledger)):
        return [markup.cell(saved[place]) for place in mark.cells]
    if not mark.code:
        return []
    return [markup.markdown(mark.code) if is_prose(row, mark) else markup.code(mark.code)]


def whole_notebook(row: Row, ledger: Ledger) -> list[Markup]:
    """Every cell that the student handed in, and then their own .py files."""
    if not (version := row.outcome.version):
        return []
    notebook = ledger.notebook(version.notebook)
    saved = _saved_cells(row, ledger) or [
        {"cell_type": cell.type, "source": cell.source} for cell in notebook.cells
    ]
    files = [markup.code(f"# {name}\n{text}") for name, text in notebook.files]
    return [*map(markup.cell, saved), *files]


def _saved_cells(row: Row, ledger: Ledger) -> list[Any]:
    version = row.outcome.version
    original = version and ledger.original(version.original)
    return json.loads(original)["cells"] if original else []
