"""Find the texts in a notebook's source: each paragraph of prose, and each «… || …» in code."""

import re
from collections.abc import Iterator, Sequence

from rlcourse.commands.words.places import Edit, Kind, Place, unix_lines

_CELL = re.compile(
    r"(?:^|(?<=\ufeff))"  # a line's start, or just after Notepad's byte order mark
    r'(?:<!-- #region [^\n]*?tags=\["(?P<language>\w+)"[^\n]*?-->\s*\n'
    r"(?P<prose>.*?)\s*^<!-- #endregion -->"
    r"|```python[^\n]*\n(?P<code>.*?)^```)",
    re.MULTILINE | re.DOTALL,
)
_PARAGRAPH = re.compile(r"(?=[^\r\n]*\S)(?:```.*?```|[^\r\n]|\r?\n(?![ \t]*\r?\n))+", re.DOTALL)
_NOT_WORDS = re.compile(r"\$\$.*?\$\$|</?\w+>|\W", re.DOTALL)


def places(source: str, language: str, languages: Sequence[str]) -> list[Place]:
    """Every text in the source, from top to bottom. `languages` is the order within «… || …»."""
    found: list[Place] = []
    heading = ""
    for cells in _runs(source):
        if cells[0]["code"] is not None:
            found += _in_code(cells[0], languages.index(language), heading)
            continue
        for english, translation, offset, slot in _in_prose(cells, language):
            heading = [heading, *re.findall("(?m)^#+ (.*)", english)][-1]
            if _NOT_WORDS.sub("", english) or translation not in ("", english):
                found.append(Place("prose", english, translation, offset, heading, slot))
    return found


def paragraph_count(prose: str) -> int:
    return len(_PARAGRAPH.findall(prose))


def _runs(source: str) -> Iterator[list[re.Match[str]]]:
    """Each code cell alone, and each English cell with the translations that follow it."""
    run: list[re.Match[str]] = []
    for cell in _CELL.finditer(source):
        if run and cell["language"] in (None, "en"):
            yield run
            run = []
        run.append(cell)
    if run:
        yield run


def _in_prose(
    cells: list[re.Match[str]], language: str
) -> Iterator[tuple[str, str, int, tuple[int, int] | Edit]]:
    """A cell's English, its translation, its offset and its slot, paragraph by paragraph.

    If the two languages divide the cell differently, it is one text.
    """
    english, source = cells[0], cells[0].string
    ours = _paragraphs(english)
    twin = next((cell for cell in cells if cell["language"] == language), None)
    if not twin:
        copy = english[0].replace('["en"', f'["{language}"', 1)
        room = Edit(cells[-1].end(), cells[-1].end(), f"\n\n{copy}")
        yield from ((unix_lines(source[start:end]), "", start, room) for start, end in ours)
        return
    theirs = _paragraphs(twin)
    if len(ours) != len(theirs):
        ours, theirs = [english.span("prose")], [twin.span("prose")]
    for (start, end), slot in zip(ours, theirs, strict=True):
        yield unix_lines(source[start:end]), unix_lines(source[slice(*slot)]), start, slot


def _paragraphs(cell: re.Match[str]) -> list[tuple[int, int]]:
    return [found.span() for found in _PARAGRAPH.finditer(cell.string, *cell.span("prose"))]


def _in_code(cell: re.Match[str], position: int, heading: str) -> Iterator[Place]:
    """Each «… || …» in a code cell. The translation is its part at this position."""
    source = cell.string
    for found in re.compile("«(.*?)»").finditer(source, *cell.span("code")):
        parts = found[1].split(" || ")
        if parts[:2] == ["en", "bn"]:  # the language's code, and no word of it
            continue
        line = source[source.rfind("\n", 0, found.start()) + 1 : found.start()]
        kind: Kind = "comment" if re.search(r"(^|\s)# ", line) else "string"
        slot: tuple[int, int] | Edit
        if position < len(parts):
            start = found.start(1) + sum(len(f"{part} || ") for part in parts[:position])
            translation, slot = parts[position], (start, start + len(parts[position]))
        else:
            empty_parts = " || " * (position + 1 - len(parts))
            translation, slot = "", Edit(found.end(1), found.end(1), empty_parts)
        yield Place(kind, parts[0], translation, found.start(1), heading, slot)
