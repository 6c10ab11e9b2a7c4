"""Names and ids: how they are compared, and how they are made safe in a path."""

import re
import unicodedata

from rlcourse.commands.grade.intake.downloads import digest
from rlcourse.commands.grade.intake.roster import folded

_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
"""Windows allows no file of these names."""


def as_key(text: str) -> str:
    """An id, an address or a name, without the spaces, signs and case that people vary."""
    return folded(text).replace(" ", "") if "@" not in text else text.strip().casefold()


def spellings(name: str) -> list[str]:
    """A name with its words sorted, run together, and run together surname first as Canvas does."""
    words = folded(name).split()
    turned = "".join(words[-1:] + words[:-1])
    forms = [" ".join(sorted(words)), "".join(words), turned]
    return list(dict.fromkeys(forms)) if words else []


def folder_name(name: str, taken: set[str]) -> str:
    """The name itself if it is safe in a path and not `taken`, or else a safe form with a code."""
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in " _-.@" else "_" for c in name)
    safe = "".join(kept).encode()[:100].decode(errors="ignore").strip(" -.@")
    if _RESERVED.fullmatch(safe):
        safe = f"_{safe}"
    is_free = caseless(name) not in taken
    return name if name and safe == name and is_free else f"{safe}~{digest(name)[:8]}"


def caseless(name: str) -> str:
    """A file's name as Windows and macOS compare it."""
    return unicodedata.normalize("NFC", name).casefold()


def some(names: list[str]) -> str:
    """The first ten, and how many more there are."""
    return ", ".join(names[:10]) + (f" and {len(names) - 10} more" if len(names) > 10 else "")
