"""Carry a widget's settings, answers and journal between Python and JupyterLab."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anywidget import AnyWidget
from traitlets import Dict, Unicode

from rlcourse.explorers.paintings import Painting
from rlcourse.messages import entry
from rlcourse.plots.picture import font_face
from rlcourse.revision.folder import Journal, course_folder
from rlcourse.revision.journal import Entry

if TYPE_CHECKING:
    from rlcourse.explorers.widget import Json, Widget

HERE = Path(__file__).parent


class InJupyter(AnyWidget):
    spec = Dict().tag(sync=True)
    settings = Dict().tag(sync=True, echo_update=False)  # an echo would only delay the answer
    shown = Dict().tag(sync=True)
    asleep = Unicode().tag(sync=True)  # what to say once the kernel has gone

    def __init__(self, widget: "Widget") -> None:
        self.widget, self.painting = widget, None
        course = course_folder(Path.cwd())
        self.journal = Journal(course) if course else None
        controls = widget.spec.get("controls", ())
        if course and any(control["kind"] == "Paint" for control in controls):
            self.painting = Painting(widget.settings)
            if (kept := self.painting.recall()) != widget.settings:
                widget.settings = kept
        self._esm = _text(widget.script).replace("export default", "const widget =")
        self._esm += _text(HERE / "jupyter.js")
        self._css = font_face() + _text(widget.script.with_suffix(".css"))
        self._css += _text(HERE / "jupyter.css")
        super().__init__(
            asleep=entry("explorer.asleep")[widget.language].replace("**", ""),
            spec=widget.spec,
            settings=widget.settings,
            shown=widget.shown,
            _anywidget_id=f"rlcourse.{widget.script.stem}",  # each id has one style sheet
        )
        self.observe(self._pass_on, "settings")
        self.on_msg(lambda _, message, __: self.send(self._reply(message)))

    def catch_up(self) -> None:
        """Tell the browser how the widget now stands."""
        self.settings, self.shown = self.widget.settings, self.widget.shown

    def _pass_on(self, _: object) -> None:
        if self.settings != self.widget.settings:
            self.widget.settings = self.settings
            if self.painting:
                self.painting.keep(self.settings, self.widget.still()["image/svg+xml"])

    def _reply(self, message: "Json") -> "Json":
        """A message is settings to preview, or else a call of jupyter.js on the journal."""
        if "journal_call" not in message:
            return self.widget.preview(message)
        try:
            return message | {"result": self._call_journal(message["method"], message["argument"])}
        except OSError as error:
            words = entry("revision.not_kept")[self.widget.language]
            return message | {"error": words.format(cause=error)}

    def _call_journal(self, method: str, argument: Any) -> Any:
        if not self.journal:
            return {"entries": [], "solved": {}} if method == "record" else []
        if method == "add":
            return self.journal.add(Entry.from_json(argument))
        if method == "entries":
            return [asdict(one) for one in self.journal.read(argument)[0]]
        return self.journal.record()


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
