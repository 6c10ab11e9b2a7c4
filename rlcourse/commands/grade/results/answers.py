"""Put the instructor's marks, comments and rubric items on the answers of one submission."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from rlcourse.commands.grade.assignment import Assignment, Question
from rlcourse.commands.grade.marks import Mark
from rlcourse.commands.grade.notes import Note
from rlcourse.commands.grade.results.decisions import (
    Decision,
    Dismiss,
    HandMark,
    Rubric,
    RubricItem,
    in_force,
)
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.questions import OpenQuestion, option
from rlcourse.commands.grade.results.works import Work


@dataclass
class Answer:
    """One question of one row."""

    question: Question
    mark: Mark | None
    auto: float | None
    by_hand: float | None = None
    """The score that was typed, or else that of the rubric items."""
    extra: float | None = None
    comment: str | None = None
    items: list[RubricItem] = field(default_factory=list)
    typed: float | None = None
    """The score that was typed, if one was."""
    stale: bool = False
    """Whether an earlier release carried the score over from work that has been replaced."""
    seen: int = 0
    """The number of the last decision on this answer, or 0."""
    scored: int = 0
    """The number of the last decision that bears on its score, or 0."""
    note: Note | None = None
    open_question: OpenQuestion | None = None

    @property
    def score(self) -> float | None:
        score = self.auto if self.by_hand is None else self.by_hand
        return None if score is None else score + (self.extra or 0)

    @property
    def is_by_hand(self) -> bool:
        return self.by_hand is not None or bool(self.extra or self.comment)


@dataclass(frozen=True)
class _Value:
    number: int
    value: Any
    stale: bool = False


class HandMarks:
    """All the marking decisions in a ledger."""

    def __init__(self, ledger: Ledger) -> None:
        self.rubric = {i: one for i, one in in_force(ledger, RubricItem).items() if not one.deleted}
        self.dismissed = {one.subject: number for number, one in ledger.numbered(Dismiss)}
        self._edited = {item.id: number for number, item in ledger.numbered(RubricItem)}
        self._assignments = ledger.numbered(Assignment)
        self._values: dict[tuple[str, str], dict[str, _Value]] = defaultdict(dict)
        for number, mark in ledger.numbered(HandMark):
            value = _Value(number, mark.value, mark.stale)
            self._values[mark.submission, mark.question][mark.kind] = value
        for number, applied in ledger.numbered(Rubric):
            value = _Value(number, applied.items or None)
            self._values[applied.submission, applied.question]["items"] = value

    def penalty(self, works: list[Work]) -> tuple[int, float | None]:
        """The number and value of the last late penalty that was set by hand on any of these."""
        found = self._on([key for work in works for key in work.keys], "").get("penalty")
        return (found.number, found.value) if found else (0, None)

    def answer(
        self, assignment: Assignment, question: Question, work: Work, works: list[Work]
    ) -> Answer:
        """The answer in `work`. Marks on the person's other `works` hold if it has not changed."""
        mark = _mark(work, question)
        is_checked = mark and not question.written
        auto = question.points * (mark.status == "passed") if mark and is_checked else None
        answer, values = Answer(question, mark, auto), self._on(work.keys, question.id)
        before = {kind: one for kind, one in values.items() if one.number < work.outcome.decided}
        values = {kind: one for kind, one in values.items() if kind not in before}
        if before and not values:  # they were set while another of its notebooks counted
            self._ask_if_it_stands(answer, assignment, work, before)
        answer.seen = max((one.number for one in values.values() if not one.stale), default=0)
        others = [other for other in works if other is not work]
        same = [
            one
            for one in others
            if mark and (old := _mark(one, question)) and old.code == mark.code
        ]
        values = self._on([key for one in same for key in one.keys], question.id) | values
        changed = (self._on(other.keys, question.id) for other in reversed(others))
        if not values and (earlier := next(filter(None, changed), None)):
            self._ask_if_it_stands(answer, assignment, work, earlier)
        if not values:
            return answer
        answer.scored = max(
            (v.number for kind, v in values.items() if kind != "comment"), default=0
        )
        values = {kind: one for kind, one in values.items() if one.value is not None}
        given = {kind: one.value for kind, one in values.items()}
        answer.extra, answer.comment = given.get("extra"), given.get("comment")
        answer.items = [self.rubric[i] for i in given.get("items", ()) if i in self.rubric]
        if "score" in values:
            answer.by_hand = answer.typed = given["score"]
            answer.stale = values["score"].stale
            was_worth = self._points_at(values["score"].number, assignment, question)
        elif answer.items:
            answer.by_hand = rubric_score(answer.items, question)
            edited = max(self._edited[item.id] for item in answer.items)
            answer.scored = max(answer.scored, edited)
            was_worth = self._points_at(edited, assignment, question)
        else:
            return answer
        if was_worth != question.points or not 0 <= (answer.by_hand or 0) <= question.points:
            answer.open_question = _out_of_range(answer, assignment, work, was_worth)
        return answer

    def _on(self, keys: list[str], question: str) -> dict[str, _Value]:
        """The latest value of each kind, for one question, on any of these submissions."""
        found = [pair for key in keys for pair in self._values.get((key, question), {}).items()]
        return dict(sorted(found, key=lambda pair: pair[1].number))

    def _points_at(self, number: int, assignment: Assignment, question: Question) -> float:
        """What the question was worth when this entry was added."""
        then = [a for n, a in self._assignments if n < number and a.name == assignment.name]
        questions = then[-1].questions if then else ()
        return next((one.points for one in questions if one.id == question.id), question.points)

    def _ask_if_it_stands(
        self, answer: Answer, assignment: Assignment, work: Work, earlier: dict[str, _Value]
    ) -> None:
        """The answer has changed since it was marked. A comment alone is held back, with a note."""
        key, name = work.submission.key, answer.question.id
        given = {kind: one.value for kind, one in earlier.items() if one.value is not None}
        if not given.keys() - {"comment"}:
            answer.note = Note("replaced.comment", given["comment"], name) if given else None
            return
        kept: list[Decision] = [
            Rubric(key, name, value) if kind == "items" else HandMark(key, name, kind, value)
            for kind, value in given.items()
        ]
        afresh = (
            "Mark the new answer" if answer.auto is None else f"Take the check's {answer.auto:g}"
        )
        options = option(afresh, HandMark(key, name, "score", None)), option("Keep it", *kept)
        text = f"{work.submission.described} has a new answer to {name}. Does your mark stand?"
        evidence = [f"You gave: {k} {value}" for k, value in given.items() if k != "items"]
        evidence.append(f"The new answer: {answer.mark.code[:300] if answer.mark else 'none'}")
        about = tuple(evidence), key, assignment.name
        answer.open_question = OpenQuestion("mark", text, options, True, *about)


