"""Parse CSV files, including the dialects and title rows that spreadsheets write."""

import csv
import io
import re
from _csv import Reader
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

lazy from pandas import DataFrame  # slow to import, and not needed for reading transcripts

from mosaic.corpus.decoding import decode_text
from mosaic.errors import ReadError

_DELIMITERS = ",;\t|"
_MAX_HEADER_LINE_NUMBER = 50
_MAX_COLUMN_COUNT = 100


class Header(NamedTuple):
    line_number: int
    delimiter: str
    columns: list[str]
    """The column names, in lower_snake_case."""


def read_table(name: str, data: bytes, required_columns: Sequence[str]) -> DataFrame:
    """Parse `data`, the contents of the file `name`, as strings with lower_snake_case columns."""
    text = decode_text(data, name)
    header = find_header(name, text, required_columns)
    named_columns = [column for column in dict.fromkeys(header.columns) if column]
    rows = [row for _, row in iter_table_rows(name, text, required_columns)]
    return DataFrame(rows, columns=named_columns, dtype=str)


def iter_table_rows(
    name: str, text: str, required_columns: Sequence[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the line number and the cells, by column, of each non-empty data row in `text`."""
    header = find_header(name, text, required_columns)
    column_count = len(header.columns)
    reader = _create_row_reader(text, header)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells[column_count:]):
                raise csv.Error("more cells than the header has")
            if any(cells):
                padded_cells = cells + [""] * column_count
                line_number = header.line_number + reader.line_num
                yield line_number, dict(zip(header.columns, padded_cells, strict=False))
    except csv.Error as error:
        raise ReadError(
            f"{name}: line {header.line_number + reader.line_num} is damaged ({error}). "
            "Check its quotation marks and separators."
        ) from None


def iter_column(text: str, header: Header, column: str) -> Iterator[str]:
    """Yield the cells of `column` up to the first parse error; far faster than parsing rows."""
    index = header.columns.index(column)
    with suppress(csv.Error):
        yield from (row[index] for row in _create_row_reader(text, header) if index < len(row))


def _create_row_reader(text: str, header: Header) -> Reader:
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    data_lines = islice(lines, header.line_number, None)
    return csv.reader(data_lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)


def find_header(name: str, text: str, required_columns: Sequence[str]) -> Header:
    """Return the first line of `text` that has all `required_columns`, under any delimiter."""
    lines = io.StringIO(text[: csv.field_size_limit()])
    for line_number, line in enumerate(islice(lines, _MAX_HEADER_LINE_NUMBER), start=1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            columns = ["_".join(cell.lower().split()) for cell in cells]
            if set(required_columns) <= set(columns):
                if len(columns) > _MAX_COLUMN_COUNT:
                    raise ReadError(
                        f"{name}: {len(columns):,} columns exceed the limit of "
                        f"{_MAX_COLUMN_COUNT}. Delete the unused columns."
                    )
                return Header(line_number, delimiter, columns)
    raise ReadError(f"{name}: it needs a header row with {', '.join(required_columns)}.")
