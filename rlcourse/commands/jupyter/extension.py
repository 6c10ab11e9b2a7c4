"""A Jupyter server extension, which fits each notebook as it is opened: see reopening.py."""

from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from rlcourse.commands.jupyter.reopening import STANDING, reopen
from rlcourse.plots.picture import FONTS


def before_saving(model: dict[str, Any], **_: Any) -> None:
    """Leave the student's progress out of the file, which would otherwise count as worked."""
    if model.get("type") == "notebook" and (notebook := model.get("content")):
        notebook["cells"] = [cell for cell in notebook["cells"] if cell.get("id") != STANDING]


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """Jupyter has no hook for opening a notebook, but calls this method on each one it reads."""
    manager = server.contents_manager
    mark_trusted_cells = manager.mark_trusted_cells

    def on_opening(notebook: NotebookNode, path: str = "") -> None:
        mark_trusted_cells(notebook, path)  # first, while it is still the notebook that was signed
        try:
            reopen(notebook, (Path(server.root_dir) / path.strip("/")).parent)
        except Exception:  # this runs for every notebook, and must never keep one from opening
            server.log.exception("rlcourse could not fit %s", path)

    manager.mark_trusted_cells = on_opening
    manager.register_pre_save_hook(before_saving)
    # JupyterLab looks here for custom.css and its font, if it was started with --custom-css.
    server.web_app.settings["static_custom_path"].extend([str(Path(__file__).parent), str(FONTS)])
