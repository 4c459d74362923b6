"""The store for transcripts."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from mosaic.arrays import Array
from mosaic.cache import ComputeCache
from mosaic.coding.scheme import Scheme
from mosaic.coding.schemes import FINITENESS, SCHEMES
from mosaic.coding.vocabulary import Vocabulary
from mosaic.corpus import Child
from mosaic.corpus.periods import PERIODS
from mosaic.formatting import format_count
from mosaic.model import Setting
from mosaic.results.store import CountArrays, Store
from mosaic.results.transcripts.baselines import generate_bigram_utterances
from mosaic.results.transcripts.child_speech import CodedSpeech
from mosaic.results.transcripts.tense_counts import count_tense_marking
from mosaic.results.transcripts.trainer import ModelTrainer
from mosaic.results.transcripts.utterance_source import TranscriptUtteranceSource
from mosaic.results.transcripts.verb_counts import (
    concat_verb_tables,
    count_input_verbs,
    count_produced_verbs,
)
from mosaic.results.utterance_source import QueryContext

CUSTOM_SETTING_CACHE_SIZE = 24
SCHEME_CACHE_SIZE = 16
MIN_VERB_FORM_COUNT = 30
MIN_VERB_COVERAGE = 0.5
"""Fewer forms suffice if this proportion of input utterances has one, as in a small corpus."""
_PRIVATE_MODEL_CACHE_SIZE = 2  # an input, and its latest model


class TranscriptStore(Store):
    """Compute one child's counts from transcripts on demand, and cache them.

    Args:
        child: The child whose speech is coded.
        trainer: The input, and the models trained on it.
        corrections: A researcher's categories, by scheme name and then by utterance.
        input_sizes: The number of input utterances in each of the child's recordings.
    """

    def __init__(
        self,
        child: Child,
        trainer: ModelTrainer,
        corrections: Mapping[str, Mapping[str, str]],
        input_sizes: Sequence[int],
    ) -> None:
        self.child, self.trainer, self.corrections = child, trainer, corrections
        self._input_sizes = input_sizes
        self._permanent_cache: dict[Hashable, Any] = {}
        """For the named periods and the rules' default seeds, which are few."""
        self._custom_cache = ComputeCache(CUSTOM_SETTING_CACHE_SIZE)
        """For other seeds, off-grid positions and age ranges, which are unbounded in number."""
        self._scheme_cache = ComputeCache(SCHEME_CACHE_SIZE)

    def copy_with_private_cache(self) -> Self:
        """Return a copy that shares these counts, but retains only its latest trained model."""
        store = copy(self)
        store.trainer = replace(self.trainer, model_cache=ComputeCache(_PRIVATE_MODEL_CACHE_SIZE))
        return store

    @property
    def vocabulary(self) -> Vocabulary:
        return self.trainer.vocabulary

    def get_coder(self, scheme: type[Scheme]) -> Scheme:
        return self._scheme_cache(scheme, partial(scheme.from_child, self.child, self.vocabulary))

    def get_speech(self, scheme: type[Scheme]) -> CodedSpeech:
        """Return the child's utterances, coded under `scheme`."""
        corrections = self.corrections.get(scheme.name, {})
        code_speech = partial(CodedSpeech, self.child, self.get_coder(scheme), corrections)
        return self._scheme_cache((CodedSpeech, scheme), code_speech)

    def create_utterance_source(self, context: QueryContext) -> TranscriptUtteranceSource:
        get_speech = partial(self.get_speech, context.scheme_type)
        return TranscriptUtteranceSource(context, self.trainer, get_speech)

    def get_period_table(self, scheme: type[Scheme], period: str) -> pd.DataFrame:
        def build_table(periods: Sequence[str]) -> pd.DataFrame:
            return self.get_speech(scheme).build_period_table(periods, self._input_sizes)

        return self._get_table(("periods", scheme), period, build_table)

    def get_baseline_table(self, scheme: type[Scheme], period: str) -> pd.DataFrame:
        def build_table(periods: Sequence[str]) -> pd.DataFrame:
            lines = self.trainer.input_lines
            bigram_utterances = self._get_or_compute(
                "bigram", lambda: generate_bigram_utterances([line.words for line in lines])
            )
            return self.get_speech(scheme).build_baseline_table(periods, lines, bigram_utterances)

        return self._get_table(("baselines", scheme), period, build_table)

    def get_recording_table(self, scheme: type[Scheme], period: str) -> pd.DataFrame:
        build_table = self.get_speech(scheme).build_recording_table
        return self._get_table(("recordings", scheme), period, build_table)

    def get_input_tense_counts(self) -> pd.DataFrame:
        utterances = (line.words for line in self.trainer.input_lines)
        count_tense = partial(count_tense_marking, self.vocabulary, utterances)
        return self._get_or_compute("input tense", count_tense)

    def get_child_verb_counts(self, period: str) -> pd.DataFrame:
        def build_table(periods: Sequence[str]) -> pd.DataFrame:
            speech = self.get_speech(SCHEMES[FINITENESS])
            tables = {
                name: count_produced_verbs(self.vocabulary, speech.get_categories(name).items())
                for name in periods
            }
            return concat_verb_tables(tables, "period")

        return self._get_table("child verbs", period, build_table)

    def get_input_verb_counts(self) -> pd.DataFrame:
        count_verbs = partial(count_input_verbs, self.vocabulary, self.trainer.input_lines)
        return self._get_or_compute("input verbs", count_verbs)

    def get_model_mlu(self, setting: Setting) -> Array:
        def compute_mlu() -> Array:
            _, exposures = self.trainer.get_grid_positions(setting)
            return self.trainer.train(setting).compute_mlu(exposures).round(6)

        return self._get_or_compute(self._get_mlu_key(setting), compute_mlu, setting)

    def get_grid_counts(self, scheme: type[Scheme], setting: Setting, period: str) -> CountArrays:
        arrays = self.count_full_grid(scheme, setting)
        if period in PERIODS:
            return {**arrays, "covered": arrays["covered"][..., list(PERIODS).index(period)]}
        positions = self.trainer.get_grid_positions(setting)
        count_covered = partial(self._count_covered, scheme, setting, [period], *positions)
        covered = self._custom_cache((self._get_grid_key(scheme, setting), period), count_covered)
        return {**arrays, "covered": covered[..., 0]}

    def count_at_positions(
        self,
        scheme: type[Scheme],
        setting: Setting,
        period: str,
        strictness_values: Sequence[float],
        exposures: Sequence[float],
    ) -> CountArrays:
        model, automaton = self.trainer.train(setting), self.get_coder(scheme).automaton
        positions = strictness_values, exposures
        key = self._get_grid_key(scheme, setting), *map(tuple, positions)
        return {
            "output": self._custom_cache(key, partial(model.count_output, automaton, *positions)),
            "covered": self._count_covered(scheme, setting, [period], *positions)[..., 0],
            "mlu": model.compute_mlu(exposures).round(6),
        }

    def count_full_grid(self, scheme: type[Scheme], setting: Setting) -> CountArrays:
        """Return the counts at every grid value. `covered` has a last axis for `PERIODS`."""

        def count_grid() -> CountArrays:
            positions = self.trainer.get_grid_positions(setting)
            model = self.trainer.train(setting)
            return {
                "output": model.count_output(self.get_coder(scheme).automaton, *positions),
                "covered": self._count_covered(scheme, setting, list(PERIODS), *positions),
                "mlu": self.get_model_mlu(setting),
            }

        return self._get_or_compute(self._get_grid_key(scheme, setting), count_grid, setting)

    def cache_full_grid(self, scheme: type[Scheme], setting: Setting, arrays: CountArrays) -> None:
        """Cache `arrays`, the result of `count_full_grid` in another process."""
        self._get_or_compute(self._get_mlu_key(setting), lambda: arrays["mlu"], setting)
        self._get_or_compute(self._get_grid_key(scheme, setting), lambda: arrays, setting)

    def is_precomputed(self, scheme: type[Scheme], setting: Setting) -> bool:
        key = self._get_grid_key(scheme, setting)
        return key in self._permanent_cache or key in self._custom_cache

    def get_verb_shortage_reason(self) -> str:
        forms = {verb.word for verb in self.vocabulary.verbs.values() if verb.role != "auxiliary"}
        if len(forms) >= MIN_VERB_FORM_COUNT:
            return ""
        lines = self.trainer.input_lines
        covered_line_count = sum(not forms.isdisjoint(line.words.split()) for line in lines)
        if covered_line_count >= MIN_VERB_COVERAGE * len(lines):
            return ""
        return (
            f"only {format_count(len(forms), 'verb form is', 'verb forms are')} classed, which is "
            f"too few for a rate of errors. Class at least {MIN_VERB_FORM_COUNT} (--class-forms); "
            "mosaic forms and the Corpus page list the commonest words"
        )

    def _get_grid_key(self, scheme: type[Scheme], setting: Setting) -> Hashable:
        return scheme, self.trainer.get_training_key(setting)

    def _get_mlu_key(self, setting: Setting) -> Hashable:
        return "mlu", self.trainer.get_training_key(setting)

    def _count_covered(
        self,
        scheme: type[Scheme],
        setting: Setting,
        periods: Sequence[str],
        strictness_values: Sequence[float],
        exposures: Sequence[float],
    ) -> Array:
        """Count the child's producible utterances, by strictness, exposure, route and period."""
        by_period = [self.get_speech(scheme).get_categories(period) for period in periods]
        utterances = list({**categories for categories in by_period})
        is_in_period = np.array(
            [[utterance in categories for utterance in utterances] for categories in by_period],
            bool,
        )
        model = self.trainer.train(setting)
        derivations = model.find_derivations(utterances, strictness_values, exposures)
        counts = derivations.count_producible(is_in_period, strictness_values, len(exposures))
        return counts.astype(np.int32)

    def _get_table(
        self, key: Hashable, period: str, build_table: Callable[[Sequence[str]], pd.DataFrame]
    ) -> pd.DataFrame:
        """Return the cached table for `period`. All the named periods share one table."""
        if period in PERIODS:
            return self._get_or_compute(key, partial(build_table, list(PERIODS)))
        return self._custom_cache((key, period), partial(build_table, [period]))

    def _get_or_compute[T](
        self, key: Hashable, compute: Callable[[], T], setting: Setting | None = None
    ) -> T:
        """Return the value for `key`, cached permanently unless `setting` has a custom seed."""
        if setting and setting.seeds[0] not in setting.rule.seeds:
            return self._custom_cache(key, compute)
        if key not in self._permanent_cache:
            self._permanent_cache[key] = compute()
        value: T = self._permanent_cache[key]
        return value
