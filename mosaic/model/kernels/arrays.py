"""Array operations that the kernels share.

Words are integer ids. A pair of ids is packed into one key, `first * radix + second`, so that a
sorted key array is a lookup table that `searchsorted` can query for many keys at once.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise, repeat

import numpy as np

from mosaic.arrays import Array, expand_ranges

NOT_FOUND = -1


def find_indices(sorted_keys: Array, keys: Array) -> Array:
    """Return the index in `sorted_keys` of each of `keys`, or `NOT_FOUND`."""
    if not len(sorted_keys):
        return np.full(keys.shape, NOT_FOUND)
    indices = sorted_keys.searchsorted(keys).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[indices] == keys, indices, NOT_FOUND)


def join_keys(keys: Array, sorted_keys: Array) -> tuple[Array, Array]:
    """Return the inner join: index arrays `i` and `j` of all pairs `keys[i] == sorted_keys[j]`."""
    return expand_ranges(sorted_keys.searchsorted(keys), sorted_keys.searchsorted(keys, "right"))


def group_by_depth(depths: Array) -> list[Array]:
    """Return the indices at which `depths` is 1, then those at which it is 2, and so on."""
    order = np.argsort(depths.astype(np.uint16), kind="stable")
    group_ends = np.bincount(depths).cumsum()
    return [order[start:end] for start, end in pairwise(group_ends)]


def find_run_starts(sorted_keys: Array) -> Array:
    """Return the first index of each run of equal values in the non-negative `sorted_keys`."""
    return np.flatnonzero(np.diff(sorted_keys, prepend=-1))


def compute_mean_lengths(lengths: Array, onsets: Array, exposures: Sequence[float]) -> Array:
    """Return the mean length of the n-grams that are known at each of `exposures`, or 0.

    `lengths` and `onsets` have shape (n-grams,).
    """
    onset_indices = np.searchsorted(exposures, onsets)
    size = len(exposures)
    word_counts = np.bincount(onset_indices, weights=lengths, minlength=size)[:size].cumsum()
    ngram_counts = np.bincount(onset_indices, minlength=size)[:size].cumsum()
    return np.asarray(word_counts / np.maximum(ngram_counts, 1))


class Tokens:
    """Utterances concatenated into one array of word ids.

    Attributes:
        word_ids: Shape (tokens,). A word that is not in `vocabulary` has `unknown_id`.
        utterance_indices: Shape (tokens,). The utterance that contains each token.
        lengths: Shape (utterances,). The number of tokens.
        starts, ends: Shape (utterances,). The half-open range of token indices.
    """

    def __init__(self, utterances: Sequence[str], vocabulary: Mapping[str, int], unknown_id: int):
        words = " ".join(utterances).split()
        word_ids = map(vocabulary.get, words, repeat(unknown_id))
        self.word_ids = np.fromiter(word_ids, np.int64, len(words))
        self.lengths = np.array([utterance.count(" ") + 1 for utterance in utterances], np.int64)
        self.ends = self.lengths.cumsum()
        self.starts = self.ends - self.lengths
        self.utterance_indices = np.repeat(np.arange(len(utterances)), self.lengths)

    def match_trie(
        self, edge_keys: Array, edge_targets: Array, radix: int, reverse: bool = False
    ) -> Array:
        """Return, with shape (tokens,), the trie node reached on reading each token, or 0.

        Each utterance is read from the root, node 0, and from its last word if `reverse` is true.
        `edge_keys` is sorted and holds `node * radix + word_id`. `edge_targets` has the same shape,
        and holds the child that each edge leads to.
        """
        matched_nodes = np.zeros(len(self.word_ids), np.int64)
        edge_targets = np.append(edge_targets, 0)  # NOT_FOUND indexes this last element
        # All utterances advance one token per iteration, until they end or leave the trie.
        cursors = self.ends - 1 if reverse else self.starts
        direction = -1 if reverse else 1
        remaining_counts = self.lengths
        nodes = np.zeros(len(self.lengths), np.int64)
        while len(cursors):
            nodes = edge_targets[find_indices(edge_keys, nodes * radix + self.word_ids[cursors])]
            matched_nodes[cursors] = nodes
            is_active = (nodes > 0) & (remaining_counts > 1)
            cursors = cursors[is_active] + direction
            remaining_counts = remaining_counts[is_active] - 1
            nodes = nodes[is_active]
        return matched_nodes
