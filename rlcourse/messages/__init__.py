"""Everything that a learner reads, in every language of the course.

The words live in the TOML files beside this one, each message next to its translations.
The key "model.bad_gamma" is the table [bad_gamma] of model.toml.
"""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent

LANGUAGE_NAMES: dict[str, str] = tomllib.loads(
    (_FOLDER / "languages.toml").read_text(encoding="utf-8-sig")
)["name"]
LANGUAGES = tuple(LANGUAGE_NAMES)
COMPLETE_LANGUAGES = ("en", "bn")
"""Every text is written in these. In any other language, English stands in for a missing text."""

_language = "en"


def language() -> str:
    """The language that messages are now written in."""
    return _language


def use_language(code: str) -> None:
    """Write all later messages in this language."""
    global _language
    if code not in LANGUAGES:
        raise ValueError(say_in_all("notebook.unknown_language", code=code, known=LANGUAGES))
    _language = code


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Use another language inside a `with` block."""
    before = _language
    use_language(code)
    try:
        yield
    finally:
        use_language(before)


class Words:
    """One text, in each language that has it."""

    def __init__(self, **by_language: str) -> None:
        self.by_language = by_language

    def say(self, **blanks: object) -> str:
        """The message in the present language, or else in the first that it has."""
        text = self.by_language.get(_language) or next(iter(self.by_language.values()))
        return text.format(**blanks) if blanks else text


def as_words(words: Words | str) -> Words:
    """A plain string stands for itself in every language."""
    return words if isinstance(words, Words) else Words(**dict.fromkeys(LANGUAGES, words))


def message(key: str) -> Words:
    """The message with this key, to be said later."""
    return Words(**entry(key))


def say(key: str, /, **blanks: object) -> str:
    """The message with this key, with its {blanks} filled in."""
    return message(key).say(**blanks)


def say_in_all(key: str, /, **blanks: object) -> str:
    """The message once in each language, for a reader who has not chosen one."""
    texts = dict.fromkeys(entry(key)[code] for code in LANGUAGES)
    return "\n".join(text.format(**blanks) for text in texts)


def entry(key: str) -> Any:
    """Whatever the catalogue holds under a dotted key."""
    topic, *path = key.split(".")
    found = load(_FOLDER / f"{topic}.toml")
    for name in path:
        found = found[name]
    return found


@cache
def load(path: Path) -> dict[str, Any]:
    """A TOML file of texts: one of the catalogues here, or a question in exercises/src/."""
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"{path}: it is not TOML in UTF-8: {error}") from None
    _fill_with_english(tables)
    return tables


def _fill_with_english(node: Any) -> None:
    """Give each text under a table or an array its English, in the languages that lack it."""
    if isinstance(node, dict):
        if isinstance(node.get("en"), str):
            for code in LANGUAGES[len(COMPLETE_LANGUAGES) :]:
                node.setdefault(code, node["en"])
        node = list(node.values())
    if isinstance(node, list):
        for item in node:
            _fill_with_english(item)
