"""Which of one person's submissions for one assignment counts.

The newest does, where the LMS's own times show which that is, or where a folder was graded again
with the file replaced. A blank or unreadable file never replaces work. All else is a question.
"""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from rlcourse.commands.grade.intake.downloads import Submission
from rlcourse.commands.grade.intake.worksheet import Line, line_of
from rlcourse.commands.grade.marks import NotebookMarks
from rlcourse.commands.grade.notes import Note
from rlcourse.commands.grade.results.arrivals import Arrival
from rlcourse.commands.grade.results.attempts import Markings, Outcome
from rlcourse.commands.grade.results.decisions import Counts, NewPerson, YesNo, in_force, latest
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.people import Person
from rlcourse.commands.grade.results.questions import OpenQuestion, option, yes_or_no

MINUTE = timedelta(minutes=1)


class Dated(NamedTuple):
    since: int
    """The number of the ledger's entry that gave rise to the note."""
    note: Note


@dataclass(eq=False)
class Work:
    """One submission, however many downloads it came in."""

    arrivals: list[Arrival]
    outcome: Outcome
    renewed: int
    """The number of the last entry that showed it to have been handed in, or handed in again."""
    lines: list[Line] = field(default_factory=list)
    """What Moodle's worksheets say of it, oldest first."""
    followed: dict[datetime, int] = field(default_factory=dict)
    """Other times of handing in, each with the number of a worksheet that brought no download."""

    @property
    def submission(self) -> Submission:
        return self.arrivals[-1].submission

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(arrival.submission.key for arrival in self.arrivals))

    @property
    def since(self) -> int:
        return self.arrivals[0].number

    @property
    def is_misplaced(self) -> bool:
        return all(arrival.is_misplaced for arrival in self.arrivals)

    @property
    def is_draft(self) -> bool:
        return bool(self.lines) and all(line.is_draft for line in self.lines)

    @property
    def times(self) -> list[datetime]:
        """Each time at which the LMS says that it was handed in."""
        named = (one.submission.time for one in self.arrivals if one.submission.time)
        return [*map(datetime.fromisoformat, named), *filter(None, (a.time for a in self.lines))]

    @property
    def saved(self) -> datetime | None:
        """The last date on its files."""
        dates = (one.submission.saved for one in self.arrivals if one.submission.saved)
        return max(map(datetime.fromisoformat, dates), default=None)

    @property
    def described(self) -> str:
        score = "no score" if self.outcome.score is None else f"scores {self.outcome.score:g}"
        when = f", handed in {max(self.times):%Y-%m-%d %H:%M}" if self.times else ""
        when = when or (f", dated {self.saved:%Y-%m-%d %H:%M}" if self.saved else "")
        place = f" in {self.submission.place}" if self.submission.place else ""
        return f"{self.submission.described}{place}{when} ({score})"


@dataclass
class Choice:
    works: list[Work] = field(default_factory=list)
    counted: Work | None = None
    notes: list[Dated] = field(default_factory=list)
    question: OpenQuestion | None = None
    """Nothing counts while there is one."""


