"""Read one TOML file of exercises/src/. docs/questions.md describes the format."""

from collections.abc import Callable, Sequence
from math import isnan
from pathlib import Path
from typing import Any

from rlcourse.checks.exercise import Exercise
from rlcourse.checks.mistake import Mistake
from rlcourse.messages import LANGUAGES, Words, load

Table = dict[str, Any]

SETTINGS: dict[str, Any] = {
    "points": int | float,
    "tolerance": int | float,
    "decimals": int,
    "may_change_input": bool,
    "max_lines": int,
}
"""The fields of an `Exercise` that its TOML file may set, and the type of each."""
_SIGNS: dict[str, Any] = {"wrong": list, "within": int | float, "between": list, "example": object}
_IN_PLAIN_WORDS = {
    int: "a whole number, with no quotes",
    int | float: "a number, with no quotes",
    bool: "true or false",
    list: "a list, in square brackets",
}


class Source:
    """A question's texts and mistakes. The Python file beside it opens it as `Source(__file__)`."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).with_suffix(".toml")
        self.name = self.path.stem
        self.table = load(self.path)
        self.mistakes = {
            key: self._read_mistake(key, table) for key, table in self.tables("mistakes").items()
        }

    def say(self, key: str, /, **blanks: object) -> str:
        """The text under [texts.KEY], in the present language and with its {blanks} filled in."""
        return self.words(self.tables("texts").get(key), f"[texts.{key}]").say(**blanks)

    def mistake(
        self, key: str, *wrong: Any, shows: Callable[..., Any] | None = None, raises: str = ""
    ) -> Mistake:
        """The mistake under [mistakes.KEY], with more ways to recognise it. See `Mistake`."""
        self.require(key in self.mistakes, f"it lacks [mistakes.{key}]")
        known = self.mistakes[key]
        return known.made_by(*known.wrong, *wrong, shows=shows or known.shows, raises=raises)

    def exercise(self, mistakes: Sequence[Mistake] = (), **logic: Any) -> Exercise:
        """The exercise that the file describes. `logic` holds the fields that need Python.

        The mistakes given here are tried first, and then the file's others, as they are written.
        """
        known = {"order": int, "answer": object, "hints": object, "texts": dict, "mistakes": dict}
        self.require_keys(self.table, "it", known | SETTINGS)
        self.require(self.table.get("points", 0) > 0, "it needs points above 0, as in: points = 2")
        if "reference" not in logic:
            self.require("answer" in self.table, "it needs its answer, as in: answer = 7.29")
            logic["reference"] = self.table["answer"]
        hints = self.table.get("hints", [])
        self.require(isinstance(hints, list), "each hint starts with [[hints]], in double brackets")
        given = [mistake.words for mistake in mistakes]
        others = [mistake for mistake in self.mistakes.values() if mistake.words not in given]
        for mistake in others:
            self.require(mistake.is_recognisable, f"[mistakes.{mistake.key}] lacks wrong = [...]")
        return Exercise(
            self.name,
            hints=[self.words(hint, f"hint {number}") for number, hint in enumerate(hints, 1)],
            mistakes=[*mistakes, *others],
            **{name: self.table[name] for name in SETTINGS if name in self.table},
            **logic,
        )

    @property
    def order(self) -> int:
        """The question's place in its lesson."""
        order = self.table.get("order", "")
        self.require(type(order) is int, "it needs its place in the lesson, as in: order = 5")
        return order

    def tables(self, key: str) -> dict[str, Table]:
        """Each [KEY.NAME] of the file, by name."""
        found = self.table.get(key, {})
        is_named = isinstance(found, dict) and all(isinstance(t, dict) for t in found.values())
        self.require(is_named, f"each of its {key} starts with a name, as in [{key}.its_name]")
        return found

    def words(self, table: Any, where: str, others: dict[str, Any] | None = None) -> Words:
        """A table's text in each language. `where` names the table, for an error."""
        self.require(isinstance(table, dict), f"it lacks {where}")
        self.require_keys(table, where, dict.fromkeys(LANGUAGES, str) | (others or {}))
        self.require(table.get("en", "").strip(), f'{where} lacks en = "..."')
        return Words(**{code: table[code] for code in LANGUAGES if code in table})

    def require_keys(self, table: Table, where: str, types: dict[str, Any]) -> None:
        """Refuse a key that is misspelt or misplaced, and a value of the wrong type."""
        for key, value in table.items():
            known = ", ".join(types)
            self.require(key in types, f"{where} has the key {key!r}, but takes only {known}")
            wanted = _IN_PLAIN_WORDS.get(types[key], "text, in quotes")
            self.require(
                isinstance(value, types[key]), f"{where} has {key}, which must be {wanted}"
            )

    def require(self, holds: object, cause: str) -> None:
        if not holds:
            raise ValueError(f"{self.path}: {cause}")

    def _read_mistake(self, key: str, table: Table) -> Mistake:
        where = f"[mistakes.{key}]"
        words, wrong = self.words(table, where, _SIGNS), table.get("wrong", [])
        ranges = [table["between"]] if "between" in table else []
        if within := table.get("within"):
            self.require(within > 0, f"{where}: within must be 0 or more")
            self.require(all(map(is_number, wrong)), f"{where}: within needs wrong numbers")
            ranges += [[number - within, number + within] for number in wrong]
        for ends in ranges:
            is_range = len(ends) == 2 and all(map(is_number, ends)) and ends[0] <= ends[1]
            self.require(is_range, f"{where}: between takes two numbers, the smaller first")

        def is_in_range(answer: float) -> bool:
            return any(low <= answer <= high for low, high in ranges)

        return Mistake(key, words, *wrong, shows=is_in_range if ranges else None)


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and not isnan(value)
