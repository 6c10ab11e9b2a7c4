"""The grader knows, or it asks: who, which, when, and nothing lost."""

import os
import shutil
from dataclasses import replace
from datetime import datetime

import pytest
from grading.classroom import FILE, NAME, WAVE, Q, Work, folder, linux, table
from grading.term import NINE, NINE_3, SIX, TEN, TEN_3, THIRD, moodle, words, worksheet

from rlcourse.cli import main
from rlcourse.commands.grade import batch
from rlcourse.commands.grade.assignment import Question, course_assignments
from rlcourse.commands.grade.copies.evidence import find_copies
from rlcourse.commands.grade.results import views
from rlcourse.commands.grade.results.deciding import history
from rlcourse.commands.grade.results.decisions import LateRule
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.rows import term_of

pytestmark = linux
LIST = "name,id\nMita Roy,1805001\nOmar Ali,1805002\nZed Khan,1805003\n"
CLASSROOM = """\
Last Name,First Name,Email Address,HW 1,HW 2
Date,,,"Sep 24, 2026","Oct 1, 2026"
Points,,,100,100
Roy,Mita,mita@example.edu,80,
Khan,Zed,zed@example.edu,17,
Ali,Omar,omar@example.edu,75,
"""


def signed(work, typed):
    return Work().write(WAVE, work.source(WAVE)).add("set-up", f'student_id = "{typed}"')


def names(course):
    return {line["name"]: line["total"] for line in table(course.out / "term.csv")}


def dated(path, day):
    os.utime(path, (datetime(2026, 10, day, 12).timestamp(),) * 2)


# Who


@pytest.mark.parametrize(
    "name",
    [
        "Omar Ali",
        "ali_omar",
        "OmarAli",
        "Omar Ali HW2",
        "hw 2 - Omar Ali",
        "my answers - Omar Ali",
        f"{NAME} Omar Ali",
        "1805002",
        "hw2_1805002",
        "১৮০৫০০২",
        "omar 1805002",
    ],
)
def test_a_name_or_an_id_that_is_certain_asks_nothing(name, course):
    rows = course.grade("2", {f"{name}.ipynb": NINE, "Mita Roy.ipynb": TEN}, *course.roster(LIST))
    assert (rows["1805002 2"], course.asked()) == (("9", "ok"), [])


@pytest.mark.parametrize(
    "name",
    ["Omar Ali HW2 2026", "HW2 2026", "omar 2026 10 03", "omar", "Omar Ali Khan", "Omar 1805001"],
)
def test_a_doubtful_name_is_credited_to_nobody(name, course):
    roster = course.roster(f"{LIST}Ria Das,2026\n")
    rows = course.grade("2", {f"{name}.ipynb": NINE}, *roster)
    assert ({score for score, _ in rows.values()}, course.asked()) == ({""}, ["whose"])
    rows = course.decide(f"{course.term().questions[0].id}=1805002")
    assert {key: score for key, (score, _) in rows.items() if score} == {"1805002 2": "9"}


def test_a_short_number_tells_namesakes_apart_only_once_you_have_said_so(course):
    course.grade("2", {"Mita Roy 2.ipynb": NINE}, *course.roster("name,id\nMita Roy,1\nMita Roy,2"))
    assert course.term().questions[0].suggested.text == "Mita Roy (2)"
    course.answer()
    course.grade("3", {"Mita Roy 2.ipynb": TEN_3})
    assert (course.totals(), course.asked()) == ({"1": "0", "2": "19"}, [])


def test_an_answer_is_remembered_all_term_and_can_be_undone(course, capsys):
    course.grade("2", {"omar.ipynb": NINE}, *course.roster(LIST))
    assert "a) Omar Ali (1805002)  (suggested)" in capsys.readouterr().out
    course.answer()
    course.grade("3", {"omar.ipynb": TEN_3})
    assert course.totals()["1805002"] == "19"

    capsys.readouterr()
    course.decide("--list")
    (step,) = (line for line in capsys.readouterr().out.splitlines() if "belongs to" in line)
    course.decide("--undo", step.split()[0])
    assert (course.totals()["1805002"], course.asked()) == ("", ["whose", "whose"])
    assert not list(course.out.glob("feedback/*"))


