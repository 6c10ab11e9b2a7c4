"""Make students' notebooks and downloads, and grade them."""

import csv
import io
import json
import sys
import tarfile
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from rlcourse import bank
from rlcourse.cli import main
from rlcourse.commands.grade.intake.recognise import recognise
from rlcourse.commands.grade.run.marking import mark
from rlcourse.commands.grade.run.sandbox import Settings

ROOT = Path(__file__).parents[2]
NAME = "02-bellman-update"
FILE = f"{NAME}.ipynb"
Q, SWEEP, LOOP, WAVE = "q_value", "sweep", "sweep_until_settled", "wave_arrival"
ALL = {Q, SWEEP, LOOP, WAVE}
HEAD = "def sweep_until_settled(world, gamma, theta):\n"
WRONG_Q = """def q_value(world, V, state, action, gamma):
    return sum(p * gamma * (r + V[s] * (not d)) for p, s, r, d in world.outcomes(state, action))"""

linux = pytest.mark.skipif(sys.platform != "linux", reason="confinement is tested on Linux alone")


class Work:
    """A notebook to edit as a student would. Cells are named by their ids."""

    def __init__(self, folder="solutions", language="en", name=NAME):
        self.document = json.loads((ROOT / folder / language / f"{name}.ipynb").read_bytes())
        self.cells = self.document["cells"]

    def index(self, cell):
        if cell == "set-up":
            return [c["cell_type"] for c in self.cells].index("code")
        return len(self.cells) - 1 if cell == "end" else [c["id"] for c in self.cells].index(cell)

    def source(self, cell):
        return "".join(self.cells[self.index(cell)]["source"])

    def write(self, cell, source):
        """Replace a cell's code. In the new code, OLD stands for the old."""
        self.cells[self.index(cell)]["source"] = source.replace("OLD", self.source(cell))
        return self

    def add(self, after, *sources):
        new = [
            {"cell_type": "code", "id": f"new-{len(self.cells) + n}", "metadata": {}}
            | {"source": source, "outputs": [], "execution_count": None}
            for n, source in enumerate(sources)
        ]
        at = self.index(after) + (after != "end")  # "end" is just above rl.progress
        self.cells[at:at] = new
        return self

    def turn(self, cell, kind):
        """Make it a Markdown or raw cell."""
        self.cells[self.index(cell)]["cell_type"] = kind
        return self

    def delete(self, *cells):
        for cell in cells:
            del self.cells[self.index(cell)]
        return self

    def __bytes__(self):
        return json.dumps(self.document, ensure_ascii=False, indent=1).encode()


def marked(work, timeout=10, private=(), confined=True, files=None, wasm=False):
    notebook = replace(recognise(bytes(work)), files=tuple((files or {}).items()))
    return mark(notebook, Settings(1, timeout, confined, tuple(map(str, private)), wasm=wasm))


def passed(result):
    return {mark.id for mark in result.marks if mark.status == "passed"}


def score(result):
    return sum(bank.find(name).points for name in passed(result))


def folder(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(bytes(content))
    return root


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, bytes(content))
    return stream.getvalue()


def tarred(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(bytes(content))
            archive.addfile(member, io.BytesIO(bytes(content)))
    return stream.getvalue()


def graded(submissions, out, *options):
    """Run the command, and read grades.csv by student."""
    assert main(["grade", str(submissions), "--out", str(out), *options]) == 0
    return {row["student"]: row for row in table(out / "grades.csv")}


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
