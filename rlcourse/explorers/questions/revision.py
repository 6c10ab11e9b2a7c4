"""Today's five minutes: the drills and predictions that the student's journal makes due."""

from collections import Counter
from datetime import date
from pathlib import Path

from rlcourse import bank
from rlcourse.bank import drills, predictions
from rlcourse.explorers.questions.practice import drill_shown, drill_spec
from rlcourse.explorers.questions.prediction import prediction_spec
from rlcourse.explorers.widget import Json, Widget
from rlcourse.messages import entry, language, say, speaking
from rlcourse.revision.journal import Entry
from rlcourse.revision.schedule import Schedule

ROUND = 5  # questions
MOST_REMINDERS = 5


class Revision(Widget):
    """It shows nothing of the journal until the student begins a round.

    `settings` then holds the `record` that a Schedule reads, the date `today`, the questions
    already `asked` in this round, and a drill's settings.
    """

    script = Path(__file__).with_name("question.js")

    def __init__(self) -> None:
        spec = {
            "kind": "revision",
            "words": {key: say(f"revision.labels.{key}") for key in entry("revision.labels")},
            "drill": drill_spec(),
            "language": language(),
            "keeps_settings": False,
        }
        super().__init__(spec, {})

    def answer(self, settings: Json) -> Json:
        if not settings:
            return {}
        record, asked = settings["record"], settings["asked"]
        schedule = Schedule(record, date.fromisoformat(settings["today"]))
        waiting = [question for question in schedule.due() if question not in asked]
        if not waiting or len(asked) >= ROUND:
            lines = [say("revision.round_over")] if asked else []
            lines.append(schedule.summary())
            lines += [say("revision.damaged", file=file) for file in record.get("damaged", [])[:3]]
            return {"lines": lines, "reminders": _reminders(schedule), "more": bool(schedule.due())}
        name = waiting[0]
        why = "missed" if schedule.is_missed(name) else "again" if name in schedule.tries else "new"
        if prediction := predictions.find(name):
            why, shown = "prediction", {"name": name, "spec": prediction_spec(prediction, name)}
        else:
            shown = drill_shown(drills.find(name), settings)
        lead = say(
            "revision.lead",
            number=len(asked) + 1,
            total=min(ROUND, len(asked) + len(waiting)),
            lesson=_lesson_number(name),
        )
        return shown | {"lines": [f"{lead} {say(f'revision.why.{why}')}"]}

    def still(self) -> Json:
        with speaking(self.language):
            title, how = say("revision.title"), say("revision.run_to_begin")
        return {"text/html": f"<p><b>{title}</b> · <em>{how}</em></p>"}

    def __repr__(self) -> str:
        return "<Revision>"


def revise() -> Revision:
    """Today's five minutes: up to five questions that are due, those that you missed first."""
    return Revision()


def _lesson_number(question: str) -> str:
    return bank.lesson_number(bank.files("drills").get(question) or predictions.path_of(question))


def _reminders(schedule: Schedule) -> list[list[str]]:
    """The questions most lately missed by a known mistake: each one's title, and that mistake."""
    missed = [schedule.tries[x] for x in schedule.due_on if schedule.is_missed(x)]
    reminders = []
    for tries in sorted(missed, key=lambda tries: -tries[-1].time):
        title, words = _in_words(tries[-1])
        times = Counter(key for one in tries for key in one.mistakes)
        for key in filter(words.get, tries[-1].mistakes):
            again = [say("revision.repeated", count=times[key])] if times[key] > 1 else []
            reminders.append([title, " ".join([words[key], *again])])
    return reminders[:MOST_REMINDERS]


def _in_words(tried: Entry) -> tuple[str, dict[str, str]]:
    """What to call an entry's question, and the words of each of its known mistakes, by key."""
    if prediction := predictions.find(tried.question):
        return prediction.question.say(), {x.mistake: x.reply.say() for x in prediction.answers}
    drill = drills.find(tried.question)
    mistakes = drill.problem(tried.seed).mistakes
    return drill.title.say(), {mistake.key: mistake.words.say() for mistake in mistakes}
