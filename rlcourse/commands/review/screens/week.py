"""What is left to do for one assignment."""

from typing import Any, NamedTuple

from rlcourse.commands.review.screens import mark, questions, send
from rlcourse.commands.review.visit import Visit


class Left(NamedTuple):
    """How much each screen has left to do."""

    questions: int
    flags: int
    essays: int
    late: int
    """Late students, for as long as the assignment has no rule for them."""


def left(visit: Visit) -> Left:
    rows = visit.rows
    has_rule = visit.assignment in visit.term.deadlines.rules
    return Left(
        questions=len(visit.term.questions),
        flags=len(questions.to_look_at(rows)),
        essays=sum(mark.unmarked(rows).values()),
        late=0 if has_rule else sum("late" in row.status.split("+") for row in rows),
    )


def show(visit: Visit) -> dict[str, Any]:
    rows = visit.rows
    return {
        "handed_in": sum(bool(row.works) for row in rows),
        "scored": sum(row.score is not None for row in rows),
        "missing": [row for row in rows if row.status == "missing"],
        "is_sent": send.is_sent(visit),
    }
