"""The files of the built site."""

import gzip
import json
import re
from io import BytesIO
from urllib.parse import unquote, urlsplit
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from website.student import LESSON, NAMES, ROOT, committed

from rlcourse.commands.site.tools import ASSETS
from rlcourse.messages import LANGUAGES


def soup(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def python(site):
    return json.loads(soup(site / f"en/{LESSON}.html").find(id="about").string)["python"].items()


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_page_has_all_of_its_notebook_with_no_script(site, language):
    for name in NAMES:
        cells, html = committed(name, language).cells, soup(site / language / f"{name}.html")
        article = html.article
        assert html.html["lang"] == language
        assert [cell["id"] for cell in article.select(".cell")] == [cell.id for cell in cells]
        code = [cell for cell in cells if cell.cell_type == "code"]
        editable = [c.source for c in cells if c in code or "nbgrader" in c.metadata]
        assert [pre.text[:-1] for pre in article.select(".source")] == editable
        assert len(article.select("noscript > *")) == sum(len(cell.outputs) for cell in code)
        prose = "".join(cell.source for cell in cells if cell.cell_type == "markdown")
        assert len(article.select(".katex-display")) == prose.count("$$") / 2, name
        assert not article.select(".katex-error"), name
        for typeset in article.select(".katex, pre, code"):
            typeset.extract()
        assert not re.findall(r".{0,20}(?:\$|\*\*|\]\().{0,20}", article.text), name


def test_every_link_leads_to_a_file_of_the_site(site):
    broken = []
    for path in site.rglob("*.html"):
        for tag in soup(path).select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src") or "")
            if (link.scheme and tag.name == "a") or link.scheme == "data" or not link.path:
                continue
            target = (path.parent / unquote(link.path)).resolve()
            if link.scheme or not (target.exists() and target.is_relative_to(site)):
                broken.append((path.name, link.geturl()))
    assert not broken


def test_every_page_links_to_the_licence_of_all_that_is_served(site):
    for path in site.rglob("*.html"):
        assert soup(path).footer.a["href"].endswith("shared/licences.txt")
    text = (site / "shared/licences.txt").read_text(encoding="utf-8-sig")
    _, *parts = re.split(r"(?m)^== (.+) ==$", text)
    notices = dict(zip(parts[::2], parts[1::2], strict=True))
    scripts = json.loads((ASSETS / "package.json").read_bytes())["dependencies"]
    for name in {"rlcourse", "Pyodide", "CPython", "Noto Sans Bengali", *scripts} - {"pyodide"}:
        assert len(notices[name]) > 500, name
    for wheel in re.findall(r"(?m)^(.+)==", (ASSETS / "wheels.txt").read_text(encoding="utf-8")):
        assert any(name.startswith(wheel.replace("-", "_")) for name in notices), wheel


def test_python_is_at_most_10_mb_from_any_host(site):
    assert sum((site / a).stat().st_size for _, pack in python(site) for a, _ in pack) < 10e6


def contents(name, data):
    """A file's text without its layout and markup; for an archive, that of each file inside."""
    if data.startswith(b"\x1f\x8b"):
        yield from contents(name, gzip.decompress(data))
    elif data.startswith(b"PK\3\4"):
        with ZipFile(BytesIO(data)) as archive:
            for inner in archive.namelist():
                yield from contents(f"{name}/{inner}", archive.read(inner))
    elif name.endswith(".ipynb") or data.startswith(b'{"metadata"'):
        cells = json.loads(data).get("cells", [])
        yield name, squeezed("".join("".join(cell["source"]) for cell in cells))
    elif name.endswith(".html"):
        yield name, squeezed(BeautifulSoup(data, "html.parser").text)
    else:
        yield name, squeezed(data.decode(errors="ignore"))


def squeezed(text):
    return "".join(text.split())


def test_no_solution_is_anywhere_in_the_site(site):
    solutions = sorted(ROOT.glob("solutions/*/*.ipynb"))
    answers = {
        squeezed(re.sub("### (BEGIN|END) SOLUTION", "", cell.source))
        for path in solutions
        for cell in nbformat.read(path, 4).cells
        if cell.metadata.get("nbgrader", {}).get("solution")
    }

    def leaks(name, data):
        return [
            inner
            for inner, text in contents(name, data)
            if "solutions/" in inner or any(s in text for s in ("###BEGINSOLUTION", *answers))
        ]

    with ZipFile(planted := BytesIO(), "w") as wheel:
        wheel.write(solutions[0], "a.ipynb")
        wheel.writestr("b.py", min(answers))
    assert leaks("x.whl", planted.getvalue()) == ["x.whl/a.ipynb", "x.whl/b.py"]
    assert leaks("pack", gzip.compress(min(answers).encode())) == ["pack"]
    packs = {
        name: b"".join((site / a).read_bytes() for a, _ in pack) for name, pack in python(site)
    }
    package = gzip.decompress(packs["rlcourse"])
    assert b"def value_iteration" in package
    assert b"solutions/" not in package.partition(b"\n")[0]  # the list of its files
    for topic in ("desk", "homework"):  # these show an instructor how a solution is marked
        text = (ROOT / f"rlcourse/messages/{topic}.toml").read_bytes()
        package = package.replace(text, text.replace(b"### BEGIN SOLUTION", b""))
    packs["rlcourse"] = package
    files = {path.name: path.read_bytes() for path in site.rglob("*") if path.is_file()}
    pages = {str(path): path.read_bytes() for path in site.rglob("*.html")}
    whole = {name: data for name, data in files.items() if name.rpartition("-")[0] not in packs}
    assert not [x for name, data in (whole | pages | packs).items() for x in leaks(name, data)]
