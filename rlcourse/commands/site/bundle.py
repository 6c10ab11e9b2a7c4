"""Bundle scripts/ with its libraries, and have Node.js turn cells into HTML."""

import json
import shutil
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

from rlcourse.commands.site.licences import licences
from rlcourse.commands.site.shared import Shared, write
from rlcourse.commands.site.tools import ASSETS, PACKAGE, TEMPLATES, run
from rlcourse.messages import entry
from rlcourse.plots.picture import FONTS

ON_DEMAND = ("editor", "markup", "search", "worker")
"""The scripts that a page fetches only when it needs them."""
INLINE = ("unfinished", "stills")


class Bundle:
    def __init__(self, fetched: Path, work: Path, shared: Shared) -> None:
        self.work = work
        shutil.copytree(Path(__file__).with_name("scripts"), work)
        for path in (*ASSETS.glob("*.*"), *FONTS.glob("*.woff2")):
            shutil.copy(path, work)
        shutil.copy(PACKAGE / "commands/pyodide/load.js", work)
        (work / "widget-scripts.js").write_text(_widget_scripts(), encoding="utf-8")
        unseen = TEMPLATES.get_template("unseen.html").render(words=entry("site"))
        (work / "unseen.html").write_text(unseen, encoding="utf-8")
        run("node", "build-scripts.cjs", fetched / "node_modules", folder=work)
        out = work / "out"
        self.script = shared.file("main.js", (out / "main.js").read_bytes())
        self.style = shared.file("main.css", (out / "main.css").read_bytes())
        inline = [(out / f"{name}.js").read_text(encoding="utf-8").strip() for name in INLINE]
        self.inline = {b64encode(sha256(code.encode()).digest()).decode(): code for code in inline}
        """The scripts that are written into each page, by their hash."""
        self.packs = {x: shared.pack(x, (out / f"{x}.js").read_bytes()) for x in ON_DEMAND}
        for path in out.glob("*.woff2"):
            write(shared.site / "shared" / path.name, path.read_bytes())
        write(shared.site / "service-worker.js", (out / "service-worker.js").read_bytes())
        write(shared.site / "shared/licences.txt", licences(fetched))

    def render(self, notebooks: list[list[dict[str, Any]]]) -> list[list[dict[str, str]]]:
        """For each cell of each notebook: its "html", its plain "text", and its "heading"."""
        (self.work / "cells.json").write_text(json.dumps(notebooks), encoding="utf-8")
        run("node", "out/build-pages.cjs", folder=self.work)
        return json.loads((self.work / "rendered.json").read_bytes())


def _widget_scripts() -> str:
    """A module that exports each widget's own script, by its path in the package."""
    lines, names = [], []
    for number, path in enumerate(sorted(PACKAGE.glob("explorers/**/*.js"))):
        lines.append(f"import script{number} from {json.dumps(str(path))};")
        lines.append(f"import {json.dumps(str(path.with_suffix('.css')))};")
        names.append(f'"{path.relative_to(PACKAGE).as_posix()}": script{number}')
    return "\n".join([*lines, f"export default {{ {', '.join(names)} }};"])
