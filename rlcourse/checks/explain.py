"""Put a verdict into words, in the learner's language."""

from textwrap import indent, shorten
from typing import Any, NamedTuple

from rlcourse.checks.attempt import Attempt, arguments, is_small_world
from rlcourse.checks.compare import shape
from rlcourse.checks.judge import Verdict
from rlcourse.checks.model import Behaviour, compare_models
from rlcourse.checks.model_difference import first_difference
from rlcourse.checks.packing import unpack
from rlcourse.checks.plain_data import Other, to_json, to_plain_data
from rlcourse.checks.trial import Trial
from rlcourse.mdp import MDP
from rlcourse.messages import say
from rlcourse.worlds.grid import GridWorld

MAX_ROWS = 12


class Entry(NamedTuple):
    """One entry of the answer, beside the right one."""

    label: str
    expected: Any
    actual: Any
    spoils: bool


def explain(verdict: Verdict) -> str:
    """The whole message, as plain text."""
    exercise, attempt = verdict.exercise, verdict.attempt
    headline = say(f"check.{verdict.status}", id=exercise.id, points=exercise.points)
    if verdict.status != "wrong":
        return headline
    named = [mistake.words.say() for mistake in verdict.mistakes]
    if len(named) > 1:
        named = [say("check.several"), *(f"{n}. {text}" for n, text in enumerate(named, 1))]
    parts = [headline, *named]
    if attempt.problem:
        parts.append(say(f"check.{attempt.problem}", id=exercise.id, detail=attempt.detail))
    if attempt.line_number:
        place = say("check.line", function=attempt.function, number=attempt.line_number)
        parts.append(f"{place}\n    {attempt.line}")
    if verdict.case and (attempt.problem in ("", "error") or attempt.timed_out):
        with_rules = bool(attempt.problem) or not exercise.working  # a working has its own rows
        inputs = [f"{name} = {_show(value, with_rules)}" for name, value in verdict.case.items()]
        parts.append(_headed("check.case", "\n".join(inputs)))
    if not attempt.problem:
        parts += _comparison(Trial(exercise, verdict.case, attempt))
    if attempt.printed.strip():
        parts.append(_headed("check.printed", attempt.printed.rstrip()))
    return "\n\n".join(part for part in parts if part)


def _headed(key: str, text: str) -> str:
    return f"{say(key)}\n{indent(text, '    ')}"


def _comparison(trial: Trial) -> list[str]:
    exercise, expected, actual = trial.exercise, trial.expected, trial.answer
    if exercise.cases is None:  # showing the expected value would give the answer away
        return [say("check.you_gave", value=_short(actual))]
    is_spoilt = trial.attempt.changed and not exercise.may_change_input
    changed = [say("check.changed", names=trial.attempt.changed)] if is_spoilt else []
    if trial.right:  # there is nothing to compare
        return [*changed, say("check.result_right")]
    if isinstance(expected, Behaviour):
        if isinstance(actual, Behaviour):
            return [_where_models_part(trial), compare_models(expected, actual)]
        return [say("check.you_gave", value=_short(actual))]
    rows, working, lines = _rows(trial), "", []
    if exercise.working:
        entry = next((i for i, row in enumerate(rows) if row.spoils), 0)
        working = _headed("check.working", exercise.working(entry, *arguments(trial.case)))
    if shape(actual) and isinstance(expected, list) and shape(expected) != shape(actual):
        key = "check.length" if len(shape(expected) + shape(actual)) == 2 else "check.shape"
        lines.append(say(key, expected=shape(expected), actual=shape(actual)))
    if exercise.accepts:
        lines.append(say("check.one_of_many"))
        rows = [row for row in rows if row.spoils] or rows  # the others may differ, and be right
    return [working, "\n".join([*lines, *changed, _side_by_side(rows)])]


def _where_models_part(trial: Trial) -> str:
    """Nothing, if the learner's world was too large to keep, or arrived ill-formed."""
    try:
        [model] = unpack(trial.attempt.world)
        story = trial.exercise.reference(*arguments(trial.case))
        return first_difference(story, model) if is_small_world(model) else ""
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return ""


def _rows(trial: Trial) -> list[Entry]:
    """One row for each entry, marked if it alone would spoil a right answer."""
    expected, actual = trial.expected, trial.answer
    if not shape(expected) or shape(expected)[:1] != shape(actual)[:1] or not expected:
        return [Entry("", expected, actual, False)]
    rows = []
    for i, (wanted, given) in enumerate(zip(expected, actual, strict=True)):
        mixed = Attempt(to_json([*expected[:i], given, *expected[i + 1 :]]))
        spoils = wanted != given and not Trial(trial.exercise, trial.case, mixed).right
        rows.append(Entry(f"[{i}]", wanted, given, spoils))
    return rows


def _side_by_side(rows: list[Entry]) -> str:
    if len(rows) > MAX_ROWS:
        rows = ([row for row in rows if row.spoils] or rows)[:MAX_ROWS]
    width = max(len(_short(row.expected)) for row in rows)
    return "\n".join(
        f"{row.label:>7} "
        + say("check.row", expected=_short(row.expected).ljust(width), actual=_short(row.actual))
        + ("  ←" if row.spoils else "")
        for row in rows
    )


def _show(value: Any, with_rules: bool) -> str:
    """An argument, with a small world spelled out so that the case can be worked by hand."""
    if isinstance(value, GridWorld):
        options = ("slip", "step_reward", "goal_reward", "pit_reward")
        settings = ", ".join(f"{name}={getattr(value, name):g}" for name in options)
        return f"rl.gridworld({list(value.layout)}, {settings})"
    if isinstance(value, MDP):
        is_small = value.n_states * value.n_actions <= MAX_ROWS
        rules = [
            f"    outcomes({s}, {a}) = {_short(to_plain_data(value.outcomes(s, a)))}"
            for s in range(value.n_states if is_small and with_rules else 0)
            for a in range(value.n_actions)
        ]
        return "\n".join([repr(value), *rules])
    data = to_plain_data(value)
    return repr(value) if isinstance(data, Other) else _short(data)


def _short(value: Any) -> str:
    return shorten(repr(_rounded(value)), 300, placeholder=" …")


def _rounded(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_rounded, value))
    if isinstance(value, dict):
        return {key: _rounded(part) for key, part in value.items()}
    return float(f"{value:.7g}") if isinstance(value, float) else value
