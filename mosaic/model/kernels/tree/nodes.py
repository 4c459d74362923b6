"""A trained network as arrays that are indexed by node id."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from mosaic.arrays import Array, expand_ranges
from mosaic.model.automaton import START, TransitionTable
from mosaic.model.kernels.arrays import Tokens, group_by_depth
from mosaic.model.network import ROOT, Network


class NodeTable:
    """The nodes of `network`, renumbered in preorder with siblings in alphabetical order.

    Iterating over the ids in ascending order is therefore a depth-first traversal.

    Attributes:
        words, vocabulary: The sorted words by id, and the inverse mapping. Id 0 is the root's "".
        parents: Shape (nodes,). The root is its own parent.
        word_ids: Shape (nodes,). The last word of the image.
        depths: Shape (nodes,). The number of words in the image.
        onsets: Shape (nodes,). The amount of input at which the node is created.
        children: Shape (nodes - 1,). Every node except the root, sorted by parent.
        child_counts: Shape (nodes,). The number of test links.
        child_offsets: Shape (nodes + 1,). Each node's range in `children`.
    """

    def __init__(self, network: Network) -> None:
        self.words = sorted(set(network.words))
        self.vocabulary = dict(zip(self.words, count()))
        word_ids = np.fromiter(map(self.vocabulary.__getitem__, network.words), np.int64)
        parents = np.array(network.parents)
        depths = _compute_depths(parents)
        new_ids = _compute_preorder_ranks(parents, word_ids, depths)
        old_ids = np.argsort(new_ids)
        self.parents = new_ids[parents[old_ids]]
        self.word_ids = word_ids[old_ids]
        self.depths = depths[old_ids]
        self.onsets = np.array(network.onsets)[old_ids]
        self.children = np.argsort(self.parents, kind="stable")[1:]
        self.child_counts = np.bincount(self.parents[1:], minlength=len(old_ids))
        self.child_offsets = np.concatenate([[0], self.child_counts.cumsum()])
        self._edge_keys = (self.parents * len(self.words) + self.word_ids)[self.children]

    def __len__(self) -> int:
        return len(self.onsets)

    def get_children(self, nodes: Array) -> Array:
        """Return the children of all `nodes`, concatenated in order."""
        _, indices = expand_ranges(self.child_offsets[nodes], self.child_offsets[nodes + 1])
        return np.asarray(self.children[indices])

    def encode(self, utterances: Sequence[str]) -> Tokens:
        return Tokens(utterances, self.vocabulary, unknown_id=0)  # no test link has the root's word

    def match_prefixes(self, tokens: Tokens) -> Array:
        """Return, for each token, the node whose image is the prefix ending there, or `ROOT`."""
        return tokens.match_trie(self._edge_keys, self.children, len(self.words))

    def match_path(self, utterance: str, amount: float = np.inf) -> list[int]:
        """Return the nodes that exist at `amount` and whose images are prefixes of `utterance`."""
        nodes = self.match_prefixes(self.encode([utterance]))
        return list(nodes[(nodes != ROOT) & (self.onsets[nodes] <= amount)].tolist())

    def find_node(self, image: str, amount: float = np.inf) -> int | None:
        """Return the node with `image`, or None if it does not exist at `amount`."""
        path = self.match_path(image, amount)
        return path[-1] if len(path) == len(image.split()) else None

    def get_path(self, node: int) -> list[int]:
        """Return the nodes from a primitive down to `node`, inclusive."""
        path = []
        while node != ROOT:
            path.append(node)
            node = self.parents.item(node)
        return path[::-1]

    def get_image(self, node: int) -> str:
        return " ".join(
            self.words[self.word_ids.item(ancestor)] for ancestor in self.get_path(node)
        )

    def compute_states(self, table: TransitionTable) -> Array:
        """Return, with shape (nodes,), the automaton's state after reading each image."""
        states = np.full(len(self), START)
        for nodes in group_by_depth(self.depths):
            parent_states = states[self.parents[nodes]]
            states[nodes] = table.transitions[parent_states, table.symbols[self.word_ids[nodes]]]
        return states


def _compute_depths(parents: Array) -> Array:
    """Return each node's distance from the root, following all `parents` pointers in parallel."""
    depths = np.zeros_like(parents)
    nodes = np.arange(1, len(parents))
    ancestors = nodes
    while len(nodes):
        depths[nodes] += 1
        ancestors = parents[ancestors]
        is_active = ancestors != ROOT
        nodes, ancestors = nodes[is_active], ancestors[is_active]
    return depths


def _compute_preorder_ranks(parents: Array, word_ids: Array, depths: Array) -> Array:
    """Return each node's index in a preorder traversal that visits siblings by word id."""
    nodes_by_depth = group_by_depth(depths)
    subtree_sizes = np.ones_like(parents)
    for nodes in reversed(nodes_by_depth):
        np.add.at(subtree_sizes, parents[nodes], subtree_sizes[nodes])
    # A node follows its parent and the subtrees of its earlier siblings.
    ranks = np.zeros_like(parents)
    for nodes in nodes_by_depth:
        nodes = nodes[np.argsort(parents[nodes] * (word_ids.max() + 1) + word_ids[nodes])]
        offsets = subtree_sizes[nodes].cumsum() - subtree_sizes[nodes]
        first_siblings = parents[nodes].searchsorted(parents[nodes])
        ranks[nodes] = ranks[parents[nodes]] + 1 + offsets - offsets[first_siblings]
    return ranks
