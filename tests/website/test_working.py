"""Writing code, running it, keeping it and handing it in."""

import csv
import json
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect
from website.student import EXERCISES, LESSON, path_of, visiting, words, worked

from rlcourse import bank
from rlcourse.cli import main
from rlcourse.messages import speaking

RIGHT = worked(EXERCISES)
IGNORES_DONE = """def q_value(world, V, state, action, gamma):
    return sum(p * (r + gamma * V[t]) for p, t, r, done in world.outcomes(state, action))"""


def score(path):
    out = path.parents[2] / "marks"
    assert main(["grade", str(path.parents[1]), "--out", str(out)]) == 0
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        [row] = csv.DictReader(file)
    return float(row["score"])


def test_the_editor_has_keys_for_python_and_keeps_quotes_straight(student):
    page = student.open(EXERCISES).page
    cell = student.cell("q_value")
    student.write(cell, "if x")
    for key in [":", "Enter", "y", "[", "Indent less", "Indent", "Indent", "]", "="]:
        if key in ("Enter", "y"):
            page.keyboard.press(key)
        else:
            cell.get_by_label(key, exact=True).tap()
    page.keyboard.type("“it’s”")
    assert cell.locator(".cm-line").all_text_contents() == ["if x:", '        y[]="it\'s"']
    for name, value in [("autocapitalize", "off"), ("autocorrect", "off"), ("spellcheck", "false")]:
        expect(cell.locator(".cm-content")).to_have_attribute(name, value)


def test_an_exercise_is_checked_hinted_stopped_and_graded_as_the_page_said(student, tmp_path):
    page = student.open(EXERCISES, "bn").page
    first = student.cell("q_value")
    student.write(first, IGNORES_DONE)
    assert re.search("✗.*done.*[অ-হ]", student.check("q_value"), re.DOTALL)
    student.press(first, "hint")
    with speaking("bn"):
        expect(first.locator(".hint")).to_contain_text(bank.find("q_value").hints[0].say()[:20])

    student.write(student.cell("wave_arrival"), "wave_arrival = ৭")
    student.check("wave_arrival")
    expect(student.cell("wave_arrival").locator(".error p")).to_contain_text("7")

    endless = student.add_below(first, 'print("begun")\nwhile True: pass')
    second = student.cell("sweep")
    student.write(second, RIGHT["sweep"])
    second.locator("[name=check]").tap()
    expect(endless.locator(".outputs")).to_have_text("begun")
    second.locator("[name=stop]").tap()
    expect(second.locator(".status")).to_have_text(words("stopped_above", "bn"))
    student.write(endless, "def helper():\n    return 7")

    student.write(first, RIGHT["q_value"])
    assert "✓" in student.check("sweep")
    student.write(student.cell("wave_arrival"), "helper()\n" + RIGHT["wave_arrival"])
    assert re.findall(r"\d+", student.marks().splitlines()[-1]) in (["7", "10"], ["10", "7"])
    handed_in = student.download(tmp_path / "class/mitu")
    nbformat.validate(nbformat.read(handed_in, 4))
    assert score(handed_in) == 7

    student.open("index", "en")
    expect(page.locator(f"[data-page='{EXERCISES}']")).to_contain_text("3 of 4 passed")
    expect(page.locator("#go-on a")).to_have_attribute("href", re.compile(f"^{EXERCISES}.html"))


def test_a_cell_runs_after_those_above_and_knows_no_other_names(student):
    student.open(LESSON)
    top = student.cell(having="set_language")
    first = student.add_below(top, "a = 1")
    third = student.add_below(first, "b = 5\nprint(a)")
    second = student.add_below(first, "a += 1")
    for _ in range(2):
        student.press(third, "run")
        expect(third.locator(".outputs")).to_have_text("2")
    student.write(second, "a = b")  # b is made only further down
    student.press(third, "run")
    expect(second.locator(".error")).to_contain_text("line 1: a = b")
    second.locator("[name=remove]").tap()
    student.press(third, "run")
    expect(third.locator(".outputs")).to_have_text("1")
    second.locator("[name=undo_remove]").tap()

    for code, shown in [
        ("rl.greedy??", "def greedy("),
        ("import scipy", words("no_module", name="scipy")),
        ("%matplotlib inline", words("no_magic")),
        ("print('<b>x</b>' * 10**6)", "<b>x</b>"),
        ("rl.solve(rl.gridworld(), 0.9).value(2)", "10"),
    ]:
        student.write(first, code)
        student.press(first, "run")
        expect(first.locator(".outputs")).to_contain_text(shown)
    student.reload()
    order = student.page.locator(".own").evaluate_all("cells => cells.map(cell => cell.id)")
    assert order == [cell.get_attribute("id") for cell in (first, second, third)]


