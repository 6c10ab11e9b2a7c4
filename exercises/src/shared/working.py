"""The right working of a backup, written out so that a learner can follow it by hand."""

from collections.abc import Iterable
from typing import Any

from rlcourse.mdp import MDP

from .backups import Backup, rules_of


def number(value: float) -> str:
    return f"{round(value, 9) + 0.0:.6g}"


def term(value: float) -> str:
    """A number inside a sum or a product, with brackets if it is negative."""
    return f"({number(value)})" if value < 0 else number(value)


def listed(values: Iterable[float]) -> str:
    return ", ".join(map(number, values))


def rule(world: MDP, state: int, action: int) -> str:
    outcomes = (
        f"({number(p)}, {after}, {number(r)}, {done})"
        for p, after, r, done in world.outcomes(state, action)
    )
    return f"outcomes({state}, {action}) = [{', '.join(outcomes)}]"


def policy_rules(entry: int, world: MDP, policy: Any, *_: Any) -> str:
    """Only the actions that the policy takes."""
    return "\n".join(rule(world, state, int(action)) for state, action in enumerate(policy))


def q_working(world: MDP, V: Any, state: int, action: int, gamma: float) -> str:
    """Such as Q(0, 1) = 0.8 × (2 + 0.5 × 4) + 0.2 × (-5) = 2.2, under the rule that it reads."""
    shares = (
        f"{number(p)} × " + (term(r) if done else f"({number(r)} + {gamma:g} × {term(V[after])})")
        for p, after, r, done in world.outcomes(state, action)
    )
    q = Backup().q(rules_of(world), V, state, action, gamma)
    return (
        f"{rule(world, state, action)}\nQ({state}, {action}) = {' + '.join(shares)} = {number(q)}"
    )


def backup_working(state: int, world: MDP, V: Any, gamma: float) -> str:
    qs = Backup().all_q(rules_of(world), V, state, gamma)
    lines = [q_working(world, V, state, action, gamma) for action in range(world.n_actions)]
    return "\n".join([*lines, f"max({listed(qs)}) = {number(max(qs))}"])
