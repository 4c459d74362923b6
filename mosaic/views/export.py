"""Compare and the landscape as one file that needs no server."""

import html
from dataclasses import replace
from functools import partial
from pathlib import Path

from mosaic.analysis.comparison import compare as compare_with_child
from mosaic.analysis.provenance import Provenance
from mosaic.atomic_write import write_atomically
from mosaic.model import Setting
from mosaic.results import HasResults, Results, get_results
from mosaic.results.dataset import Dataset
from mosaic.views import bundle, compare, frame, landscape
from mosaic.views.address import Address
from mosaic.views.command_lines import build_command
from mosaic.views.controls import options
from mosaic.views.document import Download, View, node, pack, warning
from mosaic.views.selection import Selection

_START = '<!doctype html>\n<meta name="generator" content="MOSAIC">'
_PAGE = """{start}
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline';
  style-src 'unsafe-inline'; img-src data: blob:">
<title>{title}</title><link rel="icon" href="data:,">
<style>{style}</style>
<body class="mosaic-alone">
<script type="text/plain" id="part">{part}</script>
<script>{plotly}</script>
<script type="module">{script}</script>
"""


def export(
    results: Results | HasResults,
    path: str | Path,
    setting: Setting | None = None,
    period: str | None = None,
    *,
    credit: str = "",
) -> None:
    """Write Compare and the landscape, with live sliders, as one HTML file that opens offline.

    It holds counts, and no word from the transcripts but the child's name.

    Args:
        results: A `Study`, or one child of saved results.
        path: The file to write. One that is there already is replaced only if it is such a page.
        setting: The rule, and where the sliders start; by default, the paper's setting.
        period: Which of the child's recordings; by default the chosen ones, or the latter half.
        credit: Who made the corpus, and its licence, if the results do not carry that.
    """
    results = get_results(results)
    address = {"period": results.require_period(period).name}
    selection = Selection(
        Dataset(results.about.corpus, saved_results={results.about.name: results}), Address(address)
    )
    make = partial(page, selection, results, setting or Setting.of(), credit)
    write_atomically(Path(path), make, lambda start: start.startswith(_START.encode()))


def page(selection: Selection, results: Results, setting: Setting, credit: str = "") -> bytes:
    results = results.redact_for_sharing()
    selection = replace(selection, live=True, offline={})
    # These take the place of what the selection would read from its address.
    selection.results = results
    selection.scheme = results.scheme_type
    selection.asked = _at_nearest_stops(setting, results, selection.period)
    comparison = compare_with_child(results, selection.setting, selection.period)
    credit = credit or results.about.credit
    why_little = results.get_low_output_warning(setting)
    kinds = {kind: results.scheme.get_label(kind) for kind in results.scheme.get_kinds()}
    nodes = [
        *frame.title("compare"),
        frame.sliders(selection),
        why_little and warning(why_little),
        *compare.figures(selection, comparison, compare.pinned(selection, comparison)),
        options("Category", "category", kinds, selection.kind),
        *frame.title("landscape"),
        *landscape.figures(selection, comparison),
        frame.terms(compare.TERMS),
        node("p", f"{setting.rule.title}. {setting.rule.summary}", style="note"),
        credit and frame.credit(credit),
    ]
    data = pack(*nodes, controls=frame.positions(selection) | (selection.offline or {}))
    return _PAGE.format(
        start=_START,
        title=html.escape(f"MOSAIC: {results.about.title}"),
        style=bundle.STYLE,
        plotly=bundle.PLOTLY.read_text(encoding="utf-8"),
        script=bundle.script(bundle.BROWSER / "alone.js"),
        part=data,
    ).encode()


def _at_nearest_stops(setting: Setting, results: Results, period: str) -> Setting:
    size = results.get_input_size(setting)
    [strictness], [exposure] = results.get_positions(results.resolve_exposure(setting, period))
    return replace(
        setting,
        strictness=setting.rule.strictness.find_nearest_grid_value(strictness, size),
        exposure=setting.rule.exposure.find_nearest_grid_value(exposure, size),
    )


def offered(view: View, selection: Selection) -> View:
    """The view, with a button that downloads its page."""
    provenance = Provenance.from_results(selection.results, selection.setting, selection.period)

    def file() -> tuple[str, bytes]:
        shared = Provenance.from_results(
            selection.results.redact_for_sharing(), selection.setting, selection.period
        )
        name = f"{shared.build_file_name('page')}.html"
        return name, page(selection, selection.results, selection.setting)

    lacks = ""
    if selection.address.get("pin"):
        lacks = (
            "The downloads hold the pinned model, but a page made by the command below will not."
        )
    if selection.rivals:
        lacks += " The page that needs no server leaves out your rivals."
    view.downloads["page"] = Download("Download a page that needs no server", file, lacks.strip())
    view.commands.append(build_command(selection, "export", provenance, "-o", "mosaic.html"))
    return view
