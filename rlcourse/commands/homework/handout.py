"""Make the students' notebook from a master. Only what is named here is carried over."""

import inspect
import json
import re
from typing import Any

import rlcourse
from rlcourse.checks.packing import pack
from rlcourse.checks.plain_data import to_plain_data
from rlcourse.commands.homework.course_text import (
    SET_UP,
    Piece,
    asks_id,
    exercise_text,
    in_each,
    stub_of,
)
from rlcourse.commands.homework.master import Master
from rlcourse.commands.homework.notebook_file import document_of
from rlcourse.commands.solution_regions import defines, has_region, without_regions
from rlcourse.messages import entry
from rlcourse.notebook.asking import Asked, require_right
from rlcourse.notebook.handout import STUDENT_ID, fingerprint, form_of, results_of

_MAGIC = r"\A((?:\s*%%.*\n)?)"  # a cell magic must come first, so a mark may follow one
_PRIVATE = re.compile(rf"{_MAGIC}\W*(PRIVATE\b|(?i:private)\W*?(:|\n))")
_GIVEN = re.compile(rf"{_MAGIC}\W*GIVEN\b([^\w\n]*(?:\n|\Z))?")


def handout_of(master: Master) -> dict[str, Any]:
    """The handout's JSON. leaks.py says whether it is safe to hand out."""
    from nbformat import from_dict
    from nbgrader.utils import compute_checksum

    pieces = _with_checks_data(master, _body(master))
    document = document_of(pieces, name=master.name, language=master.languages[0], handout=True)
    for cell in document["cells"]:
        if role := cell["metadata"].get("nbgrader"):
            cell["id"] = role["grade_id"][:64]
            role["checksum"], role["cell_type"] = (
                compute_checksum(from_dict(cell)),
                cell["cell_type"],
            )
            cell["metadata"]["deletable"] = False
        if cell["cell_type"] == "code":
            cell["metadata"]["tags"] = ["raises-exception"]  # Run All goes on past a failing check
        if cell["source"].startswith(in_each("homework.do_not_change", master.languages[:1])):
            cell["metadata"] |= {"jupyter": {"source_hidden": True}, "editable": False}
    return document


def _body(master: Master) -> list[Piece]:
    """The master's cells, with an answer cell and a check in place of each question's cell."""
    scaffolds = scaffolds_of(master)
    pieces: list[Piece] = []
    since = 0  # where the cells since the last question start
    for place, cell in enumerate(master.cells):
        here = [asked for asked in master.questions if master.places[asked.id] == place]
        for asked in here:
            if asked.kind == "exercise" and not any(asked.id in p.source for p in pieces[since:]):
                text = exercise_text(asked.id, master.languages)
                pieces += [piece for piece in text if piece not in pieces]
            pieces += _question(master, asked, scaffolds.get(asked.id))
            since = len(pieces)
        if place not in scaffolds.values() and (public := public_text(master, place)):
            pieces.append(Piece(cell.type, public, attachments=cell.attachments))
    return pieces


def public_text(master: Master, place: int, stub: str = "") -> str:
    """What students see of a cell, with `stub` for each solution region. It may be nothing."""
    cell = master.cells[place]
    is_answer = (cell.role or {}).get("solution") and not has_region(cell.source)
    if _PRIVATE.match(cell.source) or is_answer or place in master.places.values():
        return ""
    source = "" if asks_id(cell.source) else _without_regions(master, place, stub)
    if re.search(r"\brl\.ask\.\w+\(", source):
        cause = "It has a question that is not set. Make it a code cell that runs, or delete it."
        raise master.refusal(place, cause)
    return source.strip("\n") if source.strip() else ""


def is_given(source: str) -> bool:
    """Has the instructor marked this cell as one that students are meant to get?"""
    return bool(_GIVEN.match(source))


def scaffolds_of(master: Master) -> dict[str, int]:
    """The questions whose answer has a cell of its own with a solution region, and that cell."""
    found = {}
    for asked in master.questions:
        for place, cell in enumerate(master.cells):
            is_open = place not in master.places.values() and not _PRIVATE.match(cell.source)
            is_answer = cell.type == "code" and defines(asked.id, cell.source)
            if asked.exercise and is_open and is_answer and has_region(cell.source):
                found[asked.id] = place
                try:
                    if asked.kind != "drill":
                        cases = asked.exercise.draw(0)
                        require_right(asked.exercise, master.names.get(asked.id), cases)
                except ValueError as error:
                    raise master.refusal(place, error) from None
    return found


def _without_regions(master: Master, place: int, stub: str) -> str:
    """A cell's text without its regions, and without a line that only says GIVEN."""
    source = master.cells[place].source
    if (mark := _GIVEN.match(source)) and mark[2] is not None:
        source = mark[1] + source[mark.end() :]
    try:
        return without_regions(source, stub)
    except ValueError as error:
        raise master.refusal(place, f"A solution would be handed out: {error}.") from None


