"""Bring the week in: drop the LMS's files, and grade them."""

from typing import Any

from rlcourse.commands.review.typed import Refused, read_time
from rlcourse.commands.review.visit import Action, Visit
from rlcourse.messages import say

MAX_DROP = 1_000_000_000
"""Bytes in one drop, all of which the server holds in memory."""


def show(visit: Visit) -> dict[str, Any]:
    return {"inbox": visit.folder.inbox, "limit": MAX_DROP}


def add(visit: Visit) -> None:
    for file in visit.files:
        visit.folder.inbox.add(*file, is_master="master" in visit.form)


def remove(visit: Visit) -> None:
    visit.folder.inbox.remove(visit.form["name"])


def grade(visit: Visit) -> None:
    inbox, due = visit.folder.inbox, visit.form.get("due")
    if not inbox.files or not (visit.term.version or "download" in inbox.files.values()):
        raise Refused(say("desk.refused.no_download"))
    inbox.grade(read_time(due) if due else "")
    visit.screen, visit.query = "week", {}


ACTIONS: dict[str, Action] = {"add": add, "remove": remove, "grade": grade}
