"""The mean fit of every predictor under every scheme, tested against the other children's mean."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import pandas as pd

from mosaic.analysis.fit_table import (
    ACROSS_DEVELOPMENT,
    Fits,
    ModelSpec,
    build_fit_table,
    list_rule_settings,
)
from mosaic.analysis.predictors import CROSS_VALIDATED_PREFIX, NOISE_FLOOR, OTHER_CHILDREN
from mosaic.analysis.provenance import Provenance
from mosaic.analysis.rivals import Rival, Rivals, normalize_rivals
from mosaic.analysis.verdicts import get_verdict, run_paired_test, summarize_test
from mosaic.coding.schemes import SCHEMES
from mosaic.corpus.periods import DEFAULT_PERIOD
from mosaic.errors import InsufficientDataError, MosaicError
from mosaic.model import DEFAULT_RULE, Setting
from mosaic.progress import map_with_progress
from mosaic.results import HasResults, Results, get_results
from mosaic.results.transcripts.precompute import precompute_grids
from mosaic.stats import apply_holm_correction

SPANS = (DEFAULT_PERIOD, ACROSS_DEVELOPMENT)
_COLUMNS = ["scheme", "span", "account", "fit", "children", "leads", "difference", "p", "verdict"]
_COLUMNS += ["low", "high", "p_uncorrected", "verdict_uncorrected"]


def standings(
    results: Iterable[Results | HasResults], *, rivals: Rivals = None, jobs: int = 1
) -> pd.DataFrame:
    """Return the mean fit of every rule, baseline and rival, under each scheme.

    Each rule is at its defaults, and then with its strictness set by leave-one-out
    cross-validation over the children.

    Args:
        results: Studies, or the children of saved results.
        rivals: Your own models, as for `compare`.
        jobs: The number of processes to use on transcripts; -1 is one for each core.

    Returns:
        A row for each scheme, span and predictor, named in `account`, and for the noise floor. A
        span is `latter-half`, or `development` for the mean over the fifths. The predictor that
        `leads` has the best `fit` of those that have one for all the `children`. `difference` is
        from the other children's mean. `low`, `high`, `p_uncorrected` and `verdict_uncorrected`
        are from the test that `verdicts` uses. `p` and `verdict` have Holm's correction within the
        scheme and span.
    """
    children = [get_results(child) for child in results]
    build_rows = partial(_build_scheme_rows, children, normalize_rivals(rivals), jobs)
    rows_by_scheme = map_with_progress(build_rows, list(SCHEMES))
    table = pd.DataFrame([*rows for rows in rows_by_scheme], columns=_COLUMNS)
    if table.empty:
        raise InsufficientDataError("results must have at least one child with analysed utterances")
    p_by_family = table.groupby(["scheme", "span"])["p_uncorrected"]
    table["p"] = p_by_family.transform(lambda p: apply_holm_correction(p.to_numpy(float)))
    for suffix in "", "_uncorrected":
        p_values = table[f"p{suffix}"].to_numpy(float)
        table[f"verdict{suffix}"] = get_verdict(table["difference"].to_numpy(float), p_values)
    return Provenance.from_results(children, excluded_keys=["scheme"]).attach_to(table)


def _build_scheme_rows(
    children: Sequence[Results], rivals: Sequence[Rival], jobs: int, scheme: str
) -> list[dict[str, object]]:
    children = list(filter(_is_codable, (child.under(scheme) for child in children)))
    if not children:
        return []
    settings, _ = list_rule_settings(children, Setting.of())
    precompute_grids(children, settings, jobs)
    models = [
        ModelSpec(
            setting.learning,
            setting,
            cross_validated_name=CROSS_VALIDATED_PREFIX + setting.learning,
            include_baselines=setting.learning == DEFAULT_RULE,
        )
        for setting in settings
    ]
    rows: list[dict[str, object]] = []
    for span in SPANS:
        fits = build_fit_table(
            children, span, models, rivals, include_measures=False, include_noise_floor=True
        ).fits
        if fits:  # empty if no child has analysed utterances in the span
            rows += (row | {"scheme": scheme, "span": span} for row in _summarize_fits(fits))
    return rows


def _is_codable(child: Results) -> bool:
    try:
        child.require_period("whole")
    except MosaicError:
        return False
    return True


def _summarize_fits(fits: Fits) -> Iterator[dict[str, object]]:
    """Yield each predictor's mean fit, and its test against OTHER_CHILDREN."""
    table = pd.DataFrame({name: fits[name]["fit"].to_numpy() for name in fits})
    table = table.dropna(subset=NOISE_FLOOR)  # a child with no analysed utterances in the span
    complete_means = table.drop(columns=NOISE_FLOOR).dropna(axis="columns").mean().dropna()
    for name in table.columns:
        row: dict[str, object] = {
            "account": name,
            "fit": table[name].mean(),
            "children": table[name].count(),
            "leads": name in complete_means and complete_means[name] == complete_means.min(),
        }
        if OTHER_CHILDREN in table and name not in (OTHER_CHILDREN, NOISE_FLOOR):
            row |= summarize_test(run_paired_test(fits[name], fits[OTHER_CHILDREN]))
        yield row