def _question(master: Master, asked: Asked, scaffold: int | None) -> list[Piece]:
    name, languages = asked.id, master.languages
    if not asked.exercise:
        role = _role(name, solution=True, grade=True, points=asked.points)
        if asked.kind == "code":
            return [Piece("code", in_each("homework.your_code", languages, "\n") + "\n", role)]
        return [Piece("markdown", in_each("homework.your_text", languages), role)]

    key = "notebook.your_code" if asked.exercise.cases else "notebook.your_value"
    last = "raise NotImplementedError()" if asked.exercise.cases else f"{name} = ..."
    stub = "\n".join([*(entry(key)[code] for code in languages), last])
    if scaffold is not None:
        stub = _without_regions(master, scaffold, stub)
    elif asked.exercise.cases:
        stub = "\n    ".join([_heading(asked), *stub.splitlines()])
    shown = [Piece("code", f'homework.show("{name}", {STUDENT_ID})')] if asked.drill else []
    check = _role(f"check-{name}", grade=True, locked=True, points=asked.points)
    return [
        *shown,
        Piece("code", stub, _role(name, solution=True)),
        Piece("code", f'rl.check("{name}", {name})', check),
    ]


def _heading(asked: Asked) -> str:
    """The `def` line of a function's answer. It has the parameters that the cases fill."""
    if asked.kind == "exercise":
        return stub_of(asked.id, "en").partition("\n    #")[0]
    assert asked.exercise
    parameters = inspect.signature(asked.exercise.reference).parameters.values()
    filled = {name for case in asked.exercise.fixed_cases for name in case}
    always = filled.intersection(*asked.exercise.fixed_cases)
    named = [
        p.name if p.name in always else f"{p.name}={p.default!r}"
        for p in parameters
        if p.name in filled
    ]
    return f"def {asked.id}({', '.join(named)}):"


def _role(grade_id: str, **role: Any) -> dict[str, Any]:
    blank = {"grade": False, "locked": False, "solution": False, "task": False}
    return {**blank, **role, "grade_id": grade_id, "schema_version": 3}


def _with_checks_data(master: Master, pieces: list[Piece]) -> list[Piece]:
    """Put the checks' data and the student's id after the set-up cell, and the summary last."""
    languages, questions = master.languages, master.questions
    first = next((n for n, piece in enumerate(pieces) if piece.type == "code"), 0)
    if pieces[first].role or "import rlcourse as rl" not in pieces[first].source:
        pieces.insert(first, Piece("code", SET_UP.format(language=languages[0])))
    lines = ",\n".join(json.dumps(_data(asked), ensure_ascii=False) for asked in questions)
    data = lines.replace("'", r"\u0027")  # so that no text can end the quotes around it
    call = f"homework = rl.handout(\"{master.name}\", r'''[\n{data}\n]''')"
    added = [Piece("code", in_each("homework.do_not_change", languages, "\n") + f"\n{call}")]
    key = (
        "homework.your_id" if any(asked.drill for asked in questions) else "homework.your_id_alone"
    )
    source = in_each(key, languages, "\n") + f'\n{STUDENT_ID} = ""'
    added.append(Piece("code", source, _role(STUDENT_ID, solution=True)))
    ending = [Piece("markdown", in_each("homework.handing_in", languages))]
    ending.append(Piece("code", f'rl.progress("{master.name}", globals())'))
    return [*pieces[: first + 1], *added, *pieces[first + 1 :], *ending]


def _data(asked: Asked) -> dict[str, Any]:
    """What a question's check needs. rlcourse/notebook/handout.py reads it."""
    data: dict[str, Any] = {"id": asked.id, "kind": asked.kind, "points": asked.points}
    exercise = asked.exercise
    if not exercise:
        return data
    if asked.drill:
        return data | {"drill": asked.drill, "fingerprint": fingerprint(asked.drill)}
    if asked.kind != "exercise":
        data["hints"] = [hint.by_language for hint in exercise.hints]
    if not exercise.cases:
        data["form"] = form_of(to_plain_data(exercise.reference()))
    elif asked.kind == "function":
        data["cases"] = pack(list(asked.visible))
        data["results"] = results_of(exercise.reference, asked.visible)
        data["mistakes"] = [
            [mistake.words.by_language, results_of(wrong, asked.visible)]
            for mistake in exercise.mistakes
            for wrong in exercise.wrong_functions(mistake)
        ]
        data["may_not_call"] = [
            name for name in rlcourse.__all__ if vars(rlcourse).get(name) in exercise.may_not_call
        ]
        options = ("decimals", "tolerance", "may_change_input")
        data["options"] = {option: getattr(exercise, option) for option in options}
    return data
