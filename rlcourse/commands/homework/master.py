"""Read an instructor's master notebook, and run it to learn its questions.

A master is the instructor's own code, so it runs unconfined, in the command's own process.
"""

import io
import json
import os
import random
import re
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from rlcourse import bank
from rlcourse.commands.homework.course_text import Piece, pieces_of
from rlcourse.commands.homework.notebook_file import document_of
from rlcourse.messages import LANGUAGES, speaking
from rlcourse.notebook.asking import Asked, ask

_NAME = re.compile(r"[\w\u0980-\u09ff-]{1,99}")
_WRAPPER = re.compile(r"\A(\s*%%(capture|time)\b.*)+")


@dataclass(frozen=True)
class Master:
    name: str
    languages: Sequence[str]
    cells: Sequence[Piece]
    questions: list[Asked]
    places: dict[str, int]
    """The place of the cell that sets each question."""
    names: dict[str, Any]
    """What its code defined."""

    def refusal(self, place: int, cause: object) -> ValueError:
        """An error that says which cell is at fault."""
        start = self.cells[place].source.strip().partition("\n")[0][:60]
        return ValueError(f"{self.name}.ipynb, cell {place + 1} from the top ({start}):\n{cause}")


def require_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise ValueError(f"{name!r} cannot name an assignment. Use letters, digits, - and _.")
    if name.casefold() in bank.assignments():
        raise ValueError(f"{name} is one of the course's own assignments. Choose another name.")
    return name


def read_master(path: Path) -> str:
    """A master's text, without the outputs and counts that change whenever it is run."""
    require_name(path.stem)
    try:
        document = json.loads(path.read_bytes())
        cells, about = pieces_of(document), document.get("metadata", {}).get("rlcourse", {})
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"{path} is not a notebook ({error}).") from None
    if about.get("handout"):
        raise ValueError(f"{path} is a handout. Give the master that it was made from.")
    code = "\n".join(cell.source for cell in cells if cell.type == "code")
    spoken = re.findall(r"""set_language\(["'](\w+)""", code)[:1]
    languages = [c for c in about.get("languages", spoken) if c in LANGUAGES] or LANGUAGES[:1]
    return json.dumps(document_of(cells, languages=languages), ensure_ascii=False)


def run_master(name: str, text: str) -> Master:
    document = json.loads(text)
    languages, cells = document["metadata"]["rlcourse"]["languages"], pieces_of(document)
    master = Master(name, languages, cells, [], {}, fresh_names())
    for place, cell in enumerate(cells):
        ask.asked.clear()
        role = cell.role or {}
        try:
            if role.get("solution") and role.get("grade"):  # nbgrader's own written question
                run(f"import rlcourse as rl\n{as_question(cell)}", {})
            elif cell.type == "code":
                run(cell.source, master.names)
        except (Exception, SystemExit) as error:
            raise master.refusal(place, f"{type(error).__name__}: {error}") from None
        for asked in ask.asked:
            if asked.id.casefold() in map(str.casefold, master.places):
                raise master.refusal(place, f"An earlier question has the id {asked.id} too.")
            master.questions.append(asked)
            master.places[asked.id] = place
    if not master.questions:
        raise ValueError(f"{name}.ipynb sets no question. Set each with rl.ask: docs/homework.md.")
    return master


def as_question(cell: Piece) -> str:
    """The line that sets the question of a cell which nbgrader would have marked by hand."""
    role, code = cell.role or {}, ", code=True" if cell.type == "code" else ""
    return f'rl.ask.written("{role.get("grade_id")}", points={role.get("points")}{code})'


def fresh_names() -> dict[str, Any]:
    """A notebook's names at its start. Its magics and `display` do nothing."""
    calls = ("run_line_magic", "run_cell_magic", "system", "getoutput")
    shell = SimpleNamespace(**dict.fromkeys(calls, _nothing))
    random.seed(0)  # so that `assign` and `grade` see the same numbers
    np.random.seed(0)
    os.environ.setdefault("MPLBACKEND", "agg")
    return {"__name__": "master", "get_ipython": lambda: shell, "display": _nothing}


def run(source: str, names: dict[str, Any]) -> None:
    """Run a cell quietly."""
    with redirect_stdout(io.StringIO()), speaking("en"):
        exec(compile(as_python(source), "<master>", "exec"), names)


def as_python(source: str) -> str:
    """A cell's code, with its magics turned into calls."""
    from IPython.core.inputtransformer2 import TransformerManager

    return TransformerManager().transform_cell(_WRAPPER.sub("", source))


def _nothing(*arguments: object, **options: object) -> None:
    """Stands in for what only shows something."""
