"""Bring the week in: drop the LMS's files, and grade them."""

from functools import partial
from typing import Any

from rlcourse.commands.review.typed import Refused, read_time
from rlcourse.commands.review.visit import Action, Visit
from rlcourse.messages import say

MAX_FILE = 1_000_000_000
"""Bytes in one dropped file, all of which the server holds in memory."""


def show(visit: Visit) -> dict[str, Any]:
    return {"inbox": visit.folder.inbox, "limit": MAX_FILE}


def add(visit: Visit, is_master: bool) -> None:
    """The request's body is one file."""
    path, milliseconds = visit.query.pop("path"), int(visit.query.pop("modified"))
    visit.folder.inbox.add(path, visit.body, milliseconds / 1000, is_master)


def remove(visit: Visit) -> None:
    visit.folder.inbox.remove(visit.form["name"])


def grade(visit: Visit) -> None:
    inbox, due = visit.folder.inbox, visit.form.get("due")
    if not inbox.files or not (visit.term.version or "download" in inbox.files.values()):
        raise Refused(say("desk.refused.no_download"))
    inbox.grade(read_time(due) if due else "")
    visit.screen, visit.query = "week", {}


ACTIONS: dict[str, Action] = {
    "add_download": partial(add, is_master=False),
    "add_master": partial(add, is_master=True),
    "remove": remove,
    "grade": grade,
}
