"""The names, verdicts and warnings that every comparison with baselines and rivals shares."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import pandas as pd

from mosaic.analysis.predictors import (
    BUILT_IN_TITLES,
    CROSS_VALIDATED,
    LINKS_OFF,
    MODEL,
    OTHER_CHILDREN,
    OTHER_INPUT,
    get_predictor_title,
)
from mosaic.analysis.rivals import Rival
from mosaic.analysis.verdicts import (
    VERDICT_BETTER,
    VERDICT_NOT_SIGNIFICANT,
    VERDICT_UNTESTED,
    VERDICT_WORSE,
)
from mosaic.formatting import join_names, lowercase_first
from mosaic.reports.report import DisplayTable
from mosaic.results import Results
from mosaic.stats import MIN_RELIABLE_COUNT

PREDICTOR_DESCRIPTIONS = {
    MODEL: "The model at this setting.",
    CROSS_VALIDATED: "The model, with its first slider at the best value for the other children.",
    LINKS_OFF: "Only what the model learned by rote.",
    "input": "The adult's own utterances.",
    "truncation": "The last few words of each input utterance, as many as the child uses.",
    "bigram": "Each word is drawn from those that followed the last one in the input.",
    OTHER_INPUT: "The mean of the other children's models at this setting.",
    OTHER_CHILDREN: "The mean of the other children, with no model at all.",
}
BOOTSTRAP_NOTE = (
    "The intervals come from resampling the child's recordings. They include the sampling error of "
    "rivals and sampled baselines and the variance over seeds, and are uncorrected for multiple "
    "comparisons."
)
SMALL_SAMPLE_LABEL = f"Small sample (n < {MIN_RELIABLE_COUNT} analysed utterances)"
_VERDICT_PHRASES = {
    VERDICT_BETTER: "fits significantly better than",
    VERDICT_WORSE: "fits significantly worse than",
    VERDICT_NOT_SIGNIFICANT: "shows no significant difference from",
}


def build_baseline_table(predictor_table: pd.DataFrame) -> DisplayTable:
    """Return `predictor_table`, a result of `accounts`, with display headings and titles."""
    contender = format_predictor_name(predictor_table.attrs["contender"])
    differences = list(map(format_fit_difference, predictor_table.to_dict("records")))
    columns = {
        "Predictor": predictor_table["account"].map(get_predictor_title),
        "Analysed utterances": predictor_table["in_scope"],
        "Fit (RMSE)": predictor_table["fit"],
        "Coverage": predictor_table["coverage"],
        f"Fit of {contender} minus this (95% interval)": differences,
    }
    formats = {"Analysed utterances": ",.0f", "Fit (RMSE)": ".1f", "Coverage": ".1%"}
    return DisplayTable("", pd.DataFrame(columns), formats)


def describe_baseline_verdicts(predictor_table: pd.DataFrame, child_name: str) -> str:
    """Return the verdicts in `predictor_table`, a result of `accounts`, or why there are none."""
    if untested_reason := predictor_table.attrs["lack"]:
        return str(untested_reason)
    verdicts = dict(zip(predictor_table["account"], predictor_table["verdict"], strict=True))
    contender = format_predictor_name(predictor_table.attrs["contender"])
    if set(verdicts.values()) == {VERDICT_UNTESTED}:
        return f"There is no verdict for {child_name}, since {contender} or the others have no fit."
    return f"For {child_name}, {contender} {format_verdict_clauses(verdicts)}."


def format_verdict_clauses(verdict_by_predictor: Mapping[str, str]) -> str:
    """Return the predicate of a sentence whose subject is the predictor that was tested."""
    clauses = []
    if VERDICT_BETTER not in verdict_by_predictor.values():
        clauses.append("does not fit significantly better than any other predictor")
    for verdict, phrase in _VERDICT_PHRASES.items():
        if names := [name for name, value in verdict_by_predictor.items() if value == verdict]:
            clauses.append(f"{phrase} {join_names(map(format_predictor_name, names))}")
    return "; it ".join(clauses)


def format_fit_difference(row: Mapping[Hashable, Any]) -> str:
    """Return the `difference` in `row`, with the interval from `low` to `high` if it has one."""
    if pd.isna(row["difference"]):
        return ""
    interval = "" if pd.isna(row["low"]) else f" ({row['low']:+.1f} to {row['high']:+.1f})"
    return f"{row['difference']:+.1f}{interval}"


def format_predictor_name(name: str) -> str:
    """Return the title of the predictor `name` as a noun phrase, for use inside a sentence."""
    if name in BUILT_IN_TITLES:
        return f"the {lowercase_first(BUILT_IN_TITLES[name])}"
    return f"“{get_predictor_title(name)}”"


def list_rival_warnings(
    children: Sequence[Results], rivals: Sequence[Rival], period: str | None = None
) -> list[str]:
    """Return a warning for each of `rivals` that has no fit in `period`, or a small sample."""
    warnings = []
    for rival in rivals:
        samples = [rival.count_categories(child, period) for child in children]
        reasons = [sample.no_fit_reason for sample in samples if sample.no_fit_reason]
        if reasons and len(children) > 1:
            warnings.append(
                f"{reasons[0]} It lacks one for {len(reasons)} of {len(children)} children."
            )
        else:
            warnings += reasons
        if any(0 < sample.counts.sum() < MIN_RELIABLE_COUNT for sample in samples):
            warnings.append(f"{SMALL_SAMPLE_LABEL}: {rival.file}.")
    return warnings
