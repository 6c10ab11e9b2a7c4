"""`rlcourse save`: write all that a student has made in their course folder into one file."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from rlcourse.commands.carry.work_file import MOST_BYTES, Work, is_carried
from rlcourse.commands.hand_out import handed_out, hash_of, write_whole
from rlcourse.commands.start import CORRECTIONS
from rlcourse.explorers import paintings
from rlcourse.messages import say_in_all
from rlcourse.paths import HANDED_OUT
from rlcourse.revision.folder import Journal


def save(file: Path, folder: Path) -> int:
    if not (folder / HANDED_OUT).exists():
        raise ValueError(say_in_all("carry.no_course", folder=folder))
    if file.exists():
        raise ValueError(say_in_all("carry.exists", file=file))
    entries, damaged = Journal(folder).read()
    work, given = Work(entries, {}, {}), handed_out(folder)
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if not path.is_file() or _is_hidden(name) or _is_remade(path):
            continue
        if not is_carried(name):
            raise ValueError(say_in_all("carry.bad_name", file=path))
        if path.stat().st_size > MOST_BYTES and path.suffix != ".ipynb":
            raise ValueError(say_in_all("carry.too_much", file=path, size=MOST_BYTES // 10**6))
        if path.suffix != ".ipynb" or not (content := hash_of(path)):
            work.files[name] = path.read_bytes()
        elif content != given.get(name):
            work.notebooks[name] = _without_pictures(json.loads(path.read_bytes()))
    if len(packed := bytes(work)) > MOST_BYTES:
        sizes = {name: (folder / name).stat().st_size for name in [*work.files, *work.notebooks]}
        largest = folder / max(sizes, key=sizes.__getitem__)
        raise ValueError(say_in_all("carry.too_much", file=largest, size=MOST_BYTES // 10**6))
    write_whole(file, packed)
    for path in damaged:
        print(say_in_all("revision.damaged", file=path))
    print(say_in_all("carry.saved", file=file, notebooks=len(work.notebooks), answers=len(entries)))
    return 0


def _is_hidden(name: str) -> bool:
    return any(part[0] == "." and part != paintings.FOLDER for part in name.split("/"))


def _is_remade(path: Path) -> bool:
    """Is this a file that a program made, and that is no part of the student's work?"""
    with path.open("rb") as file:
        is_saved_work = file.read(16) == b'{"rlcourse_work"'
    is_windows_note = path.name.endswith(":Zone.Identifier")  # left beside a download under WSL
    is_cached = "__pycache__" in path.parts
    return is_saved_work or is_windows_note or is_cached or path.name == CORRECTIONS


def _without_pictures(notebook: Any) -> Any:
    """Keep only what cells printed, which shows the checks that passed. A run remakes the rest."""
    for cell in notebook["cells"]:
        with suppress(KeyError):
            cell["outputs"] = [x for x in cell["outputs"] if x["output_type"] == "stream"]
    return notebook
