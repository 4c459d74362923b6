import numpy as np
import pandas as pd
import pytest

import mosaic
from mosaic import Setting
from mosaic.analysis import fit_table
from mosaic.analysis.predictors import PREDICTOR_NAMES
from tests.samples import make_study


@pytest.fixture(scope="module")
def fits(manchester):
    return mosaic.children(manchester.values()).set_index(["child", "predictor"])


def compute_rmse(predicted, observed):
    return 100 * np.sqrt(np.mean((predicted - observed) ** 2))


def get_proportions(results, speaker, setting=None):
    return mosaic.compare(results, setting).table()[speaker].to_numpy()


def test_each_predictor_matches_its_definition(manchester, fits):
    anne, *others = manchester.values()
    observed = get_proportions(anne, "child")
    expected = {
        "mosaic": get_proportions(anne, "model"),
        "links-off": get_proportions(anne, "model", Setting.of(threshold="off")),
        "other-input": np.mean([get_proportions(other, "model") for other in others], axis=0),
        "other-children": np.mean([get_proportions(other, "child") for other in others], axis=0),
    }
    for predictor, predicted in expected.items():
        assert fits.loc[("Anne", predictor), "fit"] == pytest.approx(
            compute_rmse(predicted, observed)
        )
    assert list(fits.loc["Anne"].index) == list(PREDICTOR_NAMES)


@pytest.mark.parametrize("name", ["Anne", "Ruth"])
def test_cross_validation_excludes_the_child(manchester, fits, name):
    others = [results for other, results in manchester.items() if other != name]

    fits_by_threshold = (
        mosaic.compare(child).get_sweep_counts("threshold").compute_measure("fit")
        for child in others
    )
    best_threshold = sum(fits_by_threshold).to_series().idxmin()
    row, expected = (
        fits.loc[name, "cross-validated"],
        mosaic.compare(manchester[name], Setting.of(threshold=best_threshold)),
    )
    assert (row["threshold"], row["fit"], row["coverage"]) == (
        best_threshold,
        expected.fit,
        expected.coverage,
    )


def get_baseline_counts(study, name):
    return study.results.get_baseline_counts("whole").loc[name].tolist()


def test_the_input_baseline_is_the_adults_types(alpha):
    counts = mosaic.code(set(alpha.get_input(Setting.of()).utterances), alpha)[
        "category"
    ].value_counts()
    assert get_baseline_counts(alpha, "input") == [
        counts.get(name, 0) for name in mosaic.CATEGORIES
    ]


def test_truncation_keeps_as_many_last_words_as_the_child_uses():
    zed = make_study(["does he go", "where is she going"], ["he goes"])
    assert get_baseline_counts(zed, "truncation") == [0, 0, 2, 0, 0, 0, 0, 0, 0]


@pytest.mark.slow
def test_parallel_work_gives_the_same_table(practice):
    serial, parallel = (
        mosaic.children(map(mosaic.Study, practice.children.values()), jobs=jobs) for jobs in (1, 2)
    )
    pd.testing.assert_frame_equal(serial, parallel)


def test_one_child_has_no_predictor_that_needs_others(alpha):
    assert mosaic.children([alpha])["predictor"].tolist() == [
        "mosaic",
        "links-off",
        "input",
        "truncation",
        "bigram",
    ]


def test_rules_across_development_are_the_mean_over_fifths(manchester):
    children = list(manchester.values())
    settings, _ = fit_table.list_rule_settings(children, Setting.of(threshold=30))
    table = fit_table.build_rule_table(children, settings, fit_table.ACROSS_DEVELOPMENT)
    setting = Setting.of("first-word", threshold=30, amount="match")
    by_fifth = [mosaic.compare(manchester["Anne"], setting, f"fifth-{n}").fit for n in range(1, 6)]
    actual = table.set_index(["child", "predictor"]).loc[("Anne", "first-word"), "fit"]
    assert actual == pytest.approx(np.mean(by_fifth))


def test_one_child_under_two_inputs_has_a_row_for_each(practice, alpha):
    swapped = mosaic.Study(alpha.child, input_from=practice.child("Beta"))
    fits = mosaic.children([alpha, swapped])
    rows = fits[fits["predictor"] == "mosaic"]
    assert rows["child"].tolist() == ["Alpha", "Alpha (input from Beta)"]
    assert rows["fit"].tolist() == [mosaic.compare(child).fit for child in (alpha, swapped)]
    assert "other-children" not in fits["predictor"].tolist()


def test_fit_table_has_a_row_per_child_predictor_and_swept_value(manchester):
    children = list(manchester.values())[:3]
    model = fit_table.ModelSpec("model", Setting.of(), swept_keys=["threshold"])
    table = fit_table.build_fit_table(children, "whole", [model]).to_frame()
    assert list(table.columns[:5]) == ["child", "scheme", "period", "predictor", "fit"]
    rows = table.query("child == 'Anne' and predictor == 'model'").set_index("threshold")
    assert rows.index.tolist() == list(Setting.of().rule.strictness.stops)
    expected = mosaic.compare(children[0], Setting.of(threshold=30), "whole").fit
    assert rows.loc["30", ["scheme", "period", "fit"]].tolist() == ["paper", "whole", expected]


def test_model_is_fitted_at_a_value_between_grid_values(alpha):
    setting = Setting.of(threshold=7, amount=1234)
    fits = mosaic.children([alpha], setting).set_index("predictor")["fit"]
    assert fits["mosaic"] == mosaic.compare(alpha, setting).fit
