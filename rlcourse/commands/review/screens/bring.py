"""Bring the week in: drop the LMS's files, and grade them."""

import re
from functools import partial
from typing import Any

from rlcourse.commands.review.typed import Refused, read_time
from rlcourse.commands.review.visit import Action, Visit
from rlcourse.messages import say

MAX_FILE = 1_000_000_000
"""Bytes in one dropped file, all of which the server holds in memory."""
_OUR_FEEDBACK = re.compile(r"feedback(-\d+)?( ?\(\d+\))?\.zip")  # a browser numbers a second copy


def show(visit: Visit) -> dict[str, Any]:
    return {"inbox": visit.folder.inbox, "limit": MAX_FILE}


def add(visit: Visit, is_master: bool) -> None:
    """The request's body is one file."""
    path, milliseconds = visit.query.pop("path"), int(visit.query.pop("modified"))
    if _OUR_FEEDBACK.fullmatch(path):
        raise Refused(say("desk.refused.our_feedback", name=path))
    visit.folder.inbox.add(path, visit.body, milliseconds / 1000, is_master)


def remove(visit: Visit) -> None:
    visit.folder.inbox.remove(visit.form["name"])


def grade(visit: Visit) -> None:
    inbox, due = visit.folder.inbox, visit.form.get("due")
    if "download" not in inbox.files.values():
        _refuse_if_work_is_needed(visit)
    inbox.grade(read_time(due) if due else "")
    visit.screen, visit.query = "week", {}


def _refuse_if_work_is_needed(visit: Visit) -> None:
    """Only a class list or a corrected master can be brought in alone."""
    files = visit.folder.inbox.files
    if not files or not visit.term.version:
        raise Refused(say("desk.refused.no_download"))
    if visit.form.get("due"):
        raise Refused(say("desk.refused.deadline_alone"))
    for path, role in files.items():
        if role == "master" and path.stem not in visit.folder.ledger.assignments():
            raise Refused(say("desk.refused.master_alone", name=path.stem))


ACTIONS: dict[str, Action] = {
    "add_download": partial(add, is_master=False),
    "add_master": partial(add, is_master=True),
    "remove": remove,
    "grade": grade,
}
