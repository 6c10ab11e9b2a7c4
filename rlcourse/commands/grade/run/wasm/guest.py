"""The part of the WebAssembly sandbox that runs inside it. It fits Pyodide to kernel.py."""

import asyncio
import os
import selectors
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

from rlcourse.commands.pyodide import allow_gymnasium, integers

SCRATCH = "/home/pyodide"
FOLDERS = (SCRATCH, "/lib/python3.14/site-packages", "/lib/python314.zip")
"""The folders of Pyodide's in-memory file system that an error's text may name."""
SLOWDOWN = 3
"""Python runs about this many times slower here, so processor time is divided by it."""
_PRELOADED = ("explorers", "plots")
"""What a notebook may import from the package. An import is slow here, and a snapshot is not."""


def warm_up() -> None:
    """Load all that goes into the snapshot."""
    allow_gymnasium()
    for name in ("gymnasium", *(f"rlcourse.{name}" for name in _PRELOADED)):
        import_module(name)
    from rlcourse.commands.grade.run import kernel

    integers.widen()
    kernel.warm_up()


def serve(pid: int, process_time: Callable[[], float]) -> None:
    """Run the kernel. `pid` and `process_time` are those of Deno's process."""
    from rlcourse.commands.grade.run import kernel

    vars(time)["process_time"] = lambda: process_time() / SLOWDOWN  # Pyodide's is the wall clock
    asyncio.events._set_running_loop(None)
    vars(asyncio).update(run=_run, sleep=asyncio.tasks.sleep)
    kernel.serve(SCRATCH, pid, os.dup(0), os.dup(1), confine=lambda: None)  # main.js has done that


def _run(coroutine: Any, **options: Any) -> Any:
    """`asyncio.run`, without Pyodide's event loop, which would have to return to JavaScript."""
    return _TimerLoop().run_until_complete(coroutine)


class _TimerLoop(asyncio.BaseEventLoop):
    """An event loop with timers and no sockets."""

    def __init__(self) -> None:
        super().__init__()
        self._selector = selectors.SelectSelector()
        vars(self._selector)["select"] = lambda timeout: time.sleep(timeout or 0)

    def _process_events(self, events: object) -> None:
        """There are none."""
