"""The interface of a trained model, which every kernel implements.

`strictness` and `exposure` are positions of the rule's two swept parameters, as returned by
`Parameter.get_position`. Every sequence of positions must be in ascending order.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mosaic.arrays import Array
from mosaic.model.automaton import Automaton
from mosaic.model.derivations import DerivationTable

ROUTES = ("rote", "generated")
ROTE, GENERATED = 0, 1


class SampledUtterance(NamedTuple):
    """An utterance of the output. Tuples sort by `priority`."""

    priority: float
    """A deterministic hash of the utterance, uniform on [0, 1), so that samples are repeatable."""
    utterance: str
    route: int
    outcome: int


class LearningEvent(NamedTuple):
    """The learning of `ngram` from `source_utterance`, at `exposure`."""

    kind: str
    """`start`, `ending`, `beginning`, `join` or `node`."""
    ngram: str
    exposure: int
    source_utterance: str


class TrainedModel(ABC):
    """A model that can be queried at any strictness and exposure without retraining."""

    is_monotonic = True
    """Whether every integer exposure is valid, and output is never lost as exposure increases."""

    @abstractmethod
    def compute_mlu(self, exposures: Sequence[float]) -> Array:
        """Return the mean length of utterance in words at each exposure; 0 if output is empty."""

    @abstractmethod
    def count_output(
        self, automaton: Automaton, strictness: Sequence[float], exposures: Sequence[float]
    ) -> Array:
        """Count distinct utterances, with shape (strictness, exposures, routes, outcomes)."""

    @abstractmethod
    def select_output(
        self, automaton: Automaton, strictness: float, exposure: float, sampling_rates: Array
    ) -> Iterator[SampledUtterance]:
        """Yield the utterances whose priority is below `sampling_rates[route, outcome]`."""

    @abstractmethod
    def find_derivations(
        self, utterances: Sequence[str], strictness: Sequence[float], exposures: Sequence[float]
    ) -> DerivationTable:
        """Return enough derivations to give the route of each of `utterances` at every position."""

    def get_learning_events(
        self, utterance: str, derivation: DerivationTable | None, exposure: float
    ) -> list[LearningEvent]:
        """Return the events that the one-row `derivation` of `utterance` depends on.

        If `derivation` is None, return those for the parts of `utterance` known at `exposure`.
        """
        return []

    def iter_learning_events(self) -> Iterator[tuple[LearningEvent, str]]:
        """Yield every learning event, with the n-gram that it extends ("" if none)."""
        yield from ()

    def get_context(self, phrase: str, exposure: float) -> dict[str, set[str]] | None:
        """Return, by side, the words that determine `phrase`'s links; None if it is unknown."""
        return None

    def get_context_onsets(self, phrase: str) -> dict[str, dict[str, float]]:
        """Return, by side and word, the exposure at which the word joins `phrase`'s context."""
        return {}

    def compute_overlaps(
        self, phrase: str, exposures: Sequence[float], among: Collection[str] = ()
    ) -> dict[str, Array]:
        """Map each phrase that shares context with `phrase` to an array of shape (exposures,).

        Each value is the highest strictness at which the two are linked. If `among` is not empty,
        only those phrases are considered.
        """
        return {}

    def sample_output(
        self,
        automaton: Automaton,
        strictness: float,
        exposure: float,
        output_counts: Array,
        sample_size: int,
    ) -> list[SampledUtterance]:
        """Return at least the `sample_size` lowest-priority utterances of each route and outcome.

        `output_counts` has shape (routes, outcomes), and is `count_output` at this setting.
        """
        # Oversample, so that a retry is rare.
        sampling_rates = (2 * sample_size + 20) / np.maximum(output_counts, 1)
        while True:
            sample = sorted(self.select_output(automaton, strictness, exposure, sampling_rates))
            sampled_counts = np.zeros_like(output_counts)
            for sampled in sample:
                sampled_counts[sampled.route, sampled.outcome] += 1
            if (sampled_counts >= np.minimum(sample_size, output_counts)).all():
                return sample
            sampling_rates = sampling_rates * 2

    def iter_output(
        self, strictness: float, exposure: float, first_words: Collection[str] = ()
    ) -> Iterator[tuple[str, str]]:
        """Yield every (utterance, route) lazily, because the output may not fit in memory.

        If `first_words` is not empty, yield only the utterances that start with one of them.
        """
        sampling_rates = np.ones((len(ROUTES), 1))
        automaton = Automaton.from_first_words(first_words)
        for sampled in self.select_output(automaton, strictness, exposure, sampling_rates):
            yield sampled.utterance, ROUTES[sampled.route]


def filter_context(onsets: dict[str, dict[str, float]], exposure: float) -> dict[str, set[str]]:
    """Return, for each side of `onsets`, the words that are known by `exposure`."""
    return {
        side: {word for word, onset in by_word.items() if onset <= exposure}
        for side, by_word in onsets.items()
    }
