"""The labelled counts of children and their models, and the measures computed from them.

The same code serves one setting and a whole grid, since a swept parameter is one more dimension.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import xarray as xr

from mosaic.coding.scheme import Scheme
from mosaic.errors import InvalidValueError
from mosaic.formatting import join_names
from mosaic.model import ROUTES, Setting
from mosaic.model.trained import GENERATED, ROTE
from mosaic.progress import map_with_progress
from mosaic.results.proportions import (
    compute_proportions,
    compute_rmse,
    get_coordinates,
    sum_by_kind,
    sum_denominators,
)
from mosaic.results.results import Results
from mosaic.results.store import CountArrays, stack_count_arrays
from mosaic.stats import compute_ratio, compute_sample_range, compute_wilson_interval

MEASURES = ("fit", "coverage", "rote_coverage", "output_size", "generated_share")


@dataclass(frozen=True, eq=False)
class Counts:
    """Counts on named dimensions, the same whether computed from transcripts or loaded.

    The variables of `data` are below. A strictness or exposure dimension is named by its
    parameter's key, and is present only if that parameter is swept.

        said       (case, category)                                     the child's utterances
        child_mlu  (case)                                               the child's type-based MLU
        exposure   (case)                                               the resolved exposure
        output     (case, seed, strictness, exposure, route, category)  the model's utterances
        covered    (case, seed, strictness, exposure, route)            those of `said` it produces
        mlu        (case, seed, exposure)                               the model's type-based MLU
    """

    scheme: Scheme
    data: xr.Dataset

    @classmethod
    def from_cases(
        cls,
        cases: Sequence[tuple[Results, str]],
        setting: Setting,
        swept_keys: Collection[str] = (),
        by_mlu: bool = False,
    ) -> Self:
        """Count each of `cases` under `setting`, and label the arrays.

        Args:
            cases: Pairs of a child's results and a period name, all under one scheme.
            setting: The model's setting. An exposure of `match` is resolved for each case.
            swept_keys: The parameters to count at every grid value.
            by_mlu: Whether `match` goes by MLU even for a rule that does not learn in passes.
        """
        scheme_names = sorted({results.scheme_name for results, _ in cases})
        if len(scheme_names) > 1:
            raise InvalidValueError(
                f"these children are coded by {join_names(scheme_names)}; choose one scheme"
            )
        strictness_key, exposure_key = keys = [parameter.key for parameter in setting.swept_values]
        exposures = []

        def count_case(case: tuple[Results, str]) -> CountArrays:
            results, period = case
            resolved = setting
            if exposure_key not in swept_keys:
                resolved = results.resolve_exposure(setting, period, by_mlu)
            exposures.append(resolved.exposure)
            return results.get_count_arrays(resolved, period, swept_keys)

        arrays = stack_count_arrays(map_with_progress(count_case, cases))
        periods = [results.get_period(name) for results, name in cases]
        route_dims = ["case", "seed", strictness_key, exposure_key, "route"]
        variables = {
            "output": ([*route_dims, "category"], arrays["output"]),
            "covered": (route_dims, arrays["covered"]),
            "mlu": (["case", "seed", exposure_key], arrays["mlu"]),
            "said": (["case", "category"], [period.counts for period in periods]),
            "child_mlu": ("case", [period.mlu for period in periods]),
            "exposure": ("case", exposures),
        }
        grid_values = {
            parameter.key: tuple(parameter.stops)
            for parameter in setting.swept_values
            if parameter.key in swept_keys
        }
        scheme = cases[0][0].scheme
        coords = get_coordinates(**grid_values, route=ROUTES, category=tuple(scheme.categories))
        fixed_keys = [key for key in keys if key not in swept_keys]
        return cls(scheme, xr.Dataset(variables, coords).squeeze(fixed_keys))

    def select_indices(self, **indices_by_dimension: Any) -> Self:
        return replace(self, data=self.data.isel(indices_by_dimension))

    @cached_property
    def output(self) -> xr.DataArray:
        """The model's counts, summed over both routes."""
        output = self.data["output"]
        return output.isel(route=ROTE, drop=True) + output.isel(route=GENERATED, drop=True)

    @cached_property
    def output_size(self) -> xr.DataArray:
        return self.output.sum("category")

    @cached_property
    def child_total(self) -> xr.DataArray:
        return self.data["said"].sum("category")

    @cached_property
    def child_proportions(self) -> xr.DataArray:
        """The child's proportion of each group that fit is measured over."""
        return compute_proportions(self.scheme, self.data["said"])

    def compute_measure_by_seed(self, name: str) -> xr.DataArray:
        """Return the measure `name`: one of `MEASURES`, or a kind, for the model's proportion."""
        covered = self.data["covered"]
        match name:
            case "fit":
                model_proportions = compute_proportions(self.scheme, self.output)
                return compute_rmse(model_proportions, self.child_proportions)
            case "coverage":
                return compute_ratio(covered.sum("route"), self.child_total)
            case "rote_coverage":
                return compute_ratio(covered.isel(route=ROTE, drop=True), self.child_total)
            case "output_size":
                return self.output_size
            case "generated_share":
                generated = self.data["output"].isel(route=GENERATED, drop=True)
                return compute_ratio(generated.sum("category"), self.output_size)
        return compute_proportions(self.scheme, self.output, [name]).squeeze("category", drop=True)

    def compute_measure(self, name: str) -> xr.DataArray:
        """Return the mean over seeds of `compute_measure_by_seed(name)`."""
        return average_over_seeds(self.compute_measure_by_seed(name))

    def compute_proportions(
        self, kinds: Iterable[str] | None = None, include_model_interval: bool = False
    ) -> xr.Dataset:
        """Return child and model proportions, the child's Wilson interval and the seed range.

        Args:
            kinds: Categories or groups; by default, the groups that fit is measured over.
            include_model_interval: Add `model_low` and `model_high`, which span both the range of
                95% of samples of the child's size and the Wilson interval of the model's output.
        """
        kinds = list(kinds or self.scheme.get_measured_groups())
        child_count = sum_by_kind(self.scheme, self.data["said"], kinds)
        child_total = sum_denominators(self.scheme, self.data["said"], kinds).astype(int)
        child_low, child_high = compute_wilson_interval(child_count, child_total)
        count_by_seed = sum_by_kind(self.scheme, self.output, kinds)
        total_by_seed = sum_denominators(self.scheme, self.output, kinds)
        model_total = total_by_seed.mean("seed")
        proportion_by_seed = compute_ratio(count_by_seed, total_by_seed)
        model_proportion = average_over_seeds(proportion_by_seed)
        columns = {
            "child_count": child_count.astype(int),
            "child_total": child_total,
            "child": compute_ratio(child_count, child_total),
            "child_low": child_low,
            "child_high": child_high,
            "model_count": average_over_seeds(count_by_seed),
            "model_total": model_total,
            "model": model_proportion,
        }
        if include_model_interval:
            sample_low, sample_high = compute_sample_range(model_proportion, child_total)
            output_low, output_high = compute_wilson_interval(
                model_proportion * model_total, model_total
            )
            columns["model_low"] = sample_low.clip(max=output_low)
            columns["model_high"] = sample_high.clip(min=output_high)
        columns |= compute_seed_range(proportion_by_seed)
        # All columns have the same coordinates, so passing bare variables skips their alignment.
        variables = {name: column.variable for name, column in columns.items()}
        return xr.Dataset(variables, model_proportion.coords)


def average_over_seeds(values: xr.DataArray) -> xr.DataArray:
    """Return the mean over seeds, or NaN if any seed is NaN because it has no output.

    Skipping those seeds would let one stray utterance from another determine the mean.
    """
    return values.mean("seed", skipna=False)


def compute_seed_range(values: xr.DataArray, name: str = "seed") -> dict[str, xr.DataArray]:
    """Return the minimum and maximum over seeds, under the keys `{name}_low` and `{name}_high`."""
    return {
        f"{name}_low": values.min("seed", skipna=False),
        f"{name}_high": values.max("seed", skipna=False),
    }
