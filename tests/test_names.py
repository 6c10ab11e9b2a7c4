"""Worlds stated by name, deadlines and random policies, against plain recursions."""

import itertools
import pickle
import re
from fractions import Fraction
from functools import cache

import gymnasium as gym
import numpy as np
import pytest
from scipy import sparse

import rlcourse as rl
from rlcourse.messages import speaking

ROBOT = {
    "high": {"search": [(0.8, "high", 3), (0.2, "low", 3)], "wait": [(1, "high", 1)]},
    "low": {"search": [(0.4, "low", 3), (0.6, "flat", -3)], "recharge": [(1, "high", 0)]},
    "flat": {},
}


def story(seed):
    """A table with names of several kinds, actions that differ, repeats, ends and terminals."""
    rng = np.random.default_rng(seed)
    names = [[7, 3, 5, 0], [(1, 2), (0, 5), "end", (1, 0)], ["b", "a", None, 2.5]][seed % 3]
    table = {}
    for state in names:
        table[state] = {}
        for action in rng.permutation(["x", "y", "z"])[
            : rng.integers(state == names[0], 4)
        ].tolist():
            table[state][action] = [
                (p, names[rng.integers(4)], int(rng.integers(-5, 6)), bool(rng.random() < 0.2))
                for p in rng.dirichlet(np.ones(3))
            ]
    return names[0], table


def by_recursion(table, gamma, combine=max):
    @cache
    def q(state, action, left):
        return sum(
            p * (r + gamma * (not d) * v(t, left - 1)) for p, t, r, d in table[state][action]
        )

    @cache
    def v(state, left):
        return combine([q(state, a, left) for a in table[state]]) if left and table[state] else 0

    return v, q


@pytest.mark.parametrize("seed", range(30))
def test_rules_and_tables_agree_with_a_recursion(seed):
    start, table = story(seed)
    v, q = by_recursion(table, 0.5)
    ruled = rl.MDP.from_rules(start, table.get, lambda state, action: table[state][action])
    for world in (ruled, rl.MDP.from_table(table, start)):
        assert world.states[world.start] == start
        result, plan = rl.solve(world, 0.5, 1e-9), rl.solve(world, 0.5, horizon=4)
        for state in [start] if world is ruled else table:
            assert result.value(state) == pytest.approx(v(state, 50), abs=1e-8)
            for left in range(1, 5):
                assert abs(plan.value(state, left) - v(state, left)) <= plan.bound + 1e-14
                action = plan.action(state, left)
                assert (action is None) == (not table[state])
                assert action is None or q(state, action, left) == pytest.approx(v(state, left))
        assert rl.evaluate(world, result.action, 0.5) == pytest.approx(result.values, abs=1e-8)


@pytest.mark.parametrize("seed", range(12))
def test_a_random_policy_is_worth_the_mean_of_its_actions(seed):
    start, table = story(seed)
    world, (v, _) = rl.MDP.from_table(table, start), by_recursion(table, 0.5, np.mean)
    allowed = np.isfinite(world.rewards)
    chances = allowed / allowed.sum(axis=1, keepdims=True)
    assert rl.evaluate(world, chances, 0.5) == pytest.approx([v(s, 50) for s in world.states])
    in_three = [v(s, 3) for s in world.states]
    assert rl.evaluate(world, chances, 0.5, horizon=3) == pytest.approx(in_three)
    rng = np.random.default_rng(seed)
    episodes = [rl.episode(world, chances, rng, limit=12) for _ in range(150)]
    returns = [sum(0.5**k * move.reward for k, move in enumerate(e)) for e in episodes]
    assert abs(np.mean(returns) - v(start, 12)) <= 4 * np.std(returns) / 150**0.5


@pytest.mark.parametrize("seed", range(12))
def test_a_table_from_rules_is_left_as_it_is_by_the_full_check(seed):
    world = rl.MDP.from_table(story(seed)[1])
    again = rl.MDP(world.n_states, world.stored.table)
    for column, checked in zip(world.stored.table, again.stored.table, strict=True):
        assert column.dtype == checked.dtype and np.array_equal(column, checked)


def test_rules_may_forbid_a_move_by_its_reward_and_list_a_chance_that_rounds_to_zero():
    risky = [(0.5, 0, 1), (0.5, 0, -np.inf)]
    safe = [(1, 0, 2), (Fraction(1, 10**400), 0, 3)]
    assert rl.MDP.from_table([[risky, [(1, 0, 2)]]]).outcomes(0, 0) == [(1, 0, -np.inf, True)]
    assert rl.MDP.from_table([[safe]]).outcomes(0, 0) == [(1, 0, 2, False)]


