"""Group the transcripts of a single directory by child.

A series is the set of files whose names start with the same letters. Namesakes share a first name.
"""

import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from itertools import chain, combinations, pairwise

from mosaic.corpus.child_metadata import (
    find_most_common_name,
    get_directory_name,
    get_directory_path,
    get_file_prefix,
    get_first_name,
    get_series,
    has_mixed_sexes,
    have_conflicting_values,
    normalize_name,
)
from mosaic.corpus.transcript import Transcript
from mosaic.corpus.transcript_group import (
    GROUPING_HINT,
    TranscriptGroup,
    get_name_sort_key,
    list_known_ages,
    partition_by,
)
from mosaic.formatting import join_names

_MIN_SPELLING_SIMILARITY = 0.75  # difflib's ratio between two spellings of one name
# With this many distinct names, in this proportion of the files, each file is a different child.
_MIN_CROSS_SECTIONAL_NAME_COUNT = 10
_MIN_CROSS_SECTIONAL_NAME_PROPORTION = 0.9
_NAME_PREFIX_LENGTH = 3  # the letters that a file name must share with a child's name
_SITUATION_SERIES = re.compile(
    r"mot|mother|mum|mom|fat|father|dad|inv|home|lab|school|play|toys?|books?|meal|dinner|bath"
)


def group_within_directory(transcripts: list[Transcript]) -> list[TranscriptGroup]:
    """Return a group for each child in `transcripts`, which are all in one directory."""
    by_first_name, caution_by_id = _partition_by_first_name(transcripts)
    unnamed = by_first_name.pop("", [])
    groups = _build_named_groups(list(by_first_name.values()), transcripts)
    primary_groups = [group for group in groups if not group.transcripts[0].target.is_secondary]
    groups += _assign_unnamed(unnamed, primary_groups)
    for group in groups:
        for transcript in group.transcripts:
            if id(transcript) in caution_by_id:
                group.cautions.append(caution_by_id[id(transcript)])
        series = sorted(_collect_series(group.transcripts) - {""})
        if len(series) > 1 and (len(primary_groups) > 1 or not group.name_is_stated):
            group.cautions.append(
                f"{group.name} is taken to be one child, though the file names have several "
                f"prefixes ({join_names(series, 4)}). {GROUPING_HINT}"
            )
    return groups


def _partition_by_first_name(
    transcripts: list[Transcript],
) -> tuple[dict[str, list[Transcript]], dict[int, str]]:
    """Return `transcripts` by normalized first name, and cautions by `id(transcript)`.

    A file name that starts with a child's name overrides the header, with a caution.
    """
    name_by_prefix = _map_prefixes_to_names(transcripts)
    by_first_name = defaultdict(list)
    caution_by_id = {}
    for transcript in transcripts:
        name = stated_name = get_first_name(transcript.target.name)
        prefix = get_file_prefix(transcript)
        if not transcript.target.is_secondary:
            name = name_by_prefix.get(prefix, stated_name)
        if stated_name and normalize_name(stated_name) != normalize_name(name):
            caution_by_id[id(transcript)] = (
                f"{transcript.file} names {stated_name}, but it is taken to be {name}'s, like the "
                f"other files whose names start with “{prefix}”. {GROUPING_HINT}"
            )
        by_first_name[normalize_name(name)].append(transcript)
    return by_first_name, caution_by_id


def _map_prefixes_to_names(transcripts: list[Transcript]) -> dict[str, str]:
    """Map each file prefix to its files' majority name, if they match: {"barb": "Barbara"}."""
    named = [
        transcript
        for transcript in transcripts
        if transcript.target.name and not transcript.target.is_secondary
    ]
    name_by_prefix = {}
    for part in partition_by(named, get_file_prefix):
        prefix = get_file_prefix(part[0])
        name_counts = Counter(get_first_name(transcript.target.name) for transcript in part)
        [(name, count)] = name_counts.most_common(1)
        matches_prefix = name.casefold()[:_NAME_PREFIX_LENGTH] == prefix[:_NAME_PREFIX_LENGTH]
        if 2 * count > len(part) and matches_prefix:
            name_by_prefix[prefix] = name
    return name_by_prefix


def _build_named_groups(
    by_first_name: list[list[Transcript]], all_transcripts: list[Transcript]
) -> list[TranscriptGroup]:
    """Return the groups for `by_first_name`, given `all_transcripts` of the directory."""
    # In a cross-sectional corpus, two files with the same first name are two children.
    full_names = {transcript.target.name for transcript in all_transcripts}
    is_cross_sectional = len(full_names) >= max(
        _MIN_CROSS_SECTIONAL_NAME_COUNT, _MIN_CROSS_SECTIONAL_NAME_PROPORTION * len(all_transcripts)
    )
    groups = []
    for namesakes in _merge_misspellings(by_first_name):
        if is_cross_sectional:
            for part in partition_by(namesakes, get_file_prefix):
                group = TranscriptGroup.from_transcripts(part)
                group.exclusive_directory = get_directory_path(all_transcripts[0])
                groups.append(group)
        else:
            groups += map(TranscriptGroup.from_transcripts, _split_namesakes(namesakes))
    return groups


