"""The people of a term: join the lines of its rosters, and find people by id or by name.

A line is a known person if it has their LMS id, address or id, or a whole name that only they have
and nothing to the contrary. A later line corrects an earlier one. Other matches are questions.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, count

from rlcourse.commands.grade.intake.roster import Member, Roster, described, folded
from rlcourse.commands.grade.intake.senders import Sender
from rlcourse.commands.grade.results.decisions import Merge, Rename, YesNo, in_force
from rlcourse.commands.grade.results.dropboxes import Dropbox, last_change, outdated_rosters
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
        return described(self.name, [self.roll, self.email]) if self.listed else self.student


class People:
    def __init__(self, ledger: Ledger, dropboxes: list[Dropbox]) -> None:
        self._all: list[Person] = []
        self._by_key: dict[str, Person] = {}
        self._by_id: dict[str, list[Person]] = defaultdict(list)
        self._by_name: dict[str, list[Person]] = defaultdict(list)
        self._by_word: dict[str, set[Person]] = defaultdict(set)
        self._members: dict[int, Person] = {}
        self._answers, self._merges = in_force(ledger, YesNo), in_force(ledger, Merge)
        self._renames = in_force(ledger, Rename)
        self.has_roster = bool(ledger.all(Roster))
        self._sites = {number: box.site for box in dropboxes for number, _ in box.worksheets}
        self.outdated = outdated_rosters(ledger, dropboxes)
        latest = datetime.min
        for number, roster in ledger.numbered(Roster):
            changed = last_change((roster, member) for member in roster.members) or latest
            self._enrol(number, roster, is_newest=roster.system != "moodle" or changed > latest)
            latest = max(latest, changed)
        for number, roster in ledger.taken_back(Roster):  # decisions may know people by its lines
            for i, member in enumerate(roster.members):
                same = set(self.with_name(member.name))
                if member.ids or member.email:
                    same &= set(self._with_ids("", member))
                if len(same) == 1:
                    self.register(f"line {number}.{i}", same.pop())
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

    def with_words(self, words: Iterable[str]) -> set[Person]:
        """Those with all of these `folded` words in their name. With no words, it is nobody."""
        holders = [set(map(_merged, self._by_word.get(word, ()))) for word in words]
        return set.intersection(*holders) if holders else set()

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

    def _enrol(self, number: int, roster: Roster, is_newest: bool) -> None:
        """Find the person on each line, and only then take in what the lines say of them."""
        for person, member in zip(self._identify(number, roster), roster.members, strict=True):
            if number not in self.outdated and roster.system != "canvas groups":
                self._correct(person, member, is_newest)
            self._update(person, number, roster, member)
        for address in filter(None, (member.email for member in roster.members)):
            for person in self.with_id(address):
                if as_key(person.email) != as_key(address) and len(self.with_id(address)) > 1:
                    self._take_id(address, person, number)
                    self._take_id(address.partition("@")[0], person, number)

    def _identify(self, number: int, roster: Roster) -> list[Person]:
        """The person on each line: first where ids agree, then where they clash, then by name."""
        members, site = roster.members, self._sites.get(number, roster.lms)
        by_id = [self._with_ids(site, member) for member in members]
        by_name = [self.with_name(member.name) for member in members]
        found: dict[int, Person] = {}
        taken: set[Person] = set()
        clashes = []
        for i, member in enumerate(members):
            certain = [person for person in by_id[i] if person in by_name[i]]
            if not certain and by_id[i] and self._clashes(by_id[i][0], member, site):
                clashes.append(i)
            elif (person := next(iter(certain or by_id[i]), None)) and person not in taken:
                taken.add(found.setdefault(i, person))

        familiar = sum(bool(ids and names) for ids, names in zip(by_id, by_name, strict=True))
        is_likely_same = familiar >= len(members) / 2
        answer = self._answers.get(subject := f"corrects: {number}")
        corrects = answer.yes if answer else is_likely_same
        pairs = [(members[i], by_id[i][0]) for i in clashes]
        named = set(chain(*by_name))
        for i in clashes:
            free = [person for person in by_name[i] if person not in taken]
            if corrects and free and by_id[i][0] not in named:
                by_name[i] = [by_id[i][0], *free]  # was the name corrected, or the id? It is asked
                continue
            free = free or by_id[i][:1]
            if corrects and len(free) == 1 and free[0] not in taken:
                taken.add(found.setdefault(i, free[0]))
            by_id[i] = []

        namesakes = Counter(as_key(member.name) for member in members)
        for i, member in enumerate(members):
            key = f"line {number}.{i}"
            if i not in found:
                is_canvas = member.number and roster.lms == "canvas"
                candidates = [
                    person
                    for person in _distinct(by_name[i] + by_id[i])
                    if person not in taken and not (is_canvas and person.canvas_id)
                ]
                is_unique = namesakes[as_key(member.name)] == 1
                person = self._among(candidates, member, key, is_unique, is_likely_same)
                taken.add(found.setdefault(i, person or self.add(member.name, key)))
            self.register(key, found[i])
        if clashes and not answer:
            question = _is_it_a_correction(subject, roster, pairs, corrects)
            for person in {*(found[i] for i in clashes), *(person for _, person in pairs)}:
                person.questions.append(question)
        return [found[i] for i in range(len(members))]

    def _with_ids(self, site: str, member: Member) -> list[Person]:
        """Those with this line's LMS id, then its address, then its other ids."""
        known = self.with_lms_id(site, member.number)
        named = [person for person in known if person.name or not member.name]
        others = [p for text in (member.email, *member.ids) if text for p in self.with_id(text)]
        return _distinct(named + others or known)

    def _clashes(self, person: Person, member: Member, site: str) -> bool:
        """Is it in doubt that a line with this person's id, and another name, is theirs?"""
        if not (person.name and member.name) or person in self.with_lms_id(site, member.number):
            return False
        return bool(self.with_name(member.name)) or person not in self.with_id(member.email)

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
                both = f"{member.described} and {person.described}"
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

    def _correct(self, person: Person, member: Member, is_newest: bool) -> None:
        """A name or address that was corrected comes back only from a list known to be newer."""
        if is_newest or all(account.name != member.name for _, account in person.accounts):
            person.name = member.name or person.name
        if is_newest or person not in self.with_id(member.email):
            person.email = member.email or person.email

    def _update(self, person: Person, number: int, roster: Roster, member: Member) -> None:
        self._members[id(member)] = person
        person.name, person.email = person.name or member.name, person.email or member.email
        person.listed = person.listed or number
        self.index_name(member.name, person)
        if member.ids and not roster.system:
            if person.roll and as_key(person.roll) != as_key(member.ids[0]):
                self._take_id(person.roll, person, number)
            person.roll = member.ids[0]
        person.ids.update(member.ids)
        for text in filter(None, [member.email, member.email.partition("@")[0], *member.ids]):
            self._index_id(as_key(text), person)
        if member.number:
            site = self._sites.get(number, roster.lms)
            for other in self.with_lms_id(site, member.number):
                if not other.name:  # an anonymous worksheet had them, before the names were shown
                    _merge(other, person)
            self._index_id(f"{site} {member.number}", person)
            if number not in self.outdated:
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


def _is_it_a_correction(
    subject: str, roster: Roster, clashes: list[tuple[Member, Person]], suggest: bool
) -> OpenQuestion:
    """Ids were swapped or names misspelt, or else another section numbers its students alike."""
    yes = f"{roster.file} corrects the earlier list: these are the same students"
    no = f"{roster.file} lists other students, who have the same ids"
    evidence = tuple(
        f"It has {line.described}, where that had {was.described}." for line, was in clashes[:10]
    )
    text = f"Does {roster.file} correct an earlier class list?"
    return OpenQuestion("roster", text, yes_or_no(subject, yes, no, suggest), True, evidence)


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
