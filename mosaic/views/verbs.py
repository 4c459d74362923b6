"""Verbs: do children err most with the verbs that they hear in compounds?"""

import pandas as pd

from mosaic.analysis.languages import get_published_rates
from mosaic.analysis.provenance import Provenance
from mosaic.analysis.verbs import find_verb_utterances, verb_correlations, verbs
from mosaic.coding.schemes import FINITENESS
from mosaic.formatting import format_count, join_names
from mosaic.plotting import languages as charts
from mosaic.reports.verbs import (
    INPUT_MEASURE_LABELS,
    describe_correlation,
    describe_theory_predictions,
)
from mosaic.results import Results
from mosaic.results.dataset import filter_codable_children
from mosaic.views import frame, measures
from mosaic.views.command_lines import build_command
from mosaic.views.controls import button, options
from mosaic.views.document import (
    Columns,
    Node,
    View,
    csv_download,
    explained,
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

POOLS = {"one": "This child", "all": "All the children of this language"}
LISTED = 40
COLUMNS = {
    "verb": ("Verb", ""),
    "child": ("Child's rate", ".0%"),
    "child_uses": ("Of uses", ","),
    "model": ("Model's rate", ".0%"),
    "model_uses": ("Of uses", ","),
    "compounds": ("Input in compounds", ".0%"),
    "input_uses": ("Of uses", ","),
}
COUNTS = {
    "child_infinitives": ("Child: infinitive", ","),
    "child_finite": ("Child: finite", ","),
    "model_infinitives": ("Model: infinitive", ","),
    "model_finite": ("Model: finite", ","),
    "input_infinitives": ("Input: in compounds", ","),
    "input_finite": ("Input: finite", ","),
}
TERMS = ["variational learner", "compound", "non-finite", "MLU", "input", "defaulting", "seed"]
RIVAL_ACCOUNT = (
    "The proportion of bare forms is a rival predictor: a child may use a verb's commonest form."
)


def view(selection: Selection) -> View:
    child = selection.results.under(FINITENESS)
    period = selection.period
    pool = selection.address.choice("pool", POOLS, "one")
    pooled = pool == "all"
    everyone = _speakers_of(child.about.language, selection) if pooled else [child]
    rates = verbs(everyone if pooled else child, selection.asked, period)
    provenance = Provenance.from_table(rates)
    lack = rates.attrs["lack"]
    chosen = selection.address.get("verb")
    main_charts, *rival_charts = _charts_by_predictor(rates, provenance, chosen)
    page = node(
        "section",
        options("Whose verbs", "pool", POOLS, pool),
        main_charts,
        _one_verb(selection, everyone, rates[rates["verb"] == chosen], _columns(COUNTS, rates)),
        *rival_charts,
        frame.caption(provenance),
        lack and warning(lack),
        not pooled and _published_correlation(child),
        rival_charts and note(RIVAL_ACCOUNT),
        heading("A rival: the variational learner"),
        explained(describe_theory_predictions(rates)),
        _every_verb(rates),
        style="on-release",
    )
    pool_flags = ["--pool", "--child", selection.child] if pooled else []
    return View(
        parts=[_strictness_slider(selection), pack(page)],
        downloads=csv_download("Download as CSV", "verbs", lambda: rates),
        commands=[build_command(selection, "verbs", provenance, *pool_flags)],
        notes=[provenance.credit],
        terms=TERMS,
    )


def _speakers_of(language: str, selection: Selection) -> list[Results]:
    by_name, _ = filter_codable_children(
        selection.dataset.child_names,
        lambda name: selection.results_of(name).under(FINITENESS),
        selection.period,
    )
    return [child for child in by_name.values() if child.about.language == language]


def _strictness_slider(selection: Selection) -> str:
    strictness = selection.asked.rule.strictness
    return pack(
        row(frame.one_slider(strictness), style="sliders"),
        controls={strictness.key: (strictness.stops, selection.asked.strictness)},
    )


def _charts_by_predictor(rates: pd.DataFrame, provenance: Provenance, chosen: str) -> list[Node]:
    """A row for each predictor, with the child's chart and the model's."""
    panels: dict[str, list[Node]] = {name: [] for name in INPUT_MEASURE_LABELS if name in rates}
    for who, predictor, r, low, high, count in verb_correlations(rates).to_numpy().tolist():
        if who == "model" and rates.attrs["lack"]:
            continue
        sentence = describe_correlation(who, predictor, r, low, high, count)
        chart = charts.build_verb_chart(
            rates, who, predictor, INPUT_MEASURE_LABELS[predictor], provenance, chosen
        )
        panels[predictor].append(node("div", lead(sentence), figure(chart)))
    return [row(*side_by_side, style="charts") for side_by_side in panels.values()]


def _published_correlation(child: Results) -> Node | None:
    r = get_published_rates(child)["per_verb"]
    if pd.isna(r):
        return None
    return note(
        f"Freudenthal, Pine & Gobet (2009) published r = {r:.2f} "
        "for this child, from their own coding."
    )


def _columns(wanted: Columns, rates: pd.DataFrame) -> Columns:
    """The model's are left out where it has no rates."""
    if not rates.attrs["lack"]:
        return wanted
    return {name: column for name, column in wanted.items() if "model" not in name}


def _every_verb(rates: pd.DataFrame) -> Node:
    rows = _by_rate(rates).to_dict("records")
    for cells in rows:
        verb = cells["verb"]
        cells["verb"] = button(verb, verb=verb) | {"class": "quiet"}
    summary = node(
        "summary", f"All {format_count(len(rows), 'verb')}, by the child's rate of error"
    )
    return node("details", summary, table(rows, _columns(COLUMNS, rates)))


def _by_rate(rates: pd.DataFrame) -> pd.DataFrame:
    """With the number of uses that each rate rests on."""
    uses = {
        f"{who}_uses": rates[f"{who}_infinitives"] + rates[f"{who}_finite"]
        for who in ("child", "model", "input")
    }
    return rates.assign(**uses).sort_values(["child", "child_uses"], ascending=False)


def _one_verb(
    selection: Selection, everyone: list[Results], rows: pd.DataFrame, columns: Columns
) -> Node | None:
    if rows.empty:
        return None
    verb = rows["verb"].iloc[0]
    nodes = [heading(f"The verb “{verb}”"), table(rows.to_dict("records"), columns)]
    if lack := measures.needs_transcripts(selection, "A verb's utterances need transcripts."):
        nodes.append(lack)
    else:
        said = pd.concat(find_verb_utterances(child, verb, selection.period) for child in everyone)
        titles = {"infinitives": "As an infinitive: ", "finite": "As a finite verb: "}
        for kind, texts in said.groupby("kind")["utterance"]:
            examples = join_names((f"“{text}”" for text in texts), LISTED)
            nodes.append(node("p", node("b", titles[str(kind)]), examples))
    return node("div", *nodes, key=verb, comesIntoView=True, style="chosen")
