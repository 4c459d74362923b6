"""Languages: does one learner give each language its own rate of errors?"""

from collections.abc import Sequence
from functools import partial

import xarray as xr

from mosaic.analysis.languages import PUBLISHED_PERIOD, compare_at_mlu, languages
from mosaic.analysis.provenance import Provenance
from mosaic.coding.schemes import FINITENESS
from mosaic.corpus.periods import MLU_PERIODS
from mosaic.model import Setting
from mosaic.plotting.languages import build_rate_chart
from mosaic.plotting.live import build_lookup
from mosaic.reports.languages import (
    ENGLISH_NOTE,
    RECONSTRUCTION_NOTE,
    describe_language_order,
    describe_variational_prediction,
)
from mosaic.results import Results, format_age_range
from mosaic.results.dataset import filter_codable_children
from mosaic.results.transcripts.precompute import precompute_grids
from mosaic.views import frame
from mosaic.views.command_lines import as_flags, flags_of_transcripts, mosaic_command
from mosaic.views.controls import slider
from mosaic.views.document import (
    TOTAL,
    Node,
    View,
    csv_download,
    explained,
    figure,
    heading,
    lead,
    link,
    node,
    note,
    pack,
    row,
    table,
    warning,
)
from mosaic.views.glossary import GLOSSARY
from mosaic.views.selection import Selection, other_data

STOPS = [f"{mlu:g}" for mlu in MLU_PERIODS.values()]
COLUMNS = {
    "name": ("Child", ""),
    "language": ("Language", ""),
    "ages": ("Ages", ""),
    "child_total": ("In scope", TOTAL),
    "child": ("Child's rate", ".0%"),
    "published_child": ("Child, published", ".0%"),
    "model": ("Model's rate", ".0%"),
    "published_model": ("Model, published", ".0%"),
    "final_non_finite": ("Input's final verbs", ".0%"),
    "published_final_non_finite": ("Input, published", ".0%"),
    "child_token_mlu": ("Child's MLU", ".2f"),
    "child_mlu": ("Child's type-based MLU", ".2f"),
    "model_mlu": ("Model's type-based MLU", ".2f"),
}
TENSE_COLUMNS = {
    "name": ("Child", ""),
    "language": ("Language", ""),
    "input_tense": ("Input that shows tense", ".0%"),
    "published_input_tense": ("Published, for the language", ".0%"),
}
TERMS = [
    "variational learner",
    "non-finite",
    "MLU",
    "type-based MLU",
    "input",
    "ending",
    "defaulting",
    "in scope",
    "seed",
    "shaky",
]
PUBLISHED_CREDIT = (
    "The published figures are from Freudenthal, Pine & Gobet (2009), "
    "and Anne's from their 2005 paper."
)
SAME_AT_EVERY_LENGTH = [
    "name",
    "language",
    "final_non_finite",
    "input_tense",
    "published_input_tense",
]


def view(selection: Selection, shipped: Sequence[tuple[str, Results]]) -> View:
    """The shipped children, each with the key of its data; and then the visitor's own."""
    asked = selection.asked
    everyone = [child.under(FINITENESS) for _, child in shipped]
    visitors_children, left_out = _visitors_children(selection)
    everyone += visitors_children
    data_keys = [key for key, _ in shipped] + [selection.data for _ in visitors_children]
    strictness = asked.rule.strictness
    length = selection.address.choice("mlu", STOPS, f"{MLU_PERIODS[PUBLISHED_PERIOD]:g}")
    provenance = Provenance.from_results(
        everyone, asked, excluded_keys=[asked.rule.exposure.key, "scheme"]
    )

    def live() -> str:
        links = [
            _link_to_verbs(selection, child, data_keys[everyone.index(child)]) for child in everyone
        ]
        return pack(*_figures(everyone, links, asked, provenance.with_options(mlu=length)))

    control = slider(
        "Type-based MLU",
        "mlu",
        STOPS,
        build_lookup({"mlu": len(STOPS)}, STOPS),
        GLOSSARY["type-based MLU"],
    )
    positions = {"mlu": (STOPS, length), strictness.key: (strictness.stops, asked.strictness)}
    return View(
        parts=[
            pack(row(control, frame.one_slider(strictness), style="sliders"), controls=positions),
            selection.cached("languages", live),
            pack(node("div", *(warning(f"Left out: {reason}") for reason in left_out))),
        ],
        downloads=csv_download("Download as CSV", "languages", partial(languages, everyone, asked)),
        commands=[_command(selection, provenance)],
        notes=[PUBLISHED_CREDIT, provenance.credit],
        terms=TERMS,
    )


def _is_demo(selection: Selection) -> bool:
    return selection.sources[selection.data].arguments[0].startswith("demo:")


def _visitors_children(selection: Selection) -> tuple[list[Results], list[str]]:
    """Those that can be compared, and why the others are left out."""
    if _is_demo(selection):
        return [], []
    by_name, left_out = filter_codable_children(
        selection.dataset.child_names,
        lambda name: selection.results_of(name).under(FINITENESS),
        "whole",
    )
    children = list(by_name.values())
    precompute_grids(children, [selection.asked], selection.jobs)
    return children, left_out


def _figures(
    everyone: list[Results], links: list[Node], setting: Setting, provenance: Provenance
) -> list[Node]:
    strictness = setting.rule.strictness
    sliders = {"mlu": STOPS, strictness.key: strictness.stops}
    by_length = [
        compare_at_mlu(everyone, setting, period, [strictness.key]) for period in MLU_PERIODS
    ]
    varying = [name for name in map(str, by_length[0]) if name not in SAME_AT_EVERY_LENGTH]
    shares = xr.concat(by_length, "mlu", data_vars=varying, compat="override", coords="minimal")
    sentences = [
        describe_language_order(one_length).broadcast_like(shares[strictness.key])
        for one_length in by_length
    ]
    rows = [
        {**shares.isel(case=number), "name": links[number], "ages": _ages(child)}
        for number, child in enumerate(everyone)
    ]
    return [
        lead(xr.concat(sentences, "mlu")),
        figure(build_rate_chart(shares, provenance, sliders)),
        frame.caption(provenance, sliders),
        explained(ENGLISH_NOTE),
        table(rows, COLUMNS),
        note("A child's name leads to the test by verb."),
        heading("A rival: the variational learner"),
        node(
            "p",
            build_lookup(
                {"mlu": len(STOPS)}, list(map(describe_variational_prediction, by_length))
            ),
        ),
        table(rows, TENSE_COLUMNS),
        note(RECONSTRUCTION_NOTE),
    ]


def _link_to_verbs(selection: Selection, child: Results, data: str) -> Node:
    changes = other_data(data) if data != selection.data else {}
    changes["child"] = child.about.name
    return link(child.about.title, "verbs", **changes)


def _command(selection: Selection, provenance: Provenance) -> str:
    of_the_model = selection.asked.to_options()
    flags = as_flags(
        {name: value for name, value in provenance.options.items() if name in of_the_model}
    )
    if _is_demo(selection):
        return mosaic_command("languages", *flags)
    if selection.dataset.corpus:
        flags += flags_of_transcripts(selection, provenance)
    return mosaic_command("languages", *selection.sources[selection.data].arguments, *flags)


def _ages(child: Results) -> Node:
    """Those of the recordings at each length."""
    ages = [format_age_range([child.get_period(period)]) or "–" for period in MLU_PERIODS]
    return build_lookup({"mlu": len(STOPS)}, ages)
