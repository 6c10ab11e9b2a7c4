"""Moodle's groups, drafts, extensions and make-ups, and marks that are changed in the LMS."""

import pytest
from grading.classroom import NAME, WAVE, linux, table
from grading.term import NINE, NINE_3, SIX, TEN, THIRD, moodle, moodle_imports, words, worksheet

from rlcourse.commands.grade.results.decisions import LateRule, WorksheetFor

pytestmark = linux
FIRST, SECOND = "Thursday, 2 January 2020, 7:35 PM", "Saturday, 4 January 2020, 5:05 PM"
DUE = ["--due", "2020-01-03 20:05"]


def sheet(course, first=1, **cells):
    """A worksheet of Mita, Omar and Zed, with the cells that are given for each."""
    people = enumerate(["Mita", "Omar", "Zed"], first)
    lines = (
        (n, name, f"{name}@x.edu", {"time": FIRST} | cells.get(name, {})) for n, name in people
    )
    return course.roster(worksheet(*lines))


def graded(grade, **more):
    return {"grade": f"{grade:.2f}", "graded": "3 January 2020, 1:00 PM"} | more


def uploaded(course, tag=""):
    return [line[5] for line in course.upload(tag=tag)[0][1:]]


GROUPS = {"Mita": {"group": "Team B_2"}, "Omar": {"group": "Team B_2"}, "Zed": {"group": "দল ক"}}


def test_a_group_is_answered_under_the_groups_number(course):
    """The groups' ids are also the numbers of last week's participants, and of this week's."""
    course.grade("3.zip", moodle(Mita_1=NINE_3, Omar_2=NINE_3), *sheet(course))
    course.grade("2.zip", moodle(Team_B_2_2=NINE, দল_ক_4=SIX), *sheet(course, 4, **GROUPS))
    got = moodle_imports(*course.upload(), groups={2: [4, 5], 4: [6]})
    assert [grade for grade, _, _ in got.values()] == [90, 90, 60]
    assert ["Score: 9" in page for _, _, page in got.values()] == [True, True, False]
    assert "Mita" not in got[5][2] and "দল ক Score: 6" in got[6][2]
    assert course.totals() == {"Mita_1": "18", "Omar_2": "18", "Zed_3": "6"}


def test_an_older_moodles_group_is_answered_under_each_members_number(course):
    folders = {"Team B 2-Mita_1": NINE, "Team B 2-Omar_2": NINE, "দল ক-Zed_3": SIX}
    files = {f"{name}_assignsubmission_file_/a.ipynb": work for name, work in folders.items()}
    course.grade("2.zip", files, *sheet(course, **GROUPS))
    got = moodle_imports(*course.upload())
    assert [("Score: 9" in page, grade) for grade, _, page in got.values()] == [
        (True, 90),
        (True, 90),
        (False, 60),
    ]


def test_the_default_group_has_a_grade_and_no_file(course, capsys):
    files = moodle(Team_B_2_7=NINE) | {"Default group_assignsubmission_file/a.ipynb": SIX}
    course.grade("2.zip", files, *sheet(course, **GROUPS | {"Zed": {"group": "Default group"}}))
    assert (uploaded(course), len(course.upload()[1])) == (["90.00", "90.00", "60.00"], 1)
    assert "answer Zed_3" in capsys.readouterr().out


def test_groups_wait_for_their_own_worksheet(course):
    last_week = sheet(course)
    course.grade("3.zip", moodle(Mita_1=NINE_3), *last_week)
    course.grade("2.zip", moodle(Team_B_2_1=NINE, দল_ক_2=SIX), *last_week)
    assert course.asked() == ["whose", "whose"]
    assert not any(question.suggested for question in course.term().questions)
    course.grade(None, None, *sheet(course, 4, **GROUPS))
    course.answer(about="Which worksheet")
    assert (uploaded(course), course.asked()) == (["90.00", "90.00", "60.00"], [])


def test_a_mark_changed_in_moodle_is_kept(course):
    course.grade("2.zip", moodle(Mita_1=SIX, Omar_2=NINE), *sheet(course))
    changed = graded(85, comment="-20% late ")
    for _ in range(2):
        course.grade(None, None, *sheet(course, Mita=changed, Omar=graded(90), Zed=graded(0)))
        assert course.totals() == {"Mita_1": "8.5", "Omar_2": "9", "Zed_3": "0"}
        assert uploaded(course) == ["85.00", "90.00", "0.00"]
        assert course.upload()[0][1][-1] == "-20% late "
        course.grade("2.zip", None, *sheet(course))  # the first worksheet again
    assert "Score: 8.5" in words(course.feedback("Mita_1"))


