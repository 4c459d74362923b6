"""The progress bar and the tables in a terminal."""

import sys
from argparse import Namespace

import pandas as pd
import pytest

from mosaic import MosaicError
from mosaic.cli.terminal import execute_command, format_table, print_text, queue_notes
from mosaic.progress import report_progress
from mosaic.reports.report import DisplayTable

MARKUP = "[/bold] [red]:smile: {x}.cha"
HIDE_CURSOR, SHOW_CURSOR, ERASE_LINE = "\x1b[?25l", "\x1b[?25h", "\x1b[2K"


def run_example(options):
    report_progress(0.5, MARKUP)
    queue_notes("A note.")
    print_text("data")


def simulate_terminal(monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")
    for variable in "TTY_COMPATIBLE", "TTY_INTERACTIVE":
        monkeypatch.delenv(variable, raising=False)


def test_progress_bar_is_absent_without_terminal(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    execute_command(run_example, Namespace())
    assert capsys.readouterr() == ("data\n", "A note.\n")


def test_progress_bar_is_literal_and_erased_before_notes(capsys, monkeypatch):
    simulate_terminal(monkeypatch)
    execute_command(run_example, Namespace())
    output = capsys.readouterr()
    assert output.out == "data\n"
    assert "50%" in output.err
    assert MARKUP in output.err
    assert output.err.endswith(f"{ERASE_LINE}A note.\n")


@pytest.mark.parametrize("error_type", [MosaicError, KeyboardInterrupt])
def test_failure_restores_cursor(capsys, monkeypatch, error_type):
    def raise_error(options):
        report_progress(0.5, "Reading")
        raise error_type

    simulate_terminal(monkeypatch)
    with pytest.raises(error_type):
        execute_command(raise_error, Namespace())
    error_output = capsys.readouterr().err
    assert error_output.rindex(SHOW_CURSOR) > error_output.rindex(HIDE_CURSOR)


def test_table_text_is_not_markup():
    rows = pd.DataFrame({"[b]File": [MARKUP, "b.cha"], "Count": [1234, None]})
    assert format_table(DisplayTable("[i]Title", rows, {"Count": ",.0f"})).splitlines() == [
        "[i]Title",
        "[b]File                       Count",
        "[/bold] [red]:smile: {x}.cha  1,234",
        "b.cha                             –",
    ]
