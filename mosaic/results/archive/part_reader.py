"""Lazy, validated access to the parts in one child's directory of an archive."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from tokenize import TokenError
from typing import Any

import pandas as pd

from mosaic.arrays import Array
from mosaic.cache import ComputeCache
from mosaic.coding.scheme import Scheme
from mosaic.coding.schemes import SCHEMES
from mosaic.corpus.file_inventory import SourceFile
from mosaic.corpus.limits import LimitError
from mosaic.corpus.periods import PERIODS
from mosaic.errors import MosaicError, NotSavedError, ReadError
from mosaic.formatting import join_names
from mosaic.model import ROUTES, RULES, Setting
from mosaic.progress import map_with_progress, report_progress
from mosaic.results.archive import parts
from mosaic.results.archive.manifest import ArchiveContents
from mosaic.results.metadata import ChildMetadata

_CORRUPTION_ERRORS = (
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    MosaicError,
    RecursionError,
    SyntaxError,
    TokenError,  # NumPy parses an array's header as Python
    TypeError,
    ValueError,
)


class PartReader:
    """Read one child's parts from an archive of format 2 on demand, and cache them.

    A `part` is a key of `parts.PATH_TEMPLATES`. Pass `scheme` and `setting` if its path has them.

    Args:
        metadata: The child's metadata. Its `corpus` is the archive's file name.
        members: The files in the child's directory, by relative path.
        contents: The schemes and conditions that the manifest declares.
        cache: The cache of parsed parts, which the archive's children share.
    """

    period_names: Sequence[str] = tuple(PERIODS)
    has_derivations_at_every_exposure = True

    def __init__(
        self,
        metadata: ChildMetadata,
        members: Mapping[str, SourceFile],
        contents: ArchiveContents,
        cache: ComputeCache,
    ) -> None:
        self.metadata, self.file_name = metadata, metadata.corpus
        self._members, self._contents, self._cache = members, contents, cache

    def get_table(
        self,
        part: str,
        scheme: type[Scheme] | None = None,
        setting: Setting | None = None,
        period: str = "whole",
    ) -> pd.DataFrame:
        """Return the whole table `part`, after checking that `period` can be in it."""
        self.check_period(period)
        return self._get_part(part, scheme, setting, self._read_table)

    def get_array(self, part: str, scheme: type[Scheme] | None, setting: Setting) -> Array:
        return self._get_part(part, scheme, setting, self._read_array)

    def has_part(self, part: str, scheme: type[Scheme] | None, setting: Setting | None) -> bool:
        return parts.format_path(part, scheme, setting) in self._members

    def has_older_logic(self, scheme: type[Scheme], setting: Setting | None) -> bool:
        return self._contents.has_other_logic(scheme, setting)

    def check_scheme(self, scheme: type[Scheme]) -> None:
        if not (self._contents.has_scheme(scheme) and self.has_part("periods", scheme, None)):
            raise self._create_missing_error(f"the scheme {scheme.name}")

    def check_period(self, period: str) -> None:
        if period not in PERIODS:
            raise NotSavedError(f"{self.file_name}: a range of ages needs the transcripts")

    def validate_parts(self) -> None:
        """Read every part that the registered rules and schemes can request, to find corruption."""
        settings = [*setting.split_by_seed() for setting in self._iter_saved_settings()]
        requests = {
            parts.format_path(part, scheme, setting): (part, scheme, setting)
            for part in parts.PATH_TEMPLATES
            for scheme in SCHEMES.values()
            for setting in settings or [Setting.of()]
        }

        def read_part(path: str) -> None:
            part, scheme, setting = requests[path]
            report_progress(0, "Checking the saved results")
            template = parts.PATH_TEMPLATES[part]
            with suppress(NotSavedError):
                self._get_part(
                    part,
                    scheme if "{scheme}" in template else None,
                    setting if "{condition}" in template else None,
                    self._read_array if template.endswith(".npy") else self._read_table,
                )

        map_with_progress(read_part, requests)

    def create_off_grid_error(self) -> NotSavedError:
        return NotSavedError(
            f"{self.file_name} holds only the sliders' own positions; "
            "this setting needs the transcripts"
        )

    def _get_part[T](
        self,
        part: str,
        scheme: type[Scheme] | None,
        setting: Setting | None,
        read: Callable[[str, Any, Any], T],
    ) -> T:
        if scheme:
            self.check_scheme(scheme)
        if setting:
            self._check_condition(setting)
        if not self.has_part(part, scheme, setting):
            if setting and "{seed}" in parts.PATH_TEMPLATES[part]:
                raise self._create_missing_error(f"seed {setting.seed}")
            raise self._create_missing_error(part.replace("_", " "))
        key = self.metadata.name, parts.format_path(part, scheme, setting)
        with wrap_corruption_errors(self.file_name):
            return self._cache(key, partial(read, part, scheme, setting))

    def _read_table(
        self, part: str, scheme: type[Scheme] | None, setting: Setting | None
    ) -> pd.DataFrame:
        return self._read_table_at(parts.format_path(part, scheme, setting), part, scheme, setting)

    def _read_table_at(
        self, path: str, part: str, scheme: type[Scheme] | None, setting: Setting | None
    ) -> pd.DataFrame:
        categories = list(scheme.categories) if scheme else []
        exposures = setting.rule.exposure.stops if setting else ()
        schema = parts.get_schema(part, categories, self.period_names, exposures)
        table = parts.read_table(self._members[path].read(), schema)
        if part in ("periods", "baselines"):
            group_keys = table["predictor"] if part == "baselines" else [""] * len(table)
            row_counts = table.groupby(group_keys)["period"].agg(["size", "nunique"])
            if table.empty or (row_counts != len(self.period_names)).any(axis=None):
                raise ValueError(f"{path} does not have exactly one row for each period")
        return table

    def _read_array(self, part: str, scheme: type[Scheme] | None, setting: Setting) -> Array:
        strictness_count, exposure_count = (len(swept.stops) for swept in setting.swept_values)
        shape: tuple[int, ...] = (exposure_count,)
        if scheme:
            last_axis = scheme.categories if part == "output" else self.period_names
            shape = strictness_count, exposure_count, len(ROUTES), len(last_axis)
        data = self._members[parts.format_path(part, scheme, setting)].read()
        return parts.read_array(data, shape)

    def _iter_saved_settings(self) -> Iterator[Setting]:
        """Yield a setting for each saved condition, skipping those of unregistered rules."""
        for condition_key in self._contents.conditions:
            rule_name, *assignments = condition_key.split(",")
            with suppress(MosaicError, TypeError, ValueError):
                values = dict(assignment.split("=") for assignment in assignments)
                yield Setting.of(RULES.resolve_entry(rule_name, "rule"), **values)

    def _get_saved_rule_names(self) -> set[str]:
        return {condition_key.partition(",")[0] for condition_key in self._contents.conditions}

    def _check_condition(self, setting: Setting) -> None:
        if self._contents.has_condition(setting) and self.has_part("ways", None, setting):
            return
        if setting.learning not in self._get_saved_rule_names():
            raise self._create_missing_error(setting.learning)
        assignments = ", ".join(setting.condition_key.split(",")[1:]).replace("=", " ")
        raise self._create_missing_error(f"{setting.learning} with {assignments}")

    def _create_missing_error(self, description: str) -> NotSavedError:
        message = (
            f"{self.file_name} holds no results for {description}. That needs the transcripts."
        )
        unregistered = [name for name in sorted(self._get_saved_rule_names()) if name not in RULES]
        unregistered += [name for name in self._contents.schemes if name not in SCHEMES]
        if unregistered:
            names = join_names(unregistered, 4)
            message += f" To see its results for {names}, give the --plugin of each."
        return NotSavedError(message)


@contextmanager
def wrap_corruption_errors(file_name: str) -> Iterator[None]:
    """Re-raise any parsing error in the block, except a `LimitError`, as a `ReadError`."""
    try:
        yield
    except LimitError:
        raise
    except _CORRUPTION_ERRORS as error:
        raise ReadError(
            f"{file_name}: these saved results are damaged. "
            "Fetch the file again, or make it anew with mosaic save."
        ) from error
