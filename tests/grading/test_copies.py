"""Copies are flagged, and what honest students share by chance is not."""

import inspect
import random
import re
import tomllib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from grading.classroom import NAME, WAVE, Q, Work, linux, marked
from grading.styles import ODD, as_marks, disguised, honest
from grading.term import BLANK, words

from rlcourse import bank
from rlcourse.commands.grade.assignment import Question, course_assignments
from rlcourse.commands.grade.copies import evidence
from rlcourse.commands.grade.marks import Mark, NotebookMarks

SECOND = course_assignments()[NAME]
SOLUTION = {question.id: Work().source(question.id) for question in SECOND.questions}


def a_class(size, seed=0):
    rng = random.Random(seed)
    return {f"honest {number}": honest(rng) for number in range(size)}


def flagged(answers):
    matches = evidence.find_copies(SECOND, {key: as_marks(each) for key, each in answers.items()})
    return {(match.submission, match.other) for match in matches}


@pytest.mark.parametrize(("size", "classes"), [(2, 30), (10, 10), (30, 5), (300, 1)])
def test_no_honest_student_is_flagged(size, classes):
    assert not any(flagged(a_class(size, seed)) for seed in range(classes))


@pytest.mark.parametrize("size", [0, 8, 30])
def test_a_copy_is_found_through_new_names_and_comments(size):
    copies = {"odd": ODD, "copy": disguised(ODD), "solution": disguised(SOLUTION)}
    assert flagged(a_class(size) | copies) == {("odd", "copy"), ("copy", "odd"), ("solution", "")}


def test_a_large_ring_does_not_hide_itself():
    ring = {f"ring {number}": disguised(ODD, f"n{number}_") for number in range(20)}
    assert {key for key, _ in flagged(a_class(10) | ring)} == set(ring)


def test_a_part_of_the_solution_or_the_reference_is_found():
    rng = random.Random(1)
    references = {name: inspect.getsource(bank.find(name).reference) for name in list(SOLUTION)[:3]}
    pasted = {"part": honest(rng) | {"sweep": SOLUTION["sweep"]}, "reference": references}
    assert flagged(a_class(30) | pasted) == {("part", ""), ("reference", "")}


@pytest.mark.parametrize("name", course_assignments())
def test_every_solution_is_known_and_no_handout_is_flagged(name):
    assignment = course_assignments()[name]
    marks = {
        f"{kind} {language} {copy}": NotebookMarks(
            [
                Mark(q.id, "wrong", "", Work(kind, language, name).source(q.id))
                for q in assignment.questions
            ]
        )
        for kind in ("solutions", "exercises")
        for language in ("en", "bn")
        for copy in (1, 2)
    }
    found = {m.submission for m in evidence.find_copies(assignment, marks) if not m.other}
    assert found == {key for key in marks if key.startswith("solutions")}
    assert all(m.submission in found for m in evidence.find_copies(assignment, marks))


ESSAY = (
    "Think of the values as water in a row of jars. Each sweep pours a little from every jar "
    "into its neighbour, but gamma spills some on the way, so any gap between two guesses "
    "shrinks until nobody could tell them apart, however badly we filled the jars at first."
)


def test_a_written_answer_is_compared_by_its_phrases():
    short = "Because gamma is less than one, the error shrinks at every sweep."
    texts = {"a": ESSAY, "b": ESSAY.replace("little", "bit").upper(), "c": short, "d": short}
    marks = {key: NotebookMarks([Mark("why", "written", "", text)]) for key, text in texts.items()}
    matches = evidence.find_copies(replace(SECOND, questions=(Question("why", 2, True),)), marks)
    assert {match.submission for match in matches} == {"a", "b"}


@pytest.mark.parametrize("ring", [2, 3, 5, 12, 40])
@pytest.mark.parametrize("reworded", [False, True])
def test_an_essay_is_flagged_however_many_hand_it_in(ring, reworded):
    rng, words = random.Random(ring), ESSAY.split()
    usual = "Because gamma is less than one, the error shrinks at every sweep."
    texts = {f"own {n}": " ".join([usual, *rng.sample(words, n)]) for n in range(30)}
    for number in range(ring):
        own = [f"word{number}" if reworded and n == number else w for n, w in enumerate(words)]
        texts[f"ring {number}"] = " ".join(own)
    marks = {
        key: NotebookMarks([*as_marks(honest(rng)).marks, Mark("why", "written", "", text)])
        for key, text in texts.items()
    }
    homework = replace(SECOND, questions=(*SECOND.questions, Question("why", 2, True)))
    found = {match.submission for match in evidence.find_copies(homework, marks)}
    assert found == {key for key in texts if key.startswith("ring")}


