"""A drill for practice: it checks the answer, shows the steps on request, and draws new numbers."""

from math import isfinite
from numbers import Integral
from pathlib import Path
from secrets import randbelow

from rlcourse.bank import drills
from rlcourse.checks import examine
from rlcourse.checks.compare import same
from rlcourse.checks.drill import Dice, Drill, Problem, as_answer, plain
from rlcourse.checks.reading import read_typed
from rlcourse.explorers.widget import Json, Widget
from rlcourse.messages import entry, language, say, speaking


class Practice(Widget):
    """`settings` holds the seed, the answer as it was typed, and how many steps to show."""

    script = Path(__file__).with_name("question.js")

    def __init__(self, kinds: list[Drill], seed: int) -> None:
        self.kinds = kinds
        super().__init__(drill_spec(), {"seed": seed, "typed": [], "steps": 0})

    def kind(self, seed: int) -> Drill:
        return Dice(str(seed)).pick(self.kinds)

    def answer(self, settings: Json) -> Json:
        return drill_shown(self.kind(settings["seed"]), settings)

    def problem(self) -> Problem:
        """The question that is now shown."""
        with speaking(self.language):
            return self.kind(self.settings["seed"]).problem(self.settings["seed"])

    def still(self, picture: str | None = None) -> Json:
        """The question alone. `picture` is as in `Problem.html`."""
        with speaking(self.language):
            title, how = self.kind(self.settings["seed"]).title.say(), say("drill.run_to_answer")
        return {
            "text/html": f"<p><b>{title}</b> · <em>{how}</em></p>{self.problem().html(picture)}"
        }

    def __repr__(self) -> str:
        return "<Drill>"


def drill(name: str, seed: int | None = None) -> Practice:
    """A pencil question that checks its answer. The same seed gives the same numbers.

    `name` is one drill's, such as "one_q_value". A lesson's number, "02", or a range of lessons,
    "01-05", mixes their drills.
    """
    if seed is None:
        seed = 1 + randbelow(999_999)
    if not isinstance(seed, Integral) or abs(seed) >= 10**15:  # JavaScript must hold it exactly
        raise ValueError(say("drill.bad_seed", seed=seed))
    return Practice(drills.named(name), int(seed))


def drill_spec() -> Json:
    words = {key: say(f"drill.labels.{key}") for key in entry("drill.labels")}
    return {"kind": "drill", "words": words, "language": language()}


def drill_shown(kind: Drill, settings: Json) -> Json:
    """What question.js shows of a drill with these settings."""
    seed, typed = int(settings["seed"]), settings["typed"]  # a file's text must not reach the HTML
    problem = kind.problem(seed)
    steps = problem.steps_html()
    heading = f'<p><b>{kind.title.say()}</b> <span class="seed">{kind.id}, seed {seed}</span></p>'
    return {
        "name": kind.id,
        "question": heading + problem.html(problem.draw().svg if problem.draw else ""),
        "asks": [{"label": x, "choices": problem.choices.get(x, [])} for x in problem.answer],
        "verdict": _verdict(kind, seed, problem, typed) if typed else None,
        "steps": steps[: settings["steps"]],
        "more_steps": settings["steps"] < len(steps),
    }


def _verdict(kind: Drill, seed: int, problem: Problem, typed: list[str]) -> Json:
    texts = dict(zip(problem.answer, [*typed, *[""] * len(problem.answer)], strict=False))
    given = {label: read_typed(text) for label, text in texts.items()}
    if missing := [label for label, text in texts.items() if not text.strip()]:
        return {"lines": [say("drill.missing", labels=", ".join(missing))]}
    numbers = [label for label in given if label not in problem.choices]
    if unread := [label for label in numbers if not _is_number(given[label])]:
        return {"lines": [say("drill.not_a_number", labels=", ".join(unread))]}
    exercise = kind.exercise(seed)
    verdict = examine(exercise, as_answer(given.values()))
    if verdict.passed:
        return {"right": True, "heading": say("drill.right"), "lines": []}
    named = [mistake for mistake in verdict.mistakes if mistake in exercise.mistakes]
    return {
        "right": False,
        "heading": say("drill.wrong"),
        "lines": [mistake.words.say() for mistake in named] or _pointers(problem, given),
        "mistakes": [mistake.key for mistake in named],
    }


def _is_number(value: object) -> bool:
    return isinstance(value, float) and isfinite(value)


def _pointers(problem: Problem, given: Json) -> list[str]:
    """What can be said of a wrong answer that no known mistake gives."""
    wanted: Json = {label: plain(part) for label, part in problem.answer.items()}
    right = [label for label in wanted if same(wanted[label], given[label])]
    wrong = [label for label in wanted if label not in right]
    numbers = [label for label in wrong if isinstance(wanted[label], float)]
    lines = [say("drill.partly", right=", ".join(right), wrong=", ".join(wrong))] if right else []
    if flipped := [label for label in numbers if same(-wanted[label], given[label])]:
        return [*lines, say("drill.sign", labels=", ".join(flipped))]
    if close := [
        x for x in numbers if given[x] in (round(wanted[x], 1), int(wanted[x] * 100) / 100)
    ]:
        return [*lines, say("drill.close", labels=", ".join(close))]
    return [*lines, say("drill.compare")]
