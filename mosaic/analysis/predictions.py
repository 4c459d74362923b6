"""The paper's Table 1, and its procedure of two samples."""

import numpy as np
import pandas as pd
import xarray as xr

from mosaic.analysis.comparison import Comparison
from mosaic.arrays import Array
from mosaic.errors import InvalidValueError
from mosaic.model import ROUTES
from mosaic.results.counts import compute_seed_range
from mosaic.results.proportions import compute_proportions, compute_rmse, sum_by_kind

SOURCES = ("child", *ROUTES)


def sample_examples_by_source(
    comparison: Comparison, count: int
) -> dict[str, dict[str, list[str]]]:
    """Return a seeded sample of up to `count` utterances, by category and then by SOURCES."""
    child, model = comparison.sample_utterances(count)
    utterances = pd.concat([child.assign(route="child"), model])
    sampled = utterances.groupby(["category", "route"]).head(count)
    examples: dict[str, dict[str, list[str]]] = {}
    for category in comparison.counts.scheme.categories:
        examples[category] = {source: [] for source in SOURCES}
    for utterance, category, source in sampled[["utterance", "category", "route"]].to_numpy():
        examples[category][source].append(utterance)
    return examples


def predictions(comparison: Comparison, examples: int = 0) -> pd.DataFrame:
    """Return each category's status in Wexler's theory, and its child and model counts.

    Args:
        comparison: From `compare`.
        examples: How many examples to add from the child and from each of the model's routes.

    Returns:
        A row for each category, with the child's count and the model's by each route. Under a
        stochastic rule those are means, and `seed_low` to `seed_high` is the range of their sum.
    """
    counts = comparison.counts
    by_route = counts.data["output"].mean("seed").round().astype(int)
    table = pd.DataFrame(
        {
            "category": list(counts.scheme.categories),
            "wexler": [category.wexler for category in counts.scheme.categories.values()],
            "child": comparison.period.counts,
            **{route: by_route.sel(route=route).to_numpy() for route in ROUTES},
        }
    )
    if len(comparison.setting.seeds) > 1:
        for name, values in compute_seed_range(counts.output).items():
            table[name] = values.to_numpy()
    if examples:
        by_category = sample_examples_by_source(comparison, examples).values()
        for source in SOURCES:
            table[f"{source}_examples"] = ["; ".join(texts[source]) for texts in by_category]
    return comparison.get_provenance().attach_to(table)


def samples(comparison: Comparison, seed: int = 0, count: int = 2) -> pd.DataFrame:
    """Compare the child with equal-sized samples of the model's output, without replacement.

    Args:
        comparison: From `compare`. Under a stochastic rule, the seeds' outputs are pooled.
        seed: The seed for sampling.
        count: The number of samples. The paper drew two.

    Returns:
        A row for the child and for each sample, with its total, its count of each kind of
        utterance, and its fit to the child.
    """
    if seed < 0:
        raise InvalidValueError(f"the sampling seed must be a non-negative integer, not {seed}")
    counts = comparison.counts
    child_counts = comparison.period.counts
    output_counts = counts.output.sum("seed").to_numpy()
    sample_size = min(int(counts.output_size.min()), child_counts.sum())
    rng = np.random.default_rng(seed)
    rows = {"child": child_counts}
    for number in range(1, count + 1):
        rows[f"sample {number}"] = _sample_category_counts(output_counts, sample_size, rng)
    by_source = xr.DataArray(list(rows.values()), {"source": list(rows)}, ["source", "category"])
    kinds = [*counts.scheme.get_groups(), *counts.scheme.get_upper_bounds()]
    by_kind = sum_by_kind(counts.scheme, by_source, kinds).to_numpy()
    table = pd.DataFrame(by_kind, index=by_source.indexes["source"], columns=kinds).astype(int)
    table.insert(0, "total", by_source.sum("category").to_numpy())
    fits = compute_rmse(compute_proportions(counts.scheme, by_source), counts.child_proportions)
    table["fit"] = fits.to_numpy()
    return comparison.get_provenance().with_options(samples=seed).attach_to(table.reset_index())


def _sample_category_counts(counts: Array, sample_size: int, rng: np.random.Generator) -> Array:
    """Return the category counts of `sample_size` utterances drawn from `counts`."""
    # Utterances are indexed category by category, so an index determines its category.
    indices = rng.choice(counts.sum(), sample_size, replace=False)
    categories = counts.cumsum().searchsorted(indices, "right")
    return np.bincount(categories, minlength=len(counts))
