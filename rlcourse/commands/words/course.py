"""Every text of the course in reading order, and how to write new translations into its files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rlcourse.commands.hand_out import write_whole
from rlcourse.commands.words import in_markdown, in_toml
from rlcourse.commands.words.places import Edit, Place, edited
from rlcourse.messages import COMPLETE_LANGUAGES, fault, parse_toml, say_in_all

NAMES = Path("rlcourse/messages/languages.toml")
"""Each language's own name. A language is in the course once it is there."""


@dataclass(eq=False)
class Text:
    """What a translator corrects at one go. Repeats of it in its file change together."""

    path: Path
    """From the root of the checkout."""
    context: str
    """With the English, this names the text, even after other texts have been added or moved."""
    place: Place
    translation: str
    """Empty if there is none, or just the copy of the English that stands in for one."""
    indices: list[int] = field(default_factory=list)
    """Its places, among those of its file."""

    @property
    def english(self) -> str:
        return self.place.english


class Course:
    """The sources in a checkout, seen in English and one other language."""

    def __init__(self, root: Path, language: str) -> None:
        if not (root / NAMES).is_file() or not (root / "notebooks/src").is_dir():
            raise ValueError(say_in_all("words.no_sources", folder=root))
        self.root, self.language = root, language
        self.sources: dict[Path, str] = {}
        self._given: set[Path] = set()
        known = list(parse_toml(NAMES, self._source(NAMES).removeprefix(in_toml.BOM))["name"])
        self.is_new = language not in known
        self.languages = [*known, language] if self.is_new else known
        self.texts = list(self._in_reading_order())
        self._by_name = {(text.context, text.english): text for text in self.texts}

    def find(self, context: str | None, english: str) -> Text | None:
        return self._by_name.get((context or "", english))

    def line(self, text: Text) -> int:
        return self.sources[text.path].count("\n", 0, text.place.offset) + 1

    def write(self, translations: Mapping[Text, str]) -> None:
        """Put these translations into the sources, and change nothing else."""
        by_file: dict[Path, dict[int, str]] = defaultdict(dict)
        for text, translation in translations.items():
            by_file[text.path] |= dict.fromkeys(text.indices, translation)
        sources = {path: self._rewritten(path, new) for path, new in by_file.items()}
        for path in sorted(sources, key=lambda path: path != NAMES):  # the others rely on it
            write_whole(self.root / path, sources[path].encode())

    def _rewritten(self, path: Path, translations: dict[int, str]) -> str:
        source = self.sources[path]
        places = self._places(path, source)
        slots = [places[index].slot for index in translations]
        source = edited(source, [slot for slot in slots if isinstance(slot, Edit)])
        places, edits = self._places(path, source), []
        for index, new in translations.items():
            start, end = places[index].slot[:2]
            written = in_toml.quoted(new, source[start:end]) if path.suffix == ".toml" else new
            edits.append(Edit(start, end, written))
        return edited(source, edits)

    def _in_reading_order(self) -> Iterator[Text]:
        """The welcome; each lesson, its drills and its exercises; and then all that is left."""
        lessons = self._files("notebooks/src/*.md")
        for lesson in sorted(lessons, key=lambda path: path.stem != "welcome"):
            yield from self._notebook(lesson)
            for path in self._files(f"exercises/src/{lesson.stem}/drills/*.toml"):
                yield from self._unread(path)
            for path in self._files(f"solutions/src/{lesson.name}"):
                yield from self._notebook(path)
        for pattern in (
            "solutions/src/*.md",
            "exercises/src/**/*.toml",
            "rlcourse/messages/*.toml",
        ):
            for path in self._files(pattern):
                yield from self._unread(path)

    def _notebook(self, path: Path) -> list[Text]:
        """A notebook's own texts, and those of each prediction and exercise where it is asked."""
        found = [(text.place.offset, text) for text in self._unread(path)]
        for mark in re.finditer(r'\b(predict|answer)="([\w-]+)"', self.sources[path]):
            folder = "predictions/" if mark[1] == "predict" else ""
            for asked in self._files(f"exercises/src/{path.stem}/{folder}{mark[2]}.toml"):
                found += [(mark.start(), text) for text in self._unread(asked)]
        return [text for _, text in sorted(found, key=lambda pair: pair[0])]

    def _unread(self, path: Path) -> list[Text]:
        """The texts of a file, or none if they have been given already."""
        if path in self._given:
            return []
        self._given.add(path)
        name = path.with_suffix("").as_posix().replace("/src/", "/").removeprefix("rlcourse/")
        texts: dict[tuple[str, str, str], Text] = {}
        seen: Counter[tuple[str, str]] = Counter()
        for index, place in enumerate(self._places(path, self._source(path))):
            part = place.key if place.kind == "message" else place.kind
            context, translation = f"{name}: {part}", place.translation
            if translation == place.english and self.language not in COMPLETE_LANGUAGES:
                translation = ""
            same = (context, place.english, translation)
            if same not in texts:
                seen[context, place.english] += 1
                if (number := seen[context, place.english]) > 1:
                    context += f" {number}"
                texts[same] = Text(path, context, place, translation)
            texts[same].indices.append(index)
        return [text for text in texts.values() if text.english.strip()]

    def _places(self, path: Path, source: str) -> list[Place]:
        if path.suffix == ".md":
            return in_markdown.places(source, self.language, self.languages)
        parse_toml(path, source.removeprefix(in_toml.BOM))  # so that an error names its line
        return in_toml.places(source, self.language)

    def _source(self, path: Path) -> str:
        try:
            self.sources[path] = (self.root / path).read_bytes().decode()  # with its own line ends
        except UnicodeDecodeError:
            raise fault(path, "not_utf8") from None
        return self.sources[path]

    def _files(self, pattern: str) -> list[Path]:
        return sorted(path.relative_to(self.root) for path in self.root.glob(pattern))
