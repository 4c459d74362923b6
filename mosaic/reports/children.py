"""The reports on several children: their proportions, the baselines' fits, and the rules' fits."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np
import pandas as pd
import xarray as xr

from mosaic.analysis import fit_table
from mosaic.analysis.accounts import accounts
from mosaic.analysis.comparison import compare, get_other_halves
from mosaic.analysis.fit_table import ACROSS_DEVELOPMENT, Fits, FitTable
from mosaic.analysis.predictors import MODEL
from mosaic.analysis.rivals import Rival
from mosaic.analysis.verdicts import MIN_CHILD_COUNT, VERDICT_UNTESTED, parse_fits, run_paired_tests
from mosaic.formatting import format_count, join_names, lowercase_first
from mosaic.model import Setting
from mosaic.reports.baselines import (
    SMALL_SAMPLE_LABEL,
    describe_baseline_verdicts,
    format_predictor_name,
    format_verdict_clauses,
    list_rival_warnings,
)
from mosaic.reports.report import Report
from mosaic.results import Results, describe_period
from mosaic.results.transcripts.precompute import precompute_grids
from mosaic.stats import MIN_RELIABLE_COUNT, compute_rank_correlation, map_elementwise

PAIRED_TEST_NOTE = (
    "Each verdict is from a paired t-test over the children, at the 5% level and uncorrected for "
    "multiple comparisons. It includes the sampling error of rivals and sampled baselines, and the "
    "variance over seeds. The standings give the same test with Holm's correction."
)


def build_children_report(
    children: Sequence[Results],
    setting: Setting,
    period: str | None,
    rivals: Sequence[Rival] = (),
    jobs: int = 1,
) -> Report:
    """Return the table from `mosaic.children`, with the model's verdicts.

    If `period` is None, each child is analysed in its own chosen period.
    """
    table = fit_table.children(children, setting, period, rivals=rivals, jobs=jobs)
    sentences = [describe_verdicts(table, MODEL).item()]
    if len(children) < MIN_CHILD_COUNT:
        for child in children:
            predictor_table = accounts(compare(child, setting, period, rivals=rivals))
            sentences.append(describe_baseline_verdicts(predictor_table, child.about.name))
    if period:
        build_table = partial(fit_table.build_model_fit_table, children, setting, rivals=rivals)
        sentences.append(describe_verdict_by_period(build_table, MODEL, children, period))
    return Report(
        data=table,
        sentences=list(filter(None, sentences)),
        warnings=[
            *list_predictor_warnings(children, setting, period, rivals),
            *describe_small_samples(children, period),
        ],
        notes=_list_method_notes(children, period),
    )


def build_rules_report(
    children: Sequence[Results],
    setting: Setting,
    span: str,
    rivals: Sequence[Rival] = (),
    jobs: int = 1,
) -> Report:
    """Return each rule's fits and verdicts over `span`, which is a period or ACROSS_DEVELOPMENT."""
    settings, exclusion_reasons = fit_table.list_rule_settings(children, setting)
    precompute_grids(children, settings, jobs)
    table = fit_table.build_rule_table(children, settings, span, rivals)
    fits = parse_fits(table)
    sentences = [describe_verdicts(fits, rule_setting.learning).item() for rule_setting in settings]
    if span == ACROSS_DEVELOPMENT:
        warnings = list_predictor_warnings(children, setting, "whole", rivals)
    else:
        warnings = list_predictor_warnings(children, setting, span, rivals)
        warnings += describe_small_samples(children, span)
        build_table = partial(fit_table.build_rule_fit_table, children, settings, rivals=rivals)
        sentences.append(describe_verdict_by_period(build_table, setting.learning, children, span))
    return Report(
        data=table,
        sentences=list(filter(None, sentences)),
        warnings=warnings + exclusion_reasons,
        notes=_list_method_notes(children, span),
    )


def build_proportions_report(
    children: Sequence[Results],
    setting: Setting,
    period: str,
    rivals: Sequence[Rival] = (),
    jobs: int = 1,
) -> Report:
    """Return the proportions of each child, its model and `rivals` in `period`."""
    precompute_grids(children, [setting], jobs)
    return Report(
        data=fit_table.build_proportion_table(children, setting, period, rivals),
        warnings=[
            *list_predictor_warnings(children, setting, period, rivals),
            *describe_small_samples(children, period),
        ],
    )


def list_predictor_warnings(
    children: Sequence[Results], setting: Setting, period: str | None, rivals: Sequence[Rival]
) -> list[str]:
    """Return the warnings about the model's output at `setting`, and about `rivals`."""
    output_warning = children[0].get_low_output_warning(setting)
    return list(filter(None, [output_warning, *list_rival_warnings(children, rivals, period)]))


