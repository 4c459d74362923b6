"""The report of the pronoun case test of Pine, Rowland, Lieven & Theakston (2005)."""

from collections.abc import Sequence

import pandas as pd

from mosaic.analysis.pronoun_case import CHILD_SPEAKER, MAX_NOISE_RATE, case_test
from mosaic.formatting import format_count, join_names
from mosaic.model import Setting
from mosaic.reports.report import Report
from mosaic.results import Results


def build_case_test_report(
    children: Sequence[Results], setting: Setting, period: str | None
) -> Report:
    """Return the table from `case_test`, with its summary."""
    table = case_test(children, setting, period)
    return Report(data=table, sentences=[describe_case_test(table)])


def describe_case_test(table: pd.DataFrame) -> str:
    """Return how many children in `table` can test the theory, and their rates of agreement."""
    child_rows = table[table["speaker"] == CHILD_SPEAKER]
    testable_rows = child_rows[child_rows["enough"]]
    prefix = f"Of {format_count(child_rows['child'].nunique(), 'child', 'children')}"
    if testable_rows.empty:
        return f"{prefix}, none has enough utterances with “him” or “her” to test the theory."
    rates = (
        f"{row['child']}'s “{row['pronoun']}” in {row['observed']:.0%}"
        for row in testable_rows.to_dict("records")
    )
    return (
        f"{prefix}, {testable_rows['child'].nunique()} can test the theory, which allows an "
        f"agreeing verb in {MAX_NOISE_RATE:.0%} of uses. One follows {join_names(rates)}."
    )
