"""Lookup tables for values that depend on a slider, precomputed here and resolved in the browser.

Any value in a chart or a page may be a lookup by slider indices (`$by`), a string concatenated
from parts (`$join`), or a list concatenated from lists (`$flat`).
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from mosaic.analysis.provenance import Provenance

GridValues = Mapping[str, Sequence[str]]
"""The grid values of each parameter whose slider updates a chart in the browser, by key."""


def build_lookup(sizes: Mapping[str, int], values: Sequence[Any]) -> dict[str, Any]:
    """Return a lookup of `values`, in row-major order over the slider dimensions in `sizes`."""
    return {"$by": dict(sizes), "values": list(values)}


def build_slider_lookup(array: xr.DataArray, *list_dims: str, decimals: int = 4) -> Any:
    """Convert `array` to nested lists along `list_dims`, in a lookup by its other dimensions.

    With no other dimensions, return the lists or the scalar directly. Floats are rounded to
    `decimals`, and non-finite ones become None.
    """
    lookup_sizes = {str(name): size for name, size in array.sizes.items() if name not in list_dims}
    values = array.transpose(*lookup_sizes, *list_dims).to_numpy()
    if values.dtype.kind == "f":
        is_missing = ~np.isfinite(values)
        values = np.array(values.round(decimals), object)
        values[is_missing] = None
    if not lookup_sizes:
        return values.tolist()
    entry_shape = values.shape[len(lookup_sizes) :]
    return build_lookup(lookup_sizes, values.reshape(-1, *entry_shape).tolist())


def build_index_lookup(key: str, grid_values: Sequence[str]) -> dict[str, Any]:
    """Return a lookup that resolves to the index of the slider `key` in `grid_values`."""
    return build_lookup({key: len(grid_values)}, range(len(grid_values)))


def build_provenance_text(
    provenance: Provenance,
    live_grids: GridValues,
    format_provenance: Callable[[Provenance], str],
    format_value: Callable[[str], str] = str,
) -> Any:
    """Return `format_provenance(provenance)`, with a lookup for each parameter in `live_grids`.

    `format_value` is applied to each grid value that is substituted.
    """
    # Format once with a placeholder for each parameter, then replace each one with a lookup.
    key_by_placeholder = {
        f"_{index}_slider_": key
        for index, key in enumerate(live_grids)
        if key in provenance.options
    }
    if not key_by_placeholder:
        return format_provenance(provenance)
    placeholders = {key: placeholder for placeholder, key in key_by_placeholder.items()}
    text = format_provenance(provenance.with_options(**placeholders))
    parts: list[Any] = []
    for part in re.split(f"({'|'.join(key_by_placeholder)})", text):
        if key := key_by_placeholder.get(part):
            labels = [format_value(value) for value in live_grids[key]]
            parts.append(build_lookup({key: len(labels)}, labels))
        else:
            parts.append(part)
    return {"$join": parts}