def test_our_own_mark_in_moodle_gives_way_to_our_next(course):
    course.grade("2.zip", moodle(Mita_1=SIX), *sheet(course))
    course.set("Mita_1", WAVE, 1)
    course.grade(None, None, *sheet(course, Mita=graded(60)))
    assert (uploaded(course)[0], course.asked()) == ("70.00", [])


@pytest.mark.parametrize(("choice", "grade"), [("keeps", "85.00"), ("takes", "70.00")])
def test_a_mark_changed_on_both_sides_is_a_question(choice, grade, course):
    course.grade("2.zip", moodle(Mita_1=SIX), *sheet(course))
    course.grade(None, None, *sheet(course, Mita=graded(85)))
    course.set("Mita_1", WAVE, 1)
    assert course.grade()["Mita_1 2"] == ("", "question")
    assert uploaded(course)[0] == "85.00"
    course.answer(choice)
    assert uploaded(course)[0] == grade


def test_a_mark_put_back_to_our_earlier_one_is_a_question(course):
    course.grade("2.zip", moodle(Mita_1=SIX), *sheet(course))
    course.set("Mita_1", WAVE, 1)
    course.grade()
    course.grade(None, None, *sheet(course, Mita=graded(60, graded="1 May 2099, 1:00 PM")))
    assert course.asked() == ["lms_mark"]


def test_a_mark_changed_in_canvas_is_kept(course):
    export = (
        f"Student,ID,Section,{NAME} (7)\nPoints Possible,,,20\nMita,11,A,{{}}\nOmar,12,A,{{}}\n"
    )
    files = {"mita_11_9001_a.ipynb": SIX, "omar_12_9002_a.ipynb": NINE}
    course.grade("2.zip", files, *course.roster(export.format("", "")))
    course.grade(None, None, *course.roster(export.format("15.00", "18.00")))
    assert course.totals() == {"mita_11": "7.5", "omar_12": "9"}
    assert [line[1] for line in course.upload()[0][1:]] == ["12"]


def test_canvas_zero_for_missing_work_does_not_hide_the_work(course):
    export = f"Student,ID,Section,{NAME} (7)\nMita,11,A,0.00\n"
    course.grade("2.zip", {"mita_LATE_11_9001_a.ipynb": SIX}, *course.roster(export))
    assert course.answer("takes")["mita_11 2"] == ("6", "late")


@pytest.mark.parametrize(
    ("grade", "most", "score"),
    [("7.125", "10.000", "7.125"), ("8,50000", "10,00000", "8.5"), ("500.00", "1,000.00", "5")],
)
def test_a_grade_is_read_with_any_number_of_decimals(grade, most, score, course):
    course.grade("2.zip", moodle(Mita_1=SIX), *sheet(course, Mita={"most": most}))
    course.grade(None, None, *sheet(course, Mita=graded(0) | {"grade": grade, "most": most}))
    assert course.totals()["Mita_1"] == score


def test_a_grade_that_is_no_number_is_not_overwritten(course, capsys):
    course.grade("2.zip", moodle(Mita_1=SIX), *sheet(course, Mita={"grade": "B+"}))
    assert uploaded(course)[0] == "B+"
    assert "Mita_1 keeps the LMS's grade" in capsys.readouterr().out


def test_the_comment_says_what_to_mend_and_keeps_what_is_there(course):
    course.grade("2.zip", moodle(Mita_1=SIX, Omar_2=TEN), *sheet(course, Mita={"comment": "Hi."}))
    comments = [line[-1] for line in course.upload()[0][1:]]
    assert comments[0].startswith("Hi. [rlcourse: Look again at sweep_until_settled, wave_arrival.")
    assert comments[1:] == ["", ""]
    again = {"comment": f"{comments[0]} See me.", "time": SECOND}
    course.grade("b.zip", moodle(Mita_1=TEN), *sheet(course, Mita=again))
    assert course.upload()[0][1][-1] == "Hi. See me."


def test_a_corrected_surname_is_taken(course):
    for name in "Arif Chowdury", "Arif Chowdhury":
        roster = course.roster(worksheet((9, name, "a@x.edu")))
        course.grade("2.zip", moodle(Arif_Chowdury_9=NINE), *roster)
    assert [list(line.values())[:2] for line in table(course.out / "term.csv")] == [
        ["Arif Chowdhury_9", "Arif Chowdhury"]
    ]


