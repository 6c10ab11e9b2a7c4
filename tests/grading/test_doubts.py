"""What looks certain and is not: each case could give a wrong mark, so each is a question."""

import os

import pytest
from grading.classroom import ALL, WAVE, Work, folder, linux
from grading.term import NINE, NINE_3, PDF, SIX, TEN, TEN_3, moodle, worksheet

from rlcourse.cli import main
from rlcourse.commands.grade.results.decisions import HandMark

pytestmark = linux
LIST = "name,id\nMita Roy,1805001\nOmar Ali,1805002\nZed Khan,1805003\n"


def scored(course):
    return {key: score for key, (score, _) in course.scores().items() if score}


def signed(typed):
    return Work().write("student_id", f'student_id = "{typed}"')


def sheet(course, first=1, **cells):
    people = enumerate(["Mita", "Omar", "Zed"], first)
    return course.roster(worksheet(*((n, name, f"{name}@x.edu", cells) for n, name in people)))


@pytest.mark.parametrize(
    ("name", "work"),
    [
        ("1805001 Nila Das", TEN),
        ("Nila_Roy_1805001", TEN),
        ("Nila Das", signed(1805001)),
        ("1805001 Nila Das", signed(1805001)),
    ],
)
def test_an_id_beside_another_name_credits_nobody(name, work, course):
    course.grade("2", {f"{name}.ipynb": work, "Omar Ali.ipynb": SIX}, *course.roster(LIST))
    assert (scored(course), course.asked()) == ({"1805002 2": "6"}, ["whose"])
    assert course.answer("A new student")["1805001 2"] == ("", "missing")


@pytest.mark.parametrize(
    "name",
    [
        "1805001 homework",
        "1805001_final",
        "CSE471_1805001_v2",
        "1805001 Mita",
        "1805001 Mita Roy TD",
    ],
)
def test_an_id_beside_no_other_name_asks_nothing(name, course):
    course.grade("2", {f"{name}.ipynb": TEN, "Omar Ali.ipynb": SIX}, *course.roster(LIST))
    assert (scored(course)["1805001 2"], course.asked()) == ("10", [])


def test_words_beside_a_whole_classes_ids_are_one_question(course):
    names = ["1805001_values.ipynb", "1805002 ওমর আলী.ipynb"]
    course.grade("2", dict(zip(names, [TEN, SIX], strict=True)), *course.roster(LIST))
    assert (scored(course), course.asked()) == ({}, ["ids"])
    course.answer()
    course.grade("3", dict.fromkeys(names, TEN_3))
    assert (list(course.totals().values()), course.asked()) == (["20", "16", "0"], [])


def test_a_score_waits_while_a_second_file_has_the_students_id(course):
    files = {"Mita Roy.ipynb": SIX, "1805001 corrected.ipynb": TEN, "Omar Ali.ipynb": NINE}
    course.grade("2", files, *course.roster(LIST))
    assert (scored(course), course.asked()) == ({"1805002 2": "9"}, ["whose"])


def test_ids_can_be_asked_about_one_by_one(course):
    files = {"1805001 Nila Das.ipynb": TEN, "1805002_values.ipynb": SIX}
    course.grade("2", files, *course.roster(LIST))
    course.answer("Ask about each")
    course.answer(about="values")
    course.answer("A new student")
    assert scored(course) == {"1805002 2": "6", "1805001 Nila Das 2": "10"}


def test_an_answer_on_a_typed_id_does_not_claim_the_files_name(course):
    course.grade(
        "2", {"values.ipynb": signed(1805001), "Zed Khan.ipynb": SIX}, *course.roster(LIST)
    )
    course.answer()
    course.grade("3", {"values.ipynb": NINE_3, "Zed Khan.ipynb": TEN_3})
    assert course.asked() == ["whose"]


def test_a_lone_notebook_asks_nothing_and_a_class_can_outvote_it(course):
    course.grade("3.zip", moodle(Mita_1=TEN), *sheet(course))
    assert course.asked() == []
    course.grade("3.zip", moodle(Mita_1=TEN, Omar_2=NINE_3, Zed_3=TEN_3))
    assert (scored(course), course.asked()) == ({}, ["worksheet"])


def test_a_majority_of_one_does_not_say_what_a_worksheet_is_for(course):
    course.grade("3.zip", moodle(Mita_1=TEN, Omar_2=SIX, Zed_3=TEN_3), *sheet(course))
    assert (scored(course), course.asked()) == ({}, ["worksheet"])
    course.answer()
    assert [line[5] for line in course.upload()[0][1:]] == ["100.00", "60.00", ""]


def test_groups_wait_on_the_question_about_their_worksheet(course):
    course.grade("2.zip", moodle(Reds_7=TEN))
    course.grade(None, None, *sheet(course, group="Reds"))
    assert course.asked() == ["worksheet"]


def test_a_download_that_fits_two_sites_is_a_question(course):
    for site, work in ("x", TEN), ("y", SIX):
        sheet = worksheet((1, "Mita", f"m@{site}.edu"), (2, site, f"{site}@{site}.edu"))
        course.grade(
            f"{site}.zip", moodle(Mita_1=work, **{f"{site}_2": TEN}), *course.roster(sheet)
        )
    course.answer("another Moodle site", about="for one assignment")
    course.answer("two people")
    course.grade("again.zip", moodle(Mita_1=NINE))
    assert (course.asked(), "9" in scored(course).values()) == (["whose"], False)


