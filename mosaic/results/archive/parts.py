"""The paths, schemas and serialization of an archive's parts.

An archive is untrusted input, so every value that is read is validated.
"""

import io
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from mosaic.arrays import Array
from mosaic.coding.scheme import Scheme
from mosaic.coding.vocabulary import FORM_CLASSES
from mosaic.model import Setting
from mosaic.model.derivations import MECHANISMS
from mosaic.results.transcripts.tense_counts import TENSE_COLUMNS
from mosaic.results.transcripts.verb_counts import INPUT_VERB_COLUMNS, VERB_COLUMNS

FORMAT_NAME, FORMAT_VERSION = "mosaic-results", 2
MANIFEST_PATH, ARCHIVE_SUFFIX = "mosaic.json", ".mosaic"
PATH_TEMPLATES = {
    "verbs": "verbs.csv",
    "input_tense": "input-tense.csv",
    "words": "{scheme}/words.csv",
    "periods": "{scheme}/periods.csv",
    "recordings": "{scheme}/recordings.csv",
    "pairs": "{scheme}/pairs.csv",
    "baselines": "{scheme}/baselines.csv",
    "child_by_verb": "{scheme}/child-by-verb.csv",
    "input_by_verb": "{scheme}/input-by-verb.csv",
    "model_by_verb": "{condition}/{scheme}/by-verb.csv",
    "ways": "{condition}/ways.csv",
    "overlaps": "{condition}/overlaps.csv",
    "contexts": "{condition}/contexts.csv",
    "mlu": "{condition}/{seed}/mlu.npy",
    "output": "{condition}/{seed}/{scheme}/output.npy",
    "covered": "{condition}/{seed}/{scheme}/covered.npy",
}
"""Each part's path within a child's directory; see docs/saved-results.md."""

TableSchema = Mapping[str, type | Collection[str]]
"""Each column's type, or its allowed values."""
_OPTIONAL_COLUMNS = ("token_mlu",)
"""Older archives lack these, which are then read as NaN."""
_NULLABLE_COLUMNS = ("first_age", "last_age", "above", "up_to", *_OPTIONAL_COLUMNS)
_MAX_VALUE = 10**15  # sums of such values still fit in 64 bits


def format_path(
    part: str, scheme: type[Scheme] | None = None, setting: Setting | None = None
) -> str:
    """Return the path of `part`, a key of `PATH_TEMPLATES`, within a child's directory."""
    fields: dict[str, object] = {}
    if scheme:
        fields["scheme"] = scheme.name
    if setting:
        fields |= {"condition": setting.condition_key, "seed": setting.seeds[0]}
    return PATH_TEMPLATES[part].format(**fields)


def get_schema(
    part: str, categories: Collection[str], periods: Collection[str], exposures: Collection[str]
) -> TableSchema:
    """Return the schema of the table `part`. `exposures` are the exposure's grid values."""

    def declare_ints(*names: str) -> dict[str, type]:
        return dict.fromkeys(names, int)

    def declare_floats(*names: str) -> dict[str, type]:
        return dict.fromkeys(names, float)

    verb_counts = {"verb": str, **declare_ints(*VERB_COLUMNS[1:])}
    schemas: dict[str, TableSchema] = {
        "verbs": {
            "word": str,
            **declare_ints("verb_uses", "uses"),
            "share": float,
            "counts": bool,
            "finiteness": FORM_CLASSES,
            "form": str,
            "role": str,
            "lemma": str,
        },
        "periods": {
            "period": periods,
            "recordings": int,
            **declare_floats("first_age", "last_age"),
            "heard": int,
            **declare_floats("mlu", "token_mlu"),
            **declare_ints("corrections", *categories),
        },
        "input_tense": declare_ints(*TENSE_COLUMNS),
        "recordings": {"period": periods, **declare_floats(*categories)},
        "pairs": {"pair": str, "category": categories, **declare_ints("decides", *periods)},
        "baselines": {"predictor": str, "period": periods, **declare_ints(*categories)},
        "child_by_verb": {"period": periods, **verb_counts},
        "input_by_verb": {"verb": str, **declare_ints(*INPUT_VERB_COLUMNS[1:])},
        "model_by_verb": {"exposure": exposures, **verb_counts},
        "ways": {
            "pair": str,
            "how": MECHANISMS,
            **declare_ints("first", "last"),
            **declare_floats("above", "up_to"),
            "word": str,
            "linked": str,
        },
        "contexts": {"word": str, "side": ("before", "after"), "neighbour": str, "first": int},
        "words": {"list": str, "word": str},
        "overlaps": {"word": str, "linked": str, **declare_floats(*exposures)},
    }
    return schemas[part]


