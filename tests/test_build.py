"""The committed notebooks are what their sources give, and they hold together."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest

from rlcourse import bank
from rlcourse.cli import main
from rlcourse.commands.build import _still, drifted
from rlcourse.commands.compose import compose, without_solutions
from rlcourse.messages import LANGUAGES, load

ROOT = Path(__file__).parent.parent
NAMES = list(bank.assignments())


def read(folder, language, name):
    return nbformat.read(ROOT / folder / language / f"{name}.ipynb", 4)


def prose(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """A checkout with lesson 02's exercises alone."""
    for path in [*ROOT.glob("solutions/*/02-*"), *ROOT.glob("exercises/*/02-*.ipynb")]:
        (tmp_path / path.relative_to(ROOT)).parent.mkdir(parents=True)
        shutil.copy(path, tmp_path / path.relative_to(ROOT))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_no_notebook_has_drifted_from_its_source():
    assert drifted(ROOT) == []


@pytest.mark.parametrize("folder", ["solutions/src", "solutions/en", "exercises/en"])
def test_drift_is_caught(copy, folder, capsys):
    assert main(["build", "--check", "02"]) == 0
    edit(next((copy / folder).iterdir()), "One sweep", "A sweep")
    assert main(["build", "--check", "02"]) == 1
    assert "02-bellman-update.ipynb" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('tags=["bn"]', 'tags=["en"]', "lacks its twin"),
        ('tags=["en"]', "", "lacks its twin"),
        ("```python\n", "Stray prose.\n\n```python\n", "lacks its twin"),
        ("«en || bn»", "«en»", "one part for each"),
        (' answer="sweep"', "", 'no cell with answer="sweep"'),
        ('answer="sweep"', "answer=“sweep”", "straight quotes"),
        ('answer="sweep"', 'answer="q_value"', 'answer="q_value" twice'),
    ],
)
def test_a_faulty_source_is_refused(copy, capsys, old, new, says):
    edit(next((copy / "solutions/src").iterdir()), old, new)
    assert main(["build", "--check", "02"]) == 2
    assert says in capsys.readouterr().err


def test_a_source_saved_by_notepad_builds_the_same(copy, capsys):
    source = copy / "solutions/src/02-bellman-update.md"
    text = source.read_text(encoding="utf-8")
    source.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert main(["build", "--check", "02"]) == 0
    source.write_text(text, encoding="utf-16")
    assert main(["build", "--check", "02"]) == 2
    assert "02-bellman-update.md: It is not UTF-8" in capsys.readouterr().err


def test_every_source_is_checked_before_any_is_run(copy, capsys):
    (copy / "notebooks/src").mkdir(parents=True)
    (copy / "notebooks/src/02-a.md").write_text("```python\n1\n```\n")
    edit(copy / "solutions/src/02-bellman-update.md", ' answer="sweep"', "")
    assert main(["build", "02"]) == 2
    assert capsys.readouterr().out == ""
    assert not (copy / "notebooks/en").exists()


@pytest.mark.parametrize(
    ("worked", "says"),
    [
        ("0.8 * 9 - 2", ["The worked answer gives 5.2, but {name}.toml says 7.29."]),
        ("0.8 × 9", ['answer="{name}"', "    {name} = 0.8 × 9\n", "a printed symbol"]),
        ("0.8 ^ 9", ['answer="{name}"', "TypeError", "a power is written with **"]),
    ],
)
def test_a_failing_cell_is_named_in_a_few_lines(tmp_path, monkeypatch, capsys, worked, says):
    [(name, path)] = [
        (name, path) for name, path in bank.files().items() if load(path).get("answer") == 7.29
    ]
    monkeypatch.setattr(bank, "files", lambda: {name: path})
    monkeypatch.chdir(tmp_path)
    source = Path("solutions/src", f"{path.parent.name}.md")
    source.parent.mkdir(parents=True)
    source.write_text(
        f'```python\nimport rlcourse as rl\n```\n\n```python answer="{name}"\n'
        f"### BEGIN SOLUTION\n{name} = {worked}\n### END SOLUTION\n```\n",
        encoding="utf-8",
    )
    assert main(["build", path.parent.name]) == 2
    said = capsys.readouterr().err
    for part in [source.name, *says]:
        assert part.format(name=name) in said
    assert said.count("\n") <= 6 and "\x1b" not in said and re.search("[অ-হ]", said)
    assert not list(tmp_path.rglob("*.ipynb"))


