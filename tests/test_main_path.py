"""A lesson's main path is light, keeps the reader busy, and gives no answer away."""

import re
from functools import cache

import pytest
from main_path import FOLD, SOURCES, cells_of, main_path, terms, words

from rlcourse.bank import predictions

LESSONS = sorted(path.stem for path in SOURCES.glob("[0-9]*.md"))
ANSWERED_BY_THE_REPLY_ALONE = {"one-backup", "fifth-return", "one-update"}
COINCIDENCES = {"08-gamma-one/stiffer-door"}  # the prose has its number, for another reason
each_lesson = pytest.mark.parametrize("lesson", LESSONS)
main_path = cache(main_path)


@each_lesson
def test_it_has_at_most_1600_words_and_8_new_terms(lesson):
    earlier = [cell for other in LESSONS if "01" < other < lesson for cell in main_path(other)]
    assert sum(map(words, main_path(lesson))) <= 1600
    assert len(terms(main_path(lesson)) - terms(earlier)) <= 8


@each_lesson
def test_there_is_something_to_do_at_least_every_600_words(lesson):
    read = 0
    for cell in main_path(lesson):
        read = 0 if re.search(r"rl\.(predict|drill|explore)\(", cell.source) else read + words(cell)
        assert read <= 600, cell.source


@pytest.mark.parametrize("lesson", ["04-policy", "05-slip"])
def test_the_gentle_order_needs_nothing_from_lesson_03(lesson):
    for cell in main_path(lesson):
        assert not re.search("(?i)lesson 03|contraction|fixed point|max norm|bound", cell.source)


@pytest.mark.parametrize("lesson", LESSONS[1:])  # lesson 00 asks first, and teaches afterwards
@pytest.mark.parametrize("language", ["en", "bn"])
def test_the_prose_that_explains_a_predictions_answer_is_folded(lesson, language):
    """JupyterLab shows all prose at once. It has no outputs until a cell is run."""
    cells = cells_of(lesson, language)
    for place, cell in enumerate(cells):
        if name := cell.metadata.get("rlcourse", {}).get("prediction"):
            below = [c.source for c in cells[place + 1 :] if c.cell_type == "markdown"][:2]
            in_view = re.sub(FOLD.format("[^<]*"), "", below[0])
            right = next(a.value for a in predictions.find(name).answers if not a.mistake)
            if isinstance(right, float | int) and abs(right) > 2 and name not in COINCIDENCES:
                assert not re.search(rf"(?<![\d.]){abs(right)}(?!\.?\d)", in_view), name
            if name.split("/")[1] not in ANSWERED_BY_THE_REPLY_ALONE:
                assert "<details>" in "".join(below), name
