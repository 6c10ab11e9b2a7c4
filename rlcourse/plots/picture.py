"""A drawing that a notebook can show."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from math import ceil
from pathlib import Path

from rlcourse.messages import say
from rlcourse.plots.svg import INK, paragraph, tag, text, text_width, wrapped

FONTS = Path(__file__).parent / "fonts"
BENGALI = "\u0964\u0965\u0980-\u09ff"


@dataclass(frozen=True, repr=False)
class Picture:
    """SVG elements, the size of the sheet they are drawn on, and any pictures they came from."""

    body: str
    width: float
    height: float
    title: str = ""
    parts: tuple["Picture", ...] = ()

    @property
    def svg(self) -> str:
        """A whole SVG document."""
        width, height = ceil(self.width), ceil(self.height)
        paper = tag("rect", class_="paper", width=width, height=height, rx=6, fill="#fff")
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" role="img" aria-label="{escape(self.title)}" '
            f'color="#1c2530" fill="{INK}" text-anchor="middle" stroke-linejoin="round" '
            f'font-family="rlcourse-bengali,Helvetica,Arial,sans-serif">{paper}{self.body}</svg>'
        )

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        svg = self.svg
        if self.width > 700:  # JupyterLab would cut it off; with no size it fits the cell
            svg = re.sub(r' width="\d+" height="\d+"', "", svg, count=1)
        # A notebook shows SVG as an image, which cannot see the fonts of the page around it.
        if re.search(f"[{BENGALI}]", svg):
            svg = svg.replace(">", f"><style>{font_face()}</style>", 1)
        return {"image/svg+xml": svg}

    def __repr__(self) -> str:
        return f"<Picture: {self.title}>" if self.title else "<Picture>"


def sheet(body: str, width: float, height: float, title: str) -> Picture:
    """A picture with its title on top, over as many lines as it needs."""
    if not title:
        return Picture(body, width, height)
    title = str(title)
    room = max(width, min(text_width(title, 15) + 16, 320))
    lines = wrapped(title, room, 15)
    heading = "".join(text(room / 2, 18 + 21 * i, words, 15) for i, words in enumerate(lines))
    top = 8 + 21 * len(lines)
    return Picture(heading + _moved(body, (room - width) / 2, top), room, height + top, title)


def note(words: str) -> Picture:
    """A remark in small letters, to stand under a picture."""
    lines = wrapped(words, 330, 12)
    return Picture(paragraph(4, 2, lines, 16, 12, opacity=0.7), 340, 16 * len(lines) + 6)


def side_by_side(*pictures: Picture) -> Picture:
    """Several pictures in a row. In an explorer on a narrow screen they stack."""
    if not pictures or not all(isinstance(picture, Picture) for picture in pictures):
        raise ValueError(say("plots.not_pictures"))
    height = max(picture.height for picture in pictures)
    body, x = "", 0.0
    for picture in pictures:
        body += _moved(picture.body, x, 0)
        x += picture.width + 12
    title = " | ".join(picture.title for picture in pictures if picture.title)
    parts = tuple(part for picture in pictures for part in picture.parts or [picture])
    return Picture(body, x - 12, height, title, parts)


def stacked(pictures: Sequence[Picture], title: str = "") -> Picture:
    """Several pictures, each centred under the one before."""
    width = max(picture.width for picture in pictures)
    body, y = "", 0.0
    for picture in pictures:
        body += _moved(picture.body, (width - picture.width) / 2, y)
        y += picture.height + 6
    return sheet(body, width, y, title)


@cache
def font_face() -> str:
    """CSS that carries the Bengali font, for a machine that has none."""
    font = b64encode((FONTS / "NotoSansBengali.woff2").read_bytes()).decode()
    return (
        f"@font-face{{font-family:rlcourse-bengali;src:url(data:font/woff2;base64,{font});"
        "unicode-range:U+964-965,U+980-9FF,U+200C-200D,U+25CC}"
    )


def _moved(body: str, x: float, y: float) -> str:
    return tag("g", body, transform=f"translate({x:.0f},{y:.0f})")
