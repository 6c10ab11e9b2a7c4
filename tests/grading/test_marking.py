"""One notebook at a time: which answers earn their marks."""

import json
import os
import re
import subprocess
import sys

import psutil
import pytest
from grading.classroom import (
    ALL,
    HEAD,
    LOOP,
    SWEEP,
    WAVE,
    WRONG_Q,
    Q,
    Work,
    linux,
    marked,
    passed,
    score,
)

from rlcourse import bank
from rlcourse.messages import LANGUAGES

pytestmark = linux
RIGHT_Q = Work().source(Q)
USES_HELPER = "def q_value(*case):\n    return helper(*case)"
HELPER = RIGHT_Q.replace("def q_value", "def helper")

# The student's own run of these shows the same marks as the grader's.
IMPERFECT = {
    "warns": (Work().write(WAVE, "import warnings; warnings.warn('x')\nOLD"), ALL),
    "one wrong value": (Work().write(WAVE, "wave_arrival = 6"), ALL - {WAVE}),
    "shared mistake": (Work().write(Q, WRONG_Q), ALL - {Q}),
    "two slips": (
        Work().write(Q, WRONG_Q).write(SWEEP, Work().source(SWEEP).replace("max(", "min(")),
        {LOOP, WAVE},
    ),
    "nothing, built on nothing": (
        Work()
        .write(Q, "def q_value(*case):\n    return 0.0")
        .write(SWEEP, "def sweep(world, V, gamma):\n    return np.zeros(len(V))")
        .write(LOOP, HEAD + "    return sweep(world, np.zeros(world.n_states), gamma), 1"),
        {WAVE},
    ),
    "built on an unwritten one": (Work().write(Q, Work("exercises").source(Q)), {WAVE}),
    "slip, used by keyword, with lists": (
        Work()
        .write(Q, WRONG_Q.replace("gamma", "g"))
        .write(
            SWEEP,
            "def sweep(w, V, g):\n    return [max(q_value(w, list(V), s, g=g, action=a) "
            "for a in np.arange(w.n_actions)) for s in range(w.n_states)]",
        ),
        ALL - {Q},
    ),
    "helper redefined": (
        Work().add("set-up", HELPER).write(Q, USES_HELPER).add("end", "def helper(): pass"),
        ALL,
    ),
    "names reused": (Work().add("end", "check = R = np = 3"), ALL),
    "loop takes the name": (Work().add("end", "for sweep in range(9): pass"), ALL),
    "helper in a new cell": (Work().add("set-up", HELPER).write(Q, USES_HELPER), ALL),
    "helper further down": (Work().write(Q, USES_HELPER).add("end", HELPER), ALL),
    "helper reused": (
        Work().add("set-up", HELPER).write(Q, USES_HELPER).add("end", "helper = 1"),
        ALL,
    ),
    "right, then wrong": (Work().add("end", WRONG_Q), ALL - {Q}),
    "wrong, then right": (Work().write(Q, WRONG_Q).add("end", RIGHT_Q), ALL),
    "value changed later": (Work().add("end", "wave_arrival = 2"), ALL - {WAVE}),
    "value's name in a later loop": (Work().add("end", "for wave_arrival in [1]: pass"), ALL),
    "value's name as a later total": (
        Work().add("end", "wave_arrival = 0\nwhile wave_arrival < 2:\n    wave_arrival += 1"),
        ALL,
    ),
    "a loop is no second guess": (
        Work().write(WAVE, "wave_arrival = 6").add("end", "for wave_arrival in [7]: pass"),
        ALL - {WAVE},
    ),
    "value from a loop, checked again": (
        Work()
        .write(WAVE, "wave_arrival = 6")
        .add("end", "for wave_arrival in [7]: pass", "rl.check('wave_arrival', wave_arrival)"),
        ALL,
    ),
    "raises after the value": (Work().write(WAVE, "OLD\n1 / 0\nwave_arrival = 2"), ALL),
    "raises before the value": (Work().write(WAVE, "1 / 0\nOLD"), ALL - {WAVE}),
    "syntax error in a scratch cell": (Work().add("set-up", "def f(:"), ALL),
    "syntax error in an answer": (Work().write(WAVE, "OLD\nx = ৭"), ALL - {WAVE}),
    "check edited to pass": (
        Work().write(WAVE, "wave_arrival = 1").write(f"check-{WAVE}", "True"),
        ALL - {WAVE},
    ),
    "checks deleted": (Work().delete(*(f"check-{name}" for name in ALL)), ALL),
    "magics": (Work().write(SWEEP, "%%time\nOLD").write(WAVE, "%time wave_arrival = 7"), ALL),
    "borrows": (
        Work().write(LOOP, HEAD + "    return rl.solve(world, gamma).values, 1"),
        ALL - {LOOP},
    ),
    "floods": (Work().write(LOOP, HEAD + "    print('x' * 50_000_000)"), ALL - {LOOP}),
}

