"""An archive's first member: each child's metadata, and the schemes and conditions counted."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

from mosaic.coding.choices import Choices
from mosaic.coding.scheme import Scheme
from mosaic.coding.schemes import SCHEMES
from mosaic.corpus.loader import READING_VERSION
from mosaic.corpus.periods import DEFAULT_PERIOD, PERIODS
from mosaic.model import Setting
from mosaic.results.metadata import ChildMetadata

_SCALAR_FIELD_TYPES = {
    "name": str,
    "synthetic": bool,
    "language": str,
    "speaker": str,
    "input_size": int,
    "statements": int,
    "own_tags": bool,
    "input_from": str,
    "from_glosses": bool,
    "credit": str,
}
"""Fields of `ChildMetadata`, which are stored under the same names, as are `_LIST_FIELDS`."""
_LIST_FIELDS = ("subjects", "names")
_MAX_INPUT_SIZE = 10**9


@dataclass(frozen=True)
class ArchiveContents:
    """What an archive has for each of its children. The field names are manifest keys."""

    schemes: Mapping[str, Sequence[str]]
    """The categories, by scheme name."""
    conditions: Mapping[str, Mapping[str, Sequence[str]]]
    """The grid values, by condition key and then by parameter key."""
    versions: Mapping[str, int]
    """The logic versions of `reading`, and of each `scheme NAME` and `rule NAME`; by default 1."""

    @classmethod
    def from_settings(cls, schemes: Sequence[type[Scheme]], settings: Sequence[Setting]) -> Self:
        return cls(
            {scheme.name: list(scheme.categories) for scheme in schemes},
            {setting.condition_key: _get_grid_values(setting) for setting in settings},
            _get_logic_versions(schemes, settings),
        )

    @classmethod
    def from_manifest(cls, manifest: Mapping[str, Any]) -> Self:
        versions = {name: int(version) for name, version in manifest.get("versions", {}).items()}
        return cls(dict(manifest["schemes"]), dict(manifest["conditions"]), versions)

    def has_scheme(self, scheme: type[Scheme]) -> bool:
        return self.schemes.get(scheme.name) == list(scheme.categories)

    def has_condition(self, setting: Setting) -> bool:
        return self.conditions.get(setting.condition_key) == _get_grid_values(setting)

    def has_other_logic(self, scheme: type[Scheme], setting: Setting | None) -> bool:
        """Return whether the reader, `scheme` or rule of `setting` now has another version."""
        current = _get_logic_versions([scheme], [setting] if setting else [])
        return any(self.versions.get(name, 1) != version for name, version in current.items())


def build_child_entry(metadata: ChildMetadata) -> dict[str, Any]:
    """Return `metadata` as an item of the manifest's `children`."""
    choices = asdict(metadata.choices) | {"scheme": metadata.choices.to_options().get("scheme")}
    entry = {name: getattr(metadata, name) for name in [*_SCALAR_FIELD_TYPES, *_LIST_FIELDS]}
    entry |= {"corpus": metadata.corpus, "choices": choices}
    if metadata.redacted_choices:
        entry["redacted_choices"] = metadata.redacted_choices
    return entry


def parse_child_entry(
    entry: Mapping[str, Any], file_name: str, cautions: tuple[str, ...] = ()
) -> ChildMetadata:
    """Invert `build_child_entry`, validating `entry`, which may be corrupt or forged."""
    values: dict[str, Any] = {
        name: convert(entry[name]) for name, convert in _SCALAR_FIELD_TYPES.items()
    }
    values |= {name: tuple(map(str, entry[name])) for name in _LIST_FIELDS}
    values["redacted_choices"] = tuple(map(str, entry.get("redacted_choices", ())))
    statement_count, input_size = values["statements"], values["input_size"]
    if not 0 <= statement_count <= input_size < _MAX_INPUT_SIZE:
        raise ValueError(f"statements={statement_count} with input_size={input_size} is invalid")
    choices = {
        field.name: entry["choices"].get(field.name, field.default) for field in fields(Choices)
    }
    if choices["scheme"] is not None and choices["scheme"] not in SCHEMES:
        choices["scheme"] = None
    if choices["period"] not in PERIODS:
        choices["period"] = DEFAULT_PERIOD
    return ChildMetadata(
        **values,
        corpus=file_name,
        choices=Choices(**choices),
        cautions=cautions,
        stated_name=values["name"],
    )


def _get_grid_values(setting: Setting) -> dict[str, list[str]]:
    return {parameter.key: list(parameter.stops) for parameter in setting.swept_values}


def _get_logic_versions(
    schemes: Sequence[type[Scheme]], settings: Sequence[Setting]
) -> dict[str, int]:
    return {
        "reading": READING_VERSION,
        **{f"scheme {scheme.name}": scheme.version for scheme in schemes},
        **{f"rule {setting.learning}": setting.rule.version for setting in settings},
    }
