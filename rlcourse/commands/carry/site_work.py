"""Turn the site's records of cells into notebooks. docs/site.md lists the records."""

import json
import re
from typing import Any

from rlcourse.commands.cell_keys import cell_keys, fingerprint
from rlcourse.commands.course import notebooks
from rlcourse.commands.hand_out import unrun
from rlcourse.messages import LANGUAGES

Json = dict[str, Any]


def notebooks_from(records: dict[str, Json]) -> dict[str, Json]:
    """Each page that holds work, and each opened file, by its path in a course folder."""
    pages: dict[str, dict[str, Json]] = {}
    for name, record in records.items():
        if name.startswith("cell/") and "source" in record and not record.get("removed"):
            page, _, key = name.removeprefix("cell/").rpartition("/")
            if not isinstance(record["source"], str):
                raise ValueError(f"{name} holds no text")
            pages.setdefault(page, {})[key] = record
    made = dict(_course_page(page, work) for page, work in pages.items() if page[:5] != "file/")
    for page, record in records.items():
        if page.startswith("file/"):
            notebook = {"nbformat": 4, "nbformat_minor": 5, **record["notebook"]}
            keys = {cell["id"]: f"file-{cell['id']}" for cell in notebook["cells"]}
            stem = re.sub(r'[<>:"/\\|?*\0-\x1f]|\.ipynb.*', "", record["fileName"]).strip(". ")[:60]
            path = f"homework/{stem or 'notebook'}.ipynb"
            path = path.replace(".ipynb", f"-{fingerprint(page):x}.ipynb") if path in made else path
            made[path] = _with_work(notebook, keys, pages.get(page, {}))
    return made


def _course_page(page: str, work: dict[str, Json]) -> tuple[str, Json]:
    """A page's path and its notebook, in the language in which it was last worked."""
    folder, name = page.split("/")
    latest = max(work.values(), key=lambda record: record.get("time", 0))
    language = latest["language"] if latest.get("language") in LANGUAGES else LANGUAGES[0]
    english, own = (
        {path.stem: path for path in notebooks(folder, code)} for code in (LANGUAGES[0], language)
    )
    if name in own:
        keys = cell_keys(json.loads(unrun(english[name]))["cells"])
        notebook = json.loads(unrun(own[name]))
    else:  # a page of another edition of the course
        keys, notebook = {}, {"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return f"{folder}/{language}/{name}.ipynb", _with_work(notebook, keys, work)


def _with_work(notebook: Json, keys: dict[str, str], work: dict[str, Json]) -> Json:
    """Put each text in its cell. One with no cell goes under the nearest of those once above it."""
    known = set(keys.values())
    below: dict[str, list[Json]] = {}
    for key, record in sorted(work.items(), key=lambda pair: pair[1].get("rank", 0)):
        if key not in known:
            anchor = next((above for above in record.get("above", []) if above in known), "")
            kind = "markdown" if record.get("prose") else "code"
            own = {"id": key[:64], "cell_type": kind, "metadata": {}, "source": record["source"]}
            below.setdefault(anchor, []).append(own)
    cells = below.get("", [])
    for cell in notebook["cells"]:
        key = keys.get(cell["id"], cell["id"])
        if key in known & work.keys():  # as in a download, the key leads the text back to its cell
            metadata = cell["metadata"] | {"rlcourse_key": key}
            cell = cell | {"source": work[key]["source"], "metadata": metadata}
        cells += [cell, *below.get(key, [])]
    unrun_code: Json = {"outputs": [], "execution_count": None}
    return notebook | {"cells": [x | unrun_code if x["cell_type"] == "code" else x for x in cells]}
