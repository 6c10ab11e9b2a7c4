"""Versions of drills, drawn from a secret seed. `rlcourse paper` and `rlcourse quiz` start here."""

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple

from rlcourse import bank
from rlcourse.bank import drills
from rlcourse.checks.drill import Drill, Part, Problem, num
from rlcourse.messages import say

MOST_VERSIONS, MOST_QUESTIONS = 500, 40


class Exam(NamedTuple):
    code: str
    """A few letters of the seed, which tell this exam from another."""
    questions: list[tuple[Drill, list[Problem]]]
    """Each question's drill, and its problem in each version."""


def drills_named(names: Sequence[str]) -> list[Drill]:
    """The drills for these ids and lesson numbers, in order."""
    exercises = {exercise.id for lesson in bank.assignments().values() for exercise in lesson}
    if coded := [name for name in names if name in exercises]:
        known = ", ".join(drills.all_drills())
        raise ValueError(f"{coded[0]} is an exercise, and this command takes drills: {known}.")
    lessons = list(drills.by_lesson())
    for name in names:
        if name[:1].isdigit() and not set(name.split("-", 1)) <= set(lessons):
            raise ValueError(
                f"{name} is not a lesson's number. Give two digits, from {lessons[0]} to "
                f"{lessons[-1]}, such as 03. For several lessons, write 01-05 or 01 03."
            )
    return [drill for name in names for drill in drills.named(name)]


def draw_exam(chosen: Sequence[Drill], versions: int, seed_file: Path) -> Exam:
    """Draw every version, in the present language. The seed is kept in `seed_file`."""
    if not 1 <= versions <= MOST_VERSIONS:
        raise ValueError(f"--versions must be from 1 to {MOST_VERSIONS}, but it is {versions}.")
    if len(chosen) > MOST_QUESTIONS:
        raise ValueError(f"An exam has at most {MOST_QUESTIONS} questions, not {len(chosen)}.")
    seed = _seed_in(seed_file, [drill.id for drill in chosen])
    questions = [
        (drill, _problems(drill, f"{seed}/{place}", versions)) for place, drill in enumerate(chosen)
    ]
    return Exam(seed[:4], questions)


def answer_html(problem: Problem) -> str:
    """The right answer, as a paragraph."""
    parts = (f"{label} = {written(part)}" for label, part in problem.answer.items())
    return f"<p><b>{escape(', '.join(parts))}</b></p>"


def mistakes_html(problem: Problem) -> str:
    """A list of the answers that known mistakes give, each with the mistake in words."""
    items = "".join(
        f"<li><b>{escape(', '.join(written(part, decimals=2) for part in parts))}</b>: "
        f"{escape(mistake.words.say())}</li>"
        for mistake, parts in problem.wrong_answers.items()
    )
    return f"<p>{say('exam.mistakes')}</p><ul>{items}</ul>"


def written(part: Part | None, decimals: int = 8) -> str:
    """A part of an answer as it is printed. None, which stands for any value, is three dots."""
    if part is None:
        return "…"
    return part if isinstance(part, str) else num(round(float(part), decimals))


def _seed_in(path: Path, ids: list[str]) -> str:
    """The secret seed. It is made once and kept, so that a second run gives the same numbers."""
    if file := next((parent for parent in path.parents if parent.is_file()), None):
        raise ValueError(f"{file} is a file, and not a folder. Choose another --out.")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"seed": token_hex(16), "drills": ids}), encoding="utf-8")
    try:
        kept = json.loads(path.read_bytes())
        seed, kept_ids = str(kept["seed"]), " ".join(kept["drills"])
    except (ValueError, LookupError, TypeError):
        raise ValueError(f"{path} is damaged, or is not ours. Choose another --out.") from None
    if kept_ids != " ".join(ids):
        raise ValueError(
            f"{path} holds another exam ({kept_ids}), whose answers would be lost. "
            "Name those drills in that order, or choose another --out."
        )
    return seed


def _problems(drill: Drill, seed: str, versions: int) -> list[Problem]:
    """One problem for each version. No two are the same, and no two in a row share an answer."""
    problems: list[Problem] = []
    seen = set()
    for attempt in range(20 * versions + 100):
        problem = drill.problem(f"{seed}/{attempt}")
        same_answer = problems and problems[-1].answer == problem.answer
        if repr(problem.given) not in seen and not same_answer:
            seen.add(repr(problem.given))
            problems.append(problem)
        if len(problems) == versions:
            return problems
    raise ValueError(f"The drill {drill.id} has too few questions for {versions} versions.")
