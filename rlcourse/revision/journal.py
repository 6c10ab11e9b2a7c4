"""The journal: an entry for each answer that a student has given to a drill or a prediction.

Entries are made by question.js, so only an answer given in a browser is ever recorded. They are
never changed or removed, so two journals are merged by taking the entries of both.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import date
from typing import Any, get_origin


@dataclass(frozen=True)
class Entry:
    question: str
    """A drill's id, or a prediction's "lesson/name"."""
    seed: int
    """It is 0 for a prediction that was answered in its lesson."""
    typed: list[str]
    """It is empty where the student opened the steps and gave no answer."""
    right: bool
    mistakes: list[str]
    """The keys of the known mistakes that give this answer."""
    helped: bool
    """Whether a worked step was open."""
    in_revision: bool
    day: str
    """The student's own date, such as 2027-01-04."""
    time: int
    """Milliseconds since 1970, to put entries in order."""

    @staticmethod
    def from_json(data: Any) -> "Entry":
        """Raises ValueError unless `data` has every field, each of the right type."""
        types = {field.name: get_origin(field.type) or field.type for field in fields(Entry)}
        if not isinstance(data, dict) or any(type(data.get(x)) is not types[x] for x in types):
            raise ValueError("not an entry of a journal")
        if not all(isinstance(text, str) for text in [*data["typed"], *data["mistakes"]]):
            raise ValueError("not an entry of a journal")
        date.fromisoformat(data["day"])
        return Entry(**{name: data[name] for name in types})

    @property
    def is_miss(self) -> bool:
        return self.helped or not self.right


def first_tries(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """For each question, the first answer to each of its seeds, the earliest first."""
    tries: dict[str, dict[int, Entry]] = {}
    for entry in sorted(entries, key=lambda entry: (entry.day, entry.time)):
        tries.setdefault(entry.question, {}).setdefault(entry.seed, entry)
    return {question: list(by_seed.values()) for question, by_seed in tries.items()}
