"""The file that carries a student's work. It is checked whole before any of it is used."""

import json
import re
from base64 import b64decode, b64encode
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from rlcourse.commands.carry.site_work import notebooks_from
from rlcourse.commands.hand_out import content_hash
from rlcourse.explorers import paintings
from rlcourse.messages import say_in_all
from rlcourse.paths import HANDED_OUT
from rlcourse.revision.journal import Entry

FORMAT = 1
MOST_BYTES = 20_000_000  # as on the site


@dataclass
class Work:
    journal: list[Entry]
    notebooks: dict[str, Any]
    """Each notebook as JSON, by its path in the course folder."""
    files: dict[str, bytes]
    """Any other files there, by path."""

    def __bytes__(self) -> bytes:
        content = {
            "rlcourse_work": FORMAT,
            "journal": [asdict(entry) for entry in self.journal],
            "notebooks": self.notebooks,
            "files": {name: b64encode(file).decode() for name, file in self.files.items()},
            "site": {},
        }
        return json.dumps(content).encode()


def read_work(file: Path) -> Work:
    """Raises ValueError, in every language, if the file is foreign, damaged or too large."""
    if file.stat().st_size > MOST_BYTES:
        raise ValueError(say_in_all("carry.too_large", file=file, size=MOST_BYTES // 10**6))
    try:
        content = json.loads(file.read_bytes())
        if content["rlcourse_work"] <= FORMAT:
            return _checked(content)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError(say_in_all("carry.not_work", file=file)) from None
    raise ValueError(say_in_all("carry.newer", file=file))


def usual_folder() -> Path:
    """The student's copy of the course in which the command was given, or else my-course."""
    here = Path.cwd()
    return next((x for x in (here, *here.parents) if (x / HANDED_OUT).exists()), Path("my-course"))


def is_carried(name: str) -> bool:
    """Is this a path inside a course folder, with nothing hidden in it but paintings?"""
    return all(
        part == paintings.FOLDER or re.fullmatch(r"[^.\\:\0][^\\:\0]*", part)
        for part in name.split("/")
    )


def _checked(content: dict[str, Any]) -> Work:
    work = Work(
        [Entry.from_json(entry) for entry in content["journal"]],
        content["notebooks"] | notebooks_from(content["site"]),
        {name: b64decode(text, validate=True) for name, text in content["files"].items()},
    )
    can_open = all(content_hash(json.dumps(x).encode()) for x in work.notebooks.values())
    if not can_open or not all(map(is_carried, [*work.notebooks, *work.files])):
        raise ValueError("a notebook is damaged, or a path leaves the course folder")
    return work
