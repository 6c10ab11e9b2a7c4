"""Two Moodle weeks of one class, by the manual's own commands, with a mark set in a browser."""

import re
import shlex
import subprocess
import sys

import browser
from desk.week import desk
from grading.classroom import NAME, ROOT, WAVE, Work, folder, linux, table, zipped
from grading.term import (
    BLANK,
    NINE,
    NINE_3,
    SIX,
    TEN,
    TEN_3,
    THIRD,
    Course,
    moodle,
    moodle_imports,
    worksheet,
)

pytestmark = linux
MANUAL = (ROOT / "docs/grading.md").read_text(encoding="utf-8")
GRADE = re.findall(r"(?m)^rlcourse grade .*$", MANUAL)[0]
CLASS = [
    ("Mita Roy", "mita@example.edu"),
    ("Mita Roy", "roy@example.edu"),
    ("Omar Ali", "omar@example.edu"),
    ("রহিম উদ্দিন", "rahim@example.edu"),
    ("Zed Khan", "zed@example.edu"),
]
EXITS = Work(language="bn").write(WAVE, "wave_arrival = exit()")


def command(line):
    return [sys.executable, "-m", *shlex.split(line)]


def sheet(numbers, **more):
    people = zip(numbers, CLASS, strict=True)
    return worksheet(*((n, *person, more.get(f"n{n}", {})) for n, person in people)).encode()


def test_two_weeks_give_the_right_totals_and_upload_files(chromium, tmp_path):
    second = {
        "Mita_Roy_101": TEN,
        "Mita_Roy_102": NINE,
        "Omar_Ali_103": SIX,
        "রহিম_উদ্দিন_104": EXITS,
    }
    third = {
        "Mita_Roy_202": TEN_3,
        "Mita_Roy_201": NINE_3,
        "Omar_Ali_203": BLANK,
        "Zed_Khan_205": TEN_3,
    }
    comment, late = {"comment": "Seen in class."}, {"status": "Submitted for grading - 1 day late"}
    files = {
        "week2.zip": zipped(moodle(**second)),
        "worksheet2.csv": sheet([101, 102, 103, 104, 105], n101=comment),
        "weeklate.zip": zipped(moodle(Omar_Ali_103=TEN)),
        "worksheetlate.csv": sheet([101, 102, 103, 104, 105], n101=comment, n103=late),
        "week3.zip": zipped(moodle(**third)),
        "worksheet3.csv": sheet([202, 201, 203, 204, 205]),
    }
    folder(tmp_path, files)
    for week in "2", "late", "3":
        subprocess.run(command(GRADE.replace("2", week)), cwd=tmp_path, check=True)
    course = Course(tmp_path)
    # The worksheets have no times to order Omar's two files by.
    subprocess.run(command("rlcourse decide results --suggested"), cwd=tmp_path, check=True)
    assert course.rows()["রহিম উদ্দিন_104 2"]["status"] == "stopped+copied"

    page = chromium.new_page()
    page.set_default_timeout(browser.PATIENCE * 1000)
    with desk(course.out) as (_, link):
        page.goto(link)
        page.get_by_text(THIRD, exact=True).first.click()
        page.get_by_role("link", name=NAME).click()
        page.get_by_role("heading", name=f"To do for {NAME}").wait_for()
        page.get_by_text("Look at the flagged work").click()
        page.locator("article", has_text="stopped").get_by_role("link", name="রহিম").click()
        page.get_by_role("link", name=WAVE).click()
        for box, text in ("#score", "0,5"), ("#comment", "প্রায় <ঠিক>।"):
            with page.expect_response(lambda response: response.request.method == "POST"):
                page.click(box)
                page.keyboard.type(text)
                page.keyboard.press("Tab")
    assert course.rows()["রহিম উদ্দিন_104 2"]["score"] == "9.5"
    subprocess.run(command("rlcourse grade week2.zip --out results"), cwd=tmp_path, check=True)

    assert [list(line.values()) for line in table(course.out / "term.csv")] == [
        ["Mita Roy_101", "Mita Roy", "mita@example.edu", "10", "10", "20"],
        ["Mita Roy_102", "Mita Roy", "roy@example.edu", "9", "9", "18"],
        ["Omar Ali_103", "Omar Ali", "omar@example.edu", "10", "", "10"],
        ["Zed Khan_105", "Zed Khan", "zed@example.edu", "", "10", "10"],
        ["রহিম উদ্দিন_104", "রহিম উদ্দিন", "rahim@example.edu", "9.5", "", "9.5"],
    ]
    statuses = {key: row["status"].removesuffix("+copied") for key, row in course.rows().items()}
    # The notebooks are made from the course's solutions.
    assert {key: said for key, said in statuses.items() if said not in ("ok", "copied")} == {
        "Omar Ali_103 2": "late",
        "Omar Ali_103 3": "misplaced",
        "Zed Khan_105 2": "missing",
        "রহিম উদ্দিন_104 3": "missing",
    }
    got = moodle_imports(*course.upload(NAME)) | moodle_imports(*course.upload(THIRD))
    assert {number: grade for number, (grade, _, _) in got.items()} == {
        **{101: 100, 102: 90, 103: 100, 104: 95, 105: None},
        **{202: 100, 201: 90, 203: None, 204: None, 205: 100},
    }
    assert [n for n, (_, said, _) in got.items() if "Seen in class." in said] == [101]
    assert [number for number, (*_, page) in got.items() if "প্রায় <ঠিক>।" in page] == [104]
    assert [number for number, (*_, page) in got.items() if not page] == [105, 204]
    assert "Score: 9 " in got[102][2] and "Score: 9 " in got[201][2]

    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((course.out / "report.html").as_uri())
    reteach = page.locator("details", has_text="Marks lost: 1.").first
    reteach.locator("summary").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    reteach.get_by_role("link", name="Mita Roy_102").click()
    assert "wave_arrival = 5" in page.inner_text("body")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.close()
