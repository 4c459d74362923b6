"""Children of several languages at the same MLU (Freudenthal, Pine & Gobet, 2009)."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from mosaic.analysis.provenance import Provenance
from mosaic.coding.schemes import FINITENESS
from mosaic.coding.vocabulary import NON_FINITE
from mosaic.corpus.child_metadata import normalize_name
from mosaic.corpus.language import get_language_name
from mosaic.corpus.periods import MLU_PERIODS
from mosaic.errors import InvalidValueError, NotSavedError
from mosaic.model import MATCH, Setting
from mosaic.results import HasResults, Results, get_results
from mosaic.results.counts import Counts

CROSS_LINGUISTIC_RULE = "both-edges"
PUBLISHED_PERIOD = "mlu-2"
PUBLISHED_ORDER = ("Spanish", "French", "German", "Dutch")
PUBLISHED_RATES = pd.DataFrame(
    [
        ("juan", "spa", 0.20, 0.15, 0.21, 0.29),
        ("lucia", "spa", 0.05, None, None, None),
        ("tim", "fra", 0.32, 0.32, 0.40, 0.57),
        ("anais", "fra", 0.41, None, None, None),
        ("leo", "deu", 0.58, 0.49, 0.69, 0.68),
        ("anne", "eng", 0.5, None, None, None),
        ("becky", "eng", None, None, None, 0.55),
    ],
    columns=["name", "language", "child", "model", "final_non_finite", "per_verb"],
).set_index(["name", "language"])
"""Near MLU 2, from Freudenthal, Pine & Gobet (2009). Anne's is about .5, from their 2005 paper."""
_PUBLISHED_BY_CHILD: Mapping[Any, Any] = PUBLISHED_RATES.to_dict("index")

PUBLISHED_TENSE = {"Spanish": 0.81, "French": 0.67, "German": 0.62, "English": 0.54}
"""The variational learner's evidence in each language, from the same paper."""


def get_published_rates(results: Results) -> dict[str, float]:
    """Return the child's row of PUBLISHED_RATES, or all NaN if the child has none."""
    key = normalize_name(results.about.name), results.about.language
    return dict(_PUBLISHED_BY_CHILD.get(key, dict.fromkeys(PUBLISHED_RATES.columns, np.nan)))


def compare_at_mlu(
    children: Sequence[Results],
    setting: Setting,
    period: str,
    swept_parameters: Collection[str] = (),
) -> xr.Dataset:
    """Return each child's rate of non-finite utterances, and its model's at the nearest MLU.

    The axes are `case`, an index into `children`, and any `swept_parameters`. A child with no
    analysed utterances in `period` has NaN rates.
    """
    children = [child.under(FINITENESS) for child in children]
    cases = {
        index: (child, period)
        for index, child in enumerate(children)
        if child.get_period(period).counts.any()
    }
    if not cases:
        # A placeholder supplies the axes. Its index is out of range, so `reindex` drops it.
        cases = {len(children): (children[0], "whole")}
    counts = Counts.from_cases(
        list(cases.values()), replace(setting, exposure=MATCH), swept_parameters, by_mlu=True
    )
    rates = counts.compute_proportions([NON_FINITE]).squeeze("category", drop=True)
    rates = rates.assign(
        child_mlu=counts.data["child_mlu"],
        exposure=counts.data["exposure"],
        model_mlu=counts.data["mlu"].mean("seed"),
    )
    rates = rates.assign_coords(case=list(cases)).reindex(case=range(len(children)))
    columns = _build_child_columns(children, period)
    return rates.assign({name: ("case", values) for name, values in columns.items()})


def _build_child_columns(children: Sequence[Results], period: str) -> dict[str, list[Any]]:
    """Return the columns that do not depend on the setting, with a value for each child."""
    columns: dict[str, list[Any]] = {
        "name": [child.about.title for child in children],
        "language": [get_language_name(child.about.language) for child in children],
        "final_non_finite": [_compute_final_non_finite_rate(child) for child in children],
    }
    published_rows = [get_published_rates(child) for child in children]
    for name in ("child", "model", "final_non_finite"):
        columns[f"published_{name}"] = [
            row[name] if period == PUBLISHED_PERIOD else np.nan for row in published_rows
        ]
    columns["input_tense"] = [_compute_input_tense_rate(child) for child in children]
    columns["published_input_tense"] = [
        PUBLISHED_TENSE.get(name, np.nan) for name in columns["language"]
    ]
    columns["child_token_mlu"] = [
        child.get_period(period).token_mlu or np.nan for child in children
    ]
    return columns


def languages(
    results: Iterable[Results | HasResults],
    setting: Setting | None = None,
    periods: Iterable[str] = MLU_PERIODS,
) -> pd.DataFrame:
    """Return the rate of non-finite utterances in children of several languages and in models.

    Args:
        results: Studies, or children of saved results, such as those of `open_results(LANGUAGES)`.
        setting: The model's setting; by default, that of `both-edges`. Its exposure is ignored,
            since each model is taken at the MLU of its child.
        periods: By default, those from `mlu-1.5` to `mlu-4`.

    Returns:
        A row for each period and child that has speech in it. `final_non_finite` is the
        proportion of the input's final verbs that are non-finite, and `input_tense` is the
        variational learner's evidence. The `published_` rates are given for `mlu-2` only.
    """
    children = [get_results(child).under(FINITENESS) for child in results]
    setting = setting or Setting.of(CROSS_LINGUISTIC_RULE)
    if not children:
        raise InvalidValueError("results is empty; it must contain at least one child")
    exposure_key = setting.rule.exposure.key
    tables = {
        period: compare_at_mlu(children, setting, period).to_dataframe() for period in periods
    }
    table = pd.concat(tables, names=["period"]).reset_index("period").dropna(subset="child")
    first_columns = ["name", "language", "period", "child_mlu", "model_mlu", "exposure"]
    table = table[list(dict.fromkeys([*first_columns, *table.columns]))]
    table = table.rename(columns={"exposure": exposure_key}).reset_index(drop=True)
    provenance = Provenance.from_results(children, setting, excluded_keys=[exposure_key, "scheme"])
    return provenance.attach_to(table)


def _compute_final_non_finite_rate(results: Results) -> float:
    table = results.get_input_verb_counts()
    if not table["last"].any():
        return np.nan
    return float(table["last_non_finite"].sum() / table["last"].sum())


def _compute_input_tense_rate(results: Results) -> float:
    """Return the proportion of input utterances with a verb in which some verb marks tense."""
    try:
        table = results.get_input_tense_counts()
    except NotSavedError:
        return np.nan
    with_verb = table["with_verb"].sum()
    return float(table["with_tense"].sum() / with_verb) if with_verb else np.nan
