"""The pure function from a ledger to rows and open questions, of which all else is a view.

It asks in turn who there is (people.py), whose each file is (owners.py), which counts (works.py),
whether it was late (lateness.py), and what was set by hand (answers.py, lms_marks.py).
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import chain

from rlcourse.commands.grade.assignment import Assignment
from rlcourse.commands.grade.intake.downloads import Submission
from rlcourse.commands.grade.intake.roster import Roster
from rlcourse.commands.grade.notes import Note
from rlcourse.commands.grade.results.answers import Answer, HandMarks
from rlcourse.commands.grade.results.arrivals import Arrival, arrivals_in
from rlcourse.commands.grade.results.attempts import Markings, Outcome
from rlcourse.commands.grade.results.classmates import Counted, likenesses, typed_ids
from rlcourse.commands.grade.results.decisions import (
    Dismiss,
    Excuse,
    HandMark,
    LateRule,
    Rubric,
    RubricItem,
    YesNo,
    latest,
)
from rlcourse.commands.grade.results.dropboxes import Dropbox, dropboxes_in, unreplaced
from rlcourse.commands.grade.results.lateness import Deadlines, Timing
from rlcourse.commands.grade.results.ledger import Copies, Downloaded, Exported, Ledger, Record
from rlcourse.commands.grade.results.lms_marks import Columns, LmsMark, canvas_columns, set_in_lms
from rlcourse.commands.grade.results.owners import Owners
from rlcourse.commands.grade.results.people import People, Person
from rlcourse.commands.grade.results.questions import OpenQuestion, yes_or_no
from rlcourse.commands.grade.results.works import Choice, Chooser, Dated, Work

__all__ = ["NO_ASSIGNMENT", "Answer", "Row", "Term", "term_of", "total"]

NO_ASSIGNMENT = Assignment("", (), {})
"""For files that do not show what they were meant for."""
_PRIVATE = (
    "ok.replaced",
    "replaced.elsewhere",
    "ok.no_time",
    "undated.worksheet",
    "undated.status",
)
NEVER_CLEARED = ("missing", "open", "late", "resubmitted", "question", "excused")
_MARKING = {
    kind.__name__: kind for kind in (HandMark, Rubric, RubricItem, Dismiss, Exported, Downloaded)
}


@dataclass
class Basis:
    """All that a row is made from, other than the marks set by hand."""

    person: Person
    assignment: Assignment
    choice: Choice
    timing: Timing = field(default_factory=Timing)
    notes: list[Dated] = field(default_factory=list)
    told: list[Note] = field(default_factory=list)
    waiting: list[OpenQuestion] = field(default_factory=list)
    lms_mark: LmsMark | None = None
    excused: bool = False


@dataclass
class Row:
    """One person's one assignment, as it is reported."""

    person: Person
    assignment: Assignment
    basis: Basis
    submission: Submission | None = None
    outcome: Outcome = field(default_factory=Outcome)
    answers: list[Answer] = field(default_factory=list)
    penalty: float | None = None
    """The marks taken off for lateness: as set by hand, or else by the assignment's rule."""
    lms_score: float | None = None
    """The whole score, if someone has set it in the LMS."""
    waiting: list[OpenQuestion] = field(default_factory=list)
    """The open questions that keep it from having a score."""
    notes: list[Note] = field(default_factory=list)
    """For the instructor: some name other students, or the instructor's own folders."""
    told: list[Note] = field(default_factory=list)
    """Those that the student is shown too."""
    flags: list[Note] = field(default_factory=list)
    """Those that still need a look."""

    @property
    def student(self) -> str:
        return self.person.student

    @property
    def earned(self) -> float | None:
        """The sum of the answers' scores, or None if any has none."""
        scores = [answer.score for answer in self.answers if answer.score is not None]
        return sum(scores) if scores and len(scores) == len(self.answers) else None

    @cached_property
    def score(self) -> float | None:
        if self.waiting or self.excused:
            return None
        return _own_score(self) if self.lms_score is None else self.lms_score

    @property
    def status(self) -> str:
        return "+".join(dict.fromkeys(note.status for note in self.flags)) or "ok"

    @property
    def is_by_hand(self) -> bool:
        is_whole = bool(self.penalty) or self.lms_score is not None
        return is_whole or any(answer.is_by_hand for answer in self.answers)

    @property
    def works(self) -> list[Work]:
        return self.basis.choice.works

    @property
    def counted(self) -> Work | None:
        return self.basis.choice.counted

    @property
    def excused(self) -> bool:
        return self.basis.excused

    @property
    def handed_in(self) -> datetime | None:
        return self.basis.timing.handed_in

    @property
    def due(self) -> datetime | None:
        return self.basis.timing.due

    @property
    def days_late(self) -> int:
        return self.basis.timing.days

    def code_of(self, exercise: str) -> str:
        return next((mark.code for mark in self.outcome.marked.marks if mark.id == exercise), "")


