"""Fit landscape: at which setting does the model fit best?"""

from functools import partial
from typing import Any

import pandas as pd

from mosaic.analysis.comparison import Comparison, compare
from mosaic.analysis.landscape import compute_surfaces, landscape, select_shortlist, unbeaten
from mosaic.model import DEFAULT_RULE, Setting
from mosaic.plotting.landscape import COLOUR_SCALES, build_heat_map
from mosaic.plotting.live import build_index_lookup
from mosaic.reports.landscape import describe_pareto_frontier
from mosaic.views import frame, measures
from mosaic.views.command_lines import build_command
from mosaic.views.controls import button, options
from mosaic.views.document import (
    TOTAL,
    Node,
    View,
    csv_download,
    explained,
    figure,
    heading,
    pack,
    table,
)
from mosaic.views.selection import Selection

TERMS = ["fit", "groups", "coverage", "output size", "generated", "in scope", "threshold", "shaky"]


def view(selection: Selection) -> View:
    comparison = compare(selection.results, selection.setting, selection.period)
    if not selection.live:
        one_setting = measures.measures(comparison.counts)
        caption = frame.caption(comparison.get_provenance())
        return View([frame.slider_part(selection), pack(one_setting, caption)])
    kind = selection.kind
    provenance = comparison.get_provenance(excluded_keys=selection.sliders)

    def live() -> str:
        return pack(
            measures.shaky_child(selection, comparison),
            measures.measures(comparison.get_grid_counts()),
            *figures(selection, comparison),
        )

    key = (
        "landscape",
        kind,
        selection.address.choice("measure", [*COLOUR_SCALES, "category"], "fit"),
    )
    every_setting = partial(landscape, comparison, [kind])
    downloads = csv_download(
        "Download the unbeaten settings", "unbeaten", lambda: unbeaten(landscape(comparison))
    ) | csv_download("Download every setting", "landscape", every_setting, f"landscape-{kind}")
    return View(
        parts=[frame.slider_part(selection), selection.cached(key, live)],
        downloads=downloads,
        commands=[
            build_command(selection, "landscape", provenance, "--unbeaten"),
            build_command(selection, "landscape", provenance, "--category", kind),
        ],
        notes=[provenance.credit],
        terms=TERMS,
    )


def figures(selection: Selection, comparison: Comparison) -> list[Any]:
    rule = comparison.setting.rule
    scheme = comparison.counts.scheme
    counts = comparison.get_grid_counts()
    provenance = comparison.get_provenance()
    frontier = unbeaten(landscape(comparison))
    marks = _marked_settings(comparison, frontier)
    strictness, exposure = rule.swept_parameters
    current = (
        build_index_lookup(strictness.key, strictness.stops),
        build_index_lookup(exposure.key, exposure.stops),
    )

    def coloured_by(measure: str) -> Node:
        values = compute_surfaces(counts, [measure, "output_size"])
        return figure(build_heat_map(values, rule, scheme, measure, provenance, current, marks))

    def chart(name: str) -> Any:
        if name in COLOUR_SCALES:
            return coloured_by(name)
        return selection.for_option("category", scheme.get_kinds(), selection.kind, coloured_by)

    titles = {name: name.replace("_", " ").capitalize() for name in COLOUR_SCALES}
    if selection.offline is None:
        titles["category"] = scheme.get_label(selection.kind)
    else:
        titles["category"] = "The chosen category"
    chosen = selection.address.choice("measure", titles, "fit")
    return [
        options("Colour by", "measure", titles, chosen),
        selection.for_option("measure", titles, chosen, chart),
        frame.caption(provenance, selection.sliders),
        heading("Pareto-optimal settings"),
        *_frontier(frontier, [strictness.key, exposure.key]),
    ]


def _marked_settings(comparison: Comparison, frontier: pd.DataFrame) -> dict[str, tuple[str, str]]:
    """By its label, the strictness and the exposure of each."""
    rule = comparison.setting.rule
    default = comparison.setting.but(
        **{slider.key: slider.default for slider in rule.swept_parameters}
    )
    default = comparison.results.resolve_exposure(default, comparison.period.name)
    label = "Paper" if default == Setting.of(DEFAULT_RULE) else "Default"
    marks = {label: (default.strictness, default.exposure)}
    if not frontier.empty:
        best = frontier.iloc[0]
        marks["Best"] = best[rule.strictness.key], best[rule.exposure.key]
    return marks


def _frontier(frontier: pd.DataFrame, keys: list[str]) -> list[Node]:
    if frontier.empty:
        return [explained(describe_pareto_frontier(frontier))]
    rows = select_shortlist(frontier).to_dict("records")
    for cells in rows:
        cells["go"] = button("Go there", **{key: cells[key] for key in keys})
    columns = {key: (key.capitalize(), "") for key in keys} | {
        "fit": ("Fit", ".1f"),
        "coverage": ("Coverage", ".1%"),
        "output_size": ("Output size", TOTAL),
        "generated_share": ("Generated", ".0%"),
        "go": ("", ""),
    }
    text = (
        f"{describe_pareto_frontier(frontier)} These rows span them, from the best fit, which is "
        "starred, to the most coverage."
    )
    return [explained(text), table(rows, columns)]
