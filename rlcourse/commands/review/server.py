"""The desk's server. It listens on the loopback address, and answers only under a secret path."""

import asyncio
import secrets
import signal
import sqlite3
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler

from rlcourse.commands.grade.results.deciding import Conflict
from rlcourse.commands.grade.results.ledger import Busy
from rlcourse.commands.review import screens
from rlcourse.commands.review.folder import Folder
from rlcourse.commands.review.inbox import Inbox, without_inbox
from rlcourse.commands.review.screens.bring import MAX_FILE
from rlcourse.commands.review.screens.send import upload_file
from rlcourse.commands.review.screens.student import feedback_of
from rlcourse.commands.review.typed import Refused
from rlcourse.commands.review.visit import Visit
from rlcourse.messages import LANGUAGES, say, say_in_all, speaking
from rlcourse.plots.picture import FONTS

_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; font-src 'self'; img-src data:; "
    "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_STATIC = {
    "desk.js": (Path(__file__).parent / "static" / "desk.js", "text/javascript"),
    "desk.css": (Path(__file__).parent / "static" / "desk.css", "text/css"),
    "bengali.woff2": (FONTS / "NotoSansBengali.woff2", "font/woff2"),
}
_STOPS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # the last two: the terminal was closed


def review(out: Path, options: Sequence[str], port: int = 0, launch: bool = True) -> None:
    """Serve the desk until it is stopped. `options` are passed on to `rlcourse grade`."""
    out = out.resolve()
    if out.is_file():
        raise ValueError(f"{out} is a file. Give the folder for the results, which may be new.")
    inbox = Inbox(out, options)
    try:
        folder = Folder(out, inbox)
        asyncio.run(_serve(folder, port, launch))
    finally:
        inbox.close()
    folder.close()


async def _serve(folder: Folder, port: int, launch: bool) -> None:
    sockets = bind_sockets(port, "127.0.0.1")
    token, ticket = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
    routes: list[Any] = [
        (f"/{ticket}", Entrance),
        (f"/{token}/({'|'.join(_STATIC)})", Static),
        (f"/{token}/(feedback|file)", Download),
        (f"/{token}/({'|'.join(screens.SCREENS)}|)", Screen),
    ]
    application = Application(
        routes,
        default_handler_class=Stranger,
        log_function=lambda _: None,
        folder=folder,
        entrance=[f"/{token}/"],
    )
    server = HTTPServer(application, max_body_size=MAX_FILE)
    server.add_sockets(sockets)
    stopped: list[int] = []
    for name in _STOPS:
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda number, _: stopped.append(number))
    origin = f"http://127.0.0.1:{sockets[0].getsockname()[1]}"
    print(f"{say_in_all('desk.open')}\n\n    {origin}/{token}/\n", flush=True)
    if launch:
        threading.Thread(target=webbrowser.open, args=[f"{origin}/{ticket}"], daemon=True).start()
    while not stopped:
        await asyncio.sleep(0.2)
        folder.write_tables_if_quiet()
    server.stop()
    await server.close_all_connections()


class Handler(RequestHandler):
    """What holds for every request. Handlers never await, so each runs whole, in its language."""

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", _POLICY)
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-store")

    def prepare(self) -> None:
        """Refuse another site's page, even one whose name has been made to point here."""
        ours = f"http://{self.request.host}"
        is_local = self.request.host_name in ("127.0.0.1", "localhost")
        if not is_local or self.request.headers.get("Origin", ours) != ours:
            self.refuse()

    def refuse(self) -> None:
        self.set_status(403)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(say_in_all("desk.stranger"))

    def language(self) -> str:
        """The one that was last chosen in this browser, or else the browser's own."""
        if (chosen := self.get_query_argument("language", "")) in LANGUAGES:
            self.set_cookie("rlcourse_language", chosen, expires_days=365, samesite="Strict")
            return chosen
        wanted = self.get_cookie("rlcourse_language") or self.request.headers.get("Accept-Language")
        return wanted[:2] if wanted and wanted[:2] in LANGUAGES else LANGUAGES[0]

    def visit(self, screen: str) -> Visit:
        request = self.request
        names = sorted(request.query_arguments.keys() - {"do", "language"})
        query = {name: self.get_query_argument(name) for name in names}
        form = {
            name: self.decode_argument(values[-1]).replace("\r\n", "\n")
            for name, values in request.body_arguments.items()
        }
        return Visit(self.settings["folder"], screen, query, form, request.body)


class Stranger(Handler):
    def prepare(self) -> None:
        self.refuse()


class Entrance(Handler):
    """The link that the browser is started with. Other users may see that, so it works once."""

    def get(self) -> None:
        entrance = self.settings["entrance"]
        self.redirect(entrance.pop()) if entrance else self.refuse()


class Static(Handler):
    def get(self, name: str) -> None:
        path, kind = _STATIC[name]
        self.set_header("Content-Type", kind)
        self.finish(path.read_bytes())


class Download(Handler):
    """A student's feedback page, or a file for the LMS."""

    def get(self, kind: str) -> None:
        visit = self.visit(kind)
        with speaking(self.language()):
            try:
                content = feedback_of(visit) if kind == "feedback" else upload_file(visit)
            except Busy:
                raise HTTPError(503) from None
            except Refused:
                raise HTTPError(404) from None
            except (OSError, ValueError) as error:
                visit.folder.trouble = str(error)
                raise HTTPError(503) from None
        if kind == "file":
            self.set_header("Content-Type", "application/octet-stream")
            self.set_header("Content-Disposition", "attachment")
        self.finish(content)


class Screen(Handler):
    def get(self, screen: str) -> None:
        visit = self.visit(screen or "week")
        with speaking(self.language()):
            try:
                reply = {"page": screens.page(visit), "address": visit.here()}
            except (OSError, ValueError) as error:  # the folder can no longer be read
                reply = {"problem": str(error)}
                self.set_header("Content-Type", "text/plain; charset=utf-8")
        if self.request.headers.get("Accept") == "application/json":
            self.finish(reply)
        else:
            self.finish((reply.get("page") or reply["problem"]).encode(errors="replace"))

    def post(self, screen: str) -> None:
        """Reply with the page after the edit, or with why it was not saved."""
        visit, reply = self.visit(screen or "week"), dict[str, Any]()
        with speaking(self.language()):
            try:
                screens.act(visit, self.get_query_argument("do"))
            except Conflict:
                reply["problem"] = say("desk.not_saved", cause=say("desk.refused.conflict"))
            except Busy:
                self.finish({"problem": say("desk.not_saved", cause=say("desk.refused.busy"))})
                return
            except (OSError, ValueError, sqlite3.Error) as error:
                self.finish({"problem": say("desk.not_saved", cause=without_inbox(str(error)))})
                return
            reply |= {"page": screens.page(visit), "address": visit.here()}
        self.finish(reply | {"saved": bool(visit.step)})