@pytest.mark.parametrize("was_given", [True, False])
def test_an_old_worksheet_brings_back_no_spelling_and_no_grade(was_given, course):
    old = course.roster(worksheet((9, "Arif Chowdury", "a@x.edu", {"time": FIRST})), "old.csv")
    new = worksheet((9, "Arif Chowdhury", "a@x.edu", graded(85, time=FIRST)))
    course.grade("2.zip", moodle(Arif_Chowdury_9=NINE), *(old if was_given else ()))
    course.grade(None, None, *course.roster(new))
    course.grade(None, None, *old)
    assert list(table(course.out / "term.csv")[0].values())[1:] == [
        *("Arif Chowdhury", "a@x.edu"),
        *("8.5", "8.5"),
    ]
    assert uploaded(course) == ["85.00"]


@pytest.mark.parametrize(
    ("time", "name"), [(FIRST, "Chowdhury"), ("1 May 2020, 1:00 PM", "Chowdury")]
)
def test_another_weeks_worksheet_undoes_a_correction_only_if_it_is_newer(time, name, course):
    for spelling, when in ("Chowdury", FIRST), ("Chowdhury", SECOND):
        roster = course.roster(worksheet((9, spelling, "a@x.edu", {"graded": when})))
        course.grade("2.zip", moodle(Chowdury_9=NINE), *roster)
    third = course.roster(worksheet((19, "Chowdury", "a@x.edu", {"time": time})))
    course.grade("3.zip", moodle(Chowdury_19=NINE_3), *third)
    assert [(line["name"], line["total"]) for line in table(course.out / "term.csv")] == [
        (name, "18")
    ]


def test_an_old_export_from_canvas_brings_back_no_spelling_and_no_grade(course):
    export = f"Student,ID,Section,{NAME} (7)\n{{}},11,A,{{}}\n".format
    course.grade("2.zip", {"mita_11_9001_a.ipynb": SIX}, *course.roster(export("Mita", "")))
    for name, grade in ("Mita", "6"), ("Mitaa", "8"):
        course.grade(None, None, *course.roster(export(name, grade)))
    course.grade("2.zip", None, *course.roster(export("Mita", "6")))
    assert (course.asked(), course.upload()[0][1:]) == (["lms_mark"], [])
    course.answer("keeps")
    assert (course.row("mita_11").person.name, course.totals()) == ("Mitaa", {"mita_11": "8"})


def test_another_sites_worksheet_renames_nobody(course):
    course.grade("a.zip", moodle(Mita_1=TEN, Omar_2=NINE), *sheet(course))
    other = worksheet((1, "Ria", "r@y.edu"), (2, "Sam", "s@y.edu"))
    course.grade("b.zip", moodle(Ria_1=SIX), *course.roster(other))
    assert (course.asked(), course.totals()["Ria_1"]) == (["worksheet"], "")
    assert course.totals()["Mita_1"] == "10"
    course.answer()
    assert (uploaded(course), uploaded(course, "-2")) == (["100.00", "90.00", ""], ["60.00", ""])

    changed = worksheet((1, "Ria", "r@y.edu", graded(100)), (2, "Sam", "s@y.edu"))
    course.grade(None, None, *course.roster(changed))
    totals = {"Mita_1": "10", "Omar_2": "9", "Zed_3": "0", "Ria_1": "10", "Sam_2": "0"}
    assert (course.totals(), course.asked()) == (totals, [])


def test_a_namesake_with_the_same_number_on_another_site_replaces_nothing(course):
    for site, work in ("x", TEN), ("y", SIX):
        roster = course.roster(worksheet((1, "Mita", f"m@{site}.edu")))
        course.grade(f"{site}.zip", moodle(Mita_1=work), *roster)
    course.answer("another Moodle site", about="for one assignment")
    course.answer("two people")
    assert (uploaded(course), uploaded(course, "-2")) == (["100.00"], ["60.00"])


def test_a_namesakes_folder_is_a_question_if_the_worksheet_does_not_fit_the_download(course):
    course.grade("x.zip", moodle(Mita_1=TEN), *sheet(course))
    other_site = worksheet((11, "Mita", "m@y.edu"), (12, "Sam", "s@y.edu"))
    course.grade("y3.zip", moodle(Mita_11=NINE_3), *course.roster(other_site))
    course.answer("two people")
    course.grade("y2.zip", moodle(Mita_1=SIX, Sam_2=NINE))
    assert course.asked() == ["whose"]
    assert "6" not in course.totals().values()