def test_states_that_are_numbers_keep_their_order():
    world = rl.MDP.from_rules(2, lambda n: [1, -1] if n else [], lambda n, a: [(1, (n + a) % 4, a)])
    assert (world.states, world.actions, world.start) == ((0, 1, 2, 3), (-1, 1), 2)
    moves = rl.episode(world, {1: 1, 2: 1, 3: 1}, 0, start=1)
    assert [(move.next_state, move.done) for move in moves] == [(2, False), (3, False), (0, True)]


def test_what_cannot_happen_and_what_follows_the_end_are_not_visited():
    def outcomes(n, _):
        return iter([(0, n + 1, 0), (Fraction(1, 2), "sold", 4, True), (0.5, n, 0)])

    world = rl.MDP.from_rules(0, lambda n: ["try"][: 1 + n], outcomes)
    assert world.states == (0, "sold")
    assert rl.solve(world, 1).value(0) == pytest.approx(4)


def test_a_world_with_no_names_answers_by_number():
    result = rl.solve(rl.gridworld(), 0.9)
    assert (result.value(2), result.action(2)) == (pytest.approx(10), 3)
    assert rl.solve(rl.gridworld(), 0.9, horizon=2).value(12) == pytest.approx(-1.9)


def test_an_episode_asks_a_rule_only_about_the_states_that_it_meets():
    asked = []
    rl.episode(rl.chain(100), lambda state: asked.append(state) or 1, 0, start=97)
    assert asked == [97, 98]


def test_a_named_world_can_be_pickled():
    world = pickle.loads(pickle.dumps(rl.MDP.from_table(ROBOT)))
    assert rl.solve(world, 0.9).action("low") == "recharge"


def rules(outcomes, actions=lambda state: ["go"], **options):
    return lambda: rl.MDP.from_rules("home", actions, lambda *_: outcomes, **options)


def robot(call):
    return lambda: call(rl.MDP.from_table(ROBOT))


PLACE = "State 'home', action 'go': "


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (rules([(0.5, "home", 0)]), PLACE + ".*sum to 0.5"),
        (rules([]), PLACE + ".*sum to 0"),
        (rules([(1.5, "home", 0), (-0.5, "home", 0)]), PLACE + ".*-0.5"),
        (rules([(np.nan, "home", 0)]), PLACE + ".*nan"),
        (rules([(1, "home", np.nan)]), PLACE + ".*nan"),
        (rules([(1, "home", np.inf)]), PLACE + ".*inf"),
        (rules([(1, "home", "3")]), PLACE + ".*'3'"),
        (rules([(1, "home", 10**400)]), PLACE),
        (rules([(1, "home", -np.inf)]), "'home'"),
        (rules(None), PLACE + ".*Found: None"),
        (rules((1, "home", 0)), PLACE + "the outcomes must be a list"),
        (rules([("home", 1, 0)], lambda s: ["go"] * (s == "home")), PLACE + ".* is 'home', which"),
        (rules([(1, "home", None)]), PLACE),
        (rules([(1, ["home"], 0)]), PLACE + r"the next state \['home'\]"),
        (rules([(1, "home", False, -1)]), PLACE + "done must be"),
        (rules([(1, "home", 0)], lambda state: "go"), "State 'home': the actions must be a list"),
        (rules([(1, "home", 0)], lambda state: [[1]]), r"\[1\] can't be the name"),
        (rules([(1, "home", 0)], ["go"]), "actions must be a function"),
        (rules([(1, "home", 0)], lambda s: itertools.count(), max_states=9), "more than 45 outc"),
        (rules(itertools.repeat((0.1, "home", 0)), max_states=9), "more than 45 outcomes"),
        (lambda: rl.solve(rules([(1, "home", 1)])(), 1), "state 'home' is infinite"),
        (lambda: rl.MDP.from_table({"a": {"go": [(1, "b", 0)]}}), "'a', action 'go': .* is 'b'"),
        (lambda: rl.MDP.from_table(ROBOT, "full"), "no state 'full'"),
        (robot(lambda w: rl.solve(w, 0.9).value("hihg")), "no state 'hihg'.*'high', 'low'"),
        (robot(lambda w: rl.solve(w, 0.9, horizon=2).action("low", 3)), "left must be .* 0 to 2"),
        (robot(lambda w: rl.solve(w, 0.9, horizon=-1)), "horizon must be a whole number"),
        (robot(lambda w: rl.evaluate(w, rl.solve(w, 1, horizon=2).action, 1)), "not one policy"),
        (robot(lambda w: rl.long_run(w, rl.solve(w, 1, horizon=2))), "not one policy"),
        (robot(lambda w: w.outcomes("high", "wait")), "number_of"),
        (robot(lambda w: rl.evaluate(w, lambda s: "wait", 0.9)), "'low' .* action 'wait'"),
        (robot(lambda w: rl.evaluate(w, {"high": "wait"}, 0.9)), "no action for state 'low'"),
        (robot(lambda w: rl.evaluate(w, np.ones((3, 3)), 0.9)), "'high' .*sum to 1"),
        (robot(lambda w: rl.episode(w, np.ones((3, 3)) / 3, 0)), "'high' .*'recharge'"),
        (lambda: rl.solve(rl.chain(1000), 1, horizon=10**6), "limit is 200,000,000"),
        (lambda: rl.MDP.from_arrays(np.ones((2, 3, 3)) / 3, [0] * 3, axes="sas"), 'axes="ass"'),
        (lambda: rl.MDP.from_arrays([[[1]]], [0], axes="xyz"), "axes must be"),
    ],
)
def test_an_error_names_the_place_as_the_user_did(call, message):
    with pytest.raises(ValueError, match=message):
        call()
    with speaking("bn"), pytest.raises(ValueError, match="[অ-হ]"):
        call()


