"""Development: do the model's errors fade as the child's do?"""

from collections.abc import Collection
from contextlib import suppress
from functools import partial

import numpy as np
import xarray as xr

from mosaic.analysis.development import compare_fifths, development
from mosaic.analysis.provenance import Provenance
from mosaic.corpus import format_age
from mosaic.corpus.periods import FIFTHS
from mosaic.errors import NotSavedError
from mosaic.model import Setting
from mosaic.plotting.development import build_development_chart
from mosaic.reports.development import describe_change
from mosaic.results import Results
from mosaic.results.counts import Counts
from mosaic.views import frame
from mosaic.views.command_lines import build_command
from mosaic.views.controls import options, switch
from mosaic.views.document import (
    TOTAL,
    Node,
    View,
    csv_download,
    figure,
    heading,
    lead,
    node,
    pack,
    row,
    table,
)
from mosaic.views.selection import Selection

AGAINST = {"age": "Age", "mlu": "Type-based MLU"}
PARTS_OF_THE_RULE = {"Joins": ("omit", "0"), "Defaulting": ("defaulting", "off")}
"""What can be switched off, where a rule has the parameter: its key, and its value when off."""
TERMS = [
    "optional infinitive",
    "MLU",
    "type-based MLU",
    "pass",
    "seed",
    "join",
    "defaulting",
    "in scope",
    "shaky",
]
EDGE_SHARE = 0.08
"""How far the chart's edge is beyond the first and last ages, as a share of their range."""
EDGE_OF_ONE_AGE = 0.3


def view(selection: Selection) -> View:
    results = selection.results
    asked = selection.asked
    results.require_period("whole")  # refuses a child with no speech to follow
    against = selection.address.choice("against", AGAINST, "mlu" if asked.rule.in_passes else "age")
    provenance = Provenance.from_results(results, asked, excluded_keys=[asked.rule.exposure.key])
    key = "development", selection.kind, against
    live = selection.cached(key, lambda: pack(*_figures(selection, provenance, against == "mlu")))
    controls = row(
        options("Against", "against", AGAINST, against), _switches(asked), style="buttons"
    )
    everything = partial(development, results, asked, list(results.scheme.get_kinds()))
    return View(
        parts=[frame.slider_part(selection, can_match=False), pack(controls), live],
        downloads=csv_download("Download as CSV", "development", everything),
        commands=[build_command(selection, "development", provenance)],
        notes=[provenance.credit],
        terms=TERMS,
    )


def _switches(setting: Setting) -> Node | None:
    current = setting.to_options()
    usual = Setting.of(setting.rule).to_options()
    switches = [
        switch(name, key, current[key], off, usual[key])
        for name, (key, off) in PARTS_OF_THE_RULE.items()
        if key in current
    ]
    if not switches:
        return None
    return node("div", node("span", "Switch on or off"), *switches, style="options")


def _figures(selection: Selection, provenance: Provenance, by_length: bool) -> list[Node]:
    results = selection.results
    asked = selection.asked
    kind = selection.kind
    sliders = selection.sliders
    scheme = results.scheme
    label = scheme.get_label(kind)
    other_errors = [
        group for group in scheme.get_groups() if scheme.is_error(group) and group != kind
    ]
    kinds = [kind, *other_errors]
    fifths = _fifths(results, asked, kinds, free=sliders.keys() & {asked.rule.strictness.key})
    of_kind = fifths.sel(category=kind)
    simpler = _simpler_models(results, asked, kinds, kind)
    current = None
    of_chart = provenance
    if sliders:
        current = _model_at_the_sliders(selection, fifths)
        of_chart = provenance.with_options(**{asked.rule.exposure.key: selection.setting.exposure})
    small_charts = (
        build_development_chart(
            fifths.sel(category=error), scheme.get_label(error), by_length, provenance, sliders
        )
        for error in other_errors
    )
    return [
        lead(describe_change(of_kind, results, kind)),
        figure(
            build_development_chart(of_kind, label, by_length, of_chart, sliders, current, simpler)
        ),
        frame.caption(provenance, sliders),
        row(*(figure(chart, with_key=False) for chart in small_charts), style="charts"),
        heading(f"{label}, in figures"),
        _table(of_kind, asked.rule.exposure.key, scheme.has_contexts()),
    ]


def _fifths(
    results: Results, setting: Setting, kinds: list[str], free: Collection[str] = ()
) -> xr.Dataset:
    """Where an age is missing, the fifths' numbers stand in for all the ages."""
    fifths = compare_fifths(results, setting, kinds, free)
    if fifths["age"].isnull().any():
        numbers = [float(name.removeprefix("fifth-")) for name in fifths["period"].to_numpy()]
        fifths["age"] = "period", numbers
        fifths.attrs["aged"] = False
    return fifths


def _simpler_models(
    results: Results, setting: Setting, kinds: list[str], kind: str
) -> dict[str, xr.Dataset]:
    """The rule with its parts switched off, where it has them."""
    models = {}
    if all(key in setting.to_options() for key, _ in PARTS_OF_THE_RULE.values()):
        with suppress(NotSavedError):
            no_defaulting = setting.but(defaulting="off")
            models["No defaulting"] = _fifths(results, no_defaulting, kinds).sel(category=kind)
            endings_alone = setting.but(defaulting="off", omit=0)
            models["Endings alone"] = _fifths(results, endings_alone, kinds).sel(category=kind)
    return models


def _model_at_the_sliders(selection: Selection, fifths: xr.Dataset) -> xr.Dataset:
    """The chart's diamond, for every position of the sliders."""
    exposure = selection.asked.rule.exposure
    cases = [(selection.results, "whole")]
    counts = Counts.from_cases(cases, selection.asked, selection.sliders).select_indices(case=0)
    # Between the fifths, the age that goes with an exposure is read off a straight line.
    # Before the first and after the last, the diamond waits at the chart's edge.
    steps = [exposure.stops.index(stop) for stop in fifths["exposure"].to_numpy()]
    youngest = float(fifths["age"].min())
    oldest = float(fifths["age"].max())
    edge = EDGE_SHARE * (oldest - youngest) or EDGE_OF_ONE_AGE
    ages = np.interp(
        range(len(exposure.stops)), steps, fifths["age"], left=youngest - edge, right=oldest + edge
    )
    return xr.Dataset(
        {
            "model": counts.compute_measure(selection.kind),
            "model_mlu": counts.data["mlu"].mean("seed"),
            "age": (exposure.key, ages),
        }
    )


def _table(fifths: xr.Dataset, exposure: str, has_contexts: bool) -> Node:
    rows = []
    for period in fifths["period"].to_numpy():
        stage = fifths.sel(period=period)
        age = format_age(stage["age"].item()) if fifths.attrs.get("aged", True) else None
        rows.append({**stage, "period": FIFTHS[period], "age": age})
    columns = {
        "period": ("Recordings", ""),
        "age": ("Age", ""),
        "child_token_mlu": ("Child's MLU", ".2f"),
        "child_mlu": ("Child's type-based MLU", ".2f"),
        "child_total": ("Child's contexts" if has_contexts else "In scope", TOTAL),
        "child": ("Child", ".1%"),
        "exposure": (exposure.capitalize(), ""),
        "model_mlu": ("Model's type-based MLU", ".2f"),
        "model_total": ("Model's contexts" if has_contexts else "Output size", TOTAL),
        "model": ("Model", ".1%"),
    }
    return table(rows, columns)
