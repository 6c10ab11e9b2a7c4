"""What a learner sees from `check`, `hint` and `progress`."""

import functools
import os
import runpy
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from answers.lesson02 import WRONG_Q, q_value, sweep, sweeping
from hypothesis import given, settings
from hypothesis import strategies as st

import rlcourse as rl
from rlcourse import bank
from rlcourse.bank.shared.backup_mistakes import NO_GAMMA
from rlcourse.checks import NotAttempted, examine
from rlcourse.checks.attempt import attempt
from rlcourse.checks.compare import same
from rlcourse.checks.exercise import Exercise
from rlcourse.checks.explain import explain
from rlcourse.checks.judge import judge
from rlcourse.checks.plain_data import to_plain_data
from rlcourse.messages import say, speaking
from rlcourse.notebook import checking, record


@pytest.fixture(autouse=True)
def a_fresh_kernel():
    checking._hints_given.clear()
    record.forget()


def failure(name, answer):
    with pytest.raises(AssertionError) as caught:
        rl.check(name, answer)
    assert not isinstance(caught.value, NotAttempted)
    return str(caught.value)


def unwritten(*_):
    raise NotImplementedError()


@pytest.mark.parametrize(
    ("name", "answer"),
    [("sweep", unwritten), ("sweep", lambda *_: ...), ("wave_arrival", ...), ("chain_value", None)],
)
def test_not_attempted_is_not_wrong(name, answer):
    with pytest.raises(NotAttempted, match="not attempted"):
        rl.check(name, answer)


def decorated(function):
    @functools.wraps(function)
    def wrapper(*case):
        return function(*case)

    return wrapper


def test_a_decorated_blank_is_still_not_attempted():
    @decorated
    def sweep(*_):
        raise NotImplementedError()

    with pytest.raises(NotAttempted):
        rl.check("sweep", sweep)


def corridor(length, prize, gamma, end=0):
    return [max(prize, 0) * gamma**delay for delay in reversed(range(length - 1))] + [end]


class Corridor:
    def __call__(self, *case):
        return corridor(*case)


def yields(*case):
    yield from corridor(*case)


@pytest.mark.parametrize(
    "answer",
    [
        functools.partial(corridor, end=0.0),
        Corridor(),
        Corridor().__call__,
        decorated(corridor),
        functools.cache(corridor),
        yields,
        lambda *case: map(float, corridor(*case)),
    ],
)
def test_any_kind_of_callable_can_be_right(answer):
    assert examine(bank.find("corridor_values"), answer).passed


def test_a_generator_is_watched_like_any_other_code():
    assert "ZeroDivisionError" in failure("sweep", lambda *_: (1 / 0 for _ in "x"))
    borrowed = failure("sweep", lambda w, V, g: (rl.solve(w, g) for _ in "x"))
    assert "package's own answer" in borrowed


def test_an_answer_may_come_from_the_learners_own_file(tmp_path):
    file = tmp_path / "আমার উত্তর.py"
    file.write_text(
        "def right(rewards, g):\n    return sum(r * g**k for k, r in enumerate(rewards))\n"
        "def wrong(rewards, g):\n    return rewards[99]\n",
        encoding="utf-8",
    )
    answers = runpy.run_path(str(file))
    assert examine(bank.find("discounted_return"), answers["right"]).passed
    assert "return rewards[99]" in failure("discounted_return", answers["wrong"])


def test_a_package_is_not_the_learners_code_wherever_it_was_installed(tmp_path):
    """As by `pip install --user`. Its lines would count against an answer that may not loop."""
    file = tmp_path / "site-packages" / "library.py"
    script = "import sys; from rlcourse.checks import watch; print(watch.is_learners(sys.argv[1]))"
    environment = {**os.environ, "PYTHONPATH": str(file.parent)}
    printed = subprocess.check_output([sys.executable, "-c", script, file], env=environment)
    assert printed.strip() == b"False"


def test_an_unwritten_helper_is_named():
    assert "calls unwritten" in failure("sweep", lambda *case: unwritten(*case))


def test_the_failing_case_is_shown_and_can_be_run_again():
    message = failure("q_value", WRONG_Q["no_gamma"])
    case = rl.last_case()
    assert case[0].n_states == 3
    assert NO_GAMMA.words.say() in message
    wanted, given = q_value(*case), WRONG_Q["no_gamma"](*case)
    assert f"expected {round(wanted, 6)}   yours {round(given, 6)}" in message
    assert failure("q_value", WRONG_Q["no_gamma"]) == message


def test_an_unknown_mistake_gets_no_made_up_diagnosis():
    verdict = examine(bank.find("q_value"), lambda *case: q_value(*case) + 0.5)
    assert (verdict.status, verdict.named) == ("wrong", [])


