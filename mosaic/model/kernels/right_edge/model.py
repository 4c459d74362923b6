"""A trained right-edge model. Strictness is the overlap threshold, and exposure is passes.

It is trained once, for `MAX_PASSES`, and records each suffix's onset: the pass that teaches it. The
model at an earlier pass is the suffixes known by then, with the links that their bigrams give.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain

import numpy as np

from mosaic.arrays import Array
from mosaic.model.automaton import Automaton
from mosaic.model.derivations import BY_ROTE, BY_SWAP, DerivationTable
from mosaic.model.kernels.arrays import Tokens, compute_mean_lengths, find_run_starts, join_keys
from mosaic.model.kernels.right_edge.links import BigramIndex, WordLinks
from mosaic.model.kernels.right_edge.output import ROTE_LEVEL, OutputBlock, partition_output
from mosaic.model.kernels.sampling import PRIORITY_SCALE, hash_uint64
from mosaic.model.kernels.suffix_trie import SuffixTrie
from mosaic.model.rule import Input, Rule
from mosaic.model.rules.right_edge import MAX_PASSES, MIN_GRID_OVERLAP, SIGMOID_OFFSET
from mosaic.model.trained import (
    GENERATED,
    ROTE,
    ROUTES,
    LearningEvent,
    SampledUtterance,
    TrainedModel,
    filter_context,
)
from mosaic.parallel import open_thread_pool
from mosaic.progress import report_progress


class RightEdgeModel(TrainedModel):
    def __init__(self, rule: Rule, heard: Input, seed: int) -> None:
        self._trie = trie = SuffixTrie.from_input(heard)
        passes = _iter_passes(len(heard.utterances), seed)
        # Both have shape (suffixes,). A suffix is learned with probability p ** its length.
        self._timestamps = trie.compute_timestamps(passes, exponent=lambda length: length)
        self._onsets = trie.to_onsets(self._timestamps)
        self._bigrams = BigramIndex(trie, self._onsets)

    def compute_mlu(self, exposures: Sequence[float]) -> Array:
        return compute_mean_lengths(self._trie.lengths[1:], self._onsets[1:], exposures)

    def count_output(
        self, automaton: Automaton, strictness: Sequence[float], exposures: Sequence[float]
    ) -> Array:
        """Build a histogram of the output by pass, outcome and level (see `output.py`)."""
        if len(strictness) >= ROTE_LEVEL:
            raise ValueError(f"len(strictness) must be below {ROTE_LEVEL}, not {len(strictness)}")
        outcome_count = automaton.outcome_count
        level_count = ROTE_LEVEL + 1
        bin_count = outcome_count * level_count

        def build_histogram(blocks: Iterator[OutputBlock]) -> Array:
            histogram = np.zeros((len(exposures), bin_count), np.int64)
            for block in blocks:
                offsets = block.outcomes.astype(np.intp) * level_count
                for column in np.flatnonzero(block.levels.any(axis=0)):
                    bins = offsets + block.levels[:, column]
                    histogram[column] += np.bincount(bins, minlength=bin_count)
            return histogram

        batches = self._partition_output(automaton, strictness, exposures)
        total = np.zeros((len(exposures), bin_count), np.int64)
        with open_thread_pool() as pool:
            for completed_count, histogram in enumerate(pool.map(build_histogram, batches), 1):
                total += histogram
                report_progress(completed_count / len(batches), "Counting the output")
        # Shape (levels, exposures, outcomes).
        by_level = total.reshape(-1, outcome_count, level_count).transpose(2, 0, 1)
        counts = np.empty((len(strictness), len(exposures), len(ROUTES), outcome_count), np.int64)
        counts[:, :, ROTE] = by_level[ROTE_LEVEL]
        # Level n is produced at the n lowest thresholds, so accumulate from the highest level down.
        counts[:, :, GENERATED] = by_level[len(strictness) : 0 : -1].cumsum(axis=0)[::-1]
        return counts

    def select_output(
        self, automaton: Automaton, strictness: float, exposure: float, sampling_rates: Array
    ) -> Iterator[SampledUtterance]:
        words = self._trie.words
        batches = self._partition_output(automaton, [strictness], [exposure])
        for block in chain.from_iterable(batches):
            hashes = np.zeros(len(block.outcomes), np.uint64)
            for word_ids in block.word_ids:
                hashes = hash_uint64(hashes + word_ids)
            priorities = hashes * PRIORITY_SCALE
            routes = np.where(block.levels[:, 0] == ROTE_LEVEL, ROTE, GENERATED)
            for index in np.flatnonzero(priorities < sampling_rates[routes, block.outcomes]):
                text = " ".join(words[word_id] for word_id in block.word_ids[:, index].tolist())
                route, outcome = int(routes[index]), int(block.outcomes[index])
                yield SampledUtterance(priorities[index], text, route, outcome)

    def find_derivations(
        self, utterances: Sequence[str], strictness: Sequence[float], exposures: Sequence[float]
    ) -> DerivationTable:
        trie = self._trie
        tokens = trie.encode(utterances)
        links = self._find_links(exposures, strictness[0])
        token_suffixes = trie.match_suffixes(tokens)
        full_matches = token_suffixes[tokens.starts, None]
        # Shape (utterances, exposures).
        is_rote = (full_matches > 0) & (self._onsets[full_matches] <= np.array(exposures))
        rote_indices, exposure_indices = np.nonzero(is_rote)
        tables = [DerivationTable.from_columns(rote_indices, exposure_indices, BY_ROTE)]

        utterance_indices, link_rows, sources = self._find_swaps(tokens, token_suffixes, links)
        words = np.array(trie.words, object)
        for column, exposure in enumerate(exposures):
            is_known = self._onsets[sources] <= exposure
            overlaps = np.where(is_known, links.overlaps[link_rows, column], 0)
            # For each utterance, keep the swap with the highest overlap.
            swaps = np.flatnonzero((overlaps > 0) & ~is_rote[utterance_indices, column])
            swaps = swaps[np.lexsort((-overlaps[swaps], utterance_indices[swaps]))]
            best = swaps[find_run_starts(utterance_indices[swaps])]
            generated = DerivationTable.from_columns(
                utterance_indices[best],
                column,
                BY_SWAP,
                upper_bound=_to_upper_bounds(overlaps[best]),
                word=words[links.word_ids[link_rows[best]]],  # the inserted word
                linked=words[links.partner_ids[link_rows[best]]],  # the word that it replaces
            )
            tables.append(generated)
        return DerivationTable.concatenate(tables)

    def get_learning_events(
        self, utterance: str, derivation: DerivationTable | None, exposure: float
    ) -> list[LearningEvent]:
        if derivation is None or derivation.mechanism[0] == BY_ROTE:
            return self._trie.get_events(utterance, self._timestamps, exposure)
        words = utterance.split()
        inserted_word, replaced_word = derivation.word[0], derivation.linked[0]
        candidates = [
            " ".join([*words[:index], replaced_word, *words[index + 1 :]])
            for index, word in enumerate(words)
            if word == inserted_word
        ]
        source = next(phrase for phrase in candidates if self._is_known(phrase, exposure))
        return self._trie.get_events(source, self._timestamps, exposure)[-1:]

    def iter_learning_events(self) -> Iterator[tuple[LearningEvent, str]]:
        return self._trie.iter_events(self._timestamps)

    def get_context(self, phrase: str, exposure: float) -> dict[str, set[str]] | None:
        context = filter_context(self.get_context_onsets(phrase), exposure)
        return context if self._is_known(phrase, exposure) or any(context.values()) else None

    def get_context_onsets(self, phrase: str) -> dict[str, dict[str, float]]:
        trie = self._trie
        if (word_id := trie.vocabulary.get(phrase)) is None:
            return {}  # only single words have links
        return {
            side: {trie.words[neighbour]: onset for neighbour, onset in onsets.items()}
            for side, onsets in self._bigrams.get_onsets(word_id).items()
        }

    def compute_overlaps(
        self, phrase: str, exposures: Sequence[float], among: Collection[str] = ()
    ) -> dict[str, Array]:
        if (word_id := self._trie.vocabulary.get(phrase)) is None:
            return {}
        links = self._bigrams.find_links(exposures, min_overlap=0, word_ids=np.array([word_id]))
        partners = (self._trie.words[partner_id] for partner_id in links.partner_ids)
        upper_bounds = np.where(links.overlaps > 0, _to_upper_bounds(links.overlaps), 0)
        return {
            partner: bounds
            for partner, bounds in zip(partners, upper_bounds, strict=True)
            if not among or partner in among
        }

    def _is_known(self, phrase: str, exposure: float) -> bool:
        known_suffixes = self._trie.get_events(phrase, self._timestamps, exposure)
        return len(known_suffixes) == len(phrase.split())

    def _find_swaps(
        self, tokens: Tokens, token_suffixes: Array, links: WordLinks
    ) -> tuple[Array, Array, Array]:
        """Find every one-word swap that turns an utterance of `tokens` into a suffix in the trie.

        `token_suffixes` is `SuffixTrie.match_suffixes(tokens)`. Returns three arrays of shape
        (swaps,): the utterance's index, the row in `links`, and the id of that source suffix.
        """
        trie = self._trie
        is_last = np.zeros(len(token_suffixes), bool)
        is_last[tokens.ends - 1] = True
        # A token can be swapped only if the words after it are a suffix in the trie, or are none.
        next_suffixes = np.where(is_last, 0, np.roll(token_suffixes, -1))
        swappable = np.flatnonzero(is_last | (next_suffixes > 0))

        # Substitute each partner at each such token, and match the rest of the utterance leftwards.
        matches, link_rows = join_keys(tokens.word_ids[swappable], links.word_ids)
        cursors = swappable[matches]
        utterance_indices = tokens.utterance_indices[cursors]
        sources = trie.prepend_words(next_suffixes[cursors], links.partner_ids[link_rows])
        while True:
            active = np.flatnonzero((sources > 0) & (cursors > tokens.starts[utterance_indices]))
            if not len(active):
                break
            cursors[active] -= 1
            sources[active] = trie.prepend_words(sources[active], tokens.word_ids[cursors[active]])
        is_found = sources > 0
        return utterance_indices[is_found], link_rows[is_found], sources[is_found]

    def _partition_output(
        self, automaton: Automaton, thresholds: Sequence[float], passes: Sequence[float]
    ) -> list[Iterator[OutputBlock]]:
        links = self._find_links(passes, thresholds[0])
        return partition_output(self._trie, self._onsets, links, automaton, thresholds, passes)

    def _find_links(self, passes: Sequence[float], threshold: float) -> WordLinks:
        # Every grid threshold requests the same superset of its links, so that the cache is hit.
        return self._bigrams.find_links(passes, min(threshold, MIN_GRID_OVERLAP))


def _iter_passes(input_size: int, seed: int) -> Iterator[tuple[Array, Array]]:
    """Yield each pass's learning probabilities and uniform draws, both of shape (utterances,).

    Random numbers are drawn in the same order as in the reference implementation.
    """
    rng = np.random.RandomState(seed)
    for pass_index in range(MAX_PASSES):
        timestamps = pass_index * input_size + np.arange(input_size)
        probabilities = 1 / (1 + np.exp(SIGMOID_OFFSET - timestamps / input_size))
        yield probabilities, rng.rand(input_size)


def _to_upper_bounds(overlaps: Array) -> Array:
    """Return the highest threshold that each of `overlaps` strictly exceeds."""
    return np.asarray(np.nextafter(overlaps, 0))