def test_a_doubted_folder_is_late_and_is_uploaded_once_it_is_said_to_be_hers(course):
    late = {"status": "Submitted for grading - 1 day late", "time": SECOND}
    course.grade("x.zip", moodle(Omar_2=NINE), *sheet(course, Mita=late))
    course.grade(None, None, *course.roster(worksheet((1, "Mita", "m@y.edu")), "y.csv"))
    course.answer("another Moodle site", about="for one assignment")
    course.answer("two people")
    course.add(LateRule(NAME, 20))
    course.grade("late.zip", moodle(Mita_1=TEN))
    course.answer("Mita@x.edu")
    assert (course.asked(), uploaded(course)) == ([], ["80.00", "90.00", ""])


def test_a_late_download_from_two_sections_asks_nothing(course):
    section = course.roster(worksheet((4, "Ria", "r@x.edu"), (5, "Sam", "s@x.edu")), "b.csv")
    course.grade("2.zip", moodle(Ria_4=NINE), *sheet(course), *section)
    course.grade("late.zip", moodle(Mita_1=TEN, Sam_5=SIX))
    assert (course.asked(), uploaded(course)) == ([], ["100.00", "", ""])


def test_the_worksheet_shows_that_a_new_student_is_a_renamed_one(course):
    course.grade("2.zip", moodle(Mita_1=TEN), *sheet(course))
    course.grade("3.zip", moodle(Mita_Das_11=NINE_3, Omar_12=NINE_3))
    course.answer("A new student")
    people = (11, "Mita Das", "Mita@x.edu"), (12, "Omar", "Omar@x.edu")
    course.grade(None, None, *course.roster(worksheet(*people)))
    assert (course.totals(), course.asked()) == ({"Mita_1": "19", "Omar_2": "9", "Zed_3": "0"}, [])


def test_a_name_that_has_been_explained_is_not_new(course):
    roster = course.roster("name,email\nMita,m@x.edu\nOmar,o@x.edu\nRobert Khan,r@x.edu\n")
    course.grade("2.zip", moodle(Mita_1=TEN, Omar_2=NINE, Bob_Khan_3=SIX), *roster)
    course.answer("Robert")
    course.grade("3.zip", moodle(Bob_Khan_13=NINE_3))
    assert course.asked() == []


def test_a_known_name_among_strangers_is_a_question(course):
    course.grade("2.zip", moodle(Mita_1=TEN), *sheet(course))
    course.grade("other.zip", moodle(Mita_21=NINE_3, Ria_22=NINE_3, Sam_23=NINE_3))
    assert (course.asked(), course.totals()["Mita_1"]) == (["whose"] * 3, "")


@pytest.mark.parametrize("number", [1, 21], ids=["the worksheet's number", "another number"])
def test_a_known_name_beside_one_stranger_is_a_question(course, number):
    course.grade("2.zip", moodle(Mita_1=TEN), *sheet(course))
    course.grade("other.zip", moodle(**{f"Mita_{number}": SIX, "Ria_22": NINE}))
    assert (course.asked(), course.totals()["Mita_1"]) == (["whose"] * 2, "")


def test_a_new_name_and_address_under_one_number_is_a_question(course):
    course.grade("2.zip", moodle(Mita_1=TEN, Omar_2=NINE), *sheet(course))
    people = (1, "Mita Das", "das@x.edu"), (2, "Omar", "Omar@x.edu"), (3, "Zed", "Zed@x.edu")
    course.grade(None, None, *course.roster(worksheet(*people)))
    assert (course.asked(), uploaded(course)) == (["worksheet"], ["", "", ""])
    course.answer()
    assert course.totals() == {"Mita Das_1": "10", "Omar_2": "9", "Zed_3": "0"}


def test_a_changed_address_is_asked_about_beside_another_sites_worksheet(course):
    course.grade("b.zip", moodle(Ria_1=NINE), *course.roster(worksheet((1, "Ria", "Ria@y.edu"))))
    course.grade("a.zip", moodle(Mita_1=TEN, Omar_2=NINE), *sheet(course))
    course.answer("another Moodle site")
    people = (1, "Mita", "roy@x.edu", graded(85)), (2, "Omar", "ali@x.edu"), (3, "Zed", "Zed@x.edu")
    course.grade(None, None, *course.roster(worksheet(*people)))
    course.decide("--suggested")
    assert (course.asked(), course.totals()["Mita_1"]) == ([], "8.5")


