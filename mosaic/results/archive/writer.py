"""The archive writer, which saves the results of studies."""

import io
import json
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from mosaic.atomic_write import write_atomically
from mosaic.coding.scheme import Scheme
from mosaic.coding.schemes import SCHEMES, get_default_scheme_name
from mosaic.corpus.periods import PERIODS, normalize_period
from mosaic.errors import InvalidValueError
from mosaic.formatting import join_names
from mosaic.model import RULES, Rule, Setting
from mosaic.parallel import map_in_processes
from mosaic.results.archive import parts
from mosaic.results.archive.child_writer import ChildArchiveWriter
from mosaic.results.archive.manifest import ArchiveContents, build_child_entry
from mosaic.results.archive.reader import has_manifest
from mosaic.results.metadata import ANONYMOUS_CHILD_NAME, ChildMetadata
from mosaic.results.study import Study, require_study


def save(
    studies: Sequence[Study],
    path: str | Path,
    *,
    jobs: int = 1,
    settings: Sequence[Setting] = (),
    rules: Sequence[str | Rule] | None = None,
    schemes: Sequence[str | type[Scheme]] | None = None,
    credit: str | None = None,
    period: str | None = None,
) -> None:
    """Write saved results, which hold counts and short examples but no transcript lines.

    Args:
        studies: One study per child.
        path: The output file. An existing file is overwritten only if it is saved results.
        jobs: The number of processes; -1 is one per core.
        settings: Conditions to save besides the default ones, such as `Setting.of("both-edges",
            omit=2)`. Each is saved at every grid value of both swept parameters.
        rules: The rules to save, each under its default conditions. By default, all registered.
        schemes: The schemes to save. By default, all registered, and each study's own.
        credit: The corpus's authors and licence. By default, each study's own.
        period: The period that the results open with. By default, each study's own.
    """
    plan = SavePlan.from_studies(studies, settings, rules, schemes, credit, period)
    write_atomically(Path(path), partial(build_archive, studies, plan, jobs), has_manifest)


@dataclass(frozen=True)
class SavePlan:
    """The conditions and schemes to save, and any credit or period that overrides a study's."""

    settings: Sequence[Setting]
    schemes: Sequence[type[Scheme]]
    credit: str | None = None
    period: str | None = None

    @classmethod
    def from_studies(
        cls,
        studies: Sequence[Study],
        settings: Sequence[Setting] = (),
        rules: Sequence[str | Rule] | None = None,
        schemes: Sequence[str | type[Scheme]] | None = None,
        credit: str | None = None,
        period: str | None = None,
    ) -> Self:
        """Validate the arguments of `save`, and apply their defaults."""
        settings_by_condition = {
            setting.condition_key: replace(setting, seed=None)
            for setting in [*list_default_settings(rules), *settings]
        }
        if schemes is None:
            schemes = [*SCHEMES, *(require_study(study).results.scheme_type for study in studies)]
        _reject_string(schemes)
        scheme_types = dict.fromkeys(SCHEMES.resolve_entry(entry, "a scheme") for entry in schemes)
        if not settings_by_condition or not scheme_types:
            raise InvalidValueError("give at least one rule and one scheme to save")
        period = period and normalize_period(period)
        return cls(list(settings_by_condition.values()), list(scheme_types), credit, period)

    def select_schemes(self, metadata: ChildMetadata) -> list[type[Scheme]]:
        """Return the `schemes` that can code the child's language, or raise if none can."""
        if schemes := [scheme for scheme in self.schemes if scheme.suits(metadata.language)]:
            return schemes
        raise InvalidValueError(
            f"{metadata.name}: none of these schemes suits the language; "
            f"add {get_default_scheme_name(metadata.language)}"
        )

    def build_metadata(self, metadata: ChildMetadata) -> ChildMetadata:
        """Return `metadata` with this plan's credit, and a period and scheme that are saved."""
        choices = replace(metadata.choices, period=self.period or metadata.choices.period)
        if choices.period not in PERIODS:
            raise InvalidValueError(
                f"period {choices.period}: saved results hold the named periods, "
                "and no range of ages"
            )
        if choices.get_scheme(metadata.language) not in (schemes := self.select_schemes(metadata)):
            choices = replace(choices, scheme=schemes[0])
        credit = metadata.credit if self.credit is None else self.credit
        return replace(metadata, choices=choices, credit=credit)


def list_default_settings(rules: Sequence[str | Rule] | None = None) -> list[Setting]:
    """Return the conditions that are saved by default for `rules`, or for all registered rules."""
    entries = list(RULES.values()) if rules is None else rules
    _reject_string(entries)
    return [
        Setting.of(rule).but(**changes)
        for rule in (RULES.resolve_entry(entry, "a rule") for entry in entries)
        for changes in ({}, *rule.also_saved)
    ]


def is_saved_by_default(setting: Setting) -> bool:
    return setting.condition_key in {default.condition_key for default in list_default_settings()}


def build_archive(studies: Sequence[Study], plan: SavePlan | None = None, jobs: int = 1) -> bytes:
    """Compute everything in `plan` for `studies`, in `jobs` processes, and return the zip."""
    plan, studies = plan or SavePlan.from_studies(studies), list(map(require_study, studies))
    if len({study.about.name for study in studies}) < len(studies):
        raise InvalidValueError("two of these children have one name; give one another")
    writers = [
        ChildArchiveWriter.from_study(
            study,
            plan.build_metadata(study.about),
            name,
            plan.select_schemes(study.about),
            plan.settings,
        )
        for study, name in zip(studies, assign_archive_names(studies), strict=True)
    ]
    manifest = {
        "format": parts.FORMAT_NAME,
        "version": parts.FORMAT_VERSION,
        "children": [
            {"folder": str(number)} | build_child_entry(writer.metadata)
            for number, writer in enumerate(writers, 1)
        ],
        **asdict(ArchiveContents.from_settings(plan.schemes, plan.settings)),
    }
    members_by_child = map_in_processes(
        ChildArchiveWriter.serialize_members, writers, jobs, "Studying the children"
    )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:

        def write_member(path: str, data: bytes) -> None:
            # A ZipInfo has a fixed timestamp, so equal results give equal bytes.
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)

        write_member(parts.MANIFEST_PATH, json.dumps(manifest, ensure_ascii=False).encode())
        for number, members in enumerate(members_by_child, 1):
            for path, data in members.items():
                write_member(f"{number}/{path}", data)
    return buffer.getvalue()


def assign_archive_names(studies: Sequence[Study]) -> list[str]:
    """Return each child's stated name, or "Child" if it has none, numbering any duplicates."""
    names = [study.about.stated_name or ANONYMOUS_CHILD_NAME for study in studies]
    return [
        f"{name} {names[: index + 1].count(name)}" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]


def describe_renamed_children(studies: Sequence[Study]) -> str:
    """Return a sentence on the children that `assign_archive_names` renames, or ""."""
    pairs = zip((study.about.name for study in studies), assign_archive_names(studies), strict=True)
    renames = join_names(f"{old} is “{new}”" for old, new in pairs if old != new)
    return renames and f"Saved results hold no file's or folder's name, so in them {renames}."


def _reject_string(names: Sequence[object]) -> None:
    if isinstance(names, str):
        raise InvalidValueError(f"give a list of names, such as [{names!r}]")
