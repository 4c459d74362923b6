"""The writer of one child's directory in an archive."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

import pandas as pd

from mosaic.arrays import Array
from mosaic.coding.allow_list import AllowList
from mosaic.coding.scheme import Scheme
from mosaic.coding.schemes import FINITENESS, SCHEMES
from mosaic.coding.vocabulary import VerbEntry, Vocabulary
from mosaic.corpus.periods import PERIODS
from mosaic.model import MATCH, Setting
from mosaic.progress import map_with_progress
from mosaic.results.archive.derivation_tables import build_contexts_table, encode_derivations
from mosaic.results.archive.parts import format_path, serialize_part
from mosaic.results.archive.store import build_saved_coder, build_saved_vocabulary
from mosaic.results.metadata import ChildMetadata
from mosaic.results.results import Results
from mosaic.results.study import Study
from mosaic.results.transcripts.child_speech import WORD_PLACEHOLDER
from mosaic.results.transcripts.store import TranscriptStore
from mosaic.results.transcripts.verb_counts import concat_verb_tables

VERB_COUNT_SETTING = Setting.of("both-edges")
"""The model's counts by verb are saved for this setting, matched to each period's MLU."""

PartIterator = Iterator[tuple[str, pd.DataFrame | Array]]
"""Yields each part's path and value."""


