"""Extract the text of each record of a file: a line, a JSON Lines value, or a table's row."""

import csv
import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from mosaic.errors import ReadError

TABLE_SUFFIXES = (".csv", ".tsv")
_DELIMITERS = "\t,;|"
_SAMPLE_CHARACTERS = 20_000
_SAMPLE_ROW_COUNT = 50
_MAX_JSON_CHARACTERS = 131_072  # parsed JSON takes many times its size in memory
_MAX_QUOTE_CHARACTERS = 60
_TEXT_COLUMN_NAME = re.compile(
    r"(?:generated[ _])?(?:utterance|sentence|text|output|sample|completion|generation|response)s?",
    re.IGNORECASE,
)
_LETTER = re.compile(r"[^\W\d_]")
_SCALAR = re.compile(r"[-+\d.,]++e[-+]?\d++|NA|NaN|True|False|TRUE|FALSE")


class Record(NamedTuple):
    line_number: int
    text: str


class NotUtteranceError(ReadError):
    """A record is something other than an utterance."""

    @classmethod
    def from_record(cls, name: str, record: Record, cause: str) -> NotUtteranceError:
        quote = record.text.strip()[:_MAX_QUOTE_CHARACTERS]
        return cls(
            f"{name}: {cause}; line {record.line_number} is not an utterance: {quote!r}. Give "
            "only one speaker's words, an utterance on each line; a corpus can be CHAT (.cha)."
        )


class _TableLayout(NamedTuple):
    delimiter: str
    header_row_count: int
    """Includes any title rows and empty rows above the header."""


def extract_records(name: str, text: str) -> Iterator[Record]:
    """Yield the records of `text`, the contents of the file `name`."""
    if layout := _detect_table(name, text):
        return _extract_text_column(name, text, layout)
    lines = enumerate(text.split("\n"), start=1)
    return (unwrap_json(name, Record(*line)) for line in lines if line[1])


def has_text_header(name: str, text: str) -> bool:
    """Return whether a header row of `text` names a column such as `utterance` or `text`."""
    return any(_find_header(name, _sample_rows(text, delimiter)) for delimiter in _DELIMITERS)


def unwrap_json(name: str, record: Record) -> Record:
    """Return the text of a JSON string or object; any other `record` is returned unchanged."""
    line = record.text.strip()
    if not line.startswith(("{", '"')) or len(line) > _MAX_JSON_CHARACTERS:
        return record
    try:
        value = json.loads(line)
    except ValueError, RecursionError:
        return record
    fields = value.values() if isinstance(value, dict) else [value]
    strings = [field for field in fields if isinstance(field, str)]
    texts = list(filter(_is_text, strings))
    if len(texts) > 1:
        raise NotUtteranceError.from_record(name, record, "it has several text fields")
    return record._replace(text="".join(texts)) if strings else record


def _detect_table(name: str, text: str) -> _TableLayout | None:
    samples = {delimiter: _sample_rows(text, delimiter) for delimiter in _DELIMITERS}
    # The delimiter that gives the most cells comes first, since a header may match under several.
    by_width = sorted(samples, key=lambda delimiter: -len(next(iter(samples[delimiter]), ())))
    for delimiter in by_width:
        if header_row_count := _find_header(name, samples[delimiter]):
            return _TableLayout(delimiter, header_row_count)
    for delimiter, sample in samples.items():
        rows = [row for row in sample if any(row)]
        if len(rows) < 2 or len(rows[0]) < 2 or len(set(map(len, rows))) > 1:
            continue
        numeric_columns = [
            column
            for column in zip(*rows, strict=True)
            if not any(map(_is_text, column[1:])) and re.search(r"\d", "".join(column))
        ]
        if numeric_columns or _has_table_suffix(name):
            has_header = any(not re.search(r"\d", column[0]) for column in numeric_columns)
            return _TableLayout(delimiter, sample.index(rows[0]) + has_header)
    return None


def _find_header(name: str, rows: list[list[str]]) -> int:
    """Return the 1-based position of the row that names a text column, or 0 if there is none."""
    for position, row in enumerate(rows, start=1):
        if any(_TEXT_COLUMN_NAME.fullmatch(cell.strip()) for cell in row):
            next_row = next(filter(any, rows[position:]), row)
            is_single_column = len(row) == position == 1 and _has_table_suffix(name)
            if is_single_column or len(next_row) == len(row) > 1:
                return position
    return 0


def _sample_rows(text: str, delimiter: str) -> list[list[str]]:
    """Return the first rows of `text`; none if it starts as JSON objects do."""
    sample = text[:_SAMPLE_CHARACTERS]
    if len(sample) < len(text):
        sample = sample.rpartition("\n")[0]
    if sample.lstrip().startswith("{"):
        return []
    rows = csv.reader(sample.split("\n"), delimiter=delimiter, skipinitialspace=True)
    return list(islice(rows, _SAMPLE_ROW_COUNT))


def _extract_text_column(name: str, text: str, layout: _TableLayout) -> Iterator[Record]:
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    rows = csv.reader(lines, delimiter=layout.delimiter, skipinitialspace=True, strict=True)
    text_indices: set[int] = set()
    try:
        for row in islice(rows, layout.header_row_count, None):
            cells = {index: cell for index, cell in enumerate(row) if _is_text(cell)}
            text_indices |= cells.keys()
            if len(text_indices) > 1:
                record = Record(rows.line_num, layout.delimiter.join(row))
                cause = "its lines start with speakers' labels, or have several text columns"
                raise NotUtteranceError.from_record(name, record, cause)
            yield from (Record(rows.line_num, cell) for cell in cells.values())
    except csv.Error as error:
        raise ReadError(
            f"{name}: line {rows.line_num} is damaged ({error}). "
            "Check its quotation marks and separators."
        ) from None


def _is_text(value: str) -> bool:
    return bool(_LETTER.search(value)) and not _SCALAR.fullmatch(value.strip())


def _has_table_suffix(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in TABLE_SUFFIXES
