"""A student with a phone, who taps the page's own buttons and types on its keyboard."""

from contextlib import contextmanager
from pathlib import Path

import nbformat
from browser import PATIENCE
from playwright.sync_api import expect

from rlcourse.messages import entry

ROOT = Path(__file__).parents[2]
NAMES = [
    f"{folder}/{path.stem}"
    for folder in ("notebooks", "exercises")
    for path in sorted(ROOT.glob(f"{folder}/en/*.ipynb"))
]
LESSON, EXERCISES = "notebooks/02-bellman-update", "exercises/02-bellman-update"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def path_of(name, language):
    return ROOT / (name.replace("/", f"/{language}/") + ".ipynb")


def committed(name, language):
    return nbformat.read(path_of(name, language), 4)


def worked(name, language="en"):
    """The code of each cell of an exercise notebook's solutions, by id."""
    cells = committed(name.replace("exercises/", "solutions/"), language).cells
    lines = {cell.id: cell.source.splitlines() for cell in cells}
    return {id: "\n".join(x for x in lines[id] if "SOLUTION" not in x) for id in lines}


def words(key, language="en", **blanks):
    return entry(f"site.{key}")[language].format(**blanks)


@contextmanager
def visiting(browser, host, **device):
    """A new visitor. The test fails on an uncaught error, or on a request to another host."""
    with browser.new_context(**PHONE | device) as context:
        context.set_default_timeout(PATIENCE * 1000)
        answered, errors = [], []
        context.on("response", lambda response: answered.append(response.url))
        context.on("weberror", lambda error: errors.append(error.error))
        yield Student(context.new_page(), host)
    assert not [url for url in answered if not url.startswith((host.url, "blob:", "data:"))]
    assert not errors


class Student:
    def __init__(self, page, host):
        self.page, self.host = page, host

    def in_another_tab(self):
        return Student(self.page.context.new_page(), self.host)

    def open(self, name, language="en"):
        self.page.goto(f"{self.host.url}{language}/{name}.html")
        return self.ready()

    def reload(self):
        self.page.reload()
        return self.ready()

    def ready(self):
        self.page.wait_for_selector("html[data-ready]")
        return self

    def until_kept(self):
        self.page.wait_for_selector("html[data-kept=true]")

    def cell(self, id="", having=None):
        """A cell by its id, or the first whose code has this text."""
        cells = self.page.locator(f"#{id}" if id else ".cell.code")
        return self.page.locator(f"#{cells.filter(has_text=having).first.get_attribute('id')}")

    def write(self, cell, text):
        """Replace a cell's text."""
        if cell.locator("[name=edit]").count():
            cell.locator("[name=edit]").tap()
        cell.locator(".cm-line").first.tap()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(text)
        self.expect_code(cell, text)

    def expect_code(self, cell, text):
        expect(cell.locator(".cm-line")).to_have_text(text.split("\n"))

    def add_below(self, cell, text):
        cell.locator("[name=add]").tap()
        empty = self.page.locator(".own:has(.cm-focused):has(.cm-line:only-child > br)")
        added = self.cell(empty.get_attribute("id"))
        self.write(added, text)
        return added

    def press(self, cell, name):
        """Tap a button that needs Python, say yes to the download, and wait until it is done."""
        cell.evaluate("cell => cell.removeAttribute('aria-busy')")
        cell.locator(f"[name={name}]").tap()
        self.wait_for_python(cell)

    def wait_for_python(self, cell):
        done = cell.and_(self.page.locator("[aria-busy=false]"))
        offer = cell.locator("[name=accept]")
        done.or_(offer).first.wait_for()
        if offer.count():
            offer.tap()
        done.wait_for()

    def check(self, exercise):
        self.press(self.cell(exercise), "check")
        return self.cell(f"check-{exercise}").inner_text()

    def marks(self):
        last = self.page.locator(".cell.code:not(.own)").last
        self.press(last, "marks")
        return last.locator(".outputs").inner_text()

    def download(self, folder):
        with self.page.expect_download() as download:
            self.page.locator("[name=download]").tap()
        path = folder / download.value.suggested_filename
        download.value.save_as(path)
        return path

    def choose_file(self, path, language="en"):
        self.open("index", language)
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_text(words("open", language), exact=True).tap()
        chooser.value.set_files(path)

    def open_file(self, path, language="en", answer=None):
        """`answer` names the button to tap, where the file and the device will disagree."""
        self.choose_file(path, language)
        if answer:
            self.page.locator(f"[name={answer}]").tap()
        self.page.wait_for_url(lambda url: "index.html" not in url)
        return self.ready()
