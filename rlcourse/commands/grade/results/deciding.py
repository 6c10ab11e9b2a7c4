"""Add decisions to a ledger, list its steps, and undo them. Call these inside `Ledger.locked`."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from rlcourse.commands.grade.intake.downloads import Download
from rlcourse.commands.grade.intake.roster import Roster
from rlcourse.commands.grade.results.decisions import (
    DaysLate,
    Decision,
    Due,
    Extension,
    HandMark,
    LateRule,
    NewPerson,
    Owner,
    Rubric,
    RubricItem,
)
from rlcourse.commands.grade.results.lateness import read_due
from rlcourse.commands.grade.results.ledger import Ledger, Undo
from rlcourse.commands.grade.results.rows import Term

_UNDOABLE: dict[str, Any] = {
    kind.__name__: kind for kind in (Download, Roster, Undo, *Decision.__subclasses__())
}


class Conflict(ValueError):
    """Someone else has decided the same thing in the meantime."""


@dataclass(frozen=True)
class Step:
    """What one command, or one edit, added to the ledger."""

    number: int
    time: str
    text: str
    undone: bool
    entries: tuple[Any, ...]


def decide(
    ledger: Ledger, term: Term, decisions: Sequence[Decision], seen: int | None = None
) -> int:
    """Save these decisions as one step, and return its number.

    `seen` is the ledger's version that they were made on. If any of their subjects has been decided
    since, this raises Conflict. A value that is out of range raises ValueError.
    """
    for decision in decisions:
        _check(decision, ledger, term)
    subjects = set(map(_subject, decisions))
    for record in ledger.records[seen:] if seen is not None else []:
        undone = record.read(Undo).step if record.kind == Undo.__name__ else None
        for one in [r for r in ledger.records if r.step == undone] if undone else [record]:
            entry = one.read(_UNDOABLE[one.kind]) if one.kind in _UNDOABLE else None
            if isinstance(entry, Decision) and _subject(entry) in subjects:
                raise Conflict(f"this has been changed elsewhere: {_text(entry, term)}")
    for decision in decisions:
        ledger.add(decision)
    return ledger.commit()


def undo(ledger: Ledger, step: int) -> int:
    """Undo one of the steps that `history` lists. Return the new step, which can be undone too."""
    if step not in _steps(ledger):
        raise ValueError(f"there is no step {step} to undo")
    if step in ledger.undone():
        raise Conflict(f"step {step} has been undone already")
    ledger.add(Undo(step))
    return ledger.commit()


def history(ledger: Ledger, term: Term) -> list[Step]:
    """The steps that can be undone, oldest first."""
    undone, steps = ledger.undone(), []
    for number, entries in _steps(ledger).items():
        texts = list(dict.fromkeys(_text(entry, term) for entry in entries[:3]))
        texts += [f"and {len(entries) - 3} more"] if len(entries) > 3 else []
        time = f"{ledger.time_of(number):%Y-%m-%d %H:%M}"
        steps.append(Step(number, time, "; ".join(texts), number in undone, tuple(entries)))
    return steps


def _steps(ledger: Ledger) -> dict[int, list[Any]]:
    """The entries of each step since the folder was last upgraded."""
    steps = defaultdict(list)
    for record in ledger.records[ledger.upgraded :]:
        if record.step and record.kind in _UNDOABLE:
            steps[record.step].append(record.read(_UNDOABLE[record.kind]))
    return steps


def _subject(decision: Decision) -> tuple[type, Any]:
    return Owner if isinstance(decision, NewPerson) else type(decision), decision.subject


def _text(entry: Any, term: Term) -> str:
    if isinstance(entry, Download):
        return f"Graded {entry.place}"
    if isinstance(entry, Roster):
        return f"Read the roster {entry.file}"
    if isinstance(entry, Undo):
        return f"Undid step {entry.step}"

    def student(key: str) -> str:
        person = term.people.find(key)
        return person.student if person else "a former student"

    if isinstance(entry, Due) and not entry.assignment:
        return f"Due at {entry.time}"
    fields = asdict(entry)
    for name, value in fields.items():
        if name == "submission":
            fields[name] = (
                term.submissions[value].described if value in term.submissions else "A file"
            )
        elif name in ("person", "into"):
            fields[name] = student(value)
        elif name == "people":
            fields[name] = ", ".join(map(student, value)) or "nobody"
        elif name == "items":
            comments = (term.rubric[item].comment for item in value if item in term.rubric)
            fields[name] = ", ".join(comments) or "no rubric items"
        elif value is None:
            fields[name] = "taken away"
    return str(entry.TEXT.format(**fields))


def _check(decision: Decision, ledger: Ledger, term: Term) -> None:
    fields = asdict(decision)
    people = [fields[name] for name in ("person", "into") if name in fields]
    if not all(map(term.people.find, [*people, *fields.get("people", ())])):
        raise ValueError("there is no such student")
    if "submission" in fields and fields["submission"] not in term.submissions:
        raise ValueError("there is no such submission")
    if isinstance(decision, HandMark | Rubric | RubricItem) and decision.question:
        points = _points(decision, ledger, term)
        if isinstance(decision, RubricItem):
            _check_range("an item's points", decision.points, -points, points)
        elif isinstance(decision, HandMark) and decision.kind == "score":
            _check_range("the score", decision.value, 0, points)
    if isinstance(decision, HandMark) and decision.kind not in ("score", "comment"):
        _check_range(f"the {decision.kind}", decision.value, -math.inf, math.inf)
    if isinstance(decision, LateRule):
        for percent in decision.percent, decision.most:
            _check_range("a penalty in percent", percent, 0, 100)
    if isinstance(decision, DaysLate):
        _check_range("the days", decision.days, 0, math.inf)
    if isinstance(decision, Due) or (isinstance(decision, Extension) and decision.until):
        read_due(decision.time if isinstance(decision, Due) else decision.until)


def _points(decision: HandMark | Rubric | RubricItem, ledger: Ledger, term: Term) -> float:
    """What the question that a decision names is worth."""
    if isinstance(decision, RubricItem):
        name = decision.assignment
    else:  # a PDF's assignment is known only from its row
        key = decision.submission
        rows = (row for row in term.rows if any(key in work.keys for work in row.works))
        name = term.submissions[key].assignment or next((r.assignment.name for r in rows), "")
    assignment = ledger.assignments().get(name)
    for question in assignment.questions if assignment else ():
        if question.id == decision.question:
            return question.points
    raise ValueError(f"{name} has no question {decision.question}")


def _check_range(what: str, value: Any, least: float, most: float) -> None:
    is_number = isinstance(value, int | float) and math.isfinite(value)
    if value is not None and not (is_number and least <= value <= most):
        limits = f" from {least:g} to {most:g}" if math.isfinite(most) else ""
        raise ValueError(f"{what} must be a number{limits}, not {value}")