@pytest.mark.parametrize("ring", [2, 3, 12])
@pytest.mark.parametrize("others", [0, 3, 200])
def test_a_short_essay_is_flagged_in_a_class_of_any_size(ring, others):
    rng, words = random.Random(ring), ESSAY.split()
    texts = {f"own {n}": " ".join(rng.sample(words, 25)) for n in range(others)}
    texts |= {f"ring {n}": " ".join(words[:25]) for n in range(ring)}
    marks = {key: NotebookMarks([Mark("why", "written", "", text)]) for key, text in texts.items()}
    matches = evidence.find_copies(replace(SECOND, questions=(Question("why", 2, True),)), marks)
    assert {match.submission for match in matches} == {f"ring {n}" for n in range(ring)}


def test_the_pairs_that_are_weighed_grow_as_the_class_does(monkeypatch):
    weighed, candidates = [], evidence._candidates
    monkeypatch.setattr(evidence, "_candidates", lambda w: weighed.append([*candidates(w)]) or [])
    for size in 100, 800:
        flagged(a_class(size))
    assert len(weighed[1]) < 16 * len(weighed[0]) < 16 * 100 * 99 / 2


@linux
def test_the_instructor_sees_both_and_the_student_sees_nothing(course):
    def notebook(answers):
        work = Work("exercises")
        for name, code in answers.items():
            work.write(name, code)
        return work

    marked_up = disguised(ODD) | {WAVE: "wave_arrival = 1 + 3 + 3  # <img src=x>"}
    files = {"mita": notebook(ODD), "omar": notebook(marked_up), "zed": Work(), "ria": BLANK}
    files = {f"{name}.ipynb": work for name, work in (files | {"al": BLANK}).items()}
    assert course.grade("class", files) == {
        **{"mita 2": ("10", "similar"), "omar 2": ("10", "similar"), "zed 2": ("10", "copied")},
        **{"ria 2": ("0", "blank"), "al 2": ("0", "blank")},
    }
    report = (course.out / "report.html").read_text(encoding="utf-8")
    pairs = [words(pair) for pair in re.findall(r'(?s)class="pair">(.*?)</details>', report)]
    assert any(re.search("^mita .*hist.append.* omar .*mine0.append", pair) for pair in pairs)
    assert "<img" not in report
    assert "omar" not in course.feedback("mita")

    named = course.rows()["mita 2"]["note"].partition(":")[0].split(", ")
    assert set(named) == {Q, "sweep", "sweep_until_settled", WAVE}
    course.set("mita", named[-1], comment="We spoke.")
    rows = course.grade("class")
    assert (rows["mita 2"], rows["omar 2"]) == (("10", "ok"), ("10", "similar"))


@linux
def test_the_manuals_figures_on_notebooks_that_were_written_independently():
    """They are model-written, in nine separate runs that saw only the exercise sheet."""
    handed_in = {}
    for path in sorted(Path(__file__).with_name("independent").glob("*.toml")):
        work = Work("exercises")
        for name, code in tomllib.loads(path.read_text(encoding="utf-8"))["answers"].items():
            work.write(name, code)
        handed_in[path.stem] = marked(work, timeout=2)

    def is_caught(copy):
        return any(
            m.submission == "copy" for m in evidence.find_copies(SECOND, handed_in | {"copy": copy})
        )

    def renamed(mark):
        with suppress(SyntaxError):
            return replace(mark, code=disguised({mark.id: mark.code})[mark.id])
        return mark

    assert (len(handed_in), evidence.find_copies(SECOND, handed_in)) == (32, [])
    assert all(map(is_caught, [*handed_in.values(), as_marks(disguised(SOLUTION))]))
    hidden = (NotebookMarks(list(map(renamed, one.marks))) for one in handed_in.values())
    assert sum(map(is_caught, hidden)) >= 26
