"""Read a table of text as a spreadsheet or a person saved it."""

import csv
import io
import json
import re
from collections import Counter
from pathlib import Path

Line = tuple[str, ...]
Lines = list[Line]

MAX_BYTES = 50_000_000


def read_table(path: Path) -> Lines:
    """The file's lines, all of one length, without empty lines and empty columns."""
    if path.is_dir():
        raise ValueError("it is a folder. Give the file that lists the class.")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES // 1_000_000} MB")
    data = path.read_bytes()
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise ValueError('it is not UTF-8 text. Save it as "CSV UTF-8".') from None
    text = re.sub(r"\Asep=.\s*", "", text)  # Excel's hint
    csv.field_size_limit(MAX_BYTES)

    def split(delimiter: str) -> list[list[str]]:
        stream = io.StringIO(text, newline="")
        table = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
        return [line for line in table if any(map(str.strip, line)) and line[0][:2] != "# "]

    def evenness(lines: list[list[str]]) -> tuple[int, int]:
        """How many lines have the commonest number of columns, and that number."""
        widths = Counter(len(line) for line in lines if len(line) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    lines = max(map(split, "\t;|,"), key=evenness)
    width = max(map(len, lines), default=0)
    lines = [line + [""] * (width - len(line)) for line in lines]
    used = [i for i in range(width) if any(line[i].strip() for line in lines)]
    if not used:
        raise ValueError("it lists nobody")
    return [tuple(line[i] for i in used) for line in lines]
