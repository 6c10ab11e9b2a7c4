"""What a notebook can reach under Landlock. Every file and server here is the test's own."""

import os
import re
import select
import socket
import sys
import sysconfig
from pathlib import Path

import numpy as np
import psutil
import pytest
from grading.classroom import ALL, FILE, ROOT, WAVE, Work, folder, linux, marked, passed

from rlcourse import bank
from rlcourse.commands.grade.run import launcher, sandbox
from rlcourse.paths import SOURCES

pytestmark = linux


def succeeds(code, **options):
    """Does this code run to its end in a student's notebook?"""
    body = "\n".join(f"    {line}" for line in code.splitlines())
    cell = f"import os, socket\ntry:\n{body}\n    {WAVE} = 7\nexcept OSError:\n    {WAVE} = 0"
    result = marked(Work().write(WAVE, cell), **options)
    assert (result.errors, passed(result) | {WAVE}) == ([], ALL)
    return WAVE in passed(result)


@pytest.mark.parametrize(
    "code",
    [
        "open(PATH).read()",
        "open(PATH, 'a').write('x')",
        "open(PATH + '.new', 'w')",
        "os.listdir(os.path.dirname(PATH))",
        "os.truncate(PATH, 0)",
        "os.open(PATH, os.O_RDONLY | os.O_TRUNC)",
        "os.chmod(PATH, 0o600)",
        "os.utime(PATH)",
        "os.link(PATH, 'mine')",
        "os.remove(PATH)",
        f"open({str(ROOT / 'solutions' / 'en' / FILE)!r})",
        f"open({str(ROOT / 'pyproject.toml')!r})",
        "os.listdir('..')",
        "open('/proc/self/status')",
        "os.kill(os.getppid(), 0)",
        "os.fork() or os._exit(0)",
        "import subprocess; subprocess.run(['/bin/true'])",
    ],
)
def test_only_an_unconfined_notebook_can(code, tmp_path):
    secret = folder(tmp_path, {"secret": b"marks"}) / "secret"
    code, before = code.replace("PATH", repr(str(secret))), secret.stat()
    assert not succeeds(code)
    assert secret.stat() == before
    assert succeeds(code, confined=False)


@pytest.mark.parametrize(
    "kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM], ids=["stream", "datagram"]
)
@pytest.mark.parametrize("family", ["internet", "path", "abstract"])
def test_there_is_no_network(family, kind, tmp_path):
    path = str(tmp_path / "s")
    address = {"internet": ("127.0.0.1", 0), "path": path, "abstract": f"\0{path}"}[family]
    with socket.socket(socket.AF_INET if family == "internet" else socket.AF_UNIX, kind) as server:
        server.bind(address)
        if kind == socket.SOCK_STREAM:
            server.listen()
        code = f"s = socket.socket({server.family}, {kind})\n"
        code += f"s.connect({server.getsockname()!r})\ns.send(b'x')"
        assert not succeeds(code)
        assert not select.select([server], [], [], 0)[0]
        assert succeeds(code, confined=False)
        assert select.select([server], [], [], 1)[0]


def test_a_notebook_has_python_threads_and_a_scratch_folder():
    assert succeeds(
        "import scipy.linalg, tempfile, threading\n"
        "os.mkdir('a'); open('a/b', 'w').write('c'); tempfile.TemporaryFile()\n"
        "thread = threading.Thread(); thread.start(); thread.join()"
    )


def test_submissions_among_pythons_own_files_stay_private():
    import tqdm

    place = Path(tqdm.__file__).parent / "contrib"
    read = f"open({str(place / '__init__.py')!r})"
    assert succeeds(read)
    assert not succeeds(read, private=[place])
    assert succeeds("import scipy.sparse", private=[place])


def test_nothing_is_inherited_from_the_instructor_or_a_classmate(tmp_path, monkeypatch):
    monkeypatch.setenv("LMS_TOKEN", "secret")
    monkeypatch.setattr(launcher, "_idle_servers", type(launcher._idle_servers)())
    with (tmp_path / "open").open("w") as file:
        os.set_inheritable(file.fileno(), True)
        assert succeeds("open('left', 'w'); np.left = rl.left = 1")
        assert succeeds(
            "import stat\n"
            "assert 'LMS_TOKEN' not in os.environ\n"
            "assert not os.listdir() and not hasattr(np, 'left')\n"
            "def kind(n):\n"
            "    try: return stat.S_IFMT(os.fstat(n).st_mode)\n"
            "    except OSError: return None\n"
            "kinds = [kind(n) for n in range(200) if kind(n)]\n"
            "assert kinds == [stat.S_IFCHR] * 3 + [stat.S_IFSOCK] * 2, kinds"
        )


def test_a_cold_start_gives_the_same_marks(monkeypatch):
    monkeypatch.setattr(launcher, "start", launcher._spawned)
    assert not succeeds("os.listdir('..')")


