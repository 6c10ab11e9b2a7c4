"""`rlcourse save` and `rlcourse load` carry all of a student's work, and replace none."""

import json
import sys

import nbformat
import pytest
from test_revision import answer
from test_start import EXERCISE, LESSON, append, release, run  # noqa: F401

from rlcourse.cli import main
from rlcourse.commands.cell_keys import cell_keys
from rlcourse.paths import ROOT
from rlcourse.revision.folder import Journal


@pytest.fixture
def first(release, tmp_path):  # noqa: F811
    """A course folder with a worked notebook, a file of data, a painting and a journal."""
    folder = tmp_path / "প্রথম"
    run(folder)
    append(folder / EXERCISE, "my work")
    (folder / "sales.csv").write_bytes(b"1,2\r\n\xff")
    (folder / "notebooks/en/.rlcourse-paintings").mkdir()
    (folder / "notebooks/en/.rlcourse-paintings/a.json").write_bytes(b"{}")
    Journal(folder).add(answer())
    return folder


@pytest.fixture
def file(first, tmp_path):
    assert main(["save", str(tmp_path / "work.json"), str(first)]) == 0
    return tmp_path / "work.json"


def load(file, folder):
    return main(["load", str(file), str(folder)])


def everything(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {
        path.relative_to(folder): json.loads(x) if path.suffix == ".ipynb" else x
        for path in files
        if (x := path.read_bytes())
    }


def test_a_new_computer_gets_it_all_and_a_second_load_changes_nothing(first, file, tmp_path):
    assert list(json.loads(file.read_bytes())["notebooks"]) == [EXERCISE]
    for _ in range(2):
        assert load(file, tmp_path / "second") == 0
        assert everything(tmp_path / "second") == everything(first)


def test_work_on_both_computers_is_kept(first, file, capsys):
    append(first / EXERCISE, "later work")
    (first / "sales.csv").write_bytes(b"3")
    Journal(first).add(answer(day=1))
    before = everything(first)
    for _ in range(2):
        assert load(file, first) == 0
    after = everything(first)
    added = sorted(path.name for path in after.keys() - before.keys())
    assert added == ["02-bellman-update-loaded-1.ipynb", "sales-loaded-1.csv"]
    assert all(after[path] == content for path, content in before.items())
    assert added[0] in capsys.readouterr().out


def test_save_replaces_no_file_and_packs_no_earlier_one(first, file, capsys):
    assert main(["save", str(first / EXERCISE), str(first)]) == 2
    assert "already" in capsys.readouterr().err and b"my work" in (first / EXERCISE).read_bytes()
    for name in ("a.json", "b.json"):
        assert main(["save", str(first / name), str(first)]) == 0
    assert (first / "b.json").read_bytes() == file.read_bytes()


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda text: text[:-40], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: (ROOT / LESSON).read_text("utf-8"), "not a file of all your work"),
        (lambda text: text.replace('"seed": 1', '"seed": "1"'), "damaged"),
        (lambda text: text.replace('"sales.csv"', '"../sales.csv"'), "damaged"),
        (lambda text: text.replace('"sales.csv"', '"/sales.csv"'), "damaged"),
        (lambda text: text.replace('"sales.csv"', '".rlcourse.json"'), "damaged"),
        (lambda text: text.replace('"rlcourse_work": 1', '"rlcourse_work": 2'), "newer version"),
        (lambda text: text + " " * 20_000_000, "over 20 MB"),
    ],
)
def test_a_damaged_or_foreign_file_changes_nothing(file, tmp_path, capsys, spoil, says):
    file.write_text(spoil(file.read_text("utf-8")), encoding="utf-8")
    before = set(tmp_path.rglob("*"))
    assert load(file, tmp_path / "second") == 2
    assert says in capsys.readouterr().err and set(tmp_path.rglob("*")) == before


