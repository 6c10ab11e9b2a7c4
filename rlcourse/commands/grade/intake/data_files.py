"""The data files that a student handed in beside a notebook, for its code to read."""

from base64 import b64encode
from collections.abc import Mapping
from pathlib import PurePosixPath

from rlcourse.commands.grade.intake.recognise import Notebook

MAX_DATA = 5_000_000
"""The most bytes that go with one notebook."""
MAX_DATA_FILES = 100


def data_for(notebook: Notebook, beside: Mapping[str, bytes]) -> tuple[tuple[str, str], ...]:
    """The value for `Notebook.data`, from other files by their paths from the notebook's folder.

    A file is taken if the code has its ending, such as ".csv", or its name. Those that the code
    names come first, and then the smallest, until the limit is reached.
    """
    code = "\n".join([*notebook.code, *(script for _, script in notebook.files)])
    named = {path for path in beside if PurePosixPath(path).name in code}
    alike = {path for path in beside if (end := PurePosixPath(path).suffix) and end in code}
    ordered = sorted(named | alike, key=lambda path: (path not in named, len(beside[path]), path))
    taken, room = [], MAX_DATA
    for path in ordered[:MAX_DATA_FILES]:
        if len(beside[path]) <= room:
            taken.append((path, b64encode(beside[path]).decode()))
            room -= len(beside[path])
    return tuple(taken)
