"""The bound at gamma = 1 is true in exact arithmetic, however long the episodes are."""

from unittest import mock

import numpy as np
import pytest
from exact import distance, exact_q, exact_values
from hypothesis import given, settings
from hypothesis import strategies as st

import rlcourse as rl
from rlcourse.fast import graph
from rlcourse.fast.episodic import exact, policy_iteration
from rlcourse.storage import matrix

QUIT, SWIM = 0, 1


def swim(states, up, quitting=lambda state: 1, prize=10, cost=0):
    """In each state, quit or swim against the current. Swimming up from the top wins the prize."""
    return [
        [
            [(1, s, quitting(s), True)],
            [
                (up, s, prize, True) if s == states - 1 else (up, s + 1, -cost, False),
                (1 - up, max(s - 1, 0), -cost, False),
            ],
        ]
        for s in range(states)
    ]


def exact_best(table, policy):
    """Policy iteration from a policy that ends. A tie changes nothing, so each policy ends."""
    policy = list(policy)
    while True:
        V, before = exact_values(table, policy, 1), policy.copy()
        for state, actions in enumerate(table):
            Q = [exact_q(table, V, state, action, 1) for action in range(len(actions))]
            if max(Q) > V[state]:
                policy[state] = Q.index(max(Q))
        if policy == before:
            return V


def assert_true_bound(table, ending_policy):
    result = rl.solve(rl.MDP.from_table(table), 1)
    assert distance(result.values, exact_best(table, ending_policy)) <= result.bound <= 1e-6
    return result


@pytest.fixture(params=["NumPy alone", "SciPy"])
def either_size(request, monkeypatch):
    if request.param == "SciPy":
        monkeypatch.setattr(matrix, "SMALL_STATES", 0)


@pytest.mark.parametrize(("states", "up"), [(5, 0.1), (18, 0.1), (40, 0.3), (90, 0.4), (200, 0.1)])
def test_a_long_swim_is_worth_its_prize(states, up, either_size):
    world = rl.MDP.from_table(swim(states, up))
    result = rl.solve(world, 1)
    assert np.abs(result.values - 10).max() <= result.bound <= 1e-6
    assert (result.policy == SWIM).all()
    assert rl.evaluate(world, result.policy, 1) == pytest.approx(10)


def test_a_swim_that_is_too_long_for_fractions_is_refused():
    with mock.patch.object(exact, "MOST_WORK", 0), pytest.raises(ValueError, match="rounding"):
        rl.solve(rl.MDP.from_table(swim(40, 0.1)), 1)


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(
    states=st.integers(2, 14),
    up=st.sampled_from([0.4, 0.1, 2**-7, 1e-3, 1e-9]),
    slope=st.sampled_from([0, 0.01, -0.01]),
    prize=st.sampled_from([10, 1 + 1e-5, 0.3]),
    cost=st.sampled_from([0, 1e-30, 1e-18, 1e-9]),
)
def test_swims_of_every_kind(states, up, slope, prize, cost):
    assert_true_bound(swim(states, up, lambda s: 1 + slope * s, prize, cost), [QUIT] * states)


def rare_events(seed):
    """Action 0 quits. The others wander, with chances down to 1e-30, and no loop gains."""
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 8)
    # A move pays the height that it loses, which is a whole number, less a cost that may be 0.
    height = rng.integers(3, size=n) * (rng.random() < 0.3)
    scale = 10.0 ** rng.integers(-3, 7, n)

    def wander(state):
        chances = rng.choice([1, 1, 0.3, 1e-4, 1e-9, 1e-16, 1e-30], rng.integers(1, 4))
        for p in chances / chances.sum():
            after, cost = rng.integers(n), rng.choice([0, 0, 0, 1e-9, 1])
            if p < 0.01 and rng.random() < 0.4:
                yield p, state, 2 + rng.random() * scale[state], True
            else:
                yield p, after, height[state] - height[after] - cost, False

    quits = [[(1, s, 2 + rng.random() * scale[s], True)] for s in range(n)]
    return [[quits[s], list(wander(s)), list(wander(s))] for s in range(n)]


def test_worlds_of_rare_events(either_size, seeds=range(150)):
    refused = 0
    for seed in seeds:
        table = rare_events(seed)
        try:
            result = assert_true_bound(table, [QUIT] * len(table))
        except ValueError as error:
            assert "rounding" in str(error), seed
            refused += 1
            continue
        earned = exact_values(table, result.policy, 1)
        assert distance(result.values, earned) <= result.bound, seed
    assert refused <= len(seeds) / 50


@pytest.mark.parametrize("seed", range(12))
def test_frozen_lakes(seed):
    lake = pytest.importorskip("gymnasium.envs.toy_text.frozen_lake")
    env = lake.FrozenLakeEnv(desc=lake.generate_random_map(5, 0.85, seed))
    table = [[env.P[s][a] for a in range(4)] for s in range(25)]
    assert_true_bound(table, rl.solve(rl.MDP.from_gym(env), 1).policy)


