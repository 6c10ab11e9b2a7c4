"""A later correction or slip loses no mark and leaves none with the wrong student."""

import os
import shutil

import pytest
from grading.classroom import NAME, WAVE, Work, folder, linux, zipped
from grading.term import NINE, NINE_3, SIX, TEN, TEN_3, THIRD, moodle, worksheet

from rlcourse.cli import main
from rlcourse.commands.grade.intake.roster import read_roster
from rlcourse.commands.grade.results.deciding import history
from rlcourse.commands.grade.results.decisions import Excuse, HandMark, LateRule, Owner
from rlcourse.commands.grade.results.ledger import Ledger

pytestmark = linux
LIST = "name,id\nMita Roy,1805001\nOmar Ali,1805002\nZed Khan,1805003\n"
FIRST, SECOND = {"time": "2 January 2020, 7:35 PM"}, {"time": "4 January 2020, 5:05 PM"}


def test_a_mark_stands_through_any_number_of_versions(course):
    for version, (kind, value) in enumerate([("score", 1), ("comment", "Fine."), ("extra", None)]):
        work = Work().write(WAVE, "wave_arrival = 5").add("end", f"x = {version}")
        course.grade("2", {"mita.ipynb": work})
        rows = course.add(HandMark(course.row("mita").submission.key, WAVE, kind, value))
        assert rows == {"mita 2": ("10", "ok")}


def test_a_groups_members_cannot_overwrite_each_others_marks(course, capsys):
    people = ((n, name, f"{n}@x.edu", {"group": "A"}) for n, name in [(1, "Mita"), (2, "Omar")])
    course.grade("2.zip", moodle(A_7=SIX), *course.roster(worksheet(*people)))
    course.set("Mita_1", WAVE, 1)
    course.set("Omar_2", WAVE, 0.5)
    assert main(["grade", "--out", str(course.out)]) == 2
    assert "are a group" in capsys.readouterr().err
    course.set("Omar_2", WAVE, 1)
    assert set(course.grade().values()) == {("7", "ok")}


@pytest.mark.parametrize("first", ["", "6"])
def test_an_older_export_from_canvas_does_not_undo_a_mark(first, course):
    export = f"Student,ID,Section,{NAME} (7)\nMita,11,A,{{}}\n".format
    for grade in "", first, "8", "6":
        course.grade("2.zip", {"mita_11_9001_a.ipynb": SIX}, *course.roster(export(grade)))
    assert (course.asked(), course.upload()[0][1:]) == (["lms_mark"], [])


def test_a_partners_name_is_not_the_students(tmp_path):
    path = folder(tmp_path, {"a": b"Partner ID,ID,Partner name,Student name\n2,1,Omar,Mita"}) / "a"
    assert [(one.name, one.ids) for one in read_roster(path).members] == [("Mita", ("1",))]
    path.write_bytes(b"ID,Partner name,Own name\n1,Omar,Mita")
    with pytest.raises(ValueError, match="two columns"):
        read_roster(path)


def test_a_file_renamed_to_another_student_does_not_count_for_both(course):
    course.grade("2", {"Mita Roy.ipynb": SIX, "Omar Ali.ipynb": TEN}, *course.roster(LIST))
    (course.root / "2/Mita Roy.ipynb").rename(course.root / "2/Zed Khan.ipynb")
    assert course.grade("2")["1805001 2"] == ("", "question")
    course.answer()
    assert course.totals() == {"1805001": "0", "1805002": "10", "1805003": "6"}


def test_a_name_with_two_students_in_it_is_a_question(course):
    course.grade("2", {"Zed - Mita Roy.ipynb": SIX}, *course.roster(LIST))
    assert course.asked() == ["whose"]


@pytest.mark.parametrize("old", [None, "a.zip"])
def test_work_that_moodle_shows_to_be_replaced_waits(old, course):
    course.grade("a.zip", moodle(Mita_1=SIX), *course.roster(worksheet((1, "Mita", "", FIRST))))
    fresh = course.roster(worksheet((1, "Mita", "", SECOND)))
    assert course.grade(old, None, *fresh) == {"Mita_1 2": ("", "question")}
    assert course.grade("b.zip", moodle(Mita_1=TEN), *fresh) == {"Mita_1 2": ("10", "ok")}


def test_a_latecomer_to_one_of_two_sections_is_asked_about(course):
    course.grade("a", {"mita.ipynb": TEN}, "--due", "2020-01-03")
    course.grade("b", {"omar.ipynb": TEN}, "--due", "2020-01-04")
    course.grade("a", {"zed.ipynb": TEN})
    assert course.add(LateRule(NAME, 10))["zed 2"] == ("", "late+question")


