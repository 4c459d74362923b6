"""The report of every predictor under every scheme."""

from collections.abc import Sequence

import pandas as pd

from mosaic.analysis.fit_table import ACROSS_DEVELOPMENT
from mosaic.analysis.rivals import Rival
from mosaic.analysis.standings import standings
from mosaic.analysis.verdicts import MIN_CHILD_COUNT, VERDICT_BETTER, VERDICT_UNTESTED
from mosaic.coding.schemes import SCHEMES
from mosaic.corpus.periods import DEFAULT_PERIOD
from mosaic.formatting import format_count, join_names
from mosaic.model import Setting
from mosaic.reports.baselines import format_predictor_name
from mosaic.reports.children import list_predictor_warnings
from mosaic.reports.report import Report
from mosaic.results import Results

SPAN_LABELS = {DEFAULT_PERIOD: "latter half", ACROSS_DEVELOPMENT: "across development"}
_MAX_LISTED_COUNT = 3


def build_standings_report(
    children: Sequence[Results], rivals: Sequence[Rival] = (), jobs: int = 1
) -> Report:
    """Return the table from `standings`, with its summary."""
    table = standings(children, rivals=rivals, jobs=jobs)
    return Report(
        data=table,
        sentences=[describe_standings(table)],
        warnings=list_predictor_warnings(children, Setting.of(), "whole", rivals),
    )


def describe_standings(table: pd.DataFrame) -> str:
    """Return which predictor in `table` is most often best, and which are significantly better
    than the other children's mean."""
    leaders = _describe_leaders(table)
    tested = table[table["verdict"] != VERDICT_UNTESTED]
    if tested.empty:
        return (
            f"{leaders} A test against the other children's mean needs {MIN_CHILD_COUNT} children."
        )
    corrected = _describe_better_fits(tested[tested["verdict"] == VERDICT_BETTER])
    uncorrected = _describe_better_fits(tested[tested["verdict_uncorrected"] == VERDICT_BETTER])
    return (
        f"{leaders} With Holm's correction within each scheme and span, {corrected}. "
        f"Uncorrected, as in the other comparisons of the children, {uncorrected}."
    )


def _describe_leaders(table: pd.DataFrame) -> str:
    lead_counts = table[table["leads"]].value_counts("account")
    if lead_counts.empty:
        return "No predictor has a fit for every child."
    comparisons = format_count(len(table.groupby(["scheme", "span"])), "comparison")
    leaders = lead_counts.index[lead_counts == lead_counts.max()]
    names = join_names(format_predictor_name(str(name)) for name in leaders)
    return f"The best fit is most often that of {names} ({lead_counts.max()} of {comparisons})."


def _describe_better_fits(rows: pd.DataFrame) -> str:
    names = [
        f"{format_predictor_name(row['account'])} under “{SCHEMES[row['scheme']].title}” "
        f"({SPAN_LABELS[row['span']]})"
        for row in rows.to_dict("records")
    ]
    if not names:
        return "no predictor fits significantly better than the other children's mean"
    listed_names = join_names(names, _MAX_LISTED_COUNT)
    return f"the other children's mean fits significantly worse than {listed_names}"
