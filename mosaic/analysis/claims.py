"""The claims of Croker, Pine & Gobet (2000), each with a test, at the paper's setting."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from mosaic.analysis.comparison import Comparison, compare, get_other_halves
from mosaic.analysis.explanation import explain
from mosaic.analysis.fit_table import get_period_names
from mosaic.analysis.provenance import Provenance
from mosaic.coding.schemes import PAPER as PAPER_SCHEME
from mosaic.coding.schemes.paper import CATEGORIES
from mosaic.errors import NotSavedError
from mosaic.model import Setting
from mosaic.results import Results, describe_period
from mosaic.results.proportions import sum_by_kind
from mosaic.stats import compute_sample_range

PAPER_SETTING = Setting.of()
ERROR_CATEGORIES = [name for name, category in CATEGORIES.items() if category.error]
OPTIONAL_INFINITIVE = "optional-infinitive"


class ClaimOutcome(NamedTuple):
    statistic: float
    holds: bool


class Claim(NamedTuple):
    """A claim and its check. The text fields are values in the table from `evaluate_claims`."""

    statement: str
    statistic_label: str
    criterion: str
    finding_template: str
    """A format string with the fields `name`, the child's, and `figure`, the statistic."""
    check: Callable[[Comparison], ClaimOutcome]


def _check_all_error_categories(comparison: Comparison) -> ClaimOutcome:
    category_count = int((comparison.counts.output.sel(category=ERROR_CATEGORIES) > 0).sum())
    return ClaimOutcome(category_count, category_count == len(ERROR_CATEGORIES))


def _check_ruled_out_errors(comparison: Comparison) -> ClaimOutcome:
    whole_period = comparison.results.get_period("whole")
    counts = zip(CATEGORIES.values(), whole_period.counts, strict=True)
    count = sum(int(frequency) for category, frequency in counts if category.wexler == "ruled out")
    return ClaimOutcome(count, count > 0)


def _check_rote_errors(comparison: Comparison) -> ClaimOutcome:
    rote = comparison.counts.data["output"].sel(route="rote")
    errors = sum_by_kind(comparison.counts.scheme, rote, [OPTIONAL_INFINITIVE, "case"])
    return ClaimOutcome(float(errors.sum()), bool(errors.all()))


def _check_generated_pairs(comparison: Comparison) -> ClaimOutcome:
    routes = [explain(comparison.results, pair).route for pair in ("her does", "he am")]
    count = routes.count("generated")
    return ClaimOutcome(count, count == len(routes))


def _check_her_that_link(comparison: Comparison) -> ClaimOutcome:
    overlap = 0.0
    with suppress(NotSavedError):  # "her" may have been removed from the subjects
        overlaps = comparison.results.utterance_source.get_overlaps("her", PAPER_SETTING) or {}
        overlap = overlaps.get("that", 0)
    return ClaimOutcome(overlap, overlap >= int(PAPER_SETTING.strictness))


def _is_child_in_sample_range(comparison: Comparison, kinds: Sequence[str] | None = None) -> bool:
    proportions = comparison.counts.compute_proportions(kinds)
    low, high = compute_sample_range(proportions["model"], proportions["child_total"])
    is_in_range = (low <= proportions["child"]) & (proportions["child"] <= high)
    return bool(is_in_range.all())


def _check_infinitive_rate(comparison: Comparison) -> ClaimOutcome:
    model_rate = comparison.get_measure(OPTIONAL_INFINITIVE)
    excess = model_rate - comparison.get_child_proportion(OPTIONAL_INFINITIVE)
    return ClaimOutcome(100 * excess, _is_child_in_sample_range(comparison, [OPTIONAL_INFINITIVE]))


def _check_error_proportions(comparison: Comparison) -> ClaimOutcome:
    return ClaimOutcome(comparison.fit, _is_child_in_sample_range(comparison))


def _check_error_excess(comparison: Comparison) -> ClaimOutcome:
    proportions = comparison.counts.compute_proportions(["case", "other"])
    excess = float((proportions["model"] - proportions["child"]).sum(skipna=False))
    return ClaimOutcome(
        100 * excess, bool((proportions["model"] > proportions["child_high"]).all())
    )


def _check_errors_infrequent(comparison: Comparison) -> ClaimOutcome:
    proportion = comparison.get_measure("case") + comparison.get_measure("other")
    return ClaimOutcome(100 * proportion, proportion < comparison.get_measure(OPTIONAL_INFINITIVE))


def _check_output_size(comparison: Comparison) -> ClaimOutcome:
    size = comparison.get_measure("output_size")
    return ClaimOutcome(size, bool(size > comparison.results.get_period("whole").counts.sum()))


