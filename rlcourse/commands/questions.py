"""What the build requires of the questions that a notebook asks, and the cells of a prediction."""

import re
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from rlcourse import bank
from rlcourse.bank import predictions
from rlcourse.bank.source import Source
from rlcourse.checks import examine
from rlcourse.messages import fault, say


def prediction_cells(source: Path, name: str) -> list[NotebookNode]:
    """The question as prose, which reads anywhere, then the cell that takes the answer."""
    asked = f"{source.stem}/{name}"
    prediction = predictions.find(asked)
    if not prediction:
        raise _no_file(
            source, f'predict="{name}"', Path(source.stem, "predictions", f"{name}.toml")
        )
    parts = " ".join(prediction.question.say().split()).split("`")
    parts[::2] = [re.sub(r"[*_<\[]", r"\\\g<0>", part) for part in parts[::2]]
    return [
        new_markdown_cell(f"> **{say('prediction.predict')}** {'`'.join(parts)}"),
        new_code_cell(f'rl.predict("{asked}")', metadata={"rlcourse": {"prediction": asked}}),
    ]


def require_asked_once(source: Path, cells: list[NotebookNode]) -> None:
    for kind in ("predict", "answer"):
        names = [cell.metadata[kind] for cell in cells if kind in cell.metadata]
        for name in names:
            if names.count(name) > 1:
                raise fault(source, "twice", mark=f'{kind}="{name}"')


def require_answers(source: Path, cells: list[NotebookNode]) -> None:
    """A worked sheet answers each exercise of its lesson, in their order."""
    found = [cell.metadata.answer for cell in cells if "answer" in cell.metadata]
    files = {name: path for name, path in bank.files().items() if path.parent.name == source.stem}
    for name in found:
        if name not in files:
            raise _no_file(source, f'answer="{name}"', Path(source.stem, f"{name}.toml"))
    for name in files:
        if name not in found:
            raise fault(source, "not_asked", name=name)
        require_named(name)
    orders = {name: Source.of(path).order for name, path in files.items()}
    for first, second in pairwise(sorted(found, key=orders.__getitem__)):
        if orders[first] == orders[second]:
            folder = files[first].parent
            raise fault(folder, "same_order", first=first, second=second, order=orders[first])
    for first, second in pairwise(found):
        if orders[first] > orders[second]:
            raise fault(source, "out_of_order", first=first, second=second)


def require_named(exercise_id: str) -> None:
    """Each wrong value that the exercise's file gives must fail, and be named as that mistake."""
    source, exercise = Source.of(bank.files()[exercise_id]), bank.find(exercise_id)
    for key, table in source.tables("mistakes").items():
        examples = [table["example"]] if "example" in table else []
        for value in [*table.get("wrong", []), *examples]:
            verdict = examine(exercise, value)
            blanks = {"value": value, "where": f"[mistakes.{key}]"}
            source.require(not verdict.passed, "would_pass", **blanks)
            source.require(verdict.named, "not_named", **blanks)
            others = ", ".join(verdict.named)
            source.require(key in verdict.named, "taken_for", others=others, **blanks)


def _no_file(source: Path, mark: str, wanted: Path) -> ValueError:
    """The error for a question whose file is not at `wanted`, with any file that may be meant."""
    files = {path.name: path for path in bank.SOURCES.rglob(wanted.name)}  # in another folder
    files |= {path.name: path for path in (bank.SOURCES / wanted.parent).glob("*.*")}
    blanks = {"mark": mark, "wanted": f"exercises/src/{wanted.as_posix()}"}
    names = [name for name in files if not name.endswith(".py")]
    if near := get_close_matches(wanted.name, names, n=1, cutoff=0.8):
        path = files[near[0]].relative_to(bank.SOURCES).as_posix()
        return fault(source, "near_miss", near=f"exercises/src/{path}", **blanks)
    return fault(source, "no_file", **blanks)