@dataclass
class Term:
    version: int
    """The ledger's version that this was made from."""
    rows: list[Row]
    people: People
    rosters: list[Roster]
    """Those that no later one has replaced."""
    dropboxes: list[Dropbox]
    columns: Columns
    submissions: dict[str, Submission]
    general: list[OpenQuestion]
    """The questions on people, files, worksheets and columns. The rows have the others."""
    deadlines: Deadlines
    unowned: dict[OpenQuestion, Arrival] = field(default_factory=dict)
    """Each question on whose work something is, with the first of its files."""
    rubric: dict[str, RubricItem] = field(default_factory=dict)

    @property
    def questions(self) -> list[OpenQuestion]:
        found = chain(self.general, *(row.waiting for row in self.rows if row.waiting))
        return list({question.id: question for question in found}.values())

    def by_person(self) -> dict[Person, dict[str, Row]]:
        found: dict[Person, dict[str, Row]] = defaultdict(dict)
        for row in self.rows:
            found[row.person][row.assignment.name] = row
        return dict(found)

    def by_assignment(self) -> dict[str, list[Row]]:
        found = defaultdict(list)
        for row in self.rows:
            found[row.assignment.name].append(row)
        return {name: found[name] for name in sorted(found) if name}


def total(rows: dict[str, Row]) -> float | None:
    """One person's marks for the term. It is None while a question or a written answer is open."""
    if any(note.status in ("open", "question") for row in rows.values() for note in row.flags):
        return None
    return round(sum(row.score or 0 for row in rows.values()), 6)


def term_of(ledger: Ledger, earlier: Term | None = None) -> Term:
    """The rows and open questions. If only marks were set since `earlier`, most rows are reused."""
    version, marks, answers = ledger.version, HandMarks(ledger), latest(ledger, YesNo)
    added = ledger.records[earlier.version : version] if earlier else []
    added = [record for record in added if not _found_nothing_new(record, ledger)]
    if earlier and earlier.version <= version and all(one.kind in _MARKING for one in added):
        entries = [record.read(_MARKING[record.kind]) for record in added]
        keys = {entry.submission for entry in entries if hasattr(entry, "submission")}
        names = {entry.assignment for entry in entries if isinstance(entry, RubricItem)}
        rows = [
            _row(row.basis, marks, earlier.deadlines.rules, answers)
            if row.assignment.name in names
            or any(one.submission.key in keys for work in row.works for one in work.arrivals)
            else row
            for row in earlier.rows
        ]
        return replace(earlier, version=version, rows=rows, rubric=marks.rubric)
    term, bases = _unmarked(ledger)
    rows = [_row(basis, marks, term.deadlines.rules, answers) for basis in bases]
    return replace(term, version=version, rows=rows, rubric=marks.rubric)


def _found_nothing_new(record: Record, ledger: Ledger) -> bool:
    """Is this a search for copies that found just what the search before it did?"""
    if record.kind != Copies.__name__:
        return False
    search = record.read(Copies)
    before = [
        c
        for n, c in ledger.numbered(Copies)
        if n < record.number and c.assignment == search.assignment
    ]
    return search.matches == (before[-1].matches if before else ())


