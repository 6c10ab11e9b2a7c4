"""A widget: the browser sends its settings, and Python answers with what to show.

This half needs NumPy alone. `jupyter.py` connects it to JupyterLab, and the web site connects the
same Python and the same JavaScript by itself.
"""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rlcourse.explorers.controls import Control, Frame
from rlcourse.messages import entry, language, say, speaking

Json = dict[str, Any]


class Widget:
    """Python's half of a widget. A subclass names its `script`, and writes `answer`.

    The script exports `render({model, el})`. Its model holds three things:

    - `spec`, which never changes;
    - `settings`, which the script sets;
    - `shown`, the answer to those settings. It names them, under "settings".

    The script may also call `model.send(settings)`. That changes nothing, and the answer comes
    back as the event "msg:custom".

    `render` is also given the student's `journal`, with `add(entry)`, `entries(question)` and
    `record()`. JupyterLab adds `goOn()`, which selects the next cell, and the site adds
    `placeOf(prediction)`, a link's address.
    """

    script: Path
    """The JavaScript module. Its styles are in the .css file of the same name."""

    def __init__(self, spec: Json, settings: Json) -> None:
        self.spec, self.language = spec, language()
        self._settings, self.shown = settings, self.preview(settings)
        self._in_jupyter: Any = None

    def answer(self, settings: Json) -> Json:
        """What to show for these settings. It must change nothing."""
        raise NotImplementedError

    def still(self) -> Json:
        """What to show where no Python runs, by MIME type."""
        return {}

    def preview(self, settings: Json) -> Json:
        """`answer` in the widget's own language, with the settings that it answers."""
        with speaking(self.language):
            return {"settings": settings, **self.answer(settings)}

    @property
    def settings(self) -> Json:
        return self._settings

    @settings.setter
    def settings(self, settings: Json) -> None:
        self._settings = settings
        try:
            self.shown = self.preview(settings)
        except Exception as error:  # Jupyter shows a callback's error only in its log
            self.shown = self.shown | {"settings": settings, "error": repr(error)}
            raise
        finally:
            if self._in_jupyter:
                self._in_jupyter.catch_up()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The live widget for Jupyter, and its still for wherever no kernel runs."""
        from rlcourse.explorers.jupyter import InJupyter

        self._in_jupyter = self._in_jupyter or InJupyter(self)
        live, metadata = self._in_jupyter._repr_mimebundle_(**options)
        if self._in_jupyter.painting:  # so that the notebook can reopen with its latest picture
            metadata = metadata | {"painting": self._in_jupyter.painting.name}
        return live | {"text/plain": repr(self)} | self.still(), metadata


class Explorer(Widget):
    """Controls over `view`, a pure function from their values to a Frame.

    `settings` holds the value of each control, by name.
    """

    script = Path(__file__).with_name("widget.js")

    def __init__(self, view: Callable[..., Frame], *controls: Control) -> None:
        self.view, self.controls = view, controls
        self._latest: tuple[Json, Frame] | None = None  # so that `frame` need not draw it again
        spec = {
            "controls": [{"kind": type(c).__name__, **asdict(c)} for c in controls],
            "words": {key: say(f"explorer.words.{key}") for key in entry("explorer.words")},
            "language": language(),
        }
        super().__init__(spec, {control.name: control.value for control in controls})

    @property
    def frame(self) -> Frame:
        """The frame for the controls as they stand."""
        with speaking(self.language):
            return self._draw(self.settings)

    def answer(self, settings: Json) -> Json:
        frame = self._draw(settings)
        return {
            "pictures": [part.svg for part in frame.picture.parts or [frame.picture]],
            "caption": frame.caption,
            "table": [[str(words) for words in row] for row in frame.table],
            "ends": {name: int(end) for name, end in frame.ends.items()},
        }

    def still(self) -> Json:
        return self.frame.picture._repr_mimebundle_()

    def _draw(self, settings: Json) -> Frame:
        # JSON has turned tuples into lists, which a view could not use as keys of a cache.
        values = {name: tuple(v) if isinstance(v, list) else v for name, v in settings.items()}
        if not self._latest or self._latest[0] != values:
            self._latest = (values, self.view(**values))
        return self._latest[1]

    def __repr__(self) -> str:
        return f"<Explorer: {', '.join(self.settings)}>"
