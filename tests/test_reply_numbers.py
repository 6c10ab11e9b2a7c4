"""Every number that a prediction's reply quotes is in its question, or is worked out again."""

import io
import re
from contextlib import redirect_stdout
from functools import cache
from types import SimpleNamespace

import pytest
from main_path import cells_of
from reply_numbers import QUOTED

from rlcourse.bank.predictions import read
from rlcourse.paths import SOURCES

PATHS = {
    f"{path.parents[1].name.split('-')[0]}/{path.stem}": path
    for path in sorted(SOURCES.glob("*/predictions/*.toml"))
}
COUNTING = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
IN_WORDS = {word: n for n, word in enumerate(COUNTING, 2)} | {"twice": 2, "about a dozen": 12}
ROUGH = {"about a dozen": 2}  # how far such a number may be off


def numbers_in(*texts):
    """Each number in any language of these texts, without its sign, and how far it may be off."""
    text = " ".join(said for words in texts if words for said in words.by_language.values())
    text = re.sub(r"(lessons?|part|পাঠ|অংশ) \d+|`.*?`", "", text.lower())
    found = {
        float(digits.replace(",", "")): 0.5 * 10 ** -len(digits.partition(".")[2])
        for digits in re.findall(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?", text)
    }
    said = [word for word in IN_WORDS if re.search(rf"\b{word}\b", text)]
    return {IN_WORDS[word]: ROUGH.get(word, 0.5) for word in said} | found


@cache
def names_after(lesson):
    """For each of its predictions, the names that the lesson has made before it asks the next."""
    names, after, asked = {}, {}, None
    for cell in cells_of(lesson):
        is_widget = re.match(r"rl\.(predict|drill|explore)\(", cell.source)
        skipped = {"needs-computer", "raises-exception"} & set(cell.metadata.get("tags", []))
        asked = cell.metadata.get("rlcourse", {}).get("prediction", asked)
        if cell.cell_type == "code" and not (is_widget or skipped):
            with redirect_stdout(io.StringIO()):
                exec(cell.source.replace('rl.set_language("en")', ""), names)
        after[asked] = SimpleNamespace(**names)
    return after


@pytest.mark.parametrize("name", PATHS)
def test_the_numbers_in_the_replies_are_right(name):
    prediction, lesson = read(PATHS[name]), PATHS[name].parents[1].name
    quoted = numbers_in(prediction.otherwise, *(answer.reply for answer in prediction.answers))
    given = numbers_in(prediction.question)
    claimed = {number: slack for number, slack in quoted.items() if number not in given}
    worked = []
    if name in QUOTED:
        worked = QUOTED[name](names_after(lesson)[f"{lesson}/{PATHS[name].stem}"])
    assert [n for n in claimed if not any(abs(n - x) < claimed[n] for x in worked)] == [], worked
    assert [x for x in worked if not any(abs(n - x) < claimed[n] for n in claimed)] == []
