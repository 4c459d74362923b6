"""Network: one node of it, and a network growing."""

import pandas as pd

from mosaic.analysis.neighbourhood import (
    INPUT_REPETITION_COUNT,
    Neighbourhood,
    neighbourhood,
    trace_network_growth,
)
from mosaic.analysis.provenance import Provenance
from mosaic.errors import MosaicError, NotSavedError
from mosaic.formatting import format_count, join_names
from mosaic.model import Setting
from mosaic.plotting import network as charts
from mosaic.plotting.live import build_lookup
from mosaic.results import Results
from mosaic.views import frame, measures
from mosaic.views.command_lines import build_command
from mosaic.views.controls import button, options, slider, text_field
from mosaic.views.document import (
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
    warning,
)
from mosaic.views.selection import Selection

PARTNERS_DRAWN = 12
WORDS_LISTED = 60
PIECES_LISTED = 30
MOST_STEPS = 1000
TERMS = ["node", "test link", "generative link", "overlap", "threshold", "ending", "join", "pass"]
ANCHORING = (
    "A word with … is a beginning, and + marks a join. The model says only the pieces that are "
    "anchored: they must start as a statement can, and a join must not split a phrase."
)


def view(selection: Selection) -> View:
    results = selection.results
    has_links = selection.asked.rule.has_links
    phrase = selection.address.get("phrase", _usual_phrase(results, has_links))
    box = text_field("Word or phrase", "phrase", phrase, partner=None)
    provenance = Provenance.from_results(
        results, results.utterance_source.resolve_setting(selection.setting)
    )
    downloads = {}
    try:
        neighbours = neighbourhood(results, phrase, selection.setting)
    except NotSavedError as lack:
        offers = (button(word, phrase=word, partner=None) for word in results.scheme.first_words)
        shown = [node("p", str(lack)), row(*offers, style="buttons")]
    except MosaicError as error:
        shown = [warning(str(error))]
    else:
        if not neighbours:
            shown = [node("p", _why_nothing(results, phrase, has_links))]
        elif has_links:
            shown = _links(selection, neighbours, provenance)
            downloads = csv_download("Download as CSV", "network", lambda: neighbours.overlaps)
        else:
            shown = _pieces(selection, neighbours)
            downloads = csv_download("Download as CSV", "network", lambda: neighbours.pieces)
    lacks = measures.needs_transcripts(
        selection, "To see every node and every shared word, you need transcripts."
    )
    page = node("section", *shown, frame.caption(provenance), lacks, style="on-release")
    return View(
        parts=[frame.slider_part(selection), pack(box, page), _growing(selection)],
        downloads=downloads,
        commands=[build_command(selection, "network", provenance, phrase)],
        notes=[provenance.credit],
        terms=TERMS,
    )


def _usual_phrase(results: Results, has_links: bool) -> str:
    usual = "her" if has_links else "he"
    first_words = results.scheme.first_words
    return usual if usual in first_words else next(iter(first_words), "")


def _why_nothing(results: Results, phrase: str, has_links: bool) -> str:
    if not phrase.strip():
        return "Type a word or a phrase."
    if results.utterance_source.has_full_utterances:
        return (
            f"The model knows nothing of “{phrase}” at this setting. Try a shorter, commoner one."
        )
    if has_links:
        return f"The model has not learned “{phrase}” at this setting."
    return f"At this setting, the model says none of the saved pairs that start “{phrase}”."


def _links(selection: Selection, neighbours: Neighbourhood, provenance: Provenance) -> list[Node]:
    phrase = neighbours.phrase
    overlaps = neighbours.overlaps
    are_whole = selection.results.utterance_source.has_full_utterances
    partners = overlaps["partner"].tolist()
    wanted = selection.address.get("partner", "that")
    partner = wanted if wanted in partners else next(iter(partners), None)
    contexts = {name: neighbours.get_context(name) for name in [phrase, partner] if name}
    drawn = overlaps[(overlaps.index < PARTNERS_DRAWN) | (overlaps["partner"] == partner)]
    provenance = provenance.with_options(phrase=phrase)
    nodes = [lead(_links_in_words(neighbours, are_whole))]
    if len(drawn) < len(overlaps):
        nodes.append(note(f"The {len(drawn)} most alike are drawn."))
    links = charts.build_link_diagram(phrase, drawn, provenance)
    figures = [figure(links)]
    if neighbours.context:
        figures.append(
            figure(charts.build_context_diagram(contexts, provenance.with_options(partner=partner)))
        )
    nodes.append(row(*figures, style="charts"))
    if partner is not None:
        titles = {name: name for name in drawn["partner"]}
        nodes.append(options("Compare with", "partner", titles, partner))
        nodes += _overlap_with(partner, neighbours, are_whole)
    return nodes


