"""A whole week at the desk, by an instructor's own keys and taps."""

import csv
import io
import re
import shutil
import zipfile

import browser
import pytest
from desk.week import ABSENT, CLASS, DRAFT, LATE, desk
from grading.term import moodle_imports
from playwright.sync_api import expect


@pytest.fixture
def context(chromium):
    with chromium.new_context(viewport={"width": 1366, "height": 768}) as opened:
        opened.set_default_timeout(browser.PATIENCE * 1000)
        yield opened


def settled(page):
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return settled(page)


def go(page, tab):
    page.locator("header nav").get_by_role("link", name=tab).click()
    return settled(page)


def drop(page, *paths):
    """Drag these from the file manager to the middle of the page."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in "dragEnter", "dragOver", "drop":
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 680, "y": 190, "data": data})


def add_item(page, points, comment):
    press(page, "a").keyboard.type(f"{points}")
    press(page, "Tab").keyboard.type(comment)
    press(page, "Enter")


def test_a_moodle_week_from_an_empty_folder_to_the_upload_files(context, week, tmp_path):
    with desk(tmp_path / "results") as (_, link):
        page = context.new_page()
        errors, requests = browser.watch(page), []
        page.on("request", lambda request: requests.append(request))
        page.goto(link)

        download = shutil.copy(week / "week.zip", tmp_path / "সপ্তাহ ১.zip")
        drop(page, download, week / "worksheet.csv")
        expect(page.get_by_text("সপ্তাহ ১.zip")).to_be_visible()
        with page.expect_file_chooser() as chooser:
            page.get_by_text("Add its master here").click()
        chooser.value.set_files(week / "hw.ipynb")
        expect(page.get_by_text("hw.ipynb")).to_be_visible()
        page.get_by_role("button", name="Grade").click()
        expect(page.locator("progress")).to_be_visible()

        page.get_by_text("Answer the open questions").click()
        expect(page.get_by_text("Moodle says that it was never submitted")).to_be_visible()
        page.get_by_role("button", name="suggested").click()
        expect(page.get_by_text("No question is open")).to_be_visible()

        go(page, "Mark")
        add_item(page, "3", r"A reason, such as $\gamma^t \to 0$.")
        press(page, "1")
        add_item(page, "1,5", "Too thin.")
        press(page, "2")
        essays = {}
        for _ in CLASS:
            text = page.locator("#answer details pre").text_content()
            number = next(n for n, (*_, essay) in CLASS.items() if essay == text)
            if number == 1:
                assert page.locator("#answer img").evaluate("image => image.naturalWidth") == 360
                assert page.locator("#answer mfrac").bounding_box()["height"] > 25
                press(page, "c").keyboard.type(r"Good: $\frac{1}{1-\gamma}$.")
                press(page, "Escape", "f", "Enter")
            elif number == 2:
                press(page, "s").keyboard.insert_text("২.৫")
                press(page, "Enter")
            else:
                press(page, "1" if number % 2 else "2", "Enter")
            essays[number] = {1: 4, 2: 2.5}.get(number, 3 if number % 2 else 1.5)
        expect(page.get_by_role("heading", name="To do for hw")).to_be_visible()
        assert len(essays) == 12

        go(page, "Mark").get_by_role("link", name="forever").click()
        add_item(settled(page), "4", "Only the first reward is off.")

        go(page, "To do").get_by_text("Decide about late work").click()
        page.get_by_label("For each day begun").fill("10")
        page.get_by_role("button", name="Set the rule").click()
        expect(page.get_by_text("9 − 1.8 = 7.2")).to_be_visible()

        go(page, "To do").get_by_text("Send the marks back").click()
        expect(page.get_by_text("Grades that will change in the LMS: 12")).to_be_visible()
        taken = {}
        for name in "grades.csv", "feedback.zip":
            with page.expect_download() as download:
                page.get_by_role("link", name=name).click()
            taken[name] = download.value.path().read_bytes()
        expect(go(page, "To do").get_by_text("Nothing is left to do")).to_be_visible()

    assert errors == []
    assert all(request.url.startswith((link, "data:")) for request in requests)
    assert [request.url for request in requests if request.is_navigation_request()] == [link]
    lines = list(csv.reader(io.StringIO(taken["grades.csv"].decode("utf-8-sig"), newline="")))
    with zipfile.ZipFile(io.BytesIO(taken["feedback.zip"])) as archive:
        got = moodle_imports(lines, {name: archive.read(name) for name in archive.namelist()}, 20)
    checked = dict.fromkeys(CLASS, 6) | {3: 4, 4: 4, 6: 4, 7: 0}
    expected = {n: 2 * (checked[n] + essays[n]) for n in CLASS} | {LATE: 14.4, ABSENT: None}
    assert {number: grade for number, (grade, _, _) in got.items()} == expected
    assert "Marks taken off for handing in late: 1.8." in got[LATE][2]
    assert "+1.5 Too thin." in got[DRAFT][2] and "Good: 1 1 − γ" in got[1][2]
    for number in CLASS:
        assert [n for n, (name, *_) in CLASS.items() if name in got[number][2]] == [number]


def test_a_download_that_the_browser_unzipped_is_dropped_on_any_screen(context, week, out):
    with zipfile.ZipFile(week / "week.zip") as archive:
        archive.extractall(unzipped := out.with_name("week again"))
    with desk(out) as (_, link):
        page = context.new_page()
        page.goto(f"{link}mark")
        drop(press(page, "f"), unzipped, week / "worksheet.csv")
        expect(page.locator(".item")).to_have_text([re.compile("week again"), re.compile("list")])
        page.get_by_role("button", name="Grade").click()
        expect(page.get_by_text("Handed in: 12 · With a score: 1 ·")).to_be_visible()
        expect(go(page, "History").get_by_text("Graded week again")).to_be_visible()


def test_keys_that_run_ahead_of_the_page_each_reach_their_own_essay(context, out):
    with desk(out) as (_, link):
        page, held = context.new_page(), []
        page.goto(f"{link}mark")
        page.route("**/mark?*", lambda route: held.append(route), times=1)
        for key in "f", "Enter", "s", "1", ",", "5", "Enter", "0", "ArrowLeft":
            page.keyboard.press(key)
        while not held:
            page.wait_for_timeout(10)
        held[0].continue_()
        expect(settled(page).locator("#score")).to_have_value("1.5")
        expect(press(page, "ArrowLeft").locator("#score")).to_have_value("4")
        expect(press(page, "ArrowRight", "ArrowRight").locator("#score")).to_have_value("0")


def test_keys_after_a_typed_score_and_tab_leave_the_score_alone(context, out):
    with desk(out) as (_, link):
        page = context.new_page()
        page.goto(f"{link}mark")
        press(page, "s", "1", ",", "5", "Tab", "Enter", "f", "i", "n", "e", "Escape")
        expect(page.locator("#preview")).to_have_text("fine")
        expect(page.locator("#score")).to_have_value("1.5")


def test_a_double_click_does_not_press_the_button_that_comes_up_under_it(context, out):
    with desk(out) as (_, link):
        page = context.new_page()
        page.goto(f"{link}late")
        page.locator("form.item").first.get_by_role("button", name="Excuse").hover()
        for clicks in 1, 2:
            page.mouse.down(click_count=clicks)
            page.mouse.up(click_count=clicks)
            settled(page)
        expect(page.locator("button[name=excused][value=no]")).to_have_count(1)


def test_the_page_says_whenever_an_edit_was_not_saved(context, out):
    with desk(out) as (process, link):
        page, other = context.new_page(), context.new_page()
        for tab in page, other:
            tab.goto(f"{link}mark")
        problem = page.get_by_role("alert")

        press(page, "s", "2", "5")
        page.get_by_role("link", name="Next").click()
        expect(problem).to_contain_text("Not saved. 25 is out of range")
        expect(settled(page).get_by_role("heading", name="Answer 1 of")).to_be_visible()
        page.get_by_role("button", name="Discard").click()
        expect(page.locator("#score")).to_have_value("")

        press(other, "c").keyboard.type("Theirs.")
        expect(other.get_by_role("status")).to_have_text("✓ Saved")  # with no further key
        press(page, "c").keyboard.type("Mine.")
        expect(problem).to_contain_text("Another tab")
        press(page, "Control+Enter")
        expect(page.locator("#preview")).to_have_text("Theirs.")
        expect(page.locator("#comment")).to_have_value("Mine.")
        page.get_by_role("button", name="Try again").click()
        expect(page.locator("#preview")).to_have_text("Mine.")

        process.terminate()
        process.wait()
        press(page, "s", "3", "Enter")
        expect(problem).to_contain_text("Not saved. The desk does not answer.")
        expect(page.locator("#score")).to_have_value("3")
