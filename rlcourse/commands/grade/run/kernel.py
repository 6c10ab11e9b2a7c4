"""The student's process. It runs what it is told to, a statement at a time, and decides nothing.

Each request and each reply is a line of JSON. Once a student's code has run here, nothing that
comes out of this process is trusted. It is sent the cases, and never an exercise's reference.
"""

import ast
import asyncio
import inspect
import io
import json
import os
import pickle
import random
import re
import sys
import time
import traceback
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import IO, Any

import numpy as np
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import rlcourse
from rlcourse.checks import counting
from rlcourse.checks.attempt import FLOOD, Attempt, attempt
from rlcourse.checks.exercise import Exercise
from rlcourse.checks.packing import pack, unpack
from rlcourse.checks.watch import Watch
from rlcourse.commands.grade.run import missing
from rlcourse.error_advice import advice

_OUTSIDE = (ImportError, OSError, EOFError, UsageError)
"""Errors that the student's own computer may not have raised."""
_SKIPPED = ("check", "progress", "hint", "drill", "predict", "ask")
"""What the package offers from the bank. None of it bears on an answer."""
_WRAPPER = re.compile(r"\A(\s*%%(capture|time)\b.*)+")
"""A cell magic that only changes what is shown. The cell is run without it."""


@cache
def shell() -> InteractiveShell:
    """IPython, with what bears on no answer turned off: commands, timings and plot set-up."""
    ipython = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    for name in ("matplotlib", "timeit", "pip", "conda", "uv", "debug", "pinfo", "pinfo2"):
        ipython.register_magic_function(_nothing, "line_cell", name)
    vars(ipython)["system"] = _nothing
    ipython.user_ns.update(exit=sys.exit, quit=sys.exit)
    return ipython


def warm_up() -> None:
    """Load once, ahead of any fork, what nearly every notebook would load for itself."""
    shell().transform_cell("pass")
    rlcourse.solve(rlcourse.gridworld(), 0.9)
    np.random.default_rng(0)


def serve(scratch: str, pid: int, requests: int, replies: int, confine: Callable[[], None]) -> None:
    """Work in the folder `scratch`, and answer requests until there are none.

    `requests` and `replies` are file descriptors. The first reply holds the process's id, and the
    error that `confine` raised, if any.
    """
    with open(requests, "rb") as reader, open(replies, "wb") as writer:  # noqa: PTH123
        kernel = Kernel(reader, writer)
        try:
            _move_into(scratch)
            confine()
        except Exception as error:
            return kernel.reply([pid, f"{type(error).__name__}: {error}"])
        kernel.reply([pid, ""])
        for line in reader:
            name, *arguments = json.loads(line)
            kernel.reply(getattr(kernel, name)(*arguments))
    return None


def _move_into(scratch: str) -> None:
    """Make `scratch` the working, home and temporary folder, and close the standard streams."""
    os.chdir(scratch)
    os.environ.pop("PYTHONPATH", None)
    os.environ.pop("LD_LIBRARY_PATH", None)
    os.environ.update(HOME=scratch, TMPDIR=scratch, MPLCONFIGDIR=scratch, MPLBACKEND="agg")
    os.environ.update(USER="student", USERNAME="student", LOGNAME="student", PATH="")
    sys.dont_write_bytecode = True
    packages = [entry.endswith("-packages") for entry in sys.path]
    sys.path.insert([*packages, True].index(True), scratch)  # where Jupyter puts its folder
    sys.modules["tempfile"].__dict__["tempdir"] = scratch
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)


