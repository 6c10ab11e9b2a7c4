"""What users stored with a release opens whole in every later one. Never regenerate these files."""

import shutil
import sqlite3
import tarfile
from contextlib import closing
from copy import deepcopy
from pathlib import Path

import pytest
from grading.classroom import (
    ALL,
    FILE,
    NAME,
    WAVE,
    Work,
    folder,
    graded,
    linux,
    marked,
    passed,
    table,
)
from grading.term import NINE, SIX, TEN, TEN_3, THIRD, Course, moodle, words, worksheet

from rlcourse import bank
from rlcourse.cli import main
from rlcourse.commands.grade.results import from_0_1
from rlcourse.commands.grade.results.rows import NO_ASSIGNMENT

pytestmark = linux
HERE = Path(__file__).parent


@pytest.fixture
def stored():
    return HERE / "stored-0.1"


def test_no_exercise_has_been_renamed_or_moved(stored):
    for line in (stored / "exercises.txt").read_text(encoding="utf-8").splitlines():
        assignment, *names = line.split()
        assert set(names) <= {exercise.id for exercise in bank.exercises_of(assignment)}


def test_a_worked_notebook_keeps_its_marks(stored):
    assert passed(marked((stored / "worked.json").read_bytes())) == ALL - {WAVE}


def restored(stored, out):
    (out / ".rlcourse").mkdir(parents=True)
    for name in ("rows.json", "ids.json", "seed.json"):
        shutil.copy(stored / name, out / ".rlcourse")
    with closing(sqlite3.connect(out / "gradebook.db")) as database:
        database.executescript((stored / "gradebook.sql").read_text(encoding="utf-8"))
    return out


def test_a_results_folder_keeps_its_marks_and_comments(stored, tmp_path):
    out = restored(stored, tmp_path / "results")

    rows = graded(folder(tmp_path / "late", {f"omar/{FILE}": Work()}), out)

    assert {name: row["score"] for name, row in rows.items()} == {"mita": "9.5", "omar": "10"}
    assert "Mind the wall." in next(out.glob("feedback/mita/*/*.html")).read_text(encoding="utf-8")


def scores(path):
    return {(r["student"], r["assignment"]): r["score"] for r in table(path)}


def test_a_term_opens_whole_and_needs_no_exercise_to_exist(stored, tmp_path, monkeypatch):
    """It has namesakes, resubmissions, extra credit, a penalty and a damaged file."""
    out = restored(stored / "term", tmp_path / "results")
    monkeypatch.setattr(from_0_1, "course_assignments", lambda: {"none": NO_ASSIGNMENT})
    for _ in range(2):
        assert main(["grade", "--out", str(out)]) == 0
        assert scores(out / "grades.csv") == scores(stored / "term/grades.csv")
    rows = {row["student"]: row for row in table(out / "grades.csv") if row["assignment"] == NAME}
    assert rows["Omar Ali_103"]["status"] == "resubmitted"
    assert rows["'=Sam"]["status"] == "replaced"
    pages = {p.parts[-3]: p.read_text(encoding="utf-8") for p in out.glob(f"feedback/*/{NAME}/*")}
    assert [name for name in pages if "Mind the &lt;wall&gt;." in pages[name]] == ["Mita Roy_101"]
    assert [name[:8] for name in pages if "দেখা করবেন।" in pages[name]] == ["nila _pm"]
    assert "Written after the last run." in pages["Mita Roy_102"]
    assert not any("week2.zip" in page or "/term" in page for page in pages.values())


def test_a_stored_score_rises_only_on_a_regrade_and_with_a_note(stored, tmp_path):
    out = restored(stored / "term", tmp_path / "results")
    before = scores(stored / "term/grades.csv")
    graded(folder(tmp_path / "late", {f"yusuf/{FILE}": Work()}), out)
    assert scores(out / "grades.csv") == before | {("yusuf", NAME): "10"}

    graded(stored / "term/week2.zip", out)
    course = Course(tmp_path)
    assert course.asked() == ["which"]  # the zip has the work that Omar replaced
    course.answer("scores 10")
    rows = {row["student"]: row for row in table(out / "grades.csv") if row["assignment"] == NAME}

    assert scores(out / "grades.csv") == before | {
        ("yusuf", NAME): "10",
        ("Mita Roy_102", NAME): "7",
    }
    assert "The same work had scored 1." in rows["Mita Roy_102"]["note"]
    assert rows["Mita Roy_101"]["status"] == "ok"


