"""Group transcripts by child, from their headers and paths."""

from collections.abc import Hashable, Iterable
from itertools import pairwise

from mosaic.corpus.child_metadata import (
    MIN_MINORITY_PROPORTION,
    count_values,
    get_directory_name,
    get_directory_path,
    get_file_prefix,
    get_file_stem,
    get_first_name,
    have_conflicting_values,
    normalize_name,
)
from mosaic.corpus.directory_grouping import group_within_directory
from mosaic.corpus.transcript import Transcript
from mosaic.corpus.transcript_group import (
    GROUPING_HINT,
    TranscriptGroup,
    get_age_sort_key,
    get_name_sort_key,
    list_known_ages,
    partition_by,
)
from mosaic.errors import InvalidValueError
from mosaic.formatting import join_names

GROUPINGS = {
    "auto": "All the evidence",
    "name": "The name in the headers",
    "folder": "The folder",
    "file-name": "The start of the file's name",
    "file": "Each recording is a child",
    "none": "All recordings are one child",
}
"""The label of each value of `group_by`."""


def group_by_child(
    transcripts: Iterable[Transcript], group_by: str = "auto"
) -> dict[str, TranscriptGroup]:
    """Return each child's `transcripts`, sorted by age and keyed by a unique name."""
    if group_by not in GROUPINGS:
        raise InvalidValueError(f"group-by must be one of {', '.join(GROUPINGS)}, not {group_by!r}")
    ordered = sorted(transcripts, key=get_age_sort_key)
    groups = _infer_groups(ordered) if group_by == "auto" else _group_explicitly(ordered, group_by)
    return _assign_unique_names(groups)


def _group_explicitly(transcripts: list[Transcript], group_by: str) -> list[TranscriptGroup]:
    if group_by == "file":
        parts = [[transcript] for transcript in transcripts]
    else:
        parts = partition_by(
            transcripts, lambda transcript: _get_group_name(transcript, group_by).casefold()
        )
    return [
        TranscriptGroup.from_transcripts(part, _get_group_name(part[0], group_by)) for part in parts
    ]


def _get_group_name(transcript: Transcript, group_by: str) -> str:
    if transcript.target.is_secondary:  # the path identifies only the primary target child
        return transcript.target.name
    return {
        "name": get_first_name(transcript.target.name) or get_directory_name(transcript.file),
        "folder": get_directory_name(transcript.file),
        "file-name": get_file_prefix(transcript),
        "file": get_file_stem(transcript),
        "none": "",
    }[group_by]


def _infer_groups(transcripts: list[Transcript]) -> list[TranscriptGroup]:
    """Group `transcripts` by childes-db id; those without one by directory, and then by name."""
    with_id = [transcript for transcript in transcripts if transcript.target.child_id]
    without_id = [transcript for transcript in transcripts if not transcript.target.child_id]
    groups = [
        TranscriptGroup.from_transcripts(part, f"Child {part[0].target.child_id}")
        for part in partition_by(with_id, _get_export_key)
    ]
    directory_groups = [
        *group_within_directory(part) for part in partition_by(without_id, get_directory_path)
    ]
    for namesakes in partition_by(directory_groups, _get_merge_key):
        groups += _merge_across_directories(namesakes)
    for group in groups:
        group.transcripts.sort(key=get_age_sort_key)
        if conflicts := _describe_conflicts(group):
            group.cautions.append(
                f"{group.name} is taken to be one child, though the recordings "
                f"{join_names(conflicts)}. {GROUPING_HINT}"
            )
    return groups


def _get_export_key(transcript: Transcript) -> tuple[str, str]:
    return transcript.target.corpus, transcript.target.child_id


def _get_merge_key(group: TranscriptGroup) -> Hashable:
    """Return the key that `group` must share with another group to be merged with it."""
    if group.name_is_stated:
        return normalize_name(group.name)
    return group.name.casefold(), group.transcripts[0].target.corpus


def _merge_across_directories(namesakes: list[TranscriptGroup]) -> list[TranscriptGroup]:
    """Merge the groups in `namesakes`, except those whose corpus, mother or sex conflicts."""
    merged_groups: list[TranscriptGroup] = []
    for group in namesakes:
        for merged_group in merged_groups:
            if not _is_different_child(merged_group, group):
                merged_group.transcripts += group.transcripts
                merged_group.cautions += group.cautions
                break
        else:
            merged_groups.append(group)
    return merged_groups


def _is_different_child(group: TranscriptGroup, other: TranscriptGroup) -> bool:
    if group.exclusive_directory and group.exclusive_directory == other.exclusive_directory:
        return True
    attributes = ("corpus", "mother", "sex") if group.name_is_stated else ("mother",)
    return have_conflicting_values(group.transcripts, other.transcripts, *attributes)


def _describe_conflicts(group: TranscriptGroup) -> list[str]:
    """Return a verb phrase for each indication that `group` contains several children."""
    conflicts = []
    directories = sorted({get_directory_path(transcript) for transcript in group.transcripts})
    if len(directories) > 1:
        conflicts.append(f"are in several folders ({join_names(directories, 3)})")
    if len(count_values(group.transcripts, "sex")) > 1:
        conflicts.append("give both sexes")
    mothers = sorted(count_values(group.transcripts, "mother"))
    initials = {mother[0] for mother in mothers}
    if len(initials) > 1:
        conflicts.append(f"name different mothers ({join_names(map(str.title, mothers), 3)})")
    ages = [age for age in list_known_ages(sorted(group.transcripts, key=get_name_sort_key)) if age]
    decrease_count = sum(later < earlier for earlier, later in pairwise(ages))
    if not group.name_is_stated and decrease_count > max(1, MIN_MINORITY_PROPORTION * len(ages)):
        conflicts.append("have ages that rise and fall from one file to the next")
    return conflicts


def _assign_unique_names(groups: list[TranscriptGroup]) -> dict[str, TranscriptGroup]:
    """Return `groups` in order of name, with a suffix in parentheses on each duplicate name."""
    group_by_name = {}
    for namesakes in partition_by(groups, lambda group: group.name.casefold()):
        if len(namesakes) == 1:
            group_by_name[namesakes[0].name] = namesakes[0]
            continue
        names = [
            f"{group.name} ({suffix})"
            for group, suffix in zip(namesakes, _choose_name_suffixes(namesakes), strict=True)
        ]
        for name, group in zip(names, namesakes, strict=True):
            group_by_name[name] = group
            group.cautions.append(
                f"{join_names(names, 4)} are taken to be different children, since they differ in "
                f"sex, mother, corpus, id or file. {GROUPING_HINT}"
            )
    return {name: group_by_name[name] for name in sorted(group_by_name, key=str.casefold)}


def _choose_name_suffixes(namesakes: list[TranscriptGroup]) -> list[str]:
    """Return the first of directory, corpus, id, file and number that is unique to each group."""
    transcripts = [group.transcripts[0] for group in namesakes]
    directories = [get_directory_name(transcript.file) for transcript in transcripts]
    corpora = [transcript.target.corpus for transcript in transcripts]
    child_ids = [transcript.target.child_id for transcript in transcripts]
    file_stems = [get_file_stem(transcript) for transcript in transcripts]
    for suffixes in (directories, corpora, child_ids, file_stems):
        if all(suffixes) and len(set(suffixes)) == len(namesakes):
            return suffixes
    return [str(number) for number in range(1, len(namesakes) + 1)]
