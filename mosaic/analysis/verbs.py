"""Error rates by verb, and their correlation with the input (Freudenthal, Pine & Gobet, 2009)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import pandas as pd

from mosaic.analysis.languages import CROSS_LINGUISTIC_RULE
from mosaic.analysis.provenance import Provenance
from mosaic.coding.schemes import FINITENESS
from mosaic.corpus.language import ENGLISH
from mosaic.corpus.periods import normalize_period
from mosaic.errors import InvalidValueError, NotSavedError
from mosaic.model import MATCH, Setting
from mosaic.progress import map_with_progress
from mosaic.results import HasResults, Results, get_results
from mosaic.results.transcripts import verb_counts
from mosaic.stats import compute_pearson_correlation

MIN_USE_COUNT = 3
INPUT_MEASURES = ("compounds", "bare_forms")
_COUNT_COLUMNS = [
    "child_infinitives",
    "child_finite",
    "input_infinitives",
    "input_finite",
    "model_infinitives",
    "model_finite",
    "input_bare",
    "input_present",
]


def verbs(
    results: Results | HasResults | Iterable[Results | HasResults],
    setting: Setting | None = None,
    period: str = "whole",
) -> pd.DataFrame:
    """Return each verb's error rate in child and model, and its input proportion of compounds.

    Args:
        results: One child, or several of one language, whose counts are then pooled.
        setting: The model's setting; by default, that of `both-edges`. It is taken at the child's
            MLU, with its first seed.
        period: Which of the child's recordings; by default all, since most verbs are rare.

    Returns:
        A row for each verb that the child used at least three times. The model's rate is missing
        where it used the verb less often, or where saved results lack the setting; the table's
        `attrs["lack"]` then says so. English has the proportion of bare forms too.
    """
    sources = results if isinstance(results, Iterable) else [results]
    children = [get_results(child).under(FINITENESS) for child in sources]
    setting = setting or Setting.of(CROSS_LINGUISTIC_RULE)
    language_codes = sorted({child.about.language for child in children})
    if len(language_codes) != 1:
        raise InvalidValueError(
            f"verbs can be pooled only over children of one language; results has {language_codes}"
        )
    period = normalize_period(period)
    table, missing_reason = _pool_verb_counts(children, setting, period)
    table["child"] = _compute_rate(table["child_infinitives"], table["child_finite"], MIN_USE_COUNT)
    table["model"] = _compute_rate(table["model_infinitives"], table["model_finite"], MIN_USE_COUNT)
    table["compounds"] = _compute_rate(table["input_infinitives"], table["input_finite"])
    table["bare_forms"] = _compute_rate(table["input_bare"], table["input_present"])
    if children[0].about.language != ENGLISH:
        table = table.drop(columns=["input_bare", "input_present", "bare_forms"])
    table = table.dropna(subset=["child", "compounds"]).rename_axis("verb").reset_index()
    table.attrs["lack"] = missing_reason
    provenance = Provenance.from_results(
        children if isinstance(results, Iterable) else children[0],
        setting.first_seed_setting,
        period,
        excluded_keys=["scheme", setting.rule.exposure.key],
    )
    return provenance.attach_to(table)


def _pool_verb_counts(
    children: Sequence[Results], setting: Setting, period: str
) -> tuple[pd.DataFrame, str]:
    """Return each verb's counts summed over `children`, and why model counts are missing, or ""."""
    matched_setting = replace(setting, exposure=MATCH)
    missing_reasons = []

    def count_verbs(child: Results) -> pd.DataFrame:
        child.require_period(period)  # Raises if the child has no analysed utterances.
        counts_by_source = {
            "child": child.get_child_verb_counts(period),
            "input": child.get_input_verb_counts(),
        }
        try:
            resolved_setting = child.resolve_exposure(matched_setting, period, by_mlu=True)
            counts_by_source["model"] = child.utterance_source.count_model_verbs(
                resolved_setting.first_seed_setting
            )
        except NotSavedError as error:
            missing_reasons.append(str(error))
        columns = (
            table.set_index("verb").select_dtypes("number").add_prefix(f"{source}_")
            for source, table in counts_by_source.items()
        )
        return pd.DataFrame(pd.concat(columns, axis=1))

    pooled = pd.concat(map_with_progress(count_verbs, children)).groupby(level=0).sum()
    pooled = pooled.reindex(columns=_COUNT_COLUMNS).fillna(0).astype(int)
    return pooled, missing_reasons[0] if missing_reasons else ""


def _compute_rate(count: pd.Series, other_count: pd.Series, min_total: int = 1) -> pd.Series:
    """Return `count / (count + other_count)`, or NaN where that total is under `min_total`."""
    total = count + other_count
    return count / total.where(total >= min_total)


def verb_correlations(table: pd.DataFrame) -> pd.DataFrame:
    """Return Pearson's r, with its 95% interval, between error rates and input proportions.

    Args:
        table: From `verbs`.

    Returns:
        For the child and for the model, a row for each input proportion. `verbs` is the number
        of verbs that have both values.
    """
    input_measures = [measure for measure in INPUT_MEASURES if measure in table]
    rows = []
    for speaker in ("child", "model"):
        for measure in input_measures:
            pairs = table[[measure, speaker]].dropna()
            r, low, high = compute_pearson_correlation(*pairs.to_numpy(float).T)
            rows.append((speaker, measure, r, low, high, len(pairs)))
    correlations = pd.DataFrame(rows, columns=["who", "predictor", "r", "low", "high", "verbs"])
    correlations.attrs = table.attrs
    return correlations


def find_verb_utterances(results: Results, verb: str, period: str) -> pd.DataFrame:
    """Return a row of `utterance, kind` for each of the child's counted uses of `verb` in `period`.

    `results` must come from transcripts.
    """
    categories = results.under(FINITENESS).utterance_source.get_child_categories(period)
    rows = []
    for utterance, category in categories.items():
        for lemma, kind in verb_counts.iter_verb_uses(results.vocabulary, utterance, category):
            if lemma == verb:
                rows.append((utterance, kind))
    return pd.DataFrame(rows, columns=["utterance", "kind"])