def _mark(work: Work, question: Question) -> Mark | None:
    return next((mark for mark in work.outcome.marked.marks if mark.id == question.id), None)


def rubric_score(items: list[RubricItem], question: Question) -> float:
    """The sum of the items' points. Deductions alone are taken from full marks."""
    points = [item.points for item in items]
    return round(sum(points) + (question.points if min(points) < 0 >= max(points) else 0), 6)


def _out_of_range(
    answer: Answer, assignment: Assignment, work: Work, was_worth: float
) -> OpenQuestion:
    """A score is past what the question is worth, or the question's worth has changed since."""
    key, name, points = work.submission.key, answer.question.id, answer.question.points
    score = answer.by_hand or 0
    scaled = [round(score * points / was_worth, 2)] if was_worth not in (0, points) else []
    choices = [one for one in (*scaled, min(max(score, 0), points)) if 0 <= one <= points]
    options = [
        option(f"{one:g} of {points:g}", HandMark(key, name, "score", one))
        for one in dict.fromkeys(choices)
    ]
    if score > points == was_worth:
        extra = HandMark(key, name, "extra", score - points + (answer.extra or 0))
        full = HandMark(key, name, "score", points)
        options.append(option(f"Full marks, and {score - points:g} as extra credit", full, extra))
    options.append(
        option("Take the mark away", HandMark(key, name, "score", None), Rubric(key, name, ()))
    )
    text = f"What is the mark for {name} in {work.submission.described}?"
    evidence = (f"You gave {score:g} of {was_worth:g}. The question is worth {points:g}.",)
    return OpenQuestion("mark", text, tuple(options), bool(scaled), evidence, key, assignment.name)
