"""Choosing a child's input speaker, subjects and verbs. The browser keeps these for that child."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from mosaic.analysis.provenance import Provenance
from mosaic.analysis.utterance_tables import UNCLASSED, forms
from mosaic.coding.choices import PER_CHILD_OPTIONS, WORD_LIST_FIELDS
from mosaic.coding.tables import TABLE_SOURCES
from mosaic.coding.vocabulary import DEFAULT_VERB_SHARE, FORM_CLASSES
from mosaic.corpus import ALL_ADULTS
from mosaic.views.address import EARLIER
from mosaic.views.command_lines import build_command
from mosaic.views.controls import checked_field, plain_table, rows_in_view, select, text_field
from mosaic.views.document import Node, View, csv_download, heading, node, pack, row
from mosaic.views.kept import Edits
from mosaic.views.selection import Selection

REQUESTS = {"skipped": "Out of scope, as a request", "counted": "An error, as in the paper"}
OF_PEOPLE = ("child-name", "input-speaker")
DRAWN_FOR = ["data", "child", "group-by"]
"""A control that edits a child's record is disabled while any of these is changing."""


def view(selection: Selection) -> View:
    table = forms(selection.results)
    return View(
        [_choices_part(selection), _forms_part(selection, table)],
        csv_download("Download the verb forms", "forms", lambda: table),
        [build_command(selection, "forms", Provenance.from_table(table))],
    )


def _choices_part(selection: Selection) -> str:
    fields = node("fieldset", row(*_fields(selection)), _for_every_child(selection))
    if selection.records:
        fields["needs"] = DRAWN_FOR
    else:
        fields["attributes"] = {"disabled": ""}
    nodes = [heading(f"Choices for {selection.child}"), fields]
    if subjects := selection.results.about.subjects:
        nodes += [heading(f"Subjects ({len(subjects)})"), node("p", ", ".join(subjects))]
    return pack(*nodes)


def _forms_part(selection: Selection, table: pd.DataFrame) -> str:
    about = selection.results.about
    typed = selection.address.get("words")
    matching = table[table["word"].str.startswith(typed.strip().lower())]
    shown, turns = rows_in_view(matching, selection.address)
    if about.own_tags:
        source = "the tags of the transcripts"
    elif about.language in TABLE_SOURCES:
        source = f"the shipped table, counted from {TABLE_SOURCES[about.language]}"
    else:
        source = "your own classing, since there are no tags. The commonest words are offered below"
    return pack(
        heading(f"Verb forms ({len(selection.results.vocabulary.verbs):,})"),
        node("p", f"They come from {source}. The classes are those of the finiteness scheme."),
        text_field("That start with", "words", typed, from_row=None),
        turns,
        _forms_table(selection, shown),
    )


def adding(selection: Selection, label: str, choice: str, value: str) -> Node:
    """A button that adds to one of the child's lists. It waits for any earlier edit to be drawn."""
    record = selection.records[selection.child]
    values = ",".join(filter(None, [selection.choices.to_options().get(choice), value]))
    edits = {record.choice_key(choice): values, record.choice_key(choice + EARLIER): None}
    return node("button", label, edits=record.claim() | edits, go={choice: None}, waits=True)


def _forms_table(selection: Selection, forms: pd.DataFrame) -> Node:
    """A word that is yet to be classed has a button for each class."""

    def class_of(word: str, its_class: str) -> Node | str:
        if its_class != UNCLASSED:
            return its_class
        buttons = (
            adding(selection, name, "class-forms", f"{word}={name}") for name in FORM_CLASSES
        )
        return node("fieldset", *buttons, needs=DRAWN_FOR)

    table = forms.copy()
    cells = list(map(class_of, forms["word"], forms["class"], strict=True))
    table["class"] = pd.Series(cells, index=forms.index, dtype=object)
    return plain_table(table)


def _fields(selection: Selection) -> Iterator[Node]:
    about = selection.results.about
    corpus = selection.dataset.corpus

    def recorded(name: str) -> dict[str, Any]:
        """An edit goes to the child's record, and ends any say that the link had."""
        if not (record := selection.records.get(selection.child)):
            return {}
        return {"keeps": record.choice_key(name), "alsoKeeps": record.claim(), "also": {name: None}}

    def text(label: str, name: str, hint: str) -> Node:
        value = about.choices.to_options().get(name, "").replace(",", ", ")
        return checked_field(label, name, value, selection.choice_texts, hint, **recorded(name))

    def box(label: str, name: str, titles: dict[str, str], chosen: str) -> Node:
        field = select(label, name, titles, chosen)
        _label, box_of_options = field["children"]
        box_of_options.update(recorded(name))
        return field

    if about.input_from:
        yield node("p", f"The input is from {about.input_from}, so there is no speaker to choose.")
    else:
        adults = corpus.children[selection.child].adults if corpus else []
        speakers = {name: name for name in [*adults, about.speaker, ALL_ADULTS]}
        yield box("Input speaker", "input-speaker", speakers, about.speaker)
    yield text("The child's name", "child-name", selection.child)
    share = "Verb share (% of a word's uses that must be as a verb)"
    yield text(share, "verb-share", str(DEFAULT_VERB_SHARE))
    request = "An adult's name with a bare verb, as in “Mummy sit down”"
    yield box(request, "requests", REQUESTS, about.choices.requests)
    for name in WORD_LIST_FIELDS:
        label = name.replace("_", " ").capitalize()
        yield text(label, name.replace("_", "-"), "words, separated by commas")
    yield text(
        f"Class verb forms as {', '.join(FORM_CLASSES)}",
        "class-forms",
        "fait=finite, tu=not-a-verb",
    )


def _for_every_child(selection: Selection) -> Node | None:
    if len(selection.records) < 2:
        return None
    options = selection.choices.to_options()
    shareable = [name for name in PER_CHILD_OPTIONS if name not in OF_PEOPLE]
    edits = Edits()
    for record in selection.records.values():
        edits |= record.claim()
        for name in shareable:
            if options.get(name, "") != record.choices.get(name, ""):
                edits[record.choice_key(name)] = options.get(name, "")
                edits[record.choice_key(name + EARLIER)] = None
    label = "Use these for every child, apart from the name and the speaker"
    return row(node("button", label, edits=edits, waits=True), style="buttons")
