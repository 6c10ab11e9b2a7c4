"""Marking by question: what is shown, what a key does, and what is refused."""

import json

import pytest
from desk.tab import Tab
from desk.week import CLASS
from grading.classroom import folder
from grading.homework import assigned, master
from grading.term import words

from rlcourse.cli import main
from rlcourse.commands.grade.results.deciding import Conflict
from rlcourse.commands.grade.results.feedback import feedback_notebook, feedback_page
from rlcourse.commands.review.folder import Folder
from rlcourse.commands.review.inbox import Inbox
from rlcourse.commands.review.typed import Refused


def add(tab, points, comment):
    return tab.tap("Add and apply", points=points, comment=comment)


def test_an_essay_is_shown_as_it_was_seen_with_the_model_answer(tab):
    tab.at("Omar")
    for selector in "math[display=block]", "table", "strong", "img[src^='data:image/png']":
        assert tab.page.select(f"#answer .cell {selector}")
    assert "Give one reason" in tab.text(".asked")
    assert "a distant goal may count for too little" in tab.text(".model")
    assert "Write forever" not in tab.text(".asked")
    assert "return reward / (1 - gamma)" in tab.key("w").page.find(id="answer").get_text()


def test_names_are_hidden_until_asked_for_and_enter_visits_each_essay_once(tab):
    tab.open("mark")
    seen = []
    while tab.address.startswith("mark"):
        assert not [name for name, *_ in CLASS.values() if name in str(tab.page)]
        seen.append(tab.another().key("n").text(".who"))
        tab.key("f").key("enter")
    assert len(seen) == len(set(seen)) == 11  # the draft waits on its question
    assert "Mark the written answers" not in tab.text()


def test_editing_an_item_changes_everyone_who_has_it(tab):
    add(tab.at("Omar"), "2", "A reason.")
    add(tab, "১,৫", "A danger.")
    tab.at("Lina").key("1")
    tab.at("Puja").key("2")
    tab.tap("Save", ".rubric", points="2.5", comment="A sound reason.")
    assert [tab.row(name).score for name in ("Omar", "Lina", "Puja")] == [10, 8.5, 7.5]
    assert "+2.5 A sound reason." in words(feedback_page(tab.row("Lina")))
    with pytest.raises(Refused, match="Answers affected: 1"):
        tab.tap("Save", ".rubric", points="3")
    tab.tap("Delete it", ".rubric")
    assert [tab.row(name).score for name in ("Omar", "Lina", "Puja")] == [7.5, None, 7.5]
    tab.key("u")
    assert tab.row("Lina").score == 8.5


def test_items_that_would_pass_the_maximum_are_refused(tab):
    add(tab.at("Omar"), "3", "Good.")
    add(tab, "2", "Fair.")  # it is made, and not applied
    with pytest.raises(Refused, match="5 of 4"):
        tab.key("2")
    assert tab.row("Omar").score == 9
    assert tab.key("1").key("2").row("Omar").score == 8


def test_the_last_of_a_typed_score_and_an_item_holds(tab):
    add(tab.at("Omar"), "-1", "No danger.")
    assert tab.row("Omar").score == 9
    assert tab.type("score", "2,5").row("Omar").score == 8.5
    assert "−1" not in feedback_page(tab.row("Omar"))
    assert tab.type("score", "").row("Omar").score == 9
    assert tab.key("0").row("Omar").score == 6
    assert "No danger." not in feedback_page(tab.row("Omar"))
    assert tab.key("1").row("Omar").score == 9
    with pytest.raises(Refused):
        tab.type("score", "25")
    assert tab.type("extra", "2").row("Omar").score == 11


def test_equal_wrong_answers_get_part_marks_at_once(tab):
    def scores():
        return [tab.row(n).answers[0].score for n in ("Joy", "Sadia", "Nusrat", "Arif", "Omar")]

    tab.open("mark?question=forever")
    assert "Answer 1 of 3 you are marking 3 alike" in tab.text()
    add(tab, "4", "Only the first reward is off.")
    assert scores() == [4, 4, 4, 0, 6]
    tab.at("Joy", "forever").type("score", "5")
    assert scores() == [5, 4, 4, 0, 6]
    assert "Answer 1 of 4" in tab.open("mark?question=forever").text()


@pytest.mark.parametrize("second", ["score", "comment", "item"])
def test_a_second_tab_cannot_overwrite_the_first(tab, second):
    add(tab.at("Lina"), "1", "Thin.")
    other, elsewhere = tab.at("Omar").another(), tab.another().at("Puja")
    tab.type("score", "3")
    with pytest.raises(Conflict):
        other.key("1") if second == "item" else other.type(second, "2")
    elsewhere.key("1")
    assert (tab.row("Omar").score, tab.row("Puja").score) == (9, 7)


def test_a_second_tab_cannot_overwrite_an_edited_item(tab):
    other = add(tab.at("Lina"), "1", "Thin.").another()
    tab.tap("Save", ".rubric", points="2")
    with pytest.raises(Conflict):
        other.tap("Save", ".rubric", comment="Very thin.")


def test_a_comment_reaches_the_student_with_its_formula(tab):
    tab.at("Omar").key("f").type("comment", r"Mind the <wall>: $\gamma^2 < 1$.")
    page = feedback_page(tab.row("Omar"))
    remark = page.partition('class="remark"')[2].partition("</div>")[0]
    assert "Mind the &lt;wall&gt;" in remark and "<msup>" in remark
    cells = [cell["source"] for cell in json.loads(feedback_notebook(tab.row("Omar")))["cells"]]
    assert r"> Mind the &lt;wall>: $\gamma^2 < 1$." in cells
    assert "<script" not in feedback_page(tab.at("Arif").key("0").row("Arif"))


def test_a_project_shows_its_code_and_saved_outputs(tmp_path):
    path = master(tmp_path, "md:## Your model", 'rl.ask.written("model", points=5, code=True)')
    work = assigned(path).write("model", "print(6 * 7)")
    work.cells[work.index("model")]["outputs"] = [{"output_type": "stream", "text": "saved: 42"}]
    handed_in, out = folder(tmp_path / "hw", {"mita.ipynb": work}), tmp_path / "results"
    assert main(["grade", str(handed_in), f"--master={path}", f"--out={out}"]) == 0
    tab = Tab(Folder(out, inbox := Inbox(out, [])), "mark")
    inbox.close()
    assert tab.page.select_one("#answer .code").get_text() == "print(6 * 7)"
    assert tab.text("#answer .output") == "saved: 42"