def _merge_misspellings(by_first_name: list[list[Transcript]]) -> list[list[Transcript]]:
    merged: list[list[Transcript]] = []
    for transcripts in sorted(by_first_name, key=len, reverse=True):
        for majority in merged:
            if _is_misspelling(transcripts, majority):
                majority.extend(transcripts)
                break
        else:
            merged.append(transcripts)
    return merged


def _is_misspelling(minority: list[Transcript], majority: list[Transcript]) -> bool:
    """Return whether `minority` has a name similar to that of `majority`, and no conflicts."""
    if 2 * len(minority) > len(majority):
        return False
    if minority[0].target.is_secondary != majority[0].target.is_secondary:
        return False
    minority_name = normalize_name(get_first_name(find_most_common_name(minority)))
    majority_name = normalize_name(get_first_name(find_most_common_name(majority)))
    return (
        SequenceMatcher(None, minority_name, majority_name).ratio() >= _MIN_SPELLING_SIMILARITY
        and _collect_series(minority) <= _collect_series(majority)
        and not have_conflicting_values(minority, majority, "sex", "mother")
        and _count_age_decreases(minority + majority) <= _count_age_decreases(majority)
    )


def _count_age_decreases(transcripts: list[Transcript]) -> int:
    """Count the `transcripts` whose age is below that of the previous one in file name order."""
    ages = list_known_ages(sorted(transcripts, key=get_name_sort_key))
    return sum(later < earlier for earlier, later in pairwise(ages))


def _split_namesakes(namesakes: list[Transcript]) -> list[list[Transcript]]:
    """Partition `namesakes` by sex if the sexes are mixed, and otherwise by surname."""
    if has_mixed_sexes(namesakes):
        return partition_by(namesakes, lambda transcript: transcript.target.sex)
    # Files with the same prefix stay together, however they spell the surname.
    by_prefix = partition_by(namesakes, get_file_prefix)
    return [list(chain.from_iterable(parts)) for parts in partition_by(by_prefix, _get_surname)]


def _get_surname(transcripts: list[Transcript]) -> str:
    _, _, surname = normalize_name(find_most_common_name(transcripts)).partition("_")
    return surname


def _assign_unnamed(
    unnamed: list[Transcript], named_groups: list[TranscriptGroup]
) -> list[TranscriptGroup]:
    """Add `unnamed` transcripts to `named_groups` where possible; return groups for the rest."""
    unnamed = _assign_by_series(unnamed, named_groups)
    if not unnamed:
        return []
    if len(named_groups) == 1 and not _find_split_reason(named_groups[0].transcripts + unnamed):
        named_groups[0].transcripts += unnamed
        return []
    reason = _find_split_reason(unnamed)
    # In a directory with named children, a separate series belongs to a different child.
    if not reason and named_groups and all(map(get_series, unnamed)):
        reason = "are not in any named child's series"
    if not reason:
        return [TranscriptGroup.from_transcripts(unnamed, get_directory_name(unnamed[0].file))]
    caution = (
        f"The recordings in {get_directory_path(unnamed[0])} name no child and {reason}, so they "
        f"are grouped by file name prefix. {GROUPING_HINT}"
    )
    return [
        TranscriptGroup(get_file_prefix(part[0]), part, cautions=[caution])
        for part in partition_by(unnamed, get_file_prefix)
    ]


def _assign_by_series(
    unnamed: list[Transcript], named_groups: list[TranscriptGroup]
) -> list[Transcript]:
    """Add each of `unnamed` to the only group that has its series, and return the unassigned."""
    groups_by_series = defaultdict(list)
    for group in named_groups:
        for series in _collect_series(group.transcripts) - {""}:
            groups_by_series[series].append(group)
    unassigned = []
    for transcript in unnamed:
        groups = groups_by_series[get_series(transcript)]
        if len(groups) == 1 and not have_conflicting_values(
            [transcript], groups[0].transcripts, "sex", "mother"
        ):
            groups[0].transcripts.append(transcript)
        else:
            unassigned.append(transcript)
    return unassigned


def _find_split_reason(transcripts: list[Transcript]) -> str:
    """Return a verb phrase for the evidence that `transcripts` are of several children, or ""."""
    if has_mixed_sexes(transcripts):
        return "are of both sexes"
    age_ranges = []
    for part in partition_by(transcripts, get_series):
        series = get_series(part[0])
        ages = set(list_known_ages(part))
        if len(ages) > 1 and series and not _SITUATION_SERIES.fullmatch(series):
            age_ranges.append((min(ages), max(ages)))
    for (start, end), (other_start, other_end) in combinations(age_ranges, 2):
        if start < other_end and other_start < end:
            return "form several series with overlapping ages"
    return ""


def _collect_series(transcripts: list[Transcript]) -> set[str]:
    return {get_series(transcript) for transcript in transcripts}
