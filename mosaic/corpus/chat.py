"""Parse CHAT, the transcript format of CHILDES.

Except for `is_chat` and `unfold_tiers`, each function takes the `text` that `unfold_tiers` returns.
"""

import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import PurePosixPath

from mosaic.corpus.chat_headers import Headers, parse_chat, read_headers
from mosaic.corpus.language import ENGLISH
from mosaic.corpus.tokenizer import create_cached_tokenizer
from mosaic.corpus.transcript import REPEATED, Line, Transcript
from mosaic.errors import ReadError
from mosaic.progress import report_progress

_SIGNATURE = re.compile(r"^(?:(?i:@Begin|@Participants:)|\*[A-Z0-9]{3}:)", re.MULTILINE)
_UNPREFIXED_LINE = re.compile(r"\n[^*%@]")
_MALFORMED_LINE = re.compile(r"\n(?:[^*%@\n\t]|\t[^\n\t]{,20}+\t)")
_MALFORMED_CODE = re.compile(r"\n(?!%mor:|\*[A-Z0-9]++:\t)([*%]) *+([^\s:;]++) *+[:;]?[ \t]*+")
_ORPHAN_LINE = re.compile(r"\n([^*%@\n].{,40})")
_MAIN_TIER = re.compile(r"\n\*.*")
_IMITATION = re.compile(r"\n%(?:spa:.*\$IMIT|(?:com|exp):\s*imit(?:ation\b|$)).*", re.MULTILINE)
_UNUSED_TIERS = re.compile(r"\n%(?![Mm][Oo][Rr] ?:|mark:).*")
_MAX_REPAIR_COUNT = 200_000  # per file; repair precedes the limit checks, so it needs its own bound
_MAX_SPEAKER_CODE_COUNT = 30
_BATCH_CHARACTERS = 200_000  # pylangacq needs many times a text's size in memory


def is_chat(text: str) -> bool:
    """Return whether `text` contains a CHAT header or main tier."""
    return bool(_SIGNATURE.search(text))


def unfold_tiers(text: str) -> str:
    """Return `text` with each tier on a single line that is preceded by a newline."""
    text = "\n" + text
    # Continuation and malformed lines are rare, and searching is faster than substituting.
    if unprefixed_line := _UNPREFIXED_LINE.search(text):
        if _MALFORMED_LINE.search(text, unprefixed_line.start()):
            text = _repair_tiers(text).replace("\n ", " ")
        text = text.replace("\n\t", " ")
    return text


def _repair_tiers(text: str) -> str:
    """Unindent the tiers in `text`, and add the `*` that a declared speaker's code lacks."""
    text = _replace_indent(text, r"[*%@][\w-]++", min_indent=1, replacement="\n")
    headers = extract_headers(text[:_BATCH_CHARACTERS].replace("\n\t", " ").replace("\n ", " "))
    codes = "|".join(map(re.escape, ["CHI", "MOT", *headers.people][:_MAX_SPEAKER_CODE_COUNT]))
    code_pattern = rf"(?=[\w-]++ ?[:\t])(?i:{codes})"
    return _replace_indent(text, code_pattern, min_indent=0, replacement="\n*")


def _replace_indent(text: str, code_pattern: str, min_indent: int, replacement: str) -> str:
    """Replace the newline and indent before each tier code that matches `code_pattern`."""
    # A line that starts with a tab is a continuation, unless another tab follows the code.
    indent = f"{{{min_indent},}}+"
    pattern = rf"\n(?:[ \t]{indent}(?={code_pattern} ?:?\t)| {indent}(?={code_pattern} ?:))"
    text, repair_count = re.subn(pattern, replacement, text, count=_MAX_REPAIR_COUNT + 1)
    if repair_count > _MAX_REPAIR_COUNT:
        raise ReadError(f"over {_MAX_REPAIR_COUNT:,} tiers do not start a line with * or %.")
    return text


def count_utterances(text: str) -> int:
    return text.count("\n*")


def estimate_word_count(text: str) -> int:
    return "".join(_MAIN_TIER.findall(text)).count(" ")


def find_long_utterances(text: str, min_length: int) -> Iterator[str]:
    """Yield the main tiers in `text` that have at least `min_length` characters."""
    return (tier[1] for tier in re.finditer(rf"\n\*\w*+:?(.{{{min_length},}})", text))


def extract_headers(text: str) -> Headers:
    """Return the headers that precede the first utterance in `text`."""
    header_text, _, _ = text[:_BATCH_CHARACTERS].partition("\n*")
    return read_headers(header_text)


def create_empty_transcripts(file: str, headers: Headers) -> list[Transcript]:
    """Return a transcript with no lines for each target child in `headers`."""
    name = PurePosixPath(file).name
    return [
        Transcript(
            file,
            name,
            target,
            headers.language,
            headers.synthetic,
            second_language=headers.second_language,
        )
        for target in headers.targets.values()
    ]


def read_chat(file: str, text: str) -> list[Transcript]:
    """Return a transcript for each target child in `text`, the contents of `file`."""
    headers = extract_headers(text)
    cautions = [
        f"{file}: the age {age[:30]!r} cannot be parsed. Write it as 2;05.25."
        for age in headers.invalid_ages
    ]
    tokenize = create_cached_tokenizer(headers.language or ENGLISH)
    rows: list[tuple[str, str, str, str, str]] = []  # the fields of `Line`, with a speaker code
    utterance_count = count_utterances(text)
    for batch in _split_batches(text):
        report_progress(len(rows) / utterance_count, f"Reading {file}")
        normalized_batch = _normalize_tiers(batch)
        if orphan_line := _ORPHAN_LINE.search(normalized_batch):
            cautions.append(
                f"{file}: the line {orphan_line[1]!r} does not start with *, % or @, so it is "
                "read as a continuation of the previous line."
            )
        for utterance in parse_chat(normalized_batch).utterances():
            code = utterance.participant
            tiers = utterance.tiers
            if code and tiers:
                raw = tiers[code]
                tags = tiers.get("%mor", "")
                mark = tiers.get("%mark", "")
                rows.append((code, raw, tokenize(raw), tags, mark))
    if not rows:
        raise ReadError(
            f"{file}: no utterances. In CHAT each starts a line with a speaker, such as *MOT:."
        )
    transcripts = create_empty_transcripts(file, headers)
    for target_code, transcript in zip(headers.targets, transcripts, strict=True):
        get_person = cache(partial(headers.get_person, target_code=target_code))
        transcript.lines = [
            Line(get_person(code), raw, words, tags, mark) for code, raw, words, tags, mark in rows
        ]
        transcript.cautions = list(cautions)
    return transcripts


def _normalize_tiers(text: str) -> str:
    """Remove unused tiers, normalize tier codes, and convert imitation notes to `%mark` tiers."""
    text = _IMITATION.sub(f"\n%mark: {REPEATED}", text)
    text = _UNUSED_TIERS.sub("", text)
    return _MALFORMED_CODE.sub(_normalize_code, text)


def _normalize_code(match: re.Match[str]) -> str:
    prefix, code = match.groups()
    code = code.lower() if prefix == "%" else code.upper()
    return f"\n{prefix}{code}:\t"


def _split_batches(text: str) -> Iterator[str]:
    """Yield `text` from its first utterance onwards, in batches of whole utterances."""
    start = text.find("\n*")
    while start != -1:
        next_start = text.find("\n*", start + _BATCH_CHARACTERS)
        max_end = start + 2 * _BATCH_CHARACTERS  # truncates only oversized comments
        end = max_end if next_start == -1 else min(next_start, max_end)
        yield text[start:end]
        start = next_start
