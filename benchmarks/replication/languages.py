"""Published results on other languages and on individual verbs, compared with MOSAIC's."""

from collections.abc import Iterator, Sequence

import pandas as pd

import mosaic
from benchmarks.markdown import TitledTable
from mosaic import Results
from mosaic.analysis.languages import PUBLISHED_PERIOD, get_published_rates
from mosaic.stats import MIN_RELIABLE_COUNT

TOLERANCE = 0.1


def format_against_published(value: float, published: float) -> str:
    """Format `value`, and whether it is within `TOLERANCE` of `published` unless that is NaN."""
    if pd.isna(published):
        return f"{value:.2f}"
    outcome = "holds" if abs(value - published) <= TOLERANCE else "differs"
    return f"{value:.2f} against {published:.2f}: {outcome}"


def build_rate_table(children: Sequence[Results]) -> pd.DataFrame:
    columns = {"child": "Child's rate", "model": "Model's rate"}
    columns["final_non_finite"] = "Input's final verbs"
    return pd.DataFrame(
        {"Child": f"{row['name']}, {row['language']}", "In scope": f"{row['child_total']:,.0f}"}
        | {
            title: format_against_published(row[name], row[f"published_{name}"])
            for name, title in columns.items()
        }
        | {"": "The model is shaky." * (row["model_total"] < MIN_RELIABLE_COUNT)}
        for row in mosaic.languages(children, periods=[PUBLISHED_PERIOD]).to_dict("records")
    )


def build_verb_row(name: str, children: Sequence[Results], published_r: float) -> dict[str, str]:
    row = {"Child": name, "Published r": "" if pd.isna(published_r) else f"{published_r:.2f}"}
    titles = {
        ("whole", "child", "compounds"): "Ours, all recordings",
        (PUBLISHED_PERIOD, "child", "compounds"): "Near type-based MLU 2",
        ("whole", "model", "compounds"): "The model",
        ("whole", "child", "bare_forms"): "By bare forms",
    }
    for (period, *selector), title in titles.items():
        correlations = mosaic.verb_correlations(mosaic.verbs(children, period=period))
        rows = correlations[(correlations[["who", "predictor"]] == selector).all(axis=1)].dropna()
        cells = (
            f"{r:.2f} ({low:.2f} to {high:.2f}; {verb_count})"
            for _, _, r, low, high, verb_count in rows.to_numpy()
        )
        row[title] = "".join(cells)
    return row


def build_tables(manchester: Sequence[Results]) -> Iterator[TitledTable]:
    other_languages = list(mosaic.open_results(mosaic.LANGUAGES).values())
    anne, _, becky, *_ = manchester
    yield "Four languages", build_rate_table([*other_languages, anne])
    child_rows = [
        build_verb_row(child.about.name, [child], get_published_rates(child)["per_verb"])
        for child in [*other_languages, becky]
    ]
    yield (
        "Verb by verb",
        pd.DataFrame([*child_rows, build_verb_row("The twelve, pooled", manchester, float("nan"))]),
    )
