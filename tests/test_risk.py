"""Questions to a solved world: Q-values, episodes by name, chances and the long run."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from exact import exact_values, random_table

import rlcourse as rl
from rlcourse import markov

ROBOT = {
    "high": {"search": [(0.8, "high", 3), (0.2, "low", 3)], "wait": [(1, "high", 1)]},
    "low": {"search": [(0.4, "low", 3), (0.6, "flat", -3)], "recharge": [(1, "high", 0)]},
    "flat": {},
}
RECKLESS = {"high": "search", "low": "search"}


def walk(length, up, start, ends):
    """Steps of +1 and -1 on 0 to length. The two edges end the episode, or else they reflect."""
    state = np.arange(length + 1)[:, None]
    after = np.clip(state + [1, -1], 0, length)
    if ends:
        after[[0, -1]] = [[0], [length]]
    state, chances = state + 0 * after, np.broadcast_to([up, 1 - up], after.shape)
    done = ends & (after % length == 0)
    world = rl.MDP.from_outcomes(length + 1, 1, state, 0, chances, after, state, done, start)
    return world, np.zeros(length + 1)


def test_q_names_the_allowed_actions():
    result = rl.solve(rl.MDP.from_table(ROBOT), 0.9, 1e-10)
    high = 3 / (1 - 0.72 - 0.18 * 0.9)
    assert result.q("high") == pytest.approx({"search": high, "wait": 1 + 0.9 * high})
    assert result.q("low") == pytest.approx({"search": 0.324 * high - 0.6, "recharge": 0.9 * high})
    assert result.q("flat") == {}
    assert rl.solve(rl.gridworld(), 1).q(2) == {0: 9, 1: 8, 2: 8, 3: 10}


def test_a_plans_q_counts_the_moves_left():
    plan = rl.solve(rl.MDP.from_table(ROBOT), 1, horizon=2)
    assert plan.q("high") == pytest.approx({"search": 5.4, "wait": 4})
    assert plan.q("low", left=1) == pytest.approx({"search": -0.6, "recharge": 0})
    assert plan.q("low", left=0) == {}


def test_an_episode_by_name_is_the_same_episode():
    world = rl.MDP.from_table(ROBOT)
    named, numbered = (rl.episode(world, RECKLESS, 5, names=names) for names in (True, False))
    assert [world.number_of(move.state) for move in named] == [move.state for move in numbered]
    assert named[-1] == ("low", "search", -3, "flat", True)
    assert rl.episode(world, RECKLESS, 0, "flat", names=True) == [("flat", None, 0, "flat", True)]


def test_a_plan_is_played_to_its_deadline():
    tree = {"young": {"wait": [(1, "old", 0)], "cut": [(1, "young", 1)]}}
    tree["old"] = {"cut": [(1, "young", 3)]}
    world = rl.MDP.from_table(tree)
    plan = rl.solve(world, 1, horizon=1201)
    moves = rl.episode(world, plan, 0, names=True)
    assert len(moves) == 1201 and sum(move.reward for move in moves) == plan.value("young") == 1801
    assert len(rl.episode(world, plan, 0, limit=3)) == 3
    assert rl.episode(world, plan.at(0), 0) == []
    assert rl.chance(world, plan.at(1), lambda state: state == "old") == 0
    assert rl.chance(world, plan.at(2), lambda state: state == "old") == 1
    assert rl.chance(rl.MDP.from_table(tree), plan.at(2), lambda state: state == "old", 1) == 1


def test_every_form_of_policy_gives_the_same_answers():
    world = rl.MDP.from_table(ROBOT)
    result = rl.solve(world, 0.9)
    rule = {"high": "search", "low": "recharge"}
    for policy in (result.policy, result.action, rule, np.eye(3)[result.policy]):
        run = rl.long_run(world, policy)
        assert (run.share("low"), run.reward) == pytest.approx((1 / 6, 2.5))
        assert rl.chance(world, policy, lambda state: state == "flat") == 0
        assert rl.chance(world, policy, lambda state: state == "low") == 1
        assert rl.chance(world, policy, lambda state: state == "low", 3) == pytest.approx(0.488)


def test_the_start_and_the_last_state_are_met():
    world = rl.MDP.from_table(
        {0: {0: [(0.25, 1, 5, True), (0.75, 0, 1, True)]}, 1: [[(1, 2, 1)]], 2: {}}
    )
    for horizon in (None, 1, 9):
        found = [rl.chance(world, [0] * 3, s.__eq__, horizon) for s in range(3)]
        assert found == [1, 0.25, 0]
    assert rl.chance(world, [0] * 3, lambda state: state == 1, horizon=0) == 0
    run = rl.long_run(world, [0] * 3)
    assert (run.shares.tolist(), run.reward) == ([0.75, 0.25, 0], 0)


def test_cycles_and_several_fates():
    table = {
        "fork": [[(0.1, "a", 9), (0.3, "x", 9), (0.1, "gone", 9), (0.5, "fork", 9)]],
        "gone": {},
    }
    table |= {
        "a": [[(1, "b", 1)]],
        "b": [[(1, "c", 2)]],
        "c": [[(1, "a", 6)]],
        "x": [[(1, "x", -1)]],
    }
    run = rl.long_run(rl.MDP.from_table(table), lambda state: 0)
    shares = [run.share(state) for state in table]
    assert shares == pytest.approx([0, 0.2, 0.2 / 3, 0.2 / 3, 0.2 / 3, 0.6])
    assert run.reward == pytest.approx(0.2 * 3 - 0.6, abs=1e-15)


@pytest.mark.parametrize("few", [markov.FEW_STATES, 1])
@pytest.mark.parametrize("seed", range(60))
def test_random_worlds_agree_with_exact_values_near_gamma_one(seed, few, monkeypatch):
    monkeypatch.setattr(markov, "FEW_STATES", few)
    table, gamma = random_table(seed), 1 - Fraction(1, 10**30)
    world = rl.MDP.from_table(table)
    policy, last = np.isfinite(world.rewards).argmax(axis=1), len(table) - 1
    earned = exact_values(table, policy, gamma)[0]
    assert rl.long_run(world, policy).reward == pytest.approx(
        float((1 - gamma) * earned), abs=1e-12
    )
    hits = [
        [[(p, s, int(s == last), d or s == last) for p, s, _, d in a] for a in t] for t in table
    ]
    met = float(exact_values(hits, policy, gamma)[0]) if last else 1
    assert rl.chance(world, policy, last.__eq__) == pytest.approx(met, abs=1e-12)


@pytest.mark.parametrize(("length", "up"), [(10, 0.4), (900, 0.4), (900, 0.5), (20_000, 0.5)])
def test_the_gamblers_ruin_has_its_closed_form_even_if_tiny(length, up):
    start, ratio = length // 5, Fraction(1 - up) / Fraction(up)
    won = start / length if up == 0.5 else float((ratio**start - 1) / (ratio**length - 1))
    world, policy = walk(length, up, start, ends=True)
    assert rl.chance(world, policy, length.__eq__) == pytest.approx(won, rel=1e-9, abs=0)
    assert rl.long_run(world, policy).share(0) == pytest.approx(1 - won, rel=1e-9)


@pytest.mark.parametrize("up", [0.1, 0.5, 0.9])
@pytest.mark.parametrize("length", [15, 700, 20_000])
def test_a_queue_has_geometric_shares(length, up):
    shares = (min(up, 1 - up) / max(up, 1 - up)) ** np.arange(length + 1)
    shares = (shares if up < 0.5 else shares[::-1]) / shares.sum()
    run = rl.long_run(*walk(length, up, 3, ends=False))
    assert run.shares == pytest.approx(shares, abs=1e-12)
    assert run.reward == pytest.approx(shares @ np.arange(length + 1), rel=1e-9)


def test_two_valleys_that_are_almost_never_left_share_the_time():
    def outcomes(place, _):
        away = 1 if place > 0 else -1
        if place == 0:
            return [(0.25, 1, 0), (0.75, -1, 0)]
        return [(0.9, place + away * (abs(place) < 40), place > 0), (0.1, place - away, place > 0)]

    world = rl.MDP.from_rules(0, lambda place: ["go"], outcomes)
    assert rl.long_run(world, lambda place: "go").reward == pytest.approx(0.25, rel=1e-12)


def test_what_floating_point_cannot_tell_is_refused():
    def outcomes(place, _):  # either edge takes some 1e380 moves to reach
        away = 1 if place > 0 else -1
        return [(0.1, place + away, 0), (0.9, place - away, 0)]

    world = rl.MDP.from_rules(0, lambda place: ["go"] * (abs(place) < 400), outcomes)
    with pytest.raises(ValueError, match="so rarely"):
        rl.chance(world, lambda place: "go", lambda place: place == 400)
    assert rl.chance(world, lambda place: "go", lambda place: abs(place) == 400) == 1


def test_a_large_web_balances():
    rng, n = np.random.default_rng(0), 20_000
    state, after = np.arange(n).repeat(3), rng.integers(n, size=3 * n)
    chances = rng.dirichlet(np.ones(3), n).ravel()
    shares = rl.long_run(rl.MDP.from_outcomes(n, 1, state, 0, chances, after, 0), [0] * n).shares
    assert shares.sum() == pytest.approx(1)
    assert np.bincount(after, chances * shares[state], n) == pytest.approx(shares, abs=1e-15)


@pytest.mark.parametrize("seed", range(5))
def test_quantecon_finds_the_same_stationary_distribution(seed):
    """QuantEcon is a peer of the benchmarks: see benchmarks/peers.txt."""
    quantecon = pytest.importorskip("quantecon")
    rng, n = np.random.default_rng(seed), 5 * 3**seed
    P = rng.random((n, n)) * (rng.random((n, n)) < 3 / n) + np.roll(np.eye(n), 1, axis=1)
    P /= P.sum(axis=1, keepdims=True)
    shares = rl.long_run(rl.MDP.from_arrays([P], np.zeros(n)), [0] * n).shares
    assert shares == pytest.approx(quantecon.MarkovChain(P).stationary_distributions[0], abs=1e-13)


def test_a_state_in_place_of_a_test_is_explained():
    with pytest.raises(ValueError, match="lambda state: state == 'flat'"):
        rl.chance(rl.MDP.from_table(ROBOT), RECKLESS, "flat")


@pytest.mark.slow
def test_a_small_world_needs_numpy_alone():
    script = """
import sys, numpy as np, rlcourse as rl
world = rl.gridworld(["S" + "." * 48 + "G", "." * 49 + "X"] + ["." * 50] * 48, slip=0.2)
chances = np.full((2500, 4), 0.25)
won = rl.chance(world, chances, (49).__eq__)
assert abs(won - rl.long_run(world, chances).share(49)) < 1e-9 and 0.1 < won < 0.5, won
rl.episode(world, rl.solve(world, 0.5).policy, 0, names=True)
print("scipy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"False"
