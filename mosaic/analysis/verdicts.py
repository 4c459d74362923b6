"""Paired t-tests of fit across children, which include each predictor's own error."""

from typing import Any

import numpy as np
import pandas as pd
import scipy
import xarray as xr

from mosaic.analysis.fit_table import Fits
from mosaic.analysis.predictors import MODEL
from mosaic.analysis.uncertainty import ERROR_COLUMNS, get_error
from mosaic.stats import SIGNIFICANCE_LEVEL, UPPER_TAIL, compute_ratio

MIN_CHILD_COUNT = 3
VERDICT_UNTESTED = ""
VERDICT_BETTER = "beats"
VERDICT_WORSE = "is beaten by"
VERDICT_NOT_SIGNIFICANT = "cannot be told apart from"
_MIN_P_VALUE = 1e-300  # a spreadsheet reads a much smaller number as 0
_MIN_STANDARD_ERROR = 1e-9  # a smaller difference in fit is floating-point error


def get_interval_verdict(low: Any, high: Any) -> Any:
    """Return the verdict for intervals, from `low` to `high`, of a difference in fit."""
    return xr.where(
        high < 0, VERDICT_BETTER, xr.where(low > 0, VERDICT_WORSE, VERDICT_NOT_SIGNIFICANT)
    )


def get_verdict(difference: Any, p: Any) -> Any:
    """Return the verdict for arrays of differences and p-values; untested where `p` is NaN."""
    direction = xr.where(difference < 0, VERDICT_BETTER, VERDICT_WORSE)
    return xr.where(
        np.isnan(p),
        VERDICT_UNTESTED,
        xr.where(p < SIGNIFICANCE_LEVEL, direction, VERDICT_NOT_SIGNIFICANT),
    )


def run_paired_test(contender: xr.Dataset, other: xr.Dataset) -> xr.Dataset:
    """Test the mean over `case` of `contender`'s fit minus `other`'s, at every setting.

    Errors that are independent between children are part of the variance between them, so they
    only set its lower bound. Shared errors are added. The degrees of freedom are the harmonic mean
    of the components', weighted by variance; Satterthwaite's are too liberal for three children.
    The null hypothesis is any difference from 0 to `bias`, which sample sizes alone could cause.

    Returns:
        `mean`, `se`, `df`, `bias`, `count`, `p` and `verdict`. With exact fits, this is the
        ordinary paired t-test. Under MIN_CHILD_COUNT, `df` and `p` are NaN.
    """
    differences = contender["fit"] - other["fit"]
    is_paired = differences.notnull()
    count = is_paired.sum("case")

    def average_pairs(values: xr.DataArray) -> xr.DataArray:
        return compute_ratio(values.where(is_paired, 0).sum("case", skipna=False), count)

    mean = average_pairs(differences)
    independent_variance = shared_variance = df_denominator = bias = xr.zeros_like(mean)
    for sign, estimate in (1, contender), (-1, other):
        if "fit_se" not in estimate:
            continue
        fit_se, shared_se, se_df, fit_bias = (get_error(estimate, name) for name in ERROR_COLUMNS)
        independent = average_pairs((fit_se**2 - shared_se**2).clip(min=0))
        shared = average_pairs(shared_se) ** 2
        independent_variance = independent_variance + independent
        shared_variance = shared_variance + shared
        df_denominator = df_denominator + shared * average_pairs(1 / se_df)
        bias = bias + sign * average_pairs(fit_bias)
    child_df = (count - 1).where(count >= MIN_CHILD_COUNT)
    between_variance = average_pairs((differences - mean) ** 2) * count / child_df
    child_variance = between_variance.clip(min=independent_variance) / count
    child_variance = child_variance.clip(min=_MIN_STANDARD_ERROR**2)
    variance = child_variance + shared_variance
    df = variance / (child_variance / child_df + df_denominator)
    excess = mean - mean.clip(bias.clip(max=0), bias.clip(min=0))
    p = (2 * scipy.special.stdtr(df, -abs(excess) / variance**0.5)).clip(min=_MIN_P_VALUE)
    statistics = {"mean": mean, "se": variance**0.5, "df": df, "bias": bias, "count": count, "p": p}
    return xr.Dataset(statistics | {"verdict": get_verdict(mean, p)})


def summarize_test(test: xr.Dataset) -> dict[str, float]:
    """Return the table columns for `run_paired_test` at one setting, with the 95% interval."""
    mean, bias = test["mean"].item(), test["bias"].item()
    margin = scipy.special.stdtrit(test["df"].item(), UPPER_TAIL) * test["se"].item()
    return {
        "difference": mean,
        "low": mean - max(bias, 0) - margin,
        "high": mean - min(bias, 0) + margin,
        "p_uncorrected": test["p"].item(),
    }


def run_paired_tests(fits: Fits, contender: str) -> dict[str, xr.Dataset]:
    """Return `run_paired_test` of `contender` against each other predictor."""
    if contender not in fits:
        return {}
    return {
        name: run_paired_test(fits[contender], fits[name]) for name in fits if name != contender
    }


def verdicts(fits: pd.DataFrame, contender: str = MODEL) -> pd.DataFrame:
    """Test one predictor against each of the others.

    Args:
        fits: A table with `child, predictor, fit`, as `children` gives. A fit is taken as exact
            unless the table also has that function's columns for its error.
        contender: The predictor to test.

    Returns:
        A row for each other predictor, named in `rival`, with the mean difference in fit, its 95%
        interval, and `p_uncorrected`. A lower fit is better, so a negative difference favours
        `contender`. With under three children, there are no rows.

    >>> import mosaic
    >>> fits = mosaic.children(mosaic.open_results(mosaic.MANCHESTER).values())
    >>> verdicts(fits).set_index("rival").loc["links-off", "verdict"]
    'is beaten by'
    """
    rows = []
    for other_name, test in run_paired_tests(parse_fits(fits), contender).items():
        verdict = test["verdict"].item()
        if verdict != VERDICT_UNTESTED:
            labels = {"predictor": contender, "verdict": verdict, "rival": other_name}
            rows.append(labels | summarize_test(test) | {"children": test["count"].item()})
    columns = ["predictor", "verdict", "rival", "difference", "low", "high", "children"]
    table = pd.DataFrame(rows, columns=[*columns, "p_uncorrected"])
    table.attrs = fits.attrs
    return table


def parse_fits(table: pd.DataFrame) -> Fits:
    """Return the fits and any ERROR_COLUMNS in `table`, which has a row per child and predictor."""
    columns = [name for name in ("fit", *ERROR_COLUMNS) if name in table]
    fits = {}
    for predictor, rows in table.groupby("predictor", sort=False):
        values = {name: ("case", rows[name].to_numpy(float)) for name in columns}
        fits[str(predictor)] = xr.Dataset(values, coords={"case": rows["child"].tolist()})
    # Predictors may have rows for different children.
    return dict(zip(fits, xr.align(*fits.values(), join="outer"), strict=True))
