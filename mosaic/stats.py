"""Intervals and correlations, vectorized over all settings.

The vectorized functions use `scipy.special`, since `scipy.stats` takes half a second to import and
would delay the first chart. The tests hold them equal to `scipy.stats`.
"""

from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd
import scipy
import xarray as xr

from mosaic.arrays import Array

MIN_RELIABLE_COUNT = 30
LOWER_TAIL = 0.025
UPPER_TAIL = 0.975
SIGNIFICANCE_LEVEL = 0.05
MIN_CORRELATION_COUNT = 4
RESAMPLE_COUNT = 2000
_Z = NormalDist().inv_cdf(UPPER_TAIL)

type Interval = tuple[xr.DataArray, xr.DataArray]


def map_elementwise(function: Callable[..., Any], *arrays: Any) -> xr.DataArray:
    """Apply a scalar `function` to the broadcast `arrays`, such as to format a sentence."""
    labelled_arrays = [
        array if isinstance(array, xr.DataArray) else xr.DataArray(array) for array in arrays
    ]
    return xr.DataArray(xr.apply_ufunc(np.vectorize(function, [object]), *labelled_arrays))


def compute_ratio(numerator: xr.DataArray, denominator: xr.DataArray) -> xr.DataArray:
    """Divide, giving NaN where `denominator` is 0. Its dimensions are among `numerator`'s."""
    divisor = denominator.variable.set_dims(numerator.dims).to_numpy()
    return numerator.copy(
        deep=False, data=numerator.to_numpy() / np.where(divisor > 0, divisor, np.nan)
    )


def compute_wilson_interval(count: xr.DataArray, total: xr.DataArray) -> Interval:
    """Return the 95% Wilson interval of the proportion `count` / `total`."""
    return _apply_bounds(_compute_wilson_bounds, count, total)


def _compute_wilson_bounds(count: Array, total: Array) -> tuple[Array, Array]:
    centre = count + _Z**2 / 2
    variance = count * (total - count) / np.where(total > 0, total, np.nan)
    margin = (_Z**2 * (variance + _Z**2 / 4)) ** 0.5
    low = ((centre - margin) / (total + _Z**2)).clip(0, 1)
    high = ((centre + margin) / (total + _Z**2)).clip(0, 1)
    return low, high


def compute_sample_range(proportion: xr.DataArray, size: xr.DataArray) -> Interval:
    """Return the central 95% range of a proportion in binomial samples of `size` utterances."""
    return _apply_bounds(_compute_sample_bounds, proportion, size)


def _compute_sample_bounds(proportion: Array, size: Array) -> tuple[Array, Array]:
    size = size.clip(min=1)

    def get_quantile(tail: float) -> Array:
        return np.where(
            proportion > 0, compute_binomial_quantile(tail, size, proportion) / size, proportion
        )

    return get_quantile(LOWER_TAIL), get_quantile(UPPER_TAIL)


def compute_binomial_quantile(tail: float, size: Array, proportion: Array) -> Array:
    """Return the `tail` quantile of Binomial(`size`, `proportion`), faster than `bdtrik`.

    The skew-corrected normal approximation is off by at most 1, which the exact CDF corrects.
    """
    z = scipy.special.ndtri(tail)
    skew = (z**2 - 1) * (1 - 2 * proportion) / 6
    estimate = np.round(
        size * proportion + z * (size * proportion * (1 - proportion)) ** 0.5 + skew
    ).clip(0, size)

    def is_tail_reached(count: Array) -> Array:
        return np.asarray(scipy.special.bdtr(count, size.astype(int), proportion) >= tail)

    rounded_up = np.where(is_tail_reached(estimate), estimate, estimate + 1)
    return np.asarray(np.where(is_tail_reached(estimate - 1), estimate - 1, rounded_up))


def _apply_bounds(
    compute_bounds: Callable[..., tuple[Array, Array]], *arrays: xr.DataArray
) -> Interval:
    """Call `compute_bounds` on the unlabelled `arrays`, which avoids aligning at each operation."""
    low, high = xr.apply_ufunc(compute_bounds, *arrays, output_core_dims=[[], []])
    return low, high