@pytest.mark.parametrize("frozen", [0.8, 0.9, 0.98])
def test_large_frozen_lakes_need_no_fractions(frozen):
    lake = pytest.importorskip("gymnasium.envs.toy_text.frozen_lake")
    world = rl.MDP.from_gym(lake.FrozenLakeEnv(desc=lake.generate_random_map(52, frozen, 0)))
    with mock.patch.object(exact, "MOST_WORK", 0):
        result = rl.solve(world, 1)
    assert rl.q_values(world, result.values, 1).max(axis=1) == pytest.approx(result.values)


@pytest.mark.parametrize("leaving", [0, -1e6])
@pytest.mark.parametrize("there", [0, 1])
def test_a_tiny_gain_is_seen_beside_a_huge_value(there, leaving, either_size):
    table = [
        [[(1, 0, leaving, True)], [(1, 1, there, False)]],
        [[(1, 1, leaving, True)], [(1, 0, 1e-9 - there, False)]],
        [[(1, 2, -1e6, True)]] * 2,
    ]
    with pytest.raises(ValueError, match="state 0 is infinite"):
        rl.solve(rl.MDP.from_table(table), 1)
    table[1][1] = [(1, 0, -1e-9 - there, False)]
    assert_true_bound(table, [QUIT] * 3)


def test_a_long_chain_takes_as_few_steps_as_a_short_one():
    def searches(length):
        with (
            mock.patch.object(graph, "_predecessors", wraps=graph._predecessors) as links,
            mock.patch("numpy.unique", wraps=np.unique) as rounds,
        ):
            result = rl.solve(rl.chain(length, 10, 1), 1)
        assert (result.values[1:-1] == 10).all() and result.policy[1:-1].all()
        return links.call_count, rounds.call_count

    assert searches(3000) == searches(60_000)


@pytest.mark.parametrize("seed", range(20))
def test_numpy_searches_a_graph_as_scipy_does(seed):
    rng = np.random.default_rng(seed)
    sources, targets = rng.integers(30, size=(2, 45))
    goals, edges = np.arange(30) < 2, matrix.to_csr(np.eye(30)[targets])
    ours, theirs = (graph.distances(edges, sources, goals, small) for small in (True, False))
    assert np.array_equal(ours, theirs)
    ours, theirs = (graph.components(edges, sources, small) for small in (True, False))
    assert np.array_equal(ours[:, None] == ours, theirs[:, None] == theirs)


def casino(goal):
    """Walk round three tables for free. The last has a game, which wins a coin 2 times in 5."""

    def outcomes(state, action):
        coins, table = state
        if action == "walk":
            return [(1, (coins, (table + 1) % 3), 0)]
        return [(0.4, (coins + 1, 0), int(coins + 1 == goal)), (0.6, (coins - 1, 0), 0)]

    def actions(state):
        return ["walk", "bet"][: 1 + (state[1] == 2)] if 0 < state[0] < goal else []

    return rl.MDP.from_rules((1, 0), actions, outcomes)


@pytest.mark.parametrize("goal", [10, 1000])
def test_a_long_line_of_free_loops_is_found_in_a_few_searches(goal):
    with mock.patch.object(graph, "components", wraps=graph.components) as search:
        result = rl.solve(casino(goal), 1)
    assert search.call_count <= 8
    ruin_formula = (1.5 ** (goal - 2) - 1) / (1.5**goal - 1)
    assert abs(result.value((goal - 2, 1)) - ruin_formula) <= 1e-6
    assert [result.action((goal - 2, table)) for table in range(3)] == ["walk", "walk", "bet"]


def test_policies_that_rounding_sends_in_circles_are_given_up():
    """Some moves end the episode so rarely that their equations are singular in floating point."""
    rng, shape = np.random.default_rng(278), (700, 9, 6)
    state, action, _ = np.indices(shape)
    after = np.minimum(state + rng.integers(0, 9, shape), 699)
    chance = rng.dirichlet(np.full(6, 0.05), (700, 9)) + 1e-30
    world = rl.MDP.from_outcomes(700, 9, state, action, chance, after, -1, rng.random(shape) < 0.05)
    real, rounds = policy_iteration.improve, iter(range(150))

    def counted(*arguments):
        assert next(rounds, None) is not None, "it goes on for ever"
        return real(*arguments)

    with (
        mock.patch.object(policy_iteration, "improve", counted),
        mock.patch.object(exact, "MOST_WORK", 0),
    ):
        try:
            assert rl.solve(world, 1).bound <= 1e-6
        except ValueError as error:
            assert "rounding" in str(error)
