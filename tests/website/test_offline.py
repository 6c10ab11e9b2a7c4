"""A connection that is slow, cut or gone, and a course that is corrected."""

import json
import re
import shutil
import time

import nbformat
import pytest
from browser import PANEL, PATIENCE
from playwright.sync_api import expect
from website.released import released_site
from website.student import EXERCISES, LESSON, NAMES, ROOT, Student, words, worked

from rlcourse.cli import main
from rlcourse.commands import course


def test_a_page_once_seen_opens_with_no_network_and_an_unseen_one_says_why_not(student, host):
    page = student.open(EXERCISES, "bn").page
    student.write(student.cell("sweep"), "mine = 1")
    student.until_kept()
    student.open(LESSON, "bn").until_kept()
    page.evaluate("navigator.serviceWorker.ready")
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    host.cut()
    student.reload()
    page.locator(".rlcourse [name=gamma]").press("ArrowLeft")
    expect(page.locator(".rlcourse table")).to_contain_text("0.89 × 10")
    student.open(EXERCISES, "bn").expect_code(student.cell("sweep"), "mine = 1")
    page.locator("header .home").tap()  # the way to the other pages
    expect(page.locator("#go-on a")).to_be_visible()

    page.goto(f"{host.url}en/notebooks/05-slip.html")
    expect(page.locator("body")).to_contain_text("No connection")
    host.mend()
    expect(page.locator("h1")).to_contain_text("05")


def test_a_cut_download_says_so_and_carries_on(student, host):
    page = student.open(EXERCISES).page
    cell = student.cell("q_value")
    student.write(cell, worked(EXERCISES)["q_value"])
    cell.locator("[name=check]").tap()
    size = float(re.search(r"([\d.]+) MB", cell.locator(".status span").inner_text())[1]) * 1e6
    before, host.rate = host.sent, 5e6
    host.cut(after=4e6)
    cell.locator("[name=accept]").tap()
    expect(page.locator("#notice-no_network")).to_be_in_viewport()
    assert 2e6 < cell.locator("progress").evaluate("bar => bar.value") < 4.1e6
    host.mend()
    expect(student.cell("check-q_value")).to_contain_text("✓")
    expect(page.locator("#notice-no_network")).to_have_count(0)
    assert size - 1e5 < host.sent - before < size + 1.5e6  # only the pieces in flight came twice


@pytest.mark.parametrize("cut", ["02-bellman-update.html", "main-", "notebook-"])
def test_a_cut_while_a_page_comes_says_so_and_carries_on(student, host, cut):
    host.cut_in = cut
    student.page.goto(f"{host.url}en/{LESSON}.html", wait_until="commit")
    expect(student.page.locator("#notices p, #unfinished").first).to_have_text(words("no_network"))
    host.mend()
    student.ready()
    expect(student.page.locator(".rlcourse .pictures svg").first).to_be_visible()


def corrected(tmp_path, monkeypatch):
    """A small edition of the course, in which exercises 02 have new words and new code."""
    root = tmp_path / "source"
    for language in ("en", "bn"):
        name = f"exercises/{language}/02-bellman-update.ipynb"
        notebook = nbformat.read(ROOT / name, 4)
        notebook.cells[1:1] = [nbformat.v4.new_markdown_cell("A correction.", id="cell-90")]
        notebook.cells[3:3] = [nbformat.v4.new_code_cell("inserted = 1", id="cell-91")]
        for cell in notebook.cells:
            cell.source = cell.source.replace("maze = ", "size = 4\nmaze = ")
        (root / name).parent.mkdir(parents=True)
        nbformat.write(notebook, root / name)
        (root / "notebooks" / language).mkdir(parents=True)  # a site needs one lesson
        shutil.copy(ROOT / "notebooks" / language / "welcome.ipynb", root / "notebooks" / language)
    monkeypatch.setattr(course, "ROOT", root)
    assert main(["site", str(tmp_path / "corrected")]) == 0
    return tmp_path / "corrected"


