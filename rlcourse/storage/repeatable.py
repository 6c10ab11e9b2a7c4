"""Refuse rules that do not give the same answer each time, as when they draw a random number.

`from_rules` asks about each move once. Such rules would make a different world on every run.
A policy that is a function is read once too, and so is the test of `chance`.
"""

import pickle
import random
import sys
from collections.abc import Callable, Hashable, Sequence
from itertools import islice
from types import CodeType, FunctionType
from typing import Any

from rlcourse.messages import say
from rlcourse.storage.names import written

REPEATS = 8  # pairs of calls to compare, in case the rules use a generator that we can't see
MANY_REPEATS = 2000  # if they seem to make such a generator
MAKERS = frozenset({"default_rng", "RandomState", "Random", "SystemRandom"})
STRIDE = 2_654_435_761  # a prime, since evenly spaced moves might all take the same action
MOST_LOOKED_AT = 200  # of the things that the rules name
MOST_COMPARED = 10_000  # of one call's actions or outcomes
_SIMPLE = (int, float, bool, str, range, type(None))


class RuleWatch:
    """Made before the rules are first called, it notes the state of their random generators."""

    def __init__(
        self, start: Hashable, actions: Callable[..., Any], outcomes: Callable[..., Any]
    ) -> None:
        self.actions, self.outcomes = actions, outcomes
        plain = _are_plain(start, actions, outcomes)  # then the costly note can be spared
        self.before = None if plain else _generator_states(actions, outcomes)

    def refuse_if_random(
        self, names: Sequence[Hashable], states: Sequence[int], actions: Sequence[Hashable]
    ) -> None:
        """Raise ValueError if the rules are random. Move m took actions[m] in names[states[m]]."""
        drew = suspect = False
        if self.before is not None:
            drew = _generator_states(self.actions, self.outcomes) != self.before
            suspect = _makes_a_generator(self.actions) or _makes_a_generator(self.outcomes)
        repeats = MANY_REPEATS if suspect else REPEATS
        for k in range(repeats if states else 0):
            move = (k + 1) * STRIDE % len(states)
            _require_same_twice("outcomes", self.outcomes, (names[states[move]], actions[move]))
            if k % 4 == 0:
                _require_same_twice("actions", self.actions, (names[states[move]],))
        if not drew:
            return
        named = [names[state] for state in states]
        # Rules that set their own seed, or remember their draws, end each pass in the same way.
        if self._after_a_pass(named, actions) != self._after_a_pass(named, actions):
            raise ValueError(say("rules.random", advice=say("rules.list_the_outcomes")))

    def refuse_if_different(self, state: Hashable, alias: Hashable) -> None:
        """Raise ValueError if the rules tell apart two states that are equal, as 1 and True are."""
        if self._all_about(state) != self._all_about(alias):
            raise ValueError(say("rules.equal_states", one=written(state), other=written(alias)))

    def _all_about(self, state: Hashable) -> list[Any]:
        return [(a, _listed(self.outcomes(state, a))) for a in _listed(self.actions(state))]

    def _after_a_pass(self, states: Sequence[Hashable], actions: Sequence[Hashable]) -> list[Any]:
        for state in dict.fromkeys(states):
            _listed(self.actions(state))
        for state, action in zip(states, actions, strict=True):
            _listed(self.outcomes(state, action))
        return _generator_states(self.actions, self.outcomes)


def answers_of(name: str, rule: Any, ask: Callable[[], list[Any]]) -> list[Any]:
    """What `ask` gets from a policy or a test. Raises ValueError if that rule is random.

    A rule that sets its own seed, or remembers its draws, ends both passes in the same way.
    """
    answers, generators = ask(), _generator_states(rule)
    if ask() != answers or _generator_states(rule) != generators:
        raise ValueError(say(f"model.random_{name}"))
    return answers


def _are_plain(*things: Any) -> bool:
    """Whether these are a little data, and functions that name only such things: no generator."""
    found, seen = list(things), set()
    for thing in found:  # the list grows
        kind = type(thing)
        if kind in _SIMPLE or id(thing) in seen:
            continue
        seen.add(id(thing))
        if kind in (tuple, list, dict) and len(found) + len(thing) <= MOST_LOOKED_AT:
            found += [*thing, *thing.values()] if kind is dict else thing
        elif kind is FunctionType and not vars(thing):
            names, scope = _names_in(thing.__code__), thing.__globals__
            if not sys.modules.keys().isdisjoint(names):  # it may import that module
                return False
            found += [scope[name] for name in names if name in scope] + _held_by(thing)
        else:
            return False
    return True


def _names_in(code: CodeType) -> tuple[str, ...]:
    """The globals, attributes and modules that this code names, or any code inside it."""
    inner = [_names_in(part) for part in code.co_consts if type(part) is CodeType]
    return sum(inner, code.co_names)


def _held_by(rule: Any) -> list[Any]:
    """A function's default arguments, and what it takes from the functions around it."""
    values = [*(getattr(rule, "__defaults__", None) or ())]
    values += (getattr(rule, "__kwdefaults__", None) or {}).values()
    for cell in getattr(rule, "__closure__", None) or ():
        try:
            values.append(cell.cell_contents)
        except ValueError:  # the cell is still empty
            continue
    return values


def _generator_states(*rules: Any) -> list[Any]:
    """Those of Python's and NumPy's own generators, and of any that the rules have in scope."""
    kinds: tuple[type, ...] = (random.Random,)
    found: list[Any] = [random.getstate()]
    if numpy_random := sys.modules.get("numpy.random"):
        kinds += (numpy_random.Generator, numpy_random.RandomState)
        found.append(_state_of(numpy_random))
    scope = _in_scope(*rules)
    return found + [_state_of(value) for value in scope if issubclass(type(value), kinds)]


def _makes_a_generator(rule: Any) -> bool:
    """Whether this function's code names a way to make a generator, which we could not watch."""
    return not MAKERS.isdisjoint(getattr(getattr(rule, "__code__", None), "co_names", ()))


def _state_of(generator: Any) -> Any:
    """Something that changes whenever this generator draws a number."""
    if isinstance(generator, random.Random):
        return None if isinstance(generator, random.SystemRandom) else generator.getstate()
    if hasattr(generator, "get_state"):
        return pickle.dumps(generator.get_state(legacy=False))
    return pickle.dumps(generator.bit_generator.state)


def _in_scope(*rules: Any) -> list[Any]:
    """The values that these functions can reach by one name: globals, closures and `self`."""
    scopes = {id(scope): scope for rule in rules if (scope := getattr(rule, "__globals__", None))}
    values = [value for scope in scopes.values() for value in scope.values()]
    for rule in rules:
        values += getattr(getattr(rule, "__self__", rule), "__dict__", {}).values()
        values += _held_by(rule)
    return values


def _listed(given: Any) -> list[Any]:
    """What a rule gave, as a new list."""
    if type(given) is list:
        return given[:MOST_COMPARED]
    return [] if given is None else list(islice(given, MOST_COMPARED))


def _require_same_twice(name: str, rule: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    one, other = _listed(rule(*arguments)), _listed(rule(*arguments))
    try:
        if one == other:
            return
    except ValueError:  # arrays can't be compared so
        pass
    if sorted(map(repr, one)) != sorted(map(repr, other)):  # the order is free, and NaN is NaN
        call = f"{name}({', '.join(map(written, arguments))})"
        found = {"call": call, "one": written(one), "other": written(other)}
        raise ValueError(say("rules.changing", **found, advice=say("rules.list_the_outcomes")))
