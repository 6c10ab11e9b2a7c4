"""Every message exists in every language, with the same blanks."""

import re
from pathlib import Path

import rlcourse
from rlcourse.messages import LANGUAGES, entry, load
from rlcourse.paths import SOURCES

PACKAGE = Path(rlcourse.__file__).parent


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


def test_no_text_is_written_in_python():
    """A translator could not reach it: `rlcourse words` reads only Markdown and TOML."""
    paths = [*PACKAGE.rglob("*.py"), *SOURCES.rglob("*.py")]
    assert len(paths) > 200
    written = re.compile(r"""\bbn"?\s*[=:]\s*\(?\s*f?["'].*[অ-হ]""")
    assert [path for path in paths if written.search(path.read_text(encoding="utf-8"))] == []
