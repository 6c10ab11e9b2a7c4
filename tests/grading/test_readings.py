"""Names that can be read in two ways: Canvas's or a student's, a student's folder or a class's."""

import os
from datetime import datetime

import pytest
from grading.classroom import FILE, NAME, WAVE, Work, folder, linux
from grading.term import NINE, NINE_3, SIX, TEN, TEN_3

from rlcourse.commands.grade import batch

pytestmark = linux
LIST = "name,id\nMita Roy,101\nOmar Ali,102\nZed Khan,103\n"
GRADEBOOK = f'Student,ID,Section,{NAME} (7)\n"Roy, Mita",2,A,\n"Ali, Omar",12,A,\n'


def scored(course):
    return {key: score for key, (score, _) in course.scores().items() if score}


def signed(work, typed):
    return Work().write(WAVE, work.source(WAVE)).write("student_id", f'student_id = "{typed}"')


@pytest.mark.parametrize(
    ("path", "names", "roster"),
    [
        ("spring", ["mita.ipynb", "omar.ipynb"], ""),
        ("spring.zip", ["spring/Mita Roy.ipynb", "spring/Omar Ali.ipynb"], ""),
        ("spring", ["1805001.ipynb", "1805002.ipynb"], ""),
        ("spring", [f"mita/{FILE}", "omar/omar final.ipynb"], ""),
        ("week 2", ["section a/mita.ipynb", "section b/omar.ipynb"], ""),
        ("spring", ["Mita Roy/values.ipynb", "102/Omar Ali.ipynb"], LIST),
        ("2.zip", ["roymita_11_9001_a.ipynb", "aliomar_LATE_12_9002_b.ipynb"], ""),
        ("2.zip", ["roymita_2_51_a.ipynb", "aliomar_12_52_b.ipynb"], GRADEBOOK),
    ],
)
def test_a_clean_week_asks_nothing(path, names, roster, course):
    files = dict(zip(names, [TEN, SIX], strict=True))
    course.grade(path, files, *(course.roster(roster) if roster else ()))
    assert (sorted(scored(course).values()), course.asked()) == (["10", "6"], [])


@pytest.mark.parametrize("roster", ["", LIST, GRADEBOOK])
@pytest.mark.parametrize(
    "names",
    [
        ["homework_2_101_mita"],
        ["homework_2_101_mita", "homework_2_102_omar"],
        ["cse_2024_101_mita", "cse_2024_102_omar", "eee_2023_103_zed"],
        ["mita_2026_101_hw", "omar_2026_102_hw"],
        ["mita_101_2026_hw", "omar_102_2026_hw"],
        ["mita_2_10_2026", "omar_30_9_2026"],
    ],
)
def test_names_that_only_look_like_canvas_are_one_question(names, roster, course):
    options = course.roster(roster) if roster else ()
    course.grade("2", {f"{name}.ipynb": NINE for name in names}, *options)
    assert (scored(course), course.asked().count("names")) == ({}, 1)
    assert "whose" not in course.asked()
    course.answer("Students named them")
    assert roster or scored(course) == {f"{name} 2": "9" for name in names}


def test_the_answer_on_canvas_holds_all_term_and_can_be_undone(course):
    course.grade("2", {"homework_2_101_mita.ipynb": NINE, "homework_2_102_omar.ipynb": TEN})
    course.answer()
    step = course.term().version
    course.grade("3", {"homework_3_103_zed.ipynb": TEN_3})
    assert (len(scored(course)), course.asked()) == (3, [])
    with batch.Ledger(course.out).locked() as ledger:
        step = next(one.step for one in ledger.records[:step] if one.kind == "YesNo")
    course.decide("--undo", step)
    assert (scored(course), course.asked()) == ({}, ["names", "names"])


def test_a_student_of_canvas_is_known_by_their_id(course):
    course.grade("2.zip", {"roymita_11_9001_a.ipynb": NINE})
    course.answer()
    course.grade("3.zip", {"dasmita_11_9101_a.ipynb": TEN_3})
    assert course.totals() == {"roymita_11": "19"}
    course.grade("by mail", {"omar_2026_10_03.ipynb": TEN})
    assert course.asked() == ["names"]


def test_the_gradebook_settles_the_question(course):
    course.grade("2.zip", {"roymita_LATE_2_9001_a.ipynb": NINE, "Omar Ali.ipynb": TEN})
    assert (scored(course), course.asked()) == ({"Omar Ali 2": "10"}, ["names"])
    assert course.grade(None, None, *course.roster(GRADEBOOK))["roymita_2 2"] == ("9", "late")


