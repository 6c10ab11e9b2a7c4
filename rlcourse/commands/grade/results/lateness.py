"""Whether work was late, and by how many days."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from math import ceil

from rlcourse.commands.grade.notes import Note
from rlcourse.commands.grade.results.arrivals import Arrival
from rlcourse.commands.grade.results.decisions import (
    DaysLate,
    Due,
    Extension,
    LateRule,
    in_force,
    latest,
)
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.people import People, Person
from rlcourse.commands.grade.results.questions import OpenQuestion, option
from rlcourse.commands.grade.results.works import Work


@dataclass
class Timing:
    handed_in: datetime | None = None
    due: datetime | None = None
    """With any extension."""
    days: int = 0
    """The days begun since it was due."""
    note: Note | None = None
    question: OpenQuestion | None = None


def read_due(text: str) -> str:
    """A deadline as this machine's local time. A day with no time lasts to its end."""
    try:
        due = datetime.fromisoformat(text.strip())
    except ValueError:
        raise ValueError(f'--due must be written like "2026-10-01 23:59", not "{text}"') from None
    if len(text.strip()) <= len("2026-10-01"):
        due = datetime.combine(due, time(23, 59))
    return (due.astimezone().replace(tzinfo=None) if due.tzinfo else due).isoformat()


class Deadlines:
    def __init__(self, ledger: Ledger, people: People, arrivals: list[Arrival]) -> None:
        self.rules: dict[str, LateRule] = in_force(ledger, LateRule)
        self._days = in_force(ledger, DaysLate)
        self._extensions = {
            (people.find(one.person), one.assignment): one.until for one in ledger.all(Extension)
        }
        collected: dict[int, set[str]] = defaultdict(set)
        for arrival in arrivals:
            collected[arrival.number].update(arrival.collected or arrival.lacked_masters)
        self.dues: dict[str, list[Due]] = defaultdict(list)
        """Each assignment's deadlines, oldest first."""
        for _, due in sorted(latest(ledger, Due).values(), key=lambda pair: pair[0]):
            names = {name for number in due.downloads for name in collected[number]}
            for name in [due.assignment] if due.assignment else names:
                self.dues[name].append(due)

    def timing(self, person: Person, work: Work, arrivals: list[Arrival]) -> Timing:
        """When `work` came and was due. `arrivals` are all of the person's that may be for it."""
        assignment = work.arrivals[0].assignment
        due, until = self._due(work, arrivals), self._extensions.get((person, assignment))
        others = {one.time for one in self.dues[assignment]}
        is_borrowed = not due and bool(others) and not work.arrivals[-1].dropbox
        if is_borrowed:  # it came in another download, which may be another section's
            due = datetime.fromisoformat(min(others))
        granted = [line.extension for line in work.lines if line.extension]
        if until is not None:
            due = datetime.fromisoformat(until) if until else None
        elif due:
            due = max([due, *granted[-1:]])
        timing, is_certain = _timing(work, due)
        if until == "":
            return Timing(timing.handed_in)
        is_certain &= not is_borrowed or bool(until)
        unread = [line.unread for line in work.lines if line.unread]
        if unread and not until and (timing.days or not due):
            timing.note, is_certain = Note("undated.status", unread[-1]), False
        for key in work.keys:
            if key in self._days:
                timing.days, is_certain = self._days[key].days, True
                timing.note = Note("late.days", str(timing.days)) if timing.days else None
        rule = self.rules.get(assignment)
        is_flat = rule and rule.percent >= rule.most and work.submission.late and not until
        if rule and rule.percent and timing.note and not is_certain and not is_flat:
            timing.question = _how_late(person, work, timing)
        return timing

    def _due(self, work: Work, arrivals: list[Arrival]) -> datetime | None:
        """The deadline given with their own downloads, or else with their Moodle assignment."""
        dues, dropbox = self.dues[work.arrivals[0].assignment], work.arrivals[-1].dropbox
        if not dues:
            return None
        own = {arrival.number for arrival in arrivals if arrival.dropbox is dropbox}
        for numbers in own, dropbox.given_with if dropbox else set():
            for due in reversed(dues):
                if not due.downloads or numbers.intersection(due.downloads):
                    return datetime.fromisoformat(due.time)
        return None


def _timing(work: Work, due: datetime | None) -> tuple[Timing, bool]:
    """The timing, and whether its days are certain. Work is as early as it first came."""
    submission = work.arrivals[0].submission
    lines = [line for line in work.lines if not line.is_draft] or work.lines
    times = [line.time for line in lines if line.time] or work.times
    when = min(times, default=None)
    first = [line for line in lines if line.time == when]
    if due and when:
        return _compared(when, due, "late.due"), True
    if first and (late_by := first[-1].late_by):
        return Timing(when, due, _days_in(late_by), Note("late.moodle", late_by)), not due
    if submission.late:
        return Timing(when, due, 1, Note("late.canvas")), False
    if not due or submission.sender.system == "canvas":
        return Timing(when, due), True
    if unread := [line.stamp for line in lines if line.stamp]:
        return Timing(None, due, 0, Note("undated.worksheet", unread[-1])), False
    if submission.saved:
        return _compared(datetime.fromisoformat(submission.saved), due, "late.file"), False
    return Timing(None, due, 0, Note("ok.no_time")), True


def _compared(when: datetime, due: datetime, key: str) -> Timing:
    """The last minute is in time to its end."""
    days = max(0, ceil((when.replace(second=0, microsecond=0) - due) / timedelta(days=1)))
    return Timing(when, due, days, Note(key, f"{when:%Y-%m-%d %H:%M}") if days else None)


def _days_in(late_by: str) -> int:
    """The days begun, in a length of time such as "1 day 3 hours late"."""
    amounts = {unit: int(n) for n, unit in re.findall(r"(\d+) (year|day|hour|min|sec)", late_by)}
    return 365 * amounts.pop("year", 0) + amounts.pop("day", 0) + bool(amounts)


def _how_late(person: Person, work: Work, timing: Timing) -> OpenQuestion:
    key, assignment = work.submission.key, work.arrivals[0].assignment
    options = tuple(
        option(f"{days} day(s) late" if days else "Not late", DaysLate(key, days))
        for days in dict.fromkeys([timing.days, *range(8)])
    )
    text = f"How late is {person.student}'s {assignment}? The penalty depends on it."
    evidence = (timing.note.text("en"),) if timing.note else ()
    is_likely = bool(timing.note and timing.note.status == "late")
    return OpenQuestion("late", text, options, is_likely, evidence, key, assignment)
