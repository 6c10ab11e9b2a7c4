"""What lessons 11 and 12, the project and the notation page say in general, put to the test.

Each test either holds a claim on many small worlds, or keeps the counterexample that limits it.
"""

from itertools import permutations, product

import numpy as np
import pytest
from scipy.optimize import linprog

import rlcourse as rl
from rlcourse.bank.shared.cases import random_world
from rlcourse.explorers import chase, shop

WORLDS = [random_world(np.random.default_rng(seed), 5, 3) for seed in range(20)]
table = rl.MDP.from_table


def orders(van=50, cooling=5, price=300):
    return rl.solve(shop.shop(van, cooling, price), 0.99).policy.tolist()


def test_the_shops_sentence_is_its_policy_wherever_the_sliders_stand():
    for settings in product((0, 10, 50, 120, 200), (0, 1, 5, 18, 40), (200, 220, 230, 300, 400)):
        best = orders(*settings)
        low = best.index(0)
        assert best == [best[0] - stock if stock < low else 0 for stock in range(9)], settings


def test_the_shops_things_to_try():
    assert orders()[:3] == [5, 4, 0]
    assert orders(van=0)[:4] == [3, 2, 1, 0]
    assert orders(van=200)[:2] == [8, 0]
    firsts = [orders(cooling=cooling)[0] for cooling in range(5, 41, 5)]
    assert firsts == sorted(firsts, reverse=True)
    assert firsts[-1] < firsts[0]
    assert not any(orders(price=220))


def onions(rent):
    def outcomes(price, action):
        if action == "sell":
            return [(1, "sold", price)]
        up, down = min(price + 10, 50), max(price - 10, 30)
        return [(0.25, up, -rent), (0.5, price, -rent), (0.25, down, -rent)]

    return rl.MDP.from_rules(30, lambda s: [] if s == "sold" else ["sell", "wait"], outcomes)


def test_the_rent_alone_makes_karim_sell_at_40():
    market = onions(rent=2)
    best = rl.solve(market, 1)
    assert [best.action(price) for price in (30, 40, 50)] == ["wait", "sell", "sell"]
    assert best.value(30) == pytest.approx(40 - 4 * 2)
    holding_out = rl.evaluate(market, {30: "wait", 40: "wait", 50: "sell"}, 1)
    assert holding_out[market.number_of(40)] == pytest.approx(50 - 8 * 2)


def test_gamma_can_change_the_advice():
    """A rent of 1 does not eat the gain of waiting for 50. A discount of 0.99 on top does."""
    assert [rl.solve(onions(rent=1), gamma).action(40) for gamma in (1, 0.99)] == ["wait", "sell"]


def test_the_potato_stores_sentence_is_a_best_policy():
    def actions(state):
        return range(min(state[0], 2) + 1) if state[0] else []

    def outcomes(state, sold):
        left = state[0] - sold
        return [(0.5, (left, price), state[1] * sold - 10 * left) for price in (100, 160)]

    store = rl.MDP.from_rules((5, 100), actions, outcomes)
    sentence = {(n, price): min(n, 2) * (price == 160) for n, price in store.states if n}
    for rule in (sentence, sentence | {(5, 100): 1}):
        assert rl.evaluate(store, rule, 1) == pytest.approx(rl.solve(store, 1).values)


def test_with_no_negative_reward_sweeps_from_0_rise_to_the_optimum_from_below():
    world = rl.gridworld(["S..G", ".X.."], slip=0.2, step_reward=0, goal_reward=1, pit_reward=0)
    tables, best = rl.solve(world, 1, horizon=2000).tables, rl.solve(world, 1).values
    assert (np.diff(tables, axis=0) >= -1e-12).all()
    assert tables[-1] == pytest.approx(best, abs=1e-5)