def test_a_name_corrected_to_another_students_is_a_question(course):
    course.grade("a.zip", moodle(Mita_1=TEN, Omar_2=NINE), *sheet(course))
    course.grade("b.zip", moodle(Mitu_7=SIX), *course.roster(worksheet((7, "Mitu", "m@y.edu"))))
    corrected = course.roster(worksheet((17, "Mita", "m@y.edu")))
    course.grade("c.zip", moodle(Mita_17=NINE_3), *corrected)
    course.answer("same students", about="correct")
    assert course.asked() == ["same_person"]
    course.answer()
    totals = course.totals()
    assert (course.asked(), totals["Mita_1"], totals["Mitu_7"]) == ([], "10", "15")


def test_a_worksheet_for_two_assignments_takes_ones_marks_and_keeps_moodles(course):
    files = moodle(Mita_1=SIX, Omar_2=SIX)
    files |= {path.replace("work", "third"): NINE_3 for path in files}
    course.grade("both.zip", files, *sheet(course))
    assert (course.asked(), course.upload()[0], course.upload(THIRD)[0]) == (["worksheet"], [], [])
    course.answer(NAME)
    course.grade(None, None, *sheet(course, Mita=graded(85), Omar=graded(60)))
    assert (uploaded(course), course.totals()["Mita_1"]) == (["85.00", "60.00", ""], "17.5")
    assert (course.upload(THIRD)[0], len(course.upload(THIRD)[1])) == ([], 2)

    course.add(WorksheetFor(course.term().dropboxes[0].number, THIRD))
    assert [line[5] for line in course.upload(THIRD)[0][1:]] == ["85.00", "90.00", ""]


def test_a_make_up_has_one_grade_and_renames_nobody(course):
    course.grade("2.zip", moodle(Mita_1=SIX, Omar_2=NINE), *sheet(course))
    course.grade("makeup.zip", moodle(Zed_13=TEN), *sheet(course, 11))
    assert course.totals() == {"Mita_1": "6", "Omar_2": "9", "Zed_3": "10"}
    assert (uploaded(course), uploaded(course, "-2")) == (
        ["60.00", "90.00", ""],
        ["", "", "100.00"],
    )
    assert len(course.upload(tag="-2")[1]) == 1

    course.grade("makeup.zip", moodle(Mita_11=NINE, Zed_13=TEN), *sheet(course, 11))
    assert course.asked() == ["which"]


def test_an_extension_in_moodle_is_honoured(course):
    def until(day):
        status = f"Submitted for grading - Extension granted until: {day} January 2020, 8:05 AM"
        return {"status": status, "time": SECOND}

    roster = sheet(course, Mita=until(5), Omar=until(4), Zed={"time": SECOND})
    rows = course.grade("2.zip", moodle(Mita_1=TEN, Omar_2=TEN, Zed_3=TEN), *roster, *DUE)
    assert [status for _, status in rows.values()] == ["ok", "late", "late"]


@pytest.mark.parametrize("due", [[], DUE])
@pytest.mark.parametrize("status", ["Reopened", "Submitted for grading"])
def test_punctual_work_that_is_reopened_is_not_late(status, due, course):
    course.grade("2.zip", moodle(Mita_1=TEN, Omar_2=SIX), *sheet(course), *due)
    roster = sheet(course, Mita={"status": f"{status} - 1 day late", "time": SECOND})
    files = moodle(Omar_2=SIX) | ({} if status == "Reopened" else moodle(Mita_1=TEN))
    assert course.grade("b.zip", files, *roster)["Mita_1 2"] == ("10", "ok")


@pytest.mark.parametrize(("choice", "row"), [("Count", ("9", "ok")), ("Leave", ("", "missing"))])
def test_a_draft_is_a_question(choice, row, course):
    course.grade(
        "2.zip", moodle(Mita_1=NINE), *sheet(course, Mita={"status": "Draft (not submitted)"})
    )
    assert (course.asked(), uploaded(course)[0], course.upload()[1]) == (["draft"], "", {})
    assert course.answer(choice)["Mita_1 2"] == row
    rows = course.grade(None, None, *sheet(course, Mita={"time": SECOND}))
    assert rows["Mita_1 2"] == ("9", "ok")


SUBMITTED, DRAFT = "জমা দেওয়া হয়েছে", "খসড়া (জমা হয়নি)"


