"""What the readers of Markdown and of TOML have in common: a text, and where it is in its file."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["prose", "comment", "string", "message"]
"""A lesson's paragraph, the words in a comment or a string of its code, or a text in TOML."""


class Edit(NamedTuple):
    """Put `text` in place of the characters from `start` to `end` of a file."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Place:
    """One English text in a source file, with its translation into one language."""

    kind: Kind
    english: str
    translation: str
    """Empty if there is none."""
    offset: int
    """Where the English starts in the file."""
    key: str
    """The heading that a lesson's text stands under, or the dotted key of a text in TOML."""
    slot: tuple[int, int] | Edit
    """The start and end of the translation. If the file has no room for one, the edit that makes
    room: a copy of the English cell, or an empty string."""


def edited(source: str, edits: Iterable[Edit]) -> str:
    """The source after edits that do not overlap. New lines end as the source's own do."""
    line_end = "\r\n" if "\r\n" in source else "\n"
    for start, end, text in sorted(set(edits), reverse=True):
        source = source[:start] + unix_lines(text).replace("\n", line_end) + source[end:]
    return source


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n")
