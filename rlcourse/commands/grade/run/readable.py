"""What a student's process may read: Python and its packages, but no reference answer."""

import sys
import sysconfig
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from rlcourse.paths import SOURCES

PACKAGE = Path(__file__).resolve().parents[3]
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/dev/null", "/dev/urandom"),
)
_PLACES_OF_COPIES = (
    "",  # a second install, a wheel or a source archive
    "*/",  # a checkout, or the packages of the Python that a virtual environment was made from
    "python*/*-packages/",  # another Python's packages
    "*/lib/python*/*-packages/",  # another virtual environment's
    "*/*venv/lib/python*/*-packages/",
)
_COPY = "?lcourse*"  # a pip that was cut short leaves ~lcourse
_BESIDE_A_CHECKOUT = ("solutions", "exercises/src", "tests", ".git", "build", "dist")


@cache
def python_paths() -> list[Path]:
    """Python, its packages and their libraries. Of a checkout, only the package itself."""
    named: list[str | Path] = [
        PACKAGE,
        *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
        *(entry for entry in sys.path if entry.endswith(("-packages", "lib-dynload"))),
        Path(sys.base_prefix, "lib"),
        *_SYSTEM,
    ]
    return sorted({Path(place).resolve() for place in named if Path(place).exists()})


@cache
def reference_paths() -> list[Path]:
    """The questions' sources, the bank, and every other copy of the course within those places."""
    found = [SOURCES, PACKAGE / "bank", PACKAGE / "checks" / "bank"]  # 0.1 left bytecode there
    for place in python_paths():
        for path in (path for folder in _PLACES_OF_COPIES for path in place.glob(folder + _COPY)):
            if path.name.endswith("_notebooks"):
                found.append(path / "exercises" / "src")
            elif path.resolve() != PACKAGE and not path.name.endswith(".dist-info"):
                found.append(path)
            if (path.parent / "pyproject.toml").exists():
                found += [path.parent / name for name in _BESIDE_A_CHECKOUT]
    return [path.resolve() for path in found if path.exists()]


@cache
def granted(private: tuple[str, ...]) -> tuple[list[Path], list[Path]]:
    """The folders whose names can be listed, and the paths whose files can be read.

    Python has to list the package's folder to import from it, so the bank's names can be seen.
    """
    hidden = [Path(path) for path in private]
    listed = [
        path for place in python_paths() for path in _excluding(place, hidden) if path.is_dir()
    ]
    return listed, [
        path for place in python_paths() for path in _excluding(place, hidden + reference_paths())
    ]


def _excluding(place: Path, hidden: Sequence[Path]) -> Iterator[Path]:
    """Yield paths that cover `place` but not `hidden`. Landlock can only allow, never forbid."""
    inside = [path for path in hidden if path.is_relative_to(place)]
    if not inside:
        yield place
    elif place not in inside:
        for child in place.iterdir():
            if not child.is_symlink():
                yield from _excluding(child, inside)
