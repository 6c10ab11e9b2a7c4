"""Which way a download's names are to be read, where intake found more than one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rlcourse.commands.grade.intake.downloads import Download, Reading, Submission, digest
from rlcourse.commands.grade.intake.folders import name_words
from rlcourse.commands.grade.intake.senders import Sender, without_filler
from rlcourse.commands.grade.results.decisions import Due, YesNo, in_force
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.matching import match_name
from rlcourse.commands.grade.results.names import as_key, some, spellings
from rlcourse.commands.grade.results.people import People
from rlcourse.commands.grade.results.questions import OpenQuestion, option

_WORDS = {
    "canvas": (
        "Did Canvas choose the names in {place}?",
        "Canvas named them. The students are {new}",
        "Students named them. The names are {old}",
    ),
    "student": (
        "Is all the work in {place} one student's?",
        "It is all one student's: {new}",
        "Each entry is a student's: {old}",
    ),
    "section": (
        "Are the folders in {place} named for students?",
        "They are sections. The students are {new}",
        "Each folder is one student's: {old}",
    ),
}
"""For each kind of reading: the question, the answer that takes it, and the one that does not."""


class _Choice(NamedTuple):
    """A reading, and how it stands against the `old` submissions that it would replace."""

    reading: Reading
    old: list[Submission]
    key: str
    """What an answer is kept under. It holds wherever the same names come again."""
    is_likely: bool
    is_settled: bool


class Readings:
    """Give it the downloads in turn. A name that one has settled is known in the others."""

    def __init__(self, ledger: Ledger, people: People) -> None:
        self._people, self._answers = people, in_force(ledger, YesNo)
        self._said = {(key.partition(":")[0], one.yes) for key, one in self._answers.items()}
        self._seen: set[object] = set()
        self._has_deadline = bool(ledger.all(Due))
        self._assumed: dict[Sender, dict[str, str]] = {}
        """Those taken for Canvas's by their names alone, with each assignment's file number."""
        for download in ledger.all(Download):
            doubted = {key for reading in download.readings for key in reading.instead_of}
            self._note(one for one in download.submissions if one.key not in doubted)

    def read(self, download: Download) -> dict[Submission, OpenQuestion | None]:
        """The download's submissions, each with the question that it waits on, if any.

        While there is a question, they include those of both readings.
        """
        entries = {one.key: one for one in download.submissions}
        choices = [self._weighed(one, entries, download) for one in download.readings]
        choices = [choice for choice in choices if choice.is_likely or not choice.is_settled]
        choices.sort(key=lambda choice: (choice.reading.kind != "canvas", not choice.is_settled))
        settled: list[Submission] = []
        doubts: list[_Choice] = []
        held: set[str] = set()
        for choice in choices:
            keys = choice.reading.instead_of
            if not all(key in entries for key in keys):
                continue  # a settled reading has taken these files
            if choice.is_settled and held.isdisjoint(keys):
                settled += choice.reading.submissions
                for key in keys:
                    del entries[key]
            else:
                doubts.append(choice)
                held.update(keys)
        found: dict[Submission, OpenQuestion | None] = dict.fromkeys([*settled, *entries.values()])
        if doubts:
            both = (one for choice in doubts for one in (*choice.old, *choice.reading.submissions))
            found |= dict.fromkeys(both, _question(download, doubts))
        self._note(one for one, question in found.items() if not question)
        return found

    def _note(self, settled: Iterable[Submission]) -> None:
        for one in settled:
            self._seen |= {one.sender, _name_key(one.sender)}

    def _weighed(
        self, reading: Reading, entries: dict[str, Submission], download: Download
    ) -> _Choice:
        old = [entries[key] for key in reading.instead_of]
        key = f"read as {reading.kind}: {digest([_labels(old), _labels(reading.submissions)])}"
        if answer := self._answers.get(key):
            return _Choice(reading, old, key, answer.yes, True)
        if reading.kind == "canvas":
            return _Choice(reading, old, key, *self._as_canvas(reading, old, download))
        return _Choice(reading, old, key, *self._as_folders(reading, old))

    def _as_canvas(
        self, reading: Reading, old: list[Submission], download: Download
    ) -> tuple[bool, bool]:
        """Whether Canvas is likely to have named these files, and whether that is settled.

        If both readings give the same marks, there is nothing to ask.
        """
        new = reading.submissions
        is_likely = _workers(old) == _workers(download.submissions) and _is_like_canvas(new, old)
        if any(self._is_canvas_student(one.sender, is_likely) for one in new):
            return True, True
        is_same = is_likely and len(_workers(old)) == len(_workers(new)) > 1
        is_same = is_same or any(one.sender in self._assumed for one in new)
        if is_same and not self._rests_on_canvas(new):
            for one in new:
                self._assumed.setdefault(one.sender, {})[one.assignment] = one.order
            return True, True
        return is_likely, ("read as canvas", is_likely) in self._said

    def _rests_on_canvas(self, new: Sequence[Submission]) -> bool:
        """Would its numbers decide who someone is or which file is newer, or hide lateness?"""
        taken = {text for sender in self._assumed for text in (sender.name, sender.number)}
        strangers = (one.sender for one in new if one.sender not in self._assumed)
        return (
            any(sender.name in taken or sender.number in taken for sender in strangers)
            or any(
                self._assumed.get(one.sender, {}).get(one.assignment, one.order) != one.order
                for one in new
            )
            or (self._has_deadline and not any(one.late for one in new))
        )

    def _as_folders(self, reading: Reading, old: list[Submission]) -> tuple[bool, bool]:
        """Whether the reading's names are likely to be students', and whether that is settled."""
        new, is_section = reading.submissions, reading.kind == "section"
        theirs, ours = self._known(new), self._known(old)
        was_taken = (f"read as {reading.kind}", True) in self._said
        if theirs - ours or (theirs and len(_labels(old)) > 1):
            return not (ours and is_section), was_taken and not ours
        if ours or (not is_section and _is_a_class(old, new[0].sender)):
            return False, True
        if self._people.has_roster:  # one name that it lacks is asked about in any case
            return False, len(_labels(new)) == 1
        if is_section and not _has_names(new):
            return False, True
        return was_taken or len(_labels(old)) != len(_labels(new)), False

    def _is_canvas_student(self, sender: Sender, is_likely: bool) -> bool:
        listed = self._people.with_lms_id("canvas", sender.number)
        is_listed = any(is_likely or sender.name in spellings(one.name) for one in listed)
        is_known = sender in self._seen and sender not in self._assumed
        return sender.system == "canvas" and (is_listed or sender.is_anonymous or is_known)

    def _known(self, submissions: Iterable[Submission]) -> set[object]:
        """The people on a roster, or else the names in earlier downloads, that these may be."""
        known: set[object] = set()
        for one in submissions:
            sender = Sender(one.typed_id) if one.sender.is_unnamed else one.sender
            match = match_name(sender, self._people)
            listed = match.candidates if match.doubted_id else match.certain
            listed = listed or list(self._people.with_words(name_words(sender.name)))
            known.update(listed or self._seen & {_name_key(sender)} - {""})
        return known


def _name_key(sender: Sender) -> str:
    return "" if sender.is_unnamed else as_key(without_filler(sender.name))


def _labels(submissions: Iterable[Submission]) -> list[str]:
    return sorted({one.sender.label for one in submissions})


def _workers(submissions: Iterable[Submission]) -> set[Sender]:
    """The senders of notebooks. A .py file is often only a part of one."""
    return {one.sender for one in submissions if not all(v.is_script for v in one.versions)}


def _has_names(entries: Sequence[Submission]) -> bool:
    """Could these be different students, by their names, roll numbers or typed ids?"""
    names = [one.sender.name for one in entries if not one.sender.is_unnamed]
    has_ids = len({one.typed_id for one in entries} - {""}) > 1
    return has_ids or any(name_words(name) or name.isdigit() for name in names)


def _is_like_canvas(new: Iterable[Submission], old: list[Submission]) -> bool:
    """Canvas gives each student an id and each file a long number."""
    work = [one for one in new if one.versions]
    senders, named = _workers(work), _workers(old)
    names = {without_filler(sender.name) for sender in senders} - {""}
    ids = {sender.number for sender in senders}
    files = {int(one.order or 0) for one in work}
    is_many = len(senders) > len(named) / 2 and len(names) > len(senders) / 2
    is_numbered = len(ids) == len(senders) <= len(files) and min(files, default=100) >= 100
    return is_numbered and (is_many or not work)


def _is_a_class(entries: list[Submission], folder: Sender) -> bool:
    """Do notebooks for one assignment have different names, or different typed ids?"""
    own = name_words(folder.name)
    work = [one for one in entries if one.versions]
    typed = [one.typed_id for one in work if one.typed_id]
    if len(typed) > 1:
        return len(set(typed)) > 1
    named = {(one.assignment, name_words(one.sender.name)) for one in work}
    assignments = [name for name, words in named if words and words.isdisjoint(own)]
    return len(assignments) > len(set(assignments))


def _question(download: Download, doubts: list[_Choice]) -> OpenQuestion:
    """One question for the first doubt, and all that are like it."""
    kind, is_likely = doubts[0].reading.kind, doubts[0].is_likely
    choices = [one for one in doubts if (one.reading.kind, one.is_likely) == (kind, is_likely)]
    old = [one for choice in choices for one in choice.old]
    new = (one for choice in choices for one in choice.reading.submissions)
    blanks = {"old": some(_labels(old)), "new": some(_labels(new))}
    text, yes, no = (words.format(place=download.place, **blanks) for words in _WORDS[kind])
    options = [
        option(words, *(YesNo(choice.key, is_taken, words) for choice in choices))
        for words, is_taken in ((yes, True), (no, False))
    ]
    evidence = (f"Among them: {old[0].described}.",)
    ordered = tuple(options if is_likely else options[::-1])
    return OpenQuestion("names", text, ordered, True, evidence)
