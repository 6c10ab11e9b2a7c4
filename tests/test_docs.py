"""Every Python example in the docs runs, and every link in them leads somewhere."""

import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from rlcourse.messages import LANGUAGES, speaking

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
# grading.md's examples need a graded class, so the grading tests run them.
RUN_HERE = [page for page in PAGES if page.name != "grading.md"]


def examples(page):
    return re.findall(r"(?ms)^```python\n(.*?)^```$", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", sorted(filter(examples, RUN_HERE)), ids=lambda page: page.name)
def test_examples_print_what_they_say(page, tmp_path, monkeypatch, capsys):
    """A comment after a `print` is what it prints."""
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for example in examples(page):
        with speaking("en"):
            exec(compile(example, page.name, "exec"), namespace)
        printed = capsys.readouterr().out.splitlines()
        for promised in re.findall(r"(?m)^print\(.*\)  # (.*)$", example):
            assert promised in printed


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"(?ms)^(`{3,}).*?^\1$", "", page.read_text(encoding="utf-8"))
    for link in re.findall(r"\]\((?!http|#)([^)\s#]+)", text):
        assert (page.parent / link).exists(), link


@pytest.mark.slow
def test_the_recipes_make_a_lesson_from_new_files_alone(tmp_path, monkeypatch):
    def block(page, section, fence):
        text = (ROOT / "docs" / page).read_text(encoding="utf-8").partition(section)[2]
        marks = fence.rstrip("abcdefghijklmnopqrstuvwxyz")
        return re.findall(rf"(?s)\n{fence}\n(.*?)\n{marks}\n", text)[0]

    def notebook(*cells):
        titles = (
            f'<!-- #region tags=["{code}"] -->\n# 99\n<!-- #endregion -->' for code in LANGUAGES
        )
        set_up = '```python\nimport rlcourse as rl\n\nrl.set_language("«en || bn»")\n```'
        return "\n\n".join([*titles, set_up, *cells])

    number, function, prediction, drill = (
        partial(block, "questions.md", heading)
        for heading in ("is a number", "is a function", "Add a prediction", "Add a drill")
    )
    explorer = block("contributing.md", "## Add an explorer", "```py")
    shutil.copytree(ROOT / "rlcourse", tmp_path / "rlcourse")
    new_files = {
        "exercises/src/99-streams/late_prize.toml": number("```toml"),
        "exercises/src/99-streams/forever.toml": function("```toml"),
        "exercises/src/99-streams/forever.py": function("```py"),
        "exercises/src/99-streams/predictions/far-corner.toml": prediction("```toml"),
        "exercises/src/99-streams/drills/late_reward.toml": drill("```toml"),
        "exercises/src/99-streams/drills/late_reward.py": drill("```py"),
        "rlcourse/explorers/stream.py": explorer,
        "rlcourse/messages/stream.toml": block("contributing.md", "## Add an explorer", "```toml"),
        "notebooks/src/99-streams.md": notebook(
            prediction("````markdown"), '```python\nrl.explore("stream")\n```'
        ),
        "solutions/src/99-streams.md": notebook(number("````markdown"), function("````markdown")),
    }
    for name, text in new_files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n", encoding="utf-8")

    monkeypatch.setenv("PYTHONPATH", str(tmp_path))  # for the notebooks' kernels
    subprocess.run([sys.executable, "-m", "rlcourse", "build", "99"], cwd=tmp_path, check=True)

    lesson, worked, blank = (
        (tmp_path / folder / "en/99-streams.ipynb").read_text(encoding="utf-8")
        for folder in ("notebooks", "solutions", "exercises")
    )
    for shown in ("image/png", "what does the far corner hold?", "if it comes one move late?"):
        assert shown in lesson
    assert "Score: 3 out of 3" in worked
    assert "check-forever" in blank and "check-late_prize" in blank
    assert "return reward / (1 - gamma)" not in blank and "50 * 0.5" not in blank
