"""Run a page's cells, and say what each one shows. The browser and the build both use this.

A cell starts from the names that the cell above it left. So a name that was deleted, or that
is only made further down, is unknown here, just as it is when the notebook is graded.
"""

import ast
import inspect
import io
import json
import linecache
import random
import re
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from datetime import date
from pathlib import Path
from pprint import pformat
from types import ModuleType
from typing import Any

import numpy as np

import rlcourse
from rlcourse import bank, messages
from rlcourse.checks import CheckFailed, examine
from rlcourse.commands.pyodide import allow_gymnasium, integers
from rlcourse.commands.site.checksum import checksum
from rlcourse.error_advice import advice, note_outcome
from rlcourse.explorers import Widget
from rlcourse.messages import LANGUAGES, entry, say
from rlcourse.plots import Picture
from rlcourse.revision.schedule import Schedule

MOST_PRINTED = 20_000  # characters, for one cell

Output = dict[str, Any]
"""Its "kind" is text, html, pictures, widget, error, or diagnosis for a check that failed."""


class Kernel:
    def __init__(self, language: str, on_print: Callable[[str], object] = len) -> None:
        rlcourse.set_language(language)
        self.on_print = on_print
        self.module = ModuleType("__main__")
        self.left_by: dict[str, dict[str, Any]] = {"": dict(vars(self.module))}
        self.irreversible: dict[str, bool] = {}
        self.widgets: list[Widget] = []
        self.names: dict[str, str] = {}

    def run(self, cell: str, source: str, above: str = "") -> list[Output]:
        """Run a cell after the cell named `above`, which has been run. "" is the page's top."""
        outputs: list[Output] = []

        def display(*values: object) -> None:
            outputs.extend(self._output(value) for value in values)

        names = vars(self.module)
        names.clear()
        names.update(self.left_by[above], display=display)
        before = checksum(source, self.left_by[above])
        printer = _Printer(outputs, self.on_print)
        try:
            with redirect_stdout(printer), redirect_stderr(printer):
                value = self._evaluate(source, names)
                if value is not None:
                    display(value)
        except CheckFailed as error:
            outputs.append({"kind": "diagnosis", "text": _without_menus(str(error))})
        except (Exception, SystemExit) as error:
            words = {"text": _report(error), "advice": _advice(error)}
            outputs.append({"kind": "error", "is_syntax": isinstance(error, SyntaxError), **words})
        note_outcome(cell, source, any(output["kind"] == "error" for output in outputs))
        self.left_by[cell] = {name: x for name, x in names.items() if x is not display}
        self.irreversible[cell] = before is None or before != checksum(source, self.left_by[above])
        return outputs

    def can_undo(self, cells: list[str]) -> bool:
        """Did these cells' latest runs only give names values, and change no value in place?"""
        return not any(self.irreversible[cell] for cell in cells)

    def prepare(self, kind: str, name: str) -> None:
        """Load an "exercise" or a "drill" and check it once, unseen, so that its check is quick."""
        if kind == "drill":
            rlcourse.drill(name)
        elif name in bank.files():
            exercise = bank.find(name)
            examine(exercise, exercise.reference if exercise.cases else exercise.reference())

    def hints(self, exercise: str) -> list[str]:
        """What `rl.hint` prints, as paragraphs that the page can wrap to its own width."""
        printed: list[str] = []
        with redirect_stdout(_Printer([], printed.append)):
            rlcourse.hint(exercise)
        return [text for text in printed if text.strip()]

    def change(self, widget: int, settings: dict[str, Any]) -> dict[str, Any]:
        """Give a widget these settings, and return what it then shows."""
        try:
            self.widgets[widget].settings = settings
        except Exception as error:
            return self.widgets[widget].shown | {"settings": settings, "error": repr(error)}
        return self.widgets[widget].shown

    def preview(self, widget: int, settings: dict[str, Any]) -> dict[str, Any]:
        return self.widgets[widget].preview(settings)

    def standing(self, record: dict[str, Any], today: str) -> dict[str, Any]:
        """For the home page: what a student's journal makes due, and each lesson's progress."""
        schedule = Schedule(record, date.fromisoformat(today))
        return {"summary": schedule.summary(), "lessons": schedule.progress()}

    def call(self, method: str, arguments: str) -> str:
        """Any of the methods above, from JSON to JSON."""
        return json.dumps(getattr(self, method)(*json.loads(arguments)))

    def _evaluate(self, source: str, names: dict[str, Any]) -> object:
        """Run the statements, and return the value of the last if it is an expression."""
        if asked := re.fullmatch(r"\s*(?:#.*\s+)*([\w.]+)(\?\??)\s*", source):
            read = inspect.getsource if asked[2] == "??" else inspect.getdoc
            print(read(eval(asked[1], names)))
            return None
        filename = self.names.setdefault(source, f"<cell {len(self.names)}>")
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        tree = ast.parse(source, filename)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, filename, "exec"), names)
        if not isinstance(last, ast.Expr):
            return None
        value = eval(compile(ast.Expression(last.value), filename, "eval"), names)
        return None if source.rstrip().endswith(";") else value

    def _output(self, value: Any) -> Output:
        if isinstance(value, Widget):
            self.widgets.append(value)
            script = value.script.relative_to(Path(rlcourse.__file__).parent).as_posix()
            about = {"number": len(self.widgets) - 1, "script": script, "spec": value.spec}
            return {"kind": "widget", "shown": value.shown, **about}
        if isinstance(value, Picture):
            return {"kind": "pictures", "svgs": [part.svg for part in value.parts or [value]]}
        forms = _forms(value)
        if "text/html" in forms:
            return {"kind": "html", "html": _without_font(forms["text/html"])}
        if "image/svg+xml" in forms:
            return {"kind": "pictures", "svgs": [_without_font(forms["image/svg+xml"])]}
        text = (
            pformat(value, sort_dicts=False, compact=True) if type(value) in _LONG else repr(value)
        )
        return {"kind": "text", "text": text[:MOST_PRINTED] + "\n"}


