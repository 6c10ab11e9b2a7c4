"""Scores, names and confinement, each where a small slip would go unseen. All files are our own."""

from grading.classroom import WAVE, Work, folder, linux, marked, passed, score

from rlcourse.commands.grade.run import launcher


def error_in(code, **options):
    """The kind of exception that this cell raises in a student's notebook, or ""."""
    errors = marked(Work().add("set-up", code), **options).errors
    return errors[0][1].partition(":")[0] if errors else ""


@linux
def test_an_exercise_left_blank_scores_nothing():
    assert score(marked(Work("exercises"))) == 0
    only_one = marked(Work("exercises").add("end", Work().source(WAVE)))
    assert (passed(only_one), score(only_one)) == ({WAVE}, 1)


@linux
def test_a_package_can_be_read_but_not_changed(tmp_path, monkeypatch):
    packages = folder(tmp_path / "site-packages", {"library.py": b""})
    monkeypatch.syspath_prepend(packages)
    monkeypatch.setattr(launcher, "_idle_servers", type(launcher._idle_servers)())
    assert error_in(f"open({str(packages / 'library.py')!r})") == ""
    for name in ("library.py", "new.py"):
        assert error_in(f"open({str(packages / name)!r}, 'a')") == "PermissionError"


@linux
def test_a_notebook_cannot_change_its_limits():
    code = "import resource\nresource.prlimit(0, resource.RLIMIT_NOFILE, (60, 60))"
    assert error_in(code) == "PermissionError"
    assert error_in(code, confined=False) == ""
