"""Find the texts in a TOML file: each table, at any depth, that has a string `en`."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rlcourse.commands.words.places import Edit, Place

_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
_TOKEN = re.compile(rf"#[^\n]*|=[ \t]*(?P<value>{_STRING})|{_STRING}", re.DOTALL)
_KEY_PART = r"""(?:[\w-]+|"[^"]*"|'[^']*')"""
_KEY = re.compile(
    rf"(?P<before>(?:^|[{{,])\s*)(?P<table>(?:{_KEY_PART}\s*\.\s*)*){_KEY_PART}\s*=\s*$"
)

BOM = "\ufeff"

Span = tuple[int, int]


def places(source: str, language: str) -> list[Place]:
    """Every text in the file, from top to bottom."""
    found = []
    for key, spans in _texts(_with_spans(source), ()):
        english = _value(source, spans["en"])
        translation = _value(source, spans[language]) if language in spans else ""
        slot = spans.get(language) or _new_key(source, max(spans.values()), language)
        found.append(Place("message", english, translation, spans["en"][0], ".".join(key), slot))
    return sorted(found, key=lambda place: place.offset)


def quoted(text: str, replacing: str) -> str:
    """The text as a TOML string, in the quotes of the one that it replaces if they can hold it."""
    quote = replacing[:3] if replacing.startswith(('"""', "'''")) else replacing[0]
    first_break = "\n" if replacing[3:4] in ("\r", "\n") else ""  # which TOML leaves out
    for string in (f"{quote}{first_break}{text}{quote}", f'"""{text}"""'):
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(f"text = {string}") == {"text": text}:
                return string
    return json.dumps(text, ensure_ascii=False)


def _with_spans(source: str) -> dict[str, Any]:
    """The file's tables, with "START END" in place of each string that is a key's value.

    tomllib gives no positions. So it reads a copy of the file, with the spans written in.
    """

    def span(token: re.Match[str]) -> str:
        return f'= "{token.start("value")} {token.end("value")}"' if token["value"] else token[0]

    return tomllib.loads(_TOKEN.sub(span, source).removeprefix(BOM))


def _texts(node: Any, key: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], dict[str, Span]]]:
    """Each text under a table or an array: its key, and the span of each language's string."""
    if isinstance(node, list):
        for item in node:
            yield from _texts(item, key)
    elif isinstance(node, dict):
        if isinstance(node.get("en"), str):
            yield key, {code: _span(node[code]) for code in node if _is_language(code, node)}
        for name, item in node.items():
            yield from _texts(item, (*key, name))


def _is_language(key: str, table: dict[str, Any]) -> bool:
    return len(key) <= 3 and isinstance(table[key], str)


def _span(written: str) -> Span:
    start, end = written.split()
    return int(start), int(end)


def _value(source: str, span: Span) -> str:
    return tomllib.loads(f"text = {source[slice(*span)]}")["text"]


def _new_key(source: str, last: Span, language: str) -> Edit:
    """Add a language after a table's last string, laid out as that one is."""
    start, end = last
    key = _KEY.search(source[source.rfind("\n", 0, start) + 1 : start])
    assert key
    pair = f'{key["table"]}{language} = ""'
    if key["before"].strip():  # in an inline table
        return Edit(end, end, f", {pair}")
    end += len(re.split(r"[\r\n]", source[end:], maxsplit=1)[0])  # past any comment
    return Edit(end, end, f"\n{key['before']}{pair}")