def test_a_state_that_forgets_need_not_lose():
    """Lesson 11 says to measure the loss. With a dearer evening, both plans always charge."""

    def tailor(risks):
        def outcomes(state, action):
            charge, risk = (2 if action else state[0]), risks[state[1]]
            return [
                (risk, (0, 1), 1000 * (charge > 0) - 40 * action),
                (1 - risk, (max(charge - 1, 0), 0), 1000 - 40 * action),
            ]

        return rl.MDP.from_rules((0, 0), lambda state: [0, 1], outcomes)

    true, hurried = tailor([0.1, 0.8]), rl.solve(tailor([1 / 3, 1 / 3]), 0.99)
    assert rl.evaluate(true, hurried.action, 0.99) == pytest.approx(rl.solve(true, 0.99).values)


def test_a_small_error_in_a_rare_disaster_ruins_a_plan():
    def bridge(risk):
        cross = [(1 - risk, "here", 10), (risk, "here", -10_000)]
        return table({"here": {"cross": cross, "go round": [(1, "here", 8)]}})

    plan = rl.solve(bridge(0), 0.9)
    assert rl.solve(bridge(0.01), 0.9).value("here") == pytest.approx(80)
    assert rl.evaluate(bridge(0.01), plan.action, 0.9)[0] == pytest.approx(-901)


@pytest.mark.parametrize("gamma", [0.5, 0.9])
def test_each_extra_move_shrinks_the_gap_by_gamma(gamma):
    for world in WORLDS:
        tables = rl.solve(world, gamma, horizon=15).tables
        gaps = np.abs(tables - rl.solve(world, gamma, tol=1e-9).values).max(axis=1)
        assert (gaps[1:] <= gamma * gaps[:-1] + 1e-8).all()


def test_at_gamma_1_a_distant_deadline_can_differ_from_none():
    """Wait for free, then borrow on the last move, and the debt never falls due."""
    debt = {"repay": [(1, "over", -2)]}
    free = {"wait": [(1, "free", 0)], "borrow": [(1, "debt", 1)], "leave": [(1, "over", 0)]}
    world = table({"free": free, "debt": debt, "over": {}})
    assert rl.solve(world, 1).value("free") == pytest.approx(0)
    assert rl.solve(world, 1, horizon=200).value("free") == 1


def test_more_time_can_be_worse():
    plan = rl.solve(rl.gridworld(), 0.9, horizon=5)
    assert (np.diff(plan.tables[:, 12]) < 0).all()


def test_the_table_for_k_moves_gives_the_wrong_action_with_k_left():
    world = rl.chain(5, prize=10, left_prize=1)
    plan = rl.solve(world, 0.9, horizon=2)
    assert (plan.action(1), rl.greedy(world, plan.tables[2], 0.9)[1]) == (0, 1)


def test_one_table_gives_moves_that_do_not_exist():
    world = rl.chain(5)
    swept = next(rl.in_place(world, 1, order=[4, 3, 2, 1, 0])).values
    assert (swept[0], rl.solve(world, 1, horizon=1).value(0)) == (10, 0)


def first_attack(plan, wickets, left):
    return next(r for r in range(1, 25) if plan.action((r, wickets), left=left) == "attack")


def test_the_chases_things_to_try():
    plan = rl.solve(chase.chase(0.25), 1, horizon=12)
    assert plan.value((14, 2)) == pytest.approx(0.609, abs=5e-4)  # as in the lesson
    borders = np.array([[first_attack(plan, w, k) for k in range(1, 13)] for w in range(1, 5)])
    assert (np.diff(borders, axis=1) >= 0).all()
    assert (np.diff(borders[:, -1]) < 0).all()
    for runs, left in product(range(1, 25), range(1, 13)):
        assert (plan.value((runs, 1), left=left) == 0) == (runs > 6 * left)
    risky = rl.solve(chase.chase(0.5), 1, horizon=12)
    assert all(first_attack(risky, w, 12) > first_attack(plan, w, 12) for w in range(1, 5))


