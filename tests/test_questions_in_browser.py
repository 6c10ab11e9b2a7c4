"""Predictions and drills in a real JupyterLab, by the reader's own clicks and keys."""

import pytest
from playwright.sync_api import expect
from test_predictions import CHOICE, NUMBER

from rlcourse.bank import drills
from rlcourse.checks.drill import num


def ask(notebook, code, language="en"):
    output = notebook.run(f"import rlcourse as rl\nrl.set_language({language!r})\n{code}")
    form = output.locator(".rlcourse-question")
    form.wait_for()
    return form


def prediction(folder, text):
    """The code that asks a prediction which is no part of the course."""
    (folder / "trial.toml").write_text(text, encoding="utf-8")
    return (
        "from rlcourse.explorers.questions.prediction import Path, PredictionWidget, predictions\n"
        f"PredictionWidget(predictions.read(Path({str(folder / 'trial.toml')!r})))"
    )


def test_a_choice_is_committed_before_any_reply(notebook, tmp_path):
    form = ask(notebook, prediction(tmp_path, CHOICE))
    form.get_by_role("button").click()
    expect(form).to_contain_text("Choose an answer first.")
    form.get_by_text("About 130").click()
    expect(form).not_to_contain_text("bound")
    form.get_by_role("button").click()
    expect(form.locator(".wrong")).to_have_text("Not quite. That is the <b>bound</b>.")
    expect(form.get_by_role("radio").last).to_be_disabled()
    expect(form.get_by_text("The wave needs six.")).to_be_hidden()
    form.locator("summary").click()
    expect(form.get_by_text("The wave needs six.")).to_be_visible()
    assert not notebook.errors


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        *[(right, "দুবার খরচ") for right in ["−১.৯", " - 19 / 10 ", "–1.90।", "-190%"]],
        ("-2.2", "discount করুন"),
        ("১,১৪৬", "backup করে"),
        *[(unclear, "একটা সংখ্যা লিখুন") for unclear in ["-1,9", "1/0", "1½", "-1 9/10"]],
    ],
)
def test_a_number_is_read_as_students_type_it(notebook, tmp_path, typed, reply):
    form = ask(notebook, prediction(tmp_path, NUMBER), "bn")
    form.get_by_role("textbox").click()
    notebook.page.keyboard.type(typed + "\n")
    expect(form.locator(".reply > *").first).to_contain_text(reply)


def test_a_drill_names_a_slip_shows_steps_and_draws_new_numbers(notebook):
    form = ask(notebook, "rl.drill('two_doors', seed=3)")
    A, B = drills.find("two_doors").problem(3).answer.values()
    form.get_by_label("V(A)").click()
    notebook.page.keyboard.type(num(A - B))
    notebook.page.keyboard.press("Tab")
    notebook.page.keyboard.type(f"{num(B)}\n")
    expect(form.locator(".wrong")).to_contain_text("stops at the first door")
    form.get_by_label("V(A)").fill(num(A))
    expect(form.locator(".wrong")).to_be_hidden()
    form.get_by_role("button", name="Check").click()
    expect(form.locator(".right")).to_be_visible()

    expect(form.locator(".steps li")).to_have_count(0)
    for shown, label in enumerate(["Show a step", "Next step", "Next step"], 1):
        form.get_by_role("button", name=label).click()
        expect(form.locator(".steps li")).to_have_count(shown)
    expect(form.get_by_role("button", name="Next step")).to_be_disabled()

    form.get_by_role("button", name="New numbers").click()
    expect(form.locator(".seed")).not_to_have_text("two_doors, seed 3")
    expect(form.locator(".steps li, .verdict")).to_have_count(0)
    expect(form.get_by_label("V(A)")).to_have_value("")
    assert not notebook.errors


def test_a_drill_takes_choices(notebook):
    form = ask(notebook, "rl.drill('greedy_choice', seed=5)", "bn")
    for label, action in drills.find("greedy_choice").problem(5).answer.items():
        form.get_by_role("group", name=label).get_by_text(action).click()
    form.get_by_role("button", name="মিলিয়ে দেখুন").click()
    expect(form.locator(".right")).to_be_visible()