class Chooser:
    def __init__(self, ledger: Ledger, markings: Markings, collected: set[str]) -> None:
        """`collected` has the assignments that some download was for."""
        self._markings, self._collected = markings, collected
        self._counts, self._answers = latest(ledger, Counts), in_force(ledger, YesNo)

    def choose(self, person: Person, arrivals: list[Arrival]) -> Choice:
        works = _works(arrivals, self._markings)
        _add_worksheet_lines(works, self._answers)
        decided = [(self._counts[k][0], w) for w in works for k in w.keys if k in self._counts]
        number, chosen = max(decided, key=lambda pair: pair[0], default=(0, None))
        rivals = [work for work in works if work is chosen or work.renewed > number]
        rivals = [work for work in rivals if work is chosen or not self._is_refused(work)]
        best = max(map(_merit, rivals), default=0)
        rivals = [work for work in rivals if _merit(work) == best]
        if best < 2 and rivals:  # none is worked, so there is no mark to get wrong
            newest = rivals[-1:]
        else:
            newest = [a for a in rivals if not any(_is_newer(b, a) for b in rivals if b is not a)]
        if len(newest or rivals) > 1:
            return Choice(works, question=_which(person, newest or rivals))
        if not newest:
            notes = [note for work in works for note in _passed_over(work, None)]
            return Choice(works, notes=notes)
        counted = newest[0]
        question = None if counted is chosen else self._doubt(person, counted)
        question = question or _which_notebook(person, counted)
        if question := question or _is_outdated(person, counted, works, number):
            return Choice(works, question=question)
        notes = [
            note
            for work in works
            if work.renewed > max(counted.renewed, number)
            for note in _passed_over(work, counted)
        ]
        notes += _replaced(counted, works) + _regraded(counted, self._markings)
        return Choice(works, counted, notes)

    def _doubts(self, work: Work) -> list[str]:
        """Why work may not be meant to count: "draft", "misplaced", both or neither."""
        first = work.arrivals[0]
        has_download = first.assignment in self._collected
        is_misplaced = work.is_misplaced and (has_download or bool(first.submission.sender.number))
        return ["draft"] * work.is_draft + ["misplaced"] * is_misplaced

    def _is_refused(self, work: Work) -> bool:
        doubts = self._doubts(work)
        answers = (self._answers.get(f"{kind}: {work.keys[0]}") for kind in doubts)
        is_empty = "misplaced" in doubts and not work.outcome.worked
        return is_empty or any(answer and not answer.yes for answer in answers)

    def _doubt(self, person: Person, work: Work) -> OpenQuestion | None:
        first = work.arrivals[0]
        unclear = [line for line in work.lines if line.is_unclear]
        if unclear and work.outcome.worked:
            return _what_status_means(unclear[0].state)
        for kind in self._doubts(work) if work.outcome.worked else []:
            if (key := f"{kind}: {work.keys[0]}") not in self._answers:
                what = f"{person.student}'s {'draft' if kind == 'draft' else 'notebook'}"
                what += f" of {first.assignment}"
                cause = "Moodle says that it was never submitted."
                if kind == "misplaced":
                    cause = f"It came in the download of {', '.join(first.collected) or 'others'}."
                options = yes_or_no(key, f"Count {what}", f"Leave out {what}")
                evidence = cause, work.described
                text = f"Does {what} count?"
                about = work.submission.key, first.assignment
                return OpenQuestion(kind, text, options, True, evidence, *about)
        return None


def _works(arrivals: list[Arrival], markings: Markings) -> list[Work]:
    works: list[Work] = []
    at_place: dict[str, list[Work]] = {}
    for arrival in arrivals:
        submission, outcome = arrival.submission, markings.outcome(arrival.submission)
        same = (w for w in works if _is_same(w.submission, submission, outcome.score is None))
        work = next(same, None)
        if not work:
            works.append(work := Work([arrival], outcome, arrival.number))
        elif work.is_misplaced or not arrival.is_misplaced:
            before = at_place.get(submission.place, [])
            is_back = work in before and before[-1].arrivals[-1].number > work.arrivals[-1].number
            is_again = submission.order > max(one.submission.order for one in work.arrivals)
            if is_back or is_again or (work.is_misplaced and not arrival.is_misplaced):
                work.renewed = arrival.number
            work.arrivals.append(arrival)
            work.outcome = outcome
        at_place.setdefault(submission.place, []).append(work)
    return works


def _is_same(old: Submission, new: Submission, is_unscored: bool) -> bool:
    """Where no notebook has a score, the work may be in the other files, such as a PDF."""
    if is_unscored and old.checksums and old.checksums != new.checksums:
        return False
    if any(not version.path for version in old.versions):  # only its code was stored
        return not {v.code for v in old.versions}.isdisjoint(v.code for v in new.versions)
    notebooks = [{version.notebook for version in one.versions} for one in (old, new)]
    return notebooks[0] == notebooks[1] and old.notes == new.notes


