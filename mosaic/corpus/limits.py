"""Size limits on loaded files."""

from dataclasses import dataclass

from mosaic.errors import MosaicError

MB = 1_000_000
MAX_CHARACTERS_PER_WORD = 40  # allows for markup, but bounds a line that has no spaces

_MESSAGE_BY_LIMIT = {
    "upload_mb": "larger than the limit of {:,} MB. Give fewer or smaller files",
    "unpacked_mb": "unpacks to more than the limit of {:,} MB. Give fewer children at a time",
    "files": "more than the limit of {:,} files. Give fewer children at a time",
    "nesting": "zips are nested deeper than the limit of {:,}. Unpack it first",
    "utterance_words": "an utterance is longer than the limit of {:,} words. Put one on each line",
    "utterances": "more than the limit of {:,} utterances in all. Give fewer children at a time",
    "lines": "more than the limit of {:,} lines in one file. Remove the empty ones",
    "words": "more than the limit of {:,} words in all. Give fewer children at a time",
}


class LimitError(MosaicError):
    """A limit is exceeded. This aborts the whole load, whereas a `ReadError` skips one file."""


@dataclass(frozen=True)
class Limits:
    """The maximum sizes for one load."""

    upload_mb: int
    """Bounds the total of all uploads, and each file, compressed or not."""
    unpacked_mb: int
    files: int
    nesting: int
    """The depth of zips: 1 for a zip, and 2 for a zip in a zip."""
    utterance_words: int
    utterances: int
    words: int
    """The network can add a node for each word, so this bounds the model's memory."""

    @property
    def lines(self) -> int:
        """The maximum per file, which allows for dependent tiers but bounds blank lines."""
        return 10 * self.utterances

    def check(self, limit_name: str, value: float, file: str) -> None:
        """Raise a `LimitError` that names `file` if `value` exceeds the attribute `limit_name`."""
        maximum = getattr(self, limit_name)
        if value > maximum:
            raise LimitError(f"{file}: {_MESSAGE_BY_LIMIT[limit_name].format(maximum)}.")

    def check_utterance(self, utterance: str, file: str) -> None:
        """Raise `LimitError` if `utterance` has too many characters or words."""
        self.check("utterance_words", len(utterance) / MAX_CHARACTERS_PER_WORD, file)
        self.check("utterance_words", len(utterance.split()), file)


LAPTOP = Limits(
    upload_mb=150,
    unpacked_mb=300,
    files=10_000,
    nesting=3,
    utterance_words=1_000,
    utterances=2_000_000,
    words=8_000_000,
)
HOSTED = Limits(
    upload_mb=30,
    unpacked_mb=30,
    files=500,
    nesting=2,
    utterance_words=200,
    utterances=200_000,
    words=800_000,
)
