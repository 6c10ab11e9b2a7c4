"""An instructor's master to edit, and its handout to answer."""

import json
import re
from copy import deepcopy
from dataclasses import replace

import pytest
from grading.classroom import ROOT, Work

import rlcourse as rl
from rlcourse.bank import drills
from rlcourse.cli import main
from rlcourse.commands.grade.intake.data_files import data_for
from rlcourse.commands.grade.intake.recognise import recognise
from rlcourse.commands.grade.masters import assignment_in
from rlcourse.commands.grade.run.marking import mark
from rlcourse.commands.grade.run.sandbox import Settings
from rlcourse.messages import speaking
from rlcourse.notebook import handout, record
from rlcourse.notebook.handout import drill_seed, plain_id

MANUAL = (ROOT / "docs" / "homework.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"(?ms)^```python\n(.*?)^```$", MANUAL)
FOREVER = next(example for example in EXAMPLES if "def forever" in example)


class File(Work):
    """A master or a handout."""

    def __init__(self, path):
        self.path, self.document = path, json.loads(path.read_bytes())
        self.cells = self.document["cells"]

    def copy(self):
        return deepcopy(self)

    def save(self):
        self.path.write_bytes(bytes(self))

    def with_text(self, text):
        return next(cell["id"] for cell in self.cells if text in "".join(cell["source"]))

    def drill(self, name, typed_id, drill=None):
        """Answer a drill rightly for the numbers of this id."""
        seed = drill_seed(self.path.stem, name, plain_id(typed_id))
        answer = drills.find(drill or name).exercise(seed).reference()
        return self.write(name, f"{name} = {answer!r}")


def master(folder, *sources, name="hw"):
    """A master made from nothing. A source that starts with "md:" is a Markdown cell."""
    cells = [
        {"cell_type": "markdown" if s.startswith("md:") else "code", "metadata": {}}
        | {"source": s.removeprefix("md:")}
        for s in ["import numpy as np\nimport rlcourse as rl", *sources]
    ]
    path = folder / f"{name}.ipynb"
    path.write_text(json.dumps({"cells": cells, "metadata": {}}), encoding="utf-8")
    return path


def assigned(path):
    assert main(["assign", str(path), "--out", str(path.parent / "handout")]) == 0
    return File(path.parent / "handout" / path.name)


def opened(work):
    """The names of a student's kernel, once it has run all but the checks."""
    names = {}
    for cell in work.cells:
        if cell["cell_type"] == "code" and not cell["source"].startswith("rl."):
            exec(cell["source"], names)
    return names


def marked(work, path, beside=None):
    assignment = assignment_in(path)
    notebook = recognise(bytes(work), {assignment.name: assignment})
    notebook = replace(notebook, data=data_for(notebook, beside or {}))
    return mark(notebook, Settings(1, 30, True, (), assignment.master))


def said(capsys, name, answer):
    capsys.readouterr()
    try:
        rl.check(name, answer)
    except AssertionError as failure:
        return str(failure)
    return capsys.readouterr().out


@pytest.fixture
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with speaking("en"):
        yield
    handout.opened.clear()
    record.forget()
