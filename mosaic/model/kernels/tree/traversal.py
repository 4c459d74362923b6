"""A compiled depth-first traversal that visits each output utterance once, at one threshold.

Several (node, suffix) pairs can spell one utterance, such as "he" + "can go" and "he can" + "go".
To count it once without storing the output, it is counted only at its longest prefix that is an
image. So if a suffix's first word leads to a child, the remainder is deferred to that child.

An utterance's onset is the minimum, over its derivations, of the later of the link's onset and the
path's. Recording onsets lets one traversal serve every amount of input. Here an onset is always an
index into the requested amounts.

These are the innermost loops of counting. Suffix and word ids are unsigned, because numba checks
every signed index for wraparound.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from mosaic.arrays import Array
from mosaic.model.kernels.jit import jit_compile
from mosaic.model.kernels.sampling import PRIORITY_SCALE, hash_uint64
from mosaic.model.kernels.tree.suffixes import EMPTY_SUFFIX
from mosaic.model.trained import GENERATED, ROTE

_hash_uint64 = register_jitable(hash_uint64)


@register_jitable
def compute_priority(node: Any, suffix: Any, suffix_count: int) -> Any:
    """Return the hash priority of the utterance (`node`, `suffix`), for scalars or arrays."""
    return _hash_uint64(np.uint64(node * suffix_count + suffix)) * PRIORITY_SCALE


@jit_compile
def traverse_output(
    nodes: Array,
    ancestor_count: int,
    links: tuple[Array, Array, Array],
    tree: tuple[Array, Array, Array, Array, Array, Array],
    paths: tuple[Array, Array, Array],
    suffixes: tuple[Array, Array, Array],
    deltas: Array,
    sampling_rates: Array,
) -> Array:
    """Add the utterances that are counted at `nodes` to `deltas`, and return a sample of them.

    Args:
        nodes: The node ids to visit, in preorder.
        ancestor_count: The number of leading `nodes` that only defer suffixes, and count nothing.
        links: The node, partner and onset of each link, with shape (links,), sorted by node.
        tree: `word_ids`, `depths`, onsets, automaton states, `child_offsets` and `children` of the
            `NodeTable`.
        paths: Each partner's range of paths, with shape (nodes + 1,); then each path's suffix and
            the onset of its end node, with shape (paths,).
        suffixes: `first_word_ids` and `remainders` of the `SuffixTable`; then the outcomes, with
            shape (states, suffixes).
        deltas: Shape (amounts + 1, routes, outcomes). The change in each count at each onset. The
            last row collects the onsets that are after every amount.
        sampling_rates: Shape (routes, outcomes). An utterance is sampled if its priority is lower.

    Returns:
        Shape (sampled utterances, 3): the node, suffix and route of each.
    """
    link_nodes, link_partners, link_onsets = links
    word_ids, depths, node_onsets, states, child_offsets, children = tree
    path_offsets, path_suffixes, path_onsets = paths
    first_word_ids, remainders, outcomes = suffixes
    suffix_count = len(first_word_ids)
    never_index = len(deltas) - 1
    is_sampling = sampling_rates.any()

    # Scratch arrays for the current node: each suffix's earliest onset, the suffixes deferred by
    # its parent, and its child for each word id (or 0).
    suffix_onsets = np.full(suffix_count, never_index, np.uint8)
    inherited_suffixes = np.empty(suffix_count, np.uint32)
    child_by_word = np.zeros(len(word_ids), np.int32)
    # Each node's deferred suffixes are a linked list of (suffix, onset, next entry) on one stack.
    # Entry 0 ends a list. `stack_sizes[depth]` is the size after the latest node at that depth.
    stack = [(0, 0, 0)]
    list_heads = np.zeros(len(word_ids), np.int32)
    stack_sizes = np.ones(depths[nodes].max() + 1, np.int64)
    sample: list[Any] = [0][:0]  # an empty list whose element type numba can infer

    link = 0
    for index, node in enumerate(nodes):
        is_counted = index >= ancestor_count
        suffix_outcomes = outcomes[states[node]]

        # 1. Collect the suffixes that the parent deferred, and pop the finished subtrees' entries.
        inherited_count = 0
        entry = list_heads[node]
        while entry:
            inherited_suffix, inherited_onset, entry = stack[entry]
            suffix_onsets[inherited_suffix] = inherited_onset
            inherited_suffixes[inherited_count] = inherited_suffix
            inherited_count += 1
        del stack[stack_sizes[depths[node] - 1] :]
        suffix_groups = [inherited_suffixes[:inherited_count]]

        # 2. Collect the suffixes below each of the node's partners.
        while link < len(link_nodes) and link_nodes[link] == node:
            partner, link_onset = link_partners[link], link_onsets[link]
            rows = slice(path_offsets[partner], path_offsets[partner + 1])
            for suffix, path_onset in zip(path_suffixes[rows], path_onsets[rows]):  # noqa: B905
                suffix_onsets[suffix] = min(suffix_onsets[suffix], max(link_onset, path_onset))
            suffix_groups.append(path_suffixes[rows])
            link += 1

        # 3. Count the node's own image. It is rote from the node's onset, and may be generated
        # before that, if the parent deferred the empty suffix.
        generated_onset, rote_onset = suffix_onsets[EMPTY_SUFFIX], node_onsets[node]
        suffix_onsets[EMPTY_SUFFIX] = never_index
        outcome = suffix_outcomes[EMPTY_SUFFIX]
        if is_counted and outcome >= 0 and min(generated_onset, rote_onset) < never_index:
            deltas[rote_onset, ROTE, outcome] += 1
            if generated_onset < rote_onset:
                deltas[generated_onset, GENERATED, outcome] += 1
                deltas[rote_onset, GENERATED, outcome] -= 1
            route = ROTE if rote_onset < never_index else GENERATED
            if is_sampling:
                priority = compute_priority(node, EMPTY_SUFFIX, suffix_count)
                if priority < sampling_rates[route, outcome]:
                    sample.extend((node, EMPTY_SUFFIX, route))

        # 4. Defer each other suffix to the child for its first word, or count it if there is none.
        node_children = children[child_offsets[node] : child_offsets[node + 1]]
        for child in node_children:
            child_by_word[word_ids[child]] = child
        for group in suffix_groups:
            for suffix in group:
                onset = suffix_onsets[suffix]
                if onset == never_index:
                    continue
                suffix_onsets[suffix] = never_index  # resets the array, and skips duplicates
                outcome = suffix_outcomes[suffix]
                if outcome < 0:
                    continue
                child = child_by_word[first_word_ids[suffix]]
                if child:
                    stack.append((remainders[suffix], onset, list_heads[child]))
                    list_heads[child] = len(stack) - 1
                elif is_counted:
                    deltas[onset, GENERATED, outcome] += 1
                    if is_sampling:
                        priority = compute_priority(node, suffix, suffix_count)
                        if priority < sampling_rates[GENERATED, outcome]:
                            sample.extend((node, np.int64(suffix), GENERATED))
        for child in node_children:
            child_by_word[word_ids[child]] = 0
        stack_sizes[depths[node]] = len(stack)

    return np.array(sample).reshape(-1, 3)
