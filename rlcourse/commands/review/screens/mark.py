"""Mark one question for the whole class, with a rubric that is made on the way."""

import secrets
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from rlcourse.commands.grade.assignment import Question
from rlcourse.commands.grade.results.answers import rubric_score
from rlcourse.commands.grade.results.deciding import Conflict
from rlcourse.commands.grade.results.decisions import Decision, HandMark, Rubric, RubricItem
from rlcourse.commands.grade.results.pages import number
from rlcourse.commands.grade.results.rows import Row
from rlcourse.commands.review import cells
from rlcourse.commands.review.groups import Group, groups_of, is_open
from rlcourse.commands.review.typed import Refused, read_name, read_number
from rlcourse.commands.review.visit import Action, Visit
from rlcourse.messages import say

MAX_COMMENT = 10_000


@dataclass
class Place:
    """The question and the answer that a visit is at."""

    question: Question
    groups: list[Group]
    index: int
    rubric: list[RubricItem]

    @property
    def group(self) -> Group:
        return self.groups[self.index]


def unmarked(rows: list[Row]) -> Counter[str]:
    """For each question, the number of submissions that wait for a mark."""
    waiting = {
        (row.submission.key, answer.question.id)
        for row in rows
        if row.submission and row.flags
        for answer in row.answers
        if is_open(row, answer)
    }
    return Counter(name for _, name in waiting)


def show(visit: Visit) -> dict[str, Any]:
    place, assignment = _place(visit), visit.rows[0].assignment
    values = {"place": place, "assignment": assignment, "unmarked": unmarked(visit.rows)}
    if not place.groups:
        return values
    group, ledger = place.group, visit.folder.ledger
    row, mark = group.rows[0], group.answer.mark
    if "whole" in visit.query:
        shown = cells.whole_notebook(row, ledger)
    else:
        shown = cells.answer_cells(row, mark, ledger) if mark else []
    return values | {
        "cells": shown,
        "text": cells.question_text(assignment, place.question),
        "model": cells.model_answer(assignment, place.question),
        "uses": Counter(
            i.id for one in place.groups for i in one.answer.items for _ in one.members
        ),
        "onward": _onward(visit, place),
    }


def set_score(visit: Visit) -> None:
    """An empty box goes back to the rubric's score, or the check's."""
    place, typed = _shown_place(visit), visit.form["score"].strip()
    score = read_number(typed, 0, place.question.points) if typed else None
    visit.decide(_by_hand(place, "score", score))


def set_outright(visit: Visit) -> None:
    """Full marks or none, in place of any rubric items."""
    place = _shown_place(visit)
    score = place.question.points if visit.form["score"] == "full" else 0
    cleared = _with_items(place, []) if place.group.answer.items else []
    visit.decide(cleared + _by_hand(place, "score", score))


def set_extra(visit: Visit) -> None:
    place, typed = _shown_place(visit), visit.form["extra"].strip()
    most = visit.rows[0].assignment.points
    visit.decide(_by_hand(place, "extra", read_number(typed, -most, most) if typed else None))


def set_comment(visit: Visit) -> None:
    place, comment = _shown_place(visit), _comment(visit) or None
    if comment != place.group.answer.comment:
        visit.decide(_by_hand(place, "comment", comment))


def toggle_item(visit: Visit) -> None:
    place = _shown_place(visit)
    item, items = _item(visit, place), place.group.answer.items
    items = [one for one in items if one != item] if item in items else [*items, item]
    visit.decide(_scored_by(place, items))


def add_item(visit: Visit) -> None:
    """Make an item, and apply it to this answer if that keeps the score in range."""
    place = _shown_place(visit)
    name = secrets.token_hex(8)
    item = RubricItem(name, visit.assignment, place.question.id, *_typed_item(visit, place))
    items = [*place.group.answer.items, item]
    applied = _scored_by(place, items) if _is_in_range(items, place.question) else []
    visit.decide([item, *applied])


def edit_item(visit: Visit) -> None:
    place = _place(visit)
    points, comment = _typed_item(visit, place)
    _change_item(visit, place, replace(_item(visit, place), points=points, comment=comment))


def delete_item(visit: Visit) -> None:
    place = _place(visit)
    _change_item(visit, place, replace(_item(visit, place), deleted=True))


