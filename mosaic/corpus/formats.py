"""Define the transcript formats (CHAT, childes-db export, plain text), and detect a file's."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from mosaic.corpus import chat, childes_db
from mosaic.corpus.file_inventory import SourceFile
from mosaic.corpus.speakers import Person
from mosaic.corpus.text_records import TABLE_SUFFIXES, has_text_header
from mosaic.corpus.tokenizer import tokenize_text
from mosaic.corpus.transcript import Line, Transcript
from mosaic.errors import ReadError

CHAT_SUFFIXES = (".cha", ".chat")
TEXT_SUFFIXES = (".txt", ".jsonl", *TABLE_SUFFIXES, ".parquet")
"""Parquet is listed so that it gets its own error message, and is not skipped."""
_SAMPLE_CHARACTERS = 20_000
_WEB_PAGE = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype html|html|head|body|script|meta|!--)", re.IGNORECASE
)
_CHAT_HEADER = re.compile(r"^\s?@\w", re.MULTILINE)
_LINE_OUTSIDE_TIERS = re.compile(r"^[^*%@\s]", re.MULTILINE)
_TALKBANK_XML = re.compile(r"<CHAT\s[^>]*talkbank")
_DOCUMENT_SUFFIXES = {".rtf", ".json", ".md", ".pdf", ".tex", ".yaml", ".yml", ".textgrid"}
_README = re.compile(r"0?0?(readme|licen[cs]e|copying|changelog)|0types|0metadata", re.IGNORECASE)
_PLAIN_TEXT_SPEAKER = Person("Adult")


class TranscriptFormat(NamedTuple):
    """The functions that process the text of one file format."""

    read: Callable[[str, str], list[Transcript]]
    # These three scan the text without parsing it, so that a limit check is fast.
    count_utterances: Callable[[str], int]
    estimate_word_count: Callable[[str], int]
    find_long_utterances: Callable[[str, int], Iterator[str]]
    preprocess: Callable[[str], str] = str
    """Runs before the other functions. The default returns the text unchanged."""


def _read_plain_text(file: str, text: str) -> list[Transcript]:
    """Return one transcript from `text`, which has an adult utterance on each line."""
    lines = [Line(_PLAIN_TEXT_SPEAKER, raw, tokenize_text(raw)) for raw in text.split("\n")]
    return [Transcript(file, PurePosixPath(file).name, lines=lines)]


CHAT = TranscriptFormat(
    read=chat.read_chat,
    count_utterances=chat.count_utterances,
    estimate_word_count=chat.estimate_word_count,
    find_long_utterances=chat.find_long_utterances,
    preprocess=chat.unfold_tiers,
)
EXPORT = TranscriptFormat(
    read=childes_db.read_export,
    count_utterances=childes_db.count_utterances,
    estimate_word_count=childes_db.estimate_word_count,
    find_long_utterances=childes_db.find_long_utterances,
)
PLAIN = TranscriptFormat(
    read=_read_plain_text,
    count_utterances=lambda text: text.count("\n") + (not text.endswith("\n")),
    estimate_word_count=lambda text: text.count(" "),
    # One line may contain many utterances, so `read_utterances` checks their lengths.
    find_long_utterances=lambda _text, _min_length: iter(()),
)


def has_transcript_name(source: SourceFile) -> bool:
    """Return whether the name of `source` is that of a possible transcript."""
    if source.suffix in CHAT_SUFFIXES:
        return True
    return source.suffix in TEXT_SUFFIXES and not is_readme(source.name)


def is_readme(file: str) -> bool:
    """Return whether the name of `file` marks it as documentation."""
    return bool(_README.match(PurePosixPath(file).name))


def detect_format(source: SourceFile, text: str) -> TranscriptFormat:
    """Return the format of `text`, the contents of `source`, or raise `ReadError`."""
    sample = text[:_SAMPLE_CHARACTERS]
    if not text or text.isspace():
        raise ReadError(f"{source.name}: the file is empty. Give one that contains utterances.")
    if _TALKBANK_XML.search(sample):
        raise ReadError(
            f"{source.name}: TalkBank's XML, which MOSAIC does not read. "
            "Download the same corpus as CHAT (.cha) files."
        )
    if _WEB_PAGE.match(sample):
        raise ReadError(
            f"{source.name}: a web page, not a transcript. "
            "Log in to TalkBank and download the transcripts again."
        )
    if source.suffix in _DOCUMENT_SUFFIXES or sample.startswith(("{\\rtf", "%PDF")):
        raise ReadError(
            f"{source.name}: a document, not a transcript. "
            "Save it as plain text (.txt), with an utterance on each line."
        )
    is_table = source.suffix in TABLE_SUFFIXES
    if not is_table and (source.suffix in CHAT_SUFFIXES or _is_chat_document(sample)):
        return CHAT
    if childes_db.is_export(sample) or (is_table and not has_text_header(source.name, text)):
        childes_db.check_header(source.name, text)
        return EXPORT
    return PLAIN


def _is_chat_document(sample: str) -> bool:
    """Return whether `sample` has CHAT's headers or only its tiers, not tiers among other text."""
    has_structure = _CHAT_HEADER.search(sample) or not _LINE_OUTSIDE_TIERS.search(sample)
    return bool(has_structure) and chat.is_chat(sample)