def test_a_painted_map_reaches_python_and_survives_a_rerun_and_a_stop(student):
    student.open("notebooks/playground")
    cell = student.cell(having="toy = ")
    cell.locator(".cells").scroll_into_view_if_needed()
    box = cell.locator(".cells").bounding_box()
    student.page.touchscreen.tap(box["x"] + 5, box["y"] + 5)
    student.wait_for_python(cell)
    student.press(cell, "run")
    reader = student.add_below(cell, "while True: pass")
    reader.locator("[name=run]").tap()
    reader.locator("[name=stop]").tap()
    student.write(reader, "print(toy.map[:6])")
    student.press(reader, "run")
    expect(reader.locator(".outputs")).to_have_text("#....#")


def test_one_copy_serves_both_languages_and_every_tab(student):
    other = student.in_another_tab().open(EXERCISES, "bn")
    student.open(EXERCISES, "en")
    student.write(student.cell("q_value"), "one = 1")
    other.expect_code(other.cell("q_value"), "one = 1")
    other.write(other.cell("sweep"), "two = 2")
    student.reload()
    student.expect_code(student.cell("q_value"), "one = 1")
    student.expect_code(student.cell("sweep"), "two = 2")

    student.cell("sweep").locator("[name=reset]").tap()
    expect(other.cell("sweep")).to_contain_text("raise NotImplementedError")
    student.reload().cell("sweep").locator("[name=undo_reset]").tap()
    student.expect_code(student.cell("sweep"), "two = 2")


def test_work_moves_to_another_device_and_a_blank_file_wipes_nothing(
    student, chromium, host, tmp_path
):
    student.open(EXERCISES)
    student.write(student.cell("sweep"), "mine = 1")
    student.write(student.cell(having="maze = "), "maze = 2")
    student.add_below(student.cell("q_value"), "extra = 3")
    path = student.download(tmp_path)
    with visiting(chromium, host) as there:
        there.open(EXERCISES).write(there.cell("sweep"), "older = 0")
        for file, answer in ((path, "take_file"), (path, None), (path_of(EXERCISES, "en"), None)):
            there.open_file(file, "bn", answer)
            there.expect_code(there.cell("sweep"), "mine = 1")
            there.expect_code(there.cell(having="maze = "), "maze = 2")
            there.expect_code(there.page.locator("#check-q_value + .own"), "extra = 3")
            expect(there.page.locator(".own")).to_have_count(1)
        there.cell("sweep").locator("[name=undo_reset]").tap()
        there.expect_code(there.cell("sweep"), "older = 0")


def test_an_instructors_handout_is_worked_and_graded(student, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["new", "hw1", "q_value", "one_q_value", "written", "--lang", "en"]) == 0
    assert main(["assign", "hw1.ipynb", "--out", "handout"]) == 0
    page = student.open_file(tmp_path / "handout/hw1.ipynb", "bn").page
    student.write(student.cell(having='student_id = ""'), 'student_id = "mitu"')
    code = student.cell(having="def q_value(")
    student.press(code, "hint")
    expect(code.locator(".hint")).to_contain_text(re.compile("[অ-হ]"))
    student.write(code, RIGHT["q_value"])
    question = student.cell(having="homework.show(")
    student.press(question, "run")
    expect(question.locator(".outputs .html")).to_be_visible()
    drill = student.cell(having=re.compile(r"three dots.*one_q_value = "))
    student.write(drill, "one_q_value = 12345")
    student.press(drill, "check")
    expect(page.locator(".remark")).to_contain_text("●")  # its form is right, and no more is said
    expect(page.locator(".passed")).to_have_count(1)
    student.write(page.locator(".cell:has(.prose)"), "আমার উত্তর")
    student.marks()
    assert not page.locator(".message.error").all_inner_texts()

    handed_in = student.download(tmp_path / "class/mitu")
    assert main(["grade", "class", "--out", "marks", "--master", "hw1.ipynb"]) == 0
    feedback = next(tmp_path.glob("marks/feedback/**/*.html")).read_text(encoding="utf-8")
    assert "✓ q_value" in feedback and "12345" in feedback
    assert "আমার উত্তর" in handed_in.read_text(encoding="utf-8")