def compute_mean_interval(values: xr.DataArray, dimension: str) -> xr.Dataset:
    """Return the `mean` over `dimension`, its 95% t interval (`low`, `high`), and the `count`."""
    count = values.count(dimension)
    mean = values.mean(dimension)
    variance = compute_ratio(((values - mean) ** 2).sum(dimension), count - 1)
    # The t quantile is slow, so it is computed once for each possible count.
    possible_counts = np.arange(values.sizes[dimension] + 1)
    t_by_count = scipy.special.stdtrit(possible_counts - 1, UPPER_TAIL)
    t = t_by_count[count.to_numpy()]
    margin = t * compute_ratio(variance, count) ** 0.5
    return xr.Dataset({"mean": mean, "low": mean - margin, "high": mean + margin, "count": count})


def compute_rank_correlation(x: xr.DataArray, y: xr.DataArray, dimension: str) -> xr.Dataset:
    """Return Spearman's `rho` over `dimension` and its 95% Fisher interval; NaN if undefined."""
    count = x.sizes[dimension]
    with np.errstate(invalid="ignore", divide="ignore"):
        rho = xr.corr(_compute_ranks(x, dimension), _compute_ranks(y, dimension), dimension).clip(
            -1, 1
        )
    if count < MIN_CORRELATION_COUNT:
        rho = xr.full_like(rho, np.nan)
    margin = _Z * ((1 + rho**2 / 2) / max(count - 3, 1)) ** 0.5
    # The Fisher transform of 1 is infinite, so limit rho to its value after one adjacent swap.
    max_rho = 1 - 12 / max(count * (count**2 - 1), 24)
    centre = np.arctanh(rho.clip(-max_rho, max_rho))
    low = np.minimum(np.tanh(centre - margin), rho)
    high = np.maximum(np.tanh(centre + margin), rho)
    return xr.Dataset({"rho": rho, "low": low, "high": high})


def _compute_ranks(values: xr.DataArray, dimension: str) -> xr.DataArray:
    """Rank `values` along `dimension`, averaging ties. Any NaN makes all the ranks NaN."""
    values = values.transpose(..., dimension)
    rows = pd.DataFrame(values.to_numpy().reshape(-1, max(values.sizes[dimension], 1)))
    ranks = values.copy(data=rows.rank(axis="columns").to_numpy().reshape(values.shape))
    return ranks.where(values.notnull().all(dimension))


def compute_pearson_correlation(x: Array, y: Array) -> tuple[float, float, float]:
    """Return Pearson's r and the bounds of its 95% Fisher interval; NaN if undefined."""
    if len(x) < MIN_CORRELATION_COUNT or np.ptp(x) == 0 or np.ptp(y) == 0:
        return np.nan, np.nan, np.nan
    correlation = scipy.stats.pearsonr(x, y)
    low, high = correlation.confidence_interval()
    return correlation.statistic, low, high


def format_p_value(p: float) -> str:
    """Format `p` to three significant digits, so that a small value is never rounded to 0.

    >>> format_p_value(0.04321), format_p_value(1.234e-9)
    ('0.0432', '1.23e-09')
    """
    return "–" if np.isnan(p) else f"{p:.3g}"


def apply_holm_correction(p_values: Array) -> Array:
    """Return Holm-corrected `p_values`. A NaN stays NaN, and does not count as a test.

    >>> apply_holm_correction(np.array([0.01, np.nan, 0.04, 0.03])).round(2).tolist()
    [0.03, nan, 0.06, 0.06]
    """
    count = np.count_nonzero(~np.isnan(p_values))
    ascending_indices = np.argsort(p_values)[:count]
    corrected = np.full(len(p_values), np.nan)
    scaled = p_values[ascending_indices] * np.arange(count, 0, -1)
    corrected[ascending_indices] = np.maximum.accumulate(scaled).clip(max=1)
    return corrected
