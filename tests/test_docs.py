"""The docs' tables, figures and commands are the product's own."""

import re
import shlex
import subprocess
import sys
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest

import mosaic
from mosaic.cli import main
from mosaic.corpus import tokenize_tier
from mosaic.paths import PROJECT_DIRECTORY
from tests.views.shown import Shown


def read_page(name):
    return (PROJECT_DIRECTORY / "docs" / f"{name}.md").read_text(encoding="utf-8")


def collapse_whitespace(text):
    return " ".join(text.split())


def group_tables_by_heading(text):
    """Only those that a benchmark prints: the others rule off their titles with no spaces."""
    tables, heading = {}, ""
    for block in text.strip().split("\n\n"):
        if block.startswith("#"):
            heading = block.lstrip("# ")
        elif "\n| --- |" in block:
            tables.setdefault(heading, []).append(block)
    return tables


def run_benchmark_tables(benchmark, corpus):
    command = [sys.executable, "-X", "utf8", "-m", f"benchmarks.{benchmark}", corpus]
    return group_tables_by_heading(
        subprocess.check_output(command, cwd=PROJECT_DIRECTORY, encoding="utf-8")
    )


def test_the_replication_is_current(corpora):
    printed = run_benchmark_tables("replication", corpora / "Manchester.zip")
    assert group_tables_by_heading(read_page("replication")) == printed


def test_the_coders_figures_are_current_and_good_enough(corpora):
    printed = run_benchmark_tables("coder", corpora)
    assert group_tables_by_heading(read_page("coder")) == printed
    english, recall = (
        printed["Precision on other corpora"][0],
        printed["Recall on marked errors"][0],
    )
    assert [int(n) >= 90 for n in re.findall(r"(\d+) of 100", english)] == [True] * 3
    precision, marked = printed["The wider schemes"]
    american = re.findall(r"Trevor \| `\w+` \| \d+ of \d+ \((\d+)%", precision)
    assert [int(n) >= 90 for n in american] == [True] * 4
    shares = dict(re.findall(r"\| (\w+) \| \d+ \| ([\d.]+)%", marked))
    assert float(shares["omitted"]) >= 30
    assert float(shares["supplied"]) < 1
    assert [float(n) >= 97 for n in re.findall(r"\d \| ([\d.]+)%", recall)] == [True] * 2


def test_the_readmes_figures(manchester, other_languages):
    later = mosaic.Setting.of("both-edges")
    fits = mosaic.children(manchester.values()).groupby("predictor")["fit"].mean()
    later_fit = sum(mosaic.compare(each, later).fit for each in manchester.values()) / 12
    fifths = [mosaic.development(e, later, ["optional-infinitive"]) for e in manchester.values()]
    shares = [each[["child", "model"]] for each in fifths]
    falls = 100 * pd.DataFrame(each.iloc[0] - each.iloc[-1] for each in shares).mean()
    rates = mosaic.languages(other_languages.values(), periods=["mlu-2"])
    rates = rates.groupby("language")[["child", "model"]].mean()
    in_order = rates.loc[["Spanish", "French", "German"]]
    readme = collapse_whitespace((PROJECT_DIRECTORY / "README.md").read_text(encoding="utf-8"))
    for figure in (
        f"proportions by {fits['mosaic']:.0f} points",
        f"links off it misses by {fits['links-off']:.0f}.",
        f"2015 misses by {later_fit:.0f}.",
        f"fall by {falls['model']:.0f} points",
        f"children's fall by {falls['child']:.0f}.",
        "errs in {:.0%}, {:.0%} and {:.0%}".format(*in_order["model"]),
        "they do in {:.0%}, {:.0%} and {:.0%}".format(*in_order["child"]),
    ):
        assert figure in readme


LAB_LINKS = dict(re.findall(r"^\[([\w-]+)\]: (\S+)", read_page("lab"), re.MULTILINE))


@pytest.mark.parametrize("link", LAB_LINKS)
def test_the_labs_answers_are_on_the_pages(link):
    """In an answer, what is bold is quoted from the page that was last linked."""
    address = urlsplit(LAB_LINKS[link])
    shown = Shown(address.path[1:], **dict(parse_qsl(address.query)))
    assert not shown.warnings
    answers = collapse_whitespace(
        "".join(re.findall(r"(?s)<details>.*?</details>", read_page("lab")))
    )
    for after_link in re.findall(rf"\]\[{link}\]([^\[]*)", answers):
        for quoted in re.findall(r"\*\*(.+?)\*\*", after_link):
            assert quoted in shown.text


def test_the_examples_of_each_category():
    rows = re.findall(r"^\| `([a-z-]+)` \|.*\|.*\|.*\| (.+) \|$", read_page("coding"), re.MULTILINE)
    assert mosaic.code(text for _, text in rows)["category"].tolist() == list(mosaic.CATEGORIES)


def test_the_examples_of_cleaning():
    table = read_page("transcripts").partition("| Main tier |")[2].partition("\n\n")[0]
    rows = re.findall(r"^\| (`.+`) \| (.+) \|.+\|$", table, re.MULTILINE)
    assert len(rows) == table.count("\n") - 1
    for tiers, words in rows:
        for tier in re.findall(r"`(.+?)`", tiers):
            assert (tokenize_tier(tier) or "none") == words


EXAMPLES = re.findall(r"^mosaic (.*)", read_page("commands") + read_page("hosting"), re.MULTILINE)


@pytest.mark.parametrize("command", EXAMPLES)
def test_the_example_commands(command, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(command)) == 0
    assert capsys.readouterr().out or any(tmp_path.iterdir())


def list_anchors(file):
    headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_links_between_pages_lead_somewhere():
    for file in [
        *PROJECT_DIRECTORY.glob("*.md"),
        PROJECT_DIRECTORY / "data" / "README.md",
        *PROJECT_DIRECTORY.glob("docs/*.md"),
    ]:
        for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", file.read_text("utf-8")):
            target = file.parent / path if path else file
            assert target.exists(), f"{file.name} links to {path}"
            assert not anchor or anchor in list_anchors(target), f"{file.name} links to #{anchor}"
