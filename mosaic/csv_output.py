"""CSV output with rounded numbers and escaped spreadsheet formulas."""

import csv
import io
from collections.abc import Mapping

import pandas as pd

_DECIMAL_COUNT = 4
_P_VALUE_COLUMNS = ("p", "p_uncorrected")
_FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")


def to_csv(table: pd.DataFrame, settings: Mapping[str, str] | None = None) -> str:
    """Serialize `table`, with a constant column for each of `settings` that it lacks."""
    setting_columns = {name: value for name, value in (settings or {}).items() if name not in table}
    table = table.assign(**setting_columns)
    for name in table.columns.intersection(list(_P_VALUE_COLUMNS)):
        # Significant digits, since a fixed number of decimals would round a small p-value to 0.
        table[name] = table[name].map("{:.4g}".format, na_action="ignore")
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(map(_format_cell, table.columns))
    for row in table.itertuples(index=False, name=None):
        writer.writerow(map(_format_cell, row))
    return buffer.getvalue()


def _format_cell(value: object) -> object:
    """Round a float, or prefix an apostrophe to text that a spreadsheet would evaluate."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(_FORMULA_PREFIXES) else value
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{round(value, _DECIMAL_COUNT) + 0.0:.12g}"  # no "-0"
    return value
