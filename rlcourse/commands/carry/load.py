"""`rlcourse load`: bring a file of work into a course folder, and replace nothing that is work."""

import json
import re
from itertools import count
from pathlib import Path

from rlcourse.commands.carry.work_file import read_work
from rlcourse.commands.hand_out import content_hash, handed_out, hash_of, write_whole
from rlcourse.commands.start import start
from rlcourse.messages import say_in_all
from rlcourse.paths import HANDED_OUT
from rlcourse.revision.folder import Journal

SPARE = re.compile(r"(?<=.)-loaded-\d+$")


def load(file: Path, folder: Path) -> int:
    work = read_work(file)
    if not (folder / HANDED_OUT).exists():
        start(folder, None, launch=False)
    given, written, beside = handed_out(folder), 0, []
    notebooks = {name: json.dumps(x, indent=1).encode() for name, x in work.notebooks.items()}
    contents = notebooks | work.files
    for name in sorted(contents, key=len):  # so a file comes before its spares
        target, content = folder / name, contents[name]
        is_untouched = name in notebooks and name in given and hash_of(target) == given[name]
        place = target if is_untouched else _place_for(target, content)
        if place != target and SPARE.search(place.stem):
            beside.append(place.relative_to(folder).as_posix())
        if not _holds(place, content):
            write_whole(place, content)
            written += name in notebooks
    added = sum(map(Journal(folder).add, work.journal))
    print(say_in_all("carry.loaded", folder=folder.resolve(), notebooks=written, answers=added))
    if beside:
        print(say_in_all("carry.beside"), *beside, sep="\n    ")
    return 0


def _place_for(target: Path, content: bytes) -> Path:
    """The file or spare that already says this, or else the first free one of their names."""
    original = _original_of(target)
    if target == original and not target.exists():
        return target
    for path in (target, original, *sorted(target.parent.glob("*-loaded-*"))):
        if _original_of(path) == original and _holds(path, content):
            return path
    spares = (target.with_stem(f"{original.stem}-loaded-{number}") for number in count(1))
    return next(path for path in spares if not path.exists()) if target.exists() else target


def _original_of(path: Path) -> Path:
    return path.with_stem(SPARE.sub("", path.stem))


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and _said_by(path.read_bytes()) == _said_by(content)


def _said_by(content: bytes) -> object:
    """Of a notebook, only what its cells say: the way through the site changes ids and metadata."""
    if not content_hash(content):
        return content
    cells = [cell for cell in json.loads(content)["cells"] if cell["source"]]
    return [(x["cell_type"], "".join(x["source"]), x.get("attachments") or {}) for x in cells]
