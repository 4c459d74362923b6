"""The standings, the variational learner, and the simulation of the verdicts."""

from collections.abc import Iterator, Sequence

import pandas as pd

import mosaic
from benchmarks.markdown import TitledTable
from benchmarks.replication import simulation
from mosaic import Results
from mosaic.analysis.predictors import get_predictor_title
from mosaic.analysis.verdicts import VERDICT_BETTER


def build_standings_table(children: Sequence[Results]) -> pd.DataFrame:
    table = mosaic.standings(children)
    cells = table["fit"].map("{:.1f}".format)
    cells = cells.where(
        table["children"] == len(children), cells + table["children"].map(" ({})".format)
    )
    cells = cells.where(~table["leads"], "**" + cells + "**")
    cells = cells.where(table["verdict"] != VERDICT_BETTER, cells + "★")
    group_keys = [table["account"].map(get_predictor_title), table["scheme"].map("`{}`".format)]
    pairs = cells.groupby(group_keys, sort=False).agg(" / ".join)
    return pairs.unstack(sort=False).rename_axis("Predictor").reset_index()


def build_variational_table(manchester: Sequence[Results]) -> pd.DataFrame:
    other_languages = mosaic.open_results(mosaic.LANGUAGES)
    becky = next(child for child in manchester if child.about.name == "Becky")
    children = [
        other_languages["Juan"],
        other_languages["Tim"],
        other_languages["Leo (excerpt)"],
        becky,
    ]
    table = mosaic.languages(children, periods=["whole"])
    rows = [
        (
            f"{row['name']}, {row['language']}",
            f"{row['published_input_tense']:.2f}",
            f"{row['input_tense']:.2f}",
        )
        for row in table.to_dict("records")
    ]
    return pd.DataFrame(rows, columns=["Input of", "Published", "Ours"])


def build_tables(children: Sequence[Results]) -> Iterator[TitledTable]:
    yield "The standings", build_standings_table(children)
    yield from simulation.build_tables()
    yield "The variational learner", build_variational_table(children)
