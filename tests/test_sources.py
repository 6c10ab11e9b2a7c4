"""The files of exercises/src/: what a teacher may write in one, and what is refused."""

import ast
import re
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from rlcourse import bank
from rlcourse.bank.source import Source
from rlcourse.checks import examine
from rlcourse.commands import questions
from rlcourse.messages import load
from rlcourse.paths import SOURCES

EXERCISE = """order = 1
points = 2
answer = 12.5

[[hints]]
en = "Count the moves."
bn = "চাল গুনুন।"

[mistakes.three_times]
wrong = [6.25]
within = 0.5
en = "Three times."
bn = "তিনবার।"

[mistakes.too_high]
between = [12.5, inf]
example = 40
en = "Too high."
bn = "বেশি হয়ে গেছে।"
"""


@pytest.fixture
def sources(tmp_path, monkeypatch):
    """An empty exercises/src/, in place of the course's."""
    monkeypatch.setattr(bank, "SOURCES", tmp_path)
    monkeypatch.setattr(bank, "files", bank.files.__wrapped__)
    (tmp_path / "01-a").mkdir()
    return tmp_path


@pytest.mark.parametrize(
    "saved", [EXERCISE.encode(), EXERCISE.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_an_exercise_needs_no_python(sources, saved):
    (sources / "01-a/late_prize.toml").write_bytes(saved)
    [exercise] = bank.exercises_of("01-a")
    assert (exercise.id, exercise.points) == ("late_prize", 2)
    assert [hint.say() for hint in exercise.hints] == ["Count the moves."]
    assert examine(exercise, "১২.৫").passed
    named = [examine(exercise, answer).named for answer in (6.25, 6, 5.7, 13, -12.5, "many")]
    assert named == [["three_times"], ["three_times"], [], ["too_high"], ["sign"], ["text"]]


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("answer = 12.5", "answer = ১২.৫", "Latin digits"),
        ("answer = 12.5", "answer = 12.৫", "3: answer = 12.৫"),
        ('"Three times."', "“Three times.”", "straight quotes"),
        ('"Three times."', '"Three times.”', "straight quotes"),
        ('"তিনবার।"', '"৩ বার।', "a missing quote"),
        ("answer = 12.5", 'answer = "১২.৫"', "'১২.৫' is in quotes"),
        ("[6.25]\nwithin = 0.5", '["6.25"]', "'6.25' is in quotes"),
        ("answer = 12.5", "", "needs its answer"),
        ("points = 2", "point = 2", "the key 'point'"),
        ("points = 2", 'points = "2"', "must be a number, with no quotes"),
        ("points = 2", "points = 0", "points above 0"),
        ("order = 1", "", "its place in the lesson"),
        ("[[hints]]", "[hints]", "double brackets"),
        ("wrong = [6.25]", "wrong = 6.25", "must be a list"),
        ("wrong = [6.25]\nwithin = 0.5", "", "[mistakes.three_times] lacks wrong"),
        ("[mistakes.three_times]", "[mistakes]", "starts with a name"),
        ("[12.5, inf]", "[20, 12.5]", "the smaller first"),
        ("[6.25]", "[12.5]", "12.5, under [mistakes.three_times], would pass"),
        ("example = 40", "example = 6.3", "would be taken for three_times"),
    ],
)
def test_a_malformed_exercise_is_refused_with_its_file_and_cause(sources, old, new, says):
    (sources / "01-a/late_prize.toml").write_text(EXERCISE.replace(old, new), encoding="utf-8")
    with pytest.raises(ValueError, match=f"(?s)late_prize.toml: .*{re.escape(says)}") as refusal:
        bank.exercises_of("01-a")
        questions.require_named("late_prize")
    assert re.search("\n.*[অ-হ]", str(refusal.value))


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"ferry.toml.txt": 1, "ghat.toml": 2}, "There is exercises/src/01-a/ferry.toml.txt"),
        ({"fery.toml": 1, "ghat.toml": 2}, "There is exercises/src/01-a/fery.toml"),
        ({"../02-b/ferry.toml": 1, "ghat.toml": 2}, "There is exercises/src/02-b/ferry.toml"),
        ({"ghat.toml": 2}, "no exercises/src/01-a/ferry.toml.\n"),
        ({"ferry.toml": 1, "ghat.toml": 1}, "ferry.toml and ghat.toml both have order = 1"),
        ({"ferry.toml": 2, "ghat.toml": 1}, "asks ferry before ghat, but ghat.toml has the"),
    ],
)
def test_a_sheet_that_does_not_match_its_files_is_told_how(sources, files, says):
    (sources / "02-b").mkdir()
    for name, order in files.items():
        text = EXERCISE.replace("order = 1", f"order = {order}")
        (sources / "01-a" / name).write_text(text, encoding="utf-8")
    cells = [new_code_cell(metadata={"answer": name}) for name in ("ferry", "ghat")]
    with pytest.raises(ValueError, match=re.escape(says)):
        questions.require_answers(Path("01-a.md"), cells)


def test_a_repeated_id_and_a_name_that_is_no_id_are_refused(sources):
    (sources / "02-b").mkdir()
    for lesson in ("01-a", "02-b"):
        (sources / lesson / "twice.toml").touch()
    with pytest.raises(ValueError, match="02-b.twice.toml: .*01-a.twice.toml has the same name"):
        bank.find("twice")
    (sources / "01-a/late prize.toml").touch()
    with pytest.raises(ValueError, match="late prize.toml: Name the file"):
        bank.find("twice")


def test_no_question_imports_another_and_no_text_is_left_unused():
    paths = sorted(SOURCES.rglob("*.py"))
    everything = "".join(path.read_text(encoding="utf-8") for path in paths)
    assert len(paths) > 70
    for path in paths:
        code = path.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.ImportFrom) and node.level and path.parent.name != "shared":
                assert node.module.startswith("shared"), path
        if path.with_suffix(".toml").exists():
            source, users = Source.of(path), everything if path.parent.name == "shared" else code
            unmade = [
                key for key, mistake in source.mistakes.items() if not mistake.is_recognisable
            ]
            for key in [*unmade, *load(source.path).get("texts", {})]:
                assert re.search(f"""["']({key}["']|{key.rpartition("_")[0]}_{{)""", users), key
