"""A state's number."""

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Problem

source = Source.of(__file__)


def clock_number(dice: Dice) -> Problem:
    rows, columns, levels = (
        dice.whole(4, 15),
        dice.whole(4, 15),
        dice.pick([4, 5, 6, 8, 10, 11, 21]),
    )
    row, column, battery = (dice.whole(1, size - 1) for size in (rows, columns, levels))
    cell, count = row * columns + column, rows * columns * levels
    number = cell * levels + battery
    state = (row, column, battery)
    return Problem(
        given={"shape": (rows, columns, levels), "state": state},
        text=source.say("question", rows=rows, columns=columns, full=levels - 1, state=state),
        answer={"S": count, "s": number},
        steps=[
            [source.say("multiply", levels=levels), f"S = {rows} × {columns} × {levels} = {count}"],
            [source.say("cell"), f"{row} × {columns} + {column} = {cell}"],
            [source.say("state", levels=levels), f"s = {cell} × {levels} + {battery} = {number}"],
        ],
        mistakes=[
            source.mistake("parts_added", [rows + columns + levels, None]),
            source.mistake("empty_forgotten", [rows * columns * (levels - 1), None]),
            source.mistake("rows_for_columns", [count, (row * rows + column) * levels + battery]),
            source.mistake("no_brackets", [count, row * columns + column * levels + battery]),
            source.mistake("battery_slowest", [count, battery * rows * columns + cell]),
        ],
    )