@pytest.mark.parametrize(
    "form",
    [list, tuple, np.float32, lambda V: np.round(V, 6), lambda V: [Fraction(v) for v in V]],
)
def test_every_form_of_a_right_answer_passes(form, capsys):
    rl.check("sweep", lambda *case: form(sweep(*case)))
    assert capsys.readouterr().out.startswith("✓ sweep")


@pytest.mark.parametrize(
    ("form", "says"),
    [
        (lambda V: np.array([V, V]), "shape"),
        (lambda V: V[0], "expected ["),
        (lambda V: V[:-1], "should have 3 entries, but yours has 2"),
        (lambda V: dict(enumerate(V, 1)), "dictionary"),
        (lambda V: np.round(V, 1), "rounded too far"),
        (lambda V: V - V, "Turn it into an array"),
        (lambda V: not np.array(V), "np.where"),
        (lambda V: np.array(V) * np.nan, "NaN"),
        (lambda V: None, "None"),
        (np.round, "←"),
    ],
)
def test_near_misses_fail(form, says):
    assert says in failure("sweep", lambda *case: form(sweep(*case)))


@pytest.mark.parametrize("answer", [7.29, 0.9**3 * 10, np.float32(7.29), "৭.২৯", " 7.29 "])
def test_chain_value_as_people_type_it(answer, capsys):
    rl.check("chain_value", answer)
    assert "right" in capsys.readouterr().out


@pytest.mark.parametrize("answer", [7.3, 7, [7.3], True, "nan", np.array([7.29, 7.29])])
def test_a_wrong_value_fails(answer):
    assert "not right yet" in failure("chain_value", answer)


@pytest.mark.parametrize(
    ("name", "answer", "says"),
    [
        ("sweep_count", (1, 146), "comma"),
        ("chain_value", 7.3, "close"),
        ("chain_value", [7, 8], "one"),
    ],
)
def test_a_value_in_the_wrong_form_is_told_so(name, answer, says):
    assert says in failure(name, answer)


def test_a_failing_helper_is_pointed_at():
    def q_value(*case):
        return WRONG_Q["no_gamma"](*case)

    assert "uses your q_value" not in failure("sweep", sweeping(q_value))
    failure("q_value", q_value)
    assert "uses your q_value" in failure("sweep", sweeping(q_value))


def test_only_entries_that_are_wrong_get_an_arrow():
    exercise = Exercise(
        "sweep", 1, lambda n: [0, 0, 0], lambda rng: [{"n": 3}], accepts=lambda a, n: a[1] == 0
    )
    rows = explain(examine(exercise, lambda n: [1, 1, 1])).splitlines()
    assert [row.split()[0] for row in rows if "expected" in row and row.endswith("←")] == ["[1]"]
    assert not any("[0]" in row or "[2]" in row for row in rows)


def test_a_wrong_value_does_not_give_the_answer_away():
    assert "7.29" not in failure("chain_value", 5)


def test_an_answer_that_claims_to_equal_anything_fails():
    class Agreeable(float):
        def __eq__(self, other):
            return True

    assert "not right yet" in failure("q_value", lambda *_: Agreeable(1))


def test_memorising_the_fixed_cases_fails():
    exercise = bank.find("sweep")
    fixed = exercise.fixed_cases
    known = {(c["V"].tobytes(), c["gamma"]): sweep(*c.values()) for c in fixed}

    def recalls(world, V, gamma):
        return known.get((V.tobytes(), gamma), V)

    assert judge(exercise, fixed, attempt(exercise, recalls, fixed)).passed
    assert "not right yet" in failure("sweep", recalls)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("q_value", lambda world, V, s, a, gamma: rl.q_values(world, V, gamma)[s, a]),
        ("sweep", lambda world, V, gamma: next(rl.value_iteration(world, gamma, V)).values),
        ("sweep", lambda *case: bank.find("sweep").reference(*case)),
        ("greedy_policy", rl.greedy),
    ],
)
def test_the_librarys_own_answer_is_refused(name, answer):
    assert "package's own answer" in failure(name, answer)


def test_an_exception_points_at_the_learners_line():
    def off_the_end(world, V, gamma):
        print("got this far")
        return world.outcomes(world.n_states, 0)

    message = failure("sweep", off_the_end)
    assert f"in off_the_end, at line {off_the_end.__code__.co_firstlineno + 2}" in message
    assert "return world.outcomes(world.n_states, 0)" in message
    assert "ValueError" in message
    assert "got this far" in message


def test_exit_is_a_failure_like_any_other():
    assert "SystemExit" in failure("sweep", lambda *_: sys.exit())


