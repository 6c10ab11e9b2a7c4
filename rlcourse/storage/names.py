"""What the user calls each state and action. Inside the package they are numbers."""

import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import count
from textwrap import shorten
from typing import Any

from rlcourse.messages import say

_FRACTIONS: Any = (float, Fraction, Decimal)


@dataclass(frozen=True)
class Names:
    """The names, in the order of their numbers. A `range` means that they have none."""

    states: Sequence[Hashable]
    actions: Sequence[Hashable]
    without_action: Set[int] = frozenset()
    """The numbers of the states that were given no action."""

    @property
    def given(self) -> bool:
        """Did the user name anything?"""
        return not isinstance(self.states, range)

    def number_of(self, state: Hashable) -> int:
        """The number of the state with this name, or with one that differs by rounding alone."""
        try:
            found = self._states.find(state) if self.given else [self.states.index(state)]
        except (TypeError, ValueError):
            found = []
        if len(found) == 1:
            return found[0]
        if found:
            alike = ", ".join(map(self.state, found[:4]))
            raise ValueError(say("model.several_states", state=written(state), alike=alike))
        first = ", ".join(map(written, self.states[:4]))
        raise ValueError(say("model.unknown_state", state=written(state), first=first))

    def action_numbers(self, action: object) -> list[int]:
        """The numbers of the actions that this name may mean, of which a state allows one."""
        try:
            return self._actions.find(action) + self._actions.find_nearly(action)
        except TypeError:  # it can't be hashed
            return []

    def refuse_names(self, *numbers: object) -> None:
        """Explain, if a name was given where a number belongs."""
        for name in numbers:
            if isinstance(name, str | tuple):
                raise ValueError(say("model.name_for_number", name=written(name)))

    def state(self, number: int) -> str:
        """A state's name, as an error message writes it."""
        return written(self.states[number])

    def action(self, number: int) -> str:
        """An action's name, as an error message writes it."""
        return written(self.actions[number])

    @cached_property
    def _states(self) -> "Index":
        return Index(self.states)

    @cached_property
    def _actions(self) -> "Index":
        return Index(self.actions)


class Index:
    """Finds a name's place in a list. To it, 0.3 is 0.1 + 0.2, unless the list has a 0.3."""

    def __init__(self, names: Sequence[Hashable]) -> None:
        self.names, self._places = names, dict(zip(names, count()))

    def find(self, name: Any) -> list[int]:
        """The place of this name, or else the places of those that are nearly equal to it."""
        return [self._places[name]] if name in self._places else self.find_nearly(name)

    def find_nearly(self, name: Any) -> list[int]:
        """The places of the names that equal this one when both are made plain."""
        return self._plain_places.get(plain(name), [])

    @cached_property
    def _plain_places(self) -> dict[Hashable, list[int]]:
        places = defaultdict(list)
        for place, name in enumerate(self.names):
            places[plain(name)].append(place)
        return places


def plain(name: Any) -> Any:
    """The name, rounded and in one spelling: keyboards type a letter such as য় in two ways."""
    if isinstance(name, tuple):
        return tuple(map(plain, name))
    return unicodedata.normalize("NFC", name) if isinstance(name, str) else rounded(name)


def rounded(name: Any, digits: int = 12) -> Any:
    """The name with each fraction in it rounded: to 12 digits, or if it is below 1, 12 places."""
    if isinstance(name, tuple):
        return tuple(rounded(part, digits) for part in name)
    if isinstance(name, _FRACTIONS) and abs(name) < 1e15 and name != int(name):
        return round(float(name), digits - len(str(int(abs(name))).lstrip("0")))
    return name


def written(name: object) -> str:
    """A name as the user typed it, cut short if it is very long."""
    return shorten(repr(name) if isinstance(name, str) else str(name), 120, placeholder=" …")
