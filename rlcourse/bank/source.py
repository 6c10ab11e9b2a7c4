"""Read one TOML file of exercises/src/. docs/questions.md describes the format."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from math import isnan
from pathlib import Path
from typing import Any

from rlcourse.checks.exercise import Exercise
from rlcourse.checks.mistake import Mistake
from rlcourse.checks.reading import read_typed
from rlcourse.messages import LANGUAGES, Words, fault, load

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
_TYPE_NAMES = {
    int: "whole",
    int | float: "number",
    bool: "truth",
    list: "list",
    str: "text",
    dict: "table",
}


class Source:
    """A question's texts and mistakes. `Source.of` gives the one that each file has."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = self.path.stem
        self.table = load(self.path)
        self.mistakes = {
            key: self._read_mistake(key, table) for key, table in self.tables("mistakes").items()
        }

    @staticmethod
    def of(path: str | Path) -> "Source":
        """The source in a TOML file, or beside a Python file. Each is read only once."""
        return _read_once(Path(path).with_suffix(".toml"))

    @cached_property
    def texts(self) -> dict[str, Words]:
        """Each [texts.KEY] of the file."""
        tables = self.tables("texts")
        return {key: self.words(table, f"[texts.{key}]") for key, table in tables.items()}

    def say(self, key: str, /, **blanks: object) -> str:
        """The text under [texts.KEY], in the present language and with its {blanks} filled in."""
        self.require(key in self.texts, "lacks", part=f"[texts.{key}]")
        return self.texts[key].say(**blanks)

    def mistake(
        self, key: str, *wrong: Any, shows: Callable[..., Any] | None = None, raises: str = ""
    ) -> Mistake:
        """The mistake under [mistakes.KEY], with more ways to recognise it. See `Mistake`."""
        self.require(key in self.mistakes, "lacks", part=f"[mistakes.{key}]")
        known = self.mistakes[key]
        return known.made_by(*known.wrong, *wrong, shows=shows or known.shows, raises=raises)

    def exercise(self, mistakes: Sequence[Mistake] = (), **logic: Any) -> Exercise:
        """The exercise that the file describes. `logic` holds the fields that need Python.

        The mistakes given here are tried first, and then the file's others, as they are written.
        """
        known = {"order": int, "answer": object, "hints": object, "texts": dict, "mistakes": dict}
        self.require_keys(self.table, self.path.name, known | SETTINGS)
        self.require(self.table.get("points", 0) > 0, "needs_points")
        if "reference" not in logic:
            self.require("answer" in self.table, "needs_answer")
            logic["reference"] = self.table["answer"]
        wrong = [value for mistake in self.mistakes.values() for value in mistake.wrong]
        for value in [self.table.get("answer"), *wrong]:
            self.require(read_typed(value) == value, "quoted_number", value=value)
        hints = self.table.get("hints", [])
        self.require(isinstance(hints, list), "hint_brackets")
        given = [mistake.words for mistake in mistakes]
        others = [mistake for mistake in self.mistakes.values() if mistake.words not in given]
        for mistake in others:
            where = f"[mistakes.{mistake.key}]"
            self.require(mistake.is_recognisable, "part_lacks", where=where, part="wrong = [...]")
        return Exercise(
            self.name,
            hints=[self.words(hint, f"[[hints]] {n}") for n, hint in enumerate(hints, 1)],
            mistakes=[*mistakes, *others],
            **{name: self.table[name] for name in SETTINGS if name in self.table},
            **logic,
        )

    @property
    def order(self) -> int:
        """The question's place in its lesson."""
        order = self.table.get("order", "")
        self.require(type(order) is int, "needs_order")
        return order

    def tables(self, key: str) -> dict[str, Table]:
        """Each [KEY.NAME] of the file, by name."""
        found = self.table.get(key, {})
        is_named = isinstance(found, dict) and all(isinstance(t, dict) for t in found.values())
        self.require(is_named, "unnamed", key=key)
        return found

    def words(self, table: Any, where: str, others: dict[str, Any] | None = None) -> Words:
        """A table's text in each language. `where` names the table, for an error."""
        self.require(isinstance(table, dict), "lacks", part=where)
        self.require_keys(table, where, dict.fromkeys(LANGUAGES, str) | (others or {}))
        self.require(table.get("en", "").strip(), "part_lacks", where=where, part='en = "..."')
        return Words(**{code: table[code] for code in LANGUAGES if code in table})

    def require_keys(self, table: Table, where: str, types: dict[str, Any]) -> None:
        """Refuse a key that is misspelt or misplaced, and a value of the wrong type."""
        for key, value in table.items():
            known = ", ".join(types)
            self.require(key in types, "unknown_key", where=where, key=key, known=known)
            if not isinstance(value, types[key]):
                raise fault(self.path, f"must_be.{_TYPE_NAMES[types[key]]}", where=where, key=key)

    def require(self, holds: object, cause: str, /, **blanks: Any) -> None:
        """Unless this holds, refuse the file. `cause` is a key of messages/authoring.toml."""
        if not holds:
            raise fault(self.path, cause, **blanks)

    def _read_mistake(self, key: str, table: Table) -> Mistake:
        where = f"[mistakes.{key}]"
        words, wrong = self.words(table, where, _SIGNS), table.get("wrong", [])
        ranges = [table["between"]] if "between" in table else []
        if within := table.get("within"):
            self.require(within > 0, "within_negative", where=where)
            self.require(all(map(is_number, wrong)), "within_numbers", where=where)
            ranges += [[number - within, number + within] for number in wrong]
        for ends in ranges:
            is_range = len(ends) == 2 and all(map(is_number, ends)) and ends[0] <= ends[1]
            self.require(is_range, "between", where=where)

        def is_in_range(answer: float) -> bool:
            return any(low <= answer <= high for low, high in ranges)

        return Mistake(key, words, *wrong, shows=is_in_range if ranges else None)


_read_once = cache(Source)


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and not isnan(value)
