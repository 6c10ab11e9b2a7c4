"""Turn one source file, which holds every language, into the notebook of one language.

Nothing is run here. docs/contributing.md describes the source format.
"""

import re
from copy import deepcopy
from pathlib import Path
from typing import Any

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.preprocessors import (
    CheckCellMetadata,
    ClearOutput,
    ClearSolutions,
    ComputeChecksums,
    LockCells,
)

from rlcourse import bank
from rlcourse.commands.drill_cells import closing_drills, mark_drills
from rlcourse.commands.hand_out import KERNEL
from rlcourse.commands.questions import prediction_cells, require_answers, require_asked_once
from rlcourse.commands.slides import sections
from rlcourse.commands.solution_regions import without_regions
from rlcourse.messages import COMPLETE_LANGUAGES, LANGUAGES, fault, read_text, say, speaking
from rlcourse.notebook.handout import STUDENT_ID

FORMAT = 1


def compose(source: Path, language: str) -> NotebookNode:
    """The source's code cells and this language's prose, with a check after each answer.

    What has not been translated is in English.
    """
    written = _read_cells(source)
    require_asked_once(source, written)
    is_lesson = source.parent.parent.name != "solutions"
    if not is_lesson:
        require_answers(source, written)
    cells = []
    for cell in _in_one_language(source, written, language):
        if is_lesson:  # which has no other copy for students
            cell.source = without_regions(cell.source)
        if name := cell.metadata.get("predict"):
            with speaking(language):
                cells += prediction_cells(source, name)
        elif cell.cell_type == "code":
            cells += _code_cells(cell, _choose_words(source, cell.source, language))
        else:
            prose = linked_in(language, cell.source)
            parts = sections(prose) if is_lesson else [prose.strip()]
            cells += [_marked_by_hand(new_markdown_cell(part), cell) for part in parts]
    if is_lesson:
        with speaking(language):
            cells += closing_drills(source.stem)
        mark_drills(cells)
    else:
        with speaking(language):
            cells.append(new_markdown_cell(say("notebook.handing_in")))
        cells.append(new_code_cell(f'rl.progress("{source.stem}", globals())'))
    notebook = notebook_of(cells, name=source.stem, language=language)
    if not is_lesson:
        _add_id_cell(notebook, language)
    return notebook


def _add_id_cell(sheet: NotebookNode, language: str) -> None:
    """Put a cell for the student's id under the set-up. The other cells keep their ids."""
    with speaking(language):
        cell = new_code_cell(f'{say("homework.your_id_alone")}\n{STUDENT_ID} = ""', id=STUDENT_ID)
    set_up = [one.cell_type for one in sheet.cells].index("code")
    sheet.cells.insert(set_up + 1, cell)


def linked_in(language: str, prose: str) -> str:
    """Prose in which each link to an English notebook leads to this language's instead."""
    return re.sub(r"(\]\([./]*(?:notebooks|exercises|solutions))/en/", rf"\1/{language}/", prose)


def notebook_of(cells: list[NotebookNode], **about: str) -> NotebookNode:
    """A notebook whose cell ids are the same at every build, and in every language."""
    for number, cell in enumerate(cells):
        cell.id = cell.metadata.get("nbgrader", {}).get("grade_id", f"cell-{number:02}")
        for kind, name in cell.metadata.get("rlcourse", {}).items():  # a prediction or a drill
            cell.id = f"{kind}-{name.rpartition('/')[2]}"
    metadata = {
        "kernelspec": KERNEL,
        "language_info": {"name": "python"},
        "rlcourse": {"format": FORMAT, **about},
    }
    return new_notebook(cells=cells, metadata=metadata)


def without_solutions(solutions: NotebookNode) -> NotebookNode:
    """The student's copy, made by the steps of `nbgrader generate_assignment`."""
    notebook = deepcopy(solutions)
    for cell in notebook.cells:
        grading = cell.metadata.get("nbgrader", {})
        if not grading.get("solution"):
            cell.source = without_regions(cell.source)
        else:
            with speaking(notebook.metadata.rlcourse.language):
                clear = ClearSolutions(code_stub={"python": _stub(cell.id)})
            clear.preprocess_cell(cell, {"language": "python"}, 0)
        if grading.get("grade"):
            cell.metadata.tags = ["raises-exception"]  # Run All goes on past a failing check
    for step in (LockCells, ClearOutput, ComputeChecksums, CheckCellMetadata):
        notebook, _ = step().preprocess(notebook, {})
    return notebook


