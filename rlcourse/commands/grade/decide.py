"""`rlcourse decide`: answer open questions, list decisions and undo them, in a terminal."""

from collections.abc import Sequence
from pathlib import Path

from rlcourse.commands.grade.batch import opened, publish
from rlcourse.commands.grade.intake.files import is_results
from rlcourse.commands.grade.results.deciding import decide, history, undo
from rlcourse.commands.grade.results.decisions import Decision, Owner
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.questions import option_labels
from rlcourse.commands.grade.results.rows import Term, term_of
from rlcourse.commands.grade.results.stamp import refuse_if_ledger_is_lost


def run(out: Path, answers: Sequence[str], suggested: bool, step: int | None, listing: bool) -> str:
    """Do what the command's options ask, write the results again, and return what to print."""
    refuse_if_ledger_is_lost(out)
    if not is_results(out):
        raise ValueError(f"{out} holds no results yet.")
    if step is not None and (answers or suggested or listing):
        raise ValueError("give --undo by itself, as it may change what is asked")
    with opened(Ledger(out.resolve())) as ledger:
        if step is not None:
            undo(ledger, step)
        term = term_of(ledger)
        if listing:
            return "\n".join(
                f"{one.number:>6}  {one.time}  {'(undone) ' * one.undone}{one.text}"
                for one in history(ledger, term)
            )
        chosen = dict(_chosen(answer, term) for answer in answers)
        for question in term.questions if suggested else []:
            if question.suggested:
                chosen.setdefault(question.id, question.suggested.decisions)
        for decisions in chosen.values():
            decide(ledger, term, decisions)
        return publish(ledger, term).summary(out, most=None)


def _chosen(answer: str, term: Term) -> tuple[str, tuple[Decision, ...]]:
    """The question and the decisions that ID=LETTER stands for, or ID=STUDENT for a file."""
    name, _, choice = answer.partition("=")
    question = next((one for one in term.questions if one.id == name.strip()), None)
    if not question:
        raise ValueError(f'"{answer}" names no open question. An answer is written like 3f9a1c=a.')
    options = dict(zip(option_labels(), question.options, strict=False))
    if choice in options:
        return question.id, options[choice].decisions
    if question.kind == "whose":
        people = [person for person in term.people.everyone if person.student == choice]
        people = people or term.people.with_id(choice) or term.people.with_name(choice)
        if len(people) == 1:
            return question.id, (Owner(question.submission, (people[0].key,)),)
    also = ", or one student's name or id" if question.kind == "whose" else ""
    raise ValueError(f'answer {question.id} with one of {", ".join(options)}{also}, not "{choice}"')
