"""Parse a table of utterances exported from childes-db or childesr."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from mosaic.corpus import retracings
from mosaic.corpus.child_metadata import get_first_name, normalize_name
from mosaic.corpus.csv_reader import find_header, iter_column, iter_table_rows
from mosaic.corpus.language import parse_language_code
from mosaic.corpus.speakers import CHILD, OTHER_CHILD, Person, strip_placeholder_name
from mosaic.corpus.tokenizer import tokenize_text
from mosaic.corpus.transcript import QUESTION, Line, TargetChild, Transcript
from mosaic.errors import ReadError

RETRACING_CAUTION = (
    "A childes-db gloss has no commas, pauses or marks of imitation, and keeps some retracings "
    "(“he he go”). So these figures can differ from those of the same corpus in CHAT."
)

_MAX_TARGET_COUNT = 8
_REQUIRED_COLUMNS = ("gloss", "speaker_role")
_UTTERANCE_COLUMNS = ("gloss", "stem", "part_of_speech")
_ORDER_COLUMNS = ("utterance_order", "order", "id")
_MISSING_VALUES = {"", "na", "n/a", "#n/a", "nan", "none", "null", "-"}
_MAX_AGE_MONTHS = 240  # a table with greater ages is an old export, whose unit is days
_DAYS_PER_MONTH = 365.25 / 12
_MAX_ADJACENT_AGE_RATIO = 4  # a greater ratio indicates mixed units
_MIN_UNAMBIGUOUS_AGE = 10  # a lower age, such as 1.095, may be days with a thousands separator
_MAX_NUMBER = 1e12
_NUMBER_WITH_SEPARATORS = re.compile(r"\d{1,3}(?:[., ']\d{3})+")


class _Entry(NamedTuple):
    """A line with its `position` in the recording and its `line_number` in the file."""

    line: Line[Person]
    position: float | None
    line_number: int

    def get_sort_key(self) -> float:
        return self.line_number if self.position is None else self.position


class _Cell(NamedTuple):
    line_number: int
    text: str

    def __str__(self) -> str:
        return f"line {self.line_number} has {self.text!r}"


def is_export(text: str) -> bool:
    """Return whether a line of `text` contains the name of every required column."""
    lines = text.lower().replace(" ", "_").split("\n")
    return any(all(column in line for column in _REQUIRED_COLUMNS) for line in lines)


def check_header(file: str, text: str) -> None:
    """Raise `ReadError` unless `text` has the header of a table of utterances."""
    if "token_order" in find_header(file, text, _REQUIRED_COLUMNS).columns:
        raise ReadError(
            f"{file}: a row for each word, as get_tokens() gives. "
            "Export the utterances instead, with get_utterances()."
        )


def count_utterances(text: str) -> int:
    """Return the number of lines in `text`, excluding the header."""
    return text.count("\n") - text.endswith("\n")


def estimate_word_count(text: str) -> int:
    glosses = iter_column(text, find_header("The table", text, _REQUIRED_COLUMNS), "gloss")
    return sum(gloss.strip().count(" ") for gloss in glosses)


def find_long_utterances(text: str, min_length: int) -> Iterator[str]:
    """Yield the cells of at least `min_length` characters in the columns that are tokenized."""
    header = find_header("The table", text, _REQUIRED_COLUMNS)
    for column in _UTTERANCE_COLUMNS:
        if column in header.columns:
            yield from (
                cell for cell in iter_column(text, header, column) if len(cell) >= min_length
            )


def read_export(file: str, text: str) -> list[Transcript]:
    """Return a transcript for each recording and target child in `text`, the contents of `file`."""
    transcripts: dict[Hashable, Transcript] = {}
    entries = defaultdict(list)
    non_targets: dict[Hashable, set[Person]] = defaultdict(set)
    first_cell_by_age: dict[float, _Cell] = {}
    get_person = cache(Person.from_description)
    similarity = cache(retracings.compute_similarity)
    for line_number, row in iter_table_rows(file, text, _REQUIRED_COLUMNS):
        role = _get_text(row, "speaker_role")
        code = _get_text(row, "speaker_code")
        child_name = _get_text(row, "target_child_name")
        if not (role or code or child_name):
            continue  # a total or a note below the table
        child_name = strip_placeholder_name(child_name)
        age = _parse_number(row, "target_child_age", file, line_number)
        if age and age not in first_cell_by_age:
            first_cell_by_age[age] = _Cell(line_number, row["target_child_age"])

        key = _get_transcript_key(row, child_name, age)
        if key not in transcripts:
            transcripts[key] = _create_transcript(file, row, child_name, age)
        transcript = transcripts[key]
        _update_target(transcript, child_name, age, line_number)

        speaker = get_person(role, _get_text(row, "speaker_name"), code)
        if speaker.role in (CHILD, "Child") and _is_non_target(row, speaker, transcript.target):
            non_targets[key].add(speaker)
        line = _parse_line(row, speaker, similarity)
        version_2_words = retracings.remove_version_2(
            tokenize_text(line.raw), _get_text(row, "stem"), line.tags, similarity
        )
        if version_2_words != line.words:
            transcript.version_2_words[line.raw, line.words] = version_2_words
        entries[key].append(_Entry(line, _parse_position(row, file, line_number), line_number))

    is_in_days = _has_ages_in_days(file, first_cell_by_age)
    child_transcripts: list[Transcript] = []
    for key, transcript in transcripts.items():
        if is_in_days and transcript.target.age:
            months = transcript.target.age / _DAYS_PER_MONTH
            transcript.target = transcript.target._replace(age=months)
        _set_lines(transcript, entries[key])
        child_transcripts += _copy_per_target(transcript, non_targets[key])
    return child_transcripts


def _get_transcript_key(row: dict[str, str], child_name: str, age: float | None) -> Hashable:
    """Return the key of the transcript that `row` is in: its id, or else the child and `age`."""
    transcript_id = _get_text(row, "transcript_id")
    child_id = _get_text(row, "target_child_id")
    if transcript_id:
        return transcript_id, child_id
    return child_name.casefold(), child_id, age


def _create_transcript(
    file: str, row: dict[str, str], child_name: str, age: float | None
) -> Transcript:
    transcript_id = _get_text(row, "transcript_id")
    target = TargetChild(
        name=child_name,
        age=age,
        sex=_get_text(row, "target_child_sex").lower()[:1],
        corpus=_get_text(row, "corpus_name"),
        child_id=_get_text(row, "target_child_id"),
    )
    return Transcript(
        file=file,
        name=f"{PurePosixPath(file).name} {transcript_id}".strip(),
        target=target,
        language=parse_language_code(_get_text(row, "language")),
        transcript_id=transcript_id,
        cautions=[RETRACING_CAUTION],
    )


def _update_target(
    transcript: Transcript, child_name: str, age: float | None, line_number: int
) -> None:
    """Fill in a missing `child_name` or `age` in `transcript`; a conflicting name is an error."""
    target = transcript.target
    if child_name == target.name and age == target.age:
        return
    if child_name and target.name and child_name.casefold() != target.name.casefold():
        raise ReadError(
            f"{transcript.file}: line {line_number} assigns transcript {transcript.transcript_id} "
            f"to {child_name!r}, and an earlier line to {target.name!r}. "
            "Use one target_child_name for each transcript."
        )
    transcript.target = target._replace(name=target.name or child_name, age=target.age or age)


def _is_non_target(row: dict[str, str], speaker: Person, target: TargetChild) -> bool:
    """Return whether the id or the name in `row` shows that `speaker` is not `target`."""
    name, target_name = (
        normalize_name(get_first_name(strip_placeholder_name(name)))
        for name in (speaker.name, target.name)
    )
    if name and name == target_name:
        return False
    speaker_id = _get_text(row, "speaker_id")
    if speaker_id and target.child_id:
        # A data frame writes the ids of a column with missing values as 7.0.
        return speaker_id.removesuffix(".0") != target.child_id.removesuffix(".0")
    # Without ids, the role Target_Child takes precedence over a name, which may be a nickname.
    return bool(name and target_name) and speaker.role != CHILD


def _parse_line(
    row: dict[str, str], speaker: Person, similarity: retracings.SimilarityFunction
) -> Line[Person]:
    gloss = row["gloss"]
    tags = _get_text(row, "part_of_speech")
    stems = _get_text(row, "stem")
    words = retracings.remove_retracings(tokenize_text(gloss), stems, tags, similarity)
    mark = QUESTION if QUESTION in row.get("type", "").lower() else ""
    return Line(speaker, gloss, words, tags, mark)


def _parse_position(row: dict[str, str], file: str, line_number: int) -> float | None:
    """Return the position of `row` in its recording, or None if no order column states it."""
    for column in _ORDER_COLUMNS:
        if column in row:
            if _NUMBER_WITH_SEPARATORS.fullmatch(row[column]):  # a position is an integer
                row[column] = re.sub(r"\D", "", row[column])
            return _parse_number(row, column, file, line_number)
    return None


def _set_lines(transcript: Transcript, entries: list[_Entry]) -> None:
    entries = sorted(entries, key=_Entry.get_sort_key)
    transcript.lines = [entry.line for entry in entries]
    transcript.positions = [entry.position for entry in entries if entry.position is not None]
    if len(transcript.positions) < len(entries):
        transcript.transcript_id = ""  # merging it with another export requires every position


def _copy_per_target(transcript: Transcript, non_targets: set[Person]) -> Iterator[Transcript]:
    """Yield a copy of `transcript` for each target child, with the others as `OTHER_CHILD`."""
    primary_target = transcript.target
    name_by_child = _find_target_children(transcript, non_targets)
    names = list(dict.fromkeys(name_by_child.values()))
    if non_targets.issuperset(name_by_child):  # the primary target child has no utterances
        names.insert(0, primary_target.name)
    for name in names[:_MAX_TARGET_COUNT]:
        if len(names) == 1 or name.casefold() == primary_target.name.casefold():
            target = primary_target._replace(name=name)
        else:
            is_secondary = bool(primary_target.name)
            target = TargetChild(name, corpus=primary_target.corpus, is_secondary=is_secondary)
        reassigned = {}
        for child, child_name in name_by_child.items():
            role = CHILD if child_name == name else OTHER_CHILD
            if role != child.role:
                reassigned[child] = child._replace(role=role)
        lines = [
            line._replace(speaker=reassigned[line.speaker]) if line.speaker in reassigned else line
            for line in transcript.lines
        ]
        yield replace(transcript, target=target, lines=lines)


def _find_target_children(transcript: Transcript, non_targets: set[Person]) -> dict[Person, str]:
    """Return the name of each target child in `transcript`.

    If no speaker has that role, each Child is one, unless all of them are in `non_targets`.
    """

    def get_names(role: str) -> dict[Person, str]:
        people = (person for person in transcript.people if person.role == role)
        return {person: strip_placeholder_name(person.name) for person in people}

    names = get_names(CHILD)
    if not names:
        names = get_names("Child")
        if non_targets.issuperset(names):
            return {}
        if len(names) > 1:
            names = {child: name or child.code for child, name in names.items()}
    elif non_targets.issuperset(names):
        return {child: name or child.code or OTHER_CHILD for child, name in names.items()}
    distinct_names = set(names.values()) - {""}
    if len(distinct_names) > 1:
        return names
    only_name = transcript.target.name or next(iter(distinct_names), "")
    return dict.fromkeys(names, only_name)


def _has_ages_in_days(file: str, cell_by_age: dict[float, _Cell]) -> bool:
    """Return whether the ages in `cell_by_age` are in days; an ambiguous unit is an error."""
    hint = "Give every age in months, or every age in days with no thousands separator."
    max_months = max((age for age in cell_by_age if age <= _MAX_AGE_MONTHS), default=0)
    min_days = min((age for age in cell_by_age if age > _MAX_AGE_MONTHS), default=0)
    if max_months and min_days > _MAX_ADJACENT_AGE_RATIO * max_months:
        raise ReadError(
            f"{file}: {cell_by_age[max_months]} as an age, but {cell_by_age[min_days]}. {hint}"
        )
    if 0 < max_months < _MIN_UNAMBIGUOUS_AGE and all(
        _NUMBER_WITH_SEPARATORS.fullmatch(cell.text) for cell in cell_by_age.values()
    ):
        raise ReadError(f"{file}: {cell_by_age[max_months]} as an age, in months or days. {hint}")
    return bool(min_days)


def _get_text(row: dict[str, str], column: str) -> str:
    """Return `row[column]`, or "" for a missing value. Not for a gloss, where "none" is a word."""
    cell = " ".join(row.get(column, "").split())
    return "" if cell.lower() in _MISSING_VALUES else cell


def _parse_number(row: dict[str, str], column: str, file: str, line_number: int) -> float | None:
    cell = _get_text(row, column)
    if not cell:
        return None
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number < _MAX_NUMBER:
        raise ReadError(
            f"{file}: line {line_number} has {cell[:30]!r} as its {column}. "
            "Replace it with a non-negative number."
        )
    return number
