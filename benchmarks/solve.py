"""Time rl.solve against QuantEcon and mdpsolver, and check every answer.

    uv run --with-requirements benchmarks/peers.txt python benchmarks/solve.py
        [TABLE ...] [--seed 1] [--only taxi]

Each time is the best wall-clock time of a few calls, or of one if a call is slow. Ours includes
all that `solve` does, since it keeps nothing between calls. Building a model is timed apart, and
imports and compiling are not timed. A ratio is the fastest peer method's time over ours.
"""

import argparse
import gc
import resource
import sys
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean

import models
import numpy as np
import textbook
import untuned
import varied
from peers import TOL, Peers
from scipy import sparse
from timing import Clock, fastest, in_fork, timed

import rlcourse as rl

GAMMAS = (0.9, 0.99, 0.999)
HORIZON = 50
TITLES = f"{'model':22}{'gamma':7}{'ours, ms':>10}{'peer, ms':>10}{'ratio':>8}"


def race(
    name: str, world: rl.MDP, gamma: float, peers: Peers, methods: dict, more: str = ""
) -> float:
    """Print one line, and return the ratio."""
    ours, result = timed(rl.solve, world, gamma, TOL)
    values = np.append(result.values, np.zeros(len(peers.R) - world.n_states))
    if not np.abs(peers.backup(values, gamma) - values).max() <= 1.1 * TOL * (1 - gamma):
        sys.exit(f"{name}, gamma {gamma}: our answer is wrong")
    return report(name, gamma, ours, *fastest(methods, values), more)


def report(name: str, gamma: float, ours: float, peer: float, winner: str, more: str = "") -> float:
    times = f"{ours * 1e3:10.2f}{peer * 1e3:10.2f}{peer / ours:7.1f}x"
    print(f"{name:22}{gamma:<7}{times}{more}  {winner}", flush=True)
    return peer / ours


def summary(title: str, ratios: list[float]) -> None:
    if ratios:
        print(f"{title}: geometric mean {geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x")


def race_worlds(worlds: dict[str, Callable], seed: int, only: str) -> None:
    """Against seven methods of the two peers, at three gammas."""
    print(TITLES)
    ratios: dict[float, list[float]] = {gamma: [] for gamma in GAMMAS}
    for name in chosen(worlds, only):
        world = worlds[name](np.random.default_rng(seed))
        peers = Peers.of_world(world)
        for gamma in GAMMAS if world.n_states < 500_000 else [0.99]:  # the peers take minutes
            methods = peers.quantecon(gamma, ("mpi", "vi", "pi")) | peers.mdpsolver(gamma)
            ratios[gamma].append(race(name, world, gamma, peers, methods))
    for gamma in GAMMAS:
        summary(f"gamma {gamma}", ratios[gamma])


def stacked(P: list | np.ndarray) -> sparse.csr_array:
    """What SciPy makes of the same matrices. It stacks only sparse ones."""
    return sparse.vstack(list(map(sparse.csr_array, P)) if isinstance(P, np.ndarray) else P)


def race_textbook(listed: dict, seed: int, only: str) -> None:
    """Against QuantEcon's best method and form. Building is set against stacking the matrices."""
    print(f"{TITLES}{'build, ms':>11}{'stacks':>8}")
    ratios = []
    for name in chosen(listed, only):
        make, gamma = listed[name]
        P, R = make()
        stacking, stack = timed(stacked, P)
        building, world = timed(rl.MDP.from_arrays, P, R)
        peers, more = Peers.of_stack(stack, R), f"{building * 1e3:11.1f}{building / stacking:8.1f}"
        order = ("pi", "mpi", "vi") if gamma > 0.99 else ("mpi", "pi", "vi")  # the likeliest first
        ratios.append(race(name, world, gamma, peers, peers.quantecon(gamma, order), more))
    summary("textbook models", ratios)


def race_horizon(seed: int, only: str) -> None:
    """Against QuantEcon's backward induction."""
    print(TITLES)
    ratios = []
    for name in chosen(models.WITH_HORIZON, only):
        world = models.WITH_HORIZON[name](np.random.default_rng(seed))
        ours, plan = timed(rl.solve, world, 0.99, horizon=HORIZON)
        peers = Peers.of_world(world)
        values = np.append(plan.values, np.zeros(len(peers.R) - world.n_states))
        ratios.append(report(name, 0.99, ours, *fastest(peers.with_horizon(0.99, HORIZON), values)))
    summary(f"horizon {HORIZON}", ratios)


def chosen(names: dict, only: str) -> list[str]:
    return [name for name in names if any(part in name.lower() for part in only.lower().split(","))]


def everything_else(seed: int, only: str) -> None:
    """The rest of what a student waits for, in milliseconds and in units of one `q_values`."""
    rng = np.random.default_rng(seed)
    builders = {
        "classic grid": partial(rl.gridworld, slip=0.2),
        "maze 300": partial(rl.gridworld, models.maze_map(rng, 300), slip=0.2),
        "from_arrays 100": partial(rl.MDP.from_arrays, *models.random_arrays(rng, 100)),
        "from_arrays 50,000": partial(rl.MDP.from_arrays, *models.random_arrays(rng, 50_000)),
        "warehouse": rl.warehouse,
    }
    titles = ("build", "solve", "evaluate", "greedy", "draw")
    print(f"{'ms (sweeps)':20}", *(f"{title:>16}" for title in titles))
    for name in chosen(builders, only):
        built, world = timed(builders[name])
        solved, result = timed(rl.solve, world, 0.99)
        evaluated, values = timed(rl.evaluate, world, result.policy, 0.99)
        if not np.abs(values - result.values).max() <= 2 * TOL:
            sys.exit(f"{name}: the policy does not earn the values")
        sweep, chose = (timed(f, world, values, 0.99)[0] for f in (rl.q_values, rl.greedy))
        drew = timed(result._repr_mimebundle_)[0]
        cells = (
            f"{t * 1e3:.2f} ({t / sweep:.0f})" for t in (built, solved, evaluated, chose, drew)
        )
        print(f"{name:20}", *(f"{cell:>16}" for cell in cells), flush=True)


def peak_memory(seed: int) -> float:
    """The gigabytes that this process holds at most, imports included, for a 1000 x 1000 maze."""
    rl.solve(rl.gridworld(models.maze_map(np.random.default_rng(seed), 1000), slip=0.2), 0.99)
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


TABLES = {
    "six": partial(race_worlds, models.MAIN),
    "textbook": partial(race_textbook, textbook.MODELS),
    "varied": partial(race_textbook, varied.MODELS),
    "untuned": partial(race_textbook, untuned.MODELS),
    "horizon": race_horizon,
    "others": partial(race_worlds, models.OTHERS),
    "rest": everything_else,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(TABLES)}; by default all")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="parts of models' names, with commas between")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy computer")
    options = parser.parse_args()
    if options.cpu:
        Clock.count_processor_time()
    if unknown := set(options.tables) - set(TABLES):
        parser.error(f"there is no table called {unknown.pop()}")
    gc.disable()  # it would keep walking the millions of lists that mdpsolver needs
    if not options.tables or "rest" in options.tables:  # first, while this process is still small
        print(f"1000 x 1000 maze: {in_fork(partial(peak_memory, options.seed)):.2f} GB at most")
    for table in options.tables or TABLES:
        print(f"\n== {table}")
        TABLES[table](options.seed, options.only)


if __name__ == "__main__":
    main()
