"""Moodle's assignments, as their grading worksheets show them, and which rosters are outdated."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from datetime import datetime

from rlcourse.commands.grade.intake.roster import Member, Roster
from rlcourse.commands.grade.intake.senders import Sender
from rlcourse.commands.grade.intake.worksheet import groups_of, read_time
from rlcourse.commands.grade.results.decisions import YesNo, in_force
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.names import as_key
from rlcourse.commands.grade.results.questions import OpenQuestion, yes_or_no


@dataclass(eq=False)
class Dropbox:
    """One assignment in Moodle, known by the participant numbers that its worksheets share."""

    number: int
    """That of its first worksheet in the ledger."""
    site: str
    """It is "moodle", with a number added if another site has the same participant numbers."""
    worksheets: list[tuple[int, Roster]] = field(default_factory=list)
    """In the order that they were given, each with its number in the ledger."""
    outdated: set[int] = field(default_factory=set)
    """The numbers of those that were given again, or after a newer one."""
    lines: dict[str, list[tuple[int, Roster, Member]]] = field(default_factory=dict)
    """For each participant's number, their line in each worksheet."""
    groups: dict[str, list[Member]] = field(default_factory=dict)
    """The members of each group, by `as_key` of its name."""
    assignments: tuple[str, ...] = ()
    """Those of ours that it collects."""
    graded: str = ""
    """The one whose marks it takes."""
    question: OpenQuestion | None = None

    def add(self, number: int, worksheet: Roster) -> None:
        if self._has_newer_than(worksheet):
            self.outdated.add(number)
        self.worksheets.append((number, worksheet))
        groups, names = defaultdict(list), defaultdict(set)
        for member in worksheet.members:
            self.lines.setdefault(member.number, []).append((number, worksheet, member))
            for name in groups_of(worksheet, member):
                groups[as_key(name)].append(member)
                names[as_key(name)].add(name)
        found = {key: group if len(names[key]) == 1 else [] for key, group in groups.items()}
        self.groups = found | self.groups if number in self.outdated else self.groups | found

    def strangers(self, worksheet: Roster) -> list[tuple[Member, Member]]:
        """Its lines that seem to give one of these numbers to someone else, each with our last."""
        known = (one for one in worksheet.members if one.number in self.lines)
        return [
            (one, self.lines[one.number][-1][2])
            for one in known
            if not any(_agree(one, line) for _, _, line in self.lines[one.number])
        ]

    def share_renamed(self, worksheet: Roster) -> float:
        """Of the numbers that it has too, the share that are strangers with another name."""
        strangers = self.strangers(worksheet)
        renamed = sum(as_key(one.name) != as_key(was.name) for one, was in strangers)
        return renamed / sum(one.number in self.lines for one in worksheet.members)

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
        sheets = [sheet for number, sheet in self.worksheets if number not in self.outdated]
        return unreplaced(sheets, [{member.number for member in one.members} for one in sheets])

    @property
    def given_with(self) -> set[int]:
        return {number for _, worksheet in self.worksheets for number in worksheet.given_with}

    def _has_newer_than(self, worksheet: Roster) -> bool:
        if any(sheet.members == worksheet.members for _, sheet in self.worksheets):
            return True
        known = [one for one in worksheet.members if one.number in self.lines]
        theirs = last_change([(worksheet, one) for one in known])
        ours = last_change([line[1:] for one in known for line in self.lines[one.number]])
        return bool(theirs and ours and theirs < ours)


def dropboxes_in(ledger: Ledger) -> list[Dropbox]:
    """Gather the worksheets by their numbers. If those are other people's, that is a question."""
    found: list[Dropbox] = []
    answers = in_force(ledger, YesNo)
    for number, sheet in ledger.numbered(Roster):
        if sheet.system != "moodle":
            continue
        sharing = [box for box in found if any(one.number in box.lines for one in sheet.members)]
        dropbox = next((box for box in sharing if not box.strangers(sheet)), None)
        if not dropbox and sharing:
            keys = {box: f"same worksheet: {box.number}, {number}" for box in sharing}
            same = [box for box, key in keys.items() if key in answers and answers[key].yes]
            unasked = [box for box, key in keys.items() if key not in answers]
            dropbox = same[0] if same else Dropbox(number, f"moodle-{number}")
            if unasked and not same:
                nearest = min(unasked, key=lambda box: box.share_renamed(sheet))
                _ask_if_same(keys[nearest], nearest, dropbox, sheet)
        dropbox = dropbox or Dropbox(number, "moodle")
        if not dropbox.worksheets:
            found.append(dropbox)
        dropbox.add(number, sheet)
    return found


def outdated_rosters(ledger: Ledger, dropboxes: list[Dropbox]) -> set[int]:
    """The numbers of an LMS's lists that were given again, or after a newer worksheet."""
    exports = [(number, one) for number, one in ledger.numbered(Roster) if one.system]
    firsts = {(one.header, one.members): number for number, one in reversed(exports)}
    repeats = {number for number, _ in exports} - set(firsts.values())
    return repeats.union(*(dropbox.outdated for dropbox in dropboxes))


def unreplaced(rosters: list[Roster], people: Sequence[Set[object]]) -> list[Roster]:
    """A roster is replaced by a later one with most of its `people`. Another section's is not.

    This says only who is expected to hand in, and which copy an upload is made from.
    """
    return [
        roster
        for i, roster in enumerate(rosters)
        if not any(
            later.system == roster.system and len(people[i] & theirs) > len(people[i]) / 2
            for later, theirs in zip(rosters[i + 1 :], people[i + 1 :], strict=True)
        )
    ]


def _ask_if_same(key: str, old: Dropbox, new: Dropbox, sheet: Roster) -> None:
    strangers, file = old.strangers(sheet), old.worksheets[-1][1].file
    is_likely = old.share_renamed(sheet) < 0.5
    options = yes_or_no(
        key,
        f"{sheet.file} has the same students under the same numbers",
        f"{sheet.file} is from another Moodle site",
        is_likely,
    )
    evidence = tuple(
        f"Participant {one.number} was {was.described}, and is {one.described} now."
        for one, was in strangers[:3]
    )
    text = f"Are {sheet.file} and the earlier {file} for one assignment in Moodle?"
    new.question = OpenQuestion("worksheet", text, options, True, evidence)
    if is_likely:
        old.question = new.question


def _agree(one: Member, other: Member) -> bool:
    """Do two lines have the same address, or failing that name? An anonymous line has neither."""
    pair = (one.email, other.email) if one.email and other.email else (one.name, other.name)
    return not all(pair) or as_key(pair[0]) == as_key(pair[1])


def last_change(lines: Iterable[tuple[Roster, Member]]) -> datetime | None:
    """The last time in these lines. Their worksheets were downloaded after it."""
    titles = "last modified submission", "last modified grade"
    stamps = (sheet.cell(member, title) for sheet, member in lines for title in titles)
    return max(filter(None, map(read_time, stamps)), default=None)
