"""The report of `mosaic compare`, and the sentences that the Compare page shares with it."""

import json
import math
from typing import Any

import pandas as pd

from mosaic.analysis.accounts import accounts
from mosaic.analysis.comparison import Comparison, compare, get_other_halves
from mosaic.analysis.fit_description import assess_fit
from mosaic.errors import InsufficientDataError
from mosaic.formatting import format_count
from mosaic.model import Setting
from mosaic.reports.baselines import (
    build_baseline_table,
    describe_baseline_verdicts,
    list_rival_warnings,
)
from mosaic.reports.report import DisplayTable, Report
from mosaic.results import describe_period
from mosaic.stats import MIN_RELIABLE_COUNT

_RIVAL_PREFIX = "rival:"


def build_comparison_report(comparison: Comparison, requested_setting: Setting) -> Report:
    """Return the proportions, measures and baselines of `comparison`.

    Args:
        comparison: From `compare`.
        requested_setting: The setting passed to `compare`, before its exposure was matched.

    Raises:
        InsufficientDataError: With some seed, the model has no analysed utterances.
    """
    _require_model_output(comparison)
    predictor_table = accounts(comparison)
    warnings = list_comparison_warnings(comparison)
    if period_difference := describe_period_difference(comparison, requested_setting):
        warnings.append(period_difference)
    return Report(
        caption=comparison.get_provenance().format_caption(),
        tables=[
            _build_proportion_table(comparison),
            _build_sample_table(comparison),
            build_baseline_table(predictor_table),
        ],
        sentences=[
            _describe_measures(comparison),
            comparison.sentence(),
            describe_baseline_verdicts(predictor_table, comparison.results.about.name),
        ],
        warnings=warnings,
    )


def build_comparison_json(comparison: Comparison) -> dict[str, Any]:
    """Return the data of `mosaic compare --json`. Raises as `build_comparison_report` does."""
    _require_model_output(comparison)
    predictor_rows = json.loads(accounts(comparison).to_json(orient="records"))
    return comparison.summary() | {"accounts": predictor_rows}


def list_comparison_warnings(comparison: Comparison) -> list[str]:
    """Return the warnings on the rivals, the model's output and the child's sample size."""
    sample_warning = describe_small_sample(comparison)
    if sample_warning and comparison.period.name != "whole":
        sample_warning += " Try --period whole."
    warnings = [
        *list_rival_warnings([comparison.results], comparison.rivals, comparison.period.name),
        comparison.results.get_low_output_warning(comparison.setting),
        sample_warning,
    ]
    return [warning for warning in warnings if warning]


def describe_small_sample(comparison: Comparison) -> str:
    """Return a warning if the child has under MIN_RELIABLE_COUNT analysed utterances, or ""."""
    if comparison.child_total >= MIN_RELIABLE_COUNT:
        return ""
    utterances = format_count(comparison.child_total, "analysed utterance")
    return f"Small sample (n < {MIN_RELIABLE_COUNT}): the child has only {utterances}."


def describe_period_difference(comparison: Comparison, requested_setting: Setting) -> str:
    """Return a sentence if the assessment differs in another half of the recordings, or "".

    `requested_setting` is matched to each half. A half with a small sample is skipped.
    """
    results = comparison.results
    assessment = assess_fit(comparison.counts, results, comparison.setting)
    if assessment is None:
        return ""
    for half in get_other_halves([results], comparison.period.name):
        if results.get_period(half).counts.sum() < MIN_RELIABLE_COUNT:
            continue
        half_comparison = compare(results, requested_setting, half)
        half_assessment = assess_fit(half_comparison.counts, results, half_comparison.setting)
        if half_assessment and half_assessment.outcome != assessment.outcome:
            period_label = describe_period([results], half)
            return f"The result differs in the {period_label}: {half_assessment.text}"
    return ""


def _require_model_output(comparison: Comparison) -> None:
    if not comparison.counts.output_size.all():
        child_name = comparison.results.about.name
        raise InsufficientDataError(f"{child_name}: nothing to compare. {comparison.sentence()}")


def _describe_measures(comparison: Comparison) -> str:
    fit = "undefined" if math.isnan(comparison.fit) else f"{comparison.fit:.1f} percentage points"
    return (
        f"Fit (RMSE): {fit}. "
        f"Coverage: {comparison.coverage:.1%} of the child's analysed utterances "
        f"({comparison.get_measure('rote_coverage'):.1%} by rote). "
        f"Generated: {comparison.get_measure('generated_share'):.1%} of the model's output."
    )


def _build_proportion_table(comparison: Comparison) -> DisplayTable:
    """Return a row for each group, with its categories indented below it if it has several."""
    scheme = comparison.counts.scheme
    indents = {}
    for group, categories in scheme.get_groups().items():
        indents[group] = ""
        if len(categories) > 1:
            indents |= dict.fromkeys(categories, "  ")
    table = comparison.table([*indents, *scheme.get_upper_bounds()])
    labels = [indents.get(kind, "") + scheme.get_label(kind) for kind in table["category"]]
    columns = {
        "Child n": (table["child_count"], ","),
        "Child": (table["child"], ".1%"),
        "95% interval": (_format_ranges(table["child_low"], table["child_high"]), ""),
        "Model n": (table["model_count"], ",.0f"),
        "Model": (table["model"], ".1%"),
    }
    if len(comparison.setting.seeds) > 1:
        columns["Range over seeds"] = _format_ranges(table["seed_low"], table["seed_high"]), ""
    for name in table.columns:
        if name.startswith(_RIVAL_PREFIX):
            columns[f"Rival: {name.removeprefix(_RIVAL_PREFIX)}"] = table[name], ".1%"
    rows = {"Category": labels} | {heading: values for heading, (values, _) in columns.items()}
    formats = {heading: format_spec for heading, (_, format_spec) in columns.items()}
    return DisplayTable("", pd.DataFrame(rows), formats)


def _format_ranges(lows: pd.Series, highs: pd.Series) -> pd.Series:
    ranges = [f"{low:.1%} to {high:.1%}" for low, high in zip(lows, highs, strict=True)]
    return pd.Series(ranges, lows.index).where(lows.notna())


def _build_sample_table(comparison: Comparison) -> DisplayTable:
    formats = {"Analysed utterances": ",.0f", "Type-based MLU": ".2f"}
    rows = [
        ("Child", comparison.child_total, comparison.period.mlu),
        ("Model", comparison.get_measure("output_size"), comparison.model_mlu),
    ]
    return DisplayTable("", pd.DataFrame(rows, columns=["Speaker", *formats]), formats)
