"""Without a `period` argument, each child is analysed in its own chosen period."""

import io
import json

import pandas as pd
import pytest

import mosaic
from mosaic.analysis.provenance import Provenance
from mosaic.cli import main

PERIODS = {"Alpha": "first-half", "Beta": "whole"}


@pytest.fixture(scope="module")
def studies(practice):
    return [
        mosaic.Study(practice.child(name), mosaic.Choices(period=period))
        for name, period in PERIODS.items()
    ]


def test_children_fits_each_child_in_its_own_period(studies):
    fits = mosaic.children(studies).set_index(["child", "predictor"])["fit"]["Beta"]
    expected = mosaic.accounts(mosaic.compare(studies[1])).set_index("account")["fit"]
    assert fits[expected.index].tolist() == pytest.approx(expected.tolist())


def test_case_test_counts_each_child_in_its_own_period(studies):
    rows = mosaic.case_test(studies).query("child == 'Beta'")
    assert rows["utterances"].tolist() == mosaic.case_test(studies[1:])["utterances"].tolist()


@pytest.mark.parametrize("analyse", [mosaic.children, mosaic.case_test])
def test_table_and_provenance_name_each_period(studies, analyse):
    table = analyse(studies)
    assert table.groupby("child")["period"].first().to_dict() == PERIODS
    assert (
        "Alpha's period first-half, Beta's period whole"
        in Provenance.from_table(table).format_caption()
    )
    assert "period" not in Provenance.from_table(table).options


@pytest.mark.slow
@pytest.mark.parametrize("table", ["fits", "case"])
def test_command_uses_each_saved_period(studies, table, tmp_path, capsys):
    mosaic.save(studies, path := tmp_path / "mixed.mosaic", rules=["every-word"])
    assert main(["children", str(path), "--table", table]) == 0
    rows = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert rows.groupby("child")["period"].first().to_dict() == PERIODS


def test_period_argument_overrides_chosen_periods(studies):
    assert set(mosaic.children(studies, period="fifth-5")["period"]) == {"fifth-5"}


@pytest.mark.slow
def test_compare_uses_the_saved_period_of_its_child(studies, tmp_path, capsys):
    mosaic.save(studies, path := tmp_path / "mixed.mosaic", rules=["every-word"], schemes=["paper"])
    assert main(["compare", str(path), "--child", "Beta", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["period"] == PERIODS["Beta"]