def test_a_name_that_two_people_have_is_asked_about_each_week(course):
    course.grade("2", {"mita.ipynb": NINE}, *course.roster(f"{LIST}Mita Das,1805004\n"))
    course.answer("Mita Das")
    course.grade("3", {"mita.ipynb": TEN_3})
    assert course.asked() == ["whose"]


@pytest.mark.parametrize("files", [("Mita Roy", "Omar Ali"), ("1805001", "1805002")])
def test_swapped_ids_are_put_right_by_a_corrected_roster(files, course):
    swapped = "name,id\nMita Roy,1805002\nOmar Ali,1805001\nZed Khan,1805003\n"
    work = {f"{files[0]}.ipynb": TEN, f"{files[1]}.ipynb": SIX}
    course.grade("2", work, *course.roster(swapped))
    course.set(next(k[:-2] for k, v in course.scores().items() if v[0] == "6"), WAVE, 0.5, "Omar!")
    course.grade(None, None, *course.roster(LIST))
    assert (names(course)["Omar Ali"], course.asked()) == ("", ["roster"])
    course.answer()
    assert names(course) == {"Mita Roy": "10", "Omar Ali": "6.5", "Zed Khan": "0"}
    assert course.totals() == {"1805001": "10", "1805002": "6.5", "1805003": "0"}
    assert "Omar!" in course.feedback("1805002") and "Omar!" not in course.feedback("1805001")


def test_an_answer_that_rested_on_a_wrong_id_is_asked_again(course):
    course.grade("2", {"x 17.ipynb": TEN}, *course.roster("name,id\nMita,17\nOmar,18\n"))
    course.answer("Mita")
    course.grade(None, None, *course.roster("name,id\nMita,18\nOmar,17\n"))
    course.answer("corrects")
    assert course.term().questions[0].suggested.text == "Omar (17)"


def test_a_corrected_name_is_taken_and_a_corrected_id_keeps_its_marks(course):
    course.grade("2", {"Omar Aly.ipynb": NINE}, *course.roster(LIST.replace("Ali", "Aly")))
    course.grade(None, None, *course.roster(LIST))
    course.answer("corrects")
    assert names(course)["Omar Ali"] == "9"
    course.grade(None, None, *course.roster(LIST.replace("1805002", "1805009")))
    assert course.asked() == ["same_person"]
    course.answer()
    assert course.totals() == {"1805001": "0", "1805003": "0", "1805009": "9"}


def test_another_sections_roll_numbers_are_not_the_same_people(course):
    course.grade("a", {"Mita.ipynb": TEN}, *course.roster("name,roll\nMita,1\nOmar,2\n"))
    course.grade("b", {"Ria.ipynb": SIX}, *course.roster("name,roll\nRia,1\nZed,2\n"))
    assert course.asked() == ["roster"]
    course.answer()
    assert names(course) == {"Mita": "10", "Omar": "0", "Ria": "6", "Zed": "0"}


def test_a_newcomer_with_a_leavers_id_gets_none_of_their_marks(course):
    course.grade("2", {"Zed Khan.ipynb": NINE}, *course.roster(LIST))
    course.grade("3", {"Ria Das.ipynb": TEN_3}, *course.roster(LIST.replace("Zed Khan", "Ria Das")))
    assert (names(course)["Ria Das"], course.asked()) == ("", ["roster"])
    course.answer("other students")
    assert (names(course)["Zed Khan"], names(course)["Ria Das"]) == ("9", "10")