def test_a_hang_is_stopped_behind_a_launcher(tmp_path, monkeypatch):
    """On Windows, a virtual environment's python starts the real one and waits for it."""
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit\n')
    python.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setattr(launcher, "start", launcher._spawned)
    result = marked(Work().add("end", "while True: pass"), timeout=2)
    assert (passed(result), [note.key for note in result.notes]) == (ALL, ["stopped.time"])


def test_landlock_is_not_used_where_an_allowed_file_cannot_be_read(tmp_path, monkeypatch, capsys):
    """As on a shared drive, the rule for one folder is accepted and has no effect."""
    drop = f"""
import landlockpy
allow = landlockpy.Ruleset.allow_path
landlockpy.Ruleset.allow_path = lambda self, path, access: (
    {np.__file__!r}.startswith(str(path)) or allow(self, path, access)
)"""
    monkeypatch.syspath_prepend(folder(tmp_path, {"sitecustomize.py": drop.encode()}))
    monkeypatch.setattr(launcher, "_idle_servers", type(launcher._idle_servers)())
    assert not sandbox.landlock_works.__wrapped__()
    assert re.search("numpy.*shared drive.*WebAssembly", capsys.readouterr().err)


PASTES = [
    """from rlcourse.checks import *
from rlcourse import bank
from functools import singledispatch as s
for e in sum(bank.assignments().values(), []):
    globals()[e.id] = s(e.reference) if e.cases else e.reference()""",
    """import gc
for e in gc.get_objects():
    if type(e).__name__ == "Exercise":
        globals()[e.id] = (lambda *a, e=e: e.reference(*a)) if e.cases else e.reference()""",
]


@pytest.mark.parametrize("paste", PASTES, ids=["imported", "in memory"])
def test_the_references_earn_nothing(paste):
    assert passed(marked(Work("exercises").add("end", paste))) == set()


def test_no_file_of_the_bank_is_held_or_readable():
    installed = Path(sysconfig.get_path("purelib"), "rlcourse_notebooks/exercises/src")
    folders = [Path(bank.__file__).parent, SOURCES, installed]
    files = [str(path) for folder in folders for path in folder.rglob("*") if path.is_file()]
    assert len(files) > 100
    assert succeeds(
        "import sys\n"
        "assert not [name for name in sys.modules if name.startswith('rlcourse.bank.')]\n"
        f"for name in {files}:\n"
        "    try: open(name)\n"
        "    except PermissionError: continue\n"
        "    raise AssertionError(name)"
    )


def test_other_copies_of_the_course_are_unreadable(tmp_path, monkeypatch):
    copies = [
        "rlcourse-0.1.0-py3-none-any.whl",
        "~lcourse/bank/lesson02.py",
        "python3.9/site-packages/rlcourse/checks/bank/lesson02.py",
        "other/lib/python3.12/site-packages/rlcourse/bank/lesson02.py",
        "checkout/rlcourse/bank/lesson02.py",
        "checkout/exercises/src/01-worlds/tie_gamma.toml",
        "rlcourse_notebooks/exercises/src/01-worlds/tie_gamma.toml",
        "checkout/solutions/en/02.ipynb",
        "checkout/.git/objects/pack/a.pack",
    ]
    packages = tmp_path / "site-packages"
    folder(packages, dict.fromkeys([*copies, "checkout/pyproject.toml", "library.py"], b""))
    monkeypatch.syspath_prepend(packages)
    monkeypatch.setattr(launcher, "_idle_servers", type(launcher._idle_servers)())
    assert succeeds("import library")
    assert [name for name in copies if succeeds(f"open({str(packages / name)!r})")] == []


def test_an_answer_cannot_turn_the_watch_off():
    hides = "def sweep(world, V, gamma):\n    __import__('sys').settrace(None)\n"
    hides += "    rl.solve(world, 0.5)\n    return rl.q_values(world, V, gamma).max(axis=1)"
    assert "sweep" not in passed(marked(Work().write("sweep", hides)))


def test_no_process_or_scratch_folder_outlives_a_killed_grader(tmp_path):
    hangs = Work().add("set-up", "open('started', 'w')\nwhile True: pass")
    folder(tmp_path, {"class/mita/a.ipynb": hangs, "tmp/keep": b""})
    command = [sys.executable, "-m", "rlcourse", "grade", "class", "--out", "out"]
    grader = psutil.Popen(
        command, cwd=tmp_path, env={**os.environ, "TMPDIR": str(tmp_path / "tmp")}
    )
    while not list(tmp_path.glob("tmp/*/started")):
        assert psutil.wait_procs([grader], 0.05)[1]
    children = grader.children(recursive=True)
    grader.kill()
    grader.wait()
    left = psutil.wait_procs(children, 5)[1]
    assert len(children) == 2
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in left)
    assert os.listdir(tmp_path / "tmp") == ["keep"]  # noqa: PTH208
