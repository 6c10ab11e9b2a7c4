"""The desk's screens, in the order of a week's work."""

from types import ModuleType

from rlcourse.commands.grade.results.ledger import Busy
from rlcourse.commands.grade.results.pages import templates
from rlcourse.commands.review.inbox import without_inbox
from rlcourse.commands.review.screens import (
    bring,
    history,
    late,
    mark,
    overview,
    questions,
    send,
    student,
    week,
)
from rlcourse.commands.review.visit import Visit

SCREENS: dict[str, ModuleType] = {
    "week": week,
    "bring": bring,
    "questions": questions,
    "mark": mark,
    "late": late,
    "class": overview,
    "send": send,
    "history": history,
    "student": student,
}
_FOR_THE_TERM = ("questions", "history", "student")
"""The other screens are about one assignment."""


def page(visit: Visit) -> str:
    """The page that a visit asks for. A new folder opens on "bring"."""
    try:
        with visit.folder.reading():
            has_failed = visit.screen == "week" and visit.folder.inbox.error
            if has_failed or not (visit.assignment or visit.screen in _FOR_THE_TERM):
                visit.screen = "bring"
            values = SCREENS[visit.screen].show(visit)
            shared = {"visit": visit, "left": week.left(visit), "tidy": without_inbox}
            return _render(visit.screen, **shared, **values)
    except Busy:
        return _render("busy", visit=visit, left=None)


def act(visit: Visit, name: str) -> None:
    """Carry out one of a screen's actions. Every screen can undo a step."""
    actions = history.ACTIONS | getattr(SCREENS[visit.screen], "ACTIONS", {})
    if name not in actions:
        raise ValueError(f"there is no action {name!r}")
    with visit.folder.reading():
        actions[name](visit)


def _render(screen: str, **values: object) -> str:
    return templates("rlcourse.commands.review").get_template(f"{screen}.html").render(values)
