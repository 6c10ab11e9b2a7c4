"""The WebAssembly sandbox, on any system. Every file and server here is the test's own."""

import os
import select
import socket
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import large_integers
import numpy as np
import psutil
import pytest
from grading.classroom import (
    ALL,
    HEAD,
    LOOP,
    NAME,
    ROOT,
    SWEEP,
    WAVE,
    WRONG_Q,
    Q,
    Work,
    folder,
    graded,
    linux,
    marked,
    passed,
    table,
)

from rlcourse import bank
from rlcourse.commands.grade.run import sandbox
from rlcourse.commands.grade.run.answer_key import pickled
from rlcourse.commands.grade.run.wasm import runtime
from rlcourse.paths import SOURCES

pytestmark = pytest.mark.slow


def in_wasm(work, timeout=30, **options):
    return marked(work, timeout, wasm=True, **options)


def errors_of(*cells, **options):
    """The kind of exception that each cell raises in a student's notebook, or ""."""
    result = marked(Work("exercises").add("set-up", *cells), 30, **options)
    assert {note.status for note in result.notes} <= {"outside"}
    errors = {error.code: error.error.partition(":")[0] for error in result.errors}
    return [errors.get(cell, "") for cell in cells]


# The same marks


@pytest.mark.parametrize("name", bank.assignments())
def test_a_worked_solution_gets_full_marks(name):
    language = ("en", "bn")[int(name[:2]) % 2]
    result = in_wasm(Work("solutions", language, name))
    assert passed(result) == {exercise.id for exercise in bank.exercises_of(name)}
    assert (result.notes, result.errors) == ([], [])


def sample(number):
    """One of the notebooks that models wrote from the exercise sheet alone."""
    text = (Path(__file__).parent / f"independent/{number:02}.toml").read_text(encoding="utf-8")
    work = Work("exercises")
    for name, code in tomllib.loads(text)["answers"].items():
        work.write(name, code)
    return work


PLOTS = """import matplotlib.pyplot as plt
from matplotlib import cm
plt.rcParams["font.size"] = 9
figure, (left, right) = plt.subplots(1, 2, figsize=(6, 3))
(line,) = left.plot([1, 2], color=cm.viridis(0.5))
for axes in plt.subplots(2, 2)[1].flat:
    axes.set_title("V")
plt.subplots()[1].imshow(np.eye(2))
display(rl.draw(maze), rl.explore("bellman", maze))
OLD"""
IMPERFECT = {
    "blank": Work("exercises", "bn"),
    "a mistake that is carried": Work().write(Q, WRONG_Q),
    "a wrong value, an error and a borrowed solver": Work(language="bn")
    .write(WAVE, "wave_arrival = 5")
    .write(SWEEP, "def sweep(world, V, gamma):\n    print('দেখি')\n    return V[99]")
    .write(LOOP, HEAD + "    return rl.solve(world, gamma).values, 1"),
    "a Bengali digit and a Markdown cell": Work().write(WAVE, f"{WAVE} = ৭").turn(Q, "markdown"),
    "plots": Work().write(WAVE, PLOTS),
    "magics, files and await": Work()
    .add("set-up", f"%%writefile আমার.py\n{Work().source(Q)}", "!pip install x")
    .write(Q, "%run আমার.py")
    .write(SWEEP, "%%time\nOLD")
    .write(WAVE, "import asyncio\nwave_arrival = await asyncio.sleep(0.01, 7)"),
    "deep recursion": Work().write(
        WAVE,
        "from functools import cache\n@cache\ndef f(n):\n    return n and f(n - 1) + 1\n"
        "wave_arrival = f(400) - 393",
    ),
    **{f"sample {number}": sample(number) for number in (3, 14, 25)},
}


@pytest.mark.parametrize("case", IMPERFECT)
def test_marks_and_diagnoses_are_those_of_native_python(case):
    native = marked(IMPERFECT[case], 30, confined=sys.platform == "linux")
    assert in_wasm(IMPERFECT[case]) == native


def test_a_case_holds_the_integers_that_numpy_indexes_with():

    sent = pickled([np.arange(3), np.array([2**40])])
    code = f"import base64, pickle\nsmall, large = pickle.loads(base64.b64decode({sent!r}))\n"
    code += "assert small.dtype == np.intp and large[0] == 2**40"
    assert errors_of(code, wasm=True) == [""]


def test_an_answer_that_needs_what_webassembly_lacks_is_flagged():
    work = Work().write(WAVE, "from scipy.special import comb\nwave_arrival = int(comb(7, 1))")
    work.write(LOOP, HEAD + "    __import__('threading').Thread().start()")
    result = in_wasm(work)
    assert passed(result) == {Q, SWEEP}
    assert [(n.status, n.about) for n in result.notes] == [("outside", LOOP), ("outside", WAVE)]


# Integers of 32 bits


