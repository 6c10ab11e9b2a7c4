"""The part of a lesson that every reader is asked to read, taken from its English notebook."""

import re
from pathlib import Path

from rlcourse.commands.compose import compose

SOURCES = Path(__file__).parents[1] / "notebooks" / "src"
FOLD = r"(?s)<details><summary>{}</summary>.*?</details>"


def cells_of(lesson, language="en"):
    return compose(SOURCES / f"{lesson}.md", language).cells


def main_path(lesson):
    """The cells before the recap, without optional folds and the answers to "Try this"."""
    cells = cells_of(lesson)
    end = next(i for i, cell in enumerate(cells) if cell.source.startswith("## Recap"))
    for cell in cells[:end]:
        cell.source = re.sub(FOLD.format(r"([^<]*\(optional\)|Answers[^<]*)"), "", cell.source)
    return cells[:end]


def words(cell):
    """How many words of prose it has. A formula counts as one."""
    prose = re.sub(r"(?s)\$\$.*?\$\$|\$.*?\$", "x", cell.source)
    return len(re.findall(r"[A-Za-z][\w'-]*", prose)) if cell.cell_type == "markdown" else 0


def terms(cells):
    """What is introduced in bold: up to three words, and not a sentence or a label."""
    bold = [text for cell in cells for text in re.findall(r"\*\*([^*]+)\*\*", cell.source)]
    short = [text for text in bold if re.fullmatch(r"[A-Za-z-]+( [A-Za-z-]+){0,2}", text)]
    return {text.lower().removesuffix("s") for text in short}
