"""What a page shows is true of the work as it now stands, and no text is ever dropped."""

import json
import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect
from website.student import EXERCISES, LESSON, visiting, words, worked

from rlcourse.cli import main

RIGHT = worked(EXERCISES)


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert main(["new", "hw1", "q_value", "one_q_value", "written", "--lang", "en"]) == 0
        assert main(["assign", "hw1.ipynb", "--out", "handout"]) == 0
    return folder / "handout/hw1.ipynb"


def test_marks_go_when_an_answer_is_spoiled_and_its_error_is_its_own(student):
    page = student.open(EXERCISES).page
    first, last = student.cell("q_value"), page.locator(".cell.code").last
    student.write(first, RIGHT["q_value"])
    assert "✓ q_value" in student.marks()
    student.write(first, "def q_value(world, V, state, action, gamma)\n    return 0")
    expect(last.locator(".outputs pre")).to_be_hidden()
    for cell in (last, student.cell("check-q_value"), student.cell("check-sweep")):
        expect(cell.locator(".outputs")).to_have_attribute("data-outdated", words("code_changed"))

    student.check("q_value")
    expect(first.locator(".error")).to_contain_text("SyntaxError")
    expect(first.locator(".status")).to_be_empty()
    assert re.search("✗ q_value .*ends in an error.*○ sweep ", student.marks(), re.DOTALL)
    expect(page.locator("[data-outdated]")).to_have_count(0)

    student.write(first, "def q_value(world, V, state, action, gamma):\n    return typo")
    assert words("undefined") in student.check("q_value")  # and no menu is named


def test_a_change_in_place_does_not_outlive_its_code(student):
    student.open(LESSON)
    given = student.cell(having="ACTIONS = ")
    reader = student.add_below(given, "print(len(ACTIONS), hasattr(rl, 'mine'))")
    spoiler = student.add_below(given, "ACTIONS.remove(UP)")
    for code, shown in [("ACTIONS.remove(UP)", "3 False"), ("rl.mine = 1", "4 True")]:
        student.write(spoiler, code)
        student.press(reader, "run")
        expect(reader.locator(".outputs")).to_have_text(shown)
    spoiler.locator("[name=remove]").tap()
    student.press(reader, "run")
    expect(reader.locator(".outputs")).to_have_text("4 False")


def test_the_first_tap_puts_the_caret_under_the_finger(student):
    page = student.open(LESSON).page
    cell = student.cell(having="ACTIONS = ")
    cell.scroll_into_view_if_needed()
    before_down = """source => {
        const texts = document.createTreeWalker(source, NodeFilter.SHOW_TEXT), range = new Range();
        while (!texts.nextNode().data.includes("[UP, DOWN"));
        range.setStart(texts.currentNode, texts.currentNode.data.indexOf("[UP, DOWN") + 5);
        range.setEnd(texts.currentNode, range.startOffset + 1);
        const {left, top, height} = range.getBoundingClientRect();
        return [left + 1, top + height / 2];
    }"""
    page.touchscreen.tap(*cell.locator(".source").evaluate(before_down))
    expect(cell.locator(".cm-focused")).to_be_visible()
    page.keyboard.type("Z")
    expect(cell).to_contain_text("[UP, ZDOWN")


def test_a_double_tap_presses_one_button(student):
    student.open(EXERCISES)
    cell = student.add_below(student.cell("q_value"), "import time; time.sleep(1); print('done')")
    student.press(cell, "run")
    cell.evaluate("cell => cell.removeAttribute('aria-busy')")
    cell.locator("[name=run]").dblclick()
    student.wait_for_python(cell)
    expect(cell.locator(".status")).to_be_empty()
    expect(cell.locator(".outputs")).to_have_text("done")


def test_an_older_download_asks_first_and_no_reset_destroys_either_text(student, tmp_path):
    page = student.open(EXERCISES).page
    student.write(student.cell("sweep"), "older = 1")
    page.get_by_label(words("your_id")).fill(" ২০২১/007 ")
    path = student.download(tmp_path)
    assert path.name == "02-bellman-update - 2021 007.ipynb"
    student.write(student.cell("sweep"), "newer = 2")

    student.open_file(path, answer="keep_here").expect_code(student.cell("sweep"), "newer = 2")
    student.choose_file(path)
    expect(page.locator(".choice pre")).to_have_text(["newer = 2", "older = 1"])
    student.open_file(path, answer="take_file").expect_code(student.cell("sweep"), "older = 1")
    student.cell("sweep").locator("[name=reset]").tap()
    student.reload()
    for text in ("older = 1", "newer = 2", "older = 1"):
        student.cell("sweep").locator("[name=undo_reset]").tap()
        student.expect_code(student.cell("sweep"), text)
    expect(page.get_by_label(words("your_id"))).to_have_value(" ২০২১/007 ")


