"""The sweep in which the goal's reward first reaches the start of a maze."""

from rlcourse.bank.source import Source
from rlcourse.solvers.value_iteration import value_iteration
from rlcourse.worlds.grid import gridworld

source = Source.of(__file__)

MAZE = ["..#G", "..#.", "S.#.", "...."]


def wave_arrival() -> int:
    """The first sweep after which the start's value depends on the goal's reward."""
    rich, poor = gridworld(MAZE), gridworld(MAZE, goal_reward=-1)
    steps = enumerate(zip(value_iteration(rich, 0.9), value_iteration(poor, 0.9), strict=True), 1)
    return next(k for k, (a, b) in steps if a.values[rich.start] > b.values[rich.start] + 1e-9)


EXERCISE = source.exercise(
    reference=wave_arrival,
    mistakes=[
        source.mistake("through_wall", 5),
        source.mistake("first_change", 1),
        source.mistake("off_by_one", 6, 8),
        source.mistake("too_soon", shows=lambda sweep: sweep in range(6)),
        source.mistake("too_late", shows=lambda sweep: sweep > 8),
    ],
)
