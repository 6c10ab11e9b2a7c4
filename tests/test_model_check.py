"""A model is judged by its behaviour, which crosses from a student's process as plain data."""

import json
import time
from dataclasses import replace

import pytest

import rlcourse as rl
from rlcourse import bank
from rlcourse.checks import examine
from rlcourse.checks.attempt import attempt
from rlcourse.checks.compare import same
from rlcourse.checks.explain import explain
from rlcourse.checks.judge import judge
from rlcourse.checks.model import MOVES, Behaviour
from rlcourse.checks.model_difference import first_difference
from rlcourse.checks.plain_data import Other, from_json, to_json


def sent(value):
    return from_json(json.loads(json.dumps(to_json(value))))


def test_a_world_arrives_as_its_best_totals():
    assert sent(rl.chain(4, prize=10, left_prize=1)) == Behaviour((1.0, *[10.0] * (MOVES - 1)))


def test_names_and_split_outcomes_do_not_matter_but_timing_does():
    coin = rl.MDP.from_table({"a": {"toss": [(0.5, "a", 2), (0.5, "a", 0)]}})
    steady = rl.MDP.from_rules(0, lambda s: [7], lambda s, a: [(1, 1 - s, 1)])
    late = rl.MDP.from_rules(0, lambda s: [7], lambda s, a: [(1, 1 - s, 2 * s)])
    assert same(sent(coin), sent(steady))
    assert not same(sent(coin), sent(late))
    assert not same(sent(coin), list(sent(coin).totals))


@pytest.mark.parametrize("totals", [[], [1.0], ["1"] * MOVES, [[1.0]] * MOVES, 3, None])
def test_ill_formed_totals_are_no_model(totals):
    assert isinstance(from_json({"model": totals}), Other)


def rickshaw(**changes):
    """A learner's model in their own names, with some moves replaced, added or (None) left out."""

    def answer(fare, wear, repair):
        table = {
            "ভালো": {"ride": [(wear, "ভাঙা", fare), (1 - wear, "ভালো", fare)]},
            "ভাঙা": {"ride": [(1, "ভাঙা", fare / 2)], "mend": [(1, "ভালো", -repair)]} | changes,
        }
        table["ভাঙা"] = {action: move for action, move in table["ভাঙা"].items() if move}
        return rl.MDP.from_table(table, "ভালো")

    return answer


@pytest.mark.parametrize(
    ("changes", "action", "says"),
    [
        ({"mend": [(1, "ভালো", -13)]}, "mend", "mean reward is not"),
        ({"mend": [(0.5, "ভালো", -40), (0.5, "ভাঙা", -40)]}, "mend", "what follows it is not"),
        ({"mend": [(1, "ভালো", -40, True)]}, "mend", "ends after this move"),
        ({"mend": None}, "ride", "Is an action missing"),
        ({"sell": [(1, "ভাঙা", 77)]}, "sell", "Should this action be allowed"),
    ],
)
def test_a_wrong_model_is_shown_where_it_parts_from_the_story(changes, action, says):
    assert examine(bank.find("rickshaw"), rickshaw()).passed
    told = explain(examine(bank.find("rickshaw"), rickshaw(**changes)))
    assert f"first parts from the story at outcomes('ভাঙা', '{action}')" in told
    assert says in told
    assert "    outcomes('ভালো', 'ride')" in told


@pytest.mark.parametrize("name", ["rickshaw", "potato_store", "paddy_field", "flower_stall"])
def test_every_known_wrong_model_is_shown_a_place(name):
    exercise, shown = bank.find(name), 0
    case = exercise.fixed_cases[1].values()
    story = exercise.reference(*case)
    for mistake in exercise.mistakes:
        for model in (wrong(*case) for wrong in exercise.wrong_functions(mistake)):
            if Behaviour.of(story).first_difference(Behaviour.of(model)):
                assert first_difference(story, model), mistake
                shown += 1
    assert shown > 8


@pytest.mark.parametrize("world", [[], [3], [{"world": 1}], [{"known": 0}], [{"grid": []}], [{}]])
def test_a_model_whose_rules_arrive_ill_formed_is_still_explained(world):
    exercise = bank.find("rickshaw")
    cases = exercise.fixed_cases
    attempts = [replace(a, world=world) for a in attempt(exercise, rickshaw(mend=None), cases)]
    assert "your model:" in explain(judge(exercise, cases, attempts))


def test_a_right_but_exponential_recursion_is_told_that_it_is_too_slow():
    def worth(offers, days):
        return sum(max(x, worth(offers, days - 1)) for x in offers) / len(offers) if days else 0

    def loops(offers, days):
        while not days:
            pass
        return loops(offers, days - 1)

    exercise = bank.find("bicycle_worth")
    cases = exercise.fixed_cases[:4] + exercise.fixed_cases[-1:]
    slow, endless = (
        explain(judge(exercise, cases, attempt(exercise, answer, cases, seconds=0.5)))
        for answer in (worth, loops)
    )
    assert "too slow" in slow and "worth calls itself" in slow and "stopping test" not in slow
    assert "stopping test" in endless and "calls itself" not in endless


@pytest.mark.filterwarnings("error")
def test_a_loop_is_stopped_when_its_time_runs_out_as_a_generator_is_closed():
    def loops(offers, days):
        for _ in range(3):
            any(time.sleep(0.1) is None for _ in offers)

    exercise = bank.find("bicycle_worth")
    assert attempt(exercise, loops, exercise.fixed_cases, seconds=0.05)[0].problem == "endless"