def sized(states):
    """The warehouse's worked notebook, with this code for its number of states."""
    answer = "table_gigabytes = (S * 6 * S * 8 / 1e9, S * 6 * 3 * 12 / 1e9)"
    return Work(name="09-warehouse").write("table_gigabytes", f"S = {states}\n{answer}")


@pytest.mark.parametrize("states", ["np.prod([50, 40, 25, 4])", "np.array([200_000])[0]"])
def test_numpys_integers_earn_their_marks(states):
    result = in_wasm(sized(states))
    assert "table_gigabytes" in passed(result) and not result.notes


def test_integers_have_the_values_of_a_64_bit_computer():
    cells = [large_integers.assertion(code) for code in large_integers.SAME]
    result = in_wasm(Work("exercises").add("set-up", *cells))
    assert [(error.code, error.error) for error in result.errors] == []


@pytest.mark.parametrize("code", large_integers.REFUSED)
def test_an_integer_that_an_array_cannot_hold_is_flagged(code):
    work = Work().write(LOOP, f"{HEAD}    {large_integers.SET_UP}; {code}")
    work.write(WAVE, f"{large_integers.SET_UP}; {code}\nwave_arrival = a[0]")
    notes = in_wasm(work).notes
    assert [(note.status, note.about) for note in notes] == [("outside", LOOP), ("outside", WAVE)]


# Starting


@pytest.mark.parametrize("stage", ["serve", "build"])
def test_a_deno_that_hangs_at_the_start_stops_grading(stage, monkeypatch, tmp_path):
    hang = [sys.executable, "-c", "import time; time.sleep(600)"]
    monkeypatch.setattr(runtime, "command", lambda *_, **__: hang)
    monkeypatch.setattr(sandbox, "MAX_START", 1)
    monkeypatch.setattr(runtime, "MAX_BUILD", 1)
    folders = {"serve": lambda: tmp_path, "build": lambda: runtime._build(tmp_path, [])}
    monkeypatch.setattr(runtime, "runtime", folders[stage])
    with pytest.raises(sandbox.CannotConfine, match="no answer in 1 seconds"):
        in_wasm(Work())


# Confinement


def test_only_an_unconfined_notebook_reaches_files_network_or_processes(tmp_path):
    secret = folder(tmp_path, {"secret": b"marks"}) / "secret"
    with socket.create_server(("127.0.0.1", 0)) as server:
        cells = [
            f"open({str(secret)!r}).read()",
            f"open({str(secret)!r}, 'r+').write('x')",
            f"import os; os.listdir({str(tmp_path)!r})",
            f"open({str(ROOT / 'solutions' / 'en' / f'{NAME}.ipynb')!r})",
            f"open({str(SOURCES / 'shared' / 'backups.py')!r})",
            f"import socket; socket.create_connection({server.getsockname()}, 1).send(b'x')",
            f"import subprocess; subprocess.run([{sys.executable!r}, '-V'])",
            "import rlcourse.bank",
        ]
        assert all(errors_of(*cells, wasm=True))
        assert (secret.read_bytes(), select.select([server], [], [], 0)[0]) == (b"marks", [])
        assert not any(errors_of(*cells, confined=False))


def test_python_has_no_way_into_javascript():
    cells = [
        "from js import Deno",
        "from pyodide.code import run_js; run_js('1')",
        "import pyodide_js; pyodide_js.runPython.constructor('return globalThis')()",
        "import os, pyodide_js as p; p.mountNodeFS(os.getcwd(), '.')",
    ]
    assert all(errors_of(*cells, wasm=True))


def test_javascript_would_have_no_permission_either(tmp_path):
    """main.js is run as for a notebook, with JavaScript of ours in place of the kernel."""
    secret = folder(tmp_path, {"secret.json": b"1"}) / "secret.json"
    home, path = runtime.runtime(), repr(secret.as_posix())
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = [
            f"deno.readTextFileSync({path})",
            "deno.readTextFileSync('main.js')",
            f"deno.writeTextFileSync({path}, 'x')",
            "deno.writeTextFileSync('left-for-a-classmate', 'x')",
            f"import(String({secret.as_uri()!r}), {{ with: {{ type: 'json' }} }})",
            f"deno.connect({{ hostname: '127.0.0.1', port: {server.getsockname()[1]} }})",
            "deno.env.toObject()",
            "deno.hostname()",
            f"new deno.Command({Path(sys.executable).as_posix()!r}, {{ args: ['-V'] }}).output()",
            f"deno.dlopen({path}, {{}})",
        ]
        report = "try {{ await {}; console.log('done') }} catch (e) {{ console.log(e.message) }}"
        source = (home / "main.js").read_text(encoding="utf-8")
        kernel = "python.pyimport(GUEST).serve(deno.pid, processTime);"
        source = source.replace(kernel, "\n".join(map(report.format, attempts)))
        script = tmp_path / "main.js"
        script.write_text(source.replace('"./', f'"{home.as_uri()}/'), encoding="utf-8")
        said = subprocess.run(
            [str(script) if word == "main.js" else word for word in runtime.command(home, "serve")],
            cwd=home,
            env=runtime.environment(str(tmp_path)),
            capture_output=True,
            encoding="utf-8",
        )
        refusals = [line.startswith("Requires ") for line in said.stdout.splitlines()]
        assert refusals == [True] * len(attempts), said
        assert not select.select([server], [], [], 0)[0]


