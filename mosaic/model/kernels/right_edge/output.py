"""Enumerate the distinct utterances that learned suffixes and word swaps give, for many passes.

Every swap is applied to every suffix, and the results are sorted to merge duplicates. To bound
memory, this is done one block at a time: the utterances of one length and one batch of first words.

At each pass an utterance has a level, one byte that encodes its status at every overlap threshold:

- 0: it is not produced.
- n: it is generated at the n lowest thresholds, which are those that its link's overlap exceeds.
- `ROTE_LEVEL`: it is a learned suffix, and so is produced at every threshold.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mosaic.arrays import Array
from mosaic.model.automaton import DEAD, START, Automaton
from mosaic.model.kernels.arrays import join_keys
from mosaic.model.kernels.right_edge.links import WordLinks
from mosaic.model.kernels.suffix_trie import SuffixTrie

ROTE_LEVEL = 255
BATCH_COUNT = 16


class OutputBlock(NamedTuple):
    """Distinct utterances of one length, all of which the automaton counts."""

    word_ids: Array
    """Shape (length, utterances)."""
    outcomes: Array
    """Shape (utterances,)."""
    levels: Array
    """Shape (utterances, passes)."""


class SuffixGroup(NamedTuple):
    """The input's suffixes of one length."""

    word_ids: Array
    """Shape (length, suffixes)."""
    onsets: Array
    """Shape (suffixes,): the pass in which each is learned."""


class SwapTable(NamedTuple):
    """One row per possible replacement of a word by a partner.

    The first `link_count` rows are links, sorted by word. The rest replace each word by itself at
    `ROTE_LEVEL`, so that rote output needs no separate code.
    """

    word_ids: Array
    """Shape (swaps,)."""
    partner_ids: Array
    """Shape (swaps,)."""
    levels: Array
    """Shape (swaps, passes)."""
    link_count: int


class EditTable(NamedTuple):
    """One row per application of a swap to a suffix. Each column has shape (edits,)."""

    suffix_indices: Array
    """An index into a `SuffixGroup`."""
    positions: Array
    """The index of the replaced word in the suffix."""
    swap_rows: Array


def partition_output(
    trie: SuffixTrie,
    suffix_onsets: Array,
    links: WordLinks,
    automaton: Automaton,
    thresholds: Sequence[float],
    passes: Sequence[float],
) -> list[Iterator[OutputBlock]]:
    """Return one lazy iterator of blocks per batch of first words, for threads to consume.

    Blocks differ in length or first word, so no utterance is in two. `suffix_onsets` has shape
    (suffixes,), and `links.overlaps` has a column for each of `passes`.
    """
    all_word_ids = np.arange(len(trie.words))
    swaps = _build_swap_table(links, all_word_ids, thresholds)
    table = automaton.build_table(trie.words)
    transitions = table.transitions[:, table.symbols]  # shape (states, words)
    groups = list(_group_by_length(trie, suffix_onsets))

    def iter_blocks(batch: Array) -> Iterator[OutputBlock]:
        in_batch = np.isin(all_word_ids, batch)  # shape (words,)
        # The rows of `swaps` that insert a word of the batch, sorted by the word that they replace.
        initial_swaps = np.flatnonzero(in_batch[swaps.partner_ids])
        initial_swaps = initial_swaps[np.argsort(swaps.word_ids[initial_swaps], kind="stable")]
        has_initial_swap = np.isin(all_word_ids, swaps.word_ids[initial_swaps])
        for group in groups:
            is_learned = group.onsets <= passes[-1]
            sources = np.flatnonzero(has_initial_swap[group.word_ids[0]] & is_learned)
            if not len(sources):
                continue
            edits = _build_edit_table(group, sources, swaps, initial_swaps, in_batch, transitions)
            word_ids = group.word_ids.take(edits.suffix_indices, axis=1)  # shape (length, edits)
            inserted_ids = swaps.partner_ids[edits.swap_rows]
            word_ids[edits.positions, np.arange(len(inserted_ids))] = inserted_ids
            outcomes = table.outcomes[_compute_final_states(word_ids, transitions)]
            rows = np.flatnonzero(outcomes >= 0)
            if not len(rows):
                continue

            # Sort the utterances, and give each distinct one the highest level of its duplicates.
            rows = rows[np.lexsort(word_ids.take(rows, axis=1)[::-1])]
            word_ids = word_ids.take(rows, axis=1)
            is_known = group.onsets[edits.suffix_indices[rows], None] <= np.array(passes)
            levels = swaps.levels.take(edits.swap_rows[rows], axis=0) * is_known
            differs_from_previous = (word_ids[:, 1:] != word_ids[:, :-1]).any(axis=0)
            run_starts = np.flatnonzero(np.r_[True, differs_from_previous])
            yield OutputBlock(
                word_ids.take(run_starts, axis=1),
                outcomes[rows[run_starts]],
                _compute_run_maxima(levels, run_starts),
            )

    # Frequent words tend to have low ids, so round-robin assignment balances the batches.
    first_word_ids = np.flatnonzero(transitions[START] != DEAD)
    return [iter_blocks(first_word_ids[start::BATCH_COUNT]) for start in range(BATCH_COUNT)]


