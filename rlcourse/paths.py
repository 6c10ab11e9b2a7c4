"""Where the course is: beside an installed package, or in the checkout."""

from pathlib import Path

_INSTALLED = Path(__file__).resolve().parents[1] / "rlcourse_notebooks"

ROOT = _INSTALLED if _INSTALLED.is_dir() else _INSTALLED.parent
"""Holds welcome.ipynb, notebooks/ and exercises/."""

SOURCES = ROOT / "exercises" / "src"
"""Every exercise, drill and prediction, with its answer."""

HANDED_OUT = ".rlcourse.json"
"""In a student's copy of the course: each notebook's hash as it was last handed out."""
