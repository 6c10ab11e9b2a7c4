"""The parts of a cell that students must not see, marked as nbgrader marks them."""

import re
from textwrap import dedent, indent

_KINDS = "SOLUTION|HIDDEN +TESTS?|MARK +SCHEME"
# In capitals it may stand anywhere. Otherwise it must start its line, or it might be prose.
_MARK = r"(?:^\W*?(?i:{0} +(?:{1}))|^.*?\b{0} +(?:{1}))\b"
_BEGIN, _END = (re.compile(_MARK.format(word, _KINDS)) for word in ("BEGIN", "END"))


def defines(name: str, text: str) -> bool:
    """Has this text a line that gives the name a value?"""
    name = re.escape(name)
    return bool(
        re.search(rf"^([ \t]*def +{name}\b|(%time )?{name} *(:[^=\n]+)?=(?!=))", text, re.M)
    )


def has_region(source: str) -> bool:
    return any(_BEGIN.match(line) for line in source.splitlines())


def regions_in(source: str) -> list[str]:
    """The text inside each of the cell's regions."""
    regions: list[list[str]] = []
    inside = False
    for line in source.split("\n"):
        if _BEGIN.match(line):
            regions.append([])
            inside = not _END.match(line)
        elif _END.match(line):
            inside = False
        elif inside:
            regions[-1].append(line)
    return [dedent("\n".join(lines)) for lines in regions]


def without_regions(source: str, stub: str = "") -> str:
    """The cell with `stub` in place of each solution, and with no hidden test or mark scheme."""
    kept: list[str] = []
    inside = False
    for line in source.split("\n"):
        begins, ends = _BEGIN.match(line), _END.match(line)
        if (begins and inside) or (ends and not begins and not inside):
            raise ValueError(f"its BEGIN and END lines do not pair up, at {line.strip()!r}")
        if begins and stub and begins[0].upper().endswith("SOLUTION"):
            kept.append(indent(stub, line[: len(line) - len(line.lstrip())]))
        if not (inside or begins):
            kept.append(line)
        inside = bool(inside or begins) and not ends
    if inside:
        raise ValueError("it has a BEGIN line with no END line after it in the same cell")
    return "\n".join(kept)
