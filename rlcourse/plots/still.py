"""SVG to PNG, for places that show no SVG: GitHub, and a notebook that is not yet trusted."""

import re
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from rlcourse.plots.picture import FONTS
from rlcourse.plots.svg import tag, through

INDIC = "\u0900-\u0dff"
"""The scripts from Devanagari to Sinhala, Bengali among them."""


def png(svg: str) -> bytes:
    """The picture in pixels. No font of the machine's own takes part."""
    import matplotlib
    import resvg_py
    from PIL import Image

    latin = str(Path(matplotlib.get_data_path()) / "fonts" / "ttf" / "DejaVuSans.ttf")
    # resvg cannot shape a line that mixes scripts, so matplotlib outlines those first.
    shaped = f"<text [^>]*>[^<]*[{INDIC}][^<]*</text>"
    drawn = resvg_py.svg_to_bytes(
        svg_string=re.sub(shaped, lambda found: _outlined(found[0], latin), svg),
        background="#fff",
        skip_system_fonts=True,
        font_files=[latin],
        sans_serif_family="DejaVu Sans",
    )
    image = Image.open(BytesIO(drawn)).convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE)
    image.save(small := BytesIO(), "PNG", optimize=True)
    return small.getvalue()


def _outlined(markup: str, latin: str) -> str:
    """A <text> element as the shapes of its letters."""
    from matplotlib.font_manager import get_font
    from matplotlib.path import Path as Outline
    from matplotlib.textpath import TextToPath

    element = ElementTree.fromstring(markup)
    style = element.attrib
    x, y, size = (float(style.pop(name)) for name in ("x", "y", "font-size"))
    font = get_font([latin, *map(str, sorted(FONTS.glob("*.ttf")))])
    font.set_size(100, 72)
    placed, shapes, _ = TextToPath().get_glyphs_with_font(font, element.text or "")
    outline = Outline.make_compound_path(
        *(Outline(shapes[name][0] + (dx, dy), shapes[name][1]) for name, dx, dy, _ in placed)
    )
    rings = [np.asarray(ring) for ring in outline.to_polygons()]
    before = {"start": 0, "middle": 0.5, "end": 1}[style.get("text-anchor", "middle")]
    x -= before * max(ring[:, 0].max() for ring in rings) * size / 100
    d = "".join(through(ring * (size / 100, -size / 100) + (x, y)) for ring in rings)
    return tag("path", d=d, **style)