def test_addresses_that_change_places_swap_no_marks(course):
    first = worksheet((1, "Mita", "o@x.edu"), (2, "Omar", "m@x.edu"))
    course.grade("2.zip", moodle(Mita_1=TEN, Omar_2=SIX), *course.roster(first))
    second = worksheet((3, "Mita", "m@x.edu"), (4, "Omar", "o@x.edu"))
    course.grade("3.zip", moodle(Mita_3=TEN_3, Omar_4=NINE_3), *course.roster(second))
    assert course.asked() == ["roster"]
    course.answer()
    assert names(course) == {"Mita": "20", "Omar": "15"}


def test_a_changed_address_is_one_question_and_one_student(course):
    for week, work, address in (2, NINE, "old"), (3, TEN_3, "new"):
        sheet = worksheet((week * 100, "Mita", f"{address}@x.edu"), (week, "Omar", "o@x.edu"))
        course.grade(f"{week}.zip", moodle(**{f"Mita_{week}00": work}), *course.roster(sheet))
    assert (course.asked(), course.upload(THIRD)[0][1][5]) == (["same_person"], "")
    course.answer()
    assert course.totals() == {"Mita_200": "19", "Omar_2": "0"}
    assert table(course.out / "term.csv")[0]["email"] == "new@x.edu"


def test_a_spreadsheet_is_no_student(course, capsys):
    course.grade("2", {"mita.ipynb": TEN})
    midterm = folder(course.root, {"midterm.csv": LIST.encode()}) / "midterm.csv"
    assert main(["grade", str(midterm), "--out", str(course.out)]) == 2
    assert "--roster" in capsys.readouterr().err
    course.grade("2", {"midterm.csv": LIST.encode()})
    assert (course.totals(), course.asked()) == ({"mita": "10"}, ["whose"])
    assert course.answer() == {"mita 2": ("10", "ok")}


def test_a_column_of_marks_is_not_read_as_ids(course):
    course.grade("2", {"Mita.ipynb": TEN}, *course.roster("name,midterm\nMita,80\nOmar,75\n"))
    assert course.totals() == {"Mita": "10", "Omar": "0"}


@pytest.mark.parametrize("roster", ["", LIST])
@pytest.mark.parametrize("again", ["2", "2/Mita Roy.ipynb"])
def test_a_renamed_file_is_no_copy_of_itself(roster, again, course, monkeypatch):
    monkeypatch.setattr(batch, "find_copies", find_copies)
    own = Work("exercises").write(Q, "def q_value(*odd):\n    # my own words\n    return -7.25")
    options = course.roster(roster) if roster else []
    course.grade("2", {"work.ipynb": own, "work(1).ipynb": SIX}, *options)
    assert course.asked() == ["whose", "whose"]
    (course.root / "2/work.ipynb").rename(course.root / "2/Mita Roy.ipynb")
    rows = course.grade(again)
    assert (rows["1805001 2" if roster else "Mita Roy 2"], course.asked()) == (
        ("0", "ok"),
        ["whose"],
    )


def test_a_flat_folder_from_google_classroom_is_graded_by_typed_ids(course):
    files = {"work.ipynb": signed(NINE, "Omar@example.edu "), "work(1).ipynb": signed(TEN, "mita")}
    course.grade("2", files, *course.roster(CLASSROOM))
    assert (names(course), course.asked()) == (
        {"Mita Roy": "10", "Omar Ali": "9", "Zed Khan": "0"},
        [],
    )
    assert [line[::2] for line in course.upload()[0][1:]] == [
        ["Mita Roy", "10", "100"],
        ["Zed Khan", "", ""],
        ["Omar Ali", "9", "90"],
    ]


def test_typed_ids_need_no_roster(course):
    course.grade("2", {"work.ipynb": signed(NINE, "17"), "work(1).ipynb": signed(TEN, "১৮")})
    course.grade("3", {"work.ipynb": Work(name=THIRD).add("set-up", "student_id = 18")})
    assert course.totals() == {"17": "9", "18": "20"}


