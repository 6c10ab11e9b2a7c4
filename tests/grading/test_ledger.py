"""No mark changes, or falls short, in silence."""

import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from grading.classroom import FILE, NAME, WAVE, WRONG_Q, Q, Work, folder, linux, table, tarred
from grading.term import (
    BLANK,
    NINE,
    NINE_3,
    PDF,
    SIX,
    TEN,
    TEN_3,
    THIRD,
    marked_once,
    moodle,
    words,
)
from nbgrader.api import Gradebook

from rlcourse.commands.grade import batch
from rlcourse.commands.grade.assignment import Question, course_assignments
from rlcourse.commands.grade.marks import Mark

pytestmark = linux
WEEK_2 = moodle(Mita_101=TEN, Omar_102=NINE, Zed_103=TEN)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.ipynb", BLANK), ("a.ipynb", SIX), ("a.ipynb", TEN), ("a.pdf", PDF), (f"{NAME}.pdf", PDF)],
    ids=["blank", "worse", "the same", "PDF", "PDF named for week 2"],
)
@pytest.mark.parametrize("classmates", [1, 2])
def test_a_wrong_upload_changes_no_earlier_mark(name, content, classmates, course):
    course.grade("2.zip", WEEK_2)
    week_3 = moodle(**dict([("Omar_202", TEN_3), ("Zed_203", NINE_3)][:classmates]))
    rows = course.grade("3.zip", week_3 | {f"Mita_201_assignsubmission_file/{name}": content})
    assert course.asked() == ["which"] * (content is SIX)
    assert course.decide("--suggested")["Mita_101 2"][0] == "10"
    assert rows["Mita_101 3"] == ("", "no_notebook" if name == "a.pdf" else "misplaced")
    assert course.totals()["Mita_101"] == "10"


def test_a_stray_notebook_counts_if_the_instructor_says_so(course):
    course.grade("2", {"mita.ipynb": NINE, "omar.ipynb": TEN, "zed.ipynb": TEN})
    rows = course.grade("3", {"mita.ipynb": TEN, "omar.ipynb": TEN_3, "zed.ipynb": TEN_3})
    assert (rows["mita 2"], rows["mita 3"]) == (("", "question"), ("", "misplaced"))
    assert course.answer("scores 10")["mita 2"] == ("10", "ok")


@pytest.mark.parametrize(("choice", "score"), [("Count", "10"), ("Leave out", "")])
def test_last_weeks_work_beside_this_weeks_is_asked_about(choice, score, course):
    course.grade("2.zip", moodle(Mita_101=PDF, Omar_102=TEN, Zed_103=TEN))
    old = {"Mita_201_assignsubmission_file/old.ipynb": TEN}
    old |= {"Omar_202_assignsubmission_file/old.ipynb": BLANK}
    names = "Mita", "Omar", "Zed", "Al", "Bo"
    week_3 = moodle(**{f"{n}_{i}": TEN_3 for i, n in enumerate(names, 201)})
    rows = course.grade("3.zip", week_3 | old)
    assert (rows["Mita_101 2"], rows["Omar_102 2"]) == (("", "question"), ("10", "misplaced"))
    assert rows["Mita_101 3"] == ("10", "ok")
    assert re.match("old.ipynb: .* blank", course.rows()["Omar_102 2"]["note"])
    assert course.answer(choice)["Mita_101 2"][0] == score


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("from rlcourse.bank import q_value", "bank"),
        ("import rlcourse.bank\nq_value = rlcourse.bank.find('q_value').reference", "bank"),
        ("def q_value(*case):\n    return rl.bank.find('q_value').reference(*case)", "bank"),
        ("from river_bank import q_value", "outside"),
    ],
)
def test_a_try_at_the_bank_is_not_called_the_graders_fault(code, status, course):
    rows = course.grade("2.zip", moodle(Mita_101=Work().write(Q, code)))
    assert rows["Mita_101 2"][1].removesuffix("+not_run") == status
    assert ("may have cost marks" in course.feedback("Mita_101")) == (status == "outside")


