"""Whom a file's name may mean."""

import re
from dataclasses import dataclass, field
from itertools import chain

from rlcourse.commands.grade.intake.folders import LONG_ID, name_words
from rlcourse.commands.grade.intake.roster import folded
from rlcourse.commands.grade.intake.senders import Sender, without_filler
from rlcourse.commands.grade.results.names import as_key
from rlcourse.commands.grade.results.people import People, Person

_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w.-]{1,200}\w")


@dataclass
class Match:
    """What the evidence says of one submission."""

    certain: list[Person] = field(default_factory=list)
    """Its owner, or a group's members."""
    candidates: list[Person] = field(default_factory=list)
    """Those whose it may be, the likeliest first."""
    is_likely: bool = False
    """Whether the first candidate is likelier than the rest."""
    doubted_id: str = ""
    """The only candidate's id, if it stands beside words that may be someone else's name."""
    is_by_list: bool = False
    """Whether the first candidate is only likelier for being on the list that came with it."""

    def allows(self, person: Person) -> bool:
        """Whether nobody else is as likely, so that an answer can hold for this name all term."""
        return set(self.candidates[:1] if self.is_likely else self.candidates) <= {person}


def match_name(sender: Sender, people: People) -> Match:
    """Read a file's name. An id, an address or a whole name is certain, unless they disagree."""
    text = sender.label if sender.system in ("canvas", "blackboard") else sender.name
    words = without_filler(text).split()
    letters = [word for word in words if not any(map(str.isdigit, word))]
    known = [word for word in letters if people.with_words([word])]
    in_part = people.with_words(known)

    runs = ["".join(words[i:j]) for i in range(len(words)) for j in range(i + 1, i + 5)]
    ids = [*_EMAIL.findall(text), text, "".join(words), *(run for run in runs if not run.isalpha())]
    by_id = {person: clue for clue in reversed(ids) for person in people.with_id(clue)}
    if len(by_id) == 1:
        ((person, clue),) = by_id.items()
        is_whole = as_key(clue) == as_key(text)
        if clue.isalpha():  # a login, such as "mita", that may be another's first name
            is_certain = in_part <= {person}
        elif known and "@" not in clue and not is_whole:
            is_certain = in_part == {person} or (person in in_part and len(clue) >= LONG_ID)
        else:
            is_certain = is_whole or len(clue) >= LONG_ID
        if is_certain:
            return Match([person]) if "@" in clue else match_id(clue, person, sender)

    names = [sender.name, without_filler(sender.name)]
    named = [person for name in names for person in people.with_name(name)]
    pieces = [" ".join(letters), *sender.name.split(" - ")]  # Google Forms: "work - Mita Roy"
    named += [person for name in pieces for person in people.with_name(name) if person.listed]
    named = [person for person in dict.fromkeys(named) if not _has_other_id(person, sender)]
    has_long_id = not sender.system and any(w.isdigit() and len(w) >= LONG_ID for w in words)
    agrees = set(by_id) <= set(named) and (not known or in_part.intersection(named))
    if len(named) == 1 and agrees and not (has_long_id and named[0].ids):
        if named[0].listed or not any(person.listed for person in in_part):
            return Match(named)
        named = []

    def is_alike(person: Person) -> bool:
        own = set(folded(person.name).split())
        return bool(person.listed) or own <= set(words) or set(words) <= own

    sharing = in_part or chain(*(people.with_words([word]) for word in known))
    alike = [person for person in sharing if is_alike(person) and not _has_other_id(person, sender)]
    likely = named or sorted(alike, key=lambda person: (person.name, person.key))
    likely = [person for person in likely if person in by_id] + likely
    numbered = by_id.keys() if has_long_id or sum(map(str.isdigit, words)) < 2 else set()  # a date?
    is_likely = len(set(likely) & numbered or set(likely) or by_id) == 1
    return Match([], list(dict.fromkeys([*likely, *by_id])), is_likely)


def match_id(text: str, person: Person, sender: Sender) -> Match:
    """`text` is the person's id. It may be mistyped if the sender's name could be another's."""
    words = without_filler(sender.name).split()
    named = name_words(" ".join(word for word in words if not any(map(str.isdigit, word))))
    own = name_words(person.name)
    others = {word for word in named - own if word not in as_key(text) + as_key(person.name)}
    if person.listed and others and not own <= named and not sender.is_unnamed:
        return Match([], [person], is_likely=True, doubted_id=text)
    return Match([person])


def _has_other_id(person: Person, sender: Sender) -> bool:
    """Does the LMS know them by another id? Moodle's ids change, so they show nothing."""
    accounts = person.accounts if sender.number and sender.system != "moodle" else []
    return any(one.system == sender.system and one.number != sender.number for _, one in accounts)
