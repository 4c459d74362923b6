"""The public plotting API, which returns Plotly figures for a notebook or a paper."""

from collections.abc import Collection
from pathlib import Path

import plotly.graph_objects as go

from mosaic.analysis.comparison import Comparison
from mosaic.analysis.landscape import compute_surfaces
from mosaic.errors import FileAccessError, InvalidValueError, wrap_file_errors
from mosaic.model import Setting
from mosaic.plotting.comparison import build_bar_chart
from mosaic.plotting.landscape import build_heat_map
from mosaic.plotting.style import ChartSpec


def plot(comparison: Comparison, kinds: Collection[str] | None = None) -> go.Figure:
    """Draw a bar chart of the proportions of the child, the model and any rivals.

    Args:
        comparison: The result of `compare`.
        kinds: The categories or groups to draw; by default, the scheme's groups.

    Returns:
        A Plotly figure. Call its `show()` method to display it.

    >>> import mosaic
    >>> figure = plot(mosaic.compare(mosaic.open_results(mosaic.MANCHESTER)["Anne"]))
    >>> [trace.name for trace in figure.data]
    ['Child', 'Model']
    """
    proportions = comparison.counts.compute_proportions(kinds, include_model_interval=True)
    scheme, rivals = comparison.counts.scheme, comparison.get_rival_intervals(kinds)
    return _build_figure(
        build_bar_chart(proportions, scheme, comparison.get_provenance(), rivals=rivals)
    )


def save_figure(figure: go.Figure, path: str | Path) -> None:
    """Write a figure to a file, in the format of its suffix.

    Args:
        figure: The result of `plot` or `plot_landscape`.
        path: A path ending in `.html`, or in `.pdf`, `.svg` or `.png`, which need Kaleido.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in (".html", ".pdf", ".svg", ".png"):
        raise InvalidValueError(f"{path}: a figure's name must end in .html, .pdf, .svg or .png")
    with wrap_file_errors(path):
        if suffix == ".html":
            figure.write_html(path)
            return
        try:
            image = figure.to_image(suffix[1:])
        except (RuntimeError, ValueError) as error:  # Kaleido or Chrome is missing
            raise FileAccessError(
                f"{path}: saving an image needs Kaleido and Chrome. "
                "Run: pip install kaleido && plotly_get_chrome"
            ) from error
        path.write_bytes(image)


def plot_landscape(comparison: Comparison, measure: str = "fit") -> go.Figure:
    """Draw a heat map of `measure` over the rule's two swept parameters.

    Args:
        comparison: The result of `compare`. Its setting is ringed.
        measure: `fit`, `coverage`, `output_size`, or a category or group.

    Returns:
        A Plotly figure. Call its `show()` method to display it.
    """
    setting = comparison.setting
    counts = comparison.get_grid_counts()
    surfaces = compute_surfaces(counts, [measure, "output_size"])
    provenance = comparison.get_provenance()
    current_indices = _get_grid_indices(setting)
    return _build_figure(
        build_heat_map(surfaces, setting.rule, counts.scheme, measure, provenance, current_indices)
    )


def _get_grid_indices(setting: Setting) -> tuple[int, int] | None:
    """Return the strictness and exposure indices of `setting`, or None if either is off-grid."""
    strictness_grid = setting.rule.strictness.stops
    exposure_grid = setting.rule.exposure.stops
    if setting.strictness not in strictness_grid or setting.exposure not in exposure_grid:
        return None
    return strictness_grid.index(setting.strictness), exposure_grid.index(setting.exposure)


def _build_figure(chart: ChartSpec) -> go.Figure:
    return go.Figure(chart["data"], chart["layout"] | chart["saved"])
