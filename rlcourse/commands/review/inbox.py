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

ROSTERS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
"""A spreadsheet goes to the roster's reader too, which says how to save it."""
_PROGRESS = re.compile(r"Grading:.*\| *(\d+)/(\d+) ")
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
        """Each file that waits, and its role: download, roster or master."""
        self.error = ""
        """Why the last grading failed. Its files then wait still."""

    def add(self, name: str, content: bytes, modified: float, is_master: bool) -> None:
        """Keep a file. A master is run unconfined, so no file is one unless it is said to be."""
        name = re.sub(r"[/\\:\x00-\x1f]", " ", name).lstrip(". ") or "file"
        path = self._drop / name
        for number in count(1):  # as a browser would number it
            if path not in self.files or path.read_bytes() == content or is_master:
                break
            path = self._drop / f"{Path(name).stem}({number}){Path(name).suffix}"
        self._drop.mkdir(exist_ok=True)
        path.write_bytes(content)
        os.utime(path, (modified, modified))
        is_roster = path.suffix.lower() in ROSTERS
        self.files[path] = "master" if is_master else "roster" if is_roster else "download"
        self.error = ""

    def remove(self, name: str) -> None:
        self.files = {path: role for path, role in self.files.items() if path.name != name}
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
