"""Decisions that no question offers: merging, moving, rubrics and penalties. And undo."""

import json

import pytest
from grading.classroom import NAME, WAVE, Q, Work, linux
from grading.term import NINE, NINE_3, SIX, TEN, moodle, worksheet

from rlcourse.commands.grade.results.deciding import Conflict, decide, history, undo
from rlcourse.commands.grade.results.decisions import (
    Dismiss,
    Due,
    Excuse,
    Extension,
    HandMark,
    LateRule,
    Merge,
    Owner,
    Rename,
    Rubric,
    RubricItem,
)
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.rows import term_of
from rlcourse.commands.grade.results.tables import grades_table

pytestmark = linux
LOOP = "sweep_until_settled"


@pytest.fixture
def keys(course):
    course.grade("2", {"mita.ipynb": SIX, "omar.ipynb": NINE})
    return [course.row(student).submission.key for student in ("mita", "omar")]


def test_people_are_merged_and_renamed(course, keys):
    course.grade("3", {"mitaa.ipynb": NINE_3})
    mita, _, mitaa = (person.key for person in course.term().people.everyone)
    course.add(Merge(mitaa, mita), Merge(mita, mitaa), Rename(mitaa, "Mita Roy", "17"))
    course.grade("1", {"mitaa.ipynb": Work(name="01-worlds")})
    assert course.totals() == {"17": "25", "omar": "9"}
    assert "Mita Roy" in course.feedback("17")


def test_a_file_is_moved_with_its_marks_or_withdrawn(course, keys):
    omar = course.row("omar").person.key
    course.grade("3", {"omar.ipynb": NINE_3})
    course.add(HandMark(keys[0], WAVE, "score", 0.5), Owner(keys[0], (omar,)), Owner(keys[1], ()))
    assert course.totals() == {"omar": "15.5"}


def test_a_rubric_item_is_edited_for_everyone(course, keys):
    near, slip = (RubricItem(name, NAME, LOOP, n, name) for name, n in (("near", 2), ("slip", -1)))
    course.add(
        near, slip, Rubric(keys[0], LOOP, ("near", "slip")), Rubric(keys[1], LOOP, ("slip",))
    )
    assert course.totals() == {"mita": "7", "omar": "8"}
    course.add(RubricItem("slip", NAME, LOOP, -0.5, "slip"))
    assert course.totals() == {"mita": "7.5", "omar": "8.5"}
    course.add(RubricItem("slip", NAME, LOOP, 2, "slip"))
    assert (course.totals(), course.asked()) == ({"mita": "", "omar": "8"}, ["mark"])
    course.add(RubricItem("slip", NAME, LOOP, 2, "slip", deleted=True))
    assert course.totals() == {"mita": "8", "omar": "9"}


def test_a_mark_stands_on_new_work_while_its_answer_is_the_same(course, keys):
    course.add(HandMark(keys[0], WAVE, "score", 0.5))
    assert course.grade("2", {"mita.ipynb": NINE})["mita 2"] == ("9.5", "ok")
    assert course.grade("2", {"mita.ipynb": TEN})["mita 2"] == ("", "question")
    assert course.answer()["mita 2"] == ("10", "ok")


def test_a_flag_is_dismissed(course):
    course.grade("2", {"mita.ipynb": Work().write(WAVE, "exit()")})
    assert course.add(Dismiss(course.row("mita").submission.key, "stopped")) == {
        "mita 2": ("9", "ok")
    }


def test_a_penalty_by_rule_with_an_extension_and_an_excuse(course):
    times = [
        "1 October 2026, 11:59 PM",
        "2 October 2026, 12:00 AM",
        *["9 October 2026, 1:00 AM"] * 3,
    ]
    sheet = worksheet(*((n, f"S{n}", f"{n}@x.edu", {"time": t}) for n, t in enumerate(times, 1)))
    course.grade("2.zip", moodle(**{f"S{n}_{n}": SIX for n in range(1, 6)}), *course.roster(sheet))
    *_, fourth, fifth = (row.person.key for row in course.term().rows)
    rule = Due(NAME, "2026-10-01T23:59"), LateRule(NAME, 20, most=50)
    rows = course.add(*rule, Extension(fourth, NAME, "2026-10-07T23:59"), Excuse(fifth, NAME))
    assert list(rows.values()) == [
        ("6", "ok"),
        ("4.8", "late"),
        ("3", "late"),
        ("3.6", "late"),
        ("", "excused"),
    ]
    assert course.add(Extension(fourth, NAME, ""))["S4_4 2"] == ("6", "ok")


def test_no_penalty_rests_on_a_files_date(course, keys):
    rows = course.add(Due(NAME, "2020-01-01T00:00"), LateRule(NAME, 50, most=50))
    assert set(rows.values()) == {("", "late+question")}
    assert course.answer("Not late", about="mita")["mita 2"] == ("6", "ok")
    assert course.answer()["omar 2"] == ("4.5", "late")


@pytest.mark.parametrize(
    ("question", "kind", "value"),
    [(Q, "score", 3.5), (Q, "score", -1), (Q, "extra", float("nan")), ("none", "score", 1)],
)
def test_a_mark_out_of_range_is_refused_with_its_whole_step(question, kind, value, course, keys):
    with pytest.raises(ValueError, match="must be a number|no question"):
        course.add(HandMark(keys[1], Q, "score", 1), HandMark(keys[0], question, kind, value))
    assert course.decide()["omar 2"] == ("9", "ok")


def test_two_editors_cannot_overwrite_each_other(course, keys):
    first, second = Ledger(course.out), Ledger(course.out)
    with second.locked():
        term = term_of(second)
    with first.locked():
        step = decide(first, term, [HandMark(keys[0], Q, "score", 1)], seen=term.version)
    with second.locked():
        decide(second, term, [HandMark(keys[1], Q, "score", 2)], seen=term.version)
        with pytest.raises(Conflict, match="mita.ipynb q_value: score 1"):
            decide(second, term, [HandMark(keys[0], Q, "score", 2)], seen=term.version)
        seen = second.version
    with first.locked():
        undone = undo(first, step)
    with second.locked():
        with pytest.raises(Conflict):
            decide(second, term, [HandMark(keys[0], Q, "score", 2)], seen=seen)
        assert [row.score for row in term_of(second, term).rows] == [6, 8]
        undo(second, undone)
        assert [row.score for row in term_of(second, term).rows] == [4, 8]
        assert [one.undone for one in history(second, term)] == [False, False, False, True, False]


def test_a_mark_remakes_only_its_own_row(course, keys):
    with Ledger(course.out).locked() as ledger:
        before = term_of(ledger)
        decide(ledger, before, [HandMark(keys[0], Q, "score", 1)])
        after = term_of(ledger, before)
        assert grades_table(after) == grades_table(term_of(ledger)) != grades_table(before)
        assert after.rows[1] is before.rows[1]


def test_a_failed_step_leaves_nothing_behind(course, keys):
    ledger = Ledger(course.out)
    with pytest.raises(KeyboardInterrupt), ledger.locked():
        version = ledger.version
        ledger.add(HandMark(keys[0], Q, "score", 1))
        raise KeyboardInterrupt
    with ledger.locked():
        assert (ledger.version, term_of(ledger).rows[0].score) == (version, 6)


def test_the_file_is_kept_as_it_was_handed_in(course, keys):
    version = course.row("mita").outcome.version
    with Ledger(course.out).locked() as ledger:
        assert json.loads(ledger.original(version.original)) == SIX.document
