"""A download names the settings that made it, and the command shown beside it gives the same."""

import csv
import io
import shlex
from itertools import pairwise

import pytest

import mosaic
from mosaic.cli import main
from mosaic.corpus import LAPTOP
from mosaic.corpus.loader import format_corpus_name
from mosaic.dashboard.visitor import Upload, Visitor
from mosaic.results.archive.reader import parse_archive
from mosaic.results.dataset import Dataset
from mosaic.views.kept import Storage
from mosaic.views.sources import Source
from tests.samples import make_chat
from tests.views.shown import Shown

AWAY = {"child": "Ruth", "threshold": "30", "amount": "50%", "period": "first-half"}
VIEWS = [
    ("landscape", AWAY),
    ("development", AWAY),
    ("predictions", AWAY | {"sample": "3"}),
    ("network", AWAY),
    ("children", AWAY),
    ("children", AWAY | {"section": "fits"}),
    pytest.param("children", AWAY | {"section": "rules"}, marks=pytest.mark.slow),
    ("languages", {"defaulting": "80%"}),
    ("verbs", {"child": "Becky"}),
    ("verbs", {"data": "languages", "child": "Tim", "pool": "all"}),
    ("about", AWAY),
    ("development", {"data": "practice", "verb-share": "70", "input-from": "Beta"}),
    ("corpus", {"data": "practice", "part": "audit", "requests": "counted"}),
]


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def downloads(page, **address):
    files = (each.make() for each in Shown(page, **address).view.downloads.values())
    return {name: rows(data.decode("utf-8-sig")) for name, data in files if name.endswith(".csv")}


@pytest.mark.parametrize("page, address", VIEWS)
def test_each_command_prints_its_download_and_has_the_same_options(page, address, capsys):
    commands = Shown(page, **address).view.commands
    assert commands
    for command, table in zip(commands, downloads(page, **address).values(), strict=False):
        words = shlex.split(command)[1:]
        assert main(words) == 0
        own = [{k: v for k, v in row.items() if not k.startswith("setting:")} for row in table]
        assert rows(capsys.readouterr().out) == own
        for option, value in pairwise(words):
            assert table[0].get(f"setting:{option.removeprefix('--')}", value) == value


@pytest.mark.parametrize(
    "page, more, unused",
    [
        ("development", {}, {"period", "amount"}),
        ("landscape", {}, {"threshold", "amount"}),
        ("about", {}, set()),
        ("children", {"section": "rules"}, {"child", "learning", "threshold", "amount"}),
    ],
)
def test_a_setting_that_played_no_part_is_not_named(page, more, unused):
    for name, table in downloads(page, **AWAY, **more).items():
        assert not {f"setting:{each}" for each in unused} & table[0].keys()
        assert page != "about" or ("Anne" in name and "Ruth" not in str(table))


def test_compares_downloads_hold_the_measures_and_the_curves():
    shares, curves, _ = downloads("compare", **AWAY).values()
    [there] = [row for row in curves if (row["threshold"], row["amount"]) == ("30", "50%")]
    assert len(curves) == 101 + 50 - 1
    assert (shares[0]["fit"], shares[0]["coverage"]) == (there["fit"], there["coverage"])
    assert "CC BY-NC-SA 3.0" in shares[0]["setting:credit"]


@pytest.mark.parametrize("page", ["compare", "development", "children", "network", "verbs"])
def test_each_chart_has_a_file_name_of_its_own(page):
    names = [chart["file"] for chart in Shown(page).charts]
    assert len(set(names)) == len(names) > 1


def with_uploads(**uploads):
    """A visitor who has sent some lists of files, by their keys."""
    visitor = Visitor()
    for key, paths in uploads.items():
        files = [(path.name, path.read_bytes()) for path in paths]
        name = format_corpus_name([path.name for path in paths])
        dataset = Dataset.from_upload(name, files, LAPTOP)
        source = Source(name, tuple(dict(files)), lambda _, d=dataset: d, uploaded=True)
        source.open()
        visitor.uploads[key] = Upload(source, 0, 0)
    return visitor


def test_commands_run_as_shown_with_uploads_corrections_and_each_childs_choices(
    practice, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    for name in "mine.txt", "more.txt":
        (tmp_path / name).write_text(f"he goes\nher {name[:-4]} go\n" * 4)
    visitor = with_uploads(text=[tmp_path / "mine.txt", tmp_path / "more.txt"])
    alpha, beta = (Storage({}).record(practice.child(name)) for name in ("Alpha", "Beta"))
    said = next(iter(mosaic.Study(practice.child("Alpha")).speech.get_categories("fifth-5")))
    kept = alpha.claim() | beta.claim() | {alpha.correction_key("paper", said): "overtensing"}
    kept |= {beta.choice_key("requests"): "counted", beta.choice_key("child-name"): "Bea"}
    view = {"kept": kept, "visitor": visitor, "data": "practice"}
    name, data = Shown("corpus", part="corrections", **view).view.downloads["corrections"].make()
    (tmp_path / name).write_bytes(data)
    for page, more in ("development", {"input-from": "text"}), ("children", {}):
        [command], [table] = (
            Shown(page, **view, **more).view.commands,
            downloads(page, **view, **more).values(),
        )
        assert main(shlex.split(command)[1:]) == 0
        own = [{k: v for k, v in row.items() if not k.startswith("setting:")} for row in table]
        assert rows(capsys.readouterr().out) == own
        assert table[0]["setting:corrections"] == "1"
    assert table[0]["setting:Bea's requests"] == "counted"
    assert "setting:requests" not in table[0]


def test_a_file_holds_what_was_looked_at_or_the_page_says_what_it_lacks(tmp_path):
    pinned = downloads("compare", pin="threshold=30")
    shares, curves, _ = pinned.values()
    assert "threshold 30" in shares[0]["setting:pinned"]
    assert float(shares[0]["pinned_fit"]) > 20
    assert {row["model"] for row in curves} == {"current", "pinned"}

    (tmp_path / "zed.cha").write_bytes(make_chat(["she goes"] * 3, ["he go"]))
    (tmp_path / "mine.txt").write_text("he go\n" * 7)
    visitor = with_uploads(zed=[tmp_path / "zed.cha"], text=[tmp_path / "mine.txt"])
    view = {"data": "zed", "input-from": "text", "period": "2;0-2;6", "pin": "threshold=3"}
    shown = Shown("corpus", visitor=visitor, part="save", learning="both-edges", omit="3", **view)
    assert "leaves out the ages 2;00 to 2;06" in shown.text
    assert "is pinned" in shown.text
    [saved] = parse_archive(*shown.view.downloads["save"].make()).values()
    assert saved.about.input_size == 7
    assert mosaic.compare(saved, mosaic.Setting.of("both-edges", omit=3)).child_total == 1
    assert "own child's input" in Shown("children", visitor=visitor, **view).warnings[0]
