"""Time a sensitivity test: build a tiny world from rules, solve it, and ask for one action.

    python benchmarks/tiny.py

It prints the processor time of one pass, in microseconds: the best of five runs of 100 worlds.
"""

import time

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


if __name__ == "__main__":
    print(f"{'':20}{'build':>7}{'solve':>7}{'both':>7}")
    for name, make in MODELS.items():
        build, solve = microseconds(make)
        print(f"{name:20}{build:7.0f}{solve:7.0f}{build + solve:7.0f}")
