"""The class report. Every count on it is a list of rows, so that it can lead to the students."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import floor
from statistics import mean, median
from typing import Any, NamedTuple
from urllib.parse import quote

from rlcourse.commands.grade.results.feedback import has_page, page_path
from rlcourse.commands.grade.results.pages import render
from rlcourse.commands.grade.results.people import Person
from rlcourse.commands.grade.results.rows import Answer, Row, Term, total
from rlcourse.messages import say, speaking

MAX_BARS = 20


class Loss(NamedTuple):
    """A student behind a count, and the marks that they lost there."""

    row: Row
    marks: float


class Standing(NamedTuple):
    """One person's term so far."""

    person: Person
    rows: dict[str, Row]
    total: float | None
    most: float
    """What the assignments that they were set are worth, less any that they are excused from."""


def report_page(term: Term, notices: list[str], parts: dict[str, str]) -> str:
    """`parts` has each assignment's `report_part`."""
    flagged = [row for row in term.rows if row.flags]
    statuses = defaultdict(list)
    for row in sorted(flagged, key=_lost, reverse=True):
        for status in row.status.split("+"):
            statuses[status].append(row)
    with speaking("en"):
        return render(
            "report",
            notices=notices,
            questions=term.questions,
            flagged=flagged,
            statuses=sorted(statuses.items(), key=lambda pair: pair[0] in ("late", "missing")),
            people=students_of(term),
            names=list(parts),
            parts=parts,
            link_to=_link_to,
        )


def report_part(rows: list[Row]) -> str:
    """All that the report says of one assignment."""
    with speaking("en"):
        return render("assignment", summary=summary_of(rows), link_to=_link_to)


def students_of(term: Term) -> list[Standing]:
    return [standing_of(person, rows) for person, rows in term.by_person().items()]


def standing_of(person: Person, rows: dict[str, Row]) -> Standing:
    most = sum(row.assignment.points for row in rows.values() if not row.excused)
    return Standing(person, rows, total(rows), most)


def summary_of(rows: list[Row]) -> dict[str, Any]:
    """The figures of one assignment, for assignment.html."""
    assignment = rows[0].assignment
    counted = [row for row in rows if row.submission and not row.waiting and not row.excused]
    scored = [row for row in rows if row.score is not None]
    scores = [row.score or 0 for row in scored]
    step = max(1, -(-assignment.points // MAX_BARS))
    spread: list[list[Loss]] = [[] for _ in range(floor(assignment.points / step) + 1)]
    for row, score in zip(scored, scores, strict=True):
        spread[max(0, min(floor(score / step), len(spread) - 1))].append(Loss(row, _lost(row)))
    return {
        "assignment": assignment,
        "rows": counted,
        "graded": _ranked([Loss(row, _lost(row)) for row in scored]),
        "unscored": [Loss(row, 0) for row in rows if row.score is None],
        "mean": mean(scores) if scores else None,
        "median": median(scores) if scores else None,
        "spread": [(index * step, _ranked(bar)) for index, bar in enumerate(spread)][::-1],
        "tallest": max(map(len, spread)) or 1,
        "exercises": [
            {"question": question, **_exercise(counted, index)}
            for index, question in enumerate(assignment.questions)
        ],
        "lost": sum(_short(answer) for row in counted for answer in row.answers),
        "causes": _causes(counted),
    }


def _link_to(row: Row) -> str:
    return quote(page_path(row)) if has_page(row) else ""


def _exercise(rows: list[Row], index: int) -> dict[str, Any]:
    """Who has full marks for one question, and who has not. Marks set by hand count."""
    groups: dict[str, list[Loss]] = {"passed": [], "wrong": [], "blank": []}
    for row in rows:
        answer = row.answers[index]
        if answer.score is not None:
            is_blank = answer.mark and answer.mark.status == "blank" and not answer.score
            kind = "blank" if is_blank else "wrong" if _short(answer) else "passed"
            groups[kind].append(Loss(row, _short(answer)))
    marked = sum(map(len, groups.values()))
    return {
        "rate": 100 * len(groups["passed"]) / marked if marked else None,
        "groups": {kind: _ranked(losses) for kind, losses in groups.items()},
        "rubric": Counter(item for row in rows for item in row.answers[index].items).most_common(),
    }


def _causes(rows: list[Row]) -> list[dict[str, Any]]:
    """Why marks were lost, with the costliest cause first. Each lost mark is charged once."""
    lost: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    places: dict[str, dict[str, None]] = defaultdict(dict)
    for index, row in enumerate(rows):
        for answer in filter(_short, row.answers):
            causes = list(_causes_of(answer))
            for words in causes:
                lost[words][index] += _short(answer) / len(causes)
                places[words][answer.question.id] = None
    return [
        {
            "words": words,
            "places": list(places[words]),
            "lost": sum(lost[words].values()),
            "students": _ranked([Loss(rows[index], marks) for index, marks in lost[words].items()]),
        }
        for words in sorted(lost, key=lambda words: (-sum(lost[words].values()), words))
    ]


def _causes_of(answer: Answer) -> Iterator[str]:
    mark, name = answer.mark, answer.question.id
    if mark and mark.status == "blank":
        yield say("report.cause.blank")
    elif mark and mark.status == "wrong":
        yield from mark.mistakes.values() or [say("report.cause.unknown", name=name)]
    else:
        yield say("report.cause.by_hand", name=name)


def _short(answer: Answer) -> float:
    """The marks that an answer lost. One that is not marked yet has lost none."""
    return 0 if answer.score is None else max(0, answer.question.points - answer.score)


def _lost(row: Row) -> float:
    return max(0, row.assignment.points - (row.score or 0))


def _ranked(losses: list[Loss]) -> list[Loss]:
    """Most marks lost here first, and among equals, most lost in the whole assignment."""
    return sorted(losses, key=lambda loss: (loss.marks, _lost(loss.row)), reverse=True)
