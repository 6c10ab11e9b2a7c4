"""What an opened notebook shows before its kernel has run anything.

A saved widget is only a reference into a kernel that has gone. Left in, JupyterLab shows it as
"Error displaying widget: model not found", although a still is saved beside it.
"""

import re
from datetime import date
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output

from rlcourse import bank
from rlcourse.bank import predictions
from rlcourse.explorers.paintings import picture_of
from rlcourse.explorers.questions.prediction import answered_html
from rlcourse.messages import LANGUAGES, say, say_in_all, speaking
from rlcourse.revision.folder import Journal, course_folder
from rlcourse.revision.schedule import Schedule, lessons

LIVE = "application/vnd.jupyter.widget-view+json"
OURS = ("<Explorer", "<Prediction", "<Drill", "<Revision")  # our widgets, in plain text
STANDING = "where-you-stand"
"""The id of the cell that the welcome notebook has only while it is open."""


def reopen(notebook: NotebookNode, folder: Path) -> None:
    """Show each widget as the student left it, and their progress in the welcome notebook."""
    about = notebook.metadata.get("rlcourse", {})
    has_language = about.get("language") in LANGUAGES
    course = course_folder(folder)
    with speaking(about["language"] if has_language else LANGUAGES[0]):
        line = (say if has_language else say_in_all)("explorer.asleep")
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs = _as_stills(cell.outputs, folder, line)
                if course:
                    _show_answer(cell, Journal(course))
        if course and has_language and about.get("name") == "welcome":
            notebook.cells = [cell for cell in notebook.cells if cell.get("id") != STANDING]
            if text := standing(Journal(course), date.today()):
                locked = {"editable": False, "deletable": False}
                notebook.cells.insert(0, new_markdown_cell(text, id=STANDING, metadata=locked))


def standing(journal: Journal, today: date) -> str:
    """Markdown on what is due and on each lesson begun, or "" for a student who has just come."""
    record = journal.record()
    schedule, lines = Schedule(record, today), []
    progress = schedule.progress()
    for name in lessons():
        parts = [progress[name]] if name in progress else []
        if count := record["solved"].get(name):
            total = sum(path.parent.name == name for path in bank.files().values())
            parts.append(say("revision.progress.exercises", count=count, total=total))
        if parts:
            lines.append(f"- [{name}]({name}.ipynb): {', '.join(parts)}")
    damaged = [say("revision.damaged", file=f"`{file}`") for file in record["damaged"][:3]]
    if not lines and not damaged:
        return ""
    due = f"**[{say('revision.title')} →](revision.ipynb)** {schedule.summary()}"
    heading = f"## {say('revision.where_you_stand')}"
    return "\n\n".join([heading, due, "\n".join(lines), *damaged, say("revision.as_opened")])


def _as_stills(outputs: list[NotebookNode], folder: Path, line: str) -> list[NotebookNode]:
    """The outputs with no live widget, and under each still the line on how to bring it back."""
    shown: list[NotebookNode] = []
    is_under_still = False
    for output in outputs:
        data = output.get("data", {})
        if is_under_still and data.keys() == {"text/markdown"}:
            continue  # the line, as it was saved before
        shown.append(output)
        if is_under_still := data.get("text/plain", "").startswith(OURS):
            data.pop(LIVE, None)
            if "text/html" in data:  # "Run this cell" is not enough in a new kernel
                data["text/html"] = re.sub("( · )?<em>.*?</em>", "", data["text/html"], count=1)
            if svg := picture_of(output.metadata.get("painting"), folder):
                data["image/svg+xml"] = svg
            shown.append(new_output("display_data", {"text/markdown": line}))
    return shown


def _show_answer(cell: NotebookNode, journal: Journal) -> None:
    """If the cell asks a prediction that the student has answered, show that answer."""
    name = cell.metadata.get("rlcourse", {}).get("prediction", "")
    if prediction := predictions.find(name):
        given = [entry for entry in journal.read(name)[0] if entry.seed == 0]
        if given and (html := answered_html(prediction, given[0])):
            cell.outputs = [new_output("display_data", {"text/html": html})]
            cell.metadata.trusted = True  # or the saved notebook would hide its other pictures