def test_one_download_may_collect_several_assignments(course):
    files = {
        "mita/a.ipynb": NINE,
        "mita/b.ipynb": TEN_3,
        "omar/a.ipynb": TEN,
        "zed/b.ipynb": NINE_3,
    }
    files |= {"ria/a.ipynb": TEN}
    scores = {"mita 2": "9", "mita 3": "10", "omar 2": "10", "ria 2": "10", "zed 3": "9"}
    assert {key: row[0] for key, row in course.grade("all", files).items()} == scores
    assert course.grade("all", {"zed/b.ipynb": TEN_3})["zed 3"][0] == "10"


@pytest.mark.parametrize(
    ("first", "late", "key"),
    [
        (WEEK_2, moodle(Omar_102=TEN), "Omar_102 2"),
        ({"omar.ipynb": NINE, "mita.ipynb": TEN}, {"omar.ipynb": TEN}, "omar 2"),
    ],
)
def test_an_old_download_does_not_bring_an_old_mark_back(first, late, key, course):
    course.grade("first.zip", first)
    assert course.grade("late.zip", late)[key] == ("", "question")
    after = course.answer()
    assert after[key][0] == "10"
    assert "scored 9" in course.rows()[key]["note"]
    assert course.grade("first.zip") == course.grade("first (1).zip", first) == after


def test_the_latest_attempt_counts_whatever_the_order_of_grading(course):
    course.grade("late.zip", {f"roymita_LATE_11_9009_{FILE}": TEN})
    course.answer("Canvas named them")
    assert course.grade("first.zip", {f"roymita_11_9001_{FILE}": SIX})["roymita_11 2"][0] == "10"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("HW_mita_attempt_2026-10-01-09-00-00_a", "HW_mita_attempt_2026-10-01-12-00-00_a"),
        ("1-2 - Mita - Sep 24, 2026 926 PM/a", "1-2 - Mita - Oct 1, 2026 1026 AM/a"),
        ("Submitted files/Mita/HW/Version 2/a", "Submitted files/Mita/HW/Version 10/a"),
    ],
)
def test_of_the_attempts_in_one_download_the_last_counts(first, second, course):
    rows = course.grade("all.zip", {f"{first}.ipynb": TEN, f"{second}.ipynb": NINE})
    assert list(rows.values()) == [("9", "replaced")]


@pytest.mark.parametrize("later", [BLANK, PDF, b"{"], ids=["blank", "PDF", "damaged"])
def test_a_score_does_not_give_way_to_nothing(later, course):
    course.grade("2.zip", WEEK_2)
    score, status = course.grade("again.zip", moodle(Mita_101=later))["Mita_101 2"]
    assert (score, "kept" in status) == ("10", True)


def test_two_sections_at_one_path_keep_their_own_rows(course):
    course.grade("class.zip", {"mita.ipynb": NINE, "omar.ipynb": TEN})
    course.set("mita", WAVE, 0.5, "For the morning.")
    course.grade("class.zip", {"mita.ipynb": SIX, "zed.ipynb": NINE})
    rows = course.answer("two people")
    assert (rows["mita 2"][0], rows["mita (2) 2"]) == ("9.5", ("6", "ok"))
    told = [page for page in course.out.glob("feedback/*/*/*") if "morning" in page.read_text()]
    assert [page.parts[-3] for page in told] == ["mita"]

    course.grade("class.zip", {"mita.ipynb": NINE_3, "zed.ipynb": TEN_3})
    course.answer("mita (2)")
    assert course.totals() == {"mita": "9.5", "mita (2)": "15", "omar": "10", "zed": "19"}


@pytest.mark.parametrize("names", [["mita"], ["1", "2"]])
def test_a_comment_on_an_answer_that_has_changed_is_held_back(names, course):
    course.grade("class", {f"{name}.ipynb": NINE for name in names})
    course.set(names[0], WAVE, comment="For the morning.")
    rows = course.grade("class", {f"{name}.ipynb": TEN for name in names})
    assert rows[f"{names[0]} 2"] == ("10", "replaced")
    assert "morning" not in course.feedback(names[0])
    assert "For the morning." in course.rows()[f"{names[0]} 2"]["note"]


