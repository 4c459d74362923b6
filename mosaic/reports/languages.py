"""The report of `mosaic languages`: whether error rates follow the published order of languages."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import xarray as xr

from mosaic.analysis.languages import PUBLISHED_ORDER, PUBLISHED_PERIOD, compare_at_mlu, languages
from mosaic.corpus.periods import MLU_PERIODS
from mosaic.formatting import join_names
from mosaic.model import Setting
from mosaic.reports.report import Report
from mosaic.results import Results, describe_period
from mosaic.stats import map_elementwise

MAX_LISTED_EXCEPTION_COUNT = 3
ENGLISH_NOTE = (
    "English is measured differently, so it is excluded from the order. Its error is detectable "
    "only after a third person singular subject, and only those utterances are analysed. In the "
    "other languages, every statement with a main verb is analysed."
)
RECONSTRUCTION_NOTE = (
    "The variational learner's rules for which verbs mark tense are the published ones in English "
    "and German. In French and Spanish they are our reconstruction. The published figures put "
    "Spanish first, then French, then German."
)


def build_languages_report(
    children: Sequence[Results], setting: Setting, period: str | None = None
) -> Report:
    """Return the rates of non-finite utterances in `children` and their models.

    Without a `period`, the table has every MLU period, and the sentences are on PUBLISHED_PERIOD.
    """
    table = languages(children, setting, [period] if period else MLU_PERIODS)
    period = period or PUBLISHED_PERIOD
    rates = compare_at_mlu(children, setting, period)
    order = describe_language_order(rates).item()
    return Report(
        data=table,
        sentences=[
            f"In the period {describe_period(children, period)}: {order}",
            describe_variational_prediction(rates),
        ],
        notes=[ENGLISH_NOTE, RECONSTRUCTION_NOTE, *(child.about.credit for child in children)],
    )


def describe_language_order(rates: xr.Dataset) -> xr.DataArray:
    """Return, for each setting, whether `rates`, from `compare_at_mlu`, are in PUBLISHED_ORDER."""
    is_ranked = rates["child"].notnull() & rates["language"].isin(PUBLISHED_ORDER)
    rates = rates.isel(case=is_ranked.to_numpy())
    child_names = rates["name"].to_numpy().tolist()
    child_languages = rates["language"].to_numpy().tolist()
    order = [language for language in PUBLISHED_ORDER if language in child_languages]
    if len(order) < 2:
        return xr.DataArray("At this MLU, too few languages have analysed utterances to rank them.")
    describe_order = _build_order_describer(child_names, child_languages, order)

    def describe_column(column: str) -> xr.DataArray:
        by_child = [rates[column].isel(case=index, drop=True) for index in range(len(child_names))]
        return map_elementwise(describe_order, *by_child)

    def format_sentence(child_result: str, model_result: str, input_result: str) -> str:
        return (
            f"The published order, from lowest error rate to highest, is {', then '.join(order)}. "
            "Ours are means over each language's children. "
            f"For the children the order {child_result}. For their models it {model_result}. "
            "For the input's utterance-final verbs, which are the model's explanation, "
            f"it {input_result}."
        )

    columns = "child", "model", "final_non_finite"
    return map_elementwise(format_sentence, *map(describe_column, columns))


def _build_order_describer(
    child_names: list[str], child_languages: list[str], order: list[str]
) -> Callable[..., str]:
    """Return a function that takes a rate for each child, and says if they follow `order`."""
    ranks = np.array([order.index(language) for language in child_languages])
    # The index pairs of children in which the first is expected to have the lower rate.
    ordered_pairs = np.argwhere(ranks[:, None] < ranks).tolist()
    labels = [
        f"{name} ({language})" for name, language in zip(child_names, child_languages, strict=True)
    ]

    def describe_order(*rates: float) -> str:
        if np.isnan(rates).any():
            return "cannot be tested, since a model has no analysed utterances"
        language_means = np.bincount(ranks, rates) / np.bincount(ranks)
        means_text = join_names(f"{mean:.0%}" for mean in language_means)
        if not all(lower < higher for lower, higher in pairwise(language_means)):
            return f"does not hold on average ({means_text})"
        exceptions = [
            f"{labels[lower]} is above {labels[higher]}"
            for lower, higher in ordered_pairs
            if rates[lower] > rates[higher]
        ]
        text = f"holds on average ({means_text})"
        if exceptions:
            text += f", but {join_names(exceptions, MAX_LISTED_EXCEPTION_COUNT)}"
        return text

    return describe_order


def describe_variational_prediction(rates: xr.Dataset) -> str:
    """Return the variational learner's order of languages, and the children's order in `rates`."""
    table = rates[["language", "input_tense", "child"]].to_dataframe().dropna()
    table = table[table["language"].isin(PUBLISHED_ORDER)]
    means = table.groupby("language")[["input_tense", "child"]].mean()
    theory = "The variational learner predicts fewer errors where more of the input marks tense."
    if len(means) < 2:
        return f"{theory} At this MLU, too few languages have analysed utterances to test that."
    predicted = means["input_tense"].sort_values(ascending=False)
    observed = means["child"].sort_values()
    order = ", then ".join(f"{language} ({rate:.0%})" for language, rate in predicted.items())
    if list(observed.index) == list(predicted.index):
        return f"{theory} So it predicts {order}, and that is the children's order."
    observed_order = ", then ".join(observed.index)
    return f"{theory} So it predicts {order}. But the children's order is {observed_order}."