def _links_in_words(neighbours: Neighbourhood, are_whole: bool) -> str:
    unit = "word" if are_whole else "verb"
    sizes = join_names(
        f"{format_count(len(words), unit)} {side} it" for side, words in neighbours.context.items()
    )
    links = format_count(neighbours.overlaps["linked"].sum(), "generative link")
    if not are_whole:
        links += " among the saved nodes"
        if not neighbours.context:
            return f"“{neighbours.phrase}” has {links}. Its neighbouring words were not saved."
    return f"“{neighbours.phrase}” has {sizes or 'no neighbours that count'}, and {links}."


def _overlap_with(partner: str, neighbours: Neighbourhood, are_whole: bool) -> list[Node]:
    overlaps = neighbours.overlaps
    pair = overlaps[overlaps["partner"] == partner].iloc[0]
    linked = "linked" if pair["linked"] else "not linked"
    verdict = f"overlap by {pair['overlap']:.4g}, so they are {linked}."
    nodes = [lead(f"“{neighbours.phrase}” and “{partner}” {verdict}")]
    units = "Words" if are_whole else "Verbs"
    for side, words in neighbours.shared_with(partner).items():
        text = f"{units} {side} both ({len(words)}): {join_names(words, WORDS_LISTED) or 'none'}."
        if not are_whole:
            text += " The overlap counts all words, but saved results can name only the verbs."
        nodes.append(node("p", text))
    return nodes


def _pieces(selection: Selection, neighbours: Neighbourhood) -> list[Node]:
    phrase = neighbours.phrase
    sizes = []
    examples = []
    for group, rows in neighbours.pieces.groupby("kind"):
        kind = str(group)
        sizes.append(
            format_count(len(rows), "generated utterance" if kind == "generated" else kind)
        )
        shortest = [(text, "") for text in rows["utterance"].head(PIECES_LISTED)]
        examples.append(measures.example_links(f"{kind.capitalize()}s, shortest first", shortest))
    said = join_names(sizes)
    if selection.results.utterance_source.has_full_utterances:
        text = f"Before any defaulting, the model says {said} that start with “{phrase}”."
    else:
        text = (
            f"Only pairs of words were saved. Of the pairs that start with “{phrase}”, the "
            f"model says {said} before any defaulting. Its other utterances are not counted here."
        )
    return [lead(text), row(*examples)]


def _growing(selection: Selection) -> str:
    setting = selection.asked.first_seed_setting
    rule = selection.asked.rule
    text = selection.address.get("sentences", "he can go home" if rule.others else "she likes cats")
    times = "once in each pass" if rule.in_passes else f"{INPUT_REPETITION_COUNT} times over"
    prompt = f"Sentences, one a line. The model hears them in turn, {times}."
    box = text_field(prompt, "sentences", text, lines=3, step=None)
    start = heading("Watch a network grow"), box
    try:
        pieces = trace_network_growth(setting, text)
    except MosaicError as error:
        return pack(*start, warning(str(error)))
    if pieces.empty:
        return pack(*start, explained("This rule has no network to draw."))
    steps = sorted(set(pieces["learned"].tolist()))
    stops = [str(step) for step in steps]
    asked_step = selection.address.number("step", default=steps[0], most=MOST_STEPS)
    shown_step = max((step for step in steps if step <= asked_step), default=steps[0])
    label = "Pass" if rule.in_passes else "Sentences heard"
    by_step = {"step": len(steps)}
    return pack(
        *start,
        row(
            slider(
                label, "step", stops, build_lookup(by_step, stops), "How far the learning has gone."
            ),
            style="sliders",
        ),
        note("Each line is a node. The slider stops only where the model learns something new."),
        rule.anchored and note(ANCHORING),
        not setting.includes_questions and note("It does not hear lines that end in ?."),
        build_lookup(by_step, [_grown(pieces, step, setting) for step in steps]),
        controls={"step": (stops, str(shown_step))},
    )


def _grown(pieces: pd.DataFrame, step: int, setting: Setting) -> Node:
    """The nodes learned by a step, as an outline in which the newest are marked."""
    known = pieces[pieces["learned"] <= step]

    def below(parent: str) -> Node | None:
        rows = known.loc[known["parent"] == parent, ["piece", "learned"]].to_numpy()
        items = [
            node("li", node("mark" if learned == step else "span", piece), below(piece))
            for piece, learned in rows
        ]
        return node("ul", *items) if items else None

    sentences = []
    newest = known[known["learned"] == step]
    for heard, new_pieces in newest.groupby("heard", sort=False)["piece"]:
        quoted = join_names(f"“{piece}”" for piece in new_pieces)
        sentences.append(f"It has just heard “{heard}”, and learned {quoted}.")
    if setting.rule.is_stochastic:
        sentences.append(f"This is seed {setting.seed}.")
    tree = node("div", node("i", "root"), below(""), style="tree")
    return node("div", node("p", " ".join(sentences)), tree)
