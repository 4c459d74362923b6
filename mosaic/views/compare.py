"""Compare: does the model make the child's errors?"""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

import pandas as pd

from mosaic.analysis.accounts import accounts
from mosaic.analysis.comparison import Comparison, compare
from mosaic.analysis.fit_description import describe_fits
from mosaic.analysis.landscape import landscape
from mosaic.analysis.provenance import Provenance
from mosaic.coding.choices import PER_CHILD_OPTIONS
from mosaic.errors import MosaicError
from mosaic.formatting import lowercase_first
from mosaic.model import Parameter, group_parameters_by_key
from mosaic.plotting import comparison as charts
from mosaic.reports.comparison import describe_period_difference
from mosaic.results.counts import Counts
from mosaic.views import frame, measures, rivals
from mosaic.views.address import EARLIER, Address
from mosaic.views.command_lines import build_command
from mosaic.views.controls import button, options
from mosaic.views.document import (
    TOTAL,
    Node,
    View,
    csv_download,
    figure,
    formatted,
    heading,
    lead,
    node,
    note,
    pack,
    row,
    table,
)
from mosaic.views.selection import Selection

DETAIL = {"groups": "Groups", "categories": "Fine categories"}
EXAMPLES_AT_A_TIME = 6
NO_ROW = -9
"""A row far off the chart, where the mark goes if the chosen category has no bar."""
TERMS = ["in scope", "optional infinitive", "case error", "ambiguous", "groups", "fit", "coverage"]
TERMS += ["output size", "rote", "generated", "threshold", "input", "shaky"]


class Pin(NamedTuple):
    """A second model, which is set against the same child as the first."""

    comparison: Comparison
    child: Counts
    selection: Selection

    @property
    def key(self) -> Hashable:
        other = self.selection
        setting = self.comparison.setting
        return other.child, other.choices, other.input_from, other.period, setting

    @property
    def label(self) -> str:
        return self.comparison.get_provenance().format_caption().replace("\n", "; ")

    def counts(self, *sliders: str) -> Counts:
        counts = self.comparison.get_sweep_counts(*sliders)
        return replace(counts, data=counts.data.assign(said=self.child.data["said"]))


def view(selection: Selection) -> View:
    comparison = compare(
        selection.results, selection.setting, selection.period, rivals=selection.rivals.values()
    )
    kind = selection.kind
    detail = selection.address.choice("by", DETAIL, "groups")
    pin = pinned(selection, comparison)
    key = "compare", kind, detail, pin.key if pin else None
    live = selection.cached(key, lambda: pack(*figures(selection, comparison, pin)))
    buttons = [_pin_button()]
    provenance = comparison.get_provenance()
    slider_keys = [slider.key for slider in comparison.setting.rule.swept_parameters]
    of_every_setting = comparison.get_provenance(excluded_keys=slider_keys)
    commands = [
        build_command(selection, "compare", provenance, *rivals.flags(selection)),
        build_command(selection, "landscape", of_every_setting, "--category", kind),
    ]
    if pin:
        buttons.append(button("Unpin", pin=None))
        commands.append(build_command(pin.selection, "compare", pin.comparison.get_provenance()))
    shares = partial(_shares_table, comparison, pin)
    curves = partial(_curves_table, comparison, kind, pin)
    return View(
        parts=[
            frame.slider_part(selection, *buttons),
            live,
            selection.cached(("turn", selection.asked), partial(_turn, selection, comparison)),
            pack(_examples(selection, comparison)),
            selection.cached(("accounts", selection.asked), partial(_accounts, comparison)),
            pack(rivals.controls(selection, [comparison.results])),
        ],
        downloads=csv_download("Download the shares and measures", "proportions", shares)
        | csv_download("Download the curves", "curves", curves, f"curves-{kind}")
        | csv_download("Download the accounts", "accounts", partial(accounts, comparison)),
        commands=commands,
        notes=[provenance.credit],
        terms=TERMS,
    )


def figures(selection: Selection, comparison: Comparison, pin: Pin | None = None) -> list[Any]:
    """The sentence, the measures, the bars and the curves, for every position of the sliders."""
    sliders = selection.sliders
    scheme = comparison.counts.scheme
    counts = comparison.get_sweep_counts(*sliders)
    detail = selection.address.choice("by", DETAIL, "groups")
    provenance = comparison.get_provenance()
    if pin:
        provenance = provenance.with_options(pinned=f"({pin.label})")
    curves = []
    for slider in comparison.setting.rule.swept_parameters:
        if slider.key in sliders:
            curve = partial(_curve, selection, counts, provenance, pin, slider)
            curves.append(
                selection.for_option("category", scheme.get_kinds(), selection.kind, curve)
            )
    bars = partial(_bars, selection, comparison, counts, provenance, pin)
    has_finer_categories = len(scheme.get_measured_groups()) < len(scheme.categories)
    return [
        measures.shaky_child(selection, comparison),
        lead(describe_fits(counts, comparison.results, comparison.setting)),
        measures.measures(counts, _change_in_fit(counts, pin) if pin else None),
        row(selection.for_option("by", DETAIL, detail, bars), *curves, style="charts"),
        frame.caption(provenance, sliders),
        scheme.has_contexts() and _counts_by_context(counts),
        has_finer_categories and options("Bars for", "by", DETAIL, detail),
        _how_to_read(selection, comparison, pin),
        *(_upper_bound(counts, bound) for bound in scheme.get_upper_bounds()),
    ]


