"""What sweeps do at gamma = 1 in four corridors."""

from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from rlcourse.bank.source import Source
from rlcourse.checks.mistake import Mistake, Swap
from rlcourse.solvers.value_iteration import value_iteration
from rlcourse.worlds.grid import gridworld

source = Source.of(__file__)

# Each is a map, a step reward and a slip.
MAPS = {"A": ("S.G", 0, 0), "B": ("S.G#.", -1, 0), "C": ("S.G", 0.01, 0.2), "D": ("S.X", -1, 0.2)}
KINDS = ("unique", "many", "rises", "falls")


@cache
def kind_of(name: str) -> str:
    """What sweeps do in the map, seen by making them from a low guess and a high one."""
    layout, step_reward, slip = MAPS[name]
    world = gridworld(layout, step_reward=step_reward, slip=slip)
    starts = np.zeros(world.n_states), np.full(world.n_states, 20.0)
    runs = [list(islice(value_iteration(world, 1, V), 200)) for V in starts]
    drift = (runs[0][-1].values - runs[0][-2].values).sum()
    settled = "unique" if np.allclose(runs[0][-1].values, runs[1][-1].values) else "many"
    return settled if abs(drift) < 1e-6 else "rises" if drift > 0 else "falls"


def kinds(**called: str) -> list[str]:
    return [called.get(name, kind_of(name)) for name in MAPS]


def _calls(key: str, name: str, wrong: list[str]) -> Mistake:
    """The mistake of calling this map by one of these kinds."""

    def shows(answer: Any) -> bool:
        return len(answer) == len(MAPS) and answer[list(MAPS).index(name)].strip().lower() in wrong

    return source.mistake(key, *(Swap(**{name: kind}) for kind in wrong), shows=shows)


EXERCISE = source.exercise(
    reference=kinds,
    mistakes=[
        source.mistake(
            "unknown_word",
            shows=lambda answer: (
                not isinstance(answer, set)
                and (
                    len(answer) != 4
                    or any(str(word).strip().lower() not in KINDS for word in answer)
                )
            ),
        ),
        _calls("free_is_infinite", "A", ["rises", "falls"]),
        _calls("free_is_harmless", "A", ["unique"]),
        _calls("start_only", "B", ["unique"]),
        _calls("trapped_cell", "B", ["many", "rises"]),
        _calls("small_gain", "C", ["unique", "many", "falls"]),
        _calls("pit_is_a_trap", "D", ["falls"]),
        _calls("loops_lose", "D", ["many", "rises"]),
    ],
)
