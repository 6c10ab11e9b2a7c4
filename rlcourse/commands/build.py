"""`rlcourse build`: write every committed notebook from its source."""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path

import nbformat
import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from PIL import Image

from rlcourse.commands.compose import compose, linked_in, notebook_of, without_solutions
from rlcourse.commands.drill_cells import saved_example
from rlcourse.commands.run_cells import cell_name, run_cells
from rlcourse.commands.slides import mark_slides
from rlcourse.messages import LANGUAGE_NAMES, LANGUAGES, entry, fault, speaking
from rlcourse.plots import png

TIMED = "nbval-ignore-output"
"""The tag of a cell that prints a time, and so differs at every run."""
WIDGET = "application/vnd.jupyter.widget-view+json"


def build(root: Path, names: Sequence[str] = (), languages: Sequence[str] = LANGUAGES) -> None:
    """Run and write the notebooks whose names start with one of `names`; by default, all.

    Every source is checked before anything is run. The lessons, which are slow, are run last.
    """
    notebooks = dict(_notebooks(root, names, languages))
    for path in sorted(notebooks, key=lambda path: path.parent.parent.name == "notebooks"):
        notebook = notebooks[path]
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.parent.parent.name != "exercises":
            _run(notebook, path)
        if path.parent.parent.name == "notebooks":
            mark_slides(notebook.cells)
        path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
        print(path.relative_to(root))


def drifted(
    root: Path, names: Sequence[str] = (), languages: Sequence[str] = LANGUAGES
) -> list[Path]:
    """The built files that are missing, differ from their source, or have none.

    Outputs are left to nbval, so nothing is run.
    """
    fresh = dict(_notebooks(root, names, languages))
    stale = [
        path
        for path, notebook in fresh.items()
        if not path.exists() or _inputs(nbformat.read(path, 4)) != _inputs(notebook)
    ]
    folders = set() if names else {path.parent for path in fresh}
    return stale + sorted({p for folder in folders for p in folder.glob("*.ipynb")} - set(fresh))


def _sources(root: Path, names: Sequence[str]) -> list[Path]:
    sources = [*root.glob("notebooks/src/*.md"), *root.glob("solutions/src/*.md")]
    sources = sorted(path for path in sources if path.name.startswith(tuple(names) or ""))
    if not sources:
        raise fault(root, "no_source")
    return sources


def _notebooks(
    root: Path, names: Sequence[str], languages: Sequence[str]
) -> Iterator[tuple[Path, NotebookNode]]:
    sources = _sources(root, names)
    if not names or "welcome" in names:
        doors = [new_markdown_cell(_door(language)) for language in LANGUAGES]
        yield root / "welcome.ipynb", notebook_of(doors, name="welcome")
    for source in sources:
        for language in languages:
            notebook, name = compose(source, language), f"{source.stem}.ipynb"
            yield source.parent.parent / language / name, notebook
            if source.parent.parent.name == "solutions":
                yield root / "exercises" / language / name, without_solutions(notebook)


def _door(language: str) -> str:
    """What leads from the first notebook into a language. It names it, even untranslated."""
    door = entry("start.door")[language].replace(LANGUAGE_NAMES["en"], LANGUAGE_NAMES[language])
    return linked_in(language, door)


def _inputs(notebook: NotebookNode) -> object:
    """All but the outputs, and the slides, which are cut to fit the outputs."""
    return notebook.metadata, [
        (cell.id, cell.cell_type, cell.source, {**cell.metadata, "slideshow": None})
        for cell in notebook.cells
    ]


def _run(notebook: NotebookNode, path: Path) -> None:
    """Fill in the outputs, in a form that is the same at every run and shows with no kernel."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if not cells:
        return
    source = path.parent.parent / "src" / f"{path.stem}.md"
    run_cells(notebook, source, path.parent)  # where a student's kernel runs
    notebook.metadata.language_info = {"name": "python"}
    before = nbformat.read(path, 4).cells if path.exists() else []
    kept = {cell.source: cell.get("outputs") for cell in before}
    for cell in cells:
        if name := cell.metadata.get("rlcourse", {}).get("drill"):
            with speaking(notebook.metadata.rlcourse.language):
                cell.outputs = saved_example(name)
        elif TIMED in cell.metadata.get("tags", []):
            printed = [output for output in cell.outputs if output.get("name") == "stdout"]
            cell.outputs = kept.get(cell.source) or printed  # and no progress bar
        for output in cell.outputs:
            if output.get("name") == "stderr":
                raise fault(source, "cell_warns", output.text, cell=cell_name(cell))
            output.get("data", {}).pop(WIDGET, None)  # no kernel will hold its model
            if svg := output.get("data", {}).get("image/svg+xml"):
                still = _still(svg, kept.get(cell.source) or [])
                output.data = {"text/plain": output.data["text/plain"], "image/png": still}


def _still(svg: str, earlier_outputs: list[NotebookNode]) -> str:
    """A picture as a PNG in base64. An earlier one that looks the same is kept.

    The palette of a PNG differs a little between machines, and would change every notebook.
    """
    new = b64encode(png(svg)).decode()
    earlier = (output.get("data", {}).get("image/png") for output in earlier_outputs)
    return next((old for old in earlier if old and _look_alike(old, new)), new)


def _look_alike(*stills: str) -> bool:
    old, new = (np.array(Image.open(BytesIO(b64decode(s))).convert("RGB"), int) for s in stills)
    return old.shape == new.shape and np.abs(old - new).max() <= 3  # of 255
