"""What every page has around its own figures: the navigation, the sliders and the foot."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from mosaic.analysis.provenance import Provenance
from mosaic.model import MATCH, Parameter
from mosaic.model.network import AMOUNT
from mosaic.plotting.live import GridValues, build_lookup, build_provenance_text
from mosaic.views.controls import button, slider
from mosaic.views.document import (
    Node,
    Position,
    View,
    explained,
    node,
    note,
    outside_link,
    pack,
    row,
)
from mosaic.views.glossary import GLOSSARY
from mosaic.views.pages import FIRST_PAGE, FIRST_PAGE_ALSO, PAGES
from mosaic.views.selection import Selection

LICENCE = "CC BY-NC-SA 3.0"
LICENCE_ADDRESS = "https://creativecommons.org/licenses/by-nc-sa/3.0/"
SYNTHETIC = "This is synthetic: no real child or adult said any of it."


def top(name: str) -> str:
    def tab(other: str) -> Node:
        addresses = [other, *FIRST_PAGE_ALSO] if other == FIRST_PAGE else [other]
        return node("a", PAGES[other].title, page=other, go={}, tab=addresses)

    groups = groupby(PAGES, key=lambda page: PAGES[page].group)
    tabs = (
        node("div", node("small", group), node("div", *map(tab, names))) for group, names in groups
    )
    return pack(node("nav", *tabs, attributes={"aria-label": "Pages"}), *title(name))


def title(name: str) -> list[Node]:
    page = PAGES[name]
    return [node("h1", page.question), explained(page.guide, "guide")]


def sliders(
    selection: Selection, *buttons: Node, can_match: bool = True, of_one_child: bool = True
) -> Node:
    """The rule's two sliders. For one child, each exposure says what it comes to for that child."""
    rule = selection.setting.rule
    amounts = _what_exposures_come_to(selection, can_match) if of_one_child else []
    actions = []
    if selection.live:
        actions.append(node("button", "Play", plays=rule.exposure.key))
    if can_match and rule.in_passes:
        actions.append(_match_button(selection))
    return row(
        one_slider(rule.strictness),
        one_slider(rule.exposure, amounts, *actions),
        buttons and node("div", *buttons, style="pin"),
        style="sliders",
    )


def _what_exposures_come_to(selection: Selection, with_childs_mlu: bool) -> list[str]:
    setting = selection.setting
    results = selection.results
    if setting.rule.in_passes:
        child_mlu = results.get_period(selection.period).mlu
        beside = f", child's {child_mlu:.2f}" if child_mlu and with_childs_mlu else ""
        return [f"type-based MLU {mlu:.2f}{beside}" for mlu in results.get_model_mlu(setting)]
    if setting.rule.exposure is AMOUNT:
        return [
            f"{heard:,} utterances"
            for heard in AMOUNT.get_grid_positions(results.get_input_size(setting))
        ]
    return []


def _match_button(selection: Selection) -> Node:
    setting = replace(selection.setting, exposure=MATCH)
    if selection.offline is not None:  # no server will work it out
        setting = selection.results.resolve_exposure(setting, selection.period)
    return button("Match the child", **{setting.rule.exposure.key: setting.exposure})


def one_slider(parameter: Parameter, remarks: Sequence[str] = (), *buttons: Node) -> Node:
    stops = parameter.stops
    texts = list(stops)
    if remarks:
        texts = [f"{stop} ({remark})" for stop, remark in zip(stops, remarks, strict=True)]
    readout = build_lookup({parameter.key: len(stops)}, texts)
    return slider(parameter.label, parameter.key, stops, readout, parameter.help, *buttons)


def positions(selection: Selection) -> dict[str, Position]:
    setting = selection.setting
    strictness, exposure = setting.rule.swept_parameters
    return {
        strictness.key: (strictness.stops, setting.strictness, strictness.default),
        exposure.key: (exposure.stops, setting.exposure, exposure.default),
    }


def slider_part(
    selection: Selection, *buttons: Node, can_match: bool = True, of_one_child: bool = True
) -> str:
    both = sliders(selection, *buttons, can_match=can_match, of_one_child=of_one_child)
    return pack(both, controls=positions(selection))


def caption(provenance: Provenance, live: GridValues | None = None) -> Node:
    """Whose figures these are and what made them, with anything that a reader must know of that."""
    text = build_provenance_text(provenance, live or {}, _caption_on_one_line)
    badge = node("b", SYNTHETIC + " ", style="badge") if provenance.synthetic else None
    return node("p", text, badge, " ".join(provenance.notes), style="note caption")


def _caption_on_one_line(provenance: Provenance) -> str:
    return provenance.format_caption().replace("\n", "; ") + ". "


def credit(text: str) -> Node:
    """The licence's name becomes a link, in place of its address."""
    first, *rest = text.replace(f"{LICENCE} ({LICENCE_ADDRESS})", LICENCE).split(LICENCE)
    parts: list[Node | str] = [first]
    for after_licence in rest:
        parts += [outside_link(LICENCE, LICENCE_ADDRESS), after_licence]
    return node("p", *parts, style="note")


def terms(names: Iterable[str], open: bool = False) -> Node:
    entries = []
    for name in names:
        entries += [node("dt", name), node("dd", GLOSSARY[name])]
    summary = node("summary", "What the terms mean")
    return node("details", summary, node("dl", *entries), attributes={"open": ""} if open else {})


def foot(view: View, link: Node | None = None) -> str:
    buttons = (
        node("button", download.label, key=name, asks={"download": name, "label": download.label})
        for name, download in view.downloads.items()
    )
    nodes = [row(*buttons, style="buttons")]
    for download in view.downloads.values():
        if download.leaves_out:
            nodes.append(note(download.leaves_out))
    if link:
        nodes.append(link)
    if view.commands:
        nodes.append(node("p", "The same from the command line:", style="note"))
        nodes.append(node("pre", "\n".join(view.commands), style="on-release"))
    if view.terms:
        nodes.append(terms(view.terms))
    distinct_notes = dict.fromkeys(view.notes)
    nodes += [credit(text) for text in distinct_notes if text]
    return pack(node("footer", *nodes))


def link_with_choices(selection: Selection) -> Node | None:
    """The address lacks the choices that the browser keeps, so a link for others must add them."""
    options = selection.choices.to_options()
    if options.keys() <= selection.address.parameters.keys():
        return None
    link = node("a", "this link", go=options)
    text = f"Your choices for {selection.child} are kept in this browser. To share them, copy "
    return node("p", text, link, ".", style="note")
