"""Watch a learner's function as it runs: stop an endless loop, and see what it calls.

This uses Python's tracing hook, which works where signals and threads do not: on Windows and
in a browser.
"""

import inspect
import os
import sys
import sysconfig
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from sys import settrace  # the grader takes it out of `sys`, where a student could use it
from types import FrameType
from typing import Any

from rlcourse.paths import SOURCES

_BANK = f"{SOURCES}{os.sep}"
_FOLDERS = (
    Path(__file__).parent.parent,
    SOURCES,
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    *(entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))),
)
_LIBRARIES = (*(f"{folder}{os.sep}" for folder in _FOLDERS), "<frozen")


@cache
def is_learners(filename: str) -> bool:
    """Is this the learner's own code, and not Python's or a package's?"""
    return not filename.startswith(_LIBRARIES)


@contextmanager
def unwatched() -> Iterator[None]:
    """Run the checker's own code at full speed, in the middle of a watched call."""
    before = sys.gettrace()
    settrace(None)
    try:
        yield
    finally:
        settrace(before)


class OutOfTime(BaseException):
    """Raised inside the learner's code. It is no Exception, so `except Exception` lets it by."""

    def __init__(self, watch: "Watch") -> None:
        self.watch = watch

    def __del__(self) -> None:
        # Raising turned tracing off. If a bare `except:` has just swallowed us, turn it on again.
        if self.watch.running:
            sys._getframe(1).f_trace = self.watch.on_line
            settrace(self.watch.on_call)


class Watch:
    """Runs one call, and remembers how many lines it ran and which functions it used."""

    clock: Callable[[], float] = time.monotonic
    """The grader counts processor time instead, so that a busy machine costs no marks."""
    every_line = True
    """Watching each line is slow. The grader does without, as it can stop a loop from outside."""

    def __init__(
        self, forbidden: Sequence[Callable[..., Any]], seconds: float, bank_too: bool = False
    ) -> None:
        self.bank_too = bank_too  # stop a loop in a reference as well
        self.forbidden = {inspect.unwrap(function).__code__ for function in forbidden}
        self.deadline = Watch.clock() + seconds
        self.earliest = time.monotonic() + seconds  # which is quicker to read than the clock
        self.borrowed = ""
        self.called: Counter[str] = Counter()
        self.lines = 0
        self.running = False
        self.expired = False

    def run(self, function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
        before = sys.gettrace()
        self.running = True
        settrace(self.on_call)
        try:
            return function(*arguments)
        finally:
            self.running = False
            settrace(before)

    def on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code, caller = frame.f_code, frame.f_back
        if is_learners(code.co_filename) or (self.bank_too and code.co_filename.startswith(_BANK)):
            self.called[code.co_name] += 1
            # Closing a generator is a call too, but Python would swallow what is raised there.
            if time.monotonic() > self.earliest and not code.co_flags & inspect.CO_GENERATOR:
                self.check_time()
            return self.on_line if self.every_line else None
        if caller and (is_learners(caller.f_code.co_filename) or caller.f_code is _RUN):
            if code is OutOfTime.__del__.__code__:
                return None
            if time.monotonic() > self.earliest:
                self.check_time()
            if code in self.forbidden or code.co_filename.startswith(_BANK):
                self.borrowed = code.co_name
        return None

    def on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            self.lines += 1
            if time.monotonic() > self.earliest:
                self.check_time()
        return self.on_line

    def check_time(self) -> None:
        if Watch.clock() > self.deadline:
            self.expired = True
            raise OutOfTime(self)


_RUN = Watch.run.__code__
