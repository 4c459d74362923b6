"""Extract the attributes that identify a transcript's child from its headers and its path."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from mosaic.corpus.transcript import Transcript

MIN_MINORITY_PROPORTION = 0.25
"""Below this proportion of the recordings, a conflicting value counts as a transcription error."""


def normalize_name(name: str) -> str:
    """Return `name` case-folded, without diacritics or a suffix in parentheses.

    >>> normalize_name("Lucía (Pond)")
    'lucia'
    """
    letters = unicodedata.normalize("NFKD", name.partition(" (")[0].strip().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def get_first_name(name: str) -> str:
    return re.split(r"[_ ]", name)[0] or name


def list_stated_names(transcripts: Sequence[Transcript]) -> list[str]:
    """Return the target child's name from each of `transcripts` that states one."""
    return [transcript.target.name for transcript in transcripts if transcript.target.name]


def find_most_common_name(transcripts: Sequence[Transcript]) -> str:
    name_counts = Counter(list_stated_names(transcripts))
    return max(name_counts, key=lambda name: name_counts[name], default="")


def count_values(transcripts: Sequence[Transcript], attribute: str) -> Counter[str]:
    """Count the non-empty values of `attribute` ("sex", "mother" or "corpus") in `transcripts`."""
    values = (getattr(transcript.target, attribute).casefold() for transcript in transcripts)
    if attribute == "mother":
        values = (get_first_name(name) for name in values)
    return Counter(value for value in values if value)


def have_conflicting_values(
    transcripts: Sequence[Transcript], others: Sequence[Transcript], *attributes: str
) -> bool:
    """Return whether `transcripts` and `others` state disjoint values for any of `attributes`."""
    for attribute in attributes:
        values = set(count_values(transcripts, attribute))
        other_values = set(count_values(others, attribute))
        if values and other_values and values.isdisjoint(other_values):
            return True
    return False


def has_mixed_sexes(transcripts: Sequence[Transcript]) -> bool:
    """Return whether `transcripts` state several sexes, each in `MIN_MINORITY_PROPORTION`."""
    counts = count_values(transcripts, "sex")
    return len(counts) > 1 and min(counts.values()) >= MIN_MINORITY_PROPORTION * counts.total()


def get_directory_name(file: str) -> str:
    """Return the name of the directory or zip that contains `file`, without `.zip`."""
    return re.sub(r"(?i)\.zip\Z", "", PurePosixPath(file).parent.name)


def get_directory_path(transcript: Transcript) -> str:
    """Return the parent path of `transcript`, or "this upload" for a top-level file."""
    return str(PurePosixPath(transcript.file).parent).removeprefix(".") or "this upload"


def get_file_stem(transcript: Transcript) -> str:
    return PurePosixPath(transcript.file).stem


def get_file_prefix(transcript: Transcript) -> str:
    """Return the leading letters or digits of the file name of `transcript`: "barb", or "01"."""
    stem = get_file_stem(transcript).casefold()
    prefix = re.match(r"[^\W\d_]+|\d+", stem)
    return prefix[0] if prefix else stem


def get_series(transcript: Transcript) -> str:
    """Return the file prefix of `transcript` if it is alphabetic, and otherwise ""."""
    prefix = get_file_prefix(transcript)
    return prefix if prefix.isalpha() else ""
