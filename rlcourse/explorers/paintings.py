"""Keep what a student paints, so that it outlives a rerun of the cell and the kernel itself.

Each painting is a small file in a hidden folder beside the notebook. An explorer finds its own
by what it opens with, so a different map or a different explorer starts afresh. Its picture is
kept too, for a notebook that is opened with no kernel.
"""

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

FOLDER = ".rlcourse-paintings"


class Painting:
    """The kept settings of the explorers that open with these ones."""

    def __init__(self, opening: dict[str, Any]) -> None:
        self.opening = opening
        self.name = sha256(json.dumps(opening).encode()).hexdigest()[:16]
        self.path = Path.cwd() / FOLDER / f"{self.name}.json"

    def recall(self) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            kept = json.loads(self.path.read_bytes())
            if isinstance(kept, dict) and kept.keys() == self.opening.keys():
                return kept
        return self.opening

    def keep(self, settings: dict[str, Any], svg: str) -> None:
        with suppress(OSError):  # in a folder that can't be written to, exploring must still work
            self.path.parent.mkdir(exist_ok=True)
            self.path.write_text(json.dumps(settings), encoding="utf-8")
            self.path.with_suffix(".svg").write_text(svg, encoding="utf-8")


def picture_of(name: object, folder: Path) -> str:
    """The SVG of the painting with this name, as it was left in a notebook's folder, or ""."""
    with suppress(OSError, ValueError):
        if isinstance(name, str) and name.isalnum():
            return (folder / FOLDER / f"{name}.svg").read_text(encoding="utf-8")
    return ""
