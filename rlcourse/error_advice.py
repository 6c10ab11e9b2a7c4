"""Set up a notebook: choose the language, and explain the errors that beginners meet first."""

import re
import sys
from typing import Any

from rlcourse.messages import say, say_in_all, use_language

_BENGALI_DIGITS = str.maketrans("০১২৩৪৫৬৭৮৯", "0123456789")
_CAUSES = {
    r"NameError": "notebook.undefined",
    r"SyntaxError: invalid character '[×÷−–—≤≥“”‘’²³]'": "notebook.symbol",
    r"TypeError: unsupported operand type\(s\) for \^": "notebook.power",
    r"TypeError: (unsupported operand .* for -: .*'list'|can't multiply sequence)": "notebook.list",
    r"ValueError: The truth value of an array": "notebook.array_truth",
}
_tell = say_in_all  # until a language is chosen
_excused = False
cells_run: list[str | None] = []
"""The id of each cell that has been run, in order. Not every front end gives ids."""
code_run: list[str] = []
"""The code of the same cells."""
failed_code: dict[str | None, str] = {}
"""By id, the code of each cell whose latest run ended in an error."""


def set_language(code: str) -> None:
    """Write messages, hints and labels in Bengali ("bn") or English ("en")."""
    global _tell
    use_language(code)
    _tell = say
    explain_errors()


def explain_errors() -> None:
    """In a notebook, follow a cell's error with `advice` on it."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell and _after_cell not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _after_cell)


def excuse_this_cell() -> None:
    """If the running cell raises, show its error but let Run All go on."""
    global _excused
    _excused = True
    explain_errors()


def note_outcome(cell_id: str | None, code: str, failed: bool) -> None:
    """Record how a cell's run ended, so that `progress` can tell a broken answer from none."""
    failed_code[cell_id] = code if failed else ""


def advice(error: BaseException | None) -> str:
    """A plain word on an error that comes from the keyboard or the order of cells, or else ""."""
    if isinstance(error, SyntaxError):
        # Look only where Python gave up: Bengali inside a string or a comment is no fault.
        stray = (error.text or "")[(error.offset or 1) - 1 :]
        if number := re.match("[0-9.]*([০-৯][০-৯.]*)", stray):
            typed = number[1]
            return _tell("notebook.digits", typed=typed, latin=typed.translate(_BENGALI_DIGITS))
        if re.match("[0-9.]*[।॥]", stray):
            return _tell("notebook.danda")
    key = likely_cause(f"{type(error).__name__}: {error}")
    return _tell(key) if key else ""


def likely_cause(error: str) -> str:
    """The message key that explains one of Python's own error messages, or ""."""
    return next((key for pattern, key in _CAUSES.items() if re.match(pattern, error)), "")


def _after_cell(result: Any) -> None:
    global _excused
    cells_run.append(getattr(result.info, "cell_id", None))
    code_run.append(getattr(result.info, "raw_cell", None) or "")
    note_outcome(cells_run[-1], code_run[-1], not result.success)
    if text := advice(result.error_before_exec or result.error_in_exec):
        print(text)
    if _excused and isinstance(result.error_in_exec, Exception):
        result.error_in_exec = None
    _excused = False
