"""Charts of non-finite rates across languages, and of one child's error rate by verb."""

import numpy as np
import pandas as pd
import xarray as xr

from mosaic.analysis.provenance import Provenance
from mosaic.plotting import children, style
from mosaic.plotting.children import CHILD_OFFSET, MODEL_OFFSET
from mosaic.plotting.live import GridValues, build_slider_lookup
from mosaic.plotting.style import CHILD_COLOUR, MODEL_COLOUR, NEUTRAL_COLOUR, ChartSpec

_INPUT_OFFSET = 0.38
# Fractions of the chart's size on a phone.
_CHARACTER_WIDTH = 0.026
_CHARACTER_HEIGHT = 0.065


def build_rate_chart(
    proportions: xr.Dataset, provenance: Provenance, live_grids: GridValues
) -> ChartSpec:
    """Return each child's, model's and input's non-finite rate, with any published values."""
    rows = np.arange(proportions.sizes["case"])

    def build_trace(
        name: str, column: str, offset: float, marker: ChartSpec, in_legend: bool
    ) -> ChartSpec:
        return {
            "mode": "markers",
            "name": name,
            "x": build_slider_lookup(proportions[column], "case"),
            "y": (rows + offset).tolist(),
            "marker": marker,
            "hovertemplate": "%{x:.0%}",
            "showlegend": in_legend,
        }

    def build_published_trace(speaker: str, column: str, offset: float, colour: str) -> ChartSpec:
        cross = {"symbol": "x-thin", "size": 9, "line": {"color": colour, "width": 2}}
        return build_trace(
            f"Published {speaker}", f"published_{column}", offset, cross, in_legend=False
        )

    triangle = {"color": NEUTRAL_COLOUR, "symbol": "triangle-up", "size": 9}
    traces = [
        build_trace("Input", "final_non_finite", _INPUT_OFFSET, triangle, in_legend=True),
        build_published_trace("child", "child", CHILD_OFFSET, CHILD_COLOUR),
        build_published_trace("model", "model", MODEL_OFFSET, MODEL_COLOUR),
        build_published_trace("input", "final_non_finite", _INPUT_OFFSET, NEUTRAL_COLOUR),
    ]
    names = [
        f"{name}\n{language}"
        for name, language in zip(
            proportions["name"].values, proportions["language"].values, strict=True
        )
    ]
    note = (
        "A triangle is the share of the input's final verbs that are non-finite. At type-based "
        "MLU 2, a cross is the published figure (Freudenthal, Pine & Gobet, 2005 and 2009)."
    )
    chart = children.build_proportion_chart(
        proportions, names, "Non-finite utterances", provenance, live_grids, traces, note
    )
    chart["layout"]["xaxis"]["range"] = [0, 1]
    return chart


def build_verb_chart(
    table: pd.DataFrame,
    speaker: str,
    predictor: str,
    predictor_label: str,
    provenance: Provenance,
    selected_verb: str,
) -> ChartSpec:
    """Return a scatter chart of the error rate of `speaker` against the `predictor` column.

    `table` is from `mosaic.verbs`. Labels go to the most frequent verbs first, where they fit.
    """
    token_count = table[f"{speaker}_infinitives"] + table[f"{speaker}_finite"]
    rows = table.assign(token_count=token_count).dropna(subset=[speaker, predictor])
    rows = rows.sort_values("token_count", ascending=False)
    x = rows[predictor].tolist()
    y = rows[speaker].tolist()
    names = rows["verb"].tolist()
    x_min = min([0.8, *x])
    width = 1 - x_min
    colour = CHILD_COLOUR if speaker == "child" else MODEL_COLOUR
    trace = {
        "mode": "markers+text",
        "name": speaker.capitalize(),
        "x": x,
        "y": y,
        "text": _place_labels(names, x, y, width, selected_verb),
        "customdata": list(map(style.escape_text, names)),
        "textposition": "top center",
        "textfont": {"size": 11},
        "marker": {
            "color": style.to_rgba(colour, 0.55),
            "size": (5 + 1.4 * np.log2(rows["token_count"])).round(1).tolist(),
            "line": {
                "color": colour,
                "width": [4 if name == selected_verb else 1 for name in names],
            },
        },
        "hovertemplate": "%{customdata}: %{y:.0%} errors, at %{x:.0%} in the input<extra></extra>",
        "cliponaxis": False,
        "showlegend": False,
    }
    return style.build_chart(
        [trace],
        f"The {speaker}'s errors, by {predictor_label}",
        "Each point is a verb, and is larger the more it is used.",
        provenance,
        380,
        click={"verb": {"x": x, "y": y, "values": names}} if names else None,
        xaxis=style.build_percent_axis(
            f"The input's {predictor_label}", range=[x_min - 0.12 * width, 1 + 0.12 * width]
        ),
        yaxis=style.build_percent_axis(f"The {speaker}'s share of infinitives", range=[-0.05, 1.1]),
    )


def _place_labels(
    names: list[str], x: list[float], y: list[float], axis_width: float, selected_verb: str
) -> list[str]:
    """Return each verb's label, or '' if it overlaps an earlier one. `selected_verb` goes first."""

    def are_disjoint(first_index: int, second_index: int) -> bool:
        # The distance is between the labels' centres.
        min_character_distance = (len(names[first_index]) + len(names[second_index]) + 2) / 2
        return (
            abs(y[first_index] - y[second_index]) > _CHARACTER_HEIGHT
            or abs(x[first_index] - x[second_index])
            > _CHARACTER_WIDTH * axis_width * min_character_distance
        )

    priority_order = sorted(range(len(names)), key=lambda index: names[index] != selected_verb)
    labelled_indices: list[int] = []
    for index in priority_order:
        if all(are_disjoint(index, labelled_index) for labelled_index in labelled_indices):
            labelled_indices.append(index)
    return [
        style.escape_text(name, 14) if index in labelled_indices else ""
        for index, name in enumerate(names)
    ]
