"""`rlcourse quiz`: its XML, read by the rules of Moodle's Cloze questions."""

import json
import re
from base64 import b64decode
from fractions import Fraction
from html import unescape
from xml.etree import ElementTree

import pytest

from rlcourse.bank import drills
from rlcourse.checks.compare import same
from rlcourse.checks.drill import Problem, plain
from rlcourse.checks.mistake import Mistake
from rlcourse.cli import main
from rlcourse.commands.exam.quiz import _question
from rlcourse.commands.exam.versions import draw_exam
from rlcourse.messages import speaking

BOX = re.compile(r"\{1:(NUMERICAL|MULTICHOICE):([^}]*)\}")


def quiz(out, *arguments, language="en"):
    """Each category's path, and its questions."""
    assert main(["quiz", *arguments, "--out", str(out), "--lang", language]) == 0
    categories = {}
    for question in ElementTree.parse(out).getroot():
        if question.get("type") == "category":
            questions = categories[question.findtext("category/text")] = []
        else:
            questions.append(question)
    return categories


def text(question):
    return question.findtext("questiontext/text")


def answered(box, typed):
    """Whether Moodle takes this answer, and the HTML of its feedback. The first match counts."""
    kind, options = box
    for option in options.split("~"):
        answer, _, feedback = option.removeprefix("=").partition("#")
        if kind == "MULTICHOICE" or answer == "*":
            matches = answer in (typed, "*")
        else:
            number, tolerance = map(float, answer.split(":"))
            matches = abs(typed - number) <= tolerance + 1e-14 * abs(number)
        if matches:
            return option.startswith("="), unescape(feedback)
    raise AssertionError(f"{typed!r} is not on the menu")


@pytest.mark.parametrize("language", ["en", "bn"])
@pytest.mark.parametrize("name", drills.all_drills())
def test_moodle_would_mark_as_the_drill_does_and_name_each_mistake(name, language, tmp_path):
    seed_file = tmp_path / "q.xml.seed.json"
    seed_file.write_text(json.dumps({"seed": language, "drills": [name]}), encoding="utf-8")
    [questions] = quiz(tmp_path / "q.xml", name, "--versions", "4", language=language).values()
    with speaking(language):
        [(_, problems)] = draw_exam([drills.find(name)], 4, seed_file).questions
        for question, problem in zip(questions, problems, strict=True):
            boxes, right = BOX.findall(text(question)), list(map(plain, problem.answer.values()))
            for box, label, part in zip(boxes, problem.answer, right, strict=True):
                tries = problem.choices.get(label) or [
                    round(part + off, places)
                    for off in (0, 0.0002, -0.003, 0.004, -0.01, 1)
                    for places in (1, 2, 3, 4)
                ]
                assert [answered(box, t)[0] for t in tries] == [same(part, t) for t in tries]
            for mistake, parts in problem.wrong_answers.items():
                typed = [
                    p if p is None or isinstance(p, str) else round(plain(p), 2) for p in parts
                ]
                told = [
                    answered(b, t)[1] for b, t in zip(boxes, typed, strict=True) if t is not None
                ]
                assert mistake.words.say() in unescape("".join(told))
            sentence, *working = problem.steps[-1]
            afterwards = unescape(question.findtext("generalfeedback/text"))
            assert all(line in afterwards for line in (sentence, *working))
            assert text(question).count("<tr>") == len(problem.table)
            files = question.findall("questiontext/file")
            assert [b64decode(file.text).decode() for file in files] == (
                [problem.draw().svg] if problem.draw else []
            )
            assert re.findall('@@PLUGINFILE@@/(.*?)"', text(question)) == [
                f.get("name") for f in files
            ]


def test_the_answer_is_that_of_the_numbers_shown(tmp_path):
    [questions] = quiz(tmp_path / "q.xml", "episode_return", "--versions", "12").values()
    for shown in map(text, questions):
        gamma = float(re.search(r"γ\s=\s(0\.\d)", shown)[1])
        rewards = map(float, re.findall(r"<td>([-+]?\d+)</td>", shown.replace("−", "-")))
        total = sum(reward * gamma**move for move, reward in enumerate(rewards))
        assert answered(BOX.findall(shown)[0], total)[0]


def test_each_drill_has_one_category_of_different_versions(tmp_path):
    categories = quiz(tmp_path / "week.xml", "one_q_value", "02", "--versions", "50")
    assert [re.sub(r", \w{4}\)|:.*", "", path) for path in categories] == [
        "$course$/top/week (en/one_q_value",
        "$course$/top/week (en/two_sweeps",
    ]
    assert [len(set(map(text, questions))) for questions in categories.values()] == [50, 50]


def test_a_file_keeps_its_numbers_and_another_has_others(tmp_path):
    def texts(name, versions):
        [questions] = quiz(tmp_path / name, "two_doors", "--versions", versions).values()
        return list(map(text, questions))

    first = texts("a.xml", "3")
    assert texts("a.xml", "5")[:3] == first != texts("b.xml", "3")
    seed = json.loads((tmp_path / "a.xml.seed.json").read_bytes())["seed"]
    assert seed.encode() not in (tmp_path / "a.xml").read_bytes()


def test_a_mistakes_words_stay_text_inside_a_box():
    words = r"Is x <b ~ {1} #2 & y? \ "
    question = _question("q", Problem({}, "", {"x": Fraction(2)}, [], [Mistake("m", words, [3])]))
    [box] = BOX.findall(text(question))
    feedback = answered(box, 3)[1]
    assert "<" not in feedback and unescape(feedback) == words


def test_the_width_of_a_box_says_nothing_of_its_answer(tmp_path):
    categories = quiz(tmp_path / "q.xml", "01-03", "--versions", "5").values()
    boxes = [box for questions in categories for q in questions for _, box in BOX.findall(text(q))]
    assert len({max(map(len, re.findall(r"(?:^=|~=?)([^:#~]+)", box))) for box in boxes}) == 1


@pytest.mark.parametrize(
    ("arguments", "out", "says"),
    [
        (["two_door"], "q.xml", "Did you mean 'two_doors'"),
        (["q_value"], "q.xml", "is an exercise"),
        (["two_doors", "--versions", "501"], "q.xml", "from 1 to 500"),
        (["loop_kind"], "q.xml", "holds another exam (two_doors)"),
        (["two_doors"], "mine.xml", "would be lost"),
        (["two_doors"], "", "ends in .xml"),
        (["two_doors"], "/", "ends in .xml"),
        (["two_doors"], "mine.xml/q.xml", "is a file, and not a folder"),
        (["3"], "new.xml", "Give two digits"),
        (["01-99"], "new.xml", "Give two digits"),
        (["02-bellman-update"], "new.xml", "Give two digits"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_no_file(arguments, out, says, tmp_path, capsys):
    quiz(tmp_path / "q.xml", "two_doors", "--versions", "2")
    (tmp_path / "mine.xml").write_bytes(b"<quiz/>")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(["quiz", *arguments, "--out", str(tmp_path / out)]) == 2
    assert says in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
