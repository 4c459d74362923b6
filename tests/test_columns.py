"""Programs read these CSVs, so a change to columns.txt needs an entry in CHANGELOG.md."""

from pathlib import Path

import pytest

from mosaic.cli import main

LINES = Path(__file__).with_name("columns.txt").read_text(encoding="utf-8").splitlines()
EXPECTED_HEADERS = dict(line.split(": ") for line in LINES)


@pytest.mark.parametrize("command", EXPECTED_HEADERS)
def test_each_csv_keeps_its_columns(command, capsys):
    name, *options = command.split()
    phrase = ["her"] if name == "network" else []
    assert main([name, "demo:practice", *phrase, "--child", "Alpha", *options]) == 0
    assert capsys.readouterr().out.partition("\n")[0] == EXPECTED_HEADERS[command]
