"""An instructor's own assignment: the master, the handout, and the marks."""

import io
import json
import re
import shlex

import nbformat
import numpy as np
import pytest
from grading.classroom import WAVE, Q, Work, linux, passed, zipped
from grading.homework import (
    EXAMPLES,
    FOREVER,
    MANUAL,
    File,
    assigned,
    in_a_new_folder,  # noqa: F401
    marked,
    master,
    opened,
    said,
)
from grading.term import Course, moodle, moodle_imports, worksheet

import rlcourse as rl
from rlcourse import bank
from rlcourse.bank import drills
from rlcourse.cli import main
from rlcourse.commands.grade.intake.data_files import MAX_DATA, data_for
from rlcourse.commands.grade.intake.recognise import recognise
from rlcourse.commands.grade.masters import assignment_in
from rlcourse.messages import speaking
from rlcourse.notebook import handout

pytestmark = pytest.mark.usefixtures("in_a_new_folder")

RIGHT = "def forever(reward, gamma):\n    return reward / (1 - gamma)"


def test_every_exercise_and_drill_can_be_set(tmp_path, capsys):
    assert main(["new", "all", *bank.assignments(), *drills.all_drills(), "--lang", "bn"]) == 0
    work = assigned(tmp_path / "all.ipynb")
    nbformat.validate(work.document)
    exercises = [e.id for found in bank.assignments().values() for e in found]
    assert {*exercises, *drills.all_drills()} <= {cell["id"] for cell in work.cells}
    assert "../" not in bytes(work).decode()
    homework = opened(work)["homework"]
    right = {name: bank.find(name) for name in exercises if not bank.find(name).cases}
    for name, drill in drills.all_drills().items():
        assert repr(homework.show(name, 7))
        right[name] = drill.exercise(handout.drill_seed("all", name, "7"))
    for name, exercise in right.items():
        assert said(capsys, name, exercise.reference()).startswith("●")


@pytest.mark.parametrize("options", [[], ["--lang", "en"], ["--lang", "bn"]])
def test_a_new_master_can_be_assigned_as_it_is(options, tmp_path):
    assert main(["new", "hw", "function", "function", "value", "written", *options]) == 0
    text = bytes(assigned(tmp_path / "hw.ipynb")).decode()
    assert ("A fixed pay" in text, "বাঁধা মজুরি" in text) == ("bn" not in options, "en" not in options)
    assert "fixed_pay_2" in text
    assert not re.search("PRIVATE|SOLUTION|model answer|নমুনা|range", text)


@linux
def test_an_instructor_can_ask_for_a_world(tmp_path, capsys):
    build = "def stall(pay):\n    return rl.MDP.from_table({'in': {'sell': [(1, 'in', pay)]}})\n"
    path = master(tmp_path, build + "rl.ask.function(stall, 2, cases=[1], hidden=[5])")
    work = assigned(path).write("stall", build.replace("'in'", "0"))
    assert said(capsys, "stall", opened(work)["stall"]).startswith("✓")
    assert passed(marked(work, path)) == {"stall"}


@linux
@pytest.mark.parametrize("name", ["flip_slip", "world_kinds", "obstacle_effect", "late_switch"])
def test_an_exercise_brings_what_it_needs_from_its_notebook(name, tmp_path):
    path = master(tmp_path, f'rl.ask.exercise("{name}", points=2.5)')
    lesson = next(n for n, found in bank.assignments().items() if bank.find(name) in found)
    result = marked(assigned(path).write(name, Work(name=lesson).source(name)), path)
    assert (passed(result), result.errors) == ({name}, [])
    assert "2.5" in result.marks[0].text


