"""Whose each submission is. That is certain, or decided by the instructor, or an open question."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import chain

from rlcourse.commands.grade.intake.downloads import Submission
from rlcourse.commands.grade.intake.folders import name_words
from rlcourse.commands.grade.intake.roster import Member, Roster
from rlcourse.commands.grade.intake.senders import Sender, without_filler
from rlcourse.commands.grade.results.arrivals import Arrival
from rlcourse.commands.grade.results.canvas_groups import CanvasGroups
from rlcourse.commands.grade.results.decisions import (
    Alias,
    NewPerson,
    Owner,
    YesNo,
    in_force,
    latest,
)
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.matching import Match, match_id, match_name
from rlcourse.commands.grade.results.names import as_key, spellings
from rlcourse.commands.grade.results.people import People, Person
from rlcourse.commands.grade.results.questions import OpenQuestion, option

MAX_CANDIDATES = 8
_CLUES = {
    "ids": ("Do the ids say whose these files in {place} are?", "{file} has the id of {owner}."),
    "lists": (
        "Are these files in {place} from the class list that came with them?",
        "{file} may be another section's. On this list it is {owner}.",
    ),
}
"""For each kind of clue: the question, and what is said of each file."""


class Owners:
    """The owners of every arrival. People whom no roster has are added to `people`."""

    def __init__(self, ledger: Ledger, people: People, downloads: list[list[Arrival]]) -> None:
        self.people = people
        self.of: dict[Arrival, list[Person]] = {}
        """A withdrawn submission has no owner. One that waits on a question is not here."""
        self.unknown: dict[Arrival, tuple[OpenQuestion, list[Person]]] = {}
        """Each question, and the people whose rows wait on it."""
        self._aliases, self._answers = latest(ledger, Alias), in_force(ledger, YesNo)
        self._groups = CanvasGroups(ledger, people, downloads := list(filter(None, downloads)))
        for download in downloads:
            if ledger.records[download[0].number - 1].step:  # 0.2 settled the others
                self._groups.ask_for_list(download)
        self._lists = _lists_given_with(ledger, people)
        held = [arrival for arrival in chain(*downloads) if arrival.question]
        settled = ([one for one in download if not one.question] for download in downloads)
        downloads = list(filter(None, settled))
        self._decided = _decided(ledger, downloads)
        self._by_sender: dict[Sender, list[Person]] = defaultdict(list)
        self._matches: dict[Arrival, Match] = {}
        self._other_classes: set[int] = set()
        self._renamed = _renamed(downloads)
        self._unmasked = {earlier.number for earlier in self._renamed}
        """The downloads that have come again with names. An anonymous file there is nobody new."""
        self._former_names = {later: earlier for earlier, later in self._renamed.items()}
        for download in downloads:
            if self._is_other_class(download):
                self._other_classes.add(download[0].number)
            self._receive(download)
        for arrival in self._matches:
            self._follow_decision(arrival)
        people.name_everyone()
        self._ask(downloads)
        for arrival in held:
            self._hold(arrival)
        waiting = (absent for _, absent in self.unknown.values())
        people.drop_unlisted(but=set(chain(*self.of.values(), *waiting)))

    def _hold(self, arrival: Arrival) -> None:
        """Whoever it may belong to waits on the question about its download."""
        match = self._match(arrival, True, arrival.submission.typed_id)
        if arrival.question:
            self.unknown[arrival] = arrival.question, match.certain or match.candidates

    def _receive(self, download: list[Arrival]) -> None:
        """Settle what is certain. Newcomers are indexed last, so that they match no classmate."""
        namesakes = Counter(as_key(sender.name) for sender in download[0].senders if sender.number)
        typed = Counter(typed for _, typed in {_typed(arrival) for arrival in download})
        newcomers: dict[Sender, Person] = {}
        by_words: dict[tuple[str, ...], Person] = {}
        for arrival in sorted(download, key=_shortest_name_first):
            submission, sender = arrival.submission, arrival.submission.sender
            is_unique = namesakes[as_key(sender.name)] < 2
            typed_id = submission.typed_id if typed[submission.typed_id] == 1 else ""
            match = self._match(arrival, is_unique, typed_id)
            self._matches[arrival] = match
            number, decision = self._decided.get(arrival, (0, None))
            has_later_sheet = arrival.dropbox and arrival.dropbox.worksheets[-1][0] > number
            if isinstance(decision, NewPerson) and not (has_later_sheet and self._members(arrival)):
                if not any(person.listed > number for person in match.certain + match.candidates):
                    key = f"file {decision.submission}"
                    person = self.people.find(key) or self.people.add(decision.name, key)
                    match.certain, newcomers[sender] = [person], person
            elif not (match.certain or match.candidates) and (
                name := self._newcomer(arrival, typed_id)
            ):
                words = _own_words(sender)
                known = newcomers.get(sender) or by_words.get(words)
                match.candidates = [] if known else _within(words, by_words)
                match.is_likely = len(match.candidates) == 1
                if not match.candidates:
                    newcomers[sender] = known or self.people.add(name, f"file {submission.key}")
                    match.certain = [newcomers[sender]]
                    by_words |= {words: newcomers[sender]} if words else {}
            if len(match.certain) == 1:  # decisions may know them by this file, even if it is moved
                self.people.register(f"file {submission.key}", match.certain[0])
            if match.certain:
                self._remember(arrival, match.certain)
                self.of[arrival] = match.certain
            elif isinstance(decision, Owner) and sender.number:
                self._remember(arrival, list(filter(None, map(self.people.find, decision.people))))
        for person in newcomers.values():
            self.people.index_name(without_filler(person.name) or person.name, person)
        self.people.apply_merges()

    def _is_other_class(self, download: list[Arrival]) -> bool:
        """Are half of a download's names new? A known one may then be a namesake's."""
        if not self.people.has_roster:
            return False
        new = {one.submission.sender for one in download if self._is_new(one)}
        may_be_stray = len(new) == 1 and not any(sender.system for sender in new)
        return len(new) >= len(download[0].senders) / 2 and not may_be_stray

    def _is_new(self, arrival: Arrival) -> bool:
        """Has it a name, and nothing that points to someone known?"""
        people, sender = self.people, arrival.submission.sender
        is_found = self._members(arrival) or people.with_id(arrival.submission.typed_id)
        if is_found or sender.system not in ("", "moodle"):
            return False
        words, match = name_words(sender.name), match_name(sender, people)
        is_known = match.certain or match.doubted_id or people.with_words(words)
        return bool(words) and not is_known and _alias(sender) not in self._aliases

    def _remember(self, arrival: Arrival, owners: list[Person]) -> None:
        """Note who a sender is, unless it is a group."""
        sender = arrival.submission.sender
        members = arrival.dropbox.members(sender) if arrival.dropbox else []
        is_own = not members or as_key(sender.name) == as_key(members[0].name)
        if len(owners) == 1 and is_own:
            if owners[0] not in self._by_sender[_account(sender)]:
                self._by_sender[_account(sender)].append(owners[0])
            is_group = owners[0].canvas_id and sender.name not in spellings(owners[0].name)
            if sender.number and not (sender.system == "canvas" and is_group):
                owners[0].accounts.append((arrival.number, sender))

    def _match(self, arrival: Arrival, is_unique: bool, typed_id: str) -> Match:
        """Try the LMS's own id, then the file's name, then the id typed into the notebook."""
        people, sender = self.people, arrival.submission.sender
        if arrival.candidates:
            return Match([], list(arrival.candidates))
        if members := self._members(arrival):
            return Match(list(map(people.of, members)))
        if sender.system == "canvas" and (known := people.with_lms_id("canvas", sender.number)):
            return Match(known)
        if sender.is_anonymous:
            return Match(self._same_sender(sender))
        known = [] if sender.is_unnamed else self._same_sender(sender)
        if len(known) == 1 and (sender.number or not people.has_roster):
            return Match(known)
        match = Match() if sender.is_unnamed else match_name(sender, people)
        if not is_unique or arrival.number in self._other_classes:
            match = Match([], match.certain + match.candidates)
        match.candidates = [
            person
            for person in match.candidates
            if person.listed or not any(one in arrival.senders for _, one in person.accounts)
        ]
        if arrival.dropbox and not match.certain:
            match.candidates += people.with_lms_id(arrival.dropbox.site, sender.number)
        typed = people.with_id(arrival.submission.typed_id) if not sender.system else []
        if match.certain and typed and match.certain[0] not in typed:
            return Match([], match.certain + typed, is_likely=True)
        if match.certain:
            return match
        number, alias = self._aliases.get(_alias(sender), (0, None))
        person = people.find(alias.person) if alias else None
        is_allowed = person and match.allows(person) and (not typed or person in typed)
        if person and is_allowed and is_unique and person.corrected < number:
            return Match([person])
        if typed_id and sender.system in ("", "unnamed"):
            typed = people.with_id(typed_id) or people.with_name(typed_id)
            if len(typed) == 1 and (typed[0] in match.candidates or not match.candidates):
                return match_id(typed_id, typed[0], sender)
            match.candidates += typed
        if (earlier := self._former_names.get(arrival)) and not match.candidates:
            match.candidates = [person for person in self.of.get(earlier, []) if not person.listed]
        return match

    def _same_sender(self, sender: Sender) -> list[Person]:
        found = (
            self.people.find(person.key) for person in self._by_sender.get(_account(sender), ())
        )
        return list(dict.fromkeys(filter(None, found)))

    def _members(self, arrival: Arrival) -> list[Member]:
        """The lines of a roster that the LMS's own name for the submission points to."""
        if arrival.dropbox:
            return arrival.dropbox.members(arrival.submission.sender)
        return self._groups.members(arrival)

    def _newcomer(self, arrival: Arrival, typed_id: str) -> str:
        """The name of the new person whose work this is, or "" if that must be asked."""
        submission, sender = arrival.submission, arrival.submission.sender
        if sender.is_anonymous:
            return "" if arrival.number in self._unmasked else sender.name
        lacks_login = sender.system == "blackboard" and not sender.number
        if self.people.has_roster or submission.is_loose or lacks_login:
            return ""
        return typed_id if sender.is_unnamed else sender.name

    def _follow_decision(self, arrival: Arrival) -> None:
        """An `Owner` lapses if its person is gone, or a later roster shows that it was wrong."""
        number, decision = self._decided.get(arrival, (0, None))
        is_shown = arrival.dropbox and arrival.dropbox.number > number and self._members(arrival)
        if isinstance(decision, Owner) and not (is_shown and decision.people):
            found = [self.people.find(key) for key in decision.people]
            owners = [person for person in found if person and person.corrected < number]
            if len(owners) == len(found):
                self.of[arrival] = owners
                if owners and not arrival.dropbox:
                    arrival.dropbox = arrival.candidates.get(owners[0])

    def _ask(self, downloads: list[list[Arrival]]) -> None:
        for earlier, later in reversed(self._renamed.items()):
            if earlier not in self.of and later in self.of:
                self.of[earlier] = self.of[later]
        for earlier, later in list(self._renamed.items()):
            owners = self.of.get(later, []) + self.of.get(earlier, [])
            is_moved = later in self.of and self.of.get(earlier) != self.of[later]
            if is_moved and earlier not in self._decided and all(one.listed for one in owners):
                self._matches[earlier] = Match([], owners, is_likely=True)  # the name was wrong?
                del self.of[earlier], self._renamed[earlier]
        for arrival, owners in self.of.items():
            merged = (self.people.find(person.key) or person for person in owners)
            self.of[arrival] = list(dict.fromkeys(merged))
        asked = set()
        for download in reversed(downloads):
            present = {(p, one.assignment) for one in download for p in self.of.get(one, ())}
            missing = {
                name: [p for p in self.people.everyone if p.listed and (p, name) not in present]
                for name in {one.assignment for one in download if one not in self.of}
            }
            for arrival in download:
                if arrival in self.of or arrival in self._renamed:
                    continue
                if arrival.submission.content not in asked:
                    asked.add(arrival.submission.content)
                    self.unknown[arrival] = self._question(arrival, present, missing)
            matches = {one: self._matches[one] for one in download if one in self.unknown}
            self._ask_at_once("ids", [one for one in matches if matches[one].doubted_id])
            self._ask_at_once("lists", [one for one in matches if matches[one].is_by_list])
        self.unknown = dict(sorted(self.unknown.items(), key=lambda pair: pair[0].number))

    def _question(
        self, arrival: Arrival, present: set[tuple[Person, str]], missing: dict[str, list[Person]]
    ) -> tuple[OpenQuestion, list[Person]]:
        """Whose it is, and who waits. `present` and `missing` say who else is in its download."""
        match = self._matches[arrival]
        found = (self.people.find(person.key) for person in match.candidates)
        candidates = list(dict.fromkeys(filter(None, found)))
        own = [person for person in candidates if person in self._lists[arrival.number]]
        doubts = [question for person in candidates for question in person.questions]
        if doubts and own and len(candidates) > 1:  # an answer may change who is on which list
            return doubts[0], candidates
        if len(candidates) > len(own) == 1 and not match.is_likely:
            candidates = list(dict.fromkeys(own + candidates))
            match.is_likely = match.is_by_list = True
        absent = [p for p in candidates if (p, arrival.assignment) not in present][:MAX_CANDIDATES]
        candidates = list(dict.fromkeys(candidates[:MAX_CANDIDATES] + absent))
        if arrival.submission.sender.is_unnamed and len(missing[arrival.assignment]) == 1:
            candidates = candidates or missing[arrival.assignment]
        question = _whose(arrival, replace(match, candidates=candidates), absent)
        if candidates and arrival.number in self._other_classes:
            question = replace(question, has_suggestion=False)
        likely = candidates[:1] if match.is_likely else []  # it may be their newer work
        return question, list(dict.fromkeys(absent + likely))

    def _ask_at_once(self, clue: str, doubted: list[Arrival]) -> None:
        """A download's files share one question, if one kind of clue suggests their owners."""
        doubted = [one for one in doubted if self.unknown[one][0].suggested]
        if len(doubted) < 2 or (key := f"{clue} decide: {doubted[0].number}") in self._answers:
            return
        first = [self.unknown[one][0].options[0] for one in doubted]
        each = "Ask about each of them"
        options = (
            option("Each is that student's", *chain(*(one.decisions for one in first))),
            option(each, YesNo(key, False, each)),
        )
        text, reason = _CLUES[clue]
        text = text.format(place=doubted[0].submission.place)
        evidence = tuple(
            reason.format(file=arrival.submission.described, owner=owner.text)
            for arrival, owner in zip(doubted, first, strict=True)
        )
        question = OpenQuestion("ids", text, options, True, evidence)
        self.unknown |= {one: (question, self.unknown[one][1]) for one in doubted}


