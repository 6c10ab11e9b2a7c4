"""Revision on the site: the second day, the second device, and the way to a computer and back."""

import json
import re
from dataclasses import asdict
from datetime import datetime, timedelta

import nbformat
from playwright.sync_api import expect
from test_revision import answer
from website.student import EXERCISES, LESSON, visiting, words, worked

from rlcourse.bank import drills
from rlcourse.checks.drill import num
from rlcourse.cli import main
from rlcourse.revision.folder import Journal


def miss_a_prediction(student):
    form = student.open(LESSON).page.locator(".rlcourse-question[aria-label*='far corner']")
    form.locator("input").fill("-2")
    form.get_by_role("button").tap()
    expect(form.locator(".wrong")).to_be_visible()


def lesson_line(student):
    return student.page.locator(f"[data-page='{LESSON}'] .questions")


def download_everything(student, folder):
    student.open("index")
    with student.page.expect_download() as download:
        student.page.locator("[name=download_everything]").tap()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def bring_in(student, path):
    student.choose_file(path)
    expect(student.page.locator("#files .note")).to_have_text(words("work_came_in", name=path.name))


def test_misses_come_back_the_next_day_offline_and_go_to_another_device(
    student, chromium, host, tmp_path
):
    page, due = student.page, student.page.locator("#revision small")
    miss_a_prediction(student)
    student.reload().open("index")
    expect(lesson_line(student)).to_have_text(words("answered", count=1, missed=1))

    student.open(EXERCISES).write(student.cell("q_value"), worked(EXERCISES)["q_value"])
    assert "✓" in student.check("q_value")
    student.open("notebooks/revision").until_kept()
    student.open("index").until_kept()
    count = len(drills.named("02"))
    expect(due).to_have_text(f"Questions due today: {count}.")

    page.clock.set_system_time(datetime.now() + timedelta(days=1))
    page.context.set_offline(True)
    student.reload()
    expect(due).to_have_text(f"Questions due today: {count + 1}.")
    due.tap()
    today = student.ready().page.locator(".revision")
    today.get_by_role("button").tap()
    expect(today).to_contain_text("You missed this prediction")
    place = today.get_by_role("link").get_attribute("href")
    assert place == "02-bellman-update.html#prediction-far-corner"
    today.get_by_role("textbox").fill("-1.9")
    today.get_by_role("button", name="That is my answer").tap()
    for number in range(count):
        today.get_by_role("button", name="Next question").tap()
        expect(today).to_contain_text(f"Question {number + 2} of {count + 1}")
        name, seed = re.match(r"(\w+), seed (\d+)", today.locator(".seed").inner_text()).groups()
        if number == 0:
            today.get_by_role("button", name="Show a step").tap()
            expect(today.locator(".steps li")).to_have_count(1)
            continue
        for label, part in drills.find(name).problem(int(seed)).answer.items():
            today.get_by_label(label).fill(num(part))
        today.get_by_role("button", name="Check").tap()
        expect(today.locator(".right")).to_be_visible()
    today.get_by_role("button", name="Next question").tap()
    expect(today).to_contain_text("Come back tomorrow")
    file = download_everything(student, tmp_path)
    expect(lesson_line(student)).to_contain_text(f"{count - 1} of {count} drills right")
    expect(page.locator("#go-on")).not_to_contain_text("Revision")

    with visiting(chromium, host) as other:
        for _ in range(2):
            bring_in(other, file)
        expect(other.page.locator(f"[data-page='{EXERCISES}']")).to_contain_text("1 of")
        (tmp_path / "back").mkdir()
        carried = json.loads(download_everything(other, tmp_path / "back").read_bytes())
        original = json.loads(file.read_bytes())["journal"]
        assert sorted(carried["journal"], key=str) == sorted(original, key=str)
        assert len(original) == count + 2
        other.open(EXERCISES).expect_code(other.cell("q_value"), worked(EXERCISES)["q_value"])


def test_work_goes_to_a_computer_and_back_and_a_damaged_file_changes_nothing(
    student, chromium, host, tmp_path
):
    miss_a_prediction(student)
    student.open(EXERCISES).write(student.cell("q_value"), "q_value = 'phone'")
    file, course = download_everything(student, tmp_path), tmp_path / "my-course"
    assert main(["load", str(file), str(course)]) == 0
    path = course / "exercises/en/02-bellman-update.ipynb"
    notebook = nbformat.read(path, 4)
    [cell] = [cell for cell in notebook.cells if cell.id == "q_value"]
    assert cell.source == "q_value = 'phone'" and len(Journal(course).read()[0]) == 1
    cell.source = "q_value = 'computer'"
    nbformat.write(notebook, path)
    assert main(["save", str(back := tmp_path / "back.json"), str(course)]) == 0

    spoilt = tmp_path / "spoilt.json"
    for text in (back.read_text("utf-8")[:-9], back.read_text("utf-8").replace('"seed"', '"x"')):
        spoilt.write_text(text, encoding="utf-8")
        student.choose_file(spoilt)
        expect(student.page.locator("#files .note")).to_contain_text("damaged")
    student.choose_file(back)
    expect(student.page.locator("#files .choice")).to_contain_text("q_value = 'phone'")
    student.page.locator("[name=take_file]").tap()
    expect(student.page.locator("#files .note")).to_have_text(words("work_came_in", name=back.name))
    student.open(EXERCISES).expect_code(student.cell("q_value"), "q_value = 'computer'")

    with visiting(chromium, host) as other:
        bring_in(other, back)
        other.open(LESSON)
        expect(other.page.locator(".rlcourse-question .wrong")).to_have_count(1)


def test_a_whole_terms_journal_comes_in(student, tmp_path):
    journal = [asdict(answer(day=-number % 100, seed=number)) for number in range(1500)]
    content = {"rlcourse_work": 1, "journal": journal, "notebooks": {}, "files": {}, "site": {}}
    (tmp_path / "term.json").write_text(json.dumps(content), encoding="utf-8")
    bring_in(student, tmp_path / "term.json")
    assert len(json.loads(download_everything(student, tmp_path).read_bytes())["journal"]) == 1500


def test_an_old_painting_that_comes_late_never_replaces_a_newer_one(student, tmp_path):
    """Nor are the texts lost that only the other device had kept for a cell."""
    widget, cell = "widget/notebooks/playground/a", f"cell/{EXERCISES}/sweep"
    for day in (1, 3, 2):
        site = {
            widget: {"settings": {"layout": f"day {day}"}, "time": day},
            cell: {"source": "mine", "earlier": [f"day {day}"], "time": day},
        }
        content = {"rlcourse_work": 1, "journal": [], "notebooks": {}, "files": {}, "site": site}
        (file := tmp_path / f"{day}.json").write_text(json.dumps(content), encoding="utf-8")
        bring_in(student, file)
    kept = json.loads(download_everything(student, tmp_path).read_bytes())["site"]
    assert kept[widget] == {"settings": {"layout": "day 3"}, "time": 3}
    assert kept[cell]["earlier"] == ["day 1", "day 3", "day 2"]