def test_needing_more_than_a_run_a_ball_does_not_always_call_for_an_attack():
    assert rl.solve(chase.chase(0.5), 1, horizon=12).action((20, 1)) == "push"


@pytest.mark.parametrize("m", [1, 2, 3, 4])
def test_the_secretary_formula_counts_the_orders_that_win(m, n=6):
    def wins(order):
        return next((flat for flat in order[m:] if flat > max(order[:m])), None) == n - 1

    formula = sum(m / (n * (i - 1)) for i in range(m + 1, n + 1))
    assert np.mean([wins(order) for order in permutations(range(n))]) == pytest.approx(formula)


def test_for_many_flats_the_share_and_the_chance_tend_to_one_over_e(n=2000):
    chances = [m / n * (1 / np.arange(m, n)).sum() for m in range(1, n)]
    assert (np.argmax(chances) / n, max(chances)) == pytest.approx((1 / np.e,) * 2, abs=1e-3)


def moves_on(world):
    """P[s, a, s'], without the outcomes that end the episode."""
    P = np.zeros((world.n_states, world.n_actions, world.n_states))
    for s, a in product(range(world.n_states), range(world.n_actions)):
        for p, after, _, done in world.outcomes(s, a):
            P[s, a, after] += p * (not done)
    return P


def test_the_linear_program_gives_the_optimal_values():
    for world in WORLDS[:5]:
        rows = 0.9 * moves_on(world) - np.eye(5)[:, None]
        found = linprog(
            np.ones(5), rows.reshape(-1, 5), -world.rewards.ravel(), bounds=(None, None)
        )
        assert found.x == pytest.approx(rl.solve(world, 0.9).values, abs=1e-5)


def test_done_is_an_absorbing_state_and_only_the_mean_reward_matters():
    for world in WORLDS:
        P = np.pad(moves_on(world), ((0, 1), (0, 0), (0, 1)))
        P[:, :, -1] = np.maximum(1 - P.sum(axis=2), 0)
        theirs = rl.MDP.from_arrays(P, np.pad(world.rewards, ((0, 1), (0, 0))), axes="sas")
        expected = [*rl.solve(world, 0.9).values, 0]
        assert rl.solve(theirs, 0.9).values == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("gamma", [0.5, 0.9])
def test_a_terminals_reward_moves_onto_the_way_in_with_one_discount(gamma):
    ends = {"goal_reward": -0.04 + gamma, "pit_reward": -0.04 - gamma}
    ours = rl.gridworld(["...G", ".#.X", "S..."], slip=0.2, step_reward=-0.04, **ends)
    ordinary, U = np.flatnonzero(~ours.terminal), np.zeros(12)
    U[[3, 7]] = 1, -1
    for _ in range(200):  # their update, with R(s) in front of the max
        for s in ordinary:
            onward = [sum(p * U[t] for p, t, _, _ in ours.outcomes(s, a)) for a in range(4)]
            U[s] = -0.04 + gamma * max(onward)
    assert rl.solve(ours, gamma).values[ordinary] == pytest.approx(U[ordinary], abs=1e-5)


def test_with_a_free_van_the_best_first_order_is_3():
    free_van = shop.shop(van=0, cooling=5, price=300)
    rules = [lambda stock, level=level: max(level - stock, 0) for level in (1, 2, 3)]
    assert [round(rl.evaluate(free_van, rule, 0.99)[0], -1) for rule in rules] == [
        7860,
        11440,
        11810,
    ]
    assert rl.solve(free_van, 0.99).action(0) == 3


def test_names_that_are_numbers_are_sorted_and_others_come_as_found():
    def world(first, second):
        return rl.MDP.from_rules(first, lambda _: ["go"], lambda *_: [(1, second, 0)])

    assert list(world(9, 2).states) == [2, 9]
    assert list(world((1, 0), (0, 1)).states) == [(0, 1), (1, 0)]
    assert list(world(9, "sold").states) == [9, "sold"]
    assert list(world("z", "a").states) == ["z", "a"]