def _compute_run_maxima(levels: Array, run_starts: Array) -> Array:
    """Return `np.maximum.reduceat(levels, run_starts)`, which is itself slow on short runs."""
    run_lengths = np.diff(run_starts, append=len(levels))
    maxima = levels.take(run_starts, axis=0)
    runs = np.arange(len(run_starts))
    for offset in range(1, run_lengths.max()):
        runs = runs[run_lengths[runs] > offset]
        maxima[runs] = np.maximum(maxima[runs], levels[run_starts[runs] + offset])
    return maxima


def _build_swap_table(
    links: WordLinks, all_word_ids: Array, thresholds: Sequence[float]
) -> SwapTable:
    link_levels = np.searchsorted(thresholds, links.overlaps).astype(np.uint8)
    is_used = link_levels.any(axis=1)
    identity_levels = np.full((len(all_word_ids), link_levels.shape[1]), ROTE_LEVEL, np.uint8)
    return SwapTable(
        word_ids=np.concatenate([links.word_ids[is_used], all_word_ids]),
        partner_ids=np.concatenate([links.partner_ids[is_used], all_word_ids]),
        levels=np.concatenate([link_levels[is_used], identity_levels]),
        link_count=int(is_used.sum()),
    )


def _group_by_length(trie: SuffixTrie, suffix_onsets: Array) -> Iterator[SuffixGroup]:
    dtype = np.min_scalar_type(trie.radix)
    for length, (start, stop) in enumerate(pairwise(trie.length_offsets[1:]), 1):
        word_ids = trie.get_word_ids(np.arange(start, stop), length)
        yield SuffixGroup(word_ids.astype(dtype), suffix_onsets[start:stop])


def _build_edit_table(
    group: SuffixGroup,
    sources: Array,
    swaps: SwapTable,
    initial_swaps: Array,
    in_batch: Array,
    transitions: Array,
) -> EditTable:
    """List the edits of the suffixes `sources` in `group` whose result starts with a batch word.

    At position 0 these are `initial_swaps`, which include the identity swaps. At later positions
    they are the links, applied to the suffixes whose own first word is `in_batch`.
    """
    matches, rows = join_keys(group.word_ids[0, sources], swaps.word_ids[initial_swaps])
    suffix_indices = [sources[matches]]
    swap_rows = [initial_swaps[rows]]

    linked_word_ids = swaps.word_ids[: swaps.link_count]
    sources = sources[in_batch[group.word_ids[0, sources]]]
    states = np.full(len(sources), START)
    length = len(group.word_ids)
    for position in range(1, length):
        # A swap keeps the words before it, so skip suffixes whose prefix reaches the dead state.
        states = transitions[states, group.word_ids[position - 1, sources]]
        is_live = states != DEAD
        sources, states = sources[is_live], states[is_live]
        matches, rows = join_keys(group.word_ids[position, sources], linked_word_ids)
        suffix_indices.append(sources[matches])
        swap_rows.append(rows)
    positions = np.repeat(np.arange(length), list(map(len, suffix_indices)))
    return EditTable(np.concatenate(suffix_indices), positions, np.concatenate(swap_rows))


def _compute_final_states(word_ids: Array, transitions: Array) -> Array:
    """Run the automaton on `word_ids`, of shape (length, utterances), and return each end state."""
    states = np.full(word_ids.shape[1], START)
    for ids_at_position in word_ids:
        states = transitions[states, ids_at_position]
    return states