_SAMPLE_CRITERION = "the child is within the range of 95% of model samples of its size"
CLAIMS = [
    Claim(
        "The model makes every kind of error",
        "error categories made",
        f"all {len(ERROR_CATEGORIES)}",
        f"{{name}}'s model makes {{figure}} of the {len(ERROR_CATEGORIES)} kinds.",
        _check_all_error_categories,
    ),
    Claim(
        "Children make errors that Wexler's theory rules out",
        "the child's, in the whole period",
        "any",
        "{name} makes {figure} in all the recordings, and the claim needs only one.",
        _check_ruled_out_errors,
    ),
    Claim(
        "Infinitive and case errors can be learned by rote",
        "such rote utterances",
        "some of each",
        "{name}'s model learns {figure} such utterances by rote, "
        "and the claim needs some of each kind.",
        _check_rote_errors,
    ),
    Claim(
        "“her does” and “he am” come only by generation",
        "of the two, generated and not rote",
        "both",
        "{name}'s model generates {figure} of these 2 without having learned them by rote.",
        _check_generated_pairs,
    ),
    Claim(
        "“her” and “that” are linked",
        "their overlap",
        f"{PAPER_SETTING.strictness} or more",
        "In {name}'s model they share {figure} next words, "
        f"and a link needs {PAPER_SETTING.strictness}.",
        _check_her_that_link,
    ),
    Claim(
        "The model says more than the child",
        "its utterances in scope",
        "more",
        "{name}'s model has {figure} utterances in scope.",
        _check_output_size,
    ),
    Claim(
        "Optional infinitives are as frequent as the child's",
        "model minus child, in points",
        _SAMPLE_CRITERION,
        f"The model's share minus {{name}}'s is {{figure}} points. "
        f"The claim holds if {_SAMPLE_CRITERION}.",
        _check_infinitive_rate,
    ),
    Claim(
        "All errors are in proportions like the child's",
        "fit, in points",
        f"in every group {_SAMPLE_CRITERION}",
        f"The fit to {{name}} is {{figure}} points. "
        f"The claim holds if in every group {_SAMPLE_CRITERION}.",
        _check_error_proportions,
    ),
    Claim(
        "The model makes too many case and other errors",
        "model minus child, in points",
        "both are above the child's interval",
        "The model's share of them minus {name}'s is {figure} points. The claim holds if both "
        "kinds are above the child's 95% interval.",
        _check_error_excess,
    ),
    Claim(
        "Those errors are still relatively infrequent",
        "their percentage of the output",
        "together they are rarer than optional infinitives",
        "They are {figure}% of what {name}'s model says. The claim holds if that is less than its "
        "optional infinitives.",
        _check_errors_infrequent,
    ),
]


def evaluate_claims(
    child: Results, children: Sequence[Results], period: str | None = None
) -> pd.DataFrame:
    """Return a row for each claim, with its outcome for `child` and over `children` in `period`.

    All are coded by the paper's scheme, whichever scheme they were loaded with.
    """
    child = child.under(PAPER_SCHEME)
    children = [results.under(PAPER_SCHEME) for results in children]
    comparison = compare(child, PAPER_SETTING, period)
    all_comparisons = [compare(results, PAPER_SETTING, period) for results in children]
    halves = get_other_halves([child], comparison.period.name)
    half_comparisons = [compare(child, PAPER_SETTING, half) for half in halves]
    name = child.about.title
    rows = []
    for claim in CLAIMS:
        statistic, holds = claim.check(comparison)
        outcomes = [claim.check(other) for other in all_comparisons]
        verdict = "holds" if holds else "does not hold"
        finding = claim.finding_template.format(name=name, figure=_format_statistic(statistic))
        rows.append(
            {
                "Claim": claim.statement,
                name: f"{_format_statistic(statistic)}: {verdict}",
                "Holds for": f"{sum(outcome.holds for outcome in outcomes)} of {len(outcomes)}",
                "Median": _format_statistic(
                    pd.Series([outcome.statistic for outcome in outcomes]).median()
                ),
                "The figure is": claim.statistic_label,
                "Holds if": claim.criterion,
                "Finding": finding + _describe_period_difference(claim, holds, half_comparisons),
            }
        )
    periods = get_period_names(children, period)
    provenance = Provenance.from_results(children, PAPER_SETTING, periods)
    return provenance.with_options(child=child.about.name).attach_to(pd.DataFrame(rows))


def _describe_period_difference(
    claim: Claim, holds: bool, half_comparisons: Sequence[Comparison]
) -> str:
    """Return a sentence to append if the outcome in one of `half_comparisons` is not `holds`."""
    for comparison in reversed(half_comparisons):
        if claim.check(comparison).holds != holds:
            child = comparison.results
            period_label = describe_period([child], comparison.period.name)
            verdict = "fails" if holds else "holds"
            return f" In the {period_label} the claim {verdict} for {child.about.title}."
    return ""


def _format_statistic(value: float) -> str:
    return "no figure" if np.isnan(value) else f"{value:,.1f}".removesuffix(".0")