def _lists_given_with(ledger: Ledger, people: People) -> dict[int, set[Person]]:
    """Under each download's number, the people on the rosters that came with it."""
    found: dict[int, set[Person]] = defaultdict(set)
    for roster in ledger.all(Roster):
        for number in roster.given_with:
            found[number].update(map(people.of, roster.members))
    return found


def _account(sender: Sender) -> Sender:
    """The sender, without the name if the LMS's id lasts all term and so is enough."""
    has_lasting_id = sender.number and sender.system != "moodle"
    return replace(sender, name="") if has_lasting_id else sender


def _alias(sender: Sender) -> str:
    return "" if sender.is_unnamed else without_filler(sender.name)


def _own_words(sender: Sender) -> tuple[str, ...]:
    """The words of a name that the student chose. An LMS's names are told apart by the LMS."""
    return () if sender.system else tuple(_alias(sender).split())


def _shortest_name_first(arrival: Arrival) -> tuple[int, int]:
    words = _own_words(arrival.submission.sender)
    return len(words), len(arrival.submission.sender.name) if words else 0


def _within(words: tuple[str, ...], by_words: dict[tuple[str, ...], Person]) -> list[Person]:
    """Those whose name starts or ends this one, as "mita" does "mita corrected"."""
    parts = (part for i in range(1, len(words)) for part in (words[:i], words[i:]))
    return [by_words[part] for part in parts if part in by_words]


