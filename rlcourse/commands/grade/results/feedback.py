"""What each student gets back: a page, or for Canvas a notebook with the same words."""

import json
import re
from functools import cache
from html import escape
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from rlcourse.commands.grade.results.rows import Answer, Row
from rlcourse.messages import entry, say, speaking


def page_path(row: Row) -> str:
    """Where the row's page is in the results folder. It is where nbgrader would put it."""
    name = row.assignment.name or "submission"
    return f"feedback/{row.person.folder}/{name}/{name}.html"


def has_page(row: Row) -> bool:
    return bool(row.submission or row.told) and not row.waiting and not row.excused


def language_of(row: Row) -> str:
    return row.outcome.version.language if row.outcome.version else "en"


def feedback_page(row: Row, template: str = "feedback") -> str:
    with speaking(language := language_of(row)):
        return render(template, row=row, language=language, finding=finding)


def feedback_notebook(row: Row) -> str:
    """The page's own HTML, in which all of a student's text is escaped, as one Markdown cell.

    Markdown would take over again at an empty line, so line breaks are written as entities.
    """
    html = feedback_page(row, "findings").replace(">\n", ">").strip().replace("\n", "&#10;")
    cell = {"cell_type": "markdown", "id": "feedback", "metadata": {}}
    return as_notebook([cell | {"source": f"<div>{html}</div>".replace("$", "&#36;")}])


def finding(answer: Answer) -> str:
    """What the check said. "Right. Marks: 3" is left out if the instructor gave another mark."""
    if not answer.mark or answer.question.written:
        return ""
    overruled = answer.mark.status == "passed" and answer.score != answer.auto
    return "" if overruled else answer.mark.text


def as_notebook(cells: list[Any]) -> str:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def as_plain_markdown(text: str) -> str:
    """Markdown that shows this text just as it is."""
    lines = escape(text).replace("$", "&#36;").replace("\n", "&#10;")
    return f'<pre style="white-space: pre-wrap">{lines}</pre>'


def with_code(text: str) -> str:
    """Escaped HTML, in which words between backticks are set as code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"


def render(template: str, **values: Any) -> str:
    return _templates().get_template(f"{template}.html").render(say=say, entry=entry, **values)


@cache
def _templates() -> Environment:
    loader = PackageLoader("rlcourse.commands.grade.results")
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.filters.update(
        number=number,
        with_code=with_code,
        page=page_path,
        has_page=has_page,
        urlencode=cache(quote),
    )
    return pages
