"""The class: what to reteach, and everyone's term. The static report has the same parts."""

from typing import Any

from rlcourse.commands.grade.results.report import students_of, summary_of
from rlcourse.commands.review.visit import Visit


def show(visit: Visit) -> dict[str, Any]:
    if "term" in visit.query:
        return {"people": students_of(visit.term), "names": list(visit.folder.assignments)}
    return {"summary": summary_of(visit.rows)}
