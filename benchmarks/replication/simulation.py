"""Seeded simulation of the verdicts' false positive rate and power.

Run `python -m benchmarks.replication.simulation` for these tables alone.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy
import xarray as xr

from benchmarks.markdown import TitledTable, print_tables
from mosaic import Choices
from mosaic.analysis.accounts import MIN_RECORDING_COUNT, compute_bootstrap_intervals
from mosaic.analysis.uncertainty import estimate_sample_fit, estimate_seed_fit
from mosaic.analysis.verdicts import (
    VERDICT_BETTER,
    VERDICT_NOT_SIGNIFICANT,
    get_interval_verdict,
    run_paired_test,
)
from mosaic.arrays import Array
from mosaic.coding.schemes import FINITENESS, SCHEMES
from mosaic.results.proportions import compute_proportions, compute_rmse

SCHEME = SCHEMES[FINITENESS](Choices().build_default_vocabulary())
SEED_COUNT = 5
RUN_SIZE = 100
"""A seed's proportions vary as those of a sample of this many utterances do."""
EXACT, SEEDS = "exact", f"{SEED_COUNT} seeds"
type Source = int | str
"""How a predictor's proportions are known: a sample size, EXACT or SEEDS."""
SOURCE_PAIRS: list[tuple[Source, Source]] = [
    (15, 15),
    (100, 100),
    (3000, 3000),
    (30, 3000),
    (100, EXACT),
    (SEEDS, SEEDS),
]


class Scenario(NamedTuple):
    """The true error rates of the children and of the two predictors."""

    child: float
    contender: float
    other: float


NULL_SCENARIOS = {
    "One model, far": Scenario(0.3, 0.5, 0.5),
    "One model, true": Scenario(0.3, 0.3, 0.3),
    "Either side": Scenario(0.3, 0.4, 0.2),
    "Rare errors": Scenario(0.05, 0.09, 0.01),
}
POWER_SCENARIOS = {"Power, 10": Scenario(0.3, 0.4, 0.5), "Power, 25": Scenario(0.3, 0.4, 0.65)}


def get_probabilities(error_rate: float) -> Array:
    """Return the probabilities of the scheme's four categories, of which the first is the error."""
    return np.array([error_rate, 0.75 - error_rate, 0.2, 0.05])


def draw_predictor(
    rng: np.random.Generator,
    error_rate: float,
    source: Source,
    observed: xr.DataArray,
    is_shared: bool = False,
) -> tuple[xr.DataArray, xr.Dataset]:
    """Return a predictor's proportions, and its fit to `observed` with the error of that fit."""
    sizes = {dim: size for dim, size in observed.sizes.items() if dim != "category"}
    if is_shared:
        del sizes["case"]
    if source == SEEDS:
        sizes["seed"] = SEED_COUNT
    probabilities = get_probabilities(error_rate)
    if source == EXACT:
        predicted = compute_proportions(SCHEME, xr.DataArray(probabilities, dims="category"))
        return predicted, xr.Dataset({"fit": compute_rmse(predicted, observed)})
    sample_size = source if isinstance(source, int) else RUN_SIZE
    draws = rng.multinomial(sample_size, probabilities, list(sizes.values()))
    counts = xr.DataArray(draws, dims=[*sizes, "category"])
    predicted = compute_proportions(SCHEME, counts)
    if source == SEEDS:
        return predicted, estimate_seed_fit(compute_rmse(predicted, observed))
    return predicted, estimate_sample_fit(SCHEME, counts, observed, is_shared)


