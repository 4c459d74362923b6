"""A compiled search for the strongest generative link that produces each of some utterances.

A split divides an utterance into a node's image and a suffix. Every partner with a path that spells
the suffix could generate the utterance, at thresholds up to its overlap with the node: the number
of test links that they share. The search maximises that overlap over all splits and partners.
"""

import numpy as np

from mosaic.arrays import Array
from mosaic.model.kernels.jit import jit_compile

OVERLAP, NODE, PARTNER = LINK_FIELDS = range(3)
"""The indices along the last axis of the result."""


@jit_compile
def find_strongest_links(
    splits: tuple[Array, Array, Array],
    tree: tuple[Array, Array, Array, Array, Array],
    partners: tuple[Array, Array, Array],
    paths: tuple[Array, Array, Array],
    result: Array,
) -> None:
    """Write each utterance's strongest link at each exposure into `result`.

    A tie goes to the shortest image, and then to the first partner alphabetically. Every onset is
    an index into the exposures.

    Args:
        splits: The utterance, node and suffix of each split, with shape (splits,), sorted by node.
        tree: `word_ids`, `parents`, onsets, `child_offsets` and `children` of the `NodeTable`.
        partners: Each partner's row in the counters, with shape (nodes,); then `word_offsets` and
            `children` of the `PartnerIndex`.
        paths: Each suffix's range of paths, with shape (suffixes + 1,); then each path's partner
            and the onset of its end node, with shape (paths,).
        result: Zeros with shape (utterances, exposures, LINK_FIELDS). An overlap of 0 is no link.
    """
    split_utterances, split_nodes, split_suffixes = splits
    word_ids, parents, node_onsets, child_offsets, children = tree
    partner_rows, word_offsets, partner_children = partners
    path_offsets, path_partners, path_onsets = paths
    exposure_count = result.shape[1]
    # The test links that the current node shares with each partner: by onset, and in total.
    overlap_deltas = np.zeros((partner_rows.max() + 1, exposure_count + 1), np.int32)
    total_overlaps = np.zeros(len(overlap_deltas), np.int32)

    start = 0
    while start < len(split_nodes):
        node = split_nodes[start]
        stop = start  # the node's splits are `start:stop`
        while stop < len(split_nodes) and split_nodes[stop] == node:
            stop += 1
        # The second iteration only resets the counters, which is faster than zeroing the arrays.
        for increment in (1, -1):
            for child in children[child_offsets[node] : child_offsets[node + 1]]:
                word = word_ids[child]
                for partner_child in partner_children[word_offsets[word] : word_offsets[word + 1]]:
                    if partner_child != child:
                        row = partner_rows[parents[partner_child]]
                        onset = max(node_onsets[child], node_onsets[partner_child])
                        overlap_deltas[row, onset] += increment
                        total_overlaps[row] += increment
            if increment < 0:
                break
            for split in range(start, stop):
                best = result[split_utterances[split]]
                suffix = split_suffixes[split]
                for path in range(path_offsets[suffix], path_offsets[suffix + 1]):
                    partner = path_partners[path]
                    row = partner_rows[partner]
                    if not total_overlaps[row]:
                        continue
                    overlap = 0
                    for exposure in range(exposure_count):
                        overlap += overlap_deltas[row, exposure]
                        if overlap > best[exposure, OVERLAP] and exposure >= path_onsets[path]:
                            best[exposure, OVERLAP] = overlap
                            best[exposure, NODE] = node
                            best[exposure, PARTNER] = partner
        start = stop
