"""Copy the course's notebooks into a student's folder, without ever touching their work."""

import json
from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from rlcourse.paths import HANDED_OUT

RECORD = HANDED_OUT
"""Holds the hash of each notebook as it was last handed out, to tell worked from untouched."""

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
_LEFT_BY_JUPYTER = ("collapsed", "execution", "jupyter", "scrolled", "trusted")


def hand_out(files: Iterable[Path], root: Path, folder: Path) -> dict[str, list[str]]:
    """The notebooks that were "added", "corrected", put "beside" a worked one, or "damaged"."""
    given = handed_out(folder)
    done = defaultdict(list)
    for source in files:
        name = source.relative_to(root).as_posix()
        target, fresh = folder / name, unrun(source)
        ours, before, theirs = _hash(fresh), given.get(name), hash_of(target)
        if not target.exists():
            action = "added"
        elif not theirs:
            action = "damaged"
            target.rename(_unused(target.with_suffix(f".{number}.damaged") for number in count(1)))
        elif ours in (before, theirs):
            action = ""
        elif theirs == before:
            action = "corrected"
        else:
            action = "beside"
            spares = (target.with_stem(f"{target.stem}-v{number}") for number in count(2))
            target = next(p for p in spares if not p.exists() or hash_of(p) in (before, ours))
        if action:
            write_whole(target, fresh)
            done[action].append(target.relative_to(folder).as_posix())
        if before != ours:  # at once, so that a run cut short knows what it has handed out
            given[name] = ours
            write_whole(folder / RECORD, json.dumps(given, indent=1).encode())
    return done


def handed_out(folder: Path) -> dict[str, str]:
    """The hash of each notebook as it was handed out, by its path in the student's folder."""
    try:
        return dict(json.loads((folder / RECORD).read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return {}  # with no record, every notebook that differs from ours counts as worked


def unrun(path: Path) -> bytes:
    """A notebook as it is handed out. Opening, running and saving it leave this the same.

    It has no outputs, which would give away every prediction.
    """
    return _unrun(path.read_bytes())


def _unrun(content: bytes) -> bytes:
    notebook: Any = json.loads(content)
    cells = notebook["cells"]
    while cells and not cells[-1]["source"]:  # Shift+Enter in the last cell adds an empty one
        cells.pop()
    for cell in cells:
        cell["source"] = "".join(cell["source"]).splitlines(keepends=True)
        cell["metadata"] = {k: v for k, v in cell["metadata"].items() if k not in _LEFT_BY_JUPYTER}
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    notebook["metadata"].pop("widgets", None)
    notebook["metadata"].update(kernelspec=KERNEL, language_info={"name": "python"})
    return json.dumps(notebook, ensure_ascii=False, indent=1, sort_keys=True).encode() + b"\n"


def write_whole(path: Path, content: bytes) -> None:
    """If this is cut short, the file is as it was before."""
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f".{path.name}.part")
    part.write_bytes(content)
    part.replace(path)


def _unused(paths: Iterable[Path]) -> Path:
    return next(path for path in paths if not path.exists())


def hash_of(path: Path) -> str:
    """The hash of what a notebook says, or "" if there is none that can be opened."""
    return content_hash(path.read_bytes()) if path.exists() else ""


def content_hash(content: bytes) -> str:
    try:
        return _hash(_unrun(content))
    except (AttributeError, LookupError, TypeError, ValueError):
        return ""


def _hash(content: bytes) -> str:
    return sha256(content).hexdigest()
