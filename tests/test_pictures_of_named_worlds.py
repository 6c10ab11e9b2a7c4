"""A world with names can be read: on a phone, in either language, and to its last state."""

import re
from itertools import combinations, product
from xml.etree import ElementTree

import numpy as np
import pytest

import rlcourse as rl
from rlcourse.messages import speaking
from rlcourse.plots.picture import font_face
from rlcourse.plots.svg import wrapped

WORDS = {
    "en": (["workday", "holiday", "hartal"], ["rest", "drive to the market", "repair"]),
    "bn": (["কাজের দিন", "ছুটির দিন", "হরতাল"], ["বিশ্রাম", "গাড়ি নিয়ে হাটে যাওয়া", "মেরামত"]),
}


def world_of(states, actions, fan=2, ends=0):
    """Random rules over these names. The last `ends` states have no actions."""
    rng, states = np.random.default_rng(0), list(states)

    def outcomes():
        targets = rng.choice(len(states), min(fan, len(states)), replace=False)
        return [(1 / len(targets), states[t], int(rng.integers(-900, 900))) for t in targets]

    table = {state: {action: outcomes() for action in actions} for state in states}
    return rl.MDP.from_table(table | {state: {} for state in states[len(states) - ends :]})


def worlds(language):
    days, actions = WORDS[language]
    sentence, long_word = " ".join([*days, *actions]), "".join([*days, *actions]).replace(" ", "")
    return {
        "one state": world_of(days[:1], actions),
        "two states": world_of(days[:2], actions),
        "six pairs": world_of(product(range(3), days[:2]), actions),
        "an end": world_of([*days, *actions], actions, ends=1),
        "twelve states": world_of(product(range(4), days), actions, fan=3),
        "sentences": world_of([f"{sentence} {n}" for n in range(3)], [sentence, actions[0]]),
        "no spaces": world_of([f"{long_word}{n}" for n in range(14)], [long_word, actions[0]]),
        "many outcomes": world_of(range(10, 20), actions, fan=9),
        "many words": world_of([f"{day} {n}" for day in days for n in range(40)], actions),
        "a stock": world_of(range(1, 61), range(25)),
        "fractions": world_of([n / 7 for n in range(30)], [0.125, -1234.5]),
        "large numbers": world_of(range(10**6, 10**6 + 20000, 1000), [10**5, 10**6]),
        "a number and a word": world_of(product(range(9), days), actions),
        "a word and a number": world_of(product(days, range(30)), actions),
        "two words": world_of(product([*days, *actions], [*actions, *days]), actions),
        "three parts": world_of(product(range(6), days, range(8)), actions),
        "truths": world_of(product([True, False], repeat=5), [True, False]),
        "mixed kinds": world_of([None, 3, (1, 2), days[0], *range(5, 16)], actions),
        "many actions": world_of(range(1, 15), [f"{actions[1]} {n}" for n in range(20)]),
        "no names": rl.MDP.from_arrays(np.full((3, 4, 4), 0.25), np.arange(12).reshape(4, 3)),
    }


def words_in(picture):
    return [e.text for e in ElementTree.fromstring(picture.svg).iter() if e.tag.endswith("text")]


def test_a_result_shows_only_its_policys_moves_and_a_world_shows_all():
    table = {
        "low": {"wait": [(1, "low", 1)], "recharge": [(0.75, "high", 0), (0.25, "flat", -3)]},
        "high": {"search": [(1, "low", 9)]},
        "flat": {},
    }
    world = rl.MDP.from_table(table)
    result = rl.solve(world, 0.9)
    assert words_in(result.draw())[:5] == [
        "▸ low",
        f"{result.value('low'):.2f}",
        "recharge",
        "75%: 0 → high",
        "25%: -3 → flat",
    ]
    assert "wait" not in words_in(result.draw()) and "(over)" in words_in(result.draw())
    assert "wait" in words_in(rl.draw(world))
    assert "▸ <b> & co" in words_in(rl.draw(rl.MDP.from_table({"<b> & co": {}})))