def _counts_by_context(counts: Counts) -> Node:
    shares = counts.compute_proportions()
    rows = []
    for group in counts.scheme.get_measured_groups():
        of_group = shares.sel(category=group, drop=True)
        rows.append({**of_group, "error": counts.scheme.get_label(group)})
    columns = {
        "error": ("Error", ""),
        "child_count": ("Child's errors", ","),
        "child_total": ("Child's contexts", TOTAL),
        "model_count": ("Model's errors", ",.0f"),
        "model_total": ("Model's contexts", TOTAL),
    }
    return table(rows, columns)


def _change_in_fit(counts: Counts, pin: Pin) -> Node:
    pinned_fit = pin.counts().compute_measure("fit")
    return measures.measure(
        "Change in fit",
        formatted(counts.compute_measure("fit") - pinned_fit, "+.1f"),
        f"from the pinned model's {formatted(pinned_fit.item(), '.1f')}",
    )


def _bars(
    selection: Selection,
    comparison: Comparison,
    counts: Counts,
    provenance: Provenance,
    pin: Pin | None,
    detail: str,
) -> Node:
    scheme = counts.scheme
    kinds = scheme.get_measured_groups() if detail == "groups" else list(scheme.categories)

    def row_of(kind: str) -> int:
        return kinds.index(kind) if kind in kinds else NO_ROW

    marked_row = selection.for_option("category", scheme.get_kinds(), selection.kind, row_of)
    shares = counts.compute_proportions(kinds, include_model_interval=True)
    pinned_shares = (
        pin.counts().compute_proportions(kinds, include_model_interval=True) if pin else None
    )
    chart = charts.build_bar_chart(
        shares,
        scheme,
        provenance,
        selection.sliders,
        marked_row,
        pinned_shares,
        comparison.get_rival_intervals(kinds),
    )
    return figure(chart, with_key=False)


def _curve(
    selection: Selection,
    counts: Counts,
    provenance: Provenance,
    pin: Pin | None,
    slider: Parameter,
    kind: str,
) -> Node:
    shares = counts.compute_proportions([kind]).squeeze("category")
    pinned_shares = None
    pinned_stop = ""
    if pin:
        pinned_setting = pin.comparison.setting
        pinned_stop = pinned_setting.to_options().get(slider.key, "")
        along = [slider.key] if slider in pinned_setting.rule.swept_parameters else []
        pinned_shares = pin.counts(*along).compute_measure(kind)
    held = {name: value for name, value in provenance.options.items() if name != slider.key}
    provenance = replace(provenance, options=held)
    label = counts.scheme.get_label(kind)
    chart = charts.build_sweep_chart(
        shares, slider, label, provenance, selection.sliders, pinned_shares, pinned_stop
    )
    return figure(chart, with_key=False)


def _how_to_read(selection: Selection, comparison: Comparison, pin: Pin | None) -> Node:
    scheme = comparison.counts.scheme
    whole = "in which that error could be made" if scheme.has_contexts() else "in scope"
    about_seeds = "A blue band spans the seeds. " if len(comparison.setting.seeds) > 1 else ""
    return note(
        f"Each bar is a share of the utterances {whole}. Click a row, such as "
        f"{lowercase_first(scheme.get_label(scheme.headline))}, to follow it in the curves, and "
        "click a curve to move its slider. Whiskers and the orange band are 95% intervals; "
        "the model's is for a sample of the child's size, or for its own output if that is "
        f"smaller. {about_seeds}Hatched bars and hollow points are shaky. "
        f"{_about_pin(selection, pin)}"
    )


def _upper_bound(counts: Counts, bound: str) -> Node:
    shares = counts.compute_proportions([bound]).squeeze("category")
    name = counts.scheme.get_label(counts.scheme.headline)
    return node(
        "p",
        f"If ambiguous forms are errors too, the share of “{lowercase_first(name)}” is ",
        formatted(shares["child"], ".1%"),
        " for the child and ",
        formatted(shares["model"], ".1%"),
        " for the model.",
        style="note",
    )


def _turn(selection: Selection, comparison: Comparison) -> str:
    turn = describe_period_difference(comparison, selection.asked)
    return pack(turn and node("p", turn, style="note on-release"))


def _accounts(comparison: Comparison) -> str:
    return pack(heading("Other accounts of this child"), rivals.of_one_child(comparison))