def serialize_part(value: pd.DataFrame | Array) -> bytes:
    """Return a table as CSV, or an array as NPY. Integer arrays are delta-encoded on two axes."""
    if isinstance(value, pd.DataFrame):
        return value.to_csv(index=False, lineterminator="\n", float_format="%.12g").encode()
    if np.issubdtype(value.dtype, np.signedinteger):
        # Adjacent settings differ little, so their differences compress far better than counts.
        differences = np.diff(np.diff(value, axis=0, prepend=0), axis=1, prepend=0)
        max_magnitude = np.abs(differences).max(initial=0)
        smallest_signed_dtype = np.min_scalar_type(-max_magnitude - 1)
        value = np.asfortranarray(differences, smallest_signed_dtype)
    buffer = io.BytesIO()
    np.save(buffer, value)
    return buffer.getvalue()


def read_array(data: bytes, expected_shape: tuple[int, ...]) -> Array:
    """Invert `serialize_part` for an array. Raise `ValueError` if `data` is invalid."""
    header = io.BytesIO(data)
    np.lib.format.read_magic(header)
    shape, _, _ = np.lib.format.read_array_header_1_0(header)
    if shape != expected_shape:
        raise ValueError(f"the array has shape {shape}, not {expected_shape}")
    array = np.load(io.BytesIO(data), allow_pickle=False)
    if array.ndim <= 1:  # MLUs, which are not delta-encoded
        _check_range(array)
        return np.asarray(array.astype(float))
    counts = array.astype(np.int64, order="C", casting="safe").cumsum(axis=0).cumsum(axis=1)
    _check_range(counts)
    return np.asarray(counts.astype(_select_dtype(counts)))


def _select_dtype(counts: Array) -> type:
    """Return the smallest integer type in which any two of `counts` add without overflow."""
    for dtype in np.int16, np.int32:
        if 2 * counts.max() < np.iinfo(dtype).max:
            return dtype
    return np.int64


def read_table(data: bytes, schema: TableSchema) -> pd.DataFrame:
    """Parse the CSV `data`, ignoring columns outside `schema`, which a later release may add.

    Raise `KeyError` or `ValueError` if `data` does not match `schema`.
    """
    table = pd.read_csv(
        io.BytesIO(data),
        usecols=lambda name: name in schema,
        dtype={name: spec if isinstance(spec, type) else str for name, spec in schema.items()},
        keep_default_na=False,
        na_values={name: [""] for name in _NULLABLE_COLUMNS},
    )
    table = table.assign(**{name: np.nan for name in _OPTIONAL_COLUMNS if name not in table})
    for name, spec in schema.items():
        if spec in (int, float):
            numbers = table[name].dropna() if name in _NULLABLE_COLUMNS else table[name]
            _check_range(numbers.to_numpy())
        elif not isinstance(spec, type) and not table[name].isin(list(spec)).all():
            raise ValueError(f"the column {name} has a value outside {list(spec)}")
    return table[list(schema)]


def _check_range(values: Array) -> None:
    if not ((values >= 0) & (values < _MAX_VALUE)).all():
        raise ValueError(f"a number is outside the range from 0 to {_MAX_VALUE}")