def _place(visit: Visit) -> Place:
    """What the query names, or else the first that waits for a mark. The query then names it."""
    rows, query = visit.rows, visit.query
    questions, waiting = rows[0].assignment.questions, unmarked(rows)
    question = max(
        questions, key=lambda one: (one.id == query.get("question"), one.id in waiting, one.written)
    )
    groups = groups_of(rows, questions.index(question), alone="alone" in query)
    index = max(
        range(len(groups)),
        key=lambda index: (query.get("at") in groups[index].members, groups[index].is_open),
        default=0,
    )
    query["question"] = question.id
    if groups and query.get("at") not in groups[index].members:
        query["at"] = groups[index].key
    about = visit.assignment, question.id
    rubric = [one for one in visit.term.rubric.values() if (one.assignment, one.question) == about]
    return Place(question, groups, index, rubric)


def _shown_place(visit: Visit) -> Place:
    """The place that the page showed. Raise Conflict if it is no longer as it was shown."""
    place = _place(visit)
    if not place.groups or place.group.state != visit.form["state"]:
        raise Conflict("the answer has been marked elsewhere")
    return place


def _onward(visit: Visit, place: Place) -> str:
    """Where Enter leads: to the next answer that waits for a mark, or else to the to-do list.

    No checked answer waits for one, so those are gone through in order.
    """
    later, earlier = place.groups[place.index + 1 :], place.groups[: place.index]
    following = [group for group in later + earlier if group.is_open]
    if following := following if place.question.written else later:
        return visit.here(at=following[0].key, whole=None)
    waiting = unmarked(visit.rows)
    for question in visit.rows[0].assignment.questions:
        if question != place.question and question.id in waiting:
            return visit.link("mark", question=question.id, names=visit.query.get("names"))
    return visit.link("week")


def _by_hand(place: Place, kind: str, value: object) -> list[Decision]:
    return [HandMark(key, place.question.id, kind, value) for key in place.group.members]


def _with_items(place: Place, items: list[RubricItem]) -> list[Decision]:
    names = tuple(item.id for item in items)
    return [Rubric(key, place.question.id, names) for key in place.group.members]


def _scored_by(place: Place, items: list[RubricItem]) -> list[Decision]:
    """The decisions that give the answer these items, in place of any score that was typed."""
    if not _is_in_range(items, place.question):
        score, most = number(rubric_score(items, place.question)), number(place.question.points)
        raise Refused(say("desk.refused.sum", score=score, most=most))
    is_typed = place.group.answer.typed is not None
    return _with_items(place, items) + (_by_hand(place, "score", None) if is_typed else [])


def _change_item(visit: Visit, place: Place, changed: RubricItem) -> None:
    """Refuse a change that would put the score of anyone who has the item out of range."""
    spoiled = 0
    for group in place.groups:
        items = [changed if item.id == changed.id else item for item in group.answer.items]
        if changed in items and group.answer.typed is None:
            kept = [item for item in items if not item.deleted]
            spoiled += 0 if _is_in_range(kept, place.question) else len(group.members)
    if spoiled:
        raise Refused(say("desk.refused.edit", count=spoiled, most=number(place.question.points)))
    visit.decide([changed])


def _is_in_range(items: list[RubricItem], question: Question) -> bool:
    return not items or 0 <= rubric_score(items, question) <= question.points


def _item(visit: Visit, place: Place) -> RubricItem:
    for item in place.rubric:
        if item.id == visit.form["item"]:
            return item
    raise Conflict("the item has been deleted")


def _typed_item(visit: Visit, place: Place) -> tuple[float, str]:
    most = place.question.points
    return read_number(visit.form["points"], -most, most), read_name(_comment(visit))


def _comment(visit: Visit) -> str:
    comment = visit.form["comment"].strip()
    if len(comment) > MAX_COMMENT:
        raise Refused(say("desk.refused.long", most=f"{MAX_COMMENT:,}"))
    return comment


ACTIONS: dict[str, Action] = {
    "set_score": set_score,
    "set_outright": set_outright,
    "set_extra": set_extra,
    "set_comment": set_comment,
    "toggle_item": toggle_item,
    "add_item": add_item,
    "edit_item": edit_item,
    "delete_item": delete_item,
}
