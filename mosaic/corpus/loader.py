"""Load a corpus from paths or uploads: decode, check limits, parse, deduplicate and group."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mosaic.corpus import chat
from mosaic.corpus.child_grouping import group_by_child
from mosaic.corpus.child_metadata import get_directory_name, normalize_name
from mosaic.corpus.children import Child, Corpus, match_child_name
from mosaic.corpus.decoding import decode_text
from mosaic.corpus.deduplication import deduplicate_transcripts
from mosaic.corpus.file_inventory import NOT_A_TRANSCRIPT, FileInventory, SkippedFile, SourceFile
from mosaic.corpus.formats import (
    CHAT,
    CHAT_SUFFIXES,
    PLAIN,
    TranscriptFormat,
    detect_format,
    has_transcript_name,
)
from mosaic.corpus.language import get_language_name
from mosaic.corpus.limits import LAPTOP, MB, LimitError, Limits
from mosaic.corpus.speakers import CHILD, Person, explain_missing_child
from mosaic.corpus.tokenizer import FOREIGN, get_marked_language, tokenize_native_tier
from mosaic.corpus.transcript import Line, Transcript
from mosaic.corpus.transcript_group import TranscriptGroup
from mosaic.corpus.utterance_reader import read_utterances
from mosaic.errors import FileAccessError, InsufficientDataError, MosaicError, ReadError
from mosaic.parallel import map_in_processes
from mosaic.progress import report_progress

READING_VERSION = 3
"""Increment this when tokenization changes, so that previously saved counts are flagged."""
_MIN_PARALLEL_CHARACTERS = 25 * MB  # below this, starting workers costs more time than it saves
_HEADER_BYTES = 8_000


class _DecodedFile(NamedTuple):
    name: str
    format: TranscriptFormat
    text: str


def load_corpus(
    *paths: str | Path,
    child: str | None = None,
    group_by: str = "auto",
    limits: Limits = LAPTOP,
    jobs: int = 1,
) -> Corpus:
    """Load the transcripts at `paths` as one corpus.

    Args:
        paths: CHAT files, directories, zips, childes-db exports or plain text.
        child: The name of the only child to load. Other children's files are not parsed.
        group_by: How to assign transcripts to children: `auto`, `name`, `folder`, `file-name`,
            `file` or `none`.
        limits: The maximum sizes to accept.
        jobs: The number of processes; -1 is one per core.

    Returns:
        A corpus, with its `children` by name, the files that were `skipped`, and any `cautions`.
    """
    name = format_corpus_name([Path(path).absolute().name for path in paths])
    inventory = FileInventory(name, limits)
    for path in paths:
        try:
            # Unlike `resolve`, this keeps the name of a symbolic link.
            absolute_path = Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100
            absolute_path.stat()  # raises if the path does not exist
            inventory.add_path(absolute_path, include_parent=len(paths) > 1)
        except (OSError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or "Not a path"
            raise FileAccessError(f"{path}: {cause.lower()}. Check the path.") from None
    return _build_corpus(inventory, child, group_by, jobs)


def format_corpus_name(file_names: Sequence[str]) -> str:
    """Return the display name of a corpus that consists of the files or directories named."""
    if not file_names:
        return ""
    first_name, *other_names = file_names
    return f"{first_name} and {len(other_names)} more" if other_names else first_name


def read_files(
    files: Iterable[tuple[str, bytes]],
    *,
    name: str,
    group_by: str = "auto",
    limits: Limits = LAPTOP,
) -> Corpus:
    """Load `files`, pairs of a path and its contents, as the corpus `name`, without any I/O."""
    inventory = FileInventory(name, limits)
    for file, data in files:
        inventory.add_upload(file, data)
    return _build_corpus(inventory, child_name=None, group_by=group_by, jobs=1)


def _build_corpus(
    inventory: FileInventory, child_name: str | None, group_by: str, jobs: int
) -> Corpus:
    report_progress(0, f"Opening {inventory.name}")
    sources = _select_candidates(inventory)
    sources, header_only_transcripts = _exclude_other_children(sources, child_name, group_by)
    files = _skip_notes(_decode_sources(sources, inventory), inventory)
    files = _split_plain_texts(files, inventory)
    transcripts, duplicates = deduplicate_transcripts(_parse_files(files, inventory, jobs))
    groups = group_by_child(transcripts + header_only_transcripts, group_by)
    if child_name is not None and groups:
        _check_child_readable(child_name, groups, inventory)
        name = _match_group_name(inventory.name, groups, child_name)
        groups = {name: groups[name]}
    children = {}
    for name, group in groups.items():
        parsed_transcripts = [transcript for transcript in group.transcripts if transcript.lines]
        group.transcripts = _filter_main_language(parsed_transcripts, inventory)
        if group.transcripts:
            children[name] = Child.from_group(name, inventory.name, group)
    if not children:
        raise ReadError(_explain_empty_corpus(inventory))
    return Corpus(inventory.name, children, sorted(inventory.skipped + duplicates))


def _check_child_readable(
    child_name: str, groups: dict[str, TranscriptGroup], inventory: FileInventory
) -> None:
    """If no transcript of `child_name` was parsed, raise the first failure in its directory."""
    for name, group in groups.items():
        has_lines = any(transcript.lines for transcript in group.transcripts)
        if has_lines and _is_same_name(name, child_name):
            return
    for failure in _list_failures(inventory):
        if _is_same_name(get_directory_name(failure.file), child_name):
            raise ReadError(str(failure))


def _match_group_name(corpus: str, groups: dict[str, TranscriptGroup], child_name: str) -> str:
    """Return the key of `groups` for `child_name`; on failure, report a missing child role."""
    try:
        return match_child_name(corpus, groups, child_name)
    except MosaicError:
        speakers = {
            *transcript.people for group in groups.values() for transcript in group.transcripts
        }
        if speakers and all(speaker.role != CHILD for speaker in speakers):
            raise InsufficientDataError(f"{corpus}: {explain_missing_child(speakers)}.") from None
        raise


def _select_candidates(inventory: FileInventory) -> list[SourceFile]:
    """Return the sources with transcript names, or a single top-level file of any name."""
    sources = inventory.sources
    if len(sources) == 1 and "/" not in sources[0].name:
        return sources
    candidates = []
    for source in sources:
        if has_transcript_name(source):
            candidates.append(source)
        else:
            inventory.skipped.append(SkippedFile(source.name, NOT_A_TRANSCRIPT))
    return candidates


def _exclude_other_children(
    sources: list[SourceFile], child_name: str | None, group_by: str
) -> tuple[list[SourceFile], list[Transcript]]:
    """Return the `sources` that may be of `child_name`, and header-only transcripts of the rest."""
    if child_name is None:
        return sources, []
    transcripts = [*_read_header_only(source) for source in sources]
    groups = group_by_child(transcripts, group_by).values()
    if len(groups) < 2:
        return sources, []
    child_files: set[str] = set()
    for group in groups:
        if _is_same_name(group.name, child_name):
            child_files.update(transcript.file for transcript in group.transcripts)
    excluded = [transcript for transcript in transcripts if transcript.file not in child_files]
    excluded_files = {transcript.file for transcript in excluded}
    return [source for source in sources if source.name not in excluded_files], excluded


def _is_same_name(name: str, other_name: str) -> bool:
    return normalize_name(name) == normalize_name(other_name)


def _read_header_only(source: SourceFile) -> list[Transcript]:
    """Return transcripts without lines, if `source` is CHAT with headers in `_HEADER_BYTES`."""
    if source.suffix not in CHAT_SUFFIXES:
        return []
    try:
        data = source.read(_HEADER_BYTES)
        first_utterance = re.search(rb"[\r\n]\0?\*", data)
        if not first_utterance:
            return []
        end = first_utterance.end()
        # An even number of bytes, so as not to split a UTF-16 code unit.
        header_text = decode_text(data[: end + end % 2])
    except MosaicError:
        return []  # the error is reported when the whole file is read
    headers = chat.extract_headers(chat.unfold_tiers(header_text))
    return chat.create_empty_transcripts(source.name, headers)


def _decode_sources(sources: list[SourceFile], inventory: FileInventory) -> list[_DecodedFile]:
    """Decode all `sources` and check the limits, so that nothing oversized is parsed."""
    limits = inventory.limits
    files = []
    utterance_count = word_count = 0
    for source in sources:
        try:
            text = decode_text(source.read(), source.name)
            file_format = detect_format(source, text)
            if file_format is CHAT:
                limits.check("lines", text.count("\n"), source.name)
            text = file_format.preprocess(text)
        except LimitError:
            raise
        except MosaicError as error:
            inventory.skipped.append(SkippedFile.from_error(source.name, error))
            continue
        utterance_count += file_format.count_utterances(text)
        limits.check("utterances", utterance_count, source.name)
        # Each word takes at least a letter and a space.
        for utterance in file_format.find_long_utterances(text, 2 * limits.utterance_words):
            limits.check_utterance(utterance, source.name)
        word_count += file_format.estimate_word_count(text)
        limits.check("words", word_count, source.name)
        files.append(_DecodedFile(source.name, file_format, text))
    return files


def _skip_notes(files: list[_DecodedFile], inventory: FileInventory) -> list[_DecodedFile]:
    """Skip plain text `files` as notes if there is any export or CHAT file, valid or not."""
    structured_files = [file for file in files if file.format != PLAIN]
    has_chat_files = any(source.suffix in CHAT_SUFFIXES for source in inventory.sources)
    if not structured_files and not has_chat_files:
        return files
    inventory.skipped += [
        SkippedFile(file.name, NOT_A_TRANSCRIPT) for file in files if file.format == PLAIN
    ]
    return structured_files


def _split_plain_texts(files: list[_DecodedFile], inventory: FileInventory) -> list[_DecodedFile]:
    """Return `files` with each plain text rewritten as one utterance per line, or skipped."""
    split_files = [file for file in files if file.format != PLAIN]
    utterance_count = 0
    for file in files:
        if file.format != PLAIN:
            continue
        try:
            utterances = read_utterances(file.name, file.text, inventory.limits)
        except LimitError:
            raise
        except MosaicError as error:
            inventory.skipped.append(SkippedFile.from_error(file.name, error))
            continue
        utterance_count += len(utterances)
        inventory.limits.check("utterances", utterance_count, file.name)
        split_files.append(file._replace(text="\n".join(utterances)))
    return split_files


def _parse_files(
    files: list[_DecodedFile], inventory: FileInventory, jobs: int
) -> list[Transcript]:
    if sum(len(file.text) for file in files) < _MIN_PARALLEL_CHARACTERS:
        jobs = 1
    transcripts: list[Transcript] = []
    for result in map_in_processes(_parse_file, files, jobs, "Reading the transcripts"):
        if isinstance(result, SkippedFile):
            inventory.skipped.append(result)
        else:
            transcripts += result
    # `estimate_word_count` misses words that are separated only by punctuation.
    word_count = sum(
        " ".join(line.words for line in transcript.lines).count(" ")
        for transcript in transcripts
        if not transcript.target.is_secondary
    )
    inventory.limits.check("words", word_count, inventory.name)
    return transcripts


def _parse_file(file: _DecodedFile) -> list[Transcript] | SkippedFile:
    try:
        transcripts = file.format.read(file.name, file.text)
    except MosaicError as error:
        return SkippedFile.from_error(file.name, error)
    if not any(line.words for transcript in transcripts for line in transcript.lines):
        return SkippedFile(file.name, "no intelligible words. Give a file with speech.")
    return transcripts


def _filter_main_language(
    transcripts: list[Transcript], inventory: FileInventory
) -> list[Transcript]:
    """Restrict one child's `transcripts` to their most common language; skip any that lack it."""
    counts = Counter(transcript.language for transcript in transcripts if transcript.language)
    if len(counts) < 2:
        return transcripts
    [(language, _)] = counts.most_common(1)
    filtered = []
    for transcript in transcripts:
        if transcript.language in ("", language):
            filtered.append(transcript)
            continue
        lines = [
            _retokenize_line(line, language, transcript.second_language)
            for line in transcript.lines
        ]
        if any(line.words for line in lines):
            filtered.append(replace(transcript, lines=lines, language=language))
        else:
            cause = (
                f"it is in {get_language_name(transcript.language)}, and most of this child's "
                f"recordings are in {get_language_name(language)}. Read it separately to study it."
            )
            inventory.skipped.append(SkippedFile(transcript.location, cause))
    return filtered


def _retokenize_line(line: Line[Person], language: str, second_language: str) -> Line[Person]:
    """Return `line`, from a transcript in another language, dropped unless marked `language`."""
    if get_marked_language(line.raw, second_language) == language:
        return line._replace(words=tokenize_native_tier(line.raw, language))
    return line._replace(words="", mark=FOREIGN)


def _list_failures(inventory: FileInventory) -> list[SkippedFile]:
    return [skipped for skipped in inventory.skipped if skipped.cause != NOT_A_TRANSCRIPT]


def _explain_empty_corpus(inventory: FileInventory) -> str:
    failures = _list_failures(inventory)
    if not failures:
        return (
            f"{inventory.name}: no transcripts found. "
            "Give .cha files, a childes-db .csv, or a .txt file with an utterance a line."
        )
    first_failure, *other_failures = failures
    if other_failures:
        return f"{first_failure} No other file could be read either ({len(other_failures)} more)."
    return str(first_failure)