def in_bengali(course, *cells):
    header = "শনাক্তকারী,পুরো নাম,ইমেইল,অবস্থা,দল,গ্রেড,সর্বোচ্চ,বদলানো যায়,জমার সময়,গ্রেডের সময়,মন্তব্য"
    people = enumerate(zip(["Mita", "Omar", "Zed"], cells, strict=False), 1)
    usual = {"status": SUBMITTED, "time": FIRST}
    lines = ((n, name, f"{name}@x.edu", usual | own) for n, (name, own) in people)
    return course.roster(worksheet(*lines, header=header, word="অংশগ্রহণকারী "))


def test_a_bengali_status_is_asked_about_once(course):
    roster = in_bengali(course, {}, {}, {"status": "কিছু জমা নেই", "time": "-"})
    course.grade("2.zip", moodle(Mita_1=TEN, Omar_2=SIX), *roster)
    assert (uploaded(course), course.asked()) == (["", "", ""], ["draft"])
    course.answer("is submitted")
    assert (uploaded(course), course.asked()) == (["100.00", "60.00", ""], [])


def test_a_lone_draft_in_a_bengali_worksheet_does_not_count_unasked(course):
    roster = in_bengali(course, {"status": DRAFT})
    assert course.grade("2.zip", moodle(Mita_1=TEN), *roster) == {"Mita_1 2": ("", "question")}
    course.answer("is a draft")
    assert course.answer("Leave") == {"Mita_1 2": ("", "missing")}


def test_a_draft_in_a_bengali_worksheet_does_not_count_unasked(course):
    roster = in_bengali(course, {}, {"status": DRAFT}, {})
    course.grade("2.zip", moodle(Mita_1=TEN, Omar_2=SIX, Zed_3=NINE), *roster)
    assert (uploaded(course), len(course.asked())) == (["", "", ""], 2)
    course.answer("is submitted", about=SUBMITTED)
    course.answer("is a draft", about=DRAFT)
    assert (uploaded(course), course.asked()) == (["100.00", "", "90.00"], ["draft"])
    assert course.answer("Leave")["Omar_2 2"] == ("", "missing")


@pytest.mark.parametrize("due", [[], DUE])
def test_no_penalty_rests_on_a_status_that_cannot_be_read(due, course):
    extended = {"status": f"{SUBMITTED} - সময় বাড়ানো হয়েছে: ৫ জানুয়ারি ২০২০", "time": SECOND}
    roster = in_bengali(course, extended, {})
    course.grade("2.zip", moodle(Mita_1=TEN, Omar_2=SIX), *roster, *due)
    rows = course.answer("is submitted")
    assert list(rows.values()) == [("10", "undated"), ("6", "ok")]
    course.add(LateRule(NAME, 20))
    assert (uploaded(course), course.asked()) == (["", "60.00"], ["late"])
    assert course.answer("Not late")["Mita_1 2"] == ("10", "ok")


def test_no_page_goes_under_a_participants_number_that_may_be_a_groups(course):
    roster = in_bengali(course, {"group": "ক"}, {"group": "খ"})
    course.grade("by mail", {"Mita.ipynb": TEN, "Omar.ipynb": SIX}, *roster)
    assert (uploaded(course), course.upload()[1]) == (["100.00", "60.00"], {})


def test_an_outdated_download_with_a_fresh_worksheet_misdates_nothing(course):
    course.grade("a.zip", moodle(Mita_1=TEN), *sheet(course), *DUE)
    fresh = sheet(course, Mita={"time": SECOND})
    assert course.grade("a.zip", None, *fresh)["Mita_1 2"] == ("", "question")
    assert course.answer("for now")["Mita_1 2"] == ("10", "ok")
    assert course.grade("b.zip", moodle(Mita_1=SIX), *fresh)["Mita_1 2"] == ("6", "late+replaced")


def test_anonymous_marking_joins_the_class_when_the_names_are_shown(course):
    course.grade("3.zip", moodle(Mita_1=NINE_3), *sheet(course))
    hidden = "Identifier,Status,Grade,Maximum grade,Last modified (grade)\nParticipant 4,,,100,-\n"
    course.grade("2.zip", moodle(Participant_4=SIX), *course.roster(hidden))
    assert (course.upload()[0][1][2], course.asked()) == ("60.00", [])
    course.grade(None, None, *sheet(course, 4))
    assert course.totals() == {"Mita_1": "15", "Omar_2": "0", "Zed_3": "0"}
    assert course.row("Mita_1", THIRD).score == 9
