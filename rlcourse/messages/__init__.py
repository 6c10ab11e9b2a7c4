"""Everything that a learner reads, in every language of the course.

The words live in the TOML files beside this one, each message next to its translations.
The key "model.bad_gamma" is the table [bad_gamma] of model.toml.
"""

import re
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


def fault(path: Path, key: str, /, line: str = "", **blanks: object) -> ValueError:
    """The error for a file of the course that is at fault. `key` is in authoring.toml."""
    shown = f"\n    {line.strip()}" if line else ""
    return ValueError(f"{path}: {say_in_all(f'authoring.{key}', **blanks)}{shown}")


def read_text(path: Path) -> str:
    """A file of the course, without the byte order mark that Notepad may have added."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise fault(path, "not_utf8") from None


@cache
def load(path: Path) -> dict[str, Any]:
    """A TOML file of texts: one of the catalogues here, or a question in exercises/src/."""
    tables = parse_toml(path, read_text(path))
    _fill_with_english(tables)
    return tables


def parse_toml(path: Path, text: str) -> dict[str, Any]:
    """The tables in a file's text. An error shows the line at fault, and its likely cause."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        if path == _FOLDER / "authoring.toml":  # which has the words for the error
            raise
        number = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1] if number else ""
        unquoted = re.sub(r'"[^"]*"|#.*', "", line)
        cause = "not_toml"
        if re.search("[“”‘’]", unquoted):
            cause = "straight_quotes"
        elif re.search(r'=[^"]*[০-৯]', unquoted.partition('"')[0]):
            cause = "latin_digits"
        raise fault(path, cause, f"{number[1]}: {line}" if number else "", error=error) from None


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
