"""Work on a released notebook still finds its place, however the lessons are rearranged."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from rlcourse.commands.cell_keys import fingerprint
from rlcourse.commands.site.rehearse import read
from rlcourse.commands.site.tools import ASSETS

ROOT = Path(__file__).parents[1]
COMMIT = "6c5dce5"  # version 0.2


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Each notebook of that version, by its path in the project."""
    folder = tmp_path_factory.mktemp("released")
    git = ["git", "archive", "--output", folder / "old.tar", COMMIT, "notebooks", "exercises"]
    if not shutil.which("git") or subprocess.run(git, cwd=ROOT).returncode:
        pytest.skip(f"git's history here lacks {COMMIT}")
    shutil.unpack_archive(folder / "old.tar", folder, filter="data")
    pages = {path.relative_to(folder): read(path) for path in folder.glob("*/*/*.ipynb")}
    assert pages
    return pages


def test_the_site_never_takes_released_code_for_the_students_own(released):
    known = json.loads((ASSETS / "released-code.json").read_bytes())
    for path, page in released.items():
        prints = {fingerprint(cell["source"]) for cell in page.editable}
        assert prints <= set(known.get(page.name, [])), path


def test_every_answer_prediction_and_drill_keeps_its_id(released):
    for path, page in released.items():
        named = {cell["id"] for cell in page.cells if not cell["id"].startswith("cell-")}
        assert named <= {cell["id"] for cell in read(ROOT / path).cells}, path
