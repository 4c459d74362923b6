"""Proportions and fits from counts by category, for a child, a model or any other predictor.

A kind is a category or a group of categories. Each `counts` has the dimension `category`.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

import numpy as np
import xarray as xr

from mosaic.arrays import Array
from mosaic.coding.scheme import Scheme
from mosaic.stats import RESAMPLE_COUNT, compute_ratio


@lru_cache(maxsize=256)
def get_coordinates(**labels_by_dimension: tuple[str, ...]) -> xr.Coordinates:
    """Return indexed coordinates, cached because xarray builds indexes slowly.

    The cache is shared by all sessions, so no label may be text from a user's transcripts.
    """
    return xr.Coordinates({name: list(labels) for name, labels in labels_by_dimension.items()})


def sum_by_kind(scheme: Scheme, counts: xr.DataArray, kinds: Iterable[str]) -> xr.DataArray:
    """Return the count of each of `kinds`."""
    members = {kind: scheme.get_member_categories(kind) for kind in kinds}
    return _sum_categories(scheme, counts, members)


def sum_denominators(scheme: Scheme, counts: xr.DataArray, kinds: Iterable[str]) -> xr.DataArray:
    """Return the denominator of each of `kinds`: all utterances in scope, or in its context."""
    members = {kind: scheme.get_context_categories(kind) for kind in kinds}
    return _sum_categories(scheme, counts, members)


def compute_proportions(
    scheme: Scheme, counts: xr.DataArray, kinds: Collection[str] | None = None
) -> xr.DataArray:
    """Return the proportion of each of `kinds`, by default the groups that fit is measured over."""
    kinds = kinds or scheme.get_measured_groups()
    return compute_ratio(
        sum_by_kind(scheme, counts, kinds), sum_denominators(scheme, counts, kinds)
    )


def compute_error_rate(scheme: Scheme, counts: xr.DataArray) -> xr.DataArray:
    """Return the proportion of errors among all in-scope utterances, regardless of context."""
    error_categories = [name for name, category in scheme.categories.items() if category.error]
    error_count = _sum_categories(scheme, counts, {"": error_categories}).sum("category")
    return compute_ratio(error_count, counts.sum("category"))


def compute_rmse(predicted: xr.DataArray, observed: xr.DataArray) -> xr.DataArray:
    """Return the fit: the root mean square difference of proportions, in percentage points.

    A kind that is NaN in `observed` (a context that the child never uses) is skipped. Any other NaN
    in `predicted` makes the result NaN.
    """
    core_dims = [["category"], ["category"]]
    rmse = xr.apply_ufunc(_compute_array_rmse, predicted, observed, input_core_dims=core_dims)
    return xr.DataArray(rmse)


def _compute_array_rmse(predicted: Array, observed: Array) -> Array:
    is_observed = ~np.isnan(observed)
    squared_error = np.where(is_observed, (predicted - observed) ** 2, 0).sum(axis=-1)
    kind_count = is_observed.sum(axis=-1)
    return np.asarray(100 * np.sqrt(squared_error / np.where(kind_count, kind_count, np.nan)))


def estimate_noise_floor(scheme: Scheme, child_counts: Array) -> float:
    """Return the mean RMSE between `child_counts` and its multinomial bootstrap resamples."""
    total = child_counts.sum()
    resamples = np.random.RandomState(0).multinomial(total, child_counts / total, RESAMPLE_COUNT)
    resampled = compute_proportions(scheme, xr.DataArray(resamples, dims=["resample", "category"]))
    observed = compute_proportions(scheme, xr.DataArray(child_counts, dims="category"))
    return float(compute_rmse(resampled, observed).mean())


def _sum_categories(
    scheme: Scheme, counts: xr.DataArray, members_by_kind: Mapping[str, Collection[str]]
) -> xr.DataArray:
    # Shape (category, kind): 1 where the kind includes the category.
    membership = np.array(
        [[name in members for members in members_by_kind.values()] for name in scheme.categories],
        float,
    )
    transposed = counts.variable.transpose(..., "category")
    kind_coords = get_coordinates(category=tuple(members_by_kind))
    # Passing the existing indexes stops xarray from rebuilding them.
    coords = xr.Coordinates(
        {**counts.coords.variables, **kind_coords.variables},
        {**counts.xindexes, **kind_coords.xindexes},
    )
    return xr.DataArray(transposed.to_numpy() @ membership, coords, transposed.dims)