def test_a_handout_holds_no_answer_or_hidden_case(tmp_path):
    path = master(
        tmp_path,
        "md:Why?\n### BEGIN SOLUTION\nLEAK\n### END SOLUTION\nBe brief.\n<!-- begin solution -->\n"
        "LEAK ![](attachment:a.png)\n<!-- end solution -->",
        'rl.ask.written("why", 4)  # LEAK',
        "md:**PRIVATE** LEAK",
        "# PRIVATE\ndef LEAK(x):\n    return x + 31337",
        "print('shown')\n### BEGIN HIDDEN TESTS\nLEAK(1)\n### END HIDDEN TESTS",
        'def f(x):\n    """A start."""\n    ### BEGIN SOLUTION\n    return LEAK(x) * 0 + x\n'
        "    ### END SOLUTION",
        "rl.ask.function(f, 1, cases=[1], hidden=[4242], mistakes={'No': lambda x: -LEAK(x) // 9})",
        "rl.ask.value('v', 0.8675309, 1, mistakes={'LEAK': 0.5551212})",
    )
    edited = File(path)
    edited.cells[1]["attachments"] = {"a.png": {"image/png": "LEAK"}}
    edited.cells[5] |= {"outputs": [{"text": "LEAK"}], "metadata": {"note": "LEAK"}}
    edited.document["metadata"]["widgets"] = "LEAK"
    edited.save()
    text = bytes(assigned(path)).decode()
    assert not re.findall("LEAK|31337|4242|8675309|5551212", text)
    assert all(kept in text for kept in ("Why?", "Be brief.", "shown", "A start."))


def function(extra, body="x", cases="[1, 2]"):
    return f"def f(x):\n    return {body}\nrl.ask.function(f, 1, cases={cases}, {extra})"


