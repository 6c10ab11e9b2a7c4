"""The names under which the site saves the work in each cell. `rlcourse load` reads them too."""

import re
import zlib
from collections import Counter
from typing import Any


def fingerprint(source: str) -> int:
    """The same number as `fingerprint` in site/scripts/absorb.js."""
    return zlib.crc32(source.strip().encode())


def is_answer(cell: dict[str, Any]) -> bool:
    return bool(cell["metadata"].get("nbgrader", {}).get("solution"))


def cell_keys(english: list[dict[str, Any]]) -> dict[str, str]:
    """The key of each editable cell, by its id, from a notebook's cells in English.

    A key is the same in every language, and stays the same when the cell moves. An answer's key
    is its exercise's id. A cell with only a number for an id is named by its English code.
    """
    keys = {}
    seen: Counter[int] = Counter()
    for cell in english:
        if cell["cell_type"] == "code" or is_answer(cell):
            code = fingerprint("".join(cell["source"]))
            seen[code] += 1
            numbered = re.fullmatch(r"cell-\d+", cell["id"])
            keys[cell["id"]] = f"{code:x}-{seen[code]}" if numbered else cell["id"]
    return keys
