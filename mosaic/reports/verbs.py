"""The report of `mosaic verbs`: whether a verb's error rate follows its use in the input."""

import math
from collections.abc import Sequence

import pandas as pd

from mosaic.analysis.verbs import verb_correlations, verbs
from mosaic.model import Setting
from mosaic.reports.report import Report
from mosaic.results import Results

INPUT_MEASURE_LABELS = {
    "compounds": "proportion of compounds",
    "bare_forms": "proportion of bare forms",
}


def build_verbs_report(
    results: Results | Sequence[Results], setting: Setting, period: str
) -> Report:
    """Return the error rates by verb in `period`, with their correlations.

    `results` is one child, or several of one language to pool.
    """
    table = verbs(results, setting, period)
    correlations = [describe_correlation(*row) for row in verb_correlations(table).to_numpy()]
    missing_reason = table.attrs["lack"]
    return Report(
        data=table,
        sentences=[*correlations, describe_theory_predictions(table)],
        warnings=[missing_reason] if missing_reason else [],
    )


def describe_correlation(
    speaker: str, input_measure: str, r: float, low: float, high: float, verb_count: int
) -> str:
    """Return a sentence on one row of `verb_correlations`, whose columns are the arguments."""
    label = INPUT_MEASURE_LABELS[input_measure]
    if math.isnan(r):
        return f"The {speaker} has too few verbs that differ for a correlation with the {label}."
    if low > 0:
        trend = "rises"
    elif high < 0:
        trend = "falls"
    else:
        trend = "does not vary significantly"
    return (
        f"The {speaker}'s error rate {trend} with a verb's {label} in the input: "
        f"r = {r:.2f} over {verb_count} verbs (95% interval {low:.2f} to {high:.2f})."
    )


def describe_theory_predictions(table: pd.DataFrame) -> str:
    """Return what MOSAIC and the variational learner predict, and what a `verbs` table shows."""
    correlations = verb_correlations(table).set_index(["who", "predictor"])
    correlation = correlations.xs("child").loc["compounds"]
    if pd.isna(correlation["r"]):
        finding = "There are too few verbs here to test that."
    elif correlation["low"] > 0:
        finding = "The correlation here is positive, which only MOSAIC predicts."
    elif correlation["high"] < 0:
        finding = "The correlation here is negative, which neither predicts."
    else:
        finding = "The correlation here is not significant, so neither is ruled out."
    return (
        "MOSAIC predicts that a verb's error rate rises with its proportion of compounds. The "
        "variational learner has one grammar for all verbs, so it predicts no difference between "
        f"them. {finding}"
    )