REFUSED = {
    "ZeroDivisionError": ["1 / 0"],
    "fails on the case (0,): ZeroDivisionError": [function("hidden=[0]", "1 / x")],
    "gives no result": [function("hidden=[3]", "None")],
    "fails its own check": [function("hidden=[3]", "np.random.random()")],
    "needs hidden cases": [function("")],
    "among the visible": [function("hidden=[2]")],
    "passes the check": [function("hidden=[-3], mistakes={'Sign.': abs}")],
    "cannot be handed out": [function("hidden=[len]")],
    "given f, which is secret": [
        "def f(x): return x",
        "rl.ask.function(f, 1, cases=[1], hidden=[2])",
    ],
    "given later, which is secret": ["later = [7, 8]", function("hidden=later")],
    "given best, which is secret": ["best = 1 / 3", "rl.ask.value('v', best, 1)"],
    "no END": ["md:### BEGIN SOLUTION\n42", "rl.ask.written('w', 1)"],
    "students would get NameError": ["# PRIVATE\nn = 3", "print(n)", "rl.ask.written('w', 1)"],
    "not set": ["md:rl.ask.value('v', 42, 1)", "rl.ask.written('w', 1)"],
    "has the id w too": ["rl.ask.written('w', 1)", "rl.ask.written('w', 1)"],
    "above 0": ["rl.ask.written('w', '3')"],
    "0 would pass for v": ["rl.ask.value('v', [0.004, 0], 1, tolerance=0.01)"],
    "0 would pass for f": [function("hidden=[3]", "x * 1e-8")],
    'Did you mean "sweep"': ["rl.ask.exercise('swep')"],
    "Your answer fails": [
        f"### BEGIN SOLUTION\n{WAVE} = 5\n### END SOLUTION",
        f"rl.ask.exercise('{WAVE}')",
    ],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_assign_refuses_with_the_cell_and_the_cause(cause, tmp_path, capsys):
    assert main(["assign", str(master(tmp_path, *REFUSED[cause])), "--out", "out"]) == 2
    error = capsys.readouterr().err
    assert cause in error
    assert re.search(r"hw.ipynb, cell [23] from the top", error)
    assert not (tmp_path / "out").exists()


def test_no_command_writes_over_a_master(tmp_path):
    assert main(["new", "hw"]) == 0
    before = (tmp_path / "hw.ipynb").read_bytes()
    assert main(["new", "hw", "sweep"]) == main(["assign", "hw.ipynb", "--out", "."]) == 2
    assert (tmp_path / "hw.ipynb").read_bytes() == before
    assert main(["assign", str(assigned(tmp_path / "hw.ipynb").path), "--out", "again"]) == 2


def test_a_students_check_names_mistakes_and_gives_hints(tmp_path, capsys):
    opened(assigned(master(tmp_path, *EXAMPLES)))
    assert said(capsys, "forever", lambda r, g: r / (1 - g)).startswith("✓")
    assert "first reward counts in full" in said(capsys, "forever", lambda r, g: g * r / (1 - g))
    assert rl.last_case() == [1, 0.5]
    assert "Marks: 5" in said(capsys, Q, solved_q_value)
    rl.hint("forever")
    with speaking("bn"):
        rl.hint("first_reward")
    assert re.search("(?s)After one move.*প্রথম চালটা", capsys.readouterr().out)


def solved_q_value(*case):
    names = {}
    exec(Work().source(Q), names)
    return names[Q](*case)


def test_cases_can_hold_worlds_with_names_and_arrays(tmp_path, capsys):
    shop = "rl.MDP.from_table({'low': {'wait': [(1, 'out', 2)]}, 'out': {}})"
    cases = f"[({shop}, np.ones(2)), (rl.gridworld(slip=0.2), np.ones(16))]"
    source = "def f(world, V):\n    return world.states[0], rl.q_values(world, V, 0.5)[0]\n"
    ask = f"rl.ask.function(f, 1, cases={cases}, hidden=[(rl.gridworld(), np.zeros(16))])"
    opened(assigned(master(tmp_path, source + ask)))
    names = {"rl": rl}
    exec(source, names)
    assert said(capsys, "f", names["f"]).startswith("✓")


def test_a_graded_values_check_tells_only_its_form(tmp_path, capsys):
    names = opened(assigned(master(tmp_path, *EXAMPLES, f"rl.ask.exercise('{WAVE}')")))
    names["homework"].show("another", "1042")
    for name in ("patient_gamma", WAVE, "another"):
        assert len({said(capsys, name, guess) for guess in (0.4, 0.16, 7, 5, "৭")}) == 1
        assert "✓" not in said(capsys, name, 7)
        assert said(capsys, name, [1, 2]).startswith("✗")
        assert "not attempted" in said(capsys, name, ...)
    shown = []
    for guess in (0.4, 0.5):
        rl.progress("hw", {"patient_gamma": guess})
        shown.append(capsys.readouterr().out)
    assert shown[0] == shown[1]


@linux
def test_a_handout_with_no_drill_has_a_place_for_an_id_which_may_stay_empty(tmp_path):
    path = master(tmp_path, "rl.ask.value('v', 2, 1)", "rl.ask.written('w', 1)")
    work = assigned(path).write("v", "v = 2")
    assert work.source("student_id").endswith('student_id = ""')
    for one in work, work.copy().write("student_id", "student_id = '1042'"):
        result = marked(one, path)
        assert ([mark.status for mark in result.marks], result.notes) == (["passed", "blank"], [])


def test_a_handout_asks_for_the_id_once_even_if_its_master_began_as_a_sheet(tmp_path):
    work = assigned(master(tmp_path, Work().source("student_id"), *EXAMPLES))
    assert sum('student_id = ""' in "".join(cell["source"]) for cell in work.cells) == 1


def test_an_id_gives_its_own_numbers_however_it_is_typed(tmp_path):
    homework = opened(assigned(master(tmp_path, *EXAMPLES)))["homework"]

    def question(name, typed_id):
        return repr(homework.show(name, typed_id)).partition("Write your answer")[0]

    assert len({repr(homework.show("another", i)) for i in (1042, " 1042", "১০৪২")}) == 1
    assert len({question("another", i) for i in range(20)}) > 15
    assert question("another", 1) != question("one_q_value", 1)
    assert homework.show("another", " ") is None


@linux
def test_grading_tries_hidden_cases_and_names_mistakes(tmp_path):
    path = master(tmp_path, *EXAMPLES)
    work = assigned(path)
    assert {mark.status for mark in marked(work, path).marks} == {"blank"}
    work.write("forever", "def forever(reward, gamma):\n    return {1: 2, 3: 15}[reward]")
    work.write("patient_gamma", "patient_gamma = 0.16").write("student_id", "student_id = '১০৪২'")
    work.drill("one_q_value", 1042).drill("another", 1043, "one_q_value")
    work.write("why_discount", "Because.").add("why_discount", "more = 1")
    result = marked(work, path)
    marks = {mark.id: mark for mark in result.marks}
    assert (passed(result), result.typed_id, result.notes) == ({"one_q_value"}, "1042", [])
    assert "your own check did not have" in marks["forever"].text
    assert "gamma squared" in marks["patient_gamma"].text
    problem = drills.find("one_q_value").problem("hw/another/1042")
    assert problem.steps[-1][-1] in marks["another"].text
    assert (marks["why_discount"].status, marks["why_discount"].code) == (
        "written",
        "Because.\n\nmore = 1",
    )


@linux
@pytest.mark.parametrize(
    ("text", "add", "first", "second", "flagged"),
    [
        ("# First", False, "Because.", "", False),
        ("# First", True, "Because.", "", False),
        ("# Second", False, "", "Because.", False),
        ("Before you hand", False, "", "Because.", False),
        ("# Title", False, "Because.", "Because.", True),
    ],
)
def test_an_essay_outside_its_cell_reaches_the_marker(text, add, first, second, flagged, tmp_path):
    asks = ["md:# First\nWhy?", "rl.ask.written('a', 1)", "md:# Second", "rl.ask.written('b', 1)"]
    edited = File(path := master(tmp_path, "md:# Title", "pi = 3", *asks))
    edited.cells.insert(0, edited.cells.pop(1))  # above the set-up, where `new` puts it
    edited.save()
    work = assigned(path)
    cell = work.with_text(text)
    work = work.add(cell, "Because.") if add else work.write(cell, "OLD\n\nBecause.")
    result = marked(work, path)
    assert [mark.code for mark in result.marks] == [first, second]
    assert bool(result.notes) == flagged


@linux
def test_ids_are_held_to_a_roster_of_addresses_and_essays_come_first(tmp_path, capsys):
    path = master(tmp_path, "rl.ask.drill('one_q_value', points=2)", "rl.ask.written('w', 1)")
    handed_out, course = assigned(path), Course(tmp_path)
    ids = {"Mita_1": "a@x.edu", "Omar_2": "a@x.edu", "Jo_3": "jo"}
    work = {
        name: handed_out.copy().write("student_id", f"student_id = {i!r}").drill("one_q_value", i)
        for name, i in ids.items()
    }
    people = (1, "Mita", "a@x.edu"), (2, "Omar", "b@x.edu"), (3, "Jo", "c@x.edu")
    course.grade("hw.zip", moodle(**work), "--master", path, *course.roster(worksheet(*people)))
    rows = {row["student"]: row for row in course.rows().values()}
    assert {name for name in ids if "wrong_id" in rows[name]["status"]} == {"Omar_2", "Jo_3"}
    assert "rest on this id, and still count: 2" in rows["Omar_2"]["note"]
    assert "Omar_2 typed it too" in rows["Mita_1"]["note"]
    assert "Written answers to mark before you upload: 3" in capsys.readouterr().out


@linux
def test_one_slip_is_charged_once_in_an_instructors_functions(tmp_path):
    twice = "def twice(reward, gamma):\n    return 2 * forever(reward, gamma)\n"
    ask = "rl.ask.function(twice, 1, cases=[(1, 0.5)], hidden=[(2, 0.9)])"
    path = master(tmp_path, FOREVER, twice + ask)
    work = assigned(path).write("forever", RIGHT.replace("1 -", "1 +")).write("twice", twice)
    assert passed(marked(work, path)) == {"twice"}


@linux
@pytest.mark.parametrize(
    ("second", "later", "earned", "flagged"),
    [
        ("b = 2", "for a in range(3): pass", "ab", ""),
        ("b = 2", "for n in range(3): a.append(n)", "ab", ""),
        ("a = 1\nb = a + 1", "", "ab", ""),
        ("b = 2", "a = [9]", "b", "a"),
        ("b = 1", "for b in [2]: pass", "a", "b"),
        ("b = 1", "b = 2", "ab", ""),
        ("b = ...", "for b in [2]: pass", "ab", ""),
    ],
)
def test_a_checked_value_outlives_the_reuse_of_its_name(second, later, earned, flagged, tmp_path):
    path = master(tmp_path, "rl.ask.value('a', [4, 5], 1)", "rl.ask.value('b', 2, 1)")
    work = assigned(path).write("a", "a = [4, 5]").write("b", second).add("end", later)
    result = marked(work, path)
    assert passed(result) == set(earned)
    assert [note.about for note in result.notes] == list(flagged)


@linux
def test_an_answer_can_read_the_data_files_beside_it(tmp_path):
    path, array = master(tmp_path, "rl.ask.value('v', 12, 1)"), io.BytesIO()
    np.save(array, [3, 4])
    beside = {"data/pay1.csv": b"2\r\n3\r\n", "দাম.npy": array.getvalue(), "essay.pdf": b"%PDF"}
    beside["huge.csv"] = bytes(MAX_DATA)
    code = "v = np.loadtxt(f'data/pay{1}.csv').sum() + np.load('দাম.npy').sum()"
    work = assigned(path).write("v", code)
    result = marked(work, path, beside)
    assert (passed(result), result.notes) == ({"v"}, [])
    notebook = recognise(bytes(work), {"hw": assignment_in(path)})
    assert set(dict(data_for(notebook, beside))) == {"data/pay1.csv", "দাম.npy"}


@linux
def test_a_drill_from_another_version_is_flagged(tmp_path):
    path = master(tmp_path, "rl.ask.drill('one_q_value')")
    work = assigned(path).write("student_id", "student_id = 1").drill("one_q_value", 2)
    data = work.with_text("fingerprint")
    work.write(data, work.source(data).replace(handout.fingerprint("one_q_value"), "0"))
    assert [note.key for note in marked(work, path).notes] == ["outside.drill"]
    with pytest.raises(ValueError, match="same version"):
        opened(work)


@linux
def test_the_project_is_set_as_written_questions(tmp_path):
    assert main(["new", "final", "project"]) == 0
    path = tmp_path / "final.ipynb"
    work = assigned(path).write("project_story", "আমার গল্প").write("project_model", "mine = 1")
    assignment, result = assignment_in(path), marked(work, path)
    assert assignment.points == 20
    assert all(question.written for question in assignment.questions)
    assert [mark.code for mark in result.marks if mark.status == "written"] == [
        "আমার গল্প",
        "mine = 1",
    ]
    assert (result.notes, result.errors) == ([], [])


@linux
def test_a_handout_waits_for_its_master_and_follows_a_correction(tmp_path):
    path = master(tmp_path, f"rl.ask.exercise('{WAVE}')", "rl.ask.value('v', 2, points=3)")
    files = {"mita.ipynb": assigned(path).write(WAVE, f"{WAVE} = 7").write("v", "v = 3")}
    course = Course(tmp_path)
    assert list(course.grade("class", files).values()) == [("", "no_notebook")]
    assert list(course.grade("class", None, "--master", path).values()) == [("1", "ok")]
    master(tmp_path, f"rl.ask.exercise('{WAVE}')", "rl.ask.value('v', 3, points=3)")
    assert [score for score, _ in course.grade(None, None, "--master", path).values()] == ["4"]
    path.unlink()
    course.grade("late", {"omar.ipynb": files["mita.ipynb"].write(WAVE, f"{WAVE} = 5")})
    assert course.totals() == {"mita": "4", "omar": "3"}


NAMES = ["Mita", "Omar", "Rafi", "Sadia", "Tanvir", "Urmi", "Vikram", "Wasim", "Yasmin", "Zara"]


def ten_students(blank):
    """Each one's notebook. Rafi hands in Omar's, and Sadia pastes the course's solutions."""
    total = "def discounted_return(rewards, gamma):\n    "
    totals = [
        total + "return sum(r * gamma**t for t, r in enumerate(rewards))",
        total + "G = 0\n    for r in reversed(rewards):\n        G = r + gamma * G\n    return G",
        total + "return float(np.dot(rewards, gamma ** np.arange(len(rewards))))",
    ]
    q = "def q_value(world, V, state, action, gamma):\n    outs = world.outcomes(state, action)\n"
    q += "    return sum(p * (r + gamma * V[t] * (not done)) for p, t, r, done in outs)"
    sweep = "def sweep(world, V, gamma):\n    return [max(q_value(world, V, s, a, gamma) "
    sweep += "for a in range(world.n_actions)) for s in range(world.n_states)]"
    work = {}
    for number, name in enumerate(NAMES):
        typed = f"{name}@school.example"
        one = work[name] = blank.copy().write("student_id", f"student_id = {typed!r}")
        one.write("discounted_return", totals[number % 3]).write(Q, q).write("sweep", sweep)
        one.write("forever", RIGHT).drill("one_q_value", typed).drill("two_sweeps", typed)
        one.write("why_discount", f"{name} thinks that <b>later</b> counts for less.")
    work["Rafi"] = work["Omar"].copy()
    work["Sadia"].write(Q, Work().source(Q)).write("sweep", Work().source("sweep"))
    work["Sadia"].write("discounted_return", Work(name="01-worlds").source("discounted_return"))
    work["Tanvir"].write(Q, q.replace(" * (not done)", ""))
    work["Urmi"].write("student_id", 'student_id = ""')
    work["Vikram"].write("forever", "def forever(r, g):\n    return {1: 2, 3: 15}.get(r, 0)")
    return work


@linux
def test_a_homework_from_the_manual_to_the_upload_files(tmp_path):
    new, assign, grade, *_ = (
        shlex.split(line)[1:] for line in re.findall(r"(?m)^ +(rlcourse .*)$", MANUAL)
    )
    assert main(new) == 0
    edited = File(tmp_path / "hw1.ipynb")
    edited.write(edited.with_text("rl.ask.function"), FOREVER).save()
    assert main(assign) == 0
    work = ten_students(File(tmp_path / "handout" / "hw1.ipynb"))
    numbers = {name: 101 + number for number, name in enumerate(NAMES)}
    download = moodle(**{f"{name}_Khan_{numbers[name]}": work[name] for name in NAMES})
    (tmp_path / "submissions.zip").write_bytes(zipped(download))
    people = [(numbers[n], f"{n} Khan", f"{n.lower()}@school.example") for n in NAMES]
    points = {one.id: one.points for one in assignment_in(edited.path).questions}
    most = sum(points.values())
    (tmp_path / "roster.csv").write_bytes(worksheet(*people, most=f"{most:.2f}").encode())
    assert main(grade) == 0

    course = Course(tmp_path)
    rows = {
        name: row
        for row in course.rows().values()
        for name in NAMES
        if name in row["student"].title()
    }
    assert {row["score"] for row in rows.values()} == set(course.totals().values()) == {""}
    assert all("open" in row["status"] for row in rows.values())
    assert {n for n in NAMES if "wrong_id" in rows[n]["status"]} == {"Rafi", "Urmi"}
    assert {n for n in NAMES if "similar" in rows[n]["status"]} == {"Omar", "Rafi"}
    assert {n for n in NAMES if "copied" in rows[n]["status"]} == {"Sadia"}

    for row in rows.values():
        course.set(row["student"], "why_discount", 3, "Name the danger too.")
    course.grade()
    assert sum("similar" in row["status"] for row in course.rows().values()) == 2
    lost = dict.fromkeys(NAMES, 1) | {"Tanvir": 1 + points[Q], "Vikram": 1 + points["forever"]}
    lost["Urmi"] += points["one_q_value"] + points["two_sweeps"]
    imported = moodle_imports(*course.upload("hw1"), most=most)
    assert {n: imported[numbers[n]][0] for n in NAMES} == {n: most - lost[n] for n in NAMES}
    assert "Mita thinks that later counts" in imported[numbers["Mita"]][2]
    assert "Name the danger too." in imported[numbers["Mita"]][2]
    assert "rl.ask" not in json.dumps(list(imported.values()))
