"""Every step that the ledger has, newest first. Each can be undone."""

from typing import Any

from rlcourse.commands.grade.results import deciding
from rlcourse.commands.grade.results.decisions import HandMark, Rubric
from rlcourse.commands.grade.results.ledger import Undo
from rlcourse.commands.review.visit import Action, Visit

PAGE = 100


def show(visit: Visit) -> dict[str, Any]:
    """Marks are listed apart, or they would bury the other decisions."""
    steps = {step.number: step for step in deciding.history(visit.folder.ledger, visit.term)}
    wants_marks, before = "marks" in visit.query, visit.query.get("before", "")
    listed = [
        step
        for step in reversed(steps.values())
        if not isinstance(step.entries[0], Undo)
        and isinstance(step.entries[0], HandMark | Rubric) == wants_marks
        and (not before.isdecimal() or step.number < int(before))
    ]
    undoings = {
        step.entries[0].step: step.number
        for step in steps.values()
        if isinstance(step.entries[0], Undo) and not step.undone
    }
    return {"steps": listed[:PAGE], "has_more": len(listed) > PAGE, "undoings": undoings}


def undo(visit: Visit) -> None:
    visit.saved(deciding.undo(visit.folder.ledger, int(visit.form["step"])))


ACTIONS: dict[str, Action] = {"undo": undo}
