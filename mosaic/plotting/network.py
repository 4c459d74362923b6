"""Diagrams of nodes and links. Each word has its own row, so labels do not overlap."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import pandas as pd

from mosaic.analysis.provenance import Provenance
from mosaic.plotting import style
from mosaic.plotting.style import MODEL_COLOUR, NEUTRAL_COLOUR, ChartSpec

Point = tuple[float, float]
Contexts = Mapping[str, Mapping[str, set[str]]]
"""The context words of each node, by node name and then by side."""
ROW_HEIGHT_PX = 26
MAX_SHARED_WORD_COUNT = 8
MAX_UNSHARED_WORD_COUNT = 2
MIN_ROW_COUNT = 6


class WordColumn(NamedTuple):
    """The `words` drawn on one `side` of the nodes, and those `shared` by all the nodes."""

    side: str
    words: list[str]
    shared: set[str]


def build_link_diagram(phrase: str, overlaps: pd.DataFrame, provenance: Provenance) -> ChartSpec:
    """Return a diagram of the partners in `overlaps`, with an edge from `phrase` to linked ones."""
    partners = overlaps["partner"].tolist()
    linked = overlaps["linked"].tolist()
    centre = 0.3, (len(partners) - 1) / 2
    positions = [(0.55, row) for row in range(len(partners))]
    names = [
        f"{style.escape_text(partner, 14)} · {overlap:.4g}"
        for partner, overlap in zip(partners, overlaps["overlap"].round(3), strict=True)
    ]
    colours = [MODEL_COLOUR if is_linked else NEUTRAL_COLOUR for is_linked in linked]
    symbols = ["circle" if is_linked else "circle-open" for is_linked in linked]
    edges = [
        (centre, position)
        for position, is_linked in zip(positions, linked, strict=True)
        if is_linked
    ]
    traces = [
        _build_edge_trace(edges, MODEL_COLOUR),
        _build_node_trace(
            [centre],
            [style.wrap_text(phrase, 10)],
            "middle left",
            {"color": MODEL_COLOUR, "size": 16},
        ),
        _build_node_trace(positions, names, "middle right", {"color": colours, "symbol": symbols}),
    ]
    note = "Each number is an overlap. A line is a generative link."
    click = {"partner": {"y": list(range(len(partners))), "values": partners}} if partners else None
    return _build_diagram(
        traces, "Generative links and overlaps", note, provenance, len(partners), click
    )


def build_context_diagram(contexts: Contexts, provenance: Provenance) -> ChartSpec:
    """Return a diagram of the one or two nodes in `contexts`, with shared words in blue."""
    sides = {side for context in contexts.values() for side in context}
    columns = [_select_column_words(contexts, side) for side in sorted(sides)]
    row_count = max([MIN_ROW_COUNT, *(len(column.words) for column in columns)])
    if "before" in sides:
        title = "Words on both sides"
        x = 0.5
        label_positions = ["top center", "bottom center"]
    else:
        title = "Test links"
        x = 0.3
        label_positions = ["middle left", "middle left"]
    y_fractions = [0.2, 0.8] if len(contexts) > 1 else [0.5]  # of the diagram's height
    nodes = {
        name: (x, (row_count - 1) * y_fraction)
        for name, y_fraction in zip(contexts, y_fractions, strict=True)
    }
    traces = []
    for column in columns:
        traces += _build_column_traces(column, contexts, nodes, row_count)
    labels = [f"<b>{style.wrap_text(name, 10)}</b>" for name in nodes]
    traces.append(
        _build_node_trace(
            nodes.values(), labels, label_positions, {"color": MODEL_COLOUR, "size": 16}
        )
    )
    note = "These are a few of the neighbouring words. Blue lines go to those that both have."
    return _build_diagram(traces, title, note, provenance, row_count)


def _select_column_words(contexts: Contexts, side: str) -> WordColumn:
    """Return the words for `side`: shared ones in the middle, and each node's own at its end."""
    neighbours = [context.get(side, set()) for context in contexts.values()]
    shared = set.intersection(*neighbours)
    above, *below = (sorted(words - shared)[:MAX_UNSHARED_WORD_COUNT] for words in neighbours)
    return WordColumn(
        side, [*above, *sorted(shared)[:MAX_SHARED_WORD_COUNT], *chain(*below)], shared
    )


def _build_column_traces(
    column: WordColumn, contexts: Contexts, nodes: Mapping[str, Point], row_count: int
) -> list[ChartSpec]:
    """Return traces for the words in `column`, with an edge from each node that has the word."""
    is_left = column.side == "before"
    x = 0.27 if is_left else 0.73
    label_position = "middle left" if is_left else "middle right"
    first_row = (row_count - len(column.words)) / 2
    positions = {word: (x, first_row + row) for row, word in enumerate(column.words)}

    def build_traces(words: list[str], colour: str) -> list[ChartSpec]:
        edges = []
        for word in words:
            for name, context in contexts.items():
                if word in context.get(column.side, ()):
                    edges.append((nodes[name], positions[word]))
        labels = [style.escape_text(word, 11) for word in words]
        node_trace = _build_node_trace(
            [positions[word] for word in words], labels, label_position, {"color": colour}
        )
        return [_build_edge_trace(edges, colour), node_trace]

    shared = [word for word in column.words if word in column.shared]
    unshared = [word for word in column.words if word not in column.shared]
    return build_traces(unshared, NEUTRAL_COLOUR) + build_traces(shared, MODEL_COLOUR)


def _build_edge_trace(paths: Iterable[Sequence[Point]], colour: str) -> ChartSpec:
    gap = None, None  # Plotly breaks a line at a null point
    points = [point for path in paths for point in (*path, gap)]
    return {
        "mode": "lines",
        "x": [x for x, _ in points],
        "y": [y for _, y in points],
        "line": {"color": colour, "width": 1.2},
    }


def _build_node_trace(
    positions: Iterable[Point], names: list[str], label_position: str | list[str], marker: ChartSpec
) -> ChartSpec:
    points = list(positions)
    return {
        "mode": "markers+text",
        "x": [x for x, _ in points],
        "y": [y for _, y in points],
        "text": names,
        "textposition": label_position,
        "textfont": {"size": 13},
        "marker": {"size": 10} | marker,
        "cliponaxis": False,
    }


def _build_diagram(
    traces: list[ChartSpec],
    title: str,
    note: str,
    provenance: Provenance,
    row_count: int,
    click: ChartSpec | None = None,
) -> ChartSpec:
    hidden_axis = {"visible": False, "fixedrange": True}
    return style.build_chart(
        [{"showlegend": False, "hoverinfo": "skip"} | trace for trace in traces],
        title,
        note,
        provenance,
        20 + ROW_HEIGHT_PX * max(row_count, 3),
        click=click,
        margin={"l": 10, "r": 10, "b": 10},
        xaxis=hidden_axis | {"range": [0, 1]},
        yaxis=hidden_axis | {"range": [max(row_count, 1) - 0.4, -0.6]},
    )
