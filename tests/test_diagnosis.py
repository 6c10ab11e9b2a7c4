"""Two mistakes are named together, no cause is invented, and any plain form is accepted."""

import re
from dataclasses import replace

import numpy as np
import pytest
from variants import Edited

import rlcourse as rl
from rlcourse import bank
from rlcourse.checks import examine
from rlcourse.checks.exercise import Exercise
from rlcourse.checks.explain import explain
from rlcourse.checks.mistake import Mistake

IGNORES_DONE = "0.0 if done else V[next_state]", "V[next_state]"


def edited(name, *edits):
    return Edited(*edits).answer(name)


def verdict_on(name, answer):
    return examine(bank.find(name), answer, seed=1)


@pytest.mark.parametrize(
    ("name", "edits", "named"),
    [
        (
            "q_value",
            [IGNORES_DONE, ("* (reward + gamma * future)", "* reward + gamma * future")],
            "unweighted_future done_ignored",
        ),
        (
            "q_learning_update",
            [("reward if done else ", ""), ("Q[next_state].max()", "Q[next_state, action]")],
            "same_action done_ignored",
        ),
        (
            "sweep_until_settled",
            [("np.abs(new - V)", "(new - V)"), ("V, sweeps\n", "sweeps, V\n")],
            "no_abs swapped",
        ),
        ("settle_any_gamma", [("(2 * gamma)", "2 * gamma")], "brackets"),
        (
            "settle_any_gamma",
            [("(2 * gamma) if gamma < 1 else epsilon", "gamma")],
            "no_half zero_threshold",
        ),
        (
            "sweeps_needed",
            [("math.ceil", "int"), ("gamma == 0", "False")],
            "rounded_down gamma_zero",
        ),
        ("expected_moves", [("+= probability", "= probability")], "overwritten"),
        ("policy_values", [("+= probability * reward", "= reward")], "reward_overwritten"),
        (
            "policy_values",
            [("P[state, after]", "P[after, state]"), ("gamma * P", "0.9 * P")],
            "transposed fixed_gamma",
        ),
        (
            "fitted_step",
            [("lstsq(features, targets)[0]", "solve(features, targets)")],
            "not_solved",
        ),
        ("state_parts", [("tuple(reversed(parts))", "parts.reverse()")], "nothing"),
        ("obstacle_step", [("(0, 1)]", "(1, 1)]")], "only_when"),
        ("q_value", [("next_state, reward", "reward, next_state")], "outcome_order"),
        ("q_value", [("outcomes(state, action)", "outcomes[state][action]")], "square_brackets"),
        ("sweep", [("range(world.n_states)", "world.n_states")], "number_for_list"),
        ("bound_after_sweep", [(".max()", ".max")], "not_called"),
        ("q_value", [("return total", "return total * 3 + 1")], ""),
    ],
)
def test_exactly_these_mistakes_are_named(name, edits, named):
    with pytest.raises(AssertionError) as caught:
        rl.check(name, edited(name, *edits))
    assert sorted(caught.value.mistakes) == sorted(named.split())


def test_a_fixed_hundred_sweeps_is_not_the_expected_length():
    def hundred(world, policy):
        N = np.zeros(world.n_states)
        for _ in range(100):
            for s in np.flatnonzero(~world.terminal):
                N[s] = 1 + sum(
                    p * N[t] for p, t, _, done in world.outcomes(s, policy[s]) if not done
                )
        return N

    assert verdict_on("expected_moves", hundred).named == ["stopped_early"]


def test_a_table_with_its_parts_swapped_is_not_told_about_brackets():
    assert verdict_on("tight_world", [[[(1.0, 15, 0, False)]]]).named == ["reward_for_next_state"]
    assert verdict_on("tight_world", [[(1.0, 0, 15, False)]]).named == ["levels"]


@pytest.mark.parametrize(
    ("name", "answer", "passes"),
    [
        ("divergence_gamma", "17/20", True),
        ("divergence_gamma", "85%", True),
        ("divergence_gamma", "20/17", False),
        ("divergence_gamma", "1/0", False),
        ("divergence_gamma", "0,850", False),
        ("sweep_count", "১,১৪৬", True),
        ("sweep_count", "11,46", False),
        ("cost_estimate", "80,16,00,000", True),
        ("chain_value", np.array([7.29]), True),
        ("costly_wall", "(০, ২)", True),
        ("world_kinds", {"B": "falls", "A": "many", "C": "rises", "D": "unique"}, True),
        ("world_kinds", {"B": "many", "A": "falls", "C": "rises", "D": "unique"}, False),
        ("tight_world", {"A": {"stay": [(1, "A", 15, False)]}}, True),
        ("tight_world", {"A": {"stay": [(1, "B", 15, False)]}}, False),
        ("table_gigabytes", ["1,920", "0.043"], True),
    ],
)
def test_a_typed_value_is_read_as_it_is_meant(name, answer, passes):
    assert verdict_on(name, answer).passed == passes


@pytest.mark.parametrize("name", ["sweep", "greedy_policy", "settled_policy", "ending_policy"])
@pytest.mark.parametrize("form", [lambda V: dict(enumerate(V)), lambda V: np.array(V)[:, None]])
def test_a_dictionary_by_state_and_a_column_pass(name, form):
    right = edited(name)
    assert verdict_on(name, lambda *case: form(right(*case))).passed


def test_a_failing_sweep_shows_one_states_rules_and_a_working_that_adds_up():
    text = explain(verdict_on("sweep", edited("sweep", ("max(", "min("))))
    assert set(re.findall(r"outcomes\((\d), \d\)", text)) == {"0"}
    sums = re.findall(r"Q\(0, \d\) = (.*) = (.*)", text)
    assert len(sums) == 2
    for terms, total in sums:
        assert eval(terms.replace("×", "*")) == pytest.approx(float(total))


def test_an_exercise_can_be_written_with_plain_strings_and_lists():
    late = Mistake("late", "The {first} reward counts in full.", lambda r, g: g * r / (1 - g))
    exercise = Exercise(
        "forever", 2, lambda r, g: r / (1 - g), [(1, 0.5), (3, 0.8)], [late], "Sum it."
    )
    exercise = replace(exercise, points=5)
    assert exercise.fixed_cases[1] == {"r": 3, "g": 0.8}
    assert [hint.say() for hint in exercise.hints] == ["Sum it."]
    assert "The {first} reward" in explain(examine(exercise, lambda r, g: r / (1 - g) - r))
    with pytest.raises(ValueError, match="does not fit"):
        replace(exercise, cases=[(1, 2, 3)]).draw()
