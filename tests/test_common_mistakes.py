"""Each mistake that the checker knows in any exercise, beside an answer that is named as it."""

import math

import numpy as np
import pytest
from variants import run

import rlcourse as rl
from rlcourse.checks import examine
from rlcourse.checks.error_causes import ERROR_CAUSES
from rlcourse.checks.exercise import Exercise
from rlcourse.messages import entry

CASES = [([3.0, -8.0, 5.0], 0.7), ([-2.0, 9.0, 4.0], 0.6), ([7.0, 1.0, -6.0], 0.85)]


def row(V, gamma):
    return [value / 7 + gamma for value in V]


def number(V, gamma):
    return sum(row(V, gamma))


def table(V, gamma):
    return np.outer(V, [1, gamma, 2])


def truth(V, gamma):
    return V[0] > 0


def by_state(V, gamma):
    return dict(enumerate(V))


def each(change):
    return lambda V, gamma: [change(value, gamma) for value in row(V, gamma)]


def spoils(V, gamma):
    result = row(V, gamma)
    V.clear()
    return result


WRONG = {
    "general_mistakes": {
        "input_changed": (row, spoils),
        "fixed_gamma": (row, lambda V, gamma: row(V, 0.9)),
        "one_minus_gamma": (row, lambda V, gamma: row(V, 1 - gamma)),
        "times_gamma": (row, each(lambda x, gamma: x * gamma)),
        "over_gamma": (row, each(lambda x, gamma: x / gamma)),
        "integer_array": (row, each(lambda x, _: int(x))),
        "sign": (row, each(lambda x, _: -x)),
        "rounded": (row, each(lambda x, _: round(x, 1))),
        "power_of_ten": (row, each(lambda x, _: 100 * x)),
        "one_too_large": (row, each(lambda x, _: x + 1)),
        "one_too_small": (row, each(lambda x, _: x - 1)),
        "doubled": (row, each(lambda x, _: 2 * x)),
        "halved": (row, each(lambda x, _: x / 2)),
        "sign_dropped": (row, each(lambda x, _: abs(x))),
        "cut_at_zero": (row, each(lambda x, _: max(x, 0))),
        "reversed_entries": (row, lambda *case: row(*case)[::-1]),
        "sorted": (row, lambda *case: sorted(row(*case))),
        "transposed": (table, lambda *case: table(*case).T),
        "opposite": (truth, lambda *case: not truth(*case)),
    },
    "wrong_form": {
        "empty": (row, lambda *case: []),
        "no_return": (row, lambda *case: None),
        "not_called": (number, lambda V, gamma: np.array(V).sum),
        "an_object": (row, lambda V, gamma: rl.solve(rl.chain(), gamma)),
        "nan": (number, lambda *case: math.nan),
        "infinite": (number, lambda *case: -math.inf),
        "text": (number, lambda *case: f"G = {number(*case)}"),
        "extras": (number, lambda V, gamma: (number(V, gamma), gamma)),
        "dictionary": (row, lambda *case: dict(enumerate(row(*case), 1))),
        "not_a_dictionary": (by_state, row),
        "not_true_or_false": (truth, lambda V, gamma: [value > 0 for value in V]),
        "commas": (number, lambda V, gamma: (V[0], gamma)),
        "one_number": (number, row),
        "only_one": (row, number),
        "unordered": (row, lambda *case: set(row(*case))),
        "extra_axis": (row, table),
        "too_few": (row, lambda *case: row(*case)[1:]),
        "too_many": (row, lambda *case: [*row(*case), 0]),
        "unchanged": (row, lambda V, gamma: V),
        "constant": (number, lambda *case: 4.5),
        "only_when": (number, lambda V, gamma: number(V, gamma) if gamma < 1 else 42),
    },
}
ERRORS = {
    "not_imported": "return math.e",
    "undefined": "return gama",
    "no_value_yet": "total += 1",
    "power": "return gamma ^ 2",
    "none_used": "return V.sort()[0]",
    "square_brackets": "return max[V]",
    "not_called": "return np.array(V).max + 1",
    "round_brackets": "return V(0)",
    "whole_result": "return rl.solve(rl.chain(), gamma)[0]",
    "arguments": "return len(V, gamma)",
    "unpacking": "p, reward = V",
    "number_for_list": "return [state for state in len(V)]",
    "float_index": "return V[gamma]",
    "list_for_array": "return V[0, 1]",
    "list": "return gamma * V",
    "array_truth": "return np.array(V) or 0",
    "not_a_list": "return gamma[0]",
    "no_such_axis": "return np.max(V, axis=1)",
    "list_too_short": "[][0] = 1",
    "past_the_end": "return V[len(V)]",
    "missing_key": "return {}[0]",
    "not_a_key": "return {V: 1}",
    "cannot_change": "tuple(V)[0] = 1",
    "changed_in_loop": "seen = {0}; [seen.add(state + 1) for state in seen]",
    "wrong_container": "V.add(1)",
    "no_such_attribute": "return rl.chain().n_state",
    "row_for_number": "np.zeros(3)[0] = np.array(V)",
    "shapes": "return np.array(V) + np.zeros(2)",
    "singular": "return np.linalg.solve(np.ones((3, 3)), V)",
    "shape_needs_brackets": "return np.zeros(3, 3)",
    "minus_on_booleans": "return -(np.array(V) > 0)",
    "not_a_number": "return float('many')",
    "whole_number_array": "counts = np.arange(3); counts *= gamma",
    "zero_division": "return 1 / (gamma - gamma)",
    "outside_domain": "return log(-gamma)",
    "nothing_to_choose": "return max([])",
    "calls_itself": "return answer(V, gamma)",
    "mixed_kinds": "return V + gamma",
    "no_such_move": "return rl.chain().outcomes(0, 9)",
    "refused": "return rl.q_values(V, rl.chain(), gamma)",
}


def named(reference, answer, cases=CASES):
    return examine(Exercise("answer", 1, reference, cases), answer).named


@pytest.mark.parametrize(
    ("topic", "key"), [(topic, key) for topic in WRONG for key in WRONG[topic]]
)
def test_a_wrong_answer_is_named(topic, key):
    cases = [*CASES, ([1.0, 2.0, 4.0], 1)] if key == "only_when" else CASES
    assert named(*WRONG[topic][key], cases) == [key]


@pytest.mark.parametrize("key", ERRORS)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_an_error_is_explained(key):
    answer = run(f"def answer(V, gamma):\n    {ERRORS[key]}", {"np": np, "rl": rl, "log": math.log})
    assert named(row, answer["answer"]) == [key]


def test_every_one_has_an_example():
    assert set(ERRORS) == {mistake.key for mistake in ERROR_CAUSES}
    for topic, examples in WRONG.items():
        assert set(examples) == set(entry(topic))
