"""A broken entry point is reported, and does not affect other rules or schemes."""

import pytest

from mosaic import Choices, MosaicError, Setting
from mosaic.cli import main
from mosaic.coding.schemes import SCHEMES
from mosaic.model import RULES

ENTRY_POINTS = """
[mosaic.rules]
missing = example_missing:RULE
exiting = example_exiting:RULE
mistyped = example_working:SCHEME
working = example_working:RULE

[mosaic.schemes]
missing = example_missing:SCHEME
working = example_working:SCHEME
"""
WORKING_MODULE = """
from mosaic import tree_rule
from mosaic.coding.schemes.paper import PaperScheme

RULE = tree_rule("working", "It learns nothing.", lambda network, words: None)

class SCHEME(PaperScheme):
    name = "working"
"""


@pytest.fixture(autouse=True)
def installed_package(tmp_path, monkeypatch):
    metadata_directory = tmp_path / "example-1.dist-info"
    metadata_directory.mkdir()
    (metadata_directory / "METADATA").write_text("Name: example\nVersion: 1\n")
    (metadata_directory / "entry_points.txt").write_text(ENTRY_POINTS)
    (tmp_path / "example_working.py").write_text(WORKING_MODULE)
    (tmp_path / "example_exiting.py").write_text("raise SystemExit('no licence')")
    for registry in RULES, SCHEMES:
        monkeypatch.setattr(registry, "_by_name", dict(registry))
        monkeypatch.setattr(registry, "_entry_points_loaded", False)
        monkeypatch.setattr(registry, "_load_errors", {})
    monkeypatch.syspath_prepend(tmp_path)


def test_entry_points_after_a_broken_one_load():
    assert Setting.of("working").learning == "working"
    assert Choices(scheme="working").scheme == "working"


def test_a_command_with_a_built_in_rule_succeeds_and_logs_each_failure_once(caplog):
    assert main(["compare", "demo:manchester", "--child", "Anne"]) == 0
    assert caplog.text.count("example_missing:RULE") == 1
    assert caplog.text.count("SystemExit: no licence") == 1
    assert caplog.text.count("a rule must be a mosaic.Rule") == 1


def test_requesting_a_broken_entry_point_raises_its_cause_every_time():
    for _ in range(2):
        with pytest.raises(MosaicError, match="No module named 'example_missing'"):
            Setting.of("missing")