def test_an_error_in_the_users_own_rule_is_kept_and_says_where():
    with pytest.raises(ZeroDivisionError, match=re.escape("outcomes(0, 'down')")):
        rl.MDP.from_rules(2, lambda n: ["down"], lambda n, _: [(1, n - 1, 1 / n)])


@pytest.mark.parametrize(
    ("start", "after", "message"),
    [
        (0, lambda n: n + 1, "more than 1,000,000 states.* 999999, 1000000"),
        ((), lambda past: (*past, 1), "keep growing"),
        ((), lambda past: (past, 1), "keep growing"),
        ("a", lambda text: text + text, "keep growing"),
        (2, lambda n: n * n, "keep growing"),
    ],
)
def test_rules_without_end_are_refused(start, after, message):
    with pytest.raises(ValueError, match=message):
        rl.MDP.from_rules(start, lambda state: [0], lambda state, _: [(1, after(state), 0)])


@pytest.mark.parametrize("n_actions", [2, 4])
def test_every_order_of_axes_and_every_form_of_reward(n_actions):
    rng = np.random.default_rng(0)
    P, R = rng.dirichlet(np.ones(4), (n_actions, 4)), rng.normal(size=(n_actions, 4, 4))
    mean = (P * R).sum(axis=2).T
    for axes in ("ass", "sas", "ssa"):
        turned = [np.moveaxis(array, 0, axes.index("a")) for array in (P, R)]
        for world in (
            rl.MDP.from_arrays(*turned, axes=axes),
            rl.MDP.from_arrays(turned[0].tolist(), mean, axes=axes),
        ):
            assert world.transitions == pytest.approx(P.reshape(-1, 4))
            assert world.rewards == pytest.approx(mean)
    for mixed in ([R[0], *map(sparse.csr_array, R[1:])], [sparse.csr_array(R[0]), *R[1:]]):
        assert rl.MDP.from_arrays(P, mixed).rewards == pytest.approx(mean)
    assert rl.MDP.from_arrays(P, [1, 2, 3, 4]).rewards.T.tolist() == [[1, 2, 3, 4]] * n_actions


class Stairs(gym.Env):
    """States 5 to 7, and actions -1 and 1."""

    P = {
        s: {a: [(1.0, min(max(s + a, 5), 7), -1.0, s + a >= 7)] for a in (-1, 1)} for s in (5, 6, 7)
    }

    def reset(self, seed=None, options=None):
        self.state = 6
        return np.int64(6), {}

    def step(self, action):
        _, self.state, reward, done = self.P[self.state][action][0]
        return self.state, reward, done, False, {}


def test_a_gymnasium_table_may_start_anywhere():
    result = rl.solve(world := rl.MDP.from_gym(Stairs()), 1)
    assert world.states[world.start] == 6
    assert (result.value(5), result.action(5)) == (pytest.approx(-2), 1)
