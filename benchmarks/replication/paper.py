"""The paper's study: its claims, Anne, and the baselines."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import xarray as xr

import mosaic
from benchmarks.markdown import TitledTable
from mosaic import Results, Setting
from mosaic.analysis import fit_table
from mosaic.analysis.claims import evaluate_claims
from mosaic.analysis.verdicts import VERDICT_NOT_SIGNIFICANT, run_paired_tests
from mosaic.corpus.periods import DEFAULT_PERIOD
from mosaic.stats import compute_rank_correlation

PAPER_SETTING = Setting.of()


def build_anne_table(anne: Results) -> pd.DataFrame:
    categories, rows = [*anne.scheme.get_groups(), *anne.scheme.get_upper_bounds()], []
    for threshold in "off", 30, 15, 3, 1:
        comparison = mosaic.compare(anne, Setting.of(threshold=threshold))
        proportions = [f"{comparison.get_measure(category):.0%}" for category in categories]
        size = f"{comparison.get_measure('output_size'):,.0f}"
        rows.append(
            [
                f"Threshold {threshold}",
                size,
                *proportions,
                f"{comparison.fit:.1f}",
                f"{comparison.coverage:.0%}",
            ]
        )
    child_row = [
        "Anne",
        comparison.child_total,
        *(f"{comparison.get_child_proportion(category):.0%}" for category in categories),
        "",
        "",
    ]
    columns = ["", "In scope", *map(anne.scheme.get_label, categories), "Fit", "Coverage"]
    return pd.DataFrame([child_row, *rows], columns=columns)


def format_mean(values: pd.Series) -> str:
    """Format the mean of `values`, with the number of values used if any is missing."""
    return f"{values.mean():.1f}" + f" ({values.count()} of {len(values)})" * values.hasnans


def build_ranking_table(fits: pd.DataFrame, contender: str) -> pd.DataFrame:
    means = fits.groupby("predictor", sort=False)[["fit", "coverage", "output_size"]].mean()
    verdict_cells = {
        row["rival"]: f"{row['verdict']} it: {row['difference']:+.1f} "
        f"({row['low']:+.1f} to {row['high']:+.1f})"
        for row in mosaic.verdicts(fits, contender).to_dict("records")
    }
    return pd.DataFrame(
        {
            "Predictor": [f"`{name}`" for name in means.index],
            "Mean fit": fits.groupby("predictor", sort=False)["fit"].apply(format_mean),
            "Coverage": means["coverage"].map("{:.0%}".format, "ignore").fillna(""),
            "Output": means["output_size"].map("{:,.0f}".format, "ignore").fillna(""),
            f"`{contender}`…": [verdict_cells.get(name, "") for name in means.index],
        }
    )


def build_correlation_table(children: Sequence[Results]) -> pd.DataFrame:
    counts = fit_table.stack_child_counts(children, PAPER_SETTING, DEFAULT_PERIOD)
    proportions = counts.compute_proportions()
    table = compute_rank_correlation(
        proportions["child"], proportions["model"], "case"
    ).to_dataframe()
    rows = [
        (counts.scheme.get_label(group), f"{rho:.2f} ({low:.2f} to {high:.2f})")
        for group, rho, low, high in table.itertuples()
    ]
    return pd.DataFrame(rows, columns=["Group", "Rank correlation (95% interval)"])


def build_false_positive_table(trial_count: int = 20_000) -> pd.DataFrame:
    """Return the simulated rate of significant verdicts between two equally good predictors."""
    rng, rows = np.random.RandomState(0), []
    for child_count in 3, 6, 12:
        errors = np.abs(rng.normal(0, 10, (2, trial_count, child_count)))
        first, second = (xr.Dataset({"fit": (["trial", "case"], fits)}) for fits in errors)
        verdicts = run_paired_tests({"one": first, "other": second}, "one")["other"]["verdict"]
        rows.append((child_count, f"{(verdicts != VERDICT_NOT_SIGNIFICANT).mean():.1%}"))
    return pd.DataFrame(rows, columns=["Children", "False verdicts"], dtype=object)


def build_tables(children: Sequence[Results]) -> Iterator[TitledTable]:
    table = evaluate_claims(children[0], children)
    table["Anne"] = table["Anne"].str.rpartition(": ")[2].str.capitalize()
    yield "The paper of 2000", table[["Claim", "Anne", "Holds for", "Finding"]]
    yield "Anne", build_anne_table(children[0])
    yield "Baselines", build_ranking_table(mosaic.children(children), "mosaic")
    yield "Baselines", build_correlation_table(children)
    yield "Baselines", build_false_positive_table()