def test_nothing_is_inherited_from_the_instructor_or_a_classmate(monkeypatch):
    monkeypatch.setenv("LMS_TOKEN", "secret")
    leave = "open('left', 'w'); open('/tmp/left', 'w'); open(np.__file__, 'w'); np.left = 1"
    assert errors_of(leave, wasm=True) == [""]
    look = """import gc, os
assert "LMS_TOKEN" not in os.environ
assert not os.listdir() and not os.path.exists("/tmp/left")
assert os.path.getsize(np.__file__) and not hasattr(np, "left")
exercises = [e for e in gc.get_objects() if type(e).__name__ == "Exercise"]
assert {e.reference.__name__ for e in exercises} == {"_nothing"}"""
    assert errors_of(look, wasm=True) == [""]


def test_the_runtime_holds_no_reference():
    reference = (SOURCES / "shared" / "backups.py").read_bytes()
    loader = Path(bank.__file__).read_bytes()
    packages = (runtime.runtime() / "packages.bin").read_bytes()
    assert (ROOT / "rlcourse" / "bellman.py").read_bytes() in packages
    assert reference not in packages and loader not in packages


FAULTS = {
    "exit()": "exit",
    "while True: pass": "time",
    "import time; time.sleep(600)": "time",
    "import os; os._exit(0)": "crash",
    "global held; held = []\n    while True: held.append(np.empty(10**7))": "memory",
    "file = open('big', 'wb')\n    while True: file.write(bytes(10**7))": "memory",
    "print('x' * 50_000_000)": "output",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_notebook_is_stopped_at_each_limit_and_loses_nothing_else(fault):
    work = Work().add(f"check-{Q}", f"def scratch():\n    {fault}\nscratch()")
    result = in_wasm(work, timeout=1 if FAULTS[fault] == "time" else 30)
    assert passed(result) == ALL
    assert [note.key for note in result.notes] == [f"stopped.{FAULTS[fault]}"]


def test_an_endless_answer_is_told_so_as_in_native_python():
    work = Work().write(LOOP, HEAD + "    while True: sweep(world, np.zeros(99), gamma)")
    native = marked(work, 1, confined=sys.platform == "linux")
    assert replace(in_wasm(work, 1), errors=[]) == replace(native, errors=[])


# The command


def test_the_command_grades_a_class_with_bengali_names(tmp_path):
    files = {"মিতা রায়.ipynb": sample(1), "omar.ipynb": Work().write(Q, WRONG_Q)}
    rows = graded(folder(tmp_path / "ক্লাস, ২", files), tmp_path / "ফল", "--sandbox", "wasm")
    assert sorted(float(row["score"]) for row in rows.values()) == [7, 10]


@linux
def test_it_is_chosen_where_there_is_no_landlock(tmp_path):
    """The command is run under a filter that hides Landlock, as an old kernel would."""
    work = Work().write(WAVE, "import sys\nwave_arrival = 7 * (sys.platform == 'emscripten')")
    folder(tmp_path, {"class/mita.ipynb": work})
    script = """
import errno, sys, seccompy
from rlcourse.cli import main
calls = seccompy.Filter()
calls.errno("landlock_create_ruleset", errno.ENOSYS)
calls.load()
sys.exit(main(["grade", "class", "--out", "out"]))"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert [row["score"] for row in table(tmp_path / "out" / "grades.csv")] == ["10"]


def test_no_process_or_scratch_folder_outlives_a_killed_grader(tmp_path):
    runtime.runtime()
    folder(tmp_path, {"class/mita.ipynb": Work().add("set-up", "while 1: pass"), "tmp/keep": b""})
    script = """
import os
from rlcourse.cli import main
print(os.getpid(), flush=True)  # on Windows, the process that we start is only a launcher
main(["grade", "class", "--out", "out", "--sandbox", "wasm"])"""
    options = {"cwd": tmp_path, "env": {**os.environ, "TMPDIR": str(tmp_path / "tmp")}}
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, **options) as run:
        grader = psutil.Process(int(run.stdout.readline()))
        try:
            while not any(child.cpu_times().user > 3 for child in grader.children()):
                assert psutil.wait_procs([grader], 0.1)[1]
            children = grader.children(recursive=True)
        finally:
            grader.kill()
    left = psutil.wait_procs(children, 20)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in left)
    if sys.platform != "win32":  # there, Deno's own small cache may stay in the temporary folder
        assert [path.name for path in (tmp_path / "tmp").iterdir()] == ["keep"]
