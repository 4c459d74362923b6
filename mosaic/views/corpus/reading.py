"""The report of what was read, and the audit of how it was coded."""

import pandas as pd

from mosaic.analysis import utterance_tables
from mosaic.analysis.provenance import Provenance
from mosaic.corpus import Child, Corpus, tokenize_text
from mosaic.corpus import report as tables
from mosaic.corpus.child_grouping import GROUPINGS
from mosaic.views.command_lines import build_command
from mosaic.views.controls import ROWS_A_PAGE, plain_table, rows_in_view, select, text_field
from mosaic.views.corpus import check
from mosaic.views.document import Node, View, csv_download, heading, node, note, pack, row, warning
from mosaic.views.selection import Selection

MOST_CAUTIONS = 50
MOST_ROWS = 4 * ROWS_A_PAGE


def report(selection: Selection) -> View:
    """Each part adds its downloads to the view as it is made."""
    view = View()
    corpus = selection.dataset.corpus
    if not corpus:
        results = selection.results
        periods = results.get_period_table()
        view.parts = [
            pack(*_titled_table(view, "Periods", periods, Provenance.from_results(results)))
        ]
        return view
    child = corpus.children[selection.child]
    about_corpus = _about_corpus(view, selection, corpus)
    about_child = _about_child(view, selection, corpus, child)
    lines = _lines(view, selection, corpus, child)
    view.parts = [pack(*check.section(selection)), pack(*about_corpus, *about_child), pack(*lines)]
    view.commands = [build_command(selection, "report", _corpus_provenance(corpus))]
    return view


def _about_corpus(view: View, selection: Selection, corpus: Corpus) -> list[Node]:
    provenance = _corpus_provenance(corpus)
    nodes = _titled_table(view, "Children", tables.build_children_table(corpus), provenance)
    # Another grouping has other children, so whatever names a child is cleared.
    cleared = dict.fromkeys(["child", "input-from", "pin", "recording"])
    regroup = dict.fromkeys(GROUPINGS, cleared)
    label = "Tell the children apart by"
    nodes.append(
        select(label, "group-by", GROUPINGS, selection.group_by, also=regroup, needs=["data"])
    )
    nodes += map(warning, corpus.cautions[:MOST_CAUTIONS])
    if corpus.skipped:
        nodes += _titled_table(
            view, "Skipped files", tables.build_skipped_table(corpus), provenance
        )
    return nodes


def _about_child(view: View, selection: Selection, corpus: Corpus, child: Child) -> list[Node]:
    provenance = _child_provenance(corpus, child)
    speakers = selection.memory(("speakers", child), lambda: tables.speakers_table(child))
    nodes = _titled_table(view, "Speakers", speakers, provenance)
    speaker = None if selection.input_from else selection.choices.input_speaker
    recordings = selection.memory(
        ("recordings", child, speaker), lambda: tables.build_recordings_table(child, speaker)
    )
    if speaker:
        provenance = provenance.with_options(input_speaker=speaker)
    return nodes + _titled_table(view, "Recordings", recordings, provenance)


def _lines(view: View, selection: Selection, corpus: Corpus, child: Child) -> list[Node | None]:
    titles = {
        str(number): f"{number}. {recording.name}"
        for number, recording in enumerate(child.recordings, 1)
    }
    chosen = selection.address.choice("recording", titles, "1")
    recording = child.recordings[int(chosen) - 1]
    lines = tables.build_preview_table(recording, child.language)
    provenance = _child_provenance(corpus, child).with_options(recording=recording.name)
    label = "Download the lines and their words"
    view.downloads |= csv_download(
        label, "lines-and-their-words", lambda: provenance.attach_to(lines)
    )
    shown, turns = rows_in_view(lines, selection.address)
    restart = {number: {"from-row": None} for number in titles}
    box = select("Recording", "recording", titles, chosen, also=restart, needs=["data", "child"])
    return [heading("Lines and their words"), box, turns, plain_table(shown)]


def _titled_table(
    view: View, title: str, table: pd.DataFrame, provenance: Provenance
) -> list[Node]:
    """The table's first rows. The view gains a download of them all."""
    key = title.lower().replace(" ", "-")
    label = f"Download the {title.lower()}"
    view.downloads |= csv_download(label, key, lambda: provenance.attach_to(table.copy()))
    nodes = [heading(title), plain_table(table.head(MOST_ROWS))]
    if len(table) > MOST_ROWS:
        nodes.append(note(f"The download has all {len(table):,} rows."))
    return nodes


def _corpus_provenance(corpus: Corpus) -> Provenance:
    synthetic = any(child.synthetic for child in corpus.children.values())
    count = len(corpus.children)
    return Provenance(corpus.name, child="", children=count, options={}, synthetic=synthetic)


def _child_provenance(corpus: Corpus, child: Child) -> Provenance:
    return Provenance(corpus.name, child.name, children=1, options={}, synthetic=child.synthetic)


def audit(selection: Selection) -> View:
    if not selection.dataset.corpus:
        return View()  # the head of the page says why
    study = selection.study
    period = selection.period
    key = "audit", study.speech, period
    table = selection.memory(key, lambda: utterance_tables.audit(study, period))
    categories = {"all": "All"} | {name: study.scheme.get_label(name) for name in table["category"]}
    wanted, boxes, matching = filters(selection, table, "Category", categories)
    if wanted != "all":
        matching = matching[matching["category"] == wanted]
    shown, turns = rows_in_view(matching, selection.address)
    about = "Each time that the child said something coded, with the reason and the lines before."
    return View(
        [pack(node("p", about), boxes, turns, plain_table(shown))],
        csv_download("Download the audit", "audit", lambda: table),
        [build_command(selection, "audit", Provenance.from_table(table))],
    )


def filters(
    selection: Selection, table: pd.DataFrame, label: str, kinds: dict[str, str]
) -> tuple[str, Node, pd.DataFrame]:
    """Which kind of row is wanted, the boxes that ask, and the rows that have the words typed."""
    wanted = selection.address.get("show")
    text = selection.address.get("words")
    if wanted not in kinds:
        wanted = next(iter(kinds))
    boxes = row(
        select(label, "show", kinds, wanted, also={kind: {"from-row": None} for kind in kinds}),
        text_field("With the words", "words", text, from_row=None),
    )
    has_words = table["utterance"].str.contains(tokenize_text(text), regex=False)
    return wanted, boxes, table[has_words]
