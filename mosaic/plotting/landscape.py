"""The heat map of a measure over both swept parameters."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from mosaic.analysis.provenance import Provenance
from mosaic.coding.scheme import Scheme
from mosaic.model import Rule
from mosaic.plotting import style
from mosaic.plotting.live import build_slider_lookup
from mosaic.plotting.style import ChartSpec
from mosaic.stats import MIN_RELIABLE_COUNT


class ColourScale(NamedTuple):
    """A measure's title, its colour bar's label, and its d3 number format."""

    title: str
    unit: str
    format: str


COLOUR_SCALES = {
    "fit": ColourScale("Fit (lower is closer)", "points", ".1~f"),
    "coverage": ColourScale("Coverage", "share", ".1~%"),
    "output_size": ColourScale("Output size", "count", ",.0f"),
}
_POWER_OF_TEN_LABELS = ["1", "10", "100", "1k", "10k", "100k", "1M", "10M", "100M", "1G"]


def build_heat_map(
    surfaces: xr.Dataset,
    rule: Rule,
    scheme: Scheme,
    measure: str,
    provenance: Provenance,
    current_indices: tuple[Any, Any] | None,
    marked_settings: Mapping[str, tuple[str, str]] | None = None,
) -> ChartSpec:
    """Return a heat map of `measure` in `surfaces`, which is from `compute_surfaces`.

    `current_indices` has the strictness and exposure indices to ring, as numbers or lookups.
    `marked_settings` maps up to two legend names to their strictness and exposure grid values.
    """
    scale = COLOUR_SCALES.get(measure) or ColourScale(scheme.get_label(measure), "share", ".1~%")
    strictness, exposure = rule.swept_parameters
    marked_settings = marked_settings or {}
    traces = _build_cell_traces(surfaces, rule, measure, scale)
    for name, symbol in zip(marked_settings, ["x", "star"], strict=False):
        traces.append(_build_setting_marker(name, marked_settings[name], symbol, rule))
    # An index that follows a slider is a lookup, and a fixed index is an integer.
    is_live = current_indices is not None and isinstance(current_indices[0], dict)
    return style.build_chart(
        traces,
        scale.title,
        f"The ring is the current setting. A grey cell is shaky, with under {MIN_RELIABLE_COUNT} "
        "utterances, and in a blank one the model says nothing in scope.",
        provenance,
        400,
        live_grids={parameter.key: parameter.stops for parameter in rule.swept_parameters}
        if is_live
        else {},
        click={
            strictness.key: {"x": list(range(len(strictness.stops))), "values": strictness.stops},
            exposure.key: {"y": list(range(len(exposure.stops))), "values": exposure.stops},
        },
        margin={"r": 66, "t": 36},
        click_targets=[
            _build_click_target(setting_values, rule) for setting_values in marked_settings.values()
        ],
        xaxis=style.build_grid_axis(strictness.label, strictness.stops),
        yaxis=style.build_grid_axis(exposure.label, exposure.stops),
        shapes=_build_ring_shapes(*current_indices) if current_indices else [],
    )


def _build_cell_traces(
    surfaces: xr.Dataset, rule: Rule, measure: str, scale: ColourScale
) -> list[ChartSpec]:
    """Return the heat map trace, and a grey overlay if any cell has a low count."""
    strictness, exposure = rule.swept_parameters
    dims = exposure.key, strictness.key
    values = surfaces[measure]
    colours = values
    colour_bar = {
        "title": {"text": scale.unit},
        "tickformat": scale.format,
        "thickness": 12,
        "xpad": 2,
        "outlinewidth": 0,
    }
    if measure == "output_size":
        colours = xr.DataArray(np.log10(values.where(values > 0)))
        colour_bar |= {
            "tickvals": list(range(len(_POWER_OF_TEN_LABELS))),
            "ticktext": _POWER_OF_TEN_LABELS,
        }
    trace = {
        "type": "heatmap",
        "z": build_slider_lookup(colours, *dims),
        "customdata": build_slider_lookup(values, *dims),
        "colorscale": "Viridis",
        "reversescale": measure == "fit",
        "colorbar": colour_bar,
        "hovertemplate": f"{strictness.key} %{{x}}, {exposure.key} %{{y}}<br>"
        f"{scale.title}: %{{customdata:{scale.format}}}<extra></extra>",
        "hoverongaps": False,
        "showlegend": False,
    }
    is_low_count = (surfaces["output_size"] < MIN_RELIABLE_COUNT) & colours.notnull()
    if not is_low_count.any():
        return [trace]
    return [trace, _build_low_count_overlay(is_low_count, dims)]


def _build_low_count_overlay(is_low_count: xr.DataArray, dims: tuple[str, str]) -> ChartSpec:
    grey = "rgba(170,170,170,0.75)"
    return {
        "type": "heatmap",
        "z": build_slider_lookup(is_low_count.where(is_low_count), *dims),
        "showscale": False,
        "colorscale": [[0, grey], [1, grey]],
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _build_setting_marker(
    name: str, setting_values: tuple[str, str], symbol: str, rule: Rule
) -> ChartSpec:
    x, y = _get_grid_indices(setting_values, rule)
    outline = {"color": "black", "width": 1.5}
    return {
        "mode": "markers",
        "name": name,
        "cliponaxis": False,
        "hoverinfo": "skip",
        "x": [x],
        "y": [y],
        "marker": {"symbol": symbol, "size": 13, "color": "white", "line": outline},
    }


def _build_click_target(setting_values: tuple[str, str], rule: Rule) -> ChartSpec:
    x, y = _get_grid_indices(setting_values, rule)
    changes = {
        parameter.key: value
        for parameter, value in zip(rule.swept_parameters, setting_values, strict=True)
    }
    return {"x": x, "y": y, "go": changes}


def _get_grid_indices(setting_values: tuple[str, str], rule: Rule) -> tuple[int, int]:
    strictness, exposure = rule.swept_parameters
    strictness_value, exposure_value = setting_values
    return strictness.stops.index(strictness_value), exposure.stops.index(exposure_value)


def _build_ring_shapes(x: Any, y: Any) -> list[ChartSpec]:
    """Return a white ring on a black one. Shapes can move without repainting the heat map."""
    radius = 11
    ring = {
        "type": "circle",
        "xsizemode": "pixel",
        "ysizemode": "pixel",
        "xanchor": x,
        "yanchor": y,
        "x0": -radius,
        "x1": radius,
        "y0": -radius,
        "y1": radius,
    }
    return [
        ring | {"line": {"color": "black", "width": 5}},
        ring | {"line": {"color": "white", "width": 2.5}},
    ]
