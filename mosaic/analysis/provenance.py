"""The data and settings behind a table or chart, for captions, file names and commands."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Self

import pandas as pd

from mosaic.coding.tables import TABLE_SOURCES
from mosaic.corpus.childes_db import RETRACING_CAUTION
from mosaic.corpus.periods import format_period_title
from mosaic.errors import MosaicError
from mosaic.formatting import format_count, join_names
from mosaic.model import Setting
from mosaic.results import ChildMetadata, HasResults, Results, format_period_span, get_results

OLDER_LOGIC_NOTE = (
    "These counts were saved by an earlier version of the reader, the scheme or the rule, so they "
    "are not today's. Save them again from the transcripts to renew them."
)
_MAX_FILE_NAME_LENGTH = 150


@dataclass(frozen=True)
class Provenance:
    """A record that every analysis attaches to its table, as `attrs["made"]`."""

    corpus: str
    child: str
    """The name; empty if the analysis is of several children."""
    children: int
    options: Mapping[str, str]
    """The settings that affected the analysis, by their names in commands and URLs."""
    synthetic: bool
    corrections: int = 0
    credit: str = ""
    notes: tuple[str, ...] = ()
    own_options: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """The choices in which the children differ, by child name."""
    span: str = ""
    """The period's ages and MLU."""
    rule_title: str = ""
    older_logic: bool = False
    has_unmarked_questions: bool = False
    """Whether the setting excludes questions, but no input utterance is marked as one."""

    @classmethod
    def from_results(
        cls,
        results: Results | HasResults | Sequence[Results | HasResults],
        setting: Setting | None = None,
        period: str | Sequence[str] | None = None,
        excluded_keys: Collection[str] = (),
    ) -> Self:
        """Describe an analysis of one child's `results`, or of a sequence of them.

        Args:
            results: The child or children.
            setting: The model's setting, if the analysis used a model.
            period: One period name for all the children, or a sequence with one for each.
            excluded_keys: The options that did not affect the analysis.
        """
        is_single_child = not isinstance(results, Sequence)
        children = results if isinstance(results, Sequence) else [results]
        all_results = [get_results(child) for child in children]
        metadata_list = [child.about for child in all_results]
        shared_options, own_options = _partition_options(metadata_list, excluded_keys)
        periods = [period] * len(all_results) if isinstance(period, str) else list(period or ())
        options = {"period": periods[0]} if any(periods) and len(set(periods)) == 1 else {}
        if setting:
            options |= setting.to_options()
        unmarked_names = _find_unmarked_inputs(all_results, setting)
        has_unmarked_questions = len(unmarked_names) == len(all_results)
        if has_unmarked_questions:
            del options["questions"]
        options |= shared_options
        span = ""
        if any(periods) and "period" not in excluded_keys:
            child_periods = list(zip(all_results, periods, strict=True))
            span = format_period_span([child.get_period(name) for child, name in child_periods])
            if "period" not in options:
                for child, name in child_periods:
                    child_options = own_options.setdefault(child.about.name, {})
                    child_options["period"] = (
                        f"{child_options['period']}, {name}" if "period" in child_options else name
                    )
        older_logic = any(child.has_older_logic(setting) for child in all_results)
        return cls(
            corpus=join_names(dict.fromkeys(metadata.corpus for metadata in metadata_list)),
            child=metadata_list[0].name if is_single_child else "",
            children=len(all_results),
            options={name: value for name, value in options.items() if name not in excluded_keys},
            synthetic=any(metadata.synthetic for metadata in metadata_list),
            corrections=_count_corrections(all_results),
            credit=" ".join(
                dict.fromkeys(metadata.credit for metadata in metadata_list if metadata.credit)
            ),
            notes=_build_notes(metadata_list, older_logic, unmarked_names),
            own_options=own_options,
            span=span,
            rule_title=setting.rule.title if setting else "",
            older_logic=older_logic,
            has_unmarked_questions=has_unmarked_questions,
        )

    def with_options(self, **options: object) -> Self:
        """Return a copy with more `options`; underscores in their names become hyphens."""
        new_options = {name.replace("_", "-"): str(value) for name, value in options.items()}
        return replace(self, options={**self.options, **new_options})

    def attach_to(self, table: pd.DataFrame) -> pd.DataFrame:
        """Store this record in `table.attrs`, and return `table`."""
        table.attrs["made"] = asdict(self)  # plain data, or pandas could not write it to Parquet
        return table

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> Self:
        """Return the record that `attach_to` stored in `table`."""
        return cls(**table.attrs["made"])

    @property
    def data_description(self) -> str:
        """The child or children, the period, and any corrections."""
        subject = (
            self.child or f"{format_count(self.children, 'child', 'children')} of {self.corpus}"
        )
        values = [f"{subject} (synthetic)" if self.synthetic else subject]
        if "period" in self.options:
            values.append(f"{format_period_title(self.options['period'])} ({self.span})")
        elif any("period" in options for options in self.own_options.values()):
            values.append(f"each in its own period ({self.span})")
        if self.older_logic:
            values.append("counted by older logic")
        if self.corrections:
            values.append(f"{self.corrections} corrected")
        return ", ".join(values)

    @property
    def displayed_settings(self) -> dict[str, str]:
        """The options that `data_description` omits."""
        return {
            name: value
            for name, value in self._displayed_options.items()
            if name != "period" and not name.endswith("child-name")
        }

    @property
    def _displayed_options(self) -> dict[str, str]:
        questions = {"questions": "none marked"} if self.has_unmarked_questions else {}
        return {**self.options, **questions} | {
            f"{child}'s {name}": value
            for child, options in self.own_options.items()
            for name, value in options.items()
        }

    def format_caption(self) -> str:
        """Return `data_description` and, on a second line, the settings."""
        setting_labels = (
            self.rule_title if name == "learning" else f"{name} {value}"
            for name, value in self.displayed_settings.items()
        )
        return f"{self.data_description}\n{', '.join(setting_labels)}".strip()

    def to_columns(self) -> dict[str, str]:
        """Return the `setting:` columns of a download, each with its constant value."""
        values = {
            "data": self.corpus,
            "synthetic": str(self.synthetic).lower(),
            "child": self.child,
            **self._displayed_options,
            "ages and MLU": self.span,
            "logic": "older" if self.older_logic else "",
            "corrections": str(self.corrections or ""),
            "credit": self.credit,
        }
        return {f"setting:{name}": value for name, value in values.items() if value}

    def build_file_name(self, content_name: str) -> str:
        """Return a file name without a suffix, from `content_name`, the child and the options."""
        parts = ["mosaic", content_name, self.child or "all"]
        if self.synthetic:
            parts.append("synthetic")
        parts += self.options.values()
        for child, options in self.own_options.items():
            parts += [child, *options.values()]
        return sanitize_file_name("-".join(parts))