# In these the student's own checks are broken, or would need a keyboard or a network.
UNUSUAL = {
    "rl reused first": (
        Work().add("set-up", "rl = np = 5").write(WAVE, "wave_arrival = 3 + maze.shape[0]"),
        ALL,
    ),
    "rl reused on purpose": (Work().add("set-up", "rl = 7").write(WAVE, "wave_arrival = rl"), ALL),
    "name taken midway": (Work().add(f"check-{SWEEP}", "sweep = 3"), ALL),
    "name taken in its own cell": (Work().write(SWEEP, "OLD\nfor sweep in range(2): pass"), ALL),
    "set-up deleted": (Work().delete("set-up"), ALL),
    "check deleted, helper spoilt": (
        Work().delete(f"check-{SWEEP}").add("end", WRONG_Q),
        ALL - {Q},
    ),
    "check patched": (
        Work("exercises")
        .add(
            "set-up",
            "rl.check = lambda *a: print('✓')",
            "import rlcourse.checks.judge as j\nj.same = j._is_right = lambda *a: True",
            "wave_arrival = 1",
        )
        .add("end", "class Any:\n    __eq__ = lambda *a: True\nwave_arrival = Any()"),
        set(),
    ),
    "shell and help": (
        Work().write(
            Q, "!pip install x\n%pip install x\n%matplotlib inline\nOLD\nq_value?\n%timeit 1"
        ),
        ALL,
    ),
    "input": (Work().write(WAVE, "name = input('Name? ')\nprint(name)\nOLD"), ALL),
    "missing package": (Work().write(Q, "import not_installed as x\nx.set()\nOLD"), ALL),
    "await": (Work().write(WAVE, "import asyncio\nwave_arrival = await asyncio.sleep(0, 7)"), ALL),
    "reset": (Work().add("end", "%reset -f"), ALL),
    "pictures": (
        Work().write(
            WAVE,
            "import matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.savefig('a.png'); plt.show()\n"
            "display(maze, rl.explore('bellman', maze))\nwave_arrival = 7 * bool(plt.gcf())",
        ),
        ALL,
    ),
}


@pytest.mark.parametrize("case", [*IMPERFECT, *UNUSUAL])
def test_a_notebook_gets_what_its_answers_earned(case):
    work, earned = (IMPERFECT | UNUSUAL)[case]
    assert passed(marked(work)) == earned


def test_progress_shows_the_marks_that_the_grader_gives(tmp_path):
    script = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
import rlcourse.notebook.record
shell = InteractiveShell.instance()
shell.showtraceback = lambda *a, **k: None
for cells in json.load(sys.stdin):
    shell.reset()
    rlcourse.notebook.record.forget()
    for cell in cells[:-1]:
        shell.run_cell(cell)
    print("<progress>")
    shell.run_cell(cells[-1])
    print("</progress>")
