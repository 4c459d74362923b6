"""Generative links, with the amount of input at which each reaches each threshold.

Two nodes share a test link from the later onset of their two children for that word. With a pair's
shared test links sorted by onset, the nth gives the onset of their link at a threshold of n.
"""

from typing import NamedTuple

import numpy as np

from mosaic.arrays import Array, expand_ranges
from mosaic.model.kernels.tree.nodes import NodeTable


class OverlapTable(NamedTuple):
    """One row per test link that a node shares with a partner. Each column has shape (rows,)."""

    nodes: Array
    partners: Array
    overlaps: Array
    """The number of test links that the pair shares once this one is included."""
    onsets: Array
    """The amount of input at which the pair reaches that overlap."""

    def select_rows(self, rows: Array) -> OverlapTable:
        return OverlapTable(*(column[rows] for column in self))


class PartnerIndex:
    """An inverted index from each word to the `partners` that have it as a test link.

    Attributes:
        children: Shape (children of partners,). Their node ids, sorted by word.
        word_offsets: Shape (words + 1,). Each word's range in `children`.
    """

    def __init__(self, nodes: NodeTable, partners: Array) -> None:
        self._nodes = nodes
        children = nodes.get_children(partners)
        self.children = children[np.argsort(nodes.word_ids[children], kind="stable")]
        word_ids = np.arange(len(nodes.vocabulary) + 1)
        self.word_offsets = nodes.word_ids[self.children].searchsorted(word_ids)

    def compute_overlaps(self, sources: Array) -> OverlapTable:
        """Return the rows for the sorted, unique nodes `sources`, by node, partner and overlap."""
        nodes, offsets = self._nodes, self.word_offsets
        # Join the sources' children to the partners' children on their word.
        source_children = nodes.get_children(sources)
        word_ids = nodes.word_ids[source_children]
        child_indices, entries = expand_ranges(offsets[word_ids], offsets[word_ids + 1])
        children, partner_children = source_children[child_indices], self.children[entries]
        is_distinct = children != partner_children
        children, partner_children = children[is_distinct], partner_children[is_distinct]

        # Sorting one packed (source, partner, onset) key is several times faster than `np.lexsort`.
        onset_radix = nodes.onsets.max() + 1
        source_indices = np.repeat(np.arange(len(sources)), nodes.child_counts[sources])
        pair_keys = source_indices[child_indices[is_distinct]] * len(nodes)
        pair_keys += nodes.parents[partner_children]
        onsets = np.maximum(nodes.onsets[children], nodes.onsets[partner_children])
        pair_keys, onsets = np.divmod(np.sort(pair_keys * onset_radix + onsets), onset_radix)

        # A row's overlap is its 1-based rank among the rows of its pair.
        rows = np.arange(len(pair_keys))
        first_rows = np.maximum.accumulate(np.where(np.diff(pair_keys, prepend=-1), rows, 0))
        source_indices, partners = np.divmod(pair_keys, len(nodes))
        return OverlapTable(sources[source_indices], partners, rows - first_rows + 1, onsets)
