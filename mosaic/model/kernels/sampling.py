"""Hash-based sampling: an utterance is selected if its priority is below the sampling rate.

The priority is a hash of the utterance, so every run selects the same utterances.
"""

from collections.abc import Iterator, Sequence
from typing import Any
from zlib import crc32

import numpy as np

from mosaic.arrays import Array
from mosaic.model.trained import SampledUtterance

PRIORITY_SCALE = 2.0**-64 * (1 - 2.0**-52)
"""Scales a 64-bit hash to a priority that is below 1 even after rounding."""


def hash_uint64(value: Any) -> Any:
    """Apply the SplitMix64 mixing function to a uint64 scalar or array."""
    value = value + np.uint64(0x9E3779B97F4A7C15)
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


def select_by_priority(
    utterances: Sequence[str], routes: Array, outcomes: Array, sampling_rates: Array
) -> Iterator[SampledUtterance]:
    """Implement `TrainedModel.select_output` for output that is already a list of strings.

    `routes` and `outcomes` have shape (utterances,), and `sampling_rates` (routes, outcomes).
    """
    checksums = np.array([crc32(utterance.encode()) for utterance in utterances], np.uint64)
    priorities = hash_uint64(checksums) * PRIORITY_SCALE
    is_selected = (outcomes >= 0) & (priorities < sampling_rates[routes, outcomes])
    for row in np.flatnonzero(is_selected).tolist():
        route, outcome = int(routes[row]), int(outcomes[row])
        yield SampledUtterance(priorities[row], utterances[row], route, outcome)
