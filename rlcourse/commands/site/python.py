"""Python for the browser: Pyodide, the wheels of wheels.txt and this package, made small."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from rlcourse.commands.pyodide import archive
from rlcourse.commands.site.shared import Pack, Shared
from rlcourse.commands.site.tools import PACKAGE
from rlcourse.paths import ROOT, SOURCES

UNUSED = re.compile(
    r"(^|/)(tests|__pycache__)/"
    r"|\.(pyi|pxd|a|h|ttf|png|xml)$"
    r"|_tests\.cpython"
    r"|\.dist-info/"  # Pyodide can take no snapshot if it finds these
    r"|^numpy/(f2py|_pyinstaller|random/_examples)/"
    r"|^(_pyrepl|dbm|wsgiref|xmlrpc|unittest/mock|pdb|doctest|mailbox|imaplib|smtplib)\b"
    r"|^gymnasium/envs/(mujoco|box2d)/"
    r"|^rlcourse/commands/(?!site/(kernel|checksum)\.py|pyodide/.*py)"
)


def pack_python(fetched: Path, shared: Shared) -> dict[str, Pack]:
    """The files that worker.js starts Python from, by name.

    The package is apart from the rest, so that a correction to it is a small download.
    """
    pyodide = fetched / "node_modules/pyodide"
    wheels = sorted(fetched.glob("wheels/*.whl"))
    ours = [(path.relative_to(PACKAGE.parent).as_posix(), path) for path in PACKAGE.rglob("*")]
    ours += [
        (f"rlcourse_notebooks/{p.relative_to(ROOT).as_posix()}", p) for p in SOURCES.rglob("*")
    ]
    used = [(name, p) for name, p in sorted(ours) if p.is_file() and not UNUSED.search(name)]
    files = {
        "pyodide.asm.mjs": (pyodide / "pyodide.asm.mjs").read_bytes(),
        "pyodide.asm.wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        "pyodide-lock.json": (pyodide / "pyodide-lock.json").read_bytes(),
        "python_stdlib.zip": _zip(_inside(pyodide / "python_stdlib.zip")),
        "libraries": archive(file for wheel in wheels for file in _inside(wheel)),
        "rlcourse": archive((name, path.read_bytes()) for name, path in used),
    }
    return {name: shared.pack(name, content) for name, content in files.items()}


def _inside(path: Path) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file of a zip file that the browser needs."""
    with ZipFile(path) as zipped:
        for name in zipped.namelist():
            if not name.endswith("/") and not UNUSED.search(name):
                yield name, zipped.read(name)


def _zip(files: Iterable[tuple[str, bytes]]) -> bytes:
    """A zip file with no compression of its own: compressing it as a whole saves more."""
    with ZipFile(written := BytesIO(), "w") as zipped:
        for name, content in files:
            zipped.writestr(ZipInfo(name), content)
    return written.getvalue()
