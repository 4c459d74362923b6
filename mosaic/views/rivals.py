"""A visitor's rivals on a page: adding and removing them, and how they fare against one child."""

from mosaic.analysis.accounts import accounts
from mosaic.analysis.comparison import Comparison
from mosaic.analysis.predictors import get_predictor_title
from mosaic.reports.baselines import (
    BOOTSTRAP_NOTE,
    describe_baseline_verdicts,
    format_fit_difference,
    list_rival_warnings,
)
from mosaic.results import Results
from mosaic.views.controls import file_field
from mosaic.views.document import TOTAL, Node, explained, node, note, row, table, warning
from mosaic.views.selection import Selection

RIVAL = "rival"
"""What such an upload is for."""
RIVAL_MB = 5
_COLUMNS = {
    "title": ("Predictor", ""),
    "in_scope": ("Analysed utterances", TOTAL),
    "fit": ("Fit (RMSE)", ".1f"),
    "coverage": ("Coverage", ".1%"),
    "against": ("The model's fit minus this (95% interval)", ""),
}


def flags(selection: Selection) -> list[str]:
    """For a command."""
    return [*("--rival", rival.file) for rival in selection.rivals.values()]


def controls(selection: Selection, children: list[Results]) -> Node | None:
    if not selection.takes_uploads:
        return None
    removals = (
        node("button", f"Remove {rival.file}", key=key, asks={"removes": key, "label": "Remove"})
        for key, rival in selection.rivals.items()
    )
    return node(
        "div",
        *map(
            warning,
            list_rival_warnings(children, list(selection.rivals.values()), selection.period),
        ),
        row(
            file_field("Add a rival: plain text, an utterance a line", RIVAL),
            file_field("Or a folder with a file for each child", RIVAL, webkitdirectory=""),
        ),
        row(*removals, style="buttons"),
        note(f"A rival of up to {RIVAL_MB} MB is yours alone, and goes when you leave or reload."),
        key="rivals",
    )


def of_one_child(comparison: Comparison) -> Node:
    fits = accounts(comparison)
    rows = fits.to_dict("records")
    for cells in rows:
        cells["title"] = get_predictor_title(cells["account"])
        cells["against"] = format_fit_difference(cells)
    return node(
        "div",
        node("p", describe_baseline_verdicts(fits, comparison.results.about.title)),
        table(rows, _COLUMNS),
        explained(BOOTSTRAP_NOTE, "note"),
        style="on-release",
    )
