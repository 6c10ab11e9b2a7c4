"""An assignment's deadline and its rule for late work, with extensions and excuses."""

from typing import Any

from rlcourse.commands.grade.results.decisions import Due, Excuse, Extension, LateRule
from rlcourse.commands.review.typed import read_number, read_time
from rlcourse.commands.review.visit import Action, Visit


def show(visit: Visit) -> dict[str, Any]:
    ledger, name, people = visit.folder.ledger, visit.assignment, visit.term.people
    extensions = {
        people.find(one.person): one.until
        for one in ledger.all(Extension)
        if one.assignment == name
    }
    return {
        "rule": visit.term.deadlines.rules.get(name),
        "due": _due(visit),
        "extensions": extensions,
        "listed": [
            row
            for row in visit.rows
            if {"late", "undated", "missing", "excused"} & set(row.status.split("+"))
            or row.person in extensions
            or row.penalty
        ],
    }


def set_rule(visit: Visit) -> None:
    percent, most = (
        read_number(visit.form[name].strip().removesuffix("%"), 0, 100)
        for name in ("percent", "most")
    )
    visit.decide([LateRule(visit.assignment, percent, most)])


def set_due(visit: Visit) -> None:
    visit.decide([Due(visit.assignment, read_time(visit.form["due"]))])


def extend(visit: Visit) -> None:
    person, until = visit.person(visit.form["person"]), read_time(visit.form["until"])
    visit.decide([Extension(person.key, visit.assignment, until)])


def forgive(visit: Visit) -> None:
    visit.decide([Extension(visit.person(visit.form["person"]).key, visit.assignment, "")])


def excuse(visit: Visit) -> None:
    person, is_excused = visit.person(visit.form["person"]), visit.form["excused"] == "yes"
    visit.decide([Excuse(person.key, visit.assignment, is_excused)])


def _due(visit: Visit) -> str:
    """The deadline that was set last, as a date box holds it, or ""."""
    dues = visit.term.deadlines.dues.get(visit.assignment)
    return dues[-1].time[: len("2026-10-01T23:59")] if dues else ""


ACTIONS: dict[str, Action] = {
    "set_rule": set_rule,
    "set_due": set_due,
    "extend": extend,
    "forgive": forgive,
    "excuse": excuse,
}