def test_a_year_that_is_a_namesakes_id_does_not_make_the_name_theirs(course):
    roster = course.roster("name,id\nMita Roy,2026\nMita Das,2027\nOmar Ali,2028\n")
    course.grade("2", {"mita_2026_10_03.ipynb": TEN, "Omar Ali.ipynb": SIX}, *roster)
    course.answer("Students named")
    course.answer("Mita Roy")
    course.grade("3", {"mita_2026_10_03.ipynb": TEN_3, "Omar Ali.ipynb": NINE_3})
    assert course.asked() == ["whose"]


def attempts(*starts):
    return {f"{start}_attempt_2026-10-01-12-00-00_a.ipynb": TEN for start in starts}


def test_a_login_with_no_receipt_is_not_cut_short(course):
    roster = course.roster("name,id\nMita Roy,m_roy\nM Ali,m_ali\nRia Sen,roy\nOmar Khan,ali\n")
    course.grade("2.zip", attempts("HW_2_m_roy", "HW_2_m_ali"), *roster)
    assert scored(course) == {"m_roy 2": "10", "m_ali 2": "10"}


def test_a_login_that_no_receipt_or_roster_shows_is_a_question(course):
    course.grade("2.zip", attempts("Lab_a_roy"))
    assert (scored(course), course.asked()) == ({}, ["whose"])


def test_a_classmates_receipt_shows_where_a_login_starts(course):
    receipt = {"HW_2_m_ali_attempt_2026-10-01-12-00-00.txt": b"Name: M Ali (m_ali)"}
    course.grade("2.zip", attempts("HW_2_m_roy", "HW_2_m_ali") | receipt)
    assert (set(scored(course)), course.asked()) == ({"m_roy 2", "m_ali 2"}, [])


@pytest.mark.parametrize("name", ["mita_final", "Mita HW 2", "mita (1)", "mita_corrected"])
def test_a_second_file_with_a_students_name_makes_no_second_student(name, course):
    course.grade("2", {"mita.ipynb": SIX, f"{name}.ipynb": TEN, "omar.ipynb": NINE})
    assert (course.totals(), len(course.asked())) == ({"mita": "", "omar": "9"}, 1)


def test_two_students_of_one_name_can_be_told_apart(course):
    course.grade("2", {"mita.ipynb": SIX, "mita_final.ipynb": TEN, "omar.ipynb": NINE})
    course.answer("two people")
    assert (sorted(scored(course).values()), course.asked()) == (["10", "6", "9"], [])


LIKE_CANVAS = {"mita_12_2610_hw.ipynb": SIX, "omar_13_2710_hw.ipynb": NINE}


@pytest.mark.parametrize(
    "files",
    [
        {"omar_12_1711_hw.ipynb": TEN_3, "zed_14_1811_hw.ipynb": NINE_3},
        {"mita_15_1711_hw.ipynb": TEN_3, "omar_13_1811_hw.ipynb": NINE_3},
        {"mita_12_1711_hw.ipynb": TEN, "omar_13_2710_hw.ipynb": NINE},
    ],
)
def test_canvas_is_not_assumed_once_a_mark_rests_on_its_numbers(files, course):
    course.grade("2", LIKE_CANVAS)
    course.grade("3", {"mita_12_3010_hw.ipynb": Work(name="01-worlds")})
    assert not course.asked()
    course.grade("next", files)
    assert course.asked() == ["names"]


def test_canvas_is_not_assumed_where_that_would_hide_lateness(course):
    os.utime(folder(course.root / "2", LIKE_CANVAS) / "omar_13_2710_hw.ipynb", (1e9, 1e9))
    course.grade("2", None, "--due", "2020-01-01")
    assert sorted(course.answer("Students named").values()) == [("6", "late"), ("9", "ok")]


@pytest.mark.parametrize("path", ["2", "2.zip"])
@pytest.mark.parametrize("beside", [{}, {"mita/a.ipynb": Work("exercises")}])
def test_marks_on_a_pdf_do_not_pass_to_the_next(path, beside, course):
    others = {"omar/a.ipynb": SIX, "zed/a.ipynb": NINE} | beside
    course.grade(path, others | {"mita/a.pdf": PDF + b"1"})
    key = course.row("mita").submission.key
    course.add(*(HandMark(key, name, "score", 1) for name in ALL))
    assert course.grade(path, others | {"zed/a.ipynb": TEN, "mita/a.pdf": PDF + b"1"})["mita 2"][0]
    assert course.grade(path, others | {"mita/a.pdf": PDF + b"2"})["mita 2"][0] == ""
    for _ in ALL:
        course.answer("Keep it")
    assert scored(course)["mita 2"] == "4"


def test_a_new_pdf_beside_a_worked_notebook_changes_no_mark(course):
    for page in b"1", b"2":
        course.grade("2", {"mita/a.ipynb": NINE, "mita/a.pdf": PDF + page, "omar/a.ipynb": SIX})
        if page == b"1":
            course.add(HandMark(course.row("mita").submission.key, WAVE, "score", 1))
        assert course.scores()["mita 2"] == ("10", "ok")


def test_a_nameless_file_is_offered_to_the_only_student_who_is_missing(course):
    files = {"my_solution.ipynb": TEN, "Mita Roy.ipynb": SIX, "Omar Ali.ipynb": NINE}
    course.grade("2", files, *course.roster(LIST))
    assert not course.term().questions[0].suggested
    assert course.answer("Zed Khan")["1805003 2"] == ("10", "ok")


def test_the_worksheet_may_be_zipped_with_its_download(course):
    roster = sheet(course)
    files = moodle(Mita_1=TEN, Omar_2=SIX) | {"roster.csv": roster[1].read_bytes()}
    course.grade("2.zip", files, *roster)
    assert not course.asked()


def test_a_folder_is_no_roster(course, capsys):
    assert main(["grade", str(course.root), "--out", str(course.out), "--roster", "."]) == 2
    assert "it is a folder" in capsys.readouterr().err
