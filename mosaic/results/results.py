"""One child's results, under one coding scheme."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol, Self, runtime_checkable

import numpy as np
import pandas as pd

from mosaic.arrays import Array
from mosaic.cache import ComputeCache
from mosaic.coding.allow_list import AllowList
from mosaic.coding.scheme import Scheme
from mosaic.coding.schemes import get_default_scheme_name
from mosaic.coding.vocabulary import Vocabulary
from mosaic.corpus.language import ENGLISH, get_language_name
from mosaic.corpus.periods import format_period_title, normalize_period
from mosaic.errors import InsufficientDataError, InvalidValueError, NotSavedError
from mosaic.model import MATCH, Parameter, Setting
from mosaic.model.network import AMOUNT
from mosaic.progress import map_with_progress
from mosaic.results.metadata import ChildMetadata
from mosaic.results.periods import Period, format_period_span
from mosaic.results.store import CountArrays, Store, stack_count_arrays
from mosaic.results.utterance_source import UtteranceSource

_CACHE_SIZE = 200


@dataclass(frozen=True, eq=False)
class Results:
    """The counts of a child and of its model, from a `Study` or from `open_results`.

    >>> import mosaic
    >>> anne = mosaic.open_results(mosaic.MANCHESTER)["Anne"]
    >>> anne.scheme_name, anne.under("finiteness").scheme_name
    ('paper', 'finiteness')
    """

    about: ChildMetadata
    store: Store = field(repr=False)
    _cache: ComputeCache = field(default_factory=partial(ComputeCache, _CACHE_SIZE), repr=False)

    @property
    def scheme_type(self) -> type[Scheme]:
        return self.about.choices.get_scheme(self.about.language)

    @property
    def scheme_name(self) -> str:
        return self.scheme_type.name

    @property
    def scheme(self) -> Scheme:
        """The coding scheme, instantiated with this child's vocabulary."""
        return self.store.get_coder(self._require_scheme())

    @property
    def vocabulary(self) -> Vocabulary:
        return self.store.vocabulary

    @property
    def utterance_source(self) -> UtteranceSource:
        return self.store.create_utterance_source(self)

    def under(self, scheme: str | type[Scheme] | None) -> Self:
        """Return the same results under the coding `scheme`, or unchanged if it is None."""
        if scheme is None:
            return self
        choices = replace(self.about.choices, scheme=scheme)
        if choices.scheme == get_default_scheme_name(self.about.language):
            choices = replace(choices, scheme=None)
        return replace(self, about=replace(self.about, choices=choices))

    def redact_for_sharing(self, name: str = "") -> Self:
        """Return these results with only the metadata that an exported page may show."""
        metadata = self.about
        allow_list = AllowList.from_vocabulary(
            self.vocabulary, metadata.stated_name, metadata.subjects
        )
        return replace(self, about=metadata.redact_for_sharing(allow_list, name))

    def get_or_compute[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the value cached for `key` under this scheme, calling `compute` on a miss."""
        return self._cache((self.scheme_type, key), compute)

    def has_older_logic(self, setting: Setting | None = None) -> bool:
        """Return whether another version of the reader, scheme or rule saved these counts."""
        return self.store.has_older_logic(self.scheme_type, setting)

    # Counts of the child's speech

    def get_period(self, name: str | None = None) -> Period:
        """Return the period `name`, by default the one in the choices. It may have no speech."""
        name = normalize_period(name or self.about.choices.period)
        return self.get_or_compute(("period", name), partial(self._read_period, name))

    def require_period(self, name: str | None = None) -> Period:
        """Return `get_period(name)`, or raise if it has no utterance to compare with the model."""
        self.check_codable()
        period, whole_period = self.get_period(name), self.get_period("whole")
        if period.counts.any():
            return period
        title = f"the period “{format_period_title(period.name)}”"
        if not whole_period.mlu:
            cause = self.about.no_speech_reason
        elif not whole_period.counts.any():
            cause = f"no utterance of the child's {self.scheme.scope}"
        elif period.recordings:
            span = format_period_span([period])
            cause = f"{title} ({span}) has no utterance to analyse; try the whole period"
        else:
            cause = f"{title} has no recordings; try the whole period"
        raise InsufficientDataError(f"{self.about.name}: nothing to compare, since {cause}")

    def get_period_table(self) -> pd.DataFrame:
        """Return a row per named period, with its ages, MLU and count in each category."""
        return self.store.get_period_table(self.scheme_type, "whole")

    def get_recording_counts(self, period: str) -> Array:
        """Return counts of shape (recording, category), for recordings with in-scope speech."""
        table = self.store.get_recording_table(self._require_scheme(), period)
        rows = table[table["period"] == period]
        return rows[list(self.scheme_type.categories)].to_numpy(float)

    def get_child_verb_counts(self, period: str) -> pd.DataFrame:
        """Return each verb's count of the child's infinitives and finite forms in `period`."""
        table = self.store.get_child_verb_counts(period)
        return table[table["period"] == period]

    def check_codable(self) -> None:
        """Raise if the scheme cannot code this child's language, or too few verbs are classed."""
        language = self.about.language
        if not self._require_scheme().needs_verbs or language == ENGLISH:
            return
        if all(verb.role == "auxiliary" for verb in self.vocabulary.verbs.values()):
            raise InsufficientDataError(
                f"{self.about.name}: to code {get_language_name(language)}, MOSAIC needs "
                "tags that tell finite verbs from others, on a %mor tier or in a part_of_speech "
                "column. Without tags it knows English, Spanish, French and German, if the "
                "transcripts declare the language. Or class the verb forms yourself: mosaic forms "
                "and the Corpus page list the commonest words. The model can still learn and speak"
            )
        if reason := self.get_or_compute("verb shortage", self.store.get_verb_shortage_reason):
            raise InsufficientDataError(f"{self.about.name}: {reason}")

    # Counts of the input

    def get_input_size(self, setting: Setting) -> int:
        """Return the number of input utterances under `setting`."""
        return self.about.input_size if setting.includes_questions else self.about.statements

    def count_excluded_questions(self, setting: Setting) -> int:
        """Return how many input utterances `setting` removes for being marked as questions."""
        return self.about.input_size - self.get_input_size(setting)

    def get_baseline_counts(self, period: str) -> pd.DataFrame:
        """Return the baselines' counts for `period`: a row per baseline, a column per category."""

        def read_counts() -> pd.DataFrame:
            table = self.store.get_baseline_table(self._require_scheme(), period)
            rows = table[table["period"] == period].set_index("predictor")
            return rows[list(self.scheme_type.categories)]

        return self.get_or_compute(("baselines", period), read_counts)

    def get_input_verb_counts(self) -> pd.DataFrame:
        """Return each verb's counts in the input; see `verb_counts.count_input_verbs`."""
        return self.store.get_input_verb_counts()

    def get_input_tense_counts(self) -> pd.DataFrame:
        """Return the input's counts of tense marking; see `tense_counts.count_tense_marking`."""
        return self.store.get_input_tense_counts()

    # Counts of the model's output

    def get_low_output_warning(self, setting: Setting) -> str:
        """Return a warning if the scheme codes questions and `setting` excludes them, or ""."""
        if not (self.scheme_type.needs_questions and self.count_excluded_questions(setting)):
            return ""
        return (
            "This scheme is about questions, and they are dropped from the model's input. "
            "So the model produces almost no utterance that the scheme analyses."
        )

    def is_precomputed(self, setting: Setting) -> bool:
        """Return whether the whole grid of each seed of `setting` is available without counting."""
        is_seed_precomputed = partial(self.store.is_precomputed, self.scheme_type)
        return all(map(is_seed_precomputed, setting.split_by_seed()))

    def check_available(self, setting: Setting) -> None:
        """Raise `NotSavedError` if the counts for `setting` can be neither loaded nor computed."""
        if self.is_precomputed(setting):
            self.store.get_grid_counts(self.scheme_type, setting, "whole")

    def get_model_mlu(self, setting: Setting) -> Array:
        """Return the model's MLU at each grid value of the exposure, averaged over seeds."""

        def compute_mean() -> Array:
            mlu_by_seed = map_with_progress(self.store.get_model_mlu, setting.split_by_seed())
            return np.asarray(np.mean(mlu_by_seed, axis=0))

        return self._cache(("mlu", replace(setting, strictness="", exposure="")), compute_mean)

    def resolve_exposure(
        self, setting: Setting, period: str | None = None, by_mlu: bool = False
    ) -> Setting:
        """Return `setting` with an exposure of `match` replaced by the grid value for `period`.

        That is the proportion of the input heard by the period's end. If `by_mlu` is true, or the
        rule learns in passes, it is the value at which the model's MLU is nearest the child's.
        """
        if setting.exposure != MATCH:
            return setting
        parameter, child_period = setting.rule.exposure, self.get_period(period)
        if by_mlu or setting.rule.in_passes:
            if not child_period.mlu:
                raise InsufficientDataError(
                    f"{self.about.name}: no child speech to match in that period; "
                    f"give a number of {parameter.key}"
                )
            index = np.abs(self.get_model_mlu(setting) - child_period.mlu).argmin()
            return replace(setting, exposure=parameter.stops[index])
        proportion = child_period.heard / max(self.get_period("whole").heard, 1)
        exposure = _find_exposure(parameter, proportion, self.get_input_size(setting))
        return replace(setting, exposure=exposure)

    def get_positions(
        self, setting: Setting, swept_keys: Collection[str] = ()
    ) -> tuple[list[float], list[float]]:
        """Return the numeric strictness values and exposures of `setting` for this child.

        A parameter in `swept_keys` has all of its grid positions. Any other has one position.
        """
        if setting.rule.exposure.key not in swept_keys:
            setting = self.resolve_exposure(setting)
        input_size = self.get_input_size(setting)
        strictness_values, exposures = (
            self._get_grid_positions(parameter, input_size)
            if parameter.key in swept_keys
            else [parameter.get_position(value, input_size)]
            for parameter, value in setting.swept_values.items()
        )
        return strictness_values, exposures

    def get_grid_indices(
        self, setting: Setting, swept_keys: Collection[str] = ()
    ) -> list[list[int]] | None:
        """Return the grid indices of `get_positions`, or None if a position is off the grid."""
        indices_by_parameter = []
        for parameter, positions in zip(
            setting.swept_values, self.get_positions(setting, swept_keys), strict=True
        ):
            grid = self._get_grid_positions(parameter, self.get_input_size(setting))
            if parameter.key in swept_keys:
                indices_by_parameter.append(list(range(len(grid))))
            elif matches := [index for index, value in enumerate(grid) if value == positions[0]]:
                # With a tiny input, several grid values give the same amount.
                indices_by_parameter.append(matches[-1:])
            else:
                return None
        return indices_by_parameter

    def get_count_arrays(
        self, setting: Setting, period: str, swept_keys: Collection[str] = ()
    ) -> CountArrays:
        """Return the model's counts, with a first axis for the seeds. `Counts` labels them.

        Args:
            setting: The model's setting.
            period: The period whose utterances `covered` counts.
            swept_keys: The parameters to give at every grid value. Any other has an axis of size 1.
        """
        self.check_codable()
        if setting.rule.exposure.key not in swept_keys:
            setting = self.resolve_exposure(setting)
        scheme, indices = self.scheme_type, self.get_grid_indices(setting, swept_keys)

        def count_seed(seeded: Setting) -> CountArrays:
            if indices is None or not (swept_keys or self.store.is_precomputed(scheme, seeded)):
                positions = self.get_positions(seeded, swept_keys)
                return self.store.count_at_positions(scheme, seeded, period, *positions)
            arrays, cells = self.store.get_grid_counts(scheme, seeded, period), np.ix_(*indices)
            return {
                "output": arrays["output"][cells],
                "covered": arrays["covered"][cells],
                "mlu": arrays["mlu"][indices[1]],
            }

        return stack_count_arrays(map_with_progress(count_seed, setting.split_by_seed()))

    def _require_scheme(self) -> type[Scheme]:
        """Return `scheme_type`, or raise if it cannot code the child's language."""
        scheme, language = self.scheme_type, self.about.language
        if not scheme.suits(language):
            raise InvalidValueError(
                f"{self.about.name}: the {scheme.name} scheme cannot code "
                f"{get_language_name(language)}; use the scheme {get_default_scheme_name(language)}"
            )
        return scheme

    def _read_period(self, name: str) -> Period:
        table = self.store.get_period_table(self._require_scheme(), name)
        for values in table.to_numpy().tolist():
            row = dict(zip(table.columns, values, strict=True))
            if row["period"] == name:
                fields = {column: row[column] for column in Period._fields if column in row}
                counts = np.array([row[category] for category in self.scheme_type.categories])
                return Period(name=name, counts=counts, **fields)
        raise NotSavedError(
            f"{self.about.corpus} is in an older format, which has no period {name}"
        )

    def _get_grid_positions(self, parameter: Parameter, input_size: int) -> list[float]:
        compute = partial(parameter.get_grid_positions, input_size)
        return self._cache((parameter, input_size), compute)


@runtime_checkable
class HasResults(Protocol):
    """An object with a `results` attribute, such as a `Study`."""

    @property
    def results(self) -> Results: ...


def get_results(child: Results | HasResults) -> Results:
    return child if isinstance(child, Results) else child.results


def describe_period(children: Sequence[Results], period: str) -> str:
    """Return the title and span of `period`, such as "latter half (2;03 to 2;09, MLU 3.3)"."""
    span = format_period_span([child.get_period(period) for child in children])
    return f"{format_period_title(period)} ({span})"


def _find_exposure(parameter: Parameter, input_proportion: float, input_size: int) -> str:
    """Return the grid value of `parameter` at which `input_proportion` has been heard."""
    if parameter.key == AMOUNT.key:
        return parameter.find_nearest_grid_value(input_proportion * input_size, input_size)
    return parameter.stops[max(round(input_proportion * len(parameter.stops)), 1) - 1]
