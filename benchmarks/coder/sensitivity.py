"""The sensitivity of the results to the coding choices, at the paper's setting."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from mosaic import Choices, Setting
from mosaic.analysis.fit_table import stack_child_counts
from mosaic.corpus import Corpus
from mosaic.corpus.periods import DEFAULT_PERIOD
from mosaic.results.counts import Counts
from mosaic.results.study import Study
from mosaic.stats import compute_mean_interval

VARIANTS = {
    "Requests counted": Choices(requests="counted"),
    "Verb share 70%": Choices(verb_share=70),
    "Verb share 100%": Choices(verb_share=100),
}


def build_table(corpus: Corpus) -> pd.DataFrame:
    studies = [Study(child) for child in corpus.children.values()]
    default_counts = _stack_counts(studies)
    variants = {"Defaults": default_counts}
    for name, choices in VARIANTS.items():
        variants[name] = _stack_counts([Study(study.child, choices) for study in studies])
    variants["`ambiguous` as an error"] = _recode_ambiguous_as_error(default_counts)
    variants["The child's tokens"] = _replace_arrays(
        default_counts,
        said=default_counts.data["said"].copy(data=list(map(_count_child_tokens, studies))),
    )
    variants["The whole period"] = _stack_counts(studies, "whole")
    return pd.DataFrame(_build_row(name, counts) for name, counts in variants.items())


def _stack_counts(studies: Sequence[Study], period: str = DEFAULT_PERIOD) -> Counts:
    return stack_child_counts([study.results for study in studies], Setting.of(), period)


def _replace_arrays(counts: Counts, **arrays: object) -> Counts:
    return replace(counts, data=counts.data.assign(arrays))


def _count_child_tokens(study: Study) -> list[int]:
    token_counts = Counter(
        category for _, category in study.speech.code_lines(study.speech.iter_lines(DEFAULT_PERIOD))
    )
    return [token_counts[category] for category in study.scheme.categories]


def _recode_ambiguous_as_error(counts: Counts) -> Counts:
    arrays = {name: counts.data[name].copy(deep=True) for name in ("said", "output")}
    for array in arrays.values():
        array.loc[{"category": "optional-infinitive"}] += array.sel(category="ambiguous", drop=True)
        array.loc[{"category": "ambiguous"}] = 0
    return _replace_arrays(counts, **arrays)


def _build_row(variant: str, counts: Counts) -> dict[str, str]:
    output, fits = counts.data["output"], counts.compute_measure("fit")
    rote_counts = _replace_arrays(counts, output=output * (output["route"] == "rote"))
    difference = compute_mean_interval(fits - rote_counts.compute_measure("fit"), "case")
    mean, low, high = (difference[name] for name in ("mean", "low", "high"))

    def format_rates(*kinds: str) -> str:
        proportions = counts.compute_proportions(kinds).sum("category").mean("case")
        return f"{proportions['child']:.0%} / {proportions['model']:.0%}"

    return {
        "Choice": variant,
        "Anne's fit": f"{fits.sel(case='Anne'):.1f}",
        "Mean fit": f"{fits.mean():.1f}",
        "Links off is closer by": f"{mean:.1f} ({low:.1f} to {high:.1f})",
        "Optional infinitives, child / model": format_rates("optional-infinitive"),
        "Case and other, child / model": format_rates("case", "other"),
    }
