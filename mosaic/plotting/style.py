"""Colours, axes, markers and the layout that all charts share."""

import html
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import xarray as xr

from mosaic.analysis.provenance import Provenance, sanitize_file_name
from mosaic.plotting.live import GridValues, build_provenance_text, build_slider_lookup
from mosaic.stats import MIN_RELIABLE_COUNT

ChartSpec = dict[str, Any]

# Orange and blue are distinguishable with all common colour blindness, on white or black.
CHILD_COLOUR = "#D9730D"
MODEL_COLOUR = "#2B87D1"
PINNED_COLOUR = "#A05EC4"
RIVAL_COLOURS = ("#2E9E6B", "#8C6D4F", "#D1558F", "#B8A000", "#555B66")
NEUTRAL_COLOUR = "#868C96"
HOLLOW_MARKER_NOTE = f"A hollow point is shaky: it rests on under {MIN_RELIABLE_COUNT} utterances."
EXPORT_WIDTH_PX = 800
_EXPORT_LINE_LENGTH = 125  # characters of small text across an exported image
_CHARACTER_WIDTH_PX = 6.6


def to_rgba(colour: str, opacity: float) -> str:
    """Convert the `#RRGGBB` string `colour` to a CSS colour with `opacity`, from 0 to 1."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def escape_text(text: str, max_length: int | None = None) -> str:
    """Truncate `text` to `max_length`, and escape Plotly's markup and template syntax."""
    if max_length and len(text) > max_length:
        text = text[: max_length - 1] + "…"
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def wrap_text(text: str, width: int) -> str:
    """Wrap `text` at `width` characters, and return its escaped lines joined by `<br>`."""
    lines = []
    for paragraph in text.splitlines():
        lines += textwrap.wrap(paragraph, width, break_on_hyphens=False)
    return "<br>".join(map(escape_text, lines))


def build_axis(title: str, **overrides: Any) -> ChartSpec:
    return {
        "title": {"text": title, "standoff": 10},
        "gridcolor": to_rgba(NEUTRAL_COLOUR, 0.25),
        "ticklabelstandoff": 5,
        "ticklabeloverflow": "allow",  # avoids measuring each label on every slider step
        "fixedrange": True,
        "automargin": False,
        "showgrid": False,
        "zeroline": False,
        **overrides,
    }


def build_percent_axis(title: str, axis_max: Any = 1, **overrides: Any) -> ChartSpec:
    return (
        build_axis(title, tickformat=".1~%", range=[0, axis_max], showgrid=True, nticks=6)
        | overrides
    )


def get_axis_max(*proportions: xr.DataArray) -> float:
    """Return one axis maximum for `proportions` at all settings, so that sliders do not rescale."""
    max_proportion = max(float(proportion.fillna(0).max()) for proportion in proportions)
    with_headroom = 1.08 * max(0.02, max_proportion)
    return min(1.03, with_headroom)


def extend_axis_max(axis_max: float, proportions: xr.DataArray) -> Any:
    """Return `axis_max`, or a lookup that raises it in tenths where `proportions` exceed it."""
    if not (proportions > axis_max).any():
        return axis_max
    return build_slider_lookup(
        xr.where(proportions > axis_max, np.ceil(10 * proportions) / 10 + 0.03, axis_max)
    )


def build_row_layout(names: Iterable[str], width: int = 16) -> ChartSpec:
    """Return the y axis and left margin for one row per name, wrapped at `width` characters."""
    labels = [wrap_text(name[: 3 * width], width) for name in names]
    max_length = max(len(html.unescape(line)) for label in labels for line in label.split("<br>"))
    axis_range = [len(labels) - 0.5, -0.5]
    return {
        "yaxis": build_axis(
            "", tickvals=list(range(len(labels))), ticktext=labels, range=axis_range
        ),
        "margin": {"l": 18 + round(_CHARACTER_WIDTH_PX * max_length)},
    }


