"""Browsing the child's coded utterances, and correcting their categories."""

from collections import Counter
from functools import partial
from typing import Any

import pandas as pd

from mosaic.analysis.provenance import Provenance
from mosaic.coding.scheme import OUT_OF_SCOPE
from mosaic.formatting import format_count
from mosaic.results.corrections import build_corrections_table, build_spelling_map, read_corrections
from mosaic.results.study import Study
from mosaic.views.command_lines import CORRECTIONS_FILE
from mosaic.views.controls import rows_in_view, select_box
from mosaic.views.corpus.choices import DRAWN_FOR
from mosaic.views.corpus.reading import filters
from mosaic.views.document import Download, Node, View, csv_bytes, csv_download, node, pack, table
from mosaic.views.kept import Edits
from mosaic.views.selection import Selection

COLUMNS = {"utterance": ("Utterance", ""), "box": ("Category", ""), "times": ("Times", ",")}


def view(selection: Selection) -> View:
    if not selection.dataset.corpus:
        count = format_count(selection.results.get_period("whole").corrections, "correction")
        return View([pack(node("p", f"These results were saved with {count}."))])
    study = selection.study
    period = selection.period
    coded = selection.memory(("coded", study.speech, period), partial(_coded, study, period))
    labels = {
        name: study.scheme.get_label(name) for name in [*study.scheme.categories, OUT_OF_SCOPE]
    }
    kinds = {"in-scope": "In scope", "corrected": "Corrected", "all": "All"} | labels
    wanted, boxes, matching = filters(selection, coded, "Show", kinds)
    shown, turns = rows_in_view(_of_kind(matching, wanted, study), selection.address)
    rows = (row | {"box": _box(selection, row, labels)} for row in shown.to_dict("records"))
    editor = node("fieldset", table(rows, COLUMNS, key="utterance"), needs=[*DRAWN_FOR, "scheme"])
    part = pack(boxes, _tally(selection, study), turns, editor)
    return View([part], _downloads(selection, study, coded))


def _of_kind(rows: pd.DataFrame, kind: str, study: Study) -> pd.DataFrame:
    """A corrected utterance is listed under the coder's category as well as its own."""
    if kind == "all":
        return rows
    if kind == "in-scope":
        return rows[(rows["category"] != OUT_OF_SCOPE) | (rows["coder"] != OUT_OF_SCOPE)]
    if kind == "corrected":
        return rows[rows["utterance"].isin(list(study.speech.corrections))]
    return rows[(rows["category"] == kind) | (rows["coder"] == kind)]


def _downloads(selection: Selection, study: Study, coded: pd.DataFrame) -> dict[str, Download]:
    provenance = Provenance.from_results(study, period=selection.period)
    utterances = coded.assign(child=selection.child, scheme=study.scheme.name)
    label = "Download the coded utterances"
    downloads = csv_download(label, "coded-utterances", partial(provenance.attach_to, utterances))
    corpus_provenance = Provenance(
        corpus=selection.dataset.require_corpus().name,
        child="",
        children=len(selection.corrections),
        options={},
        synthetic=provenance.synthetic,
    )

    def corrections_file() -> tuple[str, bytes]:
        corrections = build_corrections_table(selection.corrections)
        return CORRECTIONS_FILE, csv_bytes(corrections, corpus_provenance)

    downloads["corrections"] = Download("Download corrections", corrections_file)
    return downloads


def edits_from_file(selection: Selection, name: str, data: bytes) -> tuple[Edits, str]:
    """What a CSV of corrections changes in the browser's records, and what to say of it."""
    corpus = selection.dataset.require_corpus()
    before = selection.corrections
    after, notes = read_corrections(name, data, corpus, before, selection.scheme_name)
    edits = Edits()
    for child, by_scheme in after.items():
        record = selection.records[child]
        for scheme, corrections in by_scheme.items():
            earlier = before.get(child, {}).get(scheme, {})
            for utterance in {**earlier, **corrections}:
                category = corrections.get(utterance, "")
                if category != earlier.get(utterance):
                    edits |= record.claim() | {record.correction_key(scheme, utterance): category}
    return edits, " ".join(notes)


def _tally(selection: Selection, study: Study) -> Node:
    in_browser = selection.records[selection.child].corrections(study.scheme.name)
    text = " for this child. A correction changes the child's side only. "
    if len(in_browser) > len(study.speech.corrections):
        said = build_spelling_map(study.child)
        if elsewhere := sum(utterance not in said for utterance in in_browser):
            text += f"Kept for recordings that are not here: {elsewhere:,} more. "
    text += "This browser keeps your corrections; download them to share them."
    return node("p", node("b", f"{len(study.speech.corrections)} corrected"), text)


def _box(selection: Selection, row: dict[Any, Any], labels: dict[str, str]) -> Node:
    """The coder's own category has the empty value, which withdraws a correction."""
    record = selection.records[selection.child]
    utterance = row["utterance"]
    coder = row["coder"]
    titles = {"": f"{labels[coder]} (the coder's)"}
    titles |= {name: label for name, label in labels.items() if name != coder}
    return select_box(
        f"Category of “{utterance}”",
        titles,
        "" if row["category"] == coder else row["category"],
        keeps=record.correction_key(selection.scheme_name, utterance),
        alsoKeeps=record.claim(),
    )


def _coded(study: Study, period: str) -> pd.DataFrame:
    """Each distinct utterance with how often it was said, the coder's category and its own."""
    times: Counter[str] = Counter()
    coder: dict[str, str] = {}
    final: dict[str, str] = {}
    for line in study.speech.iter_lines(period):
        text, category = study.speech.code_line(line)
        times[text] += 1
        if coder.get(text, OUT_OF_SCOPE) == OUT_OF_SCOPE:  # it may once have been an imitation
            _, coder[text] = study.speech.code_line(line, apply_corrections=False)
            final[text] = category
    rows = [(text, count, coder[text], final[text]) for text, count in times.items()]
    return pd.DataFrame(rows, columns=["utterance", "times", "coder", "category"])
