"""What a new master starts with: a word to its author, and a sample of each kind of question."""

import json
from collections.abc import Sequence
from string import Template
from typing import NamedTuple

from rlcourse.commands.homework.course_text import Piece, in_each
from rlcourse.messages import entry

HOW_TO = """**PRIVATE: students never see this cell, or any other that starts with that word.**

This is a master. Each question is a text, followed by a code cell that calls `rl.ask`. Students \
get an empty answer cell in place of that code cell, so keep your answers there. They get every \
other cell. If one of those has data that an answer uses, start it with the line `# GIVEN`. \
Edit the texts and the points, and run a cell to test its question.

- To make the handout: `rlcourse assign {name}.ipynb --out handout`
- To grade: `rlcourse grade submissions.zip --out results --master {name}.ipynb`"""


class Sample(NamedTuple):
    """A sample question. Its words are under `sample` in messages/homework.toml."""

    id: str
    code: str
    wrong: str = ""
    """The code of its one mistake."""


SAMPLES = {
    "function": Sample(
        "fixed_pay",
        """def $id(reward, gamma, moves):
    return sum(reward * gamma**t for t in range(moves))


rl.ask.function(
    $id,
    points=3,
    cases=[(1, 0.5, 2), (10, 0.9, 3)],
    hidden=lambda rng: [(rng.integers(2, 99), 0.8, moves) for moves in range(6)],
    hints=[$hint],
    mistakes=$mistakes,
)""",
        "lambda r, g, n: g * $id(r, g, n)",
    ),
    "value": Sample(
        "patient_gamma",
        """rl.ask.value(
    "$id",
    (4 / 25) ** 0.5,
    points=2,
    hints=[$hint],
    mistakes=$mistakes,
)""",
        "4 / 25",
    ),
    "written": Sample("why_discount", 'rl.ask.written("$id", points=4)'),
}


def sample_cells(kind: str, languages: Sequence[str], suffix: str) -> list[Piece]:
    """The text and the code of the sample of this kind, with `suffix` after its id."""
    sample, key = SAMPLES[kind], f"homework.sample.{kind}"
    name = sample.id + suffix
    blanks = {"id": name}
    if sample.wrong:
        words, wrong = _as_code(f"{key}.mistake", languages), sample.wrong.replace("$id", name)
        blanks["hint"] = _as_code(f"{key}.hint", languages)
        blanks["mistakes"] = f"[({words}, {wrong})]" if languages[1:] else f"{{{words}: {wrong}}}"
    text = in_each(f"{key}.text", languages, id=name)
    return [Piece("markdown", text), Piece("code", Template(sample.code).substitute(blanks))]


def _as_code(key: str, languages: Sequence[str]) -> str:
    """A message as an instructor would type it: a string, or a dictionary of them."""
    texts = {code: entry(key)[code] for code in languages}
    return json.dumps(texts if languages[1:] else texts[languages[0]], ensure_ascii=False)