class Kernel:
    """Holds the student's variables. A request names one of its public methods."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.reader, self.writer = reader, writer
        self.exercises: dict[str, Exercise] = {}
        self.shell = shell()
        self.names = self.shell.user_ns
        self.answers: dict[str, Any] = {}
        self.modules: dict[str, ModuleType] = {}
        self.statements: list[ast.stmt] = []
        self.filename = ""
        self.parsed: dict[str, tuple[str, list[ast.stmt]]] = {}
        Watch.clock, Watch.every_line = time.process_time, False
        vars(sys)["settrace"] = _nothing  # or an answer could turn the watch off
        vars(rlcourse).update(dict.fromkeys(_SKIPPED, _nothing), last_case=_skip_statement)
        vars(rlcourse)["handout"] = lambda *_: SimpleNamespace(show=_nothing)
        sys.meta_path.append(missing.PlottingFinder())
        random.seed(0)  # so that a notebook which draws random numbers scores the same each time
        np.random.seed(0)
        vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits

    def reply(self, value: object, dumps: Any = json.dumps) -> None:
        self.writer.write(dumps(value).encode() + b"\n")
        self.writer.flush()

    def set_up(
        self, source: str, rules: str, files: list[list[str]], data: list[list[str]]
    ) -> None:
        """Learn the answers' names and rules, lay out the student's files, and run `source`."""
        for name, is_function, fields in pickle.loads(b64decode(rules)):
            cases = _nothing if is_function else None
            self.exercises[name] = Exercise(name, 0, _nothing, cases, **fields)
        sys.stdout = sys.stderr = _Sink()
        exec(source, self.names)
        self.modules = {
            name: value
            for name, value in self.names.items()
            if isinstance(value, ModuleType) and not name.startswith("_")
        }
        contents = {name: b64decode(encoded) for name, encoded in data}
        contents |= {name: text.encode(errors="replace") for name, text in files}
        for name, content in contents.items():
            with suppress(OSError, ValueError):  # a name that no file can have
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(content)

    def load(self, source: str) -> dict[str, Any]:
        """Parse a cell, and list the exercises that each of its statements checks."""
        try:
            if source not in self.parsed:
                code = self.shell.transform_cell(_WRAPPER.sub("", source))
                filename = self.shell.compile.cache(code, 0, raw_code=source)
                self.parsed[source] = filename, ast.parse(code, "cell").body
        except Exception as error:  # with no known cause, it may be right in a newer Python
            return {**_describe(error), "outside": not advice(error)}
        self.filename, self.statements = self.parsed[source]
        return {"checks": [_checked(statement) for statement in self.statements]}

    def run(self, number: int) -> dict[str, Any]:
        """Run one statement of the loaded cell, and say which answers it defined."""
        sys.stdout = sys.stderr = _Sink()
        sys.path_importer_cache.pop(os.environ.get("HOME", ""), None)  # it may have new files
        reply: dict[str, Any] = {}
        try:
            module = ast.Module([self.statements[number]], [])
            with self.shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
                code = self.shell.compile(module, self.filename, "exec")
            with self.shell.builtin_trap:
                if inspect.iscoroutine(waiting := eval(code, self.names)):
                    asyncio.run(waiting)
        except _Skipped:
            pass
        except BaseException as error:
            reply = {**_describe(error), "outside": _is_outside(error)}
            if isinstance(error, ModuleNotFoundError):
                stand_ins = missing.finish_import(self.statements[number], self.names)
                self.names.update({n: s for n, s in stand_ins.items() if n not in self.exercises})
        defined = [name for name in self.exercises if self._is_new(name)]
        self.answers.update({name: self.names[name] for name in defined})
        return {**reply, "defined": defined, "shadowed": bool(self._shadowed())}

    def restore(self) -> None:
        """Undo the shadowing of names such as `rl` or `sweep`."""
        self.names.update(self._shadowed())

    def call(self, name: str, cases: str, seconds: float, lent: list[str]) -> None:
        """Try the answer's last definition on each case, with a reply for each."""
        answer = self.answers.get(name)
        for case in pickle.loads(b64decode(cases)):
            ask = {helper: partial(self._borrow, helper, list(case.values())) for helper in lent}
            loans = {h: counting.stand_in(self.answers[h], ask[h]) for h in lent}
            with self.shell.builtin_trap, counting.swapped(counting.globals_of(answer), loans):
                try:
                    tried = attempt(self.exercises[name], answer, [case], seconds)[0]
                except ModuleNotFoundError as error:  # the answer holds a stand-in
                    tried = Attempt(problem="error", detail=_describe(error)["error"])
            self.reply(vars(tried))
            if tried.timed_out or tried.problem in ("blank", "flooded"):
                break

    def _borrow(self, helper: str, known: list[Any], arguments: list[Any]) -> Any:
        """Have the grader work out one result of a function that it lends."""
        self.reply({"borrow": helper, "arguments": pack(arguments, known)})
        refusal, result = json.loads(self.reader.readline())
        if refusal:
            raise ValueError(refusal)
        return unpack(result, known)

    def _is_new(self, name: str) -> bool:
        old = self.answers.get(name)
        new = counting.last_definition(self.exercises[name], old, self.names.get(name, old))
        return new is not old

    def _shadowed(self) -> dict[str, Any]:
        functions = {name: value for name, value in self.answers.items() if callable(value)}
        wanted = {**self.modules, **functions}
        return {name: value for name, value in wanted.items() if self.names.get(name) is not value}


class _Skipped(Exception):
    """A statement only tries something out, on a case that no check has made here."""


class OutputLimit(BaseException):
    """A statement has printed too much."""


class _Sink(io.TextIOWrapper):
    """Discards what is printed, and raises OutputLimit if there is too much."""

    total = 0

    def __init__(self) -> None:
        super().__init__(io.FileIO(1, "w", closefd=False), encoding="utf-8")

    def write(self, text: str) -> int:
        self.total += len(text)
        if self.total > FLOOD:
            raise OutputLimit
        return len(text)


def _checked(statement: ast.stmt) -> list[str]:
    """Return the exercise ids that a statement passes to `check`."""
    found = []
    for node in ast.walk(statement):
        match node:
            case ast.Call(
                ast.Name("check") | ast.Attribute(attr="check"), [ast.Constant(str(name)), *_]
            ):
                found.append(name)
    return found


def _is_outside(error: BaseException) -> bool:
    """Whether the sandbox may have caused this error, by lacking a file or a package, say."""
    frames = [
        frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(error.__traceback__)
    ]
    return (
        isinstance(error, _OUTSIDE)
        or bool(missing.WASM_ERRORS.match(f"{type(error).__name__}: {error}"))
        or frames[-1] in ("os", "IPython.core.magics.execution")  # os.environ[...], or %run
        or (isinstance(error, AttributeError) and str(error).startswith("module "))
    )


def _describe(error: BaseException) -> dict[str, str]:
    """The error, the line of the cell that has it, and a word on its cause."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if frame.filename.startswith("<ipython")]
    line = error.text if isinstance(error, SyntaxError) else [None, *lines][-1]
    text = f"{type(error).__name__}: {error}"
    return {"error": text[:300], "line": (line or "").strip()[:300], "advice": advice(error)[:900]}


def _skip_statement() -> None:
    raise _Skipped


def _nothing(*arguments: object, **options: object) -> None:
    """Stands in for something that grading skips."""
