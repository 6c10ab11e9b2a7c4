"""Link each submission to its download and its Moodle assignment, and find what those are for."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby

from rlcourse.commands.grade.intake.downloads import Download, Submission
from rlcourse.commands.grade.intake.senders import Sender
from rlcourse.commands.grade.results.attempts import Markings
from rlcourse.commands.grade.results.decisions import WorksheetFor, in_force
from rlcourse.commands.grade.results.dropboxes import Dropbox
from rlcourse.commands.grade.results.groups import Folders, Groups
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.people import People, Person
from rlcourse.commands.grade.results.questions import OpenQuestion, option
from rlcourse.commands.grade.results.readings import Readings

RESTS_ON_ONE = "It rests on one student's notebook, which may be another week's."


@dataclass(eq=False)
class Arrival:
    """A submission, and the download that brought it."""

    submission: Submission
    number: int
    """The download's number in the ledger."""
    step: int
    """Downloads that one command brought have the same step."""
    senders: frozenset[Sender]
    """All who are in that download."""
    collected: tuple[str, ...]
    """The assignments that the download was for."""
    question: OpenQuestion | None
    """A question on its whole download or worksheet. It has no owner while there is one."""
    dropbox: Dropbox | None = None
    candidates: dict[Person, Dropbox | None] = field(default_factory=dict)
    """Whose it may be, if it is in doubt which worksheet it goes with; and its dropbox if so."""

    @property
    def assignment(self) -> str:
        """A PDF is taken to be for the assignment that the others handed in."""
        only = self.collected[0] if len(self.collected) == 1 else ""
        return self.submission.assignment or only

    @property
    def is_misplaced(self) -> bool:
        return bool(self.assignment) and self.assignment not in self.collected

    @property
    def lacked_masters(self) -> list[str]:
        """The homework that it is for, if that could not be graded for want of the master."""
        notes = () if self.submission.versions else self.submission.notes
        return [note.detail for note in notes if note.key == "no_notebook.master"]

    @property
    def files(self) -> str:
        return ", ".join(version.path for version in self.submission.versions)


def arrivals_in(
    ledger: Ledger, markings: Markings, people: People, dropboxes: list[Dropbox]
) -> list[list[Arrival]]:
    """Each download's arrivals. The dropboxes get their assignments, or a question about them."""
    downloads, readings = [], Readings(ledger, people)
    past: set[str] = set()
    by_sender: dict[Sender, tuple[str, ...]] = {}
    for number, download in ledger.numbered(Download):
        questions = readings.read(download)
        submissions = _without_spares(questions, markings)
        senders = frozenset(submission.sender for submission in submissions)
        collected = _collected(submissions, past)
        numbered = [one for one in senders if one.system == "moodle" and one.number]
        if not collected:  # its files do not tell, but Moodle's numbers may
            collected = max((by_sender.get(sender, ()) for sender in numbered), default=())
        by_sender |= dict.fromkeys(numbered, collected)
        past.update(collected)
        step = ledger.records[number - 1].step or number
        downloads.append(
            [Arrival(one, number, step, senders, collected, questions[one]) for one in submissions]
        )
    arrivals, decided = list(chain(*downloads)), in_force(ledger, WorksheetFor)
    _link_by_number(arrivals, dropboxes)
    _link_the_rest(arrivals, dropboxes, decided, Groups(ledger, people, dropboxes))
    _unlink_namesakes(arrivals, dropboxes, people)
    linked = defaultdict(list)
    for arrival in arrivals:
        linked[arrival.dropbox].append(arrival)
    for dropbox in dropboxes:
        own = linked[dropbox]
        new = [one for one in own if ledger.records[one.number - 1].step]  # 0.2 settled the others
        _choose_assignment(dropbox, decided.get(dropbox.number), new == own and _is_unclear(own))
        for arrival in new:
            arrival.question = arrival.question or dropbox.question
            if decided.get(dropbox.number) and not dropbox.assignments:
                arrival.collected = ()
    return downloads


def _without_spares(submissions: Collection[Submission], markings: Markings) -> list[Submission]:
    """Leave out the untouched notebooks that came with a student's whole course folder."""

    def is_spare(submission: Submission) -> bool:
        return not submission.notes and all(
            "exercises" in version.path.split("/") and markings.is_blank(version)
            for version in submission.versions
        )

    busy = {one.sender for one in submissions if not is_spare(one)}
    return [one for one in submissions if one.sender not in busy or not is_spare(one)]


def _collected(submissions: list[Submission], past: Iterable[str] = ()) -> tuple[str, ...]:
    """The assignments that most senders handed in. If there are none, all that are not `past`."""
    pairs = {(one.sender, one.assignment) for one in submissions if one.versions}
    pairs = pairs or {(one.sender, one.assignment) for one in submissions if one.assignment}
    counts = Counter(assignment for _, assignment in pairs)
    senders = len({sender for sender, _ in pairs})
    most = [name for name, count in counts.items() if count > senders / 2]
    return tuple(sorted(most or counts.keys() - past))


def _link_by_number(arrivals: list[Arrival], dropboxes: list[Dropbox]) -> None:
    """Moodle numbers a student afresh for each assignment, so the number names the assignment."""
    from_moodle = [one for one in arrivals if one.submission.sender.system == "moodle"]
    for dropbox in dropboxes:
        numbered = [one for one in from_moodle if one.submission.sender.number in dropbox.lines]
        given_with = dropbox.given_with
        numbered = [one for one in numbered if not one.dropbox or one.number in given_with]
        own = [one for one in numbered if dropbox.participant(one.submission.sender)]
        collected = {name for one in own for name in one.collected}
        handed_in = _collected([one.submission for one in own])
        dropbox.assignments = tuple(name for name in handed_in if name in collected)
        downloads = {one.number for one in own}
        for arrival in (one for one in numbered if one.number in downloads):
            arrival.dropbox, arrival.collected = dropbox, dropbox.assignments


