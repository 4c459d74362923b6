"""Children: does it hold for other children, and beat simpler accounts?"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from mosaic.analysis import fit_table
from mosaic.analysis.comparison import compare
from mosaic.analysis.fit_table import ACROSS_DEVELOPMENT, Fits
from mosaic.analysis.predictors import get_predictor_title
from mosaic.analysis.provenance import Provenance
from mosaic.analysis.rivals import Rival
from mosaic.analysis.verdicts import MIN_CHILD_COUNT, verdicts
from mosaic.model import MATCH, Parameter, Setting
from mosaic.plotting import children as charts
from mosaic.plotting.live import GridValues, build_provenance_text
from mosaic.reports.baselines import PREDICTOR_DESCRIPTIONS
from mosaic.reports.children import (
    PAIRED_TEST_NOTE,
    describe_rank_correlation,
    describe_small_samples,
    describe_verdict_by_period,
    describe_verdicts,
)
from mosaic.results import Results, describe_period
from mosaic.results.dataset import filter_codable_children
from mosaic.results.transcripts.precompute import precompute_grids
from mosaic.stats import map_elementwise
from mosaic.views import frame, rivals, standings
from mosaic.views.command_lines import build_command
from mosaic.views.controls import options
from mosaic.views.document import (
    Node,
    View,
    csv_download,
    figure,
    heading,
    lead,
    node,
    note,
    pack,
    row,
    table,
    warning,
)
from mosaic.views.selection import Selection

SECTIONS = {
    "proportions": "Side by side",
    "fits": "Baselines",
    "rules": "Learning rules",
    "standings": "Standings",
}
MEANS = {
    "predictor": ("Predictor", ""),
    "fit": ("Mean fit", ""),
    "seed_low": ("Mean of best seeds", ".1f"),
    "seed_high": ("Mean of worst seeds", ".1f"),
    "coverage": ("Coverage", ".0%"),
    "output_size": ("Output size", ",.0f"),
}
TERMS = ["fit", "baseline", "noise floor", "coverage", "output size", "rote", "seed", "shaky"]
EACH_AT_ITS_MATCH = (
    "Each child's model is at the pass that matches that child. "
    "Move the second slider to give them all one."
)


def view(selection: Selection) -> View:
    section = selection.address.choice("section", SECTIONS, "proportions")
    if section == "standings":
        body = standings.view(selection)
        return replace(
            body, parts=[pack(options("Show", "section", SECTIONS, section)), *body.parts]
        )
    period = selection.period
    asked = selection.asked
    compared, left_out = filter_codable_children(
        selection.dataset.child_names, selection.results_of, period
    )
    everyone = list(compared.values())
    settings = [asked]
    if section == "rules":
        settings, rules_left_out = fit_table.list_rule_settings(everyone, asked)
        left_out = left_out + rules_left_out
    precompute_grids(everyone, settings, selection.jobs)
    if selection.child not in compared:  # a child that can be compared stands for the corpus
        stand_in = next(name for name in selection.dataset.child_names if name in compared)
        selection = selection.but({"child": stand_in})
    matched = asked.exposure == MATCH
    sliders = _stops_of([asked.rule.strictness] if matched else asked.rule.swept_parameters)
    if section == "proportions":
        body = _proportions(selection, everyone, sliders)
    elif section == "fits":
        body = _baselines(selection, everyone, sliders)
    else:
        body = _rules(selection, everyone, settings, sliders)
    cautions = [f"Left out: {reason}" for reason in left_out] + describe_small_samples(
        everyone, period
    )
    head = pack(
        options("Show", "section", SECTIONS, section),
        *map(warning, cautions),
        matched and note(EACH_AT_ITS_MATCH),
    )
    parts = [frame.slider_part(selection, of_one_child=False), head, *body.parts]
    if section != "proportions":
        parts.append(pack(rivals.controls(selection, everyone)))
    return replace(body, parts=parts, notes=[Provenance.from_results(everyone).credit], terms=TERMS)


def _stops_of(sliders: Iterable[Parameter]) -> GridValues:
    return {slider.key: slider.stops for slider in sliders}


def _proportions(selection: Selection, everyone: list[Results], sliders: GridValues) -> View:
    asked = selection.asked
    period = selection.period
    kind = selection.kind
    provenance = Provenance.from_results(everyone, asked, period)
    label = everyone[0].scheme.get_label(kind)
    names = [child.about.title for child in everyone]

    def live() -> str:
        counts = fit_table.stack_child_counts(everyone, asked, period, sliders)
        shares = counts.compute_proportions([kind]).squeeze("category")
        by_child = charts.build_proportion_chart(shares, names, label, provenance, sliders)
        scatter = charts.build_scatter_chart(shares, names, label, provenance, sliders)
        return pack(
            lead(describe_rank_correlation(shares, label)),
            row(figure(by_child), figure(scatter), style="charts"),
            frame.caption(provenance, sliders),
        )

    side_by_side = partial(fit_table.build_proportion_table, everyone, asked, period)
    return View(
        parts=[selection.cached(("children", kind, *sliders), live)],
        downloads=csv_download("Download as CSV", "children", side_by_side),
        commands=[build_command(selection, "children", provenance, "--table", "proportions")],
    )


def _baselines(selection: Selection, everyone: list[Results], sliders: GridValues) -> View:
    asked = selection.asked
    period = selection.period
    provenance = Provenance.from_results(everyone, asked, period)
    others = list(selection.rivals.values())
    fits = partial(fit_table.children, everyone, asked, period, rivals=others)

    def live() -> str:
        floor = float(np.mean([fit_table.get_noise_floor(child, period) for child in everyone]))
        by_predictor = fit_table.build_model_fit_table(
            everyone, asked, period, sliders, others
        ).fits
        chart = charts.build_fit_chart(
            by_predictor, "Fit under each predictor", provenance, sliders, floor
        )
        return pack(
            lead(describe_verdicts(by_predictor, "mosaic")),
            figure(chart),
            frame.caption(provenance, sliders),
            _table_of_means(by_predictor, PREDICTOR_DESCRIPTIONS),
        )

    def details() -> str:
        fits_in_period = partial(fit_table.build_model_fit_table, everyone, asked, rivals=others)
        are_few = len(everyone) < MIN_CHILD_COUNT
        section = node(
            "section",
            _turn(describe_verdict_by_period(fits_in_period, "mosaic", everyone, period)),
            note(PAIRED_TEST_NOTE),
            *(_of_one_child(selection, child) for child in everyone if are_few),
            heading("Each child's fit"),
            _table_by_child(fits(), asked.rule.strictness),
            style="on-release",
        )
        return pack(section)

    return View(
        parts=[
            selection.cached(("baselines", *sliders), live),
            selection.cached(("each child's fit", asked), details),
        ],
        downloads=csv_download("Download each child's fits", "predictor-fits", fits)
        | csv_download("Download the intervals", "predictor-intervals", lambda: verdicts(fits())),
        commands=[
            build_command(
                selection, "children", provenance, "--table", "fits", *rivals.flags(selection)
            )
        ],
    )


def _of_one_child(selection: Selection, child: Results) -> Node:
    others = selection.rivals.values()
    return rivals.of_one_child(compare(child, selection.asked, selection.period, rivals=others))


def _table_by_child(fits: pd.DataFrame, strictness: Parameter) -> Node:
    by_child = fits.pivot_table("fit", "child", "predictor", dropna=False, sort=False)
    chosen = fits[fits["predictor"] == "cross-validated"].set_index("child")[strictness.key]
    floors = fits.groupby("child")["noise_floor"].first()
    rows = by_child.add_prefix("fit:").assign(chosen=chosen, floor=floors).reset_index()
    columns = {"child": ("Child", ""), "floor": ("Noise floor", ".1f")}
    columns |= {f"fit:{name}": (get_predictor_title(name), ".1f") for name in by_child.columns}
    if not chosen.empty:
        columns["chosen"] = (f"Cross-validated {strictness.key}", "")
    return table(rows.to_dict("records"), columns)


def _rules(
    selection: Selection, everyone: list[Results], settings: list[Setting], sliders: GridValues
) -> View:
    asked = selection.asked
    period = selection.period
    others = list(selection.rivals.values())
    free = [slider for slider in asked.rule.swept_parameters if slider.key in sliders]

    def live() -> str:
        return pack(
            note(
                "The sliders move the rules that have them, and the others are at their defaults."
            ),
            *_rules_over(period, everyone, asked, settings, free, others),
            *_rules_over(ACROSS_DEVELOPMENT, everyone, asked, settings, free, others),
            note(PAIRED_TEST_NOTE),
        )

    def turn() -> str:
        fits_in_period = partial(fit_table.build_rule_fit_table, everyone, settings, rivals=others)
        return pack(
            _turn(describe_verdict_by_period(fits_in_period, asked.learning, everyone, period))
        )

    table_over = partial(fit_table.build_rule_table, everyone, settings, rivals=others)
    downloads = csv_download(
        "Download the fits in the period", "rules-fits", partial(table_over, period)
    ) | csv_download(
        "Download the fits over the fifths",
        f"{ACROSS_DEVELOPMENT}-fits",
        partial(table_over, ACROSS_DEVELOPMENT),
    )
    in_period = Provenance.from_results(everyone, asked, period)
    over_fifths = Provenance.from_results(
        everyone, asked, period, ["period", asked.rule.exposure.key]
    )
    commands = [
        build_command(
            selection, "children", in_period, "--table", "rules", *rivals.flags(selection)
        ),
        build_command(
            selection,
            "children",
            over_fifths,
            "--table",
            ACROSS_DEVELOPMENT,
            *rivals.flags(selection),
        ),
    ]
    parts = [
        selection.cached(("rules", *sliders), live),
        selection.cached(("turn of the rules", asked), turn),
    ]
    return View(parts, downloads, commands)


def _rules_over(
    span: str,
    everyone: list[Results],
    asked: Setting,
    settings: list[Setting],
    free: list[Parameter],
    others: list[Rival],
) -> list[Node]:
    """Each rule's fit over a span, which is one period or the whole of development."""
    fits = fit_table.build_rule_fit_table(everyone, settings, span, free, others).fits
    if span == ACROSS_DEVELOPMENT:
        title = "Mean fit over the five fifths"
        period = None
        settings = [replace(setting, exposure=MATCH) for setting in settings]
        sliders = _stops_of([asked.rule.strictness])
    else:
        title = f"Fit in the {describe_period(everyone, span)}"
        period = span
        sliders = _stops_of(free)
    provenance = Provenance.from_results(everyone, period=period)
    meanings: dict[str, Any] = dict(PREDICTOR_DESCRIPTIONS)
    for setting in settings:
        followed = sliders if setting.rule.swept_parameters == asked.rule.swept_parameters else {}
        of_rule = replace(provenance, options=setting.to_options())
        meanings[setting.learning] = build_provenance_text(of_rule, followed, _model_in_words)
    current = next(setting for setting in settings if setting.learning == asked.learning)
    of_chart = Provenance.from_results(everyone, current, period).with_options(
        other_rules="as in the table"
    )
    return [
        heading(title),
        lead(describe_verdicts(fits, asked.learning)),
        figure(charts.build_fit_chart(fits, title, of_chart, sliders)),
        frame.caption(provenance),
        _table_of_means(fits, meanings),
    ]


