"""Every drill, over many seeds. Set RLCOURSE_DRAWS to try more of them."""

import hashlib
import math
import os
import re
from collections import Counter
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest
from drill_answers import SOLVED

import rlcourse as rl
from rlcourse import bank
from rlcourse.bank import drills
from rlcourse.bank.source import Source
from rlcourse.checks import examine
from rlcourse.checks.drill import Drill, Problem, as_answer, num, plain
from rlcourse.checks.mistake import Mistake
from rlcourse.messages import Words, speaking

SEEDS = range(int(os.environ.get("RLCOURSE_DRAWS", 60)))
every_drill = pytest.mark.parametrize("name", drills.all_drills())


@cache
def problems(name, language="en"):
    with speaking(language):
        return [drills.find(name).problem(seed) for seed in SEEDS]


def test_every_lesson_has_a_drill_and_no_drill_has_an_exercises_id():
    lessons = bank.assignments()
    assert {name[:2] for name in lessons if name[:2].isdigit()} <= set(drills.by_lesson())
    assert len(drills.all_drills()) >= 15
    assert all(name.isidentifier() for name in drills.all_drills())
    assert not set(drills.all_drills()) & {e.id for lesson in lessons.values() for e in lesson}


@every_drill
def test_the_answer_agrees_with_the_solvers(name):
    for problem in problems(name):
        answer = [plain(part) for part in problem.answer.values()]
        assert answer == pytest.approx(list(SOLVED[name](**problem.given)), abs=1e-6), problem


def value_of(text, known):
    """The value of some written arithmetic, or None if it holds a name that is not known."""
    for label in sorted(known, key=len, reverse=True):
        text = re.sub(rf"(?<![a-zA-Z]){re.escape(label)}(?![a-zA-Z(])", f"({known[label]})", text)
    for old, new in {"−": "-", "×": "*", "²": "**2", "³": "**3"}.items():
        text = text.replace(old, new)
    text = re.sub(r"\|(.*?)\|", r"abs(\1)", text)
    if re.fullmatch(r"(max|abs|[-+*/\d.,() ])+", text):
        return eval(text)
    return None


@every_drill
def test_the_steps_add_up_and_end_at_the_answer(name):
    for problem in problems(name):
        known = {x: float(part) for x, part in problem.answer.items() if not isinstance(part, str)}
        known |= {"γ": float(problem.given["gamma"])} if "gamma" in problem.given else {}
        lines = [line for _, *working in problem.steps for line in working]
        for line in [line.rpartition(": ")[2] for line in lines if re.search("[=≈]", line)]:
            sides = re.split(" [=≈] ", line.rpartition("≥")[2])
            values = [value_of(side, known) for side in sides]
            assert None not in values[1:] or sides[-1] in problem.answer.values(), line
            for value in values:
                close = pytest.approx(values[-1], abs=0.005 if "≈" in line else 1e-9)
                assert value is None or value == close, line
        for label, part in problem.answer.items():
            written = part if isinstance(part, str) else num(part)
            assert any(f"{label} = " in line and line.endswith(f"= {written}") for line in lines)


