"""Explain: how does the model come by an utterance?"""

from functools import partial

from mosaic.analysis.explanation import Explanation, explain
from mosaic.analysis.provenance import Provenance
from mosaic.coding.schemes import FINITENESS, PAPER
from mosaic.errors import MosaicError
from mosaic.formatting import lowercase_first
from mosaic.results import Results
from mosaic.views import frame, measures
from mosaic.views.command_lines import build_command
from mosaic.views.controls import text_field
from mosaic.views.document import (
    Node,
    View,
    csv_download,
    explained,
    heading,
    node,
    note,
    pack,
    table,
    warning,
)
from mosaic.views.selection import Selection

VERDICTS = {
    "rote": "says {}, by rote",
    "generated": "says {}, by generation",
    None: "cannot say {}",
}
KNOWN = "knows {}, but does not say it"
THEORY = {
    "predicted": "Wexler's theory predicts this error.",
    "ruled out": "Wexler's theory rules this error out.",
}
TERMS = [
    "rote",
    "generated",
    "node",
    "generative link",
    "overlap",
    "threshold",
    "ending",
    "join",
    "anchored",
    "defaulting",
]


def view(selection: Selection) -> View:
    results = selection.results
    text = selection.address.get("utterance", _usual_utterance(results))
    box = text_field("Utterance", "utterance", text)
    try:
        explanation = explain(results, text, selection.setting)
    except MosaicError as error:
        return View([frame.slider_part(selection), pack(box, warning(str(error)))])
    provenance = Provenance.from_results(results, explanation.setting)
    nodes = _answer(explanation, results, "it")
    if opening := explanation.opening:
        nodes += _answer(opening, results, f"its opening, “{opening.utterance}”")
    nodes += [frame.caption(provenance), *_category(explanation, results)]
    if explanation.child:
        nodes += [heading("The child"), explained(explanation.child)]
    lack = measures.needs_transcripts(
        selection, "Longer utterances, and the input that taught each, need transcripts."
    )
    page = node("section", *nodes, lack, style="on-release")
    lessons = partial(explanation.tabulate_learning_events, results)
    downloads = csv_download("Download what taught it", "lessons", lessons)
    return View(
        parts=[frame.slider_part(selection), pack(box, page)],
        downloads=downloads if explanation.lessons else {},
        commands=[build_command(selection, "explain", provenance, text)],
        notes=[provenance.credit],
        terms=TERMS,
    )


def _usual_utterance(results: Results) -> str:
    scheme = results.scheme
    if not results.vocabulary.subjects:
        return next(iter(scheme.first_words), "")
    if results.scheme_name in (PAPER, FINITENESS):
        return "her does"
    return scheme.categories[scheme.get_member_categories(scheme.headline)[-1]].example


def _category(explanation: Explanation, results: Results) -> list[Node]:
    title = "Category"
    text = explanation.reason
    if explanation.category:
        title += f": {lowercase_first(results.scheme.get_label(explanation.category))}"
        if category := results.scheme.categories.get(explanation.category):
            text += f" {THEORY.get(category.wexler, '')} {category.why}"
    return [heading(title), explained(text)]


def _answer(explanation: Explanation, results: Results, what: str) -> list[Node]:
    if not explanation.answered:
        return [node("p", *explanation.story)]
    is_only_known = explanation.is_known and not explanation.route
    verdict = KNOWN if is_only_known else VERDICTS[explanation.route]
    nodes = [heading(f"The model {verdict.format(what)}".replace("”,", "”"))]
    if explanation.path:
        nodes.append(_drawn(explanation))
    lines = explanation.story + explanation.limits
    nodes.append(node("ul", *(explained(line, tag="li") for line in lines)))
    if explanation.lessons:
        lessons = explanation.tabulate_learning_events(results)
        columns = {name: (name.capitalize(), "") for name in lessons.columns}
        nodes.append(table(lessons.to_dict("records"), columns))
    return nodes


def _drawn(explanation: Explanation) -> Node:
    """The nodes that it goes through, and each link or join between them."""
    pieces = []
    for step in explanation.path:
        if step.edge_label:
            pieces.append(node("div", node("small", step.edge_label), style="crossing"))
        style = "step" if step.is_said else "step silent"
        pieces.append(node("div", node("b", step.words), node("small", step.role), style=style))
    key = "It says the words in the filled nodes."
    if not explanation.route:
        key = "It would say the words in the filled nodes, but at this setting the path is closed."
    path = node("div", *pieces, style="path" if explanation.route else "path closed")
    return node("figure", path, note(key), attributes={"aria-label": "The path to it"})
