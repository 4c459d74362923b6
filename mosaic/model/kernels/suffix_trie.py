"""A trie of the input's utterance suffixes, which the right-edge and both-edges kernels share.

The trie reads right to left: a suffix is its first word plus its parent, the suffix that is one
word shorter. It is built once per input. Training for one seed then only assigns each suffix a
timestamp: `pass_index * input_size + utterance_index` of the presentation that teaches it.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

import numpy as np

from mosaic.arrays import Array
from mosaic.model.kernels.arrays import Tokens, find_indices
from mosaic.model.rule import Input
from mosaic.model.trained import LearningEvent
from mosaic.progress import report_progress

NEVER = np.iinfo(np.int64).max
"""The timestamp and onset of something that is not learned."""


class SuffixTrie:
    """Every distinct suffix of `utterances`, with ids in order of length. Id 0 is the empty suffix.

    Attributes:
        words, vocabulary: The words by id, in order of first occurrence, and the inverse mapping.
        radix: The number of word ids, including a last one for unknown words.
        token_suffixes: Shape (tokens,). The suffix from each token to the end of its utterance.
        example_tokens: Shape (suffixes,). The index of one token at which the suffix starts.
        lengths: Shape (suffixes,). The number of words.
        length_offsets: The suffixes of n words have ids `length_offsets[n]:length_offsets[n + 1]`.
    """

    def __init__(self, utterances: Sequence[str]) -> None:
        self.utterances = utterances
        self.words = list(dict.fromkeys(" ".join(utterances).split()))
        self.vocabulary = dict(zip(self.words, count()))
        self.radix = len(self.words) + 1
        self.tokens = tokens = self.encode(utterances)
        self.token_suffixes = np.zeros(len(tokens.word_ids), np.int64)
        self.length_offsets = [0, 1]
        keys_by_length = []
        examples_by_length = [np.array([0])]
        active = np.arange(len(utterances))  # the utterances of at least `length` words
        for length in range(1, tokens.lengths.max(initial=0) + 1):
            active = active[tokens.lengths[active] >= length]
            starts = tokens.ends[active] - length
            keys = self._get_parents(starts, length) * self.radix + tokens.word_ids[starts]
            unique_keys, first_rows, ranks = np.unique(keys, return_index=True, return_inverse=True)
            next_id = self.length_offsets[-1]
            self.token_suffixes[starts] = next_id + ranks
            self.length_offsets.append(next_id + len(unique_keys))
            keys_by_length.append(unique_keys)
            examples_by_length.append(starts[first_rows])
        # Shape (suffixes - 1,), sorted: `parent * radix + first word` of suffix `index + 1`.
        self._edge_keys = np.concatenate([np.empty(0, np.int64), *keys_by_length])
        self.example_tokens = np.concatenate(examples_by_length)
        self.lengths = np.repeat(np.arange(len(examples_by_length)), np.diff(self.length_offsets))

    @classmethod
    def from_input(cls, heard: Input) -> SuffixTrie:
        """Return the trie of `heard.utterances`, cached in `heard.kernel_cache`."""
        if cls not in heard.kernel_cache:
            heard.kernel_cache[cls] = cls(heard.utterances)
        trie: SuffixTrie = heard.kernel_cache[cls]
        return trie

    def encode(self, utterances: Sequence[str]) -> Tokens:
        return Tokens(utterances, self.vocabulary, unknown_id=len(self.words))

    def decode(self, suffix: int) -> str:
        utterance = self.utterances[self.tokens.utterance_indices[self.example_tokens[suffix]]]
        return " ".join(utterance.split()[-self.lengths[suffix] :])

    def match_suffixes(self, tokens: Tokens) -> Array:
        """Return `token_suffixes` for any `tokens`, with 0 where the trie lacks the suffix."""
        edge_targets = np.arange(1, len(self.lengths))
        return tokens.match_trie(self._edge_keys, edge_targets, self.radix, reverse=True)

    def prepend_words(self, suffixes: Array, word_ids: Array) -> Array:
        """Return the id of each `word_ids[i]` + `suffixes[i]`, or 0 if the trie lacks it."""
        return find_indices(self._edge_keys, suffixes * self.radix + word_ids) + 1

    def get_word_ids(self, suffixes: Array, word_count: int) -> Array:
        """Return the first `word_count` words of `suffixes`, with shape (word_count, suffixes)."""
        token_indices = self.example_tokens[suffixes] + np.arange(word_count)[:, None]
        return np.asarray(self.tokens.word_ids[token_indices])

    def compute_timestamps(
        self, passes: Iterator[tuple[Array, Array]], exponent: Callable[[int], float]
    ) -> Array:
        """Return, with shape (suffixes,), the timestamp at which each is learned, or `NEVER`.

        `passes` yields probabilities and uniform draws, each with shape (utterances,). An utterance
        teaches its suffix of n words if `draw < probability ** exponent(n)`, and the parent of that
        suffix was learned at an earlier timestamp.
        """
        tokens = self.tokens
        input_size = len(self.utterances)
        timestamps = np.full(len(self.lengths), NEVER)
        timestamps[0] = -1  # the empty suffix is known before the first presentation
        for pass_index, (probabilities, draws) in enumerate(passes):
            report_progress(0, "Learning")
            now = pass_index * input_size + np.arange(input_size)
            # A suffix depends only on its parent, so a pass is vectorised one length at a time.
            # `active` holds the utterances that may still teach a suffix in this pass.
            active = np.flatnonzero(timestamps[self.token_suffixes[tokens.starts]] == NEVER)
            length = 1
            while len(active):
                active = active[draws[active] < probabilities[active] ** exponent(length)]
                parents = self._get_parents(tokens.ends[active] - length, length)
                active = active[timestamps[parents] < now[active]]
                suffixes = self.token_suffixes[tokens.ends[active] - length]
                np.minimum.at(timestamps, suffixes, now[active])
                active = active[tokens.lengths[active] > length]
                length += 1
        return timestamps

    def to_onsets(self, timestamps: Array) -> Array:
        """Return the 1-based pass that contains each of `timestamps`, or `NEVER`."""
        return np.where(timestamps == NEVER, NEVER, timestamps // max(len(self.utterances), 1) + 1)

    def build_event(self, kind: str, ngram: str, timestamp: int) -> LearningEvent:
        pass_index, utterance_index = divmod(int(timestamp), len(self.utterances))
        return LearningEvent(kind, ngram, pass_index + 1, self.utterances[utterance_index])

    def get_events(self, utterance: str, timestamps: Array, passes: float) -> list[LearningEvent]:
        """Return an event for each suffix of `utterance` known after `passes`, shortest first."""
        suffixes = self.match_suffixes(self.encode([utterance]))[::-1]
        known = suffixes[(suffixes > 0) & (self.to_onsets(timestamps[suffixes]) <= passes)]
        return [
            self.build_event("ending", self.decode(suffix), timestamps[suffix]) for suffix in known
        ]

    def iter_events(self, timestamps: Array) -> Iterator[tuple[LearningEvent, str]]:
        """Yield an event for each learned non-empty suffix, with the text of its parent."""
        for suffix in np.flatnonzero(timestamps < NEVER)[1:]:
            text = self.decode(suffix)
            _, _, parent_text = text.partition(" ")
            yield self.build_event("ending", text, timestamps[suffix]), parent_text

    def _get_parents(self, starts: Array, length: int) -> Array:
        """Return the parent of each suffix of `length` words that begins at the tokens `starts`."""
        return self.token_suffixes[starts + 1] if length > 1 else np.zeros_like(starts)
