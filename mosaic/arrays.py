"""The array type alias, and the expansion of index ranges."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def expand_ranges(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Return two aligned arrays: each `i`, repeated, and each index in `starts[i]:stops[i]`.

    >>> [part.tolist() for part in expand_ranges(np.array([5, 0]), np.array([7, 1]))]
    [[0, 0, 1], [5, 6, 0]]
    """
    sizes = stops - starts
    range_indices = np.repeat(np.arange(len(sizes)), sizes)
    return range_indices, np.arange(len(range_indices)) + (stops - sizes.cumsum())[range_indices]
