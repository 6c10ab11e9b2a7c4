"""Refuse a master whose handout might give an answer away.

Only the instructor can tell a question's data from a part of its answer. So a cell that might be
either must be marked GIVEN or PRIVATE. `assign` asks for that; grading never does, since by then
the handout is out.
"""

import ast
import dis
import pickle
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from rlcourse.checks.attempt import attempt
from rlcourse.checks.compare import numbers_in, same
from rlcourse.checks.exercise import Exercise
from rlcourse.checks.plain_data import to_plain_data
from rlcourse.checks.trial import Trial
from rlcourse.commands.homework.course_text import exercise_text
from rlcourse.commands.homework.handout import is_given, public_text, scaffolds_of
from rlcourse.commands.homework.master import Master, as_python, fresh_names, run
from rlcourse.commands.solution_regions import defines
from rlcourse.mdp import MDP
from rlcourse.notebook.asking import Asked

_CHOOSE = "Start the cell with the line {0}PRIVATE to keep it, or {0}GIVEN to hand it out."
_SOLUTION = "<solution>"
"""Stands for a solution region in a cell's code."""
_WRITES_MODULE = re.compile(r"\A\s*%%writefile\s.*?(\w+)\.py")
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_LABEL = re.compile(
    r"""[\W_]*(
        (private|secret|confidential)(?![^\W_])
        | (hidden|solutions?|answers)[\W_]*($|:|\(|to\b|for\b|\d|cases?\b|tests?\b)
        | (model|sample|expected|correct|worked|reference)\ (answer|solution)
        | answer\ key | answer[\W_]*:\W*\w | mark(ing)?\ scheme
        | (begin|start|end)[\W_]*(sol|answer|hidden|private)
        | (instructor|teacher|TA|grader)(s|'s|s')?\ (only|notes?)\b
        | notes?\ (to|for)\ (self|myself|(the\ )?(instructor|teacher|TA|grader))
        | not\ for\ students | do\ not\ (hand\ out|show)
        | গোপন | ব্যক্তিগত | নমুনা\ উত্তর | উত্তরমালা | সমাধান\W*($|:) | উত্তর\W*:\W*\w
    )""",
    re.IGNORECASE | re.VERBOSE,
)


class _Names(NamedTuple):
    """The notebook's names that some code reads, and those that it assigns, imports aside."""

    read: set[str]
    assigned: set[str]


def require_no_leak(master: Master) -> None:
    """Raise ValueError, naming the cell, if students might get a secret or a part of an answer."""
    scaffolds = scaffolds_of(master)
    of_the_course = {
        piece.source
        for asked in master.questions
        if asked.kind == "exercise"
        for piece in exercise_text(asked.id, master.languages)
    }
    needs = {asked.id: _needed(master, asked, scaffolds) for asked in master.questions}
    names = fresh_names()
    for place, cell in enumerate(master.cells):
        is_code = cell.type == "code"
        text = public_text(master, place, repr(_SOLUTION) if is_code else "")
        made = _made_by(text, names) if is_code else set()
        if is_code and place not in scaffolds.values():
            _require_no_secret(master, place, text)
        if is_given(cell.source) or cell.source in of_the_course:
            continue
        causes = [_private_label(text, is_code)]
        for asked in master.questions:
            causes.append(_feeds(asked, made & needs[asked.id].get(place, set())))
            causes.append(_holds_answer(asked, text, {name: names.get(name) for name in made}))
        if cause := next(filter(None, causes), ""):
            raise master.refusal(place, f"{cause}\n{_CHOOSE.format('# ' if is_code else '')}")


def _require_no_secret(master: Master, place: int, code: str) -> None:
    """An answer, its hidden cases and its mistakes stay secret, even in a cell marked GIVEN."""
    for asked in master.questions:
        secrets = [s for s in asked.secrets if not isinstance(s, int | str | None)]  # being shared
        names = [name for name, value in master.names.items() if any(value is s for s in secrets)]
        exercise = asked.exercise
        # A function's id may name something else here, such as a world from another lesson.
        if exercise and (not exercise.cases or callable(master.names.get(asked.id))):
            names.insert(0, asked.id)
        for name in names:
            if defines(name, code):
                raise master.refusal(
                    place,
                    f"Students would be given {name}, which is secret to {asked.id}. Move it "
                    "into the cell with rl.ask, or start this cell with the line # PRIVATE.",
                )


def _private_label(text: str, is_code: bool) -> str:
    """A cause to refuse, if a heading, a comment or a paragraph starts as a private one would."""
    if is_code:
        starts = re.findall(r"""(?:#|^\s*['"]{3}).*""", text, re.MULTILINE)
    else:
        starts = re.findall(r"(?:\A|\n\s*\n|^(?=\W))\s*(.+)", text, re.MULTILINE)
    for line in starts:
        capitals = re.findall(r"\b[A-Z]{6,8}\b", line)
        if _LABEL.match(line) or get_close_matches("PRIVATE", capitals, cutoff=0.85):
            return f"Students would be given this cell, though it says {line.strip()[:60]!r}."
    return ""


