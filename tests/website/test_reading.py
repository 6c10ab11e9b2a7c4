"""What works at once, with no Python: reading, predictions, sliders, search and printing."""

import json
import re

import pytest
from browser import swipe
from playwright.sync_api import expect
from website.student import LESSON, NAMES, words

from rlcourse.commands.site.tools import ASSETS
from rlcourse.messages import LANGUAGES


def has_asked_for_python(host):
    return any("pyodide" in path for path in host.asked)


@pytest.mark.parametrize("name", [name for name in NAMES if name.startswith("notebooks")])
def test_a_lesson_is_light_and_its_sliders_answer_with_no_python(student, host, name):
    page = student.open(name, "bn").page  # Bengali is the heavier, and the host compresses nothing
    student.until_kept()
    assert host.sent < 500_000
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for explorer in page.locator(".rlcourse").all():
        for slider in explorer.locator("[type=range]").all():
            start = slider.input_value()
            keys = ["ArrowLeft", "ArrowRight"][:: -1 if start == slider.get_attribute("min") else 1]
            for key, is_back in zip(keys, (False, True), strict=True):
                slider.press(key)
                expect(explorer).to_have_attribute("aria-busy", "false")
                assert (slider.input_value() == start) == is_back
    assert host.sent < 1_000_000
    assert not has_asked_for_python(host)


def test_a_slider_shows_the_right_numbers_before_python_and_after(student, host):
    page = student.open(LESSON).page
    explorer = page.locator(".rlcourse")
    explorer.locator("[name=gamma]").press("ArrowLeft")
    expect(explorer.locator("table")).to_contain_text("-1 + 0.89 × 10 = 7.9")
    explorer.locator("[name=step]").tap()
    explorer.locator("[name=gamma]").press("Home")  # two controls, and far: no frame was drawn
    offer = explorer.locator(".status")
    expect(offer).to_contain_text(re.compile(r"\d\.\d MB"))
    assert not has_asked_for_python(host)
    offer.locator("[name=accept]").tap()
    expect(explorer.locator("table")).to_contain_text("-1 + 0 × 10 = -1")
    expect(explorer).to_contain_text("After sweep 2")  # at gamma 0 there is no third


def test_a_prediction_replies_is_remembered_and_is_not_given_away(student, host):
    page = student.open(LESSON, "bn").page
    question = page.locator(".cell:has(.rlcourse-question [type=text])").first
    spoiler = student.cell(page.locator(".cell:has([name=reveal])").first.get_attribute("id"))
    expect(spoiler.locator(".outputs")).to_be_hidden()
    question.locator("input").tap()
    page.keyboard.type("১২৩৪")
    question.locator("button").tap()
    expect(question.locator(".verdict.wrong")).to_be_visible()
    expect(spoiler.locator(".outputs")).to_be_visible()
    student.open(LESSON, "en")
    expect(question.locator("input")).to_have_value("১২৩৪")
    assert not has_asked_for_python(host)


def test_a_swipe_over_a_grid_scrolls(student):
    page = student.open("notebooks/05-slip").page
    explorer = page.locator(".rlcourse")
    grid = explorer.locator(".cells").first
    grid.evaluate("grid => grid.scrollIntoView({block: 'center'})")
    box, before = grid.bounding_box(), explorer.locator(".pictures").inner_html()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    swipe(page, (x, y), (x, y - 150))
    assert grid.bounding_box()["y"] < box["y"] - 100
    assert explorer.locator(".pictures").inner_html() == before
    expect(explorer).to_have_attribute("aria-busy", "false")


def test_the_switch_and_a_reload_keep_the_place(student):
    page = student.open(LESSON, "bn").page
    block = student.cell(having="def value_iteration")
    page.touchscreen.tap(5, 300)
    block.evaluate("e => scrollBy(0, e.getBoundingClientRect().top - 60)")
    for language in ("en", "bn"):
        page.locator(".switch").tap()
        page.wait_for_url(re.compile(f"/{language}/"))
        student.ready().until_kept()
        assert block.bounding_box()["y"] == pytest.approx(60, abs=15)
    student.reload().until_kept()
    assert block.bounding_box()["y"] == pytest.approx(60, abs=15)


