"""An open question: something that the facts leave uncertain, and the decisions that settle it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, product
from string import ascii_lowercase

from rlcourse.commands.grade.intake.downloads import digest
from rlcourse.commands.grade.results.decisions import Decision, YesNo


@dataclass(frozen=True)
class Option:
    text: str
    decisions: tuple[Decision, ...]


@dataclass(frozen=True)
class OpenQuestion:
    kind: str
    """Such as whose, which, draft or column. The desk offers a list of students for "whose"."""
    text: str
    options: tuple[Option, ...]
    has_suggestion: bool = True
    """Whether the evidence favours the first option."""
    evidence: tuple[str, ...] = ()
    submission: str = ""
    assignment: str = ""

    def __hash__(self) -> int:
        return hash(self.id)

    @cached_property
    def id(self) -> str:
        """A short name. It stays the same for as long as the options do."""
        return digest([self.kind, [repr(option.decisions) for option in self.options]])[:6]

    @property
    def suggested(self) -> Option | None:
        return self.options[0] if self.has_suggestion else None


def option(text: str, *decisions: Decision) -> Option:
    return Option(text, decisions)


def yes_or_no(key: str, yes: str, no: str, suggest: bool = True) -> tuple[Option, ...]:
    """The two options of a question that `YesNo` answers, with the suggested one first."""
    options = option(yes, YesNo(key, True, yes)), option(no, YesNo(key, False, no))
    return options if suggest else options[::-1]


def option_labels() -> Iterator[str]:
    """a to z, then aa, ab and so on. They are not numbers, which could be students' ids."""
    for length in count(1):
        yield from map("".join, product(ascii_lowercase, repeat=length))


def as_lines(question: OpenQuestion) -> Iterator[str]:
    """The question as a terminal shows it. Control characters in students' text are left out."""
    lines = [f"{question.id}  {question.text}", *(f"    {text}" for text in question.evidence)]
    for label, one in zip(option_labels(), question.options, strict=False):
        lines.append(f"    {label}) {one.text}{'  (suggested)' * (one is question.suggested)}")
    return (re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line) for line in lines)