def test_work_beside_a_blank_notebook_is_marked_or_flagged(course):
    script = "\n".join(TEN.source(cell) for cell in ("set-up", Q, "sweep", "sweep_until_settled"))
    others = {
        "script/work.py": script.encode(),
        "tar/work.tar.gz": tarred({f"week/{FILE}": TEN}),
        "rar/work.rar": b"Rar!",
        "photo/work.jpg": b"",
    }
    blanks = {f"{name}/{FILE}": BLANK for name in ("script", "tar", "rar", "photo", "none")}
    assert course.grade("class", blanks | others) == {
        "script 2": ("9", "ok"),
        "tar 2": ("10", "ok"),
        "rar 2": ("", "no_notebook"),
        "photo 2": ("", "no_notebook"),
        "none 2": ("0", "blank"),
    }


def test_a_students_own_module_comes_with_their_notebook(course):
    work, module = Work().write(Q, "from mine import q_value"), TEN.source(Q).encode()
    files = {f"roymita_11_9001_{FILE}": work, "roymita_11_9002_mine-1.py": module}
    course.grade("class.zip", files)
    assert course.answer() == {"roymita_11 2": ("10", "ok")}


def test_a_mark_set_by_hand_counts_clears_its_flag_and_outlives_the_gradebook(course):
    stops = Work().write(WAVE, "exit()")
    assert course.grade("2.zip", moodle(Mita_101=stops))["Mita_101 2"] == ("9", "stopped")
    course.set("Mita_101", WAVE, 1, "Fine.")
    assert course.grade()["Mita_101 2"] == ("10", "ok")
    (course.out / "gradebook.db").unlink()
    assert course.grade()["Mita_101 2"] == ("10", "ok")
    with Gradebook(f"sqlite:///{course.out / 'gradebook.db'}") as book:
        assert book.find_submission(NAME, "Mita_101").score == 10
        assert book.find_comment(WAVE, NAME, NAME, "Mita_101").comment == "Fine."

    assert course.grade("2.zip", moodle(Mita_101=SIX))["Mita_101 2"][0] == ""
    assert course.answer("Keep it")["Mita_101 2"] == ("7", "ok")
    course.set("Mita_101", WAVE, None)
    assert course.grade()["Mita_101 2"][0] == "6"


def test_feedback_does_not_contradict_a_mark_set_by_hand(course):
    course.grade("2.zip", WEEK_2)
    assert "q_value: right" in course.feedback("Mita_101")
    course.set("Mita_101", Q, 0)
    course.grade()
    page = words(course.feedback("Mita_101"))
    assert "q_value 0 / 3 Your instructor set this mark." in page
    assert "q_value: right" not in page


def test_feedback_shows_the_code_and_names_no_folder_of_the_instructors(course):
    files = {
        "mita/a.ipynb": Work(language="bn").write(WAVE, "wave_arrival = ৭"),
        "mita/b.ipynb": b"",
    }
    course.grade(
        "secret", files | {"omar/a.ipynb": Work().write(Q, "def q_value(:"), "zed/a.pdf": PDF}
    )
    assert "wave_arrival = ৭" in course.feedback("mita")
    assert "def q_value(:" in course.feedback("omar").partition("<code>sweep")[0]
    for page in course.out.glob("feedback/*/*/*"):
        assert "secret" not in page.read_text("utf-8")
        assert str(course.root) not in page.read_text("utf-8")


def test_newer_checks_change_a_score_only_on_a_regrade_and_say_so(course, monkeypatch):
    course.grade("2.zip", WEEK_2)

    def stricter(notebook, _):
        marked = marked_once(notebook)
        mark = Mark(Q, "wrong", "", mistakes={"a key that no bank has": "Its own words."})
        return replace(marked, marks=[mark, *marked.marks[1:]])

    with monkeypatch.context() as newer:
        newer.setattr(batch, "mark", stricter)
        newer.setattr(batch, "package_digest", lambda: "newer")
        assert course.grade()["Omar_102 2"] == ("9", "ok")
        assert course.grade("2.zip")["Omar_102 2"] == ("6", "regraded")
    assert course.grade("3.zip", moodle(Omar_202=TEN_3))["Omar_102 2"] == ("6", "regraded")
    assert "Its own words." in (course.out / "report.html").read_text("utf-8")