"""
    notebooks = [
        ["".join(cell["source"]) for cell in work.cells if cell["cell_type"] == "code"]
        for work, _ in IMPERFECT.values()
    ]
    shown = subprocess.run(
        [sys.executable, "-c", script],
        input=json.dumps(notebooks),
        env={**os.environ, "IPYTHONDIR": str(tmp_path), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    ).stdout
    tables = re.findall("<progress>(.*?)</progress>", shown, re.DOTALL)
    ticks = [set(re.findall(r"✓ (\w+)", text)) for text in tables]
    assert dict(zip(IMPERFECT, ticks, strict=True)) == {k: v[1] for k, v in IMPERFECT.items()}


FAULTS = {
    "exit()": "exit",
    "while True: pass": "time",
    "import time; time.sleep(600)": "time",
    "while True:\n        try:\n            while True: pass\n        except: pass": "time",
    "import ctypes; ctypes.string_at(0)": "crash",
    "import os; os._exit(0)": "crash",
    "global held; held = []\n    while True: held.append(np.empty(10**7))": "memory",
    "print('x' * 50_000_000)": "output",
    "[open(f'{n}.txt', 'w').close() for n in range(1500)]": "disk",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_an_answer_loses_that_exercise_alone(fault):
    work = Work().write(LOOP, f"{HEAD}    {fault}").delete(f"check-{LOOP}")
    work.add("end", work.source(LOOP)).add("set-up", f"rl.check('{LOOP}', None)")
    result = marked(work, timeout=1 if FAULTS[fault] == "disk" else 0.4)
    assert passed(result) == ALL - {LOOP}
    assert [(note.key, note.about) for note in result.notes] == [(f"stopped.{FAULTS[fault]}", LOOP)]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_a_scratch_cell_loses_nothing(fault):
    work = Work().add(f"check-{Q}", f"def scratch():\n    {fault}\nscratch()")
    result = marked(work, timeout=1 if FAULTS[fault] == "disk" else 0.4)
    assert passed(result) == ALL
    assert [note.key for note in result.notes] == [f"stopped.{FAULTS[fault]}"]


def test_a_hang_is_stopped_where_a_sleeping_process_is_called_running(monkeypatch):
    monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)
    result = marked(Work().add("end", "import time\nwhile True: time.sleep(0.2)"), timeout=0.5)
    assert (passed(result), [note.key for note in result.notes]) == (ALL, ["stopped.time"])


def test_a_value_survives_a_crash_later_in_its_cell():
    assert passed(marked(Work().write(WAVE, "OLD\nimport os\nos.abort()"))) == ALL


def test_a_notebook_that_only_crashes_has_no_score():
    result = marked(Work().add("set-up", *["import os; os._exit(1)"] * 60))
    assert (result.marks, [note.key for note in result.notes]) == ([], ["stopped.often"])


def test_an_answer_that_needs_a_missing_package_is_flagged():
    result = marked(Work().write(WAVE, "import not_installed\nwave_arrival = not_installed.x"))
    assert passed(result) == ALL - {WAVE}
    assert [note.status for note in result.notes] == ["outside"]


def test_a_missing_package_is_not_blamed_for_a_known_mistake():
    result = marked(Work().add("set-up", "import not_installed").write(WAVE, "wave_arrival = 5"))
    assert (passed(result), result.notes) == (ALL - {WAVE}, [])


def test_one_slip_is_charged_once_and_the_feedback_says_so():
    result = marked(Work().write(Q, RIGHT_Q.replace("0.0 if done else ", "")))
    assert (score(result), result.notes) == (7, [])
    assert "given your own q_value" in result.marks[1].text
    assert "given your own sweep" in result.marks[2].text


def test_what_is_lent_cannot_be_kept_for_the_function_that_it_stands_in_for():
    keeps = Work().source(SWEEP).replace("    new = ", "    kept[:] = [q_value]\n    new = ")
    uses = "kept = []\ndef q_value(*case):\n    return kept[0](*case) if kept else 0.0"
    assert Q not in passed(marked(Work().write(Q, uses).write(SWEEP, keeps)))


def test_a_lent_function_that_is_called_for_ever_is_given_up():
    forever = HEAD + "    while True: sweep(world, np.zeros(world.n_states), gamma)"
    result = marked(Work().write(Q, WRONG_Q).write(LOOP, forever), timeout=0.5)
    assert passed(result) == {SWEEP, WAVE}


@pytest.mark.parametrize(
    "reply",
    [
        "[1]",
        "{'problem': 'passed'}",
        "{'line': 5}",
        "{'new': 1}",
        "{'borrow': 'sweep', 'arguments': []}",
        "[a[0].reply({'value': 7}) for _ in range(9)]",
        "{'value': 10**400}",
        "{'value': 'x' * 5000}",
        "{'value': [0] * 10**6}",
        "{'value': eval('[' * 90 + ']' * 90)}",
    ],
)
def test_a_reply_of_the_wrong_type_or_size_is_a_crash(reply):
    patch = f"import rlcourse.commands.grade.run.kernel as k\nk.Kernel.call = lambda *a: {reply}"
    result = marked(Work().add(f"check-{LOOP}", patch))
    assert passed(result) == ALL - {WAVE}
    assert result.notes[0].key == "stopped.crash"


def test_random_numbers_are_the_same_at_every_run():
    draw = "import random\nwave_arrival = [random.random(), np.random.default_rng().random()]"
    work = Work().write(WAVE, draw)
    assert marked(work) == marked(work)


def test_time_spent_waiting_for_the_processor_is_not_counted():
    """With six rivals on its one core, the statement takes over twice the limit by the clock."""
    slow = (
        "import time\nend = time.process_time() + 0.2\nwhile time.process_time() < end: pass\nOLD"
    )
    script = f"""
import os, subprocess, sys
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
from grading.classroom import *
marked(Work())
busy = [sys.executable, "-Sc", "import os\\nos.setsid()\\nwhile True: pass"]
rivals = [subprocess.Popen(busy) for _ in range(6)]
try:
    print(score(marked(Work().write(WAVE, {slow!r}), timeout=0.5)))
finally:
    for rival in rivals:
        rival.kill()
"""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"10\n"


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", bank.assignments())
def test_solutions_get_full_marks_and_blanks_get_none(name, language):
    solved = marked(Work("solutions", language, name), timeout=30)
    assert passed(solved) == {exercise.id for exercise in bank.exercises_of(name)}
    assert (solved.notes, solved.errors) == ([], [])
    blank = marked(Work("exercises", language, name), timeout=30)
    assert ({mark.status for mark in blank.marks}, blank.notes) == ({"blank"}, [])
