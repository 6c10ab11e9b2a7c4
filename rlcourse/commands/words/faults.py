"""Hold a translation to its English: whatever is not words must come through unharmed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from rlcourse.commands.words.in_markdown import paragraph_count
from rlcourse.commands.words.places import Kind, Place
from rlcourse.messages import say_in_all

_BLANK = r"(?P<blank>\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}|[{}])"
_MARKUP = (
    r"(?P<code>```text\b|```\w.*?```|```|`[^`\n]+`|`|(?:BEGIN|END) +(?:SOLUTION|HIDDEN|MARK))"
    r"|(?P<formula>\$\$.+?\$\$|\$[^$\n]+\$|\$)"
    r"|(?P<link>\]\([^)\s]*\)?)"
    r"|(?P<tag><!--|</?[A-Za-z][^<>]*>)"
    r"|(?P<number>[0-9]+\.[0-9]+)"
)
_SEPARATOR = r"[«»]|\|\|"
_PIECES: dict[Kind, str] = {
    "prose": _MARKUP,
    "message": _MARKUP,
    "comment": f"(?P<symbol>{_SEPARATOR})",
    "string": rf"""{_BLANK}|(?P<symbol>{_SEPARATOR}|\\.?|["'])""",
}
_WHOLE = re.compile(r"\(\d+(?:, *\d+)+\)|(?:(?<![^\s(])-)?\d+(?:,\d{2,3})*")
"""A whole number in any script's digits, or a cell such as (1, 3), whose order matters."""
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffd]")


def tidied(typed: str, place: Place) -> str:
    """A translation without the spaces and line breaks that were typed by accident."""
    model = place.translation or place.english
    words = typed.replace("\r\n", "\n").strip()
    if "\n" not in model.strip() + place.english.strip():
        words = re.sub(r"\s*\n\s*", " ", words)
    return model[: len(model) - len(model.lstrip())] + words + model[len(model.rstrip()) :]


def faults(new: str, place: Place) -> Iterator[str]:
    """What is wrong with a new translation, in every language.

    It must keep each piece that the English and the present translation share, and may hold no
    piece that neither has.
    """
    models = (place.english, place.translation or place.english)
    english, present, pieces = (_pieces(text, place.kind) for text in (*models, new))
    for kind in sorted(english.keys() | pieces.keys()):
        lost = [english[kind][p] for p in english[kind] if p in present[kind].keys() - pieces[kind]]
        known = english[kind] | present[kind]
        added = [written for piece, written in pieces[kind].items() if piece not in known]
        if lost:
            yield say_in_all(f"words.lost.{kind}", pieces="  ".join(lost))
        if added:
            yield say_in_all("words.added", pieces="  ".join(added))
    yield from _changed_numbers(new, models, place.kind)
    if strange := _UNPRINTABLE.search(new):
        yield say_in_all("words.unprintable", code=f"U+{ord(strange[0]):04X}")
    if place.kind in ("prose", "message") and _layout(new) not in map(_layout, models):
        yield say_in_all("words.layout")
    if place.kind == "prose" and paragraph_count(new) not in map(paragraph_count, models):
        yield say_in_all("words.paragraphs", count=paragraph_count(place.english))


def _changed_numbers(new: str, models: tuple[str, str], kind: Kind) -> Iterator[str]:
    """Refuse one whole number in place of another. Digits may become a word, or a word digits."""
    english, present, numbers = (_whole_numbers(text, kind) for text in (*models, new))
    lost, added = (english & present) - numbers, numbers - (english | present)
    if lost and added:
        yield say_in_all("words.changed_number", lost="  ".join(lost), added="  ".join(added))


def _whole_numbers(text: str, kind: Kind) -> Counter[str]:
    """How often each stands among the words, in Latin digits and with no commas for thousands."""
    words = re.sub(_PIECES[kind], " ", text, flags=re.DOTALL)
    words = re.sub(r"\d", lambda digit: str(int(digit[0])), words).replace("−", "-")
    return Counter(
        re.sub(", *", ", " if found.startswith("(") else "", found)
        for found in _WHOLE.findall(words)
    )


def _pieces(text: str, kind: Kind) -> dict[str, dict[str, str]]:
    """A text's pieces by their sort. Each maps the form that is compared to the one written."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    matches = list(re.finditer(_PIECES[kind], text, re.DOTALL))
    if kind == "message":  # whose blanks are filled even inside code and formulas
        matches += re.finditer(_BLANK, text)
    for match in matches:
        piece = match[0]
        if match.lastgroup == "formula":
            piece = re.sub(r"(?<=\\text\{)[^{}]*|\s|[.,](?=\$\$)", "", piece)
        elif match.lastgroup == "link":
            piece = re.sub(r"(notebooks|exercises|solutions)/\w+/", r"\1/", piece)
        found[match.lastgroup or ""][piece] = match[0]
    return found


def _layout(text: str) -> object:
    """The Markdown that gives a text its shape: headings, columns, and marks that come in pairs."""
    outside_code = re.sub(r"`[^`\n]+`|\$[^$\n]+\$", "", text)
    headings = re.findall("(?m)^#+ ", text)
    columns = {line.count("|") for line in outside_code.split("\n") if line.startswith("|")}
    links = len(re.findall(r"\[[^\[\]]*\]\(", text)) - text.count("](")
    return headings, columns, links, outside_code.count("**") % 2, re.findall("(?m)^ *```", text)
