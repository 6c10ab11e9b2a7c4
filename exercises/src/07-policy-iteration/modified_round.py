"""One round of modified policy iteration."""

from collections.abc import Callable, Iterator
from itertools import cycle, product
from typing import Any

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.bellman import evaluate, greedy
from rlcourse.checks.exercise import Case
from rlcourse.checks.general_mistakes import INTEGER_ARRAY
from rlcourse.checks.mistake import Mistake, Swap
from rlcourse.mdp import MDP
from rlcourse.solvers.policy_iteration import modified_policy_iteration

from ..shared.backup_mistakes import (
    ADDED_TO_OLD,
    IN_PLACE,
    MAX_FROM_ZERO,
    MIN_FOR_MAX,
    Q_MISTAKES,
    TERMINAL_FOR_DONE,
    without,
)
from ..shared.backups import Backup, Rules, rules_of
from ..shared.cases import GAMMAS, random_values, random_world
from ..shared.optimal import SIZES, margin
from ..shared.working import listed, q_working

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for size, gamma, m, high in zip(SIZES, GAMMAS, (2, 3, 1, 4, 2, 6), cycle([9, -1])):
        world = random_world(rng, *size, high=high)
        V = random_values(rng, world)
        if margin(world, V, gamma) > 1e-4:
            yield {"world": world, "V": V, "gamma": gamma, "m": m}


def one_round(
    world: MDP,
    V: Any,
    gamma: float,
    m: int,
    *,
    choose: Callable[[list[float]], int] = lambda qs: qs.index(max(qs)),
    chooses_again: bool = False,
    chooses_rightly: bool = False,
    start: Callable[[list[float]], list[float]] = list,
    **parts: Any,
) -> list[float]:
    """With `chooses_rightly`, the wrong parts are in the sweeps alone, as beside `rl.greedy`."""
    backup, rules, V = Backup(**parts), rules_of(world), V.tolist()
    chooser = Backup() if chooses_rightly else backup
    policy = [choose(chooser.all_q(rules, V, state, gamma)) for state in range(len(V))]
    held = Rules([[rules.outcomes[s][a]] for s, a in enumerate(policy)], rules.terminal)
    V = start(V)
    for _ in range(m):
        V = backup.sweep(rules if chooses_again else held, V, gamma)
    return V


def working(entry: int, world: MDP, V: Any, gamma: float, m: int) -> str:
    """The chosen actions, and that state's last backup."""
    policy, before = greedy(world, V, gamma).tolist(), one_round(world, V, gamma, m - 1)
    last = q_working(world, before, entry, policy[entry], gamma)
    return f"policy = {policy}\nsweep {m - 1}: V = [{listed(before)}]\n{last}"


def _one_new_table(world: MDP, V: Any, gamma: float, m: int) -> list[float]:
    """The new table is made once, so after `V = new` the sweeps are in place."""
    rules, policy = rules_of(world), greedy(world, V, gamma)
    V = one_round(world, V, gamma, 1)
    for _, state in product(range(m - 1), range(len(V))):
        V[state] = Backup().q(rules, V, state, policy[state], gamma)
    return V


BACKUP_MISTAKES = without(Q_MISTAKES, TERMINAL_FOR_DONE)  # these worlds have no terminal states


def _beside_greedy(mistake: Mistake) -> Mistake:
    return mistake.made_by(*(Swap(**swap.parts, chooses_rightly=True) for swap in mistake.wrong))


EXERCISE = source.exercise(
    reference=one_round,
    cases=cases,
    working=working,
    may_not_call=[modified_policy_iteration],
    mistakes=[
        source.mistake("chosen_again", Swap(chooses_again=True)),
        source.mistake("count", Swap(m=lambda m: m + 1), Swap(m=lambda m: m - 1)),
        source.mistake("stuck", Swap(m=1)),
        source.mistake("from_zeros", Swap(start=lambda V: [0.0] * len(V))),
        source.mistake(
            "evaluated_exactly",
            lambda world, V, gamma, m: evaluate(world, greedy(world, V, gamma), gamma),
        ),
        source.mistake("policy", lambda world, V, gamma, m: greedy(world, V, gamma)),
        IN_PLACE.made_by(Swap(in_place=True), _one_new_table),
        ADDED_TO_OLD,
        INTEGER_ARRAY.made_by(Swap(store=lambda new, old: int(new))),
        MIN_FOR_MAX.made_by(Swap(choose=lambda qs: qs.index(min(qs)))),
        MAX_FROM_ZERO.made_by(Swap(choose=lambda qs: qs.index(max(qs)) if max(qs) > 0 else 0)),
        *BACKUP_MISTAKES,
        *(_beside_greedy(mistake) for mistake in BACKUP_MISTAKES if mistake.wrong),
    ],
)
