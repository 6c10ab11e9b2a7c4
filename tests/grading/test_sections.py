"""Two sections in one results folder, on Canvas and in folders of notebooks."""

import pytest
from grading.classroom import NAME, Work, linux
from grading.term import NINE, NINE_3, SIX, TEN, TEN_3

from rlcourse.commands.grade.results.deciding import history
from rlcourse.commands.grade.results.ledger import Ledger

pytestmark = linux
STUDENTS = {"A": {11: "Roy, Mita", 12: "Ali, Omar"}, "B": {21: "Sen, Ria", 22: "Khan, Zed"}}
GROUP_HEADER = "name,canvas_user_id,group_name,canvas_group_id\n"
TEAM_A, TEAM_B = {"team1_11_9001_a.ipynb": TEN}, {"team1_21_9002_a.ipynb": SIX}


def export(course, section, column=f"{NAME} (71)"):
    lines = "".join(f'"{name}",{n},{section},\n' for n, name in STUDENTS[section].items())
    text = f"Student,ID,Section,{column}\n    Points Possible,,,10.00\n{lines}"
    return course.roster(text, f"{section}.csv")


def groups(course, sections):
    """Each section has one group, Team 1."""
    lines = (
        f'"{name}",{n},Team 1,{n // 10}\n' for s in sections for n, name in STUDENTS[s].items()
    )
    return course.roster(GROUP_HEADER + "".join(lines), f"groups-{sections}.csv")


def totals(course):
    return {row.person.name: row.score for row in course.term().rows if row.score}


def test_each_sections_list_has_its_own_team_1(course):
    course.grade("a.zip", TEAM_A, *export(course, "A"), *groups(course, "A"))
    course.grade("b.zip", TEAM_B, *export(course, "B"), *groups(course, "B"))
    assert totals(course) == {"Roy, Mita": 10, "Ali, Omar": 10, "Sen, Ria": 6, "Khan, Zed": 6}
    assert course.asked() == []


def test_one_list_tells_its_two_teams_apart_by_their_ids(course):
    course.grade("a.zip", TEAM_A, *export(course, "A"), *export(course, "B"), *groups(course, "AB"))
    assert totals(course) == {"Roy, Mita": 10, "Ali, Omar": 10}


@pytest.mark.parametrize("lists", ["", "B"])
def test_group_work_waits_for_its_own_list(course, lists):
    course.grade("a.zip", TEAM_A, *export(course, "A"), *(groups(course, lists) if lists else []))
    assert (totals(course), course.asked()) == ({}, ["names"])
    course.grade("a.zip", None, *groups(course, "A"))
    assert (totals(course), course.asked()) == ({"Roy, Mita": 10, "Ali, Omar": 10}, [])


def test_a_name_that_is_not_a_groups_is_asked_about_once(course):
    course.grade("a.zip", {"dasmita_11_9001_a.ipynb": TEN}, *export(course, "A"))
    course.answer("one student")
    course.grade("b.zip", {"dasmita_11_9002_a.ipynb": NINE})
    assert (totals(course), course.asked()) == ({"Roy, Mita": 9}, [])


def test_each_canvas_course_has_its_own_column(course):
    course.grade("a.zip", {"roymita_11_9001_a.ipynb": TEN}, *export(course, "A", "HW 2 (102)"))
    course.answer()
    course.grade("b.zip", {"senria_21_9002_a.ipynb": SIX}, *export(course, "B", "HW 2 (202)"))
    course.answer()
    uploads = [[line[-1] for line in course.upload(tag=tag)[0]] for tag in ("", "-2")]
    assert (uploads, course.asked()) == ([["HW 2 (102)", "10.00"], ["HW 2 (202)", "6.00"]], [])


def test_undoing_one_courses_export_leaves_the_other_its_own_column(course):
    course.grade("a.zip", {"roymita_11_9001_a.ipynb": TEN, "aliomar_12_9002_a.ipynb": SIX})
    for section, column in ("B", "HW 2 (102)"), ("A", "HW 2 (202)"):
        course.grade("a.zip", None, *export(course, section, column))
        course.answer(about="Which Canvas column")
    term = course.term()
    with Ledger(course.out).locked() as ledger:
        step = next(one for one in history(ledger, term) if "the roster B.csv" in one.text)
    course.decide("--undo", step.number)
    assert [line[-1] for line in course.upload()[0]] == ["HW 2 (202)", "10.00", "6.00"]


def test_an_export_from_before_the_class_filled_is_no_second_course(course):
    early = course.roster('Student,ID,Section\n"Roy, Mita",11,A\n', "early.csv")
    course.grade("a.zip", {"roymita_11_9001_a.ipynb": TEN}, *early)
    course.grade("a.zip", None, *export(course, "A"))
    assert course.asked() == []


def test_anonymous_work_that_was_replaced_is_no_student(course):
    files = {"anon_aB3dE_9001_a.ipynb": TEN, "anon_xY9zW_9002_a.ipynb": SIX}
    course.grade("anonymous.zip", files, *export(course, "A"))
    course.grade("named.zip", {"roymita_11_9001_a.ipynb": TEN, "aliomar_12_9003_a.ipynb": NINE})
    assert course.asked() == ["whose"] and not course.term().questions[0].suggested
    course.answer("Nobody")
    assert totals(course) == {"Roy, Mita": 10, "Ali, Omar": 9}


ROLLS = {"a": "roll,name\n1,Mita Roy\n2,Omar Ali\n", "b": "roll,name\n1,Ria Sen\n2,Mita Roy\n"}


def test_sections_with_the_same_rolls_are_one_question_for_each_download(course):
    def grade(section, week, first, second):
        roster = course.roster(ROLLS[section], f"{section}.csv")
        course.grade(f"{section}{week}", {"1.ipynb": first, "2.ipynb": second}, *roster)

    grade("a", 2, TEN, NINE)
    grade("b", 2, SIX, TEN)
    course.answer("other students", about="correct")
    course.answer("two people")
    assert course.asked() == ["ids", "ids"]
    course.decide("--suggested")
    for section, work in ("a", (TEN_3, NINE_3)), ("b", (NINE_3, TEN_3)):
        grade(section, 3, *work)
        assert course.asked() == ["ids"]
        course.answer()
    assert course.totals() == {"1": "20", "2": "18", "1 (2)": "15", "2 (2)": "20"}


def test_a_namesake_in_an_unlisted_section_replaces_nothing(course):
    course.grade("a", {"Mita Roy.ipynb": TEN}, *course.roster(ROLLS["a"]))
    course.grade("b", {"Mita Roy.ipynb": SIX, "Ria Sen.ipynb": NINE, "Zed Khan.ipynb": NINE})
    course.decide("--suggested")
    assert [question.text for question in course.term().questions] == ["Whose is Mita Roy.ipynb?"]
    course.answer("A new student")
    assert course.totals()["1"] == "10"


def test_new_names_with_listed_ids_typed_in_are_no_other_section(course):
    roster = course.roster("id,name\n2021001,মিতা রায়\n2021002,ওমর আলী\n2021003,রিয়া সেন\n")
    files = {
        f"{name}.ipynb": Work().write("student_id", f'student_id = "202100{i}"')
        for i, name in enumerate(["mita", "omar", "ria"], 1)
    }
    course.grade("a", files, *roster)
    assert course.asked() == ["ids"]
    course.decide("--suggested")
    assert course.asked() == []
