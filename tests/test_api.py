"""Edge cases of the API. The examples in docs/api.md run as doctests."""

import re
from inspect import signature

import pandas as pd
import pytest

import mosaic
from mosaic.paths import PROJECT_DIRECTORY
from tests.samples import make_study


def test_a_star_import_gives_every_documented_name():
    api_page = (PROJECT_DIRECTORY / "docs" / "api.md").read_text(encoding="utf-8")
    first_cells = "".join(re.findall(r"^\| (`.*?`) \|", api_page, re.MULTILINE))
    documented_names = {
        *re.findall(r"`(\w+)[(.]", first_cells),
        *re.findall(r"(?<!`)mosaic\.(\w+)", api_page),
    }
    namespace = {}
    exec("from mosaic import *", namespace)
    assert {"compare", "Study", "MANCHESTER"} <= documented_names
    assert documented_names - namespace.keys() == set()


def test_the_version_is_the_newest_in_the_changelog():
    changelog = (PROJECT_DIRECTORY / "CHANGELOG.md").read_text(encoding="utf-8")
    assert re.search(r"^## (.*)", changelog, re.MULTILINE)[1] == mosaic.__version__


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda anne, path: mosaic.produce(anne), "needs transcripts"),
        (lambda anne, path: mosaic.save([anne], path), "needs transcripts"),
        (lambda anne, path: mosaic.plot_landscape(mosaic.compare(anne), "x"), "not a category"),
        (lambda anne, path: mosaic.samples(mosaic.compare(anne), -1), "non-negative"),
        (lambda anne, path: mosaic.children([]), "at least one child"),
    ],
)
def test_a_value_that_cannot_be_used_is_named(call, message, tmp_path):
    with pytest.raises(mosaic.MosaicError, match=message):
        call(mosaic.open_results(mosaic.MANCHESTER)["Anne"], tmp_path / "results.mosaic")
    assert not list(tmp_path.iterdir())


def test_a_plot_marks_what_is_shaky_or_synthetic(alpha):
    figure = mosaic.plot(mosaic.compare(make_study(["he goes"] * 2, ["he go"])))
    assert [trace.name for trace in figure.data] == ["Child (shaky)", "Model (shaky)"]
    assert "synthetic" in mosaic.plot_landscape(mosaic.compare(alpha), "case").to_json()


@pytest.mark.parametrize("name", [name for name in mosaic.__all__ if name.islower()])
def test_each_function_explains_its_parameters(name):
    function = getattr(mosaic, name)
    assert [
        each for each in signature(function).parameters if f"{each}:" not in function.__doc__
    ] == []
    assert ("Returns:" in function.__doc__) == (signature(function).return_annotation is not None)


def test_a_table_keeps_what_made_it_through_parquet(manchester, tmp_path):
    mosaic.development(manchester["Ruth"]).to_parquet(tmp_path / "table")
    assert pd.read_parquet(tmp_path / "table").attrs["made"]["child"] == "Ruth"