def _feeds(asked: Asked, names: set[str]) -> str:
    """A cause to refuse, if there are names that a cell sets and this question uses."""
    listed = ", ".join(sorted(names))
    return listed and f"Students would be given {listed}, which the answer to {asked.id} uses."


def _holds_answer(asked: Asked, text: str, values: dict[str, Any]) -> str:
    """A cause to refuse, if one of these values passes as the answer, or the text has it."""
    exercise = asked.exercise
    if not exercise or asked.drill:
        return ""
    for name, value in sorted(values.items()):
        if _passes(exercise, value):
            return f"Students would be given {name}, which passes as the answer to {asked.id}."
    if exercise.cases:
        return ""
    typed = {number.replace(",", "") for number in _NUMBER.findall(text)}
    found = [
        [t for t in typed if same(abs(number), float(t), exercise.tolerance, exercise.decimals)]
        for number in numbers_in(to_plain_data(exercise.reference()))
    ]
    # A number of one or two digits may stand in any text by chance.
    telling = sorted(t for each in found for t in each if len(t.replace(".", "").strip("0")) > 2)
    if telling and all(found):
        return f"Students would be given {telling[0]}, from the answer to {asked.id}."
    return ""


def _passes(exercise: Exercise, value: Any) -> bool:
    """Is this a right answer, or a value that the instructor's answer was rounded from?"""
    trials = (
        Trial(exercise, case, attempt(exercise, value, [case])[0]) for case in exercise.fixed_cases
    )
    if exercise.cases:
        return all(trial.right for trial in trials)
    trial = next(trials)
    is_near = same(trial.answer, trial.expected, exercise.tolerance, exercise.decimals)
    return trial.right or is_near


def _needed(master: Master, asked: Asked, scaffolds: dict[str, int]) -> dict[int, set[str]]:
    """For each cell that can bear on a question, the names that the question depends on."""
    if not asked.exercise:
        return {}
    last = master.places[asked.id]
    cells = {
        place: _names_in(cell.source)
        for place, cell in enumerate(master.cells)
        if cell.type == "code" and (place <= last or asked.kind == "function")  # it is called later
    }
    modules = {name for name, value in master.names.items() if isinstance(value, ModuleType)}
    needed, before = cells[last].read | ({asked.id} & scaffolds.keys()), 0
    while len(needed) > before:
        before = len(needed)
        for place, names in cells.items():
            # Private code may change what it only seems to read, as `cases.append(extra)` does.
            is_private = not public_text(master, place) and place not in master.places.values()
            if needed & (names.assigned | (names.read - modules if is_private else set())):
                needed |= names.read
    return dict.fromkeys(cells, needed)


def _made_by(source: str, names: dict[str, Any]) -> set[str]:
    """Run a cell as a student gets it, and return the names that it sets or changes.

    A function with a solution region in it is left out: its author has said what is given.
    """
    before = {name: (value, _content(value)) for name, value in names.items()}
    with suppress(Exception, SystemExit):  # it may need an answer, which is blank
        run(source, names)
    changed = {
        name
        for name, value in names.items()
        if name not in before or value is not before[name][0] or _content(value) != before[name][1]
    }
    left_out = {"__builtins__"}
    for node in ast.walk(_parsed(source)):
        if isinstance(node, ast.alias):
            left_out.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.FunctionDef) and _SOLUTION in ast.unparse(node):
            left_out.add(node.name)
    return (changed | _names_in(source).assigned) - left_out


def _content(value: Any) -> bytes:
    """Differs once a value has been changed in place. A world cannot be."""
    with suppress(Exception):  # a module or a function cannot be pickled
        return b"" if isinstance(value, MDP) else pickle.dumps(value)
    return b""


def _names_in(source: str) -> _Names:
    tree = _parsed(source)
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    tree.body = [node for node in tree.body if node not in imports]
    steps = list(_instructions(compile(tree, "<master>", "exec")))
    read = {step.argval for step in steps if step.opname in ("LOAD_NAME", "LOAD_GLOBAL")}
    read |= {node.module for node in imports if isinstance(node, ast.ImportFrom) and node.module}
    assigned = {step.argval for step in steps if step.opname in ("STORE_NAME", "STORE_GLOBAL")}
    return _Names(read, assigned | set(_WRITES_MODULE.findall(source)))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Compiled code tells the notebook's `gamma` from a function's own, as its text does not."""
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)


def _parsed(source: str) -> ast.Module:
    """A cell's syntax tree. It is empty if taking out the solution has broken the syntax."""
    try:
        return ast.parse(as_python(source))
    except SyntaxError:
        return ast.Module([], [])
