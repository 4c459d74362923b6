"""The utterance source for transcripts, which queries the coded speech and the trained models."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
import pandas as pd

from mosaic.arrays import Array
from mosaic.coding.schemes.finiteness import SIMPLE_FINITE
from mosaic.coding.vocabulary import NON_FINITE
from mosaic.model import ROUTES, Setting
from mosaic.model.derivations import DerivationTable
from mosaic.model.trained import LearningEvent
from mosaic.results.transcripts.child_speech import CodedSpeech
from mosaic.results.transcripts.trainer import ModelTrainer
from mosaic.results.transcripts.verb_counts import count_produced_verbs
from mosaic.results.utterance_source import ChildUsage, NodeContext, QueryContext, UtteranceSource

MAX_VERB_SAMPLE_SIZE = 100_000
"""If the output is larger, the model's verbs are counted in a uniform sample of this size."""
_MAX_COMPOUND_COUNT = 500
_SEARCH_POINT_COUNT = 50
"""The number of exposures that each iteration of `find_first_production` tests."""


@dataclass(frozen=True)
class TranscriptUtteranceSource(UtteranceSource):
    context: QueryContext
    trainer: ModelTrainer
    get_speech: Callable[[], CodedSpeech]
    """Codes the child's utterances on the first call."""
    has_full_utterances = True

    def resolve_setting(self, setting: Setting) -> Setting:
        return self.context.resolve_exposure(setting).first_seed_setting

    def sample_child_utterances(self, period: str) -> pd.DataFrame:
        rows = list(self.get_child_categories(period).items())
        Random(0).shuffle(rows)
        return pd.DataFrame(rows, columns=["utterance", "category"])

    def get_child_categories(self, period: str) -> dict[str, str]:
        return self.get_speech().get_categories(period)

    def get_child_usage(self, utterance: str) -> ChildUsage:
        speech = self.get_speech()
        corrected_to = speech.corrections.get(utterance, "")
        return ChildUsage(utterance, speech.count_occurrences(utterance), corrected_to=corrected_to)

    def get_input_utterances(self, setting: Setting | None = None) -> Sequence[str]:
        if setting:
            return self.trainer.get_input(setting).utterances
        return [line.words for line in self.trainer.input_lines]

    def iter_output(
        self, setting: Setting, first_words: Collection[str]
    ) -> Iterator[tuple[str, str]]:
        """Yield each utterance and its route; given `first_words`, only those starting with one."""
        return self.trainer.train(setting).iter_output(*self._get_position(setting), first_words)

    def sample_model_utterances(self, setting: Setting, count: int) -> pd.DataFrame:
        def sample_output() -> pd.DataFrame:
            scheme, model = self.context.scheme, self.trainer.train(setting)
            samples = model.sample_output(
                scheme.automaton, *self._get_position(setting), self._count_output(setting), count
            )
            categories = list(scheme.categories)
            rows = [
                (sample.utterance, categories[sample.outcome], ROUTES[sample.route])
                for sample in samples
            ]
            return pd.DataFrame(rows, columns=["utterance", "category", "route"])

        return self.context.get_or_compute(("examples", setting, count), sample_output)

    def count_model_verbs(self, setting: Setting) -> pd.DataFrame:
        def count_verbs() -> pd.DataFrame:
            scheme, model = self.context.scheme, self.trainer.train(setting)
            categories = list(scheme.categories)
            is_counted = np.isin(categories, [NON_FINITE, SIMPLE_FINITE])
            output_size = self._count_output(setting)[:, is_counted].sum()
            rates = np.zeros((len(ROUTES), len(categories)))
            rates[:, is_counted] = min(1, MAX_VERB_SAMPLE_SIZE / max(output_size, 1))
            samples = model.select_output(scheme.automaton, *self._get_position(setting), rates)
            coded = ((sample.utterance, categories[sample.outcome]) for sample in samples)
            return count_produced_verbs(self.trainer.vocabulary, coded)

        return self.context.get_or_compute(("model verbs", setting), count_verbs)

    def find_derivations(
        self, utterances: Sequence[str], setting: Setting, swept_keys: Collection[str] = ()
    ) -> DerivationTable:
        [strictness], exposures = self.context.get_positions(setting, swept_keys)
        strictness_grid, _ = self.trainer.get_grid_positions(setting)
        strictness_values = sorted({strictness, *strictness_grid})
        model = self.trainer.train(setting)
        return model.find_derivations(utterances, strictness_values, exposures)

    def list_utterances_with_prefix(self, phrase: str, setting: Setting) -> list[str]:
        strictest = replace(setting, strictness=setting.rule.strictness.stops[-1])
        output = self.iter_output(strictest, phrase.split()[:1])
        return [utterance for utterance, _ in output if f"{utterance} ".startswith(f"{phrase} ")]

    def get_overlaps(self, phrase: str, setting: Setting) -> dict[str, float] | None:
        model, (_, exposure) = self.trainer.train(setting), self._get_position(setting)
        if model.get_context(phrase, exposure) is None:
            return None
        overlaps = model.compute_overlaps(phrase, [exposure])
        return {partner: overlap.item() for partner, overlap in overlaps.items()}

    def get_context(self, phrase: str, setting: Setting) -> NodeContext:
        _, exposure = self._get_position(setting)
        return self.trainer.train(setting).get_context(phrase, exposure) or {}

    def join_compounds(self, utterance: str) -> str:
        for compound in self.context.get_or_compute("compounds", self._find_compounds):
            spaced = compound.replace("_", " ")
            utterance = f" {utterance} ".replace(f" {spaced} ", f" {compound} ").strip()
        return utterance

    def get_learning_events(
        self, utterance: str, derivation: DerivationTable | None, setting: Setting
    ) -> list[LearningEvent]:
        _, exposure = self._get_position(setting)
        return self.trainer.train(setting).get_learning_events(utterance, derivation, exposure)

    def find_first_production(
        self, utterance: str, setting: Setting, min_exposure: float, max_exposure: float
    ) -> tuple[float, DerivationTable] | None:
        model, (strictness, _) = self.trainer.train(setting), self._get_position(setting)
        if not model.is_monotonic:
            return None
        while True:  # each iteration narrows the interval
            points = np.linspace(min_exposure, max_exposure, _SEARCH_POINT_COUNT)
            exposures = np.unique(points.astype(int)).tolist()
            derivations = model.find_derivations([utterance], [strictness], exposures)
            valid = derivations.select_rows(derivations.is_valid_at(strictness))
            best = valid.select_best(strictness)
            index = best.exposure_index[0]
            min_exposure, max_exposure = exposures[max(index - 1, 0)], exposures[index]
            if max_exposure - min_exposure <= 1:
                return max_exposure, best

    def _get_position(self, setting: Setting) -> tuple[float, float]:
        [strictness], [exposure] = self.context.get_positions(setting)
        return strictness, exposure

    def _count_output(self, setting: Setting) -> Array:
        """Return the first seed's output counts, of shape (route, category)."""
        arrays = self.context.get_count_arrays(setting.first_seed_setting, "whole")
        return np.asarray(arrays["output"][0, 0, 0])

    def _find_compounds(self) -> list[str]:
        """Return the words with "_" that are more frequent joined than spaced, longest first."""
        child_utterances = self.get_speech().count_utterances().elements()
        text = f" {' | '.join([*self.get_input_utterances(), *child_utterances])} "
        frequencies = Counter(word for word in text.split() if "_" in word)
        compounds = [
            word
            for word, frequency in frequencies.most_common(_MAX_COMPOUND_COUNT)
            if frequency > text.count(f" {word.replace('_', ' ')} ")
        ]
        return sorted(compounds, key=len, reverse=True)
