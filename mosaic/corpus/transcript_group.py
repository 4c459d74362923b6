"""The transcripts that are assigned to one child, and their chronological order."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from mosaic.corpus.ages import find_outlier_age, format_age
from mosaic.corpus.child_metadata import (
    find_most_common_name,
    get_file_stem,
    get_first_name,
    list_stated_names,
    normalize_name,
)
from mosaic.corpus.transcript import Transcript
from mosaic.formatting import format_count

GROUPING_HINT = "If that is wrong, choose how to group the recordings (--group-by)."

_NUMBER_PADDING_WIDTH = 20


@dataclass
class TranscriptGroup:
    """The transcripts that are assigned to one child."""

    name: str
    transcripts: list[Transcript]
    name_is_stated: bool = False
    """Whether `name` comes from the headers, and not from a directory or a file name."""
    cautions: list[str] = field(default_factory=list)
    exclusive_directory: str = ""
    """A directory whose other groups must not be merged with this one."""

    @classmethod
    def from_transcripts(cls, transcripts: list[Transcript], fallback_name: str = "") -> Self:
        """Name the group by the headers' majority, or else `fallback_name` or its first file."""
        names = list_stated_names(transcripts)
        first_name_counts = Counter(normalize_name(get_first_name(name)) for name in names)
        if names and 2 * max(first_name_counts.values()) > len(names):
            name = find_most_common_name(transcripts)
            if len(set(names)) > 1:
                name = get_first_name(name)
            return cls(name, transcripts, name_is_stated=True)
        return cls(fallback_name or get_file_stem(transcripts[0]), transcripts)


def partition_by[T](items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    """Return a list of `items` for each value of `key`, in order of first occurrence.

    >>> partition_by(["he", "she", "it"], len)
    [['he', 'it'], ['she']]
    """
    parts = defaultdict(list)
    for item in items:
        parts[key(item)].append(item)
    return list(parts.values())


def get_age_sort_key(transcript: Transcript) -> tuple[bool, float, str, str]:
    """Return a key that sorts by age, with unknown ages last, and then by name."""
    age = transcript.target.age
    return age is None, age or 0, get_name_sort_key(transcript), transcript.file


def get_name_sort_key(transcript: Transcript) -> str:
    """Return a natural sort key for `transcript.name`, in which 2 precedes 10."""
    name = transcript.name.casefold()
    return re.sub(r"\d+", lambda digits: digits[0].zfill(_NUMBER_PADDING_WIDTH), name)


def list_known_ages(transcripts: Iterable[Transcript]) -> list[float]:
    ages = (transcript.target.age for transcript in transcripts)
    return [age for age in ages if age is not None]


def sort_transcripts(
    child_name: str, transcripts: Sequence[Transcript]
) -> tuple[list[Transcript], list[str]]:
    """Return one child's `transcripts` in training order, and cautions about their ages."""
    cautions = _clear_outlier_age(child_name, transcripts)
    ordered = sorted(transcripts, key=get_age_sort_key)
    undated_files = [transcript.file for transcript in ordered if transcript.target.age is None]
    if 0 < len(undated_files) < len(ordered):
        ordered_by_name = sorted(ordered, key=get_name_sort_key)
        ages = list_known_ages(ordered_by_name)
        if len(ages) > 1 and ages == sorted(ages):
            ordered = ordered_by_name
            ordering = "are ordered by file name"
        else:
            ordering = "come last"
        cautions.append(
            f"{child_name} has {format_count(len(undated_files), 'recording')} with no age, such "
            f"as {undated_files[0]}. Those {ordering}, and the halves are by number of "
            "recordings, not by age."
        )
    return ordered, cautions


def _clear_outlier_age(child_name: str, transcripts: Sequence[Transcript]) -> list[str]:
    """Set an outlier age in `transcripts` to None, and return a caution for each file with it."""
    outlier_age = find_outlier_age(list_known_ages(transcripts))
    if outlier_age is None:
        return []
    cautions = []
    for transcript in transcripts:
        if transcript.target.age == outlier_age:
            transcript.target = transcript.target._replace(age=None)
            cautions.append(
                f"{transcript.file} gives {child_name}'s age as {format_age(outlier_age)}, an "
                "outlier, so it is not used. Correct it, or check that this is the same child."
            )
    return cautions
