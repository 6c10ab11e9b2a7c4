"""The value of the shortest route."""

from itertools import product

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem
from rlcourse.worlds.grid import MOVES, gridworld

from ...shared import pencil
from ...shared.pencil import Number, num, signed, term

source = Source.of(__file__)

Cell = tuple[int, int]


def _shortest_route(start: Cell, goal: Cell, floor: list[Cell]) -> list[Cell]:
    """The cells from start to goal, or none if the goal is walled off."""
    routes, seen = [[start]], {start}
    for route in routes:  # the list grows as it is read, shortest first
        row, column = route[-1]
        if (row, column) == goal:
            return route
        for cell in [(row + down, column + right) for down, right in MOVES]:
            if cell in floor and cell not in seen:
                seen.add(cell)
                routes.append([*route, cell])
    return []


def route_value(dice: Dice) -> Problem | None:
    start, goal, *others = dice.shuffled(list(product(range(3), range(5))))
    walls, floor = others[:3], [start, goal, *others[3:]]
    route = _shortest_route(start, goal, floor)
    n, straight = len(route) - 1, abs(start[0] - goal[0]) + abs(start[1] - goal[1])
    if not straight < n <= 5:
        return None
    gamma, step, prize = dice.decimal(pencil.EASY_GAMMAS), -dice.whole(1, 5), 10 * dice.whole(1, 6)
    letters = {start: "S", goal: "G"} | dict.fromkeys(walls, "#")
    layout = ["".join(letters.get((row, x), ".") for x in range(5)) for row in range(3)]
    value: Number = prize
    working = []
    for cell in route[-3::-1]:
        before, value = value, step + gamma * value
        name = "V*(S)" if cell == start else f"V*{cell}"
        working.append(f"{name} = {num(step)} + {num(gamma)} × {term(before)} = {num(value)}")
    last = gamma ** (n - 1)
    mistakes = [
        source.mistake("through_walls", [straight, None]),
        source.mistake("cells_counted", [n + 1, None]),
        source.mistake("goal_late", [n, value + last * (step + gamma * prize - prize)]),
        source.mistake("goal_charged", [n, value + last * step]),
        source.mistake("costs_in_full", [n, (n - 1) * step + last * prize]),
        pencil.NO_GAMMA.made_by([n, (n - 1) * step + prize]),
    ]
    return Problem(
        given={"layout": layout, "step": step, "prize": prize, "gamma": gamma},
        text=source.say("question", goal=signed(prize), step=signed(step), gamma=num(gamma)),
        draw=lambda: pencil.grid_of(gridworld(layout, goal_reward=prize), {}),
        answer={"n": n, "V*(S)": value},
        steps=[
            [source.say("shortest"), " → ".join(map(str, route)), f"n = {n}"],
            [source.say("walk_back", goal=prize), *working],
        ],
        mistakes=mistakes,
    )
