"""Pieces that several pages show: the four measures, examples, and what saved results lack."""

from collections.abc import Iterable

import xarray as xr

from mosaic.analysis.comparison import Comparison
from mosaic.errors import NotSavedError
from mosaic.reports.comparison import describe_small_sample
from mosaic.results.counts import Counts, compute_seed_range
from mosaic.views.controls import button
from mosaic.views.document import TOTAL, Node, explained, formatted, link, node, note, row, warning
from mosaic.views.selection import Selection, other_data

MOST_EXAMPLES = 300


def measures(counts: Counts, *more: Node | None) -> Node:
    """Fit never shows without the three figures that keep it honest."""

    def box(name: str, title: str, form: str, *under: object) -> Node:
        return measure(title, formatted(counts.compute_measure(name), form), *under)

    fits = counts.compute_measure_by_seed("fit")
    under_fit = ["points; 0 is best"]
    if fits.sizes["seed"] > 1:
        low, high = (formatted(fit, ".1f") for fit in compute_seed_range(fits).values())
        under_fit = ["points; seeds give ", low, " to ", high]
    rote = formatted(counts.compute_measure("rote_coverage"), ".0%")
    return row(
        box("fit", "Fit", ".1f", *under_fit),
        box("coverage", "Coverage", ".1%", "of the child's in scope; ", rote, " by rote"),
        box("output_size", "Output size", TOTAL, "utterances in scope"),
        box("generated_share", "Generated", ".1%", "of that output"),
        *more,
        style="measures",
    )


def measure(title: str, value: object | xr.DataArray, *under: object) -> Node:
    return node("div", explained(title, tag="span"), node("b", value), node("small", *under))


def shaky_child(selection: Selection, comparison: Comparison) -> Node | None:
    text = describe_small_sample(comparison)
    if not text:
        return None
    if comparison.period.name == "whole" or selection.offline is not None:
        return warning(text)
    return warning(text, " ", button("Use the whole period", period="whole"))


def example_links(title: str, examples: Iterable[tuple[str, str]]) -> Node:
    """Each utterance with its mark, such as `rote`. Choosing one explains it."""
    links = []
    for text, mark in examples:
        label = node("span", text, mark and node("small", f" {mark}"))
        links.append(link(label, "explain", "example", utterance=text))
    if not links:
        links = [node("span", "None.")]
    return node("div", node("b", title), row(*links, style="buttons"))


def more_button(parameter: str, shown: int, step: int) -> Node | None:
    if shown + step > MOST_EXAMPLES:
        return None
    return button("More examples", **{parameter: str(shown + step)})


def why_no_words(comparison: Comparison, count: int) -> Node | None:
    try:
        comparison.results.utterance_source.sample_model_utterances(comparison.setting, count)
    except NotSavedError as lack:
        return note(f"{str(lack).rstrip('.')}.")
    return None


def needs_transcripts(selection: Selection, what: str) -> Node | None:
    """On saved results, says what they lack and offers the practice corpus."""
    if selection.has_whole_words:
        return None
    offer = button("Try the synthetic practice corpus", **other_data("practice"))
    return node(
        "div", note(f"Saved results hold only the few words that decide a category. {what}"), offer
    )
