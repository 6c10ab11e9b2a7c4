"""`rlcourse start`: give a student their own copy of the course, and open it."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from rlcourse.commands.course import built_notebooks, notebooks
from rlcourse.commands.hand_out import KERNEL, hand_out, write_whole
from rlcourse.messages import LANGUAGES, say, say_in_all
from rlcourse.paths import ROOT

CORRECTIONS = "corrected-notebooks.ipynb"

JUPYTER = Path(__file__).with_name("jupyter")
"""Jupyter reads this folder before the user's own. Its settings hide nbgrader's menus and the news
pop-up. Its kernel is this very Python, and explains errors even before the set-up cell has run."""


def start(folder: Path, language: str | None, launch: bool) -> int:
    tell = say if language else say_in_all
    if folder.resolve() == ROOT:
        raise ValueError(tell("start.is_source", folder=ROOT))
    languages = [language] if language else [c for c in LANGUAGES if notebooks("notebooks", c)]
    files = [path for code in languages for path in built_notebooks(code)]
    welcome = f"notebooks/{language}/welcome.ipynb" if language else "welcome.ipynb"
    try:
        done = hand_out(files if language else [ROOT / welcome, *files], ROOT, folder)
        if done["beside"]:
            _list_corrections(done["beside"], folder, welcome, tell)
    except OSError as error:
        raise ValueError(tell("start.cannot_write", folder=folder, cause=error.strerror)) from error
    print(tell("start.folder", folder=folder.resolve()))
    if done["added"]:
        print(tell("start.added", count=len(done["added"])))
    for action in ("corrected", "beside", "damaged"):
        if done[action]:
            print(tell(f"start.{action}"), *done[action], sep="\n    ")
    if not any(done.values()):
        print(tell("start.current"))
    if not launch:
        return 0
    print(tell("start.launching"), flush=True)
    return _open_lab(folder, CORRECTIONS if done["beside"] else welcome)


def _list_corrections(
    names: list[str], folder: Path, welcome: str, tell: Callable[..., str]
) -> None:
    """The course's links lead to the student's worked notebooks. This page links the new ones."""
    links = "\n".join(f"- [{name}]({name})" for name in names)
    go_on = tell("start.go_on").replace("\n", " / ")
    page = f"{tell('start.beside')}\n\n{links}\n\n## [{go_on} →]({welcome})\n"
    notebook = new_notebook(cells=[new_markdown_cell(page)], metadata={"kernelspec": KERNEL})
    write_whole(folder / CORRECTIONS, nbformat.writes(notebook).encode())


def _open_lab(folder: Path, welcome: str) -> int:
    """Run JupyterLab until the student stops it."""
    command = [sys.executable, "-P", "-m", "jupyterlab"]  # -P: never a student's own random.py
    command += [f"--LabApp.default_url=/lab/tree/{welcome}", "--ServerApp.root_dir=."]
    command += ["--ServerApp.log_level=ERROR", "--LabApp.log_level=ERROR"]  # the link still shows
    command += ["--custom-css"]
    command += ["--allow-root"]  # as in a container; the server still asks for its token
    environment = dict(os.environ)
    for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH"):
        environment[name] = os.pathsep.join(filter(None, [str(JUPYTER), os.environ.get(name)]))
    with subprocess.Popen(command, cwd=folder, env=environment) as lab:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is JupyterLab's to answer
        signal.signal(signal.SIGTERM, lambda *_: lab.terminate())
        return lab.wait()
