"""The page's kernel, with no browser."""

import pytest

from rlcourse.commands.site.kernel import Kernel

ABOVE = """
import collections, numpy as np, rlcourse as rl
world = rl.gridworld()
result, steps = rl.solve(world, 0.9), rl.value_iteration(world, 0.9)
V, rng, counts = np.zeros(4), np.random.default_rng(0), collections.Counter()
nested, queue, numbers = {"a": [[1]]}, collections.deque([1]), iter(range(9))
column, loop = np.zeros((3, 3))[:, 1], []
loop.append(loop)
class Box:
    size = 1
box = Box()
def remember(x, seen=[]):
    seen.append(x)
def counter():
    count = 0
    def add():
        nonlocal count
        count += 1
    return add
add = counter()
def clear():
    (lambda: queue.clear())()
"""
CHANGES = """V[0] = 1; rng.random(); counts[1] += 1; nested["a"][0].pop(); queue.pop(); add()
next(steps); next(numbers); column[2] = 1; box.size = 2; Box.size = 3; remember(1); V += 1
clear()"""
READINGS = """V = V + 1; del nested; rl.solve(world, 0.5); rl.draw(world, result.values); V.sum()
list(rl.episode(world, result.policy, np.random.default_rng(1))); result.value(0); box.size"""


@pytest.mark.parametrize("changes", [True, False])
def test_a_change_in_place_is_told_from_mere_use(changes):
    for code in (CHANGES if changes else READINGS).replace("\n", "; ").split("; "):
        kernel = Kernel("en")
        outputs = kernel.run("above", ABOVE) + kernel.run("below", code, "above")
        assert not [output for output in outputs if output["kind"] == "error"]
        assert kernel.can_undo(["below"]) != changes, code
