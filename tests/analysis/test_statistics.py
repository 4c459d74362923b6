import numpy as np
import pandas as pd
import pytest
from scipy import stats
from xarray import DataArray, Dataset

import mosaic
from mosaic import stats as mosaic_stats
from mosaic.analysis.verdicts import VERDICT_NOT_SIGNIFICANT, run_paired_tests, verdicts
from mosaic.coding.schemes import SCHEMES
from mosaic.reports.children import describe_verdicts
from mosaic.results.proportions import compute_rmse, estimate_noise_floor


@pytest.mark.parametrize("count, total", [(0, 1), (1, 1), (3, 7), (75, 326), (999, 1000)])
def test_wilson_is_scipys(count, total):
    found = mosaic_stats.compute_wilson_interval(DataArray(count), DataArray(total))
    expected = stats.binomtest(count, total).proportion_ci(method="wilson")
    assert [each.item() for each in found] == pytest.approx(expected)


def test_wilson():
    low, high = mosaic_stats.compute_wilson_interval(DataArray([0, 3]), DataArray(10))
    assert [*low.values, *high.values] == pytest.approx([0, 0.1078, 0.2775, 0.6032], abs=1e-4)


@pytest.mark.parametrize("share, size", [(0.2, 333), (0.28, 555), (0.44, 9), (1.0, 9)])
def test_sample_range_is_the_binomial_interval(share, size):
    ends = mosaic_stats.compute_sample_range(DataArray(share), DataArray(size))
    expected = stats.binom.ppf([0.025, 0.975], size, share)
    assert [size * end.item() for end in ends] == pytest.approx(expected)


@pytest.mark.parametrize("tail", [0.025, 0.975])
def test_the_binomial_quantile_is_scipys(tail):
    random = np.random.default_rng(0)
    sizes = np.exp(random.uniform(0, 10, 20_000)).round()
    rare = np.exp(random.uniform(-12, 0, len(sizes)))
    for shares in rare, 1 - rare, random.random(len(sizes)):
        expected = stats.binom.ppf(tail, sizes, shares)
        assert (mosaic_stats.compute_binomial_quantile(tail, sizes, shares) == expected).all()


def test_the_correlation_is_scipys():
    x, y = np.random.default_rng(0).random((2, 9))
    expected = stats.pearsonr(x, y)
    found = mosaic_stats.compute_pearson_correlation(x, y)
    assert found == pytest.approx((expected.statistic, *expected.confidence_interval()))


def test_fit_is_the_root_mean_square_in_points():
    one, other = (DataArray(each, dims="category") for each in ([0.6, 0.4, 0, 0], [0.8, 0.2, 0, 0]))
    assert compute_rmse(one, other).item() == pytest.approx(200**0.5)


def test_rank_correlation_with_ties():
    x, y = DataArray([1, 2, 2, 4, 5, 9], dims="n"), DataArray([3, 1, 4, 4, 9, 7], dims="n")
    found = mosaic_stats.compute_rank_correlation(x, y, "n")
    assert found["rho"].item() == pytest.approx(stats.spearmanr(x, y).statistic)
    assert found["low"] < 0 < found["rho"] < found["high"]
    assert mosaic_stats.compute_rank_correlation(x, x * 0, "n").to_dataarray().isnull().all()
    assert (
        mosaic_stats.compute_rank_correlation(x, y.where(y != 9), "n").to_dataarray().isnull().all()
    )


def test_the_noise_floor_halves_with_four_times_the_data():
    scheme = SCHEMES["finiteness"]
    small, large = (estimate_noise_floor(scheme, np.array([70 * n, 30 * n, 0, 0])) for n in (1, 4))
    assert small == pytest.approx(100 * (0.21 / 100 / np.pi) ** 0.5, rel=0.05)
    assert large == pytest.approx(small / 2, rel=0.1)


def test_beating_is_the_paired_t_test():
    own = np.arange(10.0, 22)
    rivals = {"mosaic": own, "worse": own + 1, "better": own - 1, "noisy": own + [9, -8] * 6}
    rows = [(n, name, fit) for name, fits in rivals.items() for n, fit in enumerate(fits)]
    fits = pd.DataFrame(rows, columns=["child", "predictor", "fit"])
    assert describe_verdicts(fits, "mosaic").item() == (
        "Across children, the model fits significantly better than “worse”; "
        "it fits significantly worse than “better”; "
        "it shows no significant difference from “noisy”."
    )
    interval = stats.ttest_rel(own, rivals["noisy"]).confidence_interval()
    assert verdicts(fits).iloc[-1][["low", "high"]].tolist() == pytest.approx(interval)
    assert "at least 3 children" in describe_verdicts(fits[fits["child"] < 2], "mosaic").item()


@pytest.mark.parametrize("children", [3, 6, 12])
@pytest.mark.parametrize("source", ["normal", "skewed", "real"])
def test_with_no_difference_a_verdict_comes_one_time_in_twenty(children, source, manchester):
    random, shape = np.random.default_rng(0), (2, 20_000, children)
    real = [mosaic.compare(each).fit for each in manchester.values()]
    draws = {
        "normal": random.normal(size=shape),
        "skewed": random.exponential(size=shape),
        "real": random.choice(real, shape) + random.normal(size=shape),
    }[source]
    fits = {
        name: Dataset({"fit": (("study", "case"), each)})
        for name, each in zip("ab", draws, strict=True)
    }
    assert (
        0.03
        < (run_paired_tests(fits, "a")["b"]["verdict"] != VERDICT_NOT_SIGNIFICANT).mean()
        < 0.055
    )