def _unmarked(ledger: Ledger) -> tuple[Term, list[Basis]]:
    """The term with no rows yet, and what each row is to be made from."""
    markings, assignments = Markings(ledger), ledger.assignments() | {"": NO_ASSIGNMENT}
    dropboxes = dropboxes_in(ledger)
    people = People(ledger, dropboxes)
    downloads = arrivals_in(ledger, markings, people, dropboxes)
    owners = Owners(ledger, people, downloads)
    arrivals = list(chain(*downloads))
    collected = {name for one in arrivals for name in one.collected}
    columns, on_columns = canvas_columns(ledger, sorted(collected))
    deadlines, chooser = Deadlines(ledger, people, arrivals), Chooser(ledger, markings, collected)
    general = [question for person in people.everyone for question in person.questions]
    general += [dropbox.question for dropbox in dropboxes if dropbox.question]
    general += [question for question, _ in owners.unknown.values()] + on_columns
    submissions = {one.submission.key: one.submission for one in arrivals}
    rosters = [one for number, one in ledger.numbered(Roster) if number not in people.outdated]
    rosters = unreplaced(rosters, [set(map(people.of, one.members)) for one in rosters])
    term = Term(0, [], people, rosters, dropboxes, columns, submissions, general, deadlines)
    for arrival, (question, _) in owners.unknown.items():
        if question.kind != "worksheet":
            term.unowned.setdefault(question, arrival)

    handed_in: dict[Person, dict[str, list[Arrival]]] = defaultdict(lambda: defaultdict(list))
    for arrival in arrivals:
        for person in owners.of.get(arrival, ()):
            handed_in[person][arrival.assignment].append(arrival)
    waiting: dict[Person, dict[str, list[OpenQuestion]]] = defaultdict(lambda: defaultdict(list))
    for arrival, (question, absent) in owners.unknown.items():
        for person in absent if arrival.submission.versions else []:
            if question not in waiting[person][arrival.assignment]:
                waiting[person][arrival.assignment].append(question)
    expected = {name: _expected(name, term) for name in collected}
    lms_marks = set_in_lms(ledger, people, dropboxes, columns)
    excuses = {(people.find(one.person), one.assignment): one.excused for one in ledger.all(Excuse)}

    bases = []
    for person in sorted(people.everyone, key=lambda person: person.student):
        own = _without_old_unknowns(handed_in[person])
        unknown = handed_in[person].get("", [])
        instead = dict(_handed_in_instead(own))
        names = {name for name in collected if person in expected[name]}
        for name in sorted({*names, *own, *waiting[person], *instead}):
            choice = chooser.choose(person, own[name]) if name in own else Choice()
            basis = Basis(person, assignments[name], choice, notes=list(choice.notes))
            basis.lms_mark = lms_marks.get((person, name))
            basis.excused = excuses.get((person, name), False)
            if work := choice.counted:
                basis.timing = deadlines.timing(person, work, own[name] + unknown)
                notes = [*work.outcome.notes, *filter(None, [basis.timing.note])]
                basis.told = [note for note in notes if note.key not in _PRIVATE]
                if people.has_roster and not person.listed:
                    is_anonymous = work.submission.sender.is_anonymous
                    notes.append(Note("anonymous.canvas" if is_anonymous else "unlisted.name"))
                basis.notes[:0] = [Dated(work.since, note) for note in notes]
            questions = filter(None, [choice.question, basis.timing.question])
            basis.waiting = person.questions or waiting[person][name] or list(questions)
            if name in instead:
                basis.notes.append(instead[name])
                basis.told.append(instead[name].note)
            bases.append(basis)
    _compare_with_class(bases, people, ledger)
    return term, bases


def _expected(assignment: str, term: Term) -> set[Person]:
    """Who should have handed this in: those on its own worksheets, or else the present class."""
    own = [w for box in term.dropboxes if assignment in box.assignments for w in box.current]
    rosters = own + [roster for roster in term.rosters if not own or roster.system != "moodle"]
    return {term.people.of(member) for roster in rosters for member in roster.members}


def _without_old_unknowns(own: dict[str, list[Arrival]]) -> dict[str, list[Arrival]]:
    """Files for no known assignment are reported only until the person hands in again."""
    last = max((each[-1].number for name, each in own.items() if name), default=0)
    return {name: each for name, each in own.items() if name or each[-1].number >= last}


def _handed_in_instead(own: dict[str, list[Arrival]]) -> Iterator[tuple[str, Dated]]:
    """A note for each assignment where the person's only notebook was for another one."""
    for name, arrivals in own.items():
        for arrival in arrivals:
            is_again = not arrivals[0].is_misplaced
            is_lacking = len(arrival.collected) == 1 and arrival.collected[0] not in own
            if (
                arrival.is_misplaced
                and is_lacking
                and (is_again or arrival.submission.sender.number)
            ):
                note = Note("misplaced.instead", name, arrival.files)
                yield arrival.collected[0], Dated(arrival.number, note)


def _compare_with_class(bases: list[Basis], people: People, ledger: Ledger) -> None:
    """Add the notes on typed ids and on copies."""
    counted = []
    for basis in bases:
        if work := basis.choice.counted:
            marked, assignment = work.outcome.marked, basis.assignment
            from_id = assignment.earned(mark for mark in marked.marks if mark.id in marked.personal)
            key = work.submission.key
            counted.append(Counted(basis.person, assignment.name, key, marked.typed_id, from_id))
    typed, alike = typed_ids(counted, people), likenesses(counted, ledger.numbered(Copies))
    for basis in bases:
        if work := basis.choice.counted:
            place = basis.person, basis.assignment.name
            basis.notes += [Dated(work.since, note) for note in typed[place]] + alike[place]