def unpacked(name, course):
    """A results folder of release 0.2, without the pages, which are made again."""
    with tarfile.open(HERE / "stored-0.2" / "results.tar.xz") as archive:
        for member in archive:
            if member.isfile() and member.name.startswith(f"{name}/"):
                content = archive.extractfile(member).read()
                folder(course.out, {member.name.removeprefix(f"{name}/"): content})
    return course


def set_by_hand(out):
    query = """SELECT student_id, cell.name, value FROM (
            SELECT notebook_id, cell_id, manual_score value FROM grade
            UNION ALL SELECT notebook_id, cell_id, extra_credit FROM grade
            UNION ALL SELECT notebook_id, cell_id, manual_comment FROM comment
            UNION ALL SELECT id, NULL, late_submission_penalty FROM submitted_notebook
        ) found JOIN submitted_notebook work ON work.id = found.notebook_id
        JOIN submitted_assignment handed ON handed.id = work.assignment_id
        LEFT JOIN base_cell cell ON cell.id = found.cell_id WHERE value NOT NULL"""
    with closing(sqlite3.connect(out / "gradebook.db")) as database:
        return set(database.execute(query))


@pytest.mark.parametrize("name", ["moodle", "folders", "upgraded"])
def test_a_folder_of_0_2_opens_with_the_same_students_scores_and_hand_marks(name, course):
    out = unpacked(name, course).out
    before = scores(out / "grades.csv"), table(out / "term.csv"), set_by_hand(out)
    assert len(before[2]) >= 3
    for lost in [], [], ["gradebook.db"]:
        for file in lost:
            (out / file).unlink()
        course.grade()
        assert (scores(out / "grades.csv"), table(out / "term.csv"), set_by_hand(out)) == before
        assert not course.asked()


def test_the_best_of_several_notebooks_still_counts_in_a_folder_of_0_2(course):
    assert "several" in unpacked("several", course).scores()["mita 2"][1]
    course.grade()
    assert (course.totals(), course.asked()) == ({"mita": "10", "omar": "9"}, [])


def test_a_term_of_0_2_keeps_its_comments_and_goes_on(course):
    before = unpacked("moodle", course).totals()
    course.grade()
    assert "Mind the <wall>." in words(course.feedback("Mita Roy_102"))
    assert "Written after the last run." in course.feedback("Zed Khan_105")
    assert "resubmitted" in course.scores()["Omar Ali_103 2"][1]
    assert [line[5] for line in course.upload()[0][1:3]] == ["100.00", "75.00"]

    again = moodle(Mita_Roy_101=TEN, Mita_Roy_102=NINE, Omar_Ali_103=SIX, Zed_Khan_105=NINE)
    course.grade(
        "again.zip", {file: deepcopy(work).delete("student_id") for file, work in again.items()}
    )
    assert (course.totals(), course.asked()) == (before, [])
    sheet = worksheet((204, "রহিম উদ্দিন", "rahim@x.edu"))
    course.grade("3.zip", moodle(রহিম_উদ্দিন_204=TEN_3), *course.roster(sheet))
    assert course.row("রহিম উদ্দিন_104", THIRD).score == 10


def test_a_guess_of_0_2_is_not_made_again(course):
    unpacked("folders", course).grade("3", {"mita.ipynb": TEN_3, "ria.ipynb": TEN_3})
    assert course.asked() == ["whose"]
    assert course.totals()["ria"] == "20"


def test_a_folder_of_0_2_with_an_older_ledger_is_refused(course, capsys):
    out = unpacked("moodle", course).out
    with closing(sqlite3.connect(out / ".rlcourse/ledger.db")) as ledger, ledger:
        ledger.execute("DELETE FROM entries WHERE number > 12")
    before = (out / "grades.csv").read_bytes(), set_by_hand(out)
    assert main(["grade", "--out", str(out)]) == 2
    assert "a later ledger" in capsys.readouterr().err
    assert ((out / "grades.csv").read_bytes(), set_by_hand(out)) == before


def test_a_folder_of_0_2_is_not_converted_without_its_list_of_students(course):
    out = unpacked("upgraded", course).out
    before = course.totals()
    (out / "term.csv").rename(course.root / "term.csv")
    assert main(["grade", "--out", str(out)]) == 2
    (course.root / "term.csv").rename(out / "term.csv")
    course.grade()
    assert course.totals() == before