@pytest.mark.parametrize("name", ["omar_2026_10_03", "omar_13_10_2026"])
def test_a_date_in_a_name_is_not_canvas(name, course):
    path = folder(course.root / "2", {f"{name}.ipynb": TEN}) / f"{name}.ipynb"
    os.utime(path, (datetime(2026, 10, 3, 12).timestamp(),) * 2)
    course.grade("2", None, "--due", "2026-10-01")
    assert course.answer() == {f"{name} 2": ("10", "late")}


def test_an_earlier_score_waits_while_its_owner_may_have_newer_work(course):
    course.grade("2", {"Omar Ali.ipynb": SIX}, *course.roster(LIST))
    assert course.grade("2", {"omar_ali_3_10_2026.ipynb": TEN})["102 2"] == ("", "question")


@pytest.mark.parametrize("path", ["mita", "mita.zip"])
@pytest.mark.parametrize(
    "files",
    [
        {"values.ipynb": TEN},
        {"work.ipynb": TEN},
        {"try 1.ipynb": TEN, "try 2.ipynb": TEN},
        {"values.ipynb": TEN, "values (1).ipynb": TEN},
        {"bellman.ipynb": TEN, "contraction.ipynb": TEN_3},
        {"first.ipynb": signed(TEN, 17), "second.ipynb": signed(TEN, 17)},
    ],
)
def test_a_students_own_folder_makes_no_student_of_each_file(path, files, course):
    course.grade(path, files)
    assert (course.totals(), course.asked()) == ({}, ["names"])
    assert course.answer("one student's")["mita 2"] == ("10", "ok")
    assert (list(course.totals()), course.asked()) == (["mita"], [])
    course.grade(f"next/{path}", {"other.ipynb": NINE_3})
    assert "names" not in course.asked()


def test_a_known_students_folder_is_asked_about_whatever_is_in_it(course):
    course.grade("3", {"mita.ipynb": TEN_3})
    course.grade("mita", {"first.ipynb": SIX, "second.ipynb": TEN})
    course.answer()
    assert (list(course.totals()), course.asked()) == (["mita"], ["which"])


@pytest.mark.parametrize("name", ["Zed Khan", "zed"])
def test_a_students_numbered_tries_are_not_given_to_roll_numbers(name, course):
    files = {f"{name}/{n}.ipynb": work for n, work in enumerate([SIX, NINE, TEN], 1)}
    course.grade("2.zip", files, *course.roster("name,id\nMita,1\nOmar,2\nZed Khan,3\n"))
    assert (scored(course), course.asked()) == ({}, ["names"])
    assert course.answer()["1 2"] == ("", "missing")


@pytest.mark.parametrize("size", [1, 2, 21])
@pytest.mark.parametrize("has_roster", [False, True])
def test_a_sections_folder_is_not_taken_for_a_student(size, has_roster, course):
    students = [f"{1805000 + n}" for n in range(size)]
    files = {f"morning/{name}.ipynb": TEN for name in students} | {f"zed/{FILE}": SIX}
    roster = course.roster("name,id\nzed,zed\n" + "".join(f"S{s},{s}\n" for s in students))
    course.grade("all", files, *(roster if has_roster else ()))
    assert (scored(course), course.asked()) == ({"zed 2": "6"}, ["names"])
    course.answer("They are sections")
    course.grade("next", {f"morning/{name}.ipynb": TEN_3 for name in students})
    assert (course.totals(), course.asked()) == (dict.fromkeys(students, "20") | {"zed": "6"}, [])


def test_students_folders_are_asked_about_once(course):
    course.grade("2", {"mita/values.ipynb": TEN, "omar/bellman.ipynb": SIX})
    course.answer()
    course.grade("3", {"mita/proof.ipynb": TEN_3, "omar/bound.ipynb": NINE_3})
    assert (course.totals(), course.asked()) == ({"mita": "20", "omar": "15"}, [])


def test_loose_copies_of_the_courses_own_sheet_say_whose_they_are(course):
    files = {FILE: signed(NINE, "102"), f"{NAME}(1).ipynb": signed(TEN, "১০১")}
    paths = sorted(folder(course.root / "Bellman", files).iterdir())
    batch.grade(paths, course.out, rosters=course.roster(LIST)[1:])
    assert (scored(course), course.asked()) == ({"101 2": "10", "102 2": "9"}, [])
