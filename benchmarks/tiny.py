"""Time a sensitivity test: build a tiny world from rules, solve it, and ask for one action.

    python benchmarks/tiny.py [--against COMMIT]

It prints the processor time of one pass, in microseconds: the best of five runs of 100 worlds.
`--against` also times the package as it was at that commit, in turns, and prints the ratio.
"""

import argparse
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from io import BytesIO
from pathlib import Path
from statistics import geometric_mean

import rlcourse as rl


def shop(price, shelf=3):
    """The shop of docs/own-problems.md."""

    def outcomes(stock, order):
        held = stock + order
        demand = [(0, 0.25), (1, 0.5), (2, 0.25)]
        return [(p, max(held - d, 0), price * min(held, d) - 2 * order) for d, p in demand]

    return 0, lambda stock: range(shelf + 1 - stock), outcomes


def machine(price):
    """Run a machine that wears out, or replace it."""

    def outcomes(wear, action):
        if action == "replace":
            return [(1, 0, -3 * price)]
        return [(0.7, wear, 10 - wear), (0.3, min(wear + 1, 9), 10 - wear)]

    return 0, lambda wear: ["run", "replace"], outcomes


def floor(price):
    """Cross a slippery floor of 4 by 4 cells, to a prize."""
    steps = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}

    def outcomes(cell, action):
        i, j = steps[action]
        ways = [(0.8, i, j), (0.1, j, i), (0.1, -j, -i)]
        ways = [(p, (min(max(cell[0] + i, 0), 3), min(max(cell[1] + j, 0), 3))) for p, i, j in ways]
        return [(p, after, price if after == (3, 3) else -1) for p, after in ways]

    return (0, 0), lambda cell: [] if cell == (3, 3) else list(steps), outcomes


MODELS = {
    "shop, 4 states": shop,
    "shop, 11 states": lambda price: shop(price, shelf=10),
    "machine, 10 states": machine,
    "floor, 16 states": floor,
}


def microseconds(make, gamma=0.9):
    """The time of building, and that of solving and asking."""
    runs = []
    for _ in range(5):
        rules, begin = [make(5 + k / 20) for k in range(100)], time.process_time()
        worlds = [rl.MDP.from_rules(*each) for each in rules]
        built = time.process_time()
        for world, (start, _, _) in zip(worlds, rules, strict=True):
            rl.solve(world, gamma).action(start)
        runs.append(((built - begin) * 1e4, (time.process_time() - built) * 1e4))
    return min(runs, key=sum)


def timed_with(package_folder):
    """Each model's times, in a new process that imports the package from this folder."""
    command, path = [sys.executable, __file__, "--json"], {"PYTHONPATH": str(package_folder)}
    return json.loads(subprocess.check_output(command, env=os.environ | path))


def race(commit):
    root = Path(__file__).parents[1]
    archive = subprocess.check_output(["git", "archive", commit, "rlcourse"], cwd=root)
    with tempfile.TemporaryDirectory() as old, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(old, filter="data")
        rounds = [(timed_with(old), timed_with(root)) for _ in range(5)]
    print(f"{'':20}{'then':>7}{'now':>7}{'ratio':>7}")
    ratios = []
    for name in MODELS:
        then, now = (min(sum(times[name]) for times in side) for side in zip(*rounds, strict=True))
        print(f"{name:20}{then:7.0f}{now:7.0f}{then / now:6.1f}x")
        ratios.append(then / now)
    print(f"geometric mean {geometric_mean(ratios):.2f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--against", metavar="COMMIT")
    parser.add_argument("--json", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.against:
        race(options.against)
    elif options.json:
        print(json.dumps({name: microseconds(make) for name, make in MODELS.items()}))
    else:
        print(f"{'':20}{'build':>7}{'solve':>7}{'both':>7}")
        for name, make in MODELS.items():
            build, solve = microseconds(make)
            print(f"{name:20}{build:7.0f}{solve:7.0f}{build + solve:7.0f}")
