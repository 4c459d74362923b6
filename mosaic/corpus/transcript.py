"""The format-independent representation of a parsed transcript."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from mosaic.corpus.speakers import Person
from mosaic.corpus.tokenizer import (
    FOREIGN,
    get_drop_reason,
    is_question,
    is_repeated,
    strip_vocative,
)

QUESTION = "question"
REPEATED = "imitation"


class TargetChild(NamedTuple):
    """A transcript's metadata about its target child. Every field is optional."""

    name: str = ""
    age: float | None = None
    """In months."""
    sex: str = ""
    mother: str = ""
    corpus: str = ""
    child_id: str = ""
    """The child's id in childes-db."""
    is_secondary: bool = False
    """Whether the recording has another child as its primary target."""


class Line[Speaker = str](NamedTuple):
    """One utterance of one speaker."""

    speaker: Speaker
    """A label, such as "Mother". In a `Transcript`, which has no labels yet, it is a `Person`."""
    raw: str
    """The utterance as transcribed."""
    words: str
    """The tokenized utterance; empty if it is dropped."""
    tags: str = ""
    """The `%mor` tier, or the `part_of_speech` cell."""
    mark: str = ""
    """`QUESTION`, `REPEATED` or `FOREIGN`, if metadata outside `raw` indicates it."""

    @property
    def is_question(self) -> bool:
        return self.mark == QUESTION or is_question(self.raw)

    @property
    def is_repeated(self) -> bool:
        """Whether the transcriber marked the line as an imitation or a routine."""
        return self.mark == REPEATED or is_repeated(self.raw)

    def strip_vocative(self, names: Collection[str]) -> Line[Speaker]:
        """Return the line without an initial vocative that consists of words in `names`."""
        words = strip_vocative(self.raw, self.words, names)
        return self if words is self.words else self._replace(words=words)

    def get_drop_reason(self, language: str) -> str:
        """Return why the line has no words, in a corpus in `language`."""
        return FOREIGN if self.mark == FOREIGN else get_drop_reason(self.raw, language)


@dataclass
class Transcript:
    """One recording of one target child, before transcripts are grouped by child."""

    file: str
    name: str
    target: TargetChild = field(default_factory=TargetChild)
    language: str = ""
    synthetic: bool = False
    lines: list[Line[Person]] = field(default_factory=list)
    transcript_id: str = ""
    """The id in childes-db; empty unless every line has a position."""
    positions: list[float] = field(default_factory=list)
    """Each line's position in the recording, as childes-db numbers it."""
    cautions: list[str] = field(default_factory=list)
    second_language: str = ""
    version_2_words: dict[tuple[str, str], str] = field(default_factory=dict)
    """Maps an export line's (`raw`, `words`) to its words in reading version 2, if they differ."""

    @property
    def location(self) -> str:
        """The file's path, with the transcript id if the file contains several."""
        return str(PurePosixPath(self.file).with_name(self.name.replace("/", "-")))

    @property
    def people(self) -> list[Person]:
        """The distinct speakers, in order of first utterance."""
        return list(dict.fromkeys(line.speaker for line in self.lines))
