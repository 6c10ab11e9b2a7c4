"""The people of a term: join the lines of its rosters, and find people by id or by name.

A line is a known person if it has their LMS id, address or id, or a whole name that only they have
and nothing to the contrary. A later line corrects an earlier one. Other matches are questions.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, count

from rlcourse.commands.grade.intake.roster import Member, Roster, folded
from rlcourse.commands.grade.intake.senders import Sender
from rlcourse.commands.grade.results.decisions import Merge, Rename, YesNo, in_force
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.names import as_key, caseless, folder_name, spellings
from rlcourse.commands.grade.results.questions import OpenQuestion, yes_or_no


@dataclass(eq=False)
class Person:
    name: str
    key: str = ""
    """What decisions call them: the line of a roster, or the file, where they first appeared."""
    email: str = ""
    ids: set[str] = field(default_factory=set)
    """What the institution calls them: roll numbers and logins."""
    roll: str = ""
    """Their id on a plain list."""
    canvas_id: str = ""
    listed: int = 0
    """The number in the ledger of the first roster that has them, or 0 if none has."""
    corrected: int = 0
    """The number of the last roster that gave an id of theirs to someone else, or 0."""
    accounts: list[tuple[int, Sender]] = field(default_factory=list)
    """What rosters and downloads have called them, each with its number in the ledger."""
    questions: list[OpenQuestion] = field(default_factory=list)
    merged_into: "Person | None" = None
    student: str = ""
    """Their name in the tables, which is unique."""
    folder: str = ""
    """The same, made safe for a path. It is also their id in the gradebook."""

    @property
    def described(self) -> str:
        return _described(self.name, [self.roll, self.email]) if self.listed else self.student


class People:
    def __init__(self, ledger: Ledger) -> None:
        self._all: list[Person] = []
        self._by_key: dict[str, Person] = {}
        self._by_id: dict[str, list[Person]] = defaultdict(list)
        self._by_name: dict[str, list[Person]] = defaultdict(list)
        self._by_word: dict[str, set[Person]] = defaultdict(set)
        self._members: dict[int, Person] = {}
        self._answers, self._merges = in_force(ledger, YesNo), in_force(ledger, Merge)
        self._renames = in_force(ledger, Rename)
        self.has_roster = bool(ledger.all(Roster))
        for number, roster in ledger.numbered(Roster):
            self._enrol(number, roster)
        self.apply_merges()

    @property
    def everyone(self) -> list[Person]:
        return [person for person in self._all if not person.merged_into]

    def find(self, key: str) -> Person | None:
        """The person that a decision means by this key, if they still exist."""
        return _merged(self._by_key[key]) if key in self._by_key else None

    def of(self, member: Member) -> Person:
        return _merged(self._members[id(member)])

    def with_id(self, text: str) -> list[Person]:
        """Those with this id, login or address."""
        return _distinct(self._by_id.get(as_key(text), ()))

    def with_lms_id(self, system: str, number: str) -> list[Person]:
        return _distinct(self._by_id.get(f"{system} {number}", ()))

    def with_name(self, name: str) -> list[Person]:
        """Those whose whole name this is, or was before a correction."""
        return _distinct(p for form in spellings(name) for p in self._by_name.get(form, ()))

    def with_word(self, word: str) -> set[Person]:
        """Those with this `folded` word in their name."""
        return set(map(_merged, self._by_word.get(word, ())))

    def add(self, name: str, key: str) -> Person:
        """A new person. They are found by name only after `index_name`."""
        self._all.append(person := Person(name, key))
        self.register(key, person)
        return person

    def register(self, key: str, person: Person) -> None:
        self._by_key.setdefault(key, person)

    def index_name(self, name: str, person: Person) -> None:
        for form in spellings(name):
            if person not in self._by_name[form]:
                self._by_name[form].append(person)
        for word in folded(name).split():
            self._by_word[word].add(person)

    def apply_merges(self) -> None:
        """Carry out each `Merge` whose two people are known by now."""
        for merge in self._merges.values():
            person, into = self.find(merge.person), self.find(merge.into)
            if person and into:
                _merge(person, into)

    def drop_unlisted(self, but: set[Person]) -> None:
        """Take out of `everyone` those whom no roster has, other than these."""
        self._all = [person for person in self._all if person.listed or person in but]

    def name_everyone(self) -> None:
        """Give each person a unique `student` and `folder`. A later namesake's has a number."""
        for key, rename in self._renames.items():
            if person := self.find(key):
                person.name = rename.name or person.name
                person.student = rename.student or person.student
        students: set[str] = set()
        folders: set[str] = set()
        for person in sorted(self.everyone, key=lambda person: not person.student):
            label = person.student or _label(person)
            choices = chain([label], (f"{label} ({number})" for number in count(2)))
            person.student = next(choice for choice in choices if choice not in students)
            students.add(person.student)
        for person in self.everyone:
            person.folder = folder_name(person.student, folders)
            folders.add(caseless(person.folder))

    def _enrol(self, number: int, roster: Roster) -> None:
        """Find the person on each line, and only then take in what the lines say of them."""
        members = roster.members
        by_id = [self._with_ids(roster, member) for member in members]
        by_name = [self.with_name(member.name) for member in members]
        familiar = sum(bool(ids and names) for ids, names in zip(by_id, by_name, strict=True))
        is_revision = familiar >= len(members) / 2
        found: dict[int, Person] = {}
        taken: set[Person] = set()
        for i in range(len(members)):
            agreed = [person for person in by_id[i] if person in by_name[i]]
            is_plain = bool(by_id[i] and by_id[i][0].roll and not roster.system)
            if agreed or not is_plain or (is_revision and not by_name[i]):
                certain = agreed or by_id[i]
            else:  # ids were swapped, or else another section numbers its students from 1 too
                certain = by_name[i] if is_revision and len(by_name[i]) == 1 else []
            if certain and certain[0] not in taken:
                found[i] = certain[0]
                taken.add(certain[0])

        namesakes = Counter(as_key(member.name) for member in members)
        for i, member in enumerate(members):
            if i not in found:
                key, is_unique = f"line {number}.{i}", namesakes[as_key(member.name)] == 1
                canvas_id = member.number if roster.system.startswith("canvas") else ""
                candidates = [
                    person
                    for person in _distinct(by_name[i] + by_id[i])
                    if person not in taken and not (canvas_id and person.canvas_id)
                ]
                person = self._among(candidates, member, key, is_unique, is_revision)
                found[i] = person or self.add(member.name, key)
                taken.add(found[i])
        for i, member in enumerate(members):
            self._update(found[i], number, roster, member, is_revision)
            self.register(f"line {number}.{i}", found[i])

    def _with_ids(self, roster: Roster, member: Member) -> list[Person]:
        """Those with this line's LMS id, then its address, then its other ids."""
        known = self.with_lms_id(roster.lms, member.number)
        named = [person for person in known if person.name or not member.name]
        others = [p for text in (member.email, *member.ids) if text for p in self.with_id(text)]
        return _distinct(named + others or known)

    def _among(
        self, candidates: list[Person], member: Member, key: str, is_unique: bool, suggest: bool
    ) -> Person | None:
        """Which of these a line is, or None. In doubt it is the first, with an open question."""
        has_ids = bool(member.email or member.ids or member.number)
        for person in candidates:
            differs = (person.email and member.email) or (person.ids and member.ids)
            is_only = is_unique and len(candidates) == 1
            if not differs and (is_only or not (has_ids or person.email or person.ids)):
                return person
            subject = f"same person: {person.key}, {key}"
            if subject not in self._answers:
                both = (
                    f"{_described(member.name, [*member.ids, member.email])} and {person.described}"
                )
                options = yes_or_no(
                    subject, f"{both} are one person", f"{both} are two people", suggest
                )
                text = f"Are {both} one person?"
                evidence = ("The first is on a later roster, which does not have the second.",)
                person.questions.append(OpenQuestion("same_person", text, options, True, evidence))
                return person
            if self._answers[subject].yes:
                return person
        return None

    def _update(
        self, person: Person, number: int, roster: Roster, member: Member, is_revision: bool
    ) -> None:
        self._members[id(member)] = person
        if roster.system != "canvas groups":  # that list writes names in another order
            person.name = member.name or person.name
        person.listed = person.listed or number
        self.index_name(member.name, person)
        if member.ids and not roster.system:
            if person.roll and as_key(person.roll) != as_key(member.ids[0]):
                self._take_id(person.roll, person, number)
            person.roll = member.ids[0]
        person.email = member.email or person.email
        person.ids.update(member.ids)
        for text in filter(None, [member.email, member.email.partition("@")[0], *member.ids]):
            if is_revision and text == member.email:
                for other in set(self.with_id(text)) - {person}:
                    self._take_id(text, other, number)
                    self._take_id(text.partition("@")[0], other, number)
            self._index_id(as_key(text), person)
        if member.number:
            for other in self.with_lms_id(roster.lms, member.number):
                if not other.name:  # an anonymous worksheet had them, before the names were shown
                    _merge(other, person)
            self._index_id(f"{roster.lms} {member.number}", person)
            person.accounts.append((number, Sender(member.name, roster.lms, member.number)))
            person.canvas_id = member.number if roster.lms == "canvas" else person.canvas_id

    def _index_id(self, key: str, person: Person) -> None:
        if person not in self._by_id[key]:
            self._by_id[key].append(person)

    def _take_id(self, text: str, person: Person, number: int) -> None:
        """A roster shows that this id or address was never theirs."""
        self._by_id[as_key(text)] = [p for p in self._by_id[as_key(text)] if p is not person]
        person.ids.discard(text)
        person.corrected = number


