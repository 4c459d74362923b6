"""Children's table of standings: every predictor, under every scheme."""

from collections.abc import Hashable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from mosaic.analysis.predictors import get_predictor_title
from mosaic.analysis.provenance import Provenance
from mosaic.analysis.standings import standings
from mosaic.analysis.verdicts import VERDICT_BETTER, VERDICT_UNTESTED
from mosaic.coding.schemes import SCHEMES, get_default_scheme_name
from mosaic.corpus.periods import DEFAULT_PERIOD
from mosaic.reports.baselines import format_fit_difference
from mosaic.reports.standings import SPAN_LABELS, describe_standings
from mosaic.results import Results, describe_period
from mosaic.results.dataset import filter_codable_children
from mosaic.stats import format_p_value
from mosaic.views import frame, rivals
from mosaic.views.command_lines import build_command
from mosaic.views.document import Node, View, csv_download, lead, node, note, pack, table, warning
from mosaic.views.selection import Selection

HOW_TO_READ = (
    "Each is a mean fit, and lower is closer. The best in each comparison is in bold. A star "
    "marks a predictor that fits significantly better than the other children's mean: ★ with "
    "Holm's correction within the scheme and span, and ☆ only without it. "
    "A figure in brackets is how many "
    "children have a fit, where not all do. Each rule is at its defaults, and then "
    "cross-validated, with its first slider chosen on the other children. The period, rule and "
    "scheme in the sidebar play no part."
)
_TEST_COLUMNS = {
    "account": ("Predictor", ""),
    "span": ("Span", ""),
    "difference": ("Difference in fit (95% interval, uncorrected)", "s"),
    "p_uncorrected": ("p, uncorrected", "s"),
    "p": ("p, Holm-corrected", "s"),
}
TERMS = ["fit", "baseline", "rival", "noise floor"]


def view(selection: Selection) -> View:
    def results_of(name: str) -> Results:
        child = selection.results_of(name)
        return child.under(get_default_scheme_name(child.about.language))

    by_name, left_out = filter_codable_children(selection.dataset.child_names, results_of, "whole")
    everyone = list(by_name.values())
    provenance = Provenance.from_results(everyone)
    make = partial(standings, everyone, rivals=selection.rivals.values(), jobs=selection.jobs)

    def drawn() -> str:
        fits = make()
        halves = f"The first figure is for the {describe_period(everyone, DEFAULT_PERIOD)}."
        return pack(
            lead(describe_standings(fits)),
            *(warning(f"Left out: {reason}") for reason in left_out),
            _table(fits),
            note(f"{halves} The second is across development. {HOW_TO_READ}"),
            *_build_test_tables(fits),
            frame.caption(provenance),
        )

    return View(
        parts=[selection.cached("standings", drawn), pack(rivals.controls(selection, everyone))],
        downloads=csv_download("Download the standings", "standings", make),
        commands=[
            build_command(
                selection, "children", provenance, "--table", "standings", *rivals.flags(selection)
            )
        ],
        notes=[provenance.credit],
        terms=TERMS,
    )


def _table(fits: pd.DataFrame) -> Node:
    fits = fits.assign(most=fits.groupby(["scheme", "span"])["children"].transform("max"))
    rows = []
    for account, of_account in fits.groupby("account", sort=False):
        cells: dict[str, object] = {"account": get_predictor_title(str(account))}
        for scheme, of_scheme in of_account.groupby("scheme"):
            by_span = {standing["span"]: standing for standing in of_scheme.to_dict("records")}
            first, second = (_cell(by_span.get(span)) for span in SPAN_LABELS)
            cells[f"under {scheme}"] = node("span", first, " / ", second)
        rows.append(cells)
    columns = {f"under {name}": (SCHEMES[name].title, "s") for name in fits["scheme"].unique()}
    return table(rows, {"account": ("Predictor", "")} | columns)


def _build_test_tables(fits: pd.DataFrame) -> list[Node]:
    """Return one collapsed table per scheme, of the tests against the other children's mean."""
    tables = []
    for scheme, tests in fits[fits["verdict"] != VERDICT_UNTESTED].groupby("scheme", sort=False):
        rows = [
            {
                "account": get_predictor_title(test["account"]),
                "span": SPAN_LABELS[test["span"]],
                "difference": format_fit_difference(test),
                "p_uncorrected": format_p_value(test["p_uncorrected"]),
                "p": format_p_value(test["p"]),
            }
            for test in tests.to_dict("records")
        ]
        title = f"Tests against the other children's mean: {SCHEMES[str(scheme)].title}"
        tables.append(node("details", node("summary", title), table(rows, _TEST_COLUMNS)))
    return tables


def _cell(standing: Mapping[Hashable, Any] | None) -> Node | str:
    if not standing or not standing["children"]:
        return "–"
    text = f"{standing['fit']:.1f}"
    if standing["children"] < standing["most"]:
        text += f"\N{NO-BREAK SPACE}({standing['children']})"
    if standing["verdict"] == VERDICT_BETTER:
        text += "★"
    elif standing["verdict_uncorrected"] == VERDICT_BETTER:
        text += "☆"
    return node("b", text) if standing["leads"] else text
