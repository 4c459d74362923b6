"""The error in a predictor's fit that comes from the predictor: its sample, or its seeds."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from mosaic.coding.scheme import Scheme
from mosaic.results.counts import average_over_seeds
from mosaic.results.proportions import compute_proportions, compute_rmse
from mosaic.stats import compute_ratio

ERROR_COLUMNS = ("fit_se", "shared_se", "se_df", "fit_bias")
"""The standard error of a fit; its part that is common to the children; the degrees of freedom of
both; and the expected excess of a sample's fit over the fit of the model that it was drawn from."""
_PSEUDOCOUNT = 0.5  # the Jeffreys prior: a category with a count of 0 still has sampling variance
_DIFFERENCE_STEP = 1e-3


def estimate_sample_fit(
    scheme: Scheme,
    counts: xr.DataArray,
    observed: xr.DataArray,
    is_shared: xr.DataArray | bool = False,
) -> xr.Dataset:
    """Return `fit` and ERROR_COLUMNS for a multinomial sample, by the infinitesimal jackknife.

    Args:
        scheme: The coding scheme.
        counts: The sample's counts by category.
        observed: The child's proportions.
        is_shared: Whether the sample also serves other children. Their errors are then taken as
            perfectly correlated, which is an upper bound for any subset of them.
    """
    steps = xr.DataArray(
        _DIFFERENCE_STEP * np.eye(counts.sizes["category"]), dims=["perturbed", "category"]
    )
    weights = (counts + _PSEUDOCOUNT).rename(category="perturbed")
    predicted = compute_proportions(scheme, counts).where(observed.notnull())
    perturbed = compute_proportions(scheme, counts + steps)
    sample_fit = compute_rmse(predicted, observed)

    def estimate_variance(changes: xr.DataArray) -> xr.DataArray:
        return (weights * (changes / _DIFFERENCE_STEP) ** 2).sum("perturbed", skipna=False)

    standard_error = estimate_variance(compute_rmse(perturbed, observed) - sample_fit) ** 0.5
    # Sampling adds `noise` to the expected squared fit. The bias is the same amount on the scale
    # of the fit, and is largest, at sqrt(noise), where the model's true fit is 0.
    noise = estimate_variance(compute_rmse(perturbed, predicted))
    squared_fit = sample_fit**2
    bias = squared_fit.clip(min=noise) ** 0.5 - (squared_fit - noise).clip(min=0) ** 0.5
    return xr.Dataset(
        {
            "fit": sample_fit,
            "fit_se": standard_error,
            "shared_se": standard_error * is_shared,
            "se_df": (counts.sum("category") - 1).where(sample_fit.notnull()),
            "fit_bias": bias.where(sample_fit.notnull()),
        }
    )


def estimate_seed_fit(fits: xr.DataArray) -> xr.Dataset:
    """Return the mean of `fits` over `seed`, and its standard errors if there are several seeds.

    Every child's model uses the same seeds, so `shared_se` is that of the mean over `case`.
    """
    mean = average_over_seeds(fits)
    seed_count = fits.sizes["seed"]
    if seed_count == 1:
        return xr.Dataset({"fit": mean})

    def compute_standard_error(deviations: xr.DataArray) -> xr.DataArray:
        squares = (deviations**2).sum("seed", skipna=False)
        return (squares / (seed_count * (seed_count - 1))) ** 0.5

    deviations = fits - mean
    shared = deviations
    if "case" in fits.dims:
        shared = compute_ratio(deviations.sum("case"), mean.count("case"))
    zeros = 0 * mean  # NaN where there is no fit
    return xr.Dataset(
        {
            "fit": mean,
            "fit_se": compute_standard_error(deviations),
            "shared_se": zeros + compute_standard_error(shared),
            "se_df": zeros + seed_count - 1,
        }
    )


def get_error(estimate: xr.Dataset, column: str) -> xr.DataArray:
    """Return one of ERROR_COLUMNS. Where it is absent or NaN, the fit is exact."""
    exact_value = np.inf if column == "se_df" else 0.0
    if column not in estimate:
        return xr.full_like(estimate["fit"], exact_value, float)
    return estimate[column].fillna(exact_value)


def flag_duplicates(samples: Sequence[object]) -> xr.DataArray:
    """Return, along `case`, whether each child's sample equals another child's."""
    return xr.DataArray([samples.count(sample) > 1 for sample in samples], dims="case")
