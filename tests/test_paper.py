"""`rlcourse paper`: its versions, its key, and the pages that a browser prints."""

import json
import re
from html import unescape

import pytest

from rlcourse.bank import drills
from rlcourse.cli import main


def paper(out, *arguments, language="en"):
    assert main(["paper", *arguments, "--out", str(out), "--lang", language]) == 0
    return [(out / f"{name}-{language}.html").read_text("utf-8") for name in ("papers", "key")]


def numbers(text):
    return [float(x.replace("−", "-")) for x in re.findall(r"−?\d+(?:\.\d+)?", text)]


def cells(html):
    return numbers(" ".join(re.findall("<td>(.*?)</td>", html)))


def test_the_key_answers_the_questions_as_they_are_printed(tmp_path):
    papers, key = paper(tmp_path, "episode_return", "episode_return", "--versions", "12")
    questions = re.findall('<article class="question">.*?</article>', papers)
    answers = [numbers(found)[0] for found in re.findall("<b>G = (.*?)</b>", key)]
    assert len({re.sub("<b .*?</b>", "", question) for question in questions}) > 20
    for question, answer in zip(questions, answers, strict=True):
        gamma = numbers(re.search(r"γ\s=\s(0\.\d)", question)[1])[0]
        assert answer == pytest.approx(sum(r * gamma**k for k, r in enumerate(cells(question))))
    assert cells(key)[1::2] == answers[::2] + answers[1::2]  # the tables on the first page
    assert "working" not in papers.partition("</style>")[2].replace("Show your working", "")


def test_neighbours_never_share_an_answer(tmp_path):
    _, key = paper(tmp_path, "loop_kind", "--versions", "60")
    answers = re.findall("<b>L = (.*?)</b>", key)
    assert len(answers) == 60
    assert all(a != b for a, b in zip(answers, answers[1:], strict=False))


def test_a_folder_keeps_its_numbers_and_another_folder_has_others(tmp_path):
    first = paper(tmp_path / "a", "02", "--versions", "2")
    assert paper(tmp_path / "a", "02", "--versions", "2") == first
    more, _ = paper(tmp_path / "a", "02", "--versions", "3", language="bn")
    assert cells(more)[: len(cells(first[0]))] == cells(first[0])
    assert cells(paper(tmp_path / "b", "02", "--versions", "2")[0]) != cells(first[0])
    assert json.loads((tmp_path / "a/exam.json").read_bytes())["seed"] not in first[0]


def test_a_released_folder_keeps_its_numbers(tmp_path):
    stored = {"seed": "0123456789abcdef", "drills": ["one_q_value", "slippery_move"]}
    (tmp_path / "exam.json").write_text(json.dumps(stored), encoding="utf-8")
    _, key = paper(tmp_path, *stored["drills"], "--versions", "3")
    assert re.findall("<b>Q = (.*?)</b>", key) == ["8.48", "1.84", "0.15", "2.1", "5.14", "−4.24"]


def test_every_page_of_a_key_says_its_version_and_number(tmp_path):
    _, key = paper(tmp_path, "01", "--versions", "2")
    headings = re.findall(r"<section.*?<b>Key · Version (.*?)</b><small>\w+ · page (.*?)<", key)
    assert headings == [("1–2", "1 of 1"), *((v, f"{n} of 2") for v in "12" for n in "12")]
    assert len(headings) == key.count("<section")


def test_a_key_names_mistakes_in_words(tmp_path):
    _, key = paper(tmp_path, "one_q_value", language="bn")
    assert "done_ignored" not in key
    for mistake in drills.find("one_q_value").problem(0).mistakes:
        assert mistake.words.by_language["bn"] in unescape(key)


def test_a_slippery_move_explains_walls_and_bumps(tmp_path):
    papers, _ = paper(tmp_path, "slippery_move")
    assert "is a wall" in papers and "stays where it is" in papers


def test_a_title_stays_text(tmp_path):
    for page in paper(tmp_path, "two_doors", "--title", "<script>CSE & co"):
        assert "<script>" not in page and "<script>CSE & co" in unescape(page)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["two_door"], "Did you mean 'two_doors'"),
        (["q_value"], "is an exercise"),
        (["two_doors", "--versions", "0"], "from 1 to 500"),
        (["two_doors", "--versions", "9999999"], "from 1 to 500"),
        (["01-12", "01-12"], "at most 40"),
        (["loop_kind"], "holds another exam (two_doors)"),
    ],
)
def test_a_refusal_names_its_cause_and_loses_no_key(tmp_path, capsys, arguments, says):
    _, key = paper(tmp_path, "two_doors")
    assert main(["paper", *arguments, "--out", str(tmp_path)]) == 2
    assert says in capsys.readouterr().err
    assert (tmp_path / "key-en.html").read_text("utf-8") == key


def test_each_sheet_prints_as_one_a4_page_in_the_courses_own_font(chromium, tmp_path):
    tallest = ["loop_kind", "loop_kind", "slippery_move", "first_priority"]
    papers, _ = paper(tmp_path, *tallest, *drills.all_drills(), "--versions", "2", language="bn")
    page = chromium.new_page()
    page.goto((tmp_path / "papers-bn.html").as_uri())
    printed = page.pdf(prefer_css_page_size=True)
    sizes = re.findall(rb"/MediaBox \[0 0 (\d+)\S* (\d+)", printed)
    assert len(sizes) == papers.count('class="sheet"') and len(sizes) % 4 == 0
    assert set(sizes) <= {
        (width, height) for width in (b"594", b"595") for height in (b"841", b"842")
    }
    assert b"NotoSansBengali" in printed


@pytest.mark.parametrize("versions", ["1", "15", "35"])
def test_each_page_of_a_key_prints_as_one(versions, chromium, tmp_path):
    tallest = ["first_priority"] * 6 + ["greedy_choice"] * 2
    others = drills.all_drills() if versions == "1" else []
    _, key = paper(tmp_path, *tallest, *others, "--versions", versions, language="bn")
    page = chromium.new_page()
    page.goto((tmp_path / "key-bn.html").as_uri())
    assert page.pdf(prefer_css_page_size=True).count(b"/MediaBox") == key.count("<section")
