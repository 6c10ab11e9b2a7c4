"""The exam's pages, and the key's."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from rlcourse.checks.drill import Drill, Part, Problem, num
from rlcourse.messages import Words, language
from rlcourse.plots.picture import font_face

Version = list[tuple[Drill, Problem]]

QUESTIONS_ON_A_PAGE = 2

EXAM = Words(en="Value iteration", bn="Value iteration")
VERSION = Words(en="Version {number}", bn="সেট {number}")
VERSIONS = Words(en="Version", bn="সেট")
PAGE = Words(en="page {number} of {total}", bn="পৃষ্ঠা {number} / {total}")
NAME, ROLL = Words(en="Name", bn="নাম"), Words(en="Student id", bn="রোল")
RULES = Words(
    en="Show your working, and write each answer in its box. Give it exactly, or to two decimals.",
    bn="হিসাব দেখান, আর উত্তর লিখুন তার বাক্সে। উত্তর পুরোটা লিখুন, অথবা দুই দশমিক স্থান পর্যন্ত।",
)
ROUGH = Words(en="For rough work", bn="খসড়া হিসাবের জন্য")
KEY = Words(en="Key", bn="উত্তরমালা")
SLIPS = Words(en="Known slips give:", bn="চেনা ভুলে যা আসে:")
WHAT_SLIPS_MEAN = Words(en="The known slips", bn="চেনা ভুলগুলোর মানে")


def papers_html(exam: list[Version], title: str, code: str) -> str:
    """Every version, each with an even number of pages, so that both sides can be printed."""
    sheets = []
    for number, version in enumerate(exam, 1):
        questions = [_question(place, problem) for place, (_, problem) in enumerate(version, 1)]
        starts = range(0, len(questions), QUESTIONS_ON_A_PAGE)
        pages = ["".join(questions[start : start + QUESTIONS_ON_A_PAGE]) for start in starts]
        pages[0] = (
            f'<p class="who"><span>{NAME.say()}</span><span>{ROLL.say()}</span></p>'
            f'<p class="rules">{RULES.say()}</p>{pages[0]}'
        )
        pages += [f'<p class="rules">{ROUGH.say()}</p>'] * (len(pages) % 2)
        for page, body in enumerate(pages, 1):
            where = f"{code} · {PAGE.say(number=page, total=len(pages))}"
            heading = _heading(title, VERSION.say(number=number), where)
            sheets.append(f'<section class="sheet">{heading}{body}</section>')
    return _document(title, sheets)


def key_html(exam: list[Version], title: str, code: str) -> str:
    """All the answers at a glance, what the slips mean, and then each version's worked steps."""
    tables, meanings = [], []
    for place, column in enumerate(zip(*exam, strict=True), 1):
        kind, first = column[0]
        name = f"{place}. {kind.title.say()}"
        rows = [_row("th", [VERSIONS.say(), *first.answer])] + [
            _row("td", [number, *map(_written, problem.answer.values())])
            for number, (_, problem) in enumerate(column, 1)
        ]
        tables.append(f"<div><h2>{escape(name)}</h2><table>{''.join(rows)}</table></div>")
        slips = {slip.key: slip for _, problem in column for slip in problem.mistakes}
        items = "".join(
            f"<li><i>{key}</i>: {escape(slip.words.say())}</li>" for key, slip in slips.items()
        )
        meanings.append(f"<article><h2>{escape(name)}</h2><ul>{items}</ul></article>")
    sections = [
        _heading(title, KEY.say(), code) + f'<div class="glance">{"".join(tables)}</div>',
        _heading(title, WHAT_SLIPS_MEAN.say(), code) + "".join(meanings),
    ]
    for number, version in enumerate(exam, 1):
        worked = "".join(_worked(place, *question) for place, question in enumerate(version, 1))
        heading = _heading(title, f"{KEY.say()} · {VERSION.say(number=number)}", code)
        sections.append(f'{heading}<div class="columns">{worked}</div>')
    return _document(title, [f'<section class="key">{section}</section>' for section in sections])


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


def _worked(place: int, kind: Drill, problem: Problem) -> str:
    answer = ", ".join(f"{label} = {_written(part)}" for label, part in problem.answer.items())
    slips = "; ".join(
        f"<i>{slip.key}</i>&nbsp;{', '.join(_written(part, decimals=2) for part in parts)}"
        for slip, parts in problem.wrong_answers.items()
    )
    return (
        f"<article><h2>{place}. {escape(kind.title.say())}</h2><p><b>{escape(answer)}</b></p>"
        f"<ol>{''.join(problem.steps_html())}</ol>"
        f'<p class="slips">{SLIPS.say()} {slips}</p></article>'
    )


def _written(part: Part | None, decimals: int = 8) -> str:
    if part is None:
        return "…"
    return part if isinstance(part, str) else num(round(float(part), decimals))


def _row(tag: str, cells: Iterable[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"


def _heading(title: str, which: str, small: str) -> str:
    name = escape(title or EXAM.say())
    return f"<header><h1>{name}</h1><b>{which}</b><small>{escape(small)}</small></header>"


def _document(title: str, sections: list[str]) -> str:
    style = font_face() + Path(__file__).with_name("paper.css").read_text(encoding="utf-8")
    return (
        f'<!doctype html>\n<html lang="{language()}"><meta charset="utf-8">'
        f"<title>{escape(title or EXAM.say())}</title><style>{style}</style>\n"
        + "\n".join(sections)
    )
