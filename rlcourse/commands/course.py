"""The course's built notebooks."""

from pathlib import Path

from rlcourse.paths import ROOT


def notebooks(folder: str, language: str) -> list[Path]:
    """The notebooks of "notebooks" or "exercises" in one language, in order."""
    return sorted((ROOT / folder / language).glob("*.ipynb"))