def _examples(selection: Selection, comparison: Comparison) -> Node:
    shown = selection.address.number("examples", EXAMPLES_AT_A_TIME, measures.MOST_EXAMPLES)
    of_child, of_model = comparison.sample_examples(selection.kind, shown)
    child_examples = [(text, "") for text in of_child["utterance"]]
    model_examples = zip(of_model["utterance"], of_model["route"], strict=True)
    may_be_more = max(len(of_child), len(of_model)) == shown
    return node(
        "section",
        heading(f"Examples: {lowercase_first(comparison.counts.scheme.get_label(selection.kind))}"),
        row(
            measures.example_links("Child", child_examples),
            measures.example_links("Model", model_examples),
        ),
        of_model.empty and measures.why_no_words(comparison, shown),
        may_be_more and measures.more_button("examples", shown, EXAMPLES_AT_A_TIME),
        measures.needs_transcripts(selection, "Whole utterances need transcripts."),
        style="on-release",
    )


def _about_pin(selection: Selection, pin: Pin | None) -> str:
    if pin:
        return "The pinned model is purple, and a dot on its curve marks its own setting."
    if selection.offline is not None:
        return ""
    return "Pin keeps this model in view, in purple, while you change the setting, rule or child."


def _pinnable() -> list[str]:
    """The parameters of the address that make a model."""
    of_the_input = ["child", "period", "input-from", "input-speaker"]
    return ["learning", *group_parameters_by_key(), "seed", *of_the_input]


def _pin_button() -> Node:
    """The browser copies the address as it is at the click, which may be ahead of this view."""
    stand_ins: dict[str, str | None] = dict.fromkeys(_pinnable())
    stand_ins |= {"child": "", "period": "", f"period{EARLIER}": None, f"seed{EARLIER}": None}
    return node("button", "Pin", key="Pin", copies={"to": "pin", "from": stand_ins})


def pinned(selection: Selection, comparison: Comparison) -> Pin | None:
    def parse(text: str) -> Pin | None:
        if not text:
            return None
        parameters = dict(parse_qsl(text, keep_blank_values=True))
        other = replace(selection, address=_address_of_pin(selection, parameters))
        results = other.results
        if selection.offline is not None:
            results = results.redact_for_sharing(
                "" if other.child == selection.child else "Another child"
            )
        pinned_comparison = compare(results, other.setting, other.period)
        are_pinnable = all(name.removesuffix(EARLIER) in _pinnable() for name in parameters)
        link_is_refused = any(not refusal.typed for refusal in other.address.refusals.values())
        if not parameters or not are_pinnable or link_is_refused:
            raise MosaicError("the pinned model cannot be made from this data")
        return Pin(pinned_comparison, comparison.counts, other)

    return selection.address.read("pin", parse, "")


def _address_of_pin(selection: Selection, pin_parameters: Mapping[str, str]) -> Address:
    """The pinned model is coded as the other is, so that their fits can be compared."""
    parameters = {
        name: text
        for name, text in selection.address.parameters.items()
        if name in PER_CHILD_OPTIONS
    }
    parameters.pop("input-speaker", None)
    if pin_parameters.get("child", selection.child) != selection.child:
        parameters.pop("child-name", None)
    parameters |= {"child": selection.child, "period": selection.period}
    parameters |= pin_parameters
    parameters["scheme"] = selection.scheme_name
    return Address(parameters, selection.address.defaults)


def _shares_table(comparison: Comparison, pin: Pin | None) -> pd.DataFrame:
    kinds = list(comparison.counts.scheme.get_kinds())
    names = "fit", "coverage", "rote_coverage", "generated_share"
    shares_table = comparison.table(kinds).assign(
        **{name: comparison.get_measure(name) for name in names}
    )
    if not pin:
        return shares_table
    counts = pin.counts()
    shares = counts.compute_proportions(kinds)["model"].to_numpy()
    fit = float(counts.compute_measure("fit"))
    return shares_table.assign(pinned=shares, pinned_fit=fit, **{"setting:pinned": pin.label})


def _curves_table(comparison: Comparison, kind: str, pin: Pin | None) -> pd.DataFrame:
    rows = _along_sliders(comparison, kind)
    if not pin:
        return rows
    slider_keys = [slider.key for slider in pin.comparison.setting.rule.swept_parameters]
    pinned_rows = _along_sliders(pin.comparison, kind)[[*slider_keys, kind]]
    both = pd.concat([rows.assign(model="current"), pinned_rows.assign(model="pinned")])
    return Provenance.from_table(rows).attach_to(both.assign(**{"setting:pinned": pin.label}))


def _along_sliders(comparison: Comparison, kind: str) -> pd.DataFrame:
    """The landscape's rows that lie along either slider through the setting."""
    rows = landscape(comparison, [kind])
    setting = comparison.setting
    same_strictness = rows[setting.rule.strictness.key] == setting.strictness
    same_exposure = rows[setting.rule.exposure.key] == setting.exposure
    return rows[same_strictness | same_exposure]
