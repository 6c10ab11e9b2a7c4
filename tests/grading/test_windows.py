"""What Windows does differently. Each test runs on any system."""

import errno
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from grading.classroom import folder, table
from grading.term import NINE, TEN

from rlcourse.cli import main


@contextmanager
def open_in_excel(path):
    """Others can read the file, but cannot write or delete it."""
    if sys.platform == "win32":
        import _winapi

        share_read = 1
        handle = _winapi.CreateFile(
            str(path), _winapi.GENERIC_READ, share_read, 0, _winapi.OPEN_EXISTING, 0, 0
        )
        try:
            yield
        finally:
            _winapi.CloseHandle(handle)
        return

    def refusing(method):
        def refuse(self, *arguments, **options):
            if self == path:
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return method(self, *arguments, **options)

        return refuse

    with pytest.MonkeyPatch.context() as patch:
        for name in ("write_bytes", "unlink"):
            patch.setattr(Path, name, refusing(getattr(Path, name)))
        yield


def test_a_table_that_excel_has_open_is_named_and_the_others_are_written(course, capsys):
    course.grade("2", {"মিতা.ipynb": TEN})
    late = folder(course.root / "late", {"omar.ipynb": NINE})
    held = course.out / "grades-excel.csv"
    with open_in_excel(held):
        assert main(["grade", str(late), "--out", str(course.out)]) == 2
    assert f"{held} could not be written" in capsys.readouterr().err
    assert (len(table(held)), course.totals()) == (1, {"মিতা": "10", "omar": "9"})
    course.grade()
    assert len(table(held)) == 2


def test_no_name_in_a_download_makes_a_path_that_windows_refuses(course):
    names = ["CON", "nul.x", "Mita?", "a:b", 'c"<d>|', "dot.", "ক" * 200, "COM1", "মিতা রায়"]
    works = {f"{name}/a.ipynb": bytes(TEN) + b" " * n for n, name in enumerate(names)}
    course.grade("class.zip", works)
    course.decide("--suggested")
    pages = list(course.out.glob("feedback/*/*/*.html"))
    assert len(pages) == len(names)
    refused = re.compile(r'[<>:"|?*]|[. ]$|^(con|nul|com1)(\.|$)', re.IGNORECASE)
    for path in (page.relative_to(course.out) for page in pages):
        assert len(str(path)) < 180 and not any(map(refused.search, path.parts))


@pytest.mark.slow
def test_ctrl_c_is_answered_while_a_notebook_hangs(tmp_path):
    """Windows tells another thread of it, as `interrupt_main` does. That wakes no waiting lock."""
    script = """
import _thread, sys, time
from rlcourse.cli import main
from rlcourse.commands.grade import batch
def hang(*_):
    time.sleep(1)
    _thread.interrupt_main()
    time.sleep(600)
batch.mark = hang
sys.exit(main(["grade", "class", "--out", "out"]))"""
    folder(tmp_path, {"class/mita.ipynb": TEN})
    stopped = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, timeout=300)
    assert stopped.returncode == 130