def spins(*_):
    while True:
        pass


def swallows(*_):
    while True:
        try:
            try:
                spins()
            except:  # noqa: E722
                continue
        except:  # noqa: E722
            continue


def never_stops_a_solver(world, V, gamma):
    return max(step.change for step in rl.in_place(world, gamma))


def drains_a_solver(world, V, gamma):
    return list(rl.in_place(world, gamma))


@pytest.mark.parametrize("answer", [spins, swallows, never_stops_a_solver, drains_a_solver])
def test_an_endless_loop_is_stopped(answer):
    exercise, tracer = bank.find("sweep"), sys.gettrace()
    cases = exercise.draw(1)
    verdict = judge(exercise, cases, attempt(exercise, answer, cases, seconds=0.1))
    assert say("check.endless") in explain(verdict)
    assert sys.gettrace() is tracer


def test_a_right_answer_that_comes_after_the_time_is_up_fails():
    def late(*case):
        try:
            spins()
        except BaseException:
            return sweep(*case)

    exercise = bank.find("sweep")
    attempts = attempt(exercise, late, exercise.draw(1), seconds=0.05)
    assert [made.problem for made in attempts] == ["endless"]


@pytest.mark.parametrize(
    ("expected", "near"),
    [
        (1000.0, 1000.01),
        (3, 3.2),
        ({1, 2}, {1, 2, 3}),
        ({1, 2}, [1]),
        ({"a": 1}, {"a": 1, "b": 2}),
        ([1, 2], [1, 2, 3]),
        (1, True),
    ],
)
def test_nearly_the_same_is_not_the_same(expected, near):
    assert same(expected, expected)
    assert not same(expected, near)


def total(**rules):
    """An exercise that asks for the sum of a list."""
    return Exercise("total", 1, sum, lambda rng: [{"xs": list(range(50))}], **rules)


def test_a_right_answer_may_not_spoil_its_argument():
    def pops(xs):
        return xs.pop() + sum(xs)

    verdict = examine(total(), pops)
    assert verdict.named == ["input_changed"]
    ending = f"{say('check.changed', names='xs')}\n\n{say('check.result_right')}"
    assert explain(verdict).endswith(ending)  # and no table of equal rows
    assert examine(total(may_change_input=True), pops).passed


def test_nan_slips_past_no_test_of_an_answer():
    exercise = total(accepts=lambda answer, xs: not abs(answer - sum(xs)) > 1)
    assert examine(exercise, lambda xs: sum(xs) + 0.5).passed
    assert not examine(exercise, lambda xs: np.nan).passed


def test_a_loop_is_refused_where_loops_are_ruled_out():
    def loops(xs):
        found = 0
        for x in xs:
            found += x
        return found

    assert examine(total(max_lines=20), np.sum).passed
    assert examine(total(max_lines=20), loops).attempt.problem == "looped"


def test_missing_attempts_never_pass():
    exercise = bank.find("sweep")
    cases = exercise.draw(1)
    assert not judge(exercise, cases, attempt(exercise, sweep, cases)[:-1]).passed


def test_a_bengali_learner_reads_bengali():
    with speaking("bn"):
        message = failure("q_value", WRONG_Q["no_gamma"])
    assert "gamma বাদ পড়েছে" in message
    assert "expected" not in message


def test_a_misspelt_name_suggests_the_right_one():
    with pytest.raises(ValueError, match='Did you mean "sweep"'):
        rl.check("swep", sweep)


def test_hints_come_one_at_a_time(capsys):
    counts = []
    for _ in range(4):
        rl.hint("sweep")
        counts.append(capsys.readouterr().out.count("Hint "))
    assert counts == [1, 2, 3, 3]


def test_progress_scores_the_last_definition(capsys):
    def score(**answers):
        rl.progress("02-bellman-update", answers)
        return capsys.readouterr().out.splitlines()[-1]

    assert score() == "Score: 0 out of 10"
    assert score(sweep=sweep, wave_arrival=7, q_value=unwritten) == "Score: 4 out of 10"
    rl.check("sweep", sweep)
    assert score(sweep=8) == "Score: 3 out of 10"
    assert score(sweep=lambda *_: 0) == "Score: 0 out of 10"


DATA = st.recursive(
    st.integers(-99, 99) | st.floats(-1e9, 1e9) | st.booleans() | st.sets(st.integers(0, 9)),
    lambda parts: st.lists(parts) | st.tuples(parts, parts) | st.dictionaries(st.integers(), parts),
    max_leaves=10,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(DATA)
def test_plain_data_survives_the_trip(value):
    assert to_plain_data(value) == value
    assert same(value, to_plain_data(value))
    assert not same(value, [to_plain_data(value), None])
