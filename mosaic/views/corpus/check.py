"""The check of the coding, with a button for each remedy."""

from contextlib import suppress
from typing import Any

from mosaic.analysis.coding_check import check, format_check_row
from mosaic.errors import MosaicError
from mosaic.formatting import format_count
from mosaic.views.corpus.choices import DRAWN_FOR, adding
from mosaic.views.document import Node, heading, link, node, note, warning
from mosaic.views.selection import Selection

REMEDIES = {
    "add-verbs": "Count it as a verb",
    "remove-verbs": "Do not count it as a verb",
    "class-forms": "Class it as the table does",
    "add-subjects": "Count it as a subject",
}


def section(selection: Selection) -> list[Node]:
    title = heading(f"Check of the coding for {selection.child}")
    try:
        doubts = check(selection.study).to_dict("records")
    except MosaicError as error:
        return [title, warning(f"{error}. ", link("See the choices", "corpus", part="choices"))]
    if not doubts:
        return [title, node("p", "It found no common word whose coding is in doubt.")]
    rows = [_doubt(selection, doubt) for doubt in doubts]
    about = "These words could move the figures most. Each is a doubt, so read before you mend."
    return [title, note(about), node("fieldset", node("ul", *rows), needs=DRAWN_FOR)]


def pointer(selection: Selection) -> Node | None:
    """For the pages that show a child's figures from transcripts."""
    with suppress(MosaicError):
        if count := len(check(selection.study)):
            text = f"The coding of {format_count(count, 'word')} is in doubt. "
            return node("p", text, link("Check the coding", "corpus", part="report"), style="note")
    return None


def _doubt(selection: Selection, doubt: dict[Any, Any]) -> Node:
    option = doubt["option"]
    value = doubt["value"]
    read = link("Read them", "corpus", **_rows_with(value))
    remedy = adding(selection, REMEDIES[option], option, value)
    return node("li", format_check_row(doubt), " ", read, " ", remedy, key=value)


def _rows_with(value: str) -> dict[str, str | None]:
    """`value` is a word's forms, as in `go,goes`, or a form and its class, as in `go=finite`."""
    forms, _, _ = value.partition("=")
    shortest = min(forms.split(","), key=len)
    return {"part": "corrections", "show": "all", "words": shortest, "from-row": None}
