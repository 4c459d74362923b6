"""The suffixes of the images: the word sequences that can follow a generative link.

Each distinct suffix has one id, and is stored like a linked list, as its first word and the id of
the remainder. A generated utterance is then a (node, suffix) pair, and needs no string.
"""

from typing import NamedTuple

import numpy as np

from mosaic.arrays import Array
from mosaic.model.automaton import TransitionTable
from mosaic.model.kernels.arrays import Tokens, group_by_depth
from mosaic.model.kernels.tree.nodes import NodeTable
from mosaic.model.network import ROOT

EMPTY_SUFFIX = 0


class PathTable(NamedTuple):
    """One row per downward path: the partner's image plus the suffix is the end node's image.

    Each column has shape (paths,).
    """

    partners: Array
    suffixes: Array
    end_nodes: Array

    @classmethod
    def concatenate(cls, tables: list[PathTable]) -> PathTable:
        return cls(*map(np.concatenate, zip(*tables, strict=True)))

    def select_rows(self, rows: Array) -> PathTable:
        return PathTable(*(column[rows] for column in self))


class SuffixTable:
    """Every distinct suffix of every image in `nodes`, and the paths that spell them.

    Attributes:
        first_word_ids: Shape (suffixes,).
        remainders: Shape (suffixes,). The suffix without its first word.
        partners: The sorted nodes at which a path starts. They are only primitives, if links to
            deeper nodes would add no output.
        paths_by_partner, paths_by_suffix: The paths from `partners`, in two sort orders.
    """

    def __init__(self, nodes: NodeTable) -> None:
        self._nodes = nodes
        self._keys, lengths, paths = _enumerate_suffixes(nodes, max_partner_depth=1)
        remainders, first_word_ids = np.divmod(self._keys, len(nodes.words))
        if not _is_suffix_closed(nodes, paths.select_rows(paths.partners == ROOT), remainders):
            _, _, paths = _enumerate_suffixes(nodes, max_partner_depth=len(nodes))
        paths = paths.select_rows(paths.partners != ROOT)

        # Renumber the suffixes by their first partner, for cache locality in the traversal.
        first_partners = np.full(len(self), len(nodes))
        np.minimum.at(first_partners, paths.suffixes, paths.partners)
        first_partners[EMPTY_SUFFIX] = ROOT
        key_indices = np.argsort(first_partners, kind="stable")
        self._ids = np.argsort(key_indices).astype(np.int32)  # the suffix id for each of `_keys`
        self.first_word_ids = first_word_ids[key_indices].astype(np.uint32)
        self.remainders = self._ids[remainders[key_indices]]
        self._lengths = lengths[key_indices]
        paths = paths._replace(suffixes=self._ids[paths.suffixes].astype(np.int64))
        paths = paths.select_rows(np.argsort(paths.partners * len(self) + paths.suffixes))
        self.paths_by_partner = paths
        self.paths_by_suffix = paths.select_rows(np.argsort(paths.suffixes, kind="stable"))
        self.partners = np.flatnonzero(np.bincount(paths.partners))

    def __len__(self) -> int:
        return len(self._keys)

    def match_suffixes(self, tokens: Tokens) -> Array:
        """Return the suffix from each token to the end of its utterance, or `EMPTY_SUFFIX`."""
        radix = len(self._nodes.words)
        indices = tokens.match_trie(self._keys[1:], np.arange(1, len(self)), radix, reverse=True)
        return np.asarray(self._ids[indices])

    def decode(self, suffix: int) -> str:
        words = []
        while suffix != EMPTY_SUFFIX:
            words.append(self._nodes.words[self.first_word_ids.item(suffix)])
            suffix = self.remainders.item(suffix)
        return " ".join(words)

    def compute_outcomes(self, table: TransitionTable) -> Array:
        """Return the outcome of reading each suffix from each state: shape (states, suffixes)."""
        outcomes = np.empty((len(table.outcomes), len(self)), table.outcomes.dtype)
        outcomes[:, EMPTY_SUFFIX] = table.outcomes
        # Shortest first, so that each remainder's outcomes are already computed.
        for suffixes in group_by_depth(self._lengths):
            symbols = table.symbols[self.first_word_ids[suffixes]]
            remainders = self.remainders[suffixes]
            for state, transitions in enumerate(table.transitions):
                outcomes[state, suffixes] = outcomes[transitions[symbols], remainders]
        return outcomes


def _enumerate_suffixes(nodes: NodeTable, max_partner_depth: int) -> tuple[Array, Array, PathTable]:
    """Extend a path upwards from every node in parallel, and number the distinct suffixes.

    Returns each suffix's key, `remainder * word count + first word`, in ascending order; each
    suffix's length; and the paths that start at a depth from 0 to `max_partner_depth`. Suffixes are
    identified by the index of their key.
    """
    keys_by_length = [np.array([0])]  # starts with the empty suffix
    tables = []
    end_nodes = np.arange(1, len(nodes))
    paths = PathTable(end_nodes, np.zeros_like(end_nodes), end_nodes)
    while len(paths.end_nodes):
        keys = paths.suffixes * len(nodes.words) + nodes.word_ids[paths.partners]
        unique_keys, ranks = np.unique(keys, return_inverse=True)
        suffixes = ranks + sum(map(len, keys_by_length))
        keys_by_length.append(unique_keys)
        paths = PathTable(nodes.parents[paths.partners], suffixes, paths.end_nodes)
        tables.append(paths.select_rows(nodes.depths[paths.partners] <= max_partner_depth))
        paths = paths.select_rows(paths.partners != ROOT)
    lengths = np.repeat(np.arange(len(keys_by_length)), list(map(len, keys_by_length)))
    return np.concatenate(keys_by_length), lengths, PathTable.concatenate(tables)


def _is_suffix_closed(nodes: NodeTable, root_paths: PathTable, remainders: Array) -> bool:
    """Return whether each image without its first word is also an image, with no later onset.

    If so, the primitive for a node's last word has all of that node's test links and paths, so
    deeper partners add no output.
    """
    images = root_paths.suffixes
    onsets = np.full(len(remainders), np.inf)  # by suffix; infinite unless it is a whole image
    onsets[images] = nodes.onsets[root_paths.end_nodes]
    onsets[EMPTY_SUFFIX] = 0
    return bool((onsets[remainders[images]] <= onsets[images]).all())
