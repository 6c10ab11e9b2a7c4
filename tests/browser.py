"""A real JupyterLab, and a real Chromium to drive it."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import nbformat
from playwright.sync_api import expect, sync_playwright

from rlcourse.explorers import paintings

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
PATIENCE = 90  # seconds
expect.set_options(timeout=PATIENCE * 1000)  # for the whole process, so set it nowhere else
SERVER = {
    "ServerApp": {"open_browser": False, "allow_root": True, "ip": "127.0.0.1", "port": 0},
    "LabApp": {
        "open_browser": False,
        "expose_app_in_browser": True,
        "extension_manager": "readonly",
    },
}
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@contextmanager
def chromium(**environment):
    """The browser on PATH, started with these extra environment variables."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, env=os.environ | environment)
        yield browser
        browser.close()


def watch(page):
    """A list that collects the page's uncaught exceptions and console errors."""
    errors = []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda line: errors.append(line.text) if line.type == "error" else None)
    return errors


def text_before(element):
    """What the style sheet writes in front of an element."""
    return element.evaluate("element => getComputedStyle(element, '::before').content")


def fonts_of(page, selector):
    """The fonts, of those that the page itself brings, in which an element is really drawn."""
    page.evaluate("document.fonts.ready")
    session = page.context.new_cdp_session(page)
    root = session.send("DOM.getDocument")["root"]["nodeId"]
    session.send("CSS.enable")
    node = session.send("DOM.querySelector", {"nodeId": root, "selector": selector})
    fonts = session.send("CSS.getPlatformFontsForNode", node)["fonts"]
    return [font["familyName"] for font in fonts if font["isCustomFont"]]


def swipe(page, start, end):
    """Draw a finger from one point of the window to another, and rest it there before lifting."""
    session = page.context.new_cdp_session(page)
    for step in range(13):
        x, y = (a + (b - a) * min(step / 10, 1) for a, b in zip(start, end, strict=True))
        touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", touch)
        page.wait_for_timeout(30)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@contextmanager
def jupyter_lab(folder: Path, command=(sys.executable, "-m", "jupyterlab"), root="."):
    """A server on the loopback address that keeps all its files under `folder`.

    `command` starts it, and `root` is the folder that it then serves.
    """
    for name, settings in SETTINGS.items():
        path = folder / f"config/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings), encoding="utf-8")
    places = {f"JUPYTER_{name.upper()}_DIR": name for name in ("config", "data", "runtime")}
    places["IPYTHONDIR"] = "ipython"
    (folder / "config/jupyter_lab_config.json").write_text(json.dumps(SERVER), encoding="utf-8")
    environment = os.environ | {name: str(folder / place) for name, place in places.items()}
    with (folder / "log").open("wb") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE
        while not list(folder.glob("runtime/jpserver-*.html")):  # written after the .json
            running = server.poll() is None and time.monotonic() < deadline
            assert running, (folder / "log").read_text(encoding="utf-8")
            time.sleep(0.1)
        about = json.loads(next(folder.glob("runtime/jpserver-*.json")).read_bytes())
        yield Lab(folder / root, about["url"], about["token"])
    finally:
        server.terminate()
        server.wait()


class Lab:
    def __init__(self, folder, url, token):
        self.folder, self.url, self.token = folder, url, token

    @contextmanager
    def notebook(self, browser, **context):
        """A new one-cell notebook with a running kernel, in a browser context of its own."""
        name = f"n{len(list(self.folder.glob('*.ipynb')))}"
        kernel = {"name": "python3", "display_name": "Python 3"}
        empty = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()])
        empty.metadata.kernelspec = kernel
        nbformat.write(empty, self.folder / f"{name}.ipynb")
        with self.opened(browser, f"{name}.ipynb", **context) as notebook:
            yield notebook

    @contextmanager
    def opened(self, browser, path, **context):
        """The notebook at this path, with a running kernel."""
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 1100}} | context)
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{self.url}lab/workspaces/{uuid4().hex}/tree/{path}?token={self.token}")
        yield Notebook(page)
        page.evaluate(f"{PANEL}?.sessionContext.shutdown()")
        page.close()


PANEL = "window.jupyterapp?.shell.currentWidget"


class Notebook:
    def __init__(self, page):
        self.page = page
        page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        self.errors = watch(page)
        self.command("application:toggle-left-area")

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def run(self, code):
        """Run this code in the notebook's cell, and return the cell's output area."""
        self.page.evaluate(f"code => {PANEL}.model.cells.get(0).sharedModel.setSource(code)", code)
        self.command("notebook:run-cell")
        output = self.page.locator(".jp-Notebook .jp-Cell-outputArea")
        assert not output.locator("[data-mime-type$='stderr']").count(), output.inner_text()
        return output

    def ask(self, expression):
        """The value of an expression in the kernel, by way of JSON. The page stays as it is."""
        script = f"""async code => (await {PANEL}.sessionContext.session.kernel.requestExecute(
            {{code: '', silent: true, user_expressions: {{code}}}}
        ).done).content.user_expressions"""
        code = f"__import__('IPython').display.Pretty(__import__('json').dumps({expression}))"
        answer = self.page.evaluate(script, code)["code"]
        assert answer["status"] == "ok", answer
        return json.loads(answer["data"]["text/plain"])

    def explore(self, arguments, language="en"):
        """Open `it = rl.explore(arguments)`, unpainted, and return its element."""
        self.run(
            f"import shutil; shutil.rmtree({paintings.FOLDER!r}, ignore_errors=True)\n"
            f"import rlcourse as rl; rl.messages.use_language({language!r})\n"
            f"it = rl.explore({arguments}); it"
        )
        return self.settled()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline

    def settled(self):
        """The explorer, once it shows the frame for its controls. Fails on any error so far."""
        explorer = self.page.locator(".rlcourse")
        self.page.wait_for_function("document.querySelector('.rlcourse[aria-busy=false]')")
        errors = [*filter(None, explorer.locator(".error").all_text_contents()), *self.errors]
        self.errors.clear()
        assert not errors, errors
        return explorer