def _add_worksheet_lines(works: list[Work], answers: dict[str, YesNo]) -> None:
    """Give each line of a worksheet to the work that it speaks of.

    That is the work in the download that it was given with. A worksheet that was given alone
    speaks of the last work before it, unless that has another time already. One time of handing in
    belongs to one work, so an old worksheet says nothing of a new file.
    """
    pairs = [(one, work) for work in works for one in work.arrivals if one.dropbox]
    pairs.sort(key=lambda pair: pair[0].number)
    for dropbox in dict.fromkeys(one.dropbox for one, _ in pairs if one.dropbox):
        own = [(arrival, work) for arrival, work in pairs if arrival.dropbox is dropbox]
        own = [pair for pair in own if not pair[0].lacked_masters] or own
        members = dropbox.members(own[-1][0].submission.sender)
        claimed: dict[object, Work] = {}
        dated: set[int] = set()
        lines = dropbox.lines[members[0].number] if members else []
        for number, worksheet, member in lines:
            line = line_of(worksheet, member)
            if answer := answers.get(f"status: {line.state}"):
                line = replace(line, is_draft=not answer.yes, is_unclear=False)
            last = max((one.number for one, _ in own if one.number < number), default=0)
            fresh = set(worksheet.given_with) - (dated & {last})  # given again, it may be outdated
            dated |= fresh
            given = [work for arrival, work in own if arrival.number in fresh]
            before = [work for arrival, work in own if arrival.number < number]
            if not (given or before) and any(own[0][0].number in s.given_with for _, s, _ in lines):
                continue  # it speaks of a file that never came: their first has its own worksheet
            work = (given or before or [own[0][1]])[-1]
            is_vacant = work.is_draft or not any(other.time for other in work.lines)
            if not line.has_work:
                continue
            if not (given or is_vacant or line.stamp in claimed):
                if line.time:
                    work.followed.setdefault(line.time, number)
                continue
            holder = claimed.get(line.stamp, work)
            has_other = any(other.stamp != line.stamp for other in holder.lines)
            if given and not work.lines and (has_other or not holder.outcome.worked):
                holder.lines = [other for other in holder.lines if other.stamp != line.stamp]
                claimed.pop(line.stamp, None)  # it had been given with an outdated download
            if line.stamp not in claimed and given and work.lines:
                work.renewed = max(work.renewed, number if line.time else 0)
            claimed.setdefault(line.stamp or number, work).lines.append(line)


def _merit(work: Work) -> int:
    """2 for a worked notebook, 1 for a blank one, and 0 for a file that has no score."""
    return work.outcome.worked + (work.outcome.score is not None)


def _is_newer(work: Work, other: Work) -> bool:
    """Is it certain that `work` was handed in after `other`, and in its place?"""
    new, old = work.arrivals[-1], other.arrivals[-1]
    senders = new.submission.sender, old.submission.sender
    if senders[0].system and senders[0].system != "unnamed":
        account = [(one.system, one.number or one.name) for one in senders]
        if account[0] != account[1] or work.is_misplaced != other.is_misplaced:
            return False
        if new.dropbox and old.dropbox and new.dropbox is not old.dropbox:
            return False
        if work.is_draft and not other.is_draft:
            return False
        orders = [max(one.submission.order for one in each.arrivals) for each in (work, other)]
        if all(orders):
            return orders[0] > orders[1]
        if work.times and other.times:
            is_contradicted = senders[0].system == "moodle" and _is_saved_later(other, work)
            return max(work.times) > max(other.times) and not is_contradicted
        if senders[0].system == "moodle" and _is_saved_later(work, other):
            return True  # its zip keeps the time of each upload
    if _is_saved_later(other, work):
        return False
    return any(  # the same folder was graded again, with everyone still in it
        a.number > b.number and a.submission.place == b.submission.place and b.senders <= a.senders
        for a in work.arrivals
        for b in other.arrivals
        if a.submission.sender == b.submission.sender
    )


def _is_saved_later(work: Work, other: Work) -> bool:
    return bool(work.saved and other.saved and work.saved - other.saved >= MINUTE)


def _which(person: Person, rivals: list[Work]) -> OpenQuestion:
    """The suggestion is the newest, unless that is a draft or came with other work."""
    later = {work: sum(_is_saved_later(other, work) for other in rivals) for work in rivals}
    rivals = sorted(
        rivals, key=lambda w: (w.is_misplaced, w.is_draft, later[w], -w.renewed, w.described)
    )
    first, second = rivals[:2]
    options = [option(work.described, Counts(work.submission.key)) for work in rivals]
    last = max(rivals, key=lambda work: work.since)
    is_one_account = (
        last.submission.sender.number and len({w.submission.sender for w in rivals}) == 1
    )
    if not (last.arrivals[-1].dropbox or person.canvas_id or is_one_account):
        new = NewPerson(last.submission.key, last.submission.sender.name)
        options.append(option(f"They are two people's: {last.described} is a namesake's", new))
    assignment = first.arrivals[0].assignment
    text = f"Which of {person.student}'s submissions counts for {assignment}?"
    evidence = [f"{w.submission.described} is a draft." for w in rivals if w.is_draft]
    evidence += [
        f"{work.submission.described} came in the download of another assignment."
        for work in rivals
        if work.is_misplaced
    ]
    has_suggestion = second.is_misplaced != first.is_misplaced or second.is_draft != first.is_draft
    has_suggestion |= first.arrivals[-1].step != second.arrivals[-1].step
    about = tuple(evidence), first.submission.key, assignment
    return OpenQuestion("which", text, tuple(options), has_suggestion, *about)


