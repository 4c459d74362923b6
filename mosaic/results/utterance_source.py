"""The interface to the utterances behind the counts, for examples, explanations and links."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import NamedTuple, Protocol

import pandas as pd

from mosaic.arrays import Array
from mosaic.coding.scheme import Scheme
from mosaic.model import Setting
from mosaic.model.derivations import DerivationTable
from mosaic.model.trained import LearningEvent

UNNAMED_NODE_PREFIX = "#"
"""Precedes the number that replaces a linked node whose words are not saved."""
CORRECTED_PLACEHOLDER = "(corrected)"
"""Replaces a saved utterance that is in scope only because of a correction."""

NodeContext = dict[str, set[str]]
"""The words next to a node, under the keys `before` and `after`."""


class ChildUsage(NamedTuple):
    """The child's frequency of one utterance."""

    text: str
    """The utterance, or its stand-in."""
    token_count: int
    counts_by_category: Mapping[str, int] | None = None
    """If `text` is a stand-in: the number of distinct utterances with it, by category."""
    corrected_to: str = ""


class QueryContext(Protocol):
    """The scheme, cache and parameter lookups that a source needs. `Results` documents each."""

    @property
    def scheme_type(self) -> type[Scheme]: ...

    @property
    def scheme(self) -> Scheme: ...

    def get_or_compute[T](self, key: Hashable, compute: Callable[[], T]) -> T: ...

    def resolve_exposure(self, setting: Setting) -> Setting: ...

    def get_positions(
        self, setting: Setting, swept_keys: Collection[str] = ()
    ) -> tuple[list[float], list[float]]: ...

    def get_grid_indices(
        self, setting: Setting, swept_keys: Collection[str] = ()
    ) -> list[list[int]] | None: ...

    def get_count_arrays(self, setting: Setting, period: str) -> Mapping[str, Array]: ...


class UtteranceSource(ABC):
    """Queries on the utterances of a child and of its model.

    Transcripts answer every query. An archive raises `NotSavedError` for one that it cannot answer,
    and names those that it can, so that "not saved" is never mistaken for "not learned".
    """

    has_full_utterances: bool
    """False if only stand-ins and short utterances are available, and only for the first seed."""

    @abstractmethod
    def resolve_setting(self, setting: Setting) -> Setting:
        """Return `setting` with the one seed whose utterances are available, and no `match`."""

    @abstractmethod
    def sample_child_utterances(self, period: str) -> pd.DataFrame:
        """Return the columns `utterance` and `category`, in a seeded random order."""

    @abstractmethod
    def get_child_categories(self, period: str) -> dict[str, str]:
        """Return the category of each of the child's distinct in-scope utterances in `period`."""

    @abstractmethod
    def get_child_usage(self, utterance: str) -> ChildUsage | None:
        """Return the child's frequency of `utterance`, or None if the archive omits it."""

    @abstractmethod
    def get_input_utterances(self, setting: Setting | None = None) -> Sequence[str]:
        """Return the model's input under `setting`, or all of the input if `setting` is None."""

    @abstractmethod
    def sample_model_utterances(self, setting: Setting, count: int) -> pd.DataFrame:
        """Return the columns `utterance`, `category` and `route`, in a seeded random order.

        After filtering by any routes and categories, the first `count` rows are a uniform sample.
        """

    @abstractmethod
    def count_model_verbs(self, setting: Setting) -> pd.DataFrame:
        """Return each verb's count of infinitives and finite forms in the model's output."""

    @abstractmethod
    def find_derivations(
        self, utterances: Sequence[str], setting: Setting, swept_keys: Collection[str] = ()
    ) -> DerivationTable:
        """Return the derivations of `utterances` at the exposure of `setting`.

        If `swept_keys` has the exposure's key, return them at each of its grid values.
        """

    @abstractmethod
    def list_utterances_with_prefix(self, phrase: str, setting: Setting) -> list[str]:
        """Return utterances that start with `phrase`, including all at the highest strictness."""

    @abstractmethod
    def get_overlaps(self, phrase: str, setting: Setting) -> dict[str, float] | None:
        """Return the overlap of the node `phrase` with each other node, or None if it is absent."""

    @abstractmethod
    def get_context(self, phrase: str, setting: Setting) -> NodeContext:
        """Return the words from which the overlaps of the node `phrase` are computed."""

    def join_compounds(self, utterance: str) -> str:
        """Return `utterance` with the transcripts' usual compounds joined, as in "thank_you"."""
        return utterance

    def get_learning_events(
        self, utterance: str, derivation: DerivationTable | None, setting: Setting
    ) -> list[LearningEvent]:
        """Return the events that `derivation` needs or, if it is None, those of known n-grams."""
        return []

    def find_first_production(
        self, utterance: str, setting: Setting, min_exposure: float, max_exposure: float
    ) -> tuple[float, DerivationTable] | None:
        """Return the exact exposure at which `utterance` is first produced, and its derivation.

        The model must produce it at `max_exposure`, and not at `min_exposure`. Return None if the
        exposure cannot be determined.
        """
        return None
