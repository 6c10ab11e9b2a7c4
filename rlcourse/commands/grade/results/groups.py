"""Which worksheet says who is in a download's Moodle groups.

A worksheet has a group's name and not its number, and every section may have a "Team 1". So it
counts only if it came with the download, or has the people whom that number has meant before.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rlcourse.commands.grade.intake.downloads import Submission
from rlcourse.commands.grade.intake.senders import Sender
from rlcourse.commands.grade.intake.worksheet import line_of
from rlcourse.commands.grade.results.decisions import Owner, YesNo, in_force, latest
from rlcourse.commands.grade.results.dropboxes import Dropbox
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.names import some
from rlcourse.commands.grade.results.people import People, Person
from rlcourse.commands.grade.results.questions import OpenQuestion, option


class Folders(NamedTuple):
    """The folders of one download that no participant's number explains."""

    number: int
    """The download's number in the ledger."""
    collected: tuple[str, ...]
    submissions: list[Submission]


class Link(NamedTuple):
    """A folder's dropbox; or else a question and those who wait on it."""

    dropbox: Dropbox | None
    question: OpenQuestion | None
    candidates: list[Person]


class Groups:
    def __init__(self, ledger: Ledger, people: People, dropboxes: list[Dropbox]) -> None:
        self._people, self._dropboxes = people, dropboxes
        self._answers, self._owners = latest(ledger, YesNo), in_force(ledger, Owner)
        self._records = ledger.records
        self._known: dict[Sender, set[Person]] = defaultdict(set)
        """Everyone whom a group's name and number have meant."""
        self._numbers: dict[tuple[Dropbox, str], str] = {}
        """The number of each group that has been linked to a dropbox."""

    def links(self, downloads: list[Folders]) -> dict[tuple[int, Sender], Link]:
        """Under its download's number and its sender, each folder that a worksheet may explain.

        A dropbox that had no assignment takes that of the folders that it is linked to.
        """
        return {
            (folders.number, sender): link
            for folders in sorted(downloads, key=self._surest_first)
            for sender, link in self._links_of(folders)
        }

    def _links_of(self, folders: Folders) -> Iterator[tuple[Sender, Link]]:
        for one in folders.submissions:
            keys = self._owners[one.key].people if one.key in self._owners else ()
            self._known[one.sender].update(filter(None, map(self._people.find, keys)))
        possible = [box for box in self._dropboxes if self._may_have(box, folders)]
        sure = self._sure(possible, folders)
        question = None  # one at a time, since its answer often settles the other folders
        for sender in (one.sender for one in folders.submissions):
            fitting = [box for box in possible if box.members(sender)]
            certain = [box for box in fitting if box in sure]
            if len(certain) == 1:
                certain[0].assignments = certain[0].assignments or folders.collected
                self._known[sender].update(self._members(certain[0], sender))
                self._numbers.setdefault((certain[0], sender.name), sender.number)
                yield sender, Link(certain[0], None, [])
            elif fitting and not self._is_stored(folders, fitting):
                question = question or self._which_worksheet(folders, fitting)
                candidates = [one for box in fitting for one in self._members(box, sender)]
                yield sender, Link(None, question, candidates)

    def _members(self, dropbox: Dropbox, sender: Sender) -> list[Person]:
        return list(map(self._people.of, dropbox.members(sender)))

    def _said(self, dropbox: Dropbox, folders: Folders) -> bool | None:
        """The instructor's answer. It lapses if the two are given together only afterwards."""
        number, answer = self._answers.get(_key(dropbox, folders), (0, None))
        given = (n for n, sheet in dropbox.worksheets if folders.number in sheet.given_with)
        return answer.yes if answer and next(given, 0) < number else None

    def _surest_first(self, folders: Folders) -> tuple[bool, bool]:
        is_answered = any(self._said(box, folders) for box in self._dropboxes)
        has_worksheet = any(folders.number in box.given_with for box in self._dropboxes)
        return not is_answered, not has_worksheet

    def _may_have(self, dropbox: Dropbox, folders: Folders) -> bool:
        return (
            any(name in folders.collected for name in dropbox.assignments or folders.collected)
            and any(dropbox.members(one.sender) for one in folders.submissions)
            and self._said(dropbox, folders) is not False
        )

    def _sure(self, possible: list[Dropbox], folders: Folders) -> list[Dropbox]:
        """Those that an answer names, or that came with the download; or else that fit it."""
        said = [box for box in possible if self._said(box, folders)]
        given = [box for box in possible if folders.number in box.given_with and box not in said]
        senders = [one.sender for one in folders.submissions]
        if said or given:
            return said + [box for box in given if not self._doubt(box, senders)]
        return [box for box in possible if box.assignments and self._has_known_groups(box, senders)]

    def _doubt(self, dropbox: Dropbox, senders: list[Sender]) -> str:
        """What shows that a worksheet may not be these folders' own, or ""."""
        senders = [sender for sender in senders if dropbox.members(sender)]
        for sender in senders:
            if self._numbers.get((dropbox, sender.name), sender.number) != sender.number:
                return f"Another download's {sender.name} has another number in Moodle."
        if known := [sender for sender in senders if sender.number and self._known[sender]]:
            if any(self._known[one].intersection(self._members(dropbox, one)) for one in known):
                return ""
            names = some(sorted(person.name for person in self._known[known[0]]))
            return f"In another download, {known[0].name} is {names}."
        for sender in senders:
            lines = dropbox.lines[dropbox.members(sender)[0].number]
            if not any(line_of(sheet, member).has_work for _, sheet, member in lines):
                return f"{lines[-1][1].file} says that {sender.name} handed nothing in."
        return ""

    def _has_known_groups(self, dropbox: Dropbox, senders: list[Sender]) -> bool:
        """Are some of the groups known by their numbers, with no other members in the worksheet?"""
        known = [one for one in senders if one.number and self._known[one] and dropbox.members(one)]
        agrees = all(self._known[one].issuperset(self._members(dropbox, one)) for one in known)
        return bool(known) and agrees and not self._doubt(dropbox, senders)

    def _is_stored(self, folders: Folders, fitting: list[Dropbox]) -> bool:
        """Release 0.2 settled whose these are, unless a worksheet has come since."""
        numbers = [folders.number, *(box.worksheets[-1][0] for box in fitting)]
        return not any(self._records[number - 1].step for number in numbers)

    def _which_worksheet(self, folders: Folders, fitting: list[Dropbox]) -> OpenQuestion:
        place, options = folders.submissions[0].place, []
        for chosen in [*fitting, None]:
            words = self._described(chosen, folders) if chosen else "None of these"
            text = f"The worksheet for {place}: {words}"
            said = (YesNo(_key(box, folders), box is chosen, text) for box in fitting)
            options.append(option(words, *said))
        text = f"Which worksheet has the groups in {place}?"
        doubts = (self._doubt(box, [one.sender for one in folders.submissions]) for box in fitting)
        evidence = "Two sections may each have a group of one name.", *filter(None, doubts)
        is_likely = len(fitting) == 1 and not (fitting[0].assignments or evidence[1:])
        return OpenQuestion("worksheet", text, tuple(options), is_likely, evidence)

    def _described(self, dropbox: Dropbox, folders: Folders) -> str:
        sender = next(one.sender for one in folders.submissions if dropbox.members(one.sender))
        names = some([member.name for member in dropbox.members(sender)])
        return f"{dropbox.worksheets[-1][1].file or 'A worksheet'}, where {sender.name} is {names}"


def _key(dropbox: Dropbox, folders: Folders) -> str:
    return f"groups: {folders.number}, {dropbox.number}"
