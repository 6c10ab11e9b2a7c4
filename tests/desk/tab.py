"""A tab of the desk with no browser: it follows the page's own links, and sends its own forms."""

from urllib.parse import parse_qsl

from bs4 import BeautifulSoup

from rlcourse.commands.review import screens
from rlcourse.commands.review.visit import Visit


class Tab:
    def __init__(self, folder, address="week"):
        self.folder = folder
        self.open(address)

    def open(self, address, form=None):
        screen, _, text = address.partition("?")
        query = dict(parse_qsl(text))
        action, visit = query.pop("do", None), Visit(self.folder, screen, query, form or {})
        if action:
            screens.act(visit, action)
        self.page = BeautifulSoup(screens.page(visit), "html.parser")
        self.address = visit.here()
        return self

    def another(self):
        return Tab(self.folder, self.address)

    def text(self, selector="main"):
        return " ".join(" ".join(one.get_text(" ") for one in self.page.select(selector)).split())

    def key(self, name):
        return self._press(self.page.select_one(f'[data-keys~="{name}"]'), {})

    def tap(self, words, within="#desk", **typed):
        """Press the first link or button with these words, after filling in boxes of its form."""
        found = self.page.select(f"{within} :is(a, button)")
        return self._press(next(one for one in found if words in one.get_text()), typed)

    def type(self, box, text):
        """Fill in a box that saves itself."""
        form = self.page.select_one(f"[data-autosave]:has([name={box}])")
        return self._send(form, form["action"], {box: text})

    def at(self, student, question="why"):
        """Go to one student's answer, by way of their page."""
        return self.student(student).tap(question, ".chips")

    def student(self, student):
        return self.open("class?term=1").tap(student, "table")

    def row(self, student):
        return next(row for row in self.folder.term.rows if student in row.student)

    def _press(self, element, typed):
        if element.name == "a":
            return self.open(element["href"])
        form = self.page.find(id=element["form"]) if element.get("form") else None
        form = form or element.find_parent("form")
        pressed = {element["name"]: element["value"]} if element.get("name") else {}
        return self._send(form, element.get("formaction", form["action"]), pressed | typed)

    def _send(self, form, address, typed):
        values = {box["name"]: box.get("value", "") for box in form.select("input[name]")}
        if "person" in typed:
            options = (one for one in form.select("option") if typed["person"] in one.get_text())
            typed["person"] = next(options)["value"]
        return self.open(address, values | typed | {"seen": self.page.find(id="desk")["data-seen"]})