@pytest.mark.parametrize("second", ["1805001", "1805777", ""])
def test_an_id_that_is_typed_twice_or_wrongly_is_a_question(second, course):
    files = {"work.ipynb": signed(NINE, "1805001"), "work(1).ipynb": signed(TEN, second)}
    course.grade("2", files, *course.roster(LIST))
    assert course.asked() == ["whose"] * (1 + (second == "1805001"))


def test_a_name_and_a_typed_id_that_disagree_are_a_question(course):
    course.grade("2", {"Omar Ali.ipynb": signed(NINE, "1805001")}, *course.roster(LIST))
    assert [option.text[:4] for option in course.term().questions[0].options[:2]] == [
        "Omar",
        "Mita",
    ]


def test_canvas_anonymous_grading_and_then_the_names(course, monkeypatch):
    monkeypatch.setattr(batch, "find_copies", find_copies)
    roster = course.roster(f"Student,ID,Section,{NAME} (7)\nMita Roy,11,A,\nOmar Ali,12,A,\n")
    hidden = {"anon_aB3dE_9001_work.ipynb": NINE, "anon_zZ9zZ_9002_work.ipynb": SIX}
    course.grade("hidden.zip", hidden, *roster)
    lines, feedback = course.upload()
    assert (len(lines), set(feedback), course.asked()) == (1, set(hidden), [])
    assert "Score: 9" in words(feedback["anon_aB3dE_9001_work.ipynb"].decode())
    course.set("anon_aB3dE", WAVE, 0.5)

    rows = course.grade(
        "named.zip", {"roymita_11_9001_work.ipynb": NINE, "aliomar_12_9002_work.ipynb": SIX}
    )
    assert course.totals() == {"aliomar_12": "6", "roymita_11": "9.5"}
    assert not any("anon" in row["note"] for row in course.rows().values())
    assert not any("anonymous" in status for _, status in rows.values())
    assert [line[-1] for line in course.upload()[0][1:]] == ["9.50", "6.00"]


def test_a_whole_command_can_be_undone(course):
    course.grade("2", {"mita.ipynb": TEN})
    course.grade("other", {"zed.ipynb": TEN_3}, *course.roster(LIST))
    with batch.Ledger(course.out).locked() as ledger:
        step = history(ledger, term_of(ledger))[-1]
    assert "Read the roster roster.csv" in step.text
    assert course.decide("--undo", step.number) == {"mita 2": ("10", "ok")}


@pytest.mark.parametrize("roster", [LIST, f"Student,ID,Section,{NAME} (7)\nMita Roy,11,A,\n"])
def test_a_roster_that_was_given_again_outlives_the_undoing_of_its_first_command(roster, course):
    for name, work in ("wrong week", SIX), ("2", TEN):
        course.grade(name, {"Mita Roy.ipynb": work}, *course.roster(roster))
    with Ledger(course.out).locked() as ledger:
        step = history(ledger, term_of(ledger))[0].number
    course.decide("--undo", step)
    assert (names(course)["Mita Roy"], course.term().people.has_roster) == ("10", True)


# Which, and when


@pytest.mark.parametrize("paths", ["aaa", "abc", "aba"])
def test_work_that_is_handed_in_again_counts_again(paths, course):
    for day, path, work in zip((1, 2, 3), paths, (TEN, SIX, TEN), strict=True):
        sheet = worksheet((101, "Mita", "a@x.edu", {"time": f"{day} October 2026, 9:00 PM"}))
        rows = course.grade(f"{path}.zip", moodle(Mita_101=work), *course.roster(sheet))
    assert rows == {"Mita_101 2": ("10", "ok")}


@pytest.mark.parametrize("order", [("final", "early"), ("early", "final")])
def test_the_order_of_the_paths_decides_nothing(order, course):
    folder(course.root, {"early/mita.ipynb": SIX, "final/mita.ipynb": TEN})
    batch.grade([course.root / path for path in order], course.out)
    (question,) = course.term().questions
    assert (course.scores(), question.suggested) == ({"mita 2": ("", "question")}, None)
    assert course.answer("final")["mita 2"][0] == "10"