def _which_notebook(person: Person, work: Work) -> OpenQuestion | None:
    """Notebooks that came together may be two tries, or one may be a friend's."""
    if not work.outcome.rivals:
        return None
    submission, assignment = work.submission, work.arrivals[0].assignment
    options = [
        option(f"{one.path} ({'no score' if score is None else f'scores {score:g}'})", one)
        for one, score in work.outcome.rivals.items()
    ]
    text = f"Which of {person.student}'s notebooks counts for {assignment}?"
    about = (f"They came together, in {submission.place}.",), submission.key, assignment
    return OpenQuestion("which", text, tuple(options), True, *about)


def _is_outdated(
    person: Person, work: Work, works: list[Work], decided: int
) -> OpenQuestion | None:
    """A question if Moodle has later work, which no download has brought.

    `decided` is the number of the last decision on which of these `works` counts.
    """
    time = max(work.followed, default=None)
    if not time or work.followed[time] < decided:
        return None
    if any(other >= time for one in works for other in one.times):
        return None
    key, assignment = work.submission.key, work.arrivals[0].assignment
    text = f"Does {person.student}'s earlier work count for {assignment}?"
    options = (option(f"Count {work.described} for now", Counts(key)),)
    evidence = (f"Moodle has later work, of {time:%Y-%m-%d %H:%M}. Grade a fresh download.",)
    return OpenQuestion("outdated", text, options, False, evidence, key, assignment)


def _what_status_means(state: str) -> OpenQuestion:
    options = yes_or_no(f"status: {state}", f'"{state}" is submitted', f'"{state}" is a draft')
    text = f'Does Moodle\'s status "{state}" mean that the work was submitted?'
    evidence = ("Statuses are read only in English. Your answer holds for everyone, all term.",)
    return OpenQuestion("draft", text, options, False, evidence)


def _passed_over(work: Work, counted: Work | None) -> list[Dated]:
    """Notes on a later file that does not count."""
    if work.is_misplaced and not work.outcome.worked:
        notes = [Note("misplaced.empty", about=work.arrivals[0].files)]
    elif not counted or work.outcome.worked:
        notes = [Note("ok.left_out", about=work.arrivals[0].files)]
    elif work.outcome.score is None:
        notes = [*work.outcome.notes, Note("kept.ungraded")]
    else:
        notes = [Note("kept.blank")]
    return [Dated(work.renewed, note) for note in notes]


def _replaced(counted: Work, works: list[Work]) -> list[Dated]:
    scores = [
        work.outcome.score
        for work in works
        if work is not counted and work.since <= counted.renewed
        if work.outcome.score is not None and not work.is_misplaced
    ]
    if not scores:
        return []
    key = "replaced.lower" if (counted.outcome.score or 0) < scores[-1] else "ok.replaced"
    return [Dated(counted.renewed, Note(key, f"{scores[-1]:g}"))]


def _regraded(work: Work, markings: Markings) -> list[Dated]:
    """A note if the same work has scored otherwise, which means that the checks have changed."""
    scores: dict[int, float | None] = {}
    for arrival in work.arrivals:
        outcome = markings.outcome(arrival.submission)
        if outcome.version and outcome.marked != NotebookMarks():
            scores.update(markings.scores(outcome.version, arrival.number))
    now, changed = work.outcome.score, 0
    for number, before in sorted(scores.items(), reverse=True):
        if before is not None and before != now:
            key = "ok.regraded" if (now or 0) > before else "regraded.lower"
            return [Dated(changed, Note(key, f"{before:g}"))]
        changed = number
    return []
