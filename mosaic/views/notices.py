"""What a page must say before its figures. Each notice lasts just as long as its cause."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from mosaic.corpus.file_inventory import NOT_A_TRANSCRIPT
from mosaic.errors import MosaicError
from mosaic.formatting import format_count
from mosaic.views.controls import button
from mosaic.views.corpus import check
from mosaic.views.document import Node, link, warning
from mosaic.views.selection import Selection, other_data

MOST_CAUTIONS = 2
MOST_OFFERS = 6


def of_the_link(selection: Selection) -> Iterator[Node]:
    """Ask for these last, once the view has read all that it reads."""
    for name, refusal in (selection.address.refusals | selection.choice_texts.refusals).items():
        if not refusal.typed and name in selection.address.parameters:
            text = f"In the link, {refusal.reason}. The default is shown instead."
            yield warning(text, button("OK", **{name: None}))
    with suppress(MosaicError):
        for name, stop in selection.between_stops().items():
            text = f"The slider has no {name} {selection.address.get(name)}; the nearest is {stop}."
            yield warning(text, button("OK", **{name: stop}))


def of_the_data(
    selection: Selection, controls: Collection[str], with_cautions: bool
) -> Iterator[Node]:
    corpus = selection.dataset.corpus
    skipped = [file for file in corpus.skipped if file.cause != NOT_A_TRANSCRIPT] if corpus else []
    if skipped and with_cautions:
        files = format_count(len(skipped), "file was", "files were")
        yield warning(
            f"{files} skipped, such as {skipped[0]} ", _to_the_report("See what was read")
        )
    if "learning" in controls and "input" not in controls and selection.input_from:
        yield warning(
            "Here and in this page's downloads, each model hears its own child's input, and not "
            f"that of {selection.input_from.name}."
        )
    if "learning" in controls and "scheme" in controls:
        yield from _without_questions(selection)
    if "child" in controls:
        yield from _as_input(selection)
    if "child" in controls and with_cautions:
        yield from _cautions(selection)
        if corpus and (doubts := check.pointer(selection)):
            yield doubts


def _without_questions(selection: Selection) -> Iterator[Node]:
    with suppress(MosaicError):
        if why := selection.results.get_low_output_warning(selection.asked):
            yield warning(why, " ", button("Let it hear questions", questions="heard"))


def _cautions(selection: Selection) -> Iterator[Node]:
    with suppress(MosaicError):
        cautions = selection.results.about.cautions
        text = " ".join(cautions[:MOST_CAUTIONS])
        if len(cautions) > MOST_CAUTIONS:
            yield warning(text, " ", _to_the_report(f"See {len(cautions) - MOST_CAUTIONS} more"))
        elif cautions:
            yield warning(text)


def _to_the_report(label: str) -> Node:
    return link(label, "corpus", part="report")


def _as_input(selection: Selection) -> Iterator[Node]:
    """Text with no child in it is for another child's model to hear."""
    dataset = selection.dataset
    if not (dataset.corpus and selection.sources[selection.data].uploaded):
        return
    speech_by_recording = dataset.corpus.children[selection.child].get_child_speech()
    if any(any(utterances) for utterances in speech_by_recording):
        return
    offers = [
        button(f"Use it with {source.label}", **other_data(key) | {"input-from": selection.data})
        for key, source in selection.sources.items()
        if key != selection.data and not source.saved
    ]
    yield warning(
        f"{dataset.name} has no child's speech to compare. It can be what a model hears: choose "
        "a child's transcripts under Data, and then this file under Input from.",
        *offers[:MOST_OFFERS],
    )
