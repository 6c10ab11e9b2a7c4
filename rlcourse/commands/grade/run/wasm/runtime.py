"""Build the folder that Deno runs Python from, and give the command that starts it.

The folder holds Deno, Pyodide, the packages, and a snapshot of Python's memory with those packages
imported. Every notebook gets a new process, restored from that snapshot. The folder holds no
exercise, and is built again when this package changes.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import mkdtemp
from zipfile import ZipFile

from platformdirs import user_cache_path
from tqdm import tqdm

from rlcourse.commands.grade.run.readable import PACKAGE
from rlcourse.commands.grade.run.wasm.download import download, pins
from rlcourse.commands.pyodide import archive

KEPT_DAYS = 1
"""A runtime of another version of the package is deleted once it has been unused for this long."""
MAX_BUILD = 900
"""The seconds, by the clock, that Deno has to make the snapshot in."""
_READY = "ready"
"""The last file of a build, which lists the others' sizes. Renaming a finished folder in its stead
can fail on Windows, while the folder is scanned."""
_DENO = "deno.exe" if sys.platform == "win32" else "deno"
_PYODIDE = re.compile(r"package/(pyodide(\.mjs|\.asm\..*|-lock\.json)|python_stdlib\.zip)")
_UNUSED = re.compile(
    r"(^|/)(tests|__pycache__)/|\.(pyi|pxd|a|h|png)$|_tests\.cpython|/f2py/|-info/"
)
_WITHHELD = re.compile(
    r"rlcourse/(bank|checks/bank|commands/(?!grade/run/|pyodide/|(grade/)?__init__))"
)
_FLAGS = (
    *("--no-prompt", "--no-config", "--no-lock", "--no-npm", "--no-remote", "--no-code-cache"),
    "--allow-read=.",
)
_building = threading.Lock()


def runtime() -> Path:
    """The runtime's folder, downloaded and built if need be. Raises OSError if that fails."""
    home = user_cache_path("rlcourse", appauthor=False) / "sandbox"
    with _building:
        name = f"runtime-{_version()}-"
        folder = next(filter(_is_whole, home.glob(f"{name}*")), None)
        if folder is None:
            downloads = download(pins(), home / "downloads")
            tqdm.write("Preparing the sandbox for this version of the course.", sys.stderr)
            folder = Path(mkdtemp(prefix=name, dir=home))
            try:
                _build(folder, downloads)
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise
        os.utime(folder)
        _delete_unused(home)
    return folder


def command(folder: Path, *arguments: str, memory: int = 2**31, write: bool = False) -> list[str]:
    """The command that runs main.js, in `folder`, with at most `memory` bytes for Python."""
    v8 = f"--wasm-max-mem-pages={memory // 2**16},--disallow-code-generation-from-strings"
    v8 += ",--wasm-tiering-budget=2000000000"  # or optimising takes as long as all the rest
    flags = [*_FLAGS, f"--v8-flags={v8}", *(["--allow-write=."] if write else [])]
    return [str(folder / _DENO), "run", *flags, "main.js", *arguments]


def environment(scratch: str) -> dict[str, str]:
    """Deno's environment variables. Whatever it stores of its own accord goes into `scratch`."""
    folders = dict.fromkeys(("DENO_DIR", "HOME", "TMPDIR", "TMP", "TEMP"), scratch)
    kept = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    # On Windows, the shim that lets Deno stand in for Node is a copy of its 100 MB.
    off = dict.fromkeys(("DENO_DISABLE_NODE_SHIM", "DENO_NO_UPDATE_CHECK", "NO_COLOR"), "1")
    return kept | folders | off


@cache
def _version() -> str:
    """A digest of all that the runtime is built from."""
    return sha256(repr([pins(), list(_package_files())]).encode()).hexdigest()[:16]


def _is_whole(folder: Path) -> bool:
    """Whether a build was finished, and no cleaner or virus scanner has since taken a file."""
    try:
        sizes = json.loads((folder / _READY).read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False


def _delete_unused(home: Path) -> None:
    for folder in home.glob("runtime-*"):
        with suppress(OSError):  # another grader may be deleting it too
            if folder.stat().st_mtime < time.time() - KEPT_DAYS * 86_400:
                (folder / _READY).unlink(missing_ok=True)
                shutil.rmtree(folder)


def _package_files() -> Iterator[tuple[str, bytes]]:
    """The name and content of each file of this package that a student's code may read."""
    for path in sorted(PACKAGE.rglob("*")):
        name = path.relative_to(PACKAGE.parent).as_posix()
        if path.is_file() and not _WITHHELD.match(name) and not _UNUSED.search(name):
            yield name, path.read_bytes()


def _build(folder: Path, downloads: list[Path]) -> None:
    shutil.copy(Path(__file__).with_name("main.js"), folder)
    shutil.copy(PACKAGE / "commands/pyodide/load.js", folder)
    packages = dict(_package_files())
    for path in downloads:
        for name, content in _members(path):
            if path.name.startswith("deno-"):
                if name.endswith(f"/{_DENO}"):
                    (folder / _DENO).write_bytes(content)
                    (folder / _DENO).chmod(0o755)
            elif _PYODIDE.fullmatch(name):
                (folder / name.removeprefix("package/")).write_bytes(content)
            elif path.suffix == ".whl" and not _UNUSED.search(name):
                packages[name] = content
    (folder / "packages.bin").write_bytes(archive(packages.items()))
    try:
        built = subprocess.run(
            command(folder, "build", write=True),
            cwd=folder,
            env=environment(str(folder / "deno-cache")),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=MAX_BUILD,
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError(f"Deno gave no answer in {MAX_BUILD} seconds.") from None
    if built.returncode:
        raise OSError(f"Deno ended with status {built.returncode}: {built.stderr[-2000:].strip()}")
    sizes = {path.name: path.stat().st_size for path in folder.iterdir() if path.is_file()}
    (folder / _READY).write_text(json.dumps(sizes), encoding="utf-8")


def _members(path: Path) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file in a wheel or an npm package."""
    if path.suffix == ".whl":
        with ZipFile(path) as wheel:
            yield from ((n, wheel.read(n)) for n in wheel.namelist() if not n.endswith("/"))
    else:
        with tarfile.open(path) as tar:
            for member in tar:
                if file := tar.extractfile(member):
                    yield member.name, file.read()
