"""Charts of one child and its model: proportions by category, and one category over a sweep."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import xarray as xr

from mosaic.analysis.provenance import Provenance
from mosaic.coding.scheme import Scheme
from mosaic.model import Parameter
from mosaic.plotting import style
from mosaic.plotting.live import GridValues, build_index_lookup, build_slider_lookup
from mosaic.plotting.style import (
    CHILD_COLOUR,
    MODEL_COLOUR,
    NEUTRAL_COLOUR,
    PINNED_COLOUR,
    RIVAL_COLOURS,
    ChartSpec,
)
from mosaic.stats import MIN_RELIABLE_COUNT

_NON_ROW_HEIGHT_PX = 74  # a bar chart's margins and legend


def build_bar_chart(
    proportions: xr.Dataset,
    scheme: Scheme,
    provenance: Provenance,
    live_grids: GridValues | None = None,
    selected_row: Any = None,
    pinned: xr.Dataset | None = None,
    rivals: Mapping[str, xr.Dataset] = frozendict(),
) -> ChartSpec:
    """Return grouped bars for the child, the model, and any `pinned` model and `rivals`.

    `proportions` is from `Counts.compute_proportions`. `selected_row` is the index of the category
    to highlight, or a lookup of one.
    """
    categories = proportions["category"].to_numpy().tolist()
    traces = [
        _build_bar_trace("Child", proportions, "child", CHILD_COLOUR),
        _build_bar_trace("Model", proportions, "model", MODEL_COLOUR),
    ]
    if pinned:
        traces.append(_build_bar_trace("Pinned", pinned, "model", PINNED_COLOUR))
    for (name, rival), colour in zip(rivals.items(), cycle(RIVAL_COLOURS)):
        if rival["rival"].notnull().any():
            label = style.escape_text(name, max_length=20)
            traces.append(_build_bar_trace(label, rival, "rival", colour) | {"name": label})
    height = max(270, _NON_ROW_HEIGHT_PX + max(30, 12 * len(traces)) * len(categories))
    row_height = (height - _NON_ROW_HEIGHT_PX) / len(categories)
    return style.build_chart(
        traces,
        "Model and child",
        "Whiskers are 95% intervals. The model's is for a sample of the child's size, or for its "
        "own output if that is smaller. "
        f"A hatched bar rests on under {MIN_RELIABLE_COUNT} utterances.",
        provenance,
        height,
        live_grids,
        click={"category": {"y": list(range(len(categories))), "values": categories}},
        xaxis=style.build_percent_axis(
            "Share in its context" if scheme.has_contexts() else "Share of utterances in scope"
        ),
        legend_row_count=(len(traces) + 2) // 3,
        shapes=[] if selected_row is None else [_build_row_highlight(selected_row, row_height)],
        **style.build_row_layout(map(scheme.get_label, categories), width=14),
    )


def _build_bar_trace(name: str, proportions: xr.Dataset, speaker: str, colour: str) -> ChartSpec:
    proportion = proportions[speaker]
    low = proportions[f"{speaker}_low"]
    high = proportions[f"{speaker}_high"]
    is_low_count = proportions[f"{speaker}_total"] < MIN_RELIABLE_COUNT
    is_all_low_count = is_low_count.all("category")
    legend_name, pattern = name, ""
    if is_all_low_count.any():
        legend_name = build_slider_lookup(xr.where(is_all_low_count, f"{name} (shaky)", name))
    if is_low_count.any():
        pattern = build_slider_lookup(xr.where(is_low_count, "/", ""), "category")
    counts = proportions[f"{speaker}_count"].round().astype(int)
    return {
        "type": "bar",
        "orientation": "h",
        "name": legend_name,
        "x": build_slider_lookup(proportion, "category"),
        "y": list(range(proportions.sizes["category"])),
        "customdata": build_slider_lookup(counts, "category"),
        "error_x": style.build_error_bars(proportion, low, high, "category", colour),
        "marker": {
            "color": style.to_rgba(colour, 0.55),  # translucent, so that error bars show
            "line": {"color": colour, "width": 1.2},
            "pattern": {"shape": pattern},
        },
        "hovertemplate": "%{x:.1%}: %{customdata:,} utterances",
    }


def _build_row_highlight(row: Any, row_height: float) -> ChartSpec:
    """Return a line of width `row_height`, which unlike a rectangle needs only one coordinate."""
    return {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "layer": "below",
        "line": {"color": style.to_rgba(NEUTRAL_COLOUR, 0.18), "width": row_height},
        "y0": row,
        "y1": row,
    }


def build_sweep_chart(
    proportions: xr.Dataset,
    parameter: Parameter,
    title: str,
    provenance: Provenance,
    live_grids: GridValues,
    pinned: xr.DataArray | None = None,
    pinned_value: str = "",
) -> ChartSpec:
    """Return a line chart of one category's proportion against `parameter`.

    `proportions` is from `Counts.compute_proportions`, over both swept parameters. `pinned` is the
    pinned model's proportion. If it has the dimension of `parameter`, `pinned_value` is its value.
    """
    is_low_count = proportions["model_total"] < MIN_RELIABLE_COUNT
    has_seed_range = bool((proportions["seed_high"] > proportions["seed_low"]).any())
    traces = [_build_child_line(proportions, parameter)]
    if pinned is not None:  # added first, so that the model's curve is drawn over it
        traces += _build_pinned_traces(pinned, parameter, pinned_value)
    model_y = build_slider_lookup(proportions["model"], parameter.key)
    traces.append(_build_line("Model", model_y, parameter, color=MODEL_COLOUR, width=2))
    if has_seed_range:
        traces += _build_seed_band(proportions, parameter)
    if (is_low_count & proportions["model"].notnull()).any():
        traces.append(_build_hollow_markers(proportions["model"].where(is_low_count), parameter))
    seed_note = "The blue band spans the seeds. " if has_seed_range else ""
    return style.build_chart(
        traces,
        f"{title}, by {parameter.key}",
        "The orange band is the child's 95% interval, and the dotted upright is the slider. "
        f"{seed_note}{style.HOLLOW_MARKER_NOTE}",
        provenance,
        270,
        live_grids,
        click={parameter.key: {"x": _get_grid_indices(parameter), "values": parameter.stops}},
        xaxis=style.build_grid_axis(parameter.label, parameter.stops),
        yaxis=style.build_percent_axis(
            "Share", _get_y_max(proportions, is_low_count, parameter, pinned)
        ),
        shapes=[
            style.build_vertical_line(build_index_lookup(parameter.key, parameter.stops)),
            _build_child_band(proportions),
        ],
    )


def _get_y_max(
    proportions: xr.Dataset,
    is_low_count: xr.DataArray,
    parameter: Parameter,
    pinned: xr.DataArray | None,
) -> Any:
    """Return the y-axis maximum. Low-count settings extend it only while one is selected."""
    model = proportions["model"]
    reliable = model if is_low_count.all() else model.where(~is_low_count)
    visible_proportions = [reliable, proportions["child_high"]]
    if pinned is not None:
        visible_proportions.append(pinned)
    axis_max = style.get_axis_max(*visible_proportions)
    required_max = model.where(model <= axis_max, model.max(parameter.key))
    return style.extend_axis_max(axis_max, required_max)


def _get_grid_indices(parameter: Parameter) -> list[int]:
    return list(range(len(parameter.stops)))


def _format_hover_template(parameter: Parameter) -> str:
    return parameter.key + " %{x}: %{y:.1%}"


def _build_line(name: str, y: Any, parameter: Parameter, **line_style: Any) -> ChartSpec:
    return {
        "mode": "lines",
        "name": name,
        "x": _get_grid_indices(parameter),
        "y": y,
        "line": line_style,
        "hovertemplate": _format_hover_template(parameter),
    }


def _build_child_line(proportions: xr.Dataset, parameter: Parameter) -> ChartSpec:
    proportion = build_slider_lookup(proportions["child"])
    return {
        "mode": "lines",
        "name": "Child",
        "x": [-1, len(parameter.stops)],  # past both ends of the axis
        "y": [proportion, proportion],
        "hoverinfo": "skip",
        "line": {"color": CHILD_COLOUR, "dash": "dash"},
    }


def _build_child_band(proportions: xr.Dataset) -> ChartSpec:
    return {
        "type": "rect",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": build_slider_lookup(proportions["child_low"].fillna(0)),
        "y1": build_slider_lookup(proportions["child_high"].fillna(0)),
        "layer": "below",
        "fillcolor": style.to_rgba(CHILD_COLOUR, 0.18),
        "line": {"width": 0},
    }


def _build_pinned_traces(
    proportion: xr.DataArray, parameter: Parameter, pinned_value: str
) -> list[ChartSpec]:
    """Return the pinned curve and its marker, or a flat line if its rule lacks `parameter`."""
    if parameter.key not in proportion.dims:
        y = [build_slider_lookup(proportion)] * len(parameter.stops)
        return [_build_line("Pinned", y, parameter, color=PINNED_COLOUR, dash="dot")]
    y = build_slider_lookup(proportion, parameter.key)
    line = _build_line("Pinned", y, parameter, color=style.to_rgba(PINNED_COLOUR, 0.45), width=6)
    pinned_index = parameter.stops.index(pinned_value)
    marker = {
        "mode": "markers",
        "name": "Pinned setting",
        "showlegend": False,
        "hovertemplate": _format_hover_template(parameter),
        "x": [pinned_index],
        "y": [build_slider_lookup(proportion[pinned_index])],
        "marker": {"color": PINNED_COLOUR, "size": 13},
    }
    return [line, marker]


def _build_seed_band(proportions: xr.Dataset, parameter: Parameter) -> list[ChartSpec]:
    edge = {
        "mode": "lines",
        "x": _get_grid_indices(parameter),
        "line": {"width": 0},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    low = build_slider_lookup(proportions["seed_low"], parameter.key)
    high = build_slider_lookup(proportions["seed_high"], parameter.key)
    return [
        edge | {"y": low},
        edge | {"y": high, "fill": "tonexty", "fillcolor": style.to_rgba(MODEL_COLOUR, 0.18)},
    ]


def _build_hollow_markers(low_count_proportions: xr.DataArray, parameter: Parameter) -> ChartSpec:
    return {
        "mode": "markers",
        "x": _get_grid_indices(parameter),
        "y": build_slider_lookup(low_count_proportions, parameter.key),
        "marker": {"color": MODEL_COLOUR, "size": 6, "symbol": "circle-open"},
        "showlegend": False,
        "hoverinfo": "skip",
    }