def test_an_older_file_put_back_in_a_folder_is_a_question(course):
    for work, day in (TEN, 5), (SIX, 1):
        dated(folder(course.root / "2", {"mita.ipynb": work}) / "mita.ipynb", day)
        course.grade("2")
    assert course.asked() == ["which"]


@pytest.mark.parametrize(("choice", "score"), [("a.ipynb", "6"), ("b.ipynb", "9")])
def test_notebooks_that_come_together_are_a_question(choice, score, course):
    files = {"mita/a.ipynb": SIX, "mita/b.ipynb": NINE, "omar/a.ipynb": TEN}
    assert course.grade("2", files) == {"mita 2": ("", "question"), "omar 2": ("10", "ok")}
    assert course.answer(choice)["mita 2"] == (score, "ok")
    assert choice in course.feedback("mita")
    assert course.grade("again", files)["mita 2"] == (score, "ok")


def test_notebooks_with_the_same_answers_ask_nothing(course):
    files = {"mita/a.ipynb": TEN, "mita/b.ipynb": Work().add("end", "print(1)")}
    assert course.grade("2", files) == {"mita 2": ("10", "ok")}


def test_a_mark_does_not_pass_to_the_other_notebook(course):
    course.grade("2", {"mita/a.ipynb": SIX, "mita/b.ipynb": TEN})
    course.answer("a.ipynb")
    choice = course.term().version
    course.set("mita", WAVE, 0.5)
    assert course.grade()["mita 2"] == ("6.5", "ok")
    with Ledger(course.out).locked() as ledger:
        steps = [step.number for step in history(ledger, term_of(ledger)) if step.number <= choice]
    course.decide("--undo", steps[-1])
    assert (course.answer("b.ipynb")["mita 2"], course.asked()) == (("", "question"), ["mark"])
    assert course.answer("Take the check's")["mita 2"] == ("10", "ok")


@pytest.mark.parametrize("beside", [{}, {"omar/a.ipynb": TEN}])
def test_a_students_three_tries_are_not_three_students(beside, course):
    files = {f"mita/try {n}.ipynb": work for n, work in enumerate([SIX, NINE, TEN], 1)}
    others = {"omar 2": ("10", "ok")} if beside else {}
    assert course.grade("2", files | beside) == {"mita 2": ("", "question")} | others
    assert course.answer("try 2") == {"mita 2": ("9", "ok")} | others


def test_no_penalty_rests_on_another_downloads_deadline(course):
    for name, due in ("mita", ["--due", "2026-10-01"]), ("omar", []):
        file = f"HW_{name}_attempt_2026-10-02-12-00-00_a.ipynb"
        course.grade(f"{name}.zip", {file: TEN}, *due)
    rows = course.add(LateRule(NAME, 20))
    assert (rows["mita 2"][0], rows["omar 2"][0], course.asked()) == ("8", "", ["late"])


def test_each_section_has_its_own_deadline(course):
    folder(course.root, {"a/mita.ipynb": TEN, "b/omar.ipynb": TEN})
    for path in course.root.glob("*/*.ipynb"):
        dated(path, 3)
    course.grade("a", None, "--due", "2026-10-01")
    rows = course.grade("b", None, "--due", "2026-10-05")
    assert rows == {"mita 2": ("10", "late"), "omar 2": ("10", "ok")}
    assert course.grade("a", None, "--due", "2026-10-04")["mita 2"] == ("10", "ok")


# Nothing lost


def test_a_mark_is_asked_about_when_its_question_is_worth_less(course, monkeypatch):
    old = course_assignments()[NAME]
    for points in 10, 2:
        questions = (*old.questions[:-1], Question(WAVE, points))
        monkeypatch.setitem(course_assignments(), NAME, replace(old, questions=questions))
        course.grade("2", {"mita.ipynb": SIX})
        if points == 10:
            course.set("mita", WAVE, 8)
    assert (course.scores(), course.totals()) == ({"mita 2": ("", "question")}, {"mita": ""})
    assert course.answer()["mita 2"] == ("7.6", "ok")


