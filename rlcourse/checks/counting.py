"""Which answer counts. `rl.progress` and `rlcourse grade` both follow these rules.

The last definition counts, unless it only reuses the name of a value that has been checked. And one
mistake is charged once: a function that fails is tried again, with a right function lent for
each earlier one that is wrong.
"""

import ast
import inspect
import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from rlcourse.checks.attempt import SECONDS
from rlcourse.checks.exercise import Exercise
from rlcourse.checks.judge import Verdict
from rlcourse.checks.packing import pack, unpack
from rlcourse.checks.watch import OutOfTime, Watch, unwatched

MAX_PACKED = 100_000
MAX_WHOLE = 10_000
"""The largest whole number that a lent function takes. It may be the size of an array."""


def last_definition(exercise: Exercise, old: Any, new: Any) -> Any:
    """The answer that counts, once its name holds `new`. Only a function replaces a function.

    So a later `for sweep in range(9)`, which takes a function's name, costs no marks.
    """
    return old if exercise.cases and callable(old) and not callable(new) else new


def reuses(name: str, source: str, answers_another: bool) -> bool:
    """Does a cell's code use a checked value's name for other work, and not to answer again?

    It does if it changes the name in a loop, or anywhere in the cell of another question's answer.
    """
    if name not in source:
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(re.sub(r"(?m)^\s*[%!].*", "", source))
        return _changes(name, tree, is_scratch=answers_another)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _changes(name: str, node: ast.AST, is_scratch: bool) -> bool:
    """Is the name assigned, indexed into or has a method called, in a loop or in scratch work?"""
    match node:
        case ast.FunctionDef() | ast.ClassDef() | ast.comprehension():  # their names are their own
            return False
        case (
            ast.Name(found, ast.Store() | ast.Del())
            | ast.Subscript(ast.Name(found), ctx=ast.Store())
            | ast.Expr(ast.Call(ast.Attribute(ast.Name(found))))
        ) if found == name:
            return is_scratch
    is_scratch |= isinstance(node, ast.For | ast.While)
    return any(_changes(name, child, is_scratch) for child in ast.iter_child_nodes(node))


def wrong_helpers(verdict: Verdict, earlier: Sequence[Verdict]) -> list[Exercise]:
    """The functions to lend for a second try at this answer. One that is unwritten is not lent."""
    if not verdict.exercise.cases or verdict.status != "wrong":
        return []
    return [
        other.exercise
        for other in earlier
        if other.exercise.cases
        and other.status == "wrong"
        and other.attempt.problem not in ("unwritten", "not_function")
    ]


def stand_in(own: Callable[..., Any], ask: Callable[[list[Any]], Any]) -> Callable[..., Any]:
    """A function that is called as the learner's `own` is, but gets its result from `ask`."""

    def lent(*arguments: Any, **options: Any) -> Any:
        with unwatched():
            bound = inspect.signature(own).bind(*arguments, **options)
            bound.apply_defaults()
            return ask(list(bound.args))

    return lent


def lent_result(helper: Exercise, packed: Any, known: Sequence[Any]) -> Any:
    """The right result for the learner's arguments, packed.

    The grader runs this on what a student's process sent, so its size and time are limited.
    """
    if len(repr(packed)) > MAX_PACKED:
        raise ValueError(f"{helper.id} was given more than {MAX_PACKED} characters of data")
    arguments = [
        np.array(given) if isinstance(usual, np.ndarray) else given
        for given, usual in zip(unpack(packed, known), helper.fixed_cases[0].values(), strict=False)
    ]
    if any(isinstance(given, int) and abs(given) > MAX_WHOLE for given in arguments):
        raise ValueError(f"{helper.id} was given a whole number past {MAX_WHOLE}")
    try:
        return pack(Watch((), SECONDS, bank_too=True).run(helper.reference, arguments), known)
    except OutOfTime:
        raise TimeoutError(f"{helper.id} does not end on these arguments") from None


def globals_of(answer: Any) -> dict[str, Any]:
    """Where a function looks up its helpers: the notebook, or the learner's own module."""
    return getattr(inspect.unwrap(answer), "__globals__", {}) if callable(answer) else {}


@contextmanager
def swapped(namespace: dict[str, Any], values: Mapping[str, Any]) -> Iterator[None]:
    """Give names other values inside a `with` block."""
    before = {name: namespace[name] for name in values if name in namespace}
    namespace.update({name: values[name] for name in before})
    try:
        yield
    finally:
        namespace.update(before)