def build_grid_axis(title: str, grid_values: Sequence[str]) -> ChartSpec:
    """Return an axis that plots `grid_values` by index, because `off` has no numeric value.

    The ticks are sparse enough for a phone.
    """
    step = _get_tick_step(len(grid_values))
    last_index = len(grid_values) - 1
    # In a one-based grid, round values such as the tenth are at indices such as 9.
    first_tick = step - 1 if grid_values[0] in ("1", "2%") else 0
    inner_ticks = [index for index in range(first_tick, last_index - step // 2, step) if index > 0]
    ticks = [0, *inner_ticks, last_index]
    aliases = {str(index): value for index, value in enumerate(grid_values)}
    return build_axis(
        title, range=[-0.5, last_index + 0.5], tickvals=ticks, tickangle=0, labelalias=aliases
    )


def _get_tick_step(value_count: int) -> int:
    if value_count > 60:
        return 25
    if value_count > 55:
        return 15
    if value_count > 12:
        return 10
    return 1


def build_error_bars(
    value: xr.DataArray, low: xr.DataArray, high: xr.DataArray, dim: str, colour: str
) -> ChartSpec:
    """Return error bars from `low` to `high` along `dim`, hidden if all have zero length."""
    if not (high > low).any():
        return {"visible": False}
    return {
        "array": build_slider_lookup((high - value).clip(min=0), dim, decimals=3),
        "arrayminus": build_slider_lookup((value - low).clip(min=0), dim, decimals=3),
        "color": colour,
        "thickness": 1.5,
        "width": 3,
    }


def build_markers(
    colour: str, totals: xr.DataArray, dim: str, symbol: str = "circle", size: int = 9
) -> ChartSpec:
    """Return markers along `dim` that are hollow where `totals` is below `MIN_RELIABLE_COUNT`."""
    is_low_count = totals < MIN_RELIABLE_COUNT
    symbols = symbol
    if is_low_count.any():
        symbols = build_slider_lookup(xr.where(is_low_count, f"{symbol}-open", symbol), dim)
    return {"color": colour, "size": size, "symbol": symbols}


def build_vertical_line(x: Any, colour: str = NEUTRAL_COLOUR) -> ChartSpec:
    line = {"color": colour, "width": 1.5, "dash": "dot"}
    return {"type": "line", "yref": "paper", "x0": x, "x1": x, "y0": 0, "y1": 1, "line": line}


def build_chart(
    traces: Sequence[ChartSpec],
    title: str,
    note: str,
    provenance: Provenance,
    height: int,
    live_grids: GridValues | None = None,
    click: ChartSpec | None = None,
    margin: ChartSpec | None = None,
    click_targets: Sequence[ChartSpec] = (),
    legend_row_count: int = 1,
    **layout: Any,
) -> ChartSpec:
    """Assemble a chart specification.

    A page renders the title, note and provenance around the chart. An exported image includes them.

    Args:
        traces: Plotly traces, of type `scatter` by default.
        title: The heading, which also names the exported file.
        note: An explanation of the chart's symbols.
        provenance: The source of the caption, credit and file name.
        height: The height in pixels.
        live_grids: The grid values of the sliders that update the chart in the browser.
        click: For each parameter that a click sets, its `values` and their `x` or `y` coordinates.
        margin: Overrides of the default margins.
        click_targets: Points, each with the parameter values that a nearby click sets instead.
        legend_row_count: The number of legend rows to reserve space for.
        **layout: Further Plotly layout properties.
    """
    live_grids = live_grids or {}
    has_legend = any(trace.get("showlegend", True) for trace in traces)
    top_margin = 8 + 22 * legend_row_count if has_legend else 8
    # Automatic margins would make the browser render each chart three times.
    margins = {"l": 62, "r": 16, "t": top_margin, "b": 48, "autoexpand": False}
    margins |= margin or {}

    def build_file_name(provenance: Provenance) -> str:
        return provenance.build_file_name(title.lower().replace(" ", "-"))

    return {
        "title": title,
        "key": note,
        "click": click or {},
        "marks": list(click_targets),
        "file": build_provenance_text(provenance, live_grids, build_file_name, sanitize_file_name),
        "data": [{"type": "scatter"} | trace for trace in traces],
        "layout": {
            "height": height,
            "margin": margins,
            "showlegend": has_legend,
            "legend": _build_legend(),
            "hovermode": "closest",
            "dragmode": False,
            **layout,
        },
        "saved": _build_export_layout(title, note, provenance, live_grids, height, margins),
    }


def _build_legend() -> ChartSpec:
    return {
        "orientation": "h",
        "x": 1,
        "xanchor": "right",
        "y": 1,
        "yanchor": "bottom",
        "xref": "container",
        "itemclick": False,
        "itemdoubleclick": False,
    }


def _build_export_layout(
    title: str,
    note: str,
    provenance: Provenance,
    live_grids: GridValues,
    height: int,
    margins: ChartSpec,
) -> ChartSpec:
    """Return the layout overrides that add a header and a footnote to an exported image."""
    footnote = wrap_text(f"{note}\n{provenance.credit}", _EXPORT_LINE_LENGTH)
    header_height = 52 + 15 * _count_lines(_format_caption(provenance))
    footer_height = 14 + 14 * _count_lines(footnote)
    caption = build_provenance_text(provenance, live_grids, _format_caption)
    return {
        "title": {
            "text": escape_text(title),
            "subtitle": {"text": caption, "font": {"size": 11}},
            "x": 0,
            "y": 1,
            "yanchor": "top",
            "yref": "container",
            "pad": {"l": 8, "t": 18},
        },
        "annotations": [_build_footnote(footnote, margins)],
        "margin": margins | {"t": margins["t"] + header_height, "b": margins["b"] + footer_height},
        "width": EXPORT_WIDTH_PX,
        "height": height + header_height + footer_height,
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "font": {"color": "#222222"},
    }


def _build_footnote(text: str, margins: ChartSpec) -> ChartSpec:
    return {
        "text": text,
        "showarrow": False,
        "font": {"size": 10},
        "align": "left",
        "xref": "paper",
        "x": 0,
        "xanchor": "left",
        "xshift": 8 - margins["l"],
        "yref": "paper",
        "y": 0,
        "yanchor": "top",
        "yshift": -margins["b"] - 4,
    }


def _format_caption(provenance: Provenance) -> str:
    return wrap_text(provenance.format_caption(), _EXPORT_LINE_LENGTH)


def _count_lines(text: str) -> int:
    return text.count("<br>") + 1
