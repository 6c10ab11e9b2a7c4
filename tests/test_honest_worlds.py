"""Rules never make a wrong world in silence, and a solved world gives no wrong advice."""

import random
import secrets
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
from exact import distance, exact_optimum, exact_q, random_table

import rlcourse as rl
from rlcourse.messages import speaking


def refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
    with speaking("bn"), pytest.raises(ValueError, match="[অ-হ]"):
        call()


def shop(demand, **options):
    def outcomes(stock, order):
        sold = min(stock + order, wanted := demand())
        return [(1, stock + order - sold, 8 * sold - 2 * order - (wanted - sold))]

    return lambda: rl.MDP.from_rules(0, lambda stock: range(6 - stock), outcomes, **options)


RNG, OWN = np.random.default_rng(0), random.Random(0)
DRAWS = {
    "random": lambda: random.randint(0, 3),
    "rarely": lambda: 3 * (random.random() < 1e-9),
    "numpy": lambda: 3 * (np.random.rand() < 1e-9),
    "a generator": lambda: 3 * (RNG.random() < 1e-9),
    "a Random": lambda: 3 * (OWN.random() < 1e-9),
    "a fresh generator": lambda: np.random.default_rng().integers(10**9),
    "secrets": lambda: secrets.randbits(30),
}


@pytest.mark.parametrize("demand", DRAWS.values(), ids=DRAWS)
def test_rules_that_draw_random_numbers_are_refused(demand):
    refused(shop(demand, max_states=500), "list them all")


def rare_draw():
    return 3 * (random.random() < 1e-9)


def imports_its_own():
    import random

    return 3 * (random.random() < 1e-9)


def in_a_table(draws={"demand": [rare_draw]}):  # noqa: B006
    return draws["demand"][0]()


@pytest.mark.parametrize(
    "demand",
    [
        lambda: sum(rare_draw() for _ in range(2)),
        lambda *, draw=rare_draw: draw(),
        imports_its_own,
        in_a_table,
    ],
)
def test_a_rare_draw_is_found_however_the_rules_reach_it(demand):
    refused(shop(demand), "list them all")


class Game(NamedTuple):
    place: int

    def play(self):
        return [(1, Game(self.place + 1), rare_draw())]


def test_a_draw_in_a_states_own_method_is_found():
    rules = Game(0), lambda game: ["go"] * (game.place < 20), lambda game, action: game.play()
    refused(lambda: rl.MDP.from_rules(*rules), "list them all")


def test_rules_may_read_data_that_refers_to_itself():
    hall = {"name": "hall"}
    rooms = {"hall": hall, "attic": {"name": "attic", "door": hall}}
    hall["door"] = rooms["attic"]
    world = rl.MDP.from_rules(
        "hall", lambda room: ["go"], lambda room, action: [(1, rooms[room]["door"]["name"], 1)]
    )
    assert world.states == ("hall", "attic")


def test_plain_rules_that_change_what_they_read_are_refused():
    calls = []

    def outcomes(state, action):
        calls.append(action)
        return [(1, 0, len(calls))]

    refused(lambda: rl.MDP.from_rules(0, lambda state: ["go"], outcomes), "list them all")


def test_rules_that_refill_one_list_with_new_outcomes_are_refused():
    listed = [(1, 0, 0)]

    def outcomes(state, action):
        listed[0] = (1, 0, 1 - listed[0][2])
        return listed

    refused(lambda: rl.MDP.from_rules(0, lambda state: ["go"], outcomes), "list them all")


def test_random_actions_are_refused():
    def actions(state):
        return random.sample(range(9), 2)

    refused(lambda: rl.MDP.from_rules(0, actions, lambda s, a: [(1, 0, a)]), "list them all")


def test_rules_that_seed_or_remember_their_draws_are_a_world():
    def seeded(state, action):
        random.seed(state)
        return [(1, random.randrange(5), 1)]

    remembered = cache(lambda state, action: [(1, random.randrange(5), 1)])
    for outcomes in (seeded, remembered, lambda s, a: np.array([[0.5, 0, 1], [0.5, 1, 1]])):
        world = rl.MDP.from_rules(0, lambda state: ["go"], outcomes)
        assert rl.solve(world, 0.5).value(0) == pytest.approx(2)


@pytest.mark.parametrize("rate", [1.02, np.float64(1.02), Fraction(51, 50)])
def test_interest_is_blamed_on_fractions(rate):
    def outcomes(state, pay):
        return [(1, ("debt", min(max(state[1] * rate - pay, 0), 5000)), -pay)]

    start = ("debt", 1000)
    refused(lambda: rl.MDP.from_rules(start, lambda s: [0, 50], outcomes, max_states=2000), "fract")