def test_new_points_count_for_everyone_with_a_note(course, monkeypatch):
    course.grade("2.zip", WEEK_2)
    course.set("Omar_102", WAVE, 0.5)
    old = course_assignments()[NAME]
    dearer = replace(old, questions=(Question(Q, 5), *old.questions[2:]))
    monkeypatch.setitem(course_assignments(), NAME, dearer)
    rows = course.grade("late.zip", moodle(Ria_104=Work().write(Q, WRONG_Q)))
    assert (rows["Omar_102 2"], rows["Ria_104 2"]) == (("8.5", "regraded"), ("4", "ok"))
    with Gradebook(f"sqlite:///{course.out / 'gradebook.db'}") as book:
        submission = book.find_submission(NAME, "Omar_102")
        assert (submission.score, submission.max_score) == (8.5, 9)


def test_a_new_week_touches_nothing_of_the_last_and_a_rerun_adds_nothing(course, monkeypatch):
    course.grade("2.zip", WEEK_2)
    before = {path: path.stat().st_mtime_ns for path in course.out.glob(f"*/*/{NAME}/*")}
    part = course.out / ".rlcourse/report" / NAME
    before[part] = part.stat().st_mtime_ns
    course.grade("3.zip", moodle(Mita_201=TEN_3))
    assert "wave_arrival" in (course.out / "report.html").read_text("utf-8")
    assert before == {path: path.stat().st_mtime_ns for path in before}
    assert len(before) == 4

    def entries():
        with closing(sqlite3.connect(course.out / ".rlcourse/ledger.db")) as ledger:
            return ledger.execute("SELECT * FROM entries").fetchall()

    kept = entries()
    monkeypatch.setattr(batch, "mark", None)
    course.grade("2.zip")
    assert entries() == kept


def test_two_graders_on_one_folder_lose_nothing(tmp_path):
    folder(tmp_path, {f"{place}/{place}{n}.ipynb": NINE for place in "ab" for n in range(4)})
    command = [sys.executable, "-m", "rlcourse", "grade", "--out", "results"]
    graders = [subprocess.Popen([*command, place], cwd=tmp_path) for place in "ab"]
    assert [grader.wait() for grader in graders] == [0, 0]
    assert [row["score"] for row in table(tmp_path / "results/grades.csv")] == ["9"] * 8


def test_a_results_folder_may_be_moved(course):
    course.grade("2.zip", WEEK_2 | moodle(Ria_104=TEN_3))
    rows = course.answer("Count")
    course.out = shutil.move(course.out, course.root / "elsewhere")
    assert course.grade() == rows
    assert "Score: 10" in course.feedback("Ria_104", THIRD)


def test_the_gradebook_has_nbgraders_own_tables(course, tmp_path):
    from alembic.script import ScriptDirectory
    from nbgrader import api, dbutil

    course.grade("2.zip", WEEK_2)
    with closing(sqlite3.connect(course.out / "gradebook.db")) as ours:
        for name, theirs in api.Base.metadata.tables.items():
            columns = ours.execute(f"SELECT name, `notnull` FROM pragma_table_info('{name}')")
            assert set(columns) == {(c.name, not c.nullable) for c in theirs.columns}
        head = ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()
        assert ours.execute("SELECT * FROM alembic_version").fetchall() == [(head,)]


def test_the_report_ranks_by_marks_lost_and_leads_to_students_and_code(course):
    work = {"Al_1": NINE, "Mita_2": NINE, "Omar_3": Work().write(Q, WRONG_Q), "Ria_4": TEN}
    course.grade("2.zip", moodle(**work, Zed_5=Work().write(WAVE, "exit('<b>')")))
    course.set("Ria_4", Q, 2, "Too <long>.")
    course.grade()
    report = words((course.out / "report.html").read_text("utf-8"))
    costly = report.index("Marks lost: 3. Students: 1 · q_value Omar_3 lost 3")
    assert costly < report.index("Marks lost: 2. Students: 2 · wave_arrival Al_1 lost 1 Mita_2")
    assert "q_value : 60% have full marks" in report
    assert "Lost marks: 2 Omar_3 lost 3 Ria_4 lost 1" in report
    assert "Ria_4 , q_value : 2 of 3 (the check gave 3). “Too <long>.”" in report
    assert "Mita_2 9 / 10 9 Omar_3 7 / 10 7 Ria_4 9 / 10 9 ✎" in report
    assert "The code exit('<b>')" in report
