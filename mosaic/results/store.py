"""The interface through which `Results` reads counts, from transcripts or from an archive."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from mosaic.arrays import Array
from mosaic.coding.scheme import Scheme
from mosaic.coding.vocabulary import Vocabulary
from mosaic.model import Setting
from mosaic.results.utterance_source import QueryContext, UtteranceSource

type CountArrays = Mapping[str, Array]
"""A model's unlabelled counts. The keys are also the variables of `Counts.data`.

- `output`: the model's utterances, of shape (strictness, exposure, route, category).
- `covered`: the child's utterances that the model produces, of shape (strictness, exposure, route).
- `mlu`: the model's type-based MLU, of shape (exposure,).
"""


def stack_count_arrays(items: Sequence[CountArrays]) -> CountArrays:
    """Stack the same-named arrays of `items` along a new first axis."""
    return {name: np.stack([arrays[name] for arrays in items]) for name in items[0]}


class Store(ABC):
    """One child's counts. A `setting` selects a trained model: its rule, condition and first seed.

    A store raises `NotSavedError` for data that it lacks. Callers must not mutate what it returns.
    A table that is requested for one `period` may also have rows for other periods.
    """

    @property
    @abstractmethod
    def vocabulary(self) -> Vocabulary: ...

    @abstractmethod
    def get_coder(self, scheme: type[Scheme]) -> Scheme:
        """Return `scheme`, instantiated with this child's vocabulary."""

    @abstractmethod
    def create_utterance_source(self, context: QueryContext) -> UtteranceSource: ...

    @abstractmethod
    def get_period_table(self, scheme: type[Scheme], period: str) -> pd.DataFrame:
        """Return a row per period, with the fields of `Period` and a count per category."""

    @abstractmethod
    def get_baseline_table(self, scheme: type[Scheme], period: str) -> pd.DataFrame:
        """Return the columns `predictor` and `period`, and a count per category."""

    @abstractmethod
    def get_recording_table(self, scheme: type[Scheme], period: str) -> pd.DataFrame:
        """Return a row per recording, with the column `period` and a count per category."""

    @abstractmethod
    def get_input_tense_counts(self) -> pd.DataFrame:
        """Return the columns `tense_counts.TENSE_COLUMNS`."""

    @abstractmethod
    def get_child_verb_counts(self, period: str) -> pd.DataFrame:
        """Return the columns `period` and `verb_counts.VERB_COLUMNS`."""

    @abstractmethod
    def get_input_verb_counts(self) -> pd.DataFrame:
        """Return the columns `verb_counts.INPUT_VERB_COLUMNS`."""

    @abstractmethod
    def get_model_mlu(self, setting: Setting) -> Array:
        """Return the model's type-based MLU at each grid value of the exposure."""

    @abstractmethod
    def get_grid_counts(self, scheme: type[Scheme], setting: Setting, period: str) -> CountArrays:
        """Return the counts at every grid value of both swept parameters."""

    @abstractmethod
    def count_at_positions(
        self,
        scheme: type[Scheme],
        setting: Setting,
        period: str,
        strictness_values: Sequence[float],
        exposures: Sequence[float],
    ) -> CountArrays:
        """Return the counts at `strictness_values` and `exposures`, which may be off the grid."""

    def is_precomputed(self, scheme: type[Scheme], setting: Setting) -> bool:
        """Return whether `get_grid_counts` needs no training or counting."""
        return True

    def get_verb_shortage_reason(self) -> str:
        """Return why too few verbs are classed to give an error rate, or "" if enough are."""
        return ""

    def has_older_logic(self, scheme: type[Scheme], setting: Setting | None) -> bool:
        """Return whether another version of the reader, scheme or rule made the counts."""
        return False
