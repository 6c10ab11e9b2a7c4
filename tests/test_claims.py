"""The lessons' general claims, each beside the small world that breaks a looser form of it.

A test's name is the statement that a lesson may make. If a lesson is reworded to promise more,
the counterexample is here.
"""

from itertools import islice, product

import numpy as np
import pytest
from pytest import approx

import rlcourse as rl

SEEDS = range(20)


def go(state, reward=0):
    return [(1, state, reward, False)]


def end(reward):
    return [(1, 0, reward, True)]


def world_of(*states):
    return rl.MDP.from_table(list(states))


def random_world(seed, states=4, actions=2, ending=0.2):
    rng = np.random.default_rng(seed)

    def outcomes():
        chances = rng.dirichlet([1, 1])
        return [(p, rng.integers(states), rng.normal(), rng.random() < ending) for p in chances]

    return world_of(*[[outcomes() for _ in range(actions)] for _ in range(states)])


def sweeps(world, gamma, count, start=None):
    return list(islice(rl.value_iteration(world, gamma, start), count))


def optimal(world, gamma):
    return rl.solve(world, gamma, tol=1e-9).values


def steps_until_close(steps, exact, error=1e-3):
    close = (np.abs(step.values - exact).max() < error for step in islice(steps, 10_000))
    return next(count for count, is_close in enumerate(close, 1) if is_close)


# Lessons 01 and 02


@pytest.mark.parametrize("seed", SEEDS)
def test_one_policy_is_best_in_every_state_and_obeys_the_bellman_equation(seed):
    world = random_world(seed)
    values = np.array([rl.evaluate(world, list(p), 0.9) for p in product(range(2), repeat=4)])
    best = values.max(axis=0)
    assert np.isclose(values, best).all(axis=1).any()
    assert rl.q_values(world, best, 0.9).max(axis=1) == approx(best)


def test_news_of_a_reward_may_travel_more_slowly_than_one_move_a_sweep():
    """State 0 is two moves from a reward of 1 for ever, but prefers its 5 until sweep 9."""
    world = world_of([end(5), go(1)], [go(1, 1), go(1, 1)])
    start = [step.values[0] for step in sweeps(world, 0.9, 9)]
    assert start[:8] == [5] * 8
    assert start[8] > 5


# Lesson 03


def test_a_contraction_needs_one_fixed_factor_below_1():
    """sqrt(1 + x^2) brings any two numbers closer, and still has no fixed point."""
    x, y = np.random.default_rng(0).uniform(-50, 50, size=(2, 1000))
    assert (np.abs(np.hypot(1, x) - np.hypot(1, y)) < np.abs(x - y)).all()
    point = 0
    for _ in range(10_000):
        point = np.hypot(1, point)
    assert point == approx(100)


def test_a_small_change_bounds_the_error_only_up_to_gamma_one_half():
    forever = world_of([go(0, 1)])
    for gamma, ratio in [(0.5, 1), (0.6, 1.5), (0.99, 99)]:
        step = sweeps(forever, gamma, 5)[-1]
        assert (1 / (1 - gamma) - step.values[0]) / step.change == approx(ratio)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_threshold_from_epsilon_bounds_the_error_and_the_loss(seed):
    world, gamma, epsilon = random_world(seed), 0.9, 1
    theta = epsilon * (1 - gamma) / (2 * gamma)
    V = next(step.values for step in rl.value_iteration(world, gamma) if step.change < theta)
    exact = optimal(world, gamma)
    assert np.abs(V - exact).max() < epsilon / 2
    assert (exact - rl.evaluate(world, rl.greedy(world, V, gamma), gamma)).max() < epsilon


def test_an_endless_world_is_slow_only_if_its_values_keep_moving():
    def toss(reward):
        return [[(0.5, 0, reward, False), (0.5, 1, reward, False)]]

    assert sweeps(world_of(toss(1), toss(-1)), 0.99, 2)[-1].change == approx(0)


# Lesson 04


def test_a_wall_on_one_shortest_route_may_leave_the_best_actions_alone():
    worlds = rl.gridworld(), rl.gridworld(["...G", "....", "..#.", "...."])
    before, after = (rl.best_actions(w, optimal(w, 0.9).round(6), 0.9) for w in worlds)
    far_corner, beside_the_wall = 12, 9
    assert (before[far_corner] == after[far_corner]).all()
    assert (before[beside_the_wall] != after[beside_the_wall]).any()


