"""The four wider schemes: omissions, the test of case, wh-questions and subjects."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import xarray as xr

import mosaic
from benchmarks.markdown import TitledTable
from benchmarks.replication.later import BOTH_EDGES_SETTING
from benchmarks.replication.paper import PAPER_SETTING, format_mean
from mosaic import Results, Setting
from mosaic.analysis import fit_table
from mosaic.analysis.development import compare_fifths
from mosaic.analysis.fit_table import ACROSS_DEVELOPMENT
from mosaic.analysis.pronoun_case import CHILD_SPEAKER, MODEL_SPEAKER

SETTINGS_BY_TITLE = {
    "`every-word`": PAPER_SETTING,
    "`right-edge`": Setting.of("right-edge"),
    "`both-edges`": BOTH_EDGES_SETTING,
    "`both-edges`, hearing questions": BOTH_EDGES_SETTING.but(questions="heard"),
}
BLOOMS_CHILDREN = {
    "Adam": ("Brown-Adam.zip", "2;3-2;7", "57%", "41%"),
    "Eve": ("Brown-2019-Eve.zip", "1;6-1;10", "61%", "36%"),
}
"""Each child's zip, age range, and published rates of omitted and of pronoun subjects."""


def build_fifth_table(children: Sequence[Results]) -> pd.DataFrame:
    """Return each error's percentage by fifth, averaged over the children that have a value."""
    scheme = children[0].scheme
    errors = [group for group in scheme.get_groups() if scheme.is_error(group)]

    def build_row(title: str, setting: Setting, speaker: str, predictor: str) -> dict[str, str]:
        proportions = [compare_fifths(child, setting, errors)[speaker] for child in children]
        means = 100 * xr.concat(proportions, "case", join="outer").mean("case")
        table = fit_table.build_rule_fit_table(children, [setting], ACROSS_DEVELOPMENT)
        fits = table.fits[predictor]["fit"]
        format_cells = {
            scheme.get_label(error): ", ".join(f"{mean:.0f}" for mean in means.sel(category=error))
            for error in errors
        }
        return {"": title, **format_cells, "Mean fit": format_mean(fits.to_series())}

    rows = [build_row("The children", PAPER_SETTING, "child", "other-children")]
    rows += [
        build_row(title, setting, "model", setting.learning)
        for title, setting in SETTINGS_BY_TITLE.items()
    ]
    return pd.DataFrame(rows)


def build_case_table(children: Sequence[Results]) -> pd.DataFrame:
    """Return the whole-period case test for each child and pronoun with enough utterances."""
    tests = mosaic.case_test(children, PAPER_SETTING, "whole")

    def format_test(test: Mapping[Hashable, Any]) -> str:
        observed = f"{test['agreeing']:,.0f} of {test['utterances']:,.0f} ({test['observed']:.0%})"
        return f"{observed}; {test['by_chance']:.0%} by chance"

    by_speaker = (
        tests[tests["speaker"] == speaker].to_dict("records")
        for speaker in (CHILD_SPEAKER, MODEL_SPEAKER)
    )
    rows = [
        (child["child"], child["pronoun"], format_test(child), format_test(model))
        for child, model in zip(*by_speaker, strict=True)
        if child["enough"]
    ]
    return pd.DataFrame(rows, columns=["Child", "Pronoun", "With an agreeing verb", "The model"])


def build_wh_question_table(anne: Results) -> pd.DataFrame:
    def build_row(
        title: str, setting: Setting, speaker: str, published: str
    ) -> tuple[str, str, str]:
        proportions = mosaic.compare(anne, setting, "whole").table(["non-finite"]).iloc[0]
        count, total = proportions[f"{speaker}_count"], proportions[f"{speaker}_total"]
        measured = f"{count:,.0f} of {total:,.0f} ({proportions[speaker]:.0%})"
        return title, published, measured

    rows = [build_row("Anne", PAPER_SETTING, "child", "41 of 111 (37%)")]
    for title, setting in SETTINGS_BY_TITLE.items():
        published = "30 of 153 (20%)" if "hearing" in title else ""
        rows.append(build_row(title, setting, "model", published))
    return pd.DataFrame(rows, columns=["", "Published", "Ours"])


def build_bloom_table(anne: Results, corpora: Path) -> pd.DataFrame:
    def format_cells(proportions: pd.Series) -> tuple[str, str]:
        pronouns = proportions["pronoun"] / (proportions["pronoun"] + proportions["other"])
        return f"{proportions['omitted']:.0%}", f"{pronouns:.0%}"

    def get_proportions(results: Results, period: str, setting: Setting, speaker: str) -> pd.Series:
        return mosaic.compare(results, setting, period).table().set_index("category")[speaker]

    rows = []
    for name, (file, ages, omitted, pronouns) in BLOOMS_CHILDREN.items():
        study = mosaic.Study(mosaic.load_corpus(corpora / file).child()).under("subjects")
        measured = format_cells(get_proportions(study.results, ages, PAPER_SETTING, "child"))
        rows.append(
            (f"{name}, {ages.replace('-', ' to ')}", omitted, measured[0], pronouns, measured[1])
        )
    measured = format_cells(
        get_proportions(anne, "fifth-1", SETTINGS_BY_TITLE["`right-edge`"], "model")
    )
    rows.append(("Anne's model", "64%", measured[0], "47%", measured[1]))
    return pd.DataFrame(
        rows, columns=["", "Omitted, published", "Ours", "Pronouns, published", "Ours"]
    )


def build_tables(children: Sequence[Results], corpora: Path | None) -> Iterator[TitledTable]:
    def apply_scheme(scheme: str) -> list[Results]:
        return [child.under(scheme) for child in children]

    yield "Is the word or ending there?", build_fifth_table(apply_scheme("omissions"))
    yield "Is the pronoun in the right case?", build_case_table(children)
    yield "Does the question have tense?", build_wh_question_table(apply_scheme("wh")[0])
    if corpora:
        yield "Is the subject there?", build_bloom_table(apply_scheme("subjects")[0], corpora)
    yield "Is the subject there?", build_fifth_table(apply_scheme("subjects"))
