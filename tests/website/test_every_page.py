"""Every page runs to its end in the browser's Python.

The pages take the languages in turn. RLCOURSE_SITE_LANGUAGES=bn,en runs each page in both.
"""

import os
import re

import pytest
from playwright.sync_api import expect
from website.host import hosting
from website.student import NAMES, committed, path_of, visiting

from rlcourse.messages import LANGUAGES

ASKED = os.environ.get("RLCOURSE_SITE_LANGUAGES")
PAGES = [
    (name, language)
    for number, name in enumerate(NAMES)
    for language in (ASKED.split(",") if ASKED else [LANGUAGES[number % len(LANGUAGES)]])
]


@pytest.fixture(scope="module")
def student(chromium, site):
    """One student for all the pages, who downloads Python once."""
    with hosting(site) as host, visiting(chromium, host) as visitor:
        yield visitor


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs).split()


@pytest.mark.parametrize(("name", "language"), [p for p in PAGES if p[0].startswith("notebooks")])
def test_a_lesson_prints_what_it_prints_on_a_computer(student, name, language):
    page = student.open(name, language).page
    code = [cell for cell in committed(name, language).cells if cell.cell_type == "code"]
    if code:
        page.evaluate("document.querySelectorAll('.outputs > pre').forEach(old => old.remove())")
        last = student.add_below(page.locator(".cell:has([name=add])").last, "print(6 * 7)")
        student.press(last, "run")
        expect(last.locator(".outputs")).to_have_text("42")
    errors = page.locator(".message.error").all_inner_texts()
    meant = [output for cell in code for output in cell.outputs if output.output_type == "error"]
    assert [text.splitlines()[-1] for text in errors] == [f"{e.ename}: {e.evalue}" for e in meant]
    for cell in code:
        varies = {"nbval-ignore-output", "needs-computer"} & set(cell.metadata.get("tags", []))
        if printed(cell) and not varies:
            shown = "\n".join(student.cell(cell.id).locator(".outputs > pre").all_text_contents())
            assert shown.split()[: len(printed(cell))] == printed(cell), cell.source

    for explorer in page.locator(".rlcourse").all():
        pictures, slider = explorer.locator(".pictures"), explorer.locator("[type=range]").first
        before = pictures.inner_html()
        slider.press("End" if slider.input_value() == slider.get_attribute("min") else "Home")
        expect(pictures).not_to_have_js_property("innerHTML", before)
        expect(explorer.locator(".error")).to_be_empty()
    for drill in page.locator(".cell:has(.rlcourse-question .steps)").all():
        drill.locator("form button[type=button]").first.tap()  # the worked steps
        expect(drill.locator(".steps li")).not_to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(("name", "language"), [p for p in PAGES if p[0].startswith("exercises")])
def test_the_worked_answers_get_full_marks(student, name, language):
    student.open_file(path_of(name.replace("exercises", "solutions"), language), language)
    assert student.page.url.endswith(f"{language}/{name}.html")
    graded = [cell.metadata.get("nbgrader", {}) for cell in committed(name, language).cells]
    total = f"{sum(cell.get('points', 0) for cell in graded):g}"
    assert re.findall(r"\d+", student.marks().splitlines()[-1]) == [total, total]
    assert not student.page.locator(".message.error, .diagnosis").all_inner_texts()
    assert student.page.evaluate("document.documentElement.scrollWidth") == 360
