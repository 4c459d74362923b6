"""The result of an analysis, in a form that a command or a page can render."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class DisplayTable:
    """A table for people to read.

    Attributes:
        title: The heading above it; may be empty.
        rows: Its data, with the display headings as column names. NaN is displayed as a dash.
        formats: The format specification of each numeric column, such as ".1%", by heading.
    """

    title: str
    rows: pd.DataFrame
    formats: Mapping[str, str] = frozendict()


@dataclass(frozen=True, kw_only=True)
class Report:
    """All text is plain text, which a renderer must escape.

    Attributes:
        data: The machine-readable table, with its provenance in `attrs`. Commands write it as CSV.
        caption: The child, period and setting that the report describes.
        tables: The tables for people to read.
        sentences: The conclusions, the most important first.
        warnings: What limits the conclusions, such as a small sample or an excluded child.
        notes: Method and credit.
    """

    data: pd.DataFrame | None = None
    caption: str = ""
    tables: Sequence[DisplayTable] = ()
    sentences: Sequence[str] = ()
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()