def test_a_mark_above_the_maximum_is_asked_about(course):
    course.grade("2", {"mita.ipynb": SIX})
    course.set("mita", WAVE, 8)
    assert course.grade() == {"mita 2": ("", "question")}
    assert course.answer("1 of 1") == {"mita 2": ("7", "ok")}


def visible(out):
    files = (path for path in out.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if ".rlcourse" not in path.parts}


@pytest.mark.parametrize("mishap", ["moved", "restored", "another's", "emptied"])
def test_results_that_the_ledger_cannot_account_for_are_left_alone(mishap, course, capsys):
    hidden, spare = course.out / ".rlcourse", course.root / "spare"
    course.grade("2", {"mita.ipynb": NINE})
    shutil.copytree(hidden, spare)
    course.set("mita", WAVE, 0.5)
    course.grade("3", {"mita.ipynb": TEN_3})
    right = shutil.move(hidden, course.root / "right")
    if mishap == "another's":
        batch.grade([course.root / "3", course.root / "2"], course.root / "other")
        shutil.copytree(course.root / "other/.rlcourse", hidden)
    elif mishap == "emptied":
        folder(hidden, {"ledger.db": b"", "seed.json": b"1"})
    elif mishap == "restored":
        shutil.copytree(spare, hidden)

    before = visible(course.out)
    for command in ["grade", str(course.root / "3"), "--out"], ["grade", "--out"], ["decide"]:
        assert main([*command, str(course.out)]) == 2
        assert "nothing was written" in capsys.readouterr().err
    assert visible(course.out) == before

    shutil.rmtree(hidden, ignore_errors=True)
    shutil.move(right, hidden)
    course.grade()
    assert course.totals() == {"mita": "19.5"}


@pytest.mark.parametrize("name", ["grades.csv", f"{NAME}.html"])
def test_a_file_that_is_held_open_is_named_and_loses_nothing(name, course, monkeypatch, capsys):
    def held_open(path, content, write=views._write):
        if path.name == name:
            raise PermissionError(13, "Permission denied", str(path))
        write(path, content)

    folder(course.root, {"2/mita.ipynb": NINE})
    with monkeypatch.context() as windows:
        windows.setattr(views, "_write", held_open)
        assert main(["grade", str(course.root / "2"), "--out", str(course.out)]) == 2
    said = capsys.readouterr().err
    assert f"{name} could not be written" in said and "close it" in said
    assert course.grade() == {"mita 2": ("9", "ok")}
    assert "Score: 9" in words(course.feedback("mita"))


def test_a_corrected_check_runs_the_work_again(tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "SOURCES", tmp_path)
    digests = set()
    for file, text in ("a.toml", "answer = 7"), ("a.toml", "answer = 8"), ("a.py", "pass"):
        (tmp_path / file).write_text(text, "utf-8")
        digests.add(batch.package_digest.__wrapped__())
    assert len(digests) == 3


def test_a_data_file_beside_a_notebook_can_be_read(course):
    work = Work().write(WAVE, "wave_arrival = int(open('data/n.csv').read())")
    files = {f"mita/{FILE}": work, "mita/data/n.csv": b"7", f"omar/{FILE}": NINE_3}
    assert course.grade("2", files)["mita 2"] == ("10", "ok")


@pytest.mark.parametrize("answer", ["nothing=a", "{id}=z", "{id}", "{id}=Nobody Here"])
def test_a_bad_answer_is_refused_and_decides_nothing(answer, course, capsys):
    course.grade("2", {"omar.ipynb": NINE, "mita.ipynb": TEN}, *course.roster(LIST))
    first, second = (question.id for question in course.term().questions)
    assert main(["decide", str(course.out), f"{first}=a", answer.format(id=second)]) == 2
    assert "answer" in capsys.readouterr().err
    assert course.asked() == ["whose", "whose"]
