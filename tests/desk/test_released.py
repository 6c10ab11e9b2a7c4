"""The desk on folders that earlier releases wrote."""

import sqlite3
from contextlib import closing

import pytest
from desk.tab import Tab
from grading.classroom import NAME, WAVE, folder
from grading.term import Course
from grading.test_stored import HERE, restored, unpacked

from rlcourse.commands.review.folder import Folder
from rlcourse.commands.review.inbox import Inbox
from rlcourse.commands.review.screens import SCREENS


@pytest.fixture
def opened(tmp_path):
    inbox = Inbox(tmp_path / "results", [])
    yield lambda: Tab(Folder(tmp_path / "results", inbox))
    inbox.close()


def test_a_mark_that_was_left_in_formgrader_is_taken_in(tmp_path, opened):
    course = unpacked("moodle", Course(tmp_path))
    with closing(sqlite3.connect(course.out / "gradebook.db")) as database:
        query = "SELECT student FROM rlcourse_rows WHERE assignment = ? ORDER BY student"
        (student,) = database.execute(query, [NAME]).fetchone()
    course.set(student, WAVE, 0.25, "Left in formgrader.")
    notebook = f"autograded/{student}/{NAME}/{NAME}.ipynb"
    folder(course.out, {notebook: b"Like a classmate's."})

    tab = opened()

    row = next(row for row in tab.folder.assignments[NAME] if row.person.folder == student)
    tab.open(f"mark?assignment={NAME}&question={WAVE}&at={row.submission.key}")
    assert tab.page.find(id="score")["value"] == "0.25"
    assert tab.text("#comment") == "Left in formgrader."
    assert not list(course.out.glob("autograded/*"))
    tab.key("f").folder.write_tables()
    assert (course.out / ".rlcourse" / notebook).read_bytes() == b"Like a classmate's."


@pytest.mark.slow
@pytest.mark.parametrize("name", ["0.1", "moodle", "folders", "upgraded"])
def test_every_link_leads_to_a_page(name, tmp_path, opened):
    course = Course(tmp_path)
    restored(HERE / "stored-0.1/term", course.out) if name == "0.1" else unpacked(name, course)
    tab, waiting, seen = opened(), ["week"], set()
    while waiting:
        for link in tab.open(waiting.pop()).page.select("a[href]:not([target], [download])"):
            address = link["href"]
            switches = sum(f"{switch}=1" in address for switch in ("names", "alone", "whole"))
            if address not in seen and switches < 2:
                seen.add(address)
                waiting.append(address)
    assert {address.partition("?")[0] for address in seen} == set(SCREENS)
