"""A backup and a sweep in replaceable parts, for every exercise that is built on one.

With no part replaced they are right. `backup_mistakes` has the wrong parts.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from rlcourse.mdp import MDP

Outcome = tuple[float, int, float, bool]


class Rules(NamedTuple):
    """A world as plain lists, which are quick to read many times over."""

    outcomes: list[list[list[Outcome]]]
    terminal: list[bool]


@lru_cache(maxsize=512)
def rules_of(world: MDP) -> Rules:
    actions = range(world.n_actions)
    table = [[world.outcomes(s, a) for a in actions] for s in range(world.n_states)]
    return Rules(table, world.terminal.tolist())


@dataclass
class Backup:
    """p is a probability, r a reward, g gamma, and v the value of what follows."""

    # One outcome's share of a Q-value.
    ends: Callable[..., bool] = lambda done, terminal, state, after: done
    read: Callable[..., float] = lambda V, state, action, after: V[after]
    now: Callable[..., float] = lambda r, g: r
    later: Callable[..., float] = lambda v, g: g * v
    weigh: Callable[..., float] = lambda p, now, later: p * (now + later)
    last_share: Callable[..., float] = lambda share, p, r, g: share

    # A Q-value, from the outcomes.
    keep: Callable[[list[Outcome]], list[Outcome]] = list
    total: Callable[[list[float]], float] = sum

    # A state's new value, from its Q-values.
    tries: Callable[[range], range] = lambda actions: actions
    best: Callable[[list[float]], Any] = max
    rival: Callable[..., float] = lambda old, previous: -math.inf
    """What the search for the best starts from."""

    # A sweep.
    visit: Callable[[list[int], list[bool]], list[int]] = lambda states, terminal: states
    blank: Callable[[list[float]], list[float]] = list
    """Makes the new table from the old one."""
    store: Callable[[float, float], float] = lambda new, old: new
    in_place: bool = False
    writes_early: bool = False
    """Whether the best so far is stored before the state's other actions are tried."""

    def shares(self, rules: Rules, V: Any, state: int, action: int, gamma: float) -> list[float]:
        found = []
        for p, after, r, done in self.keep(rules.outcomes[state][action]):
            if self.ends(done, rules.terminal, state, after):
                found.append(self.last_share(self.weigh(p, self.now(r, gamma), 0), p, r, gamma))
            else:
                later = self.later(self.read(V, state, action, after), gamma)
                found.append(self.weigh(p, self.now(r, gamma), later))
        return found

    def q(self, rules: Rules, V: Any, state: int, action: int, gamma: float) -> float:
        return self.total(self.shares(rules, V, state, action, gamma))

    def all_q(self, rules: Rules, V: Any, state: int, gamma: float) -> list[float]:
        actions = self.tries(range(len(rules.outcomes[state])))
        return [self.q(rules, V, state, action, gamma) for action in actions]

    def sweep(self, rules: Rules, V: Any, gamma: float, order: Any = None) -> list[float]:
        V = list(map(float, V))
        new, previous = self.blank(V), -math.inf
        for state in self.visit(order or list(range(len(V))), rules.terminal):
            rival = self.rival(V[state], previous)
            if self.writes_early:
                qs = []
                for action in range(len(rules.outcomes[state])):
                    qs.append(self.q(rules, new, state, action, gamma))
                    new[state] = max(rival, self.best(qs))
            else:
                qs = self.all_q(rules, new if self.in_place else V, state, gamma)
            previous = max(rival, self.best(qs))
            new[state] = self.store(previous, V[state])
        return new


def sweep(world: MDP, V: Any, gamma: float, **parts: Any) -> np.ndarray:
    return np.array(Backup(**parts).sweep(rules_of(world), V, gamma), dtype=float)
