"""The utterance source for an archive: the child's stand-ins, and the model's short utterances."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mosaic.coding.scheme import OUT_OF_SCOPE
from mosaic.errors import NotSavedError
from mosaic.formatting import join_names
from mosaic.model import Setting
from mosaic.model.derivations import BY_ROTE, DerivationTable
from mosaic.results.archive.derivation_tables import decode_derivations
from mosaic.results.archive.part_reader import PartReader
from mosaic.results.utterance_source import (
    CORRECTED_PLACEHOLDER,
    ChildUsage,
    NodeContext,
    QueryContext,
    UtteranceSource,
)


@dataclass(frozen=True)
class ArchiveUtteranceSource(UtteranceSource):
    context: QueryContext
    reader: PartReader
    has_full_utterances = False

    def resolve_setting(self, setting: Setting) -> Setting:
        return replace(self.context.resolve_exposure(setting), seed=None).first_seed_setting

    def sample_child_utterances(self, period: str) -> pd.DataFrame:
        rows = self._get_stand_in_table(period).sample(frac=1, random_state=0)
        rows = rows[(rows[period] > 0) & ~rows["pair"].isin([CORRECTED_PLACEHOLDER, ""])]
        # The category of a stand-in such as "he didn't" depends on a later verb, which is unsaved.
        text = rows["pair"].where(rows["decides"] == 1, rows["pair"] + " …")
        return pd.DataFrame({"utterance": text, "category": rows["category"]})

    def get_child_categories(self, period: str) -> dict[str, str]:
        raise NotSavedError("The child's utterances were not saved, and need the transcripts.")

    def get_child_usage(self, utterance: str) -> ChildUsage | None:
        scheme, table = self.context.scheme, self._get_stand_in_table()
        stand_in = scheme.stand_in(utterance)
        is_represented = stand_in == utterance or scheme.code_utterance(utterance) != OUT_OF_SCOPE
        if not is_represented or stand_in not in self._get_saved_utterances():
            return None
        counts = table[table["pair"] == stand_in].groupby("category")["whole"].sum()
        counts_by_category = {str(category): int(count) for category, count in counts.items()}
        return ChildUsage(stand_in, sum(counts_by_category.values()), counts_by_category)

    def get_input_utterances(self, setting: Setting | None = None) -> Sequence[str]:
        raise NotSavedError("The input was not saved, and needs the transcripts.")

    def sample_model_utterances(self, setting: Setting, count: int) -> pd.DataFrame:
        if setting.first_seed_setting != self.resolve_setting(setting):
            raise NotSavedError(
                f"{self.reader.file_name} holds the model's words for its first seed only"
            )
        coded = self.context.get_or_compute("coded saved utterances", self._code_saved_utterances)
        [strictness], _ = self.context.get_positions(setting)
        best = self.find_derivations(coded["utterance"].tolist(), setting).select_best(strictness)
        valid = best.select_rows(best.is_valid_at(strictness))
        routes = np.where(valid.mechanism == BY_ROTE, "rote", "generated")
        return coded.iloc[valid.utterance_index].assign(route=routes)

    def count_model_verbs(self, setting: Setting) -> pd.DataFrame:
        table = self.reader.get_table("model_by_verb", self.context.scheme_type, setting)
        rows = table[table["exposure"] == setting.exposure]
        default = Setting.of(setting.rule).first_seed_setting
        if rows.empty or replace(setting, exposure=default.exposure) != default:
            raise NotSavedError(
                f"{self.reader.file_name} holds the model's verbs only at its default setting, "
                "matched to the child. Others need the transcripts."
            )
        return pd.DataFrame(rows.drop(columns="exposure"))

    def find_derivations(
        self, utterances: Sequence[str], setting: Setting, swept_keys: Collection[str] = ()
    ) -> DerivationTable:
        saved_utterances = self._get_saved_utterances()
        if missing := [utterance for utterance in utterances if utterance not in saved_utterances]:
            raise NotSavedError(
                f"Whether the model says “{missing[0]}” was not saved, and needs the transcripts. "
                f"These results can explain {self.context.scheme.describe_saved_utterances()}."
            )
        runs = self.reader.get_table("ways", None, setting)
        overlaps = self.reader.get_table("overlaps", None, setting)
        exposure_indices = self._get_exposure_indices(setting, swept_keys)
        return decode_derivations(runs, overlaps, utterances, exposure_indices)

    def list_utterances_with_prefix(self, phrase: str, setting: Setting) -> list[str]:
        saved_utterances = self._get_saved_utterances()
        if phrase not in saved_utterances:
            self._check_first_word(phrase)
        return [text for text in saved_utterances if f"{text} ".startswith(f"{phrase} ")]

    def get_overlaps(self, phrase: str, setting: Setting) -> dict[str, float]:
        self._check_first_word(phrase)
        table = self.reader.get_table("overlaps", None, setting)
        [exposure_index] = self._get_exposure_indices(setting)
        is_first_word = table["linked"].isin(self.context.scheme.first_words)
        rows = table[(table["word"] == phrase) & is_first_word]
        values = rows[setting.rule.exposure.stops[exposure_index]].tolist()
        return {word: value for word, value in zip(rows["linked"], values, strict=True) if value}

    def get_context(self, phrase: str, setting: Setting) -> NodeContext:
        """Return the verbs beside `phrase`, or no sides if the archive does not have them all."""
        self._check_first_word(phrase)
        try:
            table = self.reader.get_table("contexts", None, setting)
        except NotSavedError:
            return self._derive_context_from_pairs(phrase, setting)
        [exposure_index] = self._get_exposure_indices(setting)
        rows = table[(table["word"] == phrase) & (table["first"] <= exposure_index)]
        sides = sorted(set(table["side"]) or ["after"], reverse=True)
        return {side: set(rows.loc[rows["side"] == side, "neighbour"]) for side in sides}

    def _derive_context_from_pairs(self, word: str, setting: Setting) -> NodeContext:
        """In a tree, a verb is a test link of `word` exactly if their pair is learned by rote."""
        verbs = list(self.context.scheme.vocabulary.verbs)
        pairs = [f"{word} {verb}" for verb in verbs]
        if not (setting.rule.learn and self._get_saved_utterances().keys() >= set(pairs)):
            return {}
        derivations = self.find_derivations(pairs, setting)
        rote_indices = derivations.utterance_index[derivations.mechanism == BY_ROTE]
        return {"after": {verbs[index] for index in rote_indices}}

    def _get_stand_in_table(self, period: str = "whole") -> pd.DataFrame:
        return self.reader.get_table("pairs", self.context.scheme_type, period=period)

    def _get_saved_utterances(self) -> dict[str, None]:
        """Return the utterances whose derivations are saved, as an ordered set."""
        self.reader.check_scheme(self.context.scheme_type)
        scheme = self.context.scheme
        return self.context.get_or_compute(
            "saved utterances", lambda: dict.fromkeys(scheme.saved_utterances())
        )

    def _code_saved_utterances(self) -> pd.DataFrame:
        """Return the in-scope saved utterances and their categories, in a seeded random order."""
        scheme, utterances = self.context.scheme, list(self._get_saved_utterances())
        categories = map(scheme.code_utterance, utterances)
        table = pd.DataFrame({"utterance": utterances, "category": categories})
        return table[table["category"] != OUT_OF_SCOPE].sample(frac=1, random_state=0)

    def _get_exposure_indices(
        self, setting: Setting, swept_keys: Collection[str] = ()
    ) -> list[int]:
        """Return the exposure's grid indices. The strictness need not be on its grid."""
        indices = self.context.get_grid_indices(setting, [setting.rule.strictness.key, *swept_keys])
        if indices is None:
            raise self.reader.create_off_grid_error()
        parameter, (_, exposure_indices) = setting.rule.exposure, indices
        is_final_exposure = exposure_indices == [len(parameter.stops) - 1]
        if not (self.reader.has_derivations_at_every_exposure or is_final_exposure):
            raise NotSavedError(
                f"{self.reader.file_name} is in an older format, which holds the model's words "
                f"only at {parameter.key} {parameter.stops[-1]}. "
                f"Save it again to have them at every {parameter.key}."
            )
        return exposure_indices

    def _check_first_word(self, phrase: str) -> None:
        self.reader.check_scheme(self.context.scheme_type)
        if phrase not in (first_words := self.context.scheme.first_words):
            raise NotSavedError(
                f"What the model knows of “{phrase}” was not saved, and needs the transcripts. "
                f"These results can show {join_names(first_words)}."
            )
