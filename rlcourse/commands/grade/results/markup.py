"""Markdown, formulas, code and saved outputs, as HTML that can run no script and fetch nothing.

All HTML that a student may have written goes through `_clean` last. A picture is kept only as an
`<img>` that holds its own data: there, even SVG can neither run a script nor load a file.
"""

import re
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from html import escape
from typing import Any
from urllib.parse import unquote

import mistune
import nh3
import pygments
from markupsafe import Markup
from math_core import LatexError, LatexToMathML
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from rlcourse.messages import say

MAX_TEXT = 100_000
"""Characters of one cell or output. The rest is cut, with a sign that says so."""
MAX_TAGS = 20_000
MAX_FORMULA = 3_000
MAX_COMMANDS = 300
"""Commands and braces in one formula. The converter recurses on each, with no limit of its own."""

Pictures = Mapping[str, str]
"""The name of each picture that was pasted into a cell, and its `data:` address."""

_IMAGES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
_DATA = tuple(f"data:{kind};base64," for kind in _IMAGES)
_MATHML = """math annotation semantics menclose merror mfrac mi mmultiscripts mn mo mover mpadded
    mphantom mprescripts mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr
    munder munderover"""
_HTML = """a b blockquote br caption center code dd del details div dl dt em figcaption figure h1 h2
    h3 h4 h5 h6 hr i img ins kbd li mark ol p pre s small span strong sub summary sup table tbody
    td tfoot th thead tr u ul"""
_LAYOUT = """accent accentunder columnspan depth display displaystyle form height largeop
    linethickness lspace mathvariant maxsize minsize movablelimits rspace scriptlevel stretchy
    symmetric width"""