def test_a_saved_picture_is_replaced_only_if_it_looks_different():
    def square(grey):
        fill = f"rgb({grey}, {grey}, {grey})"
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">'
            f'<rect width="5" height="5" fill="{fill}"/></svg>'
        )

    saved = _still(square(100), [])
    outputs = [{"name": "stdout"}, {"data": {"image/png": saved}}]
    assert _still(square(102), outputs) == saved != _still(square(102), [])
    assert _still(square(110), outputs) != saved


def test_a_rebuild_changes_no_byte(copy):
    def built():
        assert main(["build", "02"]) == 0
        return {path: path.read_bytes() for path in copy.rglob("*.ipynb")}

    assert built() == built()


def test_the_course_has_fifteen_lessons_and_at_least_forty_exercises():
    assert len(NAMES) == 15
    assert sum(map(len, bank.assignments().values())) >= 40


@pytest.mark.parametrize("name", NAMES)
def test_a_students_copy_has_the_same_cells_and_no_solution(name):
    copies = [
        read(folder, code, name) for folder in ("solutions", "exercises") for code in LANGUAGES
    ]
    assert len({tuple(cell.id for cell in notebook.cells) for notebook in copies}) == 1
    for worked, blank in zip(copies[:2], copies[2:], strict=True):
        assert not any(cell.get("outputs") for cell in blank.cells)
        for answer, stub in zip(worked.cells, blank.cells, strict=True):
            for region in re.findall("(?s)### BEGIN SOLUTION\n(.*?)### END", answer.source):
                assert not any(line in stub.source for line in region.split("\n") if len(line) > 25)
                assert stub.source.endswith(("NotImplementedError()", f"{stub.id} = ..."))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("language", "parts"),
    [
        ("en", ["**Predict.**", "**Try this", "## Recap", "Further reading"]),
        ("bn", ["**আগে ভেবে বলুন।**", "**করে দেখুন", "## এক নজরে", "আরও পড়তে চাইলে"]),
    ],
)
def test_a_lesson_has_all_its_parts(name, language, parts):
    lesson = read("notebooks", language, name)
    following = [*NAMES, "project"][NAMES.index(name) + 1]
    for part in [*parts, f"exercises/{language}/{name}.ipynb", f"({following}.ipynb)"]:
        assert part in prose(lesson)
    explorers = [
        cell for cell in lesson.cells if "rl.explore(" in cell.source and "outputs" in cell
    ]
    assert "image/png" in explorers[0].outputs[-1].data
    assert "widgets" not in lesson.metadata


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("folder", ["notebooks", "solutions"])
def test_both_languages_quote_the_same_decimals(folder, name):
    english, bengali = (prose(read(folder, language, name)) for language in LANGUAGES)
    assert set(re.findall(r"\d+\.\d+", english)) == set(re.findall(r"\d+\.\d+", bengali))


def test_every_link_between_notebooks_works_and_keeps_the_language():
    links = [
        (path, link)
        for path in [ROOT / "welcome.ipynb", *ROOT.glob("[nes]*/*/*.ipynb")]
        for link in re.findall(r"\]\((?!http)([^)\s#]+\.ipynb)", prose(nbformat.read(path, 4)))
    ]
    assert len(links) > 100
    for path, link in links:
        target = (path.parent / link).resolve()
        assert target.is_file(), (path, link)
        assert path.parent == ROOT or target.parent.name == path.parent.name


def test_a_solution_region_in_prose_is_not_handed_out(copy):
    source = copy / "solutions/src/02-bellman-update.md"
    edit(
        source, "## 2. One sweep", "## 2. One sweep\n### BEGIN SOLUTION\nSecret.\n### END SOLUTION"
    )
    worked = compose(source, "en")
    assert "Secret." in prose(worked)
    assert prose(without_solutions(worked)) == prose(read("exercises", "en", source.stem))
