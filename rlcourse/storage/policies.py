"""Read a policy, however it is written, and find the moves that it makes."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlcourse import validate
from rlcourse.messages import say
from rlcourse.storage.model import StoredModel
from rlcourse.storage.names import plain, written
from rlcourse.storage.outcomes import SUM_SLACK, Outcomes, starts
from rlcourse.storage.repeatable import answers_of

Policy = ArrayLike | Mapping[Any, Any] | Callable[[Any], Hashable]


def read_policy(model: StoredModel, policy: Any) -> np.ndarray:
    """An action's number for each state or, for a random policy, chances[state, action]."""
    if _is_rule(policy):
        rule, states = policy, range(model.n_states)
        policy = answers_of("policy", rule, lambda: [_ask(model, rule, state) for state in states])
    elif _has_words(policy):
        raise ValueError(say("model.names_for_policy", value=written(policy)))
    policy = validate.numbers("policy", policy)
    if policy.shape == model.rewards.shape:
        return _chances(model, policy)
    if policy.ndim == 2:
        wanted = f"{(model.n_states,)} / {model.rewards.shape}"
        raise ValueError(say("model.bad_shape", name="policy", shape=policy.shape, wanted=wanted))
    actions = validate.per_state("policy", policy, model.n_states)
    actions = validate.indices("policy", actions, model.n_actions)
    _require_allowed(model, np.arange(model.n_states), actions)
    return actions


def moves_of(model: StoredModel, policy: Policy) -> tuple[StoredModel, np.ndarray]:
    """A model, and the row of it that the policy takes in each state.

    For a random policy that is a new model with one action, which mixes the old ones.
    """
    policy = read_policy(model, policy)
    if policy.ndim == 1:
        return model, model.rows(policy)
    states, actions = np.nonzero(policy)
    chosen = model.table.select(actions * model.n_states + states)
    weight = np.repeat(policy[states, actions], np.diff(chosen.indptr))
    indptr = chosen.indptr[starts(np.bincount(states))]
    mixed = Outcomes(indptr, weight * chosen.probability, *chosen[2:])
    return StoredModel(model.n_states, mixed, model.names), np.arange(model.n_states)


def chooser(model: StoredModel, policy: Any, rng: np.random.Generator) -> Callable[[int, int], int]:
    """A function from a state's number, and the moves played so far, to an action's number.

    A rule is asked only about the states that are met.
    """
    if is_plan(policy):
        return lambda state, played: _ask(model, after_moves(policy, played).action, state)
    if _is_rule(policy):
        return lambda state, _: _ask(model, policy, state)
    table = read_policy(model, policy)
    if table.ndim == 1:
        return lambda state, _: table.item(state)
    return lambda state, _: int(rng.choice(model.n_actions, p=table[state]))


def is_plan(policy: object) -> bool:
    """Whether this is a `Plan`, asked without importing it from the layer above."""
    return hasattr(policy, "tables")


def after_moves(plan: Any, played: int) -> Any:
    """The rest of a plan, once this many of its moves are played."""
    return plan.at(len(plan.tables) - 1 - played)


def moves_to_play(policy: Any, name: str, limit: object, default: int) -> int:
    """The caller's `limit`, or else the default. A plan lasts to its deadline, and no longer."""
    if not is_plan(policy):
        return default if limit is None else validate.whole(name, limit, 0)
    deadline = len(policy.tables) - 1
    return deadline if limit is None else min(validate.whole(name, limit, 0), deadline)


def _is_rule(policy: Policy) -> bool:
    if is_plan(getattr(policy, "__self__", policy)):  # a plan, or its `action`
        raise ValueError(say("model.plan_for_policy"))
    return callable(policy) or isinstance(policy, Mapping)


def _has_words(policy: object) -> bool:
    """Whether this is an action's name, or a list of such names."""
    parts = policy if isinstance(policy, list | tuple) else [policy]
    return any(isinstance(part, str) for part in parts)


def _ask(model: StoredModel, rule: Any, number: int) -> int:
    """Ask a function or a dictionary that gives an action's name for a state's name."""
    names, allowed = model.names, np.isfinite(model.rewards[number])
    if model.terminal[number]:
        return int(allowed.argmax())
    state = names.states[number]
    action = rule(state) if callable(rule) else _look_up(rule, state)
    for chosen in names.action_numbers(action):
        if allowed[chosen]:
            return chosen
    refusal = say("model.forbidden", state=written(state), action=written(action))
    choices = written([names.actions[choice] for choice in np.flatnonzero(allowed).tolist()])
    raise ValueError(f"{refusal} {say('model.choices', choices=choices)}")


def _look_up(rule: Mapping[Any, Any], state: Hashable) -> Hashable:
    """A dictionary's action for a state. The key 0.3 does for the state 0.1 + 0.2."""
    for key in (state, plain(state)):
        if key in rule:
            return rule[key]
    raise ValueError(say("model.no_choice", state=written(state)))


def _chances(model: StoredModel, chances: np.ndarray) -> np.ndarray:
    """Rows that sum to 1. In a terminal state nothing is chosen, so its row may hold anything."""
    chances = np.where(model.terminal[:, None], 0.0, chances)
    chances[model.terminal, np.isfinite(model.rewards[model.terminal]).argmax(axis=1)] = 1
    sums = chances.sum(axis=1)
    sound = (chances >= 0).all(axis=1) & (np.abs(sums - 1) <= SUM_SLACK)
    if not sound.all():
        state = int(sound.argmin())
        row = written(chances[state].round(6).tolist())
        raise ValueError(say("model.bad_chances", state=model.names.state(state), row=row))
    _require_allowed(model, *np.nonzero(chances))
    return chances / sums[:, None]


def _require_allowed(model: StoredModel, states: np.ndarray, actions: np.ndarray) -> None:
    forbidden = np.isneginf(model.rewards[states, actions])
    if forbidden.any():
        state, action = states[forbidden.argmax()], actions[forbidden.argmax()]
        names = model.names
        raise ValueError(
            say("model.forbidden", state=names.state(state), action=names.action(action))
        )
