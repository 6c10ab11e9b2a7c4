"""The manual's cell for Colab changes none of its packages, and the notebooks run on them."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
PYTHON = os.environ.get("RLCOURSE_COLAB_PYTHON", sys.executable)
RUN = """
import sys, nbclient, nbformat
for path in sys.argv[1:]:
    print(path, flush=True)
    nbclient.NotebookClient(nbformat.read(path, 4)).execute()
"""


def test_the_notebooks_run_on_colabs_versions(tmp_path):
    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return set(done.stdout.splitlines())

    uv = (sys.executable, "-m", "uv")
    run(*uv, "venv", "--seed", "--python", PYTHON, "colab")
    run(*uv, "pip", "install", "--python", "colab", "-r", ROOT / "tests/colab.txt")
    before = run(*uv, "pip", "freeze", "--python", "colab")

    kept = ["pyproject.toml", "README.md", "welcome.ipynb", "rlcourse/**/*"]
    with zipfile.ZipFile(tmp_path / "rlcourse.zip", "w") as archive:  # laid out as GitHub's are
        for pattern in [*kept, "notebooks/*/*", "exercises/**/*"]:
            for path in filter(Path.is_file, ROOT.glob(pattern)):
                archive.write(path, Path("rlcourse-main", path.relative_to(ROOT)))
    cell = re.search("(?m)^%pip .*", (ROOT / "docs/install.md").read_text(encoding="utf-8"))[0]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)])
    nbformat.write(notebook, tmp_path / "install.ipynb")

    python = shutil.which(
        "python", path=tmp_path / "colab" / ("Scripts" if os.name == "nt" else "bin")
    )
    notebooks = [*ROOT.glob("notebooks/en/*.ipynb"), *ROOT.glob("solutions/en/*.ipynb")]
    assert len(run(python, "-c", RUN, "install.ipynb", *notebooks)) == len(notebooks) + 1 > 20
    after = run(*uv, "pip", "freeze", "--python", "colab")
    assert before < after
    assert [line.split()[0] for line in after - before] == ["rlcourse"]
