"""Counts and measures over the grid of a rule's two swept parameters."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from mosaic.analysis.comparison import Comparison
from mosaic.analysis.provenance import Provenance
from mosaic.model import Setting
from mosaic.results import HasResults, Results, get_results
from mosaic.results.counts import MEASURES, Counts, average_over_seeds, compute_seed_range
from mosaic.stats import MIN_RELIABLE_COUNT


def sweep(results: Results | HasResults, setting: Setting | None = None) -> pd.DataFrame:
    """Count each category at every point of the grid of the two swept parameters.

    Args:
        results: A `Study`, or one child of saved results.
        setting: The rule, its seeds, and the values of the parameters that are not swept.

    Returns:
        A row for each grid point and category, and for each seed if there are several. An amount
        of input is given in utterances.

    >>> import mosaic
    >>> sweep(mosaic.open_results(mosaic.MANCHESTER)["Anne"]).columns.tolist()
    ['threshold', 'amount', 'category', 'count']
    """
    results = get_results(results)
    setting = setting or Setting.of()
    keys = [parameter.key for parameter in setting.rule.swept_parameters]
    exposure = setting.rule.exposure
    output = Counts.from_cases([(results, "whole")], setting, keys).select_indices(case=0).output
    _, grid_positions = results.get_positions(setting, keys)
    # With a very small input, several grid values give the same amount.
    positions, first_indices = np.unique(grid_positions, return_index=True)
    input_size = results.get_input_size(setting)
    values = [exposure.get_value_at(position, input_size) for position in positions]
    output = output.isel({exposure.key: first_indices})
    output = output.assign_coords({exposure.key: pd.Index(values), "seed": list(setting.seeds)})
    table = output.to_series().rename("count").reset_index()
    if len(setting.seeds) == 1:
        table = table.drop(columns="seed")
    return Provenance.from_results(results, setting, excluded_keys=keys).attach_to(table)


def landscape(comparison: Comparison, kinds: Sequence[str] = ()) -> pd.DataFrame:
    """Return fit, coverage and output size at every point of the swept parameters' grid.

    Args:
        comparison: From `compare`; it supplies the child, the period and the rule.
        kinds: Categories or groups whose proportions are added as columns.

    Returns:
        A row for each grid point. Under a stochastic rule, each value has its range over seeds.

    >>> import mosaic
    >>> table = landscape(mosaic.compare(mosaic.open_results(mosaic.MANCHESTER)["Anne"]))
    >>> table.query("threshold == '15' and amount == '100%'")["fit"].round(1).tolist()
    [19.6]
    """
    keys = [parameter.key for parameter in comparison.setting.rule.swept_parameters]
    surfaces = compute_surfaces(comparison.get_grid_counts(), [*MEASURES, *kinds])
    table = surfaces.to_dataframe(keys).reset_index()
    return comparison.get_provenance(excluded_keys=keys).attach_to(table)


def compute_surfaces(counts: Counts, names: Sequence[str]) -> xr.Dataset:
    """Return the model's MLU, and each measure or kind in `names`, on the axes of `counts`."""
    surfaces = {"mlu": counts.data["mlu"].mean("seed")}
    for name in names:
        by_seed = counts.compute_measure_by_seed(name)
        surfaces[name] = average_over_seeds(by_seed)
        if by_seed.sizes["seed"] > 1:
            surfaces |= compute_seed_range(by_seed, name)
    return xr.Dataset(surfaces)


def unbeaten(table: pd.DataFrame) -> pd.DataFrame:
    """Return the Pareto-optimal settings for close fit, high coverage and small output size.

    Args:
        table: From `landscape`.

    Returns:
        Those rows of `table`, best fit first. Settings with an output size under 30 are excluded,
        and of settings that tie on all three measures, only the first is kept.
    """
    table = table[table["fit"].notna() & (table["output_size"] >= MIN_RELIABLE_COUNT)]
    table = table.sort_values(
        ["fit", "coverage", "output_size"], ascending=[True, False, True], kind="stable"
    )
    coverage = table["coverage"].to_numpy()
    output_size = table["output_size"].to_numpy()
    optimal_indices = []
    candidates = np.arange(len(table))
    while len(candidates):
        best_index = candidates[0]
        optimal_indices.append(best_index)
        # No later row fits better, so it is undominated only with more coverage or less output.
        has_more_coverage = coverage[candidates] > coverage[best_index]
        has_less_output = output_size[candidates] < output_size[best_index]
        candidates = candidates[has_more_coverage | has_less_output]
    return table.iloc[optimal_indices]


def select_shortlist(frontier: pd.DataFrame, count: int = 8) -> pd.DataFrame:
    """Return the best-fitting row of `frontier` at each of `count` equal steps of coverage."""
    coverage = frontier["coverage"].to_numpy()
    if not len(coverage):
        return frontier
    thresholds = np.linspace(coverage[0], coverage.max(), count)
    running_max_coverage = np.maximum.accumulate(coverage)
    indices = running_max_coverage.searchsorted(thresholds)
    return frontier.iloc[np.unique(indices)]
