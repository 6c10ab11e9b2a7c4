"""The colours, tags and number formats that every picture shares.

Ink is `currentColor` and fills are translucent, so one drawing suits a light page and a dark one.
"""

import re
import unicodedata
from collections.abc import Iterable
from html import escape
from math import isfinite

INK = "currentColor"
BLUE, ORANGE, GREEN, PINK = "#2386d9", "#e8710a", "#009e73", "#c2479c"
GOLD, GREY, BLACK = "#f5c518", "#66707c", "#22262c"
_VIRAMA = "\u09cd"  # joins two Bengali letters into one


def tag(name: str, content: str = "", /, **attributes: object) -> str:
    """An element. `stroke_width=2` becomes stroke-width="2", and None is left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{round(v, 2) if isinstance(v, float) else v}"'
        for key, v in attributes.items()
        if v is not None
    )
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def text(x: float, y: float, words: object, size: float = 13, **attributes: object) -> str:
    """Words centred on a point. Whatever they hold stays text."""
    return tag("text", escape(str(words)), x=x, y=y + 0.35 * size, font_size=size, **attributes)


def paragraph(
    x: float,
    top: float,
    lines: Iterable[str],
    spacing: float,
    size: float = 13,
    anchor: str = "start",
    **attributes: object,
) -> str:
    """Lines of text, one under another."""
    return "".join(
        text(x, top + spacing * (i + 0.5), words, size, text_anchor=anchor, **attributes)
        for i, words in enumerate(lines)
    )


def line(d: str, colour: str = INK, width: float = 1, **attributes: object) -> str:
    """An unfilled path."""
    return tag("path", d=d, fill="none", stroke=colour, stroke_width=width, **attributes)


def through(points: Iterable[tuple[float, float]]) -> str:
    """The path that joins these points."""
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def text_width(words: object, size: float = 13) -> float:
    """A generous guess, since only the reader's browser knows the font."""
    return 0.6 * size * sum(unicodedata.category(letter) != "Mn" for letter in str(words))


def wrapped(words: str, room: float, size: float = 13) -> list[str]:
    """The words in lines that fit the room. Only a word that is longer than a line is broken."""
    lines = [""]
    for word in words.split():
        if lines[-1] and text_width(f"{lines[-1]} {word}", size) > room:
            lines.append("")
        lines[-1] += " " if lines[-1] else ""
        for letter in word:
            is_joined = unicodedata.category(letter)[0] in "MC" or lines[-1].endswith(_VIRAMA)
            if not is_joined and lines[-1] and text_width(lines[-1] + letter, size) > room:
                lines.append("")
            lines[-1] += letter
    return lines


def number(value: float, sign: str = "") -> str:
    """A number short enough for a cell: 7.29, -12.25, 104.3, 2.5e6. `sign="+"` marks gains."""
    if not isfinite(value):
        return f"{value:{sign}}".replace("inf", "∞")
    if abs(value) >= 1e5 or 1e-9 < abs(value) < 0.01:
        short = f"{value:{sign}.{2 if abs(value) > 1 else 1}g}"
        return re.sub(r"e\+?(-?)0?", r"e\1", short)
    rounded = round(value, 2 if abs(value) < 100 else 1 if abs(value) < 1000 else 0)
    return f"{rounded:{sign}g}" if rounded else "0"
