"""The report of `mosaic development`: how proportions change across the fifths."""

import math
from collections.abc import Sequence

import xarray as xr

from mosaic.analysis.development import development
from mosaic.analysis.rivals import Rival
from mosaic.formatting import format_count, lowercase_first
from mosaic.model import Setting
from mosaic.reports.baselines import list_rival_warnings
from mosaic.reports.report import Report
from mosaic.results import Results, describe_period
from mosaic.stats import MIN_RELIABLE_COUNT, map_elementwise


def build_development_report(
    results: Results, setting: Setting, rivals: Sequence[Rival] = ()
) -> Report:
    """Return every kind's proportions by fifth, and the change in the scheme's headline error."""
    scheme = results.scheme
    table = development(results, setting, list(scheme.get_kinds()), rivals=rivals)
    headline_rows = table[table["category"] == scheme.headline].set_index("period")
    change = describe_change(xr.Dataset.from_dataframe(headline_rows), results, scheme.headline)
    warnings = [
        results.get_low_output_warning(setting),
        *list_rival_warnings([results], rivals, "whole"),
    ]
    return Report(data=table, sentences=[change.item()], warnings=list(filter(None, warnings)))


def describe_change(fifths: xr.Dataset, results: Results, kind: str) -> xr.DataArray:
    """Return, for each setting, a sentence on the change from the first fifth to the last.

    Args:
        fifths: From `compare_fifths`, with `kind` selected.
        results: The child's.
        kind: A category or group.
    """
    periods = fifths["period"].to_numpy()
    first_label = describe_period([results], periods[0])
    last_label = describe_period([results], periods[-1])
    if len(periods) < 2:
        return xr.DataArray(
            f"Only the {first_label} has analysed utterances, so no change can be measured."
        )
    kind_label = lowercase_first(results.scheme.get_label(kind))

    def format_sentence(child_change: str, model_change: str, min_total: float) -> str:
        text = (
            f"From the {first_label} to the {last_label}, the proportion of “{kind_label}” "
            f"{child_change} for {results.about.title}, and {model_change} for the model."
        )
        if 0 < min_total < MIN_RELIABLE_COUNT:
            text += (
                f" The sample is small (n < {MIN_RELIABLE_COUNT}): one of these proportions is "
                f"based on {format_count(min_total, 'utterance')}."
            )
        return text

    first = fifths.isel(period=0, drop=True)
    last = fifths.isel(period=-1, drop=True)
    smaller_totals = fifths["model_total"].clip(max=fifths["child_total"])
    return map_elementwise(
        format_sentence,
        map_elementwise(_format_change, first["child"], last["child"]),
        map_elementwise(_format_change, first["model"], last["model"]),
        smaller_totals.isel(period=[0, -1]).min("period"),
    )


def _format_change(first: float, last: float) -> str:
    if math.isnan(first) or math.isnan(last):
        return "is undefined in at least one of them"
    change = round(100 * last) - round(100 * first)
    if not change:
        return f"stays at {first:.0%}"
    verb = "falls" if change < 0 else "rises"
    return f"{verb} by {format_count(abs(change), 'percentage point')} ({first:.0%} to {last:.0%})"
