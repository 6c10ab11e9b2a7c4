"""The journal, what it makes due, and what a reopened notebook shows of it."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from datetime import date, timedelta

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook, new_output

import rlcourse as rl
from rlcourse.bank import drills, predictions
from rlcourse.commands.jupyter.reopening import LIVE, reopen, standing
from rlcourse.messages import entry, speaking
from rlcourse.paths import HANDED_OUT, ROOT
from rlcourse.revision.folder import FOLDER, Journal, course_folder
from rlcourse.revision.journal import Entry
from rlcourse.revision.schedule import Schedule, lessons

FIRST = date(2027, 1, 4)
LESSON, DRILL, ASKED = "02-bellman-update", "two_sweeps", "02-bellman-update/far-corner"
LESSONS = sorted(ROOT.glob("notebooks/en/*.ipynb"))


@pytest.fixture(autouse=True)
def in_english():
    with speaking("en"):
        yield


def on(day):
    return FIRST + timedelta(days=day)


def answer(question=DRILL, day=0, right=True, **changes):
    plain = Entry(question, 1 + day, ["1"], right, [], False, False, str(on(day)), 1000 * day)
    return replace(plain, **changes)


def record(*entries, solved=()):
    return {"entries": [asdict(one) for one in entries], "solved": dict(solved)}


def schedule(day, *entries, solved=()):
    return Schedule(record(*entries, solved=solved), on(day))


def test_a_drill_that_is_right_waits_as_long_as_the_revision_page_says():
    day, entries, waits = 0, [], []
    for _ in range(5):
        entries.append(answer(day=day))
        waits.append((schedule(day, *entries).due_on[DRILL] - on(day)).days)
        day += waits[-1]
        assert not schedule(day - 1, *entries).due() and schedule(day, *entries).due() == [DRILL]
    assert waits[:2] == [2, 11] and 31 < waits[2] < waits[3] == waits[4] == 60


@pytest.mark.parametrize("miss", [{"right": False}, {"helped": True}])
def test_a_miss_is_due_at_once_and_after_revision_tomorrow(miss):
    known = [answer(day=day) for day in (0, 2, 13)]
    missed = answer(day=20, **miss)
    assert schedule(20, *known, missed).due() == [DRILL]
    for again in (answer(day=20, **miss), answer(day=20)):
        revised = replace(again, seed=99, time=missed.time + 1, in_revision=True)
        assert schedule(20, *known, missed, revised).due_on[DRILL] == on(21)


def test_only_the_first_answer_to_a_seed_counts():
    mended = answer(typed=["2"], time=1)
    assert schedule(0, mended, answer(right=False)).is_missed(DRILL)
    assert not schedule(0, answer(), replace(mended, right=False)).is_missed(DRILL)


def test_a_missed_prediction_comes_back_from_the_next_day_until_it_is_right():
    missed = answer(ASKED, right=False, seed=0)
    assert [schedule(day, missed).due() for day in (0, 1, 9)] == [[], [ASKED], [ASKED]]
    assert not schedule(500, missed, answer(ASKED, day=1)).due()


def test_new_drills_come_only_from_lessons_reached_and_after_the_rest():
    lesson = lessons()[LESSON]
    predicted = [answer(name, seed=0) for name in lesson.predictions]
    assert not schedule(0, predicted[0]).due()
    assert schedule(0, *predicted).due() == schedule(0, solved={LESSON: 1}).due() == lesson.drills
    older = [answer("episode_return"), answer("two_doors", day=5, right=False)]
    assert schedule(9, *predicted, *older).due() == ["two_doors", "episode_return", *lesson.drills]


ENTRIES = st.builds(
    answer,
    st.sampled_from([DRILL, ASKED, "gone", "../gone/too"]),
    st.integers(0, 4000),
    st.booleans(),
    seed=st.integers(0, 5),
    in_revision=st.booleans(),
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(ENTRIES, max_size=12, unique_by=lambda one: one.day), st.integers(0, 100))
def test_order_copies_a_wrong_clock_and_rubbish_never_put_a_question_out_of_reach(entries, day):
    plain = schedule(day, *entries)
    noisy = record(*reversed(entries), *entries)
    noisy["entries"] += [None, {}, asdict(answer()) | {"day": "soon"}]
    assert Schedule(noisy, on(day)).due_on == plain.due_on
    assert all(due <= on(day + 60) for due in plain.due_on.values())
    assert plain.due_on.keys() <= {DRILL, ASKED}


def test_a_round_has_five_questions_and_then_names_the_mistakes():
    mistake = drills.find(DRILL).problem(1).mistakes[0]
    past = record(answer(right=False, mistakes=[mistake.key]), solved=dict.fromkeys(lessons(), 1))
    widget, asked = rl.revise(), []
    while True:
        round_so_far = {"record": past, "today": str(FIRST), "asked": asked}
        shown = widget.preview(round_so_far | {"seed": 7, "typed": [], "steps": 0})
        if "name" not in shown:
            break
        assert f"Question {len(asked) + 1} of 5" in shown["lines"][0]
        asked.append(shown["name"])
    assert asked[0] == DRILL and len(set(asked)) == 5 and shown["more"]
    assert shown["reminders"] == [[drills.find(DRILL).title.say(), mistake.words.say()]]


def test_notebooks_that_write_at_once_lose_nothing(tmp_path):
    entries = [answer(seed=seed, time=seed) for seed in range(60)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda one: Journal(tmp_path).add(one), entries))
    assert not Journal(tmp_path).add(replace(entries[0], time=5000, helped=True))
    assert Journal(tmp_path).read() == (entries, [])


def test_a_damaged_entry_is_named_and_costs_no_other(tmp_path):
    journal = Journal(tmp_path)
    journal.add(answer(day=1))
    [damaged] = (tmp_path / FOLDER).iterdir()
    damaged.write_bytes(damaged.read_bytes()[:30])
    journal.add(answer(right=False))
    text = standing(journal, FIRST)
    assert str(damaged) in text and "Questions due today: 1." in text and damaged.exists()


def test_the_journal_is_the_course_folders_and_the_originals_have_none(tmp_path):
    (tmp_path / HANDED_OUT).write_text("{}", encoding="utf-8")
    assert course_folder(tmp_path / "notebooks/bn") == tmp_path
    assert course_folder(ROOT / "notebooks/bn") is course_folder(ROOT / "solutions/en") is None


def test_a_run_with_no_browser_neither_writes_a_journal_nor_shows_one(tmp_path, monkeypatch):
    def outputs():
        widgets = [rl.revise(), rl.predict(ASKED), rl.drill(DRILL, seed=1)]
        return [(one._repr_mimebundle_()[0] | {LIVE: None}, one.shown) for one in widgets]

    monkeypatch.chdir(tmp_path)
    without = outputs()
    assert not list(tmp_path.iterdir())
    for question in (DRILL, ASKED):
        Journal(tmp_path).add(answer(question, right=False, seed=0))
    assert outputs() == without


def test_saved_checks_count_as_exercises_passed(tmp_path):
    worked = nbformat.read(ROOT / f"solutions/en/{LESSON}.ipynb", 4)
    for language in ("en", "bn"):
        (tmp_path / "exercises" / language).mkdir(parents=True)
        nbformat.write(worked, tmp_path / f"exercises/{language}/{LESSON}.ipynb")
    (tmp_path / "exercises/en/cut.ipynb").write_text("{", encoding="utf-8")
    total = len(rl.bank.exercises_of(LESSON))
    assert f"{total} of {total} exercises passed" in standing(Journal(tmp_path), FIRST)


def reopened(cell, folder):
    notebook = new_notebook(cells=[cell], metadata={"rlcourse": {"language": "en"}})
    for _ in range(2):  # a second opening must add nothing
        reopen(notebook, folder)
    return [output.data for output in notebook.cells[0].outputs]


def test_the_line_that_an_earlier_release_saved_is_replaced(tmp_path):
    still = new_output("execute_result", {"text/plain": "<Explorer: gamma>"})
    line = new_output("display_data", {"text/markdown": "Run the first code cell."})
    assert reopened(new_code_cell(outputs=[still, line]), tmp_path) == [
        still.data,
        {"text/markdown": entry("explorer.asleep")["en"]},
    ]


def test_each_answer_to_a_prediction_is_shown_again_with_its_reply(tmp_path):
    for name in lessons()[LESSON].predictions:
        asked = predictions.find(name)
        for place, one in enumerate(asked.answers):
            folder = tmp_path / f"{name}{place}"
            folder.mkdir(parents=True)
            typed = [str(place if asked.choices else one.value)]
            mistakes = [one.mistake] if one.mistake else []
            Journal(folder).add(
                answer(name, 0, not mistakes, seed=0, typed=typed, mistakes=mistakes)
            )
            [shown] = reopened(new_code_cell(metadata={"rlcourse": {"prediction": name}}), folder)
            assert one.reply.say().split("`")[0][:15] in shown["text/html"].split("<details>")[0]


@pytest.mark.slow
@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_the_line_under_each_reopened_widget_brings_it_back(path, tmp_path):
    """Its steps run the cells above, stopping at an error as JupyterLab does, and then its own."""
    notebook = nbformat.read(path, 4)
    reopen(notebook, tmp_path)
    steps = "**Run ▸ Run All Above Selected Cell**, and then press **Shift+Enter**."
    asleep = [
        place
        for place, cell in enumerate(notebook.cells)
        if steps in json.dumps(cell.get("outputs"), ensure_ascii=False)
    ]
    calls = ("rl.explore(", "rl.predict(", "rl.drill(", "rl.revise(")
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert len(asleep) == sum(any(call in cell.source for call in calls) for cell in code)
    if asleep:
        del notebook.cells[asleep[-1] + 1 :]
        NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    for place in asleep:
        assert any(LIVE in output.get("data", {}) for output in notebook.cells[place].outputs)
