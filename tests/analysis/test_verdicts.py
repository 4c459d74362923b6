"""Verdicts hold their level, and are reported so that they cannot be misread."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest

import mosaic
from benchmarks.replication import simulation
from mosaic import Choices, Setting
from mosaic.analysis.verdicts import VERDICT_BETTER, VERDICT_NOT_SIGNIFICANT
from mosaic.cli import main
from mosaic.csv_output import to_csv
from mosaic.dashboard.visitor import Upload, Visitor
from mosaic.stats import apply_holm_correction
from tests.samples import make_study
from tests.views.shown import Shown

ROTE = Setting.of("first-word", threshold="off")
NULL = simulation.NULL_SCENARIOS["One model, far"]
ALTERNATIVE = simulation.POWER_SCENARIOS["Power, 25"]
RESERVED_NAMES = ["child", "floor", "chosen", "fit", "case", "category", "seed", "predictor"]
RESERVED_NAMES += ["mosaic", "noise-floor", "other-children", "every-word", "Model", "self"]


def make_utterances(correct_count, error_count):
    verbs = ["goes"] * correct_count + ["go"] * error_count
    return [f"he {verb} {index}" for index, verb in enumerate(verbs)]


@pytest.fixture(scope="module")
def three_children(manchester):
    return list(manchester.values())[:3]


@pytest.fixture(scope="module")
def standings(three_children):
    return mosaic.standings(three_children, rivals={"mine": make_utterances(30, 10)})


@pytest.mark.parametrize("sources", [(15, 15), (30, 3000), (simulation.SEEDS, simulation.SEEDS)])
@pytest.mark.parametrize(
    "simulate, unit_count, trial_count",
    [
        (simulation.simulate_one_child, 8, 150),
        (simulation.simulate_children, 3, 1000),
        (simulation.simulate_children, 40, 1000),
    ],
)
def test_false_positive_rate(simulate, unit_count, trial_count, sources):
    assert (
        np.mean(simulate(unit_count, sources, NULL, trial_count) != VERDICT_NOT_SIGNIFICANT) < 0.06
    )


@pytest.mark.parametrize("simulate", [simulation.simulate_one_child, simulation.simulate_children])
def test_power(simulate):
    assert np.mean(simulate(12, (100, 100), ALTERNATIVE, 100) == VERDICT_BETTER) > 0.8


@pytest.mark.parametrize("size, expected", [(1, VERDICT_NOT_SIGNIFICANT), (50, VERDICT_BETTER)])
def test_verdict_between_rivals_depends_on_their_sample_size(manchester, size, expected):
    rivals = {"a": make_utterances(8 * size, 12 * size), "b": make_utterances(5 * size, 15 * size)}
    accounts = mosaic.accounts(mosaic.compare(manchester["Anne"], rivals=rivals), "a")
    assert accounts.set_index("account").loc["b", "verdict"] == expected
    csv = to_csv(mosaic.children(manchester.values(), rivals=rivals))
    verdicts = mosaic.verdicts(pd.read_csv(io.StringIO(csv)), "a")
    assert verdicts.set_index("rival").loc["b", "verdict"] == expected


def test_only_an_error_from_one_sample_or_from_seeds_is_shared(three_children):
    per_child = {
        child.about.name: make_utterances(20 + index, 20)
        for index, child in enumerate(three_children)
    }
    rivals = {"one file": make_utterances(20, 20), "per child": per_child}
    table = mosaic.children(three_children, Setting.of("right-edge"), rivals=rivals)
    errors = table.groupby("predictor")[["fit_se", "shared_se"]].min() > 0
    assert errors.loc["mosaic"].tolist() == [True, True]
    assert errors.loc["one file"].tolist() == [True, True]
    assert errors.loc["per child"].tolist() == [True, False]
    assert errors.loc["bigram"].tolist() == [True, False]
    assert errors.loc["truncation"].tolist() == [True, False]
    assert errors.loc["input"].tolist() == [False, False]


def test_standings_use_the_same_test_as_verdicts(three_children, standings):
    fits = mosaic.children(three_children, rivals={"mine": make_utterances(30, 10)})
    rows = standings.query("scheme == 'paper' and span == 'latter-half'").set_index("account")
    columns = ["difference", "low", "high", "p_uncorrected"]
    for name in "mine", "bigram", "links-off":
        expected = mosaic.verdicts(fits, name).set_index("rival").loc["other-children", columns]
        assert rows.loc[name, columns].tolist() == pytest.approx(expected.tolist())


def test_standings_correct_within_a_scheme_and_span(standings):
    for _, rows in standings.groupby(["scheme", "span"]):
        np.testing.assert_allclose(
            rows["p"], apply_holm_correction(rows["p_uncorrected"].to_numpy())
        )


def test_small_p_value_is_not_written_as_zero():
    table = pd.DataFrame({"p": [1.5e-7, np.nan], "p_uncorrected": [3e-9, 0.5]})
    assert to_csv(table) == "p,p_uncorrected\n1.5e-07,3e-09\n,0.5\n"


def test_accounts_name_what_was_compared(capsys):
    assert main(["compare", "demo:manchester", "--child", "Anne", "--json"]) == 0
    row = json.loads(capsys.readouterr().out)["accounts"][-1]
    labels = [row[name] for name in ("contender", "child", "period", "scheme", "rule")]
    assert labels == ["mosaic", "Anne", "latter-half", "paper", "every-word"]


def test_model_interval_widens_as_its_output_shrinks():
    widths = []
    for size in 1, 5, 25:
        zed = make_study(make_utterances(3 * size, size) * 4, make_utterances(150, 50))
        row = mosaic.compare(zed, ROTE, "whole").table(["optional-infinitive"]).iloc[0]
        widths.append(row["model_high"] - row["model_low"])
    assert widths[0] > widths[1] > widths[2] > 0


def test_rival_has_error_bars(manchester):
    figure = mosaic.plot(mosaic.compare(manchester["Anne"], rivals=make_utterances(10, 10)))
    assert min(figure.data[-1].error_x.array) > 0


@pytest.mark.parametrize(
    "input_utterances",
    [
        make_utterances(7, 1),
        make_utterances(40, 20) + [f"her go {index}" for index in range(40)],
    ],
    ids=["little output", "poor fit"],
)
def test_model_is_not_called_close(input_utterances):
    zed = make_study(input_utterances * 4, make_utterances(160, 40))
    assert "is close" not in mosaic.compare(zed, ROTE, "whole").sentence()


def test_model_that_heard_no_question_is_not_called_close_under_wh():
    questions = [f"where he {verb} {index}" for verb in ("go", "goes") for index in range(40)]
    zed = make_study(
        questions * 4, [f"{text} ?" for text in questions], Choices(scheme="wh", period="whole")
    )
    assert mosaic.compare(zed, ROTE).sentence().startswith("The model heard no utterance marked")


def make_named_rivals():
    """Each rival has its own error rate, and so its own fit."""
    return {name: make_utterances(10, 5 * index) for index, name in enumerate(RESERVED_NAMES)}


@pytest.mark.parametrize(
    "page, address",
    [
        ("children", {"section": "fits"}),
        ("compare", {}),
        pytest.param("children", {"section": "rules"}, marks=pytest.mark.slow),
        pytest.param("children", {"section": "standings"}, marks=pytest.mark.slow),
    ],
)
def test_rival_name_changes_no_figure_on_a_page(page, address):
    def get_figures(names):
        rivals = map(mosaic.Rival, names, make_named_rivals().values(), strict=True)
        uploads = {f"rival-{index}": Upload(rival, 0, 0) for index, rival in enumerate(rivals)}
        return re.findall(r"\d\.\d", Shown(page, visitor=Visitor(uploads), **address).text)

    assert get_figures(RESERVED_NAMES) == get_figures(f"my {name}" for name in RESERVED_NAMES)


@pytest.mark.parametrize(
    "table", ["fits", "proportions", pytest.param("standings", marks=pytest.mark.slow)]
)
def test_rival_name_changes_no_figure_in_a_command(table, tmp_path, capsys):
    def get_figures(prefix):
        arguments = ["children", "demo:manchester", "--child", "Anne", "--table", table]
        for name, utterances in make_named_rivals().items():
            (path := tmp_path / f"{prefix}{name}.txt").write_text("\n".join(utterances))
            arguments += ["--rival", str(path)]
        assert main(arguments) == 0
        return re.findall(r"\d\.\d+", capsys.readouterr().out)

    assert get_figures("") == get_figures("my ")
