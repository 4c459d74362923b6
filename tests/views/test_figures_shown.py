"""Each page draws the figures that the API gives, each in its right place."""

import pytest

import mosaic
from mosaic import Setting
from tests.views.shown import Shown, text_of, walk

INFINITIVE = "optional-infinitive"


def near(values):
    return pytest.approx(list(values), abs=1e-3)


def trace(chart, name):
    return next(each for each in chart["data"] if each.get("name") == name)


def column(shown, title):
    cells = (each for each in walk(shown.nodes) if isinstance(each, dict) and each["tag"] == "td")
    return [text_of([cell]) for cell in cells if cell["attributes"]["data-title"] == title]


def test_compares_measures(manchester):
    anne = mosaic.compare(manchester["Anne"])
    text = Shown("compare").text
    assert f"Coverage{anne.coverage:.1%}" in text
    assert f"; {anne.get_measure('rote_coverage'):.0%} by rote" in text


def test_the_landscapes_cells(manchester):
    fits = mosaic.landscape(mosaic.compare(manchester["Anne"])).set_index("amount")["fit"]
    assert Shown("landscape").charts[0]["data"][0]["z"][-1] == near(fits["100%"])


def test_the_networks_links():
    assert "overlap by 88, so they are linked" in Shown("network", threshold="88").text
    assert "overlap by 88, so they are not linked" in Shown("network", threshold="89").text


def test_the_predictions_counts(manchester):
    table, shown = mosaic.predictions(mosaic.compare(manchester["Anne"])), Shown("predictions")
    for title, name in ("Model, rote", "rote"), ("Model, generated", "generated"):
        assert sorted(column(shown, title)) == sorted(f"{count:,}" for count in table[name])


def test_developments_lines(manchester):
    fifths = mosaic.development(manchester["Anne"], kinds=[INFINITIVE])
    chart = Shown("development").charts[0]
    assert trace(chart, "Child")["y"] == near(fifths["child"])
    assert trace(chart, "Model")["y"] == near(fifths["model"])


def test_the_childrens_scatter(manchester):
    comparisons = list(map(mosaic.compare, manchester.values()))
    [points] = Shown("children").charts[1]["data"]
    assert points["x"] == near(each.get_child_proportion(INFINITIVE) for each in comparisons)
    assert points["y"] == near(each.get_measure(INFINITIVE) for each in comparisons)


def test_the_rates_of_languages(other_languages):
    rates = mosaic.languages(other_languages.values(), Setting.of("both-edges"), ["mlu-2"])
    chart = Shown("languages").charts[0]
    for name, key in ("Child", "child"), ("Model", "model"), ("Input", "final_non_finite"):
        assert trace(chart, name)["x"][:6] == near(rates[key])


def test_the_verbs_points(other_languages):
    verbs = mosaic.verbs(other_languages["Tim"])
    points = trace(Shown("verbs", data="languages", child="Tim").charts[0], "Child")
    verbs = verbs.set_index("verb").loc[points["customdata"]]
    assert (points["x"], points["y"]) == (near(verbs["compounds"]), near(verbs["child"]))


def test_a_caption_does_not_give_a_childs_name_as_a_setting():
    text = Shown("languages").text
    assert "questions dropped" in text
    assert "child-name" not in text


def test_saved_results_say_once_that_they_have_no_lines_to_audit():
    text = Shown("corpus", part="audit").text
    assert "lines cannot be read" in text
    assert "needs transcripts" not in text


@pytest.mark.parametrize("page, address", [("compare", {}), ("children", {"section": "fits"})])
def test_the_fits_under_the_charts_are_of_each_setting_in_turn(page, address, manchester):
    for threshold in "15", "off":
        fit = mosaic.compare(manchester["Anne"], Setting.of(threshold=threshold)).fit
        shown = Shown(page, threshold=threshold, **address)
        assert column(shown, "Fit (RMSE)" if page == "compare" else "Model")[0] == f"{fit:.1f}"