def _link_the_rest(
    arrivals: list[Arrival],
    dropboxes: list[Dropbox],
    decided: dict[int, WorksheetFor],
    groups: Groups,
) -> None:
    """Find what the other worksheets are for, from the downloads that came with them."""
    rest = [one for one in arrivals if not one.dropbox and one.submission.sender.system != "canvas"]
    undecided = []
    for dropbox in dropboxes:
        if dropbox.number in decided and not dropbox.assignments:
            dropbox.assignments = tuple(filter(None, [decided[dropbox.number].assignment]))
        elif not dropbox.assignments:
            first = min((w.given_with for _, w in dropbox.worksheets if w.given_with), default=())
            beside = [one for one in rest if one.number in first and _fits(one, dropbox)]
            given, sheet = {one.collected for one in beside}, dropbox.worksheets[0][1]
            has_grades = any(sheet.cell(member, "grade") for member in sheet.members)
            is_moodles = any(one.submission.sender.system == "moodle" for one in beside)
            if len(given) == 1 and (is_moodles or not has_grades):  # or it may be only a list
                dropbox.assignments = given.pop()
            else:
                undecided.append(dropbox)

    _link_groups([one for one in rest if one.submission.sender.system == "moodle"], groups)
    served = {name for dropbox in dropboxes for name in dropbox.assignments}
    others = [one for one in rest if one.submission.sender.system != "moodle"]
    if names := sorted({name for one in others for name in one.collected} - served):
        for dropbox in (box for box in undecided if not box.assignments):
            dropbox.question = dropbox.question or _which_assignment(dropbox, names)


def _link_groups(arrivals: list[Arrival], groups: Groups) -> None:
    """Give each group's folder its dropbox. In doubt, all who may be in that group wait."""
    downloads = [list(own) for _, own in groupby(arrivals, lambda one: one.number)]
    links = groups.links(
        [Folders(own[0].number, own[0].collected, [a.submission for a in own]) for own in downloads]
    )
    for arrival in arrivals:
        if link := links.get((arrival.number, arrival.submission.sender)):
            arrival.dropbox, arrival.candidates = link.dropbox, dict.fromkeys(link.candidates)
            arrival.question = arrival.question or link.question


def _unlink_namesakes(arrivals: list[Arrival], dropboxes: list[Dropbox], people: People) -> None:
    """A download that came with no worksheet may be another site's, with the same numbers.

    It may if two worksheets fit a folder, if the worksheet has a classmate's number wrong, or if no
    worksheet fits any of its classmates.
    """
    with_worksheet = {number for dropbox in dropboxes for number in dropbox.given_with}
    bare = [one for one in arrivals if one.dropbox and one.number not in with_worksheet]
    unlike, fitted = set(), defaultdict(set)
    for arrival in bare:
        if arrival.dropbox and arrival.dropbox.members(arrival.submission.sender):
            fitted[arrival.number].add(arrival.submission.sender)
        else:
            unlike.add(arrival.number)
    for arrival in bare:
        sender = arrival.submission.sender
        lines = [(line, box) for box in dropboxes if (line := box.participant(sender))]
        others = people.with_name(sender.name) if lines and arrival.number in unlike else []
        is_alone = len(fitted[arrival.number]) == 1 < len(arrival.senders)
        if len(lines) > 1 or len(others) > 1 or (lines and is_alone):
            arrival.dropbox = None
            arrival.candidates = {people.of(line): box for line, box in lines}
            arrival.candidates |= {one: None for one in others if one not in arrival.candidates}


def _is_unclear(arrivals: list[Arrival]) -> bool:
    """Do these notebooks disagree, with a majority of only one for their assignment?"""
    work = [one for one in arrivals if one.submission.versions]
    senders = {one.submission.sender.number for one in work}
    agreeing = {one.submission.sender.number for one in work if not one.is_misplaced}
    others = senders - agreeing
    return bool(agreeing and others) and len(agreeing) - 1 <= len(others)


def _choose_assignment(dropbox: Dropbox, decision: WorksheetFor | None, is_unclear: bool) -> None:
    """A worksheet has one grade for each student, so it takes one assignment's marks."""
    if decision and decision.offered and not set(dropbox.assignments) <= set(decision.offered):
        decision = None
    if decision and not decision.assignment and len(dropbox.assignments) == 1:
        dropbox.assignments = ()  # its notebooks are misplaced
    elif decision and decision.assignment in ("", *dropbox.assignments):
        dropbox.graded = decision.assignment
    elif decision or len(dropbox.assignments) > 1:
        dropbox.question = dropbox.question or _which_assignment(dropbox, dropbox.assignments)
    elif is_unclear:
        question = _which_assignment(dropbox, dropbox.assignments, RESTS_ON_ONE)
        dropbox.question = dropbox.question or question
    else:
        dropbox.graded = "".join(dropbox.assignments)


def _which_assignment(dropbox: Dropbox, names: Sequence[str], *evidence: str) -> OpenQuestion:
    options = [option(name, WorksheetFor(dropbox.number, name)) for name in names]
    options.append(option("None of these", WorksheetFor(dropbox.number, "", tuple(names))))
    text = f"Which assignment's marks go into {dropbox.worksheets[0][1].file or 'the worksheet'}?"
    return OpenQuestion("worksheet", text, tuple(options), len(names) == 1, evidence)


def _fits(arrival: Arrival, dropbox: Dropbox) -> bool:
    sender = arrival.submission.sender
    return sender.system != "moodle" or bool(dropbox.members(sender))
