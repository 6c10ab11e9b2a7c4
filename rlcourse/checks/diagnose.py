"""Name the mistakes in a wrong answer, from how it behaved.

The strongest evidence is tried first:

1. One known mistake gives the learner's output on every case.
2. Two mistakes together do.
3. One mistake gives the output that is shown, and most of the other wrong ones.
4. The output that is shown has a mistake's sign, or the wrong form.

An error is named from its own text. With no evidence, nothing is named.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from rlcourse.checks.error_causes import ERROR_CAUSES
from rlcourse.checks.exercise import Exercise
from rlcourse.checks.general_mistakes import lone_mistakes, pairing_mistakes
from rlcourse.checks.mistake import Mistake, Swap
from rlcourse.checks.trial import Trial
from rlcourse.checks.wrong_form import did_no_work, fails_only_when, form_mistakes


class Suspect(NamedTuple):
    """A wrong function, and the mistakes that it makes."""

    function: Callable[..., Any]
    mistakes: tuple[Mistake, ...]


def diagnose(exercise: Exercise, trials: Sequence[Trial]) -> tuple[Mistake, ...]:
    """The mistakes of an answer that fails on at least one of these trials."""
    shown = next(trial for trial in trials if not trial.right)
    if shown.attempt.problem not in ("", "error", "endless"):
        return ()
    evidence = [trial for trial in trials if trial.attempt.problem in ("", "endless")]
    is_enough = not shown.attempt.problem or len(evidence) > len(trials) / 3
    suspect = _suspect(exercise, evidence, nearly=not shown.broke) if is_enough else None
    found = list(suspect.mistakes) if suspect else []

    # A mistake that gives wrong values on some cases may be the cause of an error on others.
    broken = [t for t in trials if t.broke and not (suspect and t.breaks(suspect.function))]
    if shown in broken:
        found = [*_cause(shown, trials, [*exercise.mistakes, *ERROR_CAUSES]), *found]
    if not found and not shown.attempt.problem:
        signs = (m for m in exercise.mistakes if m.shows and not m.raises and shown.shows(m.shows))
        found = _first(signs) or form_mistakes(shown) or fails_only_when(trials)
    if found:  # an error on an edge case is a second mistake
        edges = [mistake for mistake in exercise.mistakes if mistake.shows]
        errors = [trial for trial in broken if trial.attempt.problem == "error"]
        found += [mistake for trial in errors for mistake in _cause(trial, trials, edges)]
    return tuple({mistake.key: mistake for mistake in found}.values())


def _suspect(exercise: Exercise, trials: Sequence[Trial], nearly: bool) -> Suspect | None:
    """The wrong function that behaves as the learner's does, or `nearly` so."""
    wrong = [trial for trial in trials if not trial.right and not trial.broke]
    if not wrong:
        return None

    def fits(suspect: Suspect) -> bool:  # the cases come smallest first, so most fail quickly
        return all(trial.ended_like(suspect.function) for trial in trials)

    if single := next(filter(fits, _singles(exercise)), None):
        return single
    if idle := did_no_work(trials):  # which two mistakes that wipe out everything would also fit
        return Suspect(exercise.reference, (idle,))
    with np.errstate(all="ignore"):
        pairs = (pair for pair in _pairs(exercise) if trials[0].may_end_like(pair.function))
        if pair := next(filter(fits, pairs), None):
            return pair
    return _nearest(_singles(exercise), trials) if nearly else None


def _nearest(suspects: Sequence[Suspect], trials: Sequence[Trial]) -> Suspect | None:
    """The one mistake that gives most of the wrong outputs, where an unknown one gives the rest."""
    wrong = [trial for trial in trials if not trial.right and not trial.broke]
    if isinstance(wrong[0].answer, bool):  # half of all functions would agree by chance
        return None
    # Where several answers are right, a suspect may give another of them.
    right = [trial for trial in trials if trial.right and not trial.exercise.accepts]
    scores = {
        suspect: sum(trial.ended_like(suspect.function) for trial in wrong)
        - sum(not trial.ended_like(suspect.function) for trial in right)
        for suspect in suspects
        if all(trial.ended_like(suspect.function) for trial in [*right[:1], wrong[0]])
    }
    if not scores:
        return None
    best = max(scores, key=scores.__getitem__)
    rivals = [score for s, score in scores.items() if s.mistakes[0].key != best.mistakes[0].key]
    is_enough = scores[best] == len(wrong) or scores[best] > max(2, len(wrong) / 2)
    return best if is_enough and scores[best] > max(rivals, default=-1) else None


def _cause(trial: Trial, trials: Sequence[Trial], known: Iterable[Mistake]) -> list[Mistake]:
    """The first known cause of this trial's error, or of its never ending."""
    attempt = trial.attempt
    text = f"{attempt.detail}\n{attempt.line}" if attempt.problem == "error" else "endless"

    def fits(mistake: Mistake) -> bool:
        if not mistake.raises or not re.search(mistake.raises, text):
            return False
        functions = [s.function for s in _singles(trial.exercise) if mistake in s.mistakes]
        if functions and not any(all(t.ended_like(f) for t in trials) for f in functions):
            return False
        return not mistake.shows or trial.shows(mistake.shows)

    return _first(filter(fits, known))


def _first(mistakes: Iterable[Mistake]) -> list[Mistake]:
    return next(([mistake] for mistake in mistakes), [])


def _swaps(mistakes: Iterable[Mistake]) -> list[tuple[Swap, Mistake]]:
    return [(swap, mistake) for mistake in mistakes for swap in mistake.swaps]


@lru_cache(maxsize=256)
def _singles(exercise: Exercise) -> list[Suspect]:
    """Each mistake alone, in each right way of writing the rest."""
    known = [*exercise.mistakes, *pairing_mistakes(exercise), *lone_mistakes(exercise)]
    return [
        Suspect(exercise.swapped(way, swap), (mistake,))
        for way in (Swap(), *exercise.also_right)
        for swap, mistake in _swaps(known)
    ]


@lru_cache(maxsize=256)
def _pairs(exercise: Exercise) -> list[Suspect]:
    """Every two mistakes that can be made together."""
    swaps = _swaps([*exercise.mistakes, *pairing_mistakes(exercise)])
    return [
        Suspect(exercise.swapped(way, a, b), (one, other))
        for way in (Swap(), *exercise.also_right)
        for (a, one), (b, other) in combinations(swaps, 2)
        if one.key != other.key and a.parts.keys().isdisjoint(b.parts)
    ]
