"""Weigh what two submissions have in common against what chance would give.

Short right answers look alike, so a shared line counts only by how rare it is in this class. A line
that one student in 32 writes is worth 5 bits, as 32 = 2**5. Only answers that are nearly the same
count at all. A pair is flagged when its bits are too many for a class of this size.

Prose is different. Nobody writes another's paragraph by chance, so it is no less telling when many
have it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import inf, log2
from typing import NamedTuple

from rlcourse.commands.grade.assignment import Assignment
from rlcourse.commands.grade.copies.sources import course_answers
from rlcourse.commands.grade.copies.traits import PHRASE, Traits, code_traits, prose_traits
from rlcourse.commands.grade.intake.recognise import cells_of
from rlcourse.commands.grade.marks import NotebookMarks

COPIED, SIMILAR = 15, 28
"""The bits that a flag needs in the smallest class. A larger class gives chance more tries."""
IN_PART = 7
"""The further bits that `copied` needs if another function is plainly the student's own."""
SAME_ID = 16
"""The bits for having typed one student id."""
VERBATIM = 17
"""The bits for three answers or more that are the same to the letter, with none that differs."""
NEARLY = 0.7
"""The share of their lines, by size, that two answers must have in common."""
UNLIKE = 2
"""The bits that are taken off for each line that only one of the two has."""
PRIOR = 3
"""A long line is guessed to be rare. That guess weighs as much as this many students."""
PASSAGE = 20
"""Written answers that are nearly the same, for this many words, are flagged in any class."""
FEW = 8
"""Pairs are looked for among the holders of a trait that this many have, or fewer."""
MAX_NAMED = 3
"""A student's flags name at most this many classmates."""


@dataclass(frozen=True)
class Match:
    submission: str
    other: str
    """The classmate's submission, or "" for the course's own answers."""
    questions: tuple[str, ...]
    """The answers that are alike, with the most telling first."""
    code: str
    beside: str


@dataclass(frozen=True, eq=False)
class _Answer:
    code: str
    traits: Traits
    oddly_wrong: bool = False
    """Wrong, and by no mistake that students are known to make."""

    @cached_property
    def form(self) -> frozenset[str]:
        return frozenset(trait for trait in self.traits if trait[0] in "lp")

    @cached_property
    def is_prose(self) -> bool:
        return any(trait[0] == "p" for trait in self.form)

    @cached_property
    def size(self) -> int:
        return sum(self.traits[trait] for trait in self.form)


class _Work(NamedTuple):
    key: str
    answers: dict[str, _Answer]
    form: frozenset[tuple[str, frozenset[str]]]
    """Equal for two submissions that differ only in names, comments and layout."""
    typed_id: str | None


def find_copies(assignment: Assignment, marked: dict[str, NotebookMarks]) -> list[Match]:
    """`marked` has each submission's key, and how its notebook went."""
    given = _handed_out(assignment)
    works = [_work(key, marked[key], given) for key in sorted(marked)]
    works = [work for work in works if work.answers]
    counts = _Counts(works)
    sources = {
        q.id: [_Answer(code, _new(traits, given)) for code, traits in course_answers(q.id)]
        for q in assignment.questions
    }
    matches, own = [], []
    for work in works:
        if match := _copied(work, sources, counts, len(works)):
            matches.append(match)
            rest = {name: a for name, a in work.answers.items() if name not in match.questions}
            work = work._replace(answers=rest)  # two copies of the solution are not also similar
        own.append(work)
    return matches + list(_similar(own, counts))


def _copied(
    work: _Work, sources: dict[str, list[_Answer]], counts: "_Counts", students: int
) -> Match | None:
    alike = {
        name: max(
            ((counts.bits(name, answer, s, work, None), s) for s in sources[name]), key=_first
        )
        for name, answer in work.answers.items()
        if sources[name]
    }
    in_part = any(not bits and len(work.answers[n].form) > 2 for n, (bits, _) in alike.items())
    enough = COPIED + IN_PART * in_part + log2(students)
    return _match(work, "", alike) if sum(map(_first, alike.values())) >= enough else None


def _similar(works: list[_Work], counts: "_Counts") -> Iterator[Match]:
    named: Counter[str] = Counter()
    for one, other in _candidates(works):
        if min(named[one.key], named[other.key]) >= MAX_NAMED:
            continue
        bits = {
            name: counts.bits(name, answer, other.answers[name], one, other)
            for name, answer in one.answers.items()
            if name in other.answers
        }
        texts = [[answer.code.strip() for answer in w.answers.values()] for w in (one, other)]
        extra = VERBATIM * (texts[0] == texts[1] and len(bits) > 2)
        extra += SAME_ID * (bool(one.typed_id) and one.typed_id == other.typed_id)
        if sum(bits.values()) + extra >= SIMILAR + 2 * log2(len(works) - 1):
            for a, b in (one, other), (other, one):
                named[a.key] += 1
                if named[a.key] <= MAX_NAMED:
                    yield _match(a, b.key, {name: (bits[name], b.answers[name]) for name in bits})