def test_the_arrows_may_settle_after_the_change_is_small():
    world = world_of([end(8.999), go(1)], [go(1, 1), go(1, 1)])
    V = next(step.values for step in rl.value_iteration(world, 0.9) if step.change < 0.001)
    assert rl.greedy(world, V, 0.9)[0] == 0
    assert rl.solve(world, 0.9).policy[0] == 1


# Lesson 05


def test_with_slip_the_sweeps_can_still_become_exact():
    world = rl.gridworld(["#G#", "XSX", "#X#"], slip=0.2)
    assert sweeps(world, 0.9, 2)[-1].change == 0


def test_two_standard_errors_say_nothing_of_a_disaster_that_has_not_happened_yet():
    chances, rewards = [0.5, 0.4999, 0.0001], [1, -1, -100_000]
    world = world_of([[(p, 0, r, True) for p, r in zip(chances, rewards, strict=True)]])
    returns = np.random.default_rng(0).choice(rewards, p=chances, size=(100, 2000))
    misses = np.abs(returns.mean(axis=1) - optimal(world, 0.9)[0])
    assert np.mean(misses < 2 * returns.std(axis=1) / np.sqrt(2000)) < 0.5


# Lesson 06


def test_a_lower_bound_can_be_the_slower_start_where_no_route_ends():
    world = world_of([go(0, 0), go(0, -100)])
    assert steps_until_close(rl.in_place(world, 0.9), 0) == 1
    assert steps_until_close(rl.in_place(world, 0.9, [-1000]), 0) > 100


def test_the_worst_reward_for_ever_is_a_lower_bound_only_if_it_is_negative():
    assert optimal(world_of([end(1)]), 0.9)[0] < 1 / (1 - 0.9)
    assert optimal(world_of([end(-1)]), 0.9)[0] > -1 / (1 - 0.9)


def test_one_sweep_from_the_lower_bound_is_exact_only_on_a_dry_floor():
    def sweeps_needed(slip):
        corridor = rl.gridworld("G.....", slip=slip)
        steps = rl.in_place(corridor, 0.9, np.where(corridor.terminal, 0, -10))
        return steps_until_close(steps, optimal(corridor, 0.9))

    assert (sweeps_needed(0), sweeps_needed(0.2)) == (1, 9)


# Lesson 07


def test_policy_iteration_can_need_a_round_for_every_state():
    """Each state quits for 1, until the next one has learned to go on to the prize."""
    world = world_of(*[[end(1), go(state + 1)] for state in range(19)], [end(100), end(100)])
    assert steps_until_close(rl.policy_iteration(world, 0.99), optimal(world, 0.99)) == 20


def test_a_high_gamma_costs_no_sweeps_where_episodes_are_short():
    grid = rl.gridworld()
    for gamma in (0.5, 0.999):
        assert steps_until_close(rl.value_iteration(grid, gamma), optimal(grid, gamma)) == 6


def within_span_bound(world, gamma, count):
    *_, old, new = [np.zeros(world.n_states), *(s.values for s in sweeps(world, gamma, count))]
    rise = new - old
    to_come = (optimal(world, gamma) - new) * (1 - gamma) / gamma
    return rise.min() - 1e-8 <= to_come.min() and to_come.max() <= rise.max() + 1e-8


def test_the_span_bound_holds_only_where_no_outcome_is_done():
    assert all(within_span_bound(random_world(seed, ending=0), 0.9, 3) for seed in SEEDS)
    assert not within_span_bound(world_of([end(1)]), 0.9, 1)


# Lesson 08


def test_a_loop_whose_rewards_cancel_can_swing_for_ever():
    steps = sweeps(world_of([go(1, 1)], [go(0, -1)]), 1, 100)
    assert [step.values[0] for step in steps] == [1, 0] * 50
    assert {step.change for step in steps} == {1}


def test_a_loop_that_gains_less_than_the_threshold_stops_the_sweeps_too():
    world = world_of([go(0, 1e-9), end(5)])
    assert sweeps(world, 1, 2)[-1].change < 1e-6
    with pytest.raises(ValueError, match="state 0"):
        rl.solve(world, 1)