def test_the_project_keeps_words_and_code(student, tmp_path):
    answers = {"project_story": "My <b>story</b>", "project_model": "model = 1"}
    student.open("notebooks/project")
    for id, text in answers.items():
        student.write(student.cell(id), text)
    path = student.open("notebooks/project", "bn").download(tmp_path)
    assert answers.items() <= {c.id: c.source for c in nbformat.read(path, 4).cells}.items()
    student.cell("project_story").locator("[name=reset]").tap()
    student.open_file(path).expect_code(student.cell("project_story"), answers["project_story"])


def test_an_opened_notebooks_text_stays_text(student, tmp_path):
    trap = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
    essay = {"nbgrader": {"solution": True, "grade": True, "grade_id": "why", "points": 2}}
    cells = [
        new_markdown_cell(f"# Week 1\n{trap} $\\gamma^2$ [link](javascript:alert(1))"),
        new_code_cell(f"# {trap}\nprint(40 + 2)"),
        new_markdown_cell(trap, metadata=essay),
    ]
    cells[1].outputs = [nbformat.v4.new_output("display_data", {"text/html": trap})]
    path = tmp_path / "week 1.ipynb"
    path.write_text(json.dumps(new_notebook(cells=cells)), encoding="utf-8-sig")
    page = student.open_file(path).page
    expect(page.locator("#cell-0")).to_contain_text(trap)
    expect(page.locator("#cell-0 .katex")).to_be_visible()
    expect(page.locator("article :is(img, script, a)")).to_have_count(0)
    student.write(student.cell("cell-2"), "কারণ “gamma” < 1")
    student.open_file(path, "bn")  # the same file again leads to the same work
    back = nbformat.read(student.download(tmp_path / "out"), 4).cells
    assert [cell.source for cell in back] == [cells[0].source, cells[1].source, "কারণ “gamma” < 1"]
    assert (back[2].cell_type, back[2].metadata.nbgrader.grade_id) == ("markdown", "why")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(b"", "is not"), (b"%PDF-1.4", "is not"), (b'{"cells": [1]}', "is not"), (None, "too large")],
)
def test_a_file_that_is_no_notebook_is_refused_by_name(student, tmp_path, content, complaint):
    path = tmp_path / "work.ipynb"
    path.write_bytes(json.dumps({"cells": [{}] * 2001}).encode() if content is None else content)
    student.choose_file(path)
    expect(student.page.locator("#files .note")).to_contain_text(re.compile(f"work.*{complaint}"))


def test_full_storage_is_said_aloud_and_the_work_can_still_be_downloaded(student, host, tmp_path):
    page = student.page
    session, origin = page.context.new_cdp_session(page), host.url.removesuffix("/course/")
    session.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    student.open(EXERCISES, "bn")
    student.write(student.cell("sweep"), "precious = 1")
    expect(page.get_by_text(words("not_saved", "bn"))).to_be_in_viewport()
    assert "precious = 1" in student.download(tmp_path).read_text(encoding="utf-8")

    session.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    student.write(student.cell("q_value"), "later = 2")
    expect(page.get_by_text(words("not_saved", "bn"))).to_have_count(0)
    student.reload().expect_code(student.cell("sweep"), "precious = 1")


def test_with_no_cache_as_on_plain_http_the_pages_still_run(student):
    student.page.add_init_script("delete window.caches; delete Navigator.prototype.serviceWorker")
    student.open(EXERCISES).write(student.cell("q_value"), RIGHT["q_value"])
    assert "✓" in student.check("q_value")
    expect(student.open("index").page.get_by_text(words("cannot_keep"))).to_be_visible()


def test_blocked_storage_is_said_aloud(student):
    student.page.add_init_script("indexedDB.open = () => { throw new DOMException('denied') }")
    expect(student.open(EXERCISES).page.get_by_text(words("not_saved"))).to_be_in_viewport()


def test_a_verdict_comes_into_view_and_a_pass_clears_the_hints(student):
    cell = student.open(EXERCISES).cell("q_value")
    student.write(cell, RIGHT["q_value"])
    student.press(cell, "hint")
    student.wait_for_python(cell)
    expect(cell.locator(".hint")).to_have_count(1)
    cell.locator(".tools").evaluate("tools => tools.scrollIntoView({block: 'end'})")
    student.press(cell, "check")
    expect(student.cell("check-q_value").locator(".passed")).to_be_in_viewport(ratio=0.9)
    expect(cell.locator(".hint")).to_have_count(0)
