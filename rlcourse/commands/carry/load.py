"""`rlcourse load`: bring a file of work into a course folder, and replace nothing that is work."""

import json
from itertools import count
from pathlib import Path

from rlcourse.commands.carry.work_file import read_work
from rlcourse.commands.hand_out import content_hash, handed_out, hash_of, write_whole
from rlcourse.commands.start import start
from rlcourse.messages import say_in_all
from rlcourse.paths import HANDED_OUT
from rlcourse.revision.folder import Journal


def load(file: Path, folder: Path) -> int:
    work = read_work(file)
    if not (folder / HANDED_OUT).exists():
        start(folder, None, launch=False)
    given, written, beside = handed_out(folder), 0, []
    notebooks = {name: json.dumps(x, indent=1).encode() for name, x in work.notebooks.items()}
    for name, content in (notebooks | work.files).items():
        target = folder / name
        is_untouched = name in given and hash_of(target) == given[name]
        spares = (target.with_stem(f"{target.stem}-loaded-{number}") for number in count(1))
        if not is_untouched and _holds_other(target, content):
            target = next(path for path in spares if not _holds_other(path, content))
            beside.append(target.relative_to(folder).as_posix())
        if not target.exists() or _holds_other(target, content):
            write_whole(target, content)
            written += name in notebooks
    added = sum(map(Journal(folder).add, work.journal))
    print(say_in_all("carry.loaded", folder=folder.resolve(), notebooks=written, answers=added))
    if beside:
        print(say_in_all("carry.beside"), *beside, sep="\n    ")
    return 0


def _holds_other(path: Path, content: bytes) -> bool:
    """Is there a file here that says something else? Notebooks may differ in their outputs."""
    if not path.exists():
        return False
    if path.suffix == ".ipynb" and (here := hash_of(path)):
        return here != content_hash(content)
    return path.is_dir() or path.read_bytes() != content
