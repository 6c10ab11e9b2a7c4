"""A prediction, from its file to the reader's answer."""

import json

import nbformat
import pytest

import rlcourse as rl
from rlcourse.bank import predictions
from rlcourse.cli import main
from rlcourse.commands.compose import compose
from rlcourse.paths import ROOT

LESSON = """```python
import rlcourse as rl
```

```python predict="sweeps"
```

```python predict="corner"
```
"""
CHOICE = """answer = "b"
question = {en = "How many sweeps reach V*, if `a*b` < V*?", bn = "কয়টা sweep লাগবে?"}
choices.a = {en = "About 130", bn = "প্রায় 130"}
choices.b = {en = "About `7`", bn = "প্রায় 7"}
why = {en = "The wave needs six.", bn = "ঢেউয়ের লাগে ছয়টা।"}

[mistakes.the_bound]
wrong = ["a"]
en = "That is the <b>bound</b>."
bn = "ওটা bound।"
"""
NUMBER = """answer = -1.9
question = {en = "What does the corner hold?", bn = "কোণের ঘরে কত?"}
why = {en = "Two costs.", bn = "দুবার খরচ।"}
otherwise = {en = "Back it up.", bn = "backup করে দেখুন।"}

[mistakes.no_gamma]
wrong = [-2]
within = 0.5
en = "Discount it."
bn = "discount করুন।"
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a lesson and its two predictions, with a piece of text replaced."""
    monkeypatch.setattr(predictions, "SOURCES", tmp_path / "exercises/src")
    monkeypatch.chdir(tmp_path)

    def write(old="", new=""):
        files = {
            "exercises/src/trial/predictions/sweeps.toml": CHOICE,
            "exercises/src/trial/predictions/corner.toml": NUMBER,
            "notebooks/src/trial.md": LESSON,
        }
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text.replace(old, new, 1), encoding="utf-8")
        return tmp_path / "notebooks/src/trial.md"

    return write


def test_the_question_is_prose_and_no_cell_holds_the_answer(write):
    cells = compose(write(), "en").cells
    assert cells[1].source == r"> **Predict.** How many sweeps reach V\*, if `a*b` \< V\*?"
    assert cells[2].source == 'rl.predict("trial/sweeps")'
    assert not any(secret in json.dumps(cells) for secret in ("wave", "1.9", "right"))


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('"About 130"', "About 130", "sweeps.toml: It can't be read as TOML"),
        ('en = "Discount it."', 'en = " "', "corner.toml: [mistakes.no_gamma] lacks en"),
        ('answer = "b"', "", "needs its answer"),
        ('answer = "b"', 'answer = "a"', "Each choice must be"),
        ('answer = "b"', 'answer = "c"', "Each choice must be"),
        ('answer = "b"', 'correct = "b"', "the key 'correct'"),
        ('wrong = ["a"]', "", "lacks wrong"),
        ('predict="corner"', 'predict="sweeps"', 'predict="sweeps" twice'),
        ('predict="corner"', 'predict="a/b"', "there is no exercises/src/trial/predictions/a/b"),
        ('predict="corner"', "predict=“corner”", "straight quotes"),
        ("answer = -1.9", 'answer = "-1.9"', "without quotes"),
        ("within = 0.5", "within = -1", "0 or more"),
        ("wrong = [-2]\nwithin = 0.5", "wrong = [-1.9]", "are the same"),
        ("otherwise =", "# otherwise =", "lacks [otherwise]"),
        ("Two costs.", "Two $x^2$ costs.", "TeX"),
        ("Two costs.", "Two `costs.", "not closed"),
    ],
)
def test_a_malformed_prediction_is_refused(write, capsys, old, new, says):
    write(old, new)
    assert main(["build", "trial"]) == 2
    assert says in capsys.readouterr().err


def test_a_misspelt_prediction_is_told_the_nearest_file(write, monkeypatch):
    source = write('predict="corner"', 'predict="cornr"')
    monkeypatch.setattr("rlcourse.bank.SOURCES", predictions.SOURCES)
    with pytest.raises(ValueError, match="There is exercises/src/trial/predictions/corner.toml"):
        compose(source, "en")


def test_a_prediction_that_has_gone_does_not_stop_run_all(capsys):
    for name in ("02-bellman-update/never-asked", "no-lesson/x", "01-worlds/../tie_gamma", ""):
        assert rl.predict(name) is None
        assert "read on" in capsys.readouterr().out


def test_every_prediction_is_asked_and_no_saved_output_gives_its_answer_away():
    names = set()
    for path in ROOT.glob("notebooks/*/*.ipynb"):
        notebook = nbformat.read(path, 4)
        for cell in notebook.cells:
            if name := cell.metadata.get("rlcourse", {}).get("prediction"):
                names.add(name)
                with rl.messages.speaking(notebook.metadata.rlcourse.language):
                    asked = rl.predict(name)
                for answer in asked.spec["answers"]:
                    answer.update(right=False, reply="", number=0)
                assert cell.outputs[0].data == asked.still() | {"text/plain": "<Prediction>"}
    files = predictions.SOURCES.glob("*/predictions/*.toml")
    assert names == {f"{path.parents[1].name}/{path.stem}" for path in files} != set()