_LONG = (list, tuple, dict, set)


class _Printer(io.StringIO):
    """Adds what is printed to a cell's outputs, and passes it on at once."""

    def __init__(self, outputs: list[Output], pass_on: Callable[[str], object]) -> None:
        super().__init__()
        self.outputs, self.pass_on, self.room = outputs, pass_on, MOST_PRINTED

    def write(self, text: str) -> int:
        if self.room >= 0:
            kept = text if len(text) <= self.room else f"{text[: self.room]}\n{say('site.cut')}"
            self.room -= len(text)
            if not self.outputs or self.outputs[-1]["kind"] != "text":
                self.outputs.append({"kind": "text", "text": ""})
            self.outputs[-1]["text"] += kept
            self.pass_on(kept)
        return len(text)


def _forms(value: Any) -> dict[str, str]:
    """The ways in which a value offers to show itself to a notebook, by MIME type."""
    if isinstance(value, type):
        return {}
    forms = value._repr_mimebundle_() if hasattr(value, "_repr_mimebundle_") else {}
    html = value._repr_html_() if hasattr(value, "_repr_html_") else None
    forms = (forms[0] if isinstance(forms, tuple) else forms) or {}
    return {"text/html": html} | forms if html else forms


def _without_font(markup: str) -> str:
    """A picture carries the Bengali font, which the page already has."""
    return re.sub(r"@font-face\{[^}]*\}", "", markup)


def _report(error: BaseException) -> str:
    """The error, after the student's own lines that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.startswith("<cell")][-5:]
    lines = [f"{say('site.line', number=frame.lineno)}: {frame.line}\n" for frame in own]
    text = "".join(lines + traceback.format_exception_only(error))
    where = r'  File "<cell \d+>", line (\d+)'
    return re.sub(where, lambda found: say("site.line", number=found[1]) + ":", text)[:MOST_PRINTED]


def _advice(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return say("site.no_module", name=error.name)
    if isinstance(error, SyntaxError) and (error.text or "").lstrip().startswith(("%", "!")):
        return say("site.no_magic")
    if re.match(integers.TOO_LARGE, f"{type(error).__name__}: {error}"):
        return say("site.large_integer")
    return _without_menus(advice(error))


def _without_menus(text: str) -> str:
    """A page has no menus, and has already run the cells above."""
    return text.replace(say("notebook.undefined"), say("site.undefined"))


def warm_up() -> None:
    """Load all that nearly every page needs. The browser then keeps a snapshot of the memory."""
    allow_gymnasium()
    integers.widen()
    for name in rlcourse.__all__:
        getattr(rlcourse, name)
    for path in Path(messages.__file__).parent.glob("*.toml"):
        entry(path.stem)
    world = rlcourse.gridworld()
    rlcourse.draw(world, rlcourse.solve(world, 0.9).values)
    Kernel(LANGUAGES[0]).prepare("exercise", next(iter(bank.files())))


def in_browser(language: str, on_print: Callable[[str], object]) -> Callable[[str, str], str]:
    """Start the kernel of a page, and return its `call`."""
    random.seed()  # or every Python from one snapshot would draw the same numbers
    np.random.seed()
    kernel = Kernel(language, on_print)
    sys.modules["__main__"] = kernel.module
    return kernel.call
