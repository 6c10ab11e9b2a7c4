"""Every message exists in every language, with the same blanks."""

import ast
import re
from pathlib import Path

import pytest

import rlcourse
from rlcourse.messages import LANGUAGES, entry, load
from rlcourse.paths import SOURCES

PACKAGE = Path(rlcourse.__file__).parent
WITH_WORDS = [path for path in sorted(PACKAGE.rglob("*.py")) if b"en=" in path.read_bytes()]


def texts(data, key):
    """Each table that holds a text, at any depth, as a dictionary of its languages."""
    if isinstance(data, dict) and isinstance(data.get("en"), str):
        yield key, {code: data.get(code, "") for code in ("en", "bn")}
    elif isinstance(data, dict | list):
        for name, part in data.items() if isinstance(data, dict) else enumerate(data):
            yield from texts(part, f"{key}.{name}")


def test_each_text_has_its_twin():
    paths = [*PACKAGE.glob("messages/*.toml"), *SOURCES.rglob("*.toml")]
    found = [text for path in paths for text in texts(load(path), path.stem)]
    assert len(found) > 1500
    for key, text in found:
        english, bengali = (set(re.findall(r"{([a-zA-Z_]\w*)[}:!]", t)) for t in text.values())
        assert text["bn"] and english == bengali, key
        if len(re.findall("[a-z]{2,}", re.sub("{.*?}", "", text["en"]))) > 4:
            assert re.search("[অ-হ]", text["bn"]), key


def test_every_key_in_the_code_is_in_a_catalogue():
    code = "".join(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    keys = set(
        re.findall(
            r'(?<!source\.)\b(?:say|say_in_all|tell|message|from_message)\(\s*"([\w.]+)"', code
        )
    )
    assert len(keys) > 50
    for key in keys:
        assert set(entry(key)) == set(LANGUAGES)


@pytest.mark.parametrize("path", WITH_WORDS, ids=lambda path: path.stem)
def test_words_in_the_code_have_every_language(path):
    for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        given = {keyword.arg: keyword.value for keyword in getattr(call, "keywords", [])}
        if isinstance(given.get("en"), ast.Constant):
            place = f"{path.relative_to(PACKAGE)}, line {call.lineno}"
            assert set(LANGUAGES) <= set(given), place
            blanks = [set(re.findall(r"{(\w+)", ast.unparse(given[code]))) for code in LANGUAGES]
            assert all(found == blanks[0] for found in blanks), place