@dataclass(frozen=True)
class ChildArchiveWriter:
    metadata: ChildMetadata
    """Already redacted."""
    store: TranscriptStore
    schemes: Sequence[type[Scheme]]
    settings: Sequence[Setting]
    allow_list: AllowList

    @classmethod
    def from_study(
        cls,
        study: Study,
        metadata: ChildMetadata,
        name: str,
        schemes: Sequence[type[Scheme]],
        settings: Sequence[Setting],
    ) -> Self:
        """Return a writer that saves `study` as `name`, with a redacted copy of `metadata`."""
        known_names = {*child.personal_names for child in [study.child, *study.input_children]}
        allow_list = AllowList.from_vocabulary(study.vocabulary, metadata.stated_name, known_names)
        # Excluding questions leaves no input if the input is all questions.
        trainable = [setting for setting in settings if study.results.get_input_size(setting)]
        redacted = metadata.redact_for_sharing(allow_list, name)
        return cls(redacted, study.store, schemes, trainable, allow_list)

    def serialize_members(self) -> dict[str, bytes]:
        """Return every part's bytes, by path. Each model is trained once, and then released."""
        writer = replace(self, store=self.store.copy_with_private_cache())

        def serialize_parts(parts: PartIterator) -> dict[str, bytes]:
            return {path: serialize_part(value) for path, value in parts}

        part_groups = [writer._iter_child_parts(), *map(writer._iter_model_parts, self.settings)]
        return {**members for members in map_with_progress(serialize_parts, part_groups)}

    def _create_results(self, scheme: type[Scheme]) -> Results:
        choices = replace(self.metadata.choices, scheme=scheme)
        return Results(replace(self.metadata, choices=choices), self.store)

    @cached_property
    def _saved_vocabulary(self) -> Vocabulary:
        """The vocabulary that a reader of the archive will have."""
        entries = self.store.vocabulary.entries
        allowed_entries = {word: entries[word] for word in self.allow_list.filter_words(entries)}
        return build_saved_vocabulary(self.metadata, allowed_entries)

    @cached_property
    def _saved_coders(self) -> list[Scheme]:
        """Each scheme as a reader will build it, so that both list the same utterances."""
        return [
            build_saved_coder(
                scheme, self._saved_vocabulary, self.store.get_coder(scheme).saved_words()
            )
            for scheme in self.schemes
        ]

    def _iter_child_parts(self) -> PartIterator:
        store = self.store
        entries = self._saved_vocabulary.entries.values()
        yield format_path("verbs"), pd.DataFrame(entries, columns=VerbEntry._fields)
        yield format_path("input_tense"), store.get_input_tense_counts()
        for scheme in self.schemes:
            self._create_results(scheme).check_codable()
            word_lists = store.get_coder(scheme).saved_words()
            allow_list = self.allow_list.with_words(chain.from_iterable(word_lists.values()))
            tables = {
                "periods": store.get_period_table(scheme, "whole"),
                "recordings": store.get_recording_table(scheme, "whole"),
                "pairs": store.get_speech(scheme).build_stand_in_table(list(PERIODS), allow_list),
                "baselines": store.get_baseline_table(scheme, "whole"),
            }
            if word_lists:
                rows = [(name, word) for name in word_lists for word in sorted(word_lists[name])]
                tables["words"] = pd.DataFrame(rows, columns=["list", "word"])
            if scheme.name == FINITENESS:
                tables["child_by_verb"] = self._mask_lemmas(store.get_child_verb_counts("whole"))
                tables["input_by_verb"] = self._mask_lemmas(store.get_input_verb_counts())
            for part, table in tables.items():
                yield format_path(part, scheme), table

    def _iter_model_parts(self, setting: Setting) -> PartIterator:
        for seeded in setting.split_by_seed():
            if seeded.seed == setting.seeds[0]:
                yield from self._iter_derivation_parts(seeded)
            yield format_path("mlu", None, seeded), self.store.get_model_mlu(seeded)
            for scheme in self.schemes:
                arrays = self.store.count_full_grid(scheme, seeded)
                for part in "output", "covered":
                    yield format_path(part, scheme, seeded), arrays[part]
        finiteness = SCHEMES[FINITENESS]
        if setting.condition_key == VERB_COUNT_SETTING.condition_key and finiteness in self.schemes:
            path = format_path("model_by_verb", finiteness, setting)
            yield path, self._count_model_verbs(setting)

    def _iter_derivation_parts(self, setting: Setting) -> PartIterator:
        coders = self._saved_coders
        utterances = list(dict.fromkeys([*coder.saved_utterances() for coder in coders]))
        first_words = list(dict.fromkeys([*coder.first_words for coder in coders]))
        model = self.store.trainer.train(setting)
        strictness_values, exposures = self.store.trainer.get_grid_positions(setting)
        first_word_overlaps = {
            (word, other): values
            for word in first_words
            for other, values in model.compute_overlaps(word, exposures, among=first_words).items()
        }
        runs, overlaps = encode_derivations(
            model.find_derivations(utterances, strictness_values, exposures),
            utterances,
            first_word_overlaps,
            setting.rule.exposure.stops,
            self.allow_list,
        )
        yield format_path("ways", None, setting), runs
        yield format_path("overlaps", None, setting), overlaps
        if setting.rule.has_links:
            verbs = self._saved_vocabulary.verbs
            contexts = build_contexts_table(model, first_words, verbs, exposures)
            yield format_path("contexts", None, setting), contexts

    def _count_model_verbs(self, setting: Setting) -> pd.DataFrame:
        """Return the model's verb counts at the exposure that matches each non-empty period."""
        results = self._create_results(SCHEMES[FINITENESS])
        matched = replace(setting, strictness=VERB_COUNT_SETTING.strictness, exposure=MATCH)
        tables = {}
        for period in PERIODS:
            if results.get_period(period).mlu:
                resolved = results.resolve_exposure(matched, period).first_seed_setting
                tables[resolved.exposure] = results.utterance_source.count_model_verbs(resolved)
        return self._mask_lemmas(concat_verb_tables(tables, "exposure"))

    def _mask_lemmas(self, table: pd.DataFrame) -> pd.DataFrame:
        """Merge the rows of `table` whose `verb` is the lemma of no saved verb form."""
        lemmas = {entry.lemma for entry in self._saved_vocabulary.verbs.values()}
        masked_verbs = table["verb"].where(table["verb"].isin(lemmas), WORD_PLACEHOLDER)
        key_columns = list(table.columns[: list(table.columns).index("verb") + 1])
        return (
            table.assign(verb=masked_verbs).groupby(key_columns, as_index=False, sort=False).sum()
        )