def test_where_staying_is_best_no_best_action_leads_to_the_end():
    world = world_of([go(0), end(-1)])
    assert rl.best_actions(world, optimal(world, 1), 1)[0].tolist() == [True, False]


def test_on_a_strict_cycle_the_change_is_not_the_average_reward():
    steps = sweeps(world_of([go(1, 3)], [go(0, 1)]), 1, 100)
    assert steps[-1].values / 100 == approx([2, 2])
    assert steps[-1].change == 3


def test_with_a_free_loop_sweeps_from_0_need_rewards_that_are_never_negative():
    def loan(repay):
        return world_of([go(0), go(1, 1)], [end(repay), end(repay)])

    assert sweeps(loan(2), 1, 10)[-1].values == approx(optimal(loan(2), 1))
    assert (sweeps(loan(-2), 1, 10)[-1].values[0], optimal(loan(-2), 1)[0]) == approx((1, 0))


# Lesson 09


def merged_policy(world, group, gamma):
    """Each state's action, when its group is planned for as the average of its members."""
    table = [[[] for _ in range(world.n_actions)] for _ in set(group)]
    for state, action in product(range(world.n_states), range(world.n_actions)):
        share = 1 / group.count(group[state])
        for p, after, reward, done in world.outcomes(state, action):
            table[group[state]][action].append((p * share, group[after], reward, done))
    return rl.solve(world_of(*table), gamma).policy[group]


@pytest.mark.parametrize(
    ("other_room", "earned"),
    [([end(-10), end(-11)], 1), ([end(10), end(-11)], 9)],
    ids=["another value", "the same value"],
)
def test_a_group_needs_the_same_value_as_well_as_the_same_best_action(other_room, earned):
    world = world_of([go(1), end(1)], [end(10), end(9)], other_room)
    exact = rl.solve(world, 0.9)
    assert exact.policy.tolist() == [0, 0, 0]
    assert exact.values[0] == approx(9)
    assert rl.evaluate(world, merged_policy(world, [0, 1, 1], 0.9), 0.9)[0] == approx(earned)


def test_a_group_needs_the_same_best_action_as_well_as_the_same_value():
    world = world_of([end(10), end(0)], [end(0), end(10)])
    assert rl.evaluate(world, merged_policy(world, [0, 0], 0.9), 0.9).min() == 0


# Lesson 10


def test_on_a_dry_floor_q_learning_with_alpha_1_is_exact_in_a_few_hundred_moves():
    grid = rl.gridworld()
    exact = optimal(grid, 0.9)

    def moves_needed(seed):
        Q = np.zeros((16, 4))
        tries = np.random.default_rng(seed).integers([16, 4], size=(2000, 2)).tolist()
        for moves, (state, action) in enumerate(tries, 1):
            [(_, after, reward, done)] = grid.outcomes(state, action)
            Q[state, action] = reward if done else reward + 0.9 * Q[after].max()
            if np.allclose(Q.max(axis=1), exact):
                return moves
        return np.inf

    assert 200 <= np.median([moves_needed(seed) for seed in SEEDS]) <= 500


def test_moves_replayed_from_an_older_policy_can_make_the_weight_diverge():
    """The lesson's two states, where the older policy kept starting again from state 0."""

    def weight_after_replaying(stored):
        w, feature = 1.0, [1, 2]
        for state in np.random.default_rng(0).choice(stored, 2000):
            w += 0.02 * (0.9 * 2 * w - feature[state] * w) * feature[state]
        return w

    assert weight_after_replaying([0, 1] * 5) > 100
    assert weight_after_replaying([0] + [1] * 9) < 0.01


@pytest.mark.parametrize("guess", [0, 8])
def test_rewards_that_cancel_by_chance_settle_at_once_where_the_guess_leads(guess):
    coin = rl.MDP.from_table([[[(0.5, 0, pay, False), (0.5, 1, pay, False)]] for pay in (1, -1)])
    first, second = islice(rl.value_iteration(coin, 1, [guess, guess]), 2)
    assert first.values == approx([guess + 1, guess - 1]) and second.change == 0
