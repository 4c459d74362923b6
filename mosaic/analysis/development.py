"""The comparison of child and model across the fifths of the recordings."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import pandas as pd
import xarray as xr

from mosaic.analysis.predictors import compute_rival_proportions, prefix_rival_columns
from mosaic.analysis.provenance import Provenance
from mosaic.analysis.rivals import Rivals, normalize_rivals
from mosaic.corpus.periods import FIFTHS
from mosaic.model import MATCH, Setting
from mosaic.results import HasResults, Results, get_results
from mosaic.results.counts import Counts


def compare_fifths(
    results: Results,
    setting: Setting,
    kinds: Sequence[str] | None = None,
    swept_parameters: Collection[str] = (),
) -> xr.Dataset:
    """Return the proportions of `kinds` in each fifth that has analysed utterances.

    The model's exposure is matched to each fifth. The axes are `period`, `category` and any
    `swept_parameters`.
    """
    results.require_period("whole")  # Raises if the child has no analysed utterances.
    periods = [results.get_period(name) for name in FIFTHS]
    fifths = [fifth for fifth in periods if fifth.counts.any()]
    cases = [(results, fifth.name) for fifth in fifths]
    counts = Counts.from_cases(cases, replace(setting, exposure=MATCH), swept_parameters)
    covariates = xr.Dataset(
        {
            "age": ("case", [(fifth.first_age + fifth.last_age) / 2 for fifth in fifths]),
            "child_mlu": counts.data["child_mlu"],
            "exposure": counts.data["exposure"],
            "model_mlu": counts.data["mlu"].mean("seed"),
        }
    )
    proportions = counts.compute_proportions(kinds).drop_vars(["child_count", "model_count"])
    token_mlus = [fifth.token_mlu for fifth in fifths]
    by_fifth = covariates.merge(proportions).assign(child_token_mlu=("case", token_mlus))
    return by_fifth.rename(case="period").assign_coords(period=[fifth.name for fifth in fifths])


def development(
    results: Results | HasResults,
    setting: Setting | None = None,
    kinds: Sequence[str] | None = None,
    *,
    rivals: Rivals = None,
) -> pd.DataFrame:
    """Return the child's and the model's proportions in each fifth of the recordings.

    Args:
        results: A `Study`, or one child of saved results.
        setting: The model's setting. Its exposure is ignored, and matched to each fifth.
        kinds: Categories or groups; by default, those that fit is measured over.
        rivals: As for `compare`. Each has a column `rival:NAME`, which is equal in every fifth.

    Returns:
        A row for each fifth and kind. Ages are in months, at the middle of the fifth.
        `child_token_mlu` is the usual MLU; `child_mlu` and `model_mlu` are type-based.

    >>> import mosaic
    >>> anne = mosaic.open_results(mosaic.MANCHESTER)["Anne"]
    >>> development(anne, kinds=["optional-infinitive"])["child"].round(2).tolist()
    [0.52, 0.37, 0.33, 0.25, 0.07]
    """
    results = get_results(results)
    setting = setting or Setting.of()
    exposure_key = setting.rule.exposure.key
    rival_proportions = compute_rival_proportions(results, normalize_rivals(rivals), kinds)
    fifths = compare_fifths(results, setting, kinds).assign(prefix_rival_columns(rival_proportions))
    table = fifths.to_dataframe(["period", "category"]).reset_index()
    table = table.rename(columns={"exposure": exposure_key})
    return Provenance.from_results(results, setting, excluded_keys=[exposure_key]).attach_to(table)
