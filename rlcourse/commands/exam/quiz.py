"""`rlcourse quiz`: versions of drills as Moodle XML, with a category for each drill.

Each version is a Cloze question, the one kind in a stock Moodle that has several answer boxes.
A box is written in the question's text, as {1:NUMERICAL:=RIGHT:TOLERANCE~WRONG#FEEDBACK}.
"""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from html import escape
from math import ceil, floor
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from rlcourse.checks.compare import same
from rlcourse.checks.drill import Part, Problem, plain
from rlcourse.commands.exam.versions import answer_html, draw_exam, drills_named, mistakes_html
from rlcourse.messages import say, speaking

_PICTURE = "picture.svg"
_TABLE = '<table class="table table-bordered table-sm w-auto text-center">'  # Moodle's own styles
_WIDEST = "9999999999999999:0"
"""Moodle makes a box as wide as its longest answer. With this wrong one, the width is no hint."""
_CLOZE_SIGNS = str.maketrans({sign: f"&#{ord(sign)};" for sign in "~}\\"})


def quiz(names: Sequence[str], versions: int, out: Path, language: str = "en") -> list[str]:
    """Write the XML as `out`, and return the names of its categories, the parent first."""
    if out.suffix.lower() != ".xml" or out.is_dir():
        raise ValueError(f"--out must be a file whose name ends in .xml, and not {out}.")
    seed_file = out.with_name(f"{out.name}.seed.json")
    if out.exists() and not seed_file.exists():
        raise ValueError(f"{out} is there already, and would be lost. Choose another --out.")
    chosen = list({drill.id: drill for drill in drills_named(names)}.values())
    root = Element("quiz")
    with speaking(language):
        exam = draw_exam(chosen, versions, seed_file)
        categories = [f"{out.stem} ({language}, {exam.code})"]
        for drill, problems in exam.questions:
            categories.append(f"{drill.id}: {drill.title.say()}")
            root.append(_category("$course$", "top", categories[0], categories[-1]))
            for number, problem in enumerate(problems, 1):
                root.append(_question(f"{drill.id} {number:03}", problem))
    indent(root)
    ElementTree(root).write(out, encoding="utf-8", xml_declaration=True)
    return categories


def _category(*path: str) -> Element:
    """The questions after this element go into the category with this path."""
    element = Element("question", type="category")
    _add_text(element, "category", "/".join(name.replace("/", "//") for name in path))
    return element


def _question(name: str, problem: Problem) -> Element:
    drawn = problem.draw() if problem.draw else None
    image = ""
    if drawn:
        image = f'<p><img src="@@PLUGINFILE@@/{_PICTURE}" class="img-fluid" '
        image += f'alt="{escape(drawn.title)}"></p>'
    text = problem.html(image).replace("<table>", f'<div class="table-responsive">{_TABLE}')
    text = text.replace("</table>", "</table></div>")
    for place, label in enumerate(problem.answer):
        text += f"<p>{escape(label)} = {_box(problem, place, label)}</p>"
    if problem.answer.keys() - problem.choices.keys():
        text += f"<p><small>{escape(say('exam.quiz.how_to_type'))}</small></p>"
    steps = f"{answer_html(problem)}<ol>{''.join(problem.steps_html())}</ol>"

    element = Element("question", type="cloze")
    _add_text(element, "name", name)
    question_text = _add_text(element, "questiontext", text, format="html")
    if drawn:
        file = SubElement(question_text, "file", name=_PICTURE, path="/", encoding="base64")
        file.text = b64encode(drawn.svg.encode()).decode()
    _add_text(element, "generalfeedback", steps + mistakes_html(problem), format="html")
    return element


def _box(problem: Problem, place: int, label: str) -> str:
    """The box for one part of the answer: a menu if it is a word, or else a field for a number."""
    right = _accepted(problem.answer[label])
    causes = defaultdict(list)
    for mistake, parts in problem.wrong_answers.items():
        if (wrong := parts[place]) is not None:
            for typed in _accepted(wrong):
                causes[typed].append(mistake.words.say())
    if choices := problem.choices.get(label):
        options = [
            f"={word}" if word in right else f"{word}#{_feedback(causes[word], is_sure=False)}"
            for word in choices
        ]
        return f"{{1:MULTICHOICE:{'~'.join(options)}}}"
    options = [f"={typed}" for typed in right]
    options += [
        f"{typed}#{_feedback(words, is_sure=len(words) == 1)}"
        for typed, words in causes.items()
        if typed not in right
    ]
    options += [_WIDEST, f"*#{_feedback([], is_sure=False)}"]
    return f"{{1:NUMERICAL:{'~'.join(options)}}}"


def _accepted(part: Part) -> list[str]:
    """A word, or each number that the drill's own check takes for this one, as "NUMBER:TOLERANCE".

    That check takes 0.545, 0.54 and 0.55 for 0.545, but not 0.547. No one interval says so.
    """
    exact = plain(part)
    if isinstance(exact, str):
        return [exact]
    if isinstance(exact, int):
        return [f"{exact}:0"]
    rounded = [way(exact * 10**n) / 10**n for n in range(2, 7) for way in (floor, ceil)]
    others = [number for number in rounded if abs(number - exact) > 1e-6 and same(exact, number)]
    slack = 1e-6 * max(1, abs(exact))
    return [f"{exact:.12g}:{slack:.3g}", *(f"{number:.12g}:0" for number in dict.fromkeys(others))]


def _feedback(causes: list[str], is_sure: bool) -> str:
    """What a wrong answer is told. Moodle sees one box at a time, so the cause may be a guess."""
    sentences = causes or [say("drill.compare")]
    if causes and not is_sure:
        sentences = [say("exam.quiz.perhaps"), *causes]
    html = "<br>".join(escape(sentence, quote=False) for sentence in sentences)
    return escape(html, quote=False).translate(_CLOZE_SIGNS)  # Moodle unescapes it once on import


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element