@pytest.mark.parametrize("order", ["23", "32"])
@pytest.mark.parametrize("own", [{}, {"mita.ipynb": SIX}])
def test_misplaced_work_is_asked_about_in_either_order(order, own, course):
    third = {"mita.ipynb": TEN, "omar.ipynb": TEN_3, "zed.ipynb": NINE_3}
    folder(course.root / "3", third)
    folder(course.root / "2", {"omar.ipynb": NINE} | own)
    assert [course.grade(week) for week in order][-1]["mita 2"] == ("", "question")


def test_a_withdrawn_mark_that_moodle_still_has_is_named(course, capsys):
    for cells in {}, {"grade": "60.00"}:
        course.grade("2.zip", moodle(Mita_1=SIX), *course.roster(worksheet((1, "Mita", "", cells))))
    course.add(Owner(course.row("Mita_1").submission.key, ()))
    assert "Mita_1 has no score here now" in capsys.readouterr().out


def test_an_older_ledger_is_refused_even_with_no_stamp(course):
    course.grade("2", {"mita.ipynb": NINE})
    shutil.copytree(course.out / ".rlcourse", course.root / "spare")
    course.grade("3", {"mita.ipynb": TEN_3})
    shutil.copytree(course.root / "spare", course.out / ".rlcourse", dirs_exist_ok=True)
    (course.out / "ledger-stamp.txt").unlink()
    assert main(["grade", "--out", str(course.out)]) == 2
    assert course.totals() == {"mita": "19"}


def test_undoing_the_first_week_keeps_a_later_decision_on_a_student(course):
    for week, work in ("2", TEN), ("3", TEN_3):
        course.grade(week, {"Mita Roy.ipynb": work}, *course.roster(LIST))
    course.add(Excuse(course.row("1805002").person.key, THIRD))
    term = course.term()
    with Ledger(course.out).locked() as ledger:
        step = history(ledger, term)[0].number
    assert main(["decide", str(course.out), "typo=a", "--undo", str(step)]) == 2
    assert course.decide("--undo", step)["1805002 3"] == ("", "excused")


def test_a_worksheet_puts_right_a_wrong_answer_that_came_before_it(course):
    def sheet(first):
        return course.roster(worksheet((first, "Mita", "a@x.edu"), (first + 1, "Mita", "b@x.edu")))

    course.grade("2.zip", moodle(Mita_1=TEN, Mita_2=SIX), *sheet(1))
    course.grade("3.zip", moodle(Mita_3=TEN_3, Mita_4=NINE_3))
    course.answer("b@x.edu", about="Mita_3")
    course.answer("a@x.edu", about="Mita_4")
    course.grade(None, None, *sheet(3))
    assert course.totals() == {"Mita_1": "20", "Mita_2": "15"}


def test_a_zip_of_sections_with_entries_for_its_folders_asks_nothing(course):
    folders = ["hw/Section A/Mita Roy/", "hw/Section A/Omar Ali/", "hw/Section B/Zed Khan/"]
    files = dict.fromkeys(folders, b"") | {f"{name}hw.ipynb": NINE for name in folders}
    assert set(course.grade("all.zip", files, *course.roster(LIST)).values()) == {("9", "ok")}


def test_a_sections_zip_beside_other_work_can_be_called_one(course):
    section = zipped({"secB/Omar Ali.ipynb": NINE, "secB/Zed Khan.ipynb": SIX})
    course.grade("2", {"Mita Roy.ipynb": TEN, "secB.zip": section}, *course.roster(LIST))
    course.answer()
    assert course.totals() == {"1805001": "10", "1805002": "9", "1805003": "6"}


def test_the_file_that_was_saved_last_is_suggested(course):
    course.grade("2", {"mita.ipynb": NINE})
    os.utime(folder(course.root / "2", {"mita.ipynb": SIX}) / "mita.ipynb", (1e9, 1e9))
    course.grade("2")
    assert course.answer()["mita 2"][0] == "9"


def test_another_assignments_worksheet_as_a_class_list_gives_no_marks(course):
    sheet = worksheet((1, "Mita", "a@x.edu"), (2, "Zed", "z@x.edu", {"grade": "70.00"}))
    rows = course.grade("2", {"Mita.ipynb": SIX}, *course.roster(sheet))
    assert (rows["Zed_2 2"], course.asked()) == (("", "missing"), ["worksheet"])
    assert course.answer("None of these") == rows


def test_the_time_of_a_file_that_never_came_is_not_a_later_files(course):
    for files, cells in (moodle(Mita_1=TEN), FIRST), (moodle(Mita_1=TEN, Omar_2=SIX), SECOND):
        sheet = worksheet((1, "Mita", "a@x.edu", FIRST), (2, "Omar", "b@x.edu", cells))
        rows = course.grade("2.zip", files, *course.roster(sheet), "--due", "2020-01-03")
    assert rows["Omar_2 2"] == ("6", "late")
