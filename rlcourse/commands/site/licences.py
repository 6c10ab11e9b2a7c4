"""The licence notices of everything that the site serves. Bundling takes them out of the code."""

import re
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZipFile

from rlcourse.commands.site.tools import ASSETS
from rlcourse.plots.picture import FONTS

_NOTICE = re.compile("LICEN[CS]E|COPYING", re.IGNORECASE)


def licences(fetched: Path) -> bytes:
    """One text. Its byte order mark tells a browser the encoding, where the host does not."""
    parts = [f"== {name} ==\n\n{text.strip()}\n" for name, text in _notices(fetched)]
    return "\n\n".join(parts).encode("utf-8-sig")


def _notices(fetched: Path) -> Iterator[tuple[str, str]]:
    """The name and the text of each notice."""
    yield "rlcourse", distribution("rlcourse").read_text("licenses/LICENSE") or ""
    yield "Noto Sans Bengali", (FONTS / "OFL.txt").read_text(encoding="utf-8")
    for path in sorted(ASSETS.glob("licences/*.txt")):  # Pyodide's npm package has none of its own
        yield path.stem, path.read_text(encoding="utf-8")
    libraries = fetched / "node_modules"
    for path in sorted([*libraries.glob("*/*"), *libraries.glob("@*/*/*")]):
        if _NOTICE.match(path.name):
            yield path.parent.relative_to(libraries).as_posix(), path.read_text(encoding="utf-8")
    for path in sorted(fetched.glob("wheels/*.whl")):
        with ZipFile(path) as wheel:
            for name in wheel.namelist():
                if ".dist-info/licenses/" in name and not name.endswith("/"):
                    yield name.replace(".dist-info/licenses", ""), wheel.read(name).decode()
