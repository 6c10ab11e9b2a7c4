"""Run each notebook during the build, so that its page has outputs and frames with no Python."""

import json
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from rlcourse.commands.cell_keys import cell_keys, is_answer
from rlcourse.commands.course import built_notebooks
from rlcourse.commands.site.frames import frames
from rlcourse.commands.site.kernel import Kernel, Output
from rlcourse.commands.site.shared import Shared
from rlcourse.explorers import Explorer
from rlcourse.messages import LANGUAGES

NEEDS_COMPUTER = "needs-computer"
"""The tag of a cell that a browser can't run. The page shows its committed output."""

Cell = dict[str, Any]
"""A notebook's cell as JSON. One that can be edited also gets a "key", and what it "shows"."""


@dataclass
class Page:
    name: str
    """Such as exercises/02-bellman-update."""
    language: str
    metadata: dict[str, Any]
    cells: list[Cell]

    @property
    def code(self) -> list[Cell]:
        return [cell for cell in self.cells if cell["cell_type"] == "code"]

    @property
    def editable(self) -> list[Cell]:
        """The code, and any answers that are written in words."""
        return [cell for cell in self.cells if cell["cell_type"] == "code" or is_answer(cell)]


def rehearse_all(shared: Shared) -> list[Page]:
    """Every lesson and exercise notebook, in every language."""
    paths = [path for language in LANGUAGES for path in built_notebooks(language)]
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        return list(pool.map(partial(rehearse, shared), paths))


def rehearse(shared: Shared, path: Path) -> Page:
    page = read(path)
    keys = cell_keys(read(path.parents[1] / LANGUAGES[0] / path.name).cells)
    for cell in page.editable:
        cell["key"] = keys[cell["id"]]
    kernel, above = Kernel(page.language), ""
    for cell in page.code:
        tags = cell["metadata"].get("tags", [])
        if NEEDS_COMPUTER in tags:
            cell["shows"] = _committed(cell)
            continue
        outputs = kernel.run(cell["key"], cell["source"], above)
        above = cell["key"]
        errors = [output["text"] for output in outputs if output["kind"] == "error"]
        if any(map(is_answer, page.cells)):
            if errors or "nbgrader" in cell["metadata"] or "rl.progress(" in cell["source"]:
                continue  # what it shows depends on the student's answers
        elif errors and "raises-exception" not in tags:
            raise ValueError(
                f"{path}: {cell['id']} fails, so no site was written. If it uses a name from a "
                f"cell tagged {NEEDS_COMPUTER}, tag it too.\n{errors[0]}"
            )
        is_timed = "nbval-ignore-output" in tags and all(x["kind"] == "text" for x in outputs)
        cell["shows"] = _committed(cell) if is_timed else outputs
        for output in outputs:
            if output["kind"] == "widget":
                widget = kernel.widgets[output.pop("number")]
                cell["alone"] = _runs_alone(kernel, cell, output, top=page.code[0])
                if isinstance(widget, Explorer):
                    output["frames"] = shared.pack_json("frames", frames(widget))
    return page


def read(path: Path) -> Page:
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    name = f"{path.parents[1].name}/{path.stem}"
    return Page(name, path.parent.name, notebook["metadata"], notebook["cells"])


def _runs_alone(kernel: Kernel, cell: Cell, widget: Output, top: Cell) -> bool:
    """Does the cell make its widget after the page's first cell alone? That saves a long wait."""
    outputs = kernel.run("alone", cell["source"], top["key"])
    return [output.get("spec") for output in outputs] == [widget["spec"]]


def _committed(cell: Cell) -> list[Output]:
    """A cell's outputs as they stand in the committed notebook."""
    outputs = []
    for output in cell["outputs"]:
        data = output.get("data", {})
        if "image/png" in data:
            image = f'<img alt="" src="data:image/png;base64,{data["image/png"].strip()}">'
            outputs.append({"kind": "html", "html": image})
        else:
            text = "".join(output.get("text") or data.get("text/plain", ""))
            outputs.append({"kind": "text", "text": text})
    return outputs