_ATTRIBUTES = {tag: set(_LAYOUT.split()) for tag in _MATHML.split()} | {
    "*": {"style"},
    "a": {"href"},
    "img": {"src", "alt", "width"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
_STYLES = "color font-style font-weight justify-items padding-left padding-right text-align width"

# As in Jupyter, formulas are found before Markdown can take their _ and * for emphasis.
# Each part stops at the next sign that could open it, so a search takes linear time.
_FORMULA = re.compile(
    r"""(?P<code> ^[ ]{0,3}```(?s:.*?)(?:^[ ]{0,3}```|\Z) | `[^`\n]+` | \\\$ )
      | \$\$ (?P<block> (?:[^$\\]|\\(?s:.))++ ) \$\$
      | (?P<environment> \\begin\{(?P<name>[a-z]+\*?)\}
            (?:(?!\\begin\{(?P=name)\}|\n\n)(?s:.)){0,5000}? \\end\{(?P=name)\} )
      | \$ (?P<inline> (?:[^$\\\n]|\\.|\n(?!\n))++ ) \$
    """,
    re.MULTILINE | re.VERBOSE,
)
_PLACE = re.compile("\ue000([0-9]{1,9})\ue001")  # private characters stand in for a formula
_SVG = re.compile(r"<svg\b(?:(?!<svg\b).)*?</svg>", re.DOTALL)
_LOST_PICTURE = re.compile(r'<img(?: (?:alt|width|style)="[^"]*")*>')
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")

_cell_to_html = mistune.create_markdown(
    renderer=mistune.HTMLRenderer(escape=False, allow_harmful_protocols=["attachment:", "data:"]),
    plugins=["table", "strikethrough"],
)
_comment_to_html = mistune.create_markdown(escape=True, hard_wrap=True, plugins=["table"])
_to_mathml = LatexToMathML(
    ignore_unknown_commands=True, allow_unreliable_rendering=True, max_expansions=0
)


def markdown(text: str, pictures: Pictures | None = None) -> Markup:
    """A Markdown cell, as Jupyter would show it. With no `pictures`, each is only marked."""
    return _clean(_with_formulas(_svg_as_images(text), _cell_to_html), pictures)


@lru_cache(maxsize=4096)
def comment(text: str) -> Markup:
    """An instructor's comment. It is Markdown too, but keeps its line breaks and any <word>."""
    return _clean(_with_formulas(text, _comment_to_html), None)


def comment_for_jupyter(text: str) -> str:
    """A Markdown cell that shows as `comment` does. Jupyter would drop MathML, so TeX stays."""
    parts, start = [], 0
    for found in _FORMULA.finditer(text):
        parts += [text[start : found.start()], found[0]]
        start = found.end()
    parts.append(text[start:])
    parts[::2] = [part.replace("<", "&lt;").replace("\n", "  \n") for part in parts[::2]]
    return "".join(parts)


@lru_cache(maxsize=4096)
def code(source: str) -> Markup:
    """Python, in colour."""
    coloured = pygments.highlight(_cut(source), PythonLexer(), HtmlFormatter(nowrap=True))
    return Markup(f'<pre class="code">{coloured.rstrip()}</pre>')


def with_code(text: str) -> Markup:
    """Plain text, in which words between backticks are set as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text)))


def cell(saved: Any) -> Markup:
    """One cell of a notebook's JSON, with its pasted pictures or its saved outputs."""
    source = _text(saved.get("source"))
    if saved.get("cell_type") == "markdown":
        return markdown(source, pictures_in(saved))
    if saved.get("cell_type") == "code":
        return code(source) + outputs(saved)
    return _plain(source)


def pictures_in(saved: Any) -> dict[str, str]:
    """The pictures that were pasted into a Markdown cell."""
    try:
        return {name: _address(forms) for name, forms in saved["attachments"].items()}
    except (AttributeError, KeyError, TypeError):
        return {}


def outputs(saved: Any) -> Markup:
    """What a code cell showed when the notebook was saved."""
    shown = []
    with suppress(AttributeError, KeyError, TypeError):  # the file may hold any JSON here
        for output in saved["outputs"]:
            shown.append(Markup('<div class="output">{}</div>').format(_output(output)))
    return Markup("").join(shown)


def _output(output: Any) -> Markup:
    if output["output_type"] == "stream":
        return _plain(_text(output["text"]))
    if output["output_type"] == "error":
        return _plain(f"{output['ename']}: {output['evalue']}")
    forms = output["data"]
    if address := _address(forms):
        return Markup('<img src="{}" alt="">').format(address)
    if "text/html" in forms:
        return _clean(_cut(_svg_as_images(_text(forms["text/html"]))), {})
    if text := forms.get("text/markdown") or forms.get("text/latex"):
        return markdown(_text(text))
    return _plain(_text(forms.get("text/plain")))


def _with_formulas(text: str, to_html: mistune.Markdown) -> str:
    formulas: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        tex = found["block"] or found["environment"] or found["inline"]
        formulas.append(_formula(tex, found[0], is_block=not found["inline"]))
        return f"\ue000{len(formulas) - 1}\ue001"

    def put_back(place: re.Match[str]) -> str:
        return formulas[int(place[1])] if int(place[1]) < len(formulas) else ""

    html = to_html(_FORMULA.sub(set_aside, _cut(text).replace("\ue000", "")))
    return _PLACE.sub(put_back, str(html))


def _formula(tex: str, as_typed: str, is_block: bool) -> str:
    """MathML, or what was typed if it cannot be converted."""
    if len(tex) <= MAX_FORMULA and sum(map(tex.count, "\\{^_")) <= MAX_COMMANDS:
        with suppress(LatexError, UnicodeError):
            tex = tex.replace(r"\mbox", r"\text")
            return _to_mathml.convert_with_local_state(tex, displaystyle=is_block)
    return f"<code>{escape(as_typed)}</code>"


def _clean(html: str, pictures: Pictures | None) -> Markup:
    def vetted(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            address = (pictures or {}).get(unquote(value.removeprefix("attachment:")), value)
            return address if address.startswith(_DATA) else None
        if attribute == "href":
            return value if value.startswith(("https://", "http://")) else None
        return value

    if html.count("<") > MAX_TAGS:  # an HTML parser takes quadratic time on deep nesting
        return _plain(html)
    cleaned = nh3.clean(
        html.encode(errors="replace").decode(),
        tags={*_HTML.split(), *_MATHML.split()},
        attributes=_ATTRIBUTES,
        attribute_filter=vetted,
        filter_style_properties=set(_STYLES.split()),
        url_schemes={"https", "http", "data", "attachment"},
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )
    words = say("feedback.picture" if pictures is None else "feedback.no_picture")
    return Markup(_LOST_PICTURE.sub(f"<mark>{escape(words)}</mark>", cleaned))


def _svg_as_images(html: str) -> str:
    def image(found: re.Match[str]) -> str:
        svg = found[0]
        if "xmlns=" not in svg.partition(">")[0]:
            svg = svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
        return f'<img src="{_address({"image/svg+xml": svg})}">'

    return _SVG.sub(image, html)


def _address(forms: Mapping[str, Any]) -> str:
    """The `data:` address of the picture among an output's forms, or "" if it has none."""
    kind = next((kind for kind in _IMAGES if kind in forms), None)
    if not kind:
        return ""
    data = _text(forms[kind])
    if "<" in data:  # an output holds SVG as text, and an attachment holds it in base 64
        data = b64encode(data.encode(errors="replace")).decode()
    return f"data:{kind};base64,{''.join(data.split())}"


def _plain(text: str) -> Markup:
    return Markup("<pre>{}</pre>").format(_COLOUR_CODE.sub("", _cut(text)))


def _text(value: Any) -> str:
    """A notebook stores a text whole, or as a list of lines."""
    return "".join(value or "")


def _cut(text: str) -> str:
    """A picture's data does not count towards the limit."""
    pictures = sum(map(len, re.findall(r";base64,[\w+/=]+", text)))
    return text if len(text) - pictures <= MAX_TEXT else f"{text[:MAX_TEXT]}\n\n[…]"