def _typed(arrival: Arrival) -> tuple[Sender, str]:
    return arrival.submission.sender, arrival.submission.typed_id


def _whose(arrival: Arrival, match: Match, absent: list[Person]) -> OpenQuestion:
    submission, sender = arrival.submission, arrival.submission.sender
    key, name = submission.key, _alias(sender)
    if match.is_by_list or as_key(match.doubted_id) not in as_key(sender.name):
        name = ""  # the clue was not the name, which next week may be on another's file
    candidates = match.candidates
    is_likely = match.is_likely and candidates[:1] == absent[:1] != []
    options = []
    for person in candidates if is_likely else sorted(candidates, key=lambda p: p not in absent):
        remembered = [Alias(name, person.key)] if name and match.allows(person) else []
        options.append(option(person.described, Owner(key, (person.key,)), *remembered))
    new = option(f"A new student, {sender.name}", NewPerson(key, sender.name))
    nobody = option("Nobody's: leave it out", Owner(key, ()))
    options += [nobody, new] if submission.is_loose else [new, nobody]

    evidence = [f"It is in {submission.place}.", *(note.text("en") for note in submission.notes)]
    if submission.typed_id:
        evidence.append(f"The id typed into it is {submission.typed_id}.")
    if sender.system == "moodle" and not arrival.dropbox:
        evidence.append("This assignment's worksheet would settle it: give it as the class list.")
    is_nameless = sender.is_unnamed or sender.is_anonymous or sender.system == "moodle"
    has_suggestion = is_likely or (not is_nameless and (len(absent) == 1 or not candidates))
    text = f"Whose is {submission.described}?"
    return OpenQuestion(
        "whose", text, tuple(options), has_suggestion, tuple(evidence), key, arrival.assignment
    )


