"""What the user calls each state and action. Inside the package they are numbers."""

from collections.abc import Hashable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from textwrap import shorten

from rlcourse.messages import say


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
        """The number of the state with this name."""
        try:
            return self._numbers[state] if self.given else self.states.index(state)
        except (KeyError, TypeError, ValueError):
            first = ", ".join(map(written, self.states[:4]))
            raise ValueError(
                say("model.unknown_state", state=written(state), first=first)
            ) from None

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
    def _numbers(self) -> dict[Hashable, int]:
        return {state: number for number, state in enumerate(self.states)}


def written(name: object) -> str:
    """A name as the user typed it, cut short if it is very long."""
    return shorten(repr(name) if isinstance(name, str) else str(name), 120, placeholder=" …")
