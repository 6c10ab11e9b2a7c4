"""Link each submission to its download and its Moodle assignment, and find what those are for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from rlcourse.commands.grade.intake.downloads import Download, Submission
from rlcourse.commands.grade.intake.roster import Member, Roster
from rlcourse.commands.grade.intake.senders import Sender
from rlcourse.commands.grade.intake.worksheet import groups_of
from rlcourse.commands.grade.results.attempts import Markings
from rlcourse.commands.grade.results.decisions import WorksheetFor, in_force
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.names import as_key
from rlcourse.commands.grade.results.questions import OpenQuestion, option


@dataclass(eq=False)
class Dropbox:
    """One assignment in Moodle, known by the participant numbers that its worksheets share."""

    worksheets: list[tuple[int, Roster]] = field(default_factory=list)
    """Oldest first, each with its number in the ledger."""
    lines: dict[str, list[tuple[int, Roster, Member]]] = field(default_factory=dict)
    """For each participant's number, their line in each worksheet."""
    groups: dict[str, list[Member]] = field(default_factory=dict)
    """The members of each group, by `as_key` of its name."""
    assignments: tuple[str, ...] = ()
    """Those of ours that it collects."""

    def add(self, number: int, worksheet: Roster) -> None:
        self.worksheets.append((number, worksheet))
        groups, names = defaultdict(list), defaultdict(set)
        for member in worksheet.members:
            self.lines.setdefault(member.number, []).append((number, worksheet, member))
            for name in groups_of(worksheet, member):
                groups[as_key(name)].append(member)
                names[as_key(name)].add(name)
        self.groups |= {key: group if len(names[key]) == 1 else [] for key, group in groups.items()}

    def participant(self, sender: Sender) -> Member | None:
        """The line with the folder's number. Its name must agree, as groups are numbered too."""
        for _, worksheet, member in self.lines.get(sender.number, ()):
            anonymous = member.cells[0].replace(member.number, "")
            in_group = (f"{group} {member.name}" for group in groups_of(worksheet, member))
            if as_key(sender.name) in map(as_key, [member.name, anonymous, *in_group]):
                return member
        return None

    def members(self, sender: Sender) -> list[Member]:
        """Those whose work a folder holds: one participant, or a whole group."""
        if sender.system != "moodle":
            return []
        member = self.participant(sender)
        if not member:
            return self.groups.get(as_key(sender.name), [])
        groups = groups_of(*self.lines[member.number][-1][1:])  # Moodle before 4.2: GROUP-NAME
        prefix = next((g for g in groups if as_key(g + member.name) == as_key(sender.name)), "")
        return (self.groups.get(as_key(prefix)) if prefix else None) or [member]

    @property
    def current(self) -> list[Roster]:
        """The worksheets that no later one has replaced. Each section may have its own."""
        sheets = [sheet for _, sheet in self.worksheets]
        numbers = [{member.number for member in sheet.members} for sheet in sheets]
        return [
            sheet
            for i, sheet in enumerate(sheets)
            if not any(len(numbers[i] & later) > len(numbers[i]) / 2 for later in numbers[i + 1 :])
        ]

    @property
    def given_with(self) -> set[int]:
        return {number for _, worksheet in self.worksheets for number in worksheet.given_with}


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
    dropbox: Dropbox | None = None

    @property
    def assignment(self) -> str:
        """A PDF is taken to be for the assignment that the others handed in."""
        only = self.collected[0] if len(self.collected) == 1 else ""
        return self.submission.assignment or only

    @property
    def is_misplaced(self) -> bool:
        return bool(self.assignment) and self.assignment not in self.collected

    @property
    def files(self) -> str:
        return ", ".join(version.path for version in self.submission.versions)


def arrivals_in(
    ledger: Ledger, markings: Markings
) -> tuple[list[list[Arrival]], list[Dropbox], list[OpenQuestion]]:
    """Each download's arrivals, Moodle's assignments, and questions on what a worksheet is for."""
    downloads = []
    past: set[str] = set()
    by_sender: dict[Sender, tuple[str, ...]] = {}
    for number, download in ledger.numbered(Download):
        submissions = _without_spares(download, markings)
        senders = frozenset(submission.sender for submission in submissions)
        collected = _collected(submissions, past)
        numbered = [one for one in senders if one.system == "moodle" and one.number]
        if not collected:  # its files do not tell, but Moodle's numbers may
            collected = max((by_sender.get(sender, ()) for sender in numbered), default=())
        by_sender |= dict.fromkeys(numbered, collected)
        past.update(collected)
        step = ledger.records[number - 1].step or number
        downloads.append([Arrival(one, number, step, senders, collected) for one in submissions])
    arrivals = [arrival for download in downloads for arrival in download]
    dropboxes = _dropboxes(ledger)
    _link_by_number(arrivals, dropboxes)
    return downloads, dropboxes, _link_the_rest(arrivals, dropboxes, in_force(ledger, WorksheetFor))


