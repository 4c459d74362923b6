"""Under a random rule, results are over every seed and show their spread."""

import numpy as np
import pytest

import mosaic
from mosaic import Setting


@pytest.fixture(scope="module")
def anne():
    return mosaic.open_results(mosaic.MANCHESTER)["Anne"]


def compare_at_seed(child, seed="all"):
    return mosaic.compare(child, Setting.of("right-edge", seed, passes=24))


def test_a_childs_fit_has_the_range_of_its_seeds(anne):
    fits = [compare_at_seed(anne, seed).fit for seed in range(5)]
    row = (
        mosaic.children([anne], compare_at_seed(anne).setting).set_index("predictor").loc["mosaic"]
    )
    assert [row["seed_low"], row["seed_high"]] == pytest.approx([min(fits), max(fits)])


def test_predictions_have_the_range_of_the_seeds(anne):
    correct = [
        compare_at_seed(anne, seed).summary()["model"]["counts"]["correct"] for seed in range(5)
    ]
    row = mosaic.predictions(compare_at_seed(anne)).set_index("category").loc["correct"]
    assert [row["seed_low"], row["seed_high"]] == [min(correct), max(correct)]


def test_samples_follow_all_the_seeds_not_the_first(anne):
    samples = mosaic.samples(compare_at_seed(anne), count=400).iloc[1:]
    proportion = samples["no-error"].sum() / samples["total"].sum()
    assert proportion == pytest.approx(compare_at_seed(anne).get_measure("no-error"), abs=0.01)
    assert proportion != pytest.approx(compare_at_seed(anne, 0).get_measure("no-error"), abs=0.01)


def test_a_seed_with_no_output_gives_no_fit(anne):
    comparison = mosaic.compare(anne, Setting.of("right-edge", passes=17))
    assert 0 < comparison.get_measure("output_size") < 1
    assert np.isnan(comparison.fit)
    assert "produces no utterance" in comparison.sentence()
