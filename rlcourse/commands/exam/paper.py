"""`rlcourse paper`: versions of an exam made of drills, and their key, as pages to print.

The pages are HTML with the font inside. A browser shapes the Bengali, and prints them on A4.
"""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import TypeVar

from rlcourse.checks.drill import Drill, Problem
from rlcourse.commands.exam.versions import (
    Exam,
    answer_html,
    draw_exam,
    drills_named,
    mistakes_html,
    written,
)
from rlcourse.messages import language, say, speaking
from rlcourse.plots.picture import font_face

Item = TypeVar("Item")

# We cut the pages, and not the browser, so that each can have a heading.
QUESTIONS_ON_A_PAGE = 2
LINES_ON_A_PAGE = 38
"""Of the key's tables, which stand two abreast. A table's own headings take four."""


def paper(
    names: Sequence[str], versions: int, out: Path, language: str = "en", title: str = ""
) -> list[Path]:
    """Write the papers and the key, and return their paths."""
    with speaking(language):
        exam = draw_exam(drills_named(names), versions, out / "exam.json")
        title = title or say("exam.paper.title")
        files = {
            out / f"papers-{language}.html": _document(title, _papers(exam, versions, title)),
            out / f"key-{language}.html": _document(title, _key(exam, versions, title)),
        }
    for path, html in files.items():
        path.write_text(html, encoding="utf-8")
    return list(files)


def _papers(exam: Exam, versions: int, title: str) -> list[str]:
    """Every version, each with an even number of pages, so that both sides can be printed."""
    sheets = []
    for version in range(versions):
        questions = [
            _question(place, problems[version])
            for place, (_, problems) in enumerate(exam.questions, 1)
        ]
        pages = list(map("".join, _batches(questions, QUESTIONS_ON_A_PAGE)))
        who = f"<span>{say('exam.paper.name')}</span><span>{say('exam.paper.student_id')}</span>"
        rules = say("exam.paper.rules")
        pages[0] = f'<p class="who">{who}</p><p class="rules">{rules}</p>{pages[0]}'
        pages += [f'<p class="rules">{say("exam.paper.rough_work")}</p>'] * (len(pages) % 2)
        which = say("exam.paper.version", number=version + 1)
        sheets += _sheets("sheet", pages, title, which, exam.code)
    return sheets


def _key(exam: Exam, versions: int, title: str) -> list[str]:
    """All the answers in tables, and then each version's worked steps."""
    key, sheets = say("exam.paper.key"), []
    for some in _batches(range(versions), LINES_ON_A_PAGE - 4):
        tables = [
            _answers(place, drill, problems, some)
            for place, (drill, problems) in enumerate(exam.questions, 1)
        ]
        on_a_page = 2 * (LINES_ON_A_PAGE // (len(some) + 4))
        pages = [f'<div class="glance">{"".join(t)}</div>' for t in _batches(tables, on_a_page)]
        numbers = f"{some[0] + 1}–{some[-1] + 1}" if some[1:] else some[0] + 1
        which = f"{key} · {say('exam.paper.version', number=numbers)}"
        sheets += _sheets("key", pages, title, which, exam.code)
    for version in range(versions):
        worked = [
            _worked(place, drill, problems[version])
            for place, (drill, problems) in enumerate(exam.questions, 1)
        ]
        pages = list(map("".join, _batches(worked, QUESTIONS_ON_A_PAGE)))
        which = f"{key} · {say('exam.paper.version', number=version + 1)}"
        sheets += _sheets("key", pages, title, which, exam.code)
    return sheets


def _question(place: int, problem: Problem) -> str:
    boxes = "".join(
        f"<span>{escape(label)}{_options(problem.choices.get(label))} <i></i></span>"
        for label in problem.answer
    )
    body = problem.html(problem.draw().svg if problem.draw else "")
    return (
        f'<article class="question"><b class="number">{place}.</b><div>{body}</div>'
        f'<p class="boxes">{boxes}</p></article>'
    )


def _options(choices: Sequence[str] | None) -> str:
    return f" <small>({escape(' / '.join(choices))})</small>" if choices else " ="


def _answers(place: int, drill: Drill, problems: list[Problem], versions: Sequence[int]) -> str:
    """A table of one question's answers in these versions."""
    rows = [_row("th", [say("exam.paper.version_column"), *problems[0].answer])]
    rows += [_row("td", [n + 1, *map(written, problems[n].answer.values())]) for n in versions]
    return f"<div><h2>{place}. {escape(drill.title.say())}</h2><table>{''.join(rows)}</table></div>"


def _worked(place: int, drill: Drill, problem: Problem) -> str:
    return (
        f'<article class="worked"><div><h2>{place}. {escape(drill.title.say())}</h2>'
        f"{answer_html(problem)}<ol>{''.join(problem.steps_html())}</ol></div>"
        f'<div class="mistakes">{mistakes_html(problem)}</div></article>'
    )


def _row(tag: str, cells: Iterable[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"


def _sheets(kind: str, pages: list[str], title: str, which: str, code: str) -> list[str]:
    """Each page under a heading that says which version it belongs to, and its own number."""
    return [
        f'<section class="{kind}"><header><h1>{escape(title)}</h1><b>{which}</b>'
        f"<small>{escape(code)} · {say('exam.paper.page', number=number, total=len(pages))}</small>"
        f"</header>{page}</section>"
        for number, page in enumerate(pages, 1)
    ]


def _batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _document(title: str, sheets: list[str]) -> str:
    style = font_face() + Path(__file__).with_name("paper.css").read_text(encoding="utf-8")
    return (
        f'<!doctype html>\n<html lang="{language()}"><meta charset="utf-8">'
        f"<title>{escape(title)}</title><style>{style}</style>\n" + "\n".join(sheets)
    )
