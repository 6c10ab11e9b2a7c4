"""Two sections in Moodle, each of which has a Team 1 and a Team 2."""

import random

import pytest
from grading.classroom import NAME, folder, linux, zipped
from grading.term import NINE, NINE_3, SIX, TEN, TEN_3, THIRD, moodle, worksheet

from rlcourse.commands.grade.results.decisions import Merge

pytestmark = linux
TEAMS = {1: ["Mita", "Omar"], 2: ["Zed"], 3: ["Babu", "Tuli"], 4: ["Lina"]}
"""The members of each group, by its number in Moodle."""
SECTIONS = {"a": (1, 2), "c": (3, 4)}
WORK = {NAME: {10: TEN, 9: NINE, 6: SIX}, THIRD: {10: TEN_3, 9: NINE_3}}


def team(number):
    return f"Team {2 - number % 2}"


def sheet(course, section, week=NAME, idle=(), state="No submission", first=0):
    """A section's worksheet. The `idle` groups have handed nothing in."""
    first = first or (10 if week == NAME else 100)
    lines = [
        (first * number + i, name, f"{name}@x.edu", {"group": team(number)} | status)
        for number in SECTIONS[section]
        for status in [{"status": state} if number in idle else {}]
        for i, name in enumerate(TEAMS[number])
    ]
    return course.roster(worksheet(*lines), f"{section}-{week}.csv")


def download(scores, week=NAME):
    """The folders of these groups, each with a notebook that earns its score."""
    return moodle(**{f"{team(n)}_{n}": WORK[week][score] for n, score in scores.items()})


def marks(course, week=NAME):
    rows = course.term().rows
    return {r.person.name: r.score for r in rows if r.assignment.name == week and r.score}


def test_a_download_without_its_worksheet_takes_no_other_sections(course):
    course.grade("a.zip", download({1: 10}), *sheet(course, "a", idle=[2]))
    course.grade("c.zip", download({4: 9}))
    assert (marks(course), course.asked()) == ({"Mita": 10, "Omar": 10}, ["worksheet"])
    assert course.scores()["Zed_20 2"] == ("", "question")
    course.grade(None, None, *sheet(course, "c", idle=[3]))
    assert not course.term().questions[0].suggested
    course.answer("Lina")
    assert (marks(course), course.asked()) == ({"Mita": 10, "Omar": 10, "Lina": 9}, [])
    assert [list(course.upload(tag=tag)[1])[0][:8] for tag in ("", "-2")] == [
        "Team 1_1",
        "Team 2_4",
    ]


def test_two_sections_in_one_command_are_asked_about_once_a_term(course):
    for week in WORK:
        files = {"a.zip": download({1: 10}, week), "c.zip": download({3: 9}, week)}
        path = folder(course.root / week, {name: zipped(one) for name, one in files.items()})
        rosters = *sheet(course, "a", week), *sheet(course, "c", week)
        course.grade(None, None, path / "a.zip", path / "c.zip", *rosters)
        if week == NAME:
            course.answer("Mita", about="a.zip")
        assert marks(course, week) == {"Mita": 10, "Omar": 10, "Babu": 9, "Tuli": 9}
        assert course.asked() == []


def test_one_download_may_have_a_worksheet_for_each_of_its_groups(course):
    reds = course.roster(worksheet((1, "Mita", "m@x.edu", {"group": "Reds"})), "reds.csv")
    blues = course.roster(worksheet((2, "Omar", "o@x.edu", {"group": "Blues"})), "blues.csv")
    course.grade("all.zip", moodle(Reds_7=TEN, Blues_8=SIX), *reds, *blues)
    assert (marks(course), course.asked()) == ({"Mita": 10, "Omar": 6}, [])


def test_a_worksheet_that_does_not_expect_the_work_is_a_question(course):
    course.grade("a.zip", download({1: 10, 2: 6}), *sheet(course, "c", idle=[4]))
    assert (marks(course), course.asked()) == ({}, ["worksheet"])


def test_a_worksheet_with_other_members_than_last_week_is_a_question(course):
    course.grade("a3.zip", download({1: 10}, THIRD), *sheet(course, "a", THIRD))
    course.grade("a.zip", download({1: 10}), *sheet(course, "c"))
    assert (marks(course), course.asked()) == ({}, ["worksheet"])


def test_the_right_worksheet_after_the_wrong_one_is_a_question(course):
    course.grade("a.zip", download({1: 10}), *sheet(course, "c"))
    course.grade("a.zip", None, *sheet(course, "a"))
    assert (marks(course), course.asked()) == ({}, ["worksheet"])
    course.answer("Mita")
    assert marks(course) == {"Mita": 10, "Omar": 10}


