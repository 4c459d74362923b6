"""One loaded recording, with its lines stored by column."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from itertools import compress
from typing import NamedTuple, Self

from mosaic.corpus.speakers import CHILD, Person
from mosaic.corpus.transcript import Line, Transcript


class LineColumns(NamedTuple):
    """A column for each field of `Line`. This uses far less memory than a tuple per line."""

    speakers: tuple[str, ...]
    raw: tuple[str, ...]
    words: tuple[str, ...]
    tags: tuple[str, ...]
    marks: tuple[str, ...]


@dataclass
class Recording:
    """One transcript of a `Child`, with its speakers labelled."""

    name: str
    location: str
    """The file's path, with the transcript id if the file contains several."""
    age: float | None
    """The child's age in months."""
    columns: LineColumns = field(repr=False)

    @classmethod
    def from_transcript(cls, transcript: Transcript, labels: Mapping[Person, str]) -> Self:
        """Return `transcript` with each speaker replaced by its value in `labels`."""
        people, raw, words, tags, marks = zip(*transcript.lines, strict=True)  # transpose
        speakers = tuple([labels[person] for person in people])
        columns = LineColumns(speakers, raw, words, tags, marks)
        return cls(transcript.name, transcript.location, transcript.target.age, columns)

    @property
    def lines(self) -> list[Line]:
        return list(map(Line, *self.columns, strict=True))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the lines and of which are the child's, independent of the file name.

        It keys data in browser storage, so it must not change.
        """
        lines = zip(self.columns.speakers, self.columns.raw, strict=True)
        text = "\n".join(f"{speaker == CHILD} {raw}" for speaker, raw in lines)
        return sha256(text.encode()).hexdigest()[:16]

    def select_lines(self, speakers: Iterable[str]) -> list[Line]:
        """Return the lines that have words and whose speaker's label is in `speakers`."""
        labels = set(speakers)
        lines = zip(self.columns.speakers, self.columns.words, strict=True)
        mask = [words and speaker in labels for speaker, words in lines]
        columns = [compress(column, mask) for column in self.columns]
        return list(map(Line, *columns, strict=True))