def simulate_one_child(
    recording_count: int, sources: tuple[Source, Source], scenario: Scenario, trial_count: int
) -> Array:
    """Return each trial's verdict. A recording has its own proportions and about 20 utterances."""
    rng, shape = np.random.default_rng(0), (trial_count, recording_count)
    sizes = 1 + rng.negative_binomial(3, 3 / 23, shape)
    counts = rng.multinomial(sizes, rng.dirichlet(20 * get_probabilities(scenario.child), shape))
    by_recording = xr.DataArray(counts.astype(float), dims=["trial", "recording", "category"])
    observed = compute_proportions(SCHEME, by_recording.sum("recording"))
    predicted, estimates = {}, {}
    for name, source in zip(("contender", "other"), sources, strict=True):
        error_rate = getattr(scenario, name)
        predicted[name], estimates[name] = draw_predictor(rng, error_rate, source, observed)
    low, high = compute_bootstrap_intervals(
        SCHEME, by_recording, predicted, estimates, "contender"
    )["other"]
    return np.asarray(get_interval_verdict(low, high))


def draw_children(
    rng: np.random.Generator, error_rate: float, shape: tuple[int, int]
) -> xr.DataArray:
    """Return proportions by trial and child. A child has its own true ones, and 300 utterances."""
    counts = rng.multinomial(300, rng.dirichlet(100 * get_probabilities(error_rate), shape))
    return compute_proportions(SCHEME, xr.DataArray(counts, dims=["trial", "case", "category"]))


@cache
def equalize_mean_fits(scenario: Scenario) -> Scenario:
    """Adjust the contender of a scenario that is symmetric about the children's mean error rate.

    The children's rates are skewed, so symmetry alone does not give equal mean fits.
    """
    if (
        not np.isclose(scenario.contender + scenario.other, 2 * scenario.child)
        or scenario.contender == scenario.other
    ):
        return scenario
    rng = np.random.default_rng(1)
    observed = draw_children(rng, scenario.child, (1, 200_000))

    def get_mean_fit(error_rate: float) -> float:
        return float(draw_predictor(rng, error_rate, EXACT, observed)[1]["fit"].mean())

    target = get_mean_fit(scenario.other)
    rate = scipy.optimize.brentq(lambda rate: get_mean_fit(rate) - target, scenario.child, 0.75)
    return scenario._replace(contender=rate)


def simulate_children(
    child_count: int,
    sources: tuple[Source, Source],
    scenario: Scenario,
    trial_count: int,
    is_shared: bool = True,
) -> Array:
    """Return each trial's verdict. If `is_shared`, the same draws serve every child."""
    rng, scenario = np.random.default_rng(0), equalize_mean_fits(scenario)
    observed = draw_children(rng, scenario.child, (trial_count, child_count))
    _, contender = draw_predictor(rng, scenario.contender, sources[0], observed, is_shared)
    _, other = draw_predictor(rng, scenario.other, sources[1], observed, is_shared)
    return run_paired_test(contender, other)["verdict"].to_numpy()


def build_table(
    simulate: Callable[[int, tuple[Source, Source], Scenario], Array],
    unit: str,
    unit_counts: Sequence[int],
) -> pd.DataFrame:
    rows = []
    for sources, unit_count in product(SOURCE_PAIRS, unit_counts):
        row = {"Predictors": "{} and {}".format(*sources), unit: str(unit_count)}
        for title, scenario in NULL_SCENARIOS.items():
            row[title] = (
                f"{np.mean(simulate(unit_count, sources, scenario) != VERDICT_NOT_SIGNIFICANT):.1%}"
            )
        for title, scenario in POWER_SCENARIOS.items():
            row[title] = f"{np.mean(simulate(unit_count, sources, scenario) == VERDICT_BETTER):.0%}"
        rows.append(row)
    return pd.DataFrame(rows)


def build_tables() -> Iterator[TitledTable]:
    one_child = partial(simulate_one_child, trial_count=500)
    yield "A verdict for one child", build_table(one_child, "Recordings", [MIN_RECORDING_COUNT, 34])
    for is_shared in True, False:
        children = partial(simulate_children, trial_count=2000, is_shared=is_shared)
        yield "A verdict across children", build_table(children, "Children", [3, 12, 40])


if __name__ == "__main__":
    print_tables(build_tables())