def _row(
    basis: Basis,
    marks: HandMarks,
    late_rules: dict[str, LateRule],
    answers: dict[str, tuple[int, YesNo]],
) -> Row:
    """Add what was set by hand, here or in the LMS, and take off any late penalty."""
    assignment, work = basis.assignment, basis.choice.counted
    row = Row(basis.person, assignment, basis, told=list(basis.told), waiting=list(basis.waiting))
    row.answers = [
        marks.answer(assignment, question, work, row.works)
        if work
        else Answer(question, None, None)
        for question in assignment.questions
    ]
    changed, row.penalty = marks.penalty(row.works)
    if work:
        row.submission, row.outcome = work.submission, work.outcome
        if row.penalty is None and row.days_late and (rule := late_rules.get(assignment.name)):
            row.penalty = round((row.earned or 0) * rule.share(row.days_late), 6) or None
    row.waiting = row.waiting or [one.open_question for one in row.answers if one.open_question]
    if basis.lms_mark and not row.waiting:
        changed = max([changed, *(answer.scored for answer in row.answers)])
        _take_lms_mark(row, basis.lms_mark, changed, answers)

    notes = list(basis.notes)
    for answer in row.answers:
        name = answer.question.id
        notes += [Dated(work.since, answer.note)] if work and answer.note else []
        if answer.stale:
            row.told.append(Note("resubmitted.manual", about=name))
            notes.append(Dated(0, row.told[-1]))
        is_unmarked = answer.question.written and answer.mark and answer.by_hand is None
        if is_unmarked and row.lms_score is None and not row.excused:
            notes.append(Dated(0, Note("open.written", about=name)))
    if row.excused:
        row.waiting, notes = [], [Dated(0, Note("excused.decision"))]
    notes += [Dated(0, Note("question.open", f"{one.id}: {one.text}")) for one in row.waiting]
    if not work and not any(note.status != "ok" for _, note in notes):
        notes.append(Dated(0, Note("missing.roster")))
    if row.lms_score is not None:
        notes.append(Dated(0, Note("ok.set_in_lms")))
        row.told += [notes[-1].note] if work else []
    row.notes = [note for _, note in notes]
    row.flags = [
        one.note for one in notes if one.note.status != "ok" and not _is_cleared(one, row, marks)
    ]
    return row


def _own_score(row: Row) -> float | None:
    return None if row.earned is None else round(max(0, row.earned - (row.penalty or 0)), 6)


def _take_lms_mark(
    row: Row, mark: LmsMark, changed: int, answers: dict[str, tuple[int, YesNo]]
) -> None:
    """The LMS's mark stands, unless the work or our marks may have changed since it was set.

    `changed` is the number of the last decision on the row's marks.
    """
    points, own = row.assignment.points, _own_score(row)
    theirs = round((mark.grade or 0) * points / (mark.most or points), 6)
    if own is not None and abs(theirs - own) * (mark.most or points) / points < 0.0051:
        return
    arrived = row.counted.renewed if row.counted else 0
    if mark.time and row.handed_in:
        is_newer = row.handed_in > mark.time or arrived > (mark.previous or mark.number)
    else:  # such as the 0 that Canvas gives for missing work, which may then have come
        is_newer = arrived > mark.previous
    is_newer |= changed > mark.previous
    key = f"LMS mark: {row.assignment.name}, {mark.key}, {mark.number}"
    number, answer = answers.get(key, (0, None))
    if answer and not answer.yes:
        return
    if (is_newer or mark.is_doubtful) and number < max(changed, arrived, 1):
        whose, ours = (
            f"{row.student}'s {row.assignment.name}",
            "no score" if own is None else f"{own:g}",
        )
        keep, take = f"{whose} keeps the LMS's {theirs:g}", f"{whose} takes the mark made here"
        options = yes_or_no(key, keep, take, suggest=own is None)
        text = f"Which mark counts for {whose}: {theirs:g} as set in the LMS, or {ours} here?"
        evidence = ("The work or its marks may have changed here since the LMS's mark was set.",)
        submission = row.submission.key if row.submission else ""
        about = evidence, submission, row.assignment.name
        row.waiting.append(OpenQuestion("lms_mark", text, options, False, *about))
    else:
        row.lms_score = theirs


def _is_cleared(dated: Dated, row: Row, marks: HandMarks) -> bool:
    """Has the instructor dismissed this flag, or since marked an exercise that it is about?"""
    since, note = dated
    if note.status in NEVER_CLEARED or not row.counted:
        return False
    if any(marks.dismissed.get((key, note.status), 0) > since for key in row.counted.keys):
        return True
    named = [answer for answer in row.answers if answer.question.id in note.about.split(", ")]
    if note.status in ("copied", "similar"):  # every essay gets a mark, so that shows nothing
        named = [answer for answer in named if not answer.question.written]
    looked_at = named or [answer for answer in row.answers if not answer.question.written]
    has_score = all(a.score is not None or (a.mark and a.question.written) for a in row.answers)
    return has_score and any(answer.seen > since for answer in looked_at)