def _read_cells(source: Path) -> list[NotebookNode]:
    text = read_text(source)
    if opening := re.search("(?m)^(```python|<!-- #region).*[“”‘’].*", text):
        raise fault(source, "straight_quotes", opening[0])
    return jupytext.reads(text, fmt="md").cells


def _stub(exercise_id: str) -> str:
    if bank.find(exercise_id).cases is None:
        return f"{say('notebook.your_value')}\n{exercise_id} = ..."
    return f"{say('notebook.your_code')}\nraise NotImplementedError()"


def _code_cells(cell: NotebookNode, code: str) -> list[NotebookNode]:
    if "written" in cell.metadata:
        return [_marked_by_hand(new_code_cell(code), cell)]
    if "answer" not in cell.metadata:
        return [new_code_cell(code, metadata=cell.metadata)]
    exercise = bank.find(cell.metadata.answer)
    check = f'rl.check("{exercise.id}", {exercise.id})'
    return [
        _graded(code, exercise.id, solution=True),
        _graded(check, f"check-{exercise.id}", grade=True, locked=True, points=exercise.points),
    ]


def _marked_by_hand(cell: NotebookNode, source: NotebookNode) -> NotebookNode:
    """A source cell with `written="id" points=3` is an answer that a person will mark."""
    if name := source.metadata.get("written"):
        cell.metadata.update(_role(name, solution=True, grade=True, points=source.metadata.points))
    return cell


def _graded(code: str, grade_id: str, **role: Any) -> NotebookNode:
    return new_code_cell(code, metadata=_role(grade_id, **role))


def _role(grade_id: str, **role: Any) -> dict[str, Any]:
    grading = {"grade": False, "locked": False, "solution": False, "task": False, **role}
    return {"nbgrader": {**grading, "grade_id": grade_id, "schema_version": 3}}


def _choose_words(source: Path, code: str, language: str) -> str:
    """Replace each «English || বাংলা» in a code cell by this language's part."""

    def choose(match: re.Match[str]) -> str:
        parts = tuple(match[1].split(" || "))
        if not len(COMPLETE_LANGUAGES) <= len(parts) <= len(LANGUAGES):
            raise fault(source, "parts", words=match[0], languages=", ".join(LANGUAGES))
        if parts == COMPLETE_LANGUAGES:  # «en || bn» stands for the language's code
            return language
        return dict(zip(LANGUAGES, parts, strict=False)).get(language) or parts[0]

    return re.sub("«(.*?)»", choose, code)


def _in_one_language(source: Path, cells: list[NotebookNode], language: str) -> list[NotebookNode]:
    """The cells, with one chosen from each English prose cell and the translations after it."""
    groups: list[list[NotebookNode]] = []
    for cell in cells:
        if groups and _is_prose(groups[-1][0]) and _is_prose(cell) and _language(cell) != "en":
            groups[-1].append(cell)
        else:
            groups.append([cell])
    for group in groups:
        if _is_prose(group[0]):
            _require_twins(source, group)
    return [next((c for c in group if _language(c) == language), group[0]) for group in groups]


def _is_prose(cell: NotebookNode) -> bool:
    return cell.cell_type != "code"


def _language(cell: NotebookNode) -> str:
    return " ".join(cell.metadata.get("tags", [])) if cell.source.strip() else ""


def _require_twins(source: Path, twins: list[NotebookNode]) -> None:
    """English, then Bengali, then any of the other languages once, all with the same headings."""
    found, start = tuple(map(_language, twins)), twins[0].source[:60]
    is_complete = found[: len(COMPLETE_LANGUAGES)] == COMPLETE_LANGUAGES
    if not is_complete or len(set(found) & set(LANGUAGES)) < len(found):
        raise fault(source, "no_twin", start=start)
    if len({len(sections(twin.source)) for twin in twins}) > 1:
        raise fault(source, "twin_headings", start=start)
