"""The controls. `browser/controls.js` has each write the address or the browser's storage."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from mosaic.views.address import Address
from mosaic.views.document import Node, node, note, row, table

Changes = Mapping[str, str | None]
"""To the address. None removes a parameter."""
LONGEST_FREE_TEXT = 500
LONGEST_CHECKED_TEXT = 2000
ROWS_A_PAGE = 50


def button(label: str, **changes: Any) -> Node:
    """Changes some parameters of the address; None removes one."""
    go = {name.replace("_", "-"): value for name, value in changes.items()}
    return node("button", label, key=label, go=go)


def options(label: str, key: str, titles: Mapping[str, str], chosen: str, **also: None) -> Node:
    """A row of buttons, one of which is pressed. `also` names parameters that a click removes."""
    buttons = (
        button(title, **{key: value}, **also)
        | {"option": {"key": key, "value": value, "drawn": chosen}}
        for value, title in titles.items()
    )
    group = {"role": "group", "aria-label": label}
    return node("div", node("span", label), *buttons, style="options", key=key, attributes=group)


def switch(label: str, key: str, drawn: str, off: str, usual: str) -> Node:
    """Turns a parameter off, and on again at the value that it had."""
    states = {"key": key, "drawn": drawn, "off": off, "usual": usual}
    return node("button", label, key=key, switches=states)


def select(
    label: str,
    key: str,
    titles: Mapping[str, str],
    chosen: str,
    help: str = "",
    also: Mapping[str, Changes] | None = None,
    **more: Any,
) -> Node:
    """A box of options. `also` gives, for any option, more changes that go with it."""
    box = select_box(label, titles, chosen, also, **({"field": key} | more))
    return _labelled(label, key, box, help)


def select_box(
    label: str,
    titles: Mapping[str, str],
    chosen: str,
    also: Mapping[str, Changes] | None = None,
    **more: Any,
) -> Node:
    also = also or {}
    offered = (
        node("option", title, attributes={"value": value}, also=also.get(value))
        for value, title in titles.items()
    )
    return node("select", *offered, value=chosen, attributes={"aria-label": label}, **more)


def text_field(label: str, key: str, value: str, lines: int = 1, **also: None) -> Node:
    """For any text, which takes effect as it is typed. `also` names parameters that it removes."""
    limits = {"maxlength": str(LONGEST_FREE_TEXT)}
    if lines > 1:
        box = node("textarea", attributes=limits | {"rows": str(lines), "aria-label": label})
    else:
        box = node("input", attributes=limits | {"type": "text", "aria-label": label})
    removed = {name.replace("_", "-"): None for name in also}
    typing = {"typed": True, "followsTyping": True}
    return _labelled(label, key, box | typing | {"value": value, "field": key, "also": removed})


def checked_field(
    label: str, key: str, value: str, address: Address, hint: str = "", **more: Any
) -> Node:
    """For text that may be refused. The reason shows below it, and the last good value stands."""
    limits = {"type": "text", "maxlength": str(LONGEST_CHECKED_TEXT)}
    attributes = limits | {"placeholder": hint, "aria-label": label}
    box = node("input", attributes=attributes, typed=True, checked=True, field=key) | more
    reason = address.mistyped(key)
    if not reason:
        return _labelled(label, key, box | {"value": value})
    field = _labelled(label, key, box | {"value": address.get(key)})
    text = f"{reason[0].upper()}{reason[1:]}. The last good value still applies."
    field["children"].append(node("span", text, style="refusal", attributes={"role": "alert"}))
    return field


def file_field(label: str, purpose: str, **attributes: str) -> Node:
    box = node("input", attributes={"type": "file"} | attributes, uploads=purpose)
    return _labelled(label, label, box)


def slider(
    label: str, key: str, stops: Sequence[str], readout: Any, help: str, *buttons: Node
) -> Node:
    limits = {"type": "range", "min": "0", "max": str(len(stops) - 1), "aria-label": label}
    track = node("input", attributes=limits, slider=key)
    top = node("div", _term(label, help), node("output", readout), *buttons)
    return node("div", top, track, style="slider", key=key)


def rows_in_view(rows: pd.DataFrame, address: Address) -> tuple[pd.DataFrame, Node | None]:
    """The rows of a long table that the address asks for, and the buttons that turn its pages."""
    last_start = max(len(rows) - 1, 0) // ROWS_A_PAGE * ROWS_A_PAGE
    start = min(address.number("from-row", default=0, most=10**9), last_start)
    shown = rows.iloc[start : start + ROWS_A_PAGE]
    if len(shown) == len(rows):
        return shown, None
    turns = [note(f"Rows {start + 1:,} to {start + len(shown):,} of {len(rows):,}")]
    if start:
        turns.append(button("Earlier rows", from_row=str(max(start - ROWS_A_PAGE, 0))))
    if start < last_start:
        turns.append(button("Later rows", from_row=str(start + ROWS_A_PAGE)))
    return shown, row(*turns, style="buttons")


def plain_table(rows: pd.DataFrame) -> Node:
    """Under its own column names."""
    formats = {"i": ",", "f": ",.4g"}  # by NumPy's letters for integers and floats
    columns = {}
    for name in rows.columns:
        title = name[0].upper() + name[1:].replace("_", " ")
        columns[name] = (title, formats.get(rows[name].dtype.kind, ""))
    return table(rows.to_dict("records"), columns)


def _labelled(label: str, key: str, box: Node, help: str = "") -> Node:
    title = node("span", _term(label, help) if help else label)
    # A tap on a term must show its meaning, where a label would open its box.
    return node("div" if help else "label", title, box, style="field", key=key)


def _term(label: str, meaning: str) -> Node:
    return node("dfn", label, attributes={"tabindex": "0", "aria-description": meaning})
