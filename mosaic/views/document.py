"""The pieces that a page is made of. `browser/page.js` draws them, and text stays text."""

import base64
import gzip
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from mosaic.analysis.provenance import Provenance
from mosaic.arrays import Array
from mosaic.csv_output import to_csv
from mosaic.plotting.live import build_slider_lookup
from mosaic.plotting.style import ChartSpec
from mosaic.stats import MIN_RELIABLE_COUNT
from mosaic.views.glossary import GLOSSARY, TERM, term_of

Node = dict[str, Any]
Position = tuple[Sequence[str], str] | tuple[Sequence[str], str, str]
"""A slider's stops, the one that it is at, and perhaps the one that it is at by default."""
Columns = Mapping[str, tuple[str, str]]
"""Each column's title and number format."""
TOTAL = "total"
"""The format of a count that shares rest on: a small one is marked as shaky."""
_MOST_NARROW_COLUMNS = 4


class Download(NamedTuple):
    label: str
    make: Callable[[], tuple[str, bytes]]
    """Gives the file's name and contents. It is called only when the file is asked for."""
    leaves_out: str = ""
    """What the file lacks of the view. The page says it beside the button."""


@dataclass
class View:
    parts: list[str] = field(default_factory=list)
    """Packed, in order. The browser is not sent a part again while it stays the same."""
    downloads: dict[str, Download] = field(default_factory=dict)
    """A download has the same key at every setting, since its button may outlast its view."""
    commands: list[str] = field(default_factory=list)
    """Those that give the same figures."""
    notes: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)


def pack(*nodes: Any, controls: Mapping[str, Position] | None = None) -> str:
    """`controls` gives the position of each parameter that look-ups go by."""
    write = partial(json.dumps, allow_nan=False, separators=(",", ":"))
    content = write(nodes)
    follows_sliders = '"$by"' in content
    text = (
        f'{{"nodes":{content},"controls":{write(controls or {})},"live":{write(follows_sliders)}}}'
    )
    # With no time in it, the same nodes always pack to the same text.
    compressed = gzip.compress(text.encode(), compresslevel=4, mtime=0)
    return base64.b64encode(compressed).decode()


def node(tag: str, *children: Any, style: str = "", **more: Any) -> Node:
    """A child is a node, text, or a look-up of either. `go` changes the address on a click."""
    return {"tag": tag, "class": style, "children": [child for child in children if child]} | more


def explained(text: str, style: str = "", tag: str = "p") -> Node:
    """Our own prose, in which the first use of each term shows its meaning."""
    parts: list[Node | str] = []
    seen = set()
    rest_starts = 0
    for match in TERM.finditer(text):
        term = term_of(match)
        if term not in seen:
            meaning = {"tabindex": "0", "aria-description": GLOSSARY[term]}
            parts.append(text[rest_starts : match.start()])
            parts.append(node("dfn", match.group(), attributes=meaning))
            seen.add(term)
            rest_starts = match.end()
    return node(tag, *parts, text[rest_starts:], style=style)


def note(text: str) -> Node:
    return explained(text, "note")


def lead(text: Any) -> Node:
    return node(
        "p", build_slider_lookup(text) if isinstance(text, xr.DataArray) else text, style="lead"
    )


def warning(*children: Any) -> Node:
    return node("p", *children, style="warning", attributes={"role": "status"})


def heading(text: Any) -> Node:
    return node("h2", text)


def row(*children: Any, style: str = "") -> Node:
    return node("div", *children, style=f"row {style}".strip())


def link(label: Any, page: str, style: str = "", /, **changes: Any) -> Node:
    return node("a", label, style=style, page=page, go=changes)


def outside_link(label: str, address: str) -> Node:
    return node("a", label, attributes={"href": address, "target": "_blank", "rel": "noreferrer"})


def figure(chart: ChartSpec, with_key: bool = True) -> Node:
    save = node(
        "button",
        "Save",
        style="quiet",
        saves=True,
        attributes={"aria-label": f"Save {chart['title']} as an image"},
    )
    plot = node(
        "div", style="plot", chart=chart, attributes={"role": "img", "aria-label": chart["title"]}
    )
    caption = node("figcaption", node("b", chart["title"]), save)
    return node("figure", caption, plot, with_key and note(chart["key"]))


def formatted(value: Any, form: str) -> Any:
    """Text for a number, or a look-up of it for an array."""
    if isinstance(value, xr.DataArray):
        return build_slider_lookup(
            value.copy(deep=False, data=_each_formatted(value.to_numpy(), form))
        )
    if isinstance(value, dict | list):
        return value
    return _as_text(value, form)


def _as_text(value: Any, form: str) -> str:
    if pd.isna(value):
        return "–"
    if form == TOTAL:
        return f"{value:,.0f} (shaky)" if 0 < value < MIN_RELIABLE_COUNT else f"{value:,.0f}"
    return format(value, form)


def _each_formatted(values: Array, form: str) -> Array:
    """Many settings have the same value, so each is written once."""
    places, distinct = pd.factorize(values.ravel(), use_na_sentinel=False)
    texts = np.array([_as_text(value, form) for value in distinct.tolist()], object)
    return texts[places].reshape(values.shape)


def table(rows: Iterable[Mapping[Any, Any]], columns: Columns, key: str = "") -> Node:
    """On a phone, each row becomes a card.

    `key` names a column that tells rows apart, so that a control in a row stays with that row.
    """

    def style_of(form: str) -> str:
        return "number" if form else ""

    def table_row(values: Mapping[Any, Any]) -> Node:
        cells = []
        for name, (title, form) in columns.items():
            text = formatted(values.get(name), form)
            cells.append(node("td", text, style=style_of(form), attributes={"data-title": title}))
        return node("tr", *cells, key=values.get(key))

    titles = (explained(title, style_of(form), "th") for title, form in columns.values())
    head = node("thead", node("tr", *titles))
    body = node("tbody", *map(table_row, rows))
    style = "table wide" if len(columns) > _MOST_NARROW_COLUMNS else "table"
    return node("div", node("table", head, body), style=style)


def csv_download(
    label: str, key: str, make: Callable[[], pd.DataFrame], what: str = ""
) -> dict[str, Download]:
    """The file's name and its `setting:` columns come from the table, so they are its own."""

    def file() -> tuple[str, bytes]:
        table = make()
        provenance = Provenance.from_table(table)
        return f"{provenance.build_file_name(what or key)}.csv", csv_bytes(table, provenance)

    return {key: Download(label, file)}


def csv_bytes(table: pd.DataFrame, provenance: Provenance) -> bytes:
    # The byte-order mark tells Excel that this is UTF-8.
    return to_csv(table, provenance.to_columns()).encode("utf-8-sig")
