"""A handout gives no answer away, no empty answer passes, and released homework still grades."""

import gc
import shutil
from fractions import Fraction
from pathlib import Path
from types import FunctionType, ModuleType

import pytest
from grading.classroom import linux, passed
from grading.homework import (
    File,
    assigned,
    in_a_new_folder,  # noqa: F401
    marked,
    master,
    opened,
    said,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from rlcourse.bank import drills
from rlcourse.checks.compare import same
from rlcourse.checks.drill import Problem
from rlcourse.checks.precision import decimals_for
from rlcourse.cli import main
from rlcourse.commands.grade.masters import assignment_in

pytestmark = pytest.mark.usefixtures("in_a_new_folder")

RELEASED = Path(__file__).with_name("stored-0.2-homework")
ASK_F = "rl.ask.function(f, 1, cases=[2], hidden=[1, 3])"
REGION = "### BEGIN SOLUTION\n{}\n### END SOLUTION"

# The first cell of each holds 4217, and must not be handed out unmarked.
LEAKS = {
    "a whole number": ["best = 4217", "rl.ask.value('v', best, 1)"],
    "a small one": ["best = 4217 % 10", "rl.ask.value('v', best, 1)"],
    "a word": ["best = f'route {4217}'", "rl.ask.value('v', best, 1)"],
    "rounded": ["best = 4217 / 7", "rl.ask.value('v', round(best, 1), 1)"],
    "an item": ["found = {'best': 4217 * 2}", "rl.ask.value('v', found['best'], 1)"],
    "unpacked": ["_, best = 1, 4217 * 2", "rl.ask.value('v', best + 1, 1)"],
    "in a loop": ["for best in [4217]: pass", "rl.ask.value('v', best + 1, 1)"],
    "by way of a private cell": ["a = 4217", "# PRIVATE\nb = a + 1", "rl.ask.value('v', b, 1)"],
    "by way of a private change": [
        "a = 4217",
        "# PRIVATE\nb = []",
        "# PRIVATE\nb.append(a + 1)",
        "rl.ask.value('v', b, 1)",
    ],
    "a helper": ["def helper(x): return x * 4217", f"def f(x): return helper(x) + 1\n{ASK_F}"],
    "a class": ["class K: n = 4217", f"def f(x): return x * K.n\n{ASK_F}"],
    "a helper of a scaffold": [
        "def helper(x): return x * 4217",
        "def f(x):\n    ### BEGIN SOLUTION\n    return helper(x) + 1\n    ### END SOLUTION",
        ASK_F,
    ],
    "hidden cases": [
        "more = [4217]",
        "def f(x): return x\nrl.ask.function(f, 1, cases=[1], hidden=more + [5])",
    ],
    "hidden cases that are drawn": [
        "more = [4217]",
        "def f(x): return x\nrl.ask.function(f, 1, cases=[1], hidden=lambda rng: more)",
    ],
    "a mistake": ["wrong = 4217", "rl.ask.value('v', 5, 1, mistakes={'No.': wrong})"],
    "worked out, and then typed": ["tried = 4217 / 7", "rl.ask.value('v', 602.43, 1)"],
    "a draft of the function": [
        "def draft(x): return x * 4217",
        f"def f(x): return 4217 * x\n{ASK_F}",
    ],
    "a test of the answer": ["print(6 * 700 + 17 == 4217)", "rl.ask.value('v', 4217, 1)"],
    "in the text": ["md:It comes to 4217.", "rl.ask.value('v', 4217, 1)"],
    "with a magic": ["%%time\nbest = 4217", "rl.ask.value('v', best + 1, 1)"],
}
LABELS = [
    "md:## Private notes",
    "md:**Private note** for the TA",
    "md:__PRIVATE__",
    "md:PRIVTE",
    "md:# Question 2\n\nPRIVATE",
    "md:<!-- private remark -->",
    "md:### Solution",
    "md:Why?\n\n**Answer:** because of",
    "md:Model answer",
    "md:Instructor only",
    "md:## গোপন নোট",
    "md:সমাধান:",
    "md:### START SOLUTION",
    "# private stuff\nx =",
    "import math\n# PRIVATE\nx =",
    "### BEGIN_SOLUTION\nx =",
    "# hidden tests\nx =",
]
LEAKS |= {label: [f"{label} 4217", "rl.ask.written('w', 1)"] for label in LABELS}


def with_mark(mark, source):
    if source.startswith("md:"):
        return f"md:{mark}\n{source.removeprefix('md:')}"
    magic = "%%time\n" if source.startswith("%%") else ""
    return f"{magic}# {mark}\n{source.removeprefix(magic)}"


@pytest.mark.parametrize("leak", LEAKS)
def test_a_cell_that_may_hold_a_secret_must_be_marked(leak, tmp_path, capsys):
    first, *rest = LEAKS[leak]
    assert main(["assign", str(master(tmp_path, first, *rest)), "--out", "out"]) == 2
    error = capsys.readouterr().err
    assert "cell 2 from the top" in error and "PRIVATE to keep it" in error
    assert not (tmp_path / "out").exists()
    assert b"4217" not in bytes(assigned(master(tmp_path, with_mark("PRIVATE", first), *rest)))
    handed_out = bytes(assigned(master(tmp_path, with_mark("GIVEN", first), *rest)))
    assert b"4217" in handed_out and b"GIVEN" not in handed_out


@pytest.mark.parametrize(
    "cells",
    [
        ["# GIVEN\nmore = [7]", "more.append(4217)", "rl.ask.value('v', sum(more), 1)"],
        ["# GIVEN\nV = np.zeros(2)", "V[0] = 4217", "rl.ask.value('v', V + 1, 1)"],
        ["# GIVEN\nV = []", "list.append(V, 4217)", "rl.ask.value('v', V[0] + 1, 1)"],
        ["x = 1", f"best = 4217\n{REGION.format('v = best + 1')}", "rl.ask.value('v', v, 1)"],
        ["x = 1", f"def f(x): return x * 4217\n{REGION.format('# Why.')}", ASK_F],
        ["x = 1", "# GIVEN\nv = 4217", "rl.ask.value('v', v, 1)"],
        ["x = 1", "# GIVEN\nm = [4217]", "rl.ask.function(abs, 1, cases=[1], hidden=m)"],
    ],
)
def test_a_mark_on_one_cell_or_region_excuses_no_other(cells, tmp_path, capsys):
    assert main(["assign", str(master(tmp_path, *cells)), "--out", "out"]) == 2
    assert "cell 3 from the top" in capsys.readouterr().err


def test_a_cell_that_feeds_no_answer_needs_no_mark(tmp_path):
    path = master(
        tmp_path,
        "from math import sqrt\nrl.set_language('bn')",
        "gamma = 0.9\nx = 12\nsolution = rl.solve(rl.gridworld(), gamma)",
        "# GIVEN\nworld = rl.gridworld()\nprices = [3, 4]",
        "print(prices, rl.solve(world, 0.5))\nworld",
        "md:Answer in one line. The hidden cost is 2, and your\nsolution: keep it private.",
        "rl.ask.value('v', sqrt(sum(x for x in prices) + world.n_states), 1)",
        "for prices in [1]: pass",
        "def f(gamma): return gamma / 2\n" + ASK_F,
    )
    assert b"prices = [3, 4]" in bytes(assigned(path))


def test_nothing_that_a_handout_hands_over_holds_a_drills_answer(tmp_path):
    homework = opened(assigned(master(tmp_path, "rl.ask.drill('two_sweeps')")))["homework"]
    reached, seen = [homework.show("two_sweeps", "1042"), homework], set()
    for one in reached:
        if id(one) not in seen and not isinstance(one, type | ModuleType):
            seen.add(id(one))
            is_function = isinstance(one, FunctionType)
            reached += one.__closure__ or () if is_function else gc.get_referents(one)
    assert len(seen) > 20
    assert not [one for one in reached if isinstance(one, Problem | Fraction)]
    answer = drills.find("two_sweeps").exercise("hw/two_sweeps/1042").reference()
    assert not {one for one in reached if isinstance(one, float)} & set(answer)


@linux
@pytest.mark.parametrize(
    ("right", "empty"),
    [
        ("x / 1000", "0"),
        ("[x / 1e4, x / 1e5]", "[0, 0]"),
        ("{'p': x / 1000}", "{'p': 0}"),
        ("x / 3, x / 1000", "x / 3, 0"),
        ("1 - x / 1000", "1"),
    ],
)
def test_a_function_with_small_results_is_not_passed_by_a_constant(right, empty, tmp_path, capsys):
    path = master(tmp_path, f"def f(x): return {right}\n{ASK_F}")
    for body, earned in (right, {"f"}), (empty, set()):
        work = assigned(path).write("f", f"def f(x): return {body}")
        assert passed(marked(work, path)) == earned
        assert said(capsys, "f", opened(work)["f"]).startswith("✓") == bool(earned)


@pytest.mark.parametrize(
    ("answer", "typed", "passes"),
    [
        ([0.001, 0.004], [0, 0], False),
        ([0.00123, 0.00444], [0.001, 0.004], True),
        (0.004, 0, False),
        ({"a": 0.0004}, {"a": 0.0}, False),
        ([5.234, 0.003], [5.23, 0], True),
        (0.034, 0.03, True),
        ([1e-17, 0.0], [0, 0], True),
    ],
)
def test_a_value_may_be_rounded_but_not_to_nothing(answer, typed, passes):
    assert same(answer, typed, decimals=decimals_for([answer], 2, 1e-6)) == passes


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.floats(-1, 1), min_size=1), st.integers(0, 5), st.integers(0, 3))
def test_zeros_never_pass_and_the_allowed_rounding_always_does(numbers, power, decimals):
    answer = [number / 10**power for number in numbers]
    places = decimals_for([answer], decimals, 1e-6)
    assert same(answer, [round(number, places) for number in answer], decimals=places)
    assert same(answer, [0] * len(answer), decimals=places) == (max(map(abs, answer)) <= 1e-6)