def _merged(person: Person) -> Person:
    while person.merged_into:
        person = person.merged_into
    return person


def _distinct(people: Iterable[Person]) -> list[Person]:
    return list(dict.fromkeys(map(_merged, people)))


def _merge(person: Person, into: Person) -> None:
    if person is not into:
        person.merged_into = into
        into.email, into.roll = into.email or person.email, into.roll or person.roll
        into.listed = into.listed or person.listed
        into.ids |= person.ids
        into.accounts += person.accounts
        into.questions += person.questions


def _described(name: str, ids: list[str]) -> str:
    known = ", ".join(filter(None, ids))
    return f"{name} ({known})".strip() if known else name


def _label(person: Person) -> str:
    """Their id on a plain list, or else their first account, as the LMS's downloads write it."""
    if person.roll or not person.accounts:
        return person.roll or person.name or person.email
    accounts = [account for _, account in sorted(person.accounts, key=lambda pair: pair[0])]
    first = accounts[0]
    same = [one for one in accounts if (one.system, one.number) == (first.system, first.number)]
    if first.system == "canvas":
        names = (one.name for one in same if one.name == as_key(one.name))
        return f"{next(names, as_key(first.name))}_{first.number}"
    spelt = next(one for one in same if as_key(one.name) == as_key(same[-1].name))
    return Sender(spelt.name or "Participant", first.system, first.number).label
