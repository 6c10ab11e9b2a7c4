"""What `rlcourse grade --master` takes from a master: the assignment, and its answer key."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from rlcourse.bank import drills
from rlcourse.checks.exercise import Exercise
from rlcourse.commands.grade.assignment import Assignment, Question
from rlcourse.commands.grade.run.answer_key import AnswerKey
from rlcourse.commands.homework.handout import handout_of
from rlcourse.commands.homework.master import read_master, run_master
from rlcourse.notebook import handout
from rlcourse.notebook.asking import Asked


def assignment_in(path: Path) -> Assignment:
    """The assignment that the master in this file sets."""
    return master_key(path.stem, read_master(path)).assignment


@cache
def master_key(name: str, text: str) -> AnswerKey:
    """Run a master, given its name and its text, and return its answer key."""
    master = run_master(name, text)
    asked = master.questions
    questions = tuple(Question(one.id, one.points, written=not one.exercise) for one in asked)
    return AnswerKey(
        Assignment(name, questions, {master.languages[0]: handout_of(master)}, text),
        [one.exercise for one in asked if one.exercise],
        personal={one.id: partial(_personal, name, one) for one in asked if one.drill},
        hidden=frozenset(one.id for one in asked if one.kind == "function"),
        fingerprints={one.id: handout.fingerprint(one.drill) for one in asked if one.drill},
    )


def _personal(homework: str, asked: Asked, typed_id: str) -> tuple[Exercise, str]:
    """One student's own question, and its wording with the worked steps."""
    drill, seed = drills.find(asked.drill), handout.drill_seed(homework, asked.id, typed_id)
    problem = drill.problem(seed)
    steps = ["\n    ".join(step) for step in problem.steps]
    exercise = replace(drill.exercise(seed), id=asked.id, points=asked.points)
    return exercise, "\n\n".join([handout.question_text(problem), *steps])
