"""What the site and the grader's sandbox share of running Pyodide. load.js is the other half."""

import json
import sys
from collections.abc import Iterable
from types import ModuleType
from typing import Any


def archive(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Join files for load.js: a line of JSON with each one's name and size, then their contents.

    Unlike a zip file, this can be laid out before Python has started, and with no copying.
    """
    contents = dict(files)
    index = [(name, len(content)) for name, content in contents.items()]
    return b"".join([json.dumps(index).encode(), b"\n", *contents.values()])


def allow_gymnasium() -> None:
    """Stand in for a module that Gymnasium imports for one annotation, and that Pyodide lacks."""
    locks: Any = ModuleType("multiprocessing.synchronize")
    locks.Semaphore = object
    sys.modules[locks.__name__] = locks