def _without_spares(download: Download, markings: Markings) -> list[Submission]:
    """Leave out the untouched notebooks that came with a student's whole course folder."""

    def is_spare(submission: Submission) -> bool:
        return not submission.notes and all(
            "exercises" in version.path.split("/") and markings.is_blank(version)
            for version in submission.versions
        )

    busy = {one.sender for one in download.submissions if not is_spare(one)}
    return [one for one in download.submissions if one.sender not in busy or not is_spare(one)]


def _collected(submissions: list[Submission], past: Iterable[str] = ()) -> tuple[str, ...]:
    """The assignments that most senders handed in. If there are none, all that are not `past`."""
    pairs = {(one.sender, one.assignment) for one in submissions if one.versions}
    pairs = pairs or {(one.sender, one.assignment) for one in submissions if one.assignment}
    counts = Counter(assignment for _, assignment in pairs)
    senders = len({sender for sender, _ in pairs})
    most = [name for name, count in counts.items() if count > senders / 2]
    return tuple(sorted(most or counts.keys() - past))


def _dropboxes(ledger: Ledger) -> list[Dropbox]:
    found: list[Dropbox] = []
    for number, roster in ledger.numbered(Roster):
        if roster.system == "moodle":
            numbers = {member.number for member in roster.members}
            dropbox = next((box for box in found if not numbers.isdisjoint(box.lines)), None)
            if not dropbox:
                found.append(dropbox := Dropbox())
            dropbox.add(number, roster)
    return found


def _link_by_number(arrivals: list[Arrival], dropboxes: list[Dropbox]) -> None:
    """Moodle numbers a student afresh for each assignment, so the number names the assignment."""
    by_number = {number: dropbox for dropbox in reversed(dropboxes) for number in dropbox.lines}
    linked = defaultdict(list)
    for arrival in arrivals:
        sender = arrival.submission.sender
        dropbox = by_number.get(sender.number) if sender.system == "moodle" else None
        if dropbox and dropbox.participant(sender):
            linked[dropbox].append(arrival)
    for dropbox, group in linked.items():
        dropbox.assignments = _collected([arrival.submission for arrival in group])
        dropbox.assignments = tuple(
            name for name in dropbox.assignments if any(name in one.collected for one in group)
        )
        numbers = {arrival.number for arrival in group}
        for arrival in arrivals:
            sender = arrival.submission.sender
            if arrival.number in numbers and by_number.get(sender.number) is dropbox:
                arrival.dropbox, arrival.collected = dropbox, dropbox.assignments


def _link_the_rest(
    arrivals: list[Arrival], dropboxes: list[Dropbox], decided: dict[int, WorksheetFor]
) -> list[OpenQuestion]:
    """Groups' folders, and files not from Moodle, go with the worksheet that came with them."""
    rest = [one for one in arrivals if not one.dropbox and one.submission.sender.system != "canvas"]
    undecided = []
    for dropbox in dropboxes:
        number = dropbox.worksheets[0][0]
        if number in decided:
            dropbox.assignments = tuple(filter(None, [decided[number].assignment]))
        elif not dropbox.assignments:
            first = min((w.given_with for _, w in dropbox.worksheets if w.given_with), default=())
            given = {one.collected for one in rest if one.number in first and _fits(one, dropbox)}
            if len(given) == 1:
                dropbox.assignments = given.pop()
            else:
                undecided.append(dropbox)

    given_with = {dropbox: dropbox.given_with for dropbox in dropboxes}
    for arrival in rest:
        fitting = [
            dropbox
            for dropbox in dropboxes
            if set(dropbox.assignments) & set(arrival.collected)
            if dropbox.members(arrival.submission.sender)
        ]
        fitting = [box for box in fitting if arrival.number in given_with[box]] or fitting
        arrival.dropbox = fitting[0] if len(fitting) == 1 else None

    questions = []
    served = {name for dropbox in dropboxes for name in dropbox.assignments}
    for dropbox in undecided:
        number, worksheet = dropbox.worksheets[0]
        waiting = (one for one in rest if not one.dropbox and _fits(one, dropbox))
        if names := sorted({name for one in waiting for name in one.collected} - served):
            options = [option(name, WorksheetFor(number, name)) for name in names]
            options.append(option("None of these", WorksheetFor(number, "")))
            text = f"Which assignment is the worksheet {worksheet.file} for?"
            questions.append(OpenQuestion("worksheet", text, tuple(options), len(names) == 1))
    return questions


def _fits(arrival: Arrival, dropbox: Dropbox) -> bool:
    sender = arrival.submission.sender
    return sender.system != "moodle" or bool(dropbox.members(sender))
