"""Time the desk's replies in a large term, and in a small one.

The notebooks are not run: each gets made-up marks. All the rest is real. In the last week, each
essay is given a rubric item and then left by Enter. Times are the server's processor time.

    python benchmarks/desk.py [STUDENTS WEEKS]
"""

import json
import random
import re
import sys
import tempfile
import time
from html import unescape
from pathlib import Path
from statistics import median
from urllib.parse import parse_qsl

from rlcourse.commands.grade import batch
from rlcourse.commands.grade.marks import Mark, NotebookMarks
from rlcourse.commands.grade.masters import assignment_in
from rlcourse.commands.grade.results.decisions import HandMark
from rlcourse.commands.review import screens
from rlcourse.commands.review.folder import Folder
from rlcourse.commands.review.inbox import Inbox
from rlcourse.commands.review.visit import Visit

VALUES = [f"value_{number}" for number in range(4)]
HEADER = "Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (grade)\n"


def made_up_marks(notebook, _):
    place = next(n for n, cell in enumerate(notebook.cells) if cell.grade_id == "essay")
    marks = [Mark(name, random.choice(["passed", "wrong"]), "", f"{name} = 1") for name in VALUES]
    essay = Mark("essay", "written", "", notebook.cells[place].source, cells=(place,))
    return NotebookMarks([*marks, essay])


def grade_week(root, week, students):
    sources = ["import rlcourse as rl", *(f"rl.ask.value('{n}', 4217, 1)" for n in VALUES)]
    sources.append("rl.ask.written('essay', 4)")
    cells = [{"cell_type": "code", "source": source} for source in sources]
    (master := root / f"hw{week}.ipynb").write_text(json.dumps({"cells": cells}))
    work, lines = json.loads(json.dumps(assignment_in(master).handout("en"))), []
    for student in range(students):
        words = " ".join(f"word{random.randrange(9999)}" for _ in range(100))
        next(c for c in work["cells"] if c["id"] == "essay")["source"] = rf"$\gamma^t$ {words}"
        number = week * students + student + 1
        path = root / f"week{week}" / f"S{student}_{number}_assignsubmission_file" / "hw.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(work))
        lines.append(f"Participant {number},S{student},s{student}@x.example,Submitted,,8.00,-\n")
    (roster := root / f"week{week}.csv").write_text(HEADER + "".join(lines))
    return root / f"week{week}", roster, master


def ask(folder, address, **form):
    """The page, and the milliseconds that it took."""
    screen, _, text = unescape(address).partition("?")
    query, start = dict(parse_qsl(text)), time.process_time()
    action = query.pop("do", None)
    visit = Visit(folder, screen, query, form | {"seen": str(folder.term.version)})
    if action:
        screens.act(visit, action)
    return screens.page(visit), 1000 * (time.process_time() - start)


def post(folder, page, action, **form):
    address = re.search(rf'action="([^"]*do={action}[^"]*)"', page)[1]
    return ask(folder, address, state=re.search(r'name="state" value="(\w+)"', page)[1], **form)


def measure(root, students, weeks):
    paths, rosters, masters = zip(
        *(grade_week(root, w, students) for w in range(weeks)), strict=True
    )
    for path, roster, master in zip(paths, rosters, masters, strict=True):
        rows = batch.grade([path], root / "out", rosters=[roster], masters=[master]).rows
    folder = Folder(root / "out", Inbox(root / "out", []))
    with folder.reading():
        for row in rows:
            if row.assignment.name != masters[-1].stem:
                folder.ledger.add(HandMark(row.submission.key, "essay", "score", 3))
    page, _ = post(folder, ask(folder, "mark")[0], "add_item", points="2", comment="Fair.")
    item, times = re.search(r'id="item-(\w+)"', page)[1], {"Enter": [], "a number key": []}
    for _ in range(10):
        page, took = ask(folder, re.search(r'href="([^"]*)" data-keys="enter"', page)[1])
        times["Enter"].append(took)
        page, took = post(folder, page, "toggle_item", item=item)
        times["a number key"].append(took)
    times |= {name: [ask(folder, name)[1]] for name in ("week", "class?term=1", "send", "history")}
    folder.inbox.close()
    shown = ", ".join(f"{name} {median(each):.0f} ms" for name, each in times.items())
    print(f"{students} students, {weeks} weeks: {shown}")


if __name__ == "__main__":
    random.seed(0)
    batch.mark = made_up_marks
    for size in (12, 1), tuple(map(int, sys.argv[1:])) or (500, 10):
        with tempfile.TemporaryDirectory() as root:
            measure(Path(root), *size)