def test_the_sites_records_become_notebooks(release, tmp_path):  # noqa: F811
    given = nbformat.read(release / LESSON, 4).cells
    changed, key = list(cell_keys(given).items())[1]
    cell = {"id": "a", "cell_type": "code", "metadata": {}, "source": "x = ..."}
    site = {
        f"cell/notebooks/02-bellman-update/{key}": {"source": "changed"},
        "cell/notebooks/02-bellman-update/own-2": {"source": "two", "above": [key], "rank": 2},
        "cell/notebooks/02-bellman-update/own-1": {"source": "one", "above": ["x", key], "rank": 1},
        "cell/notebooks/02-bellman-update/own-3": {"source": "no", "removed": True},
        "file/1": {"fileName": "hw: 1.ipynb.txt", "notebook": {"cells": [cell], "metadata": {}}},
        "cell/file/1/file-a": {"source": "x = 3"},
    }
    content = {"rlcourse_work": 1, "journal": [], "notebooks": {}, "files": {}, "site": site}
    (tmp_path / "work.json").write_text(json.dumps(content), encoding="utf-8")
    assert load(tmp_path / "work.json", tmp_path / "mine") == 0
    lesson, homework = (
        nbformat.read(tmp_path / "mine" / name, 4) for name in (LESSON, "homework/hw 1.ipynb")
    )
    nbformat.validate(lesson), nbformat.validate(homework)
    place = [one.id for one in given].index(changed)
    wanted = [one.source for one in given]
    wanted[place : place + 1] = ["changed", "one", "two"]
    assert [one.source for one in lesson.cells] == wanted
    assert homework.cells[0].source == "x = 3"
    assert lesson.cells[place].metadata.rlcourse_key == key
    assert homework.cells[0].metadata.rlcourse_key == "file-a"


def test_inside_the_course_the_commands_mean_that_course(first, file, monkeypatch):
    monkeypatch.chdir(first / "exercises")
    before = everything(first)
    assert main(["load", str(file)]) == 0 and everything(first) == before
    assert main(["save", str(again := file.with_name("again.json"))]) == 0
    assert again.read_bytes() == file.read_bytes()


def test_back_and_forth_each_computer_has_each_version_once(first, tmp_path):
    here, there = first, tmp_path / "second"
    for trip in range(4):
        append(here / EXERCISE, f"trip {trip}")
        assert main(["save", str(file := tmp_path / f"{trip}.json"), str(here)]) == 0
        assert load(file, there) == 0
        here, there = there, here
    for folder, versions in ((here, 3), (there, 2)):
        copies = list((folder / EXERCISE).parent.glob("02-*"))
        last_cells = [nbformat.read(path, 4).cells[-1].source for path in copies]
        assert len(set(last_cells)) == len(copies) == versions


def test_a_notebook_that_says_the_same_gets_no_spare(first, file):
    content = json.loads(file.read_bytes())
    content["notebooks"][EXERCISE]["cells"][-1].update(id="own-1", metadata={"rlcourse_key": "a"})
    file.write_text(json.dumps(content), encoding="utf-8")
    before = everything(first)
    assert load(file, first) == 0 and everything(first) == before


def test_a_damaged_notebook_never_replaces_a_sound_one(first, file, tmp_path):
    content = json.loads(file.read_bytes())
    content["notebooks"][EXERCISE]["cells"].append(7)
    file.write_text(json.dumps(content), encoding="utf-8")
    assert load(file, tmp_path / "second") == 2
    (first / LESSON).write_bytes(b'{"cells": [')
    assert main(["save", str(cut := tmp_path / "cut.json"), str(first)]) == 0
    assert load(cut, tmp_path / "second") == 0
    lesson = tmp_path / "second" / LESSON
    assert nbformat.read(lesson, 4).cells
    assert lesson.with_stem(f"{lesson.stem}-loaded-1").read_bytes() == b'{"cells": ['


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such name")
def test_a_file_that_cannot_be_carried_is_named(first, tmp_path, capsys):
    (first / "notes 10:30.txt").write_bytes(b"mine")
    assert main(["save", str(tmp_path / "work.json"), str(first)]) == 2
    assert "notes 10:30.txt" in capsys.readouterr().err