def _turn(sentence: str) -> Node | None:
    return node("p", sentence, style="on-release") if sentence else None


def _model_in_words(provenance: Provenance) -> str:
    values = (f"{name} {value}" for name, value in provenance.options.items() if name != "learning")
    return f"The model at {', '.join(values)}."


def _table_of_means(fits: Fits, meanings: dict[str, Any]) -> Node:
    rows = []
    for predictor, measures in fits.items():
        cells: dict[str, Any] = {
            name: measures[name].mean("case") for name in MEANS if name in measures
        }
        cells["predictor"] = get_predictor_title(predictor)
        cells["fit"] = _mean_fit_in_words(measures["fit"])
        cells["meaning"] = meanings.get(predictor, "A rival that you added.")
        rows.append(cells)
    filled = {name for cells in rows for name in cells}
    columns = {name: column for name, column in MEANS.items() if name in filled}
    return table(rows, columns | {"meaning": ("What it is", "")})


def _mean_fit_in_words(fits: xr.DataArray) -> xr.DataArray:
    """A mean over only some of the children says so."""
    all_children = fits.sizes["case"]

    def text(mean: float, count: int) -> str:
        if not count:
            return "–"
        if count < all_children:
            return f"{mean:.1f} ({count} of {all_children})"
        return f"{mean:.1f}"

    return map_elementwise(text, fits.mean("case"), fits.count("case"))
