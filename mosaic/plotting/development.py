"""The chart of one category's proportion across the fifths of the recordings."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from mosaic.analysis.provenance import Provenance
from mosaic.corpus import format_age
from mosaic.plotting import style
from mosaic.plotting.live import GridValues, build_slider_lookup
from mosaic.plotting.style import (
    CHILD_COLOUR,
    MODEL_COLOUR,
    NEUTRAL_COLOUR,
    PINNED_COLOUR,
    ChartSpec,
)


def build_development_chart(
    stages: xr.Dataset,
    title: str,
    by_mlu: bool,
    provenance: Provenance,
    live_grids: GridValues,
    current: xr.Dataset | None = None,
    other_models: Mapping[str, xr.Dataset] | None = None,
) -> ChartSpec:
    """Return a line chart of `stages` against age, or against each speaker's own MLU if `by_mlu`.

    `stages` has one category's proportions by period. `current` is the model at the sliders'
    setting, with an `age` and a `model_mlu`. `other_models` are drawn as dotted lines, by name.
    """
    other_models = other_models or {}
    traces = [
        _build_speaker_trace(stages, "child", "child", CHILD_COLOUR, "circle", by_mlu),
        _build_speaker_trace(stages, "model", "seed", MODEL_COLOUR, "square", by_mlu),
    ]
    for name, colour in zip(other_models, [PINNED_COLOUR, NEUTRAL_COLOUR], strict=False):
        traces.append(_build_dotted_trace(name, other_models[name], colour, by_mlu))
    other_proportions = [other["model"] for other in other_models.values()]
    axis_max = style.get_axis_max(stages["child_high"], stages["seed_high"], *other_proportions)
    diamond_note = ""
    if current:
        traces.append(_build_current_marker(current, by_mlu))
        axis_max = style.extend_axis_max(axis_max, current["model"])
        diamond_note = "The diamond is the model where the second slider is. "
    return style.build_chart(
        traces,
        f"{title}, by {'type-based MLU' if by_mlu else 'age'}",
        "Whiskers are the child's 95% interval, and a random model's range over its seeds. "
        f"{diamond_note}{style.HOLLOW_MARKER_NOTE}",
        provenance,
        320 if current else 230,
        live_grids,
        margin={"t": 48} if other_models else None,
        xaxis=_build_mlu_axis(stages, current) if by_mlu else _build_age_axis(stages),
        yaxis=style.build_percent_axis("Share", axis_max),
    )


def _get_x_values(stages: xr.Dataset, speaker: str, by_mlu: bool) -> xr.DataArray:
    return stages[f"{speaker}_mlu" if by_mlu else "age"]


def _build_speaker_trace(
    stages: xr.Dataset, speaker: str, interval_prefix: str, colour: str, symbol: str, by_mlu: bool
) -> ChartSpec:
    low = stages[f"{interval_prefix}_low"]
    high = stages[f"{interval_prefix}_high"]
    total = stages[f"{speaker}_total"]
    return {
        "mode": "lines+markers",
        "name": speaker.capitalize(),
        "x": build_slider_lookup(_get_x_values(stages, speaker, by_mlu), "period"),
        "y": build_slider_lookup(stages[speaker], "period"),
        "customdata": build_slider_lookup(total.round().astype(int), "period"),
        "error_y": style.build_error_bars(stages[speaker], low, high, "period", colour),
        "line": {"color": colour},
        "marker": style.build_markers(colour, total, "period", symbol),
        "hovertemplate": "%{y:.1%} of %{customdata:,}",
    }


def _build_dotted_trace(name: str, stages: xr.Dataset, colour: str, by_mlu: bool) -> ChartSpec:
    return {
        "mode": "lines",
        "name": name,
        "x": build_slider_lookup(_get_x_values(stages, "model", by_mlu), "period"),
        "y": build_slider_lookup(stages["model"], "period"),
        "hovertemplate": "%{y:.1%}",
        "line": {"color": colour, "dash": "dot", "width": 2},
    }


def _build_current_marker(current: xr.Dataset, by_mlu: bool) -> ChartSpec:
    outline = {"color": MODEL_COLOUR, "width": 2}
    return {
        "mode": "markers",
        "name": "At the sliders",
        "cliponaxis": False,
        "x": [build_slider_lookup(_get_x_values(current, "model", by_mlu))],
        "y": [build_slider_lookup(current["model"])],
        "marker": {"color": "white", "symbol": "diamond", "size": 10, "line": outline},
        "hovertemplate": "%{y:.1%}",
        "showlegend": False,
    }


def _get_padded_range(values: xr.DataArray) -> tuple[float, float]:
    """Return an axis range that pads `values`, and has nonzero width even if all are equal."""
    minimum = float(values.min())
    maximum = float(values.max())
    padding = 0.12 * (maximum - minimum) or 0.5
    return minimum - padding, maximum + padding


def _build_mlu_axis(stages: xr.Dataset, current: xr.Dataset | None) -> ChartSpec:
    left, right = _get_padded_range(xr.concat([stages["child_mlu"], stages["model_mlu"]], "who"))
    axis_range: list[Any] = [left, right]
    if current:  # extend the range in steps of 0.5 words to include the current marker
        mlu = current["model_mlu"].where(current["model_mlu"] > 0)
        axis_min = xr.where(mlu < left, np.floor(2 * mlu - 0.1) / 2, left)
        axis_max = xr.where(mlu > right, np.ceil(2 * mlu + 0.1) / 2, right)
        axis_range = [build_slider_lookup(axis_min), build_slider_lookup(axis_max)]
    return style.build_axis("Type-based MLU (words)", range=axis_range)


def _build_age_axis(stages: xr.Dataset) -> ChartSpec:
    ages = stages["age"].to_numpy().tolist()
    if stages.attrs.get("aged", True):
        title = "Age (years;months)"
        labels = [_format_years_and_months(age) for age in ages]
    else:
        title = "Fifth of the recordings"
        labels = [f"{age:g}" for age in ages]
    axis_range = list(_get_padded_range(stages["age"]))
    return style.build_axis(title, range=axis_range, tickvals=ages, ticktext=labels, tickangle=0)


def _format_years_and_months(age: float) -> str:
    years_and_months, _, _days = format_age(age).partition(".")
    return years_and_months
