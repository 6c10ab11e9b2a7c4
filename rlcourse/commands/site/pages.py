"""Write the HTML pages, and the data that their scripts read."""

import json
import re
from base64 import b64decode
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from rlcourse.commands.cell_keys import fingerprint, is_answer
from rlcourse.commands.site.bundle import Bundle
from rlcourse.commands.site.offline import needed_offline
from rlcourse.commands.site.rehearse import Cell, Page
from rlcourse.commands.site.shared import Pack, Shared, digest, write
from rlcourse.commands.site.tools import ASSETS, TEMPLATES
from rlcourse.messages import LANGUAGE_NAMES, LANGUAGES, entry


@dataclass
class Site:
    shared: Shared
    bundle: Bundle
    python: dict[str, Pack]
    icon: str

    def write(self, pages: list[Page]) -> None:
        pages = sorted(pages, key=_reading_order)
        rendered = self.bundle.render([[_to_read(c, page) for c in page.cells] for page in pages])
        for page, parts in zip(pages, rendered, strict=True):
            for cell, part in zip(page.cells, parts, strict=True):
                cell["rendered"] = part
        self.packs = self.bundle.packs | {"catalogue": self._catalogue(pages)}
        books = {x: [page for page in pages if page.language == x] for x in LANGUAGES}
        for language, book in books.items():
            for number, page in enumerate(book):
                before, after = book[max(number - 1, 0) : number], book[number + 1 : number + 2]
                self._notebook(page, before, after)
            self._page("open", language, "open.html", {"rewordings": _rewordings()})
            self._page("search", language, "search.html", self._index(book))
        self._doors()
        size = sum(path.stat().st_size for path in needed_offline(self.shared.site))
        for language, book in books.items():
            self._home(language, book, size)

    def _notebook(self, page: Page, before: list[Page], after: list[Page]) -> None:
        cells = [
            {k: v for k, v in c.items() if k not in ("outputs", "rendered")} for c in page.cells
        ]
        pack = self.shared.pack_json("notebook", {"metadata": page.metadata, "cells": cells})
        for cell in page.code:
            cell["stills"] = [self._still(output) for output in cell["outputs"]]
        links = {
            "before": [(other.name, _title(other)) for other in before],
            "after": [(other.name, _title(other)) for other in after],
        }
        data = {"notebook": pack}
        blanks = {"title": _title(page), "cells": page.cells, **links}
        self._page(page.name, page.language, "notebook.html", data, **blanks)

    def _still(self, output: dict[str, Any]) -> dict[str, str]:
        """A committed output, for a browser that runs no script, or is too old for ours."""
        data = output.get("data", {})
        text = "".join(output.get("text") or data.get("text/plain", ""))
        if "image/png" not in data:
            return {"text": text, "html": "".join(data.get("text/html", ""))}
        png = b64decode(data["image/png"])
        address = f"stills/{digest(png)}.png"
        write(self.shared.site / address, png)
        return {"text": text.strip("<>"), "picture": address}

    def _home(self, language: str, book: list[Page], size: int) -> None:
        topics: dict[str, dict[str, str]] = {}
        for page in book:
            folder, stem = page.name.split("/")
            topics.setdefault(stem, {"title": _title(page)})[folder] = page.name
        outline = {
            page.name: {
                "title": _title(page),
                "answers": [cell["key"] for cell in page.editable if is_answer(cell)],
            }
            for page in book
        }
        data = {"outline": outline, "size": size}
        self._page("index", language, "home.html", data, topics=topics.values())

    def _index(self, book: list[Page]) -> dict[str, Any]:
        """What the search page looks through: the text of every cell, under its heading."""
        passages = []
        for page in book:
            heading = ""
            for cell in page.cells:
                heading = cell["rendered"]["heading"] or heading
                place = {"page": page.name, "cell": cell["id"], "title": _title(page)}
                place["code"] = cell["cell_type"] == "code"
                if "rlcourse" not in cell["metadata"] and not cell["id"].startswith("check-"):
                    passages.append(place | {"heading": heading, "text": cell["rendered"]["text"]})
        words = [json.loads((ASSETS / f"{x}.json").read_bytes()) for x in ("spellings", "synonyms")]
        return {"index": self.shared.pack_json("index", [passages, *words])}

    def _catalogue(self, pages: list[Page]) -> Pack:
        """Which code is the course's own, so that a file's other cells are known as the student's.

        released-code.json has the fingerprints of each release, whose notebooks students hold.
        """
        cells: dict[str, dict[str, list[int]]] = {}
        for page in pages:
            for cell in page.editable:
                known = cells.setdefault(page.name, {}).setdefault(cell["key"], [])
                known.append(fingerprint(cell["source"]))
        listed = {
            name: [{"key": key, "fingerprints": prints} for key, prints in known.items()]
            for name, known in cells.items()
        }
        released = json.loads((ASSETS / "released-code.json").read_bytes())
        return self.shared.pack_json("catalogue", {"pages": listed, "released": released})

    def _doors(self) -> None:
        """The front door, and the addresses at which version 0.1.0 ran its notebooks."""
        doors = {x: (LANGUAGE_NAMES[x], entry("site.door")[x]) for x in LANGUAGES}
        for name in ("", "run/", "run/tree/", "run/notebooks/", "run/edit/"):
            self._page(f"{name}index", "", "door.html", {}, doors=doors)
        write(self.shared.site / ".nojekyll", b"")

    def _page(self, name: str, language: str, template: str, data: Any, **blanks: Any) -> None:
        """Write one page. Its scripts find `data` in `about`, in scripts/page.js."""
        address = f"{language}/{name}.html".lstrip("/")
        words = {key: texts[language or LANGUAGES[0]] for key, texts in entry("site").items()}
        about = {
            "kind": template.removesuffix(".html"),
            "name": name,
            "language": language,
            "top": "../" * address.count("/") or "./",
            "words": {key: text for key, text in words.items() if key in _names_in_scripts()},
            "packs": self.packs,
            "python": self.python,
            **data,
        }
        others = {x: LANGUAGE_NAMES[x] for x in LANGUAGES if x != language}
        render = partial(TEMPLATES.get_template(template).render, site=self, others=others)
        blanks["words"] = words
        about["edition"] = digest(render(about=about, **about | blanks).encode())
        html = render(about=about, **about | blanks)
        write(self.shared.site / address, html.encode())


