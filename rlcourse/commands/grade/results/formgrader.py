"""nbgrader's formgrader, where marks are set by hand: what it shows, and how it is opened."""

import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from textwrap import fill
from typing import Any

from rlcourse.commands.grade.intake.recognise import Notebook, cells_of
from rlcourse.commands.grade.results.feedback import (
    as_notebook,
    as_plain_markdown,
    finding,
    language_of,
)
from rlcourse.commands.grade.results.gradebook import grade_cell
from rlcourse.commands.grade.results.rows import Answer, Row
from rlcourse.notebook.handout import STUDENT_ID


def open_formgrader(out: Path) -> None:
    """Serve formgrader until it is stopped. It finds the gradebook in its working folder."""
    (out / ".rlcourse" / "exchange").mkdir(exist_ok=True)
    if not (settings := out / "nbgrader_config.py").exists():  # or it warns at every page
        settings.write_text('c.Exchange.root = ".rlcourse/exchange"\n', encoding="utf-8")
    command = [sys.executable, "-P", "-m", "jupyterlab", "-y", "--allow-root"]
    command += ["--LabApp.default_url=/formgrader/gradebook", "--ServerApp.root_dir=."]
    command += ["--ServerApp.log_level=ERROR", "--LabApp.log_level=ERROR"]  # the link still shows
    with subprocess.Popen(command, cwd=out) as server:
        for stop in signal.SIGINT, signal.SIGTERM:
            signal.signal(stop, lambda *_: server.terminate())
        server.wait()


def graded_notebook(row: Row, notebook: Notebook | None) -> str:
    """The handout with the student's answers and the verdicts, then the student's other cells.

    Written questions come first, since those are what the instructor has come to mark.
    nbgrader would show a student's Markdown and outputs as HTML, so none of them is kept as such.
    """
    handed_out = cells_of(row.assignment.handout(language_of(row)))
    answers = {answer.question.id: answer for answer in row.answers}
    checks = {grade_cell(answer.question) for answer in row.answers}
    typed = (
        {cell.grade_id: cell.source for cell in notebook.cells if cell.grade_id} if notebook else {}
    )
    shown = {cell.source for cell in handed_out} | {m.code for m in row.outcome.marked.marks}
    cells = [_text("\n".join(note.text("en") for note in row.notes))] if row.notes else []
    checked: list[Any] = []
    question: list[Any] = []  # the cells since the last answer
    for cell in handed_out:
        if answer := answers.pop(cell.grade_id, None):
            (cells if answer.question.written else checked).extend(
                [*question, *_answer_cells(answer)]
            )
            question = []
        elif cell.grade_id == STUDENT_ID:
            shown.add(source := typed.get(STUDENT_ID, cell.source))
            question.append(_cell("code", source))
        elif cell.grade_id not in checks:
            question.append(_cell(cell.type, cell.source))
    cells += (
        checked + question + [cell for answer in answers.values() for cell in _answer_cells(answer)]
    )
    if notebook:
        own = [cell for cell in notebook.cells if cell.source.strip() and cell.source not in shown]
        if own or notebook.files:
            cells.append(_cell("markdown", "## All else that the student added or changed"))
        cells += [_cell("code", c.source) if c.type == "code" else _text(c.source) for c in own]
        cells += [_cell("code", f"# {name}\n{text}") for name, text in notebook.files]
    return as_notebook([cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)])


def _answer_cells(answer: Answer) -> Iterator[Any]:
    question, code = answer.question, answer.mark.code if answer.mark else ""
    role = {"schema_version": 3, "locked": False, "task": False, "grade": False, "solution": False}
    solution = role | {"grade_id": question.id, "solution": True}
    grade = {"grade_id": grade_cell(question), "grade": True, "points": question.points}
    if question.written:
        yield _text(code, nbgrader=solution | grade)
        return
    yield _cell("code", code, nbgrader=solution)
    check = _cell("code", f'rl.check("{question.id}", {question.id})', nbgrader=role | grade)
    lines = (fill(line, 88, subsequent_indent="  ") for line in finding(answer).splitlines())
    yield check | {
        "outputs": [{"output_type": "stream", "name": "stdout", "text": "\n".join(lines)}]
    }


def _text(text: str, **metadata: Any) -> dict[str, Any]:
    return _cell("markdown", as_plain_markdown(text), **metadata)


def _cell(kind: str, source: str, **metadata: Any) -> dict[str, Any]:
    run: dict[str, Any] = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "source": source, "metadata": metadata, **run}
