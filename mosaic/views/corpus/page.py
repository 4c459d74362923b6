"""Corpus: turning to the page's sections, and removing what was brought."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mosaic.coding.choices import PER_CHILD_OPTIONS
from mosaic.corpus import Limits
from mosaic.formatting import format_count, join_names
from mosaic.views import frame, measures
from mosaic.views.controls import file_field, options
from mosaic.views.corpus import choices, corrections, reading, saving
from mosaic.views.document import Node, View, node, note, pack, row, warning
from mosaic.views.kept import KEY_PREFIXES
from mosaic.views.selection import OF_THE_DATA, Selection

# What an upload can be for.
TRANSCRIPTS = "transcripts"
CORRECTIONS = "corrections"


class Section(NamedTuple):
    title: str
    view: Callable[[Selection], View]


SECTIONS = {
    "report": Section("What was read", reading.report),
    "audit": Section("Audit", reading.audit),
    "choices": Section("Speaker, subjects and verbs", choices.view),
    "corrections": Section("The child's utterances", corrections.view),
    "save": Section("Saved results", saving.view),
}


def head(selection: Selection, limits: Limits | None) -> str:
    """What stands above every section. With no limits, the server takes no uploads."""
    section = section_of(selection)
    dataset = selection.dataset
    if dataset.corpus:
        synthetic = dataset.corpus.children[selection.child].synthetic
    else:
        synthetic = dataset.saved_results[selection.child].about.synthetic
    titles = {name: SECTIONS[name].title for name in SECTIONS}
    takes_corrections = limits and dataset.corpus and section == "corrections"
    return pack(
        node("div", *_removals(selection)),
        *_unclaimed(selection),
        options("Show", "part", titles, section, from_row=None, show=None, words=None),
        synthetic and node("p", node("b", frame.SYNTHETIC, style="badge")),
        measures.needs_transcripts(
            selection, "Their choices cannot be changed, and their lines cannot be read."
        ),
        takes_corrections and file_field("Add corrections from a CSV", CORRECTIONS),
    )


def section_of(selection: Selection) -> str:
    return selection.address.choice("part", SECTIONS, "report")


def view(selection: Selection) -> View:
    shown = SECTIONS[section_of(selection)].view(selection)
    shown.notes += [results.about.credit for results in selection.dataset.saved_results.values()]
    return shown


def uploaders(limits: Limits | None) -> str:
    if not limits:
        text = "This server takes no uploads. Run MOSAIC on your own machine to use your files."
        return pack(node("p", text))
    files = "Files: CHAT, zip, childes-db CSV, plain text or saved results"
    return pack(
        row(
            file_field(files, TRANSCRIPTS, multiple=""),
            file_field("Or a whole folder", TRANSCRIPTS, webkitdirectory=""),
        ),
        note(
            "Uploads stay in memory, are seen by you alone, and go when you leave or reload. "
            f"Audio and video are not sent. One upload may have {limits.upload_mb:,} MB "
            f"({limits.unpacked_mb:,} MB unpacked), {limits.files:,} files, "
            f"{limits.utterances:,} utterances and {limits.words:,} words."
        ),
    )


def _removals(selection: Selection) -> Iterator[Node]:
    for key, source in selection.sources.items():
        if source.uploaded:
            yield _remove_upload(selection, key)
    records = selection.records
    if children := [child for child, record in records.items() if not record.is_empty]:
        prefixes = [prefix for child in children for prefix in records[child].prefixes()]
        label = f"Delete corrections and choices for {join_names(children, 4)}"
        yield _build_deletion(label, "every upload of the same child", prefixes)
    selected_names = {name for record in records.values() for name in record.names}
    if not selected_names.issuperset(selection.kept.list_edited_record_names()):
        label = "Delete all corrections and choices"
        yield _build_deletion(label, "every child, including those not loaded", KEY_PREFIXES)


def _build_deletion(label: str, scope: str, prefixes: Sequence[str]) -> Node:
    """Build a confirmation that deletes the browser storage keys starting with `prefixes`."""
    changes = dict.fromkeys(PER_CHILD_OPTIONS)
    yes = node(
        "button", "Yes, delete them", forgets=prefixes, go=changes, needs=["data", "group-by"]
    )
    text = f"This deletes them from this browser for {scope}, and cannot be undone."
    return _asks_first(label, text, yes, key=label)


def _remove_upload(selection: Selection, key: str) -> Node:
    source = selection.sources[key]
    if key == selection.data:
        changes = dict.fromkeys(["data", *OF_THE_DATA])
    else:
        changes = {
            name: None for name in ("input-from", "pin") if key in selection.address.get(name)
        }
    yes = node(
        "button",
        "Yes, remove it",
        go=changes,
        asks={"removes": key, "label": f"Remove {source.name}"},
        needs=["data"],
    )
    text = "Your corrections and choices stay in this browser."
    return _asks_first(f"Remove {source.name}", text, yes, key)


def _asks_first(label: str, text: str, yes: Node, key: str) -> Node:
    return node("details", node("summary", label), node("p", text, " ", yes), key=key)


def _unclaimed(selection: Selection) -> Iterator[Node]:
    """An older record knows its child only by the whole set of files, so the visitor must say."""
    if not selection.records:
        return
    claimed = {name for record in selection.records.values() for name in record.names}
    for record in selection.kept.unclaimed():
        if record.names[0] in claimed or section_of(selection) not in ("choices", "corrections"):
            continue
        facts = [f"“{said}”" for said in record.corrected]
        facts += [f"{name} {value}" for name, value in record.choices.items()]
        claim = selection.records[selection.child].claim(*record.names)
        yield warning(
            f"This browser also keeps {format_count(len(facts), 'edit')} for another set of "
            f"recordings: {join_names(facts, 4)}.",
            node("button", f"They are {selection.child}'s", edits=claim, needs=["data", "child"]),
        )