def _to_read(cell: Cell, page: Page) -> Cell:
    """A cell as the page words it. Links lead to pages, and Jupyter's menus are not named."""
    if "key" in cell:  # an answer in words gets an editor, just as code does
        return {"cell_type": "code", "source": cell["source"]}
    source = re.sub(r"(?<=\]\()([\w./-]+)\.ipynb", _page_of, cell["source"])
    if source.startswith(entry("notebook.handing_in")[page.language].splitlines()[0]):
        source = entry("site.handing_in")[page.language]
    return {"cell_type": cell["cell_type"], "source": source}


def _rewordings() -> list[tuple[str, str]]:
    """Each line that a handout has for JupyterLab, and what an opened file shows in its place."""
    return [
        (entry(f"homework.{key}")[x].splitlines()[-1], entry(f"site.in_a_handout_{key}")[x])
        for key in ("opening", "your_text", "handing_in")
        for x in LANGUAGES
    ]


def _page_of(link: re.Match[str]) -> str:
    """A link to ../../exercises/bn/NAME.ipynb leads to ../../bn/exercises/NAME.html."""
    return re.sub(r"^\.\./\.\./(\w+)/(\w+)/", r"../../\2/\1/", link[1]) + ".html"


def _reading_order(page: Page) -> tuple[bool, str, bool]:
    """The welcome, and then each lesson followed by its exercises."""
    folder, stem = page.name.split("/")
    return stem != "welcome", stem, folder == "exercises"


def _title(page: Page) -> str:
    return next(filter(None, (cell["rendered"]["heading"] for cell in page.cells)), page.name)


@cache
def _names_in_scripts() -> set[str]:
    """Every word of the scripts' code. A page need not carry a message that they never name."""
    scripts = Path(__file__).with_name("scripts").glob("*.js")
    return {name for path in scripts for name in re.findall(r"\w+", path.read_text("utf-8"))}
