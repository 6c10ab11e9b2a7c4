"""Carry a widget's settings and answers between Python and JupyterLab."""

from pathlib import Path
from typing import TYPE_CHECKING

from anywidget import AnyWidget
from traitlets import Dict, Unicode

from rlcourse.explorers.paintings import Painting
from rlcourse.messages import entry
from rlcourse.plots.picture import font_face

if TYPE_CHECKING:
    from rlcourse.explorers.widget import Widget

HERE = Path(__file__).parent


class InJupyter(AnyWidget):
    spec = Dict().tag(sync=True)
    settings = Dict().tag(sync=True, echo_update=False)  # an echo would only delay the answer
    shown = Dict().tag(sync=True)
    asleep = Unicode().tag(sync=True)  # what to say once the kernel has gone

    def __init__(self, widget: "Widget") -> None:
        self.widget, self.painting = widget, None
        if any(control["kind"] == "Paint" for control in widget.spec.get("controls", ())):
            self.painting = Painting(widget.settings)
            if (kept := self.painting.recall()) != widget.settings:
                widget.settings = kept
        self._esm = _text(widget.script).replace("export default", "const widget =")
        self._esm += _text(HERE / "jupyter.js")
        self._css = font_face() + _text(widget.script.with_suffix(".css"))
        self._css += _text(HERE / "jupyter.css")
        needs_python = widget.spec.get("needs_python", True)
        super().__init__(
            asleep=entry("explorer.asleep")[widget.language] if needs_python else "",
            spec=widget.spec,
            settings=widget.settings,
            shown=widget.shown,
            _anywidget_id=f"rlcourse.{widget.script.stem}",  # each id has one style sheet
        )
        self.observe(self._pass_on, "settings")
        self.on_msg(lambda _, settings, __: self.send(widget.preview(settings)))

    def catch_up(self) -> None:
        """Tell the browser how the widget now stands."""
        self.settings, self.shown = self.widget.settings, self.widget.shown

    def _pass_on(self, _: object) -> None:
        if self.settings != self.widget.settings:
            self.widget.settings = self.settings
            if self.painting:
                self.painting.keep(self.settings)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
