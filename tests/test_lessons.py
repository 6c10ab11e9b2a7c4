"""The lessons' predictions are right and fair, and their recaps point to code that exists."""

import inspect
import re
from collections import Counter
from operator import attrgetter
from pathlib import Path

import numpy as np
import pytest

import rlcourse as rl
from rlcourse.bank.predictions import read
from rlcourse.explorers.ruin import life
from rlcourse.messages import LANGUAGES, speaking

ROOT = Path(__file__).parent.parent
SOURCES = sorted((ROOT / "notebooks" / "src").glob("*.md"))
LESSONS = [source for source in SOURCES if source.name[0].isdigit()]


@pytest.fixture(scope="module")
def predictions():
    paths = ROOT.glob("exercises/src/*/predictions/*.toml")
    return {f"{path.parents[1].name.split('-')[0]}/{path.stem}": read(path) for path in paths}


@pytest.fixture(scope="module")
def choices(predictions):
    return [prediction for prediction in predictions.values() if prediction.choices]


def right_one(prediction):
    return next(answer for answer in prediction.answers if not answer.mistake)


def until_settled(world, gamma, start=None):
    steps = []
    for step in rl.value_iteration(world, gamma, start):
        steps.append(step)
        if step.change < 1e-6:
            break
    return steps


def right_numbers():
    """What each prediction that asks for a number should have, worked out by the package."""
    grid, free = rl.gridworld(), rl.gridworld(step_reward=0)
    steps = until_settled(grid, 0.9)
    ties = rl.best_actions(grid, steps[-1].values, 0.9)[~grid.terminal].sum(axis=1) > 1
    rickshaw = rl.MDP.from_table(
        [
            [[(0.5, 0, 13, False), (0.5, 1, 13, False)], [(1, 0, -5, False)]],
            [[(1, 1, 2, False)], [(1, 0, -5, False)]],
        ]
    )
    waiting_room = rl.MDP.from_table([[[(1, 0, 0, False)], [(1, 0, 5, True)]]])
    first_tie = rl.greedy(free, until_settled(free, 1)[-1].values, 1)

    def work(side):
        room = rl.gridworld(["." * (side - 1) + "G"] + ["." * side] * (side - 1))
        return until_settled(room, 0.99)[-1].backups

    def door_sweeps(p):
        door = rl.MDP.from_table([[[(p, 0, -1, True), (1 - p, 0, -1, False)]]])
        return len(until_settled(door, 1))

    return {
        "00/a-lottery": np.average([50, 10], weights=[0.2, 0.8]),
        "00/three-halvings": np.log(0.125) / np.log(0.5),
        "01/straight-walk": rl.solve(rl.chain(5, 100), 0.8).values[0],
        "02/one-backup": max(-1 + 0.9 * value for value in (5, 2, 0, -3)),
        "02/first-sweep": (steps[0].values > 0).sum(),
        "02/far-corner": steps[1].values[grid.state(3, 0)],
        "02/how-many-sweeps": len(steps),
        "03/whole-sweeps": np.argmax(rl.bounds.error_after(np.arange(200), 100, 0.9) <= 0.01),
        "04/how-many-ties": ties.sum(),
        "05/stay-put": sum(p for p, at, *_ in rl.gridworld(slip=0.2).outcomes(0, 0) if at == 0),
        "06/double-the-side": work(20) / work(10),
        "07/one-repair": rl.q_values(rickshaw, rl.evaluate(rickshaw, [0, 0], 0.9), 0.9)[1, 1],
        "08/stiffer-door": door_sweeps(0.01) / door_sweeps(0.1),
        "08/free-loop": until_settled(waiting_room, 1, [8])[-1].values[0],
        "08/greedy-at-one": rl.evaluate(free, first_tie, 1)[free.state(3, 0)],
        "13/first-month": rl.chance(life(6, 10), lambda _: "uninsured", lambda s: s < 0, horizon=1),
        "14/fifth-return": np.mean([2, 2, 2, 2, 7]),
        "14/one-update": np.mean([2, -1 + 0.9 * max(4, 10)]),
    }


def test_the_right_numbers_are_right(predictions):
    for name, number in right_numbers().items():
        right = right_one(predictions[name])
        assert number == pytest.approx(right.value, abs=right.within or 1e-6), name


def test_the_playground_robot_leaves_the_bridge_at_the_slip_that_the_answer_gives(predictions):
    text = (ROOT / "notebooks" / "src" / "playground.md").read_text("utf-8")
    layout = re.search(r'(?s)bridge = """(.*?)"""', text)[1]
    asked = predictions["playground/bridge-slip"]
    slip = float(asked.choices[right_one(asked).value].by_language["en"][-4:])
    worlds = [rl.gridworld(layout, slip=s, pit_reward=-30) for s in (slip - 0.01, slip)]
    right, up = 3, 0
    assert [rl.solve(world, 0.95).policy[world.start] for world in worlds] == [right, up]


def test_the_right_choice_has_no_usual_place(choices):
    places = Counter(asked.answers.index(right_one(asked)) for asked in choices)
    assert max(places.values()) <= 0.4 * len(choices), places


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("pick", [max, min])
def test_picking_by_length_does_little_better_than_chance(choices, pick, language):
    score = 0
    for asked in choices:
        with speaking(language):
            length = {key: len(words.say()) for key, words in asked.choices.items()}
        lengths = list(length.values())
        if length[right_one(asked).value] == pick(lengths):
            score += 1 / lengths.count(pick(lengths))
    assert score <= 0.4 * len(choices)


@pytest.mark.parametrize("source", LESSONS, ids=lambda source: source.stem)
@pytest.mark.parametrize("opening", ["**In the package.**", "**package-এ কোথায় আছে।**"])
def test_a_recap_points_to_code_that_is_in_the_file_it_names(source, opening):
    [paragraph] = [line for line in source.read_text("utf-8").splitlines() if opening in line]
    pointers = re.findall(r"`rl\.([\w.]+)\?\?`(?=.*?`(rlcourse/[\w/]+\.py)`)", paragraph)
    assert len(pointers) == len(re.findall(r"\w\?\?", paragraph)) > 0
    for name, file in pointers:
        assert Path(inspect.getsourcefile(attrgetter(name)(rl))).match(file), name
