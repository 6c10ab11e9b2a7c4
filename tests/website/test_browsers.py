"""Browsers that are old, inside an app, or on an iPhone. Chromium plays each by what it lacks."""

import re

import pytest
from playwright.sync_api import expect
from website.student import EXERCISES, LESSON, visiting, words

MESSENGER = (
    "Mozilla/5.0 (Linux; Android 11; wv) AppleWebKit/537.36 (KHTML, like Gecko) Version/4.0 "
    "Chrome/120.0.0.0 Mobile Safari/537.36 [FB_IAB/Orca-Android;FBAV/440.0.0.0.0;]"
)


@pytest.mark.parametrize("lack", ["a feature", "the syntax"])
def test_an_old_browser_is_told_so_and_reads_the_lesson_with_its_stills(chromium, host, lack):
    with chromium.new_context() as context:
        page = context.new_page()
        if lack == "a feature":  # as iOS before 16.4
            page.add_init_script("delete window.DecompressionStream")
        else:
            page.route(
                "**/main-*.js", lambda r: r.fulfill(body="?", content_type="text/javascript")
            )
        page.goto(f"{host.url}bn/{LESSON}.html")
        expect(page.get_by_text(words("old_browser", "bn"))).to_be_in_viewport()
        assert page.locator("article img").evaluate_all("all => all.every(i => i.naturalWidth)")
        assert page.locator("article img").count() > 3
        assert page.locator(".code > pre:not(.source)").count() > 3
        assert not re.search("<(Drill|Prediction)>", page.locator("article").inner_text())


def test_a_browser_with_no_python_says_so_and_downloads_none(student, host):
    student.page.add_init_script("delete WebAssembly.Tag")  # as Chromium 94
    page = student.open(EXERCISES).page
    expect(page.locator(".warning:visible")).to_have_text(words("no_python"))
    student.cell("q_value").locator("[name=check]").tap()
    expect(student.cell("q_value").locator(".status")).to_have_text(words("no_python"))
    assert not any("pyodide" in path for path in host.asked)


def test_work_leaves_messenger_by_the_clipboard(student, chromium, host):
    with visiting(chromium, host, user_agent=MESSENGER) as inside:
        page = inside.open(EXERCISES, "bn").page
        expect(page.get_by_text(words("in_app", "bn"))).to_be_in_viewport()
        inside.write(inside.cell("sweep"), "mine = 1  # আমার")
        page.locator("[name=copy]").tap()
        expect(page.get_by_text(words("copied", "bn"))).to_be_visible()
    page = student.open("index").page
    expect(page.locator(".warning:visible")).to_have_count(0)
    page.get_by_text(words("paste"), exact=True).tap()
    page.locator("#files textarea").press("Control+v")
    page.locator("[name=open_pasted]").tap()
    page.wait_for_url(f"**/{EXERCISES}.html")
    student.ready().expect_code(student.cell("sweep"), "mine = 1  # আমার")


@pytest.mark.parametrize("from_the_icon", [False, True])
def test_an_iphone_is_not_sent_to_an_icon_that_lacks_its_work(student, from_the_icon):
    student.page.add_init_script(f"navigator.standalone = {str(from_the_icon).lower()}")
    page = student.open("index").page
    expect(page.locator("#offline")).to_contain_text(words("bookmark_help"))
    expect(page.get_by_text(words("install_help"))).to_have_count(0)
    expect(page.get_by_text(words("own_storage"))).to_have_count(int(from_the_icon))
