"""What a journal makes due, and how far each lesson has got. The site and JupyterLab both ask here.

A drill comes back at the intervals of FSRS, the scheduler of the `fsrs` package. A prediction has
no fresh numbers, so it comes back only until it has been answered rightly.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import Any

from rlcourse import bank
from rlcourse.messages import say
from rlcourse.paths import SOURCES
from rlcourse.revision.journal import Entry, first_tries

DAY = timedelta(days=1)
LONGEST_INTERVAL = 60  # days, so that every drill comes back within a term


@dataclass(frozen=True)
class Lesson:
    drills: list[str]
    predictions: list[str]


@cache
def lessons() -> dict[str, Lesson]:
    """The questions of each numbered lesson, under a name such as "02-bellman-update"."""
    drills = bank.files("drills")
    return {
        folder.name: Lesson(
            [name for name, path in drills.items() if path.parents[1] == folder],
            [f"{folder.name}/{p.stem}" for p in sorted(folder.glob("predictions/[!.]*.toml"))],
        )
        for folder in sorted(SOURCES.glob("[0-9]*"))
    }


class Schedule:
    """The state of a student's revision on one day.

    `record` has the journal's "entries" as JSON, and the number of exercises "solved" in each
    lesson. An entry that can't be read is passed over, and so is a question that the course lacks.
    """

    def __init__(self, record: Mapping[str, Any], today: date) -> None:
        entries = []
        for data in record["entries"]:
            with suppress(ValueError):
                entries.append(Entry.from_json(data))
        self.tries, self.solved, self.today = first_tries(entries), record["solved"], today
        self.due_on: dict[str, date] = {}
        for name, lesson in lessons().items():
            for drill in lesson.drills:
                if drill in self.tries:
                    self.due_on[drill] = self._drill_due_on(self.tries[drill])
                elif self._is_reached(name):
                    self.due_on[drill] = today
            for prediction in filter(self.is_missed, lesson.predictions):
                self.due_on[prediction] = self._day_of(self.tries[prediction][-1]) + DAY

    def due(self) -> list[str]:
        """The questions for today: those last missed, then those longest overdue, then new ones."""
        due = [question for question, day in self.due_on.items() if day <= self.today]
        return sorted(
            due, key=lambda x: (not self.is_missed(x), x not in self.tries, self.due_on[x])
        )

    def is_missed(self, question: str) -> bool:
        """Was the latest try at this question wrong, or made with a step open?"""
        return question in self.tries and self.tries[question][-1].is_miss

    def summary(self) -> str:
        """A sentence on what is due."""
        if due := self.due():
            return say("revision.due", count=len(due))
        if not self.due_on:
            return say("revision.nothing_yet")
        days = (min(self.due_on.values()) - self.today).days
        return say("revision.tomorrow") if days == 1 else say("revision.in_days", days=days)

    def progress(self) -> dict[str, str]:
        """A few words on each lesson that has been begun."""
        due, progress = set(self.due()), {}
        for name, lesson in lessons().items():
            questions = {*lesson.predictions, *lesson.drills}
            right = [x for x in lesson.drills if x in self.tries and not self.is_missed(x)]
            counts = {
                "predictions": (len(self.tries.keys() & lesson.predictions), lesson.predictions),
                "drills": (len(right), lesson.drills),
                "due": (len(due & questions), due & questions),
            }
            if questions & {*self.tries, *due}:
                progress[name] = ", ".join(
                    say(f"revision.progress.{key}", count=count, total=len(among))
                    for key, (count, among) in counts.items()
                    if among
                )
        return progress

    def _is_reached(self, name: str) -> bool:
        """Has the student answered most of the lesson's predictions, or passed an exercise?"""
        predictions = lessons()[name].predictions
        answered = self.tries.keys() & predictions
        return 2 * len(answered) > len(predictions) or bool(self.solved.get(name))

    def _day_of(self, entry: Entry) -> date:
        return min(date.fromisoformat(entry.day), self.today)  # the clock may have been wrong

    def _drill_due_on(self, tries: list[Entry]) -> date:
        """Each day of practice is one review, which any miss fails."""
        from fsrs import Card, Rating, Scheduler  # not at the top: Colab and the grader lack it

        if tries[-1].is_miss and not tries[-1].in_revision:
            return self._day_of(tries[-1])
        scheduler = Scheduler(
            learning_steps=[DAY],
            relearning_steps=[DAY],
            maximum_interval=LONGEST_INTERVAL,
            enable_fuzzing=False,
        )
        missed_on = {self._day_of(entry) for entry in tries if entry.is_miss}
        card = Card(card_id=1)
        for day in sorted({self._day_of(entry) for entry in tries}):
            rating = Rating.Again if day in missed_on else Rating.Good
            card, _ = scheduler.review_card(card, rating, datetime.combine(day, time(), UTC))
        return card.due.date()