@linux
def test_a_released_master_grades_its_handout_though_assign_now_asks_for_marks(tmp_path, capsys):
    path = Path(shutil.copy(RELEASED / "master.json", tmp_path / "old.ipynb"))
    work = File(RELEASED / "handout.json")
    untouched = marked(work, path)
    assert ({mark.status for mark in untouched.marks}, untouched.notes) == ({"blank"}, [])
    assert "one_q_value = <Q>" in repr(opened(work)["homework"].show("one_q_value", 1042))

    work.write("student_id", "student_id = 1042").write("one_q_value", "one_q_value = 8.32")
    work.write("dearest", "dearest = max(prices)").write("chances", "chances = [0.001, 0.004]")
    work.write("faint", "def faint(x):\n    return x / 1000").write("why", "Because.")
    result = marked(work, path)
    assert (passed(result), result.notes) == ({"dearest", "faint", "chances", "one_q_value"}, [])
    empty = work.copy().write("chances", "chances = [0, 0]").write("faint", "faint = lambda x: 0")
    assert passed(marked(empty, path)) == {"dearest", "one_q_value"}

    before = assignment_in(path).handouts
    assert main(["assign", str(path), "--out", "out"]) == 2
    assert "Private notes" in capsys.readouterr().err
    edited = File(path)
    edited.cells[2]["source"] = "GIVEN\n" + edited.cells[2]["source"]
    edited.cells[3]["source"] = "# GIVEN\n" + edited.cells[3]["source"]
    edited.save()
    assert assigned(path).document == before["en"]