@every_drill
def test_the_checker_passes_the_answer_and_names_each_mistake(name):
    for seed, problem in list(zip(SEEDS, problems(name), strict=True))[: len(SEEDS) // 3]:
        exercise, answer = drills.find(name).exercise(seed), list(problem.answer.values())
        assert examine(exercise, as_answer(answer)).passed
        assert examine(exercise, as_answer(map(rounded, answer))).passed
        assert problem.mistakes
        for made, parts in problem.wrong_answers.items():
            wrong = [a if part is None else part for part, a in zip(parts, answer, strict=True)]
            for typed in (as_answer(wrong), as_answer(map(rounded, wrong))):
                verdict = examine(exercise, typed)
                assert not verdict.passed, (seed, made.key)
                assert [mistake.key for mistake in verdict.mistakes] == [made.key], seed


def rounded(part):
    """To two decimals, as at school: a half goes away from zero."""
    if isinstance(part, str | int):
        return part
    return math.copysign(int(abs(Fraction(part)) * 100 + Fraction(1, 2)) / 100, part)


@every_drill
def test_each_mistake_in_the_file_is_met_in_some_question(name):
    written = Source.of(bank.files("drills")[name]).mistakes
    assert set(written) <= {made.key for problem in problems(name) for made in problem.mistakes}


@every_drill
def test_both_languages_ask_the_same_question(name):
    def decimals(problem):
        return Counter(re.findall(r"\d+\.\d+", problem.html("") + "".join(problem.steps_html())))

    for english, bengali in zip(problems(name), problems(name, "bn"), strict=True):
        assert english.given == bengali.given
        assert list(english.answer.values()) == list(bengali.answer.values())
        assert decimals(english) == decimals(bengali)
        with speaking("bn"):
            said = [bengali.text, *(step[0] for step in bengali.steps)]
            said += [mistake.words.say() for mistake in bengali.mistakes]
        assert all(re.search("[অ-হ]", text) and "{" not in text for text in said)


@every_drill
def test_classmates_seldom_share_a_question(name):
    """Among 60 students, at most one pair. A question is what they see, not what was drawn."""
    seen = Counter(problem.html() for problem in problems(name)[:60])
    assert len(seen) >= seen.total() - 1


def test_a_seed_gives_the_question_that_it_always_has():
    """Homework is drawn on the student's machine, and again on the instructor's, perhaps by a
    later release. So a drill's numbers must never change. Add a drill with a new id."""
    recorded = Path(__file__).with_name("drill_fingerprints.txt").read_text(encoding="utf-8")
    found = []
    for name, drill in drills.all_drills().items():
        drawn = [drill.problem(seed) for seed in [*range(10), 2**64 + 1, "মিতা-17"]]
        answers = [[str(part) for part in problem.answer.values()] for problem in drawn]
        found.append(f"{name} {hashlib.sha256(repr(answers).encode()).hexdigest()[:12]}")
    assert [line for line in found if line not in recorded.splitlines()] == []


def test_a_drill_whose_mistake_is_always_right_is_refused():
    def make(dice):
        return Problem({}, "", {"x": Fraction(2)}, [], [Mistake("same", "", [2.004])])

    with pytest.raises(ValueError, match="no fair question"):
        Drill("unfair", Words(en=""), make).problem(0)


# The widget's Python half


def verdict(practice, *typed):
    practice.settings = practice.settings | {"typed": list(typed)}
    found = practice.shown["verdict"]
    return " ".join([found.get("heading", ""), *found["lines"]]).strip()


def test_nothing_is_given_away_until_it_is_asked_for():
    practice = rl.drill("two_doors", seed=3)
    everything = str([practice.spec, practice.shown, practice.still()])
    assert "1 / p" not in everything and num(practice.problem().answer["V(A)"]) not in everything
    practice.settings = practice.settings | {"steps": 1}
    assert len(practice.shown["steps"]) == 1 and practice.shown["more_steps"]
    practice.settings = practice.settings | {"steps": 3}
    assert len(practice.shown["steps"]) == 3 and not practice.shown["more_steps"]


@pytest.mark.parametrize("seed", range(8))
def test_an_answer_is_read_as_students_type_it(seed):
    practice = rl.drill("one_q_value", seed)
    Q = practice.problem().answer["Q"]
    bengali = num(Q).translate(str.maketrans("0123456789", "০১২৩৪৫৬৭৮৯"))
    for typed in (num(Q), f" {float(Q)} ", bengali, f"{Q.numerator}/{Q.denominator}"):
        assert verdict(practice, typed) == "Right."
    for typed in ("two", "1/0", "nan", "inf", "<b>"):
        assert verdict(practice, typed).startswith("For Q, type one number")


def test_a_wrong_answer_is_told_what_can_be_told():
    practice = rl.drill("two_doors", seed=3)
    problem = practice.problem()
    A, B = problem.answer.values()
    assert verdict(practice, num(A), "") == "Give an answer for V(B)."
    assert "add V(B)" in verdict(practice, num(A - B), num(B))
    assert "You have V(B) right. Look again at V(A)." in verdict(practice, "12345", num(B))
    assert "sign of V(A)" in verdict(practice, num(-A), num(B))


def test_a_range_of_lessons_mixes_their_drills():
    def kinds(name):
        return {rl.drill(name, 0).kind(seed).id for seed in range(400)}

    assert kinds("02") == {"one_q_value", "two_sweeps"}
    assert kinds(f"{min(drills.by_lesson())}-{max(drills.by_lesson())}") == set(drills.all_drills())
    assert len({rl.drill("02").settings["seed"] for _ in range(5)}) > 1


@pytest.mark.parametrize(
    ("name", "seed", "says"),
    [
        ("one_q", 1, "Did you mean 'one_q_value'"),
        ("01-99", 1, "no drill called"),
        (["two_doors"], 1, "no drill called"),
        ("two_doors", 1.5, "whole number"),
        ("two_doors", 10**20, "15 digits"),
    ],
)
def test_a_bad_name_or_seed_is_refused(name, seed, says):
    with pytest.raises(ValueError, match=says):
        rl.drill(name, seed)


def test_the_manual_lists_every_drill():
    manual = (Path(__file__).parents[1] / "docs/teaching.md").read_text(encoding="utf-8")
    assert [name for name in drills.all_drills() if f"`{name}`" not in manual] == []


def test_a_seed_from_a_file_of_work_never_becomes_html():
    with pytest.raises(ValueError, match="invalid literal"):
        rl.drill("one_q_value").preview({"seed": "<b>1</b>", "typed": [], "steps": 0})
