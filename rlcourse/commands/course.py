"""The course's built notebooks."""

from pathlib import Path

from rlcourse.messages import say_in_all
from rlcourse.paths import ROOT


def notebooks(folder: str, language: str) -> list[Path]:
    """The notebooks of "notebooks" or "exercises" in one language, in order."""
    return sorted((ROOT / folder / language).glob("*.ipynb"))


def built_notebooks(language: str) -> list[Path]:
    """The lessons and the exercises of one language. Raises if it has not been built yet."""
    if not notebooks("notebooks", language):
        raise ValueError(say_in_all("start.not_built", code=language))
    return [*notebooks("notebooks", language), *notebooks("exercises", language)]
