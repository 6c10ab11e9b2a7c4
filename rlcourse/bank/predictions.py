"""Find the predictions. Each is predictions/NAME.toml in a lesson's folder."""

import re
from dataclasses import dataclass
from pathlib import Path

from rlcourse.bank.source import Source, is_number
from rlcourse.messages import Words
from rlcourse.paths import SOURCES


@dataclass(frozen=True)
class Answer:
    """An answer that has a reply of its own."""

    value: float | str
    """A number, or the key of a choice."""
    within: float
    reply: Words
    mistake: str = ""
    """The mistake's key, or nothing for the right answer."""


@dataclass(frozen=True)
class Prediction:
    """A question that a lesson asks before it shows the answer."""

    question: Words
    answers: list[Answer]
    """For a choice, they are in the order of the choices."""
    choices: dict[str, Words]
    """Empty where the answer is a number."""
    otherwise: Words | None
    """The reply to any other number."""


def find(name: str) -> Prediction | None:
    """The prediction called "lesson/name", if the course has one."""
    path = path_of(name)
    return read(path) if re.fullmatch(r"[\w-]+/[\w-]+", name) and path.exists() else None


def path_of(name: str) -> Path:
    """The file that a prediction called "lesson/name" would have."""
    lesson, _, own_name = name.partition("/")
    return SOURCES / lesson / "predictions" / f"{own_name}.toml"


def read(path: Path) -> Prediction:
    """Read a prediction's file, and refuse a malformed one with its cause."""
    source = Source.of(path)
    table, keys = source.table, list(source.tables("choices"))
    known = {"answer": object, "question": dict, "why": dict, "mistakes": dict}
    own = {"choices": dict} if keys else {"within": int | float, "otherwise": dict}
    source.require_keys(table, path.name, known | own)
    source.require("answer" in table, "needs_answer")

    why = source.words(table.get("why"), "[why]")
    answers = [Answer(table["answer"], table.get("within", 0), why)]
    for key, mistake in source.mistakes.items():
        source.require(mistake.wrong, "part_lacks", where=f"[mistakes.{key}]", part="wrong = [...]")
        within = table["mistakes"][key].get("within", 0)
        answers += [Answer(value, within, mistake.words, key) for value in mistake.wrong]

    if keys:
        values = sorted(str(answer.value) for answer in answers)
        source.require(len(keys) > 1, "two_choices")
        source.require(values == sorted(keys), "each_choice")
        answers.sort(key=lambda answer: keys.index(str(answer.value)))
    else:
        for answer in answers:
            source.require(is_number(answer.value), "quoted_number", value=answer.value)
        source.require(answers[0].within >= 0, "within_negative", where=path.name)
        ranges = {(answer.value, answer.within) for answer in answers}
        source.require(len(ranges) == len(answers), "same_answers")

    prediction = Prediction(
        source.words(table.get("question"), "[question]"),
        answers,
        {key: source.words(table["choices"][key], f"[choices.{key}]") for key in keys},
        None if keys else source.words(table.get("otherwise"), "[otherwise]"),
    )
    _require_plain_text(source, prediction)
    return prediction


def _require_plain_text(source: Source, prediction: Prediction) -> None:
    """The widget shows `code`, and no other mark-up."""
    texts = [prediction.question, prediction.otherwise, *prediction.choices.values()]
    for words in filter(None, [*texts, *(answer.reply for answer in prediction.answers)]):
        for text in words.by_language.values():
            source.require(text.count("`") % 2 == 0, "open_code", text=text)
            tex = re.search(r"\$.+\$|\\[a-zA-Z]", re.sub("`.*?`", "", text))
            source.require(not tex, "no_tex", text=text)