def test_so_is_the_right_one_with_a_fresh_download(course):
    course.grade("a.zip", download({1: 10}), *sheet(course, "c"))
    course.grade("fresh.zip", download({1: 10}), *sheet(course, "a"))
    course.answer("Mita", about="fresh.zip")
    course.answer("Mita", about="a.zip")
    assert (marks(course), course.asked()) == ({"Mita": 10, "Omar": 10}, [])


def test_one_worksheet_does_not_have_two_groups_of_one_name(course):
    course.grade("a.zip", download({1: 10}), *sheet(course, "a"))
    course.grade("c.zip", download({3: 6}), *sheet(course, "a"))
    assert course.asked() == ["worksheet"] and not course.term().questions[0].suggested


def test_a_student_who_changes_section_does_not_join_their_groups(course, monkeypatch):
    course.grade("a3.zip", download({1: 10}, THIRD), *sheet(course, "a", THIRD))
    monkeypatch.setitem(TEAMS, 3, ["Babu", "Omar"])
    course.grade("c.zip", download({4: 9}), *sheet(course, "c", idle=[3]))
    course.grade("a.zip", download({1: 10}))
    assert (marks(course), course.asked()) == ({"Lina": 9}, ["worksheet"])


def test_a_make_up_and_a_reopened_group_ask_nothing(course):
    course.grade("a.zip", download({1: 10}), *sheet(course, "a", idle=[2]))
    course.grade(None, None, *sheet(course, "a", idle=[1, 2], state="Reopened"))
    course.grade("make-up.zip", download({2: 9}), *sheet(course, "a", idle=[1], first=1000))
    assert (marks(course), course.asked()) == ({"Mita": 10, "Omar": 10, "Zed": 9}, [])


def test_a_merge_of_a_group_that_was_taken_for_a_student_loses_nobody(course):
    course.grade("a.zip", download({1: 10}), *sheet(course, "a"))
    course.grade("a3.zip", download({1: 9}, THIRD))
    course.answer("A new student")
    keys = {person.name: person.key for person in course.term().people.everyone}
    course.add(Merge(keys["Team 1"], keys["Omar"]))
    course.grade("a3.zip", None, *sheet(course, "a", THIRD))
    assert course.totals() == {"Mita_10": "19", "Omar_11": "19", "Zed_20": "0"}


def test_a_second_download_of_known_groups_asks_nothing(course):
    course.grade("a.zip", download({1: 10}), *sheet(course, "a"))
    course.grade("c.zip", download({3: 6}), *sheet(course, "c"))
    course.grade("late.zip", download({3: 6, 4: 9}))
    assert (marks(course)["Lina"], course.asked()) == (9, [])


def test_its_own_worksheet_corrects_hurried_answers(course):
    course.grade("a.zip", download({1: 10}), *sheet(course, "a"))
    course.grade(None, None, *sheet(course, "c"))
    course.grade("c.zip", download({3: 9}))
    course.answer("None of these")
    course.answer("A new student")
    course.grade("c.zip", None, *sheet(course, "c"))
    assert (marks(course), course.asked()) == ({"Mita": 10, "Omar": 10, "Babu": 9, "Tuli": 9}, [])


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))]
)
def test_every_groups_mark_is_right_or_waits_on_a_question(course, seed):
    rng = random.Random(seed)
    earned = {week: {n: rng.choice([*WORK[week], None]) for n in TEAMS} for week in WORK}
    given = {week: {} for week in WORK}

    def roster(section, week):
        return sheet(course, section, week, [n for n in TEAMS if not earned[week][n]])

    def answer():
        """Name the download's own worksheet, if it is offered."""
        for question in course.term().questions:
            if question.kind == "worksheet":
                own = question.text.rpartition("/")[2].partition(".")[0] + ".csv"
                is_offered = any(own in option.text for option in question.options)
                return course.answer(own if is_offered else "None of these", question.text)
        return None

    for step in range(8):
        section, week = rng.choice("ac"), rng.choice([NAME, THIRD])
        scores = {n: earned[week][n] for n in SECTIONS[section] if rng.random() < 0.8}
        if scores := {n: score for n, score in scores.items() if score}:
            options = roster(section, week) * rng.randint(0, 1) if step else roster(section, week)
            course.grade(f"{section}-{week}.{step}.zip", download(scores, week), *options)
            given[week] |= {name: score for n, score in scores.items() for name in TEAMS[n]}
        elif any(given.values()):
            course.grade(None, None, *roster(section, week))
        if any(given.values()) and rng.random() < 0.3:
            answer()
        if any(given.values()) and course.term().rosters:
            assert all(marks(course, week).items() <= given[week].items() for week in WORK)

    for section in SECTIONS:
        for week in WORK:
            course.grade(None, None, *roster(section, week))
    while answer():
        pass
    assert ({week: marks(course, week) for week in WORK}, course.asked()) == (given, [])