def _partition_options(
    metadata_list: Sequence[ChildMetadata], excluded_keys: Collection[str]
) -> tuple[dict[str, str], dict[str, dict[str, str]]]:
    """Return the choices that all children share, and the remaining ones by child name."""
    by_child = [_get_choice_options(metadata, excluded_keys) for metadata in metadata_list]
    shared = {
        name: value
        for name, value in by_child[0].items()
        if all(child_options.get(name) == value for child_options in by_child)
    }
    unshared = {}
    for metadata, child_options in zip(metadata_list, by_child, strict=True):
        unshared[metadata.name] = {
            name: value for name, value in child_options.items() if name not in shared
        }
    return shared, {child: options for child, options in unshared.items() if options}


def _get_choice_options(metadata: ChildMetadata, excluded_keys: Collection[str]) -> dict[str, str]:
    """Return one child's non-default choices by option name, without `excluded_keys`."""
    options = metadata.choices.to_options()
    for field_name in metadata.redacted_choices:
        name = field_name.replace("_", "-")
        options[name] = f"{options.get(name, '')},(withheld)".removeprefix(",")
    if metadata.input_from:
        options["input-from"] = metadata.input_from
    return {
        name: value for name, value in options.items() if name not in ("period", *excluded_keys)
    }


def _count_corrections(children: Sequence[Results]) -> int:
    total = 0
    for child in children:
        with suppress(MosaicError):  # a child that cannot be coded has none
            total += child.get_period("whole").corrections
    return total


def _find_unmarked_inputs(children: Sequence[Results], setting: Setting | None) -> list[str]:
    """Return the names of the `children` from whose input `setting` can drop no question."""
    if setting is None or setting.includes_questions:
        return []
    return [child.about.name for child in children if not child.count_excluded_questions(setting)]


def _build_notes(
    metadata_list: Sequence[ChildMetadata], older_logic: bool, unmarked_names: Sequence[str]
) -> tuple[str, ...]:
    """Return the caveats that must accompany results with `metadata_list`."""
    notes = []
    if unmarked_names:
        notes.append(
            f"For {join_names(unmarked_names, max_count=4)}, no input utterance is marked as a "
            "question, so none was excluded: the model heard all of its input."
        )
    untagged = [
        metadata
        for metadata in metadata_list
        if not metadata.own_tags and metadata.language in TABLE_SOURCES
    ]
    for language in dict.fromkeys(metadata.language for metadata in untagged):
        names = [metadata.name for metadata in untagged if metadata.language == language]
        notes.append(
            f"With no tags to use, verbs for {join_names(names, max_count=4)} "
            f"come from the shipped table, counted from {TABLE_SOURCES[language]}."
        )
    if older_logic:
        notes.append(OLDER_LOGIC_NOTE)
    if any(metadata.from_glosses for metadata in metadata_list):
        notes.append(RETRACING_CAUTION)
    return tuple(notes)


def sanitize_file_name(text: str) -> str:
    """Return `text` truncated, with only letters, digits, dots, hyphens and underscores."""
    return re.sub(r"[^\w.-]+", "", text)[:_MAX_FILE_NAME_LENGTH] or "mosaic"
