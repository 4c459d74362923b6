"""Derivations: how a model produces given utterances. Coverage and explanations use them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from mosaic.arrays import Array

MECHANISMS = ("rote", "link", "swap", "join", "default", "generated")
BY_ROTE, BY_LINK, BY_SWAP, BY_JOIN, BY_DEFAULT, BY_GENERATION = range(len(MECHANISMS))


class DerivationTable(NamedTuple):
    """One row per derivation of an utterance at an exposure. Each column has shape (rows,).

    A derivation is valid where `lower_bound < strictness <= upper_bound`.
    """

    utterance_index: Array
    """An index into the queried utterances."""
    exposure_index: Array
    """An index into the queried exposures."""
    mechanism: Array
    """An index into `MECHANISMS`."""
    lower_bound: Array
    upper_bound: Array
    word: Array
    """The image that a link leaves, the word that a swap inserts, or a finite form; else ""."""
    linked: Array
    """The image that the link reaches, the word that the swap replaces, or the default form."""

    @classmethod
    def from_columns(
        cls,
        utterance_index: Any,
        exposure_index: Any,
        mechanism: Any,
        lower_bound: Any = -np.inf,
        upper_bound: Any = np.inf,
        word: Any = "",
        linked: Any = "",
    ) -> Self:
        """Build a table from array-like columns, broadcasting any scalar."""
        columns = utterance_index, exposure_index, mechanism, lower_bound, upper_bound, word, linked
        dtypes = np.int64, np.int64, np.int8, float, float, object, object
        return cls(*np.broadcast_arrays(*map(np.asarray, columns, dtypes, strict=True)))

    @classmethod
    def concatenate(cls, tables: Iterable[Self]) -> Self:
        """Return the rows of all `tables`, in order."""
        empty = cls.from_columns([], [], [])  # sets the dtypes even if `tables` is empty
        return cls(*map(np.concatenate, zip(empty, *tables, strict=True)))

    def select_rows(self, rows: Array) -> DerivationTable:
        """Return the rows that an index array or a boolean mask selects."""
        return DerivationTable(*(column[rows] for column in self))

    def is_valid_at(self, strictness: float | Array) -> Array:
        """Return a mask of the rows that are valid at `strictness`, which is broadcast."""
        return np.asarray((self.lower_bound < strictness) & (strictness <= self.upper_bound))

    def select_best(self, strictness: float) -> DerivationTable:
        """Return one row per utterance and exposure.

        Rows that are valid at `strictness` are preferred, then earlier `MECHANISMS` (rote first),
        then the highest `upper_bound`.
        """
        sort_keys = (
            self.utterance_index,
            self.exposure_index,
            ~self.is_valid_at(strictness),
            self.mechanism,
            -self.upper_bound,
            self.word,
            self.linked,
        )
        ordered = self.select_rows(np.lexsort(sort_keys[::-1]))  # the last key is the primary one
        is_new_utterance = np.diff(ordered.utterance_index, prepend=-1) != 0
        is_new_exposure = np.diff(ordered.exposure_index, prepend=-1) != 0
        return ordered.select_rows(np.flatnonzero(is_new_utterance | is_new_exposure))

    def count_producible(
        self, group_masks: Array, strictness: Sequence[float], exposure_count: int
    ) -> Array:
        """Count the utterances of each group that the model can produce.

        `group_masks` has shape (groups, utterances), and `strictness` is ascending. The result has
        shape (strictness values, exposures, routes, groups).
        """
        # Each row is valid on the half-open interval [start, stop) of indices into `strictness`.
        starts = np.searchsorted(strictness, self.lower_bound, "right")
        stops = np.searchsorted(strictness, self.upper_bound, "right")
        stride = len(strictness) + 1
        cells = self.utterance_index * exposure_count + self.exposure_index
        order = np.argsort(cells * stride + starts, kind="stable")
        cells, starts, stops = cells[order], starts[order], stops[order]
        is_rote = self.mechanism[order] == BY_ROTE
        # Make the intervals of each (utterance, exposure) cell disjoint, so that it counts once.
        previous_stops = np.maximum.accumulate(np.concatenate([[0], cells * stride + stops]))[:-1]
        disjoint_starts = np.clip(previous_stops - cells * stride, starts, stops)
        utterance_indices = cells // exposure_count
        offsets = cells % exposure_count * stride

        def count_intervals(row_mask: Array, interval_starts: Array) -> Array:
            """Return the number of valid rows, with shape (strictness values, exposures)."""
            size = exposure_count * stride
            start_counts = np.bincount((offsets + interval_starts)[row_mask], minlength=size)
            stop_counts = np.bincount((offsets + stops)[row_mask], minlength=size)
            counts = (start_counts - stop_counts).reshape(exposure_count, stride).cumsum(axis=1)
            return np.asarray(counts[:, : len(strictness)].T)

        rote_counts = np.empty((len(strictness), exposure_count, len(group_masks)), np.int64)
        total_counts = np.empty_like(rote_counts)
        for group, group_mask in enumerate(group_masks):
            in_group = group_mask[utterance_indices]
            rote_counts[..., group] = count_intervals(in_group & is_rote, starts)
            total_counts[..., group] = count_intervals(in_group, disjoint_starts)
        return np.stack([rote_counts, total_counts - rote_counts], axis=2)
