"""The reports of `mosaic sweep` and `mosaic landscape`."""

from collections.abc import Sequence

import pandas as pd

from mosaic.analysis.comparison import Comparison
from mosaic.analysis.landscape import landscape, sweep, unbeaten
from mosaic.formatting import format_count
from mosaic.model import Setting
from mosaic.reports.comparison import list_comparison_warnings
from mosaic.reports.report import Report
from mosaic.results import Results
from mosaic.stats import MIN_RELIABLE_COUNT


def build_sweep_report(results: Results, setting: Setting) -> Report:
    """Return the model's category counts over the grid of the rule of `setting`."""
    return Report(data=sweep(results, setting))


def build_landscape_report(
    comparison: Comparison, kinds: Sequence[str] = (), *, pareto_only: bool = False
) -> Report:
    """Return the measures, and proportions of `kinds`, at every setting or the Pareto-optimal."""
    table = landscape(comparison, kinds)
    warnings = list_comparison_warnings(comparison)
    if not pareto_only:
        return Report(data=table, warnings=warnings)
    frontier = unbeaten(table)
    return Report(data=frontier, sentences=[describe_pareto_frontier(frontier)], warnings=warnings)


def describe_pareto_frontier(frontier: pd.DataFrame) -> str:
    """Return the size and the definition of `frontier`, a table from `unbeaten`."""
    if frontier.empty:
        return f"No setting has a fit with n ≥ {MIN_RELIABLE_COUNT}, so none is ranked best."
    return (
        f"{format_count(len(frontier), 'setting is', 'settings are')} Pareto-optimal: no other "
        "setting improves fit, raises coverage or reduces output size without worsening one of "
        f"them. Settings with n < {MIN_RELIABLE_COUNT} are excluded. Each was selected on this "
        "child's data, so none is a prediction."
    )
