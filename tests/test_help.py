"""`--help` and `--version`."""

import re

import pytest

import mosaic
from mosaic import plugin_loader
from mosaic.cli import main
from mosaic.cli.parser import COMMANDS, COMMANDS_BY_TASK
from mosaic.coding.schemes import SCHEMES
from mosaic.model import RULES
from mosaic.paths import PROJECT_DIRECTORY

PLUGIN_SOURCE = """
from mosaic import tree_rule
from mosaic.coding.schemes.paper import PaperScheme

RULE = tree_rule("my-rule", "It learns nothing.", lambda network, words: None)

class SCHEME(PaperScheme):
    name = "my-scheme"
"""


@pytest.fixture
def get_output(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")  # so that argparse wraps no line
    monkeypatch.setenv("PYTHON_COLORS", "0")

    def get_output(*arguments):
        with pytest.raises(SystemExit, match=r"^0$"):
            main(arguments)
        return capsys.readouterr().out

    return get_output


def parse_option_help(text):
    """Return each option's description in the help `text`, by its first flag."""
    entries = re.findall(r"^  (-[\w-]+)(?:,? \S+)*(?:\n? {2,}(\w.*))?$", text, re.MULTILINE)
    return dict(entries)


def test_version(get_output):
    assert get_output("--version") == f"mosaic {mosaic.__version__}\n"


def test_help_lists_documented_commands_by_task(get_output):
    manual = (PROJECT_DIRECTORY / "docs" / "commands.md").read_text(encoding="utf-8")
    documented_names = re.findall(r"^\| `([a-z]+) ", manual, re.MULTILINE)
    text = get_output("--help")
    assert re.findall(r"^  ([a-z]+)  ", text, re.MULTILINE) == documented_names
    for task, commands in COMMANDS_BY_TASK.items():
        assert f"{task}:\n  {commands[0].name} " in text
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_described(get_output, command):
    descriptions = parse_option_help(get_output(command, "--help"))
    assert "--plugin" in descriptions
    assert [flag for flag, text in descriptions.items() if len(text.split()) < 4] == []


@pytest.mark.parametrize(
    "command, flag, expected",
    [
        ("compare", "--scheme", "paper, finiteness, omissions, pronouns, wh, subjects"),
        ("compare", "--learning", "first-word, right-edge, both-edges (default: every-word)"),
        ("compare", "--period", "(default: latter-half)"),
        ("compare", "--verb-share", "(default: 90)"),
        ("compare", "--amount", "(default: 100%)"),
        ("compare", "--questions", "(default: dropped)"),
        ("verbs", "--learning", "(default: both-edges)"),
        ("verbs", "--period", "(default: whole)"),
        ("children", "--child", "(default: all children)"),
    ],
)
def test_option_help_states_values_and_default(get_output, command, flag, expected):
    assert expected in parse_option_help(get_output(command, "--help"))[flag]


def test_help_lists_plugins(get_output, tmp_path, monkeypatch):
    for registry in RULES, SCHEMES:
        monkeypatch.setattr(registry, "_by_name", dict(registry))
    monkeypatch.setattr(plugin_loader, "loaded_files", [])
    plugin_path = tmp_path / "plugin.py"
    plugin_path.write_text(PLUGIN_SOURCE)
    descriptions = parse_option_help(get_output("compare", "--plugin", str(plugin_path), "--help"))
    assert "my-rule" in descriptions["--learning"]
    assert "my-scheme" in descriptions["--scheme"]
