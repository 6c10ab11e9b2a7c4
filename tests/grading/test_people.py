"""A person is one student all term, and their marks go back to the learning system."""

import io
import json
import os
import re
import zipfile
from datetime import datetime

import nbformat
import pytest
from grading.classroom import FILE, NAME, WAVE, Work, linux, table, zipped
from grading.term import (
    NINE,
    NINE_3,
    PDF,
    SIX,
    TEN,
    TEN_3,
    THIRD,
    moodle,
    moodle_imports,
    words,
    worksheet,
)

pytestmark = linux
PLAIN = "name,id\nMita Roy,1805001\nMita Roy,1805002\nOmar Ali,1805003\nZed Khan,1805004\n"
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 2 (70),HW 2 (71),HW 3 (72),Current Score
,,,,,,Manual Posting,,
    Points Possible,,,,,5.00,20.00,10.00,(read only)
"Roy, Mita",11,1805001,mita@example.edu,A,3.00,,,
"Roy, Mita",12,1805002,roy@example.edu,A,,,,
"Ali, Omar",14,1805003,omar@example.edu,A,,,,
"Khan, Zed",15,1805004,zed@example.edu,A,,,,
"Das, Ria",16,1805005,ria@example.edu,A,,EX,,
"Student, Test",99,,abc,A,,,,
"""


def test_with_no_roster_what_is_clear_is_joined_and_the_rest_is_asked(course):
    rows = course.grade("2.zip", moodle(Mita_101=TEN, Mita_102=NINE, Omar_103=SIX))
    assert {status for _, status in rows.values()} == {"ok"}
    rows = course.grade("3.zip", moodle(Mita_201=TEN_3, Omar_203=NINE_3))
    assert course.totals() == {"Mita_101": "", "Mita_102": "", "Omar_103": "15"}
    assert (rows["Mita_201 3"][1], rows["Omar_103 3"][1]) == ("question", "ok")
    course.answer("Mita_102")
    assert course.totals() == {"Mita_101": "10", "Mita_102": "19", "Omar_103": "15"}


def test_a_roster_given_later_answers_the_questions_and_keeps_marks_set_by_hand(course):
    course.grade("2.zip", moodle(Mita_101=TEN, Mita_102=NINE))
    course.set("Mita_102", WAVE, 0.5, "Close.")
    course.grade("3.zip", moodle(Mita_201=NINE_3, Mita_202=TEN_3))
    assert course.asked() == ["whose", "whose"]
    second = worksheet((101, "Mita", "a@x.edu"), (102, "Mita", "b@x.edu"))
    third = worksheet((201, "Mita", "b@x.edu"), (202, "Mita", "a@x.edu"))
    course.grade(None, None, *course.roster(second, "2.csv"), *course.roster(third, "3.csv"))
    assert course.totals() == {"Mita_101": "20", "Mita_102": "18.5"}
    assert "Close." in course.feedback("Mita_102")
    assert sorted(path.name for path in course.out.glob("feedback/*")) == ["Mita_101", "Mita_102"]


def test_a_plain_list_joins_by_id_or_by_a_name_that_one_person_has(course):
    files = {"1805002_hw.ipynb": TEN, "Ali Omar.ipynb": NINE, "mita.ipynb": SIX, "ria.ipynb": TEN}
    assert course.grade("2", files, *course.roster(PLAIN)) == {
        "1805001 2": ("", "question"),
        "1805002 2": ("10", "ok"),
        "1805003 2": ("9", "ok"),
        "1805004 2": ("", "missing"),
        "mita 2": ("", "question"),
        "ria 2": ("", "question"),
    }
    rows = course.decide("--suggested")
    assert (rows["1805001 2"], rows["ria 2"]) == (("6", "ok"), ("10", "unlisted"))
    course.grade("3.zip", moodle(Omar_Ali_7=TEN_3))
    assert table(course.out / "term.csv")[2] == {
        **{"student": "1805003", "name": "Omar Ali", "email": ""},
        **{NAME: "9", THIRD: "10", "total": "19"},
    }
    assert not (course.out / "upload").exists()


def test_last_weeks_worksheet_takes_none_of_this_weeks_marks(course, capsys):
    sheet = course.roster(worksheet((101, "Mita", "a@x.edu"), (102, "Omar", "b@x.edu")))
    course.grade("2.zip", moodle(Mita_101=TEN, Omar_102=SIX), *sheet)
    rows = course.grade("3.zip", moodle(Mita_102=NINE_3), *sheet)
    assert (rows["Mita_101 3"], rows["Omar_102 3"]) == (("9", "ok"), ("", "missing"))
    assert not (course.out / "upload" / THIRD).exists()
    assert "this assignment's worksheet" in capsys.readouterr().out
    assert [got[0] for got in moodle_imports(*course.upload()).values()] == [100, 60]


def test_a_moodle_group_is_joined_on_its_name_and_not_its_number(course):
    sheet = worksheet(
        (7, "Mita", "a@x.edu", {"group": "Reds"}),
        (8, "Omar", "b@x.edu", {"group": "Blues"}),
        (9, "Zed", "c@x.edu", {"group": "Blues"}),
    )
    course.grade("2.zip", moodle(Blues_7=NINE, Reds_8=SIX), *course.roster(sheet))
    groups = {7: [8, 9], 8: [7]}
    got = moodle_imports(*course.upload(), groups=groups)
    assert {number: each[0] for number, each in got.items()} == {7: 60, 8: 90, 9: 90}
    assert "Blues Score: 9" in got[9][2] and "Reds Score: 6" in got[7][2]

    again = re.sub(r"Participant (\d)", r"Participant 2\1", sheet)
    course.grade("3.zip", moodle(Blues_7=TEN_3, Reds_8=NINE_3), *course.roster(again))
    assert list(course.totals().values()) == ["15", "19", "19"]
    assert [line[5] for line in course.upload(THIRD)[0][1:]] == ["90.00", "100.00", "100.00"]
    assert moodle_imports(*course.upload(), groups=groups) == got


def test_a_worksheet_in_another_language_comes_back_in_it(course):
    header = (
        "ID,Vollständiger Name,E-Mail,Status,Gruppe,Bewertung,Bestwertung,Änderbar,A,B,Kommentar"
    )
    people = (101, "Mita", "a@x.edu", {"comment": "Gut,\n„weiter“"}), (102, "Omar", "b@x.edu")
    sheet = worksheet(*people, header=header, word="Teilnehmer/in", most="15,00")
    course.grade("2.zip", moodle(Mita_101=NINE), *course.roster(sheet))
    lines, files = course.upload()
    assert lines[0] == header.split(",")
    assert [(line[0], line[5], line[-1][:13]) for line in lines[1:]] == [
        ("Teilnehmer/in101", "13,50", "Gut,\n„weiter“"),
        ("Teilnehmer/in102", "", ""),
    ]
    assert list(files) == [f"Mita_101_assignsubmission_file_/{NAME}.html"]


def test_a_name_cannot_steer_feedback_or_run_as_a_formula(course):
    sheet = worksheet((101, "=A_102_assignsubmission_file_/", "a@x.edu"), (102, "Omar", "b@x.edu"))
    files = {"=A 102 assignsubmission file _101_assignsubmission_file/a.ipynb": NINE}
    course.grade("2.zip", files, *course.roster(sheet))
    course.set(next(course.out.glob("feedback/*")).name, WAVE, 1)
    course.grade()
    lines, files = course.upload()
    got = moodle_imports(lines, files)
    assert (got[101][0], bool(got[101][2]), got[102]) == (100, True, [None, "", ""])
    assert lines[1][1].startswith("'=")


def test_two_sections_each_get_their_own_upload(course):
    course.grade("a.zip", moodle(Mita_1=TEN), *course.roster(worksheet((1, "Mita", "a@x.edu"))))
    course.grade("b.zip", moodle(Mita_2=SIX), *course.roster(worksheet((2, "Mita", "b@x.edu"))))
    course.answer("two people")
    assert course.totals() == {"Mita_1": "10", "Mita_2": "6"}
    assert moodle_imports(*course.upload())[1][0] == 100
    assert moodle_imports(*course.upload(tag="-2"))[2][0] == 60


def test_canvas_gets_one_column_and_files_under_their_own_names(course):
    markup = Work().write(WAVE, "wave_arrival = 5\n\n# <img src=x> $$")
    files = {
        f"roymita_11_9001_{FILE}": TEN,
        "roymita_LATE_12_9002_my_work.ipynb": markup,
        "team_1_14_9004_all.zip": zipped({FILE: SIX}),
        f"dasria_16_9005_{FILE}": TEN,
    }
    rows = course.grade("2.zip", files, *course.roster(CANVAS))
    assert (rows["roymita_12 2"], rows["khanzed_15 2"]) == (("9", "late"), ("", "missing"))
    course.answer(about="column")
    lines, feedback = course.upload()
    assert lines[0] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW 2 (71)"]
    assert [(line[1], line[-1]) for line in lines[1:]] == [
        ("11", "20.00"),
        ("12", "18.00"),
        ("14", "12.00"),
    ]

    # Canvas takes the first two numbers in a name for the student and their file.
    ids = {tuple([p for p in n.split("_") if p.isdigit()][:2]): c for n, c in feedback.items()}
    assert set(ids) == {("11", "9001"), ("12", "9002"), ("14", "9004"), ("16", "9005")}
    assert set(feedback) - set(files) == {"team1_14_9004_all.zip"}
    nbformat.validate(notebook := json.loads(ids["12", "9002"]))
    source = "".join(cell["source"] for cell in notebook["cells"])
    assert "Score: 9 out of 10" in words(source)
    assert not re.search(r"<img|\n|\$", source)
    assert b"Score: 6" in zipfile.ZipFile(io.BytesIO(ids["14", "9004"])).read(f"{NAME}.html")

    course.grade("3.zip", {f"roymita_11_9101_{FILE}": NINE_3})
    course.answer(about="column")
    assert [line[-1] for line in course.upload(THIRD)[0]] == ["HW 3 (72)", "9.00"]
    assert course.totals()["roymita_11"] == "19"


def test_a_canvas_column_is_asked_for_once(course):
    roster = CANVAS.replace("HW 2", "Essay 2").replace("HW 3", "Poster")
    course.grade("2.zip", {f"roymita_11_9001_{FILE}": NINE}, *course.roster(roster))
    assert (course.upload()[0], course.term().questions[0].suggested) == ([], None)
    course.answer("Poster")
    course.grade("2.zip", None, *course.roster(roster.replace("Poster", "Bellman")))
    assert [line[-1] for line in course.upload()[0]] == ["Bellman (72)", "9.00"]
    assert not course.asked()


@pytest.mark.parametrize(
    ("cells", "due", "status"),
    [
        ({"status": "Submitted for grading - 2 hours 5 mins late"}, [], "late"),
        ({"time": "Thursday, 1 October 2026, 11:59 PM"}, ["--due", "2026-10-01"], "ok"),
        ({"time": "Friday, 2 October 2026, 12:01 AM"}, ["--due", "2026-10-01"], "late"),
        ({"time": "শুক্রবার, ২ অক্টোবর ২০২৬, ৯:২৬ অপরাহ্ন"}, ["--due", "2026-10-02 21:00"], "late"),
        ({"time": "শুক্রবার, ২ অক্টোবর ২০২৬, ৯:২৬ পূর্বাহ্ন"}, ["--due", "2026-10-02 21:00"], "ok"),
    ],
)
def test_lateness_from_moodle(cells, due, status, course):
    roster = course.roster(worksheet((101, "Mita", "a@x.edu", cells)))
    assert course.grade("2.zip", moodle(Mita_101=TEN), *roster, *due) == {
        "Mita_101 2": ("10", status)
    }


IN_TIME = {"time": "Thursday, 1 October 2026, 9:00 PM"}
LATE = {"time": "Monday, 5 October 2026, 9:00 PM", "status": "Submitted - 3 days late"}
DUE = ["--due", "2026-10-01"]


def hand_in(course, work, cells, *options):
    roster = course.roster(worksheet((101, "Mita", "a@x.edu", cells))) if cells else []
    return course.grade("2.zip", moodle(Mita_101=work), *roster, *options)["Mita_101 2"]


@pytest.mark.parametrize("due", [[], DUE])
def test_lateness_stays_with_the_work(due, course):
    assert hand_in(course, SIX, IN_TIME, *due) == ("6", "ok")
    assert hand_in(course, PDF, LATE) == ("6", "no_notebook+kept")
    assert hand_in(course, TEN, LATE) == ("10", "late")
    assert hand_in(course, SIX, IN_TIME) == ("10", "late")
    assert "late" in words(course.feedback("Mita_101"))


def test_an_earlier_files_time_does_not_vouch_for_a_later_one(course):
    hand_in(course, SIX, IN_TIME, *DUE)
    hand_in(course, TEN, None)
    assert "The file is dated" in course.rows()["Mita_101 2"]["note"]


def test_a_time_that_cannot_be_read_is_flagged_and_erases_nothing(course, capsys):
    excel = {"time": "05/10/2026 21:00"}
    assert hand_in(course, TEN, excel, *DUE) == ("10", "undated")
    assert "To look at: 1 undated" in capsys.readouterr().out
    assert hand_in(course, TEN, {"time": LATE["time"]}) == ("10", "late")
    assert hand_in(course, TEN, excel) == ("10", "late")


@pytest.mark.parametrize("title", [NAME, "02 Bellman update"])
def test_a_canvas_column_with_its_name_is_certain_and_nobody_excused_is_sent(title, course):
    roster = course.roster(CANVAS.replace("HW 2", title))
    files = {f"roymita_11_9001_{FILE}": NINE, f"dasria_16_9005_{FILE}": TEN}
    course.grade("2.zip", files, *roster)
    assert [(line[1], line[-1]) for line in course.upload()[0][1:]] == [("11", "18.00")]


def test_a_canvas_column_that_only_starts_with_its_name_is_asked_about(course):
    roster = course.roster(CANVAS.replace("HW 2", f"{NAME} Essay"))
    course.grade("2.zip", {f"roymita_11_9001_{FILE}": NINE}, *roster)
    assert (course.asked(), course.upload()[0]) == (["column"], [])
    course.answer()
    assert "Essay" in course.upload()[0][0][-1]


def test_a_canvas_group_shares_its_mark_for_that_assignment_alone(course):
    def groups(*numbers):
        lines = "".join(f"Someone {n},{n},,,A,Team 1,5,\n" for n in numbers)
        header = "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id"
        return course.roster(f"{header}\n{lines}", "groups.csv")

    course.grade("all.zip", {"team1_14_9004_a.ipynb": SIX}, *course.roster(CANVAS), *groups(14, 15))
    course.grade("all.zip", {"team1_14_9008_a.ipynb": NINE_3}, *groups(11, 14))
    course.decide("--suggested")
    for name, numbers, grade in (NAME, ["14", "15"], "12.00"), (THIRD, ["11", "14"], None):
        lines = course.upload(name)[0][1:]
        assert [line[1] for line in lines] == numbers
        assert lines[0][-1] == lines[1][-1] == (grade or lines[0][-1])
    totals = course.totals()
    assert (totals["khanzed_15"], totals["roymita_11"]) == ("6", "9")
    assert not any("team" in student for student in totals)


def test_lateness_from_a_files_date(course):
    course.root.joinpath("2").mkdir()
    for name, day in ("mita", 1), ("omar", 3):
        (path := course.root / "2" / f"{name}.ipynb").write_bytes(bytes(TEN))
        os.utime(path, (datetime(2026, 10, day, 12).timestamp(),) * 2)
    rows = course.grade("2", None, "--due", "2026-10-02 09:00")
    assert rows == {"mita 2": ("10", "ok"), "omar 2": ("10", "late")}
    assert course.grade() == rows


def test_the_date_of_a_download_makes_nobody_late(course):
    rows = course.grade("2.zip", moodle(A_1=TEN, B_2=TEN, C_3=PDF), "--due", "2020-01-01")
    assert rows["A_1 2"] == ("10", "ok")
    assert "does not say when" in course.rows()["A_1 2"]["note"]
