"""The kernel of the both-edges rule. `rules/both_edges.py` is its reference implementation.

1. `CandidateSet` lists every anchored suffix and join that the input could teach, for any seed.
2. `BothEdgesModel` simulates one seed, which gives each candidate an onset: the pass that teaches
   it.
3. `VariantTable` lists the text that defaulting makes of each candidate, for each interval of
   thresholds. It depends on the window size, and so on the model's MLU, but not on the seed.

A text is in the output at (threshold, pass) if one of its variants is valid at that threshold, and
that variant's candidate has an onset no later than that pass. So a histogram of each text's
earliest onset, summed cumulatively, counts the output at every pass.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from mosaic.arrays import Array
from mosaic.model.automaton import Automaton
from mosaic.model.derivations import BY_DEFAULT, BY_JOIN, BY_ROTE, DerivationTable
from mosaic.model.kernels.arrays import NOT_FOUND, compute_mean_lengths, find_run_starts, join_keys
from mosaic.model.kernels.sampling import select_by_priority
from mosaic.model.kernels.suffix_trie import NEVER, SuffixTrie
from mosaic.model.rule import Input, Rule
from mosaic.model.rules.both_edges import (
    MAX_PASSES,
    SIGMOID_OFFSET,
    SIGMOID_SLOPE,
    DefaultForm,
    compute_defaults,
    get_window_size,
)
from mosaic.model.trained import (
    GENERATED,
    ROTE,
    ROUTES,
    LearningEvent,
    SampledUtterance,
    TrainedModel,
)
from mosaic.progress import report_progress

MIN_DEFAULTING_THRESHOLD = 50


class CandidateSet:
    """The distinct anchored suffixes and joins of an input. The suffixes have the lowest ids.

    Attributes:
        texts, text_ids: The candidates by id, and the inverse mapping.
        lengths: Shape (candidates,). The number of words.
        anchored_suffixes: Shape (anchored suffixes,). The trie's id for each of those candidates.
        is_join_token: Shape (tokens,). Whether 1 to `omit` words separate it from the first word,
            so that the suffix of a join can start there.
        join_tokens: Shape (anchored joins,). The token at which each join's suffix starts.
        join_ids: Shape (anchored joins,). The candidate that each of `join_tokens` gives.
        get_variants: Returns the `VariantTable` for a window size, and caches it.
    """

    def __init__(self, heard: Input, omit: int) -> None:
        self.heard = heard
        self.trie = trie = SuffixTrie.from_input(heard)
        tokens = trie.tokens
        # Shape (tokens,): whether the token's word starts, or ends, any utterance.
        can_start = np.isin(tokens.word_ids, tokens.word_ids[tokens.starts])
        can_end = np.isin(tokens.word_ids, tokens.word_ids[tokens.ends - 1])
        self.anchored_suffixes = 1 + np.flatnonzero(can_start[trie.example_tokens[1:]])
        self.text_ids = {
            trie.decode(suffix): text_id
            for text_id, suffix in enumerate(self.anchored_suffixes.tolist())
        }

        first_tokens = tokens.starts[tokens.utterance_indices]
        omitted_counts = np.arange(len(tokens.word_ids)) - first_tokens - 1
        self.is_join_token = (omitted_counts >= 1) & (omitted_counts <= omit)
        self.join_tokens = np.flatnonzero(self.is_join_token & can_start & can_end[first_tokens])
        join_ids = []
        for token in self.join_tokens.tolist():
            first_word, *other_words = heard.utterances[tokens.utterance_indices[token]].split()
            text = " ".join([first_word, *other_words[omitted_counts[token] :]])
            join_ids.append(self.text_ids.setdefault(text, len(self.text_ids)))
        self.join_ids = np.array(join_ids, np.int64)

        self.texts = list(self.text_ids)
        self.lengths = np.array([text.count(" ") + 1 for text in self.texts], np.int64)
        self.get_variants = cache(partial(VariantTable, self))
        self._outcome_cache: WeakKeyDictionary[Automaton, Array] = WeakKeyDictionary()

    def get_outcomes(self, automaton: Automaton) -> Array:
        """Return the outcome of each of `texts`."""
        if automaton not in self._outcome_cache:
            outcomes = np.array(list(map(automaton.classify, self.texts)), int)
            self._outcome_cache[automaton] = outcomes
        return self._outcome_cache[automaton]


def _iter_variants(
    words: Sequence[str], defaults: Mapping[str, DefaultForm]
) -> Iterator[tuple[str, float, float, str]]:
    """Yield (text, lower bound, upper bound, form) for each interval of defaulting thresholds.

    `text` is `words` after defaulting at any threshold in (lower bound, upper bound]. `form` is the
    replaced form with the lowest percentage, or if none is replaced, the one with the highest.
    """
    form_by_percentage = {defaults[word].percentage: word for word in words if word in defaults}
    percentages = sorted(form_by_percentage)
    for lower_bound, upper_bound in pairwise([-math.inf, *percentages, math.inf]):
        text = " ".join(
            defaults[word].form
            if word in defaults and defaults[word].percentage >= upper_bound
            else word
            for word in words
        )
        yield text, lower_bound, upper_bound, form_by_percentage[min(upper_bound, percentages[-1])]


class VariantTable:
    """The result of defaulting: one row per candidate and threshold interval, sorted by text id.

    Attributes:
        texts: The candidates' texts, followed by those that only defaulting produces.
        text_ids: Shape (rows,). The text that is produced, as an index into `texts`.
        candidate_ids: Shape (rows,). The candidate that it is produced from.
        derivations: The rows' intervals and forms. Its two index columns hold the two arrays above.
    """

    def __init__(self, candidates: CandidateSet, window_size: int) -> None:
        self._candidates = candidates
        self._new_text_ids: dict[str, int] = {}
        defaults = {
            form: default
            for form, default in compute_defaults(candidates.heard, window_size).items()
            if default.percentage >= MIN_DEFAULTING_THRESHOLD
        }
        unchanged_ids, rows = [], []
        for candidate_id, candidate in enumerate(candidates.texts):
            words = candidate.split()
            if defaults.keys().isdisjoint(words):
                unchanged_ids.append(candidate_id)
                continue
            for text, lower, upper, form in _iter_variants(words, defaults):
                text_id, default_form = self._intern_text(text), defaults[form].form
                rows.append((text_id, candidate_id, BY_DEFAULT, lower, upper, form, default_form))
        tables = [DerivationTable.from_columns(unchanged_ids, unchanged_ids, BY_DEFAULT)]
        if rows:
            tables.append(DerivationTable.from_columns(*zip(*rows, strict=True)))
        table = DerivationTable.concatenate(tables)
        self.derivations = table.select_rows(np.argsort(table.utterance_index, kind="stable"))
        self.text_ids = self.derivations.utterance_index
        self.candidate_ids = self.derivations.exposure_index
        self.texts = candidates.texts + list(self._new_text_ids)
        self._outcome_cache: WeakKeyDictionary[Automaton, Array] = WeakKeyDictionary()

    def find_text_id(self, text: str) -> int:
        return self._candidates.text_ids.get(text, self._new_text_ids.get(text, NOT_FOUND))

    def get_outcomes(self, automaton: Automaton) -> Array:
        """Return the outcome of each of `texts`."""
        if automaton not in self._outcome_cache:
            candidate_outcomes = self._candidates.get_outcomes(automaton)
            new_outcomes = np.array(list(map(automaton.classify, self._new_text_ids)), int)
            self._outcome_cache[automaton] = np.concatenate([candidate_outcomes, new_outcomes])
        return self._outcome_cache[automaton]

    def _intern_text(self, text: str) -> int:
        """Return the id of `text`, assigning the next unused id if it has none."""
        known_ids = self._candidates.text_ids
        if text in known_ids:
            return known_ids[text]
        return self._new_text_ids.setdefault(text, len(known_ids) + len(self._new_text_ids))


class BothEdgesModel(TrainedModel):
    """The model for one seed. Strictness is the defaulting threshold, and exposure is passes."""

    def __init__(self, rule: Rule, heard: Input, seed: int, omit: int) -> None:
        if (CandidateSet, omit) not in heard.kernel_cache:
            heard.kernel_cache[CandidateSet, omit] = CandidateSet(heard, omit)
        candidates: CandidateSet = heard.kernel_cache[CandidateSet, omit]
        self._candidates = candidates
        self._trie = trie = candidates.trie
        self._first_word_timestamps, self._suffix_timestamps = _simulate_learning(trie, seed)

        # Shape (candidates,): when each is learned as a join, by rote, and by either; or NEVER.
        self._join_timestamps = np.full(len(candidates.texts), NEVER)
        token_timestamps = self._compute_join_timestamps(candidates.join_tokens)
        np.minimum.at(self._join_timestamps, candidates.join_ids, token_timestamps)
        self._rote_onsets = np.full(len(candidates.texts), NEVER)
        suffixes = candidates.anchored_suffixes
        self._rote_onsets[: len(suffixes)] = trie.to_onsets(self._suffix_timestamps[suffixes])
        self._onsets = np.minimum(self._rote_onsets, trie.to_onsets(self._join_timestamps))

    def compute_mlu(self, exposures: Sequence[float]) -> Array:
        return compute_mean_lengths(self._candidates.lengths, self._onsets, exposures)

    def count_output(
        self, automaton: Automaton, strictness: Sequence[float], exposures: Sequence[float]
    ) -> Array:
        outcome_count = automaton.outcome_count
        never_index = len(exposures)
        thresholds = np.array(strictness)[:, None]
        counts = np.zeros((len(strictness), len(exposures), len(ROUTES), outcome_count), np.int64)
        for variants, exposure_indices in self._group_by_window_size(exposures):
            report_progress(exposure_indices[0] / len(exposures), "Counting the output")
            # Keep the variant rows that the automaton counts and that this seed ever learns.
            outcomes = variants.get_outcomes(automaton)[variants.text_ids]
            rows = np.flatnonzero((outcomes >= 0) & (self._onsets[variants.candidate_ids] < NEVER))
            if not len(rows):
                continue
            text_ids, candidate_ids = variants.text_ids[rows], variants.candidate_ids[rows]
            # Shape (thresholds, rows).
            is_valid = variants.derivations.select_rows(rows).is_valid_at(thresholds)
            # Shape (distinct texts,).
            text_starts = find_run_starts(text_ids)
            text_outcomes = outcomes[rows[text_starts]]
            rote_onsets = np.where(
                text_ids == candidate_ids, self._rote_onsets[candidate_ids], NEVER
            )
            for route, onsets in (ROTE, rote_onsets), (GENERATED, self._onsets[candidate_ids]):
                onset_indices = np.searchsorted(exposures, onsets).astype(np.uint8)
                for index, row_onsets in enumerate(np.where(is_valid, onset_indices, never_index)):
                    # A text's onset is the earliest among its valid rows.
                    text_onsets = np.minimum.reduceat(row_onsets, text_starts)
                    bins = text_onsets * np.intp(outcome_count) + text_outcomes
                    histogram = np.bincount(bins, minlength=(never_index + 1) * outcome_count)
                    totals = histogram.reshape(-1, outcome_count).cumsum(axis=0)
                    counts[index, exposure_indices, route] = totals[exposure_indices]
        counts[:, :, GENERATED] -= counts[:, :, ROTE]  # the loop put all output under GENERATED
        return counts

    def select_output(
        self, automaton: Automaton, strictness: float, exposure: float, sampling_rates: Array
    ) -> Iterator[SampledUtterance]:
        variants = self._get_variants_at(exposure)
        text_ids, candidate_ids = variants.text_ids, variants.candidate_ids
        outcomes = variants.get_outcomes(automaton)
        is_learned = self._onsets[candidate_ids] <= exposure
        is_produced = variants.derivations.is_valid_at(strictness) & is_learned
        is_rote = (text_ids == candidate_ids) & (self._rote_onsets[candidate_ids] <= exposure)
        output_ids = np.unique(text_ids[is_produced & (outcomes[text_ids] >= 0)])
        routes = np.where(np.isin(output_ids, text_ids[is_produced & is_rote]), ROTE, GENERATED)
        utterances = [variants.texts[text_id] for text_id in output_ids]
        return select_by_priority(utterances, routes, outcomes[output_ids], sampling_rates)

    def find_derivations(
        self, utterances: Sequence[str], strictness: Sequence[float], exposures: Sequence[float]
    ) -> DerivationTable:
        tables = []
        for variants, exposure_indices in self._group_by_window_size(exposures):
            query_ids = np.array(list(map(variants.find_text_id, utterances)), int)
            utterance_indices, rows = join_keys(query_ids, variants.text_ids)
            passes = np.array(exposures)[exposure_indices]
            # One derivation for each matching row and each pass at which its candidate is known.
            is_learned = self._onsets[variants.candidate_ids[rows], None] <= passes
            matches, columns = np.nonzero(is_learned)
            rows = rows[matches]
            candidate_ids = variants.candidate_ids[rows]
            is_rote = self._rote_onsets[candidate_ids] <= passes[columns]
            is_unchanged = variants.text_ids[rows] == candidate_ids
            mechanisms = np.where(is_unchanged, np.where(is_rote, BY_ROTE, BY_JOIN), BY_DEFAULT)
            table = variants.derivations.select_rows(rows)._replace(
                utterance_index=utterance_indices[matches],
                exposure_index=exposure_indices[columns],
                mechanism=mechanisms.astype(np.int8),
            )
            tables.append(table)
        return DerivationTable.concatenate(tables)

    def get_learning_events(
        self, utterance: str, derivation: DerivationTable | None, exposure: float
    ) -> list[LearningEvent]:
        trie = self._trie
        if derivation is not None and derivation.mechanism[0] == BY_DEFAULT:
            utterance = self._find_source_candidate(utterance, derivation, exposure)
        text_id = self._candidates.text_ids.get(utterance)
        if derivation is None or text_id is None or self._rote_onsets[text_id] <= exposure:
            return trie.get_events(utterance, self._suffix_timestamps, exposure)
        first_word, _, suffix = utterance.partition(" ")
        first_word_timestamp = self._first_word_timestamps[trie.vocabulary[first_word]]
        return [
            trie.build_event("beginning", first_word, first_word_timestamp),
            trie.get_events(suffix, self._suffix_timestamps, exposure)[-1],
            trie.build_event("join", utterance, self._join_timestamps[text_id]),
        ]

    def iter_learning_events(self) -> Iterator[tuple[LearningEvent, str]]:
        """Include unanchored suffixes and joins, because anchoring restricts only the output."""
        trie = self._trie
        tokens = trie.tokens
        yield from trie.iter_events(self._suffix_timestamps)
        for word_id in np.flatnonzero(self._first_word_timestamps < NEVER):
            ngram = f"{trie.words[word_id]} …"
            yield trie.build_event("beginning", ngram, self._first_word_timestamps[word_id]), ""
        join_tokens = np.flatnonzero(self._candidates.is_join_token)
        timestamps = self._compute_join_timestamps(join_tokens)
        seen = set()
        for timestamp, token in sorted(zip(timestamps, join_tokens, strict=True)):
            first_token = tokens.starts[tokens.utterance_indices[token]]
            first_word = trie.words[tokens.word_ids[first_token]]
            ngram = f"{first_word} + {trie.decode(trie.token_suffixes[token])}"
            if timestamp < NEVER and ngram not in seen:
                seen.add(ngram)
                yield trie.build_event("join", ngram, timestamp), f"{first_word} …"

    def _find_source_candidate(
        self, utterance: str, derivation: DerivationTable, exposure: float
    ) -> str:
        """Return the earliest-learned candidate that `derivation` turns into `utterance`."""
        variants = self._get_variants_at(exposure)
        candidate_ids = variants.candidate_ids[
            (variants.text_ids == variants.find_text_id(utterance))
            & (variants.derivations.upper_bound == derivation.upper_bound[0])
            & (variants.derivations.word == derivation.word[0])
        ]
        earliest_id: int = candidate_ids[self._onsets[candidate_ids].argmin()]
        return variants.texts[earliest_id]

    def _compute_join_timestamps(self, join_tokens: Array) -> Array:
        """Return the timestamp of the join whose suffix starts at each token, or `NEVER`.

        A join is learned at the first presentation of its utterance at which both its first word
        and its suffix are known, unless the next longer suffix is known by then.
        """
        trie = self._trie
        tokens = trie.tokens
        input_size = len(trie.utterances)
        end_time = MAX_PASSES * input_size
        utterance_indices = tokens.utterance_indices[join_tokens]
        first_word_ids = tokens.word_ids[tokens.starts[utterance_indices]]
        first_word_times = self._first_word_timestamps[first_word_ids]
        suffix_times = self._suffix_timestamps[trie.token_suffixes[join_tokens]]
        longer_suffix_times = self._suffix_timestamps[trie.token_suffixes[join_tokens - 1]]
        ready_times = np.maximum(suffix_times, first_word_times).clip(max=end_time)
        join_times = ready_times + (utterance_indices - ready_times) % max(input_size, 1)
        return np.where(join_times < longer_suffix_times.clip(max=end_time), join_times, NEVER)

    def _group_by_window_size(
        self, exposures: Sequence[float]
    ) -> Iterator[tuple[VariantTable, Array]]:
        """Yield each window size's variants, with the indices of the `exposures` that use it."""
        window_sizes = np.array(list(map(get_window_size, self.compute_mlu(exposures))))
        for size in np.unique(window_sizes).tolist():
            yield self._candidates.get_variants(size), np.flatnonzero(window_sizes == size)

    def _get_variants_at(self, exposure: float) -> VariantTable:
        return self._candidates.get_variants(get_window_size(self.compute_mlu([exposure]).item()))


def _simulate_learning(trie: SuffixTrie, seed: int) -> tuple[Array, Array]:
    """Return the timestamps of first words, shape (word ids,), and of suffixes, (suffixes,).

    Random numbers are drawn in the same order as in the reference implementation.
    """
    tokens = trie.tokens
    input_size = len(trie.utterances)
    rng = np.random.RandomState(seed)
    first_word_timestamps = np.full(trie.radix, NEVER)

    def iter_passes() -> Iterator[tuple[Array, Array]]:
        """Yield each pass's probabilities and suffix draws, and record its first words."""
        for pass_index in range(MAX_PASSES):
            now = pass_index * input_size + np.arange(input_size)
            probabilities = 1 / (1 + np.exp(SIGMOID_OFFSET - SIGMOID_SLOPE * now / input_size))
            suffix_draws, first_word_draws = rng.rand(input_size, 2).T
            is_learned = first_word_draws < probabilities
            word_ids = tokens.word_ids[tokens.starts[is_learned]]
            np.minimum.at(first_word_timestamps, word_ids, now[is_learned])
            yield probabilities, suffix_draws

    suffix_timestamps = trie.compute_timestamps(iter_passes(), exponent=math.sqrt)
    return first_word_timestamps, suffix_timestamps
