"""Race rl.solve at gamma 1 against the fastest of Storm's sound methods.

    uv run --with-requirements benchmarks/peers.txt python benchmarks/storm.py
        [tuned] [varied] [untuned] [growth] [--only pig]

Both must be within 1e-4 of V* in every state. Building a model is not timed.
"""

import argparse
from functools import partial
from itertools import pairwise
from statistics import geometric_mean

import ending
import ending_untuned
import ending_varied
import numpy as np
import stormpy
from scipy import sparse
from timing import Method, fastest, timed

import rlcourse as rl

TOL = 1e-4
METHODS = (
    "topological",
    "optimistic_value_iteration",
    "sound_value_iteration",
    "interval_iteration",
    "policy_iteration",
)


def for_storm(world: rl.MDP) -> tuple[stormpy.SparseMdp, str, int]:
    """The model, with two more states to end in; the question to ask; and the answer's sign.

    Storm's rewards are never negative. So a world must have only costs, or only gains. If its only
    gain is 1 on ending, then the question is the chance of that.
    """
    n, table = world.n_states, world.stored.table
    allowed = np.isfinite(world.rewards)
    allowed[world.terminal, 1:] = False
    states, actions = np.nonzero(allowed)
    table, rewards = table.select(actions * n + states), world.rewards[allowed]
    wins = table.done & (table.reward == 1)
    is_chance = not table.reward[~wins].any()
    after = np.where(table.done, n + wins, table.next_state)
    P = sparse.csr_array((table.probability, after, table.indptr), (len(states), n + 2))
    P = sparse.vstack([P, sparse.eye_array(2, n + 2, k=n)], "csr")
    P.sum_duplicates()
    P, groups = P.tocoo(), np.append(0, np.append(allowed.sum(axis=1), 1).cumsum())
    builder = stormpy.SparseMatrixBuilder(has_custom_row_grouping=True, force_dimensions=False)
    builder.add_next_values(P.row.tolist(), P.col.tolist(), P.data.tolist(), groups.tolist())
    labels = stormpy.StateLabeling(n + 2)
    for label, members in {"init": [world.start], "end": [n, n + 1], "won": [n + 1]}.items():
        labels.add_label(label)
        labels.set_states(label, stormpy.BitVector(n + 2, members))
    paid = stormpy.SparseRewardModel(optional_state_action_reward_vector=[*abs(rewards), 0, 0])
    model = stormpy.SparseMdp(stormpy.SparseModelComponents(builder.build(), labels, {"": paid}))
    if is_chance:
        return model, 'Pmax=? [F "won"]', 1
    return (model, 'Rmin=? [F "end"]', -1) if rewards.max() <= 0 else (model, 'Rmax=? [F "end"]', 1)


def storm_methods(world: rl.MDP, largest_value: float) -> dict[str, Method]:
    """Storm's precision is relative, so it is told the loosest that promises TOL."""
    model, question, sign = for_storm(world)
    formula = stormpy.parse_properties(question)[0]

    def method(name: str):
        settings = stormpy.Environment()
        settings.solver_environment.set_force_sound()
        solver = settings.solver_environment.minmax_solver_environment
        solver.method = getattr(stormpy.MinMaxMethod, name)
        solver.precision = stormpy.Rational(TOL / largest_value)
        call = partial(stormpy.model_checking, model, formula, environment=settings)
        return call, lambda result: sign * np.array(result.get_values()[:-2])

    return {name: partial(method, name) for name in METHODS}


def race(worlds: dict, only: str) -> None:
    print(f"{'model':20}{'states':>9}{'outcomes':>11}{'ours, ms':>10}{'Storm, ms':>11}{'ratio':>8}")
    ratios = []
    for name in (name for name in worlds if any(part in name for part in only.split(","))):
        world = worlds[name]()
        ours, result = timed(rl.solve, world, 1, TOL)
        exact = rl.solve(world, 1, TOL / 100).values
        assert np.abs(result.values - exact).max() <= TOL, name
        peer, winner = fastest(storm_methods(world, np.abs(exact).max()), exact, 1.02 * TOL)
        outcomes = np.isfinite(world.stored.table.reward).sum()
        times = f"{ours * 1e3:10.1f}{peer * 1e3:11.1f}{peer / ours:7.1f}x"
        print(f"{name:20}{world.n_states:9,}{outcomes:11,}{times}  {winner}", flush=True)
        ratios.append(peer / ours)
    if ratios:
        print(f"geometric mean {geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x")


def growth(only: str) -> None:
    """What ten times the states costs us."""
    sizes = {ending.maze: (100, 316, 1000), ending.stopping_chain: (20_000, 200_000)}
    for make in sizes:
        times = [timed(rl.solve, make(size), 1, TOL)[0] for size in sizes[make]]
        for small, large in pairwise(times):
            print(
                f"{make.__name__}: {small * 1e3:.0f} ms, {large * 1e3:.0f} ms, {large / small:.0f}x"
            )


def from_rules(make) -> rl.MDP:
    return rl.MDP.from_rules(*make())


def race_rules(rules: dict, only: str) -> None:
    race({name: partial(from_rules, make) for name, make in rules.items()}, only)


TABLES = {
    "tuned": partial(race, ending.MODELS),
    "varied": partial(race_rules, ending_varied.MODELS),
    "untuned": partial(race_rules, ending_untuned.MODELS),
    "growth": growth,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(TABLES)}; by default all")
    parser.add_argument("--only", default="", help="parts of models' names, with commas between")
    options = parser.parse_args()
    for table in options.tables or TABLES:
        TABLES[table](options.only)
