"""`rlcourse assign`: test a master, and write its handout."""

import json
from pathlib import Path
from typing import Any

from rlcourse.checks.compare import same
from rlcourse.checks.precision import zeroed
from rlcourse.commands.homework.course_text import pieces_of
from rlcourse.commands.homework.handout import handout_of
from rlcourse.commands.homework.leaks import require_no_leak
from rlcourse.commands.homework.master import Master, fresh_names, read_master, run, run_master
from rlcourse.commands.homework.notebook_file import write
from rlcourse.notebook import handout
from rlcourse.notebook.asking import Asked, require_right


def assign(path: Path, out: Path) -> list[Asked]:
    """Write the handout as `out/NAME.ipynb`, if the master passes. Return its questions."""
    target = out / f"{path.stem}.ipynb"
    if target.exists() and not _is_handout(target):
        raise ValueError(f"{target} is not a handout, and would be lost. Give another --out.")
    master = run_master(path.stem, read_master(path))
    require_no_leak(master)
    for asked in master.questions:
        _require_zero_fails(master, asked)
    document = handout_of(master)
    _try_as_a_student(master, document)
    write(document, target)
    return master.questions


def _require_zero_fails(master: Master, asked: Asked) -> None:
    """Refuse a question whose results are all within its tolerance of 0, and are not 0."""
    exercise = asked.exercise
    if not exercise or asked.kind not in ("function", "value") or exercise.accepts:
        return
    answer = exercise.reference if exercise.cases else exercise.reference()
    results = require_right(exercise, answer, exercise.draw(1))
    zeros = zeroed(results)
    if results != zeros and same(results, zeros, exercise.tolerance, exercise.decimals):
        cause = f"0 would pass for {asked.id}. Give a smaller tolerance=, or round it if it is 0."
        raise master.refusal(master.places[asked.id], cause)


def _try_as_a_student(master: Master, document: dict[str, Any]) -> None:
    """The handout must run without the private cells, and pass the instructor's own functions."""
    names = fresh_names()
    try:
        for cell in pieces_of(document):
            if "rl.handout(" in cell.source:
                run(cell.source, names)
            elif cell.type == "code" and not cell.source.startswith(("rl.check(", "rl.progress(")):
                _try_cell(master, cell.source, names)
        for asked in master.questions:
            if asked.kind == "function" and asked.exercise:
                visible = handout.find(asked.id)
                try:
                    require_right(visible, asked.exercise.reference, visible.fixed_cases)
                except ValueError as error:
                    cause = "The handout's cases differ from yours. Use plain data and worlds."
                    raise master.refusal(master.places[asked.id], f"{cause}\n{error}") from None
    finally:
        handout.opened.clear()


def _try_cell(master: Master, source: str, names: dict[str, Any]) -> None:
    try:
        run(source, names)
    except Exception as error:
        # Any other error comes from an answer that is still blank, since the master itself ran.
        if isinstance(error, NameError | SyntaxError):
            start = source.strip().partition("\n")[0]
            places = [n for n, cell in enumerate(master.cells) if start in cell.source]
            cause = f"Without your private code, students would get {type(error).__name__}: {error}"
            raise master.refusal(places[0], cause) if places else ValueError(cause) from None


def _is_handout(path: Path) -> bool:
    try:
        return bool(json.loads(path.read_bytes())["metadata"]["rlcourse"]["handout"])
    except (ValueError, KeyError, TypeError):
        return False