def _decided(
    ledger: Ledger, downloads: list[list[Arrival]]
) -> dict[Arrival, tuple[int, Owner | NewPerson]]:
    """The decision on each arrival, or else on the same file in another download."""
    decisions: list[tuple[int, Owner | NewPerson]]
    decisions = sorted([*ledger.numbered(Owner), *ledger.numbered(NewPerson)], key=lambda p: p[0])
    by_key = {decision.submission: (number, decision) for number, decision in decisions}
    arrivals = list(chain(*downloads))
    own = {one: by_key[one.submission.key] for one in arrivals if one.submission.key in by_key}
    by_content = {
        arrival.submission.content: pair
        for arrival, pair in sorted(own.items(), key=lambda item: item[1][0])
    }
    again = (one for one in arrivals if one.submission.content in by_content)
    return {one: by_content[one.submission.content] for one in again} | own


def _renamed(downloads: list[list[Arrival]]) -> dict[Arrival, Arrival]:
    """Each file that came again under a new name, and what it came as.

    Canvas keeps a file's number when it shows the names of anonymous students. Any other file is
    known by its notebook, provided that no classmate has the same one.
    """

    def trace(submission: Submission) -> object:
        if submission.sender.system == "canvas":
            return submission.order or submission.key
        return tuple(version.notebook for version in submission.versions) or submission.key

    found: dict[Arrival, Arrival] = {}
    seen: dict[object, Arrival] = {}
    for download in downloads:
        counts = Counter(trace(arrival.submission) for arrival in download)
        for arrival in download:
            new = arrival.submission
            earlier = seen.pop(trace(new), None)
            if counts[trace(new)] > 1:
                continue
            seen[trace(new)] = arrival
            if not earlier or earlier.submission.sender == new.sender:
                continue
            old = earlier.submission
            is_moved = old.sender not in arrival.senders and new.sender not in earlier.senders
            is_near = old.place == new.place or old.sender.is_unnamed
            if old.sender.is_anonymous or (is_moved and is_near and not new.sender.system):
                found[earlier] = arrival
    return found
