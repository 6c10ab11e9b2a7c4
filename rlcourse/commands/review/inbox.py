"""Files that were dropped on the page, and the `rlcourse grade` that grades them.

Grading is a process of its own: it runs the master and speaks each student's language, and
neither may touch the server.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from rlcourse.commands.grade.batch import ROSTERS

_PROGRESS = re.compile(r"Grading:.*\| *(\d+)/(\d+) ")
_UNSAFE = re.compile(r"[\\:\x00-\x1f]")
_FOLDER = re.compile(r"""[^\s"(]*rlcourse-desk-\w+[/\\]drop-\d+([/\\])?""")


def without_inbox(text: str) -> str:
    """The text, with each dropped file called by its own name alone."""
    return _FOLDER.sub(lambda found: "" if found[1] else "the dropped files", text)


class Inbox:
    def __init__(self, out: Path, options: Sequence[str]) -> None:
        """`options` are passed on to `rlcourse grade`."""
        self._command = [sys.executable, "-P", "-m", "rlcourse", "grade", f"--out={out}", *options]
        self._home = Path(tempfile.mkdtemp(prefix="rlcourse-desk-"))
        self._log = self._home / "log"
        self._drops = (self._home / f"drop-{number}" for number in count(1))
        self._drop = next(self._drops)
        self._process: subprocess.Popen[bytes] | None = None
        self.files: dict[Path, str] = {}
        """Each file or folder that waits, and its role: download, roster or master."""
        self.error = ""
        """Why the last grading failed. Its files then wait still."""

    def add(self, name: str, content: bytes, modified: float, is_master: bool) -> None:
        """Keep a file. A file from a dropped folder has a `name` such as week2/mita/work.ipynb.

        A master is run unconfined, so no file is taken for one unless it is said to be.
        """
        parts = [_UNSAFE.sub(" ", part) for part in name.split("/") if part.strip(". ")] or ["file"]
        top = path = (self._home / "drop-0" if is_master else self._drop) / parts[0]
        if len(parts) > 1:
            path = top.joinpath(*parts[1:])
        else:
            for number in count(1):  # a second work.ipynb is numbered, as a browser would do it
                if path not in self.files or is_master or _holds(path, content):
                    break
                top = path = self._drop / f"{Path(parts[0]).stem}({number}){Path(parts[0]).suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        os.utime(path, (modified, modified))
        role = "master" if is_master else "roster" if top.suffix.lower() in ROSTERS else "download"
        self.files[top], self.error = role, ""

    def remove(self, name: str) -> None:
        for path in [path for path in self.files if path.name == name]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
            del self.files[path]
        self.error = ""

    def grade(self, due: str) -> None:
        """Start grading the files that wait."""
        command = [*self._command, *([f"--due={due}"] if due else [])]
        command += [f"--{role}={path}" for path, role in self.files.items() if role != "download"]
        command += [str(path) for path, role in self.files.items() if role == "download"]
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=log
            )
        self.error = ""

    @property
    def is_grading(self) -> bool:
        if self._process and self._process.poll() is not None:
            self._finish(self._process.returncode)
        return self._process is not None

    @property
    def progress(self) -> tuple[int, int]:
        """The notebooks that are done, and all of them. Both are 0 until the files are read."""
        found = _PROGRESS.findall(self._said()) if self._process else []
        return (int(found[-1][0]), int(found[-1][1])) if found else (0, 0)

    def close(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()
        shutil.rmtree(self._home, ignore_errors=True)

    def _finish(self, code: int) -> None:
        self._process = None
        if code:
            lines = [line for line in self._said().splitlines() if not _PROGRESS.search(line)]
            said = "\n".join(lines[-20:]).strip().removeprefix("rlcourse: ")
            self.error = without_inbox(said) or f"exit status {code}"
        else:
            shutil.rmtree(self._drop, ignore_errors=True)
            self.files, self._drop = {}, next(self._drops)

    def _said(self) -> str:
        return self._log.read_text("utf-8", errors="replace")


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content
