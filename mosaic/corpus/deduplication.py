"""Remove duplicate transcripts, and merge partial exports of the same transcript."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from mosaic.corpus.file_inventory import SkippedFile
from mosaic.corpus.speakers import Person
from mosaic.corpus.transcript import Line, Transcript


def deduplicate_transcripts(
    transcripts: Sequence[Transcript],
) -> tuple[list[Transcript], list[SkippedFile]]:
    """Return the distinct `transcripts`, with partial exports merged, and the duplicates."""
    # A directory name may identify the child, so keep the copy in the largest directory.
    directory_sizes = Counter(map(_get_directory, transcripts))
    ordered = sorted(
        transcripts, key=lambda transcript: -directory_sizes[_get_directory(transcript)]
    )
    originals: dict[Hashable, Transcript] = {}
    duplicates = []
    for transcript in ordered:
        speech = tuple((line.speaker, line.words) for line in transcript.lines)
        original = originals.setdefault((_get_target_key(transcript), speech), transcript)
        if original is not transcript:
            cause = f"a duplicate of {original.location}; counted once."
            duplicates.append(SkippedFile(transcript.location, cause))
    return _merge_exports(list(originals.values())), duplicates


def _merge_exports(transcripts: list[Transcript]) -> list[Transcript]:
    """Merge the `transcripts` that have the same target child and childes-db `transcript_id`."""
    distinct = []
    parts_by_key = defaultdict(list)
    for transcript in transcripts:
        if transcript.transcript_id:
            parts_by_key[_get_target_key(transcript), transcript.transcript_id].append(transcript)
        else:
            distinct.append(transcript)
    for parts in parts_by_key.values():
        merged = _merge_parts(parts)
        if merged is None:
            distinct += parts
            continue
        distinct.append(merged)
        if len(parts) > 1 or len(merged.lines) < len(parts[0].lines):
            files = " and ".join(dict.fromkeys(part.file for part in parts))
            merged.cautions.append(
                f"{files}: rows of the same transcript are merged, and each is counted once."
            )
    return distinct


def _merge_parts(parts: list[Transcript]) -> Transcript | None:
    """Return the union of `parts`, or None if they have different utterances at one position."""
    line_by_position: dict[float, Line[Person]] = {}
    for part in parts:
        for position, line in zip(part.positions, part.lines, strict=True):
            first_line = line_by_position.setdefault(position, line)
            if first_line.speaker.role != line.speaker.role or first_line.words != line.words:
                return None
    positions = sorted(line_by_position)
    lines = [line_by_position[position] for position in positions]
    version_2_words = {**part.version_2_words for part in parts}
    return replace(parts[0], lines=lines, positions=positions, version_2_words=version_2_words)


def _get_target_key(transcript: Transcript) -> tuple[str, str, float | None]:
    target = transcript.target
    return target.name.casefold(), target.child_id, target.age


def _get_directory(transcript: Transcript) -> PurePosixPath:
    return PurePosixPath(transcript.file).parent