def test_a_picture_with_no_graph_says_why_and_its_pages_hold_every_state():
    result = rl.solve(worlds("en")["many words"], 0.9)
    shown = " ".join(words_in(result.draw()))
    assert "There is no graph" in shown and "up to page=3" in shown
    pages = [word for page in (1, 2, 3) for word in words_in(result.draw(page=page))]
    assert [word for word in pages if word in result.world.states] == list(result.world.states)


def test_the_reader_chooses_the_parts_of_a_map():
    result = rl.solve(worlds("en")["three parts"], 0.9)
    words = words_in(result.draw(map_of=(1, 0), fixed={2: 5}))
    assert words[0] == "state = (column, row, 5)"
    for day in WORDS["en"][0]:
        cells = words[words.index(day) - 6 : words.index(day)]
        letters = {name: words[words.index(name) - 1] for name in WORDS["en"][1]}
        assert cells == [letters[result.action((n, day, 5))] for n in range(6)]
    example = re.search(r"result\.draw\(.*?}\)", " ".join(words_in(result.draw())))[0]
    assert words_in(eval(example))[0] == "state = (row, hartal, column)"


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"page": 4}, "page"),
        ({"map_of": (0, 3)}, "numbered 0 to 2"),
        ({"map_of": (1, 1)}, "different parts"),
        ({"map_of": (0, 1), "fixed": {1: "hartal"}}, "not fixed"),
        ({"fixed": (2, 5)}, "is a dictionary"),
        ({"fixed": {1: "Friday"}}, "No state"),
    ],
)
def test_a_bad_choice_is_refused(options, says):
    with pytest.raises(ValueError, match=says):
        rl.solve(worlds("en")["three parts"], 0.9).draw(**options)


def test_wrapping_loses_no_letter_and_keeps_a_conjunct_whole():
    lines = wrapped("রাষ্ট্রবিজ্ঞানশিক্ষা" * 3, 30)
    assert "".join(lines) == "রাষ্ট্রবিজ্ঞানশিক্ষা" * 3 and len(lines) > 6
    assert not any(line.endswith("্") or line[0] in "্ািে" for line in lines)


@pytest.mark.parametrize("language", WORDS)
def test_no_label_is_cut_or_overlaps_another_on_a_phone(chromium, language):
    page = chromium.new_page(viewport={"width": 390, "height": 800})
    edges = """all => all.map(e => e.getBoundingClientRect()).map(
        box => [box.left, box.right, box.top + box.height / 5, box.bottom - box.height / 5])"""
    for name, world in worlds(language).items():
        with speaking(language):
            picture = rl.solve(world, 0.9).draw()
        page.set_content(f"<style>body{{margin:0}}{font_face()}</style>{picture.svg}")
        page.evaluate("document.fonts.ready")
        words, boxes = words_in(picture), page.locator("text").evaluate_all(edges)
        assert picture.width <= 390 and not any(word.endswith("…") for word in words if word), name
        for word, (left, right, _, bottom) in zip(words, boxes, strict=True):
            assert left >= 0 and right <= picture.width + 1 and bottom <= picture.height, (
                name,
                word,
            )
        for (one, a), (other, b) in combinations(zip(words, boxes, strict=True), 2):
            assert not (a[0] < b[1] and b[0] < a[1] and a[2] < b[3] and b[2] < a[3]), (
                name,
                one,
                other,
            )


def test_a_map_gives_no_action_to_a_state_that_the_policy_leaves_out():
    world = world_of(product(range(4), range(4)), ["wait", "go"])
    policy = np.where(np.arange(16) < 6, np.nan, 1)
    letters = re.findall(r">([WG])</text>", rl.draw(world, policy=policy, map_of=(0, 1)).svg)
    assert letters == ["G"] * (10 + 1)  # and one in the key
