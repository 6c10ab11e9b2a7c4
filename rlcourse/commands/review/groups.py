"""The class's answers to one question, in the order of marking, with equal ones grouped."""

import ast
import warnings
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from rlcourse.commands.grade.intake.downloads import digest
from rlcourse.commands.grade.results.answers import Answer
from rlcourse.commands.grade.results.rows import Row


@dataclass
class Group:
    """Answers that are equal and have been marked alike. An edit goes to all of them."""

    members: dict[str, list[Row]]
    """Each submission's key, and its rows. A team's submission has several."""
    place: int
    """The question's place in the assignment."""

    @property
    def key(self) -> str:
        return next(iter(self.members))

    @property
    def rows(self) -> list[Row]:
        return [row for rows in self.members.values() for row in rows]

    @property
    def answer(self) -> Answer:
        return self.members[self.key][0].answers[self.place]

    @property
    def is_open(self) -> bool:
        """Does it wait for a mark?"""
        return is_open(self.members[self.key][0], self.answer)

    @property
    def state(self) -> str:
        """A digest that changes with any edit, or if another answer joins or leaves."""
        return digest([list(self.members), repr(_marking(self.answer))])

    def variants(self) -> list[str]:
        """The other ways in which its members wrote the answer."""
        marks = filter(None, (row.answers[self.place].mark for row in self.rows))
        firsts: dict[str, str] = {}
        for mark in marks:
            firsts.setdefault(_shape(mark.code), mark.code)
        return list(firsts.values())[1:]


def is_open(row: Row, answer: Answer) -> bool:
    is_unmarked = bool(answer.question.written and answer.mark and answer.by_hand is None)
    return (is_unmarked or answer.stale) and row.lms_score is None and not row.excused


def groups_of(rows: list[Row], place: int, alone: bool = False) -> list[Group]:
    """Wrong answers come first, the commonest of them first. The order does not tell the names."""
    handed_in: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row.submission and not row.excused:
            handed_in[row.submission.key].append(row)
    equal: dict[Any, list[str]] = defaultdict(list)
    for key in sorted(handed_in):
        equal[_likeness(handed_in[key][0], place) or key].append(key)

    def order(keys: list[str]) -> tuple[int, int]:
        mark = handed_in[keys[0]][0].answers[place].mark
        return {"blank": 1, "passed": 2}.get(mark.status if mark else "", 0), -len(keys)

    groups: dict[Any, Group] = {}
    for keys in sorted(equal.values(), key=order):
        for key in keys:
            answer = handed_in[key][0].answers[place]
            name = key if alone else (keys[0], _marking(answer))
            groups.setdefault(name, Group({}, place)).members[key] = handed_in[key]
    return list(groups.values())


def _likeness(row: Row, place: int) -> Any:
    """What equal answers share, or None for one that stands alone, as an essay does."""
    mark = row.answers[place].mark
    if not mark or mark.status == "written":
        return None
    if mark.status != "wrong":
        return mark.status
    if mark.mistakes:  # it gives just the results of that mistake, however it is written
        return tuple(sorted(mark.mistakes))
    return _shape(mark.code), mark.text  # the same code may use other helpers, or other numbers


def _marking(answer: Answer) -> Any:
    items = tuple(item.id for item in answer.items)
    return answer.typed, items, answer.comment, answer.extra, answer.stale


@lru_cache(maxsize=4096)
def _shape(code: str) -> str:
    """The code without its comments and layout."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.dump(ast.parse(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return code
