"""Tests of one predictor against the others for one child, by a bootstrap over recordings.

The utterances of one recording are correlated, so resampling utterances would overstate the
evidence.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy
import xarray as xr

from mosaic.analysis.comparison import Comparison
from mosaic.analysis.fit_table import Fits, ModelSpec, build_fit_table
from mosaic.analysis.predictors import MODEL
from mosaic.analysis.uncertainty import get_error
from mosaic.analysis.verdicts import VERDICT_UNTESTED, get_interval_verdict
from mosaic.arrays import Array
from mosaic.coding.scheme import Scheme
from mosaic.errors import InsufficientDataError, InvalidValueError, NotSavedError
from mosaic.formatting import format_count, join_names
from mosaic.results import Results
from mosaic.results.counts import average_over_seeds
from mosaic.results.proportions import compute_proportions, compute_rmse
from mosaic.stats import RESAMPLE_COUNT, UPPER_TAIL

MIN_RECORDING_COUNT = 8


def accounts(comparison: Comparison, contender: str = MODEL) -> pd.DataFrame:
    """Compare the fits of the model, the baselines and any rivals to one child.

    Args:
        comparison: The result of `compare`, which takes the rivals.
        contender: The predictor to test against each of the others.

    Returns:
        A row for each predictor, named in `account`, with its fit. `difference` is the contender's
        fit minus that one's, with its 95% interval, and `verdict` describes the `contender`. With
        under eight recordings there is no interval or verdict, and `attrs["lack"]` has the reason.
        `child`, `period`, `scheme` and `rule` identify the comparison.

    >>> import mosaic
    >>> anne = mosaic.compare(mosaic.open_results(mosaic.MANCHESTER)["Anne"])
    >>> accounts(anne).set_index("account").loc["truncation", "verdict"]
    'is beaten by'
    """
    child, period, scheme = comparison.results, comparison.period.name, comparison.counts.scheme
    model_data = comparison.counts.data.expand_dims(case=[child.about.name])
    model = ModelSpec(MODEL, comparison.setting, counts=replace(comparison.counts, data=model_data))
    fit_table = build_fit_table([child], period, [model], comparison.rivals, include_measures=False)
    if contender not in fit_table.fits:
        raise InvalidValueError(
            f"contender {contender!r} is not one of the predictors: {join_names(fit_table.fits)}"
        )
    fits = {name: values.isel(case=0) for name, values in fit_table.fits.items()}
    fits[MODEL] = fits[MODEL].assign(coverage=comparison.coverage)
    counts = {name: fit_table.counts[name].isel(case=0) for name in fits}
    totals = [float(values.sum("category").mean()) or np.nan for values in counts.values()]
    table = pd.DataFrame({"account": list(fits), "in_scope": totals})
    for name in "fit", "coverage":
        table[name] = [float(values.get(name, np.nan)) for values in fits.values()]
    is_contender = table["account"] == contender
    table["difference"] = (table["fit"][is_contender].item() - table["fit"]).mask(is_contender)

    table[["low", "high"]] = np.nan
    untested_reason = ""
    try:
        recording_counts = _require_recording_counts(child, period)
    except InsufficientDataError as error:
        untested_reason = f"There is no verdict for {child.about.name}: {error}."
    else:
        predicted = {name: compute_proportions(scheme, counts[name]) for name in counts}
        bounds = compute_bootstrap_intervals(scheme, recording_counts, predicted, fits, contender)
        has_no_difference = table[["difference"]].isna()
        table[["low", "high"]] = np.where(has_no_difference, np.nan, list(bounds.values()))
    verdicts = get_interval_verdict(table["low"].to_numpy(), table["high"].to_numpy())
    table = table.assign(
        verdict=np.where(table["low"].isna(), VERDICT_UNTESTED, verdicts),
        contender=contender,
        child=child.about.name,
        period=period,
        scheme=child.scheme_name,
        rule=comparison.setting.learning,
    )
    table.attrs |= {"lack": untested_reason, "contender": contender}
    return comparison.get_provenance().attach_to(table)


def compute_bootstrap_intervals(
    scheme: Scheme,
    recording_counts: xr.DataArray,
    predicted: Mapping[str, xr.DataArray],
    fits: Fits,
    contender: str,
) -> dict[str, Array]:
    """Return, by predictor, the bounds of the 95% interval of `contender`'s fit minus its own.

    Resampling few recordings understates their spread, so the percentiles are moved outward by as
    much as Student's t is wider than the normal curve. Recordings differ in size, so t has half
    their number as its degrees of freedom. With more, simulation gives too many false positives.
    The margins from the recordings and from the two predictors are added in quadrature, and one
    bound is extended by the difference in bias.

    Args:
        scheme: The coding scheme.
        recording_counts: The child's counts by recording and category.
        predicted: Each predictor's proportions.
        fits: Each predictor's fit to all the recordings, with its error.
        contender: The predictor to test.
    """
    size = recording_counts.sizes["recording"]
    draw_counts = np.random.RandomState(0).multinomial(size, [1 / size] * size, RESAMPLE_COUNT)
    resampled = xr.dot(xr.DataArray(draw_counts, dims=["resample", "recording"]), recording_counts)
    observed = compute_proportions(scheme, resampled)
    resampled_fits = {name: _compute_mean_fit(predicted[name], observed) for name in predicted}
    critical_value = scipy.special.stdtrit(size / 2, UPPER_TAIL) * (size / (size - 1)) ** 0.5
    quantiles = scipy.special.ndtr([-critical_value, critical_value])
    margins = {
        name: scipy.special.stdtrit(get_error(estimate, "se_df"), UPPER_TAIL)
        * get_error(estimate, "fit_se")
        for name, estimate in fits.items()
    }
    bounds = {}
    for name, estimate in fits.items():
        differences = resampled_fits[contender] - resampled_fits[name]
        low, high = np.quantile(differences.transpose("resample", ...), quantiles, axis=0)
        difference = (fits[contender]["fit"] - estimate["fit"]).to_numpy()
        margin = np.hypot(margins[contender].to_numpy(), margins[name].to_numpy())
        bias = (get_error(fits[contender], "fit_bias") - get_error(estimate, "fit_bias")).to_numpy()
        low = difference - np.hypot(difference - low, margin) - bias.clip(min=0)
        high = difference + np.hypot(high - difference, margin) - bias.clip(max=0)
        bounds[name] = np.array([low, high])
    return bounds


def _compute_mean_fit(predicted: xr.DataArray, observed: xr.DataArray) -> xr.DataArray:
    fits = compute_rmse(predicted, observed)
    return average_over_seeds(fits) if "seed" in fits.dims else fits


def _require_recording_counts(child: Results, period: str) -> xr.DataArray:
    """Return the counts by recording and category, or raise if they cannot support a bootstrap."""
    try:
        counts = child.get_recording_counts(period)
    except NotSavedError as error:
        raise InsufficientDataError(
            "these results were saved without counts by recording. Save them again to add those"
        ) from error
    if len(counts) < MIN_RECORDING_COUNT:
        raise InsufficientDataError(
            f"this period has {format_count(len(counts), 'recording')} with analysed utterances, "
            f"and a verdict needs {MIN_RECORDING_COUNT}"
        )
    return xr.DataArray(counts, dims=["recording", "category"])