@pytest.mark.parametrize(
    ("language", "query", "marked"),
    [
        ("en", "synchronous", "synchronous"),
        ("en", "γ", "γ|gamma"),
        ("en", "discount factor", "γ|gamma|discount"),
        ("bn", "ডিসকাউন্ট ফ্যাক্টর", "γ|gamma|discount"),
        ("en", "synchronous zebra", "synchronous"),
        ("bn", "গামা", "γ|gamma"),
        ("bn", "বেলম্যান", "bellman"),
        ("bn", "বেলম্যানের", "bellman"),
        ("bn", "প্রতিবেশী", "প্রতিবেশী"),
        ("bn", "কিনারা\u09df", "কিনারা"),  # য় as some keyboards type it
        ("bn", "কিনারা\u09af\u09bc", "কিনারা"),
    ],
)
def test_a_search_result_lands_on_its_match(student, language, query, marked):
    page = student.open("index", language).page
    page.get_by_role("link", name=words("search", language), exact=True).tap()
    page.locator("[name=q]").fill(query)
    expect(page.locator("#results li").first).to_be_visible()
    prose = "".join(page.locator("#results p").all_inner_texts())
    assert not re.findall(r"\$|\\[a-z]{3,}|_\{", prose)
    page.locator("#results a").first.tap()
    page.wait_for_url(re.compile("find="))
    student.ready().until_kept()
    expect(page.locator("mark")).to_have_text(re.compile(marked, re.IGNORECASE))
    expect(page.locator("mark")).to_be_in_viewport()


def test_each_phrase_of_other_books_finds_the_courses_word(student):
    page = student.open("search").page
    for phrase in json.loads((ASSETS / "synonyms.json").read_bytes()):
        page.locator("[name=q]").fill(phrase)
        assert page.locator("#tally").inner_text().startswith(words("found", number="")), phrase


def test_a_search_for_nothing_says_so(student, host):
    student.page.goto(f"{host.url}bn/search.html?q=প্রতিবাশু<xyz>")
    expect(student.page.locator("#tally")).to_have_text(words("nothing_found", "bn"))


def test_nothing_floats_over_the_text_on_screen_or_on_paper(student):
    page = student.open(LESSON).page
    floating = """() => [...document.querySelectorAll("body *")]
        .filter(e => e.offsetHeight && ["fixed", "sticky"].includes(getComputedStyle(e).position))
        .map(e => e.localName)"""
    assert page.evaluate(floating) == ["header"]
    page.emulate_media(media="print")
    assert page.evaluate(floating) == []
    expect(page.locator("[name=run]:visible")).to_have_count(0)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_course_can_be_added_to_the_home_screen(student, host, language):
    page = student.open("index", language).page
    student.until_kept()
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert not found["errors"]
    assert found["manifest"]["startUrl"] == f"{host.url}{language}/index.html"
    assert found["manifest"]["scope"] == host.url
    icons = json.loads(found["data"])["icons"]
    assert [icon["sizes"] for icon in icons] == ["192x192", "512x512"]
    assert all((host.folder / language / icon["src"]).exists() for icon in icons)


def test_a_bengali_page_has_bengali_buttons_in_the_shipped_font(student):
    page = student.open("exercises/02-bellman-update", "bn").page
    student.until_kept()
    labels = page.locator(".tools button").all_inner_texts()
    assert len(labels) > 10
    assert all(re.search("[অ-হ]", label) for label in labels)
    loaded = "[...document.fonts].filter(font => font.status == 'loaded').map(f => f.family)"
    assert {"rlcourse-bengali", "KaTeX_Math"} <= set(page.evaluate(loaded))