def test_halves_with_no_limit_are_blamed_on_the_limit():
    def build():
        rl.MDP.from_rules(0, lambda x: [0.5], lambda x, a: [(1, x + a, 0)], max_states=99)

    refused(build, "lack a limit")


def test_a_fraction_is_found_as_a_person_types_it():
    def outcomes(state, step):
        return [(1, (state[0] + 0.1, "x"), step)]

    world = rl.MDP.from_rules((0, "x"), lambda s: [0.1 + 0.2] * (s[0] < 0.35), outcomes)
    assert (0.3, "x") not in world.states
    assert rl.solve(world, 1).value((0.3, "x")) == pytest.approx(0.3)
    rule = {(x, "x"): 0.3 for x in (0, 0.1, 0.2, 0.3)}
    assert rl.evaluate(world, rule, 1)[0] == pytest.approx(1.2)
    refused(lambda: world.number_of((0.3001, "x")), "has no state")
    assert rl.MDP.from_table({0.3 - 0.1 - 0.2: {}, 1: {}}).number_of(0) == 0
    twins = rl.MDP.from_table({0.1 + 0.2: {}, 0.7 - 0.4: {}})
    assert twins.number_of(0.1 + 0.2) == 1
    refused(lambda: twins.number_of(0.3), "only by rounding")


@pytest.mark.parametrize("pair", [(1, True), (False, 0), (2, 2.0), ((1, "a"), (True, "a"))])
def test_equal_actions_with_different_outcomes_are_refused(pair):
    def build(outcomes):
        return rl.MDP.from_rules("s", lambda state: pair, outcomes)

    refused(lambda: build(lambda s, a: [(1, s, a is pair[0])]), "names are equal")
    assert rl.solve(build(lambda s, a: [(1, s, 1)]), 0.5).value("s") == pytest.approx(2)


def test_true_in_one_state_and_1_in_another_keep_their_names():
    table = {"ask": {False: [(1, "buy", 0)], True: [(1, "buy", 1)]}}
    table["buy"] = {n: [(1, "ask", n % 2)] for n in range(3)}
    result = rl.solve(world := rl.MDP.from_table(table), 0.5)
    assert (repr(result.action("ask")), repr(result.action("buy"))) == ("True", "1")
    assert repr(list(result.q("buy"))) == "[0, 1, 2]"
    assert rl.evaluate(world, lambda state: 1, 0.5) == pytest.approx([2, 2])


def test_the_states_1_and_true_are_one_only_if_the_rules_agree():
    def build(actions):
        return rl.MDP.from_rules(0, actions, lambda s, a: [(0.5, 1, 0), (0.5, True, 9)])

    refused(lambda: build(lambda state: [] if state is True else ["go"]), "states 1 and True")
    assert build(lambda state: ["go"]).n_states == 2


@pytest.mark.parametrize("start", [np.int64(0), (1, 2)])
def test_numpy_numbers_mix_with_tuples(start):
    def outcomes(state, action):
        return [(0.5, np.int64(0), 1), (0.25, (1, 2), 1), (0.25, (np.int64(1), (2, 3)), 1)]

    world = rl.MDP.from_rules(start, lambda state: [(0, 1), np.int64(3)], outcomes)
    result = rl.solve(world, 0.5)
    assert world.states[world.start] == start and result.value(np.int64(0)) == pytest.approx(2)
    for action in ((0, 1), np.int64(3)):
        assert rl.evaluate(world, dict.fromkeys(world.states, action), 0.5)[0] == pytest.approx(2)
    assert result._repr_mimebundle_()
    assert rl.MDP.from_table({(1, 2): {}, np.int64(0): {}, np.int64(1): {}}).n_states == 3


@pytest.mark.parametrize("chances", [(0.1, 0.9), (0.3, 0.7), (0.1,) * 10, (1 / 3,) * 3])
@pytest.mark.parametrize("arrays", [False, True])
def test_the_bound_is_true_for_chances_scaled_to_sum_to_one(chances, arrays):
    n, gamma = len(chances), 0.9999
    if arrays:
        world = rl.MDP.from_arrays([[chances] * n], [1000] * n)
    else:
        world = rl.MDP.from_table([[[(p, s, 1000) for s, p in enumerate(chances)]]] * n)
    for tol in (1e-3, 1e-6):
        result = rl.solve(world, gamma, tol)
        assert distance(result.values, [1000 / (1 - Fraction(gamma))] * n) <= result.bound <= tol
    plan = rl.solve(world, 1, horizon=2000)
    assert np.abs(plan.tables.T - 1000 * np.arange(2001)).max() <= plan.bound <= 1e-6


