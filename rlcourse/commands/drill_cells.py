"""The cells that ask drills, and what a built notebook saves of them."""

import re
from base64 import b64encode

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from rlcourse.bank import drills
from rlcourse.explorers.questions.practice import drill
from rlcourse.messages import say
from rlcourse.plots import png


def closing_drills(lesson: str) -> list[NotebookNode]:
    """The last cells of a lesson, such as "02-bellman-update", in the present language."""
    kinds = drills.by_lesson().get(lesson.partition("-")[0], [])
    cells = [new_code_cell(f'rl.drill("{kind.id}")') for kind in kinds]
    return [new_markdown_cell(say("drill.introduction")), *cells] if cells else []


def mark_drills(cells: list[NotebookNode]) -> None:
    """Say in its metadata which cell asks a fresh drill. Its output differs at every run."""
    for cell in cells:
        if cell.source == "rl.revise()":  # the site folds the code of any cell that is marked
            cell.metadata.update(rlcourse={"revision": "today"})
        if cell.cell_type == "code" and (
            found := re.fullmatch(r'rl\.drill\("([\w-]+)"\)', cell.source)
        ):
            cell.metadata.update(rlcourse={"drill": found[1]}, tags=["nbval-ignore-output"])


def saved_example(name: str) -> list[NotebookNode]:
    """Outputs that show one question of a drill, with no answer, the same at every build."""
    example = drill(name, seed=1)
    outputs = [
        new_output("display_data", example.still(picture="") | {"text/plain": repr(example)})
    ]
    if draw := example.problem().draw:
        picture = {"image/png": b64encode(png(draw().svg)).decode(), "text/plain": repr(draw())}
        outputs.append(new_output("display_data", picture))
    return outputs
