"""The store for saved results."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import pandas as pd

from mosaic.arrays import Array
from mosaic.cache import ComputeCache
from mosaic.coding.scheme import Scheme
from mosaic.coding.schemes import FINITENESS, SCHEMES
from mosaic.coding.vocabulary import VerbEntry, Vocabulary
from mosaic.model import Setting
from mosaic.results.archive.part_reader import PartReader
from mosaic.results.archive.utterance_source import ArchiveUtteranceSource
from mosaic.results.metadata import ChildMetadata
from mosaic.results.store import CountArrays, Store
from mosaic.results.utterance_source import QueryContext

_CODER_CACHE_SIZE = 16


class ArchiveStore(Store):
    """Load one child's counts from an archive of any format, through `reader`."""

    def __init__(self, reader: PartReader) -> None:
        self.reader = reader
        self._coder_cache = ComputeCache(_CODER_CACHE_SIZE)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        rows = self.reader.get_table("verbs").to_numpy().tolist()
        entries = {row[0]: VerbEntry._make(row) for row in rows}
        return build_saved_vocabulary(self.reader.metadata, entries)

    def get_coder(self, scheme: type[Scheme]) -> Scheme:
        def build_coder() -> Scheme:
            word_lists = {}
            if self.reader.has_part("words", scheme, None):
                groups = self.reader.get_table("words", scheme).groupby("list")["word"]
                word_lists = {str(name): frozenset(words) for name, words in groups}
            return build_saved_coder(scheme, self.vocabulary, word_lists)

        return self._coder_cache(scheme, build_coder)

    def create_utterance_source(self, context: QueryContext) -> ArchiveUtteranceSource:
        return ArchiveUtteranceSource(context, self.reader)

    def get_period_table(self, scheme: type[Scheme], period: str) -> pd.DataFrame:
        return self.reader.get_table("periods", scheme, period=period)

    def get_baseline_table(self, scheme: type[Scheme], period: str) -> pd.DataFrame:
        return self.reader.get_table("baselines", scheme, period=period)

    def get_recording_table(self, scheme: type[Scheme], period: str) -> pd.DataFrame:
        return self.reader.get_table("recordings", scheme, period=period)

    def get_input_tense_counts(self) -> pd.DataFrame:
        return self.reader.get_table("input_tense")

    def get_child_verb_counts(self, period: str) -> pd.DataFrame:
        return self.reader.get_table("child_by_verb", SCHEMES[FINITENESS], period=period)

    def get_input_verb_counts(self) -> pd.DataFrame:
        return self.reader.get_table("input_by_verb", SCHEMES[FINITENESS])

    def get_model_mlu(self, setting: Setting) -> Array:
        return self.reader.get_array("mlu", None, setting)

    def get_grid_counts(self, scheme: type[Scheme], setting: Setting, period: str) -> CountArrays:
        self.reader.check_period(period)
        covered = self.reader.get_array("covered", scheme, setting)
        return {
            "output": self.reader.get_array("output", scheme, setting),
            "covered": covered[..., self.reader.period_names.index(period)],
            "mlu": self.get_model_mlu(setting),
        }

    def count_at_positions(
        self,
        scheme: type[Scheme],
        setting: Setting,
        period: str,
        strictness_values: Sequence[float],
        exposures: Sequence[float],
    ) -> CountArrays:
        raise self.reader.create_off_grid_error()

    def has_older_logic(self, scheme: type[Scheme], setting: Setting | None) -> bool:
        return self.reader.has_older_logic(scheme, setting)


def build_saved_vocabulary(metadata: ChildMetadata, entries: dict[str, VerbEntry]) -> Vocabulary:
    """Return the vocabulary of an archived child, from its `metadata` and saved verb `entries`."""
    return metadata.choices.assemble_vocabulary(
        metadata.language, entries, metadata.subjects, metadata.names
    )


def build_saved_coder(
    scheme: type[Scheme], vocabulary: Vocabulary, word_lists: Mapping[str, frozenset[str]]
) -> Scheme:
    """Instantiate `scheme` with its saved `word_lists`, or with its defaults if there are none."""
    if not word_lists:
        return scheme.from_child(None, vocabulary)
    empty_lists = dict.fromkeys(scheme.find_words(None), frozenset[str]())
    return scheme(replace(vocabulary, word_lists={**empty_lists, **word_lists}))