def test_the_kept_course_runs_offline_and_a_correction_touches_no_answer(
    student, host, tmp_path, monkeypatch
):
    page = student.open("index").page
    host.cut(after=3e6)
    page.locator("[name=keep]").tap()
    expect(page.locator("#notice-no_network")).to_be_visible()
    host.mend()
    expect(page.get_by_text(words("kept"))).to_be_visible()
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    host.cut()
    for name in ("search", NAMES[-1], NAMES[4]):
        student.open(name, "bn")
    student.open(EXERCISES)
    answer = worked(EXERCISES)["q_value"]
    student.write(student.cell("q_value"), answer)
    student.write(student.cell(having="maze = "), "maze = 'mine'")
    student.add_below(student.cell("sweep"), "extra = 1")
    assert "✓" in student.check("q_value")

    host.folder = corrected(tmp_path, monkeypatch)
    host.mend()
    student.open("index")  # any page fetches the corrections of all
    files = len(json.loads((host.folder / "course.json").read_bytes()))
    count = "async () => (await (await caches.open('rlcourse /course/')).keys()).length"
    deadline = time.monotonic() + PATIENCE
    while page.evaluate(count) > files:  # the old edition's files are dropped last
        assert time.monotonic() < deadline
        page.wait_for_timeout(200)
    host.cut()
    student.open(EXERCISES, "bn")
    expect(page.locator("article")).to_contain_text("A correction.")
    expect(page.locator(".source", has_text="size = 4")).to_be_visible()
    student.expect_code(student.cell("q_value"), answer)
    student.expect_code(page.locator("#check-sweep + .own"), "extra = 1")
    student.expect_code(page.locator(".own", has_text=words("displaced", "bn")), "maze = 'mine'")


def type_in_jupyterlite(page, host, path, edits):
    """Open a notebook as the released site's Run button did, and type over some of its cells."""
    page.goto(f"{host.url}run/notebooks/index.html?path={path}.ipynb")
    page.wait_for_function(f"{PANEL}?.context?.isReady")
    stored = """path => jupyterapp.serviceManager.contents
        .get(path, {content: true}).then(JSON.stringify)"""
    before, deadline = page.evaluate(stored, f"{path}.ipynb"), time.monotonic() + 3 * PATIENCE
    # On a slow machine JupyterLite takes its own last save for someone else's, and asks what to do.
    # The keys typed just then are lost, so type until all is stored.
    while (now := page.evaluate(stored, f"{path}.ipynb")) == before or not all(
        text in now for text in edits.values()
    ):
        assert time.monotonic() < deadline
        for number, text in edits.items():
            page.locator(".jp-CodeCell .cm-content").nth(number).click()
            page.keyboard.press("Control+a")
            page.keyboard.insert_text(text)
        page.keyboard.press("Control+s")
        page.locator("#top-panel").hover()
        page.wait_for_timeout(1000)


def test_work_saved_by_the_released_site_is_carried_over(chromium, host, site, tmp_path):
    try:
        host.folder = released_site()
    except LookupError as error:
        pytest.skip(str(error))
    size = {"width": 1200, "height": 2500}
    with chromium.new_context(viewport=size, has_touch=True) as context:
        context.set_default_timeout(180_000)
        page = context.new_page()
        page.add_locator_handler(page.get_by_role("button", name="Overwrite"), lambda b: b.click())
        older = {1: "in_english = 1", 3: "only_here = 2"}  # by their place among the code cells
        newer = {1: "in_bengali = 3", 0: "import math"}
        type_in_jupyterlite(page, host, "exercises/en/02-bellman-update", older)
        type_in_jupyterlite(page, host, "notebooks/en/02-bellman-update", {})
        type_in_jupyterlite(page, host, "exercises/bn/02-bellman-update", newer)

        host.folder, student = site, Student(page, host)
        context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.reload()  # the old address
        page.wait_for_url(f"{host.url}bn/{EXERCISES}.html")
        student.ready().expect_code(student.cell("q_value"), "in_bengali = 3")
        student.expect_code(student.cell("sweep"), "only_here = 2")
        student.expect_code(page.locator(".own"), "import math")
        student.cell("q_value").locator("[name=undo_reset]").tap()
        student.reload().expect_code(student.cell("q_value"), "in_english = 1")

        student.open(LESSON)  # it was only opened, so it must not hide the new lesson
        expect(page.locator(".own, .editor")).to_have_count(0)
        student.open("index")
        expect(page.locator("#earlier")).to_contain_text("notebooks/en/02-bellman-update.ipynb")
        with page.expect_download() as download:
            page.get_by_text("exercises/bn/02-bellman-update.ipynb").tap()
        cells = nbformat.read(download.value.path(), 4).cells
        assert set(newer.values()) <= {cell.source for cell in cells}
