"""A learner's model of a story, judged by how it behaves and never by its names.

Two models behave alike if, for every number of moves, the best that can be expected from the
start is the same. So they may name, split or merge their states and actions as they like. A mistake
in an action that is never the best would not show, so an exercise needs cases that use each one.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, takewhile
from math import isclose

from rlcourse.mdp import MDP
from rlcourse.messages import say
from rlcourse.solvers.value_iteration import value_iteration

MOVES = 12


@dataclass(frozen=True, repr=False)
class Behaviour:
    """The best expected total reward from a world's start, in 1, 2, ... MOVES moves."""

    totals: tuple[float, ...]

    @staticmethod
    def of(world: MDP) -> "Behaviour":
        sweeps = islice(value_iteration(world, gamma=1), MOVES)
        return Behaviour(tuple(float(sweep.values[world.start]) for sweep in sweeps))

    def first_difference(self, other: "Behaviour") -> int | None:
        """The fewest moves in which the two differ, or None if they never do."""
        alike = agreement(self.totals, other.totals)
        return alike + 1 if alike < MOVES else None

    def __repr__(self) -> str:
        return "<MDP>"


def agreement(one: Iterable[float], other: Iterable[float]) -> int:
    """How many totals, from the first on, are the same in both."""
    same = (isclose(*pair, rel_tol=1e-7, abs_tol=1e-7) for pair in zip(one, other, strict=True))
    return len(list(takewhile(bool, same)))


def is_behaviour(totals: list[object]) -> bool:
    """Could this list have come from `Behaviour.of`? It may come from a student's process."""
    return len(totals) == MOVES and all(isinstance(total, float) for total in totals)


def compare_models(expected: Behaviour, actual: Behaviour) -> str:
    """The two side by side, as far as the first move on which they differ."""
    last = expected.first_difference(actual) or MOVES
    rows = [
        say(
            "model_check.row",
            moves=moves,
            expected=expected.totals[moves - 1],
            actual=actual.totals[moves - 1],
        )
        for moves in range(1, last + 1)
    ]
    table = "\n".join(f"    {row}" for row in rows)
    return f"{say('model_check.heading')}\n{table}  ←\n\n{say('model_check.where', moves=last)}"
