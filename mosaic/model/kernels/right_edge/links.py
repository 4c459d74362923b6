"""Generative links between words whose neighbours are similar on both sides.

Each side is a sparse 0/1 matrix of shape (words, words), whose row for a word marks its neighbours.
Its product with its own transpose counts the neighbours that each two words share, which gives
their Jaccard index. A pair's overlap is the smaller of the two sides' indices.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mosaic.arrays import Array
from mosaic.cache import ComputeCache
from mosaic.model.kernels.arrays import find_run_starts
from mosaic.model.kernels.suffix_trie import NEVER, SuffixTrie
from mosaic.parallel import open_thread_pool

WORDS_PER_BATCH = 1000


class WordLinks(NamedTuple):
    """One row per ordered pair of linked words, sorted by word and then by partner."""

    word_ids: Array
    """Shape (links,)."""
    partner_ids: Array
    """Shape (links,)."""
    overlaps: Array
    """Shape (links, passes): the overlap, or 0 where it does not exceed the requested minimum."""


class BigramIndex:
    """The input's distinct bigrams, each with the pass in which it is first learned.

    `suffix_onsets` has shape (suffixes,), and holds the pass in which each suffix is learned.
    """

    def __init__(self, trie: SuffixTrie, suffix_onsets: Array) -> None:
        self._radix = trie.radix
        # Every suffix of a known suffix is known, so each known bigram begins some known suffix.
        suffixes = np.flatnonzero(trie.lengths >= 2)
        left_ids, right_ids = trie.get_word_ids(suffixes, 2)
        keys, bigram_indices = np.unique(left_ids * self._radix + right_ids, return_inverse=True)
        # All three have shape (bigrams,).
        self._left_ids, self._right_ids = np.divmod(keys, self._radix)
        self._onsets = np.full(len(keys), NEVER)
        np.minimum.at(self._onsets, bigram_indices, suffix_onsets[suffixes])
        self._link_cache = ComputeCache(2)

    def get_onsets(self, word_id: int) -> dict[str, dict[int, float]]:
        """Return, by side and neighbour id, the pass in which `word_id` gains that neighbour."""
        masks = {
            "before": (self._right_ids == word_id, self._left_ids),
            "after": (self._left_ids == word_id, self._right_ids),
        }
        return {
            side: dict(zip(neighbours[mask], self._onsets[mask], strict=True))
            for side, (mask, neighbours) in masks.items()
        }

    def find_links(
        self, passes: Sequence[float], min_overlap: float, word_ids: Array | None = None
    ) -> WordLinks:
        """Return the links of `word_ids` (default: all) that exceed `min_overlap` in any pass."""
        if word_ids is not None:
            return self._merge_passes(word_ids, passes, min_overlap)
        # Output counts, coverage and saved derivations all request the same passes.
        compute = partial(self._merge_passes, np.arange(self._radix), passes, min_overlap)
        return self._link_cache((*passes, min_overlap), compute)

    def _merge_passes(
        self, word_ids: Array, passes: Sequence[float], min_overlap: float
    ) -> WordLinks:
        """Return the union of the links in each of `passes`, with one overlap column per pass."""
        find_links = partial(self._find_links_in_pass, word_ids)
        if len(passes) == 1:
            return find_links(passes[0], min_overlap)
        with open_thread_pool() as pool:
            links_by_pass = list(pool.map(find_links, passes, repeat(min_overlap)))
        keys_by_pass = [links.word_ids * self._radix + links.partner_ids for links in links_by_pass]
        # Each pass's keys are sorted, so a stable sort merges them much faster than `np.unique`.
        merged_keys = np.sort(np.concatenate(keys_by_pass), kind="stable")
        keys = merged_keys[find_run_starts(merged_keys)]
        overlaps = np.zeros((len(keys), len(passes)))
        for column, links in enumerate(links_by_pass):
            overlaps[keys.searchsorted(keys_by_pass[column]), column] = links.overlaps.ravel()
        word_ids, partner_ids = np.divmod(keys, self._radix)
        return WordLinks(word_ids, partner_ids, overlaps)

    def _find_links_in_pass(
        self, word_ids: Array, pass_count: float, min_overlap: float
    ) -> WordLinks:
        is_known = self._onsets <= pass_count
        if not is_known.any():
            return WordLinks(word_ids[:0], word_ids[:0], np.empty((0, 1)))
        ones = np.ones(is_known.sum(), np.int32)
        coordinates = self._left_ids[is_known], self._right_ids[is_known]
        successors = sparse.csr_array((ones, coordinates), shape=(self._radix, self._radix))
        sides = successors.T.tocsr(), successors
        neighbour_counts = [np.diff(side.indptr) for side in sides]
        # As in `rules/right_edge.py`, a word needs two neighbours on each side to be linked.
        linkable_ids = np.flatnonzero(np.minimum(*neighbour_counts) >= 2)
        word_ids = np.intersect1d(word_ids, linkable_ids)
        # Most word pairs share a neighbour, so one product for all of them would need gigabytes.
        batches = np.array_split(word_ids, len(word_ids) // WORDS_PER_BATCH + 1)
        before, after = (_iter_jaccard(side, batches, linkable_ids, min_overlap) for side in sides)
        minima = [left.minimum(right) for left, right in zip(before, after, strict=True)]
        overlaps = sparse.vstack(minima, "csr").sorted_indices().tocoo()
        word_ids, partner_ids = word_ids[overlaps.row], linkable_ids[overlaps.col]
        rows = word_ids != partner_ids
        return WordLinks(word_ids[rows], partner_ids[rows], overlaps.data[rows][:, None])


def _iter_jaccard(
    side: sparse.csr_array, batches: Sequence[Array], partner_ids: Array, min_overlap: float
) -> Iterator[sparse.csr_array]:
    """Yield, for each batch, the Jaccard indices above `min_overlap`: shape (words, partners)."""
    set_sizes = np.diff(side.indptr)  # each word's number of neighbours
    partner_columns = side[partner_ids].T.tocsr()
    for word_ids in batches:
        matrix = side[word_ids] @ partner_columns  # intersection sizes, until divided below
        word_sizes = np.repeat(set_sizes[word_ids], np.diff(matrix.indptr))
        union_sizes = word_sizes + set_sizes[partner_ids][matrix.indices] - matrix.data
        matrix.data = matrix.data / union_sizes
        matrix.data[matrix.data <= min_overlap] = 0
        matrix.eliminate_zeros()
        yield matrix
