"""The course as it is delivered: a wheel, installed far from the checkout."""

import csv
import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import browser
import nbformat
import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
LESSON = "02-bellman-update.ipynb"
SCRIPTS = "Scripts" if os.name == "nt" else "bin"


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def rlcourse(wheel, tmp_path_factory):
    """The installed command, in an environment that holds nothing else."""
    folder = tmp_path_factory.mktemp("installed") / "আমার কোর্স"
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--python", folder, wheel)
    return shutil.which("rlcourse", path=folder / SCRIPTS)


def test_the_wheel_has_lessons_and_exercises_and_no_solutions(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        marked = [name for name in names if b"BEGIN SOLUTION" in archive.read(name)]
    # The sample that `new` writes into a master, and the desk's advice on marking a model answer.
    assert sorted(marked) == ["rlcourse/messages/desk.toml", "rlcourse/messages/homework.toml"]
    for path in [*ROOT.glob("notebooks/*/*.ipynb"), *ROOT.glob("exercises/*/*.ipynb")]:
        assert f"rlcourse_notebooks/{path.relative_to(ROOT).as_posix()}" in names


def test_a_checkout_with_a_bengali_name_imports_in_an_ascii_locale(tmp_path):
    """`uv run` installs the checkout in this way."""
    checkout, environment = tmp_path / "আমার কোর্স", tmp_path / "environment"
    for name in ("rlcourse", "notebooks", "exercises"):
        shutil.copytree(ROOT / name, checkout / name)
    for name in ("pyproject.toml", "README.md", "welcome.ipynb"):
        shutil.copy(ROOT / name, checkout)
    uv("venv", "--python", sys.executable, environment)
    uv("pip", "install", "--python", environment, "--editable", checkout)
    command = [shutil.which("rlcourse", path=environment / SCRIPTS), "start", "--no-launch"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"LC_ALL": "C"}, check=True)
    assert (tmp_path / "my-course/notebooks/bn" / LESSON).is_file()


@pytest.fixture
def started(rlcourse, tmp_path):
    """The address that `rlcourse start` opens in the student's browser.

    This student has a Jupyter root elsewhere, a start-up file, a random.py, and a python3 kernel
    of a Python that is gone.
    """
    places = {f"JUPYTER_{n.upper()}_DIR": str(tmp_path / n) for n in ("config", "data", "runtime")}
    (tmp_path / "config").mkdir()
    settings = {"LabApp": {"open_browser": False, "expose_app_in_browser": True}}
    settings["LabApp"]["check_for_updates_class"] = "jupyterlab.NeverCheckForUpdate"
    settings["LabApp"]["extension_manager"] = "readonly"
    settings["ServerApp"] = {"open_browser": False, "port": 0, "root_dir": str(tmp_path)}
    (tmp_path / "config/jupyter_lab_config.json").write_text(json.dumps(settings), encoding="utf-8")
    gone = {"argv": [str(tmp_path / "gone")], "display_name": "Old", "language": "python"}
    for name, text in [
        ("data/kernels/python3/kernel.json", json.dumps(gone)),
        ("my-course/random.py", "raise SystemExit"),
        ("startup.py", ""),
    ]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    own = {"JUPYTER_PREFER_ENV_PATH": "0", "PYTHONSTARTUP": str(tmp_path / "startup.py")}
    with subprocess.Popen(
        [rlcourse, "start"], cwd=tmp_path, env=os.environ | places | own
    ) as process:
        try:
            deadline = time.monotonic() + browser.PATIENCE
            while not (pages := list(tmp_path.glob("runtime/jpserver-*-open.html"))):
                assert process.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.1)
            yield pages[0].as_uri()
        finally:
            process.terminate()


def test_a_student_starts_the_course_and_moves_a_slider_in_bengali(chromium, started):
    page = chromium.new_page(viewport={"width": 1280, "height": 1100})
    page.set_default_timeout(browser.PATIENCE * 1000)
    page.goto(started)
    page.get_by_role("link", name="Start in English").wait_for()
    page.get_by_role("link", name="বাংলায় শুরু করুন").click()
    page.get_by_role("link", name="Bellman update", exact=True).click()
    page.wait_for_function(f"{browser.PANEL}?.context.path.endsWith('bn/{LESSON}')")
    notebook = browser.Notebook(page)
    for clutter in ("Nbgrader", "Validate", "Jupyter news"):
        assert not page.get_by_text(clutter).count()

    cells = page.evaluate(f"{browser.PANEL}.model.toJSON().cells")
    after_set_up = [i for i, cell in enumerate(cells) if cell["cell_type"] == "code"][1]
    page.evaluate(f"({browser.PANEL}.content).activeCellIndex = {after_set_up}")
    notebook.command("notebook:run-cell")
    page.get_by_text("একটা নাম Python চেনে না").wait_for()

    notebook.command("notebook:run-all-cells")
    cells = page.evaluate(f"{browser.PANEL}.model.toJSON().cells")
    assert not [o for c in cells for o in c.get("outputs", []) if o["output_type"] == "error"]
    at = next(i for i, cell in enumerate(cells) if "rl.explore(" in cell["source"])
    page.evaluate(f"{browser.PANEL}.content.scrollToItem({at})")

    explorer = notebook.settled()
    assert "sweep 2-এর পরে" in explorer.text_content()
    before = explorer.locator(".pictures").screenshot()
    explorer.locator("input[name=gamma]").fill("0.5")
    explorer.get_by_text("-1 + 0.5 × 10 = 4").wait_for()
    assert notebook.settled().locator(".pictures").screenshot() != before


def test_an_instructor_grades_three_students(rlcourse, tmp_path):
    for student, folder in [("asha", "solutions"), ("bilal", "exercises"), ("chitra", "solutions")]:
        (tmp_path / "submissions" / student).mkdir(parents=True)
        shutil.copy(ROOT / folder / "bn" / LESSON, tmp_path / "submissions" / student)
    notebook = nbformat.read(tmp_path / "submissions/chitra" / LESSON, 4)
    next(cell for cell in notebook.cells if cell.id == "wave_arrival").source = "wave_arrival = 5"
    nbformat.write(notebook, tmp_path / "submissions/chitra" / LESSON)

    subprocess.run(
        [rlcourse, "grade", "submissions/", "--out", "results/"], cwd=tmp_path, check=True
    )

    with (tmp_path / "results/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [
            (r["student"], float(r["score"]), float(r["max_score"])) for r in csv.DictReader(file)
        ]
    assert rows == [("asha", 10, 10), ("bilal", 0, 10), ("chitra", 9, 10)]
    assert len(list(tmp_path.glob("results/feedback/**/*.html"))) == 3
    assert (tmp_path / "results/grades.csv").read_text(encoding="utf-8").count(",copied,") == 2
    assert (tmp_path / "results/gradebook.db").is_file()
