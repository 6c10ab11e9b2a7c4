"""The whole command: what it writes, reruns, Dask and stock nbgrader."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from grading.classroom import (
    FILE,
    NAME,
    ROOT,
    WAVE,
    WRONG_Q,
    Q,
    Work,
    folder,
    graded,
    linux,
    table,
    zipped,
)
from grading.term import Course
from nbgrader.api import Gradebook

from rlcourse.bank.shared.backup_mistakes import GAMMA_ON_REWARD
from rlcourse.cli import main
from rlcourse.commands.grade import batch
from rlcourse.messages import entry

pytestmark = linux
WRONG = Work().write(WAVE, "wave_arrival = 5")
MARKUP = "<img src=x onerror=alert(1)>"
CLASS = {
    "right/a.ipynb": Work(),
    "Right/a.ipynb": WRONG,
    f"blank/{FILE}": Work("exercises"),
    f"beside/{FILE}": Work("exercises", "bn"),
    "beside/02 (1).ipynb": Work(),
    "two/a.ipynb": WRONG,
    "two/b.ipynb": Work().write(Q, WRONG_Q),
    f"cut/{FILE}": Work("exercises"),
    "cut/mine.ipynb": bytes(Work())[:-99],
    "pdf/a.pdf": b"%PDF",
    "মিতা/মিতা.ipynb": Work(language="bn").write(Q, WRONG_Q),
    "=1+1,2/a.ipynb": Work(),
    f"{MARKUP}/a.ipynb": Work().write(WAVE, f"wave_arrival = {MARKUP!r}\nexit()"),
    "../up/a.ipynb": Work(),
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    root = folder(tmp_path_factory.mktemp("class"), {"class.zip": zipped(CLASS)})
    course = Course(root)
    course.grade("class.zip")
    course.answer("two people")  # right and Right
    return course.out


def feedback(out, student):
    return (out / "feedback" / student / NAME / f"{NAME}.html").read_text(encoding="utf-8")


def nbgrader(*arguments, cwd):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        ["nbgrader", *arguments],
        cwd=cwd,
        env={**os.environ, "PATH": path, "TMPDIR": str(cwd)},
        check=True,
    )


def test_the_scores_of_a_mixed_class(out):
    rows = table(out / "grades.csv")
    assert list(rows[0]) == ["student", "assignment", "score", "max_score", "status", "note"]
    assert {(row["assignment"], row["max_score"]) for row in rows} == {(NAME, "10")}
    assert {row["student"]: (row["score"], row["status"]) for row in rows} == {
        "right": ("10", "ok"),
        "Right": ("9", "ok"),
        "blank": ("0", "blank"),
        "beside": ("10", "ok"),
        "two": ("", "question"),
        "cut": ("", "unreadable"),
        "pdf": ("", "no_notebook"),
        "মিতা": ("7", "ok"),
        "'=1+1,2": ("10", "ok"),
        MARKUP: ("9", "stopped"),
        "up": ("10", "ok"),
    }
    assert all(bool(row["note"]) == (row["status"] != "ok") for row in rows)


def test_excel_gets_the_same_table_with_a_byte_order_mark(out):
    plain = (out / "grades.csv").read_bytes()
    assert (out / "grades-excel.csv").read_bytes() == b"\xef\xbb\xbf" + plain


def test_feedback_is_in_the_students_language(out):
    assert GAMMA_ON_REWARD.words.by_language["bn"] in feedback(out, "মিতা")
    assert "Score: 10 out of 10" in feedback(out, "beside")
    assert all(entry("handed_in.ungraded")[code] in feedback(out, "pdf") for code in ("bn", "en"))


def test_names_and_output_stay_text(out):
    assert not any("<img" in page.read_text(encoding="utf-8") for page in out.rglob("*.html"))
    folders = [path.name.casefold() for path in (out / "feedback").iterdir()]
    assert len(set(folders)) == 10
    assert not re.search("[<=,]", "".join(folders))
    assert sorted(path.name for path in out.parent.iterdir()) == ["class.zip", "results"]


def test_stock_nbgrader_reads_the_results(out, tmp_path):
    copy = shutil.copytree(out, tmp_path / "copy")
    nbgrader("export", "--to", "export.csv", cwd=copy)
    scores = {row["student_id"]: row["score"] for row in table(copy / "export.csv")}
    assert (len(scores), scores["beside"], "two" in scores) == (10, "10.0", False)


def test_a_rerun_takes_new_files_and_keeps_the_instructors_marks(tmp_path, monkeypatch):
    work = {
        "mita/a.ipynb": WRONG,
        "omar/a.ipynb": WRONG,
        "tania/a.ipynb": b"",
        "zed/a.ipynb": Work(),
    }
    handed_in, out = folder(tmp_path / "class", work), tmp_path / "results"
    graded(handed_in, out)
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs" / "grading.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"(?ms)^```python\n(.*?)^```$", manual)
    exec(example, {})
    row = graded(handed_in, out)["omar"]
    assert (row["score"], row["status"]) == ("9.5", "ok")
    assert "Mind the &lt;wall&gt;." in feedback(out, "omar")

    again = dict.fromkeys(work, Work()) | {"zed/a.ipynb": b"{"}
    graded(folder(handed_in, again), out)
    rows = graded(folder(tmp_path / "late", {"ria/a.ipynb": WRONG}), out)
    assert {name: (row["score"], row["status"]) for name, row in rows.items()} == {
        "mita": ("10", "ok"),
        "omar": ("", "question"),
        "tania": ("10", "ok"),
        "zed": ("10", "unreadable+kept"),
        "ria": ("9", "ok"),
    }
    assert Course(tmp_path).answer("Keep it")["omar 2"] == ("9.5", "ok")
    assert "Mind the" in feedback(out, "omar")
    assert {name: (handed_in / name).read_bytes() for name in again} == {
        name: bytes(content) for name, content in again.items()
    }


def test_a_whole_course_folder_counts_for_the_students_own_work_alone(tmp_path):
    course = {
        f"my-course/{kind}/bn/{name}.ipynb": Work(kind, "bn", name)
        for kind in ("exercises", "solutions", "notebooks")
        for name in ("01-worlds", NAME)
    }
    folder(tmp_path, {"2/mita.zip": zipped(course | {f"my-course/exercises/bn/{FILE}": WRONG})})
    (row,) = batch.grade([tmp_path / "2"], tmp_path / "out").rows
    assert (row.assignment.name, row.score, row.status) == (NAME, 9, "ok")


def test_results_may_lie_among_the_submissions_but_not_on_one(tmp_path):
    tmp_path = folder(tmp_path / "week 2", {f"mita/{FILE}": WRONG})
    for name in ("results", "results", "again/1", "again/2"):
        rows = graded(tmp_path, tmp_path / name)
        assert [(row["score"], row["status"]) for row in rows.values()] == [("9", "ok")]
    assert len(batch.grade(list(tmp_path.iterdir()), tmp_path / "results").rows) == 1
    assert main(["grade", str(tmp_path), "--out", str(tmp_path / "mita")]) == 2
    assert [path.name for path in (tmp_path / "mita").iterdir()] == [FILE]


def test_an_interrupted_run_resumes(tmp_path, monkeypatch):
    handed_in = folder(tmp_path / "class", {f"{n}.ipynb": Work().add("end", f"{n}") for n in "123"})
    mark, runs = batch.mark, []

    def interrupted(notebook, settings):
        runs.append((notebook, settings.seed))
        if len(runs) == 3:
            raise KeyboardInterrupt
        return mark(notebook, settings)

    monkeypatch.setattr(batch, "mark", interrupted)
    with pytest.raises(KeyboardInterrupt):
        batch.grade([handed_in], tmp_path / "out", timeout=30, jobs=1)
    assert [row["score"] for row in graded(handed_in, tmp_path / "out").values()] == ["10"] * 3
    assert runs[3:] == [runs[2]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent --out out", "does not exist"),
        ("empty --out out", "no submissions"),
        ("empty --out empty", "must not be"),
        ("empty --out out --timeout nan", "positive"),
        ("empty --out out --jobs 0", "positive"),
    ],
)
def test_a_bad_command_is_refused(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("empty").mkdir()
    assert main(["grade", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err
    assert not Path("out").exists()


def test_dask_workers_confine_too(tmp_path):
    distributed = pytest.importorskip("distributed")
    secret = folder(tmp_path, {"secret": b"7"}) / "secret"
    reads = Work().write(WAVE, f"wave_arrival = int(open({str(secret)!r}).read())")
    handed_in = folder(tmp_path / "class", {"mita.ipynb": Work(), "omar.ipynb": reads})
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        rows = graded(
            handed_in, tmp_path / "100%25 done?", "--scheduler", cluster.scheduler_address
        )
        assert cluster.scheduler.n_tasks == 2
    assert [row["score"] for row in rows.values()] == ["10", "9"]
    assert "PermissionError" in rows["omar"]["note"]


@pytest.mark.slow
def test_the_solutions_work_with_stock_nbgrader(tmp_path):
    source = (ROOT / "solutions" / "bn" / FILE).read_bytes()
    folder(tmp_path, {f"source/{NAME}/{FILE}": source})
    folder(
        tmp_path,
        {f"submitted/mita/{NAME}/{FILE}": Work(language="bn").write(WAVE, "wave_arrival = 5")},
    )
    nbgrader("generate_assignment", NAME, cwd=tmp_path)
    assert b"BEGIN SOLUTION" not in (tmp_path / "release" / NAME / FILE).read_bytes()
    nbgrader("autograde", NAME, cwd=tmp_path)
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        submission = book.find_submission(NAME, "mita")
        assert (submission.score, submission.max_score) == (9, 10)