def test_a_rare_ending_is_scaled_with_the_rest():
    table = [[[(0.1, 0, 1000, False), (0.9 - 1e-5, 0, 1000, False), (1e-5, 0, 1000, True)]]]
    result = rl.solve(rl.MDP.from_table(table), 0.9999)
    assert distance(result.values, exact_optimum(table, 0.9999)) <= result.bound <= 1e-6


@pytest.mark.parametrize("seed", range(40))
def test_a_refined_plan_has_a_true_bound(seed):
    table, gamma, horizon = random_table(seed, 1e3, endings=seed % 2), (1, 0.99)[seed % 3 == 0], 60
    world = rl.MDP.from_table(table)
    plain = rl.solve(world, gamma, horizon=horizon)
    try:
        plan = rl.solve(world, gamma, plain.bound / 2, horizon=horizon)
    except ValueError:  # refinement helps only where values are larger than rewards
        assert np.abs(plain.values).max() < 10 * world.stored.largest_reward
        return
    V, actions = [0] * len(table), range(len(table[0]))
    for left in range(1, horizon + 1):
        V = [max(exact_q(table, V, s, a, gamma) for a in actions) for s in range(len(table))]
        V = [Fraction(round(v * 2**200), 2**200) for v in V]
        assert distance(plan.tables[left], V) <= plan.bound


def test_a_shop_with_a_long_horizon_is_solved_at_the_default_tolerance():
    def outcomes(stock, order):
        held = stock + order
        return [(1 / 11, max(held - d, 0), 900 * min(held, d) - 400 * order) for d in range(11)]

    world = rl.MDP.from_rules(0, lambda stock: range(11 - stock), outcomes)
    plan = rl.solve(world, 1, horizon=1000)
    a_day = rl.long_run(world, plan.policy).reward
    assert plan.bound <= 1e-6
    assert plan.value(0) - plan.value(0, left=500) == pytest.approx(500 * a_day, abs=2e-6)


def open_grid(size, **options):
    rows = ["." * size] * (size - 2)
    return rl.gridworld(["S" + "." * (size - 1), *rows, "." * (size - 1) + "G"], **options)


@pytest.mark.parametrize(
    ("size", "gamma", "options"),
    [
        (150, 0.9, {}),
        (150, 0.9, {"slip": 0.2}),
        (150, 0.9, {"step_reward": 0}),
        (40, 0.5, {"slip": 0.2, "step_reward": 0}),
        (40, 0.5, {}),
        (6, 0, {}),
        (6, 0.9, {"step_reward": 0, "goal_reward": 0}),
    ],
)
def test_among_actions_that_cannot_be_told_apart_the_policy_heads_for_the_end(size, gamma, options):
    world = open_grid(size, **options)
    result = rl.solve(world, gamma)
    moves = rl.episode(world, result.policy, 0)
    assert moves[-1].done and len(moves) <= (2 * size - 2) * (1.5 if "slip" in options else 1)
    assert rl.evaluate(world, result.policy, gamma) == pytest.approx(result.values, abs=1e-6)


def test_a_world_from_arrays_heads_for_its_absorbing_state():
    n = 400
    P = [np.eye(n), np.eye(n)[np.minimum(np.arange(n) + 1, n - 1)]]
    assert rl.solve(rl.MDP.from_arrays(P, [-1] * (n - 1) + [0]), 0.9).policy[:-1].all()


def test_a_loop_of_unequal_rewards_is_left_if_leaving_is_as_good():
    table = {"a": {"on": [(1, "b", 3)]}, "b": {"on": [(1, "a", 0)], "quit": [(1, "b", 2, True)]}}
    assert rl.solve(rl.MDP.from_table(table), 0.5).action("b") == "quit"
    table["b"]["quit"] = [(1, "b", 1.999, True)]
    assert rl.solve(rl.MDP.from_table(table), 0.5).action("b") == "on"


def test_a_lone_state_quits_if_quitting_is_as_good():
    world = rl.MDP.from_table({"a": {"stay": [(1, "a", 1)], "quit": [(1, "a", 2, True)]}})
    assert rl.solve(world, 0.5).action("a") == "quit"
