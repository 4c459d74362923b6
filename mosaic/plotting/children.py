"""Charts that compare several children."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from mosaic.analysis.fit_table import Fits
from mosaic.analysis.predictors import get_predictor_title
from mosaic.analysis.provenance import Provenance
from mosaic.plotting import style
from mosaic.plotting.live import GridValues, build_slider_lookup
from mosaic.plotting.style import CHILD_COLOUR, MODEL_COLOUR, NEUTRAL_COLOUR, ChartSpec

INTERVAL_NOTE = "Whiskers are each child's 95% interval, and a random model's range over its seeds."
CHILD_OFFSET = -0.16
MODEL_OFFSET = 0.16
"""Offsets from the centre of a row, which keep a child's and its model's markers apart."""


def build_proportion_chart(
    proportions: xr.Dataset,
    names: Sequence[str],
    title: str,
    provenance: Provenance,
    live_grids: GridValues,
    extra_traces: Sequence[ChartSpec] = (),
    extra_note: str = "",
) -> ChartSpec:
    """Return a chart with a row for each child in `names`, showing the child and its model.

    `proportions` is from `Counts.compute_proportions`, for one category.
    """

    def build_speaker_trace(
        speaker: str, interval_prefix: str, colour: str, symbol: str, offset: float
    ) -> ChartSpec:
        low = proportions[f"{interval_prefix}_low"]
        high = proportions[f"{interval_prefix}_high"]
        return {
            "mode": "markers",
            "name": speaker.capitalize(),
            "x": build_slider_lookup(proportions[speaker], "case", decimals=3),
            "y": [row + offset for row in range(len(names))],
            "error_x": style.build_error_bars(proportions[speaker], low, high, "case", colour),
            "marker": style.build_markers(colour, proportions[f"{speaker}_total"], "case", symbol),
            "hovertemplate": "%{x:.1%}",
            "cliponaxis": False,
        }

    row_height = 44 if extra_traces else 26
    return style.build_chart(
        [
            build_speaker_trace("child", "child", CHILD_COLOUR, "circle", CHILD_OFFSET),
            build_speaker_trace("model", "seed", MODEL_COLOUR, "square", MODEL_OFFSET),
            *extra_traces,
        ],
        title,
        f"{INTERVAL_NOTE} {style.HOLLOW_MARKER_NOTE} {extra_note}".strip(),
        provenance,
        max(300, 80 + row_height * len(names)),
        live_grids,
        xaxis=style.build_percent_axis(
            "Share of utterances",
            style.get_axis_max(proportions["child_high"], proportions["seed_high"]),
        ),
        **style.build_row_layout(names),
    )


def build_scatter_chart(
    proportions: xr.Dataset,
    names: Sequence[str],
    title: str,
    provenance: Provenance,
    live_grids: GridValues,
) -> ChartSpec:
    """Return a scatter chart of the model's proportion against the child's, for one category."""
    axis_max = style.get_axis_max(proportions["child"], proportions["model"])
    totals = proportions["model_total"].clip(max=proportions["child_total"])
    trace = {
        "mode": "markers",
        "x": build_slider_lookup(proportions["child"], "case"),
        "y": build_slider_lookup(proportions["model"], "case", decimals=3),
        "text": list(map(style.escape_text, names)),
        "marker": style.build_markers(NEUTRAL_COLOUR, totals, "case", size=11),
        "hovertemplate": "%{text}<br>child %{x:.1%}, model %{y:.1%}<extra></extra>",
        "cliponaxis": False,
        "showlegend": False,
    }
    line = {"color": NEUTRAL_COLOUR, "width": 1, "dash": "dot"}
    return style.build_chart(
        [trace],
        f"{title}, model against child",
        "Each point is a child. On the dotted line, the model would equal it. "
        f"{style.HOLLOW_MARKER_NOTE}",
        provenance,
        max(300, min(400, 80 + 26 * len(names))),
        live_grids,
        xaxis=style.build_percent_axis("Child's share", axis_max),
        yaxis=style.build_percent_axis("Model's share", axis_max),
        shapes=[{"type": "line", "x0": 0, "y0": 0, "x1": axis_max, "y1": axis_max, "line": line}],
    )


def build_fit_chart(
    by_predictor: Fits,
    title: str,
    provenance: Provenance,
    live_grids: GridValues,
    noise_floor: float | None = None,
) -> ChartSpec:
    """Return a chart with a row for each predictor, showing each child's fit and their mean."""
    # A mean over a subset of the children would not be comparable with the other means.
    mean_fits = [measures["fit"].mean("case", skipna=False) for measures in by_predictor.values()]
    mean_trace = {
        "mode": "markers",
        "name": "Mean",
        "x": [build_slider_lookup(mean, decimals=1) for mean in mean_fits],
        "y": list(range(len(by_predictor))),
        "marker": {"symbol": "line-ns", "size": 22, "line": {"color": NEUTRAL_COLOUR, "width": 3}},
        "hovertemplate": "Mean: %{x:.1f}<extra></extra>",
        "showlegend": False,
    }
    max_fit = max(np.nan_to_num(measures["fit"]).max() for measures in by_predictor.values())
    floor_note = "" if noise_floor is None else " The dotted line is the noise floor."
    return style.build_chart(
        [*_build_fit_traces(by_predictor), mean_trace],
        title,
        "Each dot is a child, and blue dots are the model's. "
        f"An upright stroke is the mean, where every child has a fit.{floor_note}",
        provenance,
        70 + 38 * len(by_predictor),
        live_grids,
        xaxis=style.build_axis(
            "Fit (points; lower is closer)", range=[0, 1.05 * float(max_fit) + 1], showgrid=True
        ),
        shapes=[]
        if noise_floor is None
        else [style.build_vertical_line(noise_floor, CHILD_COLOUR)],
        **style.build_row_layout(map(get_predictor_title, by_predictor), width=20),
    )


def _build_fit_traces(by_predictor: Fits) -> list[ChartSpec]:
    """Return one trace for all models and one for all baselines; fewer traces redraw faster."""
    first_measures = next(iter(by_predictor.values()))
    children = [style.escape_text(child) for child in first_measures["case"].to_numpy()]

    def build_trace(fits_by_row: dict[int, xr.DataArray], colour: str) -> ChartSpec:
        return {
            "mode": "markers",
            "x": {
                "$flat": [
                    build_slider_lookup(fit, "case", decimals=1) for fit in fits_by_row.values()
                ]
            },
            "y": np.repeat(list(fits_by_row), len(children)).tolist(),
            "text": children * len(fits_by_row),
            "marker": {"color": style.to_rgba(colour, 0.6), "size": 8},
            "hovertemplate": "%{text}: %{x:.1f}<extra></extra>",
            "showlegend": False,
        }

    model_fits = {}
    baseline_fits = {}
    for row, measures in enumerate(by_predictor.values()):
        if "output_size" in measures:  # only a model has an output
            model_fits[row] = measures["fit"]
        else:
            baseline_fits[row] = measures["fit"]
    return [build_trace(model_fits, MODEL_COLOUR), build_trace(baseline_fits, NEUTRAL_COLOUR)]
