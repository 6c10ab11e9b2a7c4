"""What the build requires of the questions that a notebook asks, and the cells of a prediction."""

import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from rlcourse import bank
from rlcourse.bank import predictions
from rlcourse.bank.source import Source
from rlcourse.checks import examine
from rlcourse.messages import say


def prediction_cells(source: Path, name: str) -> list[NotebookNode]:
    """The question as prose, which reads anywhere, then the cell that takes the answer."""
    asked = f"{source.stem}/{name}"
    prediction = predictions.find(asked)
    if not prediction:
        wanted = f"exercises/src/{source.stem}/predictions/{name}.toml"
        raise ValueError(f"{source}: it asks the prediction {name!r}, but there is no {wanted}")
    parts = " ".join(prediction.question.say().split()).split("`")
    parts[::2] = [re.sub(r"[*_<\[]", r"\\\g<0>", part) for part in parts[::2]]
    return [
        new_markdown_cell(f"> **{say('prediction.predict')}** {'`'.join(parts)}"),
        new_code_cell(f'rl.predict("{asked}")', metadata={"rlcourse": {"prediction": asked}}),
    ]


def require_asked_once(source: Path, cells: list[NotebookNode]) -> None:
    names = [cell.metadata.predict for cell in cells if "predict" in cell.metadata]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"{source}: it asks the prediction {name!r} twice")


def require_answers(source: Path, cells: list[NotebookNode]) -> None:
    """A worked sheet answers each exercise of its lesson, in their order."""
    found = [cell.metadata.answer for cell in cells if "answer" in cell.metadata]
    wanted = [exercise.id for exercise in bank.exercises_of(source.stem)]
    folder = f"exercises/src/{source.stem}"
    for name in found:
        if name not in wanted:
            raise ValueError(f"{source}: it answers {name}, but there is no {folder}/{name}.toml")
    for name in wanted:
        if name not in found:
            raise ValueError(f'{source}: it has no cell with answer="{name}", for {name}.toml')
        require_named(name)
    if found != wanted:
        raise ValueError(f"{source}: it answers {found}, but the `order` in {folder} is {wanted}")


def require_named(exercise_id: str) -> None:
    """Each wrong value that the exercise's file gives must fail, and be named as that mistake."""
    source, exercise = Source(bank.files()[exercise_id]), bank.find(exercise_id)
    for key, table in source.tables("mistakes").items():
        examples = [table["example"]] if "example" in table else []
        for value in [*table.get("wrong", []), *examples]:
            verdict = examine(exercise, value)
            where = f"{value!r}, under [mistakes.{key}],"
            source.require(not verdict.passed, f"{where} would pass as the right answer")
            instead = ", ".join(verdict.named) or "no known mistake"
            source.require(key in verdict.named, f"{where} would be taken for {instead}")
