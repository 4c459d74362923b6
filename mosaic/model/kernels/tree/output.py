"""Count and sample a tree's output, one batch of nodes at a time to bound memory.

`traverse_output` runs once per batch and threshold, and records the change in each count at each
amount of input. The cumulative sum of those deltas is the count at every amount.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from mosaic.arrays import Array
from mosaic.model.automaton import DEAD, Automaton
from mosaic.model.kernels.tree.links import PartnerIndex
from mosaic.model.kernels.tree.nodes import NodeTable
from mosaic.model.kernels.tree.suffixes import EMPTY_SUFFIX, SuffixTable
from mosaic.model.kernels.tree.traversal import compute_priority, traverse_output
from mosaic.model.trained import ROUTES, SampledUtterance
from mosaic.parallel import open_thread_pool
from mosaic.progress import report_progress

NODES_PER_BATCH = 500
UTTERANCES_PER_CHUNK = 100_000
MAX_AMOUNT_COUNT = 255  # an onset index is stored in one byte


class OnsetIndices(NamedTuple):
    """Onsets as uint8 indices into the requested amounts of input."""

    never_index: int
    """The number of requested amounts, which is the index of any onset after the last."""
    by_amount: Array
    """Shape (latest onset + 1,): the index for each possible onset."""
    by_node: Array
    """Shape (nodes,)."""
    by_path: Array
    """Shape (paths,): that of the end node of each of `SuffixTable.paths_by_partner`."""


class SampleTable(NamedTuple):
    """One row per sampled utterance: a node's image plus a suffix. Columns have shape (rows,)."""

    priorities: Array
    nodes: Array
    suffixes: Array
    routes: Array


class TreeOutput:
    """The part of a tree's output that `automaton` does not ignore."""

    def __init__(
        self,
        nodes: NodeTable,
        suffixes: SuffixTable,
        partner_index: PartnerIndex,
        automaton: Automaton,
    ) -> None:
        self._nodes, self._suffixes, self._partner_index = nodes, suffixes, partner_index
        self._cell_shape = len(ROUTES), automaton.outcome_count
        table = automaton.build_table(nodes.words)
        # The outcome of image + suffix is `self._outcomes[self._states[node], suffix]`.
        self._states = nodes.compute_states(table)
        self._outcomes = suffixes.compute_outcomes(table)
        paths = suffixes.paths_by_partner
        self._path_offsets = paths.partners.searchsorted(np.arange(len(nodes) + 1))
        self._path_suffixes = paths.suffixes.astype(np.uint32)
        live_nodes = np.flatnonzero(self._states != DEAD)[1:]  # excludes the root
        self._batches = [
            live_nodes[start : start + NODES_PER_BATCH]
            for start in range(0, len(live_nodes), NODES_PER_BATCH)
        ]

    def count_utterances(self, thresholds: Sequence[float], amounts: Sequence[float]) -> Array:
        """Return counts with shape (thresholds, amounts, routes, outcomes)."""
        onsets = self._compute_onset_indices(amounts)
        deltas = np.zeros((len(thresholds), len(amounts) + 1, *self._cell_shape), np.int64)
        zero_rates = np.zeros(self._cell_shape)
        traverse_batch = partial(self._traverse_batch, thresholds, onsets, zero_rates)
        with open_thread_pool() as pool:
            results = pool.map(traverse_batch, self._batches)
            for completed_count, (batch_deltas, _) in enumerate(results, 1):
                deltas += batch_deltas
                report_progress(completed_count / len(self._batches), "Counting the output")
        return np.asarray(deltas[:, : len(amounts)].cumsum(axis=1))

    def select_utterances(
        self, threshold: float, amount: float, sampling_rates: Array
    ) -> Iterator[SampledUtterance]:
        """Yield the utterances whose priority is below `sampling_rates[route, outcome]`."""
        onsets = self._compute_onset_indices([amount])
        decode_suffix = cache(self._suffixes.decode)
        for batch in self._batches:
            _, sample = self._traverse_batch([threshold], onsets, sampling_rates, batch)
            outcomes = self._outcomes[self._states[sample.nodes], sample.suffixes]
            get_image = cache(self._nodes.get_image)
            # Lists iterate faster than arrays but use far more memory, so convert in chunks.
            for start in range(0, len(outcomes), UTTERANCES_PER_CHUNK):
                rows = slice(start, start + UTTERANCES_PER_CHUNK)
                columns = [column[rows].tolist() for column in (*sample, outcomes)]
                for priority, node, suffix, route, outcome in zip(*columns, strict=True):
                    image = get_image(node)
                    text = image if suffix == EMPTY_SUFFIX else f"{image} {decode_suffix(suffix)}"
                    yield SampledUtterance(priority, text, route, outcome)

    def _compute_onset_indices(self, amounts: Sequence[float]) -> OnsetIndices:
        if len(amounts) > MAX_AMOUNT_COUNT:
            raise ValueError(f"len(amounts) must be at most {MAX_AMOUNT_COUNT}, not {len(amounts)}")
        onsets = self._nodes.onsets
        by_amount = np.searchsorted(amounts, np.arange(onsets.max() + 1)).astype(np.uint8)
        return OnsetIndices(
            never_index=len(amounts),
            by_amount=by_amount,
            by_node=by_amount[onsets],
            by_path=by_amount[onsets[self._suffixes.paths_by_partner.end_nodes]],
        )

    def _traverse_batch(
        self, thresholds: Sequence[float], onsets: OnsetIndices, sampling_rates: Array, batch: Array
    ) -> tuple[Array, SampleTable]:
        """Return the deltas of the nodes in `batch`, and their sample at the last threshold.

        The deltas have shape (thresholds, amounts + 1, routes, outcomes).
        """
        nodes = self._nodes
        # The first node's ancestors belong to earlier batches, but pass suffixes down to this one.
        *ancestors, _ = nodes.get_path(batch[0])
        visited = np.array([*ancestors, *batch])
        tree = (
            nodes.word_ids,
            nodes.depths,
            onsets.by_node,
            self._states,
            nodes.child_offsets,
            nodes.children,
        )
        paths = self._path_offsets, self._path_suffixes, onsets.by_path
        suffixes = self._suffixes.first_word_ids, self._suffixes.remainders, self._outcomes
        linkable = visited[nodes.child_counts[visited] >= thresholds[0]]
        table = self._partner_index.compute_overlaps(linkable)
        table = table.select_rows(onsets.by_amount[table.onsets] < onsets.never_index)
        deltas = np.zeros((len(thresholds), onsets.never_index + 1, *self._cell_shape), np.int64)
        for index, threshold in enumerate(thresholds):
            table = table.select_rows(table.overlaps >= threshold)
            # A pair has one row whose overlap equals the threshold, and it has the link's onset.
            linked = table.select_rows(table.overlaps == threshold)
            links = linked.nodes, linked.partners, onsets.by_amount[linked.onsets]
            sample = traverse_output(
                visited, len(ancestors), links, tree, paths, suffixes, deltas[index], sampling_rates
            )
            if not len(linked.nodes):  # then no higher threshold has a link either
                deltas[index:] = deltas[index]
                break
        sampled_nodes, sampled_suffixes, routes = sample.T
        priorities = compute_priority(sampled_nodes, sampled_suffixes, len(self._suffixes))
        return deltas, SampleTable(priorities, sampled_nodes, sampled_suffixes, routes)
