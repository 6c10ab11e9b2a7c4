"""What each student gets back: a page, or for Canvas a notebook with the same words.

Of a row's notes, these show only `row.told`. The others may name a classmate.
"""

import json
from typing import Any

from rlcourse.commands.grade.intake.recognise import cells_of
from rlcourse.commands.grade.marks import Mark
from rlcourse.commands.grade.results.markup import comment_for_jupyter
from rlcourse.commands.grade.results.pages import render, signed, templates
from rlcourse.commands.grade.results.rows import Answer, Row
from rlcourse.messages import speaking


def page_path(row: Row) -> str:
    """Where the row's page is in the results folder. It is where nbgrader would put it."""
    name = row.assignment.name or "submission"
    return f"feedback/{row.person.folder}/{name}/{name}.html"


def has_page(row: Row) -> bool:
    return bool(row.submission or row.told) and not row.waiting and not row.excused


def language_of(row: Row) -> str:
    return row.outcome.version.language if row.outcome.version else "en"


def feedback_page(row: Row) -> str:
    with speaking(language_of(row)):
        parts = [
            (answer, finding(answer), remarks(answer), answer.mark and is_prose(row, answer.mark))
            for answer in _answers(row)
        ]
        return render("feedback", row=row, parts=parts)


def feedback_notebook(row: Row) -> str:
    """The page's own HTML as Markdown cells, with the instructor's remarks in cells between."""
    findings: Any = templates().get_template("findings.html").module
    with speaking(language_of(row)):
        sources = [_as_markdown(findings.opening(row))]
        for answer in _answers(row):
            sources.append(_as_markdown(findings.heading(answer)))
            sources += [
                f"> {f'**{points}** ' if points else ''}{comment_for_jupyter(text)}"
                for points, text in remarks(answer)
            ]
            sources.append(_as_markdown(findings.checked(answer, finding(answer), False)))
        sources.append(_as_markdown(findings.errors(row)))
    cells = [
        {"cell_type": "markdown", "id": f"feedback-{place}", "metadata": {}, "source": source}
        for place, source in enumerate(filter(None, sources))
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def finding(answer: Answer) -> str:
    """What the check said. "Right. Marks: 3" is left out if the instructor gave another mark."""
    if not answer.mark or answer.question.written:
        return ""
    overruled = answer.mark.status == "passed" and answer.score != answer.auto
    return "" if overruled else answer.mark.text


def remarks(answer: Answer) -> list[tuple[str, str]]:
    """Each rubric item's points and words, and then the comment. A typed score hides the points."""
    items = [
        (signed(item.points) if answer.typed is None else "", item.comment) for item in answer.items
    ]
    return items + ([("", answer.comment)] if answer.comment else [])


def is_prose(row: Row, mark: Mark) -> bool:
    """Is this a written answer that was asked for in a Markdown cell?"""
    cells = cells_of(row.assignment.handout(language_of(row))) if mark.status == "written" else ()
    return any(cell.grade_id == mark.id and cell.type == "markdown" for cell in cells)


def _answers(row: Row) -> list[Answer]:
    return [one for one in row.answers if one.mark or one.score is not None or one.comment]


def _as_markdown(html: str) -> str:
    """Markdown would take over again at an empty line, so line breaks are written as entities."""
    line = str(html).replace(">\n", ">").strip().replace("\n", "&#10;").replace("$", "&#36;")
    return line and f"<div>{line}</div>"