def test_a_homework_follows_its_id_and_is_one_entry_however_often_it_is_carried(
    student, chromium, host, handout, tmp_path
):
    page = student.open_file(handout).page
    assert not re.search("kernel|double-click", page.locator("article").inner_text(), re.I)
    who, question = student.cell(having='student_id = ""'), student.cell(having="homework.show(")
    student.write(who, 'student_id = "2021001"')
    student.press(question, "run")
    expect(question.get_by_text("for the id 2021001")).to_be_visible()
    student.write(who, 'student_id = "2021010"')
    expect(question.get_by_text("for the id 2021001")).to_be_hidden()

    essay = student.cell(page.locator(".cell:has(.prose)").get_attribute("id"))
    essay.locator(".cm-line").first.tap()
    expect(essay.locator(".cm-focused")).to_be_visible()
    page.keyboard.type("Because.")
    student.expect_code(essay, "Because.")
    student.add_below(who, "extra = 1")
    first = student.download(tmp_path / "first")
    assert first.name == "hw1 - 2021010.ipynb"

    with visiting(chromium, host) as there:
        there.open_file(first).write(there.page.locator(".cell:has(.prose)"), "Because of gamma.")
        second = there.download(tmp_path / "second")
        there.open_file(handout, answer="keep_here")
        there.expect_code(there.page.locator(".cell:has(.prose)"), "Because of gamma.")
        there.open_file(first, answer="keep_here")
        expect(there.open("index").page.locator("#files li")).to_have_count(1)
    assert second.name == first.name
    student.open_file(second, answer="take_file").expect_code(essay, "Because of gamma.")
    expect(page.locator(".own")).to_have_count(1)
    student.open_file(handout).expect_code(essay, "Because of gamma.")

    corrected = nbformat.read(handout, 4)
    corrected.cells[0].source += " A correction."
    nbformat.write(corrected, shutil.copy(handout, tmp_path))
    student.open_file(tmp_path / handout.name)
    expect(student.open("index").page.locator("#files li")).to_have_count(2)


def test_a_drill_and_a_painting_survive_the_language_switch(student):
    page = student.open(LESSON).page
    drill = student.cell("drill-one_q_value")
    drill.locator("form button[type=button]").last.tap()  # new numbers
    student.wait_for_python(drill)
    expect(drill.locator("form")).to_have_attribute("aria-busy", "false")
    drill.locator("input").first.fill("12345")
    drill.locator("form .main").tap()
    expect(drill.locator(".verdict.wrong")).to_be_visible()
    seed = drill.locator(".seed").inner_text()
    page.locator(".switch").tap()
    page.wait_for_url(re.compile("/bn/"))
    drill.scroll_into_view_if_needed()
    expect(drill.locator(".verdict.wrong")).to_contain_text(re.compile("[অ-হ]"))
    expect(drill.locator(".seed")).to_have_text(seed)
    expect(drill.locator("input").first).to_have_value("12345")

    cell = student.open("notebooks/playground").cell(having="toy = ")
    cell.locator(".cells").scroll_into_view_if_needed()
    box = cell.locator(".cells").bounding_box()
    page.touchscreen.tap(box["x"] + 5, box["y"] + 5)
    student.wait_for_python(cell)
    cell = student.open("notebooks/playground", "bn").cell(having="toy = ")
    reader = student.add_below(cell, "print(toy.map[:6])")
    student.press(reader, "run")
    expect(reader.locator(".outputs")).to_have_text("#....#")
    expect(cell.locator(".pictures")).to_be_visible()


def test_work_that_version_0_2_stored_opens_whole(student):
    """These records are as that version wrote them."""
    placed = {"above": [], "prose": False, "language": "en", "passed": False, "time": 1}
    records = {
        f"cell/{EXERCISES}/sweep": {"source": "mine = 1", "earlier": "before = 0", **placed},
        f"widget/{LESSON}/prediction-first-sweep": {"settings": {"typed": ["7"]}, "time": 1},
    }
    student.open("index").page.evaluate(
        f"""() => new Promise(done => indexedDB.open("rlcourse /course/").onsuccess = event => {{
            const writing = event.target.result.transaction("work", "readwrite");
            for (const [key, record] of Object.entries({json.dumps(records)}))
                writing.objectStore("work").put(record, key);
            writing.oncomplete = () => done();
        }})"""
    )
    cell = student.open(EXERCISES).cell("sweep")
    student.expect_code(cell, "mine = 1")
    cell.locator("[name=reset]").tap()
    for text in ("mine = 1", "before = 0"):
        cell.locator("[name=undo_reset]").tap()
        student.expect_code(cell, text)
    expect(student.open(LESSON).cell("prediction-first-sweep").locator("input")).to_have_value("7")