def describe_small_samples(children: Sequence[Results], period: str | None) -> list[str]:
    """Return a warning that names the children with a small sample in `period`, if any have one."""
    names = [
        child.about.name
        for child in children
        if child.get_period(period).counts.sum() < MIN_RELIABLE_COUNT
    ]
    return [f"{SMALL_SAMPLE_LABEL}: {join_names(names)}."] if names else []


def describe_rank_correlation(proportions: xr.Dataset, label: str) -> xr.DataArray:
    """Return, at each setting, whether the model orders the children as their own speech does.

    Args:
        proportions: The result of `Counts.compute_proportions` for one category or group.
        label: The label of that category or group.
    """

    def format_sentence(rho: float, low: float, high: float, missing_count: int) -> str:
        if missing_count:
            return (
                "At this setting the model has no analysed utterances for "
                f"{format_count(missing_count, 'child', 'children')}."
            )
        if np.isnan(rho):
            return "A rank correlation needs four children, and differences among them."
        if low > 0:
            verdict = "follows"
        elif high < 0:
            verdict = "reverses"
        else:
            verdict = "cannot be said to follow"
        return (
            f"The model {verdict} the differences between children in “{lowercase_first(label)}”: "
            f"the rank correlation is {rho:.2f} (95% interval {low:.2f} to {high:.2f})."
        )

    # A child may never use the obligatory context.
    proportions = proportions.isel(case=proportions["child_total"] > 0)
    correlation = compute_rank_correlation(proportions["child"], proportions["model"], "case")
    missing_count = proportions["model"].isnull().sum("case")
    return map_elementwise(
        format_sentence, correlation["rho"], correlation["low"], correlation["high"], missing_count
    )


def describe_verdicts(fits: Fits | pd.DataFrame, contender: str) -> xr.DataArray:
    """Return, at each setting, a sentence with the verdicts of `contender` against the others."""
    if isinstance(fits, pd.DataFrame):
        fits = parse_fits(fits)
    tests = run_paired_tests(fits, contender)
    name = format_predictor_name(contender)

    @cache
    def format_sentence(_: str, *verdicts: str) -> str:
        if all(verdict == VERDICT_UNTESTED for verdict in verdicts):
            return f"A test of {name} needs at least {MIN_CHILD_COUNT} children with a fit."
        clauses = format_verdict_clauses(dict(zip(tests, verdicts, strict=True)))
        return f"Across children, {name} {clauses}."

    # `map_elementwise` needs at least one array, and there may be no other predictor.
    verdicts = (test["verdict"] for test in tests.values())
    return map_elementwise(format_sentence, VERDICT_UNTESTED, *verdicts)


def describe_verdict_by_period(
    build_table: Callable[[str], FitTable], contender: str, children: Sequence[Results], period: str
) -> str:
    """Return a sentence if the result in a half of the recordings differs from that in `period`.

    The result is the verdicts of `contender`, or its rank by mean fit if there are under
    MIN_CHILD_COUNT `children`. `build_table` returns the fits in a given period.
    """
    has_verdicts = len(children) >= MIN_CHILD_COUNT

    def describe_result(period_name: str) -> str:
        fits = build_table(period_name).fits
        if has_verdicts:
            return str(describe_verdicts(fits, contender).item())
        return _describe_rank(fits, contender)

    result = describe_result(period)
    if not result:
        return ""
    for half in get_other_halves(children, period):
        other_result = describe_result(half)
        if other_result and other_result != result:
            half_label = describe_period(children, half)
            sentence = f"The result differs in the {half_label}: {lowercase_first(other_result)}"
            return sentence if has_verdicts else f"{result} {sentence}"
    return ""


def _describe_rank(fits: Fits, contender: str) -> str:
    mean_fits = pd.Series({name: float(fits[name]["fit"].mean()) for name in fits}).dropna()
    if contender not in mean_fits:
        return ""
    rank = 1 + int((mean_fits < mean_fits[contender]).sum())
    ordinal = {1: "first", len(mean_fits): "last"}.get(rank, "neither first nor last")
    name = format_predictor_name(contender)
    return f"By mean fit, {name} ranks {ordinal} of {format_count(len(mean_fits), 'predictor')}."


def _list_method_notes(children: Sequence[Results], span: str | None) -> list[str]:
    if span == ACROSS_DEVELOPMENT:
        span_label = "the mean over the fifths"
    else:
        span_label = f"the {describe_period(children, span)}" if span else "each child's own"
    test_notes = [PAIRED_TEST_NOTE] if len(children) >= MIN_CHILD_COUNT else []
    return [f"Period: {span_label}.", *test_notes]
