"""The reader of format 1. Its counts, and the coding choices behind them, are kept as saved."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mosaic.arrays import Array
from mosaic.cache import ComputeCache
from mosaic.coding.english import PRONOUNS
from mosaic.coding.scheme import Scheme
from mosaic.coding.schemes import PAPER, SCHEMES
from mosaic.coding.vocabulary import VerbEntry, build_verb_entries
from mosaic.corpus.file_inventory import SourceFile
from mosaic.corpus.language import ENGLISH
from mosaic.corpus.periods import MLU_PERIODS, PERIODS
from mosaic.corpus.tags import VerbTagCounts
from mosaic.model import ROUTES, RULES, Rule, Setting
from mosaic.results.archive import parts
from mosaic.results.archive.derivation_tables import DERIVATION_COLUMNS
from mosaic.results.archive.manifest import ArchiveContents, parse_child_entry
from mosaic.results.archive.part_reader import PartReader
from mosaic.results.metadata import ChildMetadata

FORMAT_1_CAUTION = (
    "These results are in format 1. They keep the counts that they were saved with, in which "
    "vocatives, requests and imitations were coded like any other speech. They lack the 2015 rule, "
    "input without questions, the finiteness scheme, the periods by MLU, credit for the corpus, "
    "and the model's words before the end of the second slider. Save them again from the "
    "transcripts to add those."
)
_PARTS = ("verbs", "periods", "pairs", "baselines", "ways", "overlaps", "mlu", "output", "covered")
_LINK_SCHEMA = {"word": str, "linked": str}


def parse_format_1_entry(entry: Mapping[str, Any], file_name: str) -> ChildMetadata:
    """Parse a child's manifest `entry`, supplying the keys that format 2 added."""
    names = [word for word in entry["subjects"] if word not in PRONOUNS and "'" not in word]
    added_values = {
        "language": ENGLISH,
        "statements": 0,
        "names": names,
        "from_glosses": False,
        "choices": entry["choices"] | {"requests": "counted"},
        "input_from": "",
        "credit": "",
    }
    return parse_child_entry({**entry, **added_values}, file_name, cautions=(FORMAT_1_CAUTION,))


class Format1PartReader(PartReader):
    """Present the files of format 1 as the parts of format 2."""

    period_names = tuple(name for name in PERIODS if name not in MLU_PERIODS)
    has_derivations_at_every_exposure = False

    def __init__(
        self, metadata: ChildMetadata, members: Mapping[str, SourceFile], cache: ComputeCache
    ) -> None:
        settings = [Setting.of(name) for name in RULES if f"{name}/counts.csv" in members]
        contents = ArchiveContents.from_settings([SCHEMES[PAPER]], settings)
        super().__init__(metadata, members, contents, cache)

    def has_older_logic(self, scheme: type[Scheme], setting: Setting | None) -> bool:
        return True

    def has_part(self, part: str, scheme: type[Scheme] | None, setting: Setting | None) -> bool:
        return part in _PARTS and (setting is None or setting.seeds[0] in setting.rule.seeds)

    def _read_table(
        self, part: str, scheme: type[Scheme] | None, setting: Setting | None
    ) -> pd.DataFrame:
        if setting:
            read = self._read_derivations if part == "ways" else self._read_overlaps
            return read(setting.rule)
        if part == "verbs":
            return self._read_verbs()
        return self._read_table_at(f"{part}.csv", part, scheme, setting)

    def _read_array(self, part: str, scheme: type[Scheme] | None, setting: Setting) -> Array:
        """Extract `part` from the rule's one table, which has a row per seed and grid cell."""
        rule, categories = setting.rule, SCHEMES[PAPER].categories
        columns = {
            "output": [f"{route}:{category}" for route in ROUTES for category in categories],
            "covered": [
                f"covered-{route}:{period}" for route in ROUTES for period in self.period_names
            ],
        }
        schema = {"mlu": float} | dict.fromkeys(columns["output"] + columns["covered"], int)
        path = f"{rule.name}/counts.csv"
        table = self._cache((self.metadata.name, path), partial(self._read_csv, path, schema))
        shape = len(rule.seeds), len(rule.strictness.stops), len(rule.exposure.stops)
        seed_index = rule.seeds.index(setting.seeds[0])
        if part == "mlu":
            return np.asarray(table["mlu"].to_numpy().reshape(shape)[seed_index, 0])
        counts = table[columns[part]].to_numpy().reshape(*shape, len(ROUTES), -1)
        return np.asarray(counts[seed_index])

    def _read_verbs(self) -> pd.DataFrame:
        table = self._read_csv("verbs.csv", {"word": str, "uses": int, "verb_uses": int})
        tag_counts = {word: VerbTagCounts(*counts) for word, *counts in table.to_numpy().tolist()}
        choices = self.metadata.choices
        entries = build_verb_entries(
            ENGLISH,
            tag_counts,
            choices.verb_share,
            choices.add_verbs,
            choices.remove_verbs,
            pool_present_forms=False,
        )
        return pd.DataFrame(entries.values(), columns=VerbEntry._fields)

    def _read_derivations(self, rule: Rule) -> pd.DataFrame:
        pairs, last_index = self._read_model_pairs(rule), len(rule.exposure.stops) - 1
        link_mechanism = "swap" if rule.in_passes else "link"
        mechanism = np.where(pairs["route"] == "generated", link_mechanism, "rote")
        runs = pairs.assign(
            how=mechanism, first=last_index, last=last_index, above=np.nan, up_to=np.nan
        )
        return runs[DERIVATION_COLUMNS]

    def _read_overlaps(self, rule: Rule) -> pd.DataFrame:
        pairs, columns = self._read_model_pairs(rule), [*_LINK_SCHEMA, "strength"]
        subject_links = self._read_csv(
            f"{rule.name}/subjects.csv", {"subject": str, "other": str, "overlap": float}
        )
        pair_links = pairs.loc[pairs["route"] == "generated", columns]
        links = pd.concat([pair_links, subject_links.set_axis(columns, axis=1)])
        links = links.drop_duplicates(list(_LINK_SCHEMA), ignore_index=True)
        overlaps = pd.DataFrame(0.0, links.index, list(rule.exposure.stops))
        # Under right-edge, an overlap must exceed the strictness, and not only equal it.
        overlaps[rule.exposure.stops[-1]] = links["strength"] - (1e-7 if rule.in_passes else 0)
        return pd.concat([links[list(_LINK_SCHEMA)], overlaps], axis=1)

    def _read_model_pairs(self, rule: Rule) -> pd.DataFrame:
        schema: parts.TableSchema = {
            "pair": str,
            "route": ROUTES,
            "strength": float,
            **_LINK_SCHEMA,
        }
        return self._read_csv(f"{rule.name}/pairs.csv", schema)

    def _read_csv(self, path: str, schema: parts.TableSchema) -> pd.DataFrame:
        return parts.read_table(self._members[path].read(), schema)