class _Counts:
    """How many have each trait. Submissions of one form count once, so that a ring cannot hide."""

    def __init__(self, works: list[_Work]) -> None:
        self._holders: dict[tuple[str, object], set[object]] = defaultdict(set)
        for work in works:
            for name, answer in work.answers.items():
                for trait in (*answer.traits, answer.form, "answered"):
                    self._holders[name, trait].add(work.form)

    def bits(self, name: str, a: _Answer, b: _Answer, one: _Work, other: _Work | None) -> float:
        """The evidence that these two answers have one author. `other` is None for the course."""
        shared = a.traits.keys() & b.traits.keys()
        forms = {one.form, (other or one).form}

        def others(trait: object) -> int:
            if a.is_prose and trait != "answered":
                return 0
            holders = self._holders.get((name, trait), set())
            return len(holders) - len(forms & holders)

        def rarity(trait: str, guess: float) -> float:
            return -log2((others(trait) + PRIOR * 2**-guess) / (others("answered") + PRIOR))

        comments = [trait for trait in shared if trait[0] == "c"]
        if other:
            told = sum(min(a.traits[t], 12) for t in comments if a.traits[t] > 4 and others(t) < 2)
        else:  # many may have pasted the solution, but nobody writes its comments by chance
            told = sum(2 * a.traits[trait] for trait in comments if a.traits[trait] > 4)
        same = a.form & b.form
        scale = PHRASE if a.is_prose else 1  # phrases overlap
        needed = NEARLY if scale == 1 else NEARLY / 2
        if not same or sum(a.traits[trait] for trait in same) < needed * max(a.size, b.size):
            return told if told > 12 else 0
        if a.is_prose and len(same) + PHRASE - 1 >= PASSAGE:
            return inf
        lines = sum(rarity(t, min(a.traits[t] * scale / 4, 4)) for t in same) / scale
        if common := max(others(a.form), others(b.form)):
            lines = min(lines, log2(others("answered") / common))
        lines = max(0, lines - UNLIKE * len(a.form ^ b.form) / scale**2)
        names = [{trait for trait in each.traits if trait[0] == "n"} for each in (a, b)]
        named = sum(rarity(trait, 1) for trait in names[0]) if names[0] == names[1] else 0
        odd = a.oddly_wrong and b.oddly_wrong and a.form == b.form and not common
        return lines + told + min(named, 8) + (min(a.size, 10) if odd else 0)


def _candidates(works: list[_Work]) -> Iterator[tuple[_Work, _Work]]:
    """Pairs with something rare in common, or one form. Their number grows as the class does."""
    holders: dict[object, list[int]] = defaultdict(list)
    for index, work in enumerate(works):
        holders[work.form].append(index)
        for name, answer in work.answers.items():
            for trait in (*answer.traits, answer.form):
                if len(holders[work.form]) <= 2:  # two stand for all of one form
                    holders[name, trait].append(index)
    pairs = {
        pair for some in holders.values() if len(some) <= FEW for pair in combinations(some, 2)
    }
    for index, work in enumerate(works):
        pairs.update((first, index) for first in holders[work.form][:2] if first < index)
        for name, answer in work.answers.items():
            if answer.is_prose:  # however many share it, pair it with the likeliest first author
                firsts = Counter(holders[name, phrase][0] for phrase in sorted(answer.form))
                firsts[holders[name, answer.form][0]] += len(answer.form)  # the very same words
                del firsts[index]
                pairs.update((first, index) for first, _ in firsts.most_common(1))
    return ((works[i], works[j]) for i, j in sorted(pairs))


def _work(key: str, marked: NotebookMarks, given: Traits) -> _Work:
    answers: dict[str, _Answer] = {}
    for mark in marked.marks:
        if mark.status != "blank" and all(mark.code != answer.code for answer in answers.values()):
            traits = (prose_traits if mark.status == "written" else code_traits)(mark.code)
            oddly_wrong = mark.status == "wrong" and not mark.mistakes
            answers[mark.id] = _Answer(mark.code, _new(traits, given), oddly_wrong)
    answers = {name: answer for name, answer in answers.items() if answer.form}
    form = frozenset((name, answer.form) for name, answer in answers.items())
    return _Work(key, answers, form, marked.typed_id)


def _handed_out(assignment: Assignment) -> Traits:
    """What everyone was given is no evidence: the code, and the questions' own words."""
    given: Traits = {}
    for cell in (cell for handout in assignment.handouts.values() for cell in cells_of(handout)):
        given |= code_traits(cell.source) if cell.type == "code" else {}
        given |= prose_traits(cell.source)
    return given


def _new(traits: Traits, given: Traits) -> Traits:
    return {trait: size for trait, size in traits.items() if trait not in given}


def _first(pair: tuple[float, _Answer]) -> float:
    return pair[0]


def _match(work: _Work, other: str, alike: dict[str, tuple[float, _Answer]]) -> Match:
    names = [name for name in work.answers if name in alike and alike[name][0] > 0]
    names = names or list(alike)  # all are usual answers, but the same to the letter
    code = "\n\n".join(work.answers[name].code for name in names)
    beside = "\n\n".join(alike[name][1].code for name in names)
    names.sort(key=lambda name: -alike[name][0])
    return Match(work.key, other, tuple(names), code, beside)
