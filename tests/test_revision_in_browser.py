"""Questions and revision in JupyterLab, through `rlcourse start` and the student's own keys."""

import re
import sys
from datetime import datetime, timedelta

import browser
import nbformat
import pytest
from playwright.sync_api import expect

from rlcourse.bank import drills
from rlcourse.checks.drill import num
from rlcourse.commands import hand_out
from rlcourse.revision.folder import Journal

ASKED = "02-bellman-update/far-corner"
CELLS = [
    'import rlcourse as rl\nrl.set_language("en")',
    f'rl.predict("{ASKED}")',
    'rl.drill("two_doors", seed=3)',
    'world = rl.gridworld(["S.G"])\nprint("made")',
    'rl.explore("playground", world)',
]


@pytest.fixture(scope="module")
def course(has_browser, tmp_path_factory):
    command = [sys.executable, "-m", "rlcourse", "start", "--lang", "en"]
    with browser.jupyter_lab(tmp_path_factory.mktemp("student"), command, "my-course") as lab:
        yield lab


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def type_numbers(page, first, second):
    page.keyboard.type(num(first))
    press(page, "Tab")
    page.keyboard.type(num(second))


def cell(page, text):
    return page.locator(".jp-CodeCell", has=page.locator(".cm-content", has_text=text)).first


def choose(page, menu, item):
    page.locator(".lm-MenuBar-itemLabel").get_by_text(menu, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def reopen_in_a_new_kernel(notebook):
    page = notebook.page
    notebook.command("docmanager:save")
    page.evaluate(f"{browser.PANEL}.sessionContext.restartKernel()")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    return browser.Notebook(page)


def test_a_day_of_questions_and_the_next_days_revision(course, chromium):
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    cells[1].metadata.rlcourse = {"prediction": ASKED}
    metadata = {"kernelspec": hand_out.KERNEL, "rlcourse": {"language": "en"}}
    path = course.folder / "notebooks/en/trial.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), path)
    with course.opened(chromium, "notebooks/en/trial.ipynb") as notebook:
        page = notebook.page
        prediction, drill = cell(page, "rl.predict"), cell(page, "rl.drill")
        cell(page, "import").locator(".cm-content").click()
        press(page, "Shift+Enter", "Shift+Enter")
        prediction.locator("input").click()
        page.keyboard.type("-2")
        press(page, "Shift+Enter")  # answers
        expect(prediction.locator(".wrong")).to_be_visible()
        press(page, "Shift+Enter", "Shift+Enter")  # goes on, and runs the drill's cell
        A, B = drills.find("two_doors").problem(3).answer.values()
        drill.get_by_label("V(A)").click()
        type_numbers(page, A - B, B)
        press(page, "Shift+Enter")
        expect(drill.locator(".wrong")).to_be_visible()
        press(page, "Shift+Enter", "Shift+Enter", "Shift+Enter")
        notebook.settled()
        expect(drill.locator(".wrong")).to_be_visible()  # it was not run again
        entries, _ = Journal(course.folder).read()
        assert [(x.question, x.right, len(x.mistakes)) for x in entries] == [
            (ASKED, False, 1),
            ("two_doors", False, 1),
        ]

        notebook = reopen_in_a_new_kernel(notebook)
        expect(prediction).to_contain_text("Your prediction: -2")
        expect(drill).not_to_contain_text("Run this cell")
        explorer = cell(page, "rl.explore")
        menu, keys = explorer.locator(".jp-RenderedMarkdown strong").all_inner_texts()
        explorer.locator(".cm-content").click()
        choose(page, *menu.split(" ▸ "))
        press(page, keys)
        notebook.settled()
        expect(prediction.locator("input")).to_have_value("-2")
        expect(prediction.locator(".wrong")).to_be_visible()
        assert len(Journal(course.folder).read()[0]) == 2

    welcome = course.folder / "notebooks/en/welcome.ipynb"
    handed_out = welcome.read_bytes()
    with course.opened(chromium, "notebooks/en/welcome.ipynb") as notebook:
        page = notebook.page
        expect(page.locator(".jp-Cell").first).to_contain_text("Questions due today: 1.")
        expect(page.locator(".jp-Cell").first).to_contain_text("02-bellman-update: 1 of")
        notebook.command("docmanager:save")
        assert hand_out.unrun(welcome) == handed_out

    with course.opened(chromium, "notebooks/en/revision.ipynb") as notebook:
        page = notebook.page
        page.clock.set_system_time(datetime.now() + timedelta(days=1))
        choose(page, "Run", "Run All Cells")
        today = cell(page, "rl.revise").locator(".revision")
        today.get_by_role("button").click()
        expect(today).to_contain_text("Question 1 of 2")
        seed = int(re.search(r"seed (\d+)", today.inner_text())[1])
        assert seed != 3
        today.get_by_label("V(A)").click()
        type_numbers(page, *drills.find("two_doors").problem(seed).answer.values())
        press(page, "Shift+Enter")
        expect(today.locator(".right")).to_be_visible()
        press(page, "Shift+Enter")
        expect(today).to_contain_text("You missed this prediction")
        today.get_by_role("textbox").click()
        page.keyboard.type("-2\n")
        today.get_by_role("button", name="Next question").click()
        expect(today).to_contain_text("Come back tomorrow")
        expect(today.locator("li")).to_contain_text("You have done this 2 times")
        assert not notebook.errors


def test_progress_after_a_restart_calls_no_answer_unattempted(course, chromium):
    with course.opened(chromium, "exercises/en/02-bellman-update.ipynb") as notebook:
        page = notebook.page
        progress = cell(page, "rl.progress")
        for code in (cell(page, "import rlcourse"), progress):
            code.locator(".cm-content").click()
            press(page, "Control+Enter")
        expect(progress).to_contain_text("choose Run > Run All Cells")
        assert not re.search("not attempted|Score", progress.inner_text())
        choose(page, "Run", "Run All Cells")
        expect(progress).to_contain_text("Score: 0 out of 10")
