"""The templates that the feedback, the report and the desk are all made from."""

from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from rlcourse.commands.grade.results import markup
from rlcourse.messages import entry, language, say


def number(value: float | None) -> str:
    """A mark with no needless digits, or nothing for None."""
    return "" if value is None else f"{value:.10g}"


def signed(points: float) -> str:
    return f"{'−' if points < 0 else '+' if points else ''}{number(abs(points))}"


def render(template: str, **values: Any) -> str:
    """A template's HTML, in the present language."""
    return templates().get_template(f"{template}.html").render(**values)


@cache
def templates(*others: str) -> Environment:
    """The templates here, and those of these other packages."""
    packages = "rlcourse.commands.grade.results", *others
    pages = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in packages]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )
    pages.globals.update(say=say, entry=entry, language=language)
    pages.filters.update(
        number=number,
        signed=signed,
        markdown=markup.markdown,
        comment=markup.comment,
        code=markup.code,
        with_code=markup.with_code,
    )
    return pages
